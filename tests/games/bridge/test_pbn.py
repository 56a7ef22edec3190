import gzip

import pytest

from eventcore import UsageError, to_format, validate, validate_all
from tests.games.bridge.tables import (
    AUCTION,
    DEAL,
    FOUR_SPADES,
    PLAYED_OUT,
    REST,
    TRICKS,
    after,
    board,
    faults,
)


def judged(text=None, **parts):
    return validate((text or board(**parts)).encode())


def all_judged(*texts):
    return list(validate_all("\n".join(texts).encode()))


def line_of(finding, text):
    return text.split("\n")[finding.line - 1]


def noted(report, words):
    return any(words in note for note in report.notes)


def moves_of(match):
    return [(entry.seat, entry.move) for entry in match.entries()]


# Reading a board


def test_the_cards_of_a_row_are_put_into_the_order_of_play():
    report = judged(play=TRICKS + REST, Score="NS 420")
    assert (report.verdict, moves_of(report.whole)) == (
        "valid",
        moves_of(after(f"{FOUR_SPADES} {PLAYED_OUT}")),
    )


@pytest.mark.parametrize("end", [["*"], [], ["- - - SK", "*"], ["S9 - - SK *"], ["- - - -", "- - - -"]])
def test_play_that_stops_early_is_a_claim_of_the_result(end):
    report = judged(play=TRICKS + end, Result="9")
    assert (report.verdict, report.whole.scores["North"]) == ("valid", -50)


def test_a_board_that_is_to_be_continued_is_unfinished():
    report = judged(play=[*TRICKS, "+ - - SK"], Result="2")
    assert (report.verdict, report.whole.turn) == ("valid", "East")


@pytest.mark.parametrize(
    "parts",
    [
        {"auction": '[Auction "N"]\n1S Pass 4S AP\n'},
        {"auction": '[Auction "W"]\n- 1s pass 4s\npass pass pass -\n'},
        {"auction": '[ Auction\n"n" ] 1S! =1= $25 Pass {a\n\nb} 4S?! ; no\n% x {\nP P P\n[Note "1:5"]\n'},
        {"Vulnerable": "Love", "Result": "EW 3", "Score": "EW -420", "Contract": "4s"},
        {"Vulnerable": "-", "Result": "NS 10 EW 3", "Score": "NS 420 EW -420"},
        {
            "Deal": "w:234.2345.567.10 JQKA.AKQ.432.432 T98.JT9.AKQJ.765 765.876.T98.AKQJ".replace(
                ".10", ".8910"
            )
        },
        {"play": ["DA D8 D5 D2 dk d9", "d6 d3 DQ D10 D7 D4", "HJ H6 H2 HA S8 S5 S2 SA*"], "Score": "+420"},
    ],
)
def test_the_import_format_has_many_spellings_of_one_board(parts):
    report = judged(**parts)
    assert (report.verdict, moves_of(report.whole)) == ("valid", moves_of(judged().whole))


def test_comments_notes_and_annotations_are_remarks_and_stay_out_of_the_log():
    auction = '{before}\n[Auction "N"]\n1S =1= Pass 4S! {a <b>\n\nbid} AP\n[Note "1:five \\"cards\\""]\n'
    report = judged(auction=auction, play=["DA $7 =1= D8 D5 D2", "*", '[Note "1:from AK"]'])
    assert report.remarks == {
        0: ("before",),
        1: ('five "cards"',),
        3: ("!", "a <b> bid"),
        7: ("!", "from AK"),
    }
    assert b"five" not in report.whole.dumps()


def test_the_other_tags_and_tables_go_into_meta_as_text():
    table = '[ScoreTable "Rank\\2R;Names\\9L"]\n1 "A; {b}"\n2 "[c]"\n'
    text = board(Event='The "Big" {One}; \\\\', West="=1+1", Odd_Tag="\x1b[2J") + table
    assert judged(text).whole.meta == {
        "Event": 'The "Big" {One}; \\',
        "West": "=1+1",
        "Odd_Tag": "\x1b[2J",
        "ScoreTable": 'Rank\\2R;Names\\9L\n1 "A; {b}"\n2 "[c]"',
    }


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_end_is_read(encoding, end):
    text = "\n".join((board(Site="Malm\xf6\x85"), board(Result="11") + "\x1a")).replace("\n", end)
    first, second = validate_all(text.encode(encoding))
    assert (first.verdict, first.whole.meta["Site"]) == ("valid", "Malm\xf6\x85")
    assert [finding.line for finding in second.findings] == [24]


@pytest.mark.parametrize(
    ("parts", "verdict", "over", "note"),
    [
        ({"auction": ""}, "valid", True, "begins from a position"),
        ({"auction": '[Auction "N"]\n1S *\n'}, "valid", True, "breaks off"),
        ({"auction": '[Auction "N"]\n1S Pass 4S\n'}, "valid", True, "passes that end the auction"),
        ({"auction": f"{AUCTION}Pass\n"}, "valid", True, "follows the auction's end"),
        ({"auction": "", "Contract": None}, "valid", False, "There is no contract"),
        ({"play": ()}, "valid", True, "as they were written"),
        ({"play": (), "Result": "?"}, "valid", False, "unfinished"),
        (
            {"play": (), "auction": "", "Contract": "Pass", "Declarer": "", "Result": ""},
            "valid",
            True,
            "assumed",
        ),
        ({"play": ["DA - D5 D2", "*"]}, "valid", True, "the 2 that follow it"),
        ({"play": ["DA D8 ^R D5 D2", "*"]}, "valid", True, "marks D5 as a revoke"),
        ({"play": ["D2 DA D8 D5", "*"], "leader": "N"}, "valid", True, "order of the columns"),
        ({"Dealer": "W"}, "valid", True, "taken for the dealer"),
        ({"Vulnerable": None, "Board": "2", "Score": "1"}, "valid", True, "'ns' is taken, from its number"),
        ({"Score": "A+"}, "valid", True, "no duplicate score"),
        ({"Score": "120", "Scoring": "Rubber"}, "valid", True, "no duplicate score"),
        ({"Deal": None}, "consistent", True, "Not everything was seen"),
        ({"Deal": DEAL[:-1]}, "consistent", True, "gives West too few cards"),
        ({"Event": 'a"]\n[Event "b'}, "valid", True, "repeats the tag 'Event'"),
    ],
)
def test_a_board_is_judged_as_far_as_it_goes_and_says_what_was_assumed(parts, verdict, over, note):
    report = judged(**parts)
    assert (report.verdict, report.whole.over, noted(report, note)) == (verdict, over, True)


# Findings


@pytest.mark.parametrize(
    ("parts", "fault", "line"),
    [
        ({"play": ["DA D8 H5 D2", "*"]}, ("bridge/revoke", "West"), "DA D8 H5 D2"),
        ({"play": ["DA ^R H6 D5 D2", "*"]}, ("bridge/revoke", "North"), "DA ^R H6 D5 D2"),
        ({"play": ["DA D8 D5 D2", "HJ H6 ^L H2 HA"]}, ("core/turn-order", "West"), "HJ H6 ^L H2 HA"),
        ({"play": ["HJ H6 H2 HA", "C5 ^L CA C8 C2"]}, ("bridge/lead", "North"), "C5 ^L CA C8 C2"),
        (
            {"play": ["H2 HA HJ H6"], "leader": "W", "Declarer": "^S"},
            ("core/turn-order", "West"),
            "H2 HA HJ H6",
        ),
        (
            {"auction": '[Auction "N"]\n1S ^I 1H 4S AP\n'},
            ("bridge/insufficient-bid", "East"),
            "1S ^I 1H 4S AP",
        ),
        ({"auction": '[Auction "N"]\n1S ^S 4S AP\n'}, ("core/turn-order", "South"), "1S ^S 4S AP"),
    ],
)
def test_an_irregularity_is_found_at_its_line_stands_and_is_written_back(parts, fault, line):
    report = judged(text := board(**parts))
    assert (faults(report), line_of(report.findings[0], text), report.whole.over) == ([fault], line, True)
    again = validate(written := to_format(report.whole, ".pbn"))
    assert (faults(again), moves_of(again.whole), written.count(b"^")) == ([fault], moves_of(report.whole), 1)


def test_a_revoke_by_an_unseen_hand_has_the_row_that_proves_it():
    play = ["DA D8 H5 D2", *TRICKS[1:], *REST[:-1], "DJ CJ D5 SJ"]
    (finding,) = judged(text := board(Deal="S:765.876.T98.AKQJ - - -", play=play)).findings
    assert (finding.rule, finding.player, line_of(finding, text)) == ("bridge/revoke", "West", play[0])
    assert finding.proved_at == finding.line + 1


@pytest.mark.parametrize(
    ("parts", "rule"),
    [
        ({"play": ["SA S5 S2 SK", "*"]}, "bridge/hand"),
        ({"Deal": DEAL.replace("AKQJ.AKQ", "AKQT.AKQ")}, "core/draw"),
    ],
)
def test_a_card_that_the_hand_cannot_hold_or_that_is_dealt_twice_cannot_stand(parts, rule):
    report = judged(**parts)
    assert [(finding.rule, finding.can_stand) for finding in report.findings] == [(rule, False)]
    with pytest.raises(UsageError, match="could not be played"):
        to_format(report.whole, ".pbn")


@pytest.mark.parametrize(
    ("parts", "tag", "cause"),
    [
        ({"Contract": "4SX"}, "Contract", "the auction ends in 4S"),
        ({"Declarer": "S"}, "Declarer", "the auction makes it North"),
        ({"Result": "11"}, "Result", "the play gives 2, with 8 to come"),
        ({"Result": "^9", "play": TRICKS + REST}, "Result", "The file marks it"),
        ({"Score": "NS 620"}, "Score", "gives 420"),
        ({"Score": "NS 420 EW 420"}, "Score", "gives -420"),
    ],
)
def test_a_result_that_the_auction_and_play_contradict_is_a_finding_at_its_tag(parts, tag, cause):
    (finding,) = judged(text := board(**parts)).findings
    assert (finding.rule, line_of(finding, text).startswith(f"[{tag} ")) == ("core/result", True)
    assert cause in finding.message


def test_a_result_that_allows_for_a_revoke_is_said_to():
    report = judged(play=["DA D8 H5 D2", *TRICKS[1:], *REST[:-1], "DJ CJ D5 SJ"], Result="11")
    assert "Law 64" in report.findings[0].message


def test_nobody_is_accused_where_the_trumps_are_in_dispute():
    report = judged(Contract="3NT", play=["DA D8 S2 D2", "*"])
    assert (faults(report), noted(report, "does not agree with itself")) == ([("core/result", None)], True)


# Many boards


def test_a_value_is_inherited_from_the_last_board_that_has_one():
    boards = [
        board(Event="A", Site="##Here"),
        board(Deal="#"),
        board(Event="#", Deal="#", Site="There"),
        board(),
    ]
    reports = all_judged(*boards)
    assert [report.verdict for report in reports] == ["valid"] * 4
    assert [report.whole.meta for report in reports] == [
        {"Event": "A", "Site": "Here"},
        {"Site": "Here"},
        {"Event": "A", "Site": "There"},
        {},
    ]


def test_one_board_of_a_packed_file_is_named_by_its_number_and_keeps_its_lines(tmp_path):
    text = "\n".join((board(), board(Deal="#", Result="11")))
    (tmp_path / "two.PBN.gz").write_bytes(gzip.compress(text.encode()))
    (finding,) = validate(f"{tmp_path}/two.PBN.gz#2").findings
    assert line_of(finding, text) == '[Result "11"]'


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        (board(Deal="N:AKQ"), '[Deal "N:AKQ"]', "four hands"),
        (board(Deal="N:A... K... Q... J..."), '[Deal "N:A... K... Q... J..."]', "end position"),
        (board(Vulnerable="Maybe"), '[Vulnerable "Maybe"]', "None, NS, EW or All"),
        (board(Result="14"), '[Result "14"]', "from 0 to 13"),
        (board(Contract="8S"), '[Contract "8S"]', "as in 3NT"),
        (board(auction='[Auction "N"]\n1S Pass 8S\n'), "1S Pass 8S", "'8S' is no call"),
        (board(auction='[Auction "N"]\n1S - 4S\n'), "1S - 4S", "only before the first call"),
        (board(play=["DA D8 D1 D2"]), "DA D8 D1 D2", "'D1' is no card"),
        (board(play=["DA D8 D5 D2 *", "DK"]), "DK", "after the end"),
        (board() + '[Event "open\n', '[Event "open', "is no tag"),
        (board() + "{ never closed\n", "{ never closed", "never closed"),
        (board(play=(), auction="DA D8 D5 D2\n"), "DA D8 D5 D2", "neither a tag nor a comment"),
        ('[Deal "N:AKQ\n', '[Deal "N:AKQ', "is no tag"),
    ],
)
def test_a_bad_board_gets_its_line_and_cause_and_stops_no_other(bad, line, cause):
    boards = (board(), bad, board() + "{a comment}\n")
    reports = all_judged(*boards)
    assert [report.verdict for report in reports] == ["valid", "unreadable", "valid"]
    (finding,) = reports[1].findings
    assert (line_of(finding, "\n".join(boards)), cause in finding.message) == (line, True)


def test_an_empty_line_in_a_comment_ends_no_board_even_before_a_tag():
    comment = '{Compare\n\n[Deal "N:- - - -"]\n}\n'
    reports = all_judged("{A preface}\n", comment + board(), "; The end\n")
    assert [(report.verdict, len(report.remarks[0])) for report in reports] == [("valid", 2)]


@pytest.mark.parametrize("between", ["", "% PBN 2.1\n"])
def test_boards_with_no_empty_line_between_them_are_each_judged(between):
    text = between.join((board(), board(Score="NS 50"), board(Deal="#")))
    reports = list(validate_all(text.encode()))
    assert [each.verdict for each in reports] == ["valid", "illegal", "valid"]
    assert line_of(reports[1].findings[0], text) == '[Score "NS 50"]'


def test_a_deal_that_is_written_twice_begins_no_board():
    (report,) = all_judged(board(Deal=f'{DEAL}"]\n[Deal "{DEAL}'))
    assert (report.verdict, noted(report, "repeats the tag 'Deal'")) == ("valid", True)


@pytest.mark.parametrize("name", ["Dealer", "Deal", "Declarer", "Contract", "Result", "Score"])
def test_a_dash_for_a_value_leaves_it_unknown(name):
    report = judged(**{name: "-"})
    assert (report.ok, report.whole.state.contract) == (True, judged().whole.state.contract)


def test_the_suspects_of_one_row_are_told_apart_by_their_moves():
    """Only South is seen, with three diamonds, and all the others show out at once."""
    (finding,) = judged(
        Deal="N:- - AKQJ.AKQ.AKQ.AKQ -",
        Declarer="E",
        Contract="1NT",
        Result=None,
        auction='[Auction "N"]\nPass 1NT AP\n',
        leader="S",
        play=["DA C2 C3 C4", "*"],
    ).findings
    assert "East at line 9 (move 7), North at line 9 (move 8) or East at line 9 (move 9)" in finding.message


def test_revokes_in_one_row_are_in_the_order_of_play_whichever_hand_was_seen():
    findings = judged(
        Deal="N:5432.432.432.432 - - -",
        Declarer="E",
        Contract="1NT",
        Result=None,
        auction='[Auction "N"]\nPass 1NT AP\n',
        leader="S",
        play=["DA C5 C2 D5", "DK D6 D2 D7", "*"],
    ).findings
    assert [(each.line, each.entry, each.player) for each in findings] == [(9, 7, "East"), (9, 8, "North")]
