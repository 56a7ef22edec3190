"""An example of embedding eventcore: a small app in which people play any installed game in a browser."""

import argparse
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from socket import socket

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

import lobby
import refusals
import replays
import screens
import tables
from eventcore.bots import find_bot
from eventcore.stores import open_async_store
from rooms import Rooms
from stand_ins import StandIns

STATIC = Path(__file__).parent / "static"
# Scripts come only from our own files, so that a name could not run one even if it got into the markup.
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
# How long a request waits for a store that does not answer, before it gets a 503.
PATIENCE_SECONDS = 3


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    address = os.environ.get("EVENTCORE_STORE", "sqlite:///games.db")
    bot = find_bot(os.environ.get("EVENTCORE_BOT", "search"))
    pause = float(os.environ.get("EVENTCORE_BOT_PAUSE", "0.8"))
    async with (
        await open_async_store(address, timeout=PATIENCE_SECONDS) as store,
        StandIns(store, bot, pause) as stand_ins,
    ):
        app.state.store, app.state.stand_ins = store, stand_ins
        app.state.rooms = Rooms(os.environ.get("EVENTCORE_ROOMS", "rooms.db"), PATIENCE_SECONDS)
        yield


app = FastAPI(lifespan=lifespan, openapi_url=None)
refusals.install(app)
for routes in (tables, lobby, screens, replays):
    app.include_router(routes.router)
app.mount("/static", StaticFiles(directory=STATIC))
app.mount("/pages", StaticFiles(packages=[("eventcore.pages", "assets")]))


@app.get("/")
async def show_page() -> FileResponse:
    return FileResponse(STATIC / "index.html", headers={"Content-Security-Policy": POLICY})


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        await screens.stop_waiting()
        await super().shutdown(sockets)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves the store that EVENTCORE_STORE names, on loopback.")
    parser.add_argument("--port", type=int, default=8000)
    config = uvicorn.Config(app, host="127.0.0.1", port=parser.parse_args().port, timeout_graceful_shutdown=1)
    with suppress(KeyboardInterrupt):
        (server := Server(config)).run()
    sys.exit(0 if server.started else 3)
