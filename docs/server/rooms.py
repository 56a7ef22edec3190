"""The app's own data: who sits where, and under which name.

The players' keys go into a log's first line, so a game can be created only once every seat is taken. Until
then there is just a room. Afterwards the room keeps the names that the log knows only as pseudonyms.
"""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from pydantic import BaseModel, Field

from eventcore import GameNotFound

T = TypeVar("T")

# It keeps the lobby's games together in the store, apart from any others.
PREFIX = "room-"
SCHEMA = """
    CREATE TABLE IF NOT EXISTS rooms (id TEXT PRIMARY KEY, room TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS waiting ON rooms (json_extract(room, '$.started'));
"""
WAITING = """
    SELECT room FROM rooms, json_each(room, '$.chairs') AS chair
    WHERE json_extract(room, '$.started') = 0 AND json_extract(chair.value, '$.player') = ? ORDER BY rooms.id
"""


def new_id() -> str:
    """It counts the time down, so that `find` gives the newest game first. The rest cannot be guessed."""
    return f"{PREFIX}{2**34 - int(time.time()):09x}{secrets.token_hex(10)}"


class Chair(BaseModel):
    """A seat before the game. It is empty until it has a `player`, and a bot's has no key."""

    invitation: str = Field(default_factory=lambda: secrets.token_urlsafe(12))
    player: str = ""
    name: str = ""
    key: str = ""
    token_digest: str = ""

    @property
    def is_bot(self) -> bool:
        return bool(self.player) and not self.key


class Room(BaseModel):
    """Its id is that of its game in the store. The host has the first chair."""

    id: str = Field(default_factory=new_id)
    game: str
    options: dict[str, str]
    clock: int | None
    chairs: list[Chair]
    started: bool = False

    @property
    def is_full(self) -> bool:
        return all(chair.player for chair in self.chairs)

    @property
    def names(self) -> dict[str, str]:
        """The name to show for each pseudonym, as `names=` takes them."""
        return {chair.player: chair.name for chair in self.chairs if chair.player}


class Rooms:
    """Rooms in an SQLite file, which is made on first use. A room that is not there raises GameNotFound."""

    def __init__(self, path: str, timeout: float) -> None:
        self._path, self._timeout = path, timeout

    async def add(self, room: Room) -> None:
        await self._run(lambda db: _write(db, room))

    async def get(self, id: str) -> Room:
        return await self._run(lambda db: _read(db, id))

    async def among(self, ids: list[str]) -> dict[str, Room]:
        """Those of the ids that have a room."""

        def read(db: sqlite3.Connection) -> dict[str, Room]:
            return {id: room for id in ids if (room := _find(db, id))}

        return await self._run(read)

    async def waiting_with(self, player: str) -> list[Room]:
        rows = await self._run(lambda db: db.execute(WAITING, [player]).fetchall())
        return [Room.model_validate_json(room) for [room] in rows]

    async def change(self, id: str, edit: Callable[[Room], None]) -> Room:
        """Edits a room while nobody else can. One that is left without chairs is deleted."""

        def change(db: sqlite3.Connection) -> Room:
            db.execute("BEGIN IMMEDIATE")
            edit(room := _read(db, id))
            if room.chairs:
                _write(db, room)
            else:
                db.execute("DELETE FROM rooms WHERE id = ?", [id])
            return room

        return await self._run(change)

    async def _run(self, transaction: Callable[[sqlite3.Connection], T]) -> T:
        def run() -> T:
            with closing(sqlite3.connect(self._path, timeout=self._timeout)) as db, db:
                db.executescript(SCHEMA)
                return transaction(db)

        return await asyncio.to_thread(run)


def _find(db: sqlite3.Connection, id: str) -> Room | None:
    row = db.execute("SELECT room FROM rooms WHERE id = ?", [id]).fetchone()
    return Room.model_validate_json(row[0]) if row else None


def _read(db: sqlite3.Connection, id: str) -> Room:
    if (room := _find(db, id)) is None:
        raise GameNotFound("There is no such room.")
    return room


def _write(db: sqlite3.Connection, room: Room) -> None:
    db.execute("INSERT OR REPLACE INTO rooms VALUES (?, ?)", [room.id, room.model_dump_json()])
