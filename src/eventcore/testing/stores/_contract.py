"""The tests that a store on any back end passes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from threading import Barrier
from typing import Any

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from eventcore._audit.validate import validate
from eventcore._base.errors import Conflict, GameNotFound, RulingError, StoreError, UsageError
from eventcore._engine.stamps import SignatureError
from eventcore._log.entries import seal
from eventcore._log.findings import InvalidLog
from eventcore._match import Match, log_of
from eventcore.game._rules import IllegalMove
from eventcore.stores import AsyncStore, Store, Summary
from eventcore.testing.stores._fixtures import GAME, PATIENCE, Fixtures, conflict_of, game, play

_AWKWARD_IDS = (
    *("table", "Table", "TABLE", "table.jsonl", "table ", "%54able", "caf\u00e9", "cafe\u0301", "\U0001f994"),
    *(".", "..", "../out", "/out", "a/b", "a\\b", "c:", "con", "nul.x", "a#b", "%", "_", "7", "07", "X" * 80),
    *("'; DROP TABLE eventcore_lines; --", '"', "%s", "$1", "?", "\\N"),
)
_EDITED = game(2).dumps().replace(b'"n":1,', b'"n":1,"time":"noon",')
_PRIVATE = {name: Ed25519PrivateKey.generate() for name in ("Red", "Blue", "Judge")}


def _signer(name: str) -> Callable[[bytes], str]:
    return lambda message: _PRIVATE[name].sign(message).hex()


def _with_keys() -> Match:
    keys = {name: key.public_key().public_bytes_raw().hex() for name, key in _PRIVATE.items()}
    return Match.new(GAME, ["Red", "Blue"], seed="signed", keys=keys)


def _rival() -> Match:
    return Match.new(GAME, ["Red", "Green"], seed="rival")


class StoreContract(Fixtures):
    """Subclass this under a name that starts with `Test`, and define the fixture `connect`."""

    # Storing, playing and following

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

    # Leaving, rulings, finding and restoring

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

    def test_asyncio_resigns_rules_finds_and_restores(self, store: Store) -> None:
        async def use(games: AsyncStore) -> None:
            await games.restore("u", game(1).dumps())
            await games.append_ruling("u", "set", "Red", facts={"points": 6}, by="Judge", request_id="a")
            ended = await games.resign("u", "Red", expected_version=2, request_id="b")
            assert [entry.request_id for entry in ended.entries(after=1)] == ["a", "b"]
            assert ended.standings()["Red"]["points"] == 6
            assert [(it.id, it.winners) for it in await games.find(over=True)] == [("u", ("Blue",))]

        asyncio.run(use(AsyncStore(store)))

    # Signed games

    def test_a_signed_game_is_stored_once_and_whole(self, store: Store, other: Store) -> None:
        store.create("s", match := _with_keys())
        signature = _signer("Red")(match.to_sign("Red", "call 1"))
        calls: list[tuple[str, str, tuple[Any, ...], dict[str, Any]]] = [
            ("play", "play", ("Red", {"type": "call", "number": 1}), {"signature": signature}),
            ("play", "play", ("Blue", "call 2"), {"by": "clock"}),
            ("append_ruling", "with_ruling", ("note", 2), {"by": "Judge", "signature": _signer("Judge")}),
            ("resign", "resign", ("Blue",), {"signature": _signer("Blue")}),
        ]
        for n, (stored, plain, arguments, how) in enumerate(calls):
            match = getattr(match, plain)(*arguments, request_id=f"r{n}", **how)
            for each in (store, other):
                assert getattr(each, stored)("s", *arguments, request_id=f"r{n}", **how) == match
        assert other.dumps("s") == match.dumps()

    def test_a_repeat_must_have_the_same_author_and_their_signature(self, store: Store, other: Store) -> None:
        store.create("s", _with_keys())
        store.play("s", "Red", "call 1", request_id="a", signature=_signer("Red"))
        for how in ({}, {"signature": _signer("Blue")}, {"by": "clock"}):
            assert conflict_of(other.play, "s", "Red", "call 1", request_id="a", **how) == ("request_id", 1)

    def test_a_stale_signature_conflicts_and_a_false_one_is_refused(self, store: Store, other: Store) -> None:
        store.create("s", match := _with_keys())
        move = _signer("Red")(match.to_sign("Red", "call 1"))
        leaving = _signer("Red")(match.to_sign("Red", None))
        ruling = _signer("Judge")(match.ruling_to_sign("abandon", by="Judge"))
        noted = other.append_ruling("s", "note", 0, by="Judge", signature=_signer("Judge"))
        assert conflict_of(store.play, "s", "Red", "call 1", signature=move) == ("version", 1)
        assert conflict_of(store.resign, "s", "Red", signature=leaving) == ("version", 1)
        assert conflict_of(store.append_ruling, "s", "abandon", by="Judge", signature=ruling) == (
            "version",
            1,
        )
        for false in (None, leaving, _signer("Blue")):
            with pytest.raises(SignatureError):
                store.play("s", "Red", "call 1", signature=false)
        assert other.dumps("s") == noted.dumps()

    def test_a_forged_log_is_refused_though_its_hashes_fit(self, store: Store) -> None:
        before = _with_keys()
        log, entry = log_of(before), before.play("Red", "call 1", signature=_signer("Red")).entry(1)
        false = _signer("Blue")(before.to_sign("Red", "call 1"))
        entry = replace(entry, signature=false, hash="")
        seal([entry], log.context.key, log.head)
        forged = before.dumps() + entry.dumps()
        with pytest.raises(InvalidLog, match="log/signature"):
            store.create("forged", Match.loads(forged, verify=False))
        with pytest.raises(InvalidLog, match="log/signature"):
            store.restore("forged", forged)
        assert store.list() == ["t"]

    # Deleting, replacing, and several entries in one write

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
