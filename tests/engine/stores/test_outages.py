"""Nothing hangs on a server that is stalled or down. The benchmarks say how soon each call ends."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from eventcore import open_store
from eventcore.stores import AsyncStore, StoreUnavailable
from tests.postgres import cluster
from tests.stores import new_match, play_next

# Far more than any timeout here, and far less than calls would take one after another.
PATIENCE = 15


@pytest.fixture(params=["stalled", "down"])
def outage(request):
    return getattr(cluster(), request.param)


def test_every_call_gives_up_and_the_store_recovers(outage):
    address, match = cluster().new_store(), new_match()
    with ThreadPoolExecutor(20) as threads, open_store(address, timeout=0.5) as store:
        store.create("t", match)
        timed, closed, patient = (
            store.follow("t", after=0, timeout=seconds, with_secrets=True) for seconds in (1, None, None)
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
        assert store.load("t").version == 1


def test_a_thousand_followers_hold_up_no_call_and_end_with_their_store(outage):
    address, match = cluster().new_store(), new_match()

    async def use(store):
        await store.create("t", match)
        followers = [store.follow("t", with_secrets=True) for _ in range(1_000)]
        await asyncio.gather(*map(anext, followers))
        waiting = [asyncio.ensure_future(anext(follower, "ended")) for follower in followers]
        with outage():
            calls = [store.play("t", "Red", match.legal_moves()[0]) for _ in range(1_000)]
            calls += [anext(store.follow("t", timeout=1, with_secrets=True)) for _ in range(1_000)]
            raised = await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), PATIENCE)
            assert set(map(type, raised)) == {StoreUnavailable}
            await asyncio.wait_for(store.close(), PATIENCE)
            assert set(await asyncio.wait_for(asyncio.gather(*waiting), PATIENCE)) == {"ended"}

    asyncio.run(use(AsyncStore(open_store(address, timeout=1))))


def test_idle_followers_read_nothing_and_a_move_wakes_only_its_own(address, monkeypatch):
    async def use(store, backend):
        ids = [f"game-{number}" for number in range(20)]
        for id in ids:
            await store.create(id, new_match())
        waiting = [
            asyncio.ensure_future(anext(store.follow(id, after=0, with_secrets=True), None)) for id in ids
        ]
        read, asked = backend.read, ["anything"]
        monkeypatch.setattr(backend, "read", lambda id, start: asked.append(id) or read(id, start))
        while asked:
            asked.clear()
            await asyncio.sleep(0.5)
        with open_store(address) as other:
            play_next(other, ids[0], new_match())
        assert ((await waiting[0]).n, set(asked)) == (1, {ids[0]})

    with open_store(address) as store:
        asyncio.run(asyncio.wait_for(use(AsyncStore(store), store._backend), PATIENCE))
