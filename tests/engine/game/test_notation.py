"""The default notation writes any move so that it reads back."""

from enum import Enum, IntEnum
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, UnreadableMove, to_record, validate
from eventcore.game import Between, Choose, Move, Named, Seat
from eventcore.testing import registered
from tests.games.small import pig

TOWNS = ["York", "York Minster", "New York", "none", "list"]
Town = Annotated[str, Named("town")]


class Good(Enum):
    WOOD = "wood"
    ORE = "iron ore"


class Size(IntEnum):
    SMALL = 1
    LARGE = 2


class Lot(Struct, frozen=True):
    good: Good
    count: int


class Trade(Move, frozen=True, tag="trade"):
    partner: Seat | None
    give: tuple[Lot, ...]
    take: tuple[Lot, ...]


class Drive(Move, frozen=True, tag="drive"):
    start: Town
    end: Town


class Say(Move, frozen=True, tag="say"):
    text: str | None


class Stay(Struct, frozen=True, tag="stay"): ...


class Go(Struct, frozen=True, tag="go"):
    to: Town
    then: "Go | None"


class Odd(Move, frozen=True, tag="odd"):
    plan: Stay | Go | Town | tuple[Town, ...] | None
    melds: tuple[tuple[str | None, ...], ...] | None
    pair: tuple[Size, Seat | Literal["none", "All", "all", "/", "red"]]
    anything: bool | int | str


GAME = replace(
    pig.GAME,
    moves=(Trade, Drive, Say, Odd),
    names=lambda table: {"town": TOWNS},
    check=lambda table, seat, move: None,
    decide=lambda table, seat, move: (event for event in [pig.Banked(seat, 0)]),
    legal_moves=lambda table, seat: [],
)
MATCH = Match.new(GAME, ["Red", "Deep Blue", "None"], seed="notation")
WOOD, ORE = Lot(Good.WOOD, 2), Lot(Good.ORE, 1)
EXAMPLES = [
    (Trade(0, (WOOD, ORE), (ORE,)), "trade Red wood 2 iron ore 1 / iron ore 1"),
    (Trade(None, (), (WOOD,)), "trade none none wood 2"),
    (Trade(2, (WOOD,), ()), "trade @3 wood 2 / none"),
    (Drive("New York", "York Minster"), "drive New York York Minster"),
    (Say("well played"), "say well played"),
    (Say("Hi, #1"), "say %48i%2c%20%231"),
    (Say("you and me"), "say you%20and%20me"),
    (Say("none"), "say just none"),
    (Odd(Stay(), (("a",), ("b", "c")), (Size.LARGE, 0), "7"), "odd stay a / b c / / large @1 %37"),
]


@pytest.mark.parametrize(("move", "text"), EXAMPLES)
def test_a_move_is_its_tag_and_the_words_of_its_parts(move, text):
    assert MATCH.format_move(move) == text
    assert MATCH.parse_move("Red", text.upper()) == move


def test_such_moves_survive_a_typed_record():
    match = MATCH
    for move, _ in EXAMPLES:
        match = match.play(match.turn, move)
    with registered(GAME):
        read = validate(to_record(match).encode()).match
    assert [entry.move for entry in read.entries(after=0)] == [move for move, _ in EXAMPLES]


def tuples_of(items):
    return st.lists(items, max_size=3).map(tuple)


texts = st.text(max_size=4) | st.sampled_from(
    ["none", "just", "just none", "/", "?", "yes", "-1", "%", "%41"]
)
towns, seats = st.sampled_from(TOWNS), st.integers(0, 2)
lots = tuples_of(st.builds(Lot, st.sampled_from(Good), st.integers(-(2**53), 2**53)))
routes = st.recursive(st.none(), lambda rest: st.builds(Go, towns, rest), max_leaves=3)
moves = st.one_of(
    st.builds(Trade, st.none() | seats, lots, lots),
    st.builds(Drive, towns, towns),
    st.builds(Say, st.none() | texts),
    st.builds(
        Odd,
        st.just(Stay()) | routes | towns | tuples_of(towns),
        st.none() | tuples_of(tuples_of(st.none() | texts)),
        st.tuples(st.sampled_from(Size), seats | st.sampled_from(["none", "All", "all", "/", "red"])),
        st.booleans() | st.integers(-2, 2) | texts,
    ),
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(moves)
def test_every_move_reads_back_as_itself(move):
    assert repr(MATCH.parse_move("Red", MATCH.format_move(move))) == repr(move)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trade Red wood 2", "written 'trade PARTNER GOOD COUNT ... / GOOD COUNT ...'"),
        ("trade Red wood / wood 1", "written 'trade PARTNER"),
        ("trade Red wodo 2 / none", "Did you mean 'wood'"),
        ("trade Rde none none", "no player 'rde'. Did you mean 'Red'"),
        ("drive Leeds York", "no town 'leeds'"),
        ("odd go " + "York " * 5_000, "nested deeper"),
    ],
    ids=lambda text: text[:30],
)
def test_words_that_are_no_move_are_refused_with_the_cause(text, message):
    with pytest.raises(UnreadableMove, match=message):
        MATCH.parse_move("Red", text)


def test_an_open_field_inside_a_struct_is_written_for_people():
    move = Trade(1, (Lot(Good.WOOD, Between(1, 5)),), Choose(1, [WOOD, ORE]))
    assert MATCH.format_move(move) == "trade @2 wood <1 to 5> / <1 of wood 2, iron ore 1>"
