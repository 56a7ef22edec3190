from collections.abc import Mapping
from typing import Annotated, Any

import typer

from eventcore import Match, RulingKind, Signature, Target, UsageError, append_ruling, validate
from eventcore.game import unknown, words
from eventcore_tools.console.terminal import say, say_json, show
from eventcore_tools.documents.findings import report_blocks, report_json
from eventcore_tools.documents.matches import numbered_entry, state_of_play
from eventcore_tools.inputs.arguments import Box, Encoding, Json, box_of
from eventcore_tools.inputs.keys import signer_of
from eventcore_tools.inputs.sources import label_of, source_of, stored_game

EXAMPLE = 'eventcore ruling table-2.txt stand 14 --by Judge --reason "Nobody objected in time"'

_ABOUT_AN_ENTRY: tuple[RulingKind, ...] = ("note", "stand", "rewind")
_HOW_TO_SET = "'set' takes a name, and then each fact and its value, as in 'set Red points 6'."
_KINDS: tuple[RulingKind, ...] = (*_ABOUT_AN_ENTRY, "set", "award", "abandon")


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A log or typed record; FILE#2 for one game of several; STORE#ID."
        ),
    ],
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="note N, stand N..., rewind N, set NAME FACT VALUE, award NAME... or abandon.",
        ),
    ],
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="The judge.")],
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. Everybody can read it.")],
    target: Annotated[
        list[str] | None, typer.Argument(metavar="N|NAME", help="The entries, the winners, or what is set.")
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(
            "--key", metavar="FILE", help="The judge's private key in PEM, if the game has their key."
        ),
    ] = None,
    json: Json = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Append a judge's decision.

    'note' is a remark on entry N. 'stand' lets the fault at each N stand. 'rewind' goes on from the position
    after N. 'set' corrects a player's facts, as in 'set Red points 6'. 'award' ends the game with those
    winners, and 'abandon' with none.
    """
    kind = kind.lower()
    if kind not in _KINDS:
        raise UsageError(unknown("ruling", kind, _KINDS))
    reading: dict[str, Any] = {"encoding": encoding, "components": box_of(components)}
    about, facts = _target(file, kind, target or [], reading)
    ruled = _append(file, kind, about, facts, by, reason, None if key is None else signer_of(key), reading)
    report = validate(source_of(file), **reading)
    if json:
        ruling = {"n": ruled.version, "text": ruled.narrate()}
        say_json({**report_json(label_of(file), report), "ruling": ruling})
        return
    added = len(target or ()) if kind == "stand" else 1
    show(numbered_entry(ruled, n) for n in range(ruled.version + 1 - added, ruled.version + 1))
    say()
    show(report_blocks(label_of(file), report))
    if report.ok and not ruled.over:
        say((state_of_play(ruled), "bold"))


def _target(
    file: str, kind: str, given: list[str], reading: Mapping[str, Any]
) -> tuple[Target, dict[str, str] | None]:
    """What the ruling is about, and the facts that it sets."""
    if kind in _ABOUT_AN_ENTRY:
        numbers = [int(text) for text in given if text.isascii() and text.isdigit() and len(text) < 16]
        if not given or len(numbers) < len(given) or (len(numbers) > 1 and kind != "stand"):
            raise UsageError(f"'{kind}' takes the number of an entry, as in '{kind} 14'.")
        return numbers if len(numbers) > 1 else numbers[0], None
    if kind == "abandon":
        if given:
            raise UsageError("Nothing follows 'abandon'.")
        return None, None
    if not given:
        raise UsageError("'award' takes the winner's name." if kind == "award" else _HOW_TO_SET)
    names = _names(file, given, reading) if len(given) > 1 else given
    if kind == "award":
        return names if len(names) > 1 else names[0], None
    if len(names) < 3 or not len(names) % 2:
        raise UsageError(_HOW_TO_SET)
    return names[0], dict(zip(names[1::2], names[2::2], strict=True))


def _names(file: str, given: list[str], reading: Mapping[str, Any]) -> list[str]:
    """The arguments, with those joined that make up a player's name: it needs no quotes."""
    match = validate(source_of(file), **reading).whole if file != "-" else None
    known = {words(name) for name in match.names} if match else set()
    joined: list[str] = []
    while given:
        length = next((n for n in range(len(given), 1, -1) if words(" ".join(given[:n])) in known), 1)
        joined, given = [*joined, " ".join(given[:length])], given[length:]
    return joined


def _append(
    file: str,
    kind: RulingKind,
    target: Target,
    facts: Mapping[str, str] | None,
    by: str,
    reason: str,
    signature: Signature | None,
    reading: Mapping[str, Any],
) -> Match:
    if file == "-":
        raise UsageError("A ruling is appended to a file, and cannot go to standard input.")
    if stored := stored_game(file):
        from eventcore import open_store

        url, id = stored
        with open_store(url, create=False) as store:
            return store.append_ruling(
                id, kind, target, facts=facts, by=by, reason=reason, signature=signature
            )
    return append_ruling(
        file, kind, target, facts=facts, by=by, reason=reason, signature=signature, **reading
    )
