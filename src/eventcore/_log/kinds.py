"""The kinds of entry: which members each has, and what they may name. A new kind begins here."""

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import name_fault, unknown
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Claim, Entry


def check_form(context: MatchContext, entry: Entry) -> None:
    """Raises UnreadableMove unless the entry is of a known kind, and its move and claims name what exists."""
    variant, written, noted = context.variant, entry.written, entry.as_noted
    if not _is_of_a_kind(entry) or ((entry.ruling or written) and entry.events):
        raise UnreadableMove("This is no set-up, move or ruling. If a newer eventcore wrote it, upgrade.")
    if entry.seed is not None and not (context.stream and entry.ruling and entry.ruling.kind == "rewind"):
        raise UnreadableMove("Only a rewind in a log with a seed can have a fresh seed.")
    if entry.typed is not None and entry.move is None:
        raise UnreadableMove("Only a move that was played has `typed`.")
    if (noted or entry.typed is not None) and context.header.commitment:
        raise UnreadableMove("A game with a seed is played, not noted: nothing in it is assumed or misdrawn.")
    if entry.seat is not None and entry.seat >= variant.players:
        raise UnreadableMove(f"No player has seat {entry.seat}: they run from 0 to {variant.players - 1}.")
    if entry.by is not None and (fault := name_fault(entry.by)):
        raise UnreadableMove(f"Who made the move: {fault}.")
    if entry.move is not None:
        variant.well_formed(entry.move, blanks=context.stream is None)
    for outcome in (*(written.outcomes if written else ()), *(noted.outcomes if noted else ())):
        variant.check_name("seat", outcome.seat)
    for claim in entry.claims:
        _check_claim(context, claim)


def _is_of_a_kind(entry: Entry) -> bool:
    unplayed_move = entry.written and entry.written.move
    if entry.by is not None and entry.seat is None:
        return False
    if entry.n == 0:
        return (
            entry.seat is None and entry.move is None and not (entry.ruling or entry.leaves or unplayed_move)
        )
    if entry.ruling:
        return (
            entry.seat is None
            and entry.move is None
            and not (entry.written or entry.leaves or entry.as_noted)
        )
    if entry.leaves:
        return entry.seat is not None and entry.move is None and not unplayed_move
    return entry.seat is not None and (entry.move is None) != (entry.written is None)


def _check_claim(context: MatchContext, claim: Claim) -> None:
    variant = context.variant
    variant.check_name("seat", claim.seat)
    if isinstance(claim, Check):
        facts = variant.standings(variant.initial, claim.seat)
        if claim.fact not in facts:
            raise UnreadableMove(unknown("fact", claim.fact, facts))
        if isinstance(claim.value, tuple):
            variant.check_name("card", claim.value)
    else:
        variant.check_name("card", claim.cards)
