"""A document as Markdown, with tables and struck-out text as GitHub has them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from eventcore.output import visible
from eventcore_tools.viewer.decision.blocks import Block, Exhibit, Heading, Items, Line

# What means something anywhere, what would make a bare address a link, and what does so at a line's start.
# A word between colons may be an emoji, but the minutes of a time never are.
_MEANINGFUL = re.compile(
    r"[\\`*\[\]|~#$@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=/|(?!\d\d:)\w+:)|(?<=www)\.|^[-+=>]", re.IGNORECASE
)
_NUMBERING = re.compile(r"^(\d+)([.)])")
_BLANK = "_" * 24


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _parts(block)) + "\n"


def _text(words: str) -> str:
    plain = _MEANINGFUL.sub(r"\\\g<0>", visible(words).strip())
    # Not every dialect knows a backslash before these two.
    return _NUMBERING.sub(r"\1\\\2", plain).replace("&", "&amp;").replace("<", "&lt;")


def _parts(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' * block.level} {_text(block.words)}"
    elif isinstance(block, Line):
        yield _label(block.label, " ") + (f"~~{_text(block.words)}~~" if block.struck else _text(block.words))
    elif isinstance(block, Items):
        yield from filter(None, (_label(block.label), "\n".join(f"- {_text(each)}" for each in block.items)))
    elif isinstance(block, Exhibit):
        yield from (part for each in block.beside for part in _parts(each))
        yield _label(block.caption)
        yield from filter(None, (_fenced(block.match.picture()), _table(block.standings)))
    else:
        yield "## Signatures"
        yield from (f"{_text(signer)} {_BLANK} Date {_BLANK[:12]}" for signer in block.signers)


def _label(label: str, after: str = "") -> str:
    return label and f"**{_text(label)}:**{after}"


def _fenced(picture: str) -> str:
    """The fence is longer than any that a name in the picture could make."""
    fence = "`" * max([2, *map(len, re.findall("`+", picture))]) + "`"
    lines = "\n".join(map(visible, picture.split("\n")))
    return picture and f"{fence}text\n{lines}\n{fence}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[*map(_text, row)] for row in rows]
    ruled = [*cells[:1], *(["---"] * len(row) for row in cells[:1]), *cells[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in ruled)
