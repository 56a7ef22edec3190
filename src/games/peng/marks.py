"""What a move leaves on the drawn track: the way that was walked, a pop, or a miscount."""

from collections import defaultdict
from collections.abc import Iterator
from math import hypot

from eventcore.game import Scene

from .. import _art as art
from .._art import FAULT, INK, PAPER, at, text
from .events import Pop, Walk
from .layout import Layout, Spot
from .routes import ROUTES
from .state import Table
from .workings import Way, ways_taken

_ALLOWED = "#1c8a4d"


def way_of(scene: Scene[Table]) -> Way:
    """The spaces that the move passed, from its first. There are none if no way leads where it ended."""
    if scene.before is None or scene.seat is None or not isinstance(scene.move, Walk):
        return ()
    return next(iter(ways_taken(scene.before, scene.seat, scene.move)), ())


def over_the_track(scene: Scene[Table], layout: Layout, colours: tuple[str, ...]) -> Iterator[str]:
    before, seat, move = scene.before, scene.seat, scene.move
    if before is None:
        return
    origins = [layout.spaces[each.space] for each in before.hedgehogs]
    ends = [layout.spaces[each.space] for each in scene.state.hedgehogs]
    if seat is None:
        # A judge has corrected the position.
        yield from (_arrow(a, b, "currentColor") for a, b in zip(origins, ends, strict=True) if a != b)
        return
    colour = FAULT if scene.fault else colours[seat]
    if way := way_of(scene):
        yield from _counted(way, layout, colours[seat])
    elif isinstance(move, Walk):
        for space in ROUTES[before.race, before.hedgehogs[seat]][move.card].ends if scene.fault else ():
            yield _pill(layout.spaces[space], "allowed", _ALLOWED, PAPER)
        yield _arrow(origins[seat], ends[seat], colour)
    elif isinstance(move, Pop) and move.target is not None:
        yield _arrow(origins[seat], origins[move.target], colour)
        yield _pill(origins[move.target], "pop!", colour, PAPER if scene.fault else INK, below=-48)
    if scene.fault and seat not in scene.state.left:
        yield at(ends[seat].x - 17, ends[seat].y - 36, art.WARNING)


def _counted(way: Way, layout: Layout, colour: str) -> Iterator[str]:
    """The number of each step under its space. A space on the way back and on the way out has two."""
    steps: defaultdict[str, list[str]] = defaultdict(list)
    for step, space in enumerate(way[1:], 1):
        steps[space].append(str(step))
    return (_pill(layout.spaces[space], ", ".join(each), colour, INK) for space, each in steps.items())


def _pill(spot: Spot, words: str, fill: str, ink: str, below: int = 17) -> str:
    half = max(7, round(art.ems(words) * 5.5) + 3)
    box = f'<rect x="{-half}" y="-7" width="{2 * half}" height="14" rx="7" fill="{fill}" stroke="{INK}"/>'
    return at(
        spot.x, spot.y + below, box, text(0, 4, words, f'fill="{ink}" font-size="11" font-weight="700"')
    )


def _arrow(a: Spot, b: Spot, colour: str) -> str:
    """A dashed bow from one space to another, which keeps clear of both."""
    if not (length := hypot(b.x - a.x, b.y - a.y)):
        return ""
    across, down = (b.x - a.x) / length, (b.y - a.y) / length
    # The bow hangs below the straight line, where no hedgehog stands.
    sag = 46 if across >= 0 else -46
    x, y = (a.x + b.x) / 2 - down * sag, (a.y + b.y) / 2 + across * sag

    def towards_the_bow(spot: Spot, distance: int, aside: int = 0) -> str:
        far = hypot(x - spot.x, y - spot.y)
        dx, dy = (x - spot.x) / far, (y - spot.y) / far
        return f"{spot.x + dx * distance - dy * aside:.0f} {spot.y + dy * distance + dx * aside:.0f}"

    bow = f"M{towards_the_bow(a, 15)}Q{x:.0f} {y:.0f} {towards_the_bow(b, 22)}"
    head = f"M{towards_the_bow(b, 14)}L{towards_the_bow(b, 26, 6)} {towards_the_bow(b, 26, -6)}Z"
    return art.group(
        f'<path d="{bow}" fill="none" stroke="{colour}" stroke-width="3" stroke-dasharray="5 6"/>',
        f'<path d="{head}" fill="{colour}"/>',
    )
