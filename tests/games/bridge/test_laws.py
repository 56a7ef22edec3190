"""The files of `laws/`, each held to its law of 2017, and the verdicts that revision 1 keeps."""

from pathlib import Path

import pytest

from eventcore import explain, find_game, to_format, to_record, validate
from eventcore.testing import check_game
from tests.games.bridge.tables import FOUR_SPADES, faults, lines_for, record

LAWS = Path(__file__).parent / "laws"


def on_each_revoke(source):
    """What `explain` says of each revoke, in the order of play."""
    found = [each for each in validate(source).findings if each.rule == "bridge/revoke"]
    return [" ".join(explain(source, each.entry).workings) for each in found]


def under_revision_1(name):
    text = (LAWS / name).read_text() if name.endswith(".txt") else to_record(validate(LAWS / name).whole)
    text = text.replace("revision: 2\n", "").replace("game: bridge\n", "game: bridge\nrevision: 1\n")
    return validate(text.encode())


def test_law_63a4_agreeing_to_a_claim_establishes_a_revoke_only_when_it_is_too_late_to_object():
    (said,) = on_each_revoke(LAWS / "revoke-then-agreed-claim.pbn")
    in_time, too_late = said.split("If it is not:")
    assert "until the round ends" in in_time
    assert "The revoke is not established" in in_time
    assert "agreeing to the claim (63A4). Law 64 transfers two tricks" in too_late


def test_law_63a3_the_offenders_claim_establishes_a_revoke_even_if_it_is_contested():
    (said,) = on_each_revoke(LAWS / "revoke-then-contested-claim.txt")
    assert "is established (Law 63), by the offending side's claim (63A3)" in said


def test_law_63a3_a_claim_from_before_the_revoke_establishes_nothing():
    lines = [*lines_for(f"{FOUR_SPADES} DA D8"), "East claim 4", "North contest", "West S2"]
    assert "is not established" in on_each_revoke(record(*lines))[0]


@pytest.mark.parametrize(("claim", "established"), [("concede", False), ("claim rest", True)])
def test_law_68b2_a_concession_that_partner_objects_to_establishes_no_revoke(claim, established):
    (said,) = on_each_revoke(
        record(*lines_for(f"{FOUR_SPADES} DA D8 S2 D2"), f"East {claim}", "West objects")
    )
    assert ("is established" in said) == established


def test_law_62d1_a_revoke_at_trick_twelve_is_corrected_even_if_established():
    (said,) = on_each_revoke(LAWS / "revoke-at-trick-twelve.pbn")
    assert "must still be corrected, if it is found before all four hands are put back (Law 62D1)" in said
    assert "transfers no trick" in said


def test_laws_62c3_and_64b8_both_revokes_of_one_trick_are_corrected_if_only_one_side_has_played_on():
    told = on_each_revoke(LAWS / "both-sides-revoke.pbn")
    assert ["corrected (Law 62C3), and no trick is transferred (Law 64B8)" in each for each in told] == [
        True
    ] * 2


def test_law_64a_a_trick_is_transferred_only_once():
    first, second = on_each_revoke(LAWS / "two-revokes-one-trick.pbn")
    assert "transfers one trick" in first
    assert "transfers no trick: the side has no more tricks to give" in second


def test_law_17d3_the_auction_goes_back_to_the_player_whom_three_passes_skipped():
    report = validate(LAWS / "three-passes-one-out-of-turn.pbn")
    assert faults(report) == [("core/turn-order", "South")]
    assert report.whole.standings()["South"]["contract"] == "1H"
    assert "East gets the missed turn back" in report.whole.narrate(4)
    assert validate(to_format(report.whole, ".pbn")).whole.state == report.whole.state


@pytest.mark.parametrize(
    ("calls", "turn", "in_force"),
    [
        ("North 1H; East pass; South pass; North pass", "West", 3),
        ("North pass; East pass; West pass; North pass", "South", 2),
        ("North pass; East pass; West pass; North 1D", "East", 4),
        ("East pass; South pass; West pass; North pass", None, 4),
    ],
)
def test_law_17d3_cancels_only_the_passes_from_the_missed_turn_on(calls, turn, in_force):
    match = validate(record(calls)).whole
    assert (match.turn, len(match.state.calls)) == (turn, in_force)


def test_law_53a_a_lead_out_of_turn_is_not_accepted_at_the_last_trick():
    report = validate(LAWS / "lead-out-of-turn-at-thirteen.pbn")
    assert faults(report) == [("core/turn-order", "East")]
    assert report.whole.standings()["South"]["tricks"] == 8


def test_law_68b2_a_defender_may_object_to_partners_concession():
    report = validate(LAWS / "partner-objects-to-concession.txt")
    assert (report.verdict, report.whole.turn) == ("consistent", "South")


def test_law_68d2_dummy_may_doubt_a_claim():
    report = validate(LAWS / "dummy-doubts-a-claim.txt")
    assert (report.verdict, report.whole.turn) == ("consistent", "South")


def test_there_is_nothing_to_contest_without_a_claim():
    assert faults(validate(record(*lines_for(FOUR_SPADES), "West contest"))) == [("bridge/claim", "West")]


@pytest.mark.parametrize(
    ("name", "rules", "tricks"),
    [
        ("three-passes-one-out-of-turn.pbn", ["core/turn-order", "core/turn-order", "bridge/auction"], 0),
        ("lead-out-of-turn-at-thirteen.pbn", ["core/turn-order"], 7),
        ("partner-objects-to-concession.txt", ["core/turn-order", "bridge/claim"], 1),
        ("dummy-doubts-a-claim.txt", ["core/turn-order"], 1),
    ],
)
def test_revision_1_keeps_its_verdicts_in_a_record_and_in_its_log(name, rules, tricks):
    report = under_revision_1(name)
    for each in (report, validate(report.whole.dumps())):
        assert [finding.rule for finding in each.findings] == rules
        assert (each.whole.game.revision, each.whole.standings()["South"]["tricks"]) == (1, tricks)


def test_revision_1_keeps_to_the_interface():
    assert check_game(find_game("bridge", 1), games=1).finished == 1
