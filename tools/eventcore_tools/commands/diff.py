from typing import Annotated, Any

import msgspec
import typer

from eventcore import Difference, Match, UsageError, diff, validate
from eventcore.output import spell, write_atomically
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import say, say_json, say_table
from eventcore_tools.console.wording import (
    CAUSES,
    entry_text,
    moves_taken_back,
    plural,
    state_of_play,
    what_changed,
    where_they_part,
)
from eventcore_tools.inputs.arguments import (
    GAME_FILE_HELP,
    As,
    Box,
    Encoding,
    Force,
    Json,
    Public,
    WithSecrets,
)
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.inputs.sources import game_of, label_of
from eventcore_tools.inputs.viewpoints import check_viewpoint, safe_for_others, seen_by

EXAMPLE = "eventcore diff replays/disputes/final.jsonl replays/disputes/final-as-blue-saw-it.jsonl"

_SIDES = ("A", "B")
_LISTED = 50
_HIDDEN = "A game may still go on, so hidden cards are not compared. --as NAME or --with-secrets adds them."


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=GAME_FILE_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The game to compare it with.")],
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="PAGE", help="Also write both games as HTML.")
    ] = None,
    player: As = None,
    public: Public = False,
    with_secrets: WithSecrets = False,
    force: Force = False,
    json: Json = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Find where two games part, what that changed, and every later difference.

    Exits 1 if they differ. While either game may go on, only what a spectator sees is compared.
    """
    if a == b == "-":
        raise UsageError("Only one of the two games can come from standard input.")
    check_viewpoint(player, public, with_secrets)
    sources, labels = [game_of(each, encoding) for each in (a, b)], (label_of(a), label_of(b))
    reports = [validate(each, components=components) for each in sources]
    unasked = player is None and not (public or with_secrets)
    hides = unasked and any(safe_for_others(each).whole is not each.whole for each in reports)
    difference = diff(*sources, viewer=player, public=public or hides, components=components)
    if hides:
        difference = msgspec.structs.replace(difference, notes=(*difference.notes, _HIDDEN))
    if output is not None:
        from eventcore_tools.viewer import diff_page, file_name

        for argument in (a, b):
            refuse_to_overwrite(argument, output, force=force)
        names = file_name(labels[0]), file_name(labels[1])
        shown = [each.without_secrets() if hides else seen_by(each, player, public) for each in reports]
        page = diff_page(difference, names, shown)
        write_atomically(output, page.encode())
    if json:
        say_json(_as_json(difference, labels))
    else:
        _tell(difference, labels)
    raise typer.Exit(exits.OK if difference.same else exits.FAULT)


def _tell(difference: Difference, labels: tuple[str, str]) -> None:
    for side, label, match in zip(_SIDES, labels, difference.matches, strict=True):
        say(
            (f"{side}  ", "bold"),
            f"{label}: {match.game.title}, entries 0-{match.version}. ",
            state_of_play(match),
        )
        for line in moves_taken_back(match):
            say((f"   {line}", "dim"))
    for note in difference.notes:
        say((note, "warn"))
    say()
    if difference.header:
        say(("The headers differ.", "bad"))
        _say_changes(difference.header)
        if difference.parted_at and difference.cause == "header":
            return
        say()
    if difference.parted_at is None:
        count = f"{difference.shared} {plural(difference.shared, 'move')} in force"
        say(("The same game" if difference.same else "The play is the same", "good"), f": {count}.")
    else:
        _tell_parting(difference, difference.parted_at)
        _tell_every_difference(difference)


def _tell_every_difference(difference: Difference) -> None:
    every = difference.differences
    if len(every) < 2 and not any(each.cause == "missing" for each in every):
        return
    say()
    say((f"Side by side, they have {len(every):,} {plural(len(every), 'difference')}", "bold"))
    for each in every[:_LISTED]:
        say()
        _say_both(difference, (each.a, each.b), lacking="missing")
    if len(every) > _LISTED:
        say()
        say((f"{len(every) - _LISTED:,} more are in --json.", "dim"))


def _tell_parting(difference: Difference, parted_at: tuple[int | None, int | None]) -> None:
    say((f"They part {where_they_part(difference)}", "bad"), f": {CAUSES[str(difference.cause)]}.")
    _say_both(difference, parted_at, lacking="no more moves")
    if difference.changes:
        say()
        say(("What that changed", "bold"))
        _say_changes(difference.changes)
    if difference.changes_at_end and difference.changes_at_end != difference.changes:
        say()
        say(("Where they end", "bold"))
        _say_changes(difference.changes_at_end)


def _say_both(difference: Difference, entries: tuple[int | None, int | None], *, lacking: str) -> None:
    """An entry of each game, or the words for a game that has none."""
    for side, match, n in zip(_SIDES, difference.matches, entries, strict=True):
        say(
            (f"  {side} ", "bold"),
            (f"      ({lacking})", "dim") if n is None else f"{n:>4}  {entry_text(match, n)}",
        )


def _say_changes(changes: tuple[Any, ...]) -> None:
    rows = [[what_changed(each), _brief(each.a), _brief(each.b)] for each in changes]
    say_table([["", *_SIDES], *rows], indent="  ")


def _brief(value: object) -> str:
    text = "(none)" if value is None else spell(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _as_json(difference: Difference, labels: tuple[str, str]) -> dict[str, Any]:
    members = msgspec.structs.asdict(difference)
    parted_at = difference.parted_at or (None, None)
    sides = map(_side_json, labels, members.pop("matches"), parted_at)
    return {**msgspec.to_builtins(members), **dict(zip("ab", sides, strict=True))}


def _side_json(label: str, match: Match, n: int | None) -> dict[str, Any]:
    return {
        "path": label,
        "version": match.version,
        "over": match.over,
        "winners": match.winners,
        "taken_back": match.taken_back,
        "parts_with": None if n is None else match.narrate(n),
    }
