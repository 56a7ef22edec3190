"""The kinds of entry: which members each has, and what they may name. A new kind begins here."""

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import name_fault, unknown
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Claim, Entry

# For each kind: the members that it must have, and those that it may. Any entry may have claims, a time, a
# request id and a signature.
_KINDS: dict[str, tuple[set[str], set[str]]] = {
    "set-up": (set(), {"events", "as_noted"}),
    "set-up that could not be played": ({"written"}, {"as_noted"}),
    "move": ({"seat", "move"}, {"events", "typed", "as_noted", "by"}),
    "move that could not be played": ({"seat", "written"}, {"as_noted", "by"}),
    "leaving": ({"seat", "leaves"}, {"events", "as_noted", "by"}),
    "leaving that could not be played": ({"seat", "leaves", "written"}, {"as_noted", "by"}),
    "ruling": ({"ruling"}, {"seed"}),
}
_UNSET = {name: None for must, may in _KINDS.values() for name in must | may} | {
    "leaves": False,
    "events": (),
}


def is_simple_move(entry: Entry) -> bool:
    """Whether it is a player's own move and its events, and no more. Nearly every entry is."""
    return (
        entry.move is not None
        and entry.seat is not None
        and not (entry.claims or entry.ruling or entry.written or entry.as_noted or entry.leaves)
        and entry.by is None
        and entry.typed is None
        and entry.seed is None
    )


def is_simple_set_up(entry: Entry) -> bool:
    return entry == Entry(n=0, events=entry.events, hash=entry.hash)


def check_form(context: MatchContext, entry: Entry) -> None:
    """Raises UnreadableMove unless the entry is of a known kind, and its move and claims name what exists."""
    variant = context.variant
    if not (is_simple_move(entry) if entry.n else is_simple_set_up(entry)):
        _check_members(context, entry)
    if entry.seat is not None and entry.seat >= variant.players:
        raise UnreadableMove(f"No player has seat {entry.seat}: they run from 0 to {variant.players - 1}.")
    if entry.move is not None:
        variant.logged_moves[context.stream is None][entry.move]


def check_events(context: MatchContext, entry: Entry) -> None:
    """Raises UnreadableMove unless the entry's events name what exists, whether or not they can happen."""
    for event in entry.events:
        context.variant.logged_plans[context.stream is None][event]


def _check_members(context: MatchContext, entry: Entry) -> None:
    written, noted = entry.written, entry.as_noted
    members = {name for name, unset in _UNSET.items() if getattr(entry, name) != unset}
    kind = next((name for name, (must, may) in _KINDS.items() if must <= members <= must | may), None)
    if (
        kind is None
        or kind.startswith("set-up") != (entry.n == 0)
        or (written and written.move and not kind.startswith("move"))
    ):
        raise UnreadableMove("This is no set-up, move or ruling. If a newer eventcore wrote it, upgrade.")
    if entry.seed is not None and not (context.stream and entry.ruling and entry.ruling.kind == "rewind"):
        raise UnreadableMove("Only a rewind in a log with a seed can have a fresh seed.")
    if (noted or entry.typed is not None) and context.header.commitment:
        raise UnreadableMove("A game with a seed is played, not noted: nothing in it is assumed or misdrawn.")
    if entry.by is not None and (fault := name_fault(entry.by)):
        raise UnreadableMove(f"Who made the move: {fault}.")
    for outcome in (*(written.outcomes if written else ()), *(noted.outcomes if noted else ())):
        context.variant.check_name("seat", outcome.seat)
    for claim in entry.claims:
        _check_claim(context, claim)


def _check_claim(context: MatchContext, claim: Claim) -> None:
    variant = context.variant
    variant.check_name("seat", claim.seat)
    if isinstance(claim, Check):
        facts = variant.standings(variant.initial, claim.seat)
        if claim.fact not in facts and claim.fact not in variant.facts:
            raise UnreadableMove(unknown("fact", claim.fact, facts))
        if isinstance(claim.value, tuple):
            variant.check_name("card", claim.value)
    else:
        variant.check_name("card", claim.cards)
