"""`decision`: all that a judge hands to the players or to an appeal, and no secret beyond it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from eventcore._audit.discretion import check_viewpoint
from eventcore._audit.explain import Explanation, Holding
from eventcore._audit.explain.explainer import Explainer
from eventcore._audit.explain.secrets import Secrets
from eventcore._audit.moments import Moment, moments
from eventcore._audit.report import Report, for_spectators, report_on, report_on_view
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._judge.files import read_game
from eventcore._judge.verdict import judge
from eventcore._log.components import Box
from eventcore._log.findings import Finding, Verdict, invalid_log
from eventcore._log.history import Log
from eventcore._log.source import Input, label_of
from eventcore._log.views import has_secrets
from eventcore._match import Match, log_of
from eventcore.game import HoldsOnly, Pile
from eventcore.game._reducers import parts_of
from eventcore.game._rules import ENGINE_RULES


class Decision(Struct, frozen=True, kw_only=True):
    """What `decision` gives. `match` is a view, and so is every match within it.

    `explanations` has one for each entry with a finding. `later_findings` has the rest: where the file
    breaks off, and a false claim of the result. An explanation's `holdings` are the hidden cards that its
    findings need. `left_out` counts the findings and rulings that do not bear on the entry asked for.

    `moments` has one for every entry. `proved_by` leads from a faulty move to the later one whose card proves
    the fault. That card, or else the hidden ones that are needed, are the `proof` in the fault's scene.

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
    moments: tuple[Moment, ...]
    proved_by: Mapping[int, int]


class Shown(Struct, frozen=True):
    """The report that was `judged`, and the `report` and `match` that a decision shows of it.

    `hidden` has those of the latter's findings that the view does not prove.
    """

    judged: Report
    report: Report
    match: Match
    hidden: Sequence[Finding]


def decision(
    source: Match | Input,
    at: int | None = None,
    *,
    viewer: str | None = None,
    public: bool = False,
    with_secrets: bool = False,
    components: Box | None = None,
) -> Decision:
    """The findings, rulings and result of a game; with `at`, only what bears on that entry.

    The whole file is judged, and is told as a spectator saw it. Hidden cards that prove a fault are shown
    once the game is finished, or `with_secrets`. With `viewer` or `public`, everything is worked out from
    that view alone. Raises UsageError, FileError, or InvalidLog if not even the set-up can be read.
    """
    judged = judged_whole(source, components)
    evidence = shows_evidence(judged, viewer, public, with_secrets)
    return decided(as_shown(judged, viewer, public, evidence=evidence), at, evidence=evidence)


def judged_whole(source: Match | Input, components: Box | None) -> Report:
    content = source.dumps() if isinstance(source, Match) else source
    judged = report_on(judge(read_game(content, components=components)), None)
    if judged.whole is None:
        raise invalid_log(label_of(source), judged.findings)
    return judged


def shows_evidence(judged: Report, viewer: str | None, public: bool, with_secrets: bool) -> bool:
    """Whether the hidden cards that prove a fault may be shown."""
    check_viewpoint(viewer, public, with_secrets)
    return with_secrets or not (judged.whole and judged.whole.may_go_on)


def as_shown(judged: Report, viewer: str | None, public: bool, *, evidence: bool) -> Shown:
    if viewer is not None or public:
        shown, hidden = (judged := report_on_view(judged, viewer)), list[Finding]()
    else:
        shown, hidden = for_spectators(judged, evidence=evidence)
    match = shown.whole
    assert match is not None
    if not match.is_view:
        match = Match(log_of(match.view(None)), None, match.result_open)
    return Shown(judged, replace(shown, whole=match), match, hidden)


def decided(seen: Shown, at: int | None, *, evidence: bool) -> Decision:
    judged, shown, match, hidden = seen.judged, seen.report, seen.match, seen.hidden
    whole = judged.whole
    assert whole is not None
    faults = [
        each for each in shown.findings if not each.is_damage and each.entry in range(match.version + 1)
    ]
    later = [each for each in shown.findings if each.is_damage or each.entry not in range(match.version + 1)]
    if at is not None and (type(at) is not int or not 0 <= at <= match.version + bool(later)):
        raise UsageError(f"There is no entry {quote(at)} to decide on. They run from 0 to {match.version}.")
    assert shown._source is not None
    view, lines = log_of(match), shown._source.lines
    played = {f.entry: proof for f in faults if f.entry and (proof := _played_proof(f, view, lines))}
    if evidence:
        reworded = _only_counted(faults, judged.findings, view, played)
        faults, hidden = [reworded.get(each, each) for each in faults], [*hidden, *reworded.values()]
    every = list(moments(shown))
    wanted = {each.entry for each in faults} if at is None else {at}
    entries = [n for n in range(match.version + 1) if n in wanted]
    rulings = [each for each in every if each.entry.ruling]
    bearing = [each for each in rulings if at is None or _bears_on(each, at, every)]
    explanations = tuple(_explained(entries, view, log_of(whole), faults, hidden if evidence else ()))
    for each in explanations:
        every[each.at] = _with_proof(every[each.at], each, played.get(each.at))
    told = sum(len(each.findings) for each in explanations) + len(later)
    return Decision(
        match=match,
        judged_in_full=not whole.is_view,
        verdict=shown.verdict,
        checked=shown.checked,
        notes=shown.notes,
        explanations=explanations,
        later_findings=tuple(later),
        rulings=tuple(bearing),
        left_out=len(shown.findings) - told + len(rulings) - len(bearing),
        over=whole.over,
        winners=whole.winners,
        stopped_at=every[-1].stopped_at,
        # Without a seed, a hand can be guessed from the whole game's hash.
        last_hash=log_of(whole if evidence or not has_secrets(log_of(whole)) else match).head,
        moments=tuple(every),
        proved_by={n: later for n, (later, _) in played.items()},
    )


def _explained(
    entries: Sequence[int], view: Log, whole: Log, faults: Sequence[Finding], to_prove: Sequence[Finding]
) -> Iterator[Explanation]:
    """The hidden cards are shown for the findings in `to_prove`."""
    of_view, of_whole = (Explainer(log, faults, deducing=False) for log in (view, whole))
    whole_knows_more = whole is not view and not whole.has_gaps
    broken = defaultdict[int | None, set[str]](set)
    for each in to_prove:
        broken[each.entry] |= {each.rule}.difference(ENGINE_RULES)
    for n in entries:
        explanation = of_view.entry(n)
        if explanation.verdict == "consistent" and whole_knows_more:
            explanation = replace(explanation, verdict=of_whole.entry(n).verdict)
        evidence = _evidence(of_whole.secrets, whole, n, broken[n]) if broken[n] else ()
        yield replace(explanation, holdings=tuple(evidence))


def _evidence(secrets: Secrets, log: Log, n: int, broken: set[str]) -> Iterator[Holding]:
    """The mover's hidden cards that show those rules to be broken.

    Where the move says that a pile holds only certain cards, they are the others. Otherwise they are all.
    """
    context, entry = log.context, log.entry(n)
    if entry.seat is None:
        return
    innocent = {each.pile: each.cards for each in _disclosed(log, n) if {each.rule} == broken}
    for holding in secrets.holdings(log.at(n - 1)):
        if holding.player == context.names[entry.seat] and holding.seen_by:
            cards = innocent.get(Pile(holding.fact, entry.seat))
            if cards is None or not isinstance(holding.value, list):
                yield holding
            else:
                needed = [card for card in holding.value if card not in cards]
                yield replace(holding, value=needed + [None] * (len(holding.value) - len(needed)))


def _disclosed(log: Log, n: int) -> list[HoldsOnly]:
    entry, discloses = log.entry(n), log.context.of_entry(n).game.discloses
    if discloses is None or entry.seat is None or entry.move is None:
        return []
    return [*discloses(log.at(n - 1).position.state, entry.seat, entry.move)]


def _played_proof(finding: Finding, view: Log, lines: Sequence[int]) -> tuple[int, str] | None:
    """The later entry and its card, if one plainly shows that what a move disclosed was false."""
    if finding.entry is None or finding.proved_at is None:
        return None
    innocent = {
        each.pile: each.cards for each in _disclosed(view, finding.entry) if each.rule == finding.rule
    }
    # One line may hold many moves.
    first = max(bisect_left(lines, finding.proved_at), finding.entry + 1)
    for n in takewhile(lambda n: lines[n] == finding.proved_at, range(first, view.version + 1)):
        reducers = view.context.of_entry(n).variant.reducers
        for event in view.entry(n).events:
            if (transfer := parts_of(reducers[type(event)]).transfer) and (moved := transfer(event)):
                card, source, _ = moved
                if card and source in innocent and card not in innocent[source]:
                    return n, card
    return None


def _only_counted(
    faults: Sequence[Finding], true: Sequence[Finding], view: Log, played: Container[int | None]
) -> dict[Finding, Finding]:
    """Each offence that spectators prove only by counting, worded as the hidden cards show it."""
    offences = {rule for rule in view.context.game.rules if rule.offence}
    # Only a fault that was seen at its own move lists what was allowed.
    seen_directly = {(each.entry, each.rule, each.player): each for each in true if each.allowed}
    return {
        each: replace(each, message=seen.message, proved_at=seen.proved_at)
        for each in faults
        if each.rule in offences and each.entry not in played
        if (seen := seen_directly.get((each.entry, each.rule, each.player))) and seen.message != each.message
    }


def _with_proof(moment: Moment, explanation: Explanation, played: tuple[int, str] | None) -> Moment:
    hidden = (card for each in explanation.holdings if isinstance(each.value, list) for card in each.value)
    cards = dict.fromkeys(filter(None, (*hidden, played and played[1])))
    return replace(moment, scene=replace(moment.scene, proof=tuple(cards)))


def _bears_on(ruling: Moment, n: int, every: Sequence[Moment]) -> bool:
    """A ruling that corrects or ends the game bears on every entry, as the result rests on it."""
    own = every[n] if n < len(every) else None
    about = ruling.entry.ruling and ruling.entry.ruling.entry
    return about is None or (own is not None and ruling.entry.n in (n, *own.rulings, own.taken_back_by))
