"""An explanation in words. `explain` shows all of it, and a decision the part that gives the reasons."""

import re
from collections.abc import Callable, Iterator, Sequence

from eventcore import Explanation, Finding, Holding
from eventcore.game import listing
from eventcore.output import spell
from eventcore.pages import findings, matches
from eventcore.pages.blocks import Block, Callout, Items, Line, Table, line


def answer(explanation: Explanation) -> str:
    """The verdict on the entry, and what a ruling did with it."""
    if explanation.findings:
        return findings.verdict_on(explanation.findings)
    verdict = "not judged" if explanation.verdict == "unjudged" else explanation.verdict
    return verdict + ", taken back" * (not explanation.in_force)


def what_was_found(
    explanation: Explanation, statement: Callable[[Finding], Line] = findings.statement
) -> Iterator[Line]:
    if explanation.tried:
        yield from (line(each.message) for each in explanation.findings)
    else:
        yield from map(statement, explanation.findings)
        yield from map(line, findings.remedy(explanation.findings))
    if explanation.verdict == "consistent":
        yield line(findings.NO_PROOF)


def reasons(explanation: Explanation) -> Iterator[Items]:
    yield Items("Rules", [rule.cite() for rule in explanation.rules])
    yield Items("Counting", explanation.workings)
    readings = [f"With {each.option}={each.value}: {each.message}" for each in explanation.readings]
    yield Items("Other readings", readings)


def explanation_blocks(path: str, explanation: Explanation) -> Iterator[Block]:
    yield _headline(path, explanation)
    yield from reasons(explanation)
    before = explanation.before
    # An open question may itself be about an option, such as a side of the board.
    is_decided = explanation.kind == "move" and explanation.verdict not in ("unjudged", "undecided")
    if is_decided and before and before.options and not explanation.readings:
        yield Items("Other readings", ["No option changes the answer in this position."])
    yield Items("Facts", [*_untold_facts(explanation)])
    if explanation.alternatives:
        unseen = any(each.player == explanation.player and not each.seen_by for each in explanation.holdings)
        title = f"Other moves of {explanation.player}{', for all that is known of the hand' * unseen}"
        yield Items(title, [f"{', '.join(explanation.alternatives)}."])
    rows = [
        [each.text, each.rule.id, "all" if each.seen_by is None else listing(each.seen_by) or "nobody"]
        for each in explanation.consequences
    ]
    yield Table(["", "rule", "seen by"], rows, f"Consequences{', as played' * bool(explanation.findings)}")
    yield Items("Who could see what", [*_holding_lines(explanation)])
    if before is not None:
        yield matches.position(before, "The position before")
    yield from (findings.callout(each, None, path) for each in explanation.breaks)


def _headline(path: str, explanation: Explanation) -> Callout:
    place = "the set-up" if explanation.kind == "set-up" else f"{explanation.kind} {explanation.at}"
    tone = findings.tone_of(explanation.verdict, next((each.excused for each in explanation.findings), None))
    details = [line(matches.timed(explanation.time, explanation.text))]
    details += matches.who_is(explanation.before, explanation.player)
    if explanation.signed_by:
        details.append(line(f"{explanation.signed_by} signed it, and with it the whole game before it."))
    return Callout(
        tone,
        line((f"{path}, {place}", "bold"), ", tried" * explanation.tried, ": ", (answer(explanation), tone)),
        [*details, *what_was_found(explanation), *map(line, explanation.notes)],
    )


def _untold_facts(explanation: Explanation) -> Iterator[str]:
    """Most facts only fill the blanks of a finding's sentence, and say nothing apart from it."""
    told = " ".join(finding.message for finding in explanation.findings)
    for name, fact in explanation.facts.items():
        values = [*map(spell, fact if isinstance(fact, tuple) and fact else [fact])]
        if not all(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", told) for value in values):
            yield f"{name}: {', '.join(values)}"


def _holding_lines(explanation: Explanation) -> Iterator[str]:
    for each in explanation.holdings:
        subject = f"{each.player}'s {each.fact}: {spell(each.value)}"
        if not (isinstance(each.value, list) and None in each.value):
            yield f"{subject}, {_who_saw(each)}."
        elif each.may is None:
            yield f"{subject}. What it holds could not be deduced."
        else:
            yield f"{subject}. {_what_it_holds(len(each.value), each.must or (), each.may)}"
            for place, may in enumerate(each.may_by_place, 1):
                yield f"  Place {place}: {listing(may, 'or', most=len(may))}."


def _what_it_holds(size: int, must: Sequence[str], may: Sequence[str]) -> str:
    certain, possible = listing(must, most=len(must)), listing(may, "or", most=len(may))
    if not must:
        return f"No card is certain; it may hold {possible}."
    if len(must) == size:
        return f"It must be exactly {certain}."
    return f"It must hold {certain}, and cannot hold anything but {possible}."


def _who_saw(holding: Holding) -> str:
    parts = [f"by {listing(holding.seen_by)}"] if holding.seen_by else []
    parts += [f"in part by {listing(holding.seen_in_part_by)}"] if holding.seen_in_part_by else []
    if not holding.by_nobody_else:
        parts.append("perhaps in part by a player who has peeked")
    only = "only " * (holding.by_nobody_else and not holding.seen_in_part_by)
    return f"seen {only}{', and '.join(parts)}" if parts else "secret"
