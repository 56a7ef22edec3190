"""Edits the text of a record by whole lines, and leaves every other line as it is."""

import re

from msgspec import Struct
from msgspec.structs import replace

from eventcore import UsageError

_OPEN_PIECE = re.compile(r"^\?\?(.*)\n?", re.MULTILINE)
_HEADER_LINE = re.compile(r"\s*\w+\s*:")


class Record(Struct, frozen=True):
    """`text` has plain line ends and no byte-order mark. The file gets its own back when it is saved."""

    text: str
    mark: str = ""
    line_end: str = "\n"

    @staticmethod
    def decode(data: bytes) -> "Record | None":
        """None unless it is UTF-8."""
        text = data.decode(errors="replace")
        if "\0" in text or text.encode() != data:
            return None
        end = re.search(r"\r\n?|\n", text)
        mark = "\ufeff" * text.startswith("\ufeff")
        return Record(re.sub(r"\r\n?", "\n", text.removeprefix(mark)), mark, end[0] if end else "\n")

    def encode(self) -> bytes:
        return (self.mark + self.text.replace("\n", self.line_end)).encode()

    def with_text(self, text: str) -> "Record":
        return replace(self, text=text)

    @property
    def piece(self) -> str | None:
        """The words of the first `??` line, which a transcript could not place."""
        found = _OPEN_PIECE.search(self.text)
        return found[1].strip() if found else None

    @property
    def pieces(self) -> int:
        return len(_OPEN_PIECE.findall(self.text))

    @property
    def settled(self) -> str:
        """The text above the first open piece."""
        return _OPEN_PIECE.split(self.text, maxsplit=1)[0]

    def with_lines(self, lines: list[str], *, keeps_the_piece: bool = False) -> "Record":
        """With these lines at the end, or in place of the first open piece. Without any, it is a remark."""
        if any(re.search(r"[\r\n]", line) for line in lines):
            raise UsageError("An entry is one line of text.")
        above = self.settled + "\n" * (self.settled[-1:] not in ("", "\n"))
        below = self.text[len(self.settled) :]
        if self.piece is not None and not keeps_the_piece:
            lines = [f"{lines[0]}  # {self.piece}", *lines[1:]] if lines else [f"# {self.piece}"]
            below = below.partition("\n")[2]
        return self.with_text(above + "".join(f"{line}\n" for line in lines) + below)

    def without_last_statement(self) -> "Record | None":
        """Without its last line, and the remarks below that. None if only the header is left."""
        lines = self.text.split("\n")
        while lines and not lines[-1].partition("#")[0].strip():
            lines.pop()
        if not lines or _HEADER_LINE.match(lines[-1]):
            return None
        return self.with_text("".join(f"{line}\n" for line in lines[:-1]))

    def with_header_line(self, line: str) -> "Record":
        """With that `key: value` line in place of the one for its key, or else above the players."""
        key = line.partition(":")[0]
        for name, rest in ((key, ".*\n?"), ("players", "")):
            # An empty match in front of the players inserts, and a whole line is replaced.
            if found := re.search(rf"(?im)^(?=[ \t]*{re.escape(name)}[ \t]*:){rest}", self.text):
                return self.with_text(f"{self.text[: found.start()]}{line}\n{self.text[found.end() :]}")
        raise UsageError(f"The record has no line 'players:' to put '{line}' beside. Edit its text.")
