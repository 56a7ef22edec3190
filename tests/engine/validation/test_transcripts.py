"""The tuned path for a game's own format finds what the referee would, whatever is wrong with a step."""

from random import Random

import pytest
from msgspec.structs import replace

from eventcore import Match, find_game, validate
from eventcore._base import limits
from eventcore._log.registry import registered
from eventcore._match import log_of
from eventcore._play.outcomes import outcomes_of
from eventcore._validation import transcripts
from eventcore.game import Format, Step, Transcript, UnreadableLine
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
    def judge(game, steps, players=PLAYERS, **more):
        transcript = Transcript(players=players, steps=steps, **more)
        format = Format(name="Steps", suffix=".steps", read=lambda _: transcript, write=lambda *_: b"")
        (tmp_path / "game.steps").write_text("Only the suffix is read.")
        with registered(replace(game, id="stepped", formats=(format,))):
            return validate(tmp_path / "game.steps")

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
def test_the_tuned_path_changes_nothing(game, damage, judged, monkeypatch):
    sound = list(steps_of(play_on(Match.new(GAMES[game], PLAYERS, seed="steps"), 7)))
    rng = Random(f"{game} {damage}")

    def outcome(steps):
        report = judged(GAMES[game], steps)
        log = report.whole and (report.whole.dumps(), log_of(report.whole).position)
        return report.verdict, report.findings, report.notes, log

    damaged = [
        [*sound[:n], DAMAGE[damage](sound[n], rng.choice(sound[1:])), *sound[n + 1 :]] for n in (0, 1, 2)
    ]
    tuned = list(map(outcome, damaged))
    monkeypatch.setattr(transcripts, "accept_plain", lambda log, steps: log)
    assert list(map(outcome, damaged)) == tuned
    assert damage != "none" or {each[1] for each in tuned} == {()}


def test_a_hand_that_is_spread_unseen_is_left_to_the_referee(judged):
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
