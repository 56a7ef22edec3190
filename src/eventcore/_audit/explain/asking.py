"""`explain`: reads and judges the game, and finds what was asked about."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from eventcore._audit.explain.explainer import Explainer
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.secrets import rests_on_unseen
from eventcore._audit.report import report_on, report_on_view
from eventcore._base.errors import AmbiguousMove, UnreadableMove, UsageError
from eventcore._base.text import quote, words
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import first_refusal, seats_to_move
from eventcore._engine.notation import read_move
from eventcore._judge.drafts import Drafts, retyped
from eventcore._judge.files import read_game
from eventcore._judge.verdict import judge
from eventcore._log.components import Box
from eventcore._log.findings import Finding, invalid_log
from eventcore._log.history import Log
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
        raise invalid_log(label_of(source), breaks)
    at, first = last if at is None else at, int(move is not None)
    if type(at) is not int or not first <= at <= last:
        asked = "A move can be tried at" if first else "The entries run from"
        raise UsageError(f"There is no entry {quote(at)} to explain. {asked} {first} to {last}.")
    log = log_of(report.whole)
    explainer = Explainer(log, [each for each in report.findings if not each.is_damage])
    if move is None:
        return replace(explainer.entry(at), breaks=tuple(breaks))
    before, lines = log.at(at - 1), report._source.lines[: log.version + 1]
    if (stopped := explainer.stopped_at(before)) is not None:
        raise UsageError(f"No move can be tried there: {explainer.why_stopped(stopped)}.")
    seat, tried = _tried_move(log, at, move, player)
    faults = _faults(before, seat, tried, lines[at] if at <= log.version else lines[-1] + 1, lines)
    return replace(explainer.trial(before, seat, tried, faults), breaks=tuple(breaks))


def _withheld(breaks: Sequence[Finding]) -> list[Finding]:
    return [replace(each, message="The reason is withheld, as it may name hidden cards.") for each in breaks]


def _tried_move(log: Log, n: int, typed: Move | str, player: str | None) -> tuple[int, Move]:
    context, before = log.context.of_entry(n), log.at(n - 1)
    state, viewer, to_move = (
        before.position.state,
        context.header.viewer,
        seats_to_move(context, before.position),
    )
    seat = log.entry(n).seat if n <= log.version else None
    if player is not None:
        seat = context.seat_of(player)
    elif seat is None:
        seat = viewer if isinstance(viewer, int) and viewer in to_move else next(iter(to_move), 0)
    try:
        return seat, read_move(context, state, seat, typed)
    except UnreadableMove as error:
        if player is None and isinstance(typed, str) and not isinstance(error, AmbiguousMove):
            for seat, rest in context.terms.splits(words(typed)):
                if seat < context.variant.players:
                    return seat, read_move(context, state, seat, " ".join(rest))
        raise


def _faults(before: Log, seat: int, move: Move, line: int, lines: Sequence[int]) -> tuple[Finding, ...]:
    """The faults of a move that was not made, as they would be found if a record had it."""
    n = before.version + 1
    if not (
        first_refusal(before.context, before.position, seat, move) or rests_on_unseen(before, seat, move)
    ):
        return ()
    logged, draft = Drafts.of_log(before, lines), Draft(line, seat, move, cut_short=True)
    drafts = replace(
        logged,
        form="record",
        items=lambda: chain(logged.items(), [draft]),
        as_typed=lambda: [*retyped(before, lines.__getitem__), draft],
    )
    found = judge(drafts).findings
    return tuple(each for each in found if not each.is_damage and (each.entry == n or each.proved_at == line))
