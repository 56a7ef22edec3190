"""Findings, verdicts and results in words.

Only an `illegal` finding may read as blame. An `undecided` one is an open question, wherever it is shown.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import takewhile
from operator import eq
from typing import Any

from msgspec.structs import asdict, replace

from eventcore import Finding, Match, Report
from eventcore.game import ENGINE_RULES, MAX_LISTED_MOVES, Rule, listing
from eventcore.output import Moment
from eventcore.pages import matches
from eventcore.pages.blocks import Callout, Line, Tone, line
from eventcore.pages.matches import counted, in_a_sentence, moves_text, plural

VERDICTS = ("valid", "consistent", "undecided", "illegal", "tampered", "unreadable")
NO_PROOF = "Some of it was not seen. Nothing that was seen breaks a rule, but that is no proof."

_TONES: dict[str, Tone] = {
    **dict.fromkeys(("valid", "legal"), "good"),
    **dict.fromkeys(("consistent", "undecided", "unjudged"), "warn"),
}
# A finding under these rules is about something that stands beside a move, and not about the move.
_SUBJECTS = {"core/claim": "claim", "core/result": "claim", "core/draw": "draw"}
_NUMBERED = ("session", "round", "heat", "table", "board", "room")
_NEAREST = 3


def tone_of(verdict: str, excused: str | None = None) -> Tone:
    return "warn" if excused else _TONES.get(verdict, "bad")


def callout(finding: Finding, match: Match | None, path: str | None = None, *, cite: bool = True) -> Callout:
    """A finding with its rules and the mover's alternatives. With a `path`, it begins `path:line`.

    Without `cite` it only names the rules, for a list of findings that states each rule once.
    """
    tone, lead = tone_of(finding.verdict, finding.excused), statement(finding)
    if path is not None:
        place = "" if finding.entry is None else f"{place_of(finding, match).lower()}  "
        verdict = ", ".join(filter(None, (finding.verdict, finding.excused)))
        lead = line((f"{path}:{finding.line}", "bold"), f"  {place}", (verdict, tone), f": {finding.message}")
    rules, details = _rules_of(finding, match), [*matches.who_is(match, finding.player)]
    if cite:
        details += map(citation, rules)
    elif rules:
        lead = replace(lead, spans=(*lead.spans, (f" ({', '.join(rules)})", "dim")))
    details += map(line, finding.workings)
    if finding.allowed:
        details.append(line(_alternatives(finding, match, in_a_terminal=path is not None)))
    return Callout(tone, lead, details)


def _rules_of(finding: Finding, match: Match | None) -> list[Rule]:
    if match and finding.entry is not None and finding.entry <= match.version:
        # The game may have been upgraded since.
        match = match.at(finding.entry)
    rules = match.game.rules + ENGINE_RULES if match else ENGINE_RULES
    cited = () if finding.verdict == "unreadable" else (finding.rule, finding.because)
    return [rule for id in cited for rule in rules if rule == id]


def statement(finding: Finding) -> Line:
    asks = finding.verdict == "undecided" and not finding.excused
    return line(finding.message, label=f"{'Open question, at line' if asks else 'Line'} {finding.line}")


def without_advice(finding: Finding, match: Match) -> Finding:
    """For a page that takes the answer to a question itself: without how to write it into the record."""
    from eventcore._judge.questions import advice

    settling = advice(match.game, finding.depends_on)
    return replace(finding, message=finding.message.replace(f" {settling}", "")) if settling else finding


def citation(rule: Rule) -> Line:
    return line((rule.id, "bold"), rule.cite().removeprefix(rule))


def _alternatives(finding: Finding, match: Match | None, *, in_a_terminal: bool) -> str:
    """With an unseen hand they are the moves of any cards that it may have held."""
    facts = {}
    if match and finding.entry and finding.player and finding.entry <= match.version + 1:
        facts = match.at(finding.entry - 1).standings()[finding.player]
    unseen = any(isinstance(fact, list) and None in fact for fact in facts.values())
    caveat = ", depending on the hand" if unseen else ""
    shown = list(finding.allowed)
    if len(shown) > _NEAREST + 1:
        others = "" if len(shown) >= MAX_LISTED_MOVES else f"{len(shown) - _NEAREST} "
        rest = f"or {others}other moves" + " (see `explain`)" * in_a_terminal
        shown = [*_nearest(shown, _as_played(finding, match)), rest]
    return f"{finding.player} could have played{caveat}: {', '.join(shown)}."


def _as_played(finding: Finding, match: Match | None) -> str:
    if match is None or is_past_the_end(finding, match):
        return ""
    entry = match.entry(finding.entry or 0)
    return match.format_move(entry.move) if entry.move else (entry.written and entry.written.move) or ""


def _nearest(moves: Sequence[str], played: str) -> list[str]:
    """The moves that begin with the same words as the one that was played, or else are spelt most like it."""
    from difflib import SequenceMatcher

    def likeness(move: str) -> tuple[int, float]:
        same_start = takewhile(bool, map(eq, move.split(), played.split()))
        return sum(same_start), SequenceMatcher(None, move, played).ratio()

    return nlargest(_NEAREST, moves, key=likeness)


def is_past_the_end(finding: Finding, match: Match) -> bool:
    """Whether it is about a line that is no entry of the match, such as one that was tampered with."""
    return finding.entry is None or finding.entry > match.version


def where_reading_stops(findings: Iterable[Finding], path: str = "The file") -> str | None:
    if stop := next((each for each in findings if each.is_damage), None):
        return f"{path} is {stop.verdict} at line {stop.line}, and nothing after that is shown."
    return None


def about_a_later_line(findings: Sequence[Finding]) -> str:
    """What is said in place of a move, for findings that are past the end."""
    if findings[0].verdict == "undecided":
        return "This line cannot be judged until a question is answered."
    return where_reading_stops(findings) or "This line of the record is not a move, and has a fault."


def place_of(finding: Finding, match: Match | None) -> str:
    if finding.entry is None:
        return f"Line {finding.line}"
    if match is None or finding.entry > match.version:
        return f"Move {finding.entry}" if finding.entry else "Set-up"
    return matches.entry_name(match.entry(finding.entry))


def at(place: str, finding: Finding) -> str:
    """Such as "at move 7". A finding with suspects does not know which of them is at fault."""
    if not finding.suspects:
        return f"at {place}"
    return f"at or before {place}" if max(finding.suspects) <= finding.line else f"at {place} or elsewhere"


def verdict_on(findings: Sequence[Finding], *, with_rulings: bool = True) -> str:
    """The findings of one entry in a few words, such as "illegal move and draw, let stand"."""
    subjects: dict[tuple[str, str | None], dict[str, None]] = {}
    for each in findings:
        verdict, subject = str(each.verdict), _SUBJECTS.get(each.rule, "move")
        if each.suspects and verdict == "illegal":
            place = "this line" if each.entry is None else "this move"
            verdict, subject = f"a rule was broken {at(place, each)}", "move"
        subjects.setdefault((verdict, each.excused if with_rulings else None), {})[subject] = None
    return "; ".join(
        verdict + f" {listing(things)}" * ([*things] != ["move"]) + f", {excused}" * bool(excused)
        for (verdict, excused), things in subjects.items()
    )


def remedy(findings: Sequence[Finding]) -> Iterator[str]:
    """What a judge can do about one entry's faults, if a ruling is still needed."""
    if faults := [each for each in findings if each.verdict == "illegal" and not each.excused]:
        can_stand = all(each.can_stand for each in faults)
        yield (
            "A judge can let it stand, or take it back."
            if can_stand
            else _cannot_stand("It", faults[0].entry)
        )


def _cannot_stand(fault: str, n: int | None) -> str:
    return f"{fault} cannot stand{f': play goes on only after a rewind to {n - 1} or before' if n else ''}."


def why_stopped(moment: Moment, findings: Sequence[Finding]) -> tuple[str, Tone] | None:
    """Why nothing is judged at this moment, given all the game's findings."""
    if (n := moment.stopped_at) is None:
        return None
    place, cause = in_a_sentence(moment.match.entry(n)), _cause_of_stop(n, findings)
    effect = "The board is frozen." if moment.frozen else "Nothing more is judged."
    if cause == "illegal":
        return f"{_cannot_stand(f'The fault at {place}', n)} {effect}", "bad"
    return f"The record leaves a question open at {place}. " * (cause == "undecided") + effect, "warn"


def _cause_of_stop(n: int, findings: Sequence[Finding]) -> str | None:
    """None if the finding is not among these, as in a decision on another move."""
    verdicts = {each.verdict for each in findings if each.entry == n and not each.can_stand}
    return next((verdict for verdict in ("illegal", "undecided") if verdict in verdicts), None)


def status(match: Match, stopped_at: int | None, findings: Sequence[Finding]) -> str:
    """Who is to move or has won. Nobody is to move once judging has stopped."""
    if match.over or stopped_at is None:
        return matches.state_of_play(match)
    place = in_a_sentence(match.entry(stopped_at))
    is_fault = _cause_of_stop(stopped_at, findings) == "illegal"
    return f"Play has stopped at {place}." if is_fault else f"Not judged after {place}."


def result(match: Match, verdict: str, stopped_at: int | None, findings: Sequence[Finding]) -> str:
    """How the game stands after its last entry."""
    if verdict == "undecided":
        return "There is no result until the open question is answered."
    told = status(match, stopped_at, findings)
    if any(each.is_damage for each in findings):
        return f"{told} That is as far as the file can be read and trusted."
    if verdict == "illegal" and match.over and not _is_ended_by_a_ruling(match):
        return f"{told} That is the game as it was played, with a fault that is still open."
    return told


def _is_ended_by_a_ruling(match: Match) -> bool:
    return any(map(matches.ends_the_game, match.entries(in_force=True)))


def report_blocks(
    path: str, report: Report, *, in_full: bool = False, among_others: bool = False
) -> list[Line | Callout]:
    """Each finding, how much of the game holds, the verdict and the notes.

    A game that passes has its caveats on the verdict's line in a few words, unless they are wanted `in_full`.
    A game `among_others` leaves out what `said_once` gives.
    """
    options = report.what_if.options if report.what_if else {}
    reading = f" under {', '.join(f'{name}={value}' for name, value in options.items())}" if options else ""
    tone, answer = tone_of(report.verdict), report.what_if and report.what_if.message
    in_brief = report.ok and not (in_full or among_others)
    notes = own_notes(report) if in_brief or among_others else report.notes
    match, which, summary = report.whole, _which_game(path, report.whole), ""
    if match and report.ok:
        briefs = report.caveats.values() if in_brief else ()
        summary = _summary(match, [which, "" if match.over else "unfinished", *briefs])
    elif match:
        players = listing(matches.labelled(match, match.players)) if match.people else ""
        known = (which and f"In the file, this is {which}.", players and f"The players are {players}.")
        notes = (*filter(None, known), *notes)
    verdict = line(f"{path}: ", (report.verdict, tone), reading, summary)
    held = what_holds(report)
    return [
        *(callout(finding, match, path, cite=not among_others) for finding in report.findings),
        *([line(held)] if held else []),
        Callout(tone, verdict, [line((note, "bold" if note == answer else "dim")) for note in notes]),
    ]


def own_notes(report: Report) -> tuple[str, ...]:
    """The notes that are about this game in particular."""
    return tuple(note for note in report.notes if note not in report.caveats)


def said_once(report: Report) -> list[str]:
    """What a run over many games says at its end, and not for each: the rules broken, and the caveats."""
    rules = (rule for finding in report.findings for rule in _rules_of(finding, report.whole))
    return [*dict.fromkeys(rule.cite() for rule in rules), *report.caveats]


def _summary(match: Match, remarks: Iterable[str]) -> str:
    winners = matches.labelled(match, match.winners)
    won = f", won by {listing(winners)}" if match.winners else ", no winner" if match.over else ""
    won = f": {matches.scores_text(match)}" if match.scores else "" if match.result_open else won
    more = "; ".join(filter(None, dict.fromkeys(remarks)))
    more = more and f" {more[0].upper()}{more[1:]}."
    return f". {match.game.title}, {counted(matches.moves_in_force(match), 'move')}{won}.{more}"


def _which_game(path: str, match: Match | None) -> str:
    """The 4 of `FILE#4` only counts the games of a file, whose writers have numbers of their own."""
    meta = match.meta if match and "#" in path else {}
    texts = {name.lower(): value for name, value in meta.items() if isinstance(value, str)}
    return ", ".join(f"{name} {texts[name]}" for name in _NUMBERED if texts.get(name, "?").strip("?- "))


def what_holds(report: Report) -> str | None:
    """How much of a faulty game is good, and what a judge can do about the rest."""
    if report.ok or report.match is None or report.whole is None:
        return None
    good, last = report.match.version, report.whole.version
    faults = [finding for finding in report.findings if not finding.excused]
    first = min((finding.entry for finding in faults if finding.entry is not None), default=good + 1)
    good = min(good, first - 1) if report.verdict in ("illegal", "undecided") else good
    parts = [f"{moves_text(1, good).capitalize()} hold{'s' * (good == 1)}."] if good > 0 else []
    if report.verdict == "undecided":
        parts.append("Nobody is blamed until the question is answered.")
    elif all(finding.can_stand for finding in faults):
        entries = sorted({finding.entry or 0 for finding in faults})
        taken = f"{plural(len(entries), 'move')} {', '.join(map(str, entries))}"
        if len(entries) > 1 and last - good > len(entries):
            parts.append(f"Taking {taken} as played, the other moves hold.")
        elif last > entries[-1]:
            verb = ("so does" if last == first + 1 else "so do") if parts else "nothing is wrong with"
            parts.append(f"Taking {taken} as played, {verb} {moves_text(first + 1, last)}.")
    elif report.verdict == "illegal" and report.what_if is None:
        stop = next((f.entry for f in faults if f.verdict == "illegal" and not f.can_stand), None)
        if stop and _is_ended_by_a_ruling(report.whole):
            parts.append(f"Move {stop} cannot stand, and a ruling has ended the game.")
        elif stop:
            parts.append(_cannot_stand(f"Move {stop}", stop))
    return " ".join(parts)


def count_verdicts(verdicts: Counter[str], failed: int) -> str:
    """A sentence on how a run came out."""
    parts = [f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS if verdicts[verdict]]
    parts += [f"{failed:,} not judged"] if failed else []
    return f"{counted(verdicts.total() + failed, 'game')}: {', '.join(parts)}."


def report_json(path: str, report: Report) -> dict[str, Any]:
    """What `report_blocks` says, for `--json`."""
    match = report.whole
    return {
        "path": path,
        "verdict": report.verdict,
        "findings": [asdict(finding) for finding in report.findings],
        "checked": report.checked,
        "notes": report.notes,
        "game": match and match.game.id,
        "version": match and match.version,
        "over": match and match.over,
        "result_open": match and match.result_open,
        "winners": match and match.winners,
        "scores": match and match.scores,
        "taken_back": match and match.taken_back,
        "keys": report.keys,
        "unsigned": report.unsigned,
        "what_if": report.what_if and asdict(report.what_if),
    }
