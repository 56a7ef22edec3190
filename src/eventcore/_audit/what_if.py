"""Judges a game's moves and draws under other options, and finds where the other reading first matters."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from eventcore import _limits as limits
from eventcore._audit.deduction import deduce
from eventcore._audit.findings import Finding, unreadable
from eventcore._audit.hearing import TOO_MANY, Hearing, excused, path_of
from eventcore._audit.referee import Noted, Referee, check_stand
from eventcore._audit.validate import WhatIf
from eventcore._errors import RulingError, UnreadableMove
from eventcore._judging import meanings
from eventcore._log.header import Frame
from eventcore._log.history import Log
from eventcore._log.source import Input, opened
from eventcore._narration import describe
from eventcore._outcomes import outcomes_of
from eventcore._records.reader import read_record
from eventcore._rulebook import check_options
from eventcore._text import visible
from eventcore.game import Event
from eventcore.game._rules import DRAW, RECEIPT

Item = Noted | Finding


def frame_under(frame: Frame, options: Mapping[str, str]) -> Frame:
    """The same set-up under other options, without a seed. Raises SetupError."""
    chosen = frame.rulebook.options | check_options(frame.game, options)
    header = replace(frame.header, options=chosen, seed=None, commitment=None, entropy=(), viewer=UNSET)
    return Frame(header.sealed(), frame.game)


def what_if(source: Input, recorded: Hearing, options: Mapping[str, str]) -> tuple[Hearing, WhatIf | None]:
    """The hearing under the other options. A typed record is read again, so it must not be a stream."""
    if recorded.referee is None:
        return recorded, None
    frame = recorded.referee.frame
    other = frame_under(frame, options)
    if recorded.form == "record":
        items = [*_typed(source), *(each for each in recorded.findings if each.rule == RECEIPT)]
    else:
        items = [
            *_logged(recorded.referee),
            *recorded.breaks,
        ]
    # Both readings go the same way, so that what the file says of the consequences counts for neither.
    ours = _heard(frame_under(frame, {}), items, None)
    theirs = _heard(other, items, ours)
    plain, hearing = (
        deduce(Hearing("record", each, excused(each, each.findings), [*recorded.notes]))
        for each in (ours, theirs)
    )
    hearing = replace(hearing, findings=_misfits_as_faults(hearing.findings, plain.findings))
    answer = _first_that_matters(dict(options), ours, plain.findings, theirs, hearing.findings)
    chosen = ", ".join(f"{name}={value}" for name, value in options.items())
    told = f"What if {chosen}: the moves and draws were judged under that reading, ignoring "
    notes = [f"{told}any seed and the recorded consequences.", answer.message, *hearing.notes]
    return replace(hearing, notes=notes), answer


def first_difference(frame: Frame, ours: tuple[Event, ...], theirs: tuple[Event, ...]) -> str | None:
    """In words, the first event that the other reading adds, leaves out or has differently."""
    if ours == theirs:
        return None
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    edit, here, _, there, _ = next(each for each in edits if each[0] != "equal")
    if edit == "insert":
        return visible(f'It would also give "{describe(frame, theirs[there])}".')
    if edit == "delete":
        return visible(f'It would not give "{describe(frame, ours[here])}".')
    return visible(f'It would give "{describe(frame, theirs[there])}", not "{describe(frame, ours[here])}".')


def _typed(source: Input) -> list[Item]:
    with opened(source) as chunks:
        return list(read_record(chunks, path_of(source)).items)


def _logged(referee: Referee) -> Iterator[Item]:
    for entry in referee.log.entries():
        line = referee.line_of(entry.n)
        yield Noted(
            line,
            entry.seat,
            (entry.written.move or "?") if entry.written and entry.n else entry.move,
            entry.ruling,
            [(outcome, line) for outcome in outcomes_of(entry)],
            [(claim, line) for claim in entry.claims],
        )


def _heard(frame: Frame, items: Sequence[Item], as_played: Referee | None) -> Referee:
    referee = Referee(Log.begin(frame))
    for item in items:
        if len(referee.findings) >= limits.FINDINGS:
            referee.stop(unreadable(item.line, TOO_MANY))
            break
        if isinstance(item, Finding):
            referee.stop(item)
        else:
            referee.hear_noted(item if as_played is None else _adapted(item, referee, as_played))
    return referee


def _adapted(noted: Noted, referee: Referee, as_played: Referee) -> Noted:
    """What was clear and made sense at the table must not become unreadable under the other reading."""
    n, ruling = referee.log.version + 1, noted.ruling
    if ruling and ruling.kind == "stand" and ruling.entry is not None:
        try:
            check_stand(ruling.entry, [each for each in referee.findings if each.entry == ruling.entry])
        except RulingError:
            # It still excuses a fault that only deduction will find.
            referee.stood.add(ruling.entry)
            return replace(noted, ruling=replace(ruling, kind="note"))
    if isinstance(noted.move, str) and noted.seat is not None and n <= as_played.log.version:
        with suppress(UnreadableMove):
            if len(meanings(referee.frame, referee.log.position.state, noted.seat, noted.move)) > 1:
                return replace(noted, move=as_played.log.entry(n).move or noted.move)
    return noted


def _misfits_as_faults(findings: Sequence[Finding], as_played: Sequence[Finding]) -> list[Finding]:
    """An outcome that only the other reading lacks, or does not call for, is no fault of the file."""
    unread = {each.line for each in as_played if each.verdict == "unreadable"}
    return [
        replace(each, verdict="illegal", rule=DRAW.id, message=each.message.partition(" Write ")[0])
        if each.verdict == "unreadable" and each.entry is not None and each.line not in unread
        else each
        for each in findings
    ]


def _first_that_matters(
    options: dict[str, str],
    ours: Referee,
    our_findings: Sequence[Finding],
    theirs: Referee,
    their_findings: Sequence[Finding],
) -> WhatIf:
    here, there = _by_entry(our_findings), _by_entry(their_findings)
    for n, (played, other) in enumerate(zip_longest(ours.log.entries(), theirs.log.entries())):
        gained = [fault for rule, fault in there.get(n, {}).items() if rule not in here.get(n, {})]
        lost = [fault for rule, fault in here.get(n, {}).items() if rule not in there.get(n, {})]
        moved = None
        if played and other and not (played.written or other.written):
            moved = first_difference(ours.frame, played.events, other.events)
        changes: Literal["legality", "consequences"]
        if gained or lost:
            fault = (gained or lost)[0]
            of_the_move = any(each.player for each in (*gained, *lost))
            if of_the_move or not (moved or fault.rule == DRAW):
                changes, how = "legality", f"it would {'' if gained else 'not '}break {fault.rule}."
            else:
                changes, how = "consequences", f"it would have other consequences. {moved or fault.message}"
        elif moved:
            changes, how = "consequences", f"it would have other consequences. {moved}"
        else:
            continue
        line, where = (ours if played else theirs).line_of(n), f"move {n}" if n else "the set-up"
        return WhatIf(
            options, n, line, changes, f"That reading first matters at {where} (line {line}): {how}"
        )
    whole = not ours.stopped and ours.log.position.halted is None
    extent = "in this game" if whole else "as far as this game can be judged"
    return WhatIf(options, None, None, None, f"That reading never matters {extent}.")


def _by_entry(findings: Sequence[Finding]) -> dict[int, dict[str, Finding]]:
    faults: dict[int, dict[str, Finding]] = {}
    for finding in findings:
        if finding.entry is not None:
            faults.setdefault(finding.entry, {}).setdefault(finding.rule, finding)
    return faults
