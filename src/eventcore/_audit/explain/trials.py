"""Explains a move that was not made, as if it were tried in place of an entry."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from eventcore._audit.explain.judging import stopped_at, verdict_on, with_rules, with_the_position
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.secrets import consequence, rests_on_unseen
from eventcore._base.errors import AmbiguousMove, UnreadableMove, UsageError
from eventcore._base.text import visible, words
from eventcore._engine.chance import rehearse
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import first_refusal, seats_to_move
from eventcore._engine.notation import read_move, write_move
from eventcore._judge.drafts import Drafts, retyped
from eventcore._judge.verdict import judge
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._match import Match
from eventcore.game import Move


def explain_trial(
    log: Log, n: int, findings: Sequence[Finding], typed: Move | str, player: str | None, lines: Sequence[int]
) -> Explanation:
    context, before = log.context, log.at(n - 1)
    if (stopped := stopped_at(before, findings)) is not None:
        raise UsageError(f"No move can be tried there: entry {stopped} has a fault that cannot stand.")
    seat, move = _tried_move(log, n, typed, player)
    line = lines[n] if n <= log.version else lines[-1] + 1
    own = _faults(before, seat, move, line, lines)
    name, text = context.names[seat], write_move(context, move)
    explanation = Explanation(
        at=n,
        kind="move",
        verdict=verdict_on(own),
        text=visible(f"{name} tries {text}."),
        tried=True,
        player=name,
        move=text,
        before=Match(before),
        findings=own,
    )
    if not own:
        run = rehearse(context, before.position.state, seat, move)
        explanation = replace(
            explanation,
            consequences=tuple(consequence(context, event) for event in run.events),
            notes=("What follows depends on chance or on a secret.",) if run.miss else (),
        )
    return with_rules(with_the_position(explanation, before, seat, move, ()), log)


def _tried_move(log: Log, n: int, typed: Move | str, player: str | None) -> tuple[int, Move]:
    context, before = log.context, log.at(n - 1)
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
