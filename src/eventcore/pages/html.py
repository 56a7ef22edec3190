"""Blocks as HTML. Every word from a game's file passes through `text`."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from eventcore import Match
from eventcore.output import visible
from eventcore.pages.blocks import Block, Callout, Exhibit, Heading, Items, Line, Span, Table


def render(blocks: Iterable[Block]) -> str:
    return "".join(map(_html, blocks))


def document(blocks: Sequence[Block]) -> str:
    """A whole page, made to be printed. It has no script, and its title is the first heading."""
    title = next(block.words for block in blocks if isinstance(block, Heading))
    return from_template("document", title=text(title), body="\n".join(map(_html, blocks)))


def text(words: object) -> str:
    return escape(visible(str(words)))


def span(classes: str, words: object) -> str:
    return f'<span class="{classes}">{text(words)}</span>'


def table(titles: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
    """The titles are text and the cells HTML."""
    head = "".join(f'<th scope="col">{text(title)}</th>' if title else "<td></td>" for title in titles)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for first, *cells in rows
    )
    return body and f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def board(drawing: str, match: Match) -> str:
    """The drawing, or else the game's picture as text, if it has either."""
    if drawing:
        return drawing
    picture = "\n".join(map(text, match.picture().split("\n")))
    return picture and f'<pre class="scrolls" tabindex="0">{picture}</pre>'


def from_template(path: str, **html: str) -> str:
    """PATH.html with its placeholders filled, and with PATH.css as the only style that it allows."""
    style = asset(f"{path}.css")
    return Template(asset(f"{path}.html")).substitute(html, style=style, style_hash=digest(style))


def asset(path: str) -> str:
    return files("eventcore.pages").joinpath("assets", path).read_text(encoding="utf-8")


def digest(source: str) -> str:
    """The hash by which a page's Content-Security-Policy allows its own style or script."""
    return b64encode(sha256(source.encode()).digest()).decode()


def _html(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level}>{text(block.words)}</h{block.level}>"
    if isinstance(block, Line):
        label = block.label and f"<b>{text(block.label)}:</b> "
        return f"<p>{label}{''.join(map(_span, block.spans))}</p>" if label or block.spans else ""
    if isinstance(block, Items):
        items = "".join(f"<li>{text(item)}</li>" for item in block.items)
        return items and f"{_html(Line(label=block.label))}<ul>{items}</ul>"
    if isinstance(block, Table):
        cells = table(block.titles, ([*map(text, row)] for row in block.rows))
        return cells and _html(Line(label=block.label)) + cells
    if isinstance(block, Callout):
        return f'<div class="callout {block.tone}">{render((block.lead, *block.details))}</div>'
    if isinstance(block, Exhibit):
        drawn = board(block.drawing or block.match.drawing(), block.match)
        standings = _html(block.standings)
        return (
            f'<div class="exhibit"><figure>{drawn or standings}<figcaption>{text(block.caption)}</figcaption>'
            f"</figure><div>{render(block.beside)}{drawn and standings}</div></div>"
        )
    lines = "".join(f"<p><bdi>{text(signer)}</bdi><span>Date</span></p>" for signer in block.signers)
    return f'<div class="signatures">{lines}</div>'


def _span(words: Span) -> str:
    if isinstance(words, str):
        return text(words)
    return f"<s>{text(words[0])}</s>" if words[1] == "struck" else span(words[1], words[0])
