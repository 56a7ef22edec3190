"""Storing, playing and following one game."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from threading import Barrier

import pytest

from eventcore._base.errors import Conflict, GameNotFound, RulingError, StoreError, UsageError
from eventcore._match import Match
from eventcore.game._rules import IllegalMove
from eventcore.stores import AsyncStore, Store
from eventcore.testing.stores._endless import GAME
from eventcore.testing.stores._fixtures import PATIENCE, Fixtures, game, play

_AWKWARD_IDS = (
    *("table", "Table", "TABLE", "table.jsonl", "table ", "%54able", "caf\u00e9", "cafe\u0301", "\U0001f994"),
    *(".", "..", "../out", "/out", "a/b", "a\\b", "c:", "con", "nul.x", "a#b", "%", "_", "7", "07", "X" * 80),
    *("'; DROP TABLE eventcore_lines; --", '"', "%s", "$1", "?", "\\N"),
)


class Playing(Fixtures):
    def test_a_log_comes_back_byte_for_byte(self, store: Store, other: Store) -> None:
        match = game(12).with_ruling("rewind", 4, by="Judge", reason="A tab\tand a\nnew line")
        store.create("whole", match)
        assert other.load("whole").dumps() == other.dumps("whole") == match.dumps()

    def test_moves_and_rulings_give_the_log_that_a_match_would(self, store: Store, other: Store) -> None:
        match = game(6)
        for entry in match.entries(after=0):
            assert entry.seat is not None
            assert store.play("t", match.players[entry.seat], entry.move or "") == match.at(entry.n)
        ruled = other.append_ruling("t", "rewind", 2, by="Judge", expected_version=6)
        assert store.load("t") == ruled == match.with_ruling("rewind", 2, by="Judge")

    def test_an_id_is_taken_once(self, store: Store, other: Store) -> None:
        with pytest.raises(Conflict):
            other.create("t", game(3))
        assert store.dumps("t") == other.load("t").dumps() == game().dumps()

    def test_a_view_is_refused(self, store: Store) -> None:
        with pytest.raises(UsageError):
            store.create("view", game().view("Red"))
        assert store.list() == ["t"]

    def test_a_missing_game_is_not_found(self, store: Store) -> None:
        follow = partial(store.follow, viewer=None)
        for call in (store.load, store.dumps, follow, lambda id: store.play(id, "Red", "call 1")):
            with pytest.raises(GameNotFound):
                call("missing")

    def test_an_id_is_only_data(self, store: Store, other: Store) -> None:
        for id in _AWKWARD_IDS:
            match = Match.new(GAME, ["Red", "Blue"], meta={"id": id})
            store.create(id, match)
            store.play(id, "Red", match.legal_moves()[0])
        assert other.list() == sorted(["t", *_AWKWARD_IDS])
        for id in _AWKWARD_IDS:
            assert (other.load(id).meta, other.load(id).version) == ({"id": id}, 1)

    def test_pages_hold_each_id_once_in_order(self, store: Store) -> None:
        for id in "bZa\u00e9":
            store.create(id, game(1))
        pages = [store.list(after=after, limit=2) for after in (None, "a", "t", "\u00e9")]
        assert pages == [["Z", "a"], ["b", "t"], ["\u00e9"], []]

    def test_a_refusal_stores_nothing(self, store: Store, other: Store) -> None:
        with pytest.raises(IllegalMove):
            store.play("t", "Blue", game().legal_moves()[0], request_id="a")
        with pytest.raises(RulingError):
            store.append_ruling("t", "note", 5, by="Judge")
        with pytest.raises(Conflict):
            store.append_ruling("t", "abandon", by="Judge", expected_version=1)
        assert other.dumps("t") == game().dumps()

    def test_a_stale_version_conflicts(self, store: Store, other: Store) -> None:
        match = play(store, game(), expected_version=0)
        for each in (other, store):
            with pytest.raises(Conflict):
                play(each, game(), expected_version=0)
        assert other.dumps("t") == match.dumps()

    def test_a_stale_cache_neither_refuses_a_good_move_nor_takes_a_bad(
        self, store: Store, other: Store
    ) -> None:
        match = play(store, game())
        with pytest.raises(IllegalMove):
            play(other, game())
        for each in (other, store, other):
            match = play(each, match, expected_version=match.version)
        assert play(store, match).version == 5

    def test_a_repeated_request_gives_the_match_as_of_its_entry(self, store: Store, other: Store) -> None:
        first = play(store, game(), expected_version=0, request_id="a")
        last = play(store, first)
        spelling = first.format_move(game().legal_moves()[0]).upper()
        for each in (store, other):
            assert each.play("t", "Red", spelling, expected_version=0, request_id="a") == first
        assert other.dumps("t") == last.dumps()

    def test_a_request_id_with_another_move_conflicts(self, store: Store, other: Store) -> None:
        play(store, game(), request_id="a")
        with pytest.raises(Conflict):
            play(other, game(), -1, request_id="a")

    def test_a_request_id_belongs_to_one_game_and_seat(self, store: Store) -> None:
        assert play(store, play(store, game(), request_id="a"), request_id="a").version == 2
        store.create("u", game())
        assert store.play("u", "Red", game().legal_moves()[-1], request_id="a").version == 1

    def test_request_ids_come_along_with_a_log(self, store: Store, other: Store) -> None:
        move = game().legal_moves()[0]
        match = game().play("Red", move, request_id="a")
        store.create("u", match.with_ruling("rewind", 0, by="Judge"))
        assert [each.play("u", "Red", move, request_id="a") for each in (store, other)] == [match, match]

    def test_one_of_eight_threads_wins_a_version(self, store: Store, reopen: Callable[[], Store]) -> None:
        start = Barrier(8, timeout=PATIENCE)

        def race(racer: Store, match: Match) -> bool:
            start.wait()
            try:
                return bool(play(racer, match, expected_version=match.version))
            except Conflict:
                return False

        racers = [store, *(reopen() for _ in range(3))] * 2
        with ThreadPoolExecutor(8) as threads:
            for _ in range(5):
                assert sum(threads.map(race, racers, [store.load("t")] * 8)) == 1
        assert reopen().load("t").version == 5

    def test_following_resumes_and_gives_each_entry_once(self, store: Store, other: Store) -> None:
        match = play(store, play(store, game()))
        with (
            ThreadPoolExecutor(1) as thread,
            other.follow("t", after=1, timeout=PATIENCE, with_secrets=True) as follower,
        ):
            followed = thread.submit(list, islice(follower, 6))
            for _ in range(5):
                match = play(store, match)
            assert followed.result() == list(match.entries(after=1))
        assert list(other.follow("t", timeout=0, with_secrets=True)) == list(match.entries())

    @pytest.mark.parametrize("viewer", ["Blue", None])
    def test_followed_entries_extend_a_view(self, store: Store, other: Store, viewer: str | None) -> None:
        match, view = game(), other.load("t").view(viewer)
        for number in range(5):
            match = play(store, match, request_id=f"request-{number}")
        for entry in other.follow("t", after=view.version, viewer=viewer, timeout=0):
            view = view.extend(entry)
        assert view.dumps() == match.view(viewer).dumps()
        assert b"request-" not in view.dumps()

    @pytest.mark.parametrize("what", ["follower", "store"])
    def test_closing_ends_a_follower_that_waits(self, other: Store, what: str) -> None:
        follower = other.follow("t", after=0, timeout=PATIENCE, with_secrets=True)
        with ThreadPoolExecutor(1) as thread:
            followed = thread.submit(list, follower)
            with pytest.raises(TimeoutError):
                followed.result(0.05)
            (follower if what == "follower" else other).close()
            assert followed.result(PATIENCE / 2) == []

    def test_a_closed_store_refuses(self, other: Store) -> None:
        other.close()
        with pytest.raises(StoreError):
            play(other, game())

    def test_asyncio_plays_and_follows(self, store: Store, other: Store) -> None:
        async def play_and_follow() -> None:
            match, writer = game(), AsyncStore(store)
            async with AsyncStore(other).follow("t", after=0, viewer="Red", timeout=PATIENCE) as follower:
                for _ in range(3):
                    waiting = asyncio.ensure_future(anext(follower))
                    match = await writer.play("t", str(match.turn), match.legal_moves()[0])
                    assert await waiting == match.view("Red").entry(match.version)

        asyncio.run(play_and_follow())
