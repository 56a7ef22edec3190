from functools import reduce

import pytest

from eventcore import Match, SetupError, validate
from tests.support import COLOURS

LINE = ["start", "12", "21", "finish"]


def changed(game, key, value):
    components = Match.new(game, COLOURS).components
    *tables, last = key.split(".")
    reduce(dict.get, tables, components)[last] = value
    return components


@pytest.mark.parametrize(
    ("game", "key", "value", "cause"),
    [
        ("peng", "cards.joker", 1, "a card is named"),
        ("peng", "cards.0", 1, "1 to 100"),
        ("peng", "cards.refill101", 1, "1 to 100"),
        ("peng", "cards.pop", -1, "a whole number from 0"),
        ("peng", "cards", {"1": 12}, "need 13 cards"),
        ("peng", "cards", {"1": 1001}, "limit of 1,000"),
        ("peng", "board.paths", [], "no path"),
        ("peng", "board.paths", [["start"]], "two spaces"),
        ("peng", "board.paths", [[*LINE, "12"]], "loops"),
        ("peng", "board.paths", [LINE, ["21", "back", "12"]], "loop"),
        ("peng", "board.paths", [LINE, ["12", "nowhere"]], "begin and end"),
        ("peng", "board.paths", [LINE, ["start", "12", "finish"]], "crosses '12'"),
        ("peng", "board.paths", [[*LINE, "FINISH"]], "typed alike"),
        ("peng", "board.paths", [[*LINE, "#1"]], "cannot be typed"),
        ("peng", "board.stations", ["12"], "the start"),
        ("peng", "board.stations", ["start", "31"], "'31' is on no path"),
        ("peng", "board.stations", ["start", "start"], "twice"),
        ("talent-show", "starting", [], "at least one card"),
        ("talent-show", "starting", ["1", "11"], "no card '11'"),
        ("talent-show", "olaf", ["10"], "no card '10'"),
        ("talent-show", "olaf", ["20"] * 3, "3 of '20'.* 2 copies"),
        ("talent-show", "olaf", ["1"], "0 copies"),
        ("talent-show", "cards.6.ability", "juggle", "juggle"),
        ("talent-show", "cards.6.cost", -1, "a whole number from 0"),
        ("talent-show", "cards.6.copies", -1, "a whole number from 0"),
        ("talent-show", "cards.6.value", 0, "1 to 100"),
        ("talent-show", "cards.6.value", 101, "1 to 100"),
        ("talent-show", "cards.6", {"value": 6, "cost": 6}, "both copies and a cost"),
        ("talent-show", "cards.6", {"value": 6, "price": 6}, "price"),
        ("talent-show", "cards.pass", {"value": 6}, "no word of the notation"),
        ("talent-show", "bonuses.0", {"coins": 1}, "from 1 to 49"),
        ("talent-show", "bonuses.50", {"coins": 1}, "from 1 to 49"),
        ("talent-show", "bonuses.7", {}, "either coins or a removal"),
        ("talent-show", "bonuses.7", {"coins": 1, "remove": True}, "either coins or a removal"),
    ],
)
def test_components_that_make_no_sense_are_refused_with_the_key_and_the_cause(game, key, value, cause):
    with pytest.raises(SetupError, match=f"'{key}.*{cause}"):
        Match.new(game, COLOURS, components=changed(game, key, value))


@pytest.mark.parametrize(
    ("game", "key", "value"),
    [
        ("peng", "cards", {"1": 13}),
        ("peng", "cards", {"100": 1000}),
        ("talent-show", "olaf", ["20"] * 2),
        ("talent-show", "cards.6.value", 100),
        ("talent-show", "cards.6.copies", 1000 - 20 - 23),
        ("talent-show", "bonuses.49", {"coins": 1}),
    ],
)
def test_components_at_the_very_limit_are_played_and_are_no_stand_ins(game, key, value):
    match = Match.new(game, COLOURS, seed="test", components=changed(game, key, value))
    assert match.play("Red", match.legal_moves()[0]).stand_in is None


def test_olafs_starting_cards_count_towards_the_limit():
    with pytest.raises(SetupError, match="1,001 cards"):
        Match.new("talent-show", COLOURS[:2], components=changed("talent-show", "cards.6.copies", 963))


def test_a_report_notes_a_deck_that_has_not_the_printed_counts():
    own = Match.new("peng", ["Red", "Blue"]).components

    def notes(**cards):
        match = Match.new("peng", ["Red", "Blue"], components=own | {"cards": own["cards"] | cards})
        return [note for note in validate(match).notes if "rulebook" in note]

    assert notes() == notes(refill1=1, refill2=3) == []
    assert notes(pop=7) == [
        "This deck has 24 route, 7 pop and 8 refill cards, "
        "where the rulebook has 24 route, 8 pop and 8 refill."
    ]
