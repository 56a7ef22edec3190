"""The Talent Show in words: how moves are written, events told and standings listed."""

from eventcore.game import Event, Fact, Notation, Seat, Terms, UnreadableMove, Words

from . import events as e
from .events import AnyMove, Pass, Perform, Recruit, Remove, Score, Step
from .mishaps import printed_names
from .rules import is_performer
from .state import DISCARDS, HANDS, Table

PHRASES: dict[type[Event], str] = {
    e.Dealt: "is dealt {card:card}",
    e.Asked: "(has the next move: {to})",
    e.Performed: "performs {card}",
    e.OlafPerformed: "performs {card}",
    e.Revealed: "reveals {card}",
    e.Reshuffled: "reshuffles",
    e.WonRound: "wins the round with {total}",
    e.Discarded: "(discards the {card})",
    e.Trashed: "returns the {card} to the box",
    e.Scored: "moves up to {to:point(s)}",
    e.Removed: "removes {card} from the game",
    e.Earned: "gains {coins:coin(s)}",
    e.Recruited: "recruits {card}, paying {paid:coin(s)}",
    e.Stepped: "pays {paid:coin(s)} to step up to {to:point(s)}",
    e.Passed: "passes",
    e.Capped: "loses {lost:coin(s)} to the cap",
    e.BonusPaid: "collects {coins:coin(s)} from the icon at {space}",
    e.RemovalOffered: "may remove a card for the icon at {space}",
    e.BonusRemoved: "removes {card} from the game",
    e.RemovalDeclined: "declines the removal",
    e.RemovalLapsed: "has no card to remove for the icon at {space}",
    e.Left: "(is out of the show)",
    e.RoundEnded: "(the round ends)",
    e.Drew: "draws {card:card}",
    e.NobodyPerformed: "nobody has a card to perform",
    e.Stalled: "the game ends with no winner",
    e.RoundReopened: "is denied the tie",
    e.SpentEarly: "goes out of order",
    e.Won: "wins the game",
}

_BARE: dict[str, AnyMove] = {"score": Score(), "step": Step(), "pass": Pass()}
_WITH_CARD: dict[str, type[Remove | Recruit]] = {"remove": Remove, "recruit": Recruit}


def extras(table: Table) -> tuple[str, ...]:
    return () if table.show.olaf is None else ("Olaf",)


def all_moves(table: Table) -> list[AnyMove]:
    with_card: tuple[type[Perform | Remove | Recruit], ...] = (Perform, Remove, Recruit)
    return [*(kind(card) for kind in with_card for card in table.cards.kinds), *_BARE.values()]


def standings(table: Table, seat: Seat) -> dict[str, Fact]:
    return {
        "points": table.points[seat],
        "coins": table.coins[seat],
        "hand": list(table.cards[HANDS[seat]]),
        "discard": list(table.cards[DISCARDS[seat]]),
    }


def write(move: AnyMove, terms: Terms) -> str:
    if isinstance(move, Perform):
        return move.card
    verb = str(move.__struct_config__.tag)
    return f"{verb} {move.card}" if isinstance(move, Remove | Recruit) else verb


def read(table: Table, seat: Seat, typed: Words, terms: Terms) -> list[AnyMove]:
    verb, rest = typed[0], typed[1:]
    if verb in _WITH_CARD:
        if not rest:
            return [_WITH_CARD[verb](card) for card in table.cards.kinds]
        card = terms.name("card", rest)
        if verb == "recruit" and not is_performer(table, card):
            card = printed_names(table).get(card, card)
        return [_WITH_CARD[verb](card)]
    if verb in _BARE:
        if rest:
            raise UnreadableMove(f"Nothing follows '{verb}'.")
        return [_BARE[verb]]
    if performed := terms.find("card", typed):
        return [Perform(performed)]
    if terms.find("card", (verb,)):
        raise UnreadableMove(
            "One card is performed. What it reveals goes on a line of its own: 'NAME reveals CARD'."
        )
    raise terms.no_such("card or move", verb, (*terms.all("card"), *_BARE, *_WITH_CARD))


NOTATION = Notation(write, read)
