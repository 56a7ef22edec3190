"""The replay of a finished game and the rules of any, as pages that anybody with the link may open."""

import asyncio
from functools import lru_cache

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from access import App
from eventcore import pages, renamed_copy

router = APIRouter()


@router.get("/tables/{table}/replay")
async def show_replay(table: str, app: App) -> HTMLResponse:
    """It is a spectator's view. A judge may yet take moves back, so the seed and the hands stay secret."""
    room, match = await app.rooms.get(table), await app.store.load(table)
    if not match.over:
        raise HTTPException(409, "The replay is ready once the game is over.")
    return HTMLResponse(await asyncio.to_thread(page_of, renamed_copy(match.view(None), room.names).dumps()))


@router.get("/tables/{table}/rules")
async def show_rules(table: str, app: App) -> HTMLResponse:
    return HTMLResponse(pages.rules((await app.store.load(table)).game))


@lru_cache(maxsize=32)
def page_of(log: bytes) -> str:
    return pages.replay(log)
