"""The view of a log that was made from a record.

A gap is filled with the help of all that the record shows. If it shows that Red holds a 1, a 2 and a 3, then
`Red ?` is assumed to be one of those, and a view that kept this move would give the card away. So for a view
the gaps are filled afresh, from what its viewer saw. Likewise, the game is played afresh from a position
without the hands that the viewer did not see.
"""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from eventcore._engine.noted import from_notes
from eventcore._engine.step import step
from eventcore._judge.drafts import Drafts, retyped
from eventcore._judge.verdict import examine
from eventcore._log.context import MatchContext
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.views import Views, blank, has_secrets, hidden_hands


def view_of(log: Log, viewer: Viewer, views: Views, *, refill: bool = True) -> tuple[Log, Sequence[int]]:
    """The view, and for each of its entries the number of the log's entry that it stands at.

    Without `refill` it keeps the log's own filling, which is for games whose secrets no longer matter.
    """
    context = log.context
    gaps = (entry.assumed and not context.is_omitted_pass(entry) for entry in log.entries())
    hands = hidden_hands(context, viewer)
    if context.header.commitment or not (refill and (hands or (any(gaps) and has_secrets(log)))):
        return views.of(log, viewer), range(log.version + 1)
    drafts = retyped(log, lambda n: n + 1, (blank(context, entry, viewer) for entry in log.entries()))
    # A seat's other piles would tell which cards are left for its hand.
    position = tuple(
        each
        for each in context.header.position or ()
        if each.seat not in hands or not isinstance(each.value, tuple)
    )
    context = MatchContext(replace(context.header, position=position or UNSET).sealed(), context.first.game)
    audit = examine(replace(Drafts.typed(context, lambda: drafts), any_stand=True)).audit
    assert audit is not None
    refilled, lines = audit.log, list(audit.lines[: audit.log.version + 1])
    # Whatever cannot be played from what the viewer knows is kept as written.
    for draft in [each for each in drafts if each.line > max(lines[-1:], default=0)]:
        halted = replace(refilled, position=refilled.position.halted_at(refilled.version + 1))
        refilled = step(halted, draft, from_notes)[0]
        lines += [draft.line] * (refilled.version - halted.version)
    return Views().of(refilled, viewer), [line - 1 for line in lines]
