from typing import Annotated, Any

import typer

from eventcore import Decision, JointDecision, UsageError, decision, joint_decision, pages
from eventcore.game import listing
from eventcore.output import write_atomically
from eventcore.pages.matches import counted, seen_as
from eventcore_tools.console.terminal import say
from eventcore_tools.inputs.arguments import (
    As,
    Box,
    Encoding,
    Force,
    GameFile,
    Public,
    WithSecrets,
    check_viewpoint,
)
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.inputs.sources import game_of, label_of

EXAMPLE = "eventcore decision replays/disputes/miscount.txt -o decision.html"


def command(
    file: GameFile,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUT", help="The file to write: .html to print, or .md.")
    ],
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="Another player's record of the same game.")
    ] = None,
    at: Annotated[
        int | None,
        typer.Option("--at", metavar="N", help="Only this entry, and the rulings that bear on it."),
    ] = None,
    player: As = None,
    public: Public = False,
    with_secrets: WithSecrets = False,
    force: Force = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Write a judge's decision: the findings, the rulings and the result, with lines to sign.

    Given two records, it sets them side by side, and blames a player only for what both show.
    It holds no seed. It shows a hidden card only if a finding needs it, and the game is finished.
    """
    markdown = output.lower().endswith(".md")
    if not (markdown or output.lower().endswith(".html")):
        raise UsageError("The name of the output gives its form, and must end in .html or .md.")
    check_viewpoint(player, public, with_secrets)
    files = [file] if other is None else [file, other]
    if other is not None and at is not None:
        raise UsageError("--at goes with one record only, as two may number their moves differently.")
    if files == ["-", "-"]:
        raise UsageError("Only one of the two records can come from standard input.")
    for each in files:
        refuse_to_overwrite(each, output, force=force)
    keywords: dict[str, Any] = {"viewer": player, "public": public, "with_secrets": with_secrets}
    if other is None:
        versions = [decision(game_of(file, encoding), at, components=components, **keywords)]
        page = pages.decision(versions[0], label=label_of(file), markdown=markdown)
        contents = _contents(versions[0])
    else:
        joint = joint_decision(
            game_of(file, encoding), game_of(other, encoding), components=components, **keywords
        )
        page = pages.joint_decision(joint, labels=(label_of(file), label_of(other)), markdown=markdown)
        versions, contents = [*joint.versions], _joint_contents(joint)
    write_atomically(output, page.encode())
    say(f"Wrote {output}: {contents}.")
    holdings = (held for version in versions for each in version.explanations for held in each.holdings)
    if shown := dict.fromkeys(f"{each.player}'s {each.fact}" for each in holdings):
        say((f"It shows cards of {listing(shown)}, which a finding needs. --public leaves them out.", "warn"))


def _joint_contents(joint: JointDecision) -> str:
    in_one = sum(None in pair for pair in joint.findings)
    differences = counted(len(joint.difference.header) + len(joint.difference.differences), "difference")
    in_both = counted(len(joint.findings) - in_one, "finding")
    return f"{joint.verdict}, with {differences}, {in_both} in both records and {in_one:,} in only one"


def _contents(decided: Decision) -> str:
    findings = sum(len(each.findings) for each in decided.explanations) + len(decided.later_findings)
    whose = "" if decided.judged_in_full else f" as {seen_as(decided.match)}"
    contents = f"{counted(findings, 'finding')} and {counted(len(decided.rulings), 'ruling')}"
    return f"{decided.verdict}{whose}, with {contents}"
