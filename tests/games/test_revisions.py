"""Pig changes its rules. pig-revision-1.jsonl was written before it did, and is never written again."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from eventcore import Match, log_schema, register, to_record, validate
from eventcore.game import Option
from eventcore.testing import check_game
from tests.games.small import pig
from tests.support import lines_of, random_game, rehashed

OLD_LOG = Path(__file__).with_name("pig-revision-1.jsonl")


def check(table, seat, move):
    if move == pig.Hold() and table.pot < 10:
        return pig.HOLD.refuse("{player} needs a pot of 10 to hold.")
    return None


def legal_moves(table, seat):
    return [move for move in (pig.Throw(), pig.Hold()) if not check(table, seat, move)]


SECOND = replace(pig.GAME, revision=2, earlier=(pig.GAME,), check=check, legal_moves=legal_moves)

HEAD_START = replace(
    pig.GAME,
    options=(Option("head_start", ("10", "0"), "What everybody has at the start.", absent="0"),),
    initial=lambda setup: pig.Table((int(setup.options["head_start"]),) * setup.players),
)


@pytest.fixture(autouse=True)
def first_revision():
    """Each test begins with the first revision, and leaves it for the tests of other files."""
    register(pig.GAME)
    yield
    register(pig.GAME)


@pytest.fixture
def revised():
    register(SECOND)


def test_a_new_match_is_played_under_the_newest_revision(revised):
    match = random_game("pig", moves=1)
    assert lines_of(match)[0]["revision"] == 2
    assert match.check(match.turn, "hold").message.endswith("needs a pot of 10 to hold.")
    assert check_game("pig", games=2).finished == 2


def test_an_old_log_loads_and_validates_under_its_own_revision(revised):
    report = validate(OLD_LOG)
    assert (report.verdict, report.match.game.revision, report.match.over) == ("valid", 1, True)
    assert Match.load(OLD_LOG).dumps() == OLD_LOG.read_bytes()
    assert validate(Match.load(OLD_LOG).view(None).dumps()).verdict == "consistent"
    assert log_schema(report.match.game)["$defs"]["header"]["properties"]["revision"] == {"const": 1}


def test_the_same_moves_are_illegal_under_the_new_revision(revised):
    header, *entries = lines_of(Match.load(OLD_LOG))
    report = validate(rehashed([header | {"revision": 2}, *entries]))
    assert (report.verdict, report.findings[0].rule) == ("illegal", "pig/hold")


def test_an_old_game_is_played_on_under_its_own_revision(revised):
    old = Match.load(OLD_LOG)
    before = next(old.at(n) for n in range(old.version) if 0 < old.at(n).state.pot < 10)
    assert validate(before.play(before.turn, "hold").dumps()).verdict == "valid"


def test_a_record_is_judged_under_the_newest_revision_unless_it_names_one(revised):
    record = to_record(Match.load(OLD_LOG))
    assert validate(record.encode()).verdict == "valid"
    assert validate(record.replace("revision: 1\n", "").encode()).verdict == "illegal"


def test_a_log_of_a_later_revision_is_unreadable_and_says_to_upgrade():
    report = validate(random_game(SECOND, moves=3).dumps())
    assert report.verdict == "unreadable"
    assert "upgrade" in report.findings[0].message.lower()


def test_an_option_that_an_old_log_lacks_means_the_old_behaviour():
    register(HEAD_START)
    old, new = Match.load(OLD_LOG), Match.new("pig", ["Red", "Blue"])
    assert (old.options, old.at(0).state.score) == ({"head_start": "0"}, (0, 0))
    assert (new.options, new.state.score) == ({"head_start": "10"}, (10, 10))
    assert old.dumps() == OLD_LOG.read_bytes()
    assert Match.loads(to_record(old)).state == old.state
