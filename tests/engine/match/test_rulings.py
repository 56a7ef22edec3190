import pytest

from eventcore import IllegalMove, InvalidLog, Match, RulingError, to_csv, to_record
from tests.disputes import OPEN_HANDS, THREE_FAULTS, played, record, whole
from tests.stand_ins import validate
from tests.support import COLOURS, play_on


def faults(report):
    return [(each.entry, each.rule, each.excused) for each in report.findings]


def next_draw(match, move):
    return match.play(match.turn, move).entry(match.version + 1).events[-1].card


def test_after_a_rewind_the_next_draws_are_fresh():
    same = 0
    for seed in range(200):
        match = Match.new("peng", COLOURS[:2], seed=str(seed))
        move = match.legal_moves()[0]
        again = match.play("Red", move).with_ruling("rewind", 0, by="Judge")
        assert again.standings() == match.standings()
        same += next_draw(again, move) == next_draw(match, move)
    # Two independent draws from this deck are the same card about one time in nine.
    assert 5 < same < 45


@pytest.mark.parametrize("game", ["peng", "talent-show", "pig"])
def test_after_a_note_the_draws_are_the_same_as_without_it(game):
    match = played(game, moves=5)
    plain, noted = play_on(match, 30), play_on(match.with_ruling("note", 3, by="Judge", reason="Slow"), 30)
    assert [e.events for e in noted.entries(after=6)] == [e.events for e in plain.entries(after=5)]
    assert validate(noted.dumps()).verdict == "valid"


def test_three_faults_that_can_stand_give_three_findings():
    report = validate(THREE_FAULTS.encode())
    assert report.verdict == "illegal"
    assert faults(report) == [
        (1, "peng/distance", None),
        (3, "peng/pop-target", None),
        (4, "core/claim", None),
    ]
    assert (report.match.version, report.whole.version) == (0, 5)


def test_faults_that_were_let_stand_stay_findings_and_no_longer_set_the_verdict():
    match, verdicts = whole(THREE_FAULTS), []
    for n in (1, 3, 4):
        match = match.with_ruling("stand", n, by="Judge")
        verdicts.append(validate(match.dumps()).verdict)
    assert verdicts == ["illegal", "illegal", "consistent"]
    for content in (
        match.dumps(),
        match.view("Red").dumps(),
        to_record(match).encode(),
        to_csv(match).encode(),
    ):
        assert [excused for *_, excused in faults(validate(content))] == ["let stand"] * 3
        assert Match.loads(content).standings()["Red"]["space"] == "6"


def test_a_rewind_lets_play_go_on_after_a_fault_that_cannot_stand():
    text = OPEN_HANDS + "Blue 6 to 11\nRed 4 to 12\n"
    assert whole(text).standings()["Red"]["space"] == "8"
    report = validate(
        f"{text}ruling rewind 3 by Judge: not in the hand\nBlue 2 to 7\nBlue draws 4\n".encode()
    )
    assert (report.verdict, faults(report)) == ("valid", [(4, "peng/hand", "taken back")])
    assert report.match.taken_back == ((4, 5),)
    assert "Entries 4-5 were taken back by the ruling at entry 6." in report.notes
    assert Match.loads(report.match.dumps(), verify=False).standings()["Blue"]["space"] == "7"


def test_a_second_rewind_can_reach_behind_the_first():
    match = play_on(played("peng", moves=6).with_ruling("rewind", 4, by="Judge"), 2)
    match = match.with_ruling("rewind", 2, by="Judge")
    assert (match.version, match.taken_back) == (10, ((3, 9),))
    assert match.standings() == match.at(2).standings()
    assert validate(play_on(match).dumps()).verdict == "valid"


@pytest.mark.parametrize(("ruling", "winners"), [(("award", "blue"), ("Blue",)), (("abandon",), ())])
def test_award_and_abandon_end_the_game_until_they_are_taken_back(ruling, winners):
    before = played("peng", moves=4)
    ended = before.with_ruling(*ruling, by="Judge", reason="Time")
    for match in (ended, Match.loads(ended.dumps()), Match.loads(to_record(ended)), ended.view(None)):
        assert (match.over, match.winners, match.turn, list(match.legal_moves())) == (True, winners, None, [])
    with pytest.raises(IllegalMove, match="core/game-over"):
        ended.play(before.turn, before.legal_moves()[0])
    assert ended.with_ruling("rewind", 4, by="Judge").turn == before.turn


@pytest.mark.parametrize(
    ("ruling", "cause"),
    [
        (("note", 99), "no entry 99"),
        (("note", -1), "no ruling"),
        (("note", None), "needs the number"),
        (("stand", 2), "no fault to let stand"),
        (("stand", 4), "cannot stand"),
        (("rewind", 4), "nothing to take back"),
        (("award", "Bleu"), "Did you mean 'Blue'"),
        (("abandon", 2), "takes no number"),
        (("overrule", 2), "no ruling"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused(ruling, cause):
    with pytest.raises(RulingError, match=cause):
        whole(OPEN_HANDS + "Blue 6 to 11\n").with_ruling(*ruling, by="Judge")


def test_a_fault_is_let_stand_once_and_not_after_it_was_taken_back():
    match = whole(THREE_FAULTS)
    with pytest.raises(RulingError, match="already"):
        match.with_ruling("stand", 1, by="Judge").with_ruling("stand", 1, by="Judge")
    with pytest.raises(RulingError, match="taken back"):
        match.with_ruling("rewind", 2, by="Judge").with_ruling("stand", 3, by="Judge")


def test_a_typed_ruling_that_makes_no_sense_is_unreadable_at_its_line():
    with pytest.raises(InvalidLog, match=r"line 5: unreadable: Entry 1 has no fault"):
        Match.loads(record("Red 3 to 3", "ruling stand 1 by Judge: why not"))
