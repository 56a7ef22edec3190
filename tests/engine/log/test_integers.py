from functools import partial

import pytest
from msgspec import Struct

from eventcore import GameError, Match, RulingError, SetupError, UnreadableMove, validate
from eventcore.game import Components, Event, Game, Move, Reducers, Rule
from eventcore.testing import registered
from tests.support import lines_of, random_game, rehashed

PAST = 2**53 + 1


@pytest.mark.parametrize("sign", [1, -1])
def test_meta_may_hold_two_to_the_53_and_no_more(sign):
    with pytest.raises(SetupError, match=r"2\^53"):
        Match.new("peng", ["Red", "Blue"], meta={"ids": [sign * PAST]})
    stored = random_game(moves=2, meta={"ids": [sign * 2**53]}).dumps()
    assert validate(stored).verdict == "valid"
    assert Match.loads(stored).dumps() == stored


class Guess(Move, frozen=True, tag="guess"):
    number: int


class Raised(Event, frozen=True, tag="raised"):
    rule = Rule("stakes/raise", "each guess raises the stake.")
    stakes: tuple[int, ...]


class Table(Struct, frozen=True):
    guesses: int = 0


def stakes(stake, **parts):
    """A game without an end, in which any guess is legal and sets that stake."""

    def decide(table, seat, move):
        yield Raised((stake,))

    return Game(
        id="stakes",
        title="Stakes",
        players=range(1, 2),
        rules=(Raised.rule,),
        moves=(Guess,),
        initial=lambda setup: Table(),
        to_move=lambda table: (0,),
        legal_moves=lambda table, seat: [Guess(PAST)],
        check=lambda table, seat, move: None,
        decide=decide,
        evolve=Reducers({Raised: lambda table, event: Table(table.guesses + 1)}),
        winners=lambda table: (),
        **parts,
    )


@pytest.fixture(params=["seeded", "unseeded", "by another"])
def table(request):
    """For a game: its first position, and the keywords with which to play, on each of the ways to a line."""

    def begin(game):
        with registered(game):
            if request.param == "unseeded":
                return Match.loads("game: stakes\nplayers: Red\n"), {}
        return Match.new(game, ["Red"]), {"by": "clock"} if request.param == "by another" else {}

    return begin


@pytest.mark.parametrize("number", [PAST, -PAST])
def test_a_move_past_two_to_the_53_is_refused(table, number):
    match, how = table(stakes(1))
    for move in (Guess(number), {"type": "guess", "number": number}):
        with pytest.raises(UnreadableMove, match=r"2\^53"):
            match.play("Red", move, **how)
        with pytest.raises(UnreadableMove, match=r"2\^53"):
            match.check("Red", move)
    assert match.play("Red", Guess(2**53), **how).entry(1).move == Guess(2**53)


def test_a_move_past_two_to_the_53_is_refused_although_the_game_lists_it(table):
    match, how = table(stakes(1))
    with pytest.raises((GameError, UnreadableMove), match=r"2\^53"):
        match.play("Red", match.legal_moves()[0], **how)


def test_components_past_two_to_the_53_are_refused(tmp_path):
    class Limits(Struct, frozen=True):
        most: int

    (path := tmp_path / "limits.toml").write_text(f"most = {PAST}")
    game = stakes(1, components=Components(form=Limits, path=path))
    for components in (None, {"most": PAST}, Limits(PAST)):
        with pytest.raises(SetupError, match=r"components .* 2\^53"):
            Match.new(game, ["Red"], components=components)
    assert Match.new(game, ["Red"], components={"most": 2**53}).components == {"most": 2**53}


def test_a_fact_or_an_option_of_two_to_the_53_is_refused():
    new = partial(Match.new, "talent-show", ["Red", "Blue"])
    with pytest.raises(SetupError, match=str(2**53)):
        new(position={"Red": {"points": 2**53}})
    with pytest.raises(RulingError, match=str(2**53)):
        new().with_ruling("set", "Red", facts={"points": 2**53}, by="Judge")
    with pytest.raises(SetupError, match=str(2**53)):
        new(options={next(iter(new().options)): 2**53})


@pytest.mark.parametrize("stake", [PAST, -(2**60)])
def test_an_event_with_too_large_a_number_is_a_fault_of_the_game(table, stake):
    match, how = table(stakes(stake))
    with pytest.raises(GameError, match=r"Raised .* 2\^53"):
        match.play("Red", Guess(1), **how)


def test_a_stored_move_and_event_with_two_to_the_53_open():
    header, deal, entry = lines_of(Match.new(stakes(1), ["Red"]).play("Red", Guess(1)))
    entry["move"]["number"], entry["events"][0]["stakes"] = 2**53, [2**53]
    stored = rehashed([header, deal, entry])
    with registered(stakes(2**53)):
        for verify in (True, False):
            match = Match.loads(stored, verify=verify)
            assert (match.dumps(), match.view(None).entry(1).move) == (stored, Guess(2**53))
