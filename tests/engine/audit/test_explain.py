import pytest
from msgspec.structs import replace

from eventcore import AmbiguousMove, InvalidLog, Match, UnreadableMove, UsageError, to_record
from tests.disputes import ALL_GAMES, DISPUTES, OPEN_HANDS, THREE_FAULTS, played, record, whole
from tests.stand_ins import explain, validate
from tests.support import COLOURS, ROOT

GAME = OPEN_HANDS.encode()
CASES = ROOT / "tests/cases"


def readings(explanation):
    return [(each.option, each.value, each.changes) for each in explanation.readings]


def hand(explanation, player):
    return next(each for each in explanation.holdings if (each.player, each.fact) == (player, "hand"))


def test_a_legal_move_has_its_position_counting_alternatives_and_consequences():
    explanation = explain(GAME, 3)
    assert (explanation.verdict, explanation.player, explanation.move) == ("legal", "Red", "5 to 8")
    assert explanation.before.standings()["Red"]["space"] == "3"
    assert "Forward 5: 3 > 4 > 5 > 6 > 7 > 8." in explanation.workings
    assert explanation.alternatives == ("4 to 7", "pop Blue")
    assert [(each.rule, each.seen_by) for each in explanation.consequences] == [
        ("peng/distance", None),
        ("peng/draw", ("Red",)),
    ]
    assert (explanation.rules[0].source, explanation.rules[0].section) == ("printed", "Route card")
    assert (hand(explanation, "Blue").value, hand(explanation, "Blue").seen_by) == (
        ["1", "2", "3"],
        ("Blue",),
    )


def test_an_illegal_move_has_its_rule_and_the_facts_that_decided_it():
    explanation = explain(DISPUTES / "miscount.txt", 7)
    assert (explanation.verdict, explanation.rules) == ("illegal", ("peng/distance",))
    assert (explanation.facts["ends"], explanation.findings[0].line) == (("10", "s2"), 11)


def test_the_sum_of_a_round_is_shown():
    explanation = explain(CASES / "talent-show/legal-2-players.txt", 2)
    assert explanation.workings[0] == "This round so far: Red 5; Olaf 8."
    assert "talent-show/round" in explanation.rules


def test_the_set_up_and_rulings_are_explained():
    match = whole(THREE_FAULTS).with_ruling("stand", 1, by="Judge").with_ruling("rewind", 2, by="Judge")
    deal, stood, taken_back, ruling = (explain(match, n) for n in (0, 1, 3, 6))
    assert (deal.kind, deal.before, deal.rules, len(deal.holdings)) == ("set-up", None, ("peng/deal",), 3)
    assert (stood.findings[0].excused, stood.in_force) == ("let stand", True)
    assert stood.notes == ("At entry 6, Judge lets the fault at entry 1 stand.",)
    assert (taken_back.findings[0].excused, taken_back.in_force) == ("taken back", False)
    assert (ruling.kind, ruling.verdict) == ("ruling", "unjudged")
    assert "peng/distance" in ruling.notes[1]


def test_a_move_that_could_not_be_played_is_explained_and_what_follows_is_not_judged():
    text = GAME + b"Blue 6 to 11\nRed 4 to 12\n"
    stop, after = explain(text, 4), explain(text, 5)
    assert (stop.rules, stop.facts, stop.consequences) == (("peng/hand",), {"card": "6"}, ())
    assert (after.verdict, after.alternatives) == ("unjudged", ())
    with pytest.raises(UsageError, match="entry 4 has a fault"):
        explain(text, move="1")


@pytest.mark.parametrize(
    "path", sorted(CASES.glob("*/[iu][ln][ls]*.txt")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_the_fault_of_each_recorded_case_is_explained_as_validate_finds_it(path):
    for finding in validate(path).findings:
        if finding.verdict == "illegal":
            assert finding in explain(path, finding.entry).findings
            assert explain(path, finding.entry, public=True).at == finding.entry


def test_an_unseen_hand_must_hold_what_a_move_disclosed():
    text = record("Red pop", "Blue 1 to 1", options="idle_pop=last_resort")
    explanation = explain(text, move="Red pop Blue")
    assert hand(explanation, "Red").must == ("pop", "pop")
    assert hand(explanation, "Blue").must == ()


def test_deduction_refuses_a_tried_card_and_drops_it_from_the_alternatives():
    # The idle pop leaves Red with two pop cards and the 3.
    text = record("Red pop", "Red draws 3", "Blue 1 to 1", options="idle_pop=last_resort")
    explanation = explain(text, move="5 to 5")
    assert (explanation.verdict, hand(explanation, "Red").may) == ("illegal", ("3", "pop"))
    assert explanation.alternatives == ("3 to 3", "pop Blue")


def test_a_move_from_an_unseen_hand_is_only_consistent():
    assert explain(record("Red 3 to 3"), 1).verdict == "consistent"
    assert explain(record("Red shows 3", "Red 3 to 3"), 1).verdict == "legal"


def test_try_judges_a_move_in_the_place_of_the_one_that_was_made():
    assert explain(GAME, 3, move="4").text == "Red tries 4 to 7."
    assert explain(GAME, 1, move="pop Blue").rules == ("peng/safe-zone",)
    assert explain(GAME, 1, move="Blue 1").rules == ("core/turn-order", "peng/turn")
    assert explain(GAME, 1, move="1", player="Blue").player == "Blue"
    assert explain(played("peng", moves=2_000), move="pop").rules == ("core/game-over",)


@pytest.mark.parametrize("game", ALL_GAMES)
def test_try_never_discloses_a_draw_of_the_seed(game):
    match = played(game, players=2, moves=12)
    seedless = Match.loads(to_record(match))
    for n in range(match.version):
        for move in match.at(n).legal_moves()[:3]:
            tried = (replace(explain(each.at(n), move=move), before=None) for each in (match, seedless))
            assert next(tried) == next(tried)


def test_try_says_where_chance_takes_over():
    explanation = explain(Match.new("pig", COLOURS[:2], seed="1"), move="roll")
    assert (explanation.consequences, explanation.notes) == (
        (),
        ("What follows depends on chance or on a secret.",),
    )


def test_the_option_that_would_change_the_answer_is_named():
    popped = ("Red 3 to 3", "Blue pop Red")
    assert readings(explain(record(*popped, "Red refill2 to 5"), 3)) == [("refill", "moves", "legality")]
    assert readings(explain(record(*popped), move="refill2 to 3")) == [("refill", "moves", "legality")]
    assert readings(explain(DISPUTES / "reading.jsonl", 10))[-1] == ("tied_lead", "all", "consequences")
    assert readings(explain(GAME, 3)) == []


def test_an_option_can_turn_on_an_unseen_hand():
    (reading,) = explain(record("Red pop"), 1).readings
    assert reading.message == "It would be legal only if Red's hand holds nothing but pop."


def test_a_view_learns_nothing_from_findings_alternatives_or_readings():
    def texts(hand):
        return record(f"Red draws {hand}", "Blue draws 1 2 5", "Red pop", options="idle_pop=last_resort")

    honest, cheating = texts("pop pop pop"), texts("pop 3 4")
    assert (explain(honest, 1).verdict, explain(cheating, 1).verdict) == ("legal", "illegal")
    for seen in ({"viewer": "Blue"}, {"public": True}):
        for move in (None, "3", "6 to 7"):
            assert explain(honest, 1, move=move, **seen) == explain(cheating, 1, move=move, **seen)


def test_a_view_cannot_open_a_sealed_bid_by_trying_the_last():
    start = Match.new("sealed-bids", COLOURS[:2], seed="bids")
    low, high = (explain(start.play("Red", f"bid {n}"), move="bid 3", viewer="Blue") for n in (1, 5))
    assert replace(low, before=None) == replace(high, before=None)
    assert (low.player, len(low.consequences)) == ("Blue", 1)


@pytest.mark.parametrize("game", ALL_GAMES)
def test_every_entry_of_an_honest_game_is_explained_for_every_eye(game):
    match = played(game, moves=14)
    for n in range(match.version + 1):
        assert explain(match, n).verdict == "legal"
        assert explain(match, n, viewer="Blue").verdict in ("legal", "consistent")


def test_the_good_part_of_a_broken_file_is_explained_and_the_break_is_named():
    torn = played("peng", moves=5).dumps()[:-9]
    assert [each.line for each in explain(torn, 2).breaks] == [7]
    assert "withheld" in explain(torn, 2, public=True).breaks[0].message
    with pytest.raises(InvalidLog, match="line 7"):
        explain(torn, 5)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"at": 4}, UsageError),
        ({"at": -1}, UsageError),
        ({"at": 0, "move": "3"}, UsageError),
        ({"at": 5, "move": "3"}, UsageError),
        ({"at": 1, "viewer": "Nobody"}, UsageError),
        ({"at": 1, "viewer": "Red", "public": True}, UsageError),
        ({"at": 1, "move": "jump"}, UnreadableMove),
        ({"at": 3, "move": "6"}, AmbiguousMove),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(arguments, error):
    with pytest.raises(error):
        explain(GAME, **arguments)
