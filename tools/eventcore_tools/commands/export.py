import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Annotated

import typer

from eventcore import UsageError
from eventcore.files import GameText, format_named
from eventcore.output import write_atomically
from eventcore.pages.matches import counted
from eventcore_tools.batch.failures import Failure, Failures, attempt
from eventcore_tools.console.terminal import complain, say
from eventcore_tools.exporting import FORMS, Export, Exported
from eventcore_tools.inputs.archive import Archive, Found
from eventcore_tools.inputs.arguments import (
    GAME_FILE_HELP,
    As,
    Box,
    Encoding,
    Force,
    Public,
    WithSecrets,
    box_of,
    check_viewpoint,
)
from eventcore_tools.inputs.outputs import LOG_FORMS, refuse_to_overwrite
from eventcore_tools.inputs.sources import label_of, read_game

EXAMPLE = "eventcore export replays/peng-photo-finish.jsonl -o game.html"

_FORMS_HELP = f"{', '.join(FORMS)}, or the suffix of a game's own format"
_FILE_HELP = f"{GAME_FILE_HELP} For a log, also a file of many games, a folder or a store."
_ANONYMOUS_HELP = "Write a copy with new hashes, and nothing that says who played, when or where."
_NAME_HELP = "In a page, show this player under that name. May be repeated."


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUT", help=f"The file to write: {_FORMS_HELP}.")
    ],
    player: As = None,
    public: Public = False,
    with_secrets: WithSecrets = False,
    force: Force = False,
    anonymous: Annotated[bool, typer.Option("--anonymous", help=_ANONYMOUS_HELP)] = False,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="PSEUDONYM=NAME", help=_NAME_HELP)
    ] = None,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Write a game as a log, a typed record, a spreadsheet or a web page, or many games as one log file."""
    own = format_named(output)
    form = next((form for form in ((own.suffix,) if own else FORMS) if output.lower().endswith(form)), None)
    if form is None:
        raise UsageError(f"The name of the output gives its form, and must end in one of {_FORMS_HELP}.")
    holds_many = form in LOG_FORMS or bool(own and own.split)
    check_viewpoint(player, public, with_secrets)
    if names and (anonymous or form != ".html"):
        raise UsageError("--name is only for an .html page, and does not go with --anonymous.")
    if not holds_many and os.path.isdir(file):
        raise UsageError(
            f"The games of a folder go into one {' or '.join(LOG_FORMS)}. A {form} holds one game."
        )
    refuse_to_overwrite(file, output, force=force)
    export = Export(
        form=form,
        own_format=own,
        player=player,
        public=public,
        with_secrets=with_secrets,
        anonymous=anonymous,
        names=_parse_names(names or []),
        components=box_of(components),
    )
    if not holds_many:
        _write_one(export.of(label_of(file), read_game(file, encoding, components)[0]), output)
        return
    archive = Archive([file], encoding)
    games = iter(archive)
    first = list(islice(games, 2))
    try:
        if len(first) == 1:
            _write_one(_exported(export, first[0]), output)
        else:
            _write_many(export, chain(first, games), output)
    finally:
        if skipped := archive.skipped():
            complain(skipped)


def _parse_names(pairs: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in pairs:
        # A pseudonym in Base64 may end in = itself.
        pseudonym, equals, name = pair.rpartition("=")
        if not equals:
            raise UsageError(f"--name is written PSEUDONYM=NAME, not '{pair}'.")
        if names.setdefault(pseudonym, name) != name:
            raise UsageError(f"--name gives '{pseudonym}' two names.")
    return names


def _exported(export: Export, found: Found) -> Exported:
    for note in found.source.notes if isinstance(found.source, GameText) else ():
        complain(f"{found.label}: {note}")
    return export.of(found.label, found.validate(components=export.components))


def _write_one(game: Exported, output: str) -> None:
    write_atomically(output, game.data)
    say(f"Wrote {output}: {game.summary}.")
    for note in game.notes:
        say(note)
    if game.fault:
        complain(game.fault)


def _write_many(export: Export, games: Iterable[Found], output: str) -> None:
    """A game that cannot be exported is named and left out, and sets the exit code."""
    failures, notes, written = Failures(), Counter[str](), 0

    def logs() -> Iterator[bytes]:
        nonlocal written
        for found in games:
            game = attempt(partial(_exported, export), found)
            if isinstance(game, Failure):
                failures.tell(found.label, game)
                continue
            if game.fault:
                complain(game.fault)
            notes.update(game.notes)
            written += 1
            yield game.data

    pieces = logs()
    if (first := next(pieces, None)) is not None:
        write_atomically(output, chain([first], pieces))
        say(f"Wrote {output}: {counted(written, 'game')}.")
    for note, count in notes.items():
        say(f"{counted(count, 'game')}: {note}")
    if failures.count:
        say((f"{counted(failures.count, 'game')} could not be exported.", "bad"))
    raise typer.Exit(failures.code)
