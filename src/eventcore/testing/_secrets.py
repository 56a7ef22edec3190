"""Checks that a view agrees with the full game, and that what is told to all gives nothing away."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from eventcore._log.views import blank_message
from eventcore._match import Match
from eventcore.game import Move, Piles
from eventcore.game._defaults import piles_of
from eventcore.game._narrowed import dealt
from eventcore.game._places import flat_of, with_flat
from eventcore.testing._faults import Fault, blaming

_REFUSALS_A_TURN = 24


def check_view(match: Match, viewer: str | None) -> None:
    whose = f"{viewer or 'a spectator'}'s view"
    with blaming("views", f"folding {whose}"):
        view = match.view(viewer)
        pairs = {
            "whose turn it is": (match.to_move, view.to_move),
            "who has won": (match.winners, view.winners),
            "the scores": (match.scores, view.scores),
            "the standings": (match.standings(), view.standings()),
        }
        for name in match.state.__struct_fields__:
            pairs[f"the state's `{name}`"] = (getattr(match.state, name), getattr(view.state, name))
        for what, (full, seen) in pairs.items():
            if not agrees(full, seen):
                raise Fault("views", f"{whose} is wrong about {what}: {seen}, where the game has {full}.")
        for name in match.to_move:
            legal, possible = set(match.legal_moves(name)), set(view.legal_moves(name))
            if not legal <= possible:
                raise Fault("views", f"{whose} rules out a move that is legal for {name}.")
    with blaming("wording", f"telling and drawing {whose}"):
        view.narrate(), view.picture()


def agrees(full: Any, seen: Any) -> bool:
    """Whether the two are the same, but for what is None in the second."""
    if seen is None or full == seen:
        return True
    if isinstance(full, Piles) and isinstance(seen, Piles):
        full, seen = flat_of(full), flat_of(seen)
        return all(
            agrees(full[pile], seen[pile]) and set(full.candidates(pile)) <= set(seen.candidates(pile))
            for pile in full
        )
    if type(full) is not type(seen):
        return False
    if isinstance(full, Struct):
        return all(map(agrees, astuple(full), astuple(seen)))
    if isinstance(full, dict):
        return full.keys() == seen.keys() and all(agrees(full[key], seen[key]) for key in full)
    if not isinstance(full, tuple | list) or len(full) != len(seen):
        return False
    # Unseen cards sort last, so the known ones need not keep their places.
    known = Counter(repr(item) for item in seen if item is not None)
    return all(map(agrees, full, seen)) or (None in seen and known <= Counter(map(repr, full)))


def check_discretion(match: Match, seat: int, move: Move, refused: Sequence[Move], rng: Random) -> None:
    """Refusals and workings must be the same in all positions that a spectator cannot tell apart."""
    game, public = match.game, match.view(None).state
    states = (match.state, _dealt_again(match.state, public, rng), public)
    wordings: dict[object, object] = {}
    with blaming("views", "`check`, in a spectator's view,"):
        for tried in rng.sample(refused, min(len(refused), _REFUSALS_A_TURN)):
            seen = blank_message(tried, "public")
            for refusal in filter(None, (game.check(state, seat, tried) for state in states)):
                wording = (refusal.message, refusal.facts)
                if (other := wordings.setdefault((refusal.rule, seen), wording)) != wording:
                    raise Fault(
                        "secrets", f"a refusal by {refusal.rule} tells a secret: {other} or {wording}."
                    )
    if game.workings:
        with blaming("wording", f"the workings of {move}"):
            full = list(game.workings(match.state, seat, move, match.names))
            if full != list(game.workings(public, seat, blank_message(move, "public"), match.names)):
                raise Fault("secrets", f"the workings of {move} tell a secret: {full}.")


def _dealt_again(state: Any, public: Any, rng: Random) -> Any:
    """The state, with the cards that a spectator has not seen in other places."""
    if piles_of(public) is None:
        return state
    return replace(state, cards=with_flat(public, lambda flat: dealt(flat, rng)).cards)
