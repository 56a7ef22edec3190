from typing import Annotated

import typer

from eventcore import Decision, UsageError, decision, pages
from eventcore.game import listing
from eventcore.output import write_atomically
from eventcore.pages.matches import counted, seen_as
from eventcore_tools.console.terminal import say
from eventcore_tools.inputs.arguments import As, Box, Encoding, Force, GameFile, Public, WithSecrets
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.inputs.sources import game_of, label_of
from eventcore_tools.inputs.viewpoints import check_viewpoint

EXAMPLE = "eventcore decision replays/disputes/miscount.txt -o decision.html"


def command(
    file: GameFile,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUT", help="The file to write: .html to print, or .md.")
    ],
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

    It holds no seed. It shows a hidden card only if a finding needs it, and the game is finished.
    """
    markdown = output.lower().endswith(".md")
    if not (markdown or output.lower().endswith(".html")):
        raise UsageError("The name of the output gives its form, and must end in .html or .md.")
    check_viewpoint(player, public, with_secrets)
    refuse_to_overwrite(file, output, force=force)
    decided = decision(
        game_of(file, encoding),
        at,
        viewer=player,
        public=public,
        with_secrets=with_secrets,
        components=components,
    )
    write_atomically(output, pages.decision(decided, label=label_of(file), markdown=markdown).encode())
    say(f"Wrote {output}: {_contents(decided)}.")
    if shown := dict.fromkeys(
        f"{h.player}'s {h.fact}" for each in decided.explanations for h in each.holdings
    ):
        say((f"It shows cards of {listing(shown)}, which a finding needs. --public leaves them out.", "warn"))


def _contents(decided: Decision) -> str:
    findings = sum(len(each.findings) for each in decided.explanations) + len(decided.later_findings)
    whose = "" if decided.judged_in_full else f" as {seen_as(decided.match)}"
    contents = f"{counted(findings, 'finding')} and {counted(len(decided.rulings), 'ruling')}"
    return f"{decided.verdict}{whose}, with {contents}"
