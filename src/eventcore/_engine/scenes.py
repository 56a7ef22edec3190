"""Hands a position and the entry that led to it to the game, to be drawn or commented on."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from eventcore._base.text import listing, spell, visible
from eventcore._engine.legality import seats_to_move, winners_of
from eventcore._log.context import MatchContext
from eventcore._log.fold import Position
from eventcore._log.history import Log
from eventcore.game import Game, Scene


def still(context: MatchContext, position: Position) -> Scene[Any]:
    """The position alone. Nobody is to move while a fault has halted play."""
    to_move = seats_to_move(context, position) if position.halted is None else ()
    return Scene(position.state, context.names, to_move, winners_of(context, position))


def in_motion(before: Position, log: Log, *, fault: bool = False) -> Scene[Any]:
    """The log's position with its last entry. That has no events if it could not be played."""
    scene, entry = still(log.context, log.position), log.entry(log.version)
    if not log.version or before.halted is not None or (entry.ruling and entry.ruling.kind != "set"):
        return scene
    scene = replace(scene, before=before.state, seat=entry.seat, fault=fault)
    if log.position.halted is not None and log.position.state == before.state:
        return scene
    return replace(scene, move=entry.move, events=entry.events)


def drawing(game: Game[Any], scene: Scene[Any]) -> str:
    return game.drawing(scene) if game.drawing else ""


def commentary(log: Log, scene: Scene[Any]) -> Iterator[str]:
    """What the sentence of the log's last entry leaves out."""
    context, ruling = log.context, log.entry(log.version).ruling
    if scene.before is None:
        return
    if ruling and ruling.facts and ruling.seat is not None:
        old = context.variant.standings(scene.before, ruling.seat)
        yield f"Before that: {listing(f'{fact} {spell(old.get(fact))}' for fact in ruling.facts)}."
    elif context.game.commentary and scene.events:
        yield from map(visible, context.game.commentary(scene))


def prompt(context: MatchContext, position: Position) -> str:
    if not (to_move := seats_to_move(context, position)):
        return ""
    if context.game.why_turn is None:
        return f"{listing(context.names[seat] for seat in to_move)} {'are' if to_move[1:] else 'is'} to move."
    why = context.game.why_turn(position.state)
    return context.terms.fill(why.message, why.facts)
