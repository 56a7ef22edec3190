"""What can be asked of a stored game, each as a step that is safe to repeat under its request id."""

from collections.abc import Callable

from msgspec import Struct

from eventcore._base.errors import Conflict, RulingError, UnreadableMove
from eventcore._base.text import quote
from eventcore._match import Match, log_of
from eventcore._play.playing import Outcomes, checked_text
from eventcore.game import Move
from eventcore.game._rules import IllegalMove
from eventcore.stores._snapshots import Snapshot
from eventcore.stores._writing import expect


class Request(Struct, frozen=True):
    """A call that adds to the game `id`, for a player or, with None, for a judge.

    `act` makes the call on a match. `made` says whether the same call made a match's last entry.
    """

    id: str
    player: str | None
    expected_version: int | None
    request_id: str | None
    act: Callable[[Match], Match]
    made: Callable[[Match], bool]

    def step(self, snapshot: Snapshot) -> Match:
        """The match with the entry: a new one, or the one that the request id has already."""
        match, n = snapshot.match, self._earlier_entry(snapshot)
        if n is None:
            expect(self.id, match.version, self.expected_version)
            return self.act(match)
        if not self._repeats(then := match.at(n)):
            what = "ruling" if self.player is None else "move"
            message = f"The request id {quote(self.request_id)} was used for another {what}, at entry {n}."
            raise Conflict(message, cause="request_id", version=match.version)
        return then

    def _earlier_entry(self, snapshot: Snapshot) -> int | None:
        if (request_id := checked_text("request id", self.request_id)) is None:
            return None
        seat = None if self.player is None else log_of(snapshot.match).context.seat_of(self.player)
        return snapshot.entry_of((seat, request_id))

    def _repeats(self, then: Match) -> bool:
        try:
            return self.made(then)
        except (UnreadableMove, IllegalMove, RulingError):
            return False


def is_move(match: Match, player: str, move: Move | str, outcomes: Outcomes | None) -> bool:
    """Whether the last entry is this move, in any spelling."""
    before, entry = match.at(match.version - 1), match.entry(match.version)
    if (before.parse_move(player, move) if isinstance(move, str) else move) != entry.move:
        return False
    return (
        outcomes is None or before.play(player, move, outcomes=outcomes).entry(entry.n).events == entry.events
    )


def is_ruling(match: Match, rule: Callable[[Match], Match], count: int) -> bool:
    """Whether the last `count` entries are the rulings that `rule` makes."""
    if count > match.version:
        return False
    start = match.version - count
    stored, again = match.entries(after=start), rule(match.at(start)).entries(after=start)
    return [entry.ruling for entry in stored] == [entry.ruling for entry in again]
