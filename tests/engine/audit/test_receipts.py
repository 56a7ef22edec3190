import pytest

from eventcore import Match, to_record, validate
from tests.disputes import ALL_GAMES, OPEN_HANDS, played, whole
from tests.support import COLOURS, as_bytes, lines_of, play_on, rehashed


def first_fault(log, view):
    report = validate(log if isinstance(log, bytes) else log.dumps(), against=view)
    fault = report.findings[0]
    assert (report.verdict, fault.rule) == ("tampered", "log/receipt")
    return fault.entry, fault.line


@pytest.mark.parametrize("game", ALL_GAMES)
@pytest.mark.parametrize("viewer", ["Blue", None])
def test_an_honest_log_that_has_grown_since_passes(game, viewer):
    match = played(game).with_ruling("rewind", 3, by="Judge")
    for n in (0, 5, match.version):
        report = validate(match.dumps(), against=match.at(n).view(viewer).dumps())
        assert (report.verdict, report.findings) == ("valid", ())
        assert f"holds entries 0-{n}" in report.notes[0]


@pytest.mark.parametrize("game", ALL_GAMES)
def test_a_log_that_was_cut_fails_at_the_first_entry_that_is_gone(game):
    match = played(game, moves=10)
    for n in range(10):
        assert validate(match.at(n).dumps()).verdict == "valid"
        assert first_fault(match.at(n), match.view("Red")) == (n + 1, n + 3)


@pytest.mark.parametrize("game", ALL_GAMES)
def test_a_log_that_was_replayed_differently_fails_at_the_first_entry_that_differs(game):
    match, branches = played(game, moves=10), 0
    for n in range(1, 11):
        before, entry = match.at(n - 1), match.entry(n)
        mover = match.players[entry.seat]
        for move in [each for each in before.legal_moves(mover) if each != entry.move][:1]:
            forged, branches = play_on(before.play(mover, move), 5), branches + 1
            assert validate(forged.dumps()).verdict == "valid"
            assert first_fault(forged, match.view("Blue")) == (n, n + 2)
            assert validate(forged.dumps(), against=match.view(None)).match.version == n - 1
    assert branches >= 3


def test_a_change_that_the_viewer_could_not_see_is_found_by_its_hash():
    start = Match.new("sealed-bids", COLOURS[:2], seed="bids")
    report = validate(start.play("Red", "bid 5").dumps(), against=start.play("Red", "bid 1").view("Blue"))
    assert "something that it does not show" in report.findings[0].message


def test_a_view_with_the_right_hashes_and_other_content_does_not_match():
    match = played("peng", moves=4)
    lines = lines_of(match.view("Red"))
    lines[3]["time"] = "noon"
    assert first_fault(match, as_bytes(lines)) == (2, 4)


def test_another_seed_entropy_or_no_seed_at_all_fails_at_the_header():
    match = Match.new("peng", COLOURS, seed="one")
    header, deal = lines_of(match)
    for forged in (
        Match.new("peng", COLOURS, seed="two"),
        match.with_entropy(list("abcd")),
        Match.new("peng", COLOURS, seed="one", options={"refill": "moves"}),
        rehashed([header | {"seed": None, "commitment": None}, deal]),
        to_record(match).encode(),
        played("talent-show"),
    ):
        assert first_fault(forged, match.view("Red")) == (None, 1)


def test_rubbish_after_a_cut_does_not_hide_it():
    match = played("peng", moves=10)
    assert first_fault(match.at(6).dumps() + b"rubbish\n", match.view("Red")) == (7, 9)


def test_views_and_full_copies_can_be_held_against_each_other():
    match = played("peng", moves=10)
    assert validate(match.view("Red").dumps(), against=match.view("Blue")).verdict == "consistent"
    assert validate(match.dumps(), against=match.at(4).dumps()).verdict == "valid"
    assert first_fault(match.at(4).view("Red"), match) == (5, 7)


def test_a_view_of_a_seedless_log_is_no_receipt_and_the_report_says_so():
    view = whole(OPEN_HANDS).view("Blue").dumps()
    report = validate(OPEN_HANDS.encode(), against=view)
    assert report.verdict == "valid"
    assert "no receipt" in report.notes[0]
    assert first_fault(OPEN_HANDS.replace("5 to 8", "4 to 7").encode(), view) == (3, 9)


def test_a_view_that_cannot_be_read_vouches_for_nothing(tmp_path):
    match = played("peng", moves=10)
    for view in (tmp_path / "missing.jsonl", b"", match.view("Red").dumps()[:-5]):
        report = validate(match.dumps(), against=view)
        assert report.verdict == "unreadable"
        assert report.findings[0].message.startswith("The view cannot be used.")


def test_a_view_from_before_the_entropy_is_named_as_a_likely_cause():
    announced = Match.new("peng", ["Red", "Blue"])
    dealt = announced.with_entropy(["a", "b"])

    def is_hinted(view):
        return "before the entropy" in validate(dealt, against=view.view("Red")).findings[0].message

    assert is_hinted(announced)
    assert not is_hinted(play_on(announced, 1))
    assert not is_hinted(announced.with_entropy(["a", "c"]))
    assert not is_hinted(Match.new("peng", ["Red", "Blue"]))


def test_a_sound_report_names_the_players_who_gave_entropy():
    announced = Match.new("peng", ["Red", "Blue", "Green"])
    dealt = announced.with_entropy(["a", "", "c"])
    assert (announced.entropy, dealt.view("Blue").entropy) == ((), ("a", "", "c"))
    assert "entropy from Red and Green" in validate(dealt).notes[-1]
    for report in (validate(announced), validate(dealt, against=announced)):
        assert "entropy from" not in " ".join(report.notes)
