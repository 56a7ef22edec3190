"""What the statistics need of one game. It is small, as a worker sends it back."""

from collections import Counter
from functools import cache
from hashlib import sha256
from typing import Any
from unicodedata import normalize

import msgspec
from msgspec import Struct

from eventcore import Match, find_game
from eventcore.files import GameText
from eventcore.pages.matches import labels, moves_in_force
from eventcore_tools.batch.repeats import Fingerprint
from eventcore_tools.inputs.archive import Found


class Kind(Struct, frozen=True, order=True):
    """What games must share to be counted together. `components` is a digest, or "" for the game's own."""

    game: str
    revision: int
    players: int
    options: tuple[tuple[str, str], ...]
    components: str
    seats: tuple[str, ...]
    sides: tuple[tuple[int, ...], ...] = ()
    """The seats of each side, in a game that has partners or is played for a score."""


class GameStats(Struct, frozen=True):
    """Without a kind, not even the game's set-up could be read."""

    verdict: str
    kind: Kind | None = None
    sound: bool = False
    over: bool = False
    winners: tuple[int, ...] = ()
    moves: int = 0
    broken: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    at_fault: tuple[str | None, ...] = ()
    fingerprint: Fingerprint | None = None
    """None for a game that is tampered with or unreadable, as nobody can say what it is a copy of."""
    encoding_guessed: bool = False
    scores: tuple[int, ...] = ()


def stats_of(found: Found, components: dict[str, Any] | str | None = None) -> GameStats:
    report = found.validate(components=components)
    if (match := report.whole) is None:
        return GameStats(report.verdict)
    faults = [finding for finding in report.findings if finding.verdict == "illegal"]
    people = _people(match)
    return GameStats(
        report.verdict,
        _kind_of(match),
        report.ok,
        match.over and not match.result_open,
        tuple(match.names.index(name) for name in match.winners),
        moves_in_force(match),
        tuple(str(finding.rule) for finding in faults),
        tuple(people.values()),
        tuple(people.get(finding.player or "") for finding in faults),
        Fingerprint.of(match) if not any(each.is_damage for each in report.findings) else None,
        isinstance(found.source, GameText) and _is_in_no_known_encoding(found.source),
        tuple(match.scores.values()),
    )


def _people(match: Match) -> dict[str, str]:
    """The name under which each player counts. Namesakes at one table, such as robots, keep their seats."""
    people = match.people
    names = {player: people.get(player, player) for player in match.players}
    bearers = Counter(map(same_name, names.values()))
    return {
        player: name if bearers[same_name(name)] == 1 else labels(match)[player]
        for player, name in names.items()
    }


def same_name(name: str) -> str:
    """Names that differ only in case or Unicode form are one player's."""
    return normalize("NFKC", name).casefold()


def _is_in_no_known_encoding(game: GameText) -> bool:
    text = b"" if game.encoding or game.is_log else game.content
    return text.decode(errors="ignore").encode() != text


def _kind_of(match: Match) -> Kind:
    game, players, components = match.game, len(match.players), match.components
    own = components == _own_components(game.id, game.revision)
    settings = {option.name for option in game.options if option.setting}
    sides = match.sides if game.scoring or game.partnerships else ()
    return Kind(
        game.id,
        game.revision,
        players,
        tuple(sorted(each for each in match.options.items() if each[0] not in settings)),
        "" if own else sha256(msgspec.json.encode(components, order="sorted")).hexdigest()[:12],
        (*(f"seat {seat + 1}" for seat in range(players)), *match.names[players:]),
        tuple(tuple(map(match.names.index, side)) for side in sides),
    )


@cache
def _own_components(id: str, revision: int) -> dict[str, Any]:
    game = find_game(id, revision)
    return Match.new(game, [f"@{seat + 1}" for seat in range(game.players[0])]).components
