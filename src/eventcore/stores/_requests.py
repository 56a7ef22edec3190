"""What can be asked of a stored game, each as a step that is safe to repeat under its request id."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from eventcore._base.errors import Conflict, RulingError, UnreadableMove
from eventcore._base.text import quote
from eventcore._match import Match, log_of
from eventcore._play.notation import GivenMove
from eventcore._play.playing import Outcomes, move_entry
from eventcore._play.stamps import Signature, SignatureError, Stamp, checked_text, stamped
from eventcore.game._rules import IllegalMove
from eventcore.stores._snapshots import Snapshot
from eventcore.stores._writing import expect

Act = Callable[[Match], Match]


class Request(Struct, frozen=True):
    """A call that adds to the game `id`, for a player or, with None, for a judge.

    `act` makes the call on a match. If the request id has been used before, `is_repeat` is given the match as
    it was just after that use, and says whether that was the same call.
    """

    id: str
    player: str | None
    expected_version: int | None
    request_id: str | None
    act: Act
    is_repeat: Callable[[Match], bool]

    def step(self, snapshot: Snapshot) -> Match:
        """The match with the entry: a new one, or the one that the request id has already."""
        match, n = snapshot.match, self._earlier_entry(snapshot)
        if n is None:
            return self._added_to(match)
        if not self._repeats(then := match.at(n)):
            what = "ruling" if self.player is None else "move"
            message = f"The request id {quote(self.request_id)} was used for another {what}, at entry {n}."
            raise Conflict(message, cause="request_id", version=match.version)
        return then

    def _added_to(self, match: Match) -> Match:
        expect(self.id, match.version, self.expected_version)
        try:
            return self.act(match)
        except SignatureError as error:
            if error.signed_at is None:
                raise
            raise Conflict(str(error), cause="version", version=match.version) from None

    def _earlier_entry(self, snapshot: Snapshot) -> int | None:
        if (request_id := checked_text("request id", self.request_id)) is None:
            return None
        seat = None if self.player is None else log_of(snapshot.match).context.seat_of(self.player)
        return snapshot.entry_of((seat, request_id))

    def _repeats(self, then: Match) -> bool:
        try:
            return self.is_repeat(then)
        except (UnreadableMove, IllegalMove, RulingError, SignatureError):
            return False


def ends_with_move(
    act: Act,
    player: str,
    move: GivenMove | None,
    by: str | None,
    signature: Signature | None,
    outcomes: Outcomes | None,
    match: Match,
) -> bool:
    """Whether the last entry is this move, in any spelling, or for None a leaving. Raises SignatureError."""
    n = match.version
    before, stored = match.at(n - 1), match.entry(n)
    log = log_of(before)
    request = partial(move_entry, log.context.seat_of(player), move, by)
    again = stamped(log, request, Stamp(signature=signature))
    if (again.move, again.leaves, again.by) != (stored.move, stored.leaves, stored.by):
        return False
    return outcomes is None or act(before).entry(n).events == stored.events


def ends_with_rulings(act: Act, count: int, match: Match) -> bool:
    """Whether the last `count` entries are the rulings that `act` makes."""
    if count > match.version:
        return False
    start = match.version - count
    stored, again = match.entries(after=start), act(match.at(start)).entries(after=start)
    return [entry.ruling for entry in stored] == [entry.ruling for entry in again]
