"""Checks that a game of the revision before can be upgraded, and that an `Answer` ends no question."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from eventcore._base.errors import SetupError
from eventcore._match import Match, log_of
from eventcore.game import Answer, Game
from eventcore.game._open import pick_move
from eventcore.testing._faults import Fault, blaming
from eventcore.testing._round_trips import check_round_trips
from eventcore.testing._rules import check_state
from eventcore.testing._secrets import check_view

_MOVES_AFTER_AN_UPGRADE = 10


def check_answer(before: Match, after: Match) -> None:
    """A move with only `Answer` events must leave the question open for those who have yet to answer."""
    entry = after.entry(after.version)
    if not (entry.events and all(isinstance(event, Answer) for event in entry.events)):
        return
    for seat, name in enumerate(after.players):
        is_waiting = seat != entry.seat and name in before.to_move and name in after.to_move
        if is_waiting and not after.is_still_asked(name, since=before.version):
            raise Fault(
                "answers",
                f"{entry.events[-1]} is an `Answer`, yet it changes {name}'s legal moves or asks another "
                "seat. End a question with an event that is no `Answer`.",
            )


def check_upgrade(game: Game[Any], players: Sequence[str], seed: str, max_moves: int) -> Iterator[Match]:
    """Plays the revision before, and upgrades it at a random point. Yields each match before checking it."""
    earlier = next((each for each in game.earlier if each.revision == game.revision - 1), None)
    if earlier is None or len(players) not in earlier.players:
        return
    rng = Random(seed)
    yield (old := _played_on(Match.new(earlier, players, seed=seed), max_moves, rng))
    with blaming("revisions", "reading an earlier event as this revision's"):
        for event in (event for entry in old.entries() for event in entry.events):
            game.upgrade_event(event)
    if game.upgrade is None or not old.version:
        return
    yield (old := old.at(rng.randrange(old.version)))
    with blaming("revisions", "upgrading the game"):
        try:
            game.upgrade(log_of(old).position.state)
        except SetupError:
            return
        start = match = old.with_ruling("upgrade", game.revision, by="Judge")
    for _ in range(_MOVES_AFTER_AN_UPGRADE):
        yield match
        with blaming("revisions", "playing on after the upgrade"):
            check_state(match, start)
            for viewer in (None, rng.choice(players)):
                check_view(match, viewer, rng)
            after = _played_on(match, 1, rng)
        match = after
    yield match
    check_round_trips(match)


def _played_on(match: Match, moves: int, rng: Random) -> Match:
    """Unlike in `play_out`, seats that are asked together answer in any order, as in a stored game."""
    for _ in range(moves):
        if match.over:
            break
        name = rng.choice(match.to_move)
        match = match.play(name, pick_move(rng.choice(match.legal_moves(name)), rng))
    return match
