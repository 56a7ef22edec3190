"""Judges a record of `small_games` by trying every filling-in.

Nothing here counts or deduces: each possible world is a state in which every card is known.
"""

from functools import cache
from itertools import combinations, count
from math import inf
from typing import NamedTuple

from msgspec.structs import astuple, replace

from eventcore.game import Draw, OrderedPiles, Pile
from eventcore.game._places import flat_of
from tests.games import pry, tricks

VERBS = dict.fromkeys(("Dealt", "Drew", "Looked"), "draws")
SHOWN = {pry.Peeked: "sees", pry.Spied: "sees", pry.Played: "reveals", tricks.Spread: "reveals"}


class Fault(NamedTuple):
    line: int
    rule: str
    player: str | None = None
    suspects: tuple[int, ...] = ()


def _cards_for(state, step):
    if type(step) is Draw:
        top = isinstance(state.cards, OrderedPiles) and state.cards[step.pile.at(1)]
        return top or state.cards[step.pile]
    shown = astuple(step)[-1]
    return [" ".join(shown) if isinstance(shown, tuple) else shown]


def runs(game, state, seat, move, choices, picked=()):
    """The state and the outcomes after the move, for each way that `choices` allows.

    That is given the state, who draws, the cards to choose from, and the outcomes so far.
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
                    for card in choices(now, (step.seat, verb), _cards_for(now, step), draws):
                        yield from runs(game, state, seat, move, choices, (*picked, card))
                    return
                draws.append((step.seat, verb, picked[len(draws)]))
                step = step.event(step.seat, draws[-1][2]) if is_draw else step
            now = game.evolve(now, step)
            step = steps.send(now)
    except StopIteration:
        yield now, draws


def judge(table):
    """Every fault, and the worlds that are left at the end.

    Of the fewest disclosing moves without which the record fits, one that is to blame in every such choice is
    at its own line. Where there is a choice, the fault stays at its line of proof.
    """
    in_force, judged = _in_force(table), _judge_with(table)
    disclosing = tuple(n for n in in_force if table.entries[n].discloses_by)
    anyway = judged(disclosing)[0]

    def open_faults(excused):
        return [fault for fault, n in judged(excused)[0] if n in in_force and (fault, n) not in anyway]

    def blamed(n):
        entry, others = table.entries[n], tuple(each for each in chosen if each != n)
        if all(n in way for way in ways):
            return Fault(entry.line, entry.discloses_by, table.match.names[entry.seat])
        alone = {each for each in disclosing if each != n and tuple(sorted((*others, each))) in ways}
        instead = alone or {each for way in ways if n not in way for each in way if each not in chosen}
        suspects = tuple(table.entries[each].line for each in sorted({n, *instead}))
        return open_faults(others)[0]._replace(player=None, suspects=suspects)

    by_size = ([way for way in combinations(disclosing, size) if not open_faults(way)] for size in count())
    ways = next(filter(None, by_size))
    chosen = max(ways)
    found, worlds = judged(chosen)
    return sorted(
        [*map(blamed, chosen), *(fault for fault, _ in found)], key=lambda fault: fault.line
    ), worlds


def _in_force(table):
    entries = []
    for n, entry in enumerate(table.entries):
        entries = [each for each in entries if entry.back_to is None or each <= entry.back_to] + [n]
    return entries


def _judge_with(table):
    """A function of the moves whose disclosures need not be so: each fault with its entry, and the worlds."""

    @cache
    def after(n, excused):
        """Only the excused moves up to an entry matter to it, so most of the work is shared."""
        if n < 0:
            return [], [table.initial]
        entry, faults = table.entries[n], []
        found, worlds = up_to(n - 1, excused)
        if entry.back_to is not None:
            worlds = up_to(entry.back_to, excused)[1]
        elif worlds:
            worlds = _after_move(table, entry, worlds, faults, n in excused and entry.discloses_by)
            worlds = _after_claims(entry, worlds, faults)
        return [*found, *((fault, n) for fault in faults)], worlds

    def up_to(n, excused):
        return after(n, tuple(each for each in excused if each <= n))

    return lambda excused: up_to(len(table.entries) - 1, excused)


def _after_move(table, entry, worlds, faults, excused):
    game = table.game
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
            faults.append(Fault(entry.line, mildest, table.match.names[entry.seat]))
            if not mildest.can_stand:
                return []
            refusals = [None if refusal.rule == mildest else refusal for refusal in refusals]
        starts = [start for start, refusal in zip(starts, refusals, strict=True) if refusal is None]

    def ends(last_line):
        tried = set()

        def choices(now, who, cards, draws):
            # Drawing 1 and then 2 leads to the same world as 2 and then 1, so one of them is enough.
            if (point := (move, tuple(each[:2] for each in draws), who, _key(now.cards))) in tried:
                return []
            tried.add(point)
            noted = [card for line, *by, card in entry.outcomes if tuple(by) == who and line <= last_line]
            card = [*noted[sum(each[:2] == who for each in draws) :], None][0]
            return sorted({each for each in cards if card in (None, each)})

        for world, move in starts:
            yield from (state for state, _ in runs(game, world, entry.seat, move, choices))

    worlds = {_key(state.cards): state for state in ends(inf)}
    if not worlds:
        faults.append(Fault(next(line for line, *_ in entry.outcomes if not any(ends(line))), "core/draw"))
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
            faults.append(Fault(line, "core/claim"))
        worlds = fitting if fitting or verb == "shows" else worlds
    return worlds


def _key(cards):
    flat = flat_of(cards)
    return tuple(flat[pile] for pile in flat)
