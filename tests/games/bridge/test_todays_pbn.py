"""PBN as programs and people write it today, beside what the standard allows."""

import pytest

from eventcore import validate, validate_all
from tests.games.bridge.tables import AUCTION, DEAL, REST, TRICKS, board, faults
from tests.games.bridge.test_pbn import all_judged, judged, line_of, moves_of, noted

COLUMNS = "PairId_NS\\2R;Names\\9L;Contract\\4L;Declarer\\1R;+Result\\2R;Score_NS\\6R;Score_EW\\6R"


def with_rows(*rows, vulnerable="NS"):
    return "\n".join((f'[Vulnerable "{vulnerable}"]\n[Deal "{DEAL}"]\n[ScoreTable "{COLUMNS}"]', *rows))


@pytest.mark.parametrize(
    "row",
    [
        '1 "Red; Blue" 4S N 10 "620" -',
        '1 "" 3Nx E 7 300 -300',
        "1 - 4S N -1 0 100",
        "1 - 2H W = - 110",
        "1 - Pass - - 0 0",
        "1 - 4S N\n10 620 -",
        "1 - 4S N 10 620 - 2 - 4S S 11 650 -",
    ],
)
def test_a_true_row_of_a_score_table_passes(row):
    report = judged(with_rows(row))
    assert (report.verdict, noted(report, "cannot be checked")) == ("valid", False)


def test_each_false_row_of_a_score_table_is_a_finding_at_its_line():
    rows = ["1 - 4S N 10 420 -", "2 - 4S N 10 620 -", "3 - 4S N 10 - 620", "4 - Pass - - 50 -"]
    findings = judged(text := with_rows(*rows)).findings
    assert [(each.rule, line_of(each, text)) for each in findings] == [
        ("core/result", rows[n]) for n in (0, 2, 3)
    ]
    assert "gives NS 420, but 4S with 10 of the tricks gives 620" in findings[0].message


@pytest.mark.parametrize("row", ["1 - - - - 60% 40%", "1 - 4S N 10 ^170 -", "1 - 4S N 10 620"])
def test_a_row_with_an_adjusted_score_or_a_missing_cell_is_noted_and_shifts_no_other(row):
    report = judged(text := with_rows(row, "2 - 4S N 10 420 -"))
    assert [line_of(each, text) for each in report.findings] == ["2 - 4S N 10 420 -"]
    assert noted(report, "1 of the ScoreTable's 2 rows cannot be checked")


def second_table(**tags):
    return board(**{"Deal": None, "Dealer": None, "Vulnerable": None, **tags})


@pytest.mark.parametrize("tags", [{"Room": "Closed"}, {"Board": "7"}, {"Board": "7", "Deal": "#"}])
def test_a_second_table_takes_the_deal_and_conditions_of_its_board(tags):
    _, second = all_judged(board(Board="7", Vulnerable="NS"), second_table(**tags))
    assert (second.verdict, second.whole.scores["North"], noted(second, "another table")) == (
        "valid",
        620,
        True,
    )


def test_a_second_table_finds_its_board_among_others():
    boards = [board(Board="1", Vulnerable="NS"), board(Board="2"), second_table(Board="1")]
    assert [each.whole.scores["North"] for each in all_judged(*boards)] == [620, 420, 620]


@pytest.mark.parametrize("tags", [{}, {"Board": "8"}, {"Board": "7", "Event": "B"}])
def test_a_record_that_may_be_of_another_board_takes_no_deal(tags):
    _, second = all_judged(board(Board="7", Event="A"), second_table(**tags))
    assert second.verdict == "consistent"


def test_bare_deals_are_a_board_each():
    deals = [DEAL, DEAL, DEAL.replace("AKQJ.AKQ", "AKQT.AKQ"), DEAL]
    reports = validate_all("".join(f'[Deal "{deal}"]\n' for deal in deals).encode())
    assert [[each.line for each in report.findings] for report in reports] == [[], [], [3], []]


@pytest.mark.parametrize("result", ["2", "EW 3", "NS 2 EW 3"])
def test_a_result_that_is_only_the_tricks_so_far_is_no_claim(result):
    report = judged(play=TRICKS, Result=result)
    assert (report.verdict, report.whole.over, noted(report, "tricks so far")) == ("valid", False, True)


@pytest.mark.parametrize("parts", [{"play": [*TRICKS, "*"]}, {"play": TRICKS, "Score": "NS -400"}])
def test_a_star_or_a_score_makes_the_tricks_so_far_a_concession(parts):
    assert judged(Result="2", **parts).whole.scores["North"] == -400


@pytest.mark.parametrize("result", ["NS 10 EW 9", "NS 10 EW 2"])
def test_the_tricks_of_both_sides_must_add_up(result):
    assert faults(judged(Result=result)) == [("core/result", None)]


@pytest.mark.parametrize(
    ("right", "slip", "note"),
    [
        ("1S Pass", "1S* Pass", "as an alert"),
        ("1S Pass", "1S=1 Pass", "closing '='"),
        ("DA D8", "\u2666A \u26668", "suit symbols"),
        ('[Dealer "N"]', "[Dealer N]", "lacks its quotes"),
        ('[Dealer "N"]', "[Dealer \u201cN\u201d]", "lacks its quotes"),
        ('[Dealer "N"]', '[Dealer "N"', "or a bracket"),
        ('"None"', '"E-W"', "is read as 'ew'"),
        ('[Result "10"]', '[Result "="]', "read as 10 tricks"),
        ("*\n", "*\n\nDealt 900 boards\n", "is skipped: 'Dealt 900 boards'"),
        ("*\n", "*\n\nThe best contract is 4S\n", "is skipped: 'The best"),
        ("[Dealer", "Club evening\n[Dealer", "is skipped: 'Club evening'"),
        ("[Play", "\n[Play", "with the board above"),
        ("HJ H6", "\nHJ H6", "with the Play above"),
    ],
)
def test_a_slip_of_form_is_read_with_a_note(right, slip, note):
    _, report, _ = all_judged(board(), board().replace(right, slip), board())
    assert (report.verdict, moves_of(report.whole)) == ("valid", moves_of(judged().whole))
    assert noted(report, note)


def test_text_with_no_tag_is_no_board():
    assert validate(b"% PBN 2.1\nJust words\n").verdict == "unreadable"


AS_PLAYED = [*TRICKS[:4], "SA S8 S5 S2", "*"]


@pytest.mark.parametrize(
    ("parts", "question"),
    [
        ({"play": AS_PLAYED}, "Are the tricks listed as they were played"),
        ({"play": AS_PLAYED, "Score": "NS 50"}, "Only then is each card from its own hand"),
        ({"Dealer": "W", "auction": AUCTION.replace('"N"', '"W"')}, "Is the opening pass left out?"),
        ({"Dealer": "S", "auction": AUCTION.replace('"N"', '"S"')}, "Are 2 opening passes left out?"),
        ({"Dealer": "S", "auction": AUCTION.replace('"N"', '"S"'), "Declarer": None}, None),
        ({"Dealer": "E", "auction": AUCTION.replace('"N"', '"E"'), "play": AS_PLAYED}, "out? Are the tricks"),
    ],
)
def test_nobody_is_blamed_for_how_a_program_laid_out_its_file(parts, question):
    report = judged(**parts)
    assert report.verdict != "illegal"
    assert all((each.player, each.depends_on) == (None, ("layout",)) for each in report.findings)
    assert question is None or question in report.findings[0].message


def test_a_revoke_is_not_put_down_to_the_layout():
    play = ["DA D8 H5 D2", *TRICKS[1:], *REST[:-1], "DJ CJ D5 SJ"]
    assert faults(judged(play=play)) == [("bridge/revoke", "West")]
