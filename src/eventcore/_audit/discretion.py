"""Keeps hidden cards out of a decision, but for those that prove a fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from eventcore._audit.explain import Holding
from eventcore._audit.explain.secrets import holdings
from eventcore._audit.report import Report
from eventcore._base.text import listing
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._log.views import blank
from eventcore._match import Match, log_of
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Referee
from eventcore.game import Pile


def without_telling_notes(judgement: Judgement, referee: Referee) -> Judgement:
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


def as_a_spectator_sees(report: Report, seen: Report) -> tuple[Report, list[Finding]]:
    """The report over a spectator's view, and those of its findings that a spectator cannot see.

    The others are put in a spectator's words.
    """
    assert report.whole is not None
    findings, hidden = report.findings, list[Finding]()
    if _has_secrets(report.whole):
        findings, hidden = in_the_words_of(seen.findings, findings)
    return replace(report, findings=findings, whole=seen.whole, match=None, remarks={}), hidden


def in_the_words_of(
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


def evidence(log: Log, n: int, broken: set[str]) -> Iterator[Holding]:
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
