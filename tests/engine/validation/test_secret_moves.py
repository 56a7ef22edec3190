"""A secret move that a record or a view leaves blank is judged by what is revealed later."""

import random
from collections import Counter
from contextlib import contextmanager
from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, decision, explain, to_record, validate
from eventcore.game import (
    Between,
    Card,
    Event,
    Game,
    Move,
    Reducers,
    Revealed,
    Rule,
    Seat,
    Secret,
    pick_move,
    put,
)
from eventcore.testing import registered
from tests.games import draft, sealed_bids
from tests.support import as_bytes, lines_of, random_game

NAMES = ["Red", "Blue", "Green", "Yellow", "Purple", "Orange"]
LIMIT = Rule("tally/limit", "a bid is at most the limit.")
LENIENT_LIMIT = Rule(LIMIT.id, LIMIT.text, can_stand=True)


class Table(Struct, frozen=True):
    bids: tuple[int | None, ...]
    waiting: tuple[int, ...]


class Bid(Move, frozen=True, tag="bid"):
    amount: Annotated[int | None, Secret()]


class Sealed(Event, frozen=True, tag="sealed"):
    rule = LIMIT
    seat: Seat
    amount: Annotated[int | None, Secret("seat")]


class Told(Event, frozen=True, tag="told"):
    rule = LIMIT
    number: Revealed[int]


class Cleared(Event, frozen=True, tag="cleared"):
    rule = LIMIT


def opening(players):
    return Table((None,) * players, tuple(range(players)))


evolve = Reducers[Table]()
evolve.on(Sealed)(lambda table, event: Table(put(table.bids, event.seat, event.amount), table.waiting[1:]))
evolve.on(Told)(lambda table, event: table)
evolve.on(Cleared)(lambda table, event: opening(len(table.bids)))


def only_together(tally):
    return lambda bids: [None] * len(tally([0] * len(bids))) if None in bids else tally(bids)


TALLIES = {
    "each": list,
    "each doubled": lambda bids: [None if bid is None else 2 * bid for bid in bids],
    "all at once": only_together(list),
    "sum": only_together(lambda bids: [sum(bids)]),
    "highest": only_together(lambda bids: [bids.index(max(bids)), max(bids)]),
    "second price": only_together(lambda bids: [bids.index(max(bids)), sorted(bids)[-2]]),
    "commonest": only_together(lambda bids: [Counter(bids).most_common()[0][0]]),
    "scrambled": only_together(lambda bids: [pow(7, sum(bids), 10**9 + 7)]),
    "mean": only_together(lambda bids: [sum(bids) // len(bids)]),
}


@contextmanager
def bidding(tally, limit, rule=LIMIT):
    """A game in which all bid in secret, round after round. The last bidder reveals the tally's numbers."""

    def decide(table, seat, move):
        table = yield Sealed(seat, move.amount)
        if not table.waiting:
            for number in TALLIES[tally](table.bids):
                yield Told(number)
            yield Cleared()

    def check(table, seat, move):
        return None if 0 <= (move.amount or 0) <= limit else rule.refuse("{player} bids too much.")

    game = Game(
        id="tally",
        title="Tally",
        players=range(2, 7),
        rules=(rule,),
        moves=(Bid,),
        initial=lambda setup: opening(setup.players),
        to_move=lambda table: table.waiting[:1],
        legal_moves=lambda table, seat: [Bid(Between(0, limit))],
        check=check,
        decide=decide,
        evolve=evolve,
        winners=lambda table: (),
    )
    with registered(game):
        yield game


@pytest.fixture
def sealed():
    with registered(sealed_bids.GAME):
        yield


def record(game, *lines):
    """These are the lines from 3 on."""
    return "\n".join([f"game: {game}", "players: Red, Blue", *lines]).encode()


def found(source):
    return [(each.line, each.verdict, each.rule, each.player) for each in validate(source).findings]


OVERBID = ("Red bid ?", "Blue bid 2", "Red reveals 6")


def test_an_overbid_is_blamed_on_its_bidder_once_it_is_revealed(sealed):
    report = validate(record("sealed-bids", *OVERBID, "Red give ? Red"))
    (finding,) = report.findings
    assert (report.verdict, report.match.version, finding.player, finding.proved_at) == (
        "illegal",
        0,
        "Red",
        5,
    )
    assert str(finding) == (
        "line 3: illegal: Line 5 proves that this move was illegal. "
        "To take 'bid 6': Red can bid from 0 to 5. (sealed-bids/purse)"
    )


def test_a_bid_of_the_whole_purse_is_consistent(sealed):
    assert validate(record("sealed-bids", "Red bid ?", "Blue bid ?", "Red reveals 5", "Blue reveals 0")).ok


def test_a_bid_is_judged_by_the_purse_of_its_own_round(sealed):
    first = ("Red bid ?", "Blue bid ?", "Red reveals 3", "Blue reveals 1", "Red give ? Blue")
    second = ("Blue bid ?", "Red bid ?", "Red reveals 3", "Blue reveals 3")
    assert found(record("sealed-bids", *first, *second)) == [(9, "illegal", "sealed-bids/purse", "Red")]


def test_every_copy_and_every_query_blames_the_same_player(sealed):
    source = record("sealed-bids", *OVERBID)
    whole = validate(source).whole
    for copy in (whole.dumps(), to_record(whole).encode(), whole.view("Blue").dumps()):
        assert [each[1:] for each in found(copy)] == [("illegal", "sealed-bids/purse", "Red")]
    assert [each.player for each in validate(source).without_secrets().findings] == ["Red"]
    assert (explain(source, 1).verdict, decision(source).verdict) == ("illegal", "illegal")


def test_a_view_shows_an_overbid_that_the_host_let_through(sealed):
    match = Match.new(sealed_bids.GAME, NAMES[:2], seed="test").play("Red", "bid 5").play("Blue", "bid 2")
    lines = lines_of(match.view("Blue"))
    opened, paid = lines[-1]["events"][1], lines[-1]["events"][-1]
    opened["amount"] = paid["coins"] = 6
    assert found(as_bytes(lines)) == [(3, "illegal", "sealed-bids/purse", "Red")]


def test_an_overbid_that_was_taken_back_is_excused(sealed):
    report = validate(record("sealed-bids", *OVERBID, "ruling rewind 0 by Judge", "Red bid 1"))
    assert (report.verdict, [each.excused for each in report.findings]) == ("consistent", ["taken back"])


def test_a_judge_can_let_an_overbid_stand_if_its_rule_allows_that():
    lines = ("Red bid ?", "Blue bid ?", "Blue reveals 6", "Blue reveals 7", "ruling stand 1 by Judge")
    with bidding("each", 5, LENIENT_LIMIT):
        findings = validate(record("tally", *lines)).findings
    assert [(each.player, each.excused) for each in findings] == [("Red", "let stand"), ("Blue", None)]


def test_a_bid_that_was_let_stand_explains_a_sum_that_is_too_high():
    lines = ("Red bid ?", "Blue bid ?", "Blue reveals 11", "ruling stand 1 by Judge")
    with bidding("sum", 5, LENIENT_LIMIT):
        assert validate(record("tally", *lines)).verdict == "consistent"


def test_an_overbid_is_found_in_a_range_too_large_to_go_through():
    with bidding("each", 10**9):
        lines = ("Red bid ?", "Blue bid 1", f"Blue reveals {10**9 + 1}")
        assert found(record("tally", *lines)) == [(3, "illegal", "tally/limit", "Red")]


def test_a_face_down_card_is_judged_when_it_is_turned_up():
    class TurnedUp(Event, frozen=True, tag="turned-up"):
        rule = draft.PICK
        seat: Seat
        card: Revealed[Card]

    def check(table, seat, move):
        return draft.PICK.refuse() if move.card == "a1" else draft.check(table, seat, move)

    def decide(table, seat, move):
        table = yield draft.Picked(seat, move.card)
        if not table.waiting_for:
            yield TurnedUp(0, table.cards[draft.PICKS[0]][0])

    evolve = Reducers[draft.Table]()
    evolve.transfers(draft.Dealt)(lambda event: (event.card, draft.DECK, draft.HANDS[event.seat]))
    evolve.transfers(draft.Picked)(
        lambda event: (event.card, draft.HANDS[event.seat], draft.PICKS[event.seat])
    )
    evolve.on(draft.Picked)(draft.picked)
    evolve.shows(TurnedUp)(lambda event: (event.card, draft.PICKS[event.seat]))
    picks = ("Red pick ?", "Blue pick ?")
    with registered(replace(draft.GAME, check=check, decide=decide, evolve=evolve)):
        assert found(record("draft", *picks, "Red reveals a2")) == []
        assert found(record("draft", *picks, "Red reveals a1")) == [(3, "illegal", "draft/pick", "Red")]


def test_nobody_is_named_if_only_a_sum_is_too_high():
    with bidding("sum", 5):
        assert found(record("tally", "Red bid ?", "Blue bid ?", "Blue reveals 10")) == []
        (finding,) = validate(record("tally", "Red bid ?", "Blue bid ?", "Blue reveals 11")).findings
    assert (finding.verdict, finding.player, finding.suspects) == ("illegal", None, (3, 4, 5))


def test_a_sum_that_no_search_can_settle_is_undecided():
    with bidding("sum", 1_000):
        report = validate(record("tally", "Red bid ?", "Blue bid ?", "Blue reveals 2001"))
    assert (report.verdict, report.findings[0].depends_on) == ("undecided", ("gaps",))


def test_an_honest_view_opens_even_if_no_search_can_settle_it():
    with bidding("scrambled", 1_000_000) as game:
        match = Match.new(game, NAMES[:2], seed="test").play("Red", Bid(123_456)).play("Blue", Bid(654_321))
        assert Match.loads(match.view(None).dumps()) == match.view(None)


@pytest.mark.parametrize("limit", [5, 1_000_000])
@pytest.mark.parametrize("tally", [each for each in TALLIES if each != "scrambled"])
def test_an_honest_game_is_consistent_however_its_bids_are_revealed(tally, limit):
    rng = random.Random(tally)
    with bidding(tally, limit) as game:
        for players in (2, 4, 6):
            match = Match.new(game, NAMES[:players], seed="test")
            for _ in range(2 * players):
                match = match.play(match.turn, pick_move(match.legal_moves()[0], rng))
            assert found(match.view(None)) == found(match.view("Blue")) == []


@pytest.mark.parametrize("game", [sealed_bids.GAME, draft.GAME], ids=lambda game: game.id)
def test_an_honest_game_with_secret_cards_is_consistent(game):
    with registered(game):
        for seed in range(3):
            assert found(random_game(game, seed=str(seed)).view("Blue")) == []
