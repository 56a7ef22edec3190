"""What only a `FullBackend` can do: delete a game, replace it, and add several entries at once."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest

from eventcore._audit.validate import validate
from eventcore._base.errors import Conflict, GameNotFound
from eventcore._match import Match
from eventcore.stores import AsyncStore, Store
from eventcore.testing.stores._endless import GAME
from eventcore.testing.stores._fixtures import PATIENCE, Fixtures, conflict_of, game, play


def _rival() -> Match:
    return Match.new(GAME, ["Red", "Green"], seed="rival")


class DeletionContract(Fixtures):
    """Add this to the bases of your test class if your back end is a `FullBackend`."""

    def test_a_deleted_game_is_gone_from_every_cache(self, store: Store, other: Store) -> None:
        store.delete("t", expected_version=0)
        for each in (other, store):
            with pytest.raises(GameNotFound):
                play(each, game())
            for call in (each.load, each.dumps, each.delete):
                with pytest.raises(GameNotFound):
                    call("t")
            assert (each.list(), each.find(), each.find(to_move="Red")) == ([], [], [])

    def test_a_game_that_moved_on_is_not_deleted_or_replaced(self, store: Store, other: Store) -> None:
        match = play(store, game())
        assert conflict_of(other.delete, "t", expected_version=0) == ("version", 1)
        assert conflict_of(other.restore, "t", _rival().dumps(), expected_version=0) == ("version", 1)
        assert conflict_of(other.add_entropy, "t", ["a", "b"]) == ("version", 1)
        assert other.dumps("t") == match.dumps()

    def test_a_restored_game_plays_on_with_its_request_ids(self, store: Store, other: Store) -> None:
        first, data = play(store, game(), request_id="a"), store.dumps("t")
        store.delete("t")
        store.restore("t", data)
        assert play(other, game(), request_id="a") == first
        assert play(other, first).version == store.find(to_move="Red")[0].version == 2

    def test_a_cache_does_not_play_on_in_a_replaced_game(self, store: Store, other: Store) -> None:
        store.restore("t", _rival().dumps(), expected_version=0)
        assert play(other, game(), expected_version=0).at(0) == _rival()
        assert (store.find(player="Blue"), store.find(player="Green")[0].version) == ([], 1)

    def test_a_request_id_goes_with_the_entry_that_was_cut(self, store: Store, other: Store) -> None:
        play(other, game(), request_id="a")
        store.restore("t", game().dumps(), expected_version=1)
        assert play(other, game(), -1, request_id="a") == store.load("t")

    @pytest.mark.parametrize(
        ("end", "error"),
        [
            (lambda store: store.delete("t"), GameNotFound),
            (lambda store: store.restore("t", _rival().dumps(), expected_version=0), Conflict),
            (lambda store: store.add_entropy("t", ["a", "b"]), Conflict),
        ],
        ids=["deleted", "replaced", "dealt afresh"],
    )
    def test_a_follower_is_told_that_its_game_is_gone(
        self, store: Store, other: Store, end: Callable[[Store], object], error: type[Exception]
    ) -> None:
        with ThreadPoolExecutor(1) as thread, other.follow("t", after=0, with_secrets=True) as follower:
            followed = thread.submit(list, follower)
            with pytest.raises(TimeoutError):
                followed.result(0.05)
            end(store)
            raised = followed.exception(PATIENCE)
        assert type(raised) is error
        assert getattr(raised, "cause", "replaced") == "replaced"

    def test_entropy_deals_afresh_under_the_same_commitment(self, store: Store, other: Store) -> None:
        dealt = store.add_entropy("t", ["a", "b"])
        assert dealt == game().with_entropy(["a", "b"])
        assert play(other, dealt).at(0) == other.add_entropy("t", ["a", "b"]) == dealt
        assert conflict_of(store.add_entropy, "t", ["a", "c"]) == ("replaced", 1)

    def test_several_faults_are_let_stand_in_one_write_and_once(self, store: Store, other: Store) -> None:
        report = validate(f"game: {GAME.id}\nplayers: Red, Blue\nRed call 3\nBlue call 3\n".encode())
        assert report.whole
        store.create("faulty", report.whole)
        ruled = report.whole.with_ruling("stand", [1, 2], by="Judge", request_id="a")
        for each in (store, other):
            assert each.append_ruling("faulty", "stand", [1, 2], by="Judge", request_id="a") == ruled
        assert other.dumps("faulty") == ruled.dumps()
        clash = conflict_of(other.append_ruling, "faulty", "stand", [1], by="Judge", request_id="a")
        assert clash == ("request_id", 4)

    def test_asyncio_deals_afresh_and_deletes(self, store: Store) -> None:
        async def use(games: AsyncStore) -> None:
            assert await games.add_entropy("t", ["a", "b"]) == await games.load("t") != game()
            with pytest.raises(Conflict):
                await games.delete("t", expected_version=1)
            await games.delete("t")
            assert await games.list() == []

        asyncio.run(use(AsyncStore(store)))
