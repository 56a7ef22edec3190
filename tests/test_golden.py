"""What a release wrote, every later one must read. These files and their answers are never regenerated."""

import hashlib
import json

import pytest

from eventcore import Match, validate
from tests.support import REPLAYS, ROOT, lines_of

GOLDEN = {
    name: answer
    for path in sorted(ROOT.glob("tests/released/*/golden.json"))
    for name, answer in json.loads(path.read_text(encoding="utf-8")).items()
}
SEEDED = [name for name in GOLDEN if name.endswith(".jsonl") and GOLDEN[name]["verdict"] == "valid"]


def test_every_golden_file_has_its_answers():
    assert sorted(path.name for path in (REPLAYS / "golden").iterdir()) == sorted(GOLDEN)


@pytest.mark.parametrize("name", GOLDEN)
def test_a_golden_file_is_unchanged_and_opens_whole(name):
    path, answer = REPLAYS / "golden" / name, GOLDEN[name]
    assert hashlib.sha256(path.read_bytes()).hexdigest() == answer["sha256"]
    report = validate(path)
    assert report.verdict == answer["verdict"]
    assert [[each.line, each.rule, each.excused] for each in report.findings] == answer["findings"]
    for match in (report.match, Match.load(path), Match.load(path, verify=False)):
        assert match.entry(match.version).hash == answer["last_hash"]
        assert (list(match.winners), match.standings()) == (answer["winners"], answer["standings"])


@pytest.mark.parametrize("name", SEEDED)
def test_the_same_seed_and_moves_still_give_the_same_bytes(name):
    golden = Match.load(REPLAYS / "golden" / name)
    setup = {key: lines_of(golden)[0][key] for key in ("seed", "options", "components", "entropy", "meta")}
    match = Match.new(golden.game, golden.players, **setup)
    for entry in golden.entries(after=0):
        if ruling := entry.ruling:
            target = ruling.entry if ruling.winner is None else golden.names[ruling.winner]
            match = match.with_ruling(ruling.kind, target, by=ruling.by, reason=ruling.reason)
        else:
            match = match.play(
                match.players[entry.seat], entry.move, request_id=entry.request_id, time=entry.time
            )
    assert match.dumps() == (REPLAYS / "golden" / name).read_bytes()
