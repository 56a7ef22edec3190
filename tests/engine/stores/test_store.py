"""What `Store` does on any back end, beyond the contract."""

import asyncio
import inspect
import pickle
import threading

import pytest

from eventcore import Conflict, GameNotFound, Match, StoreError, UsageError, open_store, to_record, validate
from eventcore.stores import AsyncStore, Store, StoreUnavailable, Unsupported, open_async_store
from eventcore.stores._memory import MemoryBackend
from tests.stores import LeastBackend, new_match, patiently, play_next
from tests.support import random_game


class Watched(MemoryBackend):
    """Counts the lines that are read, and can be made slow or unavailable."""

    def __init__(self):
        super().__init__()
        self.lines_read, self.down, self.gate = 0, False, threading.Event()
        self.gate.set()

    def read(self, id, start):
        assert self.gate.wait(10)
        if self.down:
            raise StoreUnavailable("It is down.")
        lines = super().read(id, start)
        self.lines_read += len(lines)
        return lines


@pytest.fixture
def backend():
    return Watched()


@pytest.fixture
def store(backend):
    store = Store(backend, cache_size=2)
    store.create("t", new_match())
    return store


def test_a_move_reads_nothing_but_what_others_wrote_since(backend, store):
    store.create("long", match := random_game(moves=20))
    match = play_next(store, "long", match, request_id="a")
    assert backend.lines_read == 0
    match = play_next(Store(backend), "long", match)
    backend.lines_read = 0
    play_next(store, "long", match, request_id="b")
    assert backend.lines_read == 2


def test_the_cache_forgets_the_game_that_was_used_longest_ago(backend, store):
    for id in "uv":
        store.create(id, new_match())
    for id, lines in {"v": 1, "u": 1, "t": 2}.items():
        backend.lines_read = 0
        assert (store.load(id), backend.lines_read) == (new_match(), lines)


@pytest.mark.parametrize("id", ["", "x" * 81, "\u00e9" * 41, "a\nb", "a\0", "\ud800", 7, None, ["t"]])
def test_what_is_no_id_is_refused(store, id):
    for call in (store.load, lambda id: store.create(id, new_match()), lambda id: store.play(id, "Red", "1")):
        with pytest.raises(UsageError, match="no game id"):
            call(id)


@pytest.mark.parametrize(
    "guard", [{"expected_version": "0"}, {"expected_version": False}, {"request_id": [1]}]
)
def test_a_guard_of_the_wrong_type_is_refused(store, guard):
    with pytest.raises(UsageError):
        play_next(store, "t", new_match(), **guard)


def test_following_an_unknown_player_or_version_is_refused_at_once(store):
    for wrong in ({"viewer": "Green"}, {"after": -2}, {"after": "0"}):
        with pytest.raises(UsageError):
            store.follow("t", **{"viewer": None} | wrong)


@pytest.mark.parametrize(
    "whose", [{}, {"with_secrets": False}, {"with_secrets": "no"}, {"viewer": "Red", "with_secrets": True}]
)
def test_following_must_be_told_whose_entries_to_give(store, whose):
    for each in (store, AsyncStore(store)):
        with pytest.raises(UsageError, match=r"viewer=None.*with_secrets=True"):
            each.follow("t", **whose)


def test_listing_and_finding_give_every_game_unless_a_limit_is_given(address):
    ids = [f"game-{number:03}" for number in range(120)]
    with open_store(address) as store:
        for id in ids:
            store.create(id, new_match())
        assert store.list() == [summary.id for summary in store.find(player="Red")] == ids


def test_a_game_without_a_seed_takes_outcomes_and_a_repeat_must_have_the_same(backend, store):
    store.create("real", match := Match.loads("game: peng\nplayers: Red, Blue\n"))
    played = store.play("real", "Red", "3", outcomes=["5"], request_id="a")
    assert Store(backend).load("real") == played == match.play("Red", "3", outcomes=["5"], request_id="a")
    assert store.play("real", "Red", "3", outcomes=["5"], request_id="a") == played
    with pytest.raises(Conflict):
        store.play("real", "Red", "3", outcomes=["4"], request_id="a")


def test_a_faulty_game_can_be_stored_and_ruled_on(backend, store):
    faulty = validate((to_record(new_match()) + "\nBlue 3\n").encode()).whole
    store.create("faulty", faulty)
    assert validate(store.dumps("faulty")).verdict == "illegal"
    assert Store(backend).load("faulty").dumps() == faulty.dumps()
    Store(backend).append_ruling("faulty", "rewind", 0, by="Judge")
    assert play_next(store, "faulty", store.load("faulty")).version == 3


@pytest.mark.parametrize(
    "call",
    [
        lambda store: store.find(player=["Red"]),
        lambda store: store.find(to_move="Red\0"),
        lambda store: store.find(over=0),
        lambda store: store.find(limit=0),
        lambda store: store.changes(after="1"),
        lambda store: store.changes(wait="1"),
        lambda store: store.follow("t", timeout=float("nan"), with_secrets=True),
        lambda store: store.restore("t", None),
        lambda store: store.delete("t", expected_version="0"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(store, call):
    with pytest.raises(UsageError):
        call(store)


def test_a_conflict_keeps_its_cause_and_version_between_processes(store):
    with pytest.raises(Conflict) as raised:
        store.create("t", new_match())
    copied = pickle.loads(pickle.dumps(raised.value))
    assert (str(copied), copied.cause, copied.version) == (str(raised.value), "id", 0)


def test_finding_reads_no_log_where_there_is_an_index(backend, store):
    assert [summary.to_move for summary in Store(backend).find(player="Blue")] == [("Red",)]
    assert backend.lines_read == 0


def test_a_back_end_without_changes_says_so():
    with Store(LeastBackend()) as store, pytest.raises(Unsupported):
        store.changes()


def test_a_back_end_that_refuses_for_no_reason_is_an_error_and_no_endless_loop(backend, store):
    backend.write = lambda edit: False
    with pytest.raises(StoreError, match="takes no next entry"):
        play_next(store, "t", new_match())


def test_a_follower_with_a_timeout_reports_an_outage_that_outlasts_it(backend, store):
    follower = patiently(store.follow, "t", after=0, timeout=0.05, with_secrets=True)
    backend.down = True
    with pytest.raises(StoreUnavailable):
        next(follower)


def test_every_method_can_be_awaited(tmp_path):
    async def use():
        async with await open_async_store(f"sqlite:///{tmp_path}/games.db") as store:
            await store.create("t", match := new_match())
            await store.play(
                "t", "Red", match.legal_moves()[0], expected_version=0, request_id="a", time="noon"
            )
            ruled = await store.append_ruling("t", "award", "Blue", by="Judge", reason="Red left")
            assert (await store.load("t"), await store.dumps("t")) == (ruled, ruled.dumps())
            assert (await store.list(), ruled.winners, ruled.entry(1).time) == (["t"], ("Blue",), "noon")
            assert [entry.n async for entry in store.follow("t", timeout=0, with_secrets=True)] == [0, 1, 2]
            with pytest.raises(GameNotFound):
                await anext(store.follow("missing", with_secrets=True))

    asyncio.run(use())


def test_an_async_store_has_the_calls_of_a_store_and_uses_those_of_a_subclass(backend, store):
    class Stamping(Store):
        def play(self, id, player, move):
            return super().play(id, player, move, time="noon")

    for name in (name for name in vars(Store) if not name.startswith("_")):
        own, awaited = (inspect.signature(getattr(kind, name)).parameters for kind in (Store, AsyncStore))
        assert own == awaited
    played = asyncio.run(AsyncStore(Stamping(backend)).play("t", "Red", new_match().legal_moves()[0]))
    assert played.entry(1).time == "noon"


def test_a_slow_store_does_not_block_the_loop_and_a_cancelled_wait_loses_nothing(backend, store):
    async def follow():
        backend.gate.clear()
        follower = AsyncStore(store).follow("t", timeout=0, with_secrets=True)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(follower), 0.05)
        play_next(store, "t", new_match())
        backend.gate.set()
        return [entry.n async for entry in follower]

    assert asyncio.run(follow()) == [0, 1]


def test_followers_that_wait_hold_no_threads_and_can_be_closed(backend, store):
    backend.poll_seconds = 60

    async def follow():
        followers = [AsyncStore(store).follow("t", after=0, with_secrets=True) for _ in range(200)]
        waiting = [asyncio.ensure_future(anext(follower, None)) for follower in followers]
        await asyncio.sleep(0.1)
        await followers[0].aclose()
        await AsyncStore(store).play("t", "Red", new_match().legal_moves()[0])
        return [entry and entry.n for entry in await asyncio.wait_for(asyncio.gather(*waiting), 20)]

    assert asyncio.run(follow()) == [None] + [1] * 199
