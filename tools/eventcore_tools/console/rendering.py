"""Blocks as the lines of a terminal. Text from a file is shown, and never obeyed."""

from collections.abc import Iterable, Iterator, Sequence

from eventcore.output import visible
from eventcore.pages.blocks import Block, Callout, Exhibit, Heading, Items, Line, Span, Table

_CODES = {"bold": "1", "dim": "2", "good": "1;32", "bad": "1;31", "warn": "1;33", "struck": "9"}


def render(blocks: Iterable[Block], *, colour: bool) -> Iterator[str]:
    for block in blocks:
        for spans in _lines(block):
            yield "".join(_painted(span, colour) for span in spans)


def _painted(span: Span, colour: bool) -> str:
    if isinstance(span, str):
        return visible(span)
    return f"\x1b[{_CODES[span[1]]}m{visible(span[0])}\x1b[0m" if colour else visible(span[0])


def _lines(block: Block) -> Iterator[Sequence[Span]]:
    if isinstance(block, Line):
        yield [f"{block.label}: ", *block.spans] if block.label else block.spans
    elif isinstance(block, Heading):
        yield from _heading(block.words)
    elif isinstance(block, Items):
        yield from _section(block.label, [[item] for item in block.items])
    elif isinstance(block, Table):
        yield from _section(block.label, _aligned(block))
    elif isinstance(block, Callout):
        yield from _lines(block.lead)
        yield from (["  ", *spans] for detail in block.details for spans in _lines(detail))
    elif isinstance(block, Exhibit):
        yield from _heading(block.caption)
        if picture := block.match.picture():
            yield from ([row] for row in (*picture.split("\n"), ""))
        if block.standings.rows:
            yield from (*_lines(block.standings), [])
        yield from (spans for each in block.beside for spans in _lines(each))
    else:
        yield from _section("Signatures", [[signer] for signer in block.signers])


def _heading(words: str) -> Sequence[Sequence[Span]]:
    return [[], [(words, "bold")]] if words else []


def _section(label: str, lines: Sequence[Sequence[Span]]) -> Sequence[Sequence[Span]]:
    return [*_heading(label), *(["  ", *spans] for spans in lines)] if label and lines else lines


def _aligned(table: Table) -> Sequence[Sequence[Span]]:
    from rich.cells import cell_len

    cells = [[*map(visible, row)] for row in (table.titles, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    titles, *rows = (
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in cells
    )
    return [[(titles.rstrip(), "dim")], *([row.rstrip()] for row in rows)] if rows else []
