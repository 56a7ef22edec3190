"""The cells, quotes, comments and escapes of a line, as a spreadsheet or a person writes them."""

import re
from unicodedata import combining, normalize

from eventcore._base.text import DIRECTION_MARKS, DOUBLE_QUOTES, INVISIBLE, SEPARATORS, SINGLE_QUOTES, visible

_QUOTED_CELL = re.compile(r'(?<![^,;\t]) *+"((?:[^"]++|"")*+)" *+(?![^,;\t])')
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_NUMBER_SIGN = re.compile("#")
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})++")
_CODE_FENCE = re.compile(r"```\w*")
_PADDING = f" \u00a0\u202f\u3000\x0c\x1a{INVISIBLE}{SEPARATORS}"
_QUOTES = DOUBLE_QUOTES + SINGLE_QUOTES


def content(line: str) -> str:
    """A line without its CSV quoting, its comment, and the separators at its ends."""
    return content_and_comment(line)[0]


def content_and_comment(line: str, kept: re.Pattern[str] | None = None) -> tuple[str, str]:
    """The comment begins at the first `#` that is not in something to be `kept`, such as a name."""
    if '"' in line:
        line = _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line)
    masked = kept.sub(lambda found: " " * len(found[0]), line) if kept and "#" in line else line
    end = len(masked.partition("#")[0])
    text = line[:end].strip(_PADDING)
    return "" if _CODE_FENCE.fullmatch(text) else text, line[end + 1 :]


def row_of(line: str, separator: str) -> list[str]:
    """The cells of a row, the empty ones too, each with its quotes."""
    cell = rf' *+"(?:[^"]++|"")*+" *+(?=[{separator}]|$)|[^{separator}]*+'
    return re.findall(f"[{separator}]({cell})", separator + line)


def cells(text: str) -> list[str]:
    """The parts between commas, semicolons and tabs that hold anything."""
    return [cell for part in _SEPARATOR.split(text) if (cell := part.strip())]


def cell_text(cell: str) -> str:
    """A whole cell as free text, in which `#` begins no comment."""
    return free_text(content_and_comment(cell, _NUMBER_SIGN)[0])


def has_separator(line: str) -> bool:
    return _SEPARATOR.search(line) is not None


def one_cell(text: str) -> str:
    """The same words, with nothing between them that would part cells."""
    return visible(_SEPARATOR.sub(" ", text))


def free_text(text: str) -> str:
    """A name, title, reason or path as it is meant: without quotes around it, and with its escapes read."""
    text = text.strip(_PADDING)
    inner = text.strip(DOUBLE_QUOTES + _PADDING)
    # In `Ann "Red"` the last quote closes one inside, and belongs to the text.
    if (text[:1] in DOUBLE_QUOTES and text[-1:] in DOUBLE_QUOTES) or not _holds(inner, DOUBLE_QUOTES):
        text = inner
    if len(text) > 1 and text[0] in SINGLE_QUOTES and text[-1] in SINGLE_QUOTES:
        text = text[1:-1]
    elif re.match(r"'[=+\-@]", text):
        text = text[1:]
    return _ESCAPES.sub(_unescape, normalize("NFC", " ".join(text.split())))


def escape(text: str, also: str = "") -> str:
    """Text that `free_text` reads back unchanged. `also` has further characters to spell as escapes."""
    also += DIRECTION_MARKS
    if free_text(content(text)) == text == visible(text) and not _holds(text, also):
        return text
    unsafe, composed = f"#\\`{INVISIBLE}{DOUBLE_QUOTES}{also}", normalize("NFC", text) == text

    def is_plain(index: int, c: str) -> bool:
        at_edge = index in (0, len(text) - 1) or text[index - 1] == c == " "
        if c in unsafe or (at_edge and c in _PADDING + _QUOTES):
            return False
        # An accent would join the last letter of an escape before it.
        return c.isprintable() and (c.isascii() or (composed and not combining(c)))

    return "".join(c if is_plain(index, c) else spelt(c) for index, c in enumerate(text))


def spelt(character: str) -> str:
    """A character as JSON escapes it."""
    return "".join(f"\\u{unit}" for unit in character.encode("utf-16-be").hex(" ", 2).split())


def _unescape(run: re.Match[str]) -> str:
    return bytes.fromhex(run[0].replace("\\u", "")).decode("utf-16-be", "replace")


def _holds(text: str, characters: str) -> bool:
    return any(c in text for c in characters)
