"""The list of changes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from eventcore.stores import AsyncStore, Store, StoreChange, StoreUnavailable
from eventcore.testing.stores._fixtures import PATIENCE, Fixtures, game, play


def _take(store: Store, count: int, after: int | None = None, limit: int = 1000) -> list[StoreChange]:
    """At least that many changes."""
    changes: list[StoreChange] = []
    while len(changes) < count:
        page = store.changes(after=changes[-1].cursor if changes else after, limit=limit, wait=PATIENCE)
        assert 0 < len(page) <= limit
        changes += page
    return changes


def _numbers(changes: list[StoreChange]) -> list[tuple[str, int | None]]:
    return [(change.id, change.entry.n if change.entry else None) for change in changes]


class ChangesContract(Fixtures):
    """Add this to the bases of your test class if your back end has `changes`."""

    def test_changes_are_all_entries_in_the_order_of_writing(self, store: Store, other: Store) -> None:
        store.create("a", game(2))
        ended = play(store, game()).resign("Red")
        store.resign("t", "Red")
        changes = _take(other, 6, limit=2)
        assert _numbers(changes) == [("t", 0), ("a", 0), ("a", 1), ("a", 2), ("t", 1), ("t", 2)]
        assert [change.entry for change in changes if change.id == "t"] == [*ended.entries()]
        assert (_take(store, 6), store.changes(after=changes[-1].cursor)) == (changes, [])

    def test_a_deletion_is_a_change_and_takes_the_entries_along(self, store: Store, other: Store) -> None:
        play(store, game())
        cursor = _take(other, 2)[-1].cursor
        store.delete("t")
        assert _numbers(_take(other, 1)) == [("t", None)]
        store.restore("t", game(1).dumps())
        assert _numbers(_take(other, 3, cursor, limit=1)) == [("t", None), ("t", 0), ("t", 1)]

    def test_a_replaced_game_is_deleted_and_then_begun_again(self, store: Store, other: Store) -> None:
        cursor = _take(other, 1)[0].cursor
        dealt = store.add_entropy("t", ["a", "b"])
        assert [change.entry for change in _take(other, 2, cursor, limit=1)] == [None, dealt.entry(0)]

    def test_a_reader_sees_each_entry_of_racing_writers_once(
        self, store: Store, reopen: Callable[[], Store]
    ) -> None:
        def write(writer: Store, id: str) -> None:
            writer.create(id, game())
            for number in range(10):
                writer.play(id, ("Red", "Blue")[number % 2], "call 1")

        with ThreadPoolExecutor(4) as threads:
            written = threads.map(write, [reopen() for _ in range(4)], "abcd")
            changes = _take(store, 45, limit=7)
            list(written)
        assert changes == _take(reopen(), 45)
        for id in "abcd":
            assert [change.entry for change in changes if change.id == id] == [*store.load(id).entries()]

    def test_a_wait_ends_with_a_change_or_with_the_store(self, store: Store, other: Store) -> None:
        cursor = _take(other, 1)[0].cursor

        def briefly() -> list[StoreChange] | None:
            with suppress(StoreUnavailable):  # A busy machine may not answer within so short a wait.
                return other.changes(after=cursor, wait=0.01)
            return None

        assert any(briefly() == [] for _ in range(10))
        with ThreadPoolExecutor(1) as thread:
            for end, count in ((lambda: play(store, game()), 1), (other.close, 0)):
                waiting = thread.submit(other.changes, after=cursor, wait=PATIENCE)
                with pytest.raises(TimeoutError):
                    waiting.result(0.2)
                end()
                page = waiting.result(PATIENCE / 2)
                assert len(page) == count
                cursor = max([cursor, *(change.cursor for change in page)])

    def test_asyncio_waits_for_a_change(self, store: Store, other: Store) -> None:
        async def use(games: AsyncStore) -> None:
            [first] = await games.changes(wait=PATIENCE)
            waiting = asyncio.ensure_future(games.changes(after=first.cursor, wait=PATIENCE))
            await AsyncStore(store).delete("t")
            assert _numbers(await waiting) == [("t", None)]

        asyncio.run(use(AsyncStore(other)))
