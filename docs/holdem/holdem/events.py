"""What can happen in a hand, the rule behind each event, and how it is told."""

from eventcore.game import Card, Chance, Event, Rule, Seat, SecretCard

DEAL = Rule("holdem/deal", "after antes and blinds, each player gets two cards. Five are turned up for all.")
ACTION = Rule(
    "holdem/action", "in turn, players fold, call or raise, until all who can have matched the bet."
)
STAKES = Rule("holdem/table-stakes", "a player bets only the chips in their stack.")
MINIMUM = Rule(
    "holdem/minimum", "unless all in, a raise is at least the minimum bet and the last full raise."
)
REOPEN = Rule("holdem/reopen", "a player who has acted may raise again only if facing a full raise.")
SHOWDOWN = Rule(
    "holdem/showdown", "players show or muck. The best five cards win each pot that they paid into."
)


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = DEAL
    card: SecretCard


class Turned(Chance, frozen=True, tag="turned"):
    rule = DEAL
    card: Card


class Anted(Event, frozen=True, tag="anted"):
    rule = DEAL
    seat: Seat
    chips: int


class Posted(Event, frozen=True, tag="posted"):
    rule = DEAL
    seat: Seat
    chips: int


class Opened(Event, frozen=True, tag="opened"):
    rule = ACTION
    waiting: tuple[Seat, ...]
    high_bet: int


class Checked(Event, frozen=True, tag="checked"):
    rule = ACTION
    seat: Seat


class Folded(Event, frozen=True, tag="folded"):
    rule = ACTION
    seat: Seat


class Called(Event, frozen=True, tag="called"):
    rule = ACTION
    seat: Seat
    chips: int


class Raised(Event, frozen=True, tag="raised"):
    rule = ACTION
    seat: Seat
    to: int


class Collected(Event, frozen=True, tag="collected"):
    rule = ACTION


class Showdown(Event, frozen=True, tag="showdown"):
    rule = SHOWDOWN


class Mucked(Event, frozen=True, tag="mucked"):
    rule = SHOWDOWN
    seat: Seat


class Shown(Event, frozen=True, tag="shown"):
    rule = SHOWDOWN
    seat: Seat
    cards: tuple[Card, ...]


class Won(Event, frozen=True, tag="won"):
    rule = SHOWDOWN
    seat: Seat
    chips: int


PHRASES: dict[type[Event], str] = {
    Dealt: "gets {card:card}",
    Turned: "turns up {card}",
    Anted: "antes {chips}",
    Posted: "posts {chips}",
    Opened: "(a round of betting begins)",
    Checked: "checks",
    Folded: "folds",
    Called: "calls {chips}",
    Raised: "raises to {to}",
    Collected: "(the bets go into the pot)",
    Showdown: "(the showdown begins)",
    Mucked: "mucks",
    Shown: "shows {cards}",
    Won: "takes {chips}",
}
