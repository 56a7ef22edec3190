"""A log that was changed or cut gets the right verdict, at the right line."""

import gzip

import pytest

from eventcore import InvalidLog, Match, validate
from tests.support import GAMES, as_bytes, lines_of, random_game, rehashed

MOVES = 12


@pytest.fixture(params=GAMES)
def match(request):
    return random_game(request.param, moves=MOVES)


@pytest.fixture
def lines(match):
    return lines_of(match)


def first_fault(data):
    report = validate(data)
    return report.verdict, report.findings[0].line, report.findings[0].rule


def test_a_dropped_line_is_found_at_its_line(lines):
    for at in range(1, len(lines) - 1):
        report = validate(as_bytes(lines[:at] + lines[at + 1 :]))
        assert (report.verdict, [finding.line for finding in report.findings]) == ("tampered", [at + 1])


def test_a_repeated_line_is_found_at_its_line(lines):
    for at in range(1, len(lines) + 1):
        assert first_fault(as_bytes(lines[:at] + lines[at - 1 :]))[:2] == ("tampered", at + 1)


def test_swapped_lines_are_found_at_the_first(lines):
    for at in range(1, len(lines) - 1):
        swapped = [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]
        assert first_fault(as_bytes(swapped)) == ("tampered", at + 1, "log/number")


def test_an_edited_line_is_found_at_its_line_and_the_game_before_it_is_kept(match, lines):
    for at in range(len(lines)):
        edit = {"time": "noon"} if at else {"meta": {"table": 2}}
        report = validate(as_bytes([*lines[:at], lines[at] | edit, *lines[at + 1 :]]))
        assert [(f.verdict, f.line, f.rule) for f in report.findings] == [("tampered", at + 1, "log/hash")]
        assert report.match == (match.at(at - 2) if at > 1 else None)


def test_a_line_dropped_and_the_rest_renumbered_is_found(lines):
    del lines[5]
    lines[1:] = [entry | {"n": n} for n, entry in enumerate(lines[1:])]
    assert first_fault(as_bytes(lines)) == ("tampered", 6, "log/hash")


def test_a_forged_draw_is_found_after_rehashing(lines):
    draws = [(at, e) for at, line in enumerate(lines[1:], 2) for e in line["events"] if e["type"] == "drew"]
    at, draw = draws[-1]
    draw["card"] = "1" if draw["card"] != "1" else "2"
    assert first_fault(rehashed(lines)) == ("tampered", at, "log/draw")


def test_another_seed_is_found_after_rehashing(lines):
    lines[0]["seed"] = "another"
    assert first_fault(rehashed(lines)) == ("tampered", 2, "log/draw")


@pytest.mark.parametrize("forge", [lambda e: [*e, {"type": "won", "seat": 0}], lambda e: e[:-1]])
def test_a_forged_consequence_is_found_after_rehashing(lines, forge):
    lines[6]["events"] = forge(lines[6]["events"])
    assert first_fault(rehashed(lines)) == ("illegal", 7, "core/events")


def test_an_event_that_names_no_real_card_is_not_kept_behind_an_illegal_one(lines):
    lines[6]["events"] = [{"type": "won", "seat": 0}, {"type": "drew", "seat": 0, "card": "joker"}]
    report = validate(rehashed(lines))
    assert "There is no card 'joker'" in report.findings[-1].message
    assert report.whole.view(None).version == 4


def test_a_torn_last_line_is_unreadable_and_the_whole_moves_are_kept(match):
    log, whole = match.dumps(), match.at(MOVES - 1)
    for end in range(len(whole.dumps()) + 1, len(log) - 1):
        report = validate(log[:end])
        assert (report.verdict, report.findings[0].line, report.match) == ("unreadable", MOVES + 2, whole)
    for verify in (True, False):
        with pytest.raises(InvalidLog, match="torn"):
            Match.loads(log[:-9], verify=verify)


def test_a_cut_gzip_keeps_the_whole_moves(match):
    report = validate(gzip.compress(match.dumps())[:-40])
    assert report.verdict == "unreadable"
    assert 0 < report.match.version < MOVES
    assert report.match == match.at(report.match.version)


def test_a_header_alone_is_unreadable(lines):
    assert first_fault(as_bytes(lines[:1]))[:2] == ("unreadable", 1)


@pytest.mark.parametrize(
    ("at", "members"),
    [
        (0, {"format": "eventcore/2"}),
        (0, {"revision": 99}),
        (0, {"signature": "x"}),
        (5, {"vote": "yes"}),
        (5, {"move": {"type": "fly"}}),
        (5, {"events": [{"type": "flew"}]}),
        (5, {"ruling": {"type": "fine", "by": "Judge", "reason": ""}}),
    ],
    ids=str,
)
def test_what_a_newer_release_wrote_is_unreadable_and_says_to_upgrade(lines, at, members):
    lines[at] |= members
    [finding] = validate(rehashed(lines)).findings
    assert (finding.verdict, finding.line) == ("unreadable", at + 1)
    assert "upgrade" in finding.message.lower()


def test_an_entry_of_no_known_kind_says_to_upgrade(lines):
    [finding] = validate(rehashed([*lines, {"n": MOVES + 1, "events": []}])).findings
    assert (finding.verdict, "upgrade" in finding.message) == ("unreadable", True)


def test_the_highest_verdict_wins_and_all_findings_are_listed(lines):
    lines[4]["events"].pop()
    illegal = rehashed(lines) + b"rubbish\n"
    tampered = illegal.replace(b'{"n":8,', b'{"n":8,"time":"noon",')
    assert validate(illegal).verdict == "illegal"
    report = validate(tampered)
    assert report.verdict == "tampered"
    found = [(finding.line, finding.verdict) for finding in report.findings]
    assert found == [(5, "illegal"), (10, "tampered"), (MOVES + 3, "unreadable")]


def test_rubbish_does_not_hide_tampering_after_it(lines):
    lines[9]["time"] = "noon"
    assert validate(as_bytes(lines[:4]) + b"rubbish\n" + as_bytes(lines[4:])).verdict == "tampered"
