"""The counting behind a move, as a director would do it aloud."""

from collections.abc import Iterator, Mapping

from eventcore.game import Event, Scene, Seat, listing

from .components import SUITS, TRICKS, Contract, side, winner_of
from .events import AnyMove, Call, CardPlay, Scored
from .rules import hand_of
from .scoring import score_parts
from .state import Table


def progress(table: Table, seat: Seat) -> float:
    return table.won[side(seat)] / TRICKS


def heading(table: Table, happened: Mapping[type[Event], int]) -> str:
    return "The auction" if table.to_pass else f"Trick {min(len(table.tricks) + 1, TRICKS)}"


def commentary(scene: Scene[Table]) -> Iterator[str]:
    contract = scene.state.contract
    for event in scene.events:
        if contract and isinstance(event, Scored):
            yield _score(scene.state, contract, event.tricks)


def workings(table: Table, seat: Seat, move: AnyMove, names: tuple[str, ...]) -> Iterator[str]:
    contract = table.in_play
    if isinstance(move, Call) or contract is None:
        calls = ", ".join(f"{names[caller]} {call}" for caller, call in table.calls)
        yield f"The auction so far: {calls}." if calls else f"{names[table.dealer]} is the dealer."
        return
    declaring = side(contract.declarer)
    trumps = f"{SUITS[contract.strain]}s are trumps" if contract.strain in SUITS else "there are no trumps"
    yield f"{names[contract.declarer]} plays {contract}, so {trumps}."
    yield f"Tricks so far: {table.won[declaring]} to declarer, {table.won[1 - declaring]} to the defence."
    if isinstance(move, CardPlay):
        trick = (*table.trick, (hand_of(seat, move), move.card))
        cards = ", ".join(f"{names[hand]} {card}" for hand, card in trick)
        best = f" {names[winner_of(trick, contract.strain)]} has the best card."
        # Who wins the last trick after a lead out of turn depends on the revision.
        is_misled = len(table.tricks) == TRICKS - 1 and trick[0][0] != table.tricks[-1].winner
        yield f"Trick {len(table.tricks) + 1}: {cards}.{'' if is_misled else best}"


def _score(table: Table, contract: Contract, tricks: int) -> str:
    vulnerable = table.vulnerable[side(contract.declarer)]
    parts = listing(f"{points} for {what}" for what, points in score_parts(contract, tricks, vulnerable))
    return f"{contract}, {'' if vulnerable else 'not '}vulnerable, scores {parts}."
