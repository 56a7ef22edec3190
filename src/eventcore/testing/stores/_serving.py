"""What a service needs of any back end: leaving, rulings, conflicts that explain, finding and restoring."""

import asyncio
from collections.abc import Callable
from typing import Any

import pytest

from eventcore._base.errors import UsageError
from eventcore._log.findings import InvalidLog
from eventcore._match import Match
from eventcore.game._rules import IllegalMove
from eventcore.stores import AsyncStore, Store, Summary, Unsupported
from eventcore.testing.stores._endless import GAME
from eventcore.testing.stores._fixtures import Fixtures, conflict_of, game, play

_EDITED = game(2).dumps().replace(b'"n":1,', b'"n":1,"time":"noon",')


class Serving(Fixtures):
    def test_a_player_resigns_once_and_out_of_turn(self, store: Store, other: Store) -> None:
        ended = store.resign("t", "Blue", expected_version=0, request_id="a", time="noon")
        assert ended == game().resign("Blue", request_id="a", time="noon")
        assert other.resign("t", "Blue", expected_version=0, request_id="a") == ended
        assert (other.load("t").left, other.load("t").winners) == (("Blue",), ("Red",))
        with pytest.raises(IllegalMove):
            other.resign("t", "Red")

    def test_a_request_id_is_for_a_move_or_for_resigning(self, store: Store, other: Store) -> None:
        play(store, game(), request_id="a")
        assert conflict_of(other.resign, "t", "Red", request_id="a") == ("request_id", 1)
        store.resign("t", "Blue", request_id="a")
        assert conflict_of(other.play, "t", "Blue", "call 1", request_id="a") == ("request_id", 2)

    @pytest.mark.parametrize(
        ("kind", "target", "facts"),
        [("rewind", 0, None), ("set", "Red", {"points": 6}), ("award", ["Red", "Blue"], None)],
    )
    def test_a_repeated_ruling_is_stored_once(
        self, store: Store, other: Store, kind: Any, target: Any, facts: Any
    ) -> None:
        how = {"by": "Judge", "facts": facts, "request_id": "a"}
        ruled = play(store, game(), request_id="a").with_ruling(kind, target, **how)
        for each in (store, other, store):
            assert each.append_ruling("t", kind, target, expected_version=1, **how) == ruled
        assert other.dumps("t") == ruled.dumps()
        assert conflict_of(other.append_ruling, "t", "note", 1, by="Judge", request_id="a") == (
            "request_id",
            2,
        )

    def test_a_position_and_an_assumed_move_come_back(self, store: Store, other: Store) -> None:
        begun = Match.new(GAME, ["Red", "Blue"], position={"Red": {"points": 6}})
        noted = Match.loads(f"game: {GAME.id}\nplayers: Red, Blue\nRed ?\n")
        assert noted.entry(1).assumed
        for id, match in {"begun": begun, "noted": noted}.items():
            store.create(id, match)
            assert other.load(id).dumps() == match.dumps()
        assert other.play("begun", "Red", "call 1").standings()["Red"]["points"] == 6

    def test_a_conflict_says_why_and_where_the_game_is(self, store: Store, other: Store) -> None:
        play(store, play(store, game(), request_id="a"))
        assert conflict_of(play, other, game(), expected_version=0) == ("version", 2)
        assert conflict_of(other.resign, "t", "Red", expected_version=1) == ("version", 2)
        assert conflict_of(play, other, game(), -1, request_id="a") == ("request_id", 2)
        assert conflict_of(other.create, "t", game()) == ("id", 2)

    def test_an_edited_log_is_refused(self, store: Store) -> None:
        with pytest.raises(InvalidLog):
            store.create("edited", Match.loads(_EDITED, verify=False))
        with pytest.raises(InvalidLog):
            store.restore("edited", _EDITED)
        with pytest.raises(UsageError):
            store.restore("view", game().view("Red").dumps())
        assert store.list() == ["t"]

    def test_restoring_adds_what_is_missing_and_nothing_else(self, store: Store, other: Store) -> None:
        for id in ("new", "t", "t"):
            assert store.restore(id, game(3).dumps()) == other.load(id) == game(3)
        for rival in (game(2), Match.new(GAME, ["Red", "Blue"])):
            assert conflict_of(other.restore, "t", rival.dumps()) == ("id", 3)
        assert play(other, game(3)) == game(4)

    def test_games_are_found_as_they_stand(self, store: Store, other: Store) -> None:
        def ids(**filters: Any) -> str:
            return "".join(summary.id for summary in other.find(**filters))

        store.create("a", Match.new(GAME, ["Green", "Red"]))
        store.create("b", Match.new(GAME, ["Blue", "Green"]).with_ruling("award", "Green", by="Judge"))
        assert other.find(over=True) == [Summary("b", GAME.id, ("Blue", "Green"), 1, (), True, ("Green",))]
        assert (ids(), ids(game=GAME.id), ids(game="other"), ids(player="red")) == ("abt", "abt", "", "")
        assert (ids(player="Blue"), ids(player="Blue", over=False, game=GAME.id)) == ("bt", "t")
        assert (ids(to_move="Red"), ids(to_move="Red", player="Green"), ids(to_move="Blue")) == ("t", "", "")
        play(store, game())
        store.append_ruling("b", "rewind", 0, by="Judge")
        store.resign("a", "Red")
        assert (ids(to_move="Red"), ids(to_move="Blue"), ids(over=True), ids(over=False)) == (
            "",
            "bt",
            "a",
            "bt",
        )

    def test_pages_of_a_search_hold_each_game_once(self, store: Store) -> None:
        for number, id in enumerate("Zabcd\u00e9"):
            store.create(id, Match.new(GAME, ["Red", "Blue" if number % 2 else "Green"]))
        pages = [store.find(to_move="Red", player="Blue", after=after, limit=3) for after in (None, "t")]
        assert [[summary.id for summary in page] for page in pages] == [["a", "c", "t"], ["\u00e9"]]

    @pytest.mark.parametrize(
        "call",
        [
            lambda store: store.delete("t"),
            lambda store: store.add_entropy("t", ["a", "b"]),
            lambda store: store.restore("t", Match.new(GAME, ["Red", "Blue"]).dumps(), expected_version=0),
        ],
        ids=["delete", "add_entropy", "restore"],
    )
    def test_a_game_goes_or_the_call_is_refused(
        self, store: Store, other: Store, call: Callable[[Store], object]
    ) -> None:
        try:
            call(store)
        except Unsupported:
            assert other.dumps("t") == game().dumps()
        else:
            assert game() not in map(other.load, other.list())

    def test_asyncio_resigns_rules_finds_and_restores(self, store: Store) -> None:
        async def use(games: AsyncStore) -> None:
            await games.restore("u", game(1).dumps())
            await games.append_ruling("u", "set", "Red", facts={"points": 6}, by="Judge", request_id="a")
            ended = await games.resign("u", "Red", expected_version=2, request_id="b")
            assert [entry.request_id for entry in ended.entries(after=1)] == ["a", "b"]
            assert ended.standings()["Red"]["points"] == 6
            assert [(it.id, it.winners) for it in await games.find(over=True)] == [("u", ("Blue",))]

        asyncio.run(use(AsyncStore(store)))
