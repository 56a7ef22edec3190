"""Shows an explanation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from eventcore import Explanation, Holding
from eventcore.game import Rule, listing
from eventcore.output import spell
from eventcore_tools.console.positions import say_position
from eventcore_tools.console.reports import finding_json, finding_lines
from eventcore_tools.console.terminal import Style, say, say_table
from eventcore_tools.console.wording import timed

_VERDICTS: dict[str, tuple[str, Style]] = {
    "legal": ("legal", "good"),
    "consistent": ("consistent", "warn"),
    "illegal": ("illegal", "bad"),
    "undecided": ("undecided", "warn"),
    "unjudged": ("not judged", "warn"),
}


def say_explanation(label: str, explanation: Explanation) -> None:
    _say_verdict(label, explanation)
    _say_section("Rules", (rule.cite() for rule in explanation.rules))
    _say_section("Facts", _untold_facts(explanation))
    _say_section("Counting", explanation.workings)
    if explanation.alternatives:
        unseen = any(each.player == explanation.player and not each.seen_by for each in explanation.holdings)
        title = f"Other moves of {explanation.player}{', for all that is known of the hand' * unseen}"
        _say_section(title, [f"{', '.join(explanation.alternatives)}."])
    _say_consequences(explanation)
    _say_section("Who could see what", _holding_lines(explanation))
    readings = [f"With {each.option}={each.value}: {each.message}" for each in explanation.readings]
    if explanation.before is not None:
        if explanation.kind == "move" and explanation.verdict != "unjudged" and explanation.before.options:
            _say_section("Other readings", readings or ["No option changes the answer in this position."])
        say()
        say(("The position before", "bold"))
        say_position(explanation.before)
    for finding in explanation.breaks:
        for line in finding_lines(label, finding, None):
            say(*line)


def explanation_json(label: str, explanation: Explanation) -> dict[str, Any]:
    before = explanation.before
    return {
        "path": label,
        **msgspec.structs.asdict(explanation),
        "before": before
        and {"version": before.version, "to_move": before.to_move, "standings": before.standings()},
        "findings": [finding_json(finding) for finding in explanation.findings],
        "rules": [_rule_json(rule) for rule in explanation.rules],
        "facts": msgspec.to_builtins(dict(explanation.facts), enc_hook=str),
        "consequences": [msgspec.structs.asdict(each) for each in explanation.consequences],
        "holdings": msgspec.to_builtins(explanation.holdings),
        "readings": msgspec.to_builtins(explanation.readings),
        "breaks": [finding_json(finding) for finding in explanation.breaks],
    }


def _rule_json(rule: Rule) -> dict[str, str | None]:
    return {name: getattr(rule, name) for name in ("id", "source", "section", "text", "ruling")}


def _say_verdict(label: str, explanation: Explanation) -> None:
    what = {"set-up": "the set-up", "move": f"move {explanation.at}", "ruling": f"entry {explanation.at}"}
    verdict = "a ruling" if explanation.kind == "ruling" else _VERDICTS[explanation.verdict]
    marks = ["tried"] * explanation.tried + ["taken back"] * (not explanation.in_force)
    marks += ["let stand"] * any(each.excused == "let stand" for each in explanation.findings)
    say((f"{label}, {what[explanation.kind]}", "bold"), "".join(f", {mark}" for mark in marks), ": ", verdict)
    say("  ", timed(explanation.time, explanation.text))
    if explanation.signed_by:
        say(f"  {explanation.signed_by} signed it, and with it the whole game before it.")
    for finding in explanation.findings:
        say("  ", (finding.message, _VERDICTS[finding.verdict][1]))
    is_open = not (explanation.tried or any(each.excused for each in explanation.findings))
    if explanation.verdict == "illegal" and is_open:
        can_stand = all(each.can_stand for each in explanation.findings)
        say("  A judge can let it stand, or take it back." if can_stand else "  It cannot stand.")
    if explanation.verdict == "consistent":
        say("  It rests on something unseen. Nothing contradicts the rules, which is no proof.")
    for note in explanation.notes:
        say("  ", note)


def _untold_facts(explanation: Explanation) -> Iterator[str]:
    """Most facts only fill the blanks of a finding's sentence, and say nothing apart from it."""
    told = " ".join(finding.message for finding in explanation.findings)
    for name, fact in explanation.facts.items():
        values = [*map(spell, fact if isinstance(fact, tuple) and fact else [fact])]
        if not all(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", told) for value in values):
            yield f"{name}: {', '.join(values)}"


def _say_section(title: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        if not number:
            say()
            say((title, "bold"))
        say("  ", line)


def _say_consequences(explanation: Explanation) -> None:
    if explanation.consequences:
        say()
        say((f"Consequences{', as played' * bool(explanation.findings)}", "bold"))
        rows = [
            [each.text, each.rule.id, "all" if each.seen_by is None else listing(each.seen_by) or "nobody"]
            for each in explanation.consequences
        ]
        say_table([["", "rule", "seen by"], *rows], indent="  ")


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
