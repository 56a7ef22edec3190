"""One line of a record as a spreadsheet or a person punctuates it."""

import re

from eventcore._text import DOUBLE_QUOTES, INVISIBLE, SEPARATORS, SINGLE_QUOTES

_QUOTED_CELL = re.compile(r'(?<![^,;\t]) *+"((?:[^"]|"")*+)" *+(?![^,;\t])')
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_EDGES = f" \u00a0\u202f\u3000{INVISIBLE}{DOUBLE_QUOTES}"


def content(line: str) -> str:
    """A line without its CSV quoting, its comment, and the separators at its ends."""
    if '"' in line:
        line = _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line)
    return line.partition("#")[0].strip(f" \u00a0\x0c\x1a{INVISIBLE}{SEPARATORS}")


def cells(text: str) -> list[str]:
    """The parts between commas, semicolons and tabs that hold anything."""
    return [cell for part in re.split(r"[,;\t]", text) if (cell := part.strip())]


def free_text(text: str) -> str:
    """A name, title or path as it is meant: without quotes around it, and with its escapes read."""
    text = text.strip(_EDGES + SEPARATORS)
    if len(text) > 1 and text[0] in SINGLE_QUOTES and text[-1] in SINGLE_QUOTES:
        text = text[1:-1]
    elif re.match(r"'[=+\-@]", text):
        text = text[1:]
    return unescape(" ".join(text.split()))


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda code: "\ufffd" if 0xD800 <= (n := int(code[1], 16)) < 0xE000 else chr(n), text)


def escape(text: str, also: str = "") -> str:
    """Text that `free_text` reads back unchanged. `also` has further characters to spell as escapes."""
    unsafe, at_edges = f"#\\{INVISIBLE}{DOUBLE_QUOTES}{also}", f" {SEPARATORS}{SINGLE_QUOTES}"

    def spelt(index: int, c: str) -> str:
        at_edge = index in (0, len(text) - 1) or text[index - 1] == c == " "
        plain = (c.isprintable() or c > "\uffff") and c not in unsafe and not (at_edge and c in at_edges)
        return c if plain else f"\\u{ord(c):04x}"

    return "".join(spelt(index, c) for index, c in enumerate(text))
