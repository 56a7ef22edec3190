"""`decision`: all that a judge hands to the players or to an appeal, and no secret beyond it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._audit.explain import Explanation, Holding
from eventcore._audit.explain.explainer import explain_entry, judged_again
from eventcore._audit.explain.secrets import holdings
from eventcore._audit.moments import Moment, moments
from eventcore._audit.report import Report
from eventcore._audit.validate import report_on
from eventcore._base.errors import UsageError
from eventcore._base.text import listing, quote
from eventcore._log.findings import Finding, Verdict, invalid_log
from eventcore._log.history import Log
from eventcore._log.source import Input, label_of
from eventcore._log.views import blank
from eventcore._match import Match, log_of
from eventcore._validation.files import judge_file
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Referee
from eventcore.game import Pile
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
    judged = report_on(_without_telling_notes(judgement, referee), None)
    seen = _in_the_files_lines(judged.view(viewer), judgement, referee)
    if viewer is not None or public:
        judged, shown, hidden = seen, seen, list[Finding]()
    else:
        shown, hidden = _discreet(judged, seen)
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
    explanations = tuple(_explained(entries, log_of(match), log_of(whole), shown.findings, hidden))
    told = sum(len(each.findings) for each in explanations) + len(later)
    return Decision(
        match=match,
        judged_in_full=not whole.is_view,
        verdict=judged.verdict,
        checked=judged.checked,
        notes=judged.notes,
        explanations=explanations,
        later_findings=tuple(later),
        rulings=tuple(bearing),
        left_out=len(shown.findings) - told + len(rulings) - len(bearing),
        over=whole.over,
        winners=whole.winners,
        stopped_at=every[-1].stopped_at,
        last_hash=log_of(whole).head,
    )


def _in_the_files_lines(seen: Report, judgement: Judgement, referee: Referee) -> Report:
    """The report on a view, with what was checked in it. Its notes and proofs cite the lines of the file."""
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
    own = report_on(Judgement(judgement.form, again, findings, cut=judgement.cut), None)
    reworded, _ = _in_the_words_of(own.findings, seen.findings)
    return replace(seen, findings=reworded, checked=own.checked, notes=own.notes)


def _without_telling_notes(judgement: Judgement, referee: Referee) -> Judgement:
    """The notes on a record's gaps list the moves that a hand allowed."""
    log = referee.log
    gaps = [entry.n for entry in log.entries() if entry.assumed and entry.as_noted and entry.as_noted.move]
    if not (gaps and judgement.notes and _has_secrets(Match(log))):
        return judgement
    note = (
        f"The record has a gap at move{'s' * (len(gaps) > 1)} {listing(gaps)}, and one way to fill it is "
        "assumed. The notes on its lines may tell a hand, and are left out: `eventcore validate` has them."
    )
    return replace(judgement, notes=[note])


def _has_secrets(match: Match) -> bool:
    context = log_of(match).context
    return any(blank(context, each, "public") != replace(each, request_id=None) for each in match.entries())


def _discreet(report: Report, seen: Report) -> tuple[Report, list[Finding]]:
    """The report over a spectator's view, and those of its findings that a spectator cannot see.

    The others are put in a spectator's words.
    """
    assert report.whole is not None
    findings, hidden = report.findings, list[Finding]()
    if _has_secrets(report.whole):
        findings, hidden = _in_the_words_of(seen.findings, findings)
    return replace(report, findings=findings, whole=seen.whole, match=None, remarks={}), hidden


def _in_the_words_of(
    others: Sequence[Finding], own: Sequence[Finding]
) -> tuple[tuple[Finding, ...], list[Finding]]:
    """The findings, each worded as its twin among the others, and those that have no twin."""
    findings, twins, lone = list(own), _by_kind(others), list[Finding]()
    for kind, places in _by_kind(own).items():
        if own[places[0]].verdict == "illegal" and len(places) == len(twins[kind]):
            for place, twin in zip(places, (others[at] for at in twins[kind]), strict=True):
                findings[place] = replace(
                    own[place],
                    message=twin.message,
                    allowed=twin.allowed,
                    proved_at=twin.proved_at,
                    suspects=twin.suspects,
                )
        else:
            for place in places:
                findings[place] = replace(own[place], allowed=())
                lone.append(findings[place])
    return tuple(findings), lone


def _by_kind(findings: Sequence[Finding]) -> defaultdict[tuple[int | None, str], list[int]]:
    """Where the findings of each entry and rule stand in the list."""
    kinds = defaultdict[tuple[int | None, str], list[int]](list)
    for place, finding in enumerate(findings):
        kinds[finding.entry, finding.rule].append(place)
    return kinds


def _explained(
    entries: Sequence[int], view: Log, whole: Log, findings: Sequence[Finding], hidden: Sequence[Finding]
) -> Iterator[Explanation]:
    faults = [each for each in findings if each.verdict == "illegal"]
    for n in entries:
        explanation = explain_entry(view, n, faults)
        if explanation.verdict == "consistent" and whole is not view:
            explanation = replace(explanation, verdict=explain_entry(whole, n, faults).verdict)
        broken = {each.rule for each in hidden if each.entry == n and each.rule not in ENGINE_RULES}
        yield replace(explanation, holdings=tuple(_evidence(whole, n, broken)))


def _evidence(log: Log, n: int, broken: set[str]) -> Iterator[Holding]:
    """The mover's hidden cards that show those rules to be broken.

    Where the move says that a pile holds only certain cards, they are the others. Otherwise they are all.
    """
    context, entry = log.context, log.entry(n)
    if entry.seat is None or not broken:
        return
    before, discloses = log.at(n - 1), context.game.discloses
    told = discloses(before.position.state, entry.seat, entry.move) if discloses and entry.move else ()
    innocent = {each.pile: each.cards for each in told if {each.rule} == broken}
    for holding in holdings(before):
        if holding.player == context.names[entry.seat] and holding.seen_by:
            cards = innocent.get(Pile(holding.fact, entry.seat))
            if cards is None or not isinstance(holding.value, list):
                yield holding
            else:
                needed = [card for card in holding.value if card not in cards]
                yield replace(holding, value=needed + [None] * (len(holding.value) - len(needed)))


def _bears_on(ruling: Moment, n: int, every: Sequence[Moment]) -> bool:
    """A ruling that corrects or ends the game bears on every entry, as the result rests on it."""
    own = every[n] if n < len(every) else None
    about = ruling.entry.ruling and ruling.entry.ruling.entry
    return about is None or (own is not None and ruling.entry.n in (n, *own.rulings, own.taken_back_by))
