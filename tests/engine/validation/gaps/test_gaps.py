import pytest

from eventcore import AmbiguousMove, InvalidLog, Match, UnreadableMove, append_ruling
from eventcore._infer.gaps import search
from tests.disputes import record, whole
from tests.stand_ins import explain, validate
from tests.support import lines_of, rehashed

SHOW = "game: talent-show\nplayers: Red, Blue, Green\n"
ROUND = "Red 5\nBlue 4\nGreen 2\nRed score\n"


def found(data):
    data = data.encode() if isinstance(data, str) else data
    return [(finding.line, finding.rule) for finding in validate(data).findings]


@pytest.mark.parametrize(
    ("typed", "move"), [("? to 5", "5 to 5"), ("5 to ?", "5 to 5"), ("refill to 3", "refill3 to 3")]
)
def test_a_part_of_a_move_can_be_enough(typed, move):
    report = validate(record(f"Red {typed}"))
    assert report.notes[0] == f"Line 4: Red's '{typed}' was {move}."


def test_a_gap_is_never_valid_even_with_every_card_seen():
    data = record("Red draws 2 2 2", "Blue draws 1 1 1", "Red ?", "Red draws 3")
    assert (validate(data).verdict, validate(whole(data)).verdict) == ("consistent", "consistent")
    assert explain(data, 1).verdict == "consistent"


def test_a_part_that_no_legal_move_fits_is_a_fault_and_one_that_no_move_fits_a_slip():
    (finding,) = validate(record("Red ? to 29")).findings
    assert (finding.rule, finding.message[:46]) == (
        "peng/distance",
        "No move that fits '? to 29' is legal here. To ",
    )
    assert found(record("Red ? to 99")) == [(4, "file/unreadable")]


def test_a_gap_out_of_turn_or_after_the_end_is_that_fault():
    assert found(record("Blue ?")) == [(4, "core/turn-order")]
    assert found(SHOW + "Blue ?\nRed ?") == [(3, "core/turn-order")]
    assert found(record("Red resigns", "Blue ?")) == [(5, "core/game-over")]


def test_play_still_refuses_a_gap():
    match = Match.new("peng", ["Red", "Blue"])
    with pytest.raises(AmbiguousMove):
        match.play("Red", "refill")
    with pytest.raises(UnreadableMove):
        match.play("Red", "?")


def test_a_fault_that_is_let_stand_or_taken_back_keeps_the_way_that_leads_to_it():
    lines = ("Red ?", "Blue 1", "Red 1 to 29", "Blue 2")
    assert validate(record(*lines, "ruling stand 3 by Judge")).ok
    assert validate(record(*lines, "ruling rewind 2 by Judge", "Red 1 to 7")).match.entry(1).move.to == "6"


def test_a_ruling_can_be_appended_to_a_record_with_gaps(tmp_path):
    (path := tmp_path / "notes.txt").write_bytes(record("Red ?", "Blue 1", "Red 1 to 29"))
    append_ruling(path, "rewind", 2, by="Judge")
    assert validate(path).verdict == "consistent"


def test_judging_goes_on_after_the_first_line_that_leaves_no_way():
    data = record("Red ?", "Blue 1 to 9", "Red 1 to 7", "Blue 1 to 20")
    assert found(data) == [(5, "peng/distance"), (7, "peng/distance")]


def test_a_gap_stands_for_the_reveals_that_nobody_noted_either():
    assert validate(
        b"game: talent-show\nplayers: Red, Blue\nRed ?\nBlue 5\nBlue score\ncheck Blue points 5"
    ).ok
    pig = validate(b"game: pig\nplayers: Red, Blue\nRed ?\nRed hold\ncheck Red score 4")
    assert pig.ok
    assert "Red reveals 4" in " ".join(pig.notes)


def test_a_sealed_bid_that_was_not_noted_is_the_one_that_is_opened():
    report = validate(
        b"game: sealed-bids\nplayers: Red, Blue\nRed ?\nBlue bid 1\nRed reveals 3\nBlue reveals 1"
    )
    assert report.notes[0] == "Line 3: Red's '?' was bid 3."


def test_past_the_budget_nobody_is_accused(monkeypatch):
    data = record("Red 1", *["Blue ?", "Red ?"] * 3, "check Red space finish")
    monkeypatch.setattr(search, "STEPS", 100)
    report = validate(data)
    assert (report.verdict, report.checked) == ("undecided", ())
    assert [(each.line, each.player, each.depends_on) for each in report.findings] == [(5, None, ("gaps",))]
    with pytest.raises(InvalidLog, match="budget"):
        Match.loads(data)


def test_an_omitted_pass_is_an_assumed_entry():
    match = whole(SHOW + "passes: omitted\n" + ROUND + "Red 4")
    assert [(match.format_move(e.move), e.assumed) for e in match.entries(after=4)] == [
        ("pass", True),
        ("pass", True),
        ("4", False),
    ]


def test_a_claim_may_be_about_the_hand_after_the_omitted_passes():
    assert validate((SHOW + "passes: omitted\n" + ROUND + "check Red hand 1 2 3\nRed 3").encode()).ok
    assert validate((SHOW + "passes: omitted\n" + ROUND + "check Red hand 1 2\nBlue pass").encode()).ok


def test_omitted_passes_do_not_hide_a_skipped_performance_or_reward():
    assert found(SHOW + "passes: omitted\n" + ROUND + "Blue 3") == [(8, "core/turn-order")]
    assert found(SHOW + "passes: omitted\nRed 5\nBlue 4\nGreen 2\nRed 4") == [(7, "talent-show/phase")]


def test_a_game_without_passes_says_so():
    assert "has no pass" in validate(b"game: pig\nplayers: Red, Blue\npasses: omitted").findings[0].message


@pytest.mark.parametrize(
    ("data", "hint"),
    [
        (
            record("Red 3", "Yellow 2", players="Red, Blue, Green, Yellow").decode(),
            "write 'Blue ?' and 'Green ?'",
        ),
        (SHOW + ROUND + "Red 4", "write 'passes: omitted'"),
        (
            SHOW + ROUND + "Blue pass\nGreen 4",
            "Green cannot perform a card now, but must recruit, step or pass.",
        ),
        ("game: talent-show\nplayers: Red, Blue\nRed 1\nOlaf 9\nBlue 1\nOlaf 8", "write 'passes: omitted'"),
        (SHOW + "Red 5\nBlue 5\nGreen 2\nRed score", "the later one wins."),
    ],
)
def test_a_finding_ends_with_what_to_write_only_if_that_would_explain_it(data, hint):
    assert hint in validate(data.encode()).findings[0].message[-len(hint) - 20 :]


def test_the_printed_name_of_a_performer_is_read_where_a_reveal_follows():
    chain = whole("game: talent-show\nplayers: Red, Blue\nRed 3\nOlaf 1 6\nBlue 5")
    plain = whole("game: talent-show\nplayers: Red, Blue\nRed 3\nOlaf 1\nBlue 5")
    assert (chain.standings()["Olaf"]["points"], plain.turn) == (7, "Blue")
    late = whole(SHOW + "position Red points 1\nRed 1\nRed reveals 1 4")
    assert (late.state.acts[0], late.entry(1).assumed) == (("1+", "1+", "4"), False)


def test_a_log_that_keeps_recruit_1_as_unplayable_still_means_the_plain_card():
    match = whole(SHOW + ROUND + "Blue recruit 2")
    lines = lines_of(match)
    lines[-1]["written"]["move"] = "recruit 1"
    assert found(rehashed(lines)) == [(7, "talent-show/market")]
