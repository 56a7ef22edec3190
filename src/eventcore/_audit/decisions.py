"""`decision`: all that a judge hands to the players or to an appeal, and no secret beyond it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._audit.assumptions import assumptions, assumptions_in_a_view, notes_on_assumptions
from eventcore._audit.discretion import as_a_spectator_sees, evidence, in_the_words_of, without_telling_notes
from eventcore._audit.explain import Explanation
from eventcore._audit.explain.entries import explain_entry
from eventcore._audit.explain.judging import judged_again
from eventcore._audit.explain.readings import with_assumptions
from eventcore._audit.moments import Moment, moments
from eventcore._audit.report import Report
from eventcore._audit.validate import report_on
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._log.findings import Finding, Verdict, invalid_log
from eventcore._log.history import Log
from eventcore._log.source import Input, label_of
from eventcore._match import Match, log_of
from eventcore._validation.deduction import deduce
from eventcore._validation.files import judge_file
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Referee
from eventcore.game._rules import ENGINE_RULES


class Decision(Struct, frozen=True, kw_only=True):
    """What `decision` gives. `match` is a view, and so is every match within it.

    `explanations` has one for each entry that is illegal. `later_findings` has the rest: where the file
    breaks off, and a false claim of the result. An explanation's `holdings` are the hidden cards that its
    findings need. `left_out` counts the findings and rulings that do not bear on the entry asked for.

    `verdict`, `checked`, `notes`, `over` and `winners` are those of the file if it was `judged_in_full`, and
    otherwise those of the view. `stopped_at` is the entry in force whose fault cannot stand.
    """

    match: Match
    judged_in_full: bool
    verdict: Verdict
    checked: tuple[str, ...]
    notes: tuple[str, ...]
    explanations: tuple[Explanation, ...]
    later_findings: tuple[Finding, ...]
    rulings: tuple[Moment, ...]
    left_out: int
    over: bool
    winners: tuple[str, ...]
    stopped_at: int | None
    last_hash: str


def decision(
    source: Match | Input, at: int | None = None, *, viewer: str | None = None, public: bool = False
) -> Decision:
    """The findings, rulings and result of a game; with `at`, only what bears on that entry.

    The whole file is judged, and is told as a spectator saw it, but for the cards that a finding needs.
    With `viewer` or `public`, everything is worked out from that view alone.

    Raises UsageError, FileError, or InvalidLog if not even the set-up can be read.
    """
    if viewer is not None and public:
        raise UsageError("Ask for either a player's view or the public one, not both.")
    judgement = judge_file(source.dumps() if isinstance(source, Match) else source)
    if (referee := judgement.referee) is None or referee.log.version < 0:
        raise invalid_log(None if isinstance(source, Match) else label_of(source), judgement.findings)
    deduced = deduce(without_telling_notes(judgement, referee))
    judged = report_on(deduced, None)
    seen, view = _in_the_files_lines(judged.view(viewer), judgement, referee)
    if viewer is not None or public:
        judged, shown, hidden = seen, seen, list[Finding]()
        assumed = assumptions_in_a_view(view, judgement)
    else:
        shown, hidden = as_a_spectator_sees(judged, seen)
        assumed = assumptions(deduced)
    whole, match = judged.whole, shown.whole
    assert whole is not None
    assert match is not None
    later = [each for each in shown.findings if each.verdict != "illegal" or each.entry is None]
    if at is not None and (type(at) is not int or not 0 <= at <= match.version + bool(later)):
        raise UsageError(f"There is no entry {quote(at)} to decide on. They run from 0 to {match.version}.")
    every = list(moments(shown))
    wanted = {each.entry for each in shown.findings if each.verdict == "illegal"} if at is None else {at}
    entries = [n for n in range(match.version + 1) if n in wanted]
    rulings = [each for each in every if each.entry.ruling]
    bearing = [each for each in rulings if at is None or _bears_on(each, at, every)]
    explained = _explained(entries, log_of(match), log_of(whole), shown.findings, hidden)
    explanations = tuple(with_assumptions(each, assumed or ()) for each in explained)
    told = sum(len(each.findings) for each in explanations) + len(later)
    return Decision(
        match=match,
        judged_in_full=not whole.is_view,
        verdict=judged.verdict,
        checked=judged.checked,
        notes=(*notes_on_assumptions(assumed), *judged.notes),
        explanations=explanations,
        later_findings=tuple(later),
        rulings=tuple(bearing),
        left_out=len(shown.findings) - told + len(rulings) - len(bearing),
        over=whole.over,
        winners=whole.winners,
        stopped_at=every[-1].stopped_at,
        last_hash=log_of(whole).head,
    )


def _in_the_files_lines(seen: Report, judgement: Judgement, referee: Referee) -> tuple[Report, Referee]:
    """The report on a view, with what was checked in it, and its referee. Both cite the lines of the file."""
    assert seen.whole is not None
    view = log_of(seen.whole)
    again = judged_again(view, [referee.line_of(n) for n in range(referee.log.version + 1)])
    again.stopped = referee.stopped
    again.origins = {
        entry.n: replace(origin, move=entry.move, events=entry.events)
        for entry in view.entries()
        if (origin := referee.origins.get(entry.n)) and not entry.written
    }
    findings = [*Judgement.of(again).findings, *judgement.breaks]
    own = report_on(
        Judgement(judgement.form, again, findings, cut=judgement.cut, doubts=judgement.doubts), None
    )
    reworded, _ = in_the_words_of(own.findings, seen.findings)
    return replace(seen, findings=reworded, checked=own.checked, notes=own.notes), again


def _explained(
    entries: Sequence[int], view: Log, whole: Log, findings: Sequence[Finding], hidden: Sequence[Finding]
) -> Iterator[Explanation]:
    faults = [each for each in findings if each.verdict == "illegal"]
    for n in entries:
        explanation = explain_entry(view, n, faults)
        if explanation.verdict == "consistent" and whole is not view:
            explanation = replace(explanation, verdict=explain_entry(whole, n, faults).verdict)
        broken = {each.rule for each in hidden if each.entry == n and each.rule not in ENGINE_RULES}
        yield replace(explanation, holdings=tuple(evidence(whole, n, broken)))


def _bears_on(ruling: Moment, n: int, every: Sequence[Moment]) -> bool:
    """A ruling that corrects or ends the game bears on every entry, as the result rests on it."""
    own = every[n] if n < len(every) else None
    about = ruling.entry.ruling and ruling.entry.ruling.entry
    return about is None or (own is not None and ruling.entry.n in (n, *own.rulings, own.taken_back_by))
