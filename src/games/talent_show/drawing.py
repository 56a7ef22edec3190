"""The track, the market and each seat's cards and coins, as SVG."""

from collections.abc import Iterator
from functools import lru_cache, partial

from eventcore.game import Pile, Scene
from eventcore.output import seat_colours

from .. import _art as art
from .._art import INK, PAPER, WIDTH, aside, at, group, part, text
from .components import GOAL, CardKind, Icon
from .events import Recruit, WonRound
from .rules import cost, tied_with_the_winner
from .state import BOX, DECKS, DISCARDS, HANDS, MARKET, Show, Table, total

_GOLD = "#f6cf4f"
_COLUMNS, _PITCH, _ROW = 17, 24, 54
_TRACK_HEIGHT = 3 * _ROW + 8
_OFFER_HEIGHT, _SEAT_HEIGHT, _SEAT_GAP = 44, 62, 11
_HAND_X, _STAGE_X, _PILES_X = 140, 242, 350
_FILLS = {"reveal": "#cfe6ff", "trash": "#ffd9cf", None: PAPER}
_ICON_KEY = "For the leader: + coins, \u00d7 a removal"
_MEEPLE = "M0-9a3 3 0 0 1 2 5.5L8-1 7 1.5 3.5 1 7 8H2L0 4-2 8H-7L-3.5 1-7 1.5-8-1-2-3.5A3 3 0 0 1 0-9Z"


def drawing(scene: Scene[Table]) -> str:
    table, names = scene.state, scene.names
    show, colours = table.show, seat_colours(names)
    market, market_height = _market(scene, colours)
    top = _TRACK_HEIGHT + 28 + market_height + 18
    titles = (aside(_HAND_X + 1, top - 6, "Hand"), aside(_STAGE_X + 1, top - 6, "In play"))
    seats = [
        at(1, top + place * _SEAT_HEIGHT, _seat(scene, seat, colours[seat]))
        for place, seat in enumerate(show.clockwise)
    ]
    foot = top + len(seats) * _SEAT_HEIGHT + 6
    removed = " ".join(card or "?" for card in table.cards[BOX]) or "none"
    key = aside(WIDTH - 4, _TRACK_HEIGHT + 15, _ICON_KEY, "end") if show.icons else ""
    parts = [
        _track(tuple(each for each in show.icons if each[0] not in table.used_icons)),
        art.overlay(*_trails(scene, colours)),
        *_markers(table, colours),
        group(aside(4, _TRACK_HEIGHT + 20, "Market"), key),
        at(4, _TRACK_HEIGHT + 28, market),
        group(*titles),
        *seats,
        group(aside(4, foot, art.fitted(f"Removed: {removed}", 36))),
    ]
    title = " ".join(f"{name} is on {points}." for name, points in zip(names, table.points, strict=True))
    return art.svg(title, foot + 8, parts)


def _spot(space: int) -> tuple[int, int]:
    row, column = divmod(min(space, GOAL), _COLUMNS)
    return 18 + _PITCH * (_COLUMNS - 1 - column if row % 2 else column), 44 + row * _ROW


@lru_cache(maxsize=32)
def _track(unused: tuple[tuple[int, Icon], ...]) -> str:
    icons = dict(unused)
    road = "M{}".format(" ".join("{} {}".format(*_spot(space)) for space in (0, 16, 17, 33, 34, GOAL)))
    return group(
        f'<rect width="{WIDTH}" height="{_TRACK_HEIGHT}" rx="12" fill="#9a6fd8" fill-opacity=".17"/>',
        f'<path d="{road}" fill="none" stroke="#9a6fd8" stroke-opacity=".55" stroke-width="8"/>',
        *(part({"space": space}, _space(space, icons.get(space))) for space in range(GOAL + 1)),
    )


def _space(space: int, icon: Icon | None) -> str:
    x, y = _spot(space)
    if icon and icon.coins:
        gain = text(0, 4, art.fitted(f"+{icon.coins}", 2.1), f'fill="{INK}" font-size="11" font-weight="700"')
        meaning = f"<title>{space}: the leader gains {icon.coins} coins</title>"
        return at(x, y, meaning, f'<circle r="11.5" fill="{_GOLD}" stroke="{INK}"/>', gain)
    if icon:
        meaning = f"<title>{space}: the leader may remove a card</title>"
        card = f'<rect x="-9" y="-12" width="18" height="24" rx="3" fill="{_FILLS["trash"]}" stroke="{INK}"/>'
        return at(x, y, meaning, card, _cross(0, 0, 4))
    fill = _GOLD if space == GOAL else PAPER
    shape = f'<rect x="{x - 11}" y="{y - 11}" width="22" height="22" rx="5" fill="{fill}" stroke="#9a6fd8"/>'
    return shape + text(x, y + 4, space, f'fill="{INK}"' + ' font-weight="700"' * (space % 10 == 0))


def _cross(x: float, y: float, arm: float) -> str:
    strokes = f"M{x - arm:g} {y - arm:g}l{2 * arm:g} {2 * arm:g}m0 {-2 * arm:g}l{-2 * arm:g} {2 * arm:g}"
    return f'<path d="{strokes}" stroke="#b3261e" stroke-width="2"/>'


def _trails(scene: Scene[Table], colours: tuple[str, ...]) -> Iterator[str]:
    """For each marker that the last entry moved: a faint one where it stood, and the spaces on its way."""
    for seat, start in enumerate(scene.before.points if scene.before else ()):
        if (end := scene.state.points[seat]) != start:
            paint = f'fill="{colours[seat]}" fill-opacity=".3" stroke="{colours[seat]}" stroke-width="2.5"'
            frame = group(f'<rect x="-11" y="-11" width="22" height="22" rx="5" {paint}/>')
            way = range(start + 1, end + 1) if start < end else range(end, start)
            yield from (at(*_spot(space), frame) for space in way)
            x, y = _spot(start)
            yield at(x, y - 21, f'<g opacity=".4">{art.badge(seat, colours[seat])}</g>')


def _markers(table: Table, colours: tuple[str, ...]) -> Iterator[str]:
    """A pin for each seat. Heads that would cover each other lean aside."""
    spots = [_spot(points) for points in table.points]
    heads: dict[int, int] = {}
    for level in {y for _, y in spots}:
        row = sorted((x, seat) for seat, (x, y) in enumerate(spots) if y == level)
        least = 0
        for place, (x, seat) in enumerate(row):
            crowd = sum(other == x for other, _ in row[place + 1 :])
            heads[seat] = min(max(x - 10 * crowd, least, 12), WIDTH - 12 - 19 * (len(row) - place - 1))
            least = heads[seat] + 19
    for seat, (x, y) in enumerate(spots):
        yield at(
            x, y, group(f'<path d="M0-11L{heads[seat] - x}-29" stroke="currentColor" stroke-width="2"/>')
        )
    for seat, (_, y) in enumerate(spots):
        yield at(heads[seat], y - 29, group(art.badge(seat, colours[seat])))


def _market(scene: Scene[Table], colours: tuple[str, ...]) -> tuple[str, int]:
    """Every performer with its cost and the copies left, and the height that they take."""
    table = scene.state
    kinds, stock = table.show.kinds, table.cards[MARKET]
    on_sale = sorted((kind.value, card) for card, kind in kinds.items() if kind.cost is not None)
    named = any(len(card) > 3 for _, card in on_sale)
    columns, offers = 3 if named else 6, []
    for place, (_, card) in enumerate(on_sale):
        left = stock.count(card) if table.cards.followed else "?"
        price = art.fitted(str(cost(table, card)), 6 if named else 2.1)
        count = f"\u00d7{left}" + (f" {art.fitted(card, 6)}" if len(card) > 3 else "")
        offer = (_card(table.show, card), _coin(37, 10, price), group(aside(32, 32, count)))
        row, column = divmod(place, columns)
        faded = f'<g opacity="{1 if left else 0.35}">{"".join(offer)}</g>'
        shown = part({"pile": "market", "card": card, "move": "recruit"}, faded)
        if scene.seat is not None and scene.move == Recruit(card):
            shown = _glow(art.CARD_WIDTH, art.FAULT if scene.fault else colours[scene.seat]) + shown
        offers.append(at(column * (WIDTH // columns), row * _OFFER_HEIGHT, shown))
    return "".join(offers), -(-len(on_sale) // columns) * _OFFER_HEIGHT


def _glow(width: float, colour: str) -> str:
    """What lies behind cards to light them."""
    return group(f'<rect x="-3.5" y="-3.5" width="{width + 7:g}" height="43" rx="7" fill="{colour}"/>')


@lru_cache(maxsize=256)
def _coin(x: int, y: int, amount: object) -> str:
    disc = f'<circle cx="{x}" cy="{y}" r="5.5" fill="{_GOLD}" stroke="#9c7410"/>'
    return group(disc) + group(text(x + 9, y + 4, amount, 'text-anchor="start" font-weight="700"'))


def _card(show: Show, card: str) -> str:
    return _face(card, show.kinds[card])


@lru_cache(maxsize=256)
def _face(card: str, kind: CardKind) -> str:
    """The card's name if that is short, and else its value."""
    face = card if len(card) <= 3 else f"{kind.value}{'+' * (kind.ability == 'reveal')}"
    if kind.ability == "trash":
        return art.card(card, art.numeral(face, 19) + _cross(13.5, 28, 2.5), _FILLS["trash"])
    return art.card(card, art.numeral(face), _FILLS[kind.ability])


def _card_in_hand(show: Show, card: str) -> str:
    return part({"pile": "hand", "card": card, "move": "perform"}, _card(show, card))


def _count(table: Table, pile: Pile) -> int | str:
    return table.cards.size(pile) if table.cards.followed else "?"


def _seat(scene: Scene[Table], seat: int, colour: str) -> str:
    table, points = scene.state, scene.state.points[seat]
    standing = "has left" if seat in table.left else f"{points} point{'s' * (points != 1)}"
    hand = art.fan(table.cards[HANDS[seat]], partial(_card_in_hand, table.show), 87)
    parts = [
        group(art.tile(WIDTH - 2, _SEAT_HEIGHT - _SEAT_GAP, ringed=seat in (*scene.to_move, *scene.winners))),
        art.nameplate(seat, scene.names, colour, 84),
        group(aside(9, 43, "wins!" if seat in scene.winners else standing)),
        "" if seat == table.show.olaf else _coin(88, 39, table.coins[seat]),
        at(_HAND_X, 7.5, part({"mover": seat}, hand)),
        group(aside(_PILES_X, 24, f"deck {_count(table, DECKS[seat])}")),
        group(aside(_PILES_X, 40, f"discard {_count(table, DISCARDS[seat])}")),
        at(_HAND_X - 24, 0, art.role(scene, seat, colour)),
        *_act(scene, seat),
    ]
    if seat == table.meeple:
        parts.append(at(125, 17, f'<title>Holds the meeple</title><path d="{_MEEPLE}"/>'))
    return part({"seat": seat}, *parts)


def _act(scene: Scene[Table], seat: int) -> Iterator[str]:
    """What a seat has performed stays in sight until the round is over. The winning cards are lit."""
    table = scene.state
    if not (acts := table.acts[seat]):
        return
    # Olaf's winning card may end the game before anybody is asked for a reward.
    decided = table.phase != "perform" or any(isinstance(each, WonRound) for each in scene.events)
    wins, width = decided and seat == table.meeple, min(30 * len(acts) - 3, 66)
    cards = art.fan(acts, partial(_card, table.show), 66)
    added = aside(width + 6, 22, f"= {total(table, seat)}") if len(acts) > 1 else ""
    shown = f'<g opacity="{0.5 if decided and not wins else 1}">{cards}</g>'
    yield at(_STAGE_X, 7.5, _glow(width, _GOLD) if wins else "", shown, group(added))
    if wins:
        won = "wins the tie" if tied_with_the_winner(table) else "wins the round"
        yield at(WIDTH - 10, 0, art.tab(won, _GOLD))
