"""What the validator makes of typed records: each finding's line and rule, and how much of the game holds."""

import io

import pytest

from eventcore import InvalidLog, Match, RulingError
from eventcore._base import limits
from eventcore._judge import records
from tests.disputes import OPEN_HANDS, THREE_FAULTS, record, whole
from tests.stand_ins import validate
from tests.support import as_bytes, lines_of, random_game

UNREADABLE, CLAIM, DRAW = "file/unreadable", "core/claim", "core/draw"
HANDS = ("Red draws 1 2 3", "Blue draws 4 5 6")


def found(data):
    return [(f.line, f.entry, f.rule) for f in validate(data).findings]


def excuses(data):
    return [(f.entry, f.excused) for f in validate(data).findings]


def game(name, *lines):
    """A record whose lines are numbered as those of `record` are: from 4."""
    return "\n".join([f"game: {name}", "players: Red, Blue", "", *lines]).encode()


def ruling(text):
    return f"ruling {text} by Judge: so"


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("check Red hand 1 2 ?", True),
        ("check Red hand 1 2 6", True),
        ("check Red hand ? ? ?", True),
        ("check Red hand 1 2", False),
        ("check Red hand 1 2 ? ?", False),
        ("check Red hand 1 5 6", False),
        ("check Blue hand refill1 refill1 refill1", False),
        ("check Red balloon yes", True),
        ("check Red balloon no", False),
        ("Red shows 1 6", True),
        ("Red shows 5 6", False),
    ],
)
def test_a_claim_is_judged_by_what_was_seen(claim, holds):
    assert found(record("Red draws 1 2 ?", claim)) == ([] if holds else [(5, 0, CLAIM)])


def test_a_false_check_lets_play_go_on_and_a_false_shows_does_not():
    later = ("check Red space 9", "Red 1 to 2")
    assert found(record(*HANDS, "check Red space 8", *later)) == [
        (6, 0, CLAIM),
        (7, 0, CLAIM),
        (8, 1, "peng/distance"),
    ]
    assert found(record(*HANDS, "Red shows 4", *later)) == [(6, 0, CLAIM)]


def test_nobody_shows_a_card_in_a_game_without_hands():
    assert found(game("pig", "Red roll", "Red reveals 3", "Red shows 3")) == [(6, None, "file/unreadable")]


def test_what_is_shown_stays_in_the_position_at_any_later_version():
    data = record("Red 3", "Blue shows 6", "Blue 2", "Red 1")
    for match in (Match.loads(data), Match.loads(whole(data).dumps(), verify=False)):
        assert "6" not in match.at(0).standings()["Blue"]["hand"]
        assert all("6" in match.at(n).standings()["Blue"]["hand"] for n in (1, 2, 3))


def test_a_check_puts_no_card_in_the_position():
    data = record("Red 3", "check Blue hand 6 ? ?")
    for match in (Match.loads(data), Match.loads(whole(data).dumps(), verify=False)):
        assert match.standings()["Blue"]["hand"] == [None] * 3


def test_the_move_before_a_false_claim_is_kept_without_it():
    report = validate(record("Red 3", "check Red space 4", "Blue 2"))
    assert report.match.dumps() == whole(record("Red 3")).dumps()
    assert report.whole.version == 2


def test_an_illegal_set_up_leaves_no_game():
    report = validate(record("Red draws refill1 refill1 refill1"))
    assert (report.verdict, report.match, report.whole.version) == ("illegal", None, 0)


def test_the_game_is_kept_up_to_the_first_fault_that_is_not_excused():
    assert validate(THREE_FAULTS.encode()).match.version == 0
    assert validate((THREE_FAULTS + ruling("stand 1")).encode()).match.version == 2


def test_an_impossible_draw_is_found_at_the_first_line_that_makes_it_so():
    lines = ["Blue draws refill1", "Red draws refill1", "Red draws 3", "Red draws refill1", "Blue draws 4"]
    assert found(record(*lines)) == [(7, 0, DRAW)]
    assert found(record("Blue draws refill1 refill1", "Red draws refill1 2", "Red draws 4")) == [(5, 0, DRAW)]


@pytest.mark.parametrize(("pips", "verdict"), [(0, "illegal"), (1, "valid"), (6, "valid"), (7, "illegal")])
def test_a_roll_must_be_on_the_die(pips, verdict):
    report = validate(game("pig", "Red roll", f"Red reveals {pips}"))
    assert report.verdict == verdict
    assert [(f.line, f.rule) for f in report.findings] == ([] if report.ok else [(5, DRAW)])


@pytest.mark.parametrize(
    ("lines", "findings", "version"),
    [
        (["Red roll"], [(4, 1, UNREADABLE)], 0),
        (["Red roll", "Red reveals ?"], [(5, None, UNREADABLE)], 0),
        (
            ["Red roll", "Red reveals 3", "Red reveals 4 5", "Blue reveals 2"],
            [(6, 1, UNREADABLE), (7, 1, UNREADABLE)],
            1,
        ),
        (["Red roll", "Rde reveals 3"], [(5, None, UNREADABLE)], 0),
        (["Red roll", "Red reveals 3", "Red fly"], [(6, 2, UNREADABLE)], 1),
        (["Red fly", "Red roll", "Red swim"], [(4, 1, UNREADABLE), (6, None, UNREADABLE)], 0),
        ([ruling("note 7")], [(4, 1, UNREADABLE)], 0),
    ],
)
def test_a_slip_is_found_once_and_ends_the_game_before_it(lines, findings, version):
    report = validate(game("pig", *lines))
    assert found(game("pig", *lines)) == findings
    assert (report.match.version, report.whole.version, report.checked) == (version, version, ())


def test_moves_after_a_fault_that_cannot_stand_are_read_and_not_judged():
    assert found(record(*HANDS, "Red 4", "Red 1 to 9", "Blue 7")) == [
        (6, 1, "peng/hand"),
        (8, None, UNREADABLE),
    ]


BIDS = ("Red draws 1 1 1", "Blue draws 2 2 2")


@pytest.mark.parametrize(
    ("lines", "findings"),
    [
        (["Red bid 3", "Blue bid 1"], []),
        (["Red bid 3", "Blue bid 1", "Red reveals 3", "Blue reveals 1"], []),
        (["Red bid 3", "Blue bid 1", "Red reveals 2"], [(8, 2, UNREADABLE)]),
        (["Red bid ?", "Blue bid 1", "Red reveals 3"], []),
        (["Red bid ?", "Blue bid 1"], [(7, 2, UNREADABLE)]),
        (["Red bid ?", "Blue bid 1", "Red reveals ?"], [(8, None, UNREADABLE)]),
        (["Red bid ?", "Blue bid 1", "Red draws 3"], [(7, 2, UNREADABLE)]),
        (["Red bid ?", "Blue bid 1", "Red reveals many"], [(8, None, UNREADABLE)]),
    ],
)
def test_a_disclosed_secret_must_be_written_unless_it_is_known(lines, findings):
    data = game("sealed-bids", *BIDS, *lines)
    assert found(data) == findings
    if not findings:
        assert whole(data).state.coins == (2, 5)


def test_a_move_out_of_turn_stands_only_where_the_game_lets_it():
    assert [(f.rule, f.can_stand) for f in validate(record("Blue 3", "Red 2 to 3")).findings] == [
        ("core/turn-order", True),
        ("peng/distance", True),
    ]
    (finding,) = validate(game("pig", "Blue roll", "Blue reveals 3", "Blue roll", "Blue reveals 9")).findings
    assert (finding.line, finding.rule, finding.can_stand) == (4, "core/turn-order", False)


@pytest.mark.parametrize("ending", ["abandon", "award Blue"])
def test_a_move_after_the_end_cannot_stand(ending):
    report = validate(record(ruling(ending), "Red 3", "Blue 2 to 9"))
    assert [(f.line, f.rule, f.can_stand) for f in report.findings] == [(5, "core/game-over", False)]
    assert report.match.winners == (("Blue",) if "Blue" in ending else ())


def test_a_rewind_excuses_just_the_entries_that_it_takes_back():
    miscounts = ("Red 1 to 2", "Blue 1 to 2", "Red 2 to 9", ruling("rewind 1"), "Blue 3 to 4")
    assert excuses(record(*miscounts)) == [(1, None), (2, "taken back"), (3, "taken back"), (5, None)]
    twice = record(*miscounts, ruling("rewind 4"))
    assert excuses(twice) == [(1, None), (2, "taken back"), (3, "taken back"), (5, "taken back")]


def test_a_rewind_keeps_a_claim_on_its_own_line_open():
    assert excuses(record("Red 1", ruling("rewind 0"), "check Red space 1")) == [(2, None)]


def test_a_rewind_does_not_excuse_a_slip():
    report = validate(record("Red 1", ruling("rewind 0"), "Blue draws 1"))
    assert (report.verdict, report.findings[0].excused) == ("unreadable", None)


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ([*HANDS, "Red 1 to 2", "Red draws 1", ruling("stand 1")], "valid"),
        ([*HANDS, "Red 1 to 2", "Red draws 1", ruling("note 1")], "illegal"),
        ([*HANDS, "check Red space 2", ruling("stand 0")], "valid"),
        ([*HANDS, "Red 1", "Red draws 1", ruling("stand 1")], "unreadable"),
        ([*HANDS, "check Red hand 1 2 3", ruling("stand 0")], "unreadable"),
        (["check Red hand 1 2 3", ruling("stand 0")], "consistent"),
        (["check Red space start", ruling("stand 0")], "unreadable"),
        (["Red shows 1", ruling("stand 0")], "unreadable"),
        (["Red 1", ruling("stand 1")], "unreadable"),
    ],
)
def test_only_a_fault_or_what_unseen_cards_may_make_one_can_be_let_stand(lines, verdict):
    assert validate(record(*lines)).verdict == verdict


def test_an_idle_pop_can_be_let_stand_only_while_cards_are_unseen():
    lines, options = ("Red pop", "Red draws 1", ruling("stand 1")), "idle_pop=last_resort"
    assert validate(record(*lines, options=options)).verdict == "consistent"
    assert (
        validate(record("Red draws pop pop pop", HANDS[1], *lines, options=options)).verdict == "unreadable"
    )


def test_a_fault_that_cannot_stand_is_not_let_stand():
    data = record(*HANDS, "Blue 1", ruling("stand 1"))
    assert found(data) == [(6, 1, "core/turn-order"), (6, 1, "peng/hand"), (7, 2, UNREADABLE)]
    assert excuses(data) == [(1, None), (1, None), (2, None)]


def test_new_entries_may_let_an_earlier_one_stand_but_not_an_honest_one_of_their_own():
    stood = whole(record(*HANDS, "Red 1 to 2", "Red draws 1", ruling("stand 1"), "Blue 4", "Blue draws 1"))
    assert stood.at(1).extend(stood.dumps(after=1)) == stood
    view = whole(record("check Red hand 1 2 3", "Red 1", ruling("stand 0")))
    assert view.at(0).extend(view.dumps(after=0)) == view


@pytest.mark.parametrize(
    ("kind", "target", "allowed"),
    [
        ("note", 0, True),
        ("note", 3, True),
        ("note", 4, True),
        ("note", 5, False),
        ("rewind", 0, True),
        ("rewind", 2, True),
        ("rewind", 3, False),
        ("rewind", 4, False),
        ("rewind", None, False),
        ("abandon", 1, False),
        ("abandon", "Red", False),
        ("award", None, False),
        ("award", "Red", True),
    ],
)
def test_a_ruling_needs_a_target_that_fits_it(kind, target, allowed):
    match = whole(OPEN_HANDS).with_ruling("rewind", 2, by="Judge")
    if allowed:
        assert match.with_ruling(kind, target, by="Judge").version == 5
    else:
        with pytest.raises(RulingError):
            match.with_ruling(kind, target, by="Judge")


def test_a_ruling_needs_a_judge_and_a_reason_within_the_limit():
    match, longest = whole(OPEN_HANDS), "x" * limits.TEXT_LENGTH
    assert validate(match.with_ruling("abandon", by="Judge", reason=longest).dumps()).ok
    assert found(record(f"ruling abandon by Judge: {longest}x")) == [(4, 1, UNREADABLE)]
    with pytest.raises(RulingError):
        match.with_ruling("abandon", by="")


def test_the_report_says_what_was_checked():
    seeded = random_game(moves=3)
    assert validate(seeded.dumps()).checked[:3] == ("hashes", "draws", "rules")
    assert validate(seeded.dumps() + b"rubbish\n").checked == ()
    assert validate(seeded.view("Red").dumps()).checked == ("rules", "deduction")
    assert validate(record("Red 3")).checked == ("rules", "deduction")
    assert validate(whole(record("Red 3")).dumps()).checked == ("hashes", "rules", "deduction")
    assert validate(whole(record(*HANDS, "Red 4")).dumps()).checked == ("hashes",)


def test_a_view_is_at_best_consistent_even_where_nothing_is_secret():
    match = Match.new("pig", ["Red", "Blue"], seed="test").play("Red", "roll")
    assert [validate(each.dumps()).verdict for each in (match, match.view("Red"))] == ["valid", "consistent"]


@pytest.mark.parametrize(
    ("source", "notes"),
    [
        (lambda: random_game(moves=1).dumps(), ["The game is unfinished"]),
        (
            lambda: random_game(moves=1).with_ruling("abandon", by="Judge").dumps(),
            ["The ruling at entry 2 has ended"],
        ),
        (
            lambda: random_game(moves=1).view("Red").dumps(),
            ["The game is", "A player's or", "Not everything"],
        ),
        (lambda: record(*HANDS), ["The game is unfinished", "Assumed, as", "The deal and the draws"]),
        (lambda: record("Red 1 to 2"), ["The game is unfinished", "Assumed, as", "The deal and the draws"]),
        (lambda: record(*HANDS, "Red 4"), ["Assumed, as", "The deal and the draws"]),
        (
            lambda: random_game(moves=3).with_ruling("rewind", 2, by="Judge").dumps(),
            ["The game is", "Entry 3 was taken back by the ruling at entry 4."],
        ),
        (
            lambda: random_game(moves=3).with_ruling("rewind", 1, by="Judge").dumps(),
            ["The game is", "Entries 2-3 were taken back by the ruling at entry 4."],
        ),
    ],
)
def test_the_notes_say_what_else_a_judge_should_know(source, notes):
    said = validate(source()).notes
    assert [note[: len(start)] for note, start in zip(said, notes, strict=True)] == notes


def test_a_refusal_to_load_names_the_worst_fault_that_is_open():
    data = record("Red 1 to 2", ruling("stand 1"), "Blue 1 to 2", "Red 2 to 9", "Blue 7")
    with pytest.raises(InvalidLog, match=r"^line 6: illegal: .*\), and 2 more$"):
        Match.loads(data, components="stand-in")


def test_findings_past_the_limit_end_the_reading(monkeypatch):
    data = record("Red 1 to 2", "Blue 1 to 2", "Red 2 to 9", "Blue 2 to 9")
    header, setup, *_ = lines_of(whole(data))
    monkeypatch.setattr(limits, "FINDINGS", 2)
    assert found(data) == [(4, 1, "peng/distance"), (5, 2, "peng/distance"), (6, None, UNREADABLE)]
    assert [line for line, *_ in found(as_bytes([header, setup, *[{}] * 5]))] == [3, 4, 5]


def test_slips_are_looked_for_only_so_far(monkeypatch):
    monkeypatch.setattr(records, "_SLIPS", 2)
    assert [line for line, *_ in found(record("Red 1 to 2", *["Bleu 1"] * 5))] == [4, 5, 6, 6]
    monkeypatch.setattr(records, "_UNJUDGED", 4)
    unjudged = ["Red 1", "Red draws 2", "Red shows 2", "Blue 1", "Red 1", "Blue 1"]
    assert [line for line, *_ in found(record("Bleu 1", *unjudged))] == [4, 8]


def test_a_record_past_the_limit_of_entries_is_unreadable_from_there(monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 64)
    assert found(game("pig", *[ruling("note 0")] * 66)) == [(67, None, UNREADABLE)]


def test_a_file_that_is_not_there_is_unreadable_at_its_first_line(tmp_path):
    assert found(tmp_path / "missing.txt") == [(1, None, UNREADABLE)]


def test_a_record_without_a_header_is_unreadable():
    assert found(b"game: peng\nRed 3") == [(1, None, UNREADABLE)]


def test_components_are_found_beside_a_record(tmp_path):
    (tmp_path / "short.toml").write_text(
        '[cards]\n2 = 9\n[board]\npaths = [["start", "1", "finish"]]\nstations = ["start"]'
    )
    data = b"game: peng\nplayers: Red, Blue\ncomponents: short.toml\nRed 2\n"
    (tmp_path / "game.txt").write_bytes(data)
    assert validate(tmp_path / "game.txt").match.winners == ("Red",)


def test_a_stream_can_be_judged_under_other_options():
    stream = io.BytesIO(record(*HANDS[1:], "Red draws pop 1 2", "Red pop"))
    assert [f.rule for f in validate(stream, options={"idle_pop": "last_resort"}).findings] == [
        "peng/idle-pop"
    ]


def test_an_unplayable_move_keeps_its_draws_under_other_options():
    log = whole(record("Red draws refill1 refill1 3", "Red 3", "Red draws refill1")).dumps()
    assert [f.rule for f in validate(log, options={"refill": "moves"}).findings] == [DRAW]


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        (["Green 1", "Green shows pop pop pop"], (7, 3, CLAIM)),
        (["Green 1", "check Green hand pop pop pop"], (7, 3, CLAIM)),
    ],
)
def test_a_deduced_fault_is_at_the_line_of_its_claim(lines, finding):
    data = record("Red pop", "Blue pop", *lines, players="Red, Blue, Green", options="idle_pop=last_resort")
    assert found(data) == [finding]


def test_a_deduced_fault_is_at_the_line_of_its_draw():
    lines = ("Red pop", "Blue pop", "Blue draws pop", "Red pop", "Red draws pop")
    assert found(record(*lines, options="idle_pop=last_resort")) == [(8, 3, DRAW)]


def test_the_facts_of_a_refusal_have_names_for_seats():
    match = whole(record("Red 3"))
    assert match.check("Red", "2").facts == {"to_move": ("Blue",)}
    assert match.check("Blue", "pop Blue").facts == {"target": "Blue"}


def test_a_move_that_could_mean_two_things_is_no_fault():
    assert found(record("Red 4", "Blue 1", "Red 6")) == []


def test_a_match_can_be_validated_and_its_report_is_true_if_it_is_ok():
    assert validate(random_game(moves=2))
    assert not validate(whole(THREE_FAULTS))


def test_content_that_is_passed_as_a_path_is_not_given_back_as_one():
    assert validate(OPEN_HANDS).path is None
