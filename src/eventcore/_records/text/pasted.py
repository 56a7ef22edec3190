"""Takes off what mail, chat and spreadsheets put around a record's text. Every line keeps its number."""

import re

from eventcore._base.text import DIRECTION_MARKS
from eventcore._records.text.cells import content
from eventcore._records.text.keys import KEYS, TITLE_LINES, field_of
from eventcore._records.text.times import CHAT_LINE

_NO_MARKS = str.maketrans("", "", DIRECTION_MARKS)
_QUOTING = re.compile(r"^(?:\s*+>)++ ?")
_TABLE_ROW = re.compile(r"\s*+\|(.*)\|\s*+")
_WHOLE_CELLS = r'(?:(?: *+"(?:[^"]++|"")*+" *+|(?! *+")[^,;\t#]*+)[,;\t])*+'
# A cell or a remark that a line opens, with what closes it on a later one.
_OPEN_AND_CLOSE = (
    (re.compile(rf'{_WHOLE_CELLS} *+"(?:[^"]++|"")*+'), re.compile(r'(?:[^"]++|"")*+" *+(?:[,;\t]|$)')),
    (re.compile(r"(?:[^{#]++|\{[^}]*+\})*+\{[^}]*+"), re.compile(r"[^{}]*+\}")),
)
# A line of the header as a chat or Markdown has it: `[19:00] Ann: game: peng`, or `- **Game:** Peng`.
_DRESSED_FIELD = re.compile(rf"(?i)^(?:{CHAT_LINE}|\s*+[-*\u2022]\s)?[*_]*+({'|'.join(KEYS)})[*_]*+:[*_]*+")
_DRESSING = re.compile(f'[>|"{{*_:{DIRECTION_MARKS}]')
_LINES_OF_A_CELL = 30
_LONGEST_OPEN_LINE = 20_000


def unquoted(line: str) -> str:
    """A line without a mail's `> `, or marks of text direction. A Markdown table's row gets tabs."""
    line = _QUOTING.sub("", line if line.isascii() else line.translate(_NO_MARKS))
    line = _DRESSED_FIELD.sub(lambda found: f"{found[found.lastindex or 0]}:", line)
    row = _TABLE_ROW.fullmatch(line)
    return row[1].replace("|", "\t") if row else line


def bare_lines(lines: list[str]) -> list[str]:
    """The text itself. A cell or a `{remark}` with line breaks in it goes onto its first line."""
    text = "".join(lines)
    # Most records have none of this, and then only the lines that may be the header are looked at.
    any_below = not text.isascii() or any(mark in text for mark in '>|"{')
    looked_at = lines if any_below else lines[:TITLE_LINES]
    dressed = [index for index, line in enumerate(looked_at) if _DRESSING.search(line)]
    bare = list(lines)
    for index in dressed:
        bare[index] = unquoted(lines[index])
    header = next((i for i, line in enumerate(bare[:TITLE_LINES]) if field_of(content(line))), 0)
    # Unless the header is quoted too, a `>` or `|` above it is a part of the title.
    if header and not _QUOTING.match(lines[header]):
        bare[:header] = [line.translate(_NO_MARKS) for line in lines[:header]]
    for index in dressed:
        if index >= header:
            _join_what_is_open(bare, index)
    return bare


def _join_what_is_open(lines: list[str], first: int) -> None:
    """Moves the lines of a cell or a remark that this line opens up into it, and leaves them empty."""
    last = first
    for opens, closes in _OPEN_AND_CLOSE:
        while len(lines[first]) <= _LONGEST_OPEN_LINE and opens.fullmatch(lines[first]):
            below = range(last + 1, min(first + _LINES_OF_A_CELL, len(lines)))
            end = next((index for index in below if closes.match(lines[index])), None)
            if end is None or _is_no_cell(lines[first], lines[last + 1 : end + 1]):
                break
            lines[first] = "\t".join([lines[first], *lines[last + 1 : end + 1]])
            lines[last + 1 : end + 1] = [""] * (end - last)
            last = end


def _is_no_cell(first: str, others: list[str]) -> bool:
    """Whether it is rather a stray quote, a whole record in quotes, or a brace in a ruling's reason."""
    is_ruling = '"' not in first and "ruling" in first.lower()
    return is_ruling or any(field_of(content(line)) for line in others)
