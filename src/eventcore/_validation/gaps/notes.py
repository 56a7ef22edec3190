"""Tells what was assumed to fill a record's gaps."""

from collections.abc import Iterator, Sequence

from eventcore._base.text import listing, quote
from eventcore._log.context import MatchContext
from eventcore._records.drafts import DraftEntry
from eventcore._validation.gaps.search import Filling
from eventcore._validation.gaps.ways import HALTS
from eventcore._validation.judgement import RESULT_OPEN


def notes_on(context: MatchContext, drafts: Sequence[DraftEntry], filling: Filling) -> Iterator[str]:
    passes = []
    for place, way in enumerate(filling.ways):
        draft = way.written or drafts[place]
        if way.move and way.gravity != HALTS and draft.seat is not None:
            whose = f"Line {draft.line}: {context.names[draft.seat]}'s {quote(draft.move)}"
            yield f"{whose} {_what_it_was(filling.fitting.get(place, [way.move]), filling.complete)}"
        yield from way.remarks
        passes += [each for each in way.drafts if each.as_noted and each.as_noted.move is None and each.move]
    if passes:
        lines = listing(dict.fromkeys(each.line for each in passes))
        count = "A pass is" if len(passes) == 1 else f"{len(passes):,} passes are"
        why = (
            ""
            if context.passes_omitted
            else " The cards are not followed, so there may have been no card to play or remove."
        )
        yield f"{count} assumed, around line{'s' * (len({each.line for each in passes}) > 1)} {lines}.{why}"
    if (fault := filling.first_fault) and any(way.move for way in filling.ways[: fault.place]):
        yield (
            f"No way to fill the gaps gets past line {fault.line} without a fault. "
            "The findings tell of the way that is assumed."
        )
    if filling.result_open:
        yield RESULT_OPEN


def _what_it_was(moves: Sequence[str], complete: bool) -> str:
    if len(moves) > 1:
        others = "" if complete else ", among others"
        return f"could have been {listing(moves, 'or')}{others}. The first is assumed."
    return f"was {moves[0]}." if complete else f"is assumed to be {moves[0]}. Other moves may fit too."
