"""Writes records of small games with a cheat at the table, and judges them by trying every filling-in.

Nothing here counts or deduces: each possible world is a state in which every card is known.
"""

import random
from dataclasses import dataclass, field
from itertools import combinations, count

from msgspec.structs import astuple, replace

from eventcore import Match, to_record
from eventcore._match import log_of
from eventcore.game import Draw, OrderedPiles, Pile, Piles
from eventcore.game._places import flat_of, with_flat
from tests.games import pry, tricks
from tests.games.small import sealed_bids
from tests.support import COLOURS

VERBS = dict.fromkeys(("Dealt", "Drew", "Looked"), "draws")
SHOWN = {pry.Peeked: "sees", pry.Spied: "sees", pry.Played: "reveals", tricks.Spread: "reveals"}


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


def _cards_for(state, step):
    if type(step) is Draw:
        top = isinstance(state.cards, OrderedPiles) and state.cards[step.pile.at(1)]
        return top or state.cards[step.pile]
    shown = astuple(step)[-1]
    return [" ".join(shown) if isinstance(shown, tuple) else shown]


def runs(game, state, seat, move, choices, picked=()):
    """The state and the outcomes after the move, for each way that `choices(who, cards, outcomes)` allows.

    Cards that are shown are an outcome too, with no choice.
    """
    steps, now, draws = game.deal(state) if move is None else game.decide(state, seat, move), state, []
    try:
        step = next(steps)
        while True:
            is_draw = type(step) is Draw
            if is_draw or type(step) in SHOWN:
                verb = VERBS.get(step.event.__name__, "reveals") if is_draw else SHOWN[type(step)]
                if len(draws) == len(picked):
                    for card in choices((step.seat, verb), _cards_for(now, step), draws):
                        yield from runs(game, state, seat, move, choices, (*picked, card))
                    return
                draws.append((step.seat, verb, picked[len(draws)]))
                step = step.event(step.seat, draws[-1][2]) if is_draw else step
            now = game.evolve(now, step)
            step = steps.send(now)
    except StopIteration:
        yield now, draws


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
        self.dealt = None
        """The worlds and faults after the deal, which take the longest to find."""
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
        state, draws = next(runs(self.game, state, seat, move, lambda who, cards, _: [rng.choice(cards)]))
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


def judge(table):
    """The line and rule of every fault, and the worlds that are left at the end.

    Of the fewest disclosing moves without which the record fits, one that is to blame in every such choice is
    at its own line. Where there is a choice, the fault stays at its line of proof.
    """
    in_force = _in_force(table)

    def open_faults(excused):
        return [fault for fault, n in _judge(table, excused)[0] if n in in_force and fault not in anyway]

    anyway = ()
    found, worlds = _judge(table, ())
    disclosing = {n: rule for n in in_force if (rule := table.entries[n].discloses_by)}
    if disclosing:
        anyway = {fault for fault, _ in _judge(table, disclosing)[0]}
        subsets = (
            [way for way in combinations(disclosing, size) if not open_faults(way)] for size in count()
        )
        ways = next(filter(None, subsets))
        chosen = max(ways)
        blamed = [
            (table.entries[n].line, disclosing[n])
            if all(n in way for way in ways)
            else open_faults({*chosen} - {n})[0]
            for n in chosen
        ]
        found, worlds = _judge(table, chosen)
        return sorted([*blamed, *(fault for fault, _ in found)], key=lambda fault: fault[0]), worlds
    return [fault for fault, _ in found], worlds


def _in_force(table):
    entries = []
    for n, entry in enumerate(table.entries):
        entries = [each for each in entries if entry.back_to is None or each <= entry.back_to] + [n]
    return entries


def _judge(table, excused):
    """Each fault with its entry, and the last worlds. What an excused move discloses need not be so."""
    found, history, worlds = [], [], [table.initial]
    for n, entry in enumerate(table.entries):
        faults = []
        if not n and table.dealt:
            worlds, faults = table.dealt
        elif entry.back_to is not None:
            worlds = history[entry.back_to]
        elif worlds:
            worlds = _after_claims(
                entry,
                _after_move(table.game, entry, worlds, faults, n in excused and entry.discloses_by),
                faults,
            )
        found += [(fault, n) for fault in faults]
        history.append(worlds)
        table.dealt = table.dealt or (worlds, faults)
    return found, worlds


def _after_move(game, entry, worlds, faults, excused):
    starts = [(world, entry.move) for world in worlds]
    if entry.move is not None:
        if getattr(entry.move, "card", "") is None:
            starts = [
                (world, replace(entry.move, card=card)) for world in worlds for card in world.cards.kinds
            ]
        refusals = [game.check(world, entry.seat, move) for world, move in starts]
        refusals = [None if each and each.rule == excused else each for each in refusals]
        if None not in refusals:
            mildest = max((refusal.rule for refusal in refusals), key=lambda rule: rule.can_stand)
            faults.append((entry.line, mildest))
            if not mildest.can_stand:
                return []
            refusals = [None if refusal.rule == mildest else refusal for refusal in refusals]
        starts = [start for start, refusal in zip(starts, refusals, strict=True) if refusal is None]

    def ends(last_line):
        def choices(who, cards, draws):
            noted = [card for line, *by, card in entry.outcomes if tuple(by) == who and line <= last_line]
            card = [*noted[sum(each[:2] == who for each in draws) :], None][0]
            return sorted({each for each in cards if card in (None, each)})

        for world, move in starts:
            yield from (state for state, _ in runs(game, world, entry.seat, move, choices))

    worlds = {_key(state.cards): state for state in ends(float("inf"))}
    if not worlds:
        faults.append((next(line for line, *_ in entry.outcomes if not any(ends(line))), "core/draw"))
    return list(worlds.values())


def _after_claims(entry, worlds, faults):
    for line, seat, verb, cards in entry.claims:
        hand = Pile("hand", seat)
        if verb == "check" and worlds and isinstance(worlds[0].cards, OrderedPiles):
            fitting = [
                w for w in worlds if all(c in ("?", own) for c, own in zip(cards, w.cards[hand], strict=True))
            ]
        else:
            fitting = [w for w in worlds if all(w.cards[hand].count(c) >= cards.count(c) for c in cards)]
        if worlds and not fitting:
            faults.append((line, "core/claim"))
        worlds = fitting if fitting or verb == "shows" else worlds
    return worlds


def _key(cards: Piles):
    flat = flat_of(cards)
    return tuple(flat[pile] for pile in flat)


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


def tables(make, options, count, *, cheating):
    for number in range(count):
        rng = random.Random(f"{sorted(options.items())} {number}")
        yield make(rng, options, cheating=cheating, seen=rng.choice([0, 0.2, 0.5]))
