"""An entry is of exactly one kind, and means the same to the validator and to plain replay."""

import pytest
from msgspec.structs import replace

from eventcore import IllegalMove, InvalidLog, Match, validate
from eventcore.game import Scoring
from eventcore.testing import registered
from tests.disputes import whole
from tests.games.small import pig
from tests.support import lines_of, rehashed

PENG = "game: peng\nplayers: Red, Blue, Green\n"
DEAL = "Red draws 3 4 pop\nBlue draws 1 2 5\nGreen draws 6 6 refill4\n"
SET_UP, MOVE, RULING = range(3)
NOTE = {"type": "note", "entry": 0, "by": "Judge", "reason": ""}
UNPLAYED = {"move": "3", "outcomes": []}
NOBODYS = {"move": None, "outcomes": [{"seat": 7, "secret": True, "value": "1"}]}
DREW = {"type": "drew", "seat": 0, "card": None}


@pytest.mark.parametrize(
    ("n", "members"),
    [
        (SET_UP, {"seat": 0}),
        (SET_UP, {"leaves": True}),
        (SET_UP, {"written": UNPLAYED, "events": []}),
        (MOVE, {"move": None}),
        (MOVE, {"move": {"type": "pop", "target": 7}}),
        (MOVE, {"move": None, "written": UNPLAYED}),
        (MOVE, {"written": UNPLAYED, "events": []}),
        (MOVE, {"ruling": NOTE}),
        (MOVE, {"leaves": True}),
        (MOVE, {"as_noted": NOBODYS}),
        (MOVE, {"by": ""}),
        (RULING, {"events": [DREW]}),
        (RULING, {"leaves": True}),
    ],
)
def test_an_entry_of_no_kind_or_of_two_is_unreadable_at_its_line(n, members):
    *before, last = lines_of(whole(PENG + "Red 3\nruling note 0 by Judge\n"))[: n + 2]
    data = rehashed([*before, {key: value for key, value in (last | members).items() if value is not None}])
    assert [(each.line, each.rule) for each in validate(data).findings] == [(n + 2, "file/unreadable")]
    with pytest.raises(InvalidLog) as raised:
        Match.loads(data, verify=False)
    assert [each.line for each in raised.value.findings] == [n + 2]


def test_plain_replay_names_the_first_entry_whose_events_cannot_happen():
    lines = lines_of(whole(PENG + DEAL + "Red 3\nBlue 1\nGreen 6\n"))
    lines[2]["events"] = lines[3]["events"][:1] * 2
    with pytest.raises(InvalidLog) as raised:
        Match.loads(rehashed(lines), verify=False)
    assert [each.line for each in raised.value.findings] == [3]


def test_plain_replay_knows_who_has_left():
    match = Match.loads(whole(PENG + "Blue leaves\nGreen leaves\n").dumps(), verify=False)
    assert (match.left, match.winners) == (("Blue", "Green"), ("Red",))


@pytest.mark.parametrize(
    ("lines", "followed"),
    [
        ("Red 3\nruling set Red space 9 by Judge\nruling note 1 by Judge\n", True),
        ("Red 3\nRed shows 5\ncheck Red space 3\n", True),
        ("Red 3\nBlue ?\nGreen 2\n", True),
        ("Red 3\nRed shows 1\nRed shows 2 2 2 2\n", True),
        ("Red 3\nRed draws 5 4\n", False),
    ],
)
def test_every_way_to_replay_reaches_the_state_that_the_validator_does(lines, followed):
    match = whole(PENG + lines)
    replayed = Match.loads(match.dumps(), verify=False)
    assert [replayed.at(n).state for n in range(match.version + 1)] == [
        match.at(n).state for n in range(match.version + 1)
    ]
    assert replayed.state.cards.followed == followed


def test_a_rewind_does_not_give_the_same_chance_again():
    def rolls(match, count):
        for _ in range(count):
            match = match.play(match.turn, "roll")
        return match, [entry.events[0].pips for entry in match.entries(after=match.version - count)]

    match, first = rolls(Match.new(pig.GAME, ["Red", "Blue"], seed="dice"), 8)
    _, again = rolls(match.with_ruling("rewind", 0, by="Judge"), 8)
    assert again == rolls(match, 8)[1] != first


def test_a_judge_may_correct_a_finished_game_that_is_played_for_a_score():
    lines = b"game: pig\nplayers: Red, Blue\nposition Red score 99\nRed roll\nRed reveals 4\nRed hold\n"
    with registered(replace(pig.GAME, scoring=Scoring(lambda table, seat: 0, limit=1))):
        assert Match.loads(lines).over
        assert Match.loads(lines + b"ruling set Blue score 7 by Judge").standings()["Blue"]["score"] == 7


def test_partners_may_leave_until_two_are_left():
    game = replace(pig.GAME, partnerships=lambda table: ((0, 1, 2),), leave=lambda *_: (e for e in ()))
    match = Match.new(game, ["Red", "Blue", "Green"]).resign("Green")
    with pytest.raises(IllegalMove, match="only a partner would be left"):
        match.resign("Blue")
