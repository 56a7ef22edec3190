"""The replay of a finished game, as a page that anybody with the link may open."""

import asyncio
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from access import App
from eventcore import renamed_copy

router = APIRouter()


@router.get("/tables/{table}/replay")
async def show_replay(table: str, app: App) -> HTMLResponse:
    """It is a spectator's view. A judge may yet take moves back, so the seed and the hands stay secret."""
    room, match = await app.rooms.get(table), await app.store.load(table)
    if not match.over:
        raise HTTPException(409, "The replay is ready once the game is over.")
    return HTMLResponse(await asyncio.to_thread(page_of, renamed_copy(match.view(None), room.names).dumps()))


@lru_cache(maxsize=32)
def page_of(log: bytes) -> bytes:
    with TemporaryDirectory() as folder:
        page = Path(folder, "replay.html")
        command = [sys.executable, "-m", "eventcore_tools", "export", "-", "--output", str(page)]
        subprocess.run(command, input=log, stdout=subprocess.DEVNULL, check=True, timeout=60)
        return page.read_bytes()
