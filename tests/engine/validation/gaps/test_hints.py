"""A finding about the turn suggests only an edit that the next lines bear out."""

import pytest

from tests.disputes import record
from tests.stand_ins import decision, validate

FOUR = "Red, Blue, Green, Yellow"
SHOW = "game: talent-show\nplayers: Red, Blue, Green\n"
SWAP = "If only the notes are out of order, swap this move and the next."
BLUE_IS_LATE = "Blue moves only after this."
NO_BLUE = "If a move was not noted, write 'Blue ?' above this line."


def hints(moves, players=FOUR):
    findings = validate(record(*moves.split(", "), players=players)).findings
    return [f.message.partition("clockwise.")[2].strip() for f in findings if f.rule == "core/turn-order"]


def because(early):
    return f"This is only because {early} moved before Blue at move 2, and play went on from there."


def test_two_players_who_swap_turns():
    assert hints("Red 1, Green 2, Blue 3, Yellow 4, Red 1") == [
        f"{BLUE_IS_LATE} {SWAP}",
        *[because("Green")] * 2,
    ]


def test_a_player_who_jumps_the_queue():
    order = "If only the notes are out of order, write the moves in the order Blue, Green, Yellow."
    assert hints("Red 1, Yellow 2, Blue 3, Green 4, Red 1") == [
        f"{BLUE_IS_LATE} {order}",
        *[because("Yellow")] * 2,
    ]


def test_a_ruling_between_the_moves_does_not_hide_the_swap():
    first, *_ = hints("Red 1, Green 2, ruling stand 2 by Judge, Blue 3, Yellow 4")
    assert first == f"{BLUE_IS_LATE} {SWAP}"


def test_a_later_move_out_of_turn_is_not_put_down_to_the_swap():
    assert hints("Red 1, Green 2, Blue 3, Yellow 4, Blue 1")[3] == NO_BLUE.replace("Blue", "Red")


def test_the_lines_are_not_to_be_swapped_if_the_moves_fit_only_as_they_are():
    found = hints("Red 1, Green 2, Blue pop Green, Yellow 4")
    assert found == [BLUE_IS_LATE, *[because("Green")] * 2]


def test_a_miscount_that_is_there_anyway_does_not_speak_against_an_edit():
    assert hints("Red 1, Green 2 to 9, Blue 3, Yellow 4")[0] == f"{BLUE_IS_LATE} {SWAP}"
    assert hints("Red 1, Green 2, Yellow 4 to 9, Red 1") == [NO_BLUE]


@pytest.mark.parametrize(
    ("later", "found"),
    [
        ("Blue 3 to 9, Green 1", [NO_BLUE]),
        ("Green 1", [NO_BLUE, NO_BLUE]),
        (
            "Blue 3",
            [
                NO_BLUE
                + " "
                + "If only the notes are out of order, write the moves in the order Blue, Green, Red."
            ],
        ),
        # Only a pop leaves Blue on the start, and then Green or Red could not have moved on.
        ("Blue 3 to 3, Green 1 to 3", [""]),
    ],
)
def test_a_gap_is_suggested_only_if_some_move_in_it_fits_the_next_lines(later, found):
    assert hints(f"Red 1, Green 2, Red 1 to 2, {later}", "Red, Blue, Green")[: len(found)] == found


def test_a_decision_says_which_moves_only_follow_from_the_swap():
    notes = decision(record("Red 1", "Green 2", "Blue 3", "Yellow 4", players=FOUR)).notes
    assert [note.partition(" is out of turn only because Green")[0] for note in notes[:2]] == [
        "Move 3 (Blue)",
        "Move 4 (Yellow)",
    ]


@pytest.mark.parametrize(
    ("moves", "hint"),
    [
        ("Red 5, Green 2, Blue 4, Red score", f"{BLUE_IS_LATE} {SWAP}"),
        ("Red 5, Blue 4, Green 2, Red score, Green pass, Blue pass, Red 4", f"{BLUE_IS_LATE} {SWAP}"),
        ("Red 5, Green 2, Red score, Blue pass, Green recruit 20", NO_BLUE),
    ],
)
def test_where_a_move_out_of_turn_cannot_stand(moves, hint):
    (finding,) = validate((SHOW + moves.replace(", ", "\n")).encode()).findings
    assert finding.message.endswith(hint)
    assert finding.message.count("If ") == 1


@pytest.mark.parametrize(
    "then", ["ruling rewind 1 by Judge", "Blue resigns", "check Blue nonsense 3", "Purple 3"]
)
def test_what_follows_a_ruling_a_leaving_or_a_slip_is_not_tried(then):
    assert hints(f"Red 1, Green 2, {then}, Blue 3")[0] == NO_BLUE


def test_a_miscount_among_swapped_turns_is_not_put_down_to_the_swap():
    findings = validate(record("Red 1", "Green 2", "Blue 3 to 9", players=FOUR)).findings
    assert ["only because" in each.message for each in findings] == [False, True, False]
