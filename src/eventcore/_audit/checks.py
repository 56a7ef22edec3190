"""What a report adds to a false `check`: how the true value came about, and what edit would clear it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from eventcore._base.text import spell
from eventcore._engine.audit import Audit
from eventcore._engine.claims import why_false
from eventcore._engine.drafts import Draft
from eventcore._engine.narration import narrate
from eventcore._infer.budget import Budget
from eventcore._infer.gaps.hints import single_edits
from eventcore._infer.gaps.setbacks import all_findings
from eventcore._judge.judgement import Judgement
from eventcore._judge.records import examine_record
from eventcore._log.entries import Check, Entry
from eventcore._log.findings import Finding
from eventcore._log.views import blank
from eventcore.game._rules import CLAIM

# So many false checks are counted out, each over at most so many of the entries before it.
_CHECKS = 20
_ENTRIES = 500


def with_checks_explained(judgement: Judgement, *, edits: bool) -> list[Finding]:
    """The findings, with the workings of each false check. With `edits`, the first open one has the hint."""
    audit, findings = judgement.audit, list(judgement.findings)
    assert audit is not None
    claims = [index for index, each in enumerate(findings) if each.rule == CLAIM and each.can_stand]
    checks = {index: _check_of(audit, findings[index]) for index in claims[:_CHECKS]}
    for index, check in checks.items():
        if check and not isinstance(check.value, tuple):
            workings = tuple(_workings(audit, findings[index].entry or 0, check))
            findings[index] = replace(findings[index], workings=workings)
    first = next((index for index, check in checks.items() if check and not findings[index].excused), None)
    if edits and first is not None and (hint := _hint(judgement, checks[first])):
        findings[first] = replace(findings[first], message=f"{findings[first].message} {hint}")
    return findings


def _check_of(audit: Audit, finding: Finding) -> Check | None:
    """An entry may have several false checks, and a finding quotes why its own is false."""
    if finding.entry is None or finding.entry > audit.log.version:
        return None
    log = audit.log.at(finding.entry)
    checks = [each for each in log.entry(finding.entry).claims if isinstance(each, Check)]
    causes = {why_false(log.context, log.position.state, each): each for each in checks}
    false = (check for cause, check in causes.items() if cause and cause in finding.message)
    # Only deduction refutes some checks of a pile.
    return next(false, None) or next((each for each in checks if isinstance(each.value, tuple)), None)


def _workings(audit: Audit, n: int, check: Check) -> Iterator[str]:
    """Each entry that changed the fact, since the last check of it or else since the start."""
    log = audit.log.at(n)
    context = log.context

    def value_after(entry: Entry) -> str:
        return spell(context.variant.standings(log.at(entry.n).position.state, check.seat).get(check.fact))

    def has_a_check(entry: Entry) -> bool:
        checks = (each for each in entry.claims if isinstance(each, Check))
        return any((each.seat, each.fact) == (check.seat, check.fact) for each in checks)

    entries = list(log.in_force(max(n - _ENTRIES, 0)))
    start = max((place for place, each in enumerate(entries[:-1]) if has_a_check(each)), default=0)
    first, *later = entries[start:]
    value = value_after(first)
    when = f"after line {audit.line_of(first.n)}" if first.n else "at the start"
    yield f"{context.names[check.seat]}'s {check.fact} {when}: {value}."
    unchanged = True
    for entry in later:
        before, value = value, value_after(entry)
        if value != before:
            unchanged = False
            told = narrate(context, _the_part_of(check.seat, blank(context, entry, "public")))
            yield f"Line {audit.line_of(entry.n)}, from {before} to {value}: {told}"
    if unchanged:
        yield "Nothing has changed that since."


def _the_part_of(seat: int, entry: Entry) -> Entry:
    """The entry with only the events that are about that seat, if there are any."""
    own = tuple(each for each in entry.events if getattr(each, "seat", None) == seat)
    return replace(entry, events=own or entry.events, claims=())


def _hint(judgement: Judgement, check: Check | None) -> str:
    drafts, findings = judgement.drafts, judgement.findings
    if not drafts.may_have_gaps or judgement.cut or drafts.start is None:
        return ""
    items = judgement.filled or list(drafts.typed_items())
    played = [each for each in items if isinstance(each, Draft)]
    if len(played) < len(items):
        return ""

    def is_clean(edited: Sequence[Draft], budget: Budget) -> bool:
        again = examine_record(drafts.with_items(lambda: edited), budget).audit
        return again is not None and all(each.excused for each in all_findings(again, budget))

    start = Audit.of(drafts.start, any_stand=drafts.any_stand, lists_allowed=False)
    is_of_a_pile = check is not None and isinstance(check.value, tuple)
    return single_edits(start, played, findings, is_clean, draws=is_of_a_pile)
