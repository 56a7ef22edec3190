"""The rules for somebody who is playing: paragraphs under the rulebook's headings, without ids."""

import shutil
import textwrap
from collections.abc import Iterator

from eventcore import Match, Rule
from eventcore_tools.console.terminal import say

_UNPRINTED = "Where the rulebook is silent"
_WIDEST = 88


def say_rules(match: Match) -> None:
    width = max(30, min(shutil.get_terminal_size().columns - 1, _WIDEST))
    for heading, paragraphs in _sections(match):
        say()
        say((heading, "bold"))
        for paragraph in paragraphs:
            hanging = "    " if len(paragraphs) > 1 else "  "
            for line in textwrap.wrap(paragraph, width, initial_indent="  ", subsequent_indent=hanging):
                say(line)
    say()


def _sections(match: Match) -> Iterator[tuple[str, list[str]]]:
    game = match.game
    # A game lists its rules as they are tested. A reader wants the set-up first, and our own rules last.
    of_the_set_up = {getattr(event, "rule", None) for event in match.entry(0).events}
    sections: dict[str, list[Rule]] = {}
    for rule in sorted(game.rules, key=lambda rule: (not rule.section, rule not in of_the_set_up)):
        sections.setdefault(rule.section or _UNPRINTED, []).append(rule)
    for heading, rules in sections.items():
        yield heading, [" ".join(map(_sentences, rules))]
    if game.options:
        chosen = match.options
        yield (
            "The options of this game",
            [f"{each.name} is {chosen[each.name]}. {each.text}" for each in game.options],
        )


def _sentences(rule: Rule) -> str:
    ruling = f" (Our ruling: {rule.ruling})" if rule.ruling else ""
    return rule.text[:1].upper() + rule.text[1:] + ruling
