"""The four hands round the table, the trick on it and the auction below, as SVG."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from eventcore.game import Scene, Seat
from eventcore.output import seat_colours

from .. import _art as art
from .._art import FAULT, INK, PAPER, WIDTH, aside, at, group, part, text
from .components import COMPASS, DOUBLED, EAST, HEIGHT, NORTH, PASS, SEATS, SOUTH, SUITS, WEST, in_order, side
from .events import Call, CardPlay
from .notation import IN_PRINT
from .picture import COLUMNS, auction_rows, conditions, in_sight, on_the_table, result
from .rules import hand_of
from .state import HANDS, PLAYED, Table

_RED, _GOLD, _BAIZE, _BACK, _SPENT = "#c0261d", "#f6cf4f", "#2c7350", "#59667f", "#dedad1"
# The suits' signs, 10 units across. They are outlines, as a phone may set the characters as emoji.
_PIPS = {
    "S": "M0-5.5C-2-2.5-5-1-5 1.5A2.4 2.4 0 0 0-.6 2.8L-1.8 5.5H1.8L.6 2.8A2.4 2.4 0 0 0 5 1.5"
    "C5-1 2-2.5 0-5.5Z",
    "H": "M0 5C-2 2-5 .3-5-2.2A2.55 2.55 0 0 1 0-2.8A2.55 2.55 0 0 1 5-2.2C5 .3 2 2 0 5Z",
    "D": "M0-5.5Q2-2.2 4.4 0Q2 2.2 0 5.5Q-2 2.2-4.4 0Q-2-2.2 0-5.5Z",
    "C": "M-1.5-.9A2.5 2.5 0 1 1 1.5-.9A2.5 2.5 0 1 1 .6 2.4L1.8 5.5H-1.8L-.6 2.4A2.5 2.5 0 1 1-1.5-.9Z",
}
_PROOF = "#a8dcff"
_CARD_WIDTH, _CARD_HEIGHT = 28, 38
_LONG, _SHORT, _GAP = 78, 138, 8
_TOP = 8
_MIDDLE, _MIDDLE_HEIGHT = _TOP + _LONG + _GAP, 190
_FELT = WIDTH - 2 * (_SHORT + _GAP) - 2
_FOOT = _MIDDLE + _MIDDLE_HEIGHT + _GAP + _LONG + _GAP
_CALL_WIDTH, _CALL_HEIGHT, _LEAST_ROWS = 52, 21, 4
# Where each hand's card lies, from the middle of the table.
_PLACES = {NORTH: (0, -44), EAST: (35, 0), SOUTH: (0, 44), WEST: (-35, 0)}


def drawing(scene: Scene[Table]) -> str:
    table, colours = scene.state, seat_colours(scene.names)
    rows = list(auction_rows(table))
    height = 26 + _CALL_HEIGHT * max(len(rows), _LEAST_ROWS)
    corners = {
        NORTH: (1, _TOP),
        WEST: (1, _MIDDLE),
        EAST: (WIDTH - 1 - _SHORT, _MIDDLE),
        SOUTH: (1, _MIDDLE + _MIDDLE_HEIGHT + _GAP),
    }
    parts = [
        *(at(x, y, _seat(scene, seat, colours[seat])) for seat, (x, y) in corners.items()),
        at(WIDTH / 2, _MIDDLE + _MIDDLE_HEIGHT / 2, _felt(table), *_trick(scene)),
        at(1, _FOOT, *_auction(scene, rows, height)),
        at(4 * _CALL_WIDTH + 8 + 2 * _GAP, _FOOT, *_scoresheet(scene)),
    ]
    return art.svg(" ".join(f"{line}." for line in _standing(scene)), _FOOT + height + 1, parts)


# Cards


def _pip(suit: str, x: float, y: float, scale: float = 1) -> str:
    fill = _RED if suit in "HD" else INK
    return f'<path transform="translate({x:g} {y:g}) scale({scale:g})" d="{_PIPS[suit]}" fill="{fill}"/>'


def _blank(fill: str) -> str:
    return f'<rect width="{_CARD_WIDTH}" height="{_CARD_HEIGHT}" rx="4" fill="{fill}" stroke="{INK}"/>'


@lru_cache(maxsize=256)
def _card(card: str, *, fanned: bool, fill: str = PAPER) -> str:
    """The face of a card in a fan keeps to the left, which is all that shows."""
    suit, rank = card[0], card[1].replace("T", "10")
    x, size = (8.5, 13) if fanned else (_CARD_WIDTH / 2, 16)
    style = f'font-size="{size}" font-weight="700" fill="{_RED if suit in "HD" else INK}"'
    style += ' textLength="13" lengthAdjust="spacingAndGlyphs"' * (fanned and rank == "10")
    face = text(x, size + 1, rank, style) + _pip(suit, x, 23 if fanned else 27.5, 1 if fanned else 1.25)
    return group(f"<title>{card}</title>", _blank(fill), face)


# The card that proves a revoke has this as well as its colour, to stand out in black and white.
_OUTLINE = f'<g stroke-width="3">{_blank("none")}</g>'
_FACE_DOWN = group(
    "<title>unseen</title>",
    _blank(_BACK),
    '<rect x="3.5" y="3.5" width="21" height="31" rx="2" fill="none" stroke="#a9b2c4"/>',
)


def _fan(
    table: Table, cards: Sequence[str | None], room: float, move: str, proof: Sequence[str]
) -> Iterator[str]:
    pitch = min(_CARD_WIDTH + 2, (room - _CARD_WIDTH) / max(len(cards) - 1, 1))
    for place, card in enumerate(cards):
        if card is None:
            shown = _FACE_DOWN
        elif card in proof:
            shown = part({"mark": "proof"}, _card(card, fanned=pitch < 23, fill=_PROOF), _OUTLINE)
        elif table.over:
            shown = _card(card, fanned=pitch < 23, fill=_SPENT if card in table.cards[PLAYED] else PAPER)
        else:
            shown = part({"pile": "hand", "card": card, "move": move}, _card(card, fanned=pitch < 23))
        yield at(round(place * pitch, 1), 0, shown)


def _proof(scene: Scene[Table], hand: Seat) -> list[str]:
    """If that hand has just revoked, the cards of the suit that it is seen or proved to hold."""
    if not (scene.fault and scene.seat is not None and isinstance(scene.move, CardPlay)):
        return []
    trick = on_the_table(scene.state)
    if hand != hand_of(scene.seat, scene.move) or not trick or scene.move.card[0] == trick[0][1][0]:
        return []
    held = {*scene.state.cards[HANDS[hand]], *scene.proof}
    return [card for card in in_order(tuple(held)) if card[0] == trick[0][1][0]]


def _hand(scene: Scene[Table], seat: Seat, move: str) -> Iterator[str]:
    """North's and South's cards lie in one row, and East's and West's in a row for each suit."""
    table, proof = scene.state, _proof(scene, seat)
    seen = in_sight(table, seat)
    turned_up = [card for card in proof if card not in seen]
    seen = in_order((*seen, *turned_up)) if turned_up else seen
    unseen = [None] * (table.cards[HANDS[seat]].count(None) - len(turned_up))
    if seat in (NORTH, SOUTH):
        yield at(9, 33, *_fan(table, [*seen, *unseen], WIDTH - 20, move, proof))
        return
    rows: list[Sequence[str | None]] = [[card for card in seen if card[0] == suit] for suit in SUITS]
    if unseen:
        rows = (
            [*filter(None, rows), unseen] if seen else [unseen[row :: len(rows)] for row in range(len(rows))]
        )
    pitch = min(_CARD_HEIGHT - 3, 105 / max(len(rows) - 1, 1))
    for number, row in enumerate(rows):
        yield at(7, 42 + number * pitch, *_fan(table, row, _SHORT - 13, move, proof))


# The seats and the table


def _seat(scene: Scene[Table], seat: Seat, colour: str) -> str:
    table, contract = scene.state, scene.state.in_play
    wide, is_dummy = seat in (NORTH, SOUTH), contract is not None and seat == contract.dummy
    width, height = (WIDTH - 2, _LONG) if wide else (_SHORT, _MIDDLE_HEIGHT)
    if contract:
        role = "declarer" if seat == contract.declarer else "dummy" if is_dummy else ""
    else:
        role = "dealer" * (seat == table.dealer)
    about = ", ".join(filter(None, (role, "wins!" * (seat in scene.winners))))
    on_turn = bool(scene.to_move) and (seat in scene.to_move if table.claim else seat == table.turn)
    return part(
        {"seat": seat},
        group(art.tile(width, height, ringed=on_turn or seat in scene.winners)),
        art.nameplate(seat, scene.names, colour, 250 if wide else 100),
        group(aside(width - 10, 22, about, "end") if wide else aside(32, 36, about)),
        *_hand(scene, seat, "play_dummy" if is_dummy else "play"),
        art.overlay(at(width - 8, 0, art.role(scene, seat, colour))),
    )


def _felt(table: Table) -> str:
    """As on a duplicate board, a vulnerable side's letters are on red."""
    x, y = _FELT / 2, _MIDDLE_HEIGHT / 2
    letters = []
    for seat, (across, down) in {
        NORTH: (0, 13 - y),
        EAST: (x - 13, -34),
        SOUTH: (0, y - 13),
        WEST: (13 - x, -34),
    }.items():
        fill, ink = (_RED, PAPER) if table.vulnerable[side(seat)] else (PAPER, INK)
        letter = text(0, 4, COMPASS[seat][0], f'font-size="11" font-weight="700" fill="{ink}"')
        letters.append(at(across, down, f'<circle r="8.5" fill="{fill}" stroke="{PAPER}"/>', letter))
    cloth = f'<rect x="{-x:g}" y="{-y:g}" width="{_FELT}" height="{_MIDDLE_HEIGHT}" rx="12" fill="{_BAIZE}"/>'
    return group(cloth, *letters)


def _trick(scene: Scene[Table]) -> Iterator[str]:
    """The card that won is gold, and the one that was just played has a ring."""
    table, cards = scene.state, on_the_table(scene.state)
    winner = table.tricks[-1].winner if cards and not table.trick else None
    for hand, card in cards:
        x, y = _PLACES[hand]
        marks = ""
        if isinstance(scene.move, CardPlay) and scene.move.card == card:
            ring = f'fill="none" stroke="{"#ff8a80" if scene.fault else PAPER}" stroke-width="2"'
            marks = f'<rect x="-3" y="-3" width="34" height="44" rx="6" {ring}/>'
            marks += at(_CARD_WIDTH + 2, _CARD_HEIGHT - 2, art.WARNING) if scene.fault else ""
        face = _card(card, fanned=False, fill=_GOLD if hand == winner else PAPER)
        yield at(x - _CARD_WIDTH / 2, y - _CARD_HEIGHT / 2, face, marks)


# The auction and the score


def _call(call: str, outline: str) -> str:
    """A call in the colours of a bidding box, around the origin."""
    fill = PAPER if call in HEIGHT else _BAIZE if call == PASS else _RED if call == DOUBLED else "#2b59b5"
    box = f'<rect x="-23" y="-9" width="46" height="18" rx="4" fill="{fill}" {outline}/>'
    if call[1:] in SUITS:
        return (
            box
            + text(-6, 4.5, call[0], f'font-size="13" font-weight="700" fill="{INK}"')
            + _pip(call[1], 6, 0)
        )
    return box + text(0, 4.5, call, f'font-weight="700" fill="{INK if call in HEIGHT else PAPER}"')


def _auction(scene: Scene[Table], rows: list[list[str]], height: int) -> Iterator[str]:
    titles = (
        aside(30 + place * _CALL_WIDTH, 15, COMPASS[seat], "middle") for place, seat in enumerate(COLUMNS)
    )
    yield group(art.tile(4 * _CALL_WIDTH + 8, height), *titles)
    for number, row in enumerate(rows):
        for place, call in enumerate(row):
            outline = f'stroke="{INK}" stroke-opacity=".6"'
            if isinstance(scene.move, Call) and scene.events and (row is rows[-1] and place == len(row) - 1):
                outline = f'stroke="{FAULT if scene.fault else "currentColor"}" stroke-width="2.5"'
            if call:
                yield at(30 + place * _CALL_WIDTH, 32 + number * _CALL_HEIGHT, group(_call(call, outline)))


def _standing(scene: Scene[Table]) -> list[str]:
    """The headline, and then the details. A judge may have ended the board with another result."""
    table, contract = scene.state, scene.state.in_play
    if contract is None:
        return ["Passed out" if table.over else "The auction", *conditions(table)]
    lines = [f"{IN_PRINT.get(str(contract), contract)} by {COMPASS[contract.declarer]}", conditions(table)[1]]
    lines.append(f"Tricks: N-S {table.won[0]}, E-W {table.won[1]}")
    if table.claim:
        lines.append(f"{COMPASS[table.claim.seat]} claim{'ed' if table.over else 's'} {table.claim.tricks}")
    if table.over and all(table.score(seat) > 0 for seat in scene.winners):
        lines.append(f"{result(table).capitalize()}: N-S {table.score(NORTH):+}")
    return lines


def _scoresheet(scene: Scene[Table]) -> Iterator[str]:
    headline, *details = _standing(scene)
    yield group(text(0, 22, headline, 'text-anchor="start" font-size="17" font-weight="700"'))
    for number, line in enumerate(details):
        yield group(text(0, 43 + 19 * number, line, 'text-anchor="start" font-size="13"'))
    if any(_proof(scene, seat) for seat in SEATS):
        yield at(0, 43 + 19 * len(details), *_key())


def _key() -> Iterator[str]:
    """What the marks of a revoke mean."""
    style = 'text-anchor="start" font-size="13" font-weight="700"'
    yield at(7, -4, f'<g transform="scale(.7)">{art.WARNING}</g>')
    yield text(19, 0, "Revoke", style)
    yield at(84, -12, f'<g transform="scale(.4)">{_blank(_PROOF)}{_OUTLINE}</g>')
    yield text(101, 0, "Proof", style)
