"""Cards that go by their printed names, such as "1" for "1+"."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.text import quote
from eventcore._engine.drafts import Draft, Placed
from eventcore.game import Move
from eventcore.game._messages import fields_of

_MOST = 8


class Spelling(Struct, frozen=True):
    """A draft's move and outcomes, with a remark for each card that was taken for another."""

    move: Move | None
    outcomes: Sequence[Placed]
    remarks: tuple[str, ...]


def spellings(printed: Mapping[str, str], draft: Draft, move: Move | None) -> Iterator[Spelling]:
    """The draft as it stands, and then with each card that a reveal follows taken by its printed name."""
    yield Spelling(move, draft.outcomes, ())
    if not printed:
        return
    last = {each.outcome.seat: place for place, each in enumerate(draft.outcomes) if not each.outcome.secret}
    places: list[int | str] = [
        place
        for place, each in enumerate(draft.outcomes)
        if not each.outcome.secret and each.outcome.value in printed and place < last[each.outcome.seat]
    ]
    if move is not None and draft.seat in last:
        places += [
            f.name for f in fields_of(type(move)) if f.kind == "card" and getattr(move, f.name) in printed
        ]
    for size in range(len(places), max(len(places) - _MOST, 0), -1):
        for chosen in islice(combinations(places, size), _MOST):
            yield _respelt(printed, draft, move, chosen)


def _respelt(printed: Mapping[str, str], draft: Draft, move: Any, places: Sequence[int | str]) -> Spelling:
    outcomes, remarks = list(draft.outcomes), []
    for place in places:
        if isinstance(place, str):
            card, line = getattr(move, place), draft.line
            move = replace(move, **{place: printed[card]})
        else:
            outcome, line = outcomes[place].outcome, outcomes[place].line
            card = str(outcome.value)
            outcomes[place] = Placed(replace(outcome, value=printed[card]), line)
        remarks.append(f"Line {line}: {quote(card)} is read as {quote(printed[card])}, as a reveal follows.")
    return Spelling(move, outcomes, tuple(dict.fromkeys(remarks)))
