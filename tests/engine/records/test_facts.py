"""Whatever a record says beyond its moves is judged, or its line is refused."""

import io
import re
import zipfile
from itertools import permutations
from random import Random

import openpyxl
import pytest

import eventcore
from eventcore import Match, to_csv, to_record
from eventcore.games.peng import Pop
from eventcore.games.talent_show import Perform, Recruit, Remove, Score, Step
from eventcore.transcripts import transcribe
from tests.stand_ins import validate
from tests.support import GAMES, random_game

PENG = "game: peng\nplayers: Red, Blue\n"
POPPED = PENG + "Red 3\nBlue pops Red\n"
SHOW = "game: talent-show\nplayers: Red, Blue, Green\nboard: woodstock\n"
BLUE_HAS_WON = SHOW + "Red 5\nBlue 5\nGreen 4\n"
GRID = SHOW + "Round,Red,Blue,Green,Winner\n"


def judged(text):
    return validate(text.encode())


@pytest.mark.parametrize(
    ("before", "line", "true", "false", "player"),
    [
        (POPPED, "Red moves {} 2", "back", "forward", "Red"),
        (POPPED, "Red 2 ({})", "backwards", "forwards", "Red"),
        (POPPED, "Red plays a 2 and goes {}", "back", "forward", "Red"),
        (POPPED, "Red 2 (to {})", 1, 5, "Red"),
        (POPPED, "Red 2 from {} to 1", 3, 2, "Red"),
        (POPPED, "Red 5 to 2 (back {}, new balloon, forward 2)", 3, 2, "Red"),
        (POPPED, "Red {}, gets a new balloon", 3, 2, "Red"),
        (POPPED, "Red is on {}", 3, 4, None),
        (PENG, "Red plays a 2 and moves {} spaces", 2, 3, "Red"),
        (PENG + "Player,Card,From,To\n", "Red,2,{},2", 0, 1, "Red"),
        (PENG + "To,Who,Card,Turn\n3,Red,3,1\n", "{},Blue,pop Red,2", "start", 4, None),
        (BLUE_HAS_WON, "Blue scores {}", 5, 8, "Blue"),
        (BLUE_HAS_WON, "Blue score ({} points)", 5, 8, "Blue"),
        (BLUE_HAS_WON, "{} wins the round", "Blue", "Red", None),
        (BLUE_HAS_WON, "Blue wins the round with {}", 5, 6, None),
        (BLUE_HAS_WON + "Blue scores\n", "Green buys a 1+ for {} coins", 4, 3, "Green"),
        (BLUE_HAS_WON + "Blue scores\n", "Green gets {} coins and passes", 4, 3, None),
        (BLUE_HAS_WON + "Blue scores\nGreen passes\n", "Red step (paid {})", 5, 4, "Red"),
        (GRID, "1,4,2,4,{}", "Green", "Red", None),
        (SHOW + "Round,Round winner,Red,Blue,Green\n", "1,{},4,2,4", "Green", "Red", None),
        (GRID + '1,4,2,"4, score"\n', "Points,0,0,{}", 4, 5, None),
        (GRID + '1,4,2,"4, score"\n', "Score,0,0,{}", 4, 5, None),
        (GRID + '1,4,2,"4, score"\n', "Total,0,0,{}", 4, 5, None),
    ],
)
def test_a_false_fact_is_a_fault_at_its_line(before, line, true, false, player):
    assert judged(before + line.format(true)).verdict == "consistent"
    report = judged(before + line.format(false))
    first = report.findings[0]
    assert (report.verdict, first.line, first.player) == ("illegal", before.count("\n") + 1, player)


@pytest.mark.parametrize(
    "text",
    [
        BLUE_HAS_WON + "Blue scores\nGreen buys a 1",
        PENG + "Red plays pop on none",
        POPPED + "Red plays a 2 and steps on 1",
        PENG + "Red 3\nBlue 4\nRed jumps on 5",
    ],
)
def test_the_words_of_a_move_are_not_held_against_it_in_another_sense(text):
    assert judged(text).verdict == "consistent"


@pytest.mark.parametrize("lines", ["Red wins\nBlue scores", "Red wins with 5"])
def test_a_winner_who_may_be_that_of_the_round_is_refused(lines):
    [finding] = judged(BLUE_HAS_WON + lines).findings
    assert (finding.verdict, finding.line) == ("unreadable", 7)


def test_the_finding_says_what_did_happen():
    [finding] = judged(POPPED + "Red moves forward 2").findings
    assert (
        finding.message == "'forward 2' is claimed for Red, but that is not so: "
        "Red plays 2 and moves to 1, without a balloon."
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SHOW + "Red 5 (wins)", "wins the round"),
        (SHOW + "Red 5 (5 points)", "scored 5"),
        (PENG + "Red 3 (12)", "12"),
    ],
)
def test_a_claim_that_may_be_about_something_else_is_refused_and_accuses_nobody(text, words):
    [finding] = judged(text).findings
    assert (finding.verdict, finding.player) == ("unreadable", None)
    assert finding.message.startswith(f"'{words}' fits nothing that Red does here.")


def test_a_bracket_in_prose_is_a_remark_and_adds_no_move():
    report = judged(POPPED + "Red 2 (back in the lead soon) {forward} (Blue 4)")
    assert (report.ok, report.match.version, len(report.remarks[3])) == (True, 3, 3)


def test_each_bracket_of_a_long_line_is_judged():
    rest = ", ".join(f"{name} {n} (forward {n})" for n in (1, 2, 3) for name in ("Blue", "Red"))
    assert judged(f"{PENG}Red 1 (forward 1), {rest}").ok
    assert judged(f"{PENG}Red 1 (back 1), {rest}").verdict == "illegal"


def test_a_note_completes_its_move():
    assert judged(PENG + "Player,Card,Notes\nRed,3,\nBlue,Pop,popped Red").match.entry(2).move == Pop(0)


@pytest.mark.parametrize(
    "save", [Match.dumps, lambda match: to_record(match).encode(), lambda match: to_csv(match).encode()]
)
def test_a_false_fact_is_kept_in_every_copy_and_can_be_let_stand(save):
    text = BLUE_HAS_WON + "Blue scores 8\n"
    [finding] = validate(save(judged(text).whole)).findings
    assert (finding.entry, finding.player, finding.rule) == (4, "Blue", "core/claim")
    assert validate(save(judged(text + "ruling stand 4 by Judge").whole)).ok


def test_a_true_fact_leaves_the_log_as_it_is():
    assert judged(BLUE_HAS_WON + "Blue scores 5").match == judged(BLUE_HAS_WON + "Blue score").match


def test_a_fact_chooses_among_the_moves_of_a_gap():
    assert judged(PENG + "Red refill (forward 3)").match.entry(1).move.card == "refill3"


def test_a_price_rests_on_the_box_and_a_score_does_not():
    price, score = (BLUE_HAS_WON + each for each in ("Blue scores\nGreen buys 1+ for 3", "Blue scores 8"))
    assert eventcore.validate(price.encode()).findings[0].depends_on == ("components",)
    assert eventcore.validate(score.encode()).verdict == "illegal"


@pytest.mark.parametrize(
    "rows",
    [
        'Round,Red,Blue,Green\n1,2,4,"5, score"',
        'Green,Red,Blue,Round\n"5, score",2,4,1',
        'Round,Red,Blue,Green\n1.0,2.0,4.0,"5.0, score"',
        'Round,Red,Blue,Green\n#N/A,2,4,"5, score"',
        'Round,Red,Blue,Green,Notes\n1,2,4,"5, score",#REF!',
        "Move,Turn,Player\n2,1,Red\n4,#N/A,Blue\n5,3,Green\nscore,4,Green",
        "#N/A,Red,2\n2,Blue,4.0\n#VALUE!,Green,5\n4,Green,score",
    ],
)
def test_a_sheet_reads_the_same_in_any_order_and_with_an_error_where_no_move_was_due(rows):
    moves = [each.move for each in judged(SHOW + rows).match.entries(after=0)]
    assert moves == [Perform("2"), Perform("4"), Perform("5"), Score()]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (SHOW, ["Red;Blue;Green;Winner;Notes", "2;4;5 score;Green;check this", "1;5;3;Red;winner again"]),
        (PENG, ["Player;Card;From;To;Notes", "Red;3;0;3;check this", "Blue;pop Red;;;", "Red;2;3;5;result?"]),
    ],
)
def test_every_order_of_the_columns_gives_the_same_fault(header, rows):
    outcomes = set()
    for order in permutations(range(5)):
        report = judged(header + "\n".join(";".join(row.split(";")[at] for at in order) for row in rows))
        outcomes.add((report.verdict, *(each.message for each in report.findings)))
    assert [each[0] for each in outcomes] == ["illegal"]


@pytest.mark.parametrize(
    "rows",
    ["Round,Red,Blue,Green\n1,#N/A,4,5", "Player,Move\n#REF!,4\nBlue,4", "1,Red,2\n2,Blue,#NAME?\n3,Green,5"],
)
def test_an_error_in_place_of_a_move_or_a_name_is_unreadable(rows):
    [finding] = judged(SHOW + rows).findings
    assert (finding.verdict, finding.line) == ("unreadable", 5)


def test_a_formula_without_a_saved_value_is_unreadable():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["game", "peng"], ["players", "Red", "Blue"], ["Round", "Red", "Blue"], [1, "=1+2", 4]):
        book.active.append(row)
    book.save(file)
    assert b"<f>1+2</f>" in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")
    [finding] = validate(file.getvalue()).findings
    assert (finding.line, finding.message[:55]) == (
        4,
        "A cell holds an error, or a formula without a saved val",
    )


def told(match):
    """The game in sentences. Each fact stands in braces, with a bar and a false value after it."""
    for entry in match.entries(after=0):
        name, move, n = match.names[entry.seat], entry.move, entry.n
        was, now = (match.at(each).standings()[name] for each in (n - 1, n))
        if isinstance(move, Pop):
            yield f"{name} pops {'nobody' if move.target is None else match.names[move.target]}"
        elif match.game.id == "peng":
            start, end = (
                f"{{{each['space']}|{'29' if each['space'] != '29' else '1'}}}" for each in (was, now)
            )
            ways = {"Advanced": "{forward|back} ", "WalkedBack": "{back|forward} "}
            way = ways.get(type(entry.events[0]).__name__, "")
            yield f"{name} plays a {move.card} and moves {way}from {start} to {end}"
        elif isinstance(move, Score):
            gain, other = now["points"] - was["points"], match.names[entry.seat - 1]
            yield f"{{{name}|{other}}} wins the round"
            yield f"{name} scores {{{gain}|{gain + 1}}}"
        elif isinstance(move, Recruit):
            yield f"{name} buys a {move.card} for {{{entry.events[0].paid}|{entry.events[0].paid - 1}}} coins"
        else:
            words = {Perform: "plays a {}", Remove: "removes a {}", Step: "buys a point for {{5|4}} coins"}
            yield f"{name} {words.get(type(move), 'passes').format(getattr(move, 'card', ''))}"
        yield from (
            f"{name} reveals {each.card}" for each in entry.events if type(each).__name__ == "Revealed"
        )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_no_false_fact_leaves_a_record_or_its_transcript_consistent(game, seed):
    match = random_game(game, 3, str(seed), moves=36)
    parts = re.split(r"\{(\w+)\|(\w+)\}", "\n".join(told(match)))

    def verdicts(false):
        text = "".join(
            part for at, part in enumerate(parts) if at % 3 == 0 or (at % 3 == 2) == (at // 3 == false)
        )
        record = f"game: {game}\nplayers: {', '.join(match.players)}\n{text}"
        return judged(record).ok, judged(transcribe(f"{match.game.title}\n{text}".encode()).text).ok

    assert verdicts(None) == (True, True)
    for false in Random(seed).sample(range(len(parts) // 3), 5):
        assert verdicts(false) == (False, False), parts[3 * false : 3 * false + 3]
