"""Logs with one thing wrong, and hashes that hold: each gets its finding, at its line."""

import io
from hashlib import sha256

import msgspec
import pytest

from eventcore import InvalidLog, Match, UsageError, validate
from eventcore._base import limits
from eventcore._judge import files
from tests.disputes import OPEN_HANDS, played, record, whole
from tests.support import as_bytes, lines_of, random_game, rehashed

NOTE = {"type": "note", "entry": 0, "by": "Judge", "reason": ""}
WRITTEN = {"move": "pop Red", "outcomes": []}
POP = {"type": "pop", "target": 0}
SEEDED = random_game("peng", 2, moves=4)
SEEDLESS = whole(OPEN_HANDS)
DREW = {"type": "drew", "seat": 0, "card": "1"}


def found(data):
    return [(f.line, f.entry, f.rule) for f in validate(data).findings]


def edited(match, n, /, **members):
    """The log up to entry `n`, which has these members. None takes one out."""
    *before, last = lines_of(match)[: n + 2]
    return rehashed([*before, {key: value for key, value in (last | members).items() if value is not None}])


def events_of(match, n):
    return lines_of(match)[n + 1]["events"]


def refusal(data):
    with pytest.raises(InvalidLog) as caught:
        Match.loads(data, verify=False)
    return [(f.line, f.entry, f.rule) for f in caught.value.findings]


def check(fact, value, seat=0):
    return {"type": "check", "seat": seat, "fact": fact, "value": value}


NO_MOVE = {"seat": None, "move": None, "events": []}
MALFORMED = {
    "a set-up with a seat": (0, {"seat": 0}),
    "a set-up with a move": (0, {"move": POP}),
    "a set-up with a ruling": (0, {"events": [], "ruling": {"type": "abandon", "by": "Judge", "reason": ""}}),
    "a set-up with a written move": (0, {"events": [], "written": WRITTEN}),
    "a set-up that is a leaving": (0, {"leaves": True}),
    "a set-up by somebody": (0, {"by": "clock"}),
    "a ruling that is a leaving": (2, NO_MOVE | {"ruling": NOTE, "leaves": True}),
    "a ruling that was noted": (2, NO_MOVE | {"ruling": NOTE, "as_noted": {"move": None, "outcomes": []}}),
    "a ruling for somebody": (2, NO_MOVE | {"ruling": NOTE, "by": "clock"}),
    "a leaving without a seat": (2, NO_MOVE | {"leaves": True}),
    "a leaving with a written move": (2, NO_MOVE | {"seat": 1, "leaves": True, "written": WRITTEN}),
    "an honest move by no name": (2, {"by": " "}),
    "a noted outcome for no seat": (
        2,
        {"as_noted": {"move": None, "outcomes": [{"seat": 2, "secret": True, "value": "1"}]}},
    ),
    "a ruling with a seat": (2, NO_MOVE | {"ruling": NOTE, "seat": 1}),
    "a ruling with a move": (2, NO_MOVE | {"ruling": NOTE, "move": POP}),
    "a ruling with a written move": (2, NO_MOVE | {"ruling": NOTE, "written": WRITTEN}),
    "a ruling with events": (2, NO_MOVE | {"ruling": NOTE, "events": [DREW]}),
    "a ruling on a later entry": (2, NO_MOVE | {"ruling": NOTE | {"entry": 2}}),
    "an award to no seat": (
        2,
        NO_MOVE | {"ruling": {"type": "award", "winner": 2, "by": "Judge", "reason": ""}},
    ),
    "an honest move with a ruling": (2, {"ruling": NOTE}),
    "an honest move that is also written": (2, {"written": WRITTEN}),
    "an honest move that is also a leaving": (2, {"leaves": True}),
    "a move without a seat": (2, {"seat": None}),
    "a seat without a move": (2, {"move": None}),
    "a written move with events": (2, {"move": None, "written": WRITTEN}),
    "a seat past the last": (2, {"seat": 2}),
    "a move that names no card": (2, {"move": {"type": "walk", "card": "9", "to": "9"}}),
    "a move that names no seat": (2, {"move": {"type": "pop", "target": 2}}),
    "an event that names no card": (2, {"events": [DREW | {"card": "9"}]}),
    "an outcome for no seat": (
        2,
        {
            "move": None,
            "events": [],
            "written": {"move": "pop Blue", "outcomes": [{"seat": 2, "secret": True, "value": "1"}]},
        },
    ),
    "a claim about no seat": (2, {"claims": [{"type": "shows", "seat": 2, "cards": []}]}),
    "a claim about no fact": (2, {"claims": [check("height", 1)]}),
    "a check of no card": (2, {"claims": [check("hand", ["9"])]}),
    "a shows of no card": (2, {"claims": [{"type": "shows", "seat": 0, "cards": ["9"]}]}),
}


@pytest.mark.parametrize("match", [SEEDED, SEEDLESS], ids=["seeded", "seedless"])
@pytest.mark.parametrize("kind", MALFORMED)
def test_a_malformed_entry_is_unreadable_and_the_game_ends_before_it(match, kind):
    n, members = MALFORMED[kind]
    data = edited(match, n, **members)
    assert found(data) == refusal(data) == [(n + 2, n, "file/unreadable")]
    assert validate(data).whole == (match.at(n - 1) if n else None)


@pytest.mark.parametrize("match", [SEEDED, SEEDLESS], ids=["seeded", "seedless"])
def test_a_move_in_place_of_the_set_up_is_unreadable(match):
    header, _, move, *_ = lines_of(match)
    assert found(rehashed([header, move | {"n": 0}])) == [(2, 0, "file/unreadable")]


def test_a_move_in_place_of_a_set_up_that_deals_nothing_is_unreadable():
    header, _, move = lines_of(Match.loads(played("pig", moves=1).dumps()))
    data = rehashed([header, move | {"n": 0}])
    assert found(data) == refusal(data) == [(2, 0, "file/unreadable")]


def test_folding_refuses_a_second_set_up():
    header, setup = lines_of(played("pig", moves=0))
    assert refusal(rehashed([header, setup, setup])) == [(3, 1, "file/unreadable")]


FORGERIES = {
    "no events": (lambda walk, draw: [], "core/events"),
    "no draw": (lambda walk, draw: [walk], "core/events"),
    "two draws": (lambda walk, draw: [walk, draw, draw], "core/events"),
    "the draw first": (lambda walk, draw: [draw, walk], "core/events"),
    "a draw for another": (lambda walk, draw: [walk, draw | {"seat": 1}], "core/events"),
    "a draw of another type": (lambda walk, draw: [walk, draw | {"type": "dealt"}], "core/events"),
    "another space": (lambda walk, draw: [walk | {"to": "29"}, draw], "core/events"),
    "another seat": (lambda walk, draw: [walk | {"seat": 1}, draw], "core/events"),
    "another type": (lambda walk, draw: [walk | {"type": "returned"}, draw], "core/events"),
    "no real card": (lambda walk, draw: [walk, draw | {"card": "9"}], "file/unreadable"),
    "no real card at the end": (lambda walk, draw: [walk, draw, draw | {"card": "9"}], "file/unreadable"),
}


@pytest.mark.parametrize("match", [SEEDED, SEEDLESS], ids=["seeded", "seedless"])
@pytest.mark.parametrize("kind", FORGERIES)
def test_forged_events_are_found(match, kind):
    forge, rule = FORGERIES[kind]
    data = edited(match, 1, events=forge(*events_of(match, 1)))
    assert found(data) == [(3, 1, rule)]
    assert validate(data).match == match.at(0)


def test_a_seeded_log_cannot_leave_a_draw_unseen():
    walk, draw = events_of(SEEDED, 1)
    assert found(edited(SEEDED, 1, events=[walk, draw | {"card": None}])) == [(3, 1, "log/draw")]


def test_a_seeded_log_cannot_leave_a_move_unseen():
    match = played("sealed-bids", moves=1)
    move, (event,) = lines_of(match)[2]["move"], events_of(match, 1)
    data = edited(match, 1, move=move | {"amount": None}, events=[event | {"amount": None}])
    assert found(data) == refusal(data) == [(3, 1, "file/unreadable")]


def test_a_logged_draw_of_a_card_that_has_run_out_is_illegal():
    match = whole(record("Red draws refill1 refill1 3", "Blue draws 1 2 4", "Red 3", "Red draws 5"))
    walk, draw = events_of(match, 1)
    assert found(edited(match, 1, events=[walk, draw | {"card": "refill1"}])) == [(3, 1, "core/draw")]


@pytest.mark.parametrize(("pips", "findings"), [(0, 1), (2, 0), (6, 0), (7, 1)])
def test_a_logged_roll_must_be_on_the_die(pips, findings):
    match = whole("game: pig\nplayers: Red, Blue\nRed roll\nRed reveals 3")
    data = edited(match, 1, events=[events_of(match, 1)[0] | {"pips": pips}])
    assert found(data) == [(3, 1, "core/draw")] * findings


BIDS = "game: sealed-bids\nplayers: Red, Blue\nRed draws 1 1 1\nRed bid 3\nBlue bid 1\n"


@pytest.mark.parametrize(("amount", "findings"), [(3, 0), (None, 0), (2, 1)])
def test_a_secret_in_an_event_is_that_of_its_move_or_is_blank(amount, findings):
    match = whole(BIDS)
    data = edited(match, 1, events=[events_of(match, 1)[0] | {"amount": amount}])
    assert found(data) == [(3, 1, "core/events")] * findings


def test_an_event_may_hold_a_secret_that_its_move_leaves_blank():
    match = whole(BIDS)
    assert found(edited(match, 1, move={"type": "bid", "amount": None})) == []


def test_a_blank_move_cannot_hide_a_card_that_is_not_in_the_hand():
    match = whole(BIDS + "Red give 1 Blue")
    move, (gave,) = lines_of(match)[4]["move"], events_of(match, 3)
    data = edited(match, 3, move=move | {"card": None}, events=[gave | {"card": "2"}])
    assert found(data) == [(5, 3, "core/draw")]


def test_a_blank_move_alone_makes_a_log_consistent_and_not_valid():
    match = whole(BIDS.replace("Red bid", "Blue draws 2 2 2\nRed bid"))
    assert validate(edited(match, 1)).verdict == "valid"
    assert validate(edited(match, 1, move={"type": "bid", "amount": None})).verdict == "consistent"


def test_an_honest_move_with_a_false_claim_is_illegal():
    data = edited(SEEDED, 2, claims=[check("space", "29")])
    assert found(data) == [(4, 2, "core/claim")]
    assert validate(data).match == SEEDED.at(1)


def test_a_fact_is_not_claimed_by_a_value_of_another_type():
    assert found(edited(SEEDLESS, 1, claims=[check("balloon", True)])) == []
    for claim in (check("balloon", 1), check("hand", "4"), check("space", ["3"]), check("hand", 3)):
        assert found(edited(SEEDLESS, 1, claims=[claim])) == [(3, 1, "core/claim")]


def test_a_legal_move_that_is_kept_as_unplayable_is_illegal():
    data = edited(SEEDLESS, 1, move=None, events=[], written={"move": "3 to 3", "outcomes": []})
    assert found(data) == [(3, 1, "core/events")]
    assert (validate(data).match, validate(data).whole.version) == (SEEDLESS.at(0), 1)


def test_an_unplayable_move_that_a_view_cannot_read_is_still_illegal():
    view = whole(BIDS.replace("bid 3", "bid 9")).view("Blue")
    assert found(view.dumps()) == [(3, 1, "core/events")]


@pytest.mark.parametrize(
    ("lines", "entry", "rule"),
    [
        (["Red draws refill1 refill1 refill1"], 0, "core/draw"),
        (["Red draws refill1 refill1 3", "Red 3", "Red draws refill1"], 1, "core/draw"),
        (["Red draws 1 2 3", "Red 4"], 1, "peng/hand"),
    ],
)
def test_the_log_of_a_record_has_the_same_fault(lines, entry, rule):
    assert found(whole(record(*lines)).dumps()) == [(entry + 2, entry, rule)]


def then(match, *entries):
    """The log with more entries, numbered on from its last."""
    more = [entry | {"n": match.version + 1 + i} for i, entry in enumerate(entries)]
    return rehashed([*lines_of(match), *more])


def test_an_honest_move_after_a_ruling_ended_the_game_is_illegal():
    ended = SEEDED.at(2).with_ruling("abandon", by="Judge")
    assert found(then(ended, lines_of(SEEDED)[4])) == [(6, 4, "core/game-over")]


def test_an_honest_move_after_a_fault_that_cannot_stand_is_not_played():
    unplayable = {"seat": 0, "written": {"move": "pop Blue", "outcomes": []}, "events": []}
    data = then(SEEDED.at(2), unplayable, lines_of(SEEDED)[4])
    assert {finding[:2] for finding in found(data)} == {(5, 3)}
    assert whole(data).state == Match.loads(data, verify=False).state == SEEDED.at(2).state


def test_an_event_after_a_fault_must_still_name_what_exists():
    halted = whole(record("Red draws 1 2 3", "Red 4"))
    data = then(halted, {"seat": 1, "move": POP, "events": [DREW | {"card": "9"}]})
    assert found(data) == [(3, 1, "peng/hand"), (4, 2, "file/unreadable")]
    blank = then(halted, {"seat": 1, "move": POP, "events": [DREW | {"card": None}]})
    assert found(blank) == [(3, 1, "peng/hand")]


def test_a_move_out_of_turn_is_found_though_its_events_are_right():
    match = played("pig", moves=1)
    header, setup, move = lines_of(match)
    events = [event | {"seat": 1} for event in move["events"]]
    assert found(rehashed([header, setup, move | {"seat": 1, "events": events}])) == [
        (3, 1, "core/turn-order")
    ]


def test_a_miscount_is_found_though_its_events_follow_from_it():
    move, (walk, draw) = lines_of(SEEDED)[2]["move"], events_of(SEEDED, 1)
    data = edited(SEEDED, 1, move=move | {"to": "20"}, events=[walk | {"to": "20"}, draw])
    assert found(data) == [(3, 1, "peng/distance")]


def test_a_changed_header_is_tampered():
    header, *entries = lines_of(SEEDED)
    assert found(as_bytes([header | {"meta": {"title": "Final"}}, *entries])) == [(1, None, "log/hash")]


def test_a_commitment_to_another_seed_is_tampered():
    header, *entries = lines_of(SEEDED)
    forged = {name: value for name, value in header.items() if name != "hash"} | {"commitment": "0" * 64}
    key = sha256(f"eventcore/1 key {header['seed']}".encode()).hexdigest()
    header = forged | {"hash": sha256(key.encode() + msgspec.json.encode(forged, order="sorted")).hexdigest()}
    assert found(as_bytes([header, *entries])) == [(1, None, "log/commitment")]


def test_a_broken_line_is_tampered_only_if_its_hash_can_be_checked_and_fails():
    header, setup, first, second, third, _ = lines_of(SEEDED)
    odd = {"colour": "red"}
    unreadable, tampered = (3, None, "file/unreadable"), (3, 1, "log/hash")
    assert found(as_bytes([header, setup, first | odd, second])) == [tampered, unreadable]
    assert found(rehashed([header, setup, first | odd, second])) == [unreadable]
    assert found(as_bytes([header, setup, odd, second])) == [unreadable]
    assert found(as_bytes([header, setup, odd, second | odd, third])) == [
        unreadable,
        (4, None, "file/unreadable"),
    ]
    view = lines_of(SEEDED.view("Red"))
    assert found(as_bytes([*view[:2], view[2] | odd])) == [unreadable]


def test_the_entries_before_a_break_are_judged_and_those_after_it_are_not():
    lines = lines_of(whole(record("Red 3 to 4", "Blue 2 to 3", "Red 1 to 9", "Blue 1 to 9")))
    lines[4]["time"] = "noon"
    assert found(as_bytes(lines)) == [(3, 1, "peng/distance"), (4, 2, "peng/distance"), (5, 3, "log/hash")]


@pytest.mark.parametrize("verify", [True, False])
@pytest.mark.parametrize(
    ("data", "line"),
    [
        (b"\x1f\x8b\x08 no gzip", 1),
        (as_bytes(lines_of(SEEDED)[:1]), 1),
        (as_bytes([lines_of(SEEDED)[0] | {"game": "chess"}]), 1),
        (as_bytes([lines_of(SEEDED)[0] | {"players": 3}]), 1),
        (SEEDED.dumps() + b"rubbish\n", 7),
        (record("Red 9"), 4),
    ],
    ids=["gzip", "no set-up", "no such game", "bad header", "rubbish", "record"],
)
def test_loading_refuses_what_is_unreadable(data, line, verify, tmp_path):
    (tmp_path / "game").write_bytes(data)
    assert [(f.line, f.verdict) for f in validate(data).findings] == [(line, "unreadable")]
    for load, source in ((Match.loads, data), (Match.load, tmp_path / "game")):
        with pytest.raises(InvalidLog, match=f"line {line}: unreadable"):
            load(source, verify=verify)


def test_only_verifying_looks_at_hashes(tmp_path):
    header, *entries = lines_of(SEEDED)
    data = as_bytes([header | {"meta": {"title": "Final"}}, *entries])
    (tmp_path / "game").write_bytes(data)
    assert Match.loads(data, verify=False).state == Match.load(tmp_path / "game", verify=False).state
    with pytest.raises(InvalidLog, match=r"game, line 1: tampered"):
        Match.load(tmp_path / "game")
    lines = as_bytes([entries[-1] | {"time": "noon"}])
    assert SEEDED.at(3).extend(lines, verify=False).state == SEEDED.state
    with pytest.raises(InvalidLog, match=r"^line 1: tampered"):
        SEEDED.at(3).extend(lines)


@pytest.mark.parametrize(("n", "number"), [(0, 1), (1, 0), (1, 2), (2, 1), (2, 3), (3, 1)])
def test_folding_refuses_an_entry_out_of_its_place(n, number):
    assert refusal(edited(SEEDED, n, n=number)) == [(n + 2, n, "file/unreadable")]


def test_folding_refuses_events_that_cannot_happen_unless_they_are_taken_back():
    walk, draw = events_of(SEEDLESS, 1)
    misfit = whole(edited(SEEDLESS, 1, events=[walk | {"card": "6"}, draw]))
    assert refusal(misfit.dumps()) == [(3, 1, "file/unreadable")]
    rewound = misfit.with_ruling("rewind", 0, by="Judge")
    assert Match.loads(rewound.dumps(), verify=False).state == SEEDLESS.at(0).state
    assert Match.loads(misfit.dumps() + rewound.dumps(after=1), verify=True).state == rewound.state


def test_folding_halts_at_a_false_shows():
    shows = {"type": "shows", "seat": 0, "cards": ["1"]}
    match = Match.loads(edited(SEEDLESS, 1, claims=[shows]), verify=False)
    with pytest.raises(UsageError, match="Entry 1 has a fault that cannot stand"):
        match.play("Blue", "4")


@pytest.mark.parametrize("verify", [True, False])
def test_play_goes_on_with_the_same_draws_after_loading(verify):
    match = SEEDED.with_ruling("rewind", 2, by="Judge")
    match = match.play(match.turn, match.legal_moves()[0])
    claimed = edited(match, 6, claims=[check("balloon", match.standings()["Red"]["balloon"])])
    for data in (match.dumps(), claimed):
        loaded, expected = Match.loads(data, verify=verify), match
        for _ in range(4):
            loaded, expected = (each.play(each.turn, each.legal_moves()[0]) for each in (loaded, expected))
        assert (loaded.state, loaded.taken_back) == (expected.state, ((3, 4),))


@pytest.mark.parametrize("verify", [True, False])
def test_a_log_of_only_its_set_up_is_whole(verify):
    assert Match.loads(SEEDED.at(0).dumps(), verify=verify) == SEEDED.at(0)


def test_a_long_log_has_the_same_position_at_any_version():
    match = played("talent-show", moves=140)
    # The second load knows every move, and so takes them in long runs.
    for loaded in (Match.loads(match.dumps()), Match.loads(match.dumps())):
        assert all(loaded.at(n).state == match.at(n).state for n in (63, 64, 70, 128, 140))


def test_nothing_is_judged_or_kept_after_a_forged_draw():
    lines = lines_of(SEEDED)
    draw = lines[3]["events"][-1]
    draw["card"] = "2" if draw["card"] == "1" else "1"
    report = validate(
        rehashed([*lines[:4], lines[3] | {"n": 3, "events": []}, lines[3] | {"n": 4, "seat": 2}])
    )
    assert [(f.line, f.verdict, f.rule) for f in report.findings] == [(4, "tampered", "log/draw")]
    assert report.whole.version == 1


def test_each_break_in_the_chain_is_found_once_at_its_line():
    header, setup, first, second, third, fourth = lines_of(SEEDED)
    noon = {"time": "noon"}
    assert found(as_bytes([header, setup, second, third, fourth])) == [(3, 1, "log/number")]
    data = as_bytes([header, setup, first | {"seat": 1}, second, third | {"seat": 1}, fourth])
    assert (found(data), whole(data).version) == ([(3, 1, "log/hash"), (5, 3, "log/hash")], 0)
    data = as_bytes([header, setup, {}, second, third, fourth | noon])
    assert found(data) == [(3, None, "file/unreadable"), (6, 4, "log/hash")]


@pytest.mark.parametrize(("limit", "lines"), [(9, [3, 4]), (10, [3, 4, 5])])
def test_junk_is_read_until_it_is_past_the_limit(limit, lines, monkeypatch):
    monkeypatch.setattr(files, "JUNK_BYTES", limit)
    data = SEEDED.at(0).dumps() + b'{"junk":0}\n' * 9
    assert [line for line, *_ in found(data)] == lines


@pytest.mark.parametrize(("version", "verdict"), [(4, "valid"), (3, "unreadable")])
def test_a_stream_under_other_options_is_not_cut_at_the_limit_in_silence(version, verdict, monkeypatch):
    monkeypatch.setattr(limits, "LOG_BYTES", len(SEEDED.at(version).dumps()))
    assert validate(io.BytesIO(SEEDED.dumps()), options={"idle_pop": "allowed"}).verdict == verdict


def test_a_log_that_was_halted_can_be_extended_without_verifying():
    walk, draw = events_of(SEEDLESS, 1)
    misfit = whole(edited(SEEDLESS, 1, events=[walk | {"card": "6"}, draw]))
    for kind in ("note", "rewind"):
        ruled = misfit.with_ruling(kind, 0, by="Judge")
        assert misfit.extend(ruled.dumps(after=1), verify=False) == ruled


def test_no_version_after_a_fault_that_cannot_stand_has_its_events_applied():
    walk, draw = events_of(SEEDLESS, 1)
    lines = lines_of(SEEDLESS)
    lines[2]["events"] = [walk | {"to": "9"}, draw]
    match = whole(rehashed(lines))
    assert [match.at(n).state for n in (1, 2)] == [SEEDLESS.at(0).state] * 2


def test_a_view_may_let_stand_a_fault_that_it_cannot_see_but_none_that_cannot_stand():
    stand = {"ruling": NOTE | {"type": "stand", "entry": 1}, "events": []}
    assert found(then(SEEDLESS.view("Red"), stand)) == []
    halted = whole(record("Red draws 1 2 3", "Red 4")).view("Red")
    assert validate(then(halted, stand)).verdict == "illegal"


def test_the_game_holds_up_to_where_it_parts_from_a_receipt():
    view = SEEDED.view("Red")
    other = SEEDED.at(1).play(
        "Blue", next(m for m in SEEDED.at(1).legal_moves() if m != SEEDED.entry(2).move)
    )
    assert validate(other.dumps(), against=view).match == SEEDED.at(1)
    assert validate(SEEDED.at(2).dumps(), against=view).match == SEEDED.at(2)
    assert validate(random_game("peng", 3, moves=1).dumps(), against=view).match is None
    assert validate(SEEDED.dumps(), against=b"rubbish").match == SEEDED


def test_a_rewind_does_not_excuse_an_entry_that_parts_from_a_receipt():
    log = record("Red 1", "ruling rewind 0 by Judge: so")
    report = validate(log, against=whole(record("Red 2")))
    assert [(f.verdict, f.entry, f.excused) for f in report.findings] == [("tampered", 1, None)]


def test_a_changed_header_is_tampered_and_leaves_no_game():
    header, *entries = lines_of(SEEDED)
    report = validate(as_bytes([header | {"meta": {"title": "Final"}}, *entries]))
    assert (report.verdict, report.match, report.checked) == ("tampered", None, ())


def test_a_fault_is_found_though_the_same_move_was_met_before():
    move, (walk, draw) = lines_of(SEEDED)[2]["move"], events_of(SEEDED, 1)
    data = edited(SEEDED, 1, move=move | {"to": "19"}, events=[walk | {"to": "19"}, draw])
    assert found(data) == found(data) == [(3, 1, "peng/distance")]


def test_a_logged_move_that_cannot_be_played_is_kept_as_text_under_other_options():
    lines = lines_of(SEEDLESS)
    lines[2]["move"] = {"type": "walk", "card": "6", "to": "6"}
    data = rehashed(lines)
    assert validate(data, options={"refill": "moves"}).whole.entry(1).written.move == "6 to 6"


def test_an_event_behind_a_forged_one_must_still_name_what_exists():
    walk, draw = events_of(SEEDED, 1)
    data = edited(SEEDED, 1, events=[walk | {"seat": 1}, draw | {"card": "9"}])
    assert found(data) == [(3, 1, "core/events"), (3, 1, "file/unreadable")]


def test_old_lines_after_rubbish_take_nothing_from_the_game_before_it():
    lines = lines_of(SEEDED)
    report = validate(as_bytes([*lines, {}, lines[2], lines[5]]))
    assert (report.verdict, report.match) == ("tampered", SEEDED)


def test_a_view_with_an_entry_of_the_full_log_is_unreadable():
    data = SEEDED.view("Blue").at(0).dumps() + SEEDED.entry(1).dumps()
    assert found(data) == [(3, 1, "file/unreadable")]


def test_a_logged_shows_is_false_in_a_game_without_cards():
    shows = {"type": "shows", "seat": 0, "cards": []}
    assert found(edited(played("pig", moves=0), 0, claims=[shows])) == [(2, 0, "core/claim")]


def test_a_log_names_a_card_deduced_to_be_missing_before_its_impossible_draw():
    match = whole(record("Blue draws refill1 refill1", "check Red hand 1 2 3", "Red 4", "Red draws refill1"))
    assert found(match.dumps()) == [(3, 1, "peng/hand")]


def test_an_entry_with_a_false_number_is_tampered_though_all_hashes_hold():
    assert found(rehashed([*lines_of(SEEDED)[:-1], lines_of(SEEDED)[-1] | {"n": 9}])) == [
        (6, 4, "log/number")
    ]
