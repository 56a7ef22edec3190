"""The facts of a move that was played, and whether what a record says of it is true.

`Red plays a 2 and goes forward` says that the fact "forward" is so. A game names its own facts in its word
list. Any game also has those of `facts_of`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import caseless, is_number, quote, spell
from eventcore._engine.drafts import Said
from eventcore._engine.narration import describe
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check
from eventcore.game import Chance, Event, Move
from eventcore.game._game import CARD, WINS, change_of
from eventcore.game._messages import fields_of, items_of, tag_of

# For each fact that can be judged, the values that are true of it. One that is not so has none.
Facts = Mapping[str, tuple[str, ...]]


class Unclear(UnreadableMove):
    """A claim is not true, but may be meant of something that cannot be judged here. It accuses nobody."""

    def __init__(self, context: MatchContext, said: Said) -> None:
        words = " ".join(each for each in (*said.facts[:1], said.value) if isinstance(each, str))
        super().__init__(
            f"{quote(words)} fits nothing that {context.names[said.seat]} does here. "
            "If it is a move, write it in notation. If it is a remark, put # before it."
        )
        self.line = said.line


class Turn(Struct, frozen=True):
    """A move as it was played: the states around it, and its events."""

    before: Any
    seat: int | None
    move: Move | None
    after: Any
    events: Sequence[Event] = ()


def facts_of(context: MatchContext, turn: Turn, seat: int) -> Facts:
    """What can be said of a seat after the turn, be it the mover or not. They hold no secret.

    Those of any game are the seat's standings and events, and for the mover the move's tag and fields, and by
    how much each number of the standings has changed.
    """
    game, variant, move = context.game, context.variant, turn.move if turn.seat == seat else None
    now = variant.standings(turn.after, seat)
    facts: dict[str, Any] = {name: value for name, value in now.items() if not isinstance(value, list | None)}
    events = [event for event in turn.events if getattr(event, "seat", None) == seat]
    if move is not None:
        fields = dict(_public_fields(move))
        rolled = (value for each in events if isinstance(each, Chance) for _, value in _public_fields(each))
        facts = {**fields, **facts, tag_of(type(move)): (*fields.values(), *rolled, True)}
        facts |= {CARD: next(iter(fields.values()))} if fields and CARD not in facts else {}
        for name, was in variant.standings(turn.before, seat).items():
            if type(was) is int and isinstance(value := now[name], int):
                facts[change_of(name)] = abs(value - was)
    for event in events:
        facts.setdefault(tag_of(type(event)), (*(value for _, value in _public_fields(event)), True))
    if not game.to_move(turn.after):
        facts[WINS] = seat in game.winners(turn.after)
    if game.word_list and game.word_list.facts:
        facts |= game.word_list.facts(turn.before, seat, move, turn.after)
    return {name: tuple(_spelt(value)) for name, value in facts.items()}


def true_fact(facts: Facts, said: Said) -> str | None:
    """The first of its facts by which a claim is true. What is denied is true unless its first fact is so."""
    if said.value is False:
        return None if said.facts and facts.get(said.facts[0]) else "".join(said.facts[:1])
    values = ((name, facts.get(name, ())) for name in said.facts or facts)
    return next((name for name, true in values if true and said.value in (True, *true)), None)


def false_checks(context: MatchContext, turn: Turn, claims: Sequence[Said]) -> list[tuple[Check, int]]:
    """Each false claim as a check, with its line. Raises Unclear."""
    known = {seat: facts_of(context, turn, seat) for seat in {said.seat for said in claims}}
    checks: dict[tuple[Check, int], None] = {}
    for said in claims:
        if true_fact(facts := known[said.seat], said) is not None:
            continue
        if not said.facts or not all(
            name in facts for name in said.facts[: 1 if said.value is False else None]
        ):
            raise Unclear(context, said)
        sample = context.variant.standings(turn.after, said.seat).get(said.facts[0])
        is_a_count = isinstance(said.value, str) and is_number(said.value) and not isinstance(sample, str)
        checks[Check(said.seat, said.facts[0], int(said.value) if is_a_count else said.value), said.line] = (
            None
        )
    return list(checks)


def why_not_so(context: MatchContext, turn: Turn, check: Check) -> tuple[str, int | None] | None:
    """Why a check of a move's fact is false, if it is, and the mover if the fault is in what they did."""
    if check.fact in context.variant.standings(turn.after, check.seat):
        return None
    facts, name, value = facts_of(context, turn, check.seat), context.names[check.seat], check.value
    said = Said((check.fact,), value if isinstance(value, bool) else caseless(str(value)))
    if check.fact not in facts or true_fact(facts, said) is not None:
        return None
    claimed = (
        {True: check.fact, False: f"not {check.fact}"}[value]
        if isinstance(value, bool)
        else f"{check.fact} {spell(value)}"
    )
    actual = f"the game gives {true[0]}" if (true := facts[check.fact]) and true[0] else "that is not so"
    public = (each for each in turn.events if type(each) not in context.variant.secretive)
    told = [describe(context, each) for each in public if context.game.phrases.get(type(each), "")[:1] != "("]
    is_a_deed = check.fact not in facts_of(context, Turn(turn.before, None, None, turn.after), check.seat)
    message = f"{quote(claimed)} is claimed for {name}, but {actual}{': ' * bool(told)}{'; '.join(told[:3])}."
    return message, check.seat if is_a_deed and check.seat == turn.seat else None


def _public_fields(message: Move | Event) -> Iterator[tuple[str, Any]]:
    for field in fields_of(type(message)):
        if field.kind != "seat" and field.seen_by is None:
            yield field.name, getattr(message, field.name)


def _spelt(value: Any) -> Iterator[str]:
    for item in items_of(value):
        if isinstance(item, tuple):
            yield from _spelt(item)
        elif item is not None and item is not False:
            yield "" if item is True else caseless(str(item))
