"""A move or an event gains a field with a default, and the logs from before stay as they are."""

import json

import pytest
from jsonschema import Draft202012Validator
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, anonymous_copy, log_schema, open_store, to_record, validate
from eventcore._log import history
from eventcore.game import Event, Move, Reducers, Roll, Seat
from eventcore.testing import registered
from tests.games.small import pig
from tests.keys import public, signed_on
from tests.support import lines_of, play_on, random_game, rehashed


class Hold(Move, frozen=True, tag="hold"):
    boast: bool = False


class Banked(Event, frozen=True, tag="banked"):
    rule = pig.HOLD
    seat: Seat
    points: int
    total: int = 0


def decide(table, seat, move):
    if move == pig.Throw():
        table = yield Roll(pig.Rolled, seat, sides=6)
    if move != pig.Throw() or not table.pot:
        yield Banked(seat, table.pot, total=table.score[seat] + table.pot)


GROWN = replace(
    pig.GAME,
    moves=(pig.Throw, Hold),
    legal_moves=lambda table, seat: [pig.Throw(), *[Hold(), Hold(True)] * bool(table.pot)],
    check=lambda table, seat, move: pig.check(table, seat, pig.Hold() if isinstance(move, Hold) else move),
    decide=decide,
    evolve=Reducers({pig.Rolled: pig.rolled, Banked: pig.banked}),
)
OLD = signed_on(Match.new(pig.GAME, ["Red", "Blue"], seed="old", keys=public("Red")), 70)
with registered(pig.GAME):
    OLD_LOGS = {
        "valid": OLD.dumps(),
        "view": OLD.view("Blue").dumps(),
        "seedless": anonymous_copy(OLD).dumps(),
        "gap": Match.loads(
            b"game: pig\nplayers: Red, Blue\nRed roll, Red reveals 4\nRed ?\nBlue roll, Blue reveals 1\n"
        ).dumps(),
    }


@pytest.fixture(autouse=True)
def grown():
    with registered(GROWN):
        yield


@pytest.mark.parametrize("verify", [True, False])
@pytest.mark.parametrize("name", OLD_LOGS)
def test_an_old_log_loads_and_saves_to_the_same_bytes(name, verify):
    match = Match.loads(OLD_LOGS[name], verify=verify)
    assert match.dumps() == OLD_LOGS[name]
    assert match.at(0).extend(match.entries(after=0)).dumps() == OLD_LOGS[name]
    assert all(map(Draft202012Validator(log_schema(GROWN)).is_valid, lines_of(match)))


def test_an_old_entry_has_the_default():
    entries = Match.loads(OLD.dumps()).entries()
    entry = next(entry for entry in entries if entry.move == Hold(boast=False))
    assert entry.events[0].total == 0 < entry.events[0].points


def test_hashes_signatures_and_receipts_hold():
    report = validate(OLD.dumps(), against=OLD_LOGS["view"])
    assert (report.verdict, report.checked[:3]) == ("valid", ("hashes", "draws", "signatures"))
    assert report.match.view("Blue").dumps() == OLD_LOGS["view"]
    assert anonymous_copy(report.match).dumps() == OLD_LOGS["seedless"]
    assert Match.loads(to_record(report.match)).state == OLD.state


def test_a_move_that_was_typed_before_still_reads():
    with registered(pig.GAME):
        record = to_record(OLD)
    assert Match.loads(record).state == OLD.state


def test_an_old_game_goes_on_with_the_field_written_out():
    match = signed_on(Match.loads(OLD.dumps()))
    assert match.dumps().startswith(OLD.dumps())
    assert b'"boast":false' in match.dumps(after=OLD.version)
    assert Match.loads(match.dumps()).dumps() == match.dumps()


def test_a_request_is_known_again_after_its_event_has_gained_a_field():
    with registered(pig.GAME):
        old = (
            Match.new("pig", ["Red", "Blue"], seed="pig")
            .play("Red", "roll")
            .play("Red", "hold", request_id="a")
        )
    store = open_store("memory://")
    store.restore("t", old.dumps())
    assert store.play("t", "Red", "hold", request_id="a").dumps() == old.dumps()


def test_writing_the_default_into_an_old_line_is_tampering():
    edited = OLD.dumps().replace(b'{"type":"hold"}', b'{"type":"hold","boast":false}', 1)
    assert validate(edited).verdict == "tampered"


@pytest.mark.parametrize("name", ["valid", "view", "seedless"])
def test_a_field_that_changes_the_game_cannot_be_left_out(name):
    def banked(table, event):
        return pig.banked(table, replace(event, points=event.points + (event.total > 0)))

    with registered(replace(GROWN, evolve=Reducers({pig.Rolled: pig.rolled, Banked: banked}))):
        assert validate(OLD_LOGS[name]).findings[0].rule == "core/events"


@pytest.mark.parametrize(("member", "verdict"), [("total", "valid"), ("points", "unreadable")])
def test_only_a_field_with_a_default_may_be_absent(member, verdict):
    lines = lines_of(random_game(GROWN, moves=10))
    del next(event for line in lines[1:] for event in line["events"] if "total" in event)[member]
    assert validate(rehashed(lines)).verdict == verdict


def test_a_field_that_is_there_is_judged_beside_one_that_is_not():
    lines = lines_of(OLD.at(20))
    next(line for line in lines[1:] if line.get("move") == {"type": "hold"})["events"][0]["total"] = 0
    lines = [
        {key: value for key, value in line.items() if key not in ("keys", "signature")} for line in lines
    ]
    assert validate(rehashed(lines)).findings[0].rule == "core/events"


def test_a_struct_inside_a_move_may_gain_one_too():
    class Style(Struct, frozen=True):
        loud: bool = False

    class Throw(Move, frozen=True, tag="roll"):
        style: Style

    game = replace(
        pig.GAME, moves=(Throw,), decide=lambda table, seat, move: pig.decide(table, seat, pig.Throw())
    )
    with registered(game):
        data = Match.new(game, ["Red", "Blue"]).play("Red", Throw(Style())).dumps()
        old = rehashed(map(json.loads, data.replace(b'"loud":false', b"").splitlines()))
        assert Match.loads(old).dumps() == old != data


def test_a_later_revision_may_gain_one_after_games_were_upgraded():
    def second(game):
        return replace(game, revision=2, earlier=(pig.GAME,), upgrade=lambda table: table)

    with registered(second(pig.GAME)):
        data = play_on(random_game(pig.GAME, moves=9).with_ruling("upgrade", 2, by="Host"), 20).dumps()
    with registered(second(GROWN)):
        assert Match.loads(data).dumps() == data
        assert validate(Match.loads(data).view(None)).ok


def test_a_long_old_log_is_not_changed_by_packing(monkeypatch):
    monkeypatch.setattr(history, "_BOOK", 1)
    data = play_on(Match.new(pig.GAME, list("ABCDEF"), seed="long"), 200).dumps()
    assert Match.loads(data).dumps() == data
