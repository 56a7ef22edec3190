"""How a record is punctuated, as far as that can be told without its game or its players."""

import re
from typing import NamedTuple
from unicodedata import normalize

from eventcore._base.text import (
    COLONS,
    DIRECTION_MARKS,
    DOUBLE_QUOTES,
    INVISIBLE,
    SEPARATORS,
    SINGLE_QUOTES,
    caseless,
)

_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_CLOCK = (
    r"(?:\d{1,2}[:\uff1ah.][0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:\s?[ap]\.?m\b\.?)?|\d{1,2}\s?[ap]m)"
    r"(?:Z|[+-]\d\d:?\d\d|\s?(?:UTC|GMT|Uhr|h))?"
)
_DAY = r"(?:today|yesterday|(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?)"
TIME = re.compile(rf"(?i:(?:(?:{_DATE}|{_DAY})(?:T|,?\s(?:at\s)?))?{_CLOCK}(?:,?\s{_DATE})?|{_DATE})")
"""Such as `19:02`, `7 pm`, `Today at 7:02 PM` or `2026-03-14T19:02:00Z`."""

UNPLACED = "??"
"""A transcript puts this before a piece of the notes that it could not place."""

TITLE_LINES = 200
"""How many lines the title and the header may have together."""
REQUIRED_KEYS = ("game", "players")
KEYS = (*REQUIRED_KEYS, "options", "components", "revision", "passes")

_QUOTED_CELL = re.compile(r'(?<![^,;\t]) *+"((?:[^"]++|"")*+)" *+(?![^,;\t])')
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})++")
PADDING = f" \u00a0\u202f\u3000\x0c\x1a{INVISIBLE}{SEPARATORS}"
_KEY = r"[^\W\d_][\w-]*+(?: [^\W\d_][\w-]*+){0,2}+"  # up to three words
_FIELD = re.compile(rf'[\s"*_\u2022-]*+({_KEY})[ \u00a0\u202f"*]*+([{COLONS}={SEPARATORS}])\**+(.*)')


class Field(NamedTuple):
    """A `word: value` line, or a sheet's row that begins with a word. The key is in lower case."""

    key: str
    value: str
    is_a_row: bool


def field_of(text: str) -> Field | None:
    found = _FIELD.fullmatch(text)
    return found and Field(caseless(found[1]), found[3], found[2] in SEPARATORS)


def without_quoting(line: str) -> str:
    """A line without its CSV quoting, and without the separators at its ends."""
    if '"' in line:
        line = _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line)
    return line.strip(PADDING)


def content(line: str) -> str:
    """The same without its comment."""
    return content_and_comment(line)[0]


def content_and_comment(line: str, kept: re.Pattern[str] | None = None) -> tuple[str, str]:
    """The comment begins at the first `#` that is not in something to be `kept`, such as a name."""
    line = without_quoting(line)
    masked = kept.sub(lambda found: " " * len(found[0]), line) if kept else line
    end = len(masked.partition("#")[0])
    return line[:end].rstrip(PADDING), line[end + 1 :]


def row_of(line: str, separators: str) -> list[str]:
    """The cells of a row, the empty ones too, each with its quotes."""
    cell = rf' *+"(?:[^"]++|"")*+" *+(?=[{separators}]|$)|[^{separators}]*+'
    return re.findall(f"[{separators}]({cell})", separators[0] + line)


def cells(text: str) -> list[str]:
    """The parts between commas, semicolons and tabs that hold anything."""
    return [cell for part in re.split(f"[{SEPARATORS}]", text) if (cell := part.strip())]


def cell_text(cell: str) -> str:
    """A whole cell as free text, in which `#` begins no comment."""
    return free_text(without_quoting(cell))


def free_text(text: str) -> str:
    """A name, title, reason or path as it is meant: without quotes around it, and with its escapes read."""
    text = text.strip(PADDING)
    inner = text.strip(DOUBLE_QUOTES + PADDING)
    # In `Big "Red"` the last quote closes one inside, and belongs to the text.
    if (text[:1] in DOUBLE_QUOTES and text[-1:] in DOUBLE_QUOTES) or not holds(inner, DOUBLE_QUOTES):
        text = inner
    if len(text) > 1 and text[0] in SINGLE_QUOTES and text[-1] in SINGLE_QUOTES:
        text = text[1:-1]
    elif re.match(r"'[=+\-@]", text):
        text = text[1:]
    return _ESCAPES.sub(_unescape, normalize("NFC", " ".join(text.split())))


def _unescape(run: re.Match[str]) -> str:
    return bytes.fromhex(run[0].replace("\\u", "")).decode("utf-16-be", "replace")


def holds(text: str, characters: str) -> bool:
    return any(c in text for c in characters)


# What mail, chat and spreadsheets put around the text

_NO_MARKS = str.maketrans("", "", DIRECTION_MARKS)
_QUOTING = re.compile(r"^(?:\s*+>)++ ?")
_TABLE_ROW = re.compile(r"\s*+\|(.*)\|\s*+")
_WHOLE_CELLS = r'(?:(?: *+"(?:[^"]++|"")*+" *+|(?! *+")[^,;\t#]*+)[,;\t])*+'
# A cell or a remark that a line opens, with what closes it on a later one.
_OPEN_AND_CLOSE = (
    (re.compile(rf'{_WHOLE_CELLS} *+"(?:[^"]++|"")*+'), re.compile(r'(?:[^"]++|"")*+" *+(?:[,;\t]|$)')),
    (re.compile(r"(?:[^{#]++|\{[^}]*+\})*+\{[^}]*+"), re.compile(r"[^{}]*+\}")),
)
_LINES_OF_A_CELL = 30
_LONGEST_OPEN_LINE = 20_000


def unquoted(line: str) -> str:
    """A line without a mail's `> `, or marks of text direction. A Markdown table's row gets tabs."""
    line = _QUOTING.sub("", line if line.isascii() else line.translate(_NO_MARKS))
    row = _TABLE_ROW.fullmatch(line)
    return row[1].replace("|", "\t") if row else line


def bare_lines(lines: list[str]) -> list[str]:
    """The lines unquoted. A cell or a `{remark}` with line breaks in it goes onto its first line."""
    text = "".join(lines)
    if text.isascii() and not holds(text, '>|"{'):
        return lines
    bare = [line and unquoted(line) for line in lines]
    header = next((n for n, line in enumerate(bare[:TITLE_LINES]) if _gives_a_key(line)), 0)
    # Unless the header is quoted too, a `>` or `|` above it is a part of the title.
    if header and not _QUOTING.match(lines[header]):
        bare[:header] = [line.translate(_NO_MARKS) for line in lines[:header]]
    for n in range(header, len(bare)):
        if '"' in bare[n] or "{" in bare[n]:
            _join_what_is_open(bare, n)
    return bare


def _gives_a_key(line: str) -> bool:
    field = field_of(content(line))
    return field is not None and field.key in KEYS


def _join_what_is_open(lines: list[str], first: int) -> None:
    """Moves the lines of a cell or a remark that this line opens up into it, and leaves them empty."""
    last = first
    for opens, closes in _OPEN_AND_CLOSE:
        while len(lines[first]) <= _LONGEST_OPEN_LINE and opens.fullmatch(lines[first]):
            below = range(last + 1, min(first + _LINES_OF_A_CELL, len(lines)))
            end = next((n for n in below if closes.match(lines[n])), last)
            rest = lines[last + 1 : end + 1]
            # A ruling's reason may have a stray brace, and a whole record may stand in quotes.
            is_a_ruling = '"' not in lines[first] and "ruling" in lines[first].lower()
            if not rest or is_a_ruling or any(map(_gives_a_key, rest)):
                break
            lines[first] = "\t".join([lines[first], *rest])
            lines[last + 1 : end + 1], last = [""] * len(rest), end
