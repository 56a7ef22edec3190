"""The outcomes that a record writes down for an entry."""

from itertools import takewhile

from eventcore._base.text import spell
from eventcore._engine.showing import as_word, peekers, revealer
from eventcore._log.entries import NO_CARD, Entry, Outcome
from eventcore.game import Chance
from eventcore.game._messages import fields_of, is_secret, items_of, outcome_of


def outcomes_of(entry: Entry) -> list[Outcome]:
    """What a record writes down for an entry: the outcomes of chance, and the secrets that it shows."""
    if noted := entry.as_noted or entry.written:
        return list(noted.outcomes)
    outcomes = []
    for event in entry.events:
        if isinstance(event, Chance):
            value = outcome_of(event)
            outcomes.append(
                Outcome(event.seat, is_secret(type(event)), None if value is None else str(value))
            )
        for field in fields_of(type(event)):
            values = [as_word(field, each) for each in items_of(getattr(event, field.name))] or [NO_CARD]
            if seats := peekers(event, field, entry.seat, entry.move):
                outcomes += [Outcome(seats[0], True, each, peek=True) for each in values]
            elif field.disclosed:
                known = takewhile(lambda each: each is not None, values)
                outcomes += [Outcome(revealer(event, entry.seat), False, each) for each in known]
    # A peek that the writer did not share is worth a line only to keep the place of one that they did.
    shared = {each.seat for each in outcomes if each.peek and each.value is not None}
    return [each for each in outcomes if not each.peek or each.seat in shared]


def without_unseen_draws(entry: Entry) -> list[Outcome]:
    """The entry's outcomes, less the draws that only the rules told of, as no card of them was noted.

    Under another option, or with a gap filled otherwise, those might not be due.
    """
    outcomes = outcomes_of(entry)
    if entry.as_noted or entry.written:
        return outcomes
    seen = {(each.seat, each.verb) for each in outcomes if each.value is not None}
    return [each for each in outcomes if (each.seat, each.verb) in seen]


def spelt_outcome(outcome: Outcome) -> str:
    """The value as a record writes it."""
    return "none" if outcome.value == NO_CARD else spell(outcome.value)
