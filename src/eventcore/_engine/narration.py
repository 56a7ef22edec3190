"""Tells entries and events in words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import asdict

from eventcore._base.text import listing, spell, visible
from eventcore._engine.notation import write_move
from eventcore._engine.outcomes import spelt_outcome
from eventcore._log.context import MatchContext
from eventcore._log.entries import Claim, Entry, Outcome, Ruling, Shows
from eventcore._log.history import Log
from eventcore.game import Chance, Event, Move, Rule
from eventcore.game._messages import fields_of, tag_of
from eventcore.game._rules import LEAVING

_RULINGS = {
    "note": "makes a note on entry {entry}",
    "stand": "lets the fault at entry {entry} stand",
    "rewind": "takes the game back to just after entry {entry}",
    "award": "awards the game to {winners:name}",
    "set": "sets {seat:name}'s {facts}",
    "abandon": "abandons the game",
    "upgrade": "moves the game to revision {revision} of its rules",
}


def describe(context: MatchContext, event: Event) -> str:
    """One event as a clause, even one that narration leaves out."""
    template = _template(context.of_kind(type(event)), type(event)).strip("()")
    return _clause(context, _subject(event), [context.terms.fill(template, asdict(event))])


def narrate(context: MatchContext, entry: Entry) -> str:
    """One entry as a sentence, and one more for each claim."""
    context = context.of_entry(entry.n)
    if entry.ruling:
        sentence = _ruling(context, entry.ruling)
    elif entry.written:
        who = (
            "The deal"
            if entry.seat is None
            else f"{context.names[entry.seat]}'s {'leaving' if entry.leaves else 'move'}"
        )
        text = f" '{entry.written.move}'" if entry.written.move else ""
        sentence = f"{who}{text} is written down, but could not be played."
    else:
        told = list(_phrases(context, entry.events))
        clauses = [
            _clause(context, seat, [phrase for _, phrase in group])
            for seat, group in groupby(told, key=lambda each: each[0])
        ]
        if entry.seat is not None and entry.leaves:
            clauses.insert(0, f"{context.names[entry.seat]} leaves the game")
        elif entry.seat is not None and not (told and told[0][0] == entry.seat):
            clauses.insert(0, f"{context.names[entry.seat]} {_move(context, entry.move)}")  # type: ignore[arg-type]
        sentence = "; ".join(clauses) + "." if clauses else "The game is set up."
    claims = (_claim(context, claim) for claim in entry.claims)
    return visible(" ".join((sentence, *_proxy(context, entry), *_as_noted(context, entry), *claims)))


def _move(context: MatchContext, move: Move) -> str:
    """A move that is written with its tag first has that for its verb: "plays d8", "passes", "bids 3"."""
    text = write_move(context, move)
    verb, space, rest = text.partition(" ")
    if verb.isalpha() and verb in ("play", tag_of(type(move)).partition(" ")[0]):
        return f"{_third_person(verb)}{space}{rest}"
    return f"plays {text}"


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"


def _proxy(context: MatchContext, entry: Entry) -> Iterator[str]:
    if entry.by is not None and entry.seat is not None:
        yield f"This was done for {context.names[entry.seat]} by {entry.by}."


def _as_noted(context: MatchContext, entry: Entry) -> Iterator[str]:
    if (noted := entry.as_noted) is None:
        return
    if noted.assumed:
        yield f"This is assumed: the notes have '{noted.move}'." if noted.move else "This is assumed."
    if noted.misdrawn or not noted.assumed:
        lines = outcome_lines(context.names, noted.outcomes)
        yield f"{'The notes have a misdraw' if noted.misdrawn else 'The notes have'}: {'; '.join(lines)}."


def outcome_lines(names: Sequence[str], outcomes: Iterable[Outcome]) -> list[str]:
    """The outcomes as a record writes them, such as "Red draws 3 5"."""
    named = {f"@{seat + 1}": name for seat, name in enumerate(names)}
    return [
        f"{names[seat]} {verb} {' '.join(named.get(word, word) for word in map(spelt_outcome, group))}"
        for (seat, verb), group in groupby(outcomes, key=lambda each: (each.seat, each.verb))
    ]


def who_wins(names: Sequence[str], seats: Sequence[int]) -> str:
    """Such as "Red wins", "Red and Blue win" or "nobody wins"."""
    return f"{listing(names[seat] for seat in seats) or 'nobody'} {'win' if len(seats) > 1 else 'wins'}"


def _subject(event: Event) -> int | None:
    return getattr(event, "seat", None)


def _clause(context: MatchContext, seat: int | None, phrases: list[str]) -> str:
    told = ", then ".join(phrases) if " and " in "".join(phrases[:-1]) else listing(phrases)
    return told if seat is None else f"{context.names[seat]} {told}"


def _phrases(context: MatchContext, events: tuple[Event, ...]) -> Iterator[tuple[int | None, str]]:
    """The subject and phrase of each event. A seat's run of like outcomes is one: "draws 1, 2 and 3"."""
    for (kind, seat), group in groupby(events, key=lambda event: (type(event), _subject(event))):
        run = list(group)
        if _template(context, kind).startswith("("):
            continue
        if len(run) > 1 and issubclass(kind, Chance):
            name = fields_of(kind)[1].name
            values = {"seat": seat, name: [getattr(each, name) for each in run]}
            yield seat, context.terms.fill(_template(context, kind), values)
        else:
            yield from ((seat, context.terms.fill(_template(context, kind), asdict(event))) for event in run)


def _template(context: MatchContext, kind: type[Event]) -> str:
    return context.game.phrases.get(kind) or _default_template(kind)


def _default_template(kind: type[Event]) -> str:
    """The tag, the first value, and each further one after the name of its field: "gave 5 to Green"."""
    parts = [tag_of(kind).replace("_", " ").replace("-", " ")]
    for field in fields_of(kind):
        if field.name != "seat" and not field.is_audience:
            parts += [field.name.replace("_", " ")] if len(parts) > 1 else []
            parts.append(f"{{{field.name}:{'name' if field.kind == 'seat' else field.kind or ''}}}")
    return " ".join(parts)


def _ruling(context: MatchContext, ruling: Ruling) -> str:
    facts = listing(f"{fact} to {spell(value)}" for fact, value in (ruling.facts or {}).items())
    decision = context.terms.fill(
        _RULINGS[ruling.kind], asdict(ruling) | {"winners": ruling.awarded, "facts": facts}
    )
    return f"{ruling.by} {decision}" + (f': "{ruling.reason}"' if ruling.reason else ".")


def _claim(context: MatchContext, claim: Claim) -> str:
    name = context.names[claim.seat]
    if isinstance(claim, Shows):
        return f"{name} shows {listing(claim.cards)}."
    return f"It is claimed that {name} has {claim.fact}: {spell(claim.value)}."


def rules_behind(log: Log, entry: Entry) -> tuple[Rule, ...]:
    """The rule behind each event of one of the log's entries.

    When the last opponent leaves, a game ends with its usual event for a win, whose own rule was not met.
    """
    rules = [event.rule for event in entry.events if hasattr(event, "rule")]
    if entry.leaves and rules[1:] and len(log.at(entry.n).position.left) == log.context.variant.players - 1:
        rules[-1] = LEAVING
    return tuple(rules)
