"""Cuts a file into boards. An empty line ends one, unless it stands in a comment."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from eventcore.game import Excerpt

from .tags import BEQUEATH, INHERIT, TAG, pairs, starts

# How many lines ahead the end of a comment is looked for, and how many tags a board can inherit.
_LOOK_AHEAD = 1_000
_INHERITED = 200
# A file from DOS may end in this character.
_END_OF_FILE = "\x1a"
_TAG = re.compile(TAG)
_DEAL = re.compile(r'\[\s*+Deal\s*+"', re.IGNORECASE)
# What a line has before a brace that opens a comment and is not closed on it.
_BEFORE_AN_OPEN_BRACE = re.compile(r'(?:[^"{;]++|"(?:[^"\\]++|\\.)*+"|\{[^}]*+\})*+')


def split(lines: Iterator[str]) -> Iterator[Excerpt]:
    """The value `#` is that of the last board with the tag. One after `##` holds for boards without it."""
    latest: dict[str, str] = {}
    lasting: dict[str, str] = {}
    for line, text in (board for paragraph in _paragraphs(lines) for board in _run_together(*paragraph)):
        own = dict(reversed(list(pairs(text))))
        lasting = {name: value for name, value in lasting.items() if own.get(name, INHERIT) == INHERIT}
        asked = {name: latest[name] for name, value in own.items() if value == INHERIT and name in latest}
        yield Excerpt(line, text, lasting | asked)
        for name, value in own.items():
            if value != INHERIT and (name in latest or len(latest) < _INHERITED):
                latest[name] = value.removeprefix(BEQUEATH)
                if value.startswith(BEQUEATH):
                    lasting[name] = latest[name]


def _run_together(line: int, text: str) -> Iterator[tuple[int, str]]:
    """The boards of a paragraph. It has several where an empty line was lost, as in joining files.

    Between one Deal and the next, the new board begins at the first tag that the old one has already.
    A tag that is merely written twice in a row begins none.
    """
    tags = list(starts(text)) if len(_DEAL.findall(text)) > 1 else []
    deals_to_come, begin, names = sum(name == "Deal" for _, name in tags), 0, set[str]()
    for (_, previous), (start, name) in pairwise([(0, ""), *tags]):
        if name in names and name != "Note" and deals_to_come and "Deal" in names and name != previous:
            yield line, text[begin:start].rstrip()
            line, begin, names = line + text.count("\n", begin, start), start, set()
        names.add(name)
        deals_to_come -= name == "Deal"
    yield line, text[begin:]


def _paragraphs(source: Iterator[str]) -> Iterator[tuple[int, str]]:
    """The first line and the text of each board. Comments that stand alone go with the board below them."""
    lines = _Lines(source)
    board: list[str] = []
    first, in_comment, has_content = 1, False, False
    for number, line in enumerate(lines, 1):
        if _END_OF_FILE in line:
            line = line.rstrip(_END_OF_FILE)
        is_empty = not line or line.isspace()
        if is_empty and (lines.never_close_the_comment() if in_comment else has_content):
            yield first, "\n".join(board)
            board, in_comment, has_content = [], False, False
        elif board or not (is_empty or line[0] == "%"):
            first = first if board else number
            board.append(line)
            if in_comment or "{" in line:
                in_comment, outside = _after(line, in_comment)
            else:
                outside = line
            has_content = has_content or outside.lstrip()[:1] not in ("", ";", "%")
    if has_content or in_comment:
        yield first, "\n".join(board)


def _after(line: str, in_comment: bool) -> tuple[bool, str]:
    """Whether a comment is open at the end of the line, and what the line has outside of braces."""
    if in_comment:
        _, closed, line = line.partition("}")
        if not closed:
            return True, ""
    elif line[0] == "%":
        return False, ""
    before = _BEFORE_AN_OPEN_BRACE.match(line)
    end = before.end() if before else 0
    return line[end : end + 1] == "{", re.sub(r"\{[^}]*+\}?", "", line)


class _Lines:
    """A file's lines, with a look at those to come."""

    def __init__(self, source: Iterator[str]) -> None:
        self._source = source
        self._ahead: deque[str] = deque()
        # So many of the lines to come are known to lead up to a closing brace.
        self._before_a_brace = 0

    def __iter__(self) -> Iterator[str]:
        for line in self._source:
            yield line
            while self._ahead:
                self._before_a_brace -= 1
                yield self._ahead.popleft()

    def never_close_the_comment(self) -> bool:
        """At an empty line in a comment: whether a board follows, and no brace is going to close the comment.

        So one forgotten brace spoils one board, and not the rest of the file.
        """
        coming = self._coming()
        if self._before_a_brace > 0 or not _TAG.match(following := next(coming, "")):
            return False
        distance = 1
        while not (brace := re.search("[{}]", following)):
            if (line := next(coming, None)) is None:
                return True
            following, distance = line, distance + 1
        self._before_a_brace = distance * (brace[0] == "}")
        return brace[0] == "{"

    def _coming(self) -> Iterator[str]:
        yield from self._ahead
        while len(self._ahead) < _LOOK_AHEAD and (line := next(self._source, None)) is not None:
            self._ahead.append(line)
            yield line
