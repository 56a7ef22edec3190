"""Typed records whose answers come from a separate implementation of the rules."""

import json

import pytest
from msgspec.structs import asdict

from tests.stand_ins import validate
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def position_of(match):
    return {
        "players": list(match.players),
        "version": match.version,
        "over": match.over,
        "winners": list(match.winners),
        "turn": match.turn,
        "left": list(match.left),
        "legal_moves": sorted(map(match.format_move, match.legal_moves())),
        "standings": {
            name: {fact: sorted(v, key=str) if isinstance(v, list) else v for fact, v in facts.items()}
            for name, facts in match.standings().items()
        },
    }


def test_every_case_has_an_answer():
    assert {path.relative_to(CASES).as_posix() for path in CASES.glob("*/*")} == set(EXPECTED)


def as_far_as(expected, got):
    """What was got, cut down to the members that the answer has."""
    if isinstance(expected, dict) and isinstance(got, dict):
        return {key: as_far_as(value, got.get(key)) for key, value in expected.items()}
    return got


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gets_its_answer(name):
    report, expected = validate(CASES / name), EXPECTED[name]
    said = " ".join((*(finding.message for finding in report.findings), *report.notes))
    got = {
        **(asdict(report.findings[0]) if report.findings else {}),
        "verdict": report.verdict,
        "lines": [finding.line for finding in report.findings],
        "says": [text for text in expected.get("says", ()) if text in said],
        "position": report.match and position_of(report.match),
    }
    assert as_far_as(expected, got) == expected
