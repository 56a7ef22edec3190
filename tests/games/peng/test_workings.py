"""How a walk is counted aloud, and where its rules are printed."""

import json

import pytest

from eventcore import explain, validate
from eventcore.games.peng import GAME
from eventcore.output import moments


def record(*lines, components="stand-in"):
    return "\n".join(["game: peng", "players: Red, Blue", f"components: {components}", *lines]).encode()


def popped_on(space):
    return f"position Red space {space}", "position Red balloon no"


def commentary(source):
    *_, last = moments(validate(source))
    return last.commentary


@pytest.mark.parametrize("leftover", ["all_or_none", "any", "all"])
def test_each_way_back_is_counted_with_the_way_on_from_its_station(leftover):
    source = record(f"options: leftover={leftover}", *popped_on(17), "Red 6 to 13")
    _, station, onward, short = explain(source, 1).workings
    assert station.startswith(
        "Back 5: 17 > 16 > 15 > 14 > 13 > 12, a filling station: a new balloon, and 1 left"
    )
    assert onward == "Then forward 1: 12 > 13."
    assert short == "Back 6: 17 > s4 > s3 > s2 > s1 > 8 > 7, short of a filling station."


def test_points_that_may_be_used_in_part_are_counted_once():
    source = record("options: leftover=any", *popped_on(13), "Red 4 to 13")
    assert explain(source, 1).workings[2:] == ("Then forward 3: 12 > 13 > 14 > 15.",)


def test_a_refill_on_the_spot_has_no_way_to_count():
    source = record(*popped_on(14), "Red refill2 to 14")
    assert explain(source, 1).workings[1:] == ("The card gives a new balloon on the spot, at 14.",)
    assert commentary(source) == ()


def test_a_way_is_found_among_more_than_could_ever_be_listed():
    """Every second step of 1,000 spaces is a fork, so a 100 has 2**50 ways."""
    main = [f"m{n}" for n in range(667)]
    sides = [[main[n], f"s{n + 1}", main[n + 2]] for n in range(0, 666, 2)]
    box = json.dumps({"cards": {"99": 4, "100": 4}, "board": {"paths": [main, *sides], "stations": ["m0"]}})
    [forward] = commentary(record("Red 99 to s99", components=box))
    assert forward.startswith("Forward 99: m0 > m1 > ")
    assert forward.endswith(" > m98 > s99, or by another way.")
    source = record(*popped_on("m40"), "Red 99 to s59", components=box)
    [back] = commentary(source)
    assert back.startswith("Back 40: m40 > ")
    assert " > m0, then forward 59: m0 > " in back
    assert len(explain(source, 1).workings) == 9


def test_that_nobody_passes_is_cited_as_our_ruling():
    printed, ruling = GAME.rule("peng/turn").cite().split("Our ruling:")
    assert ("pass" in printed, "pass" in ruling) == (False, True)


def test_the_points_left_at_a_station_are_cited_under_their_own_heading():
    assert 'points left is printed under "Important hedgehog rules"' in GAME.rule("peng/return").cite()
