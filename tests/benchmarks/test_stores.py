"""A durable move against a bare committed insert of the same bytes, early in a game and after 10,000 entries.

The three take turns move by move, so that all meet the same disk and the same load.
"""

import random
import sqlite3
from contextlib import closing
from itertools import count
from statistics import median
from time import perf_counter

import pytest

from eventcore import Match, open_store
from tests.stores import new_address

ROUNDS = 1_000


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


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_durable_move_against_a_bare_insert(kind, tmp_path, benchmark):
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
        for number in range(ROUNDS):
            # Each short game gives its moves 6 to 15.
            if number % 10 == 0:
                store.create(short := f"short-{number}", long.at(5))
            move("early", short)
            move("late", "long")

    with open_store(address) as store:
        store.create("long", long := long_game(10_000, rng))
        connection, insert = connect_bare(kind, address)
        with closing(connection):
            benchmark.pedantic(measure, rounds=1)
    with open_store(address) as store:
        assert store.load("long").version >= 10_000 + ROUNDS
    bare, early, late = (median(times) for times in seconds.values())
    benchmark.extra_info.update(
        bare_insert_us=round(bare * 1e6),
        move_10_us=round(early * 1e6),
        move_10_000_us=round(late * 1e6),
        speed_against_bare_insert=round(bare / max(early, late), 2),
        speed_at_10_000_against_10=round(early / late, 2),
    )
    print(f"\n{kind}: {benchmark.extra_info}")
