"""What may be assumed around one line: passes, reveals, and the card behind a printed name."""

import pytest
from msgspec.structs import replace

from eventcore import find_game
from eventcore.testing import registered
from tests.engine.validation.short import OLAF, PENG, PENG_3, PIG, SHOW, faults, judged, moves
from tests.games.small import pig
from tests.stand_ins import validate

# Blue and Green are to spend, from line 8 on.
SPENDING = SHOW + "passes: omitted | Red 5 | Blue 4 | Green 2 | Red score | "
# Olaf wins the round, and so opens the next once both players have passed. That is line 6.
OLAF_WINS = OLAF + "passes: omitted | Red 5 | Olaf 6 | "
# A position without its piles, so that cards are not followed.
LATE = "position Red points 1 | "


def says(record, text):
    return any(text in note for note in judged(record).notes)


@pytest.mark.parametrize(
    ("line", "rule", "player"),
    [
        ("Green recruit 20", "talent-show/cost", "Green"),
        ("Red 20", "talent-show/hand", "Red"),
        ("Red draws 5", "core/draw", None),
        ("Red shows 5", "core/claim", None),
        ("check Red points 9", "core/claim", None),
        ("Red reveals 3", "file/unreadable", None),
    ],
)
def test_a_fault_after_omitted_passes_is_that_of_the_line_and_not_of_the_turn(line, rule, player):
    assert faults(SPENDING + line) == [(8, rule, player)]


def test_passes_are_assumed_only_where_the_header_says_so():
    record = SHOW + "Red ? | Blue 4 | Green 2 | Red score | Red 4"
    assert faults(record) == [(7, "core/turn-order", "Red")]


def test_assumed_passes_are_noted_with_their_lines():
    assert says(SPENDING + "Green pass", "A pass is assumed, around line 8.")
    assert says(SPENDING + "Red ?", "2 passes are assumed, around line 8.")
    assert not says(SPENDING + "Blue pass", "assumed")


def test_a_player_who_leaves_need_not_have_passed_first():
    assert moves(SPENDING + "Blue leaves | Red 4").endswith("Red score, Green pass*, Red 4")
    assert faults(SPENDING + "Blue leaves | Blue draws 5") == [(9, "file/unreadable", None)]
    assert faults(SPENDING + "Blue leaves | Blue leaves") == [(9, "core/turn-order", "Blue")]


def test_the_passes_after_a_leaving_take_the_draws_below_it():
    assert moves(SPENDING + "Blue leaves | Red draws 4").endswith("Red score, Green pass*")


def test_a_claim_that_is_true_only_after_the_passes_brings_them():
    record = OLAF_WINS + "Blue 4 | Olaf 7 | check Red coins 5"
    assert moves(record) == "Red 5, Blue 4, Blue pass*, Red pass*"
    assert faults(record + " | check Red coins 9") == [(9, "core/claim", None)]


def test_an_assumed_pass_keeps_the_cards_that_it_calls_for_and_a_gap_its_own():
    report = judged(OLAF_WINS + "Blue ? | Olaf 7")
    noted = [[each.value for each in entry.as_noted.outcomes] for entry in report.match.entries(after=1)]
    assert noted == [[], [], ["7"]]


def test_a_result_is_judged_after_the_passes_that_the_last_line_needs():
    notes = judged(OLAF_WINS + "Blue 4 | Olaf 7 | Red wins").notes
    assert sum(note.startswith("Line 8: the result was not checked") for note in notes) == 1


def test_a_pass_that_lacks_its_reveal_accuses_nobody():
    assert faults(OLAF_WINS + "Blue 4 | Blue 1 | Red 1") == [(7, "file/unreadable", None)]


def test_without_the_cards_a_player_may_have_had_none_to_perform():
    record = SHOW + LATE + "Blue 4 | Green 2 | Blue score"
    assert moves(record) == "Red pass*, Blue 4, Green 2, Blue score"
    assert says(record, "A pass is assumed, around line 4. The cards are not followed")


def test_without_the_cards_a_pass_in_spending_is_still_not_assumed():
    assert faults(SHOW + LATE + "Red 5 | Blue 4 | Green 2 | Red score | Green pass") == [
        (8, "core/turn-order", "Green")
    ]


@pytest.mark.parametrize(("below", "card"), [("Red score | check Red points 8", "6"), ("Blue score", "none")])
def test_without_the_cards_a_players_own_reveal_is_guessed(below, card):
    record = SHOW + LATE + "Red 1+ | Blue 4 | Green 2 | " + below
    assert moves(record).startswith("Red 1+*")
    assert says(record, f"Line 4: a reveal was not noted, and this is assumed: Red reveals {card}.")


@pytest.mark.parametrize(
    ("record", "line"),
    [(OLAF + LATE + "Red 3 | Blue 4", 4), (PIG + "Red ? | Red reveals 2 | Red roll", 5)],
    ids=["Olaf's", "a roll"],
)
def test_no_other_reveal_is_guessed_for_a_move_that_was_noted(record, line):
    assert faults(record) == [(line, "file/unreadable", None)]


@pytest.mark.parametrize(("points", "cards"), [(9, "9"), (10, "1+ 9")])
def test_a_gap_covers_the_cards_that_olaf_turns_up(points, cards):
    record = OLAF + f"Red ? | Blue 4 | check Olaf points {points}"
    assert moves(record) == "Red 1*, Blue 4"
    assert says(record, f"Olaf reveals {cards}.")
    assert judged(record).match.entry(1).as_noted.move == "?"


@pytest.mark.parametrize("pips", [2, 6])
def test_a_gap_covers_any_face_of_the_die(pips):
    assert says(PIG + f"Red ? | Red hold | check Red score {pips}", f"Red reveals {pips}.")


def test_a_gap_covers_the_lowest_face_and_none_beyond_the_highest():
    assert says(PIG + "Red ? | Blue roll | Blue reveals 2", "Red reveals 1.")
    assert faults(PIG + "Red ? | Red hold | check Red score 7") == [(5, "core/claim", None)]


def test_a_card_that_cannot_be_there_is_found_below_a_gap():
    assert faults(OLAF + "Red ? | Olaf 20") == [(4, "core/draw", None)]


def test_a_gap_is_the_move_with_which_the_noted_cards_are_no_misdraw():
    record = SHOW + "Red 5 | Blue 4 | Green 2 | Red score | Blue pass | Green ? | Red draws 4"
    assert moves(record).endswith("Green pass*")


def test_a_partial_move_is_sought_among_the_legal_ones_first():
    assert moves(PENG + "position Red space 27 | Red ? to 29") == "Red 2 to 29*"


def test_words_that_are_no_move_are_no_gap():
    assert faults(PENG + "Red ? | Blue 1 to 99") == [(4, "file/unreadable", None)]


def test_two_meanings_make_a_gap():
    assert moves(PENG + "Red 6 | Blue 1 | Red 4 | Blue 1 | Red 1 to s3").split(", ")[2] == "Red 4 to s2*"


def test_after_a_fault_that_halts_a_gap_is_kept_as_it_is():
    record = PENG + "Red draws 1 1 1 | Red 6 | Blue ? | ruling rewind 0 by Judge | Red ?"
    assert moves(record) == "Red 1 to 1*"
    assert [note[:6] for note in judged(record).notes if "'?'" in note] == ["Line 7"]


@pytest.mark.parametrize(
    ("record", "line", "played"),
    [
        (OLAF + "Red 3 | Olaf 1 1 | Blue 5", 4, "Red 3, Blue 5"),
        (SHOW + LATE + "Red 1 | Red reveals 1 | Blue 4", 4, "Red 1+, Blue 4"),
    ],
)
def test_a_printed_name_is_read_as_the_performer_only_before_a_reveal(record, line, played):
    assert moves(record) == played
    remarks = [note for note in judged(record).notes if "is read as" in note]
    assert remarks == [f"Line {line}: '1' is read as '1+', as a reveal follows."]


def test_a_printed_name_without_a_reveal_is_the_plain_card():
    record = SHOW + LATE + "Red 1 | Blue 1 | Green 1 | Red score"
    assert faults(record) == [(7, "core/turn-order", "Red")]
    assert faults(record.replace("Blue 1", "Red draws 3 | Blue 1")) == [(8, "core/turn-order", "Red")]
    assert faults(OLAF + "Red ? | Olaf 1 | Blue 1 | check Olaf points 7") == [(6, "core/claim", None)]


@pytest.mark.parametrize(
    ("record", "ending"),
    [
        (PENG_3 + "Red 1 | Green 2", "If a move was not noted, write 'Blue ?' above this line."),
        (PENG_3 + "Red 1 | Red 2", "If moves were not noted, write 'Blue ?' and 'Green ?' above this line."),
        (
            PIG + "Red roll | Red reveals 1 | Red roll | Red reveals 3",
            "If a move was not noted, write 'Blue ?' above this line.",
        ),
        (PENG_3 + "Red 1 | Blue leaves | Blue 2", "Blue has left the game."),
        (PENG + "Red 1 | Red 1 to 9", "as play goes round clockwise."),
    ],
)
def test_a_missing_line_is_suggested_only_if_it_would_make_the_move_legal(record, ending):
    assert judged(record).findings[0].message.endswith(ending)


def test_a_card_that_is_drawn_keeps_its_printed_name():
    assert judged(SPENDING + "Red draws 1").match.standings()["Red"]["hand"].count("1") == 1


def test_one_line_may_hold_the_plain_card_and_the_performer_of_the_same_name():
    rounds = "Red 2 | Olaf 2 | Blue 5 | Blue score | Blue 1 | Red 1 | Olaf 1 1 6 | Blue 2 | Red 3"
    assert faults(OLAF + "passes: omitted | " + rounds + " | check Olaf points 8") == []


def test_with_the_cards_a_players_own_reveal_must_be_noted():
    piles = "".join(
        f"position {name} hand 1+ 1 2 | position {name} deck 3 4 5 | position {name} discard none | "
        for name in ("Red", "Blue", "Green")
    )
    assert faults(SHOW + "passes: omitted | " + piles + "Red 1+") == [(13, "file/unreadable", None)]


def test_a_claim_about_coins_may_be_about_the_end_of_an_omitted_pass():
    record = SHOW + "passes: omitted | position Blue coins 29 | Red 9 | Blue 8 | Green 2 | Red score | "
    assert moves(record + "check Blue coins 30").endswith("Red score, Blue pass*")


def test_a_card_that_is_shown_may_have_come_after_the_omitted_passes():
    record = (
        SHOW + "passes: omitted | Red 5 | check Red hand 3 4 | Blue 4 | Green 2 | Red score | Red shows 1"
    )
    assert moves(record).endswith("Blue pass*, Green pass*")


def test_a_gap_before_no_draw_is_the_move_that_calls_for_none():
    record = PENG + "position Red space 27 | position discard none | Red ? | Red draws none"
    assert moves(record) == "Red 3 to finish*"


def test_a_gap_in_an_auction_is_a_call_and_no_pass_is_assumed():
    deal = "game: bridge | players: Red, Blue, Green, Yellow | Red ? | "
    assert faults(deal + "Blue double") == []
    assert faults(deal + "Green 7NT") == [(4, "core/turn-order", "Green")]


def test_a_log_with_assumed_moves_is_judged_alike_under_other_options():
    log = judged(SHOW + LATE + "Red ? | Blue 1+ | Green 2 | Red score").match
    again = validate(log, options={"draw": "when_empty"})
    assert again.ok
    assert [(each.move, each.assumed) for each in again.match.entries()] == [
        (each.move, each.assumed) for each in log.entries()
    ]


def test_a_card_that_a_spend_does_not_call_for_is_a_slip_and_no_move_out_of_turn():
    assert faults(SPENDING + "Blue recruit 1+ | Blue reveals 3") == [(9, "file/unreadable", None)]


def test_a_player_who_leaves_may_have_passed_first():
    record = SHOW + "passes: omitted | position Blue coins 29 | Red 9 | Blue 8 | Green 2 | Red score | "
    assert moves(record + "Blue leaves | check Blue coins 30").endswith("Red score, Blue pass*")


def test_a_claim_below_a_judges_note_may_be_about_the_hand_after_the_omitted_passes():
    report = judged(SPENDING + "ruling note 1 by Judge | check Red hand 1 2 3")
    assert (report.ok, [each.assumed for each in report.match.entries(after=4)]) == (
        True,
        [False, True, True],
    )


def test_a_claim_below_a_rewind_is_about_the_position_that_it_goes_back_to():
    record = SPENDING + "ruling rewind 1 by Judge | check Red hand 1 2 3"
    assert (faults(record), judged(record).whole.version) == ([(9, "core/claim", None)], 5)


def test_a_game_needs_no_list_of_all_moves_and_no_lapsing_to_have_gaps():
    with registered(replace(pig.GAME, id="bare-pig", pass_move=pig.Hold(), all_moves=None)):
        start = "game: bare-pig | players: Red, Blue | Red ? | "
        assert moves(start + "Red hold") == "Red roll*, Red hold"
        assert faults(start + "Red ? 5") == [(4, "file/unreadable", None)]


def test_under_other_options_a_pass_may_be_assumed_before_a_logged_move():
    log = judged(SHOW + "position Red points 8 | Red 5 | Blue 4 | Green 2 | Red score | Blue pass").match
    again = validate(log, options={"board": "snoopy"})
    assert (again.ok, [each.assumed for each in again.match.entries(after=4)]) == (True, [True, False])


def test_a_claim_below_a_correction_may_be_about_the_end_of_an_omitted_pass():
    record = OLAF + "passes: omitted | position Blue coins 29 | Red 5 | Olaf 9 | Blue 4 | "
    assert moves(record + "ruling set Red points 1 by Judge | check Blue coins 30").endswith("Blue pass*")


def test_a_printed_name_is_read_in_the_set_up_too():
    assert faults(OLAF + "position Olaf meeple yes | Olaf 1 6 | Blue 2") == []


def test_passes_may_be_omitted_in_a_game_that_nobody_may_leave():
    with registered(replace(find_game("talent-show"), leave=None)):
        assert moves(SPENDING + "Green pass").endswith("Red score, Blue pass*, Green pass")
