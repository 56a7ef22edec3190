"""Tables for any client: a token for each seat, moves, resigning, and a live view.

These routes need nothing but the store, so any number of processes can serve them.
"""

import secrets
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Header, HTTPException
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from access import App, Seated, digest
from eventcore import Match
from stand_ins import time_for

HEARTBEAT_SECONDS = 15

router = APIRouter(prefix="/tables")


class NewTable(BaseModel):
    game: str
    players: list[str]
    options: dict[str, str] = {}


class NewEntry(BaseModel):
    expected_version: int
    request_id: str = Field(min_length=1, max_length=100)
    signature: str | None = None


class NewMove(NewEntry):
    move: str | dict[str, Any]


def position(match: Match, player: str) -> dict[str, Any]:
    plain = match.view(player).to_json()
    return {
        "player": player,
        "legal_moves": [move["text"] for move in plain["legal_moves"]],
        **{member: plain[member] for member in ("version", "to_move", "standings", "over", "winners")},
    }


@router.post("", status_code=201)
async def create_table(new: NewTable, app: App) -> dict[str, Any]:
    table, tokens = secrets.token_hex(8), [secrets.token_urlsafe(32) for _ in new.players]
    # `meta` is public, so it holds only digests, from which no token can be worked out.
    meta = {"token_digests": [digest(token) for token in tokens]}
    match = Match.new(new.game, new.players, options=new.options, meta=meta)
    await app.store.create(table, match)
    return {
        "table": table,
        "commitment": match.commitment,
        "tokens": dict(zip(new.players, tokens, strict=True)),
    }


@router.get("/{table}")
async def show_position(seat: Seated) -> dict[str, Any]:
    return position(seat.match, seat.player)


@router.post("/{table}/moves")
async def play_move(table: str, new: NewMove, seat: Seated, app: App) -> dict[str, Any]:
    match = await app.store.play(table, seat.player, time=time_for(seat.match), **new.model_dump())
    return position(match, seat.player)


@router.post("/{table}/resignations")
async def resign(table: str, new: NewEntry, seat: Seated, app: App) -> dict[str, Any]:
    match = await app.store.resign(table, seat.player, time=time_for(seat.match), **new.model_dump())
    return position(match, seat.player)


@router.get("/{table}/stream")
async def stream_view(
    table: str, seat: Seated, app: App, last_event_id: Annotated[int | None, Header(ge=0)] = None
) -> StreamingResponse:
    """The seat's view so far, unless the client resumes, and then each new entry. Together they are a log."""
    if last_event_id is not None and last_event_id > seat.match.version:
        raise HTTPException(409, f"The game is only at version {seat.match.version}.")

    async def events(version: int | None) -> AsyncIterator[bytes]:
        if version is None:
            version = seat.match.version
            yield event(b"view", version, seat.match.view(seat.player).dumps())
        while True:
            async for entry in app.store.follow(
                table, after=version, viewer=seat.player, timeout=HEARTBEAT_SECONDS
            ):
                version = entry.n
                yield event(b"entry", version, entry.dumps())
            yield b": waiting\n\n"

    return StreamingResponse(events(last_event_id), media_type="text/event-stream")


def event(name: bytes, version: int, lines: bytes) -> bytes:
    data = b"".join(b"data: %b\n" % line for line in lines.splitlines())
    return b"event: %b\nid: %d\n%b\n" % (name, version, data)
