"""A game as a web page: its replay, a comparison of two games, or a judge's decision.

Each call returns one self-contained page. While a game may go on, the page holds no hidden card, unless
`viewer` asks for that player's or `with_secrets` for all. `public` asks for a spectator's view in any case.

The modules `matches`, `findings`, `explanations` and `differences` put things into words, as the `blocks` of
plain text that the pages, the desk and the terminal all show. `html` writes blocks out, and escapes them.
`entries` gives one step of a replay as HTML, and `moves` the moves that a page offers.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import eventcore
from eventcore import Game, Input, Match, Report

if TYPE_CHECKING:
    from eventcore import Decision, JointDecision

__all__ = ["decision", "diff", "joint_decision", "replay", "rules"]

# Each call imports what it needs, so that a command which only prints text starts quickly.


def replay(
    source: Report | Match | Input,
    *,
    viewer: str | None = None,
    public: bool = False,
    with_secrets: bool = False,
    components: Mapping[str, Any] | str | None = None,
) -> str:
    """The page that steps through a game, faults and all. Raises InvalidLog if none of it can be read."""
    from eventcore.pages._replay import replay_page
    from eventcore.pages.matches import shown_to

    report = source if isinstance(source, Report) else eventcore.validate(source, components=components)
    if report.whole is None:
        raise eventcore.InvalidLog(f"The game cannot be read: {report.findings[0].message}", report.findings)
    return replay_page(shown_to(report, viewer, public, with_secrets))


def diff(
    a: Match | Input,
    b: Match | Input,
    *,
    labels: tuple[str, str] = ("The first game", "The second game"),
    viewer: str | None = None,
    public: bool = False,
    with_secrets: bool = False,
    components: Mapping[str, Any] | str | None = None,
) -> str:
    """The page of two games side by side, which opens where they part."""
    from eventcore.pages._comparison import diff_page
    from eventcore.pages.differences import compare

    difference, reports = compare(a, b, viewer, public, with_secrets, components)
    return diff_page(difference, labels, reports)


def decision(
    source: Decision | Match | Input,
    at: int | None = None,
    *,
    label: str = "the game",
    markdown: bool = False,
    viewer: str | None = None,
    public: bool = False,
    with_secrets: bool = False,
    components: Mapping[str, Any] | str | None = None,
) -> str:
    """What `eventcore.decision` finds, as a page to print or as Markdown. `label` names the file in it."""
    from eventcore.pages import _markdown, html
    from eventcore.pages._decision import decision_blocks

    if not isinstance(source, eventcore.Decision):
        source = eventcore.decision(
            source, at, viewer=viewer, public=public, with_secrets=with_secrets, components=components
        )
    blocks = decision_blocks(label, source)
    return _markdown.document(blocks) if markdown else html.document(blocks)


def rules(game: Game[Any]) -> str:
    """The game's rules and options, as a page to read or print."""
    from eventcore.pages import html
    from eventcore.pages.blocks import Block, Heading, Items, line
    from eventcore.pages.matches import in_prose

    blocks: list[Block] = [Heading(1, f"The rules of {game.title}")]
    if game.components and game.components.stand_in:
        blocks.append(line(game.components.stand_in))
    for section in dict.fromkeys(rule.section for rule in game.rules):
        worded = [in_prose(rule) for rule in game.rules if rule.section == section]
        blocks += [Heading(2, section or "Where the rulebook is silent"), Items("", worded)]
    blocks += [Heading(2, "Options")] * bool(game.options)
    blocks += (
        line(f"{each.text} One of: {', '.join(each.values)}.", label=each.name) for each in game.options
    )
    return html.document(blocks)


def joint_decision(
    decided: JointDecision,
    *,
    labels: tuple[str, str] = ("the first record", "the second record"),
    markdown: bool = False,
) -> str:
    """What `eventcore.joint_decision` gave, as a page to print or as Markdown. `labels` name the files."""
    from eventcore.pages import _markdown, html
    from eventcore.pages._decision import joint_blocks

    blocks = joint_blocks(labels, decided)
    return _markdown.document(blocks) if markdown else html.document(blocks)
