"""The track, the hedgehogs, the hands and the last move, as SVG."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import pairwise
from math import hypot

from msgspec import Struct

from eventcore.game import Scene
from eventcore.output import seat_colours

from .. import _art as art
from .._art import FAULT, INK, PAPER, WIDTH, at, group, part, text
from .board import Board
from .components import POP_CARD, is_refill, value
from .events import Pop, Walk
from .layout import Layout, Spot, lay_out
from .rules import REACH
from .state import DECK, DISCARD, HANDS, Hedgehog, Table
from .workings import ways_taken

_STATION = "#8fdcd6"
_ALLOWED = "#1c8a4d"
_TILE_WIDTH, _TILE_HEIGHT, _GAP = 203, 64, 10
_BURST = "M0-11 3-5 9-8 6-1 11 3 4 4 4 11-1 6-7 10-6 3-11 0-5-3-7-9-2-6Z"
_SPINES = "M9 0H-12l-3-5 3-1-3-5h4l-1-6 5 2 1-6 4 4 3-5 2 5 5-2-1 5 4 1-2 4Z"


class _Track(Struct, frozen=True):
    """`roads` has the outline of the road between each two points that are next to each other."""

    layout: Layout
    roads: dict[tuple[Spot, Spot], str]
    ground: str
    spaces: str


def drawing(scene: Scene[Table]) -> str:
    table, names, track = scene.state, scene.names, _track(scene.state.race.board)
    layout = track.layout
    colours = seat_colours(names)
    players = [
        at(
            2 + seat % 2 * (_TILE_WIDTH + _GAP),
            layout.height + _GAP + seat // 2 * (_TILE_HEIGHT + _GAP),
            _player(scene, seat, colours[seat]),
        )
        for seat in range(len(names))
    ]
    foot = layout.height + (len(names) + 1) // 2 * (_TILE_HEIGHT + _GAP) + 18
    piles = f"Deck {table.cards.size(DECK)} \u00b7 Discard pile {table.cards.size(DISCARD)}"
    piles = piles if table.cards.followed else "Cards are not followed"
    swatch = f'<rect y="-11" width="14" height="14" rx="2" fill="{_STATION}" stroke="{INK}"/>'
    key = at(4, foot, swatch, art.aside(20, 0, "Filling station"))
    way = taken[0].spaces if (taken := ways_taken(scene)) else ()
    trail = "" if scene.seat is None else _trail(track, way, colours[scene.seat])
    parts = [
        *(track.ground, trail, track.spaces),
        art.overlay(*_ghosts(scene, layout, colours)),
        *_hedgehogs(table, layout, colours),
        *players,
        art.overlay(*_marks(scene, way, layout, colours)),
        key,
    ]
    title = " ".join(
        f"{names[seat]} is on {each.space} {'with' if each.has_balloon else 'without'} a balloon."
        for seat, each in _on_the_board(table)
    )
    return art.svg(title, foot + 8, [*parts, group(art.aside(WIDTH - 4, foot, piles, "end"))])


@lru_cache(maxsize=8)
def _track(board: Board) -> _Track:
    half = max(map(_half_width, board.spaces))
    margin = 49 if half <= 22 else half + 38
    layout = lay_out(board, 8 if half <= 22 else (WIDTH - 2 * margin) // (2 * half + 10) + 1, margin)
    roads = dict(_roads(layout))
    arrows = "".join(arrow for road in layout.roads for arrow in _direction_signs(road))
    kinds = dict.fromkeys(board.stations, "station") | {board.finish: "finish"}
    spaces = (_space(spot, name, kinds.get(name, "")) for name, spot in layout.spaces.items())
    ground = group(
        f'<rect width="{WIDTH}" height="{layout.height}" rx="12" fill="#63b25f" fill-opacity=".17"/>',
        f'<path d="{"".join(roads.values())}" fill="none" stroke="#c9a263" stroke-opacity=".6" '
        'stroke-width="12"/>',
        f'<path d="{arrows}" fill="none" stroke="currentColor" stroke-opacity=".55" stroke-width="1.5"/>',
    )
    flag = _flag(layout.spaces[board.finish], _half_width(board.finish))
    return _Track(layout, roads, ground, group(*spaces, flag))


def _trail(track: _Track, way: tuple[str, ...], colour: str) -> str:
    """The road that was walked, and a halo round each of its spaces."""
    spots, stretches = [track.layout.spaces[space] for space in way], list[str]()
    for pair in dict.fromkeys(map(frozenset, pairwise(spots))):
        between = [_between(road, pair) for road in track.layout.roads if pair.issubset(road)]
        shortest = min(between, key=len)
        stretches += (track.roads[step] for step in pairwise(shortest))
    halos = "".join(f"M{spot.x} {spot.y}h.1" for spot in spots)
    return group(
        f'<path d="{"".join(stretches)}" fill="none" stroke="{colour}" stroke-width="12"/>',
        f'<path d="{halos}" stroke="{colour}" stroke-width="33"/>',
    )


def _between(road: list[Spot], ends: frozenset[Spot]) -> list[Spot]:
    first, last = sorted(map(road.index, ends))
    return road[first : last + 1]


def _roads(layout: Layout) -> Iterator[tuple[tuple[Spot, Spot], str]]:
    bends: defaultdict[int, list[tuple[Spot, Spot]]] = defaultdict(list)
    for a, b in (step for road in layout.roads for step in pairwise(road)):
        x, y = (a.x + b.x) // 2, (a.y + b.y) // 2
        if a.row == b.row:
            line = f"H{b.x}" if a.y == b.y else f"C{x} {a.y} {x} {b.y} {b.x} {b.y}"
            yield (a, b), f"M{a.x} {a.y}{line}"
        elif a.x == b.x:
            bends[a.row].append((a, b))
        else:
            yield (a, b), f"M{a.x} {a.y}C{a.x} {y} {b.x} {y} {b.x} {b.y}"
    for nest in bends.values():
        for depth, (a, b) in enumerate(sorted(nest, key=lambda bend: (bend[0].y, -bend[1].y))):
            yield (a, b), _bend(a, b, 10 + depth * min(16, 28 // (len(nest) - 1)) if len(nest) > 1 else 20)


def _bend(a: Spot, b: Spot, inset: int) -> str:
    """The way down to the next row, `inset` from the edge of the page."""
    x = WIDTH - inset if a.heading > 0 else inset
    radius = min(28, abs(x - a.x), (b.y - a.y) // 2)
    corner = x - a.heading * radius
    return f"M{a.x} {a.y}H{corner}Q{x} {a.y} {x} {a.y + radius}V{b.y - radius}Q{x} {b.y} {corner} {b.y}H{b.x}"


def _direction_signs(points: list[Spot]) -> Iterator[str]:
    for a, b in pairwise(points):
        if a.y == b.y:
            yield f"M{(a.x + b.x) // 2 - a.heading} {a.y - 3}l{3 * a.heading} 3 {-3 * a.heading} 3"


def _label(space: str) -> str:
    return art.fitted(space, 6)


def _half_width(space: str) -> int:
    return max(13, round(art.ems(_label(space)) * 6) + 3)


def _space(spot: Spot, name: str, kind: str) -> str:
    """A filling station differs in shape as well as in colour."""
    half, label = _half_width(name), _label(name)
    fill, corner = {"station": (_STATION, 3), "finish": ("#ffd966", 13)}.get(kind, (PAPER, 13))
    box = f'x="{spot.x - half}" y="{spot.y - 13}" width="{2 * half}" height="26" rx="{corner}"'
    shape = f'<rect {box} fill="{fill}" stroke="{INK}" stroke-opacity="{0.9 if kind else 0.4}"/>'
    shape += text(spot.x, spot.y + 4, label, f'fill="{INK}"')
    title = "" if label == name else f"<title>{escape(name)}</title>"
    return part({"space": name, "move": "walk", "to": name}, title, shape)


def _flag(spot: Spot, beside: int) -> str:
    x = min(max(spot.x + spot.heading * (beside + 6) - 9 * (spot.heading < 0), 4), WIDTH - 22)
    return at(
        x,
        spot.y - 30,
        '<path d="M0 0V26" stroke="currentColor" stroke-width="1.5"/>',
        f'<path d="M0 0h18v12H0Z" fill="{PAPER}" stroke="{INK}"/>',
        f'<path d="M0 0h6v12h6V0h6v6H0Z" fill="{INK}"/>',
    )


def _on_the_board(table: Table) -> list[tuple[int, Hedgehog]]:
    return [(seat, each) for seat, each in enumerate(table.hedgehogs) if seat not in table.left]


def _hedgehogs(table: Table, layout: Layout, colours: tuple[str, ...]) -> Iterator[str]:
    """Those that share a space stand shoulder to shoulder. One without a balloon faces back."""
    for seat, hedgehog in _on_the_board(table):
        spot = layout.spaces[hedgehog.space]
        crowd = [other for other, each in _on_the_board(table) if each.space == hedgehog.space]
        x = spot.x + (crowd.index(seat) - (len(crowd) - 1) / 2) * 21
        facing = spot.heading if hedgehog.has_balloon else -spot.heading
        figure = _hedgehog(seat, colours[seat], facing, hedgehog.has_balloon)
        yield at(x, spot.y - 13, part(_target(seat), figure))


def _ghosts(scene: Scene[Table], layout: Layout, colours: tuple[str, ...]) -> Iterator[str]:
    """A faint hedgehog where one stood before the last entry."""
    for seat, hedgehog in _on_the_board(scene.before) if scene.before else ():
        if hedgehog.space != scene.state.hedgehogs[seat].space or seat in scene.state.left:
            spot = layout.spaces[hedgehog.space]
            facing = spot.heading if hedgehog.has_balloon else -spot.heading
            figure = _hedgehog(seat, colours[seat], facing, hedgehog.has_balloon)
            yield at(spot.x, spot.y - 13, f'<g opacity=".3">{figure}</g>')


def _marks(
    scene: Scene[Table], way: tuple[str, ...], layout: Layout, colours: tuple[str, ...]
) -> Iterator[str]:
    """What a move leaves on the track: the steps of its way, a pop, or a miscount."""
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
    if way:
        yield from _step_numbers(way, layout, colours[seat])
    elif isinstance(move, Walk):
        for space in REACH[before.race, before.hedgehogs[seat]][move.card].ends if scene.fault else ():
            yield _pill(layout.spaces[space], "allowed", _ALLOWED, PAPER)
        yield _arrow(origins[seat], ends[seat], colour)
    elif isinstance(move, Pop) and move.target is not None:
        yield _arrow(origins[seat], origins[move.target], colour)
        yield _pill(origins[move.target], "pop!", colour, PAPER if scene.fault else INK, below=-48)
    if scene.fault and seat not in scene.state.left:
        yield at(ends[seat].x - 17, ends[seat].y - 36, art.WARNING)


def _step_numbers(way: tuple[str, ...], layout: Layout, colour: str) -> Iterator[str]:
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


def _target(seat: int) -> dict[str, object]:
    return {"seat": seat, "move": "pop", "target": seat}


def _hedgehog(seat: int, colour: str, facing: int, has_balloon: bool) -> str:
    string = '<path d="M4-18q3-5 2-10" fill="none" stroke="currentColor"/>'
    burst = f'<path d="{_BURST}" transform="translate(6-33)scale(.6)" fill="none" stroke="currentColor"/>'
    return (
        f'<g transform="scale({facing} 1)" stroke="{INK}">{string}'
        f"{_balloon(6, -36, colour) if has_balloon else burst}"
        f'<path d="M7-12q6 3 11 8Q14 0 6 0Z" fill="#f7e3c3"/><path d="{_SPINES}" fill="{colour}"/>'
        f'<path d="M12-6h.1M18-4h.1" stroke-width="2.4"/></g>'
    ) + group(text(-facing, -3, seat + 1, f'fill="{INK}" font-weight="700" font-size="13"'))


def _balloon(x: float, y: float, colour: str) -> str:
    return (
        f'<path d="M{x:g} {y + 8:g}c-11-5-8-17 0-17s11 12 0 17l2 2h-4Z" fill="{colour}" stroke="{INK}"/>'
        f'<path d="M{x - 4:g} {y - 2:g}q0-3 3-4" fill="none" stroke="#fff" stroke-width="1.3"/>'
    )


def _player(scene: Scene[Table], seat: int, colour: str) -> str:
    table, hedgehog = scene.state, scene.state.hedgehogs[seat]
    state = "wins!" if seat in scene.winners else "has a balloon" if hedgehog.has_balloon else "no balloon"
    place = f"on {art.fitted(hedgehog.space, 6.5)}"
    if seat in table.left:
        place, state = "has left", "wins!" * (seat in scene.winners)
    return part(
        _target(seat),
        group(art.tile(_TILE_WIDTH, _TILE_HEIGHT, ringed=seat in (*scene.to_move, *scene.winners))),
        art.nameplate(seat, scene.names, colour, 76),
        group(art.aside(9, 41, place)),
        group(art.aside(9, 56, state)),
        at(110, 14, part({"mover": seat}, art.fan(table.cards[HANDS[seat]], _card_in_hand, 87))),
        at(_TILE_WIDTH - 8, 0, art.role(scene, seat, colour)),
    )


@lru_cache(maxsize=256)
def _card_in_hand(card: str) -> str:
    return part({"pile": "hand", "card": card, "move": "pop" if card == POP_CARD else "walk"}, _card(card))


def _card(card: str) -> str:
    if card == POP_CARD:
        burst = f'<path d="{_BURST}" transform="translate(13.5 13)scale(.8)" fill="#e2483d"/>'
        return art.card(card, burst + art.numeral(card, 31, 11), "#ffe0d6")
    if is_refill(card):
        return art.card(card, _balloon(13.5, 12, PAPER) + art.numeral(str(value(card)), 33, 12), _STATION)
    return art.card(card, art.numeral(card))
