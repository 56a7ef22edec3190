import pytest

from eventcore import Match, to_format, to_record, validate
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
    match = Match.new("bridge", ["\u5317", "a\\", '"]', "{"], seed="names", meta=meta)
    copy = Match.loads(to_format(match, ".pbn"))
    assert ([copy.meta[seat] for seat in NAMES], copy.state) == (list(match.players), match.state)
    assert (copy.meta["Event"], copy.meta["Board"], copy.meta["N"]) == ('x"]  [Deal "y', "1", "[1]")


def test_a_directors_correction_is_in_the_result_and_told_in_a_comment():
    lines = [*lines_for(f"{FOUR_SPADES} {PLAYED_OUT}"), "ruling set North tricks 11 by Director: revoke"]
    written = to_format(Match.loads(record(*lines)), ".pbn")
    assert all(part in written for part in (b'[Result "^11"]', b'[Score "NS 450"]', b"; Director sets"))
