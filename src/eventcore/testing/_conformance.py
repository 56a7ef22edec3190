"""`check_game`: plays a game at random, and holds it to the game interface."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import count, cycle, islice
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.colours import colour_names
from eventcore._base.errors import GameError, SetupError, UsageError
from eventcore._log.context import new_context
from eventcore._log.registry import find_game, registered
from eventcore._match import Match
from eventcore.bots import search_bot
from eventcore.game import Game
from eventcore.game._open import pick_move
from eventcore.testing._faults import Fault, blaming, difference
from eventcore.testing._mishaps import check_mishaps, check_turn
from eventcore.testing._revisions import check_answer, check_upgrade
from eventcore.testing._round_trips import check_formats, check_round_trips
from eventcore.testing._rules import (
    MoveChecks,
    candidates,
    check_definition,
    check_state,
    require_unchanged,
    snapshot,
    watched,
)
from eventcore.testing._secrets import check_discretion, check_scenes, check_secret_moves, check_view
from eventcore.testing._verbs import check_verbs

_OPTIONS_TRIED = 50


class CheckFailed(GameError, AssertionError):
    """`check` names the check that failed, and `log` leads to the position; it is empty before the deal."""

    def __init__(self, message: str, check: str = "", log: bytes = b"") -> None:
        super().__init__(message)
        self.check = check
        self.log = log


class Checked(Struct, frozen=True):
    """How much `check_game` played. `unused` has the tags of the events that never happened."""

    games: int
    finished: int
    moves: int
    unused: tuple[str, ...]


def check_game(
    game: str | Game[Any],
    *,
    games: int = 20,
    max_moves: int = 400,
    seed: str = "check",
    components: Mapping[str, Any] | Struct | None = None,
) -> Checked:
    """Plays seeded games over the player counts and options. Raises CheckFailed for the shortest failure.

    The game need not be installed. The same arguments always play the same games.

    It checks that the game's functions are pure and deterministic, and that `legal_moves`, `all_moves` and
    `check` agree. No card may be lost, every rule that is cited must be listed, `decide` must play a fault
    that can stand, and the game's own `invariants` must hold. Notation, wordings, logs, records, pickles and
    formats must read back as they were written. Each view must agree with the full game, and nothing public
    may give a secret away. Leaving, positions, gaps, scores, answers, revisions, pictures and the search bot
    are tried too.

    For illegal moves it tries `all_moves`, moves that were legal earlier, moves made up from the types of the
    fields, and values just past the edges of an open move. It skips options for which `initial` raises
    SetupError. It runs in one process, so it cannot notice an order that depends on PYTHONHASHSEED.
    """
    __tracebackhide__ = True
    if games < 1 or max_moves < 0:
        raise UsageError("Check at least one game, of no fewer than 0 moves.")
    game = find_game(game) if isinstance(game, str) else game
    try:
        check_definition(game)
    except Fault as fault:
        raise CheckFailed(f"{game.id} fails the check of {fault.check}: {fault}", fault.check) from None
    played: list[Match] = []
    shortest: tuple[Fault, _Trial] | None = None
    choices = _options(game, Random(seed))
    for number, players in zip(range(games), cycle(game.players)):
        options = _first_playable(game, players, components, choices)
        trial = _Trial(
            game, players, {"seed": f"{seed}-{number}", "options": options, "components": components}
        )
        try:
            played.append(trial.run(max_moves))
        except Fault as fault:
            shortest = fault, trial
            if trial.match is None or not trial.match.version:
                break
            max_moves = trial.match.version - 1
    if shortest:
        raise shortest[1].failure(shortest[0]) from shortest[0].__cause__
    happened = {type(event) for match in played for entry in match.entries() for event in entry.events}
    return Checked(
        games,
        finished=sum(match.over for match in played),
        moves=sum(match.version for match in played),
        unused=tuple(str(event.__struct_config__.tag) for event in game.events if event not in happened),
    )


def _options(game: Game[Any], rng: Random) -> Iterator[dict[str, str]]:
    """The defaults, then every option's second value, and so on; then values at random."""
    most = max((len(option.values) for option in game.options), default=0)
    for turn in count():
        yield {
            option.name: option.values[turn % len(option.values)]
            if turn < most
            else rng.choice(option.values)
            for option in game.options
        }


def _first_playable(
    game: Game[Any], players: int, components: Any, choices: Iterator[dict[str, str]]
) -> dict[str, str]:
    """The next options that the game does not refuse, as it may refuse more roles than there are players."""
    for options in islice(choices, _OPTIONS_TRIED):
        try:
            new_context(game, colour_names(players), seed=None, options=options, components=components)
        except SetupError:
            continue
        except Exception:
            # The trial meets any other error again, and reports it.
            return options
        return options
    return {}


class _Trial:
    """One random game. `match` is as far as it got."""

    def __init__(self, game: Game[Any], players: int, setup: dict[str, Any]) -> None:
        # A copy has an initial state of its own, which no earlier trial can have spoilt.
        self._game = replace(game)
        self._players = colour_names(players)
        self._setup = setup
        self._rng = Random(setup["seed"])
        self.match: Match | None = None

    def run(self, max_moves: int) -> Match:
        """Raises Fault."""
        with registered(self._game), blaming("crashes", "the game's code"):
            match = self._play(max_moves)
            # Other components may lack the card that a wording is for.
            if self._setup["components"] is None:
                # No move has a part in a fault of the wordings, so it is reported at the deal.
                self.match = match.at(0)
                check_verbs(self.match)
                self.match = match
            if _round_trip_fault(match):
                versions = range(match.version)
                first = bisect_left(versions, True, key=lambda n: _round_trip_fault(match.at(n)))
                self.match = match.at(first)
                check_round_trips(self.match)
                raise Fault("determinism", "a round trip fails only some of the time.")
            check_formats(match)
            check_scenes(match)
            if match.version:
                self.match = match.at(self._rng.randrange(match.version))
                check_formats(self.match)
                check_mishaps(match.at(0), self.match, self._rng)
                _check_bot(self.match, self._rng)
            for reached in check_upgrade(self._game, self._players, self._setup["seed"], max_moves):
                self.match = reached
        return match

    def failure(self, fault: Fault) -> CheckFailed:
        told = f"{self._game.id} fails the check of {fault.check}: {fault}"
        setup = (
            f"{len(self._players)} players, seed {self._setup['seed']!r}, options {self._setup['options']}"
        )
        if self.match is None:
            return CheckFailed(f"{told}\nThis is in the set-up, with {setup}.", fault.check)
        where = f"This is after entry {self.match.version} of the error's `log`, with {setup}."
        return CheckFailed(f"{told}\n{where}", fault.check, self.match.dumps())

    def _play(self, max_moves: int) -> Match:
        rng = self._rng
        twin = Match.new(watched(self._game), self._players, **self._setup)
        start = match = self.match = Match.new(self._game, self._players, **self._setup)
        moves = MoveChecks(start, candidates(start, rng), rng)
        viewers = (None, rng.choice(self._players))
        while True:
            before = snapshot(match.state)
            check_state(match, start)
            _check_twins(match, twin)
            with blaming("wording", "telling and drawing the game"):
                match.narrate(), match.picture()
            for viewer in viewers:
                check_view(match, viewer, rng)
            refused = {name: moves.check(match, match.players.index(name)) for name in match.to_move}
            if match.over or match.version == max_moves:
                require_unchanged(match.state, before, "a function that reads the state")
                return match
            check_turn(match)
            name = rng.choice(match.to_move)
            move = pick_move(rng.choice(match.legal_moves(name)), rng)
            for viewer in viewers:
                check_secret_moves(match, match.players.index(name), viewer, rng)
            check_discretion(match, match.players.index(name), move, refused[name], rng)
            require_unchanged(match.state, before, "a function that reads the state")
            with blaming("crashes", f"{name}'s move {move}"):
                twin, after = twin.play(name, move), match.play(name, move)
            require_unchanged(match.state, before, f"deciding {move}")
            self.match = after
            check_answer(match, after)
            match = after


def _check_twins(match: Match, twin: Match) -> None:
    """The two have had the same seed and the same moves."""
    first, second = (
        {
            "events": each.entry(each.version).events,
            "state": each.state,
            "legal_moves": {name: each.legal_moves(name) for name in each.to_move},
        }
        for each in (match, twin)
    )
    if found := difference(first, second):
        told = f"{found.place} is {found.first} in one, and {found.second} in the other"
        raise Fault("determinism", f"two games with the same seed and moves differ: {told}.")


def _check_bot(match: Match, rng: Random) -> None:
    if (name := match.turn) is not None:
        with blaming("bots", "the search bot, in a guess at what its view hides,"):
            move = search_bot(playouts=2)(match.view(name), rng)
        if refusal := match.check(name, move):
            raise Fault("bots", f"the search bot chooses {move} from {name}'s view, and is told: {refusal}")


def _round_trip_fault(match: Match) -> bool:
    try:
        check_round_trips(match)
    except Fault:
        return True
    return False
