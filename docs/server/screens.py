"""All that a browser shows of a table. It is made from one view, and so cannot tell more than that view."""

from asyncio import Event
from contextlib import suppress
from typing import Annotated, Any
from weakref import WeakSet

from fastapi import APIRouter, Query

from access import App, Token, player_with
from eventcore import Conflict, IllegalMove, Match
from eventcore.output import seat_colours, spell
from eventcore.pages import moves
from eventcore.stores import AsyncFollower

LONGEST_WAIT = 20

router = APIRouter()
waiting: WeakSet[AsyncFollower] = WeakSet()
stopping = Event()


async def stop_waiting() -> None:
    """Answers every request that waits, as the server is about to stop."""
    stopping.set()
    for entries in list(waiting):
        await entries.aclose()


@router.get("/tables/{table}/screen")
async def show_screen(
    table: str, app: App, token: Token, since: Annotated[int, Query(ge=0)] = 0, wait: bool = False
) -> dict[str, Any]:
    """Whoever has no seat is a spectator. With `wait`, it first waits a while for an entry after `since`."""
    room, match = await app.rooms.get(table), await app.store.load(table)
    if wait and match.version == since and not stopping.is_set():
        waiting.add(entries := app.store.follow(table, after=since, viewer=None, timeout=LONGEST_WAIT))
        # A game that was replaced is sent as it is now, for the browser to compare with its receipt.
        with suppress(Conflict):
            async with entries:
                await anext(entries, None)
        match = await app.store.load(table)
    player = player_with(token, match)
    return screen(match.view(player), room.names, since) | {
        "seconds_left": app.stand_ins.seconds_left(match),
        "may_resign": player is not None and may_resign(match, player),
    }


def may_resign(match: Match, player: str) -> bool:
    """Tries it, and stores nothing. The answer depends on no secret, and `by` saves it a signature."""
    try:
        match.resign(player, by="a trial")
    except IllegalMove:
        return False
    return True


def screen(view: Match, names: dict[str, str], since: int) -> dict[str, Any]:
    """The lines begin with entry `since`, which the browser has, so that it can tell if the past changed."""
    drawing = view.drawing(names=names, last_move=True)
    return {
        "title": view.game.title,
        "position": view.to_json(),
        "lines": view.dumps(after=since - 1 if since else None).decode(),
        "told": [
            {"n": entry.n, "time": entry.time, "text": view.narrate(entry.n, names=names)}
            for entry in view.entries(after=since - 1)
        ],
        "prompt": view.prompt(names=names),
        "drawing": drawing,
        "picture": "" if drawing else view.picture(names=names),
        "moves": moves.legal(view, view.viewer) if view.viewer else [],
        "seats": seats(view, names),
    }


def seats(view: Match, names: dict[str, str]) -> list[dict[str, Any]]:
    shown = [names.get(player, player) for player in view.names]
    return [
        {
            "player": player,
            "name": name,
            "colour": colour,
            "facts": {fact: spell(value) for fact, value in facts.items()},
        }
        for (player, facts), name, colour in zip(
            view.standings().items(), shown, seat_colours(shown), strict=True
        )
    ]
