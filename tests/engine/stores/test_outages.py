"""Nothing hangs on a server that is stalled or down. The benchmarks say how soon each call ends."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from eventcore import open_store
from eventcore.stores import AsyncStore, StoreUnavailable
from tests.postgres import cluster
from tests.stores import PATIENCE, new_match, patiently, play_next


@pytest.fixture(params=["stalled", "down"])
def outage(request):
    return getattr(cluster(), request.param)


def test_every_call_gives_up_and_the_store_recovers(outage):
    address, match = cluster().new_store(), new_match()
    with ThreadPoolExecutor(20) as threads, patiently(open_store, address, timeout=0.5) as store:
        patiently(store.restore, "t", match.dumps())
        timed, closed, patient = (
            patiently(store.follow, "t", after=0, timeout=seconds, with_secrets=True)
            for seconds in (1, None, None)
        )
        calls = [
            *(store.list, store.find, store.changes, lambda: store.changes(wait=None), lambda: next(timed)),
            *(lambda call=call: call("t") for call in (store.load, store.dumps)),
            lambda: store.follow("t", viewer=None),
            lambda: play_next(store, "t", match, request_id="a"),
            lambda: store.create("u", match),
            lambda: store.restore("v", match.dumps()),
            lambda: store.delete("w"),
            lambda: open_store(address, timeout=0.5),
        ]
        with outage():
            ending, waiting = threads.submit(list, closed), threads.submit(next, patient)
            for call in [threads.submit(call) for call in calls]:
                assert isinstance(call.exception(PATIENCE), StoreUnavailable)
            closed.close()
            assert ending.result(PATIENCE) == []
        with open_store(address) as other:
            assert play_next(other, "t", match, request_id="a").entry(1) == waiting.result(PATIENCE)
        assert patiently(store.load, "t").version == 1


def test_a_thousand_followers_hold_up_no_call_and_end_with_their_store(outage):
    address, match = cluster().new_store(), new_match()

    async def begin(follower):
        with suppress(StoreUnavailable):  # A busy machine may not get through them all in the timeout.
            return await anext(follower)
        return await begin(follower)

    async def use(store):
        followers = [store.follow("t", with_secrets=True) for _ in range(1_000)]
        await asyncio.gather(*map(begin, followers))
        waiting = [asyncio.ensure_future(anext(follower, "ended")) for follower in followers]
        with outage():
            calls = [store.play("t", "Red", match.legal_moves()[0]) for _ in range(1_000)]
            calls += [anext(store.follow("t", timeout=1, with_secrets=True)) for _ in range(1_000)]
            # If each had its own timeout once a thread took it up, they would need over two minutes.
            raised = await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), PATIENCE)
            assert set(map(type, raised)) == {StoreUnavailable}
            await asyncio.wait_for(store.close(), PATIENCE)
            assert set(await asyncio.wait_for(asyncio.gather(*waiting), PATIENCE)) == {"ended"}

    store = patiently(open_store, address, timeout=1)
    patiently(store.restore, "t", match.dumps())
    asyncio.run(use(AsyncStore(store)))


def test_idle_followers_read_nothing_and_a_move_wakes_only_its_own(address, monkeypatch):
    busy, *idle = (f"game-{number}" for number in range(10))
    reads = Counter()

    async def use(store, other):
        waiting = [asyncio.ensure_future(anext(store.follow(id, after=0, viewer=None))) for id in idle]
        follower = store.follow(busy, after=0, viewer=None)
        for n in range(1, 13):
            heard = asyncio.ensure_future(anext(follower))
            await asyncio.sleep(0.05)
            await other.append_ruling(busy, "note", 0, by="Judge")
            assert (await asyncio.wait_for(heard, PATIENCE)).n == n
        assert not any(task.done() for task in waiting)

    # So that nothing but a wake-up makes a follower read again, however long the test takes.
    monkeypatch.setattr("eventcore.stores._watching._REREAD_SECONDS", 86_400)
    with open_store(address) as store, open_store(address) as other:
        for id in (busy, *idle):
            other.create(id, new_match())
        read = store._backend.read
        monkeypatch.setattr(store._backend, "read", lambda id, start: reads.update([id]) or read(id, start))
        asyncio.run(use(AsyncStore(store), AsyncStore(other)))
    # A follower reads twice as it begins, and is woken up to twice more as the store begins to poll for it.
    assert max(reads[id] for id in idle) <= 4
