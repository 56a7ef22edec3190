"""Every way in which a record may be typed, and what is said about each slip."""

import os
import shutil

import pytest

from eventcore import Match, find_game
from tests.stand_ins import validate

HEADER = "game: peng\nplayers: Red, Blue\n"
MOVES = "Red draws 3 5 pop\nRed 3\nRed draws refill2\nBlue 5 to 5\nRed pop Blue\n"


def read(text):
    return Match.loads(text)


def play_of(text):
    return [(entry.seat, entry.move, entry.events, entry.claims) for entry in read(text).entries()]


def slips(text):
    report = validate(text.encode())
    assert report.verdict == "unreadable"
    return [(finding.line, finding.message) for finding in report.findings]


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param(MOVES.upper(), id="capitals"),
        pytest.param(MOVES.replace(" ", "   ").replace("\n", " \n\n  "), id="spacing"),
        *(
            pytest.param(MOVES.replace(" ", c), id=ascii(c))
            for c in (",", ";", "\t", ", ", "\u00a0", "\uff0c")
        ),
        *(
            pytest.param(MOVES.replace("Red", name), id=ascii(name))
            for name in (
                '"Red"',
                "'Red'",
                "\u201cRed\u201d",
                "\u2018Red\u2019",
                "@1",
                "\uff32ed",
                "Red\u200b",
            )
        ),
        pytest.param(MOVES.replace("Red ", "Red:").replace("Blue 5", "Blue : 5"), id="colon"),
        *(
            pytest.param(MOVES.replace("Blue 5", f"{n}Blue 5"), id=f"number {n}")
            for n in ("2. ", "2) ", "2.", "2)", "2 ", "(2) ", "2,", '"2",', "2.0,", "99. ")
        ),
        pytest.param(MOVES.replace("\n", " # Blue 6\n# Red 1\n"), id="comments"),
        pytest.param(MOVES.replace("refill2", "refill 2"), id="card in two words"),
        pytest.param(MOVES.replace("3 5 pop", "3\nRed draws 5 pop"), id="draws on two lines"),
        pytest.param("Blue draws ? ?\n" + MOVES + "Red draws ?", id="unseen draws"),
        pytest.param(MOVES.replace("Red 3\n", "1,Red,3,"), id="draws beside the move"),
        pytest.param(MOVES + "```", id="code fence"),
    ],
)
def test_punctuation_does_not_change_the_moves(moves):
    assert play_of(HEADER + moves) == play_of(HEADER + MOVES)


@pytest.mark.parametrize(
    "header",
    [
        "GAME: Peng!\nPlayers: Red; Blue\n",
        "players:Red\tBlue\n\n# a remark\ngame : peng\nrevision: 1\noptions:\n",
        'game,peng,,\nplayers,"Red","Blue",\n',
        '"game:";"peng"\n"players:";"Red, Blue"\n',
        "game: \u201cpeng\u201d\nplayers: \u201cRed\u201d, \u2018Blue\u2019 # clockwise\n",
        "game\uff1apeng\nplayers\uff1aRed\uff0cBlue\n",
        ",game,peng\n,players,Red,Blue\n",
        "\tgame: peng\n\tplayers: Red, Blue\n",
        "sep=;\ngame:;peng\nplayers:;Red;Blue\n",
    ],
)
def test_punctuation_does_not_change_the_header(header):
    assert read(header + MOVES) == read(HEADER + MOVES)


@pytest.mark.parametrize(
    "title",
    [
        *(
            "Club night, table 2",
            "Name: final\nDivision: A",
            "Game, set and match",
            "Player: Red",
            "[Round 1]",
        ),
        *("Revision night", "Result: see below", "Refill: 3", "Position paper"),
    ],
)
def test_text_above_the_header_is_the_title(title):
    assert read(f"{title}\n{HEADER}").meta == {"title": title}


def test_a_game_may_be_named_by_its_title():
    assert read("game: Peanuts Talent Show!\nplayers: Red, Blue").game.id == "talent-show"


def test_options_are_read_in_any_case_and_spacing():
    options = read(HEADER + "options: Refill = Moves; leftover=any").options
    assert (options["refill"], options["leftover"]) == ("moves", "any")


@pytest.mark.parametrize(
    "names",
    [
        ("Red", "Red Two"),
        ("\u8d64", "\u0421\u0438\u043d\u0438\u0439"),
        ('Big "Red"', "O'Blue"),
        ("1", "2"),
        ("Check", "Pop"),
    ],
)
def test_names_may_have_spaces_and_any_script(names):
    match = read("game: peng\nplayers: {0}, {1}\n{0} 3\n{1} 5 to 5\n{0} pop {1}".format(*names))
    assert match.players == names
    assert match.standings()[names[1]]["balloon"] is False


def test_composed_and_decomposed_accents_are_one_name():
    assert read("game: peng\nplayers: Ble\u0301, Red\nBl\u00e9 3").players[0] == "Bl\u00e9"


def test_olaf_needs_no_verb_and_names_may_come_in_any_order():
    start = "game: talent-show\nplayers: Red, Blue\n"
    assert read(start + "Blue draws 4\nRed draws 5\nRed 5\nOlaf 1+ 6") == read(
        start + "Red draws 5\nBlue draws 4\nRed 5\nOlaf reveals 1+\nOlaf reveals 6"
    )


def test_claims_are_judged_after_all_the_draws_and_take_no_number():
    match = read(HEADER + "Red draws 1 1 3\nRed 3\nRed shows 6\ncheck Red balloon yes\nRed draws 6\nBlue 1")
    assert (match.version, len(match.entry(1).claims)) == (2, 2)


@pytest.mark.parametrize(
    ("line", "by", "reason"),
    [
        ("ruling note 1 by Judge: at 12:30, twice", "Judge", "at 12:30, twice"),
        ('4. RULING: Note 1 by "Head Judge": said "stop"', "Head Judge", 'said "stop"'),
        ("ruling;note;1;by;Judge;too slow;;", "Judge", "too slow"),
        ('4,ruling,"note 1 by Judge: one, two",', "Judge", "one, two"),
        ("ruling award @2 by Judge", "Judge", ""),
    ],
)
def test_a_ruling_keeps_its_judge_and_reason(line, by, reason):
    ruling = read(HEADER + MOVES + line).entry(4).ruling
    assert (ruling.by, ruling.reason) == (by, reason)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Bleu 1", "Did you mean 'Blue'?"),
        ("Blue refil2", "Did you mean 'refill2'?"),
        ("Blue pop Rde", "Did you mean 'Red'?"),
        ("Blue 3 to finsh", "Did you mean 'finish'?"),
        ("Red drwas 3", "Did you mean 'draws'?"),
        ("chekc Red space 3", "Did you mean 'check'?"),
        ("check Red spcae 3", "Did you mean 'space'?"),
        ("check Red balloon maybe", "yes or no"),
        ("ruling noet 1 by Judge", "Did you mean 'note'?"),
        ("ruling note 1", "A ruling is written like"),
        ("Red shows ?", "cannot be '?'"),
        ("Red draws", "Nothing follows"),
        ("Blue", "Nothing follows"),
        ("12.", "stands alone"),
        ("Blue draws 1", "do not call for"),
        ("options: refill=moves", "belongs in the header"),
        ("Lunch, then coffee", "A remark begins with #"),
        ("Name,Move", "There is no player"),
    ],
)
def test_a_slip_gets_its_line_and_cause(line, cause):
    [(number, message)] = slips(f"{HEADER}Red 3\n{line}\nBlue 1")
    assert number == 4
    assert cause in message


def test_a_misspelt_name_of_two_words_gets_the_nearest():
    [(_, message)] = slips("game: peng\nplayers: Light Red, Dark Red\nLihgt Red 3")
    assert message == "There is no player 'Lihgt Red'. Did you mean 'Light Red'?"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("gmae: peng\nplayers: Red, Blue", 1, "Did you mean 'game:'?"),
        ("game: peng\nplayer: Red, Blue", 2, "Did you mean 'players:'?"),
        ("option: refill=moves\n" + HEADER, 1, "Did you mean 'options:'?"),
        (HEADER + "optoins: refill=moves\nrevision: 1", 3, "Did you mean 'options:'?"),
        (HEADER + "optoins,refill=moves\n", 3, "Did you mean 'options:'?"),
        ("options refill=moves\n" + HEADER, 1, "A colon must follow"),
        ("componets: board.toml\n" + HEADER, 1, "Did you mean 'components:'?"),
        ("game: pneg\nplayers: Red, Blue", 1, "Did you mean 'peng'?"),
        (HEADER + "options: refil=moves", 3, "Did you mean 'refill'?"),
        (HEADER + "options: refill=move", 3, "Did you mean 'moves'?"),
        (HEADER + "options: refill=moves refill=stays", 3, "two values"),
        (HEADER + "revision: 9", 3, "Upgrade"),
        (HEADER + "players: Red, Green", 3, "a second 'players:'"),
        ("game: peng\nplayers: Red Blue", 2, "Put commas"),
        ("game: peng\nplayers: Red, RED", 2, "the same name"),
        ("game: peng\nTable 2\nplayers: Red, Blue", 2, "A remark begins with #"),
        ("game: peng\nRed 3", 1, "'players:'"),
        ("", 1, "neither a log nor a typed record"),
    ],
)
def test_a_slip_in_the_header_gets_its_line_and_cause(text, line, cause):
    [(number, message)] = slips(text)
    assert number == line
    assert cause in message


def test_one_run_lists_every_line_that_cannot_be_parsed():
    text = HEADER + "options: refil=moves\nRde 3\nBlue 7\nRed 3\nRed draws 9\nBlue 1 to 99\ncheck Red\nRed 1"
    assert [line for line, _ in slips(text)] == [3, 4, 5, 7, 8, 9]


def test_a_slip_after_an_illegal_move_is_listed_but_does_not_hide_it():
    report = validate(f"{HEADER}Red draws 1 1 1\nRed 3\nBlue 7\nRde 1".encode())
    assert (report.verdict, [finding.line for finding in report.findings]) == ("illegal", [4, 5, 6])


def test_an_ambiguous_move_is_a_gap_whose_note_lists_its_meanings():
    report = validate((HEADER + "Red 6\nBlue 1\nRed 4").encode())
    assert report.verdict == "consistent"
    assert report.notes[0].startswith("Line 5: Red's '4' could have been 4 to 10 or 4 to s2.")


ROWS = "1,Red,3\n2,Blue,5 to 5\n"


@pytest.mark.parametrize(
    "titles",
    [
        "Nr.,Spieler,Zug",
        "N\u00b0;Joueur;Coup",
        "\u756a\u53f7,\u540d\u524d,\u624b",
        "Player,Move",
        "Game,Players,Move",
        "Step,Who,Card 1,Draws",
    ],
)
@pytest.mark.parametrize("place", range(4))
def test_a_row_of_titles_may_stand_anywhere_above_the_first_move(titles, place):
    lines = ["game:,peng", "players:,Red,Blue", ",Red,draws,3"]
    lines.insert(place, titles)
    report = validate("\n".join([*lines, ROWS]).encode())
    assert (report.findings, report.match.version) == ((), 2)
    assert (
        report.match.meta.get("title") == titles or f"titles of columns: line {place + 1}." in report.notes[0]
    )


def test_a_title_that_looks_like_columns_leaves_a_reason_as_it_is():
    assert read(f"Spring; final\n{HEADER}ruling note 0 by Judge: a; b").entry(1).ruling.reason == "a; b"


def test_titles_may_be_repeated_further_down():
    report = validate(f"{HEADER}Nr,Wer,Zug\n1,Red,3\nNr,Wer,Zug\n2,Blue,1".encode())
    assert (report.ok, report.notes[0]) == (True, "Read as titles of columns: lines 3 and 5.")


def test_the_title_player_is_no_misspelling_of_player_1():
    assert read("game: peng\nplayers: Player 1, Player 2\nPlayer,Move\nPlayer 1,3").version == 1


@pytest.mark.parametrize(
    "row", ["Rde,pop", "Yellow,pop", "Red,jump", "Rde,jump", "Yellow,3", "X,draws,pop", "check,me"]
)
def test_a_first_move_with_a_slip_is_not_taken_for_titles(row):
    assert slips(f"{HEADER}{row}\n{ROWS}")[0][0] == 3


@pytest.mark.parametrize("gap", [",", "  ", " | "])
@pytest.mark.parametrize("cells", ["R/plays a 9", "R/pip", "Redd/plays a 3", "Red/pip/Blue"])
def test_a_first_move_in_everyday_words_with_a_slip_is_not_taken_for_titles(cells, gap):
    assert slips(f"{HEADER}{cells.replace('/', gap)}\nBlue 3")[0][0] == 3


@pytest.mark.parametrize(
    "line", ["Bleu draws 3; G shows 2 pop", "Yellow 3,R shows 2", "Rde plays pop\tBlue plays pop"]
)
def test_a_first_line_of_several_statements_with_a_slip_is_not_taken_for_titles(line):
    assert slips(f"game: peng\nplayers: Red, Blue, Green\n{line}\n1,Red,3")[0][0] == 3


def test_a_row_below_the_titles_is_not_taken_for_more_titles():
    assert slips(f"{HEADER}Who,Move\nYellow,jumps\nRed,3")[0][0] == 4


def test_two_spaces_in_a_line_do_not_make_it_titles():
    assert slips(f"{HEADER}Yellow  jumps\nBlue 3")[0][0] == 3


def test_prose_above_the_first_move_is_not_taken_for_titles():
    assert slips(HEADER + "Lunch, then coffee\n" + MOVES)[0][0] == 3


def test_rows_that_were_only_numbered_are_noted():
    assert validate(f"{HEADER}{ROWS}3,,\n4,,\n".encode()).notes[0] == "Read as empty rows: lines 5 and 6."


@pytest.fixture
def folder(tmp_path):
    """A record's folder, with components in it, below it and outside it."""
    (tmp_path / "table/boards").mkdir(parents=True)
    for path in ("outside.toml", "table/our board.toml", "table/boards/b.toml"):
        shutil.copy(find_game("peng").components.path, tmp_path / path)
    (tmp_path / "table/link.toml").symlink_to(tmp_path / "outside.toml")
    os.mkfifo(tmp_path / "table/pipe.toml")
    return tmp_path / "table"


def with_components(folder, name):
    (folder / "r.txt").write_text(f"{HEADER}components: {name}\n{MOVES}")
    return validate(folder / "r.txt")


@pytest.mark.parametrize("name", ["our board.toml", '"our board.toml"', "boards/b.toml", "boards\\b.toml"])
def test_components_are_found_in_or_below_the_records_folder(folder, name):
    assert with_components(folder, name).ok


@pytest.mark.parametrize(
    "name",
    [
        "../outside.toml",
        "{}/outside.toml",
        "link.toml",
        "pipe.toml",
        "boards",
        "none.toml",
        "a\0b",
        "x" * 5000,
    ],
    ids=lambda name: name[:16],
)
def test_components_elsewhere_or_not_in_a_regular_file_are_refused(folder, name):
    [finding] = with_components(folder, name.format(folder.parent)).findings
    assert finding.line == 3
    assert "a regular file in or below the record's folder" in finding.message


def test_reading_from_bytes_never_opens_a_file(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "not itself read from a file" in slips(HEADER + "components: boards/b.toml")[0][1]
