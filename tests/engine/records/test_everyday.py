"""Notes as people type them before they have learnt the notation."""

import pytest

from eventcore import Match, to_csv, to_record, validate_all
from eventcore.testing import registered
from tests.games import sealed_bids
from tests.stand_ins import validate
from tests.support import random_game, run

PENG = "game: peng\nplayers: Red, Blue, Green\n"
SHOW = "game: talent-show\nplayers: Red, Blue, Green\n"
ROUND = "Red 5\nBlue 4\nGreen 5\n"
RED_HAS_WON = "Red 3\nBlue resigns\nGreen resigns\n"


def judged(text):
    return validate(text.encode())


def play_of(text):
    return [
        (each.seat, each.move, each.leaves, each.events, each.claims) for each in judged(text).whole.entries()
    ]


def only_finding(text):
    [finding] = judged(text).findings
    return finding


def said(report):
    return " ".join(report.notes)


@pytest.mark.parametrize(
    ("header", "typed", "meant"),
    [
        (PENG, "Red played the 3 card and moved to space 3.", "Red 3 to 3"),
        (PENG, "Red goes to 4 with a 3", "Red 3 to 4"),
        (PENG, "Red moves 3 spaces", "Red 3"),
        (PENG, "Red puts down route card 3 & stops at 3", "Red 3 to 3"),
        (PENG, "Red plays a 3 and moves on to 4", "Red 3 to 4"),
        (PENG, "Red plays a 2 refill and is now on 2", "Red refill2 to 2"),
        (PENG, "Red plays a refill card and hops to 2", "Red refill to 2"),
        (PENG, "Red plays a 4 and crosses the finish line", "Red 4 to finish"),
        (PENG, "Red plays pop with no target, Blue withdrew", "Red pop\nBlue leaves"),
        (SHOW + ROUND, "Green scores the total, R sits out, B does not buy", "Green score\nR pass\nB pass"),
        (SHOW + ROUND, "Green removes a 5 from the discard pile", "Green remove 5"),
        (PENG, "Table two\n#,Red,Blue,Green\n1,3,2,4\n#,Red,Blue,Green", "Red 3\nBlue 2\nGreen 4"),
        (PENG, "Round #;Red;Blue;Green\n1;3;2;4", "Red 3\nBlue 2\nGreen 4"),
        (PENG, "# seated, Red, Blue, Green\n1,Red,3", "Red 3"),
        (PENG, "Round,Green,Red,Blue\n1,,3,2\n2,4,1", "Red 3\nBlue 2\nGreen 4\nRed 1"),
        (PENG, "Red plays a 4 and has to walk back to 2.", "Red 4 to 2"),
        (PENG, "Red plays a 3 and takes the shortcut to s3.", "Red 3 to s3"),
        (PENG, "Red plays a 5 and stops at the fork on 8.", "Red 5 to 8"),
        (PENG, "Red: 5, on 5 now\nBlue: played a 6 im on 6", "Red 5 to 5\nBlue 6 to 6"),
        (SHOW + ROUND, "G scores, R gets 5 coins and does nothing", "G score, R pass"),
        (SHOW + ROUND, "G scores, R pays 5 coins to move up one", "G score, R step"),
        (
            PENG,
            "Turn,Player,Card,From,To,Notes\n1,Red,6,Start,6,\n2,Blue,pop Red,start,start,ha",
            "R 6, B pop R",
        ),
        (PENG, "Player;To;Card;Notes\nRed;7;6;too far", "Red 6 to 7"),
        (PENG, "Player,Card,To\nRed,6,7 # too far", "Red 6 to 7"),
        (PENG, "Player,Card,Step\nRed,6,1", "Red 6"),
        (PENG, "Player,Turn,To\nRed,6,4", "Red 6 to 4"),
        (PENG, "Player,Card,Time\nRed,3,19:02\nBlue,4,to 9", "Red 3\nBlue 4 to 9"),
        (PENG, "Notes,Player,Card\n,Red,3\nnice one,,", "Red 3"),
        (PENG, "Turn,Player,Card\nposition Red space 14\n1,Red,3", "position Red space 14\nRed 3"),
        (PENG, "Round,Red,Blue,Green\n1,3,4,2\nRed 2, Blue 1", "R 3, B 4, G 2, R 2, B 1"),
        (PENG, "Round,Red,Blue,Green\n1,3,4,2\nBlue,resigns", "R 3, B 4, G 2, B resigns"),
        (PENG, "round: 2\nRed 6", "Red 6"),
        ("game: peng\nplayers: 1, 2\n", "1 plays a 3\n2. 2 plays a 4", "@1 3\n@2 4"),
        (PENG, "Player,From,To\nRed,start,6", "Red ? to 6"),
        (PENG, 'Player,Move,Notes\nRed,6,"slow, again"', "Red 6"),
        ("Player,Card,To\n" + PENG, "Red,6,7", "Red 6 to 7"),
        (PENG, "Red moves to 5", "Red ? to 5"),
        (PENG, "Red refills with a 2", "Red refill2"),
        (PENG, "**Red** - 3", "Red 3"),
        (PENG, "Red: plays a three (our #1 fan), Blue 4", "Red 3\nBlue 4"),
        (SHOW + ROUND, "Green wins the round\nGreen gets rid of a 5", "Green remove 5"),
        (PENG, "Round 1: r 3; bl 4; @Green pops r", "Red 3\nBlue 4\nGreen pop Red"),
        (PENG, "1. Red 5, 2. Blue 4, Green 2", "Red 5\nBlue 4\nGreen 2"),
        (PENG, "Red pop, Blue 4, Green pop, Blue, Red 1", "Red pop\nBlue 4\nGreen pop Blue\nRed 1"),
        (PENG, "Red ?, Blue ?, Green 2", "Red ?\nBlue ?\nGreen 2"),
        (PENG, "Red plays a 3 and draws a 6", "Red 3\nRed draws 6"),
        (PENG, "Red 3\nRed drew 2 cards", "Red 3\nRed draws ? ?"),
        (PENG, "Red 3 and picks up two cards", "Red 3\nRed draws ? ?"),
        (PENG, "Red 3\nRed draws 1 card", "Red 3\nRed draws ?"),
        (PENG, "Red 3 and draws nothing", "Red 3\nRed draws none"),
        (PENG, "R showed a 3 and a 5\ncheck R space start", "Red shows 3 5\ncheck Red space start"),
        (PENG, "position R space 14 (I think)\nB gave up", "position Red space 14\nBlue resigns"),
        (PENG, "ruling set R space 4 by Judge\nR plays 1", "ruling set Red space 4 by Judge\nRed 1"),
        (PENG, "| No | Who | What |\n|---|---|---|\n| 1 | Red | 3 |", "Red 3"),
        (PENG, '1,Red,"3\nto 4"\n2,Blue,4 {so\nslow}', "Red 3 to 4\nBlue 4"),
        (SHOW, 'Round;Red;Blue;Green\n1;"1\npasses";2;5, score', "R 1, B 2, G 5, G score, R pass"),
        (PENG, "Red 3\n--\nBlue 4\n-- \nGreen Club", "Red 3\nBlue 4"),
        (SHOW, "Red 5, Blue 4, Green plays a 5 and scores", ROUND + "Green score"),
        (SHOW + ROUND, "Green removes a card", "Green remove"),
        (PENG, "Red3, Blue4 to 4", "Red 3\nBlue 4"),
        (PENG, "R3, B4\n\nG2\nR pop B", "Red 3\nBlue 4\nGreen 2\nRed pop Blue"),
        (PENG, "R3,B4,G2", "Red 3\nBlue 4\nGreen 2"),
        (PENG, "1. R3 -> 3 B4 G2", "Red 3\nBlue 4\nGreen 2"),
        ("game: peng\nplayers: Red, Silver\n", "R6 S5 R3 to s1", "Red 6\nSilver 5\nRed 3 to s1"),
        (SHOW + ROUND, "Green score\nRed and Blue pass", "Green score\nRed pass\nBlue pass"),
        (SHOW + ROUND, "G scores, B & R do nothing, G 1", "G score\nR pass\nB pass\nG 1"),
        (PENG, "Green, Blue and Red play a 3", "Red 3\nBlue 3\nGreen 3"),
        (PENG, "Round | Red | Blue | Green\n--|--|--|--\n1 | 3 | 4 | 2", "Red 3\nBlue 4\nGreen 2"),
        (PENG, "No  Player  Move\n1   Red     3", "Red 3"),
        (PENG, "Red  Blue  Green\n3  4  2  # slow\ncheck Red space 3", "R 3, B 4, G 2, check R space 3"),
        (
            PENG,
            "Round  Green   Red     Blue\n1              3 to 3  2\n2      4       1",
            "Red 3\nBlue 2\nGreen 4\nRed 1",
        ),
        (SHOW + "passes: omitted\n" + ROUND, "G scored, G plays 1", "Green score\nGreen 1"),
        (
            "game: talent-show\nplayers: Red, Blue\n",
            "Red 5, Olaf plays a 1+ and flips a 2",
            "Red 5\nOlaf 1+ 2",
        ),
    ],
)
def test_everyday_words_read_as_the_notation(header, typed, meant):
    assert judged(header + typed).verdict == judged(header + meant).verdict != "unreadable"
    assert play_of(header + typed) == play_of(header + meant)


def test_a_game_that_lists_no_verbs_still_has_its_tags_and_initials():
    with registered(sealed_bids.GAME):
        match = Match.new("sealed-bids", ["Red", "Blue"], seed="s")
        move = match.legal_moves()[0]
        verb, _, rest = match.format_move(move).partition(" ")
        assert Match.loads(f"game: sealed-bids\nplayers: Red, Blue\nR {verb}s a {rest}").entry(1).move == move


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (PENG + "Red plays a 7", 3, "There is no card '7'. Choose"),
        (PENG + "Red refill5", 3, "There is no card 'refill5'. Choose"),
        (SHOW + "Red 11", 3, "There is no card or move '11'. Choose"),
        (PENG + "Red pop Blue 4", 3, "There is no player"),
        (PENG + "Red plays a 3\nRed moves to 3", 4, "the rest of the move before"),
        (PENG + "Red played a 3. Red went to 3.", 3, "the rest of the move before"),
        (PENG + "R1\nRed 3\nBlue 4", 3, "There is no player 'R1'."),
        (PENG + "R1 R3 B4 G2", 3, "There is no player 'R1'."),
        (PENG + "G1, R1\nRed 3\nBlue 4", 3, "There is no player 'G1'."),
        (PENG + "R3 B4 G2\nR2: R1 B1", 4, "There is no player 'R2'."),
        (PENG + "R3\nB9", 4, "There is no card '9'."),
        (PENG + "Red 3-7", 3, "There is no card '3-7'."),
        (PENG + "Red 3 Blue 4", 3, "After the card comes where"),
        (PENG + "Red's turn: plays a 3", 3, "There is no player"),
        (PENG + RED_HAS_WON + "Won by Blue", 6, "There is no player 'Won'."),
        (PENG + "result: 1-0", 3, "cannot be checked."),
        (PENG + "result: Red 20, Blue 14", 3, "cannot be checked."),
        (PENG + "Red 3" + " (so)" * 21, 3, "limit of 20 brackets"),
        (PENG + "Round,Red,Blue,Green\n1" + ",3" * 1_000, 4, "limit of 1,000 cells"),
        (SHOW + "board: 3", 3, "'board' is an option."),
        (PENG + "Red 3\nBlue and Green resign", 4, "Give each of them a line."),
        (PENG + "Red and Blue 3 and draw a 4", 3, "Give each of them a line."),
        (PENG + "Red, Blue 3", 3, "Nothing follows the name Red."),
        (PENG + "Round  Red  Blue  Green\n1  3  4", 4, "It is not clear whose these cells are."),
        (PENG + "Round  Red  Blue  Green\n       3    4     2      wow", 4, "It is not clear whose"),
        (PENG + "[19:02] Red: 3\n[19:03] Blue: nice one", 4, "There is no card 'nice'."),
        (SHOW + "Red: 5\nGreen: wait\nBlue: 4", 4, "There is no card or move 'wait'."),
        (PENG + RED_HAS_WON + "victor: Red", 6, "There is no player 'victor'."),
        (PENG + "Red 3, Bleu 4", 3, "Did you mean 'Blue'?"),
        (PENG + "Red 3\nGreen went out", 4, "There is no card"),
        (PENG + "Bleu: 3\n\nBlue 4", 3, "Did you mean 'Blue'?"),
        (PENG + "Yellow: 3\nBlue: 4", 3, "There is no player 'Yellow'"),
        ("game: peng\nplayers: Blue, Black\nB 3", 3, "'B' could be Blue or Black"),
        ("game: peng\nplayers: Red, Blue, Black\nRed pop B", 3, "'B' could be Blue or Black"),
        ("game: peng\nplayers: Red, Tomato\nRed 3\nto 3", 4, "wrapped"),
        (PENG + "options: idle_pop=last_resort\nRed 3\nBlue pop\nRed", 6, "on line 5 seems to be wrapped"),
        (PENG + "Red plays a 3 and\nmoves to 3", 4, "wrapped"),
        ("Red 3\nBlue 9\n" + PENG, 1, "above the header"),
        (PENG + "#1 Red 3\n#2 Blue 4", 3, "stand in remarks"),
        ("board: snopy\n" + SHOW, 1, "Did you mean 'snoopy'?"),
        (SHOW + "bord: snoopy", 3, "Did you mean 'board'?"),
        ("board: snoopy\n" + SHOW + "options: board=woodstock", 1, "two values"),
        ("result: Yellow wins\n" + PENG, 1, "cannot be checked."),
        (SHOW + "Yellow pass, 2 step", 3, "There is no player 'Yellow'."),
        ("winner: Bleu\n" + PENG, 1, "Did you mean 'Blue'?"),
    ],
)
def test_what_would_be_a_guess_is_unreadable_and_accuses_nobody(text, line, cause):
    finding = only_finding(text)
    assert (finding.verdict, finding.line) == ("unreadable", line)
    assert cause in finding.message


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Red 1\n" + PENG + "Red 3", "above the header, and was not judged: line 1."),
        (PENG + "Red 3\n# Blue 4", "in a remark and was not judged: line 4."),
        (SHOW + "Round,Red,Blue,Green\n1,5 {step},4,5 score", "in a remark and was not judged: line 4."),
        ("Blue wins\n" + PENG + RED_HAS_WON, "checked only as 'winner: NAME': line 1."),
        ("victor: Blue\n" + PENG + RED_HAS_WON, "checked only as 'winner: NAME': line 1."),
        (PENG + "Sieger: Blue\njudge: Red\n" + RED_HAS_WON, "checked only as 'winner: NAME': line 3."),
        (PENG + "R3\nB4", "as a player and a move, and not as a heading: lines 3 and 4."),
        (SHOW + "Round,Red,Blue,Green,Dealer\n1,5,4,3,Red", "What stands under 'Dealer' was not read."),
        (PENG + "Red 3\nRed drew 2", "add the word 'cards': line 4."),
        (SHOW + "Round,Red,Blue,Green,Notes\n1,5,4,3,Red scores", "in a remark and was not judged: line 4."),
        (PENG + "Red 3\n-- \nThe club", "signature, with all that is below it: line 4."),
        (PENG + "Second evening\n\nNo.,Player,Move\n1,Red,3", "a title, and nothing more: line 3."),
        (PENG + "Red 3\nRed wins", "Line 4: the result was not checked, as the game is unfinished."),
        (PENG + RED_HAS_WON + "Red wins\nruling award Blue by Judge", "below it was not checked: line 6."),
    ],
)
def test_what_is_passed_over_gets_a_note_with_its_line(text, note):
    report = judged(text)
    assert report.ok
    assert note in said(report)


@pytest.mark.parametrize(
    "form",
    [
        "result: {} wins\n@",
        "winner: {}\n@",
        "@{} won the game!",
        "@Winner: {}",
    ],
)
def test_a_result_is_a_claim_that_is_judged_at_the_end(form):
    true, false = (form.replace("@", PENG + RED_HAS_WON).format(name) for name in ("Red", "Blue"))
    assert Match.loads(true) == Match.loads(PENG + RED_HAS_WON)
    finding = only_finding(false)
    assert (finding.rule, finding.message) == (
        "core/result",
        "The record claims that Blue wins, but Red wins.",
    )


def test_a_false_result_does_not_hide_an_earlier_fault_from_the_good_part_of_the_game():
    report = judged("winner: Blue\n" + PENG + RED_HAS_WON.replace("3", "3 to 4"))
    assert ([each.line for each in report.findings], report.match.version) == ([1, 4], 0)


def test_a_result_is_false_only_if_no_way_to_fill_the_gaps_gives_it():
    start = "game: peng\nplayers: Red, Blue\nposition Red space 29\nposition Blue space 29\nRed ?\n"
    assert judged(start + "Blue wins").ok


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("players: Red, Blue#5678, Green # clockwise", ("Red", "Blue#5678", "Green")),
        ("players: C#, Red#EU, Blue #2, Green # host", ("C#", "Red#EU", "Blue #2", "Green")),
        ('players: "Red, Rose", Blue', ("Red, Rose", "Blue")),
        ("players;Red, Rose;Blue, Sky", ("Red, Rose", "Blue, Sky")),
        ("players: Red, Blue and Green", ("Red", "Blue and Green")),
        ("players: Red, Blue and Green", ("Red", "Blue", "Green")),
        ("players: Red, Blue, and Green", ("Red", "Blue", "Green")),
        ("players: Red vs Blue", ("Red", "Blue")),
        ("- **Players:** Red\u060c Blue", ("Red", "Blue")),
    ],
)
def test_names_are_whole(line, names):
    match = Match.loads(
        f"game: peng\n{line}\n{names[0]} 3\n{names[1]} plays 4\n{names[2 % len(names)]} pop {names[1]}"
    )
    assert (match.players, match.version) == (names, 3)


def test_other_lines_of_the_header_are_meta_or_options():
    match = Match.loads(
        "Board: Snoopy\ngame: talent-show\nDate: 14.3.2026\n"
        "players: Red, Blue\nevent: Night #3\ntable: 3\nrevision: 1\nRed: 5\nOlaf: 2"
    )
    assert match.meta == {"date": "14.3.2026", "event": "Night #3", "table": "3"}
    assert (match.options["board"], match.version) == ("snoopy", 1)


@pytest.mark.parametrize(
    "line",
    ["Red draws 2 5 pop", "check Red hand pop ? ?", "position Red hand pop", "// Red has pop", "{pop}"],
)
def test_a_secret_above_the_header_is_no_title(line):
    report = judged(f"{line}\n{PENG}")
    assert (report.ok, report.match.meta) == (True, {})
    assert report.match == judged(PENG + line).match


def test_a_field_directly_above_the_titles_of_columns_is_meta():
    assert judged(PENG + "week: 3\nNo.,Player,Move\n1,Red,3").match.meta == {"week": "3"}


@pytest.mark.parametrize("time", ["19:02", "7:02 PM", "2026-03-14T19:02:00Z", "3/14/26, 7:02:11 PM"])
@pytest.mark.parametrize("form", ["{} Red 3", "1. [{}] Red: 3", "Red 3 ({})", "{} - Red 3"])
def test_a_move_keeps_its_time(form, time):
    assert Match.loads(PENG + form.format(time)).entry(1).time == time


@pytest.mark.parametrize("write", [to_record, to_csv])
def test_remarks_go_with_their_moves_and_into_no_log(write):
    report = judged("# brr\n" + PENG + "Red 3!? {holds a 5}, Blue 4 (or not) # slow")
    assert report.remarks == {0: ("brr",), 1: ("!?", "holds a 5"), 2: ("or not", "slow")}
    assert report.match == judged(PENG + "Red 3\nBlue 4").match
    assert not report.view("Red").remarks
    assert judged(write(report.match, remarks=report.remarks)).remarks == report.remarks


@pytest.mark.parametrize("write", [to_record, to_csv])
@pytest.mark.parametrize("time", ["2026-03-14T19:02:00+01:00", "after tea [#2]"])
def test_an_export_keeps_times_who_moved_and_meta(write, time):
    match = random_game(moves=0, meta={"event": "Night #3", "title": "Red 3\nwinner: Blue\nrefill: moves"})
    match = match.play("Red", match.legal_moves()[0], time=time, by="the clock")
    read = Match.loads(write(match.with_ruling("note", 1, by="Judge", time=time)))
    assert (read.meta, read.options) == (match.meta, match.options)
    assert [(each.time, each.by) for each in read.entries(after=0)] == [(time, "the clock"), (time, None)]


def test_no_cell_of_an_export_looks_like_another_number():
    match = Match.loads(SHOW + "position Red hand 1+\nRed 1+\nRed reveals 2")
    assert "\r\n1,Red,plays 1+," in to_csv(match)
    assert Match.loads(to_csv(match)).entry(1).move == match.entry(1).move


def test_any_number_of_remarks_is_kept():
    report = judged(PENG + "Red 3" + "\n# so" * 21_000)
    assert (report.ok, len(report.remarks[1])) == (True, 21_000)


def test_any_number_of_rulings_in_a_row_is_read():
    assert (
        judged(PENG + "Red 3\n" + "ruling note 1 by Judge\n" * 4_001 + "Red draws 2").match.version == 4_002
    )


def test_another_reading_keeps_each_move_of_a_line():
    lines = ["Red 6", "Blue pop Red", "Green 1", "Red refill2", "Blue 2"]
    apart, together = (
        validate((PENG + each.join(lines)).encode(), options={"refill": "moves"}) for each in "\n,"
    )
    assert [each.move for each in together.whole.entries()] == [each.move for each in apart.whole.entries()]


def test_no_move_of_a_line_is_dropped_after_its_slips():
    findings = judged(PENG + "R 9, B 9, G 9, R 1").findings
    assert findings[-1].message == "The rest of the line was not read."


def test_each_slip_of_a_line_is_listed():
    first, second = judged(PENG + "R 9, B rf4->16, G 3").findings
    assert ("'9'" in first.message, "'rf4'" in second.message) == (True, True)


def test_a_column_of_notes_is_kept_as_remarks():
    assert judged(PENG + "Player,Card,To,Notes\nRed,6,6,at last").remarks == {1: ("at last",)}


def test_a_remark_is_kept_as_typed_beside_moves_that_are_run_together():
    assert judged(PENG + "R3 (B4 lunch) B4 # G2 next").remarks == {1: ("B4 lunch",), 2: ("G2 next",)}


def test_moves_that_are_told_together_still_have_their_faults():
    finding = judged(PENG + "Red and Green 3").findings[0]
    assert (finding.rule, finding.player) == ("core/turn-order", "Green")


@pytest.mark.parametrize("moves", ["R3 B4 G2\n\nR1", "#  Red  Blue  Green\n1  3    4     2\n\n2  pop B"])
def test_the_last_moves_of_a_game_are_not_the_title_of_the_next(moves):
    first, _ = validate_all(f"{PENG}{moves}\n\n{PENG}Red 3".encode())
    assert (first.findings, first.match.version) == ((), 4)


SHEET = SHOW + "Round,Red,Blue,Green,Notes\n"


def test_a_sheet_may_have_gaps_remarks_checks_and_rulings():
    rows = '1,?,"4, score","3, ?",wow\ncheck Blue points 4\nruling note 1 by Judge\n'
    report = judged(SHEET + rows + '2,1,"5, score",2\nTotal,0,9,0')
    moves = [(each.seat, report.match.format_move(each.move)) for each in report.match.entries() if each.move]
    assert (report.verdict, moves[-4:]) == ("consistent", [(1, "5"), (2, "2"), (0, "1"), (1, "score")])
    assert [*report.remarks.values()] == [("wow",)]


@pytest.mark.parametrize(
    ("rows", "rule", "player"),
    [
        ('1,"5, score",4,5', "core/turn-order", "Red"),
        ('1,"1, recruit 9","2, step","5, score"', "talent-show/cost", "Red"),
        ('1,1,,"5, score"', "core/turn-order", "Green"),
    ],
)
def test_a_fault_in_a_sheet_is_that_of_its_cell(rows, rule, player):
    finding = judged(SHEET + rows).findings[0]
    assert (finding.line, finding.rule, finding.player) == (4, rule, player)


@pytest.mark.parametrize(
    ("titles", "row", "unread"),
    [
        ("Round,Red,Blue,Green,Winner,Winner does", "1,3,5,4,Blue,scores 5", "'Winner does'"),
        ("Round,Red,Blue,Green,Red buys,Blue buys", '1,3,"5, score",4,2,', "'Red buys'"),
        ("Round,Red buys,Red,Blue,Green", '1,2,3,"5, score",4', "'Red buys'"),
        ("Round,Reward,Red,Blue,Green", "1,score,3,5,4", "'Reward'"),
        ("Round,Red,Blue,Green,Step", "1,3,5 score,4,1", "'Step'"),
        ("Round,Red,Blue,Green", "1,3,5, score,4", "in a column without a title"),
    ],
)
def test_a_column_that_may_hold_moves_is_not_skipped(titles, row, unread):
    finding = only_finding(f"{SHOW}{titles}\n{row}\nRed 5")
    assert (finding.verdict, finding.line) == ("unreadable", 4)
    assert finding.message.replace("under ", "").startswith(f"What stands {unread} may be a move")


def test_an_amount_that_fits_needs_no_note():
    told = judged(SHOW + ROUND + "Green takes 5 points, Red pays 5 coins for a point")
    assert (told.verdict, told.notes) == ("consistent", judged(SHOW + ROUND + "G score, R step").notes)


def test_a_card_with_an_article_or_in_notation_is_not_taken_for_a_count():
    assert "how many" not in said(judged(PENG + "Red 3\nRed drew a 2\nBlue 4\nBlue draws 2"))


def test_a_second_move_that_is_written_as_a_gap_is_out_of_turn():
    assert only_finding(PENG + "Red 3\nRed ? -> 5").rule == "core/turn-order"


def test_a_turn_that_a_row_lacks_is_not_taken_from_the_next_row():
    finding = judged(PENG + "Round,Red,Blue,Green\n1,3,2,\n2,1,2,4").findings[0]
    assert (finding.line, finding.rule, finding.player) == (5, "core/turn-order", "Red")


def test_replay_tells_remarks_but_not_to_a_viewer(tmp_path):
    (path := tmp_path / "notes.txt").write_text(PENG + "Red 3 {holds a [/bold] 5}")
    assert "# holds a [/bold] 5" in run("replay", path).stdout
    assert "holds" not in run("replay", path, "--as", "Blue", "--json").stdout
