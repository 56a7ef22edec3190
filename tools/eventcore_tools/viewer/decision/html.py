"""A document as one page, made to be printed. It has no script."""

from collections.abc import Iterable

from eventcore_tools.viewer import markup
from eventcore_tools.viewer.decision.blocks import Block, Exhibit, Heading, Items, Line
from eventcore_tools.viewer.markup import text
from eventcore_tools.viewer.page import from_template


def as_html(blocks: Iterable[Block]) -> str:
    blocks = list(blocks)
    title = next(block.words for block in blocks if isinstance(block, Heading))
    return from_template("decision", title=text(title), body="\n".join(map(_html, blocks)))


def _html(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level}>{text(block.words)}</h{block.level}>"
    if isinstance(block, Line):
        words = f"<s>{text(block.words)}</s>" if block.struck else text(block.words)
        return f"<p>{_label(block.label)}{words}</p>"
    if isinstance(block, Items):
        items = "".join(f"<li>{text(item)}</li>" for item in block.items)
        return f"{block.label and f'<p>{_label(block.label)}</p>'}<ul>{items}</ul>"
    if isinstance(block, Exhibit):
        titles, *rows = block.standings or [[]]
        table = markup.table(titles, ([*map(text, row)] for row in rows)) if rows else ""
        board = markup.board(block.match.drawing(), block.match)
        return (
            f'<div class="exhibit"><figure>{board or table}<figcaption>{text(block.caption)}</figcaption>'
            f"</figure><div>{''.join(map(_html, block.beside))}{board and table}</div></div>"
        )
    lines = "".join(f"<p><bdi>{text(signer)}</bdi><span>Date</span></p>" for signer in block.signers)
    return f'<div class="signatures">{lines}</div>'


def _label(label: str) -> str:
    return label and f"<b>{text(label)}:</b> "
