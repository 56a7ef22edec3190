"""Tells what was assumed to fill a record's gaps."""

from collections.abc import Iterator, Sequence

from eventcore._base.text import listing, quote
from eventcore._engine.drafts import Draft
from eventcore._infer.gaps.search import Filling
from eventcore._log.context import MatchContext


def notes_on(context: MatchContext, drafts: Sequence[Draft], filling: Filling) -> Iterator[str]:
    passes = []
    for index, candidate in enumerate(filling.candidates):
        draft = candidate.written or drafts[index]
        if candidate.move and candidate.is_playable and draft.seat is not None:
            whose = f"Line {draft.line}: {context.names[draft.seat]}'s {quote(draft.move)}"
            yield f"{whose} {_what_it_was(filling.fitting.get(index, [candidate.move]), filling.complete)}"
        yield from candidate.remarks
        passes += [
            each for each in candidate.drafts if each.as_noted and each.as_noted.move is None and each.move
        ]
    if passes:
        lines = listing(dict.fromkeys(each.line for each in passes))
        count = "A pass is" if len(passes) == 1 else f"{len(passes):,} passes are"
        why = (
            ""
            if context.passes_omitted
            else " The cards are not followed, so there may have been no card to play or remove."
        )
        yield f"{count} assumed, around line{'s' * (len({each.line for each in passes}) > 1)} {lines}.{why}"
    if (fault := filling.unavoidable) and any(
        candidate.move for candidate in filling.candidates[: fault.index]
    ):
        yield (
            f"No way to fill the gaps gets past line {fault.line} without a fault. "
            "The findings tell of the way that is assumed."
        )


def _what_it_was(moves: Sequence[str], complete: bool) -> str:
    if len(moves) > 1:
        others = "" if complete else ", among others"
        return f"could have been {listing(moves, 'or')}{others}. The first is assumed."
    return f"was {moves[0]}." if complete else f"is assumed to be {moves[0]}. Other moves may fit too."
