"""Says why a line is impossible, in a judge's words: which cards, and which lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from eventcore._base.text import listing, quote, spell
from eventcore._engine.narration import describe
from eventcore._infer.budget import Budget
from eventcore._infer.deduction.ledger import (
    CardStep,
    Holds,
    Merges,
    MovesCard,
    Turn,
    flat_piles_of,
    named_by,
    pile_of,
)
from eventcore._infer.deduction.narrowing import cards_left, direct_clash, disclosed_in, narrow
from eventcore._infer.deduction.play import Conflict
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Shows
from eventcore.game import Chance, Event, HoldsOnly, Pile, Piles

# How much a message lists, and how many turns back it looks for the line at which a card came to its pile.
_MOST_KINDS = 5
_MOST_CLAUSES = 12
_MOST_LINES = 8
_LOOK_BACK = 500


def what_cannot_be(context: MatchContext, conflict: Conflict) -> str:
    """Such as "Red shows '4', but Red's hand cannot hold that"."""
    step, what = conflict.steps[0], conflict.seen.what
    pile = pile_of(step).describe(context.names)
    if isinstance(what, HoldsOnly):
        fault = "that cannot be so" if what.label or len(conflict.steps) > 1 else "it holds another card"
        return f"{what_was_disclosed(context, conflict.steps)}, but {fault}."
    if isinstance(what, Event):
        where = "at" if pile_of(step).place else "in"
        return f"{describe(context, what)}, but no {_cards(named_by(step), 'or')} is {where} {pile}."
    return f"{_clause(context, step)}, but {pile} cannot hold that."


def what_was_disclosed(context: MatchContext, steps: Iterable[CardStep]) -> str:
    return f"That move needs {_needed(context, steps)}"


def what_is_said(context: MatchContext, conflict: Conflict) -> str:
    """The conflict's own line, as a clause."""
    what = conflict.seen.what
    if isinstance(what, HoldsOnly):
        return f"a move needs {_needed(context, conflict.steps)}"
    return describe(context, what) if isinstance(what, Event) else _clause(context, conflict.steps[0])


def _needed(context: MatchContext, steps: Iterable[CardStep]) -> str:
    disclosures = dict.fromkeys(
        step.disclosure for step in steps if isinstance(step, Holds) and step.disclosure
    )
    return listing(
        f"{told.pile.describe(context.names)} to hold {told.label or 'only ' + _cards(told.cards, 'or')}"
        for told in disclosures
    )


def proof_in_words(context: MatchContext, conflict: Conflict, budget: Budget) -> str:
    """Where the cards that matter were known to lie, and what has been seen since."""
    if direct_clash(conflict):
        return f"Before that, {_clauses(context, disclosed_in(conflict))}."
    turns, kinds = narrow(conflict, budget)
    pile, parts = pile_of(conflict.steps[0]), flat_piles_of(conflict.steps[0])
    sentences = [
        "That is so however the unseen cards fell.",
        _where_they_lay(context, conflict, turns, kinds),
    ]
    if since := list(_bearing_on(conflict, turns, kinds)):
        sentences.append(f"Then {_clauses(context, since)}.")
    if isinstance(conflict.seen.what, HoldsOnly):
        return " ".join(sentences)
    name = pile.describe(context.names)
    arrived = any(not isinstance(step, Holds) and step.target in parts for step in since)
    if not (arrived or pile.place):
        sentences.append(f"No card that could help has come to {name} since.")
    named = {card for step in conflict.steps for card in named_by(step)}
    if set(kinds) - named and (left := cards_left(conflict, budget)) and not named <= set(left):
        sentences.append(f"So {name} can hold only {_cards(left, 'or')}.")
    return " ".join(sentences)


def _where_they_lay(
    context: MatchContext, conflict: Conflict, turns: Sequence[Turn], kinds: Sequence[str]
) -> str:
    """Where the copies of those kinds were before `turns`, which are the last of the conflict's."""
    before = conflict.turns[: -len(turns)][-_LOOK_BACK:]
    piles = _linked(flat_piles_of(conflict.steps[0]), turns)
    copies = [
        f"{quote(card)} had {_copies(context, before, turns[0].counted, card, piles)}"
        for card in kinds[:_MOST_KINDS]
    ]
    if others := kinds[_MOST_KINDS:]:
        copies.append(f"{_cards(others, 'and')} must be fitted in too")
    start = min(step.seen.line for turn in turns for step in turn.steps)
    return f"Before line {start}, {'; '.join(copies)}."


def why_none_is_left(context: MatchContext, conflict: Conflict) -> str:
    """Where the copies are of a card that, by counting, no unseen card of a pile can be."""
    (step,), last = conflict.steps, conflict.turns[-1]
    (card,), piles = named_by(step), _linked(flat_piles_of(step), [last])
    copies = _copies(context, conflict.turns[-_LOOK_BACK:-1], last.counted, card, piles)
    return f"None of the unseen cards can be one: {quote(card)} has {copies}."


def _linked(parts: Iterable[Pile], turns: Sequence[Turn]) -> set[Pile]:
    """The piles that share unseen or reshuffled cards with these."""
    groups = {frozenset(piles) for piles, _ in turns[0].counted.unseen()}
    for turn in turns:
        groups |= {
            frozenset((step.source, step.target))
            for step in turn.steps
            if not isinstance(step, Holds) and not named_by(step)
        }
    linked = set(parts)
    while joined := {group for group in groups if group & linked}:
        linked.update(*joined)
        groups -= joined
    return linked


def _copies(context: MatchContext, before: Sequence[Turn], cards: Piles, card: str, piles: set[Pile]) -> str:
    """Such as "3 copies in the discard pile (lines 7, 9 and 12) and 1 unseen"."""
    seats = {pile.seat for pile in piles}
    arrivals: dict[Pile, list[int]] = defaultdict(list)
    for step in (step for turn in before for step in turn.steps):
        if isinstance(step, Merges):
            arrivals[step.target] += arrivals.pop(step.source, ())
        elif named_by(step) == (card,):
            if isinstance(step, MovesCard) and (step.source.seat in seats or step.target in piles):
                arrivals[step.target].append(step.seen.line)
            elif isinstance(step, Holds) and not step.seen.can_stand:
                arrivals[step.pile].append(step.seen.line)
    counts = []
    for pile in cards:
        copies = cards[pile].count(card)
        if copies and (pile in piles or arrivals[pile]):
            lines = f" ({_lines(arrivals[pile][-copies:])})" if arrivals[pile] else ""
            counts.append((copies, f"in {pile.describe(context.names)}{lines}"))
    for pool, unseen in cards.unseen():
        if card in unseen and not piles.isdisjoint(pool):
            wholes = dict.fromkeys(pile.whole for pile in pool if None in cards[pile])
            holders = listing((pile.describe(context.names) for pile in wholes), "or")
            counts.append((unseen.count(card), f"unseen in {holders}"))
    parts = [f"{copies} {'copy' if copies == 1 else 'copies'} {where}" for copies, where in counts]
    nowhere = listing(dict.fromkeys(p.whole.describe(context.names) for p in cards if p in piles), "or")
    return listing(parts, most=_MOST_CLAUSES) or f"no copy in {nowhere}"


def _bearing_on(conflict: Conflict, turns: Sequence[Turn], kinds: Sequence[str]) -> Iterator[CardStep]:
    """Where those cards were seen, the reshuffles, and the unseen cards that came to the conflict's pile."""
    fault, pile, parts = conflict.seen, pile_of(conflict.steps[0]), flat_piles_of(conflict.steps[0])
    piles = _linked(parts, turns)
    for step in (step for turn in turns for step in turn.steps):
        if (step.seen.entry, step.seen.rank) > (fault.entry, fault.rank):
            continue
        if isinstance(fault.what, HoldsOnly) and step.seen.entry == fault.entry:
            return
        if isinstance(step, Holds):
            bears = True
        elif isinstance(step, Merges) and step.source.place is not None:
            bears = step.source.whole is not step.target.whole and step.target.whole is pile.whole
        elif isinstance(step, MovesCard) and step.card is None:
            bears = step.target in parts
        else:
            bears = (isinstance(step, Merges) or step.card in kinds) and bool(
                piles & {step.source, step.target}
            )
        if bears and step.seen is not fault:
            yield step


def _clauses(context: MatchContext, steps: Iterable[CardStep]) -> str:
    lines: dict[str, list[int]] = defaultdict(list)
    for step in steps:
        lines[_clause(context, step)].append(step.seen.line)
    in_order = sorted(lines, key=lambda clause: min(lines[clause]))
    return listing((f"{clause} ({_lines(lines[clause])})" for clause in in_order), most=_MOST_CLAUSES)


def _clause(context: MatchContext, step: CardStep) -> str:
    what = step.seen.what
    if isinstance(what, Shows):
        return f"{context.names[what.seat]} shows {_cards(what.cards, 'and')}"
    if isinstance(what, Check):
        return f"{context.names[what.seat]}'s {what.fact} is claimed to be {spell(what.value)}"
    if isinstance(what, HoldsOnly):
        return f"a move needs {_needed(context, [step])}"
    if isinstance(what, Chance) or not isinstance(step, MovesCard):
        return describe(context, what)
    card = "an unseen card" if step.card is None else quote(step.card)
    return f"{card} goes from {step.source.describe(context.names)} to {step.target.describe(context.names)}"


def _cards(cards: Iterable[str], last: str) -> str:
    return listing(map(quote, cards), last, _MOST_CLAUSES)


def _lines(lines: Iterable[int]) -> str:
    distinct = sorted(set(lines))
    return f"line{'s' * (len(distinct) > 1)} {listing(distinct, most=_MOST_LINES)}"
