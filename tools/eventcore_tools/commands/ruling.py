from typing import Annotated, Any

import typer

from eventcore import Match, UsageError, append_ruling, validate
from eventcore.game import unknown
from eventcore_tools.console.positions import say_entry
from eventcore_tools.console.reports import report_json, report_lines
from eventcore_tools.console.terminal import say, say_json
from eventcore_tools.console.wording import state_of_play
from eventcore_tools.inputs.arguments import Json
from eventcore_tools.inputs.sources import label_of, source_of, stored_game

EXAMPLE = 'eventcore ruling table-2.txt stand 14 --by Judge --reason "Nobody objected in time"'

_ABOUT_AN_ENTRY = ("note", "stand", "rewind")
_KINDS = (*_ABOUT_AN_ENTRY, "award", "abandon")


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A log or typed record; STORE#ID in a store.")],
    kind: Annotated[
        str, typer.Argument(metavar="KIND", help="note N, stand N, rewind N, award NAME or abandon.")
    ],
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="The judge.")],
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. Everybody can read it.")],
    target: Annotated[
        list[str] | None, typer.Argument(metavar="N|NAME", help="The entry, or the winner.")
    ] = None,
    json: Json = False,
) -> None:
    """Append a judge's decision.

    'note' is a remark on entry N. 'stand' lets the fault at N stand. 'rewind' goes on from the position
    after N. 'award' ends the game with that winner, and 'abandon' with none.
    """
    kind = kind.lower()
    if kind not in _KINDS:
        raise UsageError(unknown("ruling", kind, _KINDS))
    ruled = _append(file, kind, _target(kind, " ".join(target or ())), by, reason)
    report = validate(source_of(file))
    if json:
        ruling = {"n": ruled.version, "text": ruled.narrate()}
        say_json({**report_json(label_of(file), report), "ruling": ruling})
        return
    say_entry(ruled, ruled.version)
    say()
    for line in report_lines(label_of(file), report):
        say(*line)
    if report.ok and not ruled.over:
        say((state_of_play(ruled), "bold"))


def _target(kind: str, text: str) -> int | str | None:
    if kind in _ABOUT_AN_ENTRY:
        if not (text.isascii() and text.isdigit() and len(text) < 16):
            raise UsageError(f"'{kind}' takes the number of an entry, as in '{kind} 14'.")
        return int(text)
    if bool(text) != (kind == "award"):
        raise UsageError("Nothing follows 'abandon'." if text else "'award' takes the winner's name.")
    return text or None


def _append(file: str, kind: Any, target: int | str | None, by: str, reason: str) -> Match:
    if file == "-":
        raise UsageError("A ruling is appended to a file, and cannot go to standard input.")
    if stored := stored_game(file):
        from eventcore import open_store

        url, id = stored
        with open_store(url, create=False) as store:
            return store.append_ruling(id, kind, target, by=by, reason=reason)
    return append_ruling(file, kind, target, by=by, reason=reason)
