"""A judged game entry by entry, with all that a replay must say beside each."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._audit.notes import doubt_about, signer_of
from eventcore._audit.report import Report
from eventcore._base.errors import GameError
from eventcore._engine import scenes
from eventcore._engine.narration import rules_behind
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._match import Match, log_of
from eventcore.game import Event, Rule, Scene
from eventcore.game._rules import CLAIM


class Moment(Struct, frozen=True, kw_only=True):
    """One entry, and the `match` just after it.

    `rulings` has the numbers of the notes and stands about it, and `taken_back_by` that of the rewind which
    put it out of force. `stopped_at` is the entry, this or an earlier one, whose fault cannot stand: nothing
    is judged from there, and if the match is `frozen` nothing is played either. `heading` names the round or
    other part of the game, and `commentary` says what the entry's sentence leaves out. In a game with keys,
    `signing` says who signed the entry, or why nobody did. `rules` has the rule behind each event.
    """

    entry: Entry
    match: Match
    findings: tuple[Finding, ...]
    rulings: tuple[int, ...]
    taken_back_by: int | None
    stopped_at: int | None
    frozen: bool
    heading: str | None
    commentary: tuple[str, ...]
    signing: str | None
    rules: tuple[Rule, ...]
    scene: Scene[Any]

    def drawing(self) -> str:
        """The position as SVG, with the move and any fault marked. It is empty for a game that draws none."""
        people = self.match.people
        names = tuple(people.get(name, name) for name in self.scene.names)
        return scenes.drawing(self.match.game, replace(self.scene, names=names))


def moments(report: Report, first: int = 0) -> Iterator[Moment]:
    """Each entry of the report's game from `first` on. For a player's eyes, pass `report.view(player)`.

    A finding whose `entry` is None or past the last one is in no moment: it is about a later line.
    """
    if report.whole is None:
        return
    whole = log_of(report.whole)
    found: defaultdict[int | None, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        found[finding.entry].append(finding)
    ruled_on, rewound_to = _targets(whole)
    stretches = report.whole.taken_back
    # How often each kind of event has happened, and where judging stopped. A rewind brings back both.
    (counts, stopped_at), before = _so_far(whole, first - 1, found), whole.at(first - 1).position
    kept: dict[int | None, tuple[Counter[type[Event]], int | None]] = {}
    for entry in whole.entries(first):
        n, log, findings = entry.n, whole.at(entry.n), tuple(found[entry.n])
        game = whole.context.of_entry(n).game
        heading = game.heading(before.state, counts) if game.heading and entry.seat is not None else None
        if entry.ruling and entry.ruling.kind == "rewind":
            target = entry.ruling.entry or 0
            counts, stopped_at = kept.get(target) or _so_far(whole, target, found)
        elif before.halted is None:
            counts = counts + Counter(kind for each in entry.events for kind in _kinds_of(whole, each))
        if stopped_at is None:
            stopped_at = n if any(map(_stops_play, findings)) else log.position.halted
        if n in rewound_to:
            kept[n] = counts, stopped_at
        scene = scenes.in_motion(before, log, fault=_is_the_movers(findings, log, entry))
        match = report.whole if n == whole.version else Match(log)
        scene = replace(scene, winners=()) if match.result_open else scene
        yield Moment(
            entry=entry,
            match=match,
            findings=findings,
            rulings=tuple(ruled_on[n]),
            taken_back_by=None if whole.is_in_force(n) else stretches[bisect(stretches, (n + 1,)) - 1][1] + 1,
            stopped_at=stopped_at,
            frozen=log.position.halted is not None,
            heading=heading,
            commentary=tuple(scenes.commentary(log, scene)),
            signing=_signing(whole, entry),
            rules=rules_behind(log, entry),
            scene=scene,
        )
        before = log.position


def _so_far(
    whole: Log, version: int, found: Mapping[int | None, Sequence[Finding]]
) -> tuple[Counter[type[Event]], int | None]:
    """How often each kind of event has happened in force, and where judging has stopped."""
    log = whole.at(version)
    halted = log.position.halted
    played = (each for each in log.in_force(0) if halted is None or each.n <= halted)
    stops = sorted(n for n, some in found.items() if n is not None and any(map(_stops_play, some)))
    counts = Counter([kind for entry in played for event in entry.events for kind in _kinds_of(whole, event)])
    return counts, next((n for n in stops if n <= log.version and log.is_in_force(n)), halted)


def _kinds_of(log: Log, event: Event) -> set[type[Event]]:
    """An event also counts as what an upgrade has renamed it to, so that a heading goes on counting."""
    try:
        return {type(event), type(log.context.game.upgrade_event(event))}
    except GameError:
        return {type(event)}


def _targets(log: Log) -> tuple[defaultdict[int | None, list[int]], set[int | None]]:
    """The notes and stands about each entry, and the entries to which a rewind goes back."""
    ruled_on: defaultdict[int | None, list[int]] = defaultdict(list)
    rewound_to = set()
    for entry in log.entries():
        if entry.ruling and entry.ruling.kind == "rewind":
            rewound_to.add(entry.ruling.entry)
        elif entry.ruling:
            ruled_on[entry.ruling.entry].append(entry.n)
    return ruled_on, rewound_to


def _signing(log: Log, entry: Entry) -> str | None:
    if not (entry.n and log.context.keys):
        return None
    return doubt_about(log.context, entry) or f"signed by {signer_of(log.context, entry)}"


def _stops_play(finding: Finding) -> bool:
    return not finding.is_damage and not finding.can_stand


def _is_the_movers(findings: Sequence[Finding], log: Log, entry: Entry) -> bool:
    """Whether a finding blames the mover, and not a claim, the file, or one of several suspects."""
    mover = None if entry.seat is None else log.context.names[entry.seat]
    return any(each.player == mover and each.rule != CLAIM for each in findings if each.player)
