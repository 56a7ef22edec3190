"""Lines of a record that are seldom written: each gets its own finding, or none."""

import pytest
from msgspec.structs import replace

from eventcore import IllegalMove, Match, validate
from eventcore.game import Roll
from eventcore.testing import registered
from tests.engine.validation.short import OLAF, PENG, PENG_3, PIG, SHOW, faults, judged
from tests.games.small import pig, sealed_bids
from tests.support import play_on


@pytest.mark.parametrize("pips", ["0", "7", "none", "six!"])
def test_a_roll_must_be_on_the_die(pips):
    (finding,) = judged(f"{PIG}Red roll | Red reveals {pips}").findings
    assert finding.line == 4


def test_no_card_is_an_impossible_reveal_while_one_is_left():
    assert faults(OLAF + "Red 3 | Olaf reveals none") == [(4, "core/draw", None)]


def test_a_card_that_is_not_called_for_is_a_slip_even_before_another_slip():
    assert [line for line, *_ in faults(PENG + "Red 3 | Blue draws 4 | Rde 1")] == [4, 5]


def test_a_claim_is_judged_beside_a_card_that_is_not_called_for():
    assert [line for line, *_ in faults(PENG + "Red 3 | check Red space 4 | Blue draws 4")] == [4, 5]


def test_a_ruling_that_makes_no_sense_and_a_move_without_its_reveal_are_not_kept():
    assert judged(PENG + "Red 3 | ruling rewind 9 by Judge").whole.version == 1
    assert judged(OLAF + "Red 3").whole.version == 0


def test_without_the_cards_any_hand_may_be_claimed():
    assert faults(PENG + "position Red space 3 | Red draws 1 2 3 | check Red hand 4 5") == []


def test_a_ruling_calls_for_no_card_where_the_set_up_did():
    assert faults(OLAF + "position Olaf meeple yes | Olaf 7 | ruling note 0 by Judge | Blue 3") == []


def test_leaving_twice_cannot_stand():
    (finding,) = judged(PENG_3 + "Blue leaves | Blue leaves").findings
    assert not finding.can_stand


def test_nobody_leaves_a_game_that_is_halted_and_nothing_is_set_in_it():
    halted = PENG + "Red draws 1 1 1 | Red 6 | "
    assert judged(halted + "Blue resigns").whole.left == ()
    assert faults(halted + "ruling set Red space finish by Judge") == [(4, "peng/hand", "Red")]


def test_nothing_is_set_once_the_game_was_awarded():
    record = PENG + "ruling award Red by Judge | ruling set Red space 3 by Judge"
    assert faults(record) == [(4, "file/unreadable", None)]


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        ("Blue hold", []),
        ("Blue roll | Blue reveals 2", ["core/turn-order"]),
        ("Blue leaves | Blue hold", ["core/turn-order"]),
        ("ruling abandon by Judge | Blue hold", ["core/game-over"]),
    ],
)
def test_a_move_that_needs_no_turn_is_still_only_for_a_player_of_a_game_in_progress(lines, rules):
    game = replace(pig.GAME, id="hasty-pig", any_time=(pig.Hold,), leave=lambda table, seat: (e for e in ()))
    with registered(game):
        record = "game: hasty-pig | players: Red, Blue, Green | Red roll | Red reveals 2 | " + lines
        assert [rule for _, rule, _ in faults(record)][:1] == rules


def test_words_that_are_no_move_do_not_count_as_one_that_needs_no_turn():
    with pytest.raises(IllegalMove, match="core/turn-order"):
        Match.new(replace(pig.GAME, any_time=(pig.Hold,)), ["Red", "Blue"]).play("Blue", "jump")


def test_a_move_whose_events_never_end_is_unreadable():
    def decide(table, seat, move):
        while True:
            yield pig.Banked(seat, 0)

    with registered(replace(pig.GAME, id="endless-pig", decide=decide)):
        (finding,) = validate(b"game: endless-pig\nplayers: Red, Blue\nRed roll").findings
    assert (finding.line, finding.verdict) == (3, "unreadable")
    assert "limit of 100,000 events" in finding.message


@pytest.mark.parametrize("verify", [True, False])
def test_dice_go_on_alike_after_loading_and_after_a_rewind(verify):
    match = play_on(Match.new("pig", ["Red", "Blue"], seed="dice"), 9)
    for before in (match, match.with_ruling("rewind", 2, by="Judge")):
        loaded = Match.loads(before.dumps(), verify=verify)
        assert play_on(loaded, 20).dumps() == play_on(before, 20).dumps()
        assert validate(play_on(loaded, 20)).verdict == "valid"


def test_a_ruling_calls_for_no_roll_where_the_set_up_did():
    def deal(table):
        yield Roll(pig.Rolled, 0, sides=6)

    with registered(replace(pig.GAME, id="early-pig", deal=deal)):
        assert faults("game: early-pig | players: Red, Blue | Red reveals 3 | ruling note 0 by Judge") == []


def test_a_check_of_the_size_of_an_unseen_hand_leaves_nothing_to_let_stand():
    game = replace(sealed_bids.GAME, id="counted-bids", standings=lambda table, seat: {"hand": 3})
    with registered(game):
        record = "game: counted-bids | players: Red, Blue | check Red hand 3 | ruling stand 0 by Judge"
        assert faults(record) == [(4, "file/unreadable", None)]


def test_a_move_out_of_turn_names_the_rule_that_gave_the_turn():
    assert [each.because for each in judged(SHOW + "Blue 1").findings] == ["talent-show/hand"]
