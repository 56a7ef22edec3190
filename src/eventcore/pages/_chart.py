"""The chart of the race."""

from collections.abc import Mapping, Sequence

from eventcore.output import seat_colours
from eventcore.pages.html import text

_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 388, 14, 124
_DASHES = ("none", "7 3", "2 3", "8 3 2 3")
_BADGE_HEIGHT = 17


def race_chart(
    names: Sequence[str],
    progress: Sequence[Sequence[float]],
    marked: Mapping[int, str],
    taken_back: Sequence[tuple[int, int]],
) -> str:
    """A line for each seat, given each step's progress by seat.

    A `marked` step gets a tick of that class, and each stretch that was `taken_back` is veiled.
    """
    last = len(progress) - 1
    xs = [round(_LEFT + (_RIGHT - _LEFT) * step / max(last, 1), 1) for step in range(last + 1)]
    ys = [
        [round(_BOTTOM - (_BOTTOM - _TOP) * min(max(each, 0), 1)) for each in series]
        for series in zip(*progress, strict=True)
    ]
    colours, ends = seat_colours(names), _moved_apart([series[-1] for series in ys])
    lines = "".join(
        f'<path class="line" d="{_line_path(xs, series)}" stroke="{colours[seat]}" '
        f'stroke-dasharray="{_DASHES[seat % len(_DASHES)]}"/>'
        f'<circle cx="{_RIGHT + 14}" cy="{ends[seat]}" r="8" fill="{colours[seat]}"/>'
        f'<text class="number" x="{_RIGHT + 14}" y="{ends[seat] + 4}">{seat + 1}</text>'
        for seat, series in enumerate(ys)
    )
    ticks = "".join(
        f'<path class="tick {kind}" d="M{xs[step]:g} {_BOTTOM + 1}l4 7h-8Z"/>'
        for step, kind in marked.items()
    )
    veils = "".join(_veil(xs[first - 1], xs[last + 1]) for first, last in taken_back)
    swatch = _veil(_LEFT, _LEFT + 16, _BOTTOM + 12, 11)
    key = f'{swatch}<text x="{_LEFT + 21}" y="{_BOTTOM + 21}">taken back</text>'
    summary = ", ".join(f"{name} {each:.0%}" for name, each in zip(names, progress[-1], strict=True))
    return (
        f'<svg viewBox="0 0 420 {max(_BOTTOM + 24, max(ends) + _BADGE_HEIGHT)}" role="img" '
        f'aria-label="Progress move by move. At the end: {text(summary)}.">'
        f'<path class="grid" d="M{_LEFT} {_TOP}H{_RIGHT}M{_LEFT} {(_TOP + _BOTTOM) // 2}H{_RIGHT}'
        f'M{_LEFT} {_BOTTOM}H{_RIGHT}"/>'
        f'<text x="2" y="{_TOP + 4}">finish</text><text x="2" y="{_BOTTOM + 4}">start</text>'
        f'<text x="{_RIGHT}" y="{_BOTTOM + 21}" text-anchor="end">move {last}</text>'
        f"{lines}{veils}{veils and key}{ticks}"
        f'<rect class="plot" x="{_LEFT}" width="{_RIGHT - _LEFT}" height="{_BOTTOM + 10}"/>'
        f'<path class="cursor" d="M{_LEFT} {_TOP - 8}V{_BOTTOM}"/></svg>'
    )


def _veil(left: float, right: float, top: int = _TOP - 6, height: int = _BOTTOM - _TOP + 8) -> str:
    return f'<rect class="veil" x="{left:g}" y="{top}" width="{right - left:.1f}" height="{height}"/>'


def _line_path(xs: list[float], ys: list[int]) -> str:
    turns = (f"H{xs[n - 1]:g}L{xs[n]:g} {ys[n]}" for n in range(1, len(ys)) if ys[n] != ys[n - 1])
    return f"M{xs[0]:g} {ys[0]}{''.join(turns)}H{_RIGHT}"


def _moved_apart(ys: list[int]) -> list[int]:
    """The same heights, moved apart so that no badge covers another."""
    spread, least = list(ys), _TOP
    for place, seat in enumerate(sorted(range(len(ys)), key=ys.__getitem__)):
        spread[seat] = max(min(ys[seat], _BOTTOM - _BADGE_HEIGHT * (len(ys) - place - 1)), least)
        least = spread[seat] + _BADGE_HEIGHT
    return spread
