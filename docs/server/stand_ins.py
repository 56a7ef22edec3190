"""The bots and the clock: the moves that the server makes itself.

What is due follows from the log alone, so a restart loses nothing. Every write names the version that it
expects, so a player, the clock and other servers may race, and one of them wins.
"""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime
from random import Random
from typing import Self

from eventcore import Conflict, EventcoreError, GameNotFound, IllegalMove, Match, StoreError
from eventcore.bots import Bot
from eventcore.stores import AsyncStore, StoreUnavailable
from rooms import PREFIX

CLOCK = "the clock"
# The clock makes this many moves in a row for an absent player, and the next time resigns for them.
MOVES_BY_THE_CLOCK = 2
SWEEP_SECONDS = 30

log = logging.getLogger("uvicorn.error")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def time_for(match: Match) -> str | None:
    """The `time` of a new entry. Only the lobby's games keep one."""
    return now() if "dealt_at" in match.meta else None


def is_absent(match: Match, player: str) -> bool:
    seat = match.players.index(player)
    authors = [entry.by for entry in match.entries(in_force=True) if entry.seat == seat]
    return authors[-MOVES_BY_THE_CLOCK:] == [CLOCK] * MOVES_BY_THE_CLOCK


class StandIns:
    """Has a task for each running table with a bot or a clock. Use it with `async with`."""

    def __init__(self, store: AsyncStore, bot: Bot, pause: float) -> None:
        self._store, self._bot, self._pause = store, bot, pause
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._unattended: set[str] = set()
        # Nobody can move while the server or its store is down, so every clock then starts afresh.
        self._up_since = time.time()

    async def __aenter__(self) -> Self:
        self._chores = [asyncio.create_task(chore()) for chore in (self._sweep, self._notice_outages)]
        return self

    async def __aexit__(self, *error: object) -> None:
        tasks = [*self._chores, *self._tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def attend(self, table: str) -> None:
        if table not in self._tasks and table not in self._unattended:
            self._tasks[table] = asyncio.create_task(self._attend(table))
            self._tasks[table].add_done_callback(lambda _: self._tasks.pop(table))

    def seconds_left(self, match: Match) -> float | None:
        """How long the clock still waits, if it is running."""
        meta = match.meta
        if match.over or not meta.get("clock") or set(match.to_move) <= set(meta["bots"]):
            return None
        # A time is kept to the second, and the player gets the benefit of the rest.
        times = (match.entry(n).time for n in range(match.version, 0, -1))
        began = datetime.fromisoformat(next(filter(None, times), meta["dealt_at"])).timestamp() + 1
        left: float = max(began, self._up_since) + meta["clock"] - time.time()
        return max(left, 0)

    async def _sweep(self) -> None:
        """Takes up the games from before a restart, those of other servers, and any that a judge reopened."""
        while True:
            after = PREFIX
            try:
                while page := await self._store.find(over=False, after=after, limit=20, skip_damaged=True):
                    for game in page:
                        if (after := game.id).startswith(PREFIX):
                            self.attend(game.id)
                    # A page at a time, so that loading them leaves the store free for the players.
                    await asyncio.sleep(0.2)
            except EventcoreError as error:
                log.error("%s", error)
            await asyncio.sleep(SWEEP_SECONDS)

    async def _notice_outages(self) -> None:
        while True:
            await asyncio.sleep(2)
            try:
                if self._tasks:
                    await self._store.list(limit=1)
            except StoreError:
                self._up_since = time.time()

    async def _attend(self, table: str) -> None:
        while True:
            try:
                match = await self._store.load(table)
                if not (match.meta.get("bots") or match.meta.get("clock")):
                    self._unattended.add(table)
                if match.over or table in self._unattended:
                    return
                with suppress(Conflict):
                    await self._take_turn(table, match)
            except StoreUnavailable:
                await asyncio.sleep(1)
                self._up_since = time.time()
            except GameNotFound:
                return
            except Exception:
                log.exception("The bots and the clock leave table %s until the next sweep.", table)
                return

    async def _take_turn(self, table: str, match: Match) -> None:
        """Does what is due, or else waits until something is due or somebody moves."""
        if bots := [player for player in match.to_move if player in match.meta["bots"]]:
            await asyncio.sleep(self._pause)
            await self._move(table, match, bots[0])
        elif (left := self.seconds_left(match)) == 0:
            await self._time_out(table, match, match.to_move[0])
        else:
            async with self._store.follow(table, after=match.version, viewer=None, timeout=left) as entries:
                await anext(entries, None)

    async def _time_out(self, table: str, match: Match, player: str) -> None:
        if is_absent(match, player):
            # Where a game lets nobody leave, the clock plays on.
            with suppress(IllegalMove):
                await self._store.resign(table, player, expected_version=match.version, time=now(), by=CLOCK)
                return
        await self._move(table, match, player, by=CLOCK)

    async def _move(self, table: str, match: Match, player: str, by: str | None = None) -> None:
        move = await asyncio.to_thread(self._bot, match.view(player), Random())
        await self._store.play(table, player, move, expected_version=match.version, time=now(), by=by)
