"""`explain`: reads and judges the game, and finds what was asked about."""

from collections.abc import Sequence

from msgspec.structs import replace

from eventcore._audit.explain.entries import explain_entry
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.trials import explain_trial
from eventcore._audit.report import report_on, report_on_view
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._judge.files import read_game
from eventcore._judge.verdict import judge
from eventcore._log.components import Box
from eventcore._log.findings import Finding, invalid_log
from eventcore._log.source import Input, label_of
from eventcore._match import Match, log_of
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
    components: Box | None = None,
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
    content = source.dumps() if isinstance(source, Match) else source
    report = report_on(judge(read_game(content, encoding=encoding, components=components)), None)
    version = -1 if report.whole is None else report.whole.version
    breaks = [each for each in report.findings if each.is_damage or (each.entry or 0) > version]
    if viewer is not None or public:
        report, breaks = report_on_view(report, viewer), _withheld(breaks)
    last = -1 if report.whole is None else report.whole.version + (move is not None)
    if report.whole is None or report._source is None or (breaks and (at is None or at > last)):
        raise invalid_log(None if isinstance(source, Match) else label_of(source), breaks)
    at, first = last if at is None else at, int(move is not None)
    if type(at) is not int or not first <= at <= last:
        asked = "A move can be tried at" if first else "The entries run from"
        raise UsageError(f"There is no entry {quote(at)} to explain. {asked} {first} to {last}.")
    log, findings = log_of(report.whole), [each for each in report.findings if not each.is_damage]
    if move is None:
        explanation = explain_entry(log, at, findings)
    else:
        explanation = explain_trial(log, at, findings, move, player, report._source.lines[: log.version + 1])
    return replace(explanation, breaks=tuple(breaks))


def _withheld(breaks: Sequence[Finding]) -> list[Finding]:
    return [replace(each, message="The reason is withheld, as it may name hidden cards.") for each in breaks]
