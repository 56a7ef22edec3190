"""What `to_record` and `to_csv` write reads back as the same game, even after a spreadsheet has had it."""

import csv
import io
import tomllib
from pathlib import Path

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from eventcore import Match, RulingError, SetupError, find_game, to_csv, to_record
from eventcore.testing import registered
from tests.games import sealed_bids
from tests.stand_ins import validate
from tests.support import GAMES, ROOT, play_on

AWKWARD = [
    *"\"'#,;:=+-@\\{[`?1. \u00a0\u201c\u2019\uff0c\uff1a\u0301\u200d\ufeff\U0001f994",
    *(
        "Red",
        "by",
        "draws",
        "pop",
        "to",
        "check",
        "ruling",
        "game",
        "options",
        "Player",
        "sep=",
        "\\u0041",
        "@2",
    ),
]
pieces = st.sampled_from(AWKWARD) | st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"])
names = st.lists(pieces, min_size=1, max_size=5).map("".join)
texts = st.lists(pieces | st.sampled_from("\n\r\t\x1b\0\u2028"), max_size=8).map("".join)


def essence(match):
    entries = [(e.seat, e.move, e.written, e.ruling, e.events, e.claims) for e in match.entries()]
    return match.players, match.options, match.components, match.meta.get("title", ""), entries


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def resaved(text, **dialect):
    """As a spreadsheet saves it: every row as wide as the widest, and no apostrophe before text."""
    rows = [[cell.removeprefix("'") for cell in row] for row in rows_of(text)]
    return saved([row + [""] * (6 - len(row)) for row in rows], **dialect)


def assert_reads_back(match):
    table = to_csv(match)
    dialects = ({}, {"delimiter": ";"}, {"delimiter": "\t", "quoting": csv.QUOTE_ALL})
    for text in (to_record(match), table, *(resaved(table, **dialect) for dialect in dialects)):
        report = validate(text.encode())
        assert report.whole, (text, report.findings)
        assert essence(report.whole) == essence(match), (text, report.findings)
    for separator in ",;":
        cells = [cell for row in rows_of(table, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


@settings(max_examples=150)
@example("peng", ["Red", "Blue"], "'Twas\n-so'", "Judge", "")
@example("peng", ['"', '"1'], "", "Judge", "")
@example("peng", ["Red", ",\u0301"], "game: peng", "Judge", "")
@given(st.sampled_from(GAMES), st.lists(names, min_size=2, max_size=3), texts, names, texts)
@pytest.mark.slow
def test_any_names_titles_and_reasons_read_back(game, players, title, judge, reason):
    try:
        match = play_on(Match.new(game, players, seed="names", meta={"title": title}), 6)
        match = match.with_ruling("award", players[1], by=judge, reason=reason)
    except (SetupError, RulingError):
        reject()
    assert_reads_back(match)


@settings(max_examples=60)
@given(st.lists(names, min_size=3, max_size=8, unique=True))
def test_any_board_reads_back(spaces):
    components = {"cards": {"1": 9, "pop": 1}, "board": {"paths": [spaces], "stations": spaces[:1]}}
    try:
        match = Match.new("peng", ["Red", "Blue"], seed="board", components=components)
    except SetupError:
        reject()
    assert_reads_back(play_on(match))


def test_the_talent_shows_own_cards_read_back():
    components = tomllib.loads(Path(find_game("talent-show").components.path).read_text())
    components["cards"]["Star*"] = {"value": 2, "copies": 9, "cost": 0}
    assert_reads_back(play_on(Match.new("talent-show", ["Red", "Blue"], seed="s", components=components), 60))


@pytest.mark.parametrize(
    "players", [["=SUM(A1)", "+1"], ["-x", "@y"], ["Player", "No."], ["Player 1", "Player 2"]]
)
def test_names_like_formulas_or_titles_stay_names(players):
    assert_reads_back(play_on(Match.new("peng", players, seed="s"), 30))


@pytest.mark.parametrize(
    "case", sorted(ROOT.glob("tests/cases/*/illegal-[ch]*.txt")), ids=lambda path: path.name
)
def test_a_faulty_record_reads_back_with_its_fault(case):
    assert_reads_back(validate(case).whole)


def test_a_view_is_written_with_its_unseen_cards():
    view = play_on(Match.new("peng", ["Red", "Blue"], seed="s"), 4).view("Red")
    assert "Blue draws ? ? ?" in to_record(view)
    assert_reads_back(view)


def test_plain_text_is_written_without_escapes():
    match = Match.new("peng", ['Big "Red"', "Bl\u00e9"], seed="s", meta={"title": "Final: table 2, late"})
    assert "\\" not in to_record(match.with_ruling("note", 0, by="Judge", reason='said "stop", twice'))


@pytest.fixture(params=GAMES)
def match(request):
    return play_on(Match.new(request.param, ["Red", "Blue"], seed="s"), 12)


def test_a_row_a_move_stands_under_the_titles(match):
    rows = rows_of(to_csv(match))
    table = rows[rows.index(["No.", "Player", "Move", "Chance"]) + 1 :]
    assert [(row[0], len(row)) for row in table] == [(str(n), 4) for n in range(13)]


def test_the_columns_may_be_moved(match):
    assert essence(Match.loads(saved(row[::-1] for row in rows_of(to_csv(match))))) == essence(match)


def test_an_added_column_is_left_unread_and_the_report_says_so(match):
    rows = rows_of(to_csv(match))
    rows[5:] = [["Mood", *rows[5]], *(["# 1, pop", *row] for row in rows[6:])]
    report = validate(saved(rows).encode())
    assert essence(report.match) == essence(match)
    assert "What stands under 'Mood' was not read." in report.notes


def test_a_spreadsheet_that_took_each_row_for_one_cell_loses_nothing(match):
    text = saved(([line] for line in to_csv(match).splitlines()), delimiter=";")
    assert essence(Match.loads(text)) == essence(match)


def test_a_view_with_sealed_moves_reads_back_with_what_was_opened():
    with registered(sealed_bids.GAME):
        assert_reads_back(play_on(Match.new("sealed-bids", ["Red", "Blue"], seed="s")).view("Red"))


@pytest.mark.parametrize("write", [to_record, to_csv])
def test_remarks_are_written_but_never_with_a_view(match, write):
    remarks = {1: ("holds a 5\nRed 1",)}
    assert "# holds a 5" in write(match, remarks=remarks)
    assert Match.loads(write(match, remarks=remarks)) == Match.loads(write(match))
    assert "holds" not in write(match.view("Blue"), remarks=remarks)
