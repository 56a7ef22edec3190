"""A judge's ruling as a line of a record."""

import re
from typing import get_args

import msgspec

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import COLONS, SEPARATORS, Words, is_number, quote, unknown, words
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling, RulingKind
from eventcore._log.facts import leading_fact, read_facts, settable
from eventcore._log.rulings import winners_member
from eventcore._records.statements import ShortNames
from eventcore._records.text import free_text

_RULING = re.compile(r"(?i)\W*+ruling\W++(\w++)(.*?)\Wby\b(.*)")


def read_ruling(context: MatchContext, terms: ShortNames, text: str) -> Ruling:
    """Raises UnreadableMove."""
    found = _RULING.match(text)
    if not found:
        raise UnreadableMove("A ruling is written like 'ruling note 3 by NAME: REASON'.")
    kind, about = found[1].lower(), words(found[2])
    if kind not in get_args(RulingKind):
        raise UnreadableMove(unknown("ruling", kind, get_args(RulingKind)))
    members = {"type": kind, **_judge_and_reason(found[3]), **_target(context, terms, kind, about)}
    return msgspec.convert(members, Ruling)


def _target(context: MatchContext, terms: ShortNames, kind: str, about: Words) -> dict[str, object]:
    """The members of a ruling that say what it is about. Raises UnreadableMove."""
    if not about:
        return {}
    if kind == "award":
        seats, rest = terms.leading(about)
        return winners_member([*seats, terms.seat(rest)] if rest else seats)
    if kind == "set":
        return _correction(context, terms, about)
    member, what = ("revision", "a revision") if kind == "upgrade" else ("entry", "an entry")
    if len(about) > 1 or not is_number(about[0]):
        raise UnreadableMove(f"{quote(' '.join(about))} is not the number of {what}.")
    return {member: int(about[0])}


def _correction(context: MatchContext, terms: ShortNames, typed: Words) -> dict[str, object]:
    """`NAME FACT VALUE`, and perhaps more facts and values."""
    seat, rest = next(terms.splits(typed), None) or (terms.seat(typed[:1]), ())
    samples = settable(context.variant, seat)
    given: dict[str, Words] = {}
    fact = None
    while rest:
        found = leading_fact(samples.keys() - given.keys(), rest)
        if found and (fact is None or given[fact]):
            fact, rest = found
            given[fact] = ()
        elif fact is None:
            raise UnreadableMove(unknown("fact", rest[0], samples))
        else:
            given[fact], rest = (*given[fact], rest[0]), rest[1:]
    texts = {fact: " ".join(value) for fact, value in given.items()}
    return {"seat": seat, "facts": read_facts(context.variant, terms, seat, texts)}


def _judge_and_reason(text: str) -> dict[str, str]:
    """A colon ends the judge's name. Without one, the name's cell does."""
    text = text.lstrip(f" :{SEPARATORS}")
    ends = COLONS if any(colon in text for colon in COLONS) else SEPARATORS
    by, *reason = re.split(f"[{ends}]", text, maxsplit=1)
    return {"by": free_text(by), "reason": free_text("".join(reason))}
