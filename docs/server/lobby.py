"""The lobby's routes: what can be played, a person's games, and rooms with their invitations."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field, StringConstraints

import seating
from access import App, Parts, Person, Somebody
from eventcore import EventcoreError, Game, find_game, game_ids
from eventcore.output import seat_colours
from eventcore.stores import Summary
from rooms import Chair, Room

MOST_RUNNING, MOST_FINISHED = 200, 20
LONGEST_CLOCK = 30 * 24 * 60 * 60

router = APIRouter()


class Newcomer(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True)]
    key: str


class Guest(Newcomer):
    invitation: str


class NewRoom(Newcomer):
    game: str
    seats: int = Field(ge=1, le=16)
    options: dict[str, str] = {}
    clock: int | None = Field(None, ge=1, le=LONGEST_CLOCK)


class NewBot(BaseModel):
    seat: int


@cache
def installed() -> dict[str, Game]:
    games = {}
    for id in game_ids():
        try:
            games[id] = find_game(id)
        except EventcoreError as error:
            logging.getLogger("uvicorn.error").error("%s", error)
    return games


def title_of(game: str) -> str:
    return installed()[game].title if game in installed() else game


@router.get("/games")
async def list_games() -> list[dict[str, Any]]:
    """Those that need the fewest players come first."""
    return [
        {
            "id": game.id,
            "title": game.title,
            "seats": list(game.players),
            "options": [
                {"name": each.name, "values": each.values, "text": each.text} for each in game.options
            ],
        }
        for game in sorted(installed().values(), key=lambda game: game.players[0])
    ]


@router.get("/lobby")
async def list_my_games(me: Somebody, app: App) -> dict[str, Any]:
    """The store's index answers this, and no log is loaded."""
    waiting = [await seating.start_if_full(app, room) for room in await app.rooms.waiting_with(me.player)]
    # One damaged game must not take down everybody's lobby.
    find = partial(app.store.find, skip_damaged=True)
    my_turn = await find(to_move=me.player, limit=MOST_RUNNING)
    running = await find(player=me.player, over=False, limit=MOST_RUNNING)
    finished = await find(player=me.player, over=True, limit=MOST_FINISHED)
    rooms = await app.rooms.among([game.id for game in (*my_turn, *running, *finished)])

    def rows(games: list[Summary]) -> list[dict[str, Any]]:
        return [game_row(game, rooms[game.id]) for game in games if game.id in rooms]

    return {
        "my_turn": rows(my_turn),
        "waiting": [room_as_seen(room, me) for room in waiting if not room.started],
        "running": rows([game for game in running if me.player not in game.to_move]),
        "finished": rows(finished),
    }


def game_row(game: Summary, room: Room) -> dict[str, Any]:
    def shown(players: tuple[str, ...]) -> list[str]:
        return [room.names.get(player, player) for player in players]

    return {
        "id": game.id,
        "title": title_of(game.game),
        "names": shown(game.players),
        "to_move": shown(game.to_move),
        "winners": shown(game.winners),
    }


def room_as_seen(room: Room, me: Person) -> dict[str, Any]:
    """Only the host is shown the invitations."""
    hosting, mine = seating.is_host(room, me), seating.chair_of(room, me)
    colours = seat_colours([chair.name for chair in room.chairs])
    return {
        **room.model_dump(include={"id", "options", "clock", "started"}),
        "title": title_of(room.game),
        "hosting": hosting,
        "seats": [
            {
                "name": chair.name or None,
                "colour": colour,
                "mine": chair is mine,
                "invitation": chair.invitation if hosting and not chair.player else None,
            }
            for chair, colour in zip(room.chairs, colours, strict=True)
        ],
    }


@router.post("/rooms", status_code=201)
async def open_room(new: NewRoom, me: Somebody, app: App) -> dict[str, Any]:
    chairs = [Chair() for _ in range(new.seats)]
    room = Room(game=new.game, options=new.options, clock=new.clock, chairs=chairs)
    seating.seat_person(room, chairs[0].invitation, me, new.name, new.key)
    await app.rooms.add(room)
    return room_as_seen(await seating.start_if_full(app, room), me)


@router.get("/rooms/{id}")
async def show_room(id: str, me: Somebody, app: App) -> dict[str, Any]:
    return room_as_seen(await seating.start_if_full(app, await app.rooms.get(id)), me)


@router.post("/rooms/{id}/guests")
async def take_seat(id: str, guest: Guest, me: Somebody, app: App) -> dict[str, Any]:
    room = await app.rooms.change(id, partial(seating.seat_person, person=me, **guest.model_dump()))
    return room_as_seen(await seating.start_if_full(app, room), me)


@router.post("/rooms/{id}/bots")
async def add_bot(id: str, new: NewBot, me: Somebody, app: App) -> dict[str, Any]:
    room = await as_host(app, id, me, partial(seating.seat_bot, seat=new.seat))
    return room_as_seen(await seating.start_if_full(app, room), me)


@router.delete("/rooms/{id}")
async def close_room(id: str, me: Somebody, app: App) -> dict[str, Any]:
    await as_host(app, id, me, seating.clear)
    return {}


async def as_host(app: Parts, id: str, me: Person, edit: Callable[[Room], None]) -> Room:
    if not seating.is_host(await app.rooms.get(id), me):
        raise HTTPException(403, "Only whoever opened the table may do that.")
    return await app.rooms.change(id, edit)
