"""How faults that only deduction finds stand beside those that counting finds, and beside rulings."""

import pytest

from eventcore._infer.deduction import play
from eventcore._infer.deduction.ledger import Holds, Merges, MovesCard, Turn
from eventcore._infer.deduction.play import Counting
from eventcore.game import Pile
from tests.disputes import record, whole
from tests.stand_ins import validate
from tests.support import lines_of, rehashed

HAND, DISTANCE, IDLE = "peng/hand", "peng/distance", "peng/idle-pop"
CLAIM, DRAW, TURN, UNREADABLE = "core/claim", "core/draw", "core/turn-order", "file/unreadable"
# Lines 4 and 5. Counting keeps nothing of a check, so only deduction knows these hands, and that the deck
# has no refill1.
CHECKS = ("check Red hand 1 2 3", "check Blue hand refill1 refill1 pop")
FALSE = "check Red space 29"


def found(data):
    return [(finding.line, finding.rule) for finding in validate(data).findings]


def ruling(text):
    return f"ruling {text} by Judge: so"


CASES = {
    "nothing after it is judged": (["Red 4", "Blue 5", "Red 1 to 9", FALSE], [(6, HAND)]),
    "nor is a card that counting refuses": (["Red 4", "Blue shows 1 1 1", "Blue 5"], [(6, HAND)]),
    "nor is a move out of turn": (["Red 4", "Red 1"], [(6, HAND)]),
    "what came before it stays": (["Red 1 to 2", "Blue 5"], [(6, DISTANCE), (7, HAND)]),
    "a claim is judged after the card": (["Red 4", FALSE], [(6, HAND)]),
    "a claim above a draw is judged after it": (["Red 1", FALSE, "Red draws refill1"], [(8, DRAW)]),
    "the move is judged before its draw": (["Red 1 to 2", "Red draws refill1"], [(6, DISTANCE), (7, DRAW)]),
    "the card is judged before its draw": (["Red 4", "Red draws refill1"], [(6, HAND)]),
    "claims are judged in order": (["Red 1", FALSE, "Blue shows 4", FALSE], [(7, CLAIM), (8, CLAIM)]),
    "a miscount is judged before a claim": (["Red 1 to 2", "Blue shows 4"], [(6, DISTANCE), (7, CLAIM)]),
    "a false check lets play go on": (
        ["Red 1", "check Blue hand 4 ? ?", "Blue refill1 to 9", "Blue draws pop", "Red 2", "Blue 5"],
        [(7, CLAIM), (8, DISTANCE), (11, HAND)],
    ),
    "a counted false check lets later claims bind": (
        ["Red 1", FALSE, "check Red hand 2 3 4", "Blue refill1", "Red 5"],
        [(7, CLAIM), (10, HAND)],
    ),
    "a deduced check is found before a counted shows": (
        ["Red 1", "check Blue hand 4 ? ?", "Red shows 1 2 3 4", "check Blue hand 5 ? ?"],
        [(7, CLAIM), (8, CLAIM)],
    ),
    "a rewind to before it resumes the judging": (
        ["Red 4", "Blue 1 to 9", ruling("rewind 0"), FALSE, "Red 1 to 2", "Blue 5"],
        [(6, HAND), (9, CLAIM), (10, DISTANCE), (11, HAND)],
    ),
    "so does a rewind that follows at once": (
        ["Red 1", "Blue 5", ruling("rewind 1"), "Blue refill1 to 9", "Blue draws pop", "Red 2", "Blue 6"],
        [(7, HAND), (9, DISTANCE), (12, HAND)],
    ),
    "a rewind to it does not": (
        ["Red 1", "Blue 5", "Red 2", ruling("rewind 2"), "Red 2 to 9", "Blue 1"],
        [(7, HAND)],
    ),
    "nor does a note": (["Red 4", ruling("note 0"), "Blue 1 to 9"], [(6, HAND)]),
    "an earlier rewind does not": (
        ["Red 1", ruling("rewind 0"), "Red 4", "Blue 1 to 9"],
        [(8, HAND)],
    ),
    "a rewind takes back what was seen": (
        ["Red 1", "Red draws 4", ruling("rewind 0"), "Red 1", "Red draws 5", "Blue refill1", "Red 4"],
        [(12, HAND)],
    ),
    "a rewind keeps what was seen before it": (
        ["Red 1", "check Red hand 2 3 4", "Blue refill1", ruling("rewind 1"), "Blue refill1", "Red 5"],
        [(11, HAND)],
    ),
    "a check that is let stand binds nothing": (["Red 1", ruling("stand 0"), "Blue 5"], []),
    "a check that is only noted still binds": (["Red 1", ruling("note 0"), "Blue 5"], [(8, HAND)]),
    "a rewind does not take back a fault on its own line": (
        ["Red 1", ruling("rewind 0"), "Blue shows 4", "Red 1 to 2"],
        [(8, CLAIM)],
    ),
    "a move that is half read after it is not judged": (["Red 4", "Red 6"], [(6, HAND)]),
    "a false check before it binds nothing": (["Red 1", FALSE, "Blue shows 4"], [(7, CLAIM), (8, CLAIM)]),
    "a draw is judged before a shows": (["Red 1", "Blue shows 4", "Red draws refill1"], [(8, DRAW)]),
    "a draw binds though its move is let stand": (
        ["Red 1 to 2", "Red draws 4", ruling("stand 1"), "Blue refill1", "Red 5"],
        [(6, DISTANCE), (10, HAND)],
    ),
    "a draw is judged before a shows that counting refutes": (
        ["Red 1", "Blue shows 1 2 3 4", "Red draws refill1"],
        [(8, DRAW)],
    ),
    "checks that are let stand still clash with each other": (
        ["Red 1", "check Red hand 2 3 4", "Blue shows pop", "check Red hand 2 3 5", ruling("stand 1")],
        [(9, CLAIM)],
    ),
    "a second halt cuts off what follows it too": (
        ["Red 4", ruling("rewind 0"), "Red 5", "Blue 1 to 9"],
        [(6, HAND), (8, HAND)],
    ),
    "and keeps what comes before it in its own move": (
        ["Red 4", ruling("rewind 0"), "Blue 5"],
        [(6, HAND), (8, TURN), (8, HAND)],
    ),
    "no rewind takes back the deal": (
        ["Red shows 4", "Red 1", ruling("rewind 0"), "Red 1 to 2"],
        [(6, CLAIM)],
    ),
    "a false result after it stays": (
        ["Red 4", "Blue resigns", "result: Blue wins"],
        [(6, HAND), (8, "core/result")],
    ),
    "a check that is let stand gives way to a card shown after it": (["Red shows 4", ruling("stand 0")], []),
    "a gap does not end the deduction": (["Red ?", "Blue 5"], [(7, HAND)]),
    "a misdraw does": (["Red 1", "Red draws 4 5", "Blue 5"], [(7, DRAW)]),
    "nor does a rewind to the misdraw resume it": (
        ["Red 1", "Red draws 4 5", "Blue 1", ruling("rewind 1"), "Blue 5"],
        [(7, DRAW)],
    ),
    "nor does a move that is half read after it": (
        ["Red 1", "Red draws 4 5", "Blue 5", "Blue reveals 3"],
        [(7, DRAW), (9, UNREADABLE)],
    ),
    "nothing is deduced after a halt that counting finds": (["Red shows 1 2 3 4", "Red 4"], [(6, CLAIM)]),
    "nor after a player leaves twice": (["Red resigns", "Red resigns", "Blue 5"], [(7, "core/game-over")]),
    "a slip after it stays": (["Red 4", "Blue 1", "Blue reveals 3"], [(6, HAND), (8, UNREADABLE)]),
    "a fault before a counted one is found": (
        ["Red 1", "Red draws refill1", "Blue shows refill1 pop 1", "Blue 5"],
        [(7, DRAW)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_faults_around_a_deduced_one(case):
    lines, findings = CASES[case]
    assert found(record(*CHECKS, *lines)) == findings


# A log keeps no slip, and has all the claims of an entry on one line.
@pytest.mark.parametrize(
    "case", ["nothing after it is judged", *(c for c in CASES if "resumes" in c or "binds" in c)]
)
def test_the_log_of_the_record_has_the_same_faults(case):
    data = record(*CHECKS, *CASES[case][0])
    ours, theirs = (
        sorted((f.entry, f.rule) for f in validate(each).findings) for each in (data, whole(data).dumps())
    )
    assert ours == theirs


def test_the_move_of_a_logs_entry_is_deduced_though_counting_refutes_its_claim():
    data = whole(record(*CHECKS, "Red 4", "Blue shows 1 2 3 4")).dumps()
    assert found(data) == [(3, HAND)]


def test_the_turn_is_judged_as_well_as_the_card():
    assert found(record(*CHECKS, "Blue 5")) == [(6, TURN), (6, HAND)]


def test_a_rewind_excuses_a_deduced_fault_and_brings_back_no_later_one():
    data = record(*CHECKS, "Red 1", "Blue 5", ruling("rewind 1"), "Blue 6", "Red 2 to 9")
    assert [(f.line, f.excused) for f in validate(data).findings] == [(7, "taken back"), (9, None)]


def test_a_rewind_is_itself_judged_with_its_claims():
    lines = ("Red 1", "Blue 5", ruling("rewind 1"), FALSE)
    assert found(record(*CHECKS, *lines)) == [(7, HAND), (9, CLAIM)]


def test_an_early_choice_of_unseen_cards_is_undone_when_a_much_later_line_needs_it(monkeypatch):
    monkeypatch.setattr(play, "_AHEAD", 1)
    monkeypatch.setattr(play, "_BEHIND", 1)
    moves = [
        line
        for played, drawn in ("12", "21", "13", "34")
        for name in ("Red", "Blue")
        for line in (f"{name} {played}", f"{name} draws {drawn}")
    ]
    for kept in ("5 6", "pop refill4"):
        report = validate(record("check Red hand 1 ? ?", *moves, f"Red shows {kept}"))
        assert (report.findings, report.checked) == ((), ("rules", "deduction"))


def test_nothing_is_called_checked_after_a_deduced_fault_that_cannot_stand():
    assert validate(record(*CHECKS, "Red 4")).checked == ()


ROUND = ("Red 5", "Blue 1", "Green 1", "Red score", "Blue pass", "Green pass")


@pytest.mark.parametrize(
    "lines",
    [
        (*ROUND[:2], "check Green hand 1 2 3", "Green 4", "Red score"),
        (*ROUND, "check Red hand 1 2 3", "Red 4"),
    ],
    ids=["last of a round", "first of a round"],
)
def test_a_deduced_fault_gets_the_rule_of_the_position_before_its_move(lines):
    data = "\n".join(["game: talent-show", "players: Red, Blue, Green", *lines]).encode()
    assert validate(data).findings[0].rule == "talent-show/hand"


@pytest.mark.parametrize("moves", [("Red 1", "Blue 5"), ("Red 4", "Blue refill1")])
def test_nothing_is_deduced_from_forged_events_or_after_them(moves):
    lines = lines_of(whole(record(*CHECKS, FALSE, *moves)))
    lines[2]["events"][0]["to"] = "9"
    assert found(rehashed(lines)) == [(2, CLAIM), (3, "core/events")]


def test_nothing_is_deduced_from_the_entries_of_a_log_after_a_false_shows():
    lines = lines_of(whole(record(*CHECKS, "Red 1", "Red shows 2", "Blue 5")))
    lines[2]["claims"][0]["cards"] = ["2", "2", "2", "2"]
    assert found(rehashed(lines)) == [(3, CLAIM)]


def test_a_false_check_is_kept_beside_a_deduced_shows_on_the_same_line_of_a_log():
    data = whole(record(*CHECKS, "Red 1", FALSE, "Blue shows 4")).dumps()
    assert found(data) == [(3, CLAIM), (3, CLAIM)]


def test_a_deduced_fault_is_kept_beside_a_later_line_of_a_log_that_is_no_entry():
    assert found(whole(record(*CHECKS, "Red 4")).dumps() + b"{\n") == [(3, HAND), (4, UNREADABLE)]


def test_a_position_that_a_judge_has_set_decides_what_a_move_discloses():
    lines = ("Red 1", ruling("set Red space start"), "Blue pop", "Blue shows 1 2")
    assert found(record(*lines, options="idle_pop=last_resort")) == [(6, IDLE)]


def test_nothing_is_deduced_from_the_claims_of_a_move_that_could_not_be_played():
    assert found(record("Red draws 1 2 3", CHECKS[1], "Red 4", "Blue shows 4")) == [(6, HAND)]


def test_a_move_after_the_end_need_not_be_clear():
    assert found(record("Red 3", ruling("abandon"), "Red 6")) == [(6, "core/game-over")]


def test_nor_need_a_log_make_sense_of_it():
    lines = lines_of(whole(record("Red 3", ruling("abandon"), "Red 6")))
    lines[-1]["written"]["move"] = "1 to nowhere"
    assert found(rehashed(lines)) == [(5, "core/game-over")]


def test_a_deduced_card_is_the_fault_though_counting_refuses_its_draw():
    assert found(record("Blue draws refill1 refill1", CHECKS[0], "Red 4", "Red draws refill1")) == [(6, HAND)]


def test_a_disclosure_is_judged_before_the_draw_and_binds_it():
    lines, options = ("check Blue hand pop pop pop", "Red pop"), "idle_pop=last_resort"
    assert found(record(*lines, "Red draws 1", "Blue pop", "Red 2", options=options)) == [(5, IDLE)]
    assert found(record(CHECKS[0].replace("3", "pop"), "Red pop", "Red draws 1", options=options)) == [
        (5, IDLE)
    ]


DECK, BAG, BOX, BIN = map(Pile, ("deck", "bag", "box", "bin"))


@pytest.mark.parametrize(
    ("step", "exact"),
    [
        (MovesCard("1", BAG, BIN), True),
        (MovesCard(None, DECK, BOX), True),
        (Holds(BAG, ("1",), 1), True),
        (Merges(BIN, BOX), True),
        (Holds(DECK, ("1",), 1), False),
        (Holds(BAG, ("1",), 1, parts=(BAG, BOX)), False),
        (MovesCard("1", BAG, DECK), False),
        (MovesCard(None, BAG, BOX), False),
        (MovesCard(None, BOX, BAG), False),
        (Merges(DECK, BIN), False),
        (Merges(BAG, BIN), False),
    ],
)
def test_counting_is_trusted_only_while_one_stock_gives_unseen_cards_to_hands_that_keep_them(step, exact):
    counting = Counting()
    counting.watch(Turn(0, None, (MovesCard(None, DECK, BAG), step)))
    assert counting.exact == exact
