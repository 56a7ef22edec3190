"""What a release wrote, every later one must read. These files and their answers are never regenerated."""

import hashlib
import json
import os
from functools import reduce
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from eventcore import Match, RulingKind, log_schema, read_components, validate
from eventcore.testing import registered
from tests.engine.game.test_fields import MARKET
from tests.games import pry
from tests.games.poker_hands import holdem
from tests.games.small import avalon
from tests.support import REPLAYS, ROOT, lines_of, rehashed

GOLDEN = {
    name: answer
    for path in sorted(ROOT.glob("tests/released/*/golden.json"))
    for name, answer in json.loads(path.read_text(encoding="utf-8")).items()
}
LOGS = [name for name in GOLDEN if name.endswith(".jsonl")]
SEEDED = [
    name for name in LOGS if json.loads((REPLAYS / "golden" / name).read_bytes().splitlines()[0])["seed"]
]
PEEK = ROOT / "tests/released/2/peek.jsonl"


def test_every_golden_file_has_its_answers():
    assert sorted(path.name for path in (REPLAYS / "golden").iterdir()) == sorted(GOLDEN)


def last_hash(match, *, of_a_record):
    """The answer for a record is the hash of its play, without the marks of what the record leaves open.

    A record that names no revision is read under the newest, and its answer was taken under the first.
    """
    if not of_a_record:
        return match.entry(match.version).hash
    lines = [{k: v for k, v in line.items() if k not in ("assumed", "typed")} for line in lines_of(match)]
    lines[0]["revision"] = 1
    return json.loads(rehashed(lines).splitlines()[-1])["hash"]


@pytest.mark.parametrize("name", GOLDEN)
def test_a_golden_file_is_unchanged_and_opens_whole(name):
    path, answer = REPLAYS / "golden" / name, GOLDEN[name]
    assert hashlib.sha256(path.read_bytes()).hexdigest() == answer["sha256"]
    report = validate(path)
    assert report.verdict == answer["verdict"]
    assert [[each.line, each.rule, each.excused] for each in report.findings] == answer["findings"]
    for match in (report.match, Match.load(path), Match.load(path, verify=False)):
        assert last_hash(match, of_a_record=".jsonl" not in name) == answer["last_hash"]
        assert (list(match.winners), match.standings()) == (answer["winners"], answer["standings"])


def played_again(match, entry):
    stamp = {"request_id": entry.request_id, "time": entry.time, "signature": entry.signature}
    if ruling := entry.ruling:
        winners = [match.names[seat] for seat in ruling.awarded]
        target = match.names[ruling.seat] if ruling.facts else winners or ruling.revision or ruling.entry
        return match.with_ruling(
            ruling.kind, target, facts=ruling.facts, by=ruling.by, reason=ruling.reason, **stamp
        )
    if entry.leaves:
        return match.resign(match.players[entry.seat], by=entry.by, **stamp)
    return match.play(match.players[entry.seat], entry.move, by=entry.by, **stamp)


@pytest.mark.parametrize("name", SEEDED)
def test_the_same_seed_and_moves_still_give_the_same_bytes(name, monkeypatch):
    golden = Match.load(REPLAYS / "golden" / name)
    setup = {key: lines_of(golden)[0][key] for key in ("seed", "options", "components", "entropy", "meta")}
    match = Match.new(golden.at(0).game, golden.players, position=golden.position, keys=golden.keys, **setup)
    fresh = (entry.seed for entry in golden.entries() if entry.seed)
    monkeypatch.setattr(os, "urandom", lambda size: bytes.fromhex(next(fresh)))
    match = reduce(played_again, golden.entries(after=0), match)
    assert match.dumps() == (REPLAYS / "golden" / name).read_bytes()


@pytest.mark.parametrize("name", LOGS)
def test_a_golden_log_fits_the_schema_and_saves_to_the_same_bytes(name):
    match = Match.load(REPLAYS / "golden" / name)
    assert match.dumps() == (REPLAYS / "golden" / name).read_bytes()
    validators = {game: Draft202012Validator(log_schema(game)) for game in (match.at(0).game, match.game)}
    for n, line in enumerate(lines_of(match), -1):
        assert validators[match.at(max(n, 0)).game].is_valid(line)


def test_a_peek_that_was_noted_opens_whole():
    """None of the games that come with eventcore has a peek."""
    with registered(pry.GAME):
        match = Match.load(PEEK)
        assert match.dumps() == PEEK.read_bytes()
        assert match.entry(2).as_noted.outcomes[0].peek


@pytest.mark.parametrize(
    ("game", "winners"),
    [(avalon.GAME, ("Red", "Blue", "Green")), (holdem.GAME, ("Blue",)), (MARKET, ())],
    ids=["a secret audience", "open moves", "enums and structs"],
)
def test_a_log_a_view_and_a_record_open_whole_with_what_only_other_games_have(game, winners):
    log, view, record = (
        ROOT / f"tests/released/5/{game.id}{end}" for end in (".jsonl", "-as-blue.jsonl", ".txt")
    )
    with registered(game):
        assert [validate(path).verdict for path in (log, view, record)] == ["valid", "consistent", "valid"]
        match = Match.load(log)
        assert (match.over, match.winners, match.dumps()) == (True, winners, log.read_bytes())
        assert match.view("Blue").dumps() == Match.load(view).dumps() == view.read_bytes()
        assert Match.load(record).state == match.state


@pytest.mark.parametrize("suffix", [".jsonl", ".txt"])
@pytest.mark.parametrize(
    ("mark", "verdict", "rule"),
    [
        ("misstated", "illegal", "core/result"),
        ("doubted", "undecided", "core/result"),
        ("reorderable", "undecided", "core/turn-order"),
    ],
)
def test_a_copy_of_a_record_keeps_the_verdict_that_its_meta_notes(mark, verdict, rule, suffix):
    report = validate(ROOT / f"tests/released/5/{mark}{suffix}")
    assert [(each.verdict, each.rule) for each in report.findings] == [(verdict, rule)]
    assert report.whole.dumps() == (ROOT / f"tests/released/5/{mark}.jsonl").read_bytes()


@pytest.mark.parametrize(("game", "log"), [("peng", "peng-4"), ("talent-show", "talent-show-olaf")])
def test_a_released_components_file_gives_the_box_that_it_gave(game, log):
    box = read_components(ROOT / f"tests/released/1/{game}-components.toml")
    golden = Match.load(REPLAYS / f"golden/{log}.jsonl")
    assert Match.new(game, golden.players, components=box).components == golden.components


def members(value):
    """The names in a JSON value, at any depth, and what each `type` is."""
    if isinstance(value, dict):
        yield from value
        yield from [f"type {value['type']}"] if "type" in value else []
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from members(each)


def properties(schema):
    """The names of the members that a JSON Schema describes, at any depth."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    for each in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from properties(each)


def test_the_golden_logs_use_every_member_of_the_format():
    """So a change that adds a member has to add a golden log."""
    paths = [PEEK, *(REPLAYS / "golden" / name for name in LOGS)]
    used = {*members([json.loads(line) for path in paths for line in path.read_bytes().splitlines()])}
    lines = log_schema(pry.GAME)["$defs"]
    needed = {*properties([lines["header"], lines["entry"]])}
    assert {"commitment", "key", "fact", "reason", "misdrawn", "peek", "cards"} < needed
    assert not (needed | {f"type {kind}" for kind in get_args(RulingKind)}) - used
