import multiprocessing
import re
import subprocess
import sys

import pytest

from eventcore import InvalidLog, Match
from eventcore._infer.deduction import Possible, possible_cards, solver
from eventcore._match import log_of
from eventcore.game import Pile
from eventcore.testing import registered
from tests.engine.validation.deduction.long_games import long_peng, long_talent_show, record_of
from tests.games.small import sealed_bids
from tests.stand_ins import validate
from tests.support import GAMES, ROOT, random_game

CASES = ROOT / "tests" / "cases"
LAST_RESORT = "game: peng\nplayers: Red, Blue, Green\noptions: idle_pop=last_resort\n"
# Lines 4 to 6. Three hands of nothing but pop cards would take nine, and there are eight.
NINE_POPS = LAST_RESORT + "Red pop\nBlue pop\nGreen pop\n"
# Green plays a card whose copies were all just shuffled into the deck, at line 78.
AFTER_RESHUFFLE = "\n".join((CASES / "peng/unseen-deduced-3.txt").read_text().split("\n")[:78]) + "\n"


def judged(record):
    return validate(record.encode())


def faults(record):
    return [(finding.line, finding.rule, finding.excused) for finding in judged(record).findings]


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT, check=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seen", [0, 0.3, 0.8])
def test_an_honest_game_with_draws_hidden_is_consistent(game, seen):
    for seed in range(6):
        report = validate(record_of(random_game(game, 2 + seed % 3, str(seed)), seen, seed))
        assert (report.verdict, report.checked) == ("consistent", ("rules", "deduction"))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("viewer", ["Blue", None])
def test_an_honest_view_is_consistent(game, viewer):
    report = validate(random_game(game, 4).view(viewer).dumps())
    assert (report.verdict, report.checked) == ("consistent", ("rules", "deduction"))


def test_a_long_honest_game_is_deduced_to_its_end():
    for match in (long_peng(600, idle_pop="last_resort"), long_talent_show(600)):
        report = validate(record_of(match, 0.1))
        assert (report.verdict, report.checked) == ("consistent", ("rules", "deduction"))


def test_a_card_that_was_just_shuffled_away_cannot_be_played():
    with pytest.raises(InvalidLog, match="line 78: illegal"):
        Match.loads(AFTER_RESHUFFLE, components="stand-in")
    report = judged(AFTER_RESHUFFLE)
    (finding,) = report.findings
    assert (finding.line, finding.rule, finding.player, finding.can_stand) == (
        78,
        "peng/hand",
        "Green",
        False,
    )
    assert "'refill3' had 2 copies in the discard pile (lines 34 and 74)" in finding.message
    assert "the discard pile becomes the deck (line 76)" in finding.message
    assert report.match.version == finding.entry - 1 == report.whole.version - 1
    assert report.checked == ()


def test_a_log_without_a_seed_and_its_view_are_deduced_too():
    match = judged(AFTER_RESHUFFLE).whole
    for log in (match, match.view("Green")):
        (finding,) = validate(log.dumps()).findings
        assert (finding.line, finding.rule) == (match.version + 2, "peng/hand")


def test_later_faults_go_and_unreadable_lines_stay():
    record = AFTER_RESHUFFLE + "Green 1 to 1\nPurple 3\n"
    assert faults(record) == [(78, "peng/hand", None), (80, "file/unreadable", None)]


def test_a_card_that_is_not_in_the_hand_is_the_only_fault_of_a_miscounted_move():
    record = AFTER_RESHUFFLE.rsplit("\n", 2)[0] + "\nGreen refill3 to 1\n"
    assert faults(record) == [(78, "peng/hand", None)]


def test_a_move_that_lacks_its_reveal_is_still_judged():
    header = "game: talent-show\nplayers: Red, Blue\nolaf_seat: second\n"
    record = header + "check Red hand 1 2 3\nRed 5\n"
    assert faults(record) == [(5, "talent-show/hand", None), (5, "file/unreadable", None)]


# Lines 3 to 9. Blue is the first to draw after them, and Red the last.
ROUND = (
    "game: talent-show\nplayers: Red, Blue, Green\ncheck Blue hand 1 2 5\n"
    "Red 1\nBlue 5\nGreen 4\nBlue score\nGreen pass\nRed pass\n"
)


def test_a_draw_that_counting_refutes_cuts_off_the_draws_below_it():
    assert faults(ROUND + "Blue draws 2\n") == [(10, "core/draw", None)]
    assert faults(ROUND + "Red draws 1\nBlue draws 2\n") == [(10, "core/draw", None)]


def test_a_fault_that_was_taken_back_is_listed_and_play_is_judged_again():
    n = judged(AFTER_RESHUFFLE).whole.version
    rewound = AFTER_RESHUFFLE + f"ruling rewind {n - 1} by Judge: wrong card\n"
    assert faults(rewound) == [(78, "peng/hand", "taken back")]
    assert judged(rewound).verdict == "consistent"
    again = rewound + AFTER_RESHUFFLE.split("\n")[77]
    assert faults(again) == [(78, "peng/hand", "taken back"), (80, "peng/hand", None)]


def test_a_deduced_card_that_was_not_in_the_hand_cannot_be_let_stand():
    report = judged(LAST_RESORT + "check Red hand 1 2 3\nRed 4\nruling stand 1 by Judge: no harm\n")
    assert report.verdict == "illegal"
    assert "(peng/hand) cannot stand" in report.findings[-1].message


def test_what_was_taken_back_binds_nothing():
    assert faults(LAST_RESORT + "Red pop\nruling rewind 0 by Judge: again\nRed shows 1 2 3\n") == []


def test_play_goes_on_after_a_disclosure_that_cannot_be_true():
    record = NINE_POPS + "Green shows 1 2\nRed shows 1 2\n"
    assert faults(record) == [(4, "peng/idle-pop", None), (6, "peng/idle-pop", None)]
    assert judged(NINE_POPS).checked == ("rules", "deduction")


def test_letting_a_move_stand_that_shows_no_fault_is_noted():
    report = judged(NINE_POPS + "ruling stand 1 by Judge: Red held a 3\nruling note 1 by Judge: so\n")
    assert (report.verdict, report.findings) == ("consistent", ())
    assert sum(note.startswith("Entry 1 was let stand, though no fault shows") for note in report.notes) == 1


def test_a_file_without_a_usable_header_has_nothing_to_deduce():
    assert faults("game: peng\nplayers: Red\nRed 1\n") == [(2, "file/unreadable", None)]


def test_a_deduced_fault_can_be_let_stand():
    assert faults(NINE_POPS + "ruling stand 3 by Judge: no harm\n") == [(6, "peng/idle-pop", "let stand")]
    ruled = judged(NINE_POPS).whole.with_ruling("stand", 3, by="Judge")
    assert validate(ruled.dumps()).verdict == "consistent"


def test_a_move_that_was_let_stand_binds_no_later_line():
    record = LAST_RESORT + "Red pop\nRed shows 1 2\n"
    assert faults(record) == [(4, "peng/idle-pop", None)]
    assert faults(record + "ruling stand 1 by Judge: no harm\n") == [(4, "peng/idle-pop", "let stand")]


@pytest.mark.parametrize(
    ("moves", "rule"), [("Red 1\nBlue pop\n", "peng/pop-target"), ("\nBlue pop\n", "core/turn-order")]
)
def test_a_move_that_is_taken_as_played_discloses_nothing(moves, rule):
    assert faults(LAST_RESORT + moves + "Blue shows 1 2\n") == [(5, rule, None)]


def test_a_check_of_a_hand_binds_later_lines_unless_it_is_false():
    record = LAST_RESORT + "check Red hand 1 2 3\ncheck Red hand 4 5 6\nRed 4\n"
    assert faults(record) == [(5, "core/claim", None), (6, "peng/hand", None)]


def test_a_false_claim_leaves_its_move_in_the_match():
    report = judged(LAST_RESORT + "check Red hand pop pop pop\nRed pop\nRed shows 1 2\n")
    assert (report.match.version, report.match.entry(1).claims) == (1, ())


def test_a_card_given_unseen_must_have_been_the_givers():
    record = (
        "game: sealed-bids\nplayers: Red, Blue, Green\nRed draws 1 1 2\nBlue draws 3 3 3\n"
        "Red bid 1\nBlue bid 0\nGreen bid 0\nRed give ? Blue\n"
    )
    with registered(sealed_bids.GAME):
        assert faults(record + "Blue shows 2\n") == []
        assert faults(record + "Blue shows 5\n") == [(9, "core/claim", None)]
        hand = possible_cards(log_of(Match.loads(record)), Pile("hand", 0))
    assert hand == Possible(must=("1",), may=("1", "2"))


def test_a_hand_must_hold_what_a_move_disclosed():
    log = log_of(Match.loads(LAST_RESORT + "Red pop\n"))
    assert possible_cards(log, Pile("hand", 0)) == Possible(("pop", "pop"), log.position.state.cards.kinds)


def test_a_deduced_card_is_not_written_as_seen():
    assert judged(LAST_RESORT + "Red pop\n").match.standings()["Red"]["hand"] == [None, None, None]


def test_past_the_budget_the_report_says_so_and_does_not_guess(monkeypatch):
    monkeypatch.setattr(solver, "STEPS", 2_000)
    report = judged(AFTER_RESHUFFLE)
    assert (report.verdict, report.checked) == ("undecided", ("rules",))
    (finding,) = report.findings
    assert (finding.depends_on, finding.player, finding.line < 78) == (("unseen cards",), None, True)
    assert "its budget of 2,000 steps" in finding.message
    assert possible_cards(log_of(report.match), Pile("hand", 1)) is None


def test_a_fault_that_was_found_within_the_budget_is_kept(monkeypatch):
    monkeypatch.setattr(solver, "STEPS", 30_000)
    header, play = record_of(long_peng(400), 0).decode().split("\n\n")
    deal, moves = play.split("\n1. ")
    checks = "check Red hand refill1 refill1 ?\ncheck Blue hand refill1 ? ?\nruling stand 0 by Judge: no harm"
    report = judged("\n".join((header, deal, checks, re.sub(r"(?m)^\d+\. ", "", moves))))
    assert [(finding.rule, finding.excused) for finding in report.findings] == [
        ("core/claim", "let stand"),
        ("core/unknowns", None),
    ]
    assert report.checked == ("rules",)


def test_rewinds_use_up_the_budget_and_nobody_is_blamed_past_it(monkeypatch):
    monkeypatch.setattr(solver, "STEPS", 8_000)
    rewinds = "Blue 1\nruling rewind 1 by Judge\n" * 10
    report = judged(LAST_RESORT + "Red pop\ncheck Red hand 1 2 3\n" + rewinds)
    assert [(finding.line, finding.rule) for finding in report.findings] == [
        (3, "core/unknowns"),
        (5, "core/claim"),
    ]
    assert [finding.player for finding in report.findings] == [None, None]


# Unseen cards are shuffled together with seen ones, so only the solver can decide.
FOR_THE_SOLVER = "tests/cases/talent-show/unseen-deduced-1.txt"


def test_the_solver_is_loaded_only_when_counting_and_following_cannot_decide_and_is_silent():
    code = f"""
import sys
from eventcore import Match, validate
for source in (
    "tests/cases/peng/legal-4-players.txt",
    b"game: peng\\nplayers: Red, Blue\\nRed 3\\nBlue shows 1 2\\nBlue 1\\n",
    b"game: peng\\nplayers: Red, Blue\\nRed shows 1 2 3\\nRed 4\\n",
    {NINE_POPS.encode()},
    {FOR_THE_SOLVER!r},
):
    print(validate(source, components='stand-in').verdict, "highspy" in sys.modules)
"""
    assert python(code).split("\n") == [
        "valid False",
        "consistent False",
        "illegal False",
        "illegal False",
        "illegal True",
        "",
    ]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_deduction_works_in_a_worker_that_is_forked_after_it_ran():
    record = (ROOT / FOR_THE_SOLVER).read_text()
    found = faults(record)
    assert found
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(faults, (record,)).get(60) == found
