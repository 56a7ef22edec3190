import pytest

from eventcore import Match, register, to_record, validate
from eventcore.testing import given
from tests.games.sealed_bids import GAME, Bid, Gave, Give, Opened, Paid, Sealed
from tests.support import COLOURS, as_bytes, lines_of, random_game

RED, BLUE, GREEN = range(3)


@pytest.fixture(autouse=True)
def known():
    register(GAME)


def bidding():
    return Match.new(GAME, COLOURS[:3], seed="test")


def opened():
    return bidding().play("Green", "bid 1").play("Red", "bid 2").play("Blue", "bid 4")


def test_all_are_to_move_until_each_has_bid():
    assert (bidding().to_move, bidding().turn) == (("Red", "Blue", "Green"), "Red")
    match = bidding().play("Blue", "bid 3")
    assert match.to_move == ("Red", "Green")
    given(match).when("Blue", "bid 1").then_refused("core/turn-order")


@pytest.mark.parametrize(("viewer", "amount"), [("Blue", 3), ("Red", None), (None, None)])
def test_only_the_bidder_sees_a_sealed_bid(viewer, amount):
    entry = bidding().play("Blue", "bid 3").view(viewer).entry(1)
    assert (entry.move, entry.events) == (Bid(amount), (Sealed(BLUE, amount),))


def test_the_last_bid_opens_them_all_to_everybody():
    events = opened().view(None).entry(3).events
    assert events == (Sealed(BLUE, None), Opened(RED, 2), Opened(BLUE, 4), Opened(GREEN, 1), Paid(BLUE, 4))


@pytest.mark.parametrize(("viewer", "sees"), [("Blue", True), ("Green", True), ("Red", False), (None, False)])
def test_a_gift_is_seen_by_just_the_giver_and_the_receiver(viewer, sees):
    card = opened().standings()["Blue"]["hand"][0]
    view = opened().play("Blue", Give(card, GREEN)).view(viewer)
    seen = card if sees else None
    assert (view.entry(4).move, view.entry(4).events) == (Give(seen, GREEN), (Gave(BLUE, seen, GREEN),))
    assert (card in view.standings()["Green"]["hand"]) == sees


@pytest.mark.parametrize("viewer", [*COLOURS, None])
def test_every_view_of_a_whole_game_is_consistent_and_knows_the_winners(viewer):
    match = random_game(GAME, players=4)
    report = validate(match.view(viewer).dumps())
    assert (report.verdict, report.match.winners) == ("consistent", match.winners)


@pytest.mark.parametrize("viewer", ["Blue", None])
def test_the_typed_record_of_a_view_reads_back_with_the_opened_bids(viewer):
    view = random_game(GAME).view(viewer)
    assert Match.loads(to_record(view)).standings() == view.standings()


def test_a_bidder_sees_it_when_their_bid_is_opened_as_another():
    lines = lines_of(opened().view("Red"))
    lines[-1]["events"][1]["amount"] = 0
    assert [finding.rule for finding in validate(as_bytes(lines)).findings] == ["core/events"]
