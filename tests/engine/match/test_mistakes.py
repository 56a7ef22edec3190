"""A newcomer's wrong call gets an error that says what to do."""

import re

import pytest

from eventcore import EventcoreError, Match, open_store, to_format
from eventcore.bots import play_out

MATCH = Match.new("peng", ["Red", "Blue"], seed="demo")
MISTAKES = {
    "an int from 0 to 0, not '0'": lambda: MATCH.at("0"),
    "number as an int, not '0'": lambda: MATCH.with_ruling("rewind", "0", by="Judge"),
    "no ruling 'undo'. Choose from note, stand, rewind": lambda: MATCH.with_ruling("undo", 0, by="Judge"),
    "3 is neither a move nor the text of one": lambda: MATCH.play("Red", 3),
    "Give the entropy as a list": lambda: MATCH.with_entropy("abc"),
    "such as a bot, has the empty string": lambda: MATCH.with_entropy(["abc"]),
    "`eventcore.pages`": lambda: to_format(MATCH, ".html"),
    "use find_bot": lambda: play_out(MATCH, ["random", "random"], seed="s", max_moves=1),
    "7 is no game id": lambda: open_store("memory://").create(7, MATCH),
    "True, False or None, not 'no'.": lambda: open_store("memory://").find(over="no"),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_wrong_argument_is_told_what_is_wanted(advice):
    with pytest.raises(EventcoreError, match=re.escape(advice)):
        MISTAKES[advice]()


def test_the_constructor_points_to_new():
    with pytest.raises(TypeError, match=r"Match\.new"):
        Match("peng", ["Red", "Blue"])
