"""How a room fills, and becomes a game."""

import secrets
from contextlib import suppress

from fastapi import HTTPException

from access import Parts, Person
from eventcore import Conflict, Match
from rooms import Chair, Room
from stand_ins import now


def bot_name(seat: int) -> str:
    return f"Bot {seat + 1}"


def chair_of(room: Room, person: Person) -> Chair | None:
    return next((chair for chair in room.chairs if chair.token_digest == person.token_digest), None)


def is_host(room: Room, person: Person) -> bool:
    return chair_of(room, person) is room.chairs[0]


def seat_person(room: Room, invitation: str, person: Person, name: str, key: str) -> None:
    """Asking twice is harmless. Raises SetupError for a name, key or room that the game cannot have."""
    if chair_of(room, person):
        return
    offered = invitation.encode(errors="replace")
    invited = (chair for chair in room.chairs if secrets.compare_digest(chair.invitation.encode(), offered))
    if (chair := next(invited, None)) is None:
        raise HTTPException(403, "That invitation is not for this table.")
    if chair.player:
        raise HTTPException(409, "That seat has been taken.")
    chair.player, chair.token_digest, chair.name, chair.key = person.player, person.token_digest, name, key
    # A trial deal lets the engine refuse now whatever it would refuse once the room is full.
    names = [each.name if each.player else bot_name(seat) for seat, each in enumerate(room.chairs)]
    Match.new(room.game, names, options=room.options, keys={person.player: key})


def seat_bot(room: Room, seat: int) -> None:
    if not 0 <= seat < len(room.chairs):
        raise HTTPException(422, f"The seats run from 0 to {len(room.chairs) - 1}.")
    chair = room.chairs[seat]
    if chair.key:
        raise HTTPException(409, "That seat has been taken.")
    chair.player = chair.name = bot_name(seat)


def clear(room: Room) -> None:
    if room.is_full:
        raise HTTPException(409, "The game has begun.")
    room.chairs.clear()


async def start_if_full(app: Parts, room: Room) -> Room:
    """Safe to repeat, so whoever next looks at the room finishes what a crash or an outage cut short."""
    if room.started or not room.is_full:
        return room
    meta = {
        "token_digests": [chair.token_digest for chair in room.chairs],
        "bots": [chair.player for chair in room.chairs if chair.is_bot],
        "clock": room.clock,
        "dealt_at": now(),
    }
    keys = {chair.player: chair.key for chair in room.chairs if chair.key}
    match = Match.new(room.game, list(room.names), options=room.options, meta=meta, keys=keys)
    with suppress(Conflict):
        await app.store.create(room.id, match)
    app.stand_ins.attend(room.id)
    return await app.rooms.change(room.id, lambda room: setattr(room, "started", True))
