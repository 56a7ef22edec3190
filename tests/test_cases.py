"""Typed records whose answers come from a separate implementation of the rules."""

import json

import pytest

from eventcore import validate
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def position_of(match):
    return {
        "over": match.over,
        "winners": list(match.winners),
        "turn": match.turn,
        "legal_moves": sorted(map(match.format_move, match.legal_moves())),
        "standings": {
            name: {fact: sorted(v, key=str) if isinstance(v, list) else v for fact, v in facts.items()}
            for name, facts in match.standings().items()
        },
    }


def test_every_case_has_an_answer():
    assert {path.relative_to(CASES).as_posix() for path in CASES.glob("*/*.txt")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gets_its_answer(name):
    report, expected = validate(CASES / name), EXPECTED[name]
    got = {"verdict": report.verdict}
    if report.findings:
        got |= {"line": report.findings[0].line, "rule": report.findings[0].rule}
    if "position" in expected:
        got["position"] = {key: position_of(report.match)[key] for key in expected["position"]}
    assert {key: got.get(key) for key in expected} == expected
