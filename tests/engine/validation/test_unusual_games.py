"""The validator on what no other game has: secret dice, disclosed words, and facts that are no piles."""

from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore import InvalidLog, Match, UnreadableMove, to_record, validate
from eventcore.game import (
    Card,
    Chance,
    Disclosed,
    Draw,
    Event,
    Game,
    Move,
    Notation,
    Pile,
    Piles,
    Reducers,
    Roll,
    Rule,
    Seat,
    Secret,
    SecretCard,
)
from eventcore.testing import registered
from tests.support import lines_of, rehashed

UNREADABLE, CLAIM, DRAW, EVENTS = "file/unreadable", "core/claim", "core/draw", "core/events"
RULE = Rule("oddments/any", "anybody may do anything.")
DECK, TABLE, BAGS = Pile("deck"), Pile("table"), Pile.each("bag")


class Table(Struct, frozen=True):
    cards: Piles


class Do(Move, frozen=True, tag="do"):
    what: str


class Pocketed(Chance, frozen=True, tag="pocketed"):
    rule = RULE
    card: SecretCard


class Turned(Chance, frozen=True, tag="turned"):
    rule = RULE
    card: Card


class Peeked(Chance, frozen=True, tag="peeked"):
    rule = RULE
    pips: Annotated[int | None, Secret("seat")]


class Took(Event, frozen=True, tag="took"):
    rule = RULE
    card: Card


class Told(Event, frozen=True, tag="told"):
    rule = RULE
    word: Annotated[str, Disclosed()]


class Named(Event, frozen=True, tag="named"):
    rule = RULE
    card: Annotated[Card, Disclosed()]


class Counted(Event, frozen=True, tag="counted"):
    rule = RULE
    seat: Seat
    total: Annotated[int, Disclosed()]
    aside: Annotated[int | None, Secret("seat")]


class Waved(Event, frozen=True, tag="waved"):
    rule = RULE
    times: int | None


evolve = Reducers[Table]()
evolve.transfers(Pocketed)(lambda event: (event.card, DECK, BAGS[event.seat]))
evolve.transfers(Turned, Took)(lambda event: (event.card, DECK, TABLE))
evolve.on(Peeked, Told, Named, Counted, Waved)(lambda table, event: table)


def decide(table, seat, move):
    pocket, turn = Draw(Pocketed, seat, DECK), Draw(Turned, seat, DECK)
    script = {
        "pocket": [pocket],
        "both": [pocket, turn],
        "turn": [turn, pocket],
        "peek": [Roll(Peeked, seat, sides=6)],
        "take": [pocket, Took("ace")],
        "grab": [pocket, pocket, Took("ace")],
        "share": [Draw(Pocketed, 0, DECK), Draw(Pocketed, 1, DECK)],
        "count": [Counted(seat, None, None)],
        "tell": [Told(None), Told(None)],
        "name": [Named(None)],
        "wave": [Waved(None)],
        "nod": [Waved(1)],
    }
    for step in script[move.what]:  # noqa: UP028
        yield step


def standings(table, seat):
    return {"bag": list(table.cards[BAGS[seat]]), "wishes": ["ace", "ace", None], "age": None}


GAME = Game(
    id="oddments",
    title="Oddments",
    players=range(2, 3),
    rules=(RULE,),
    moves=(Do,),
    initial=lambda setup: Table(
        Piles.of({DECK: ["ace", "king", "king", "queen"], TABLE: [], BAGS[0]: [], BAGS[1]: []})
    ),
    to_move=lambda table: (0, 1),
    legal_moves=lambda table, seat: [Do("nod")],
    check=lambda table, seat, move: None,
    decide=decide,
    evolve=evolve,
    winners=lambda table: (),
    standings=standings,
    notation=Notation(
        write=lambda move, terms: move.what,
        read=lambda table, seat, typed, terms: [] if typed[0] == "fly" else [Do(typed[0])],
    ),
)


@pytest.fixture(autouse=True)
def known():
    with registered(GAME):
        yield


def record(*lines):
    """These are the lines from 3 on."""
    return "\n".join(["game: oddments", "players: Red, Blue", *lines]).encode()


def found(data):
    return [(finding.line, finding.rule) for finding in validate(data).findings]


def logged(*lines, **members):
    """The log of a record, with other members in its last entry."""
    *before, last = lines_of(Match.loads(record(*lines)))
    return rehashed([*before, last | members])


@pytest.mark.parametrize(
    ("cards", "holds"),
    [
        ("ace ace king", True),
        ("ace ? ?", True),
        ("? ? ?", True),
        ("ace king queen", False),
        ("ace ace", False),
    ],
)
def test_a_list_that_is_no_pile_is_checked_by_counting(cards, holds):
    assert found(record(f"check Red wishes {cards}")) == ([] if holds else [(3, CLAIM)])


def test_a_list_may_be_checked_in_a_game_without_cards():
    bare = replace(GAME, initial=lambda setup: Struct(), standings=lambda *_: {"wishes": [None]})
    with registered(bare):
        assert found(record("check Red wishes ?")) == []


def test_a_pile_is_checked_against_the_cards_that_are_left():
    data = record("Blue pocket", "Blue draws ace", "Red pocket", "check Red bag ace")
    assert found(data) == [(6, CLAIM)]
    with pytest.raises(InvalidLog, match="core/claim"):
        Match.loads(data)


def test_a_fact_that_is_unknown_may_be_anything():
    assert found(logged(claims=[{"type": "check", "seat": 0, "fact": "age", "value": 7}])) == []


def test_a_player_shows_the_cards_of_a_pile_that_is_not_named_hand():
    assert found(record("Red shows ace")) == [(3, CLAIM)]
    assert found(record("Red pocket", "Red shows ace")) == []
    assert found(record("Red pocket", "Red draws king", "Red shows ace")) == [(5, CLAIM)]
    assert found(record("Red pocket", "Red shows ace", "Blue pocket", "Blue draws ace")) == [(6, "core/draw")]


def test_where_a_player_has_no_pile_the_standings_say_what_can_be_shown():
    cards = Piles.of({DECK: ["ace", "king", "queen"]})
    bare = replace(GAME, initial=lambda setup: Table(cards), standings=lambda *_: {"held": ["ace", None]})
    with registered(bare):
        assert found(record("Red shows king ace")) == []
        assert found(record("Red shows king queen")) == [(3, CLAIM)]


@pytest.mark.parametrize(
    ("pips", "findings"), [("?", []), ("6", []), ("7", [(4, DRAW)]), ("ace", [(4, DRAW)])]
)
def test_a_secret_roll_is_unseen_or_on_the_die(pips, findings):
    assert found(record("Red peek", f"Red draws {pips}")) == findings


def test_a_number_is_no_card():
    assert found(record("Red pocket", "Red draws 3")) == [(4, DRAW)]


def test_a_card_that_the_rules_take_and_is_gone_is_a_fault_of_the_move():
    assert found(record("Red take", "Red draws ace")) == [(3, DRAW)]


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (["Red both", "Red reveals ace", "Red draws ace"], 5),
        (["Red both", "Red draws ace", "Red reveals ace"], 5),
        (["Red turn", "Red draws ace", "Red reveals ace"], 4),
        (["Red turn", "Red reveals ace", "Red draws ace"], 5),
    ],
)
def test_of_a_draw_and_a_reveal_that_clash_the_later_line_is_at_fault(lines, line):
    """But a reveal that comes first in the move is taken as given: what follows may depend on it."""
    assert found(record(*lines)) == [(line, DRAW)]


@pytest.mark.parametrize("player", ["Red", "Blue"])
def test_what_an_event_without_a_seat_discloses_is_written_under_the_mover(player):
    match = Match.loads(record(f"{player} tell", f"{player} reveals 1 ace"))
    assert match.entry(1).events == (Told("1"), Told("ace"))
    assert Match.loads(to_record(match)) == match


def test_what_the_set_up_discloses_is_written_under_the_first_player():
    def deal(table):
        yield Told(None)

    with registered(replace(GAME, deal=deal)):
        match = Match.loads(record("Red reveals ace"))
        assert match.entry(0).events == (Told("ace"),)
        assert Match.loads(to_record(match)) == match


def test_disclosures_may_be_given_with_the_move():
    match = Match.loads(record())
    assert match.play("Blue", "tell", outcomes=["a", "b"]).entry(1).events == (Told("a"), Told("b"))
    assert match.play("Blue", "both", outcomes={"Blue": ["ace", "king"]}).entry(1).events[1] == Turned(
        1, "king"
    )


def test_disclosures_that_are_known_may_be_written_in_their_order():
    told = replace(GAME, decide=lambda *_: (event for event in (Told("ace"), Told("king"))))
    with registered(told):
        assert found(record("Red tell", "Red reveals ace king")) == []


def test_a_disclosure_that_names_no_card_is_unreadable_at_its_own_line():
    assert found(record("Red name", "Red reveals 3")) == [(4, UNREADABLE)]


def test_a_log_supplies_what_is_disclosed():
    assert found(logged("Red tell", "Red reveals 1 2")) == []


@pytest.mark.parametrize(("move", "times"), [("wave", 1), ("nod", None)])
def test_none_in_a_public_field_is_a_value_and_no_blank(move, times):
    assert found(logged(f"Red {move}", events=[{"type": "waved", "times": times}])) == [(3, EVENTS)]


@pytest.mark.parametrize("move", ["fly", "", 3])
def test_what_is_no_move_is_unreadable(move):
    with pytest.raises(UnreadableMove, match=r"no move of|neither a move"):
        Match.loads(record()).play("Red", move)


def test_a_disclosed_number_must_be_a_number_and_may_stand_beside_a_secret():
    assert found(record("Red count", "Red reveals 3")) == []
    assert found(record("Red count", "Red reveals ace")) == [(4, UNREADABLE)]


def test_a_fact_may_have_the_name_of_a_pile_and_be_a_number():
    with registered(replace(GAME, standings=lambda table, seat: {"bag": table.cards.size(BAGS[seat])})):
        assert found(record("Red pocket", "check Red bag 1")) == []


def test_an_impossible_draw_is_found_before_a_card_that_the_rules_cannot_take():
    lines = ("Blue pocket", "Blue draws ace", "Red grab", "Red draws king", "Red draws ace")
    assert found(record(*lines)) == [(7, DRAW)]


def test_an_impossible_draw_is_not_blamed_on_a_slip_in_an_earlier_line():
    def flash(table, seat, move):
        table = yield Draw(Pocketed, seat, DECK)
        yield Named(table.cards[BAGS[seat]][0])
        yield Draw(Pocketed, seat, DECK)

    with registered(replace(GAME, decide=flash)):
        assert found(record("Red flash", "Red reveals 3", "Red draws ace ace")) == [(5, DRAW)]


def test_a_deduced_draw_is_found_before_a_counted_one_on_the_next_line():
    lines = ("Blue pocket", "check Blue bag ace", "Red share", "Blue draws ace", "Red draws 3")
    assert found(record(*lines)) == [(6, DRAW)]


def test_draws_may_be_given_with_the_move_without_names():
    match = Match.loads(record()).play("Red", "share", outcomes=["ace", "king"])
    assert match.entry(1).events == (Pocketed(0, "ace"), Pocketed(1, "king"))


ACE_IS_GONE = ("Blue pocket", "check Blue bag ace")


def test_a_counted_draw_is_found_before_a_deduced_reveal_on_the_next_line():
    assert found(record(*ACE_IS_GONE, "Red turn", "Red draws 3", "Red reveals ace")) == [(6, DRAW)]


def test_what_follows_a_reveal_is_at_its_line_and_what_follows_a_draw_is_at_the_moves():
    assert found(record(*ACE_IS_GONE, "Red take", "Red draws king")) == [(5, DRAW)]
    with registered(replace(GAME, decide=turn_and_take)):
        assert found(record(*ACE_IS_GONE, "Red take", "Red reveals king")) == [(6, DRAW)]


def turn_and_take(table, seat, move):
    if move.what == "pocket":
        yield Draw(Pocketed, seat, DECK)
    else:
        yield Draw(Turned, seat, DECK)
        yield Took("ace")


def test_deduction_goes_on_after_a_rewind_to_a_set_up_that_deals_nothing():
    lines = (*ACE_IS_GONE, "ruling rewind 0 by Judge: so", *ACE_IS_GONE, "Red pocket", "Red draws ace")
    assert found(record(*lines)) == [(9, DRAW)]
