"""What a record or a log may say of the secrets that an event shows: cards, numbers, and lists of them."""

from contextlib import contextmanager
from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, UnreadableMove, to_record, validate
from eventcore.game import (
    Card,
    Chance,
    Disclosed,
    Draw,
    Event,
    Game,
    Move,
    Pile,
    Piles,
    Reducers,
    Roll,
    Rule,
    Seat,
    Secret,
    SecretCard,
)
from eventcore.testing import CheckFailed, check_game, registered
from tests.support import lines_of, rehashed

UNREADABLE, DRAW, EVENTS = "file/unreadable", "core/draw", "core/events"
RULE = Rule("glimpses/any", "anybody may do anything.")
DECK, HANDS = Pile("deck"), Pile.each("hand")
RED, BLUE = range(2)


class Table(Struct, frozen=True):
    cards: Piles


class Go(Move, frozen=True, tag="go"):
    pass


class Call(Move, frozen=True, tag="call"):
    card: Card


class Pick(Move, frozen=True, tag="pick"):
    card: Annotated[Card | None, Secret()]


class Slip(Move, frozen=True, tag="slip"):
    card: Annotated[Card | None, Secret("to")]
    to: Seat


class Drew(Chance, frozen=True, tag="drew"):
    rule = RULE
    card: SecretCard


class Rolled(Chance, frozen=True, tag="rolled"):
    rule = RULE
    pips: int


class Seen(Event, frozen=True):
    rule = RULE
    seat: Seat


class SawCard(Seen, frozen=True, tag="saw-card"):
    card: SecretCard


class SawInDeck(SawCard, frozen=True, tag="saw-in-deck"):
    """The game declares that this one shows its card."""


class SawNumber(Seen, frozen=True, tag="saw-number"):
    number: Annotated[int | None, Secret("seat")]


class SawNumbers(Seen, frozen=True, tag="saw-numbers"):
    numbers: Annotated[tuple[int | None, ...] | None, Secret("seat")]


class ToldCard(Seen, frozen=True, tag="told-card"):
    card: Annotated[Card | None, Disclosed()]


class ToldCards(Seen, frozen=True, tag="told-cards"):
    cards: Annotated[tuple[Card | None, ...] | None, Disclosed()]


class ToldNumbers(Seen, frozen=True, tag="told-numbers"):
    numbers: Annotated[tuple[int | None, ...] | int, Disclosed()]


evolve = Reducers[Table]()
evolve.transfers(Drew)(lambda event: (event.card, DECK, HANDS[event.seat]))
evolve.shows(SawInDeck)(lambda event: (event.card, DECK))
evolve.on(Rolled, SawCard, SawNumber, SawNumbers, ToldCard, ToldCards, ToldNumbers)(lambda table, _: table)

DRAWS, ROLLS = Draw(Drew, RED, DECK), Roll(Rolled, RED, sides=6)
CARDS = Piles.of({DECK: ["ace", "king", "king", "queen"], HANDS[RED]: [], HANDS[BLUE]: []})


@contextmanager
def every_move_gives(*steps, **parts):
    game = Game(
        id="glimpses",
        title="Glimpses",
        players=range(2, 3),
        rules=(RULE,),
        moves=(Go, Call, Pick, Slip),
        initial=lambda setup: Table(CARDS),
        to_move=lambda table: (RED, BLUE),
        legal_moves=lambda table, seat: [Go()],
        check=lambda table, seat, move: None,
        decide=lambda table, seat, move: (step for step in steps),
        evolve=evolve,
        winners=lambda table: (),
    )
    with registered(replace(game, **parts)):
        yield


def record(*lines):
    """These are the lines from 3 on."""
    return "\n".join(["game: glimpses", "players: Red, Blue", *lines]).encode()


def found(data):
    return [(finding.line, finding.rule) for finding in validate(data).findings]


def last_events(*lines):
    """The events that the lines end with, which must be the same in the log and the record that we write."""
    match = Match.loads(record(*lines))
    assert Match.loads(match.dumps()) == Match.loads(to_record(match)) == match
    return match.entry(match.version).events


def with_event(*lines, **members):
    """The log of a record, with other members in its last event."""
    log = lines_of(validate(record(*lines)).whole)
    log[-1]["events"][-1] |= members
    return rehashed(log)


def test_a_peek_is_written_under_the_player_who_sees_it():
    with every_move_gives(SawCard(BLUE, None)):
        assert last_events("Red go", "Blue sees ace") == (SawCard(BLUE, "ace"),)
        assert found(record("Red go", "Red sees ace")) == [(4, UNREADABLE)]


def test_the_set_up_may_give_a_peek():
    with every_move_gives(deal=lambda table: (step for step in [SawCard(BLUE, None)])):
        assert last_events("Blue sees ace") == (SawCard(BLUE, "ace"),)


@pytest.mark.parametrize(("written", "number"), [("7", 7), ("0", 0), ("?", None)])
def test_a_peek_may_be_at_a_number(written, number):
    with every_move_gives(SawNumber(RED, None)):
        assert last_events("Red go", f"Red sees {written}") == (SawNumber(RED, number),)


@pytest.mark.parametrize("move", ["call ace", "call king", "pick ace", "pick king", "slip ace Blue"])
@pytest.mark.parametrize("seat", [RED, BLUE])
def test_a_peek_is_kept_although_the_move_has_a_field_of_the_same_name(move, seat):
    with every_move_gives(SawCard(seat, None)):
        assert last_events(f"Red {move}", f"{['Red', 'Blue'][seat]} sees ace") == (SawCard(seat, "ace"),)


def test_a_secret_that_only_repeats_the_move_needs_no_line():
    with every_move_gives(decide=lambda table, seat, move: (each for each in [SawCard(seat, move.card)])):
        assert last_events("Red pick ace") == last_events("Red pick ace", "Red sees ace")
        assert "sees" not in to_record(Match.loads(record("Red pick ace")))
        assert found(record("Red pick ace", "Red sees king")) == [(4, DRAW)]


def test_a_peek_that_was_not_shared_is_not_written():
    with every_move_gives(DRAWS, SawCard(RED, None)):
        assert "sees" not in to_record(Match.loads(record("Red go", "Red draws ace")))


@pytest.mark.parametrize(
    ("known", "written", "numbers"),
    [
        (None, "3 1 2", (3, 1, 2)),
        (None, "0 0", (0, 0)),
        (None, "? 4", (None, 4)),
        (None, "? ?", None),
        ((None, None), "3 1", (3, 1)),
        ((3, None), "? 1", (3, 1)),
    ],
)
def test_a_list_of_numbers_is_filled_in_its_order(known, written, numbers):
    with every_move_gives(SawNumbers(RED, known)):
        assert last_events("Red go", f"Red sees {written}") == (SawNumbers(RED, numbers),)


def test_cards_that_are_all_known_keep_their_order_however_they_are_written():
    with every_move_gives(ToldCards(RED, ("king", "ace"))):
        assert last_events("Red go", "Red reveals ace king") == (ToldCards(RED, ("king", "ace")),)


@pytest.mark.parametrize("known", [("ace", "king"), ("ace", None)])
def test_a_card_for_which_a_list_has_no_room_is_at_fault_at_its_line(known):
    with every_move_gives(ToldCards(RED, known)):
        assert found(record("Red go", "Red reveals king", "Red reveals queen")) == [(5, DRAW)]


@pytest.mark.parametrize(
    ("cards", "holds"),
    [(["ace", "king"], True), (["king", "queen"], False), (["ace", "king", "king"], False), (None, False)],
)
def test_a_log_may_only_fill_the_blanks_of_a_list(cards, holds):
    with every_move_gives(ToldCards(RED, ("ace", None))):
        assert found(with_event("Red go", cards=cards)) == ([] if holds else [(3, EVENTS)])


def test_a_log_cannot_make_a_list_of_a_number_that_is_known():
    with every_move_gives(ToldNumbers(RED, 3)):
        assert found(with_event("Red go")) == []
        assert found(with_event("Red go", numbers=[3])) == [(3, EVENTS)]


def test_a_card_that_is_disclosed_must_be_written_though_its_type_allows_none():
    with every_move_gives(ToldCard(RED, None)):
        assert found(record("Red go")) == [(3, UNREADABLE)]


def test_a_reveal_cannot_be_of_an_unseen_card():
    with every_move_gives(ToldCards(RED, (None, None))):
        assert found(record("Red go", "Red reveals ? ace")) == [(4, UNREADABLE)]
        with pytest.raises(UnreadableMove, match="do not call for"):
            Match.loads(record()).play("Red", "go", outcomes=[None, "ace"])


MISDRAW = ("Red go", "Red draws none")


def test_after_a_misdraw_a_hand_that_is_shown_may_have_any_size():
    with every_move_gives(DRAWS, ToldCards(RED, (None,))):
        lines = (*MISDRAW, "Red reveals king ace", "ruling stand 1 by Judge")
        match = Match.loads(record(*lines))
        assert match.entry(1).events == (ToldCards(RED, ("king", "ace")),)
        assert Match.loads(match.dumps()) == match


def test_after_a_misdraw_a_log_still_cannot_change_numbers_that_are_known():
    with every_move_gives(DRAWS, ToldNumbers(RED, (1, None))):
        assert found(with_event(*MISDRAW, "Red go", numbers=[1, 5]))[1:] == []
        assert found(with_event(*MISDRAW, "Red go", numbers=[2, 5]))[1:] == [(4, EVENTS)]


def test_a_reveal_that_a_later_step_could_take_is_not_blamed_for_an_impossible_draw():
    with every_move_gives(ToldCard(RED, "king"), DRAWS, ToldCard(RED, None)):
        assert found(record("Red go", "Red reveals queen", "Red draws 3")) == [(5, DRAW)]
    with every_move_gives(ToldCard(RED, "king"), Roll(Rolled, BLUE, sides=6), ToldCard(RED, None)):
        assert found(record("Red go", "Red reveals queen", "Blue reveals 9")) == [(5, DRAW)]


def test_a_false_reveal_is_found_though_a_later_one_is_missing():
    with every_move_gives(ToldCard(RED, "king"), ToldCard(BLUE, None)):
        assert found(record("Red go", "Red reveals queen")) == [(4, DRAW)]


def test_a_die_cannot_show_none_or_a_card():
    with every_move_gives(ROLLS):
        assert found(record("Red go", "Red reveals none")) == [(4, DRAW)]
        assert found(record("Red go", "Red reveals ace")) == [(4, DRAW)]


def test_a_card_too_few_is_at_the_line_that_says_so_and_the_other_draws_count():
    with every_move_gives(DRAWS, DRAWS):
        report = validate(record("Red go", "Red draws ace", "Red draws none"))
        assert [(each.line, each.player) for each in report.findings] == [(5, "Red")]
        assert report.whole.entry(1).events == (Drew(RED, "ace"),)


def test_a_move_with_a_card_too_few_is_judged_without_counting_the_cards():
    with every_move_gives(DRAWS, DRAWS, DRAWS):
        assert found(record("Red go", "Red draws ace ace", "Red draws none")) == [(5, DRAW)]


@pytest.mark.parametrize(
    ("move", "step", "outcomes", "seen"),
    [
        (Go(), SawInDeck(RED, None), ["ace", "king"], "ace"),
        (Go(), SawCard(RED, None), ["king"], None),
        (Call("king"), SawInDeck(RED, "king"), ["king"], "king"),
    ],
)
def test_an_outcome_given_with_a_move_is_for_a_peek_only_if_the_game_declares_one(move, step, outcomes, seen):
    with every_move_gives(step, DRAWS):
        match = Match.loads(record()).play("Red", move, outcomes=outcomes)
        assert match.entry(1).events == (replace(step, card=seen), Drew(RED, "king"))


def test_chance_that_the_rules_fix_counts_as_a_draw_in_play_as_it_does_in_replay():
    with every_move_gives(Rolled(RED, 1), Roll(Rolled, RED, sides=1000)):
        match = Match.new("glimpses", ["Red", "Blue"], seed="fixed").play("Red", "go")
        assert Match.loads(match.dumps(), verify=False).play("Red", "go") == match.play("Red", "go")


def test_a_peek_stays_a_secret_when_its_move_is_taken_apart_to_be_played_again():
    with every_move_gives(SawCard(BLUE, None)):
        match = Match.loads(record("Red go", "Blue sees ace"))
        assert ["ace" in to_record(each) for each in (match, match.view("Blue"), match.view("Red"))] == [
            True,
            True,
            False,
        ]


def test_check_game_refuses_none_as_a_disclosed_value():
    with every_move_gives(ToldCard(RED, None), moves=(Go,)), pytest.raises(CheckFailed) as caught:
        check_game("glimpses", games=1, max_moves=1)
    assert "ToldCard.card discloses None" in str(caught.value)
