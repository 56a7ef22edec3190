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
        ("peng", "board.paths", [[*LINE, "12"]], "names '12' twice"),
        ("peng", "board.paths", [LINE, ["21", "back", "12"]], "path 2 makes a loop"),
        ("peng", "board.paths", [LINE, ["12", "nowhere"]], "begin and end.*'nowhere'"),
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
        ("talent-show", "bonuses.7", 2, "a table such as { coins = ... }"),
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


def departures(game, key, value):
    """The notes that a report has on a changed box, beyond those that it has on the stand-ins."""
    boxes = None, changed(game, key, value)
    usual, notes = (validate(Match.new(game, COLOURS, seed="test", components=box)).notes for box in boxes)
    return [note for note in notes if note not in usual]


MAIN = ["start", *map(str, range(1, 30)), "finish"]


@pytest.mark.parametrize(
    ("game", "key", "value", "notes"),
    [
        (
            "peng",
            "cards.pop",
            7,
            ["24 route, 7 pop and 8 refill cards, where the rulebook has 24 route, 8 pop"],
        ),
        ("peng", "cards.7", 1, ["has 25 route"]),
        ("peng", "cards.refill1", 0, ["and 6 refill"]),
        ("peng", "board.stations", ["9", "start"], ["stations on start and 9, where"]),
        ("peng", "board.stations", ["start", "9", "s1", "20"], ["stations on start, 9, 20 and s1, where"]),
        (
            "peng",
            "board.stations",
            ["start", "9", "finish"],
            ["The finish of this board is a filling station"],
        ),
        ("peng", "board.paths", [MAIN], ["has no fork"]),
        ("peng", "board.paths", [MAIN, ["2", "5"], ["9", "a", "11"]], ["has forks at 2 and 9"]),
        ("talent-show", "starting", [*"123445"], ["starting cards are 1, 2, 3, 4, 4 and 5, where"]),
        ("talent-show", "starting", [*"1234"], ["starting cards are", "'5' is not in the game"]),
        ("talent-show", "olaf", ["1+", "6", "7", "8", "20"], ["Olaf's performers are 1+, 6, 7, 8 and 20"]),
        ("talent-show", "olaf", [], ["Olaf's performers are missing"]),
        ("talent-show", "cards.6.copies", 5, ["add up to 28, where the rulebook has 29"]),
        (
            "talent-show",
            "cards.20.copies",
            0,
            ["add up to 27", "market has no 20", "'20' is not in the game"],
        ),
        ("talent-show", "cards.7.value", 8, ["'7' has the value 8, which is not the number in its name"]),
        ("talent-show", "cards.1+.value", 2, ["'1+' has the value 2"]),
        (
            "talent-show",
            "cards.9.ability",
            None,
            ["'9' has no ability, where the rulebook gives it the ability 'trash'"],
        ),
        ("talent-show", "cards.20.ability", "reveal", ["'20' has the ability 'reveal'"]),
        ("talent-show", "cards.1+.ability", None, ["'1+' has no ability"]),
        ("talent-show", "cards.8.ability", "trash", ["where the rulebook gives it no ability"]),
        ("talent-show", "cards.1.ability", "reveal", ["'1' has the ability 'reveal'"]),
        ("talent-show", "cards.5", {"value": 5, "copies": 1, "cost": 3}, ["add up to 30", "'5' is both"]),
        ("talent-show", "bonuses", {}, ["Snoopy's side has no coin or removal icon"]),
        ("talent-show", "bonuses", {"7": {"coins": 2}}, ["Snoopy's side has no removal icon"]),
        ("talent-show", "bonuses", {"7": {"remove": True}}, ["Snoopy's side has no coin icon"]),
    ],
)
def test_a_report_notes_where_a_box_departs_from_the_rulebook(game, key, value, notes):
    found = departures(game, key, value)
    assert len(found) == len(notes), found
    assert all(note in sentence for note, sentence in zip(notes, found, strict=True)), found


@pytest.mark.parametrize(
    ("game", "key", "value"),
    [
        ("peng", "cards", {"2": 20, "9": 4, "pop": 8, "refill7": 8}),
        ("peng", "board.paths", [MAIN, ["start", "a", "b", "finish"]]),
        ("peng", "board.stations", ["start", "s2", "29"]),
        ("talent-show", "starting", [*"54321"]),
        ("talent-show", "cards.7.cost", 4),
        ("talent-show", "bonuses", {"1": {"remove": True}, "49": {"coins": 9}}),
    ],
)
def test_what_the_rulebook_leaves_open_is_no_departure(game, key, value):
    assert departures(game, key, value) == []


def test_a_card_that_is_named_by_a_word_is_known_by_its_value():
    box = Match.new("talent-show", COLOURS).components
    box["cards"]["star"] = box["cards"].pop("20")
    assert not [
        note for note in validate(Match.new("talent-show", COLOURS, components=box)).notes if "star" in note
    ]
    box["cards"]["star"]["ability"] = None
    notes = validate(Match.new("talent-show", COLOURS, components=box)).notes
    assert "The card 'star' has no ability, where the rulebook gives it the ability 'trash'." in notes
