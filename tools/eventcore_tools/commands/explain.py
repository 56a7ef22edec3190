from typing import Annotated, Any

import msgspec
import typer
from msgspec.structs import asdict

from eventcore import Explanation, UsageError, explain
from eventcore.game import Rule
from eventcore.pages.explanations import explanation_blocks
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import say_json, show
from eventcore_tools.inputs.arguments import As, Box, Encoding, GameFile, Json, Public, check_viewpoint
from eventcore_tools.inputs.sources import game_of, label_of

EXAMPLE = 'eventcore explain replays/disputes/miscount.txt --at 7 --try "6 to s2"'

_TRY = "Judge this move in the entry's place; without --at, as the next move. A player's name may lead."


def command(
    file: GameFile,
    at: Annotated[int | None, typer.Option("--at", metavar="N", help="The entry. The set-up is 0.")] = None,
    move: Annotated[str | None, typer.Option("--try", metavar="MOVE", help=_TRY)] = None,
    player: As = None,
    public: Public = False,
    json: Json = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Explain one move: the rule, the facts, the alternatives, and who knew what.

    Exits 1 if the move is illegal, and 3 if that is undecided.
    """
    if at is None and move is None:
        raise UsageError("Give the entry to explain with --at N, or a next move with --try MOVE.")
    check_viewpoint(player, public)
    explanation = explain(
        game_of(file, encoding), at, move=move, viewer=player, public=public, components=components
    )
    if json:
        say_json(_as_json(label_of(file), explanation))
    else:
        show(explanation_blocks(label_of(file), explanation))
    raise typer.Exit(exits.of_findings((*explanation.findings, *explanation.breaks), default=exits.OK))


def _as_json(label: str, explanation: Explanation) -> dict[str, Any]:
    before = explanation.before
    return {
        "path": label,
        **asdict(explanation),
        "before": before
        and {"version": before.version, "to_move": before.to_move, "standings": before.standings()},
        "findings": [asdict(finding) for finding in explanation.findings],
        "rules": [_rule_json(rule) for rule in explanation.rules],
        "facts": msgspec.to_builtins(dict(explanation.facts), enc_hook=str),
        "consequences": [asdict(each) for each in explanation.consequences],
        "holdings": msgspec.to_builtins(explanation.holdings),
        "readings": msgspec.to_builtins(explanation.readings),
        "breaks": [asdict(finding) for finding in explanation.breaks],
    }


def _rule_json(rule: Rule) -> dict[str, str | None]:
    return {name: getattr(rule, name) for name in ("id", "source", "section", "text", "ruling")}
