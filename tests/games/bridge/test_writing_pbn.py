import pytest

from eventcore import Match, UsageError, to_format, to_record, validate
from tests.games.bridge.tables import (
    DEAL,
    FOUR_SPADES,
    NAMES,
    PLAYED_OUT,
    TRICKS,
    after,
    board,
    lines_for,
    record,
)
from tests.support import play_on


def judged(text=None, **parts):
    return validate((text or board(**parts)).encode())


def moves_of(match):
    return [(entry.seat, entry.move) for entry in match.entries()]


def test_a_board_is_written_in_the_export_format():
    report = judged(
        board(Event="Cup", West="Blue", Room="Open", Dealer="N") + '[ScoreTable "A\\2R;B"]\n1 2\n'
    )
    written = to_format(report.whole, ".pbn", remarks={0: ["a } b"], 1: ['five "cards"']})
    assert written.decode().split("\r\n") == [
        *(
            "% PBN 2.1",
            "% EXPORT",
            '[Event "Cup"]',
            '[Site "?"]',
            '[Date "?"]',
            '[Board "1"]',
            '[West "Blue"]',
        ),
        *(
            '[North "?"]',
            '[East "?"]',
            '[South "?"]',
            '[Dealer "N"]',
            '[Vulnerable "None"]',
            f'[Deal "{DEAL}"]',
        ),
        *('[Scoring "?"]', '[Declarer "N"]', '[Contract "4S"]', '[Result "10"]', '[Room "Open"]'),
        *('[Score "NS 420"]', "; a } b", '[Auction "N"]', "1S =1= Pass 4S Pass", "Pass Pass"),
        *('[Note "1:five \\"cards\\""]', '[Play "E"]', *TRICKS, "*", '[ScoreTable "A\\2R;B"]', "1 2", "", ""),
    ]


@pytest.mark.parametrize("moves", [0, 2, 17, 30, 99])
def test_what_is_written_reads_back_as_the_same_moves(moves):
    options = {"dealer": "west", "vulnerable": "ew"}
    match = play_on(Match.new("bridge", NAMES, seed="back", options=options), moves)
    copy = Match.loads(to_format(match, ".pbn"))
    assert (moves_of(copy), copy.state) == (moves_of(match), match.state)


def test_the_tags_of_the_event_outlast_a_typed_record():
    typed = to_record(judged(board(Event="Cup", Board="7")).whole)
    assert b'[Event "Cup"]\r\n[Site "?"]\r\n[Date "?"]\r\n[Board "7"]' in to_format(
        Match.loads(typed), ".pbn"
    )


def test_a_view_is_written_without_the_hands_that_it_has_not_seen():
    view = after(f"{FOUR_SPADES} DA").view("West")
    assert b'[Deal "N:- - 765.876.T98.AKQJ 432.5432.765.T98"]' in to_format(view, ".pbn")


def test_names_and_meta_cannot_break_out_of_their_tags():
    meta = {"event": 'x"]\n\n[Deal "y', "deal": "z", "notes": 'a\n[Board "9"]', "n": [1], "site": "#"}
    match = Match.new("bridge", ["Zo\xeb", "a\\", '"]', "{"], seed="names", meta=meta)
    copy = Match.loads(to_format(match, ".pbn"))
    assert ([copy.meta[seat] for seat in NAMES], copy.state) == (list(match.players), match.state)
    assert (copy.meta["Event"], copy.meta["Board"], copy.meta["N"]) == ('x"]  [Deal "y', "1", "[1]")


def ruled(ruling):
    return Match.loads(record(*lines_for(f"{FOUR_SPADES} {PLAYED_OUT}"), f"ruling {ruling} by Director: why"))


def test_a_correction_that_would_read_back_as_a_false_result_is_refused():
    with pytest.raises(UsageError, match="would read back with another verdict"):
        to_format(ruled("set North tricks 11"), ".pbn")


def test_a_ruling_that_changes_no_result_is_told_in_a_comment():
    written = to_format(ruled("note 3"), ".pbn")
    assert (b"; Director makes a note" in written, validate(written).verdict) == (True, "valid")


def test_annotations_are_written_as_glyphs_after_the_note():
    auction = '[Auction "N"]\n1S $25 !! =1= Pass 4S AP\n[Note "1:five \u2660"]\n'
    report = judged(auction=auction, play=["DA ? D8 D5 D2", "*"])
    lines = to_format(report.whole, ".pbn", remarks=report.remarks).decode().split("\r\n")
    assert {"1S =1= $3 $25 Pass 4S Pass", '[Note "1:five \\S"]', "DA $8 D8 D5 D2"} <= set(lines)


def test_text_that_is_too_long_for_a_line_is_kept_in_comments():
    match = judged(Event="cup " * 99).whole
    written = to_format(match, ".pbn", remarks={0: ["x" * 600], 1: ["bid " * 99]})
    assert max(map(len, written.splitlines(keepends=True))) == 255
    assert [written.count(word) for word in (b"cup", b"x", b"bid", b'[Event "?"]')] == [99, 600, 99, 1]
    assert moves_of(Match.loads(written)) == moves_of(match)


@pytest.mark.parametrize(
    ("date", "written"),
    [
        ("2026-03-14", "2026.03.14"),
        ("2026/3/4", "2026.03.04"),
        ("2026", "2026.??.??"),
        ("spring", "?"),
        ("", "?"),
    ],
)
def test_a_date_is_written_with_dots(date, written):
    assert f'[Date "{written}"]'.encode() in to_format(judged(Date=date).whole, ".pbn")


def test_what_was_only_assumed_is_written_as_unknown():
    written = to_format(judged(f'[Deal "{DEAL}"]').whole, ".pbn")
    assert all(f'[{name} "?"]'.encode() in written for name in ("Board", "Dealer", "Vulnerable", "Result"))


def test_a_concession_of_every_trick_reads_back_as_one():
    match = judged(Vulnerable=None, Result="0", play=["*"]).whole
    assert Match.loads(to_format(match, ".pbn")).scores["North"] == -500


@pytest.mark.parametrize(
    ("meta", "cause"),
    [({"North": "\u5317"}, "Latin-1"), ({"ScoreTable": "A\n" + "1 " * 200}, "255 characters")],
)
def test_what_the_export_format_cannot_hold_is_refused(meta, cause):
    with pytest.raises(UsageError, match=cause):
        to_format(Match.new("bridge", NAMES, meta=meta), ".pbn")
