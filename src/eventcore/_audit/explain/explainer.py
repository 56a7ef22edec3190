"""`explain`: reads and judges the game, and finds what was asked about."""

from collections.abc import Sequence

from msgspec.structs import replace

from eventcore._audit.assumptions import Assumption, assumptions, assumptions_in_a_view, notes_on_assumptions
from eventcore._audit.explain.entries import explain_entry
from eventcore._audit.explain.judging import judged_again
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.readings import with_assumptions
from eventcore._audit.explain.trials import explain_trial
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._log.findings import Finding, invalid_log
from eventcore._log.source import Input, label_of
from eventcore._match import Match, log_of
from eventcore._validation.deduction import deduce
from eventcore._validation.files import judge_file
from eventcore._validation.judgement import Judgement
from eventcore.game import Move


def explain(
    source: Match | Input,
    at: int | None = None,
    *,
    move: Move | str | None = None,
    player: str | None = None,
    viewer: str | None = None,
    public: bool = False,
    encoding: str | None = None,
) -> Explanation:
    """Explains entry `at` of a match, a path or bytes; by default the last. The game may be illegal.

    With `move`, it judges that move in the entry's place, by default as the next move. The mover is
    `player`, or a name that the text begins with, or whoever made or is to make the move. No draw is
    taken from the seed. With `viewer` or `public`, everything is worked out from that view alone.

    Raises UsageError, UnreadableMove, FileError, or InvalidLog if the file cannot be read so far.
    """
    if viewer is not None and public:
        raise UsageError("Ask for either a player's view or the public one, not both.")
    if player is not None and move is None:
        raise UsageError("A player goes only with a move to try.")
    judgement = judge_file(source.dumps() if isinstance(source, Match) else source, encoding=encoding)
    referee, breaks = judgement.referee, judgement.breaks
    last = -1 if referee is None else referee.log.version + (move is not None)
    if referee is None or referee.log.version < 0 or (breaks and (at is None or at > last)):
        where = None if isinstance(source, Match) else label_of(source)
        raise invalid_log(where, _withheld(breaks) if viewer or public else breaks)
    at, first = last if at is None else at, int(move is not None)
    if type(at) is not int or not first <= at <= last:
        asked = "A move can be tried at" if first else "The entries run from"
        raise UsageError(f"There is no entry {quote(at)} to explain. {asked} {first} to {last}.")
    lines = [referee.line_of(n) for n in range(referee.log.version + 1)]
    log, recorded = referee.log, judgement
    if viewer is not None or public:
        log, breaks = log_of(Match(log).view(viewer)), _withheld(breaks)
        referee = judged_again(log, lines)
        judgement = replace(Judgement.of(referee), doubts=judgement.doubts)
    deduced = deduce(judgement)
    findings = [each for each in deduced.findings if each.verdict == "illegal"]
    if move is None:
        explanation = explain_entry(log, at, findings)
        if explanation.findings:
            is_whole = judgement is recorded
            found = assumptions(deduced) if is_whole else assumptions_in_a_view(referee, recorded)
            explanation = _with_what_was_assumed(explanation, found)
    else:
        explanation = explain_trial(log, at, findings, move, player, lines)
    return replace(explanation, breaks=tuple(breaks))


def _with_what_was_assumed(explanation: Explanation, found: list[Assumption] | None) -> Explanation:
    bearing = found and [each for each in found if each.clears(explanation.findings)]
    notes = (*notes_on_assumptions(bearing), *explanation.notes)
    return replace(with_assumptions(explanation, bearing or ()), notes=notes)


def _withheld(breaks: Sequence[Finding]) -> list[Finding]:
    return [replace(each, message="The reason is withheld, as it may name hidden cards.") for each in breaks]
