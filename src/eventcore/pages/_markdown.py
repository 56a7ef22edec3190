"""Blocks as Markdown, with tables and struck-out text as GitHub has them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from eventcore.output import visible
from eventcore.pages.blocks import Block, Callout, Exhibit, Heading, Items, Line, Span, Table

# What means something anywhere, what would make a bare address a link, and what does so at a line's start.
# A word between colons may be an emoji, but the minutes of a time never are.
_MEANINGFUL = re.compile(
    r"[\\`*\[\]|~#$@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=/|(?!\d\d:)\w+:)|(?<=www)\.|^[-+=>]", re.IGNORECASE
)
_NUMBERING = re.compile(r"^(\d+)([.)])")
_BLANK = "_" * 24


def document(blocks: Iterable[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _parts(block) if part) + "\n"


def _text(words: str) -> str:
    plain = _MEANINGFUL.sub(r"\\\g<0>", visible(words).strip())
    # Not every dialect knows a backslash before these two.
    return _NUMBERING.sub(r"\1\\\2", plain).replace("&", "&amp;").replace("<", "&lt;")


def _parts(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' * block.level} {_text(block.words)}"
    elif isinstance(block, Line):
        yield _label(block.label, " ") + _spans(block.spans)
    elif isinstance(block, Items):
        if block.items:
            yield from (_label(block.label), "\n".join(f"- {_text(each)}" for each in block.items))
    elif isinstance(block, Table):
        if block.rows:
            titles, *rows = (map(_text, row) for row in (block.titles, *block.rows))
            ruled = (titles, ["---"] * len(block.titles), *rows)
            yield from (_label(block.label), "\n".join(f"| {' | '.join(row)} |" for row in ruled))
    elif isinstance(block, Callout):
        yield from (part for each in (block.lead, *block.details) for part in _parts(each))
    elif isinstance(block, Exhibit):
        yield from (part for each in block.beside for part in _parts(each))
        yield from (_label(block.caption), _fenced(block.match.picture()), *_parts(block.standings))
    else:
        yield "## Signatures"
        yield from (f"{_text(signer)} {_BLANK} Date {_BLANK[:12]}" for signer in block.signers)


def _spans(spans: Sequence[Span]) -> str:
    """They are escaped together, as markup could form across two. So one struck span strikes the line."""
    words = _text("".join(span if isinstance(span, str) else span[0] for span in spans))
    return f"~~{words}~~" if any(isinstance(span, tuple) and span[1] == "struck" for span in spans) else words


def _label(label: str, after: str = "") -> str:
    return label and f"**{_text(label)}:**{after}"


def _fenced(picture: str) -> str:
    """The fence is longer than any that a name in the picture could make."""
    fence = "`" * max([2, *map(len, re.findall("`+", picture))]) + "`"
    lines = "\n".join(map(visible, picture.split("\n")))
    return picture and f"{fence}text\n{lines}\n{fence}"
