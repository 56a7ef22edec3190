import json

from tests.support import random_game, run

MATCH = random_game(moves=5)


def test_repair_says_what_it_cut_and_then_that_nothing_is_left_to_do(tmp_path):
    (tmp_path / "g.jsonl").write_bytes(MATCH.dumps() + b'{"n":6,')
    first, second = run("repair", "g.jsonl", "--json", cwd=tmp_path), run("repair", "g.jsonl", cwd=tmp_path)
    facts = {"path": "g.jsonl", "changed": True, "version": 5, "cut_bytes": 7, "kept": "g.jsonl.torn"}
    assert (first.returncode, json.loads(first.stdout)) == (0, facts)
    assert (second.returncode, "nothing to repair" in second.stdout) == (0, True)


def test_repair_refuses_what_it_cannot_mend(tmp_path):
    (tmp_path / "g.jsonl").write_bytes(MATCH.dumps()[:40])
    codes = [run("repair", file, cwd=tmp_path).returncode for file in ("g.jsonl", "none", "sqlite:///g.db#t")]
    assert codes == [3, 3, 2]
