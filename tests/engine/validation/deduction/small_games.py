"""Writes records of games that are small enough for brute force, with a cheat at the table."""

import random
from dataclasses import dataclass, field

from msgspec.structs import replace

from eventcore import Match, to_record
from eventcore._match import log_of
from eventcore.game import OrderedPiles, Pile
from eventcore.game._places import flat_of, with_flat
from tests.engine.validation.deduction.brute_force import runs
from tests.games import pry, tricks
from tests.games.small import sealed_bids
from tests.support import COLOURS


@dataclass
class Written:
    """An entry of a record. Outcomes are (line, seat, verb, card), claims (line, seat, verb, cards)."""

    line: int
    seat: int | None = None
    move: object = None
    back_to: int | None = None
    outcomes: list = field(default_factory=list)
    claims: list = field(default_factory=list)
    discloses_by: str | None = None
    """The rule by which the move discloses something, if it does."""


class Table:
    """A game as it is played and noted down. `lines` is the record, and `entries` says the same as data.

    A cheat swaps two cards, or makes one of the moves that `lies` gives.
    """

    def __init__(self, rng, game, players, *, cheating, seen, claiming=0.1, lies=None, **setup):
        self.match = Match.new(game, COLOURS[:players], seed="unused", **setup)
        self.game, self.rng, self.cheating, self.seen = self.match.game, rng, cheating, seen
        self.claiming, self.lies = claiming, lies
        self.initial = log_of(self.match).context.variant.initial
        self.lines = to_record(self.match).split("\n\n")[0].split("\n")
        self.entries = []
        self._in_force = {}
        self._play(self.initial, None, None)

    def __bytes__(self):
        return "\n".join(self.lines).encode() + b"\n"

    def play(self, moves):
        while len(self.entries) <= moves:
            state = self._in_force[max(self._in_force)]
            if len(self._in_force) > 1 and self.rng.random() < 0.03:
                self._rewind(self.rng.choice(list(self._in_force)[:-1][-4:]))
                continue
            if not self.game.to_move(state):
                break
            seat, moves_of = self.game.to_move(state)[0], self.game.legal_moves
            if self.rng.random() < self.cheating:
                if self.lies and self.rng.random() < 0.75 and self.lies(state, seat):
                    moves_of = self.lies
                else:
                    state = self._swap_two_cards(state)
            self._play(state, seat, self.rng.choice(moves_of(state, seat)))
        return self

    def _write(self, text):
        self.lines.append(text)
        return len(self.lines)

    def _rewind(self, n):
        self._in_force = {k: state for k, state in self._in_force.items() if k <= n}
        self._in_force[len(self.entries)] = self._in_force[n]
        self.entries.append(Written(self._write(f"ruling rewind {n} by Judge: again"), back_to=n))

    def _swap_two_cards(self, state):
        cards = flat_of(state.cards)
        hidden = [pile for pile in cards if pile.name in ("hand", "deck") and cards.size(pile)]
        hands = [pile for pile in hidden if pile.name == "hand"]
        if not hands:
            return state
        one = self.rng.choice(hands)
        own = [pile for pile in hidden if pile.seat == one.seat and pile != one]
        other = self.rng.choice(hidden if one.place else own or hidden)
        a, b = self.rng.choice(cards[one]), self.rng.choice(cards[other])
        return (
            with_flat(state, lambda flat: flat.move(a, one, other).move(b, other, one))
            if one != other
            else state
        )

    def _play(self, state, seat, move):
        rng, names = self.rng, self.match.names
        told = list(self.game.discloses(state, seat, move)) if move and self.game.discloses else []
        state, draws = next(
            runs(self.game, state, seat, move, lambda now, who, cards, draws: [rng.choice(cards)])
        )
        entry = Written(len(self.lines), seat, move, discloses_by=told[0].rule if told else None)
        if move is not None:
            if isinstance(move, sealed_bids.Give) and rng.random() < 0.8:
                entry.move = replace(move, card=None)
            entry.line = self._write(f"{names[seat]} {self.match.format_move(entry.move)}")
        while draws:
            # Names come in any order, and each name's cards in theirs.
            who = rng.choice(draws)[:2]
            _, verb, card = draws.pop(next(i for i, draw in enumerate(draws) if draw[:2] == who))
            card = card if verb == "reveals" or rng.random() < self.seen else None
            line = self._write(f"{names[who[0]]} {verb} {card or '?'}")
            entry.outcomes.append((line, *who, card))
        while rng.random() < self.claiming:
            who = rng.randrange(len(self.match.players))
            if hand := state.cards[Pile("hand", who)]:
                verb, cards = rng.choice(["shows", "check"]), rng.sample(hand, rng.randint(1, len(hand)))
                if verb == "check" and isinstance(state.cards, OrderedPiles):
                    cards = [card if card in cards else "?" for card in hand]
                padded = " ".join(cards + ["?"] * (len(hand) - len(cards)))
                text = f"{names[who]} shows {' '.join(cards)}"
                line = self._write(text if verb == "shows" else f"check {names[who]} hand {padded}")
                entry.claims.append((line, who, verb, cards))
        self._in_force[len(self.entries)] = state
        self.entries.append(entry)


def small_peng(rng, options, **how):
    players = rng.choice([2, 2, 3])
    kinds = ["pop", "pop", "1", "2", "refill1"][: rng.randint(3, 5)]
    deck = rng.choices(kinds, k=3 * players + rng.randint(1, 4))
    spaces = ["start", *(f"s{i}" for i in range(60)), "finish"]
    board = {"paths": [spaces], "stations": spaces[: -1 : rng.choice([1, 2, 5])]}
    components = {"cards": {card: deck.count(card) for card in kinds}, "board": board}
    return Table(rng, "peng", players, options=options, components=components, **how).play(rng.randint(5, 30))


def small_talent_show(rng, options, **how):
    cards = {
        "a": {"value": 1},
        "b": {"value": 2},
        "c": {"value": 3},
        "more": {"value": 1, "ability": "reveal", "copies": 4, "cost": 1},
        "once": {"value": 4, "ability": "trash", "copies": 3, "cost": 2},
    }
    components = {
        "starting": ["a", "b", *rng.choices(["a", "b", "c", "more"], k=rng.randint(1, 3))],
        "olaf": ["more", "once"],
        "cards": cards,
        "bonuses": {"2": {"remove": True}, "4": {"coins": 30}, "6": {"remove": True}},
    }
    table = Table(rng, "talent-show", rng.choice([2, 2, 3]), options=options, components=components, **how)
    return table.play(rng.randint(10, 45))


def small_sealed_bids(rng, options, *, cheating, seen):
    # It stops before the third gift, after which the hands are opened. A deal that is mostly seen
    # keeps the worlds few.
    return Table(rng, "sealed-bids", 3, cheating=cheating, seen=0.9, claiming=0.5).play(11)


def small_pry(rng, options, **how):
    def boasts(table, seat):
        return [move for move in pry.possible_moves(table, seat) if move.what == "boast"]

    return Table(rng, "pry", 2, claiming=0.15, lies=boasts, **how).play(rng.randint(6, 13))


def small_tricks(rng, options, **how):
    def revokes(table, seat):
        moves = map(tricks.Play, table.cards[tricks.HANDS[seat]])
        return [move for move in moves if tricks.check(table, seat, move)]

    return Table(rng, "tricks", 2, claiming=0.05, lies=revokes, **how).play(6)


def table_of(make, options, number, cheating):
    rng = random.Random(f"{sorted(options.items())} {number}")
    return make(rng, options, cheating=cheating, seen=rng.choice([0, 0.2, 0.5]))
