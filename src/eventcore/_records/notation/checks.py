"""Points to `check` when a line that cannot be read looks like a score."""

from eventcore._base.text import Words, is_number, quote
from eventcore._log.context import MatchContext

_SCORES = frozenset(("score", "scores", "total", "totals", "standings"))


def how_to_check(context: MatchContext, typed: Words) -> str:
    """A sentence with a space before it, if the words seem to tell how the game stands. Else nothing."""
    variant = context.variant
    facts = [fact for fact, now in variant.standings(variant.initial, 0).items() if not isinstance(now, list)]
    told = [fact for fact in facts if fact in typed] or ([] if _SCORES.isdisjoint(typed) else facts)
    if not told or not any(map(is_number, typed)):
        return ""
    return f" To have the {told[0]} checked, write {quote(f'check NAME {told[0]} VALUE')}."
