from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

import typer
from msgspec.structs import replace

from eventcore import FileError, Match, RulingKind, Target, UsageError, append_ruling, validate
from eventcore.game import listing, unknown, words
from eventcore.output import write_atomically
from eventcore.pages.findings import report_blocks, report_json
from eventcore.pages.matches import numbered_entry, state_of_play
from eventcore_tools.console.terminal import say, say_json, show
from eventcore_tools.exporting import Export
from eventcore_tools.inputs.arguments import Box, Encoding, Force, Json, box_of
from eventcore_tools.inputs.outputs import LOG_FORMS, refuse_to_overwrite
from eventcore_tools.inputs.sources import label_of, source_of, stored_game, whole_of

EXAMPLE = 'eventcore ruling table-2.txt stand 14 --by Judge --reason "Nobody objected in time"'

Kind = RulingKind | Literal["settle"]

_ABOUT_AN_ENTRY: tuple[Kind, ...] = ("note", "stand", "settle", "rewind")
_HOW_TO_SET = "'set' takes a name, and then each fact and its value, as in 'set Red points 6'."
_KINDS: tuple[Kind, ...] = (*_ABOUT_AN_ENTRY, "set", "award", "abandon", "upgrade")
_FORMS = (*LOG_FORMS, ".txt", ".csv")
_OUTPUT_HELP = f"Leave FILE as it is, and write the ruled game to this file: {listing(_FORMS, 'or')}."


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
            help="note N, stand N..., settle, rewind N, set NAME FACT VALUE, award NAME..., abandon "
            "or upgrade N.",
        ),
    ],
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="The judge.")],
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. Everybody can read it.")],
    target: Annotated[
        list[str] | None, typer.Argument(metavar="N|NAME", help="The entries, the winners, or what is set.")
    ] = None,
    penalty: Annotated[
        int | None,
        typer.Option("--penalty", metavar="N", help="For 'settle': your own number, such as of tricks."),
    ] = None,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = None,
    force: Force = False,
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

    'note' is a remark on entry N. 'stand' lets the fault at each N stand. 'settle' also applies the game's
    penalty, to the fault at each N or to all that have one. 'rewind' goes on from the position after N. 'set'
    corrects a player's facts, as in 'set Red points 6'. 'award' ends the game with those winners, and
    'abandon' with none. 'upgrade' goes on under revision N of the rules.
    """
    kind = kind.lower()
    if kind not in _KINDS:
        raise UsageError(unknown("ruling", kind, _KINDS))
    if file == "-":
        raise UsageError("A ruling is appended to a file, and cannot go to standard input.")
    reading: dict[str, Any] = {"encoding": encoding, "components": box_of(components)}
    about, facts = _target(file, kind, target or [], reading)
    signature = None if key is None else _signer_of(key)
    how = {"by": by, "reason": reason, "facts": facts, "penalty": penalty, "signature": signature}
    if output is None:
        (ruled, added), notes = _append(file, kind, about, how, reading), list[str]()
    else:
        refuse_to_overwrite(file, output, force=force)
        ruled, added, notes = _write_anew(file, output, kind, about, how, reading)
        file, reading = output, {}
    report = validate(source_of(file), **reading)
    if json:
        ruling = {"n": ruled.version, "text": ruled.narrate()}
        say_json({**report_json(label_of(file), report), "ruling": ruling})
        return
    show(numbered_entry(ruled, n) for n in range(ruled.version + 1 - added, ruled.version + 1))
    say()
    for note in notes:
        say(note)
    show(report_blocks(label_of(file), report))
    if report.ok and not ruled.over:
        say((state_of_play(ruled), "bold"))


def _target(
    file: str, kind: str, given: list[str], reading: Mapping[str, Any]
) -> tuple[Target, dict[str, str] | None]:
    """What the ruling is about, and the facts that it sets."""
    if kind == "settle" and not given:
        return None, None
    if kind in (*_ABOUT_AN_ENTRY, "upgrade"):
        numbers = [int(text) for text in given if text.isascii() and text.isdigit() and len(text) < 16]
        if not given or len(numbers) < len(given) or (len(numbers) > 1 and kind not in ("stand", "settle")):
            what, example = ("a revision", 2) if kind == "upgrade" else ("an entry", 14)
            raise UsageError(f"'{kind}' takes the number of {what}, as in '{kind} {example}'.")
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
    match = validate(source_of(file), **reading).whole
    known = {words(name) for name in match.names} if match else set()
    joined: list[str] = []
    while given:
        length = next((n for n in range(len(given), 1, -1) if words(" ".join(given[:n])) in known), 1)
        joined, given = [*joined, " ".join(given[:length])], given[length:]
    return joined


def _append(
    file: str, kind: Kind, target: Target, how: Mapping[str, Any], reading: Mapping[str, Any]
) -> tuple[Match, int]:
    """The ruled game, and how many entries were added."""
    before = validate(source_of(file), **reading).whole if kind == "settle" else None
    if stored := stored_game(file):
        from eventcore import open_store

        url, id = stored
        with open_store(url, create=False) as store:
            ruled = store.append_ruling(id, kind, target, **how)
    else:
        ruled = append_ruling(file, kind, target, **how, **reading)
    if before is not None:
        return ruled, ruled.version - before.version
    return ruled, len(target) if kind == "stand" and isinstance(target, list) else 1


def _write_anew(
    file: str, output: str, kind: Kind, target: Target, how: Mapping[str, Any], reading: Mapping[str, Any]
) -> tuple[Match, int, list[str]]:
    """The ruled game, how many entries were added, and what there is to say of the new file."""
    if (form := next((form for form in _FORMS if output.lower().endswith(form)), None)) is None:
        raise UsageError(f"To hold a ruling, the output's name must end in {listing(_FORMS, 'or')}.")
    export, label = Export(form=form, with_secrets=True), label_of(file)
    report = validate(source_of(file), **reading)
    # This refuses a game that the new file would not show as it is, such as one that is tampered with.
    export.of(label, report)
    before = whole_of(label, report)
    ruled = before.with_ruling(kind, target, **how)
    written = export.of(label, replace(validate(ruled), remarks=report.remarks))
    write_atomically(output, written.data)
    return ruled, ruled.version - before.version, [f"Wrote {output}: {written.summary}.", *written.notes]


# The judge's private key


_KEY_BYTES = 1 << 16
_HOW_TO_MAKE_A_KEY = "Make one with: openssl genpkey -algorithm ed25519 -out judge.pem"


def _signer_of(path: str) -> Callable[[bytes], str]:
    """A function that signs with the Ed25519 key in that PEM file. Raises FileError."""
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        with open(path, "rb") as file:
            key = load_pem_private_key(file.read(_KEY_BYTES), password=None)
    except OSError as error:
        raise FileError(f"Cannot read the key {path}: {error.strerror or error}.") from error
    except TypeError:
        advice = "Have OpenSSL open it for this one command: --key <(openssl pkey -in FILE)"
        raise FileError(f"The key {path} is encrypted. {advice}") from None
    except (ValueError, UnsupportedAlgorithm):
        raise FileError(f"{path} holds no private key in PEM. {_HOW_TO_MAKE_A_KEY}") from None
    if not isinstance(key, Ed25519PrivateKey):
        raise FileError(f"The key {path} is not an Ed25519 key. {_HOW_TO_MAKE_A_KEY}")
    return lambda message: key.sign(message).hex()
