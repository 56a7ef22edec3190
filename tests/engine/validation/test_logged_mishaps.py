"""The log of a record with a gap or a misdraw is judged as the record was, and its events are checked."""

import pytest

from eventcore import Match, register
from tests.engine.validation.short import OLAF, PENG, SHOW, judged
from tests.games import sealed_bids
from tests.stand_ins import validate
from tests.support import lines_of, rehashed

register(sealed_bids.GAME)

BIDS = "game: sealed-bids | players: Red, Blue | "


def found(source):
    return [(each.entry, each.rule, each.player) for each in validate(source).findings]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (PENG + "Red 3 | Red draws none | Blue 1", [(1, "core/draw", "Red")]),
        (PENG + "Red 3 | Red draws 5 6 | Blue 1 | Blue draws 2", [(1, "core/draw", "Red")]),
        (PENG + "Red draws 1 2 none | Blue draws 4 | Red 1", [(0, "core/draw", "Red")]),
        (PENG + "Red draws 1 2 3 4 | Blue draws 4 | Red 1", [(0, "core/draw", "Red")]),
        (PENG + "Red ? | Red draws 4 | Blue 1", []),
        (OLAF + "Red ? | Blue 5 | Blue score", []),
        (OLAF + "position Red points 3 | Red ? | Olaf 9 | Blue 5", []),
        (BIDS + "Red draws 1 2 3 4 | Red bid 1 | Blue bid 2 | Blue draws none", [(0, "core/draw", "Red")]),
    ],
)
def test_the_log_and_a_view_of_it_have_the_faults_of_the_record(record, expected):
    match = judged(record).whole
    assert found(match.dumps()) == found(match.view(None).dumps()) == expected
    for n in range(match.version + 1):
        assert match.at(n).state == Match.loads(match.at(n).dumps(), verify=False).state


def with_events(match, change):
    *before, last = lines_of(match)
    return rehashed([*before, last | {"events": change(*last["events"])}])


@pytest.mark.parametrize(
    ("lines", "change"),
    [
        ("Red ?", lambda walk, draw: [walk]),
        ("Red 3", lambda walk, draw: [walk, draw | {"seat": 1}]),
        ("Red 3", lambda walk, draw: [draw, walk]),
        ("Red 3", lambda walk, draw: [walk | {"type": "refilled"}, draw]),
    ],
    ids=["no draw after a gap", "another's draw", "the draw first", "a like event of another kind"],
)
def test_a_view_must_have_the_events_that_the_rules_give(lines, change):
    view = judged(PENG + lines).whole.view(None)
    assert found(with_events(view, change)) == [(1, "core/events", None)]


def test_a_gap_that_no_move_fits_is_still_a_gap_in_the_log():
    report = judged(SHOW + "Red 1 | Blue 2 | Green 3 | Red remove ?")
    assert report.whole.entry(4).assumed
    assert [each.message for each in validate(report.whole).findings] == [
        each.message for each in report.findings
    ]
