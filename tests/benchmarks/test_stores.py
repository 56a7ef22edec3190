"""Stores: a durable move, idle followers, pages among many games, and outages.

What is compared takes turns call by call, so that all meet the same disk and the same load.
"""

import asyncio
import random
import sqlite3
from contextlib import closing
from itertools import count
from statistics import mean, median
from time import perf_counter, process_time

import pytest

from eventcore import Match, open_store
from eventcore.stores import AsyncStore, StoreUnavailable
from tests.postgres import cluster
from tests.stores import DATABASES, DURABLE, new_address, new_match, run_sql
from tests.support import random_game

ROUNDS = 1_000
SEARCHES = [
    {},
    {"player": "Red"},
    {"player": "Red", "over": False, "game": "peng"},
    {"to_move": "Blue"},
    {"over": True},
    {"player": "Yellow"},
    {"game": "talent-show"},
]


def connect_bare(kind, address):
    """A connection of the plain driver that is as durable as the store's, and its insert."""
    if kind == "sqlite":
        connection = sqlite3.connect(address.removeprefix("sqlite:///"), isolation_level=None)
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
        )
        insert = "INSERT INTO bare VALUES (?, ?, ?)"
    else:
        import psycopg

        connection = psycopg.connect(address, autocommit=True)
        insert = "INSERT INTO bare VALUES (%s, %s, %s)"
    options = " WITHOUT ROWID" if kind == "sqlite" else ""
    connection.execute(f"CREATE TABLE bare (game text, n bigint, line text, PRIMARY KEY (game, n)){options}")
    return connection, insert


def long_game(entries, rng):
    """Peng!, taken back to its start whenever it ends."""
    match = Match.new("peng", ["Red", "Blue", "Green"], seed="long")
    while match.version < entries or match.over:
        if match.over:
            match = match.with_ruling("rewind", 0, by="Judge")
        match = match.play(match.turn, rng.choice(match.legal_moves()), request_id=f"r{match.version}")
    return match


@pytest.mark.parametrize("kind", DATABASES)
def test_a_durable_move_against_a_bare_insert(kind, tmp_path, benchmark):
    rounds, entries = (ROUNDS, 10_000) if benchmark.enabled else (20, 100)
    address, rng, rows = new_address(kind, tmp_path), random.Random(0), count()
    seconds = {"bare": [], "early": [], "late": []}

    def timed(name, call, *arguments, **keywords):
        start = perf_counter()
        result = call(*arguments, **keywords)
        seconds[name].append(perf_counter() - start)
        return result

    def move(name, id):
        match = store.load(id)
        if match.over:
            match = store.append_ruling(id, "rewind", 0, by="Judge")
        guards = {"expected_version": match.version, "request_id": f"r{match.version}"}
        match = timed(name, store.play, id, match.turn, rng.choice(match.legal_moves()), **guards)
        line = match.entry(match.version).dumps().decode()
        timed("bare", connection.execute, insert, (id, next(rows), line))

    def measure():
        for number in range(rounds):
            # Each short game gives its moves 6 to 15.
            if number % 10 == 0:
                store.create(short := f"short-{number}", long.at(5))
            move("early", short)
            move("late", "long")

    with open_store(address) as store:
        store.create("long", long := long_game(entries, rng))
        connection, insert = connect_bare(kind, address)
        with closing(connection):
            benchmark.pedantic(measure, rounds=1)
    with open_store(address) as store:
        assert store.load("long").version >= entries + rounds
    bare, early, late = (median(times) for times in seconds.values())
    benchmark.extra_info.update(
        bare_insert_us=round(bare * 1e6),
        move_10_us=round(early * 1e6),
        move_10_000_us=round(late * 1e6),
        speed_against_bare_insert=round(bare / max(early, late), 2),
        speed_by_total_time=round(mean(seconds["bare"]) / mean(seconds["early"] + seconds["late"]), 2),
        speed_at_10_000_against_10=round(early / late, 2),
    )


async def start_followers(store, number):
    """That many tasks, each of which waits for the first move of a game of its own."""
    for n in range(number):
        await store.create(f"game-{n}", new_match())
    followers = [store.follow(f"game-{n}", with_secrets=True) for n in range(number)]
    await asyncio.gather(*map(anext, followers))
    return [asyncio.ensure_future(anext(follower)) for follower in followers]


@pytest.mark.parametrize("kind", DURABLE)
def test_idle_followers(kind, tmp_path, benchmark):
    address = new_address(kind, tmp_path)
    # That long takes in the reading that each follower does unprompted.
    number, settle, seconds = (10, 0, 0.1) if benchmark.disabled else (1_000, 2, 90)

    async def measure():
        async with AsyncStore(open_store(address)) as store, AsyncStore(open_store(address)) as other:
            waiting = await start_followers(store, number)
            await asyncio.sleep(settle)
            start = process_time()
            await asyncio.sleep(seconds)
            share = (process_time() - start) / seconds
            await other.play("game-0", "Red", new_match().legal_moves()[0])
            start = perf_counter()
            assert (await waiting[0]).n == 1
            late = perf_counter() - start
            assert not any(task.done() for task in waiting[1:])
            for task in waiting:
                task.cancel()
        benchmark.extra_info.update(
            share_of_a_core=round(share, 3), a_move_arrives_after_ms=round(late * 1e3)
        )

    benchmark.pedantic(lambda: asyncio.run(measure()), rounds=1)


@pytest.mark.parametrize("outage", ["stalled", "down"])
def test_calls_during_an_outage(outage, benchmark):
    number, timeout = (10, 0.2) if benchmark.disabled else (1_000, 2)
    address, move = cluster().new_store(), new_match().legal_moves()[0]

    async def refused_after(call):
        start = perf_counter()
        with pytest.raises(StoreUnavailable):
            await call
        return perf_counter() - start

    async def measure():
        store = AsyncStore(open_store(address, timeout=timeout))
        waiting = await start_followers(store, number)
        with getattr(cluster(), outage)():
            calls = [store.play(f"game-{n}", "Red", move) for n in range(number)]
            calls += [
                anext(store.follow(f"game-{n}", timeout=timeout, with_secrets=True)) for n in range(number)
            ]
            calls += [
                store.load("game-0"),
                store.list(),
                store.find(),
                store.changes(),
                store.delete("game-0"),
            ]
            calls += [store.changes(wait=timeout), asyncio.to_thread(open_store, address, timeout=timeout)]
            slowest = max(await asyncio.gather(*map(refused_after, calls)))
            start = perf_counter()
            await store.close()
            await asyncio.gather(*waiting, return_exceptions=True)
            closing = perf_counter() - start
        benchmark.extra_info.update(
            slowest_call_past_its_timeout_s=round(slowest - timeout, 2),
            ending_all_followers_s=round(closing, 2),
        )

    benchmark.pedantic(lambda: asyncio.run(measure()), rounds=1)


def fill(address, games, times):
    """That many games, and then copies of most, so that a search for the rest has ever more to pass over."""
    common = [random_game(players=2, moves=moves) for moves in (2, 3, 4)]
    common[0] = common[0].with_ruling("abandon", by="Judge")
    rare = [random_game(players=4, moves=2), random_game("talent-show", moves=2)]
    with open_store(address) as store:
        for n in range(games):
            store.create(
                f"game-{n:04}{'-rare' * (n % 10 < 2)}", rare[n % 10] if n % 10 < 2 else common[n % 3]
            )
    copies = f"""WITH RECURSIVE copies (k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM copies WHERE k < {times})
        SELECT {{}} FROM eventcore_{{}}, copies WHERE game NOT LIKE '%rare' AND k < {times}"""
    # The copies take their places after all that is there, as later writes would.
    [(span,)] = run_sql(address, "SELECT max(position) - min(position) + 1 FROM eventcore_lines")
    id = "game || '-' || k"
    for table, columns in {
        "lines": f"{id}, n, line, position + CAST(k AS bigint) * {span}",
        "summaries": f"{id}, replace(summary, game, {id}), tags",
        "tags": f"tag, {id}",
    }.items():
        names = "(game, n, line, position)" if table == "lines" else ""
        run_sql(address, f"INSERT INTO eventcore_{table} {names} {copies.format(columns, table)}")
    with open_store(address) as store:
        store.append_ruling("game-0002", "note", 0, by="Judge")


@pytest.mark.parametrize("kind", DATABASES)
def test_a_page_among_100_000_games_against_1_000(kind, tmp_path, benchmark):
    games, times, rounds, page = (20, 2, 1, 1) if benchmark.disabled else (1_000, 125, 50, 50)
    addresses = []
    for name, copies in {"few": 1, "many": times}.items():
        (tmp_path / name).mkdir()
        fill(address := new_address(kind, tmp_path / name), games, copies)
        addresses.append(address)
    assert run_sql(address, "SELECT count(*) FROM eventcore_summaries")[0][0] >= 0.8 * games * times

    def speed(call):
        seconds = {few: [], many: []}
        for store in [few, many] * rounds:
            start = perf_counter()
            assert len(call(store)) >= page
            seconds[store].append(perf_counter() - start)
        return round(median(seconds[few]) / median(seconds[many]), 2)

    def search(terms):
        return speed(lambda store: store.find(**terms, after="game-0005", limit=page))

    def measure():
        benchmark.extra_info["speed of find, the worst search"] = min(map(search, SEARCHES))
        benchmark.extra_info["speed of changes"] = speed(
            lambda store: store.changes(after=middle[store], limit=page * 20)
        )

    with open_store(addresses[0]) as few, open_store(addresses[1]) as many:
        middle = {store: store.changes(limit=games)[-1].cursor for store in (few, many)}
        benchmark.pedantic(measure, rounds=1)
