"""What a replay is told about each entry, and what the games draw and say of it."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest

from eventcore import Match
from eventcore.output import moments
from tests.disputes import DISPUTES, OPEN_HANDS, record
from tests.mishaps import some_game
from tests.stand_ins import validate
from tests.support import GAMES, REPLAYS, random_game

SHOW = "game: talent-show\nplayers: Red, Blue, Green\npasses: omitted\n"


def told(source):
    return list(moments(validate(source.encode() if isinstance(source, str) else source)))


def words(moment):
    return [each.text for each in ElementTree.fromstring(moment.drawing()).iterfind(".//{*}text")]


def words_by_seat(moment):
    parts = ElementTree.fromstring(moment.drawing()).iterfind(".//*[@data-seat]")
    return {int(part.get("data-seat")): {each.text for each in part.iterfind(".//{*}text")} for part in parts}


def seats_with(word, moment):
    return [seat for seat, held in words_by_seat(moment).items() if word in held]


def test_each_entry_knows_all_its_notes_and_the_rewind_that_took_it_back():
    match = random_game(moves=6).with_ruling("note", 5, by="Judge").with_ruling("rewind", 4, by="Judge")
    match = match.with_ruling("note", 5, by="Judge").with_ruling("rewind", 2, by="Judge")
    every = told(match)
    assert every[5].rulings == (7, 9)
    assert [each.taken_back_by for each in every] == [None] * 3 + [10] * 4 + [None, 10, None, None]


def test_play_is_frozen_from_a_fault_that_cannot_stand_until_a_rewind():
    every = told(OPEN_HANDS + "Blue 6\nRed 4\nruling rewind 3 by Judge\nBlue 1\n")
    assert [each.stopped_at for each in every] == [None] * 4 + [4, 4, None, None]
    assert [each.entry.n for each in every if each.frozen] == [4, 5]
    assert [seats_with("fault", each) for each in every[3:6]] == [[], [1], []]
    assert "to move" not in words(every[5])


def test_a_false_claim_marks_no_mover():
    *_, claimed = told(record("Red 3", "check Red space 4"))
    assert claimed.findings
    assert (seats_with("fault", claimed), seats_with("moved", claimed)) == ([], [0])


@pytest.mark.parametrize("name", ["peng-photo-finish", "talent-show-snoopy"])
def test_the_board_names_the_winner_as_it_was_ruled(name):
    match = Match.load(REPLAYS / f"{name}.jsonl")
    won = match.names.index(match.winners[0])
    other = (won + 1) % len(match.players)
    every = told(
        match.with_ruling("award", match.names[other], by="Judge").with_ruling("abandon", by="Judge")
    )
    assert [seats_with("wins!", each) for each in every[-3:]] == [[won], [other], []]


def test_a_hedgehog_that_walks_back_and_returns_has_each_step_counted():
    *_, back = told(record("position Red space 14", "position Red balloon no", "Red 4 to 14"))
    assert back.commentary == ("Back 2: 14 > 13 > 12, then forward 2: 12 > 13 > 14.",)
    assert "1, 3" in words(back)


def test_a_miscount_is_marked_with_the_spaces_that_were_allowed():
    miscount = told(DISPUTES / "miscount.txt")[7]
    assert (words(miscount).count("allowed"), seats_with("fault", miscount)) == (2, [0])
    assert miscount.commentary == ()


@pytest.mark.parametrize("seed", range(6))
def test_every_legal_walk_is_told_from_where_it_began_to_where_it_ended(seed):
    every = told(some_game("peng", seed, moves=80))
    for before, after in pairwise(every):
        name, end = after.match.names[after.entry.seat], getattr(after.entry.move, "to", None)
        start = before.match.standings()[name]["space"]
        if end not in (None, start):
            [way] = after.commentary
            assert f": {start} > " in way
            assert way.removesuffix(".").removesuffix(", or by another way").endswith(f" > {end}")


def test_a_correction_says_what_it_replaced():
    assert told(record("Red 3", "ruling set Red space 5 by Judge"))[-1].commentary == (
        "Before that: space 3.",
    )


def test_a_tie_is_told_and_its_winner_is_lit():
    *_, tie = told(SHOW + "Red 5\nBlue 5\nGreen 3\n")
    assert tie.commentary == ("Red and Blue tie at 5, and Blue wins as the later to perform.",)
    assert seats_with("wins the tie", tie) == [1]
    *_, clear = told(SHOW + "Red 5\nBlue 4\nGreen 4\n")
    assert (clear.commentary, seats_with("wins the round", clear)) == ((), [0])


def test_rounds_are_counted_along_the_play_that_is_in_force():
    first = "Red 5\nBlue 4\nGreen 3\nRed score\nBlue pass\nGreen pass\n"
    every = told(SHOW + first + "Red 1\nruling rewind 5 by Judge\nGreen pass\nRed 2\n")
    assert [each.heading for each in every] == [None, *["Round 1"] * 6, "Round 2", None, "Round 1", "Round 2"]


@pytest.mark.parametrize("game", GAMES)
def test_long_names_that_differ_only_in_the_middle_look_different(game):
    names = [f"The Red Hedgehogs of the {side} Side of Town" for side in ("North", "South", "Northern")]
    [set_up] = told(Match.new(game, names))
    assert len({word for word in words(set_up) if "\u2026" in word}) == 3
