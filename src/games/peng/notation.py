"""Peng! in words: how moves are written, events told and standings listed."""

from collections.abc import Iterable, Sequence

from eventcore.game import Event, Fact, Notation, Seat, Terms, UnreadableMove, Words

from . import events
from .components import POP_CARD, is_refill
from .events import Pop, Walk
from .rules import REACH
from .state import HANDS, Table

PHRASES: dict[type[Event], str] = {
    events.Dealt: "is dealt {card:card}",
    events.Advanced: "plays {card} and moves to {to}",
    events.Refilled: "plays {card} and has a new balloon on {to}",
    events.WalkedBack: "plays {card} and walks back to {to}",
    events.Returned: "plays {card}, fetches a new balloon from the station and ends on {to}",
    events.Popped: "pops {target:name}'s balloon",
    events.PoppedNobody: "plays a pop card to no effect",
    events.Reshuffled: "the discard pile becomes the deck",
    events.Drew: "draws {card:card}",
    events.Left: "(takes the hedgehog off the board)",
    events.Won: "wins",
}

_LAYS = "[play|use|lay|laid|put|with] [down]"
_PLAYS = f"{_LAYS} [route] [card] {{card}} [card]"
_MOVES = (
    "move|go|goes|went|walk|advance|run|ran|jump|hop|step|race|land|end|stop|return|get|got|arrive|reach|stay"
)
# Without a card, these tell where a hedgehog is, and no move.
_IS = "is|am|im|i'm|remain|stand|stood"
_WHERE = (
    "[back|backward|forward|ahead|up|on] [from {start}] [at fork] to|on|onto|at [space|square|field] {space} "
    "[line] [now]"
)
_AND = "[and|&] [then] [has|had|must]"
_AT = "at|on|against|to|for"

VERBS = {
    "pop": [
        f"[play|use|lay|laid|discard|waste] pop [card] [{_AT}|with] nobody|no-one|none|nothing",
        f"[play|use] pop [card] [{_AT}|with] no one|target",
        "[play|use] pop [card] without target",
        "[play|use|discard|waste] pop [card] [to|with|without] [no] effect",
        "play|use|lay|laid|discard|waste pop [card]",
    ],
    "pop ?": ["pop|burst balloon|somebody|someone [balloon]"],
    "pop {player}": [
        f"[play|use|lay|laid] pop [card] [and] [pop|burst|target] [{_AT}] {{player}} [balloon]",
        "burst {player} [balloon]",
        "pop {player} [from {start}] to|on|at {space}",
        "pop|burst balloon of {player}",
    ],
    "{card} to {space}": [
        f"{_PLAYS} [and] {_MOVES} back to start|station [and] get|got|take|took|fetch new balloon "
        f"and {_MOVES} {_WHERE}",
        f"{_PLAYS} {_AND} [to] [{_MOVES}|{_IS}] [now] {_WHERE}",
        f"{_PLAYS} {_AND} take|took|via shortcut|short-cut|short [cut] {_WHERE}",
        f"{_PLAYS} [and] reach {{space}}",
        f"{_MOVES} [back|forward] {{card}} [space|step] {_WHERE}",
        f"[{_MOVES}] {_WHERE} with|using {{card}} [card]",
        f"{_PLAYS} [and] has|get|got|take|took new balloon {_WHERE}",
        f"{_PLAYS} [and] fetch new balloon from station and end {_WHERE}",
    ],
    "refill {number} to {space}": [
        f"{_LAYS} refill [card] [with] [refill] {{number}} [and] [{_MOVES}|{_IS}] [now] {_WHERE}",
        f"{_LAYS} {{number}} refill [card] [and] [{_MOVES}|{_IS}] [now] {_WHERE}",
    ],
    "refill to {space}": [f"{_LAYS} refill [balloon|card] [and] [{_MOVES}] {_WHERE}"],
    "refill {number}": [f"{_LAYS} refill [balloon|card] [with] [refill] [{{number}}]"],
    "{card} to finish": [f"{_PLAYS} and [cross] finish [line]"],
    "{card}": [_PLAYS, "move|go|goes|went|walk|advance [back|forward] {card} [space|step]"],
    "?": ["play|use card"],
    "? to {space}": [f"[{_MOVES}] {_WHERE}"],
}


def names(table: Table) -> dict[str, Iterable[str]]:
    numbered = [card for card in table.cards.kinds if card != POP_CARD]
    return {"space": table.race.board.spaces, "route or refill card": numbered}


def all_moves(table: Table) -> list[Walk | Pop]:
    spaces, cards = table.race.board.spaces, [card for card in table.cards.kinds if card != POP_CARD]
    pops = [Pop(target) for target in (None, *range(len(table.hedgehogs)))]
    return [*(Walk(card, space) for card in cards for space in spaces), *pops]


def standings(table: Table, seat: Seat) -> dict[str, Fact]:
    hedgehog = table.hedgehogs[seat]
    return {"space": hedgehog.space, "balloon": hedgehog.has_balloon, "hand": list(table.cards[HANDS[seat]])}


def write(move: Walk | Pop, terms: Terms) -> str:
    if isinstance(move, Walk):
        return f"{move.card} to {move.to}"
    return POP_CARD if move.target is None else f"{POP_CARD} {terms.label(move.target)}"


def read(table: Table, seat: Seat, typed: Words, terms: Terms) -> Sequence[Walk | Pop]:
    length = 2 if typed[0] == "refill" and typed[1:2] != ("to",) else 1
    cards, rest = _cards(typed[:length], terms), typed[length:]
    if cards == [POP_CARD]:
        return [Pop(terms.seat(rest) if rest else None)]
    if not rest:
        return [walk for card in cards for walk in REACH[table.race, table.hedgehogs[seat]][card].walks]
    if rest[0] != "to" or len(rest) == 1:
        raise UnreadableMove(
            f"After the card comes where the hedgehog ends, as in '{cards[0]} to SPACE', or nothing."
        )
    return [Walk(card, terms.name("space", rest[1:])) for card in cards]


def _cards(typed: Words, terms: Terms) -> list[str]:
    """A refill card whose number was not noted may be any of them."""
    refills = [card for card in terms.all("card") if is_refill(card)] if typed == ("refill",) else []
    return refills or [terms.name("card", typed)]


NOTATION = Notation(write, read)
