"""The shapes that the games draw with.

Lines and text on the table use `currentColor`, so a drawing suits a light page and a dark one. Each part
that can change is a `<g>` of its own, which lets a page store once what many positions share.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any
from unicodedata import combining, east_asian_width

from eventcore.game import Scene

# Narrow enough that text of size 12 can be read on a phone.
WIDTH = 420
INK = "#23201c"
PAPER = "#fffaf0"
FAULT = "#c62a20"
CARD_WIDTH = 27
WARNING = (
    f'<path d="M0-10 11 9H-11Z" fill="{FAULT}" stroke="{PAPER}" stroke-width="1.5"/>'
    f'<path d="M0-3V2M0 5.7v.1" stroke="{PAPER}" stroke-width="2.4"/>'
)


def svg(title: str, height: float, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:g}" role="img" font-size="12" '
        'font-family="system-ui,Arial,sans-serif" fill="currentColor" text-anchor="middle" '
        f'stroke-linejoin="round" stroke-linecap="round"><title>{escape(title)}</title>{"".join(parts)}</svg>'
    )


def at(x: float, y: float, *parts: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{"".join(parts)}</g>'


def group(*parts: str) -> str:
    return f"<g>{''.join(parts)}</g>"


def part(data: Mapping[str, object], *parts: str) -> str:
    """A group with `data-` attributes, which say what it shows and which moves a click on it may mean.

    `move` has the types of those moves, and an attribute that is named like a member of one gives its value.
    """
    attributes = "".join(f' data-{name}="{escape(str(value))}"' for name, value in data.items())
    return f"<g{attributes}>{''.join(parts)}</g>"


def overlay(*parts: str) -> str:
    """What lies over other parts, and lets a click through to them."""
    return f'<g pointer-events="none">{"".join(parts)}</g>'


def text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{style and " "}{style}>{escape(str(words))}</text>'


def aside(x: float, y: float, words: str, anchor: str = "start") -> str:
    return text(x, y, words, f'text-anchor="{anchor}" opacity=".75"')


def ems(words: str) -> float:
    """About how wide the words are set, in multiples of the font's size."""
    return sum(map(_em, words))


def _em(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "MWmw@%":
        return 1.05
    return 0 if combining(letter) else 0.4 if letter in "fijlrtI .,'" else 0.78 if letter.isupper() else 0.66


@lru_cache(maxsize=1024)
def fitted(words: str, room: float) -> str:
    """The words, with their middle left out if they are wider than `room` ems."""
    short, keep = words, len(words)
    while keep > 2 and ems(short) > room:
        keep -= 1
        short = f"{words[: keep - keep // 3]}\u2026{words[len(words) - keep // 3 :]}"
    return short


def fitted_apart(name: str, names: Sequence[str], room: float) -> str:
    """Like `fitted`, but where another name would look the same, it shows the part in which they differ."""
    short = fitted(name, room)
    alike = [other for other in names if other != name and fitted(other, room) == short]
    if not alike:
        return short
    differs_at = max(at for at in range(len(name) + 1) for other in alike if other[:at] == name[:at])
    word = name.rfind(" ", 0, differs_at) + 1
    start = word if differs_at - word < 3 else differs_at - 1
    end = len(name)
    while end > differs_at + 1 and ems(name[start:end]) > room - 1.4:
        end -= 1
    return "\u2026" * (start > 0) + name[start:end] + "\u2026" * (end < len(name))


def tab(words: str, fill: str, ink: str = INK) -> str:
    """A small label that straddles the top edge of a tile, and ends at the origin."""
    width = round(ems(words) * 11) + 10
    box = f'<rect x="{-width}" y="-6" width="{width}" height="14" rx="7" fill="{fill}" stroke="{INK}"/>'
    return box + text(-width / 2, 4.5, words, f'fill="{ink}" font-size="11" font-weight="700"')


def role(scene: Scene[Any], seat: int, colour: str) -> str:
    """A tab for the seat that has just moved, or else is to move."""
    if seat == scene.seat and scene.fault:
        return tab("fault", FAULT, PAPER)
    if seat == scene.seat and scene.move is not None:
        return tab("moved", colour)
    return tab("to move", PAPER) if seat in scene.to_move else ""


def tile(width: float, height: float, *, ringed: bool = False) -> str:
    ring = ' stroke="currentColor" stroke-width="1.5"' if ringed else ""
    return f'<rect width="{width:g}" height="{height:g}" rx="10" fill-opacity=".06"{ring}/>'


def badge(seat: int, colour: str) -> str:
    """A seat's number on its colour, around the origin."""
    number = text(0, 4, seat + 1, f'fill="{INK}" font-weight="700"')
    return f'<circle r="9" fill="{colour}" stroke="{INK}"/>{number}'


def nameplate(seat: int, names: Sequence[str], colour: str, room: float) -> str:
    """The badge and the name, at the top left of a tile. The name has `room` units."""
    short = fitted_apart(names[seat], names, room / 14.5)
    label = text(32, 22, short, 'text-anchor="start" font-size="13" font-weight="700"')
    return group(f"<title>{escape(names[seat])}</title>", label, at(17, 17, badge(seat, colour)))


def card(name: str, face: str, fill: str = PAPER) -> str:
    """A card with its top left corner at the origin."""
    blank = f'<rect width="{CARD_WIDTH}" height="36" rx="4" fill="{fill}" stroke="{INK}"/>'
    return f'<g fill="{INK}" font-weight="700"><title>{escape(name)}</title>{blank}{face}</g>'


def numeral(words: str, y: float = 24, size: int = 17) -> str:
    return text(CARD_WIDTH / 2, y, words, f'font-size="{min(size, int(21 / ems(words)))}"')


_BACK = card("unseen", text(CARD_WIDTH / 2, 24, "?", f'font-size="17" fill="{PAPER}"'), "#59667f")


def fan(cards: Sequence[str | None], draw: Callable[[str], str], room: float) -> str:
    """Cards side by side, overlapping if they must to fit the room. An unseen one lies face down."""
    pitch = min(CARD_WIDTH + 3, (room - CARD_WIDTH) / max(len(cards) - 1, 1))
    return "".join(
        at(round(place * pitch, 1), 0, _BACK if name is None else draw(name))
        for place, name in enumerate(cards)
    )
