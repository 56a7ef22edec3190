"""Judges a game's moves and draws under other options, and finds where the other reading first matters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal

from msgspec.structs import replace

from eventcore._audit.report import WhatIf
from eventcore._base.text import visible
from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Draft
from eventcore._engine.narration import describe
from eventcore._judge.drafts import Drafts
from eventcore._judge.judgement import Judgement
from eventcore._judge.verdict import concluded, examine
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore.game import Event, Move
from eventcore.game._rules import DRAW

# Where a move is written: its line, its seat, and how many of that seat's moves the line has before it.
_Place = tuple[int, int | None, int]


def what_if(recorded: Judgement, options: Mapping[str, str]) -> tuple[Judgement, WhatIf | None]:
    """The judgement under the other options."""
    if recorded.audit is None:
        return recorded, None
    context, typed = recorded.audit.context, recorded.as_typed()
    items = [*typed.typed_items(), *(() if recorded.drafts.as_typed else recorded.breaks)]
    typed = typed.with_items(lambda: items)
    # Both readings go the same way, so that what the file says of the consequences counts for neither.
    baseline = examine(typed.under({})).deduced()
    assert baseline.audit is not None
    judgement = _under_the_other_reading(typed.under(options), baseline.audit).deduced()
    assert judgement.audit is not None
    ours, theirs = baseline.audit, judgement.audit
    own_notes = [note for note in recorded.notes if note not in baseline.notes]
    judgement = replace(judgement, findings=_misfits_as_faults(theirs, judgement.findings, baseline.findings))
    answer = _first_that_matters(dict(options), ours, baseline.findings, theirs, judgement.findings)
    chosen = ", ".join(f"{name}={value}" for name, value in options.items())
    told = f"What if {chosen}: the moves and draws were judged under that reading, ignoring "
    notes = [
        f"{told}the recorded consequences.",
        answer.message,
        *own_notes,
        *judgement.notes,
    ]
    judgement = replace(judgement, notes=notes)
    return judgement if context.header.commitment else concluded(judgement), answer


def first_difference(context: MatchContext, ours: tuple[Event, ...], theirs: tuple[Event, ...]) -> str | None:
    """In words, the first event that the other reading adds, leaves out or has differently."""
    if ours == theirs:
        return None
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    edit, here, _, there, _ = next(each for each in edits if each[0] != "equal")
    if edit == "insert":
        return visible(f'It would also give "{describe(context, theirs[there])}".')
    if edit == "delete":
        return visible(f'It would not give "{describe(context, ours[here])}".')
    return visible(
        f'It would give "{describe(context, theirs[there])}", not "{describe(context, ours[here])}".'
    )


def _under_the_other_reading(drafts: Drafts, as_played: Audit) -> Judgement:
    """A move that was clear at the table stays that move, even where the other reading makes it a gap."""
    items, played = list(drafts.typed_items()), _moves(as_played, lambda entry: not entry.assumed)
    moves = {at: each for at, each in enumerate(items) if isinstance(each, Draft) and each.move is not None}
    places = dict(zip(_places((each.line, each.seat) for each in moves.values()), moves, strict=True))
    drafts = drafts.with_items(lambda: items)
    while True:
        judgement = examine(drafts)
        assert judgement.audit is not None
        gaps = _moves(judgement.audit, lambda entry: entry.assumed)
        if not (clear := [place for place in gaps if place in played and place in places]):
            return judgement
        for place in clear:
            items[places[place]] = replace(moves[places[place]], move=played.pop(place), may_be_no_move=False)


def _moves(audit: Audit, wanted: Callable[[Entry], bool]) -> dict[_Place, Move]:
    """The wanted ones of the moves that were written down."""
    written = [
        entry
        for entry in audit.log.entries()
        if entry.move is not None and not (entry.assumed and entry.as_noted and not entry.as_noted.move)
    ]
    places = _places((audit.line_of(entry.n), entry.seat) for entry in written)
    return {
        place: entry.move
        for place, entry in zip(places, written, strict=True)
        if entry.move is not None and wanted(entry)
    }


def _places(moves: Iterable[tuple[int, int | None]]) -> Iterator[_Place]:
    earlier = Counter[tuple[int, int | None]]()
    for move in moves:
        yield *move, earlier[move]
        earlier[move] += 1


def _misfits_as_faults(
    audit: Audit, findings: Sequence[Finding], as_played: Sequence[Finding]
) -> list[Finding]:
    """An outcome that only the other reading lacks, or does not call for, is no fault of the file."""
    unread = {each.line for each in as_played if each.verdict == "unreadable"}
    return [
        replace(each, verdict="illegal", rule=DRAW.id, message=_cause(audit, each))
        if each.verdict == "unreadable" and each.entry is not None and each.line not in unread
        else each
        for each in findings
    ]


def _cause(audit: Audit, finding: Finding) -> str:
    """The message without advice on what to write, which would be wrong for the game as it was played."""
    return misfit.cause if (misfit := audit.misfits.get(finding)) else finding.message


def _first_that_matters(
    options: dict[str, str],
    ours: Audit,
    our_findings: Sequence[Finding],
    theirs: Audit,
    their_findings: Sequence[Finding],
) -> WhatIf:
    here, there = _by_entry(our_findings), _by_entry(their_findings)
    for n, (played, other) in enumerate(zip_longest(ours.log.entries(), theirs.log.entries())):
        gained = [fault for rule, fault in there.get(n, {}).items() if rule not in here.get(n, {})]
        lost = [fault for rule, fault in here.get(n, {}).items() if rule not in there.get(n, {})]
        moved = None
        if played and other and not (played.written or other.written):
            moved = first_difference(ours.context, played.events, other.events)
        changes: Literal["legality", "consequences"]
        if gained or lost:
            fault = (gained or lost)[0]
            of_the_move = any(each.player and each.rule != DRAW for each in (*gained, *lost))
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
