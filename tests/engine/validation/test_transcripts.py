"""The steps that a game reads from a format of its own, whatever is wrong with them."""

from random import Random

import pytest
from msgspec.structs import replace

from eventcore import Match, find_game, validate
from eventcore._base import limits
from eventcore._engine.outcomes import outcomes_of
from eventcore.game import Format, Step, Transcript, UnreadableLine
from eventcore.testing import registered
from tests.games import tricks
from tests.games.small import pig, sealed_bids
from tests.support import play_on

PLAYERS = ["Red", "Blue"]
GAMES = {
    "peng": find_game("peng"),
    "talent-show": find_game("talent-show"),
    "pig": pig.GAME,
    "sealed-bids": sealed_bids.GAME,
}


def steps_of(match):
    for entry in match.entries():
        told = {True: {}, False: {}}
        for each in outcomes_of(entry):
            if not each.peek:
                told[each.secret].setdefault(each.seat, []).append(each.value)
        yield Step(entry.n + 1, entry.seat, entry.move, draws=told[True], reveals=told[False])


@pytest.fixture
def judged(tmp_path):
    def judge(game, steps, players=PLAYERS, against=None, **more):
        transcript = Transcript(players=players, steps=steps, **more)
        format = Format(name="Steps", suffix=".steps", read=lambda _: transcript, write=lambda *_: b"")
        (tmp_path / "game.steps").write_text("Only the suffix is read.")
        with registered(replace(game, id="stepped", formats=(format,))):
            return validate(tmp_path / "game.steps", against=against)

    return judge


def each_card(step, change):
    return replace(step, draws={seat: change(cards) for seat, cards in step.draws.items()})


DAMAGE = {
    "none": lambda step, other: step,
    "another seat": lambda step, other: replace(step, seat=1 - (step.seat or 0)),
    "another move": lambda step, other: replace(step, move=other.move),
    "no move": lambda step, other: replace(step, move=None),
    "no seat": lambda step, other: replace(step, seat=None),
    "a second set-up": lambda step, other: Step(step.line),
    "no draws": lambda step, other: replace(step, draws=None),
    "no reveals": lambda step, other: replace(step, reveals=None),
    "a draw too many": lambda step, other: each_card(step, lambda cards: [*cards, "1"]),
    "the same card throughout": lambda step, other: each_card(step, lambda cards: ["1"] * len(cards)),
    "no such card": lambda step, other: each_card(step, lambda cards: [*cards[:-1], "99"]),
    "a reveal too many": lambda step, other: replace(step, reveals={0: ["1"]}),
    "reveals as draws": lambda step, other: replace(step, draws=step.draws | step.reveals, reveals=None),
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_step_is_found_no_sooner_than_its_line_and_the_log_agrees(game, damage, judged):
    sound = list(steps_of(play_on(Match.new(GAMES[game], PLAYERS, seed="steps"), 7)))
    rng = Random(f"{game} {damage}")
    for n in (0, 1, 2):
        report = judged(
            GAMES[game], [*sound[:n], DAMAGE[damage](sound[n], rng.choice(sound[1:])), *sound[n + 1 :]]
        )
        assert all(each.line >= sound[n].line for each in report.findings)
        assert damage != "none" or report.ok
        assert damage != "no such card" or report.ok != bool(sound[n].draws)
        if "rules" in report.checked:
            with registered(report.whole.game):
                assert validate(report.whole).verdict == report.verdict


def test_a_hand_that_is_spread_unseen_is_consistent(judged):
    steps = [Step(1), Step(2, 0, tricks.Play("c1"))]
    report = judged(tricks.GAME, steps, ["Red", "Blue", "Green"])
    assert report.verdict == "consistent"


THROW = Step(1, 0, pig.Throw(), reveals={0: ["2"]})


@pytest.mark.parametrize(
    ("steps", "fault", "lines"),
    [
        ([THROW], None, [9]),
        ([THROW, Step(2, 1, pig.Hold()), Step(3, 0, pig.Hold())], None, [2]),
        ([THROW], UnreadableLine(2, "Torn."), [2]),
    ],
    ids=["judged to its end", "halted", "cut short"],
)
def test_a_result_is_judged_only_if_the_game_was(judged, steps, fault, lines):
    report = judged(pig.GAME, steps, fault=fault, false_results=lambda state: [(9, "Not so.")])
    assert [each.line for each in report.findings] == lines


def test_a_second_set_up_is_unreadable(judged):
    assert [(each.line, each.verdict) for each in judged(pig.GAME, [THROW, Step(2)]).findings] == [
        (2, "unreadable")
    ]


def test_a_step_past_the_limit_of_entries_is_unreadable(judged, monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 64)
    report = judged(pig.GAME, [replace(THROW, line=line) for line in range(1, 140)])
    assert [each.verdict for each in report.findings] == ["unreadable"]


def test_each_card_of_a_step_must_be_left_in_the_deck(judged):
    report = judged(GAMES["peng"], [Step(1, draws={0: ["1", "1", "1"], 1: ["1", "1", "2"]})])
    assert [each.rule for each in report.findings] == ["core/draw"]


def test_a_step_with_a_blank_secret_is_never_valid(judged):
    assert judged(sealed_bids.GAME, [Step(1, 0, sealed_bids.Bid(None))]).verdict == "consistent"


def test_a_value_that_is_disclosed_must_be_told_though_nothing_else_is_unseen(judged):
    def decide(table, seat, move):
        yield sealed_bids.Opened(seat, None)

    game = replace(sealed_bids.GAME, deal=None, decide=decide)
    assert judged(game, [Step(1, 0, sealed_bids.Bid(1), reveals={0: ["1"]})]).ok
    assert judged(game, [Step(1, 0, sealed_bids.Bid(1))]).verdict == "unreadable"


def test_a_blank_secret_of_a_move_is_unseen_though_no_event_holds_it(judged):
    def decide(table, seat, move):
        yield sealed_bids.Sealed(seat, 0)

    game = replace(sealed_bids.GAME, deal=None, decide=decide)
    assert judged(game, [Step(1, 0, sealed_bids.Bid(1))]).verdict == "valid"
    assert judged(game, [Step(1, 0, sealed_bids.Bid(None))]).verdict == "consistent"


def test_the_steps_keep_their_lines(judged):
    steps = list(steps_of(play_on(Match.new("peng", PLAYERS, seed="steps"), 2)))
    other = [*steps[:2], replace(steps[2], draws={1: ["refill4"]})]
    kept = judged(GAMES["peng"], other).whole.view("Blue").dumps()
    report = judged(GAMES["peng"], steps, against=kept)
    assert [(each.line, each.verdict) for each in report.findings] == [(3, "tampered")]
