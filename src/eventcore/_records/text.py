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

ARROW = "[-=\u2013\u2014]{1,3}>|[\u2192\u21d2\u2794\u279c\u27a1\u27f6]\ufe0f?|(?<=\\s)>(?=\\s)|\\b>\\b"
BRACKETS = r"\{[^{}]*+\}|\((?:[^()]++|\([^()]*+\))*+\)|\uff08[^\uff08\uff09]*+\uff09|\[[^\[\]]*+\]"
ERROR = r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:\d{3}"
"""What a spreadsheet shows for a formula that has no value."""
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
    return without_quoting(line).partition("#")[0].rstrip(PADDING)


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
_KEY_LINE = re.compile(rf"(?i)[^\w>|#]*+(?:{'|'.join(KEYS)})\W")
# A cell or a remark has up to 30 lines. None is of the header, as a whole record may stand in quotes.
_GOES_ON = rf"\n(?!\W*+(?:{'|'.join(REQUIRED_KEYS)})\W)"
_ROW = re.compile(
    rf"""^(?: (?!.{{20000}}) (?:
        (?<![^,;\t\n]) \ *+" (?:[^"\n]++|"")*+ (?:{_GOES_ON} (?:[^"\n]++|"")*+){{0,29}}+ "\ *+ (?![^,;\t\n])
        | \{{ [^{{}}\n]*+ (?:{_GOES_ON} [^{{}}\n]*+){{0,29}}+ \}}
        | (?!ruling) [^\#\n]  # In a comment or a ruling's reason, a quote or a brace opens nothing.
    )*+ )? .*""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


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
    # Above a header that is not quoted, a `>` or a `|` is a part of the title.
    top = next((n for n, line in enumerate(lines[:TITLE_LINES]) if _KEY_LINE.match(line)), 0)
    rows = _ROW.findall("\n".join(line and unquoted(line) for line in lines[top:]))
    joined = "\n".join(row.replace("\n", "\t") + "\n" * row.count("\n") for row in rows)
    return [*(line.translate(_NO_MARKS) for line in lines[:top]), *joined.split("\n")]
