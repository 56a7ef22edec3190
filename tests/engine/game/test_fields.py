"""What a field of a move or an event may hold, and how a type checker sees the manual's annotations."""

import doctest
import subprocess
import sys
from enum import Enum, IntEnum
from typing import Annotated

import pytest
from msgspec import Struct, defstruct
from msgspec.structs import replace

from eventcore import GameError, Match, UnreadableMove, to_record
from eventcore.game import (
    Audience,
    Event,
    Game,
    Move,
    Named,
    Reducers,
    Revealed,
    Rule,
    Seat,
    Secret,
    SecretCard,
)
from eventcore.testing import check_game, registered
from tests.support import ROOT
from tests.test_docs import BLOCK

RULE = Rule("market/offer", "the players take turns to make an offer.")


class Good(Enum):
    WOOL = "wool"
    ORE = "ore"


class Mood(IntEnum):
    CALM = 0
    EAGER = 1


class Bundle(Struct, frozen=True):
    good: Good
    to: Seat
    ports: tuple[tuple[Annotated[str, Named("port")], int], ...] = ()


class Table(Struct, frozen=True):
    moods: tuple[Mood | None, ...] = ()


class Offer(Move, frozen=True, tag="offer"):
    bundle: Bundle
    mood: Annotated[Mood | None, Secret()]


class Offered(Event, frozen=True, tag="offered"):
    rule = RULE
    seat: Seat
    bundle: Bundle
    mood: Annotated[Mood | None, Secret("seat")]


class Sensed(Event, frozen=True, tag="sensed"):
    rule = RULE
    seat: Seat
    mood: Annotated[Mood | None, Secret("seat")]


class Admitted(Event, frozen=True, tag="admitted"):
    rule = RULE
    moods: Revealed[tuple[Mood | None, ...]]


def decide(table, seat, move):
    table = yield Offered(seat, move.bundle, move.mood)
    yield Sensed(seat, table.moods[0])
    if len(table.moods) == 4:
        yield Admitted(table.moods)


def offers(seat):
    return [Offer(Bundle(good, 1 - seat, (("north", 2),)), mood) for good in Good for mood in Mood]


evolve = Reducers[Table]()
evolve.on(Offered)(lambda table, event: Table((*table.moods, event.mood)))
evolve.on(Sensed)(lambda table, event: table)
evolve.on(Admitted)(lambda table, event: Table(event.moods))
MARKET = Game(
    id="market",
    title="Market",
    players=range(2, 3),
    rules=(RULE,),
    moves=(Offer,),
    names=lambda table: {"port": ["north"]},
    initial=lambda setup: Table(),
    to_move=lambda table: (len(table.moods) % 2,) if len(table.moods) < 4 else (),
    legal_moves=lambda table, seat: offers(seat),
    check=lambda table, seat, move: None if replace(move, mood=Mood.CALM) in offers(seat) else RULE.refuse(),
    decide=decide,
    evolve=evolve,
    winners=lambda table: (),
)


def test_a_game_with_enums_and_nested_structs_keeps_the_interface():
    assert check_game(MARKET, games=3).unused == ()


def test_enums_and_structs_are_logged_hidden_and_told():
    match = Match.new(MARKET, ["Red", "Blue"]).play("Red", offers(0)[1])
    assert b'"bundle":{"good":"wool","to":1,"ports":[["north",2]]},"mood":1}' in match.dumps()
    assert match.narrate().startswith("Red offered (good wool, to Blue, ports north and 2) mood eager")
    assert match.view("Blue").entry(1).move == Offer(offers(0)[1].bundle, None)
    view = match.play("Blue", offers(1)[0]).view("Blue")
    assert "Blue sees calm eager" in to_record(view)
    with registered(MARKET):
        assert Match.loads(to_record(view)).entry(2).events[1].mood is Mood.EAGER


@pytest.mark.parametrize(
    ("bundle", "why"),
    [(Bundle(Good.ORE, 7), "no seat 7"), (Bundle(Good.ORE, 1, (("south", 1),)), "no port 'south'")],
)
def test_a_name_inside_a_struct_must_exist(bundle, why):
    with pytest.raises(UnreadableMove, match=why):
        Match.new(MARKET, ["Red", "Blue"]).play("Red", Offer(bundle, Mood.CALM))


def holding(hint, frozen=True):
    return defstruct("Part", [("inner", hint)], frozen=frozen)


@pytest.mark.parametrize(
    ("hint", "why"),
    [
        (float, "Odd.value holds float"),
        (list[int], "Odd.value holds list"),
        (tuple[dict[str, int], ...], "Odd.value holds dict"),
        (Enum("Share", {"HALF": 0.5}), "Odd.value holds Share"),
        (holding(float), "Part.inner holds float"),
        (holding(int, frozen=False), "must be declared with `frozen=True`"),
        (holding(SecretCard), "Part.inner is inside another struct"),
        (Revealed[Bundle], "discloses a struct"),
        (Annotated[int, Secret()], "must allow None"),
        (tuple[SecretCard, ...], "must allow None"),
        (Annotated[int | None, Secret("player")], "names 'player', which is no field of seats"),
        (Annotated[int | None, Secret("spy")], "Make that field an Audience"),
        (Annotated[int | None, Secret(but="group")], "that field must be public"),
    ],
)
def test_a_field_that_cannot_work_is_refused_when_the_game_is_defined(hint, why):
    fields = [("seat", Seat), ("spy", Annotated[Seat | None, Secret()]), ("group", Audience), ("value", hint)]
    odd = defstruct("Odd", fields, bases=(Event,), frozen=True, tag="odd")
    with pytest.raises(GameError, match=why):
        Game(
            **{name: getattr(MARKET, name) for name in Game.__struct_fields__}
            | {"evolve": Reducers({odd: None})}
        )


@pytest.mark.slow
def test_the_manuals_annotations_pass_a_strict_type_check(tmp_path):
    """The tutorials leave the arguments of most functions bare. Avalon leaves nothing out."""
    page = (ROOT / "docs/authoring.md").read_text().partition("## Choose the words")[0]
    code = [
        block
        if language == "python"
        else "".join(e.source for e in doctest.DocTestParser().get_examples(block))
        for _, language, block in BLOCK.findall(page)
        if language in ("python", "pycon")
    ]
    (tmp_path / "authoring.py").write_text("".join(code))
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nstrict = True\nfollow_imports = silent\nmypy_path = src\n"
        "[mypy-authoring,pig,hanabi.*]\nallow_untyped_defs = True\nallow_untyped_calls = True\n"
    )
    files = [tmp_path / "authoring.py", "docs/pig/pig.py", "docs/hanabi/hanabi", "docs/avalon/avalon"]
    settings = ["--config-file", tmp_path / "mypy.ini", "--cache-dir", tmp_path / "cache"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *settings, *files], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
