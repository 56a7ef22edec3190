"""Reads a game's components from TOML, and checks their form."""

import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from eventcore._base import json as _json
from eventcore._base import limits
from eventcore._base.encodings import decode_lines, wide_encoding
from eventcore._base.errors import SetupError
from eventcore._base.files import Path, file_errors
from eventcore._base.text import quote, visible
from eventcore.game import Game

# A word processor puts these in place of the plain characters that TOML needs.
_WORD_PROCESSED = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f", '"""\'\'  ')
_TOML_HINT = "Put words in quotes and commas between items, and give each key once"
_STRING_OR_COMMENT = "|".join(
    (
        r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}',
        r"'''(?:[^']|'(?!''))*+'{0,5}",
        r'"(?:[^"\\\n]|\\.)*+"?',
        r"'[^'\n]*+'?",
        r"#.*",
    )
)


# How a record or a caller says that a game was played with the components that come with it.
STAND_IN = "stand-in"

# A caller's word on the box: a components file's content, its path, or "stand-in".
Box = Mapping[str, Any] | Path


def read_box(box: Box | None) -> Mapping[str, Any] | str | None:
    """The same, with a file's content in place of its path. Raises FileError or SetupError."""
    return read_components(box) if isinstance(box, str | os.PathLike) and box != STAND_IN else box


def read_components(path: Path | bytes) -> dict[str, Any]:
    """A components file, by its path or as bytes, as `Match.new` takes it. Raises FileError or SetupError."""
    if isinstance(path, bytes):
        return parse_components(path)
    with file_errors("read", path), open(path, "rb") as file:
        data = file.read(limits.LINE_BYTES + 1)
    try:
        return parse_components(data)
    except SetupError as error:
        raise SetupError(f"{visible(os.fspath(path))}: {error}") from None


def parse_components(data: bytes) -> dict[str, Any]:
    if len(data) > limits.LINE_BYTES:
        raise SetupError("The components are past the limit of 1 MiB.")
    try:
        wide = wide_encoding(data)
        text = "\n".join(decode_lines(data.decode(wide).encode() if wide else data))
        try:
            return _toml(text)
        except ValueError:
            if (plain := text.translate(_WORD_PROCESSED)) == text:
                raise
            return _toml(plain)
    except RecursionError:
        raise SetupError(f"The components are nested deeper than the limit of {limits.NESTING}.") from None
    except ValueError as error:
        raise SetupError(f"The components are not valid TOML: {visible(str(error)[:300])}.") from None


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    # tomllib needs time and memory quadratic in the length of a dotted key.
    if text.count(".") > limits.NESTING:
        bare = re.sub(_STRING_OR_COMMENT, "", text)
        if any(key.count(".") > limits.NESTING for key in re.split("[=,\n]", bare)):
            raise RecursionError
    try:
        return tomllib.loads(text := f"{text}\n")
    except tomllib.TOMLDecodeError as error:
        # Before Python 3.14, only the message has the number of the line.
        if place := re.search(r"\(at line (\d+),", str(error)):
            line = text.split("\n")[int(place[1]) - 1].strip()
            raise ValueError(f"{error} in {quote(line)}. {_TOML_HINT}") from None
        raise


@cache
def own_components(game: Game[Any]) -> dict[str, Any]:
    """The components that come with the game, as a header holds them."""
    return pinned(game, read_components(game.components.path) if game.components else {})


def pinned(game: Game[Any], components: Mapping[str, Any] | Struct) -> dict[str, Any]:
    """Components as a header holds them, with every default written out."""
    plain = msgspec.to_builtins(components) if isinstance(components, Struct) else components
    typed = typed_components(game, plain, as_typed=True)
    written: dict[str, Any] = {} if typed is None else msgspec.json.decode(_json.canonical(typed))
    return written


def typed_components(game: Game[Any], components: object, *, as_typed: bool = False) -> Struct | None:
    """Components in the game's own form. Raises SetupError with the key and the cause.

    `as_typed` lets a whole number stand for a name. A log has to spell it as text.
    """
    if not isinstance(components, Mapping):
        raise SetupError("Components are a mapping; `read_components(path)` makes one from a TOML file.")
    if game.components is None:
        if components:
            raise SetupError(f"{game.title} takes no components.")
        return None
    try:
        _json.check(dict(components), depth=2)
        return msgspec.convert(components, game.components.form)
    except _json.BadJson as error:
        raise SetupError(f"The components cannot go into a log: {error}.") from None
    except msgspec.ValidationError:
        from eventcore._log.component_forms import fault_in, with_names_as_text

        if as_typed:
            return typed_components(game, with_names_as_text(components, game.components.form))
        raise SetupError(fault_in(components, game.components.form)) from None
