"""Views: the same log, with None for every value that its viewer did not see."""

from bisect import bisect_left
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._log.context import MatchContext
from eventcore._log.entries import AsNoted, Check, Claim, Entry, Outcome, Written
from eventcore._log.header import Viewer
from eventcore._log.history import PAGE, Log
from eventcore._log.replay import Malformed, replay
from eventcore.game import Pile
from eventcore.game._defaults import piles_of
from eventcore.game._messages import Field, fields_of, has_audience, is_seen_by
from eventcore.game._places import hand_of

Text = TypeVar("Text", Written, AsNoted)


class Views:
    """Remembers each viewer's last view of a game, so that the next costs only the entries since."""

    def __init__(self) -> None:
        self._last: dict[Viewer, tuple[Log, Log]] = {}

    def of(self, log: Log, viewer: Viewer) -> Log:
        source, view = self._last.get(viewer) or (log.at(-1), Log.begin(view_context(log.context, viewer)))
        shared = _last_shared(source, log)
        view = view.at(shared)
        if shared < log.version:
            view = _extended(view, log, viewer)
            self._last[viewer] = (log, view)
        return view


def view_context(context: MatchContext, viewer: Viewer) -> MatchContext:
    header = replace(context.header, seed=None, viewer=viewer)
    return MatchContext(header if header.holds_receipts else header.sealed(), context.first.game)


def blank(context: MatchContext, entry: Entry, viewer: Viewer) -> Entry:
    """The entry as the viewer saw it, with the hash that it had."""
    if entry.written or entry.as_noted or entry.typed:
        context = context.of_entry(entry.n)
    return replace(
        entry,
        move=None if entry.move is None else blank_message(entry.move, viewer, mover=entry.seat),
        typed=None if entry.typed is None or _hides_text(context, viewer, entry.seat) else entry.typed,
        written=entry.written and _blank_written(context, entry.written, viewer, entry.seat),
        as_noted=entry.as_noted and _blank_written(context, entry.as_noted, viewer, entry.seat),
        events=tuple([blank_message(event, viewer) for event in entry.events]),
        claims=entry.claims and tuple(each for each in entry.claims if _may_see_claim(context, viewer, each)),
        seed=None,
        request_id=None,
        # With the signature, the viewer could find a secret move by trying each against it.
        signature=None if entry.signature is None or hides_move(entry, viewer) else entry.signature,
    )


def has_secrets(log: Log) -> bool:
    """Whether the log holds anything that is hidden from spectators."""
    context = log.context
    if context.stream is not None or hidden_hands(context, "public"):
        return True
    return any(blank(context, entry, "public") != replace(entry, request_id=None) for entry in log.entries())


def hidden_hands(context: MatchContext, viewer: Viewer) -> set[int]:
    """The seats whose hand a record's starting position lists, and the viewer may not see.

    The position of a game with a seed is public, as the players check it against the commitment.
    """
    return {
        each.seat
        for each in context.header.position or ()
        if each.seat is not None and each.value and not context.header.commitment
        if _is_hidden_hand(context, viewer, each.fact, each.seat)
    }


def hides_move(entry: Entry, viewer: Viewer) -> bool:
    """Whether the entry's move has a secret that the viewer does not see."""
    move = entry.move
    kind: Any = type(move)
    if move is None or viewer == entry.seat:
        return False
    return any(not is_seen_by(viewer, move, field) for field in _secrets(kind))


def check_viewer(context: MatchContext, entry: Entry) -> None:
    """Raises UnreadableMove if this is a view, and the entry is somebody else's or the full log's."""
    viewer = context.header.viewer
    if viewer is UNSET:
        return
    # Stored views may have any claim.
    if replace(blank(context, entry, viewer), claims=entry.claims) != entry:
        raise UnreadableMove("The entry is not of this view: it holds what the viewer may not see.")
    # The log behind a receipt has a seed, and so knows every secret.
    message: Any
    for message in (entry.move, *entry.events) if context.header.holds_receipts else ():
        kind: Any = type(message)
        for field in () if message is None else _secrets(kind):
            sees = is_seen_by(viewer, message, field) or (message is entry.move and viewer == entry.seat)
            if sees and getattr(message, field.name) is None:
                raise UnreadableMove("The entry is not of this view: it lacks what the viewer saw.")


def blank_message(message: Any, viewer: Viewer, mover: int | None = None) -> Any:
    """The move or event without the secrets that the viewer did not see, nor who else is in an audience."""
    seen = message
    if viewer != mover:
        kind: Any = type(message)
        for field in _secrets(kind):
            if field.is_audience:
                own = tuple(seat for seat in getattr(message, field.name) if seat == viewer)
                seen = replace(seen, **{field.name: own})
            elif not is_seen_by(viewer, message, field):
                seen = replace(seen, **{field.name: None})
    return seen


@cache
def _secrets(kind: type[Struct]) -> tuple[Field, ...]:
    return tuple(field for field in fields_of(kind) if field.seen_by is not None or field.is_audience)


def _may_see_claim(context: MatchContext, viewer: Viewer, claim: Claim) -> bool:
    """What a player `shows` is public. A `check` of a hand may come from a judge who looked in private."""
    return not (isinstance(claim, Check) and _is_hidden_hand(context, viewer, claim.fact, claim.seat))


def _is_hidden_hand(context: MatchContext, viewer: Viewer, name: str, seat: int) -> bool:
    hand = {pile.whole for pile in hand_of(piles_of(context.variant.initial), seat)}
    return Pile(name, seat) in hand and not _saw(context, viewer, Outcome(seat, True, None))


def _hides_text(context: MatchContext, viewer: Viewer, mover: int | None) -> bool:
    """Text cannot be blanked field by field, so in a game with secret moves only the mover sees it."""
    return viewer != mover and any(map(_secrets, context.game.moves))


def _blank_written(context: MatchContext, written: Text, viewer: Viewer, mover: int | None) -> Text:
    hidden = _hides_text(context, viewer, mover)
    # That a seat saw anything would show that it is in an audience.
    hides_peeks = any(map(has_audience, context.game.events))
    outcomes = (
        replace(o, value=None) if o.value and not _saw(context, viewer, o) else o
        for o in written.outcomes
        if not (hides_peeks and o.peek and o.seat != viewer)
    )
    return replace(written, move=None if hidden else written.move, outcomes=tuple(outcomes))


def _saw(context: MatchContext, viewer: Viewer, outcome: Outcome) -> bool:
    """A written draw does not say which event it was, so it is shown only if none of them would hide it."""
    if not outcome.secret or not isinstance(viewer, int):
        return not outcome.secret
    faces_out = [bool(field.hidden_from) for kind in context.variant.chances for field in _secrets(kind)]
    if outcome.peek or not any(faces_out):
        return viewer == outcome.seat
    return viewer != outcome.seat and all(faces_out)


def _extended(view: Log, log: Log, viewer: Viewer) -> Log:
    entries = log.entries(view.version + 1)
    while run := [blank(log.context, entry, viewer) for entry in islice(entries, PAGE)]:
        if not view.context.header.holds_receipts:
            # Without a key, the full log's hashes would let the viewer guess the cards behind them.
            run = [replace(entry, hash="") for entry in run]
        view = _replayed(view, run)
    return view


def _replayed(view: Log, run: list[Entry]) -> Log:
    """The log may have halted at a fault that replay does not see. A later `set` need not fit the view."""
    try:
        return replay(view, run)
    except Malformed as error:
        place = error.n - view.version - 1
        view = replay(view, run[:place])
        return _replayed(view.add(run[place], view.position.halted_at(error.n)), run[place + 1 :])


def _last_shared(a: Log, b: Log) -> int:
    """The last entry that two branches of one game have in common."""

    def differs(n: int) -> bool:
        return a.entry(n) != b.entry(n)

    last = min(a.version, b.version)
    return last if last < 0 or not differs(last) else bisect_left(range(last), True, key=differs) - 1
