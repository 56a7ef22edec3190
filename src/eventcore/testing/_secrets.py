"""Checks that a view agrees with the full game, and that what is told to all gives nothing away."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any
from xml.etree import ElementTree

from msgspec.structs import replace

from eventcore._audit.moments import moments
from eventcore._audit.report import Report
from eventcore._engine.chance import rehearse
from eventcore._log.header import Viewer
from eventcore._log.views import blank_message
from eventcore._match import Match, log_of
from eventcore.game import Event, Move
from eventcore.game._defaults import piles_of
from eventcore.game._narrowed import dealt
from eventcore.game._open import is_offered, pick_move
from eventcore.game._places import with_flat
from eventcore.testing._faults import Fault, blaming, difference

_REFUSALS_A_TURN = 24
_MOVES_A_TURN = 8


def check_view(match: Match, viewer: str | None, rng: Random) -> None:
    whose = f"{viewer or 'a spectator'}'s view"
    with blaming("views", f"folding {whose}"):
        view = match.view(viewer)
        if found := difference(_public(match), _public(view), unseen=True):
            wrong = f"{found.place} is {found.second}, where the game has {found.first}"
            raise Fault("views", f"{whose} is wrong: {wrong}.")
        for name in match.to_move:
            possible = view.legal_moves(name)
            listed = set(possible)
            for move in (pick_move(each, rng) for each in match.legal_moves(name) if each not in listed):
                if not is_offered(move, possible):
                    raise Fault("views", f"{whose} rules out {move}, which is legal for {name}.")
    with blaming("wording", f"telling and drawing {whose}"):
        view.narrate(), view.picture()


def _public(match: Match) -> dict[str, Any]:
    """What a view must not be wrong about, each under the expression that gives it."""
    results = {"to_move": match.to_move, "winners": match.winners, "scores": match.scores}
    return {**results, "standings()": match.standings(), "state": match.state}


def check_secret_moves(match: Match, seat: int, viewer: str | None, rng: Random) -> None:
    """A viewer who can tell two moves apart must not learn by that what the events hide.

    Some legal moves are played as the viewer sees them, on the viewer's state. If two give events that differ
    only in what is then blanked, the viewer can work the secret out from the move.
    """
    view, context = match.view(viewer), log_of(match).context
    who: Viewer = "public" if viewer is None else match.players.index(viewer)
    if who == seat or context.variant.secretive.isdisjoint({*match.game.events} - context.variant.chances):
        return
    legal = match.legal_moves(match.players[seat])
    alike: dict[object, tuple[Move, tuple[Event, ...]]] = {}
    for offered in rng.sample(legal, min(len(legal), _MOVES_A_TURN)):
        for move in dict.fromkeys(pick_move(offered, rng) for _ in range(2)):
            seen, events = blank_message(move, who), tuple[Event, ...]()
            # The other checks tell better what is wrong with a move that crashes, once it is played.
            with suppress(Exception):
                events = rehearse(context, log_of(view).position.state, seat, seen).events
            blanked = tuple(blank_message(event, who) for event in events)
            other, others = alike.setdefault(blanked, (seen, events))
            for ours, theirs in zip(events, others, strict=True):
                found = difference(ours, theirs, type(ours).__name__, unseen=True)
                if found and difference(theirs, ours, unseen=True):
                    raise Fault(
                        "secrets",
                        f"the move shows what its event keeps secret: {viewer or 'a spectator'} can tell "
                        f"{seen} from {other}, and so knows {found.place}. Mark the move's field as Secret.",
                    )


def check_discretion(match: Match, seat: int, move: Move, refused: Sequence[Move], rng: Random) -> None:
    """Refusals and workings must be the same in all positions that a spectator cannot tell apart."""
    game, public = match.game, match.view(None).state
    states = (match.state, _dealt_again(match.state, public, rng), public)
    wordings: dict[object, object] = {}
    with blaming("views", "`check`, in a spectator's view,"):
        for tried in rng.sample(refused, min(len(refused), _REFUSALS_A_TURN)):
            blanked = blank_message(tried, "public")
            for refusal in filter(None, (game.check(state, seat, tried) for state in states)):
                wording = (refusal.message, refusal.facts)
                if (other := wordings.setdefault((refusal.rule, blanked), wording)) != wording:
                    told = f"it is {other} or {wording} in cases that a spectator cannot tell apart"
                    raise Fault("secrets", f"a refusal by {refusal.rule} tells a secret: {told}.")
    if game.workings:
        with blaming("wording", f"the workings of {move}"):
            full = list(game.workings(match.state, seat, move, match.names))
            seen = list(game.workings(public, seat, blank_message(move, "public"), match.names))
            if found := difference(full, seen):
                told = f"they have {found.first}, and a spectator's have {found.second}"
                raise Fault("secrets", f"the workings of {move} tell a secret: {told}.")


def _dealt_again(state: Any, public: Any, rng: Random) -> Any:
    """The state, with the cards that a spectator has not seen in other places."""
    if piles_of(public) is None:
        return state
    return replace(state, cards=with_flat(public, lambda flat: dealt(flat, rng)).cards)


# Drawing and telling each entry of a replay, with no secret beside it


# Drawing is slow, so only one entry in this many is drawn, counting back from the last.
_DRAWN_EVERY = 16


def check_scenes(match: Match) -> None:
    game = match.game
    if not (game.drawing or game.commentary or game.heading):
        return
    full, public = (Report(None, "valid", (), (), (), each, each) for each in (match, match.view(None)))
    with blaming("wording", "drawing and commenting on a replay"):
        for whole, seen in zip(moments(full), moments(public), strict=True):
            for part in ("heading", "commentary"):
                if found := difference(getattr(whole, part), getattr(seen, part)):
                    told = f"it has {found.first}, and a spectator's has {found.second}"
                    raise Fault("secrets", f"the {part} of entry {whole.entry.n} tells a secret: {told}.")
            if game.drawing and (match.version - whole.entry.n) % _DRAWN_EVERY == 0:
                ElementTree.fromstring(whole.drawing()), ElementTree.fromstring(seen.drawing())
