"""Stores of schema 2, as a release wrote them. `test_upgrade.py` has those of schema 1."""

import pytest

from eventcore import open_store, validate
from tests.stores import DATABASES, DURABLE, all_changes, play_next, released
from tests.support import ROOT

RELEASED = ROOT / "tests/released/2"
LOGS = {path.stem: path.read_bytes() for path in sorted(RELEASED.glob("folder/*.jsonl"))}
# What a reader of `changes` kept after entry 12 of the game "signed".
CURSORS = {"sqlite": 22, "postgres": 774897665}


@pytest.mark.parametrize("kind", DURABLE)
def test_the_games_open_whole_are_found_and_play_on(kind, tmp_path):
    with open_store(released(RELEASED, kind, tmp_path), create=False) as store:
        assert {id: store.load(id).dumps() for id in store.list()} == LOGS
        assert [(it.id, it.version, it.winners) for it in store.find(over=True, player="Green")] == [
            ("noted", 11, ("Red",)),
            ("signed", 14, ("Red", "Green")),
        ]
        assert [it.id for it in store.find(game="talent-show", to_move="Green")] == ["late"]
        assert play_next(store, "late", store.load("late")).version == 3
        assert validate(store.dumps("late")).verdict == "valid"


@pytest.mark.parametrize("kind", DATABASES)
def test_the_changes_keep_their_order_and_a_cursor_its_place(kind, tmp_path):
    def told(changes):
        return [(change.id, change.entry and change.entry.n) for change in changes]

    def entries(id, first, last):
        return [(id, n) for n in range(first, last + 1)]

    with open_store(released(RELEASED, kind, tmp_path), create=False) as store:
        play_next(store, "late", store.load("late"))
        seen = [*entries("signed", 0, 3), *entries("late", 0, 2), ("gone", None), *entries("signed", 4, 12)]
        unseen = [*entries("signed", 13, 14), *entries("noted", 0, 11), ("late", 3)]
        assert told(all_changes(store)) == seen + unseen
        assert told(all_changes(store, CURSORS[kind])) == unseen
