"""A game's own file format, on Pig with a line a move: the seat, and then its roll or "hold"."""

import gzip

import pytest
from msgspec.structs import replace

from eventcore import Match, to_format, to_record, validate, validate_all
from eventcore.game import Format, Step, Transcript, UnreadableLine
from eventcore.testing import CheckFailed, check_game, registered
from tests.games.small import pig
from tests.support import REPLAYS, play_on


def read(excerpt):
    players, *lines = excerpt.text.split("\n")
    steps = []
    for line, text in enumerate(lines, excerpt.line + 1):
        seat, _, word = text.partition(" ")
        if not seat.isdigit():
            return Transcript(
                players=players.split(), steps=steps, fault=UnreadableLine(line, "No seat.\x1b")
            )
        move, rolls = (pig.Hold(), None) if word == "hold" else (pig.Throw(), {int(seat): [word]})
        steps.append(Step(line, int(seat), move, reveals=rolls))
    return Transcript(players=players.split(), steps=steps)


def write(match, remarks):
    moves = (f"{entry.seat} {getattr(entry.events[0], 'pips', 'hold')}" for entry in match.entries(after=0))
    return "\n".join((" ".join(match.players), *moves)).encode()


ROLLS = Format(name="Rolls", suffix=".rolls", read=read, write=write)


@pytest.fixture
def judged(tmp_path):
    def judge(content, name="game.rolls", **how):
        (tmp_path / name).write_bytes(content)
        return list(validate_all(tmp_path / name, **how))

    with registered(replace(pig.GAME, formats=(ROLLS,))):
        yield judge


def test_a_registered_games_format_is_known_by_its_suffix(judged):
    match = play_on(Match.new("pig", ["Red", "Blue"], seed="rolls"))
    (report,) = judged(to_format(match, ".rolls"))
    assert (report.verdict, report.whole.state) == ("valid", match.state)
    assert match.version > 64


@pytest.mark.parametrize(
    ("content", "line", "rule", "moves"),
    [(b"Red Blue\n0 3\n1 4", 3, "core/turn-order", 2), (b"Red Blue\n0 3\nx", 3, "file/unreadable", 1)],
)
def test_a_finding_has_its_line_and_what_came_before_is_kept(judged, content, line, rule, moves):
    ((finding,), whole) = (report := judged(content)[0]).findings, report.whole
    assert (finding.line, finding.rule, whole.version, "\x1b" in finding.message) == (
        line,
        rule,
        moves,
        False,
    )


def test_a_set_up_that_makes_no_sense_is_unreadable(judged):
    assert "2 to 6 players" in judged(b"Red\n0 3")[0].findings[0].message


def test_a_file_that_breaks_off_says_so(judged):
    packed = gzip.compress(b"Red Blue\n" + b"0 1\n1 1\n" * 50)
    assert "cut off" in judged(packed[:-8], "game.rolls.gz")[-1].findings[0].message


def test_a_named_encoding_is_used(judged):
    (report,) = judged("\u041e\u043b\u044f Blue".encode("cp1251"), encoding="cp1251")
    assert report.whole.players[0] == "\u041e\u043b\u044f"


def test_check_game_holds_a_format_to_its_round_trip():
    check_game(replace(pig.GAME, formats=(ROLLS,)), games=1, max_moves=20)
    lossy = replace(ROLLS, write=lambda match, remarks: write(match.at(match.version // 2), remarks))
    with pytest.raises(CheckFailed, match=r"entry \d+ is lost on reading back"):
        check_game(replace(pig.GAME, formats=(lossy,)), games=1, max_moves=20)


def test_a_game_from_its_own_format_is_a_log_and_a_record_like_any_other():
    board = list(validate_all(REPLAYS / "disputes/club-night.pbn"))[1].whole
    assert validate(to_record(Match.loads(board.dumps())).encode()).verdict == "valid"
