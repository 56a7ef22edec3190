"""Checks that a game's rules agree with each other in one position."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, product
from math import prod
from random import Random
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._engine.chance import drive
from eventcore._match import Match, log_of
from eventcore.game import Event, Game, Move, Reducers, Refusal
from eventcore.game._defaults import piles_of
from eventcore.game._messages import Field, fields_of
from eventcore.game._open import is_offered, is_open, near_edges, pick_move
from eventcore.game._reducers import parts_of
from eventcore.testing._faults import Fault, blaming

_NOTATIONS_A_TURN = 8


def check_definition(game: Game[Any]) -> None:
    """What can be told without playing."""
    for rule, count in Counter(game.rules).items():
        if count > 1 or not rule.text:
            raise Fault("rules", f"the rule {rule} needs an id and a text of its own.")
    for event in game.events:
        if game.rule(getattr(event, "rule", "")) is None:
            raise Fault("rules", f"the event {event.__name__} names no rule that the game lists.")
    kept = sorted(earlier.revision for earlier in game.earlier if earlier.id == game.id)
    if kept != list(range(1, game.revision)):
        raise Fault("revisions", f"`earlier` must hold each revision before {game.revision}, and has {kept}.")


def watched(game: Game[Any]) -> Game[Any]:
    """The same game, with reducers that raise a Fault if they do what no reducer may."""

    def watch(reducer: Callable[[Any, Event], Any]) -> Callable[[Any, Event], Any]:
        parts = parts_of(reducer)

        def reduce(state: Any, event: Event) -> Any:
            before, told = snapshot(state), repr(event)
            after = reducer(state, event)
            require_unchanged(state, before, f"the reducer of {type(event).__name__}")
            if repr(event) != told:
                raise Fault("purity", f"a reducer changes the event {told} into {event}.")
            if parts.transfer and parts.rest and not _ignores_cards(parts.rest, state, event, after):
                name = type(event).__name__
                raise Fault("transfers", f"{name} has a transfer, so its reducer must not touch `cards`.")
            return after

        return reduce

    return replace(game, evolve=Reducers({kind: watch(each) for kind, each in game.evolve.table.items()}))


def snapshot(state: Any) -> dict[str, str]:
    return {name: repr(getattr(state, name)) for name in state.__struct_fields__}


def require_unchanged(state: Any, before: dict[str, str], culprit: str) -> None:
    for name, now in snapshot(state).items():
        if now != before[name]:
            change = f"`{name}` was {before[name]}, and is {now}"
            raise Fault("purity", f"{culprit} changes the state that it was given: {change}.")


def _ignores_cards(reducer: Callable[[Any, Event], Any], state: Any, event: Event, after: Any) -> bool:
    try:
        return bool(reducer(replace(state, cards=None), event) == replace(after, cards=None))
    except (AttributeError, TypeError):
        return False


def check_state(match: Match, start: Match) -> None:
    """`start` is the same match just after the deal."""
    game, state = match.game, match.state
    for event in match.entry(match.version).events:
        with blaming("logs", f"holding {event} to the types and names of its fields"):
            log_of(match).context.variant.well_formed(event, blanks=False)
        for field in fields_of(type(event)):
            if field.disclosed and getattr(event, field.name) is None:
                advice = "None stands for a value that is not known. Disclose an empty tuple for nothing"
                raise Fault("secrets", f"{type(event).__name__}.{field.name} discloses None, but {advice}.")
    for broken in game.invariants(state) if game.invariants else ():
        raise Fault("invariants", f"{broken}.")
    cards, stock = _cards(state), _cards(log_of(match).context.initial)
    if cards != stock:
        lost, made = list((stock - cards).elements()), list((cards - stock).elements())
        raise Fault("cards", f"cards were lost ({lost}) or made ({made}).")
    if not set(game.to_move(state)) <= set(range(len(match.players))):
        raise Fault("turn", f"`to_move` gives {game.to_move(state)}, and only players' seats may move.")
    if match.over and not set(game.winners(state)) <= set(range(len(match.names))):
        raise Fault("turn", f"`winners` gives {game.winners(state)}, which are not all seats.")
    _check_outcome(match, start)
    first = start.standings()
    for name, facts in match.standings().items():
        if facts.keys() != first[name].keys():
            raise Fault("standings", f"{name}'s facts were {list(first[name])}, and are {list(facts)}.")
    for seat in range(len(match.names)):
        if game.progress and not 0 <= game.progress(state, seat) <= 1:
            raise Fault("standings", f"the progress of {match.names[seat]} is not from 0 to 1.")


def _check_outcome(match: Match, start: Match) -> None:
    scoring, scores, winners = match.game.scoring, match.scores, match.winners
    if match.sides != start.sides or sorted(sum(match.sides, ())) != sorted(match.names):
        raise Fault("outcome", f"each seat keeps to one partnership, and the sides are {match.sides}.")
    for side in match.sides:
        # The last player left wins, whoever the partners were.
        if not match.left and len({(name in winners, scores.get(name)) for name in side}) > 1:
            raise Fault("outcome", f"the partners {side} do not win, lose and score together.")
    if scoring and any(abs(score) > scoring.limit for score in scores.values()):
        raise Fault("outcome", f"the scores {scores} go past their limit of {scoring.limit}.")


def _cards(state: Any) -> Counter[str | None]:
    piles = piles_of(state)
    return Counter() if piles is None else Counter(card for pile in piles for card in piles[pile])


class MoveChecks:
    """Checks the moves of one match, position after position."""

    def __init__(self, start: Match, candidates: Sequence[Move], rng: Random) -> None:
        game = start.game
        self._rng = rng
        self._candidates = dict.fromkeys(candidates)
        self._all = set(game.all_moves(log_of(start).context.variant.initial)) if game.all_moves else None
        self._all_open = [*filter(is_open, self._all or ())]
        self._told: set[tuple[str, str]] = set()

    def check(self, match: Match, seat: int) -> list[Move]:
        """Gives the moves that were refused."""
        game, state, name = match.game, match.state, match.players[seat]
        offered = match.legal_moves(name)
        if not offered:
            raise Fault("legal moves", f"the game is not over, and {name} has no legal move.")
        for move, count in Counter(offered).items():
            if count > 1:
                raise Fault("legal moves", f"`legal_moves` lists {move} twice.")
        listed = dict.fromkeys(filterfalse(is_open, offered))
        self._candidates.update(listed)
        tried = self._candidates
        if opens := [*filter(is_open, offered)]:
            tried = tried | dict.fromkeys(edge for each in opens for edge in near_edges(each, self._rng))
            listed |= {move: None for move in tried if is_offered(move, opens)}
        legal, refused = list(listed), dict[Move, Refusal]()
        for move in tried:
            refusal = game.check(state, seat, move)
            if refusal is None and move not in listed and not isinstance(move, game.any_time):
                raise Fault("legal moves", f"`check` accepts {move} from {name}; `legal_moves` omits it.")
            if refusal is not None:
                refused[move] = refusal
        for move in legal:
            if move in refused:
                raise Fault("legal moves", f"`legal_moves` lists {move} for {name}; `check` refuses it.")
            if self._all is not None and move not in self._all and not is_offered(move, self._all_open):
                raise Fault("all moves", f"{move} is legal, and `all_moves` omits it.")
            _check_disclosures(match, seat, move)
        for move in self._rng.sample(legal, min(len(legal), _NOTATIONS_A_TURN)):
            _check_notation(match, name, move)
        self._check_refusals(match, seat, refused)
        return list(refused)

    def _check_refusals(self, match: Match, seat: int, refused: dict[Move, Refusal]) -> None:
        """Each wording once, and one more at random."""
        for move, refusal in refused.items():
            if not isinstance(refusal, Refusal):
                raise Fault("rules", f"`check` gives {refusal!r}, which is neither None nor a refusal.")
            if (refusal.rule, refusal.message) not in self._told:
                self._told.add((refusal.rule, refusal.message))
                _check_refusal(match, seat, move, refusal)
        if refused:
            _check_refusal(match, seat, *self._rng.choice(list(refused.items())))


def _check_disclosures(match: Match, seat: int, move: Move) -> None:
    for told in match.game.discloses(match.state, seat, move) if match.game.discloses else ():
        if not set(match.state.cards[told.pile]) <= set(told.cards):
            pile = told.pile.describe(match.names)
            raise Fault("secrets", f"{move} is legal, yet what it discloses about {pile} is false.")


def _check_notation(match: Match, name: str, move: Move) -> None:
    with blaming("notation", f"writing and reading {move}"):
        text = match.format_move(move)
        read = match.parse_move(name, text)
    if read != move:
        raise Fault("notation", f"{move} is written '{text}', which reads as {read}.")


def _check_refusal(match: Match, seat: int, move: Move, refusal: Refusal) -> None:
    game, state, context = match.game, match.state, log_of(match).context
    if game.rule(refusal.rule) is None:
        raise Fault("rules", f"{move} is refused by {refusal.rule}, which the game does not list.")
    with blaming("wording", f"telling the refusal of {move}"):
        match.check(match.players[seat], move)
    if refusal.rule.can_stand and context.stream:
        with blaming("rules", f"{refusal.rule} can stand, yet taking {move} as played"):
            drive(context, state, seat, move)


# Moves worth putting to `check`, legal or not


_MOST_OF_A_KIND = 400
_NUMBERS = (*range(-1, 13), 100)


def candidates(match: Match, rng: Random) -> list[Move]:
    """The game's `all_moves`, and moves made up from the types of their fields."""
    game, variant = match.game, log_of(match).context.variant
    moves = [pick_move(move, rng) for move in game.all_moves(variant.initial)] if game.all_moves else []
    names: dict[str, Any] = {**variant.names, "seat": range(variant.seats)}
    for kind in game.moves:
        values = [list(_values(field, names)) for field in fields_of(kind)]
        if prod(map(len, values)) <= _MOST_OF_A_KIND:
            combinations = list(product(*values))
        else:
            combinations = [tuple(map(rng.choice, values)) for _ in range(_MOST_OF_A_KIND)]
        for combination in combinations:
            with suppress(UnreadableMove):
                move = kind(**dict(zip(kind.__struct_fields__, combination, strict=True)))
                moves.append(variant.well_formed(move, blanks=False))
    return list(dict.fromkeys(moves))


def _values(field: Field, names: dict[str, Any]) -> Iterator[object]:
    if field.kind:
        yield from names.get(field.kind, ())
    elif bool in field.types:
        yield from (False, True)
    elif int in field.types:
        yield from _NUMBERS
    yield from field.choices
    if type(None) in field.types:
        yield None
