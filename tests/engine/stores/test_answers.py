"""Several answers to one question: a late move is taken only while its seat is asked the same question."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from msgspec.structs import replace

from eventcore import Conflict, Match, UsageError, open_store, validate
from eventcore.game import Reducers
from eventcore.testing import registered
from tests.games import council, sealed_bids
from tests.games.council import Vote, Voted
from tests.keys import public, signer
from tests.stores import DATABASES, PATIENCE, new_address

EIGHT = ["Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black"]
YES, NO = Vote(True), Vote(False)


@pytest.fixture(autouse=True)
def known():
    with registered(council.GAME):
        yield


def store_of(game=council.GAME, players=EIGHT[:3], address="memory://", **setup):
    store = open_store(address)
    store.create("t", Match.new(game, players, **setup))
    return store


def assert_conflict(store, player, move, version, **more):
    before = store.dumps("t")
    with pytest.raises(Conflict) as raised:
        store.play("t", player, move, expected_version=version, **more)
    assert (raised.value.cause, store.dumps("t")) == ("version", before)


@pytest.mark.parametrize("kind", DATABASES)
def test_eight_voters_who_saw_one_version_are_each_taken_once(kind, tmp_path):
    """Each votes from two connections at once. Four against four, the motion needs every vote."""
    address, together = new_address(kind, tmp_path), Barrier(16, timeout=PATIENCE)

    def vote(seat):
        with open_store(address, timeout=PATIENCE) as own:
            own.load("t")
            together.wait()
            try:
                return own.play("t", EIGHT[seat], Vote(seat < 4), expected_version=0).version
            except Conflict:
                return 0

    with store_of(players=EIGHT, address=address) as store, ThreadPoolExecutor(16) as pool:
        assert sorted(pool.map(vote, [*range(8)] * 2)) == [0] * 8 + [*range(1, 9)]
        match = store.load("t")
    assert sorted(entry.seat for entry in match.entries(after=0)) == [*range(8)]
    assert (match.state.settled, validate(match).verdict) == (1, "valid")


@pytest.mark.parametrize("kind", DATABASES)
def test_a_vote_that_arrives_after_the_next_motion_is_a_conflict(kind, tmp_path):
    address = new_address(kind, tmp_path)
    with store_of(players=EIGHT, address=address) as store, open_store(address) as other:
        other.load("t")
        for player in EIGHT[:5]:
            match = store.play("t", player, YES, expected_version=0)
        assert match.to_move == tuple(EIGHT)
        for version in range(5):
            assert_conflict(other, "Black", NO, version)
        assert other.play("t", "Black", NO, expected_version=5).version == 6


def test_a_retry_of_a_late_vote_adds_nothing():
    store = store_of()
    store.play("t", "Red", YES, expected_version=0)
    taken = store.play("t", "Blue", YES, expected_version=0, request_id="a")
    assert store.play("t", "Blue", YES, expected_version=0, request_id="a") == taken == store.load("t")
    assert_conflict(store, "Blue", YES, 0, request_id="b")


def test_a_double_click_lands_once_where_a_vote_may_be_changed():
    game = replace(council.GAME, to_move=lambda table: (0, 1, 2))
    with registered(game):
        store = store_of(game)
        store.play("t", "Red", YES, expected_version=0)
        assert_conflict(store, "Red", YES, 0)
        assert store.play("t", "Blue", NO, expected_version=0).version == 2


def test_a_note_leaves_the_question_open():
    store = store_of()
    store.append_ruling("t", "note", 0, by="Judge")
    assert store.play("t", "Red", YES, expected_version=0).version == 2


@pytest.mark.parametrize("player", ["Red", "Blue"])
def test_no_vote_from_before_a_take_back_is_taken(player):
    store = store_of()
    store.play("t", "Red", YES, expected_version=0)
    store.append_ruling("t", "rewind", 0, by="Judge")
    assert_conflict(store, player, YES, 0)
    assert store.play("t", player, YES, expected_version=2).version == 3


def test_a_question_that_a_reducer_ends_without_an_event_is_not_taken_for_open():
    def voted(table, event):
        table = council.voted(table, event)
        return council.settled(table, None) if council.is_settled(table) else table

    game = replace(council.GAME, evolve=Reducers({Voted: voted}))
    with registered(game):
        store = store_of(game)
        for player in ("Red", "Blue"):
            store.play("t", player, YES, expected_version=0)
        assert_conflict(store, "Green", NO, 0)


def test_an_answer_that_changes_anothers_choices_ends_their_question():
    game = replace(council.GAME, legal_moves=lambda table, seat: [YES] if any(table.votes) else [YES, NO])
    with registered(game):
        store = store_of(game)
        store.play("t", "Red", YES, expected_version=0)
        assert_conflict(store, "Blue", YES, 0)


def test_a_game_without_answers_takes_one_move_for_a_version():
    with registered(sealed_bids.GAME):
        store = store_of(sealed_bids.GAME)
        store.play("t", "Red", "bid 1", expected_version=0)
        assert_conflict(store, "Blue", "bid 1", 0)


def test_only_a_move_may_be_late_and_only_from_a_version_that_exists():
    store = store_of()
    store.play("t", "Red", YES, expected_version=0)
    for version in (-1, 2):
        assert_conflict(store, "Blue", YES, version)
    with pytest.raises(UsageError, match="whole number"):
        store.play("t", "Blue", YES, expected_version=False)
    with pytest.raises(Conflict):
        store.resign("t", "Blue", expected_version=0)


def test_a_late_signature_is_a_conflict_and_the_vote_can_be_signed_again():
    store = store_of(keys=public("Blue"))
    stale = signer("Blue")(store.load("t").to_sign("Blue", YES))
    view = store.play("t", "Red", NO, expected_version=0).view("Blue")
    assert_conflict(store, "Blue", YES, 0, signature=stale)
    assert (view.is_still_asked("Blue", since=0), view.is_still_asked("Red", since=0)) == (True, False)
    fresh = signer("Blue")(view.to_sign("Blue", YES))
    assert validate(store.play("t", "Blue", YES, expected_version=0, signature=fresh)).verdict == "valid"
