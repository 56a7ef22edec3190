"""An example of embedding eventcore: tables, a token for each seat, moves, and a live view.

It keeps nothing in memory, so any number of these processes can serve one store.
"""

import argparse
import hashlib
import logging
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import uvicorn
from fastapi import Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

import eventcore
from eventcore import Match
from eventcore.output import visible
from eventcore.stores import AsyncStore, StoreUnavailable, open_async_store

MAX_REQUEST_BYTES = 4096
HEARTBEAT_SECONDS = 15


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with await open_async_store(os.environ.get("EVENTCORE_STORE", "sqlite:///games.db")) as store:
        app.state.store = store
        yield


app = FastAPI(lifespan=lifespan, openapi_url=None)


class NewTable(BaseModel):
    game: str
    players: list[str]
    options: dict[str, str] = {}


class NewMove(BaseModel):
    move: str
    expected_version: int
    request_id: str = Field(min_length=1, max_length=100)


@dataclass
class Seat:
    """Whose token came with the request, and the full match, of which only a view may leave the server."""

    player: str
    match: Match


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


async def the_store(request: Request) -> AsyncStore:
    store: AsyncStore = request.app.state.store
    return store


Games = Annotated[AsyncStore, Depends(the_store)]


async def the_seat(table: str, store: Games, authorization: Annotated[str, Header()] = "") -> Seat:
    refusal = HTTPException(401, "That token has no seat at that table.", {"WWW-Authenticate": "Bearer"})
    try:
        match = await store.load(table)
    except (eventcore.GameNotFound, eventcore.UsageError):
        raise refusal from None
    offered = digest(authorization.removeprefix("Bearer "))
    for player, known in zip(match.players, match.meta.get("token_digests", ()), strict=False):
        if secrets.compare_digest(offered, known):
            return Seat(player, match)
    raise refusal


Seated = Annotated[Seat, Depends(the_seat)]


def position(match: Match, player: str) -> dict[str, Any]:
    view = match.view(player)
    return {
        "player": player,
        "version": view.version,
        "to_move": view.to_move,
        "legal_moves": [view.format_move(move) for move in view.legal_moves(player)],
        "standings": view.standings(),
        "over": view.over,
        "winners": view.winners,
    }


@app.post("/tables", status_code=201)
async def create_table(new: NewTable, store: Games) -> dict[str, Any]:
    table, tokens = secrets.token_hex(8), [secrets.token_urlsafe(32) for _ in new.players]
    # `meta` is public, so it holds only digests, from which no token can be worked out.
    meta = {"token_digests": [digest(token) for token in tokens]}
    match = Match.new(new.game, new.players, options=new.options, meta=meta)
    await store.create(table, match)
    return {
        "table": table,
        "commitment": match.commitment,
        "tokens": dict(zip(new.players, tokens, strict=True)),
    }


@app.get("/tables/{table}")
async def show_position(seat: Seated) -> dict[str, Any]:
    return position(seat.match, seat.player)


@app.post("/tables/{table}/moves")
async def play_move(table: str, new: NewMove, seat: Seated, store: Games) -> dict[str, Any]:
    match = await store.play(
        table, seat.player, new.move, expected_version=new.expected_version, request_id=new.request_id
    )
    return position(match, seat.player)


@app.get("/tables/{table}/stream")
async def stream_view(
    table: str, seat: Seated, store: Games, last_event_id: Annotated[int | None, Header(ge=0)] = None
) -> StreamingResponse:
    """The seat's view so far, unless the client resumes, and then each new entry. Together they are a log."""
    if last_event_id is not None and last_event_id > seat.match.version:
        raise HTTPException(409, f"The game is only at version {seat.match.version}.")

    async def events(version: int | None) -> AsyncIterator[bytes]:
        if version is None:
            version = seat.match.version
            yield event(b"view", version, seat.match.view(seat.player).dumps())
        while True:
            async for entry in store.follow(
                table, after=version, viewer=seat.player, timeout=HEARTBEAT_SECONDS
            ):
                version = entry.n
                yield event(b"entry", version, entry.dumps())
            yield b": waiting\n\n"

    headers = {"Cache-Control": "no-store"}
    return StreamingResponse(events(last_event_id), headers=headers, media_type="text/event-stream")


def event(name: bytes, version: int, lines: bytes) -> bytes:
    data = b"".join(b"data: %b\n" % line for line in lines.splitlines())
    return b"event: %b\nid: %d\n%b\n" % (name, version, data)


@app.middleware("http")
async def limit_size(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    if "transfer-encoding" in request.headers:
        return JSONResponse({"detail": "Send the request with a Content-Length."}, 411)
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        return JSONResponse({"detail": f"A request may have {MAX_REQUEST_BYTES} bytes at most."}, 413)
    return await call_next(request)


@app.exception_handler(RequestValidationError)
async def refuse_request(request: Request, error: RequestValidationError) -> Response:
    faults = [f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()]
    return JSONResponse({"detail": visible(" ".join(faults))}, 422)


@app.exception_handler(eventcore.EventcoreError)
async def refuse_call(request: Request, error: eventcore.EventcoreError) -> Response:
    match error:
        case eventcore.Conflict():
            return JSONResponse({"detail": str(error), "cause": error.cause, "version": error.version}, 409)
        case eventcore.IllegalMove(refusal=refusal):
            return JSONResponse(
                {"detail": refusal.message, "rule": refusal.rule, "allowed": refusal.allowed}, 422
            )
        case eventcore.UnreadableMove() | eventcore.SetupError() | eventcore.UsageError():
            return JSONResponse({"detail": str(error)}, 422)
    # The rest are for the operator: they name the database, and a damaged log's may name a card.
    logging.getLogger("uvicorn.error").error("%s", error)
    if isinstance(error, StoreUnavailable):
        return JSONResponse({"detail": "The game cannot be reached. Send the same request again later."}, 503)
    return JSONResponse({"detail": "The game cannot be served until the operator has looked at it."}, 500)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves the store that EVENTCORE_STORE names, on loopback.")
    parser.add_argument("--port", type=int, default=8000)
    uvicorn.run(app, host="127.0.0.1", port=parser.parse_args().port, timeout_graceful_shutdown=1)
