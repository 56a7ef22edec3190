"""A report's `whole`, saved or exported from Python, keeps the verdict of its record."""

import pytest

from eventcore import (
    InvalidLog,
    Match,
    UsageError,
    anonymous_copy,
    renamed_copy,
    to_csv,
    to_format,
    to_record,
    validate,
)
from tests.disputes import DISPUTES

RACE = "game: peng\nplayers: Red, Blue\n{}winner: Blue\nposition Red space 28\nRed 6\n"
FALSE_WINNER = RACE.format("components: stand-in\n").encode()
FALSE_SCORE = f"{DISPUTES / 'club-night.pbn'}#3"
# Red performs before Blue in round 2 only if Olaf sits last.
SHEET = "game,talent-show\nplayers,Red,Blue\ncomponents,stand-in\n{}Round,Red,Blue,Olaf\n1,2,3,5\n2,4,,1\n"

FORMS = {
    "log": Match.dumps,
    "record": lambda match: to_record(match).encode(),
    "csv": lambda match: to_csv(match).encode(),
    "view": lambda match: match.view(None).dumps(),
    "anonymous": lambda match: anonymous_copy(match).dumps(),
}


def found(report):
    return [(each.verdict, each.rule, each.player) for each in report.findings]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("source", "finding"),
    [
        (FALSE_WINNER, ("illegal", "core/result", None)),
        (FALSE_SCORE, ("illegal", "core/result", None)),
        (RACE.format("").encode(), ("undecided", "core/result", None)),
        (SHEET.format("").encode(), ("undecided", "core/turn-order", None)),
    ],
    ids=["winner", "score", "winner in any box", "sheet"],
)
def test_a_copy_and_a_copy_of_that_have_the_finding_of_the_record(source, finding, form):
    report = validate(source)
    copy = validate(FORMS[form](report.whole))
    assert found(report) == found(copy) == found(validate(copy.whole)) == [finding]
    assert found(report.view(None)) == found(copy.without_secrets()) == [finding]


def test_a_copy_says_what_was_claimed_and_does_not_load():
    with pytest.raises(InvalidLog, match="copied from: The record claims that Blue wins, but Red wins"):
        Match.loads(validate(FALSE_WINNER).whole.dumps())


def test_the_game_itself_and_its_earlier_positions_are_sound():
    report = validate(FALSE_WINNER)
    assert [validate(each).ok for each in (report.match, report.whole.at(0))] == [True, True]


def test_a_copy_under_other_names_does_not_tell_the_old_ones():
    copy = renamed_copy(validate(FALSE_WINNER).whole, {"Red": "Green", "Blue": "White"})
    assert (validate(copy).verdict, b"Blue" in copy.dumps()) == ("illegal", False)


@pytest.mark.parametrize("suffix", [".pbn", ".lin"])
def test_a_format_that_would_put_a_false_score_right_is_refused(suffix):
    with pytest.raises(UsageError, match="no place for this game's false result"):
        to_format(validate(FALSE_SCORE).whole, suffix)


def test_the_log_of_a_sheet_that_settles_its_order_is_illegal_like_the_sheet():
    report = validate(SHEET.format("olaf_seat,second\n").encode())
    assert found(report) == found(validate(report.whole)) == [("illegal", "core/turn-order", "Red")]


def test_an_answer_that_is_added_to_the_copy_of_a_sheet_accuses_nobody():
    copy = to_record(validate(SHEET.format("").encode()).whole).replace("\n", "\nolaf_seat: last\n", 1)
    assert validate(SHEET.format("olaf_seat,last\n").encode()).ok
    assert "illegal" not in [each.verdict for each in validate(copy.encode()).findings]


def test_the_meta_of_a_game_with_a_seed_is_its_own():
    match = Match.new("peng", ["Red", "Blue"], meta={"misstated": "yes"}).with_ruling("abandon", by="Judge")
    assert [validate(each).ok for each in (match, match.view(None), anonymous_copy(match))] == [True] * 3
