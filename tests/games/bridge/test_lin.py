from urllib.parse import quote

import pytest

from eventcore import Match, UsageError, to_format, validate, validate_all
from tests.games.bridge.tables import FOUR_SPADES, NAMES, PLAYED_OUT, after, board, faults, lines_for, record
from tests.games.bridge.test_pbn import line_of, moves_of, noted
from tests.support import play_on, run

HANDS = ["S765H876DT98CAKQJ", "S432H5432D765CT98", "SAKQJHAKQD432C432", "ST98HJT9DAKQJC765"]
DEAL = f"md|3{','.join(HANDS[:3])},|"
CALLS = "mb|1S|mb|p|mb|4S|mb|p|mb|p|mb|p|"
FIRST_TRICK = "DA D8 D5 D2"


def cards(played):
    return "".join(f"pc|{card}|" for card in played.split())


def lin(played=FIRST_TRICK, end="mc|10|", *, heading=f"pn|Red,Blue,Green,Yellow|st||{DEAL}ah|Board 1|sv|o|"):
    """North makes four spades."""
    return f"{heading}{CALLS}pg||{cards(played)}{end}"


def judged(text):
    return validate(text.encode())


def all_judged(text):
    return list(validate_all(text.encode()))


def test_a_board_is_read_with_its_fourth_hand_and_its_players():
    report = judged(lin(PLAYED_OUT, ""))
    assert (report.verdict, report.whole.state) == ("valid", after(f"{FOUR_SPADES} {PLAYED_OUT}").state)
    assert report.whole.meta == {
        "Board": "1",
        "South": "Red",
        "West": "Blue",
        "North": "Green",
        "East": "Yellow",
    }


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("pc|DA|", "pc|dA|pg||\r\n\r\n"),
        ("pc|DA|pc|D8|", "PC|dad8|"),
        ("mb|p|mb|p|mb|p|", "mb|ppp|"),
        ("mb|p|mb|4S|", "mb|Pass\nmb|4s|"),
        ("S765H876", "s567\nh678"),
        (",|", f",{HANDS[3]}|"),
        ("md|3", "md|"),
        ("Board 1", "Board\x1d1"),
        ("sv|o|", "sv|0|zz|unknown|"),
        ("mb|p|pg", "pg"),
        ("pc|D8|", "nt|this | that|pc|D8|"),
        ("pc|D8|", "mc|13|pc|D8|"),
    ],
)
def test_one_board_has_many_spellings(usual, other):
    report = judged(lin().replace(usual, other))
    assert (report.verdict, moves_of(report.whole)) == ("valid", moves_of(judged(lin()).whole))


@pytest.mark.parametrize("played", ["", "DA D8", FIRST_TRICK])
def test_a_claim_gives_declarers_total(played):
    assert judged(lin(played, "mc|9|")).whole.scores["North"] == -50


@pytest.mark.parametrize("played", [FIRST_TRICK, PLAYED_OUT])
def test_a_claim_that_the_play_contradicts_blames_no_player(played):
    assert faults(judged(lin(played, "mc|13|"))) == [("core/result", None)]


def test_alerts_and_talk_are_remarks():
    text = lin(end="nt|Red: <b>oops|mc|10|").replace("mb|1S|", "nt|hello|mb|1S!|an|five cards|")
    report = judged(text)
    assert report.remarks == {0: ("hello",), 1: ("alert", "five cards"), 10: ("Red: <b>oops",)}
    assert validate(to_format(report.whole, ".lin", remarks=report.remarks)).remarks == report.remarks


def test_a_revoke_is_found_at_its_line():
    (finding,) = judged(text := lin("DA D8", "\npc|H5|\npc|D2|mc|10|")).findings
    assert (finding.rule, finding.player, line_of(finding, text)) == ("bridge/revoke", "West", "pc|H5|")


def test_cards_that_are_listed_out_of_order_blame_nobody():
    report = judged(lin("DA D5 D8 D2"))
    assert (report.verdict, report.findings[0].depends_on) == ("undecided", ("layout",))


@pytest.mark.parametrize("between", ["", "\n", "\r\n\r\n"])
def test_each_board_of_a_file_has_its_own_heading(between):
    boards = [lin(), f"pn|White,,,|{DEAL}ah|Board 2|sv|n|", lin(heading=f"ah|Board 3|sv|b|{DEAL}")]
    matches = [report.whole for report in all_judged(between.join(boards))]
    assert [(each.meta.get("South"), each.meta["Board"], each.options["vulnerable"]) for each in matches] == [
        ("Red", "1", "none"),
        ("White", "2", "ns"),
        (None, "3", "all"),
    ]


def broadcast(results, *rooms):
    players = "pn|Red,Blue,Green,Yellow,Purple,Orange,White,Black|pg||"
    return "\n".join(("vg|Cup,Final,I,5,6,Home,0,Away,0|", f"rs|{results}|", players, *rooms))


def room(label, end="mc|10|", deal=f"{DEAL}sv|n|"):
    return lin(end=end, heading=f"qx|{label}|st||{deal}")


def test_a_broadcast_match_has_a_game_for_each_room():
    rooms = [room("o5"), room("c5", "mc|11|", deal=""), room("o6", ""), f"qx|c6|{DEAL}sv|n|" + "mb|p|" * 4]
    reports = all_judged(broadcast("4SN=,4SN+1,4SN-1,PASS", *rooms))
    assert [(each.verdict, each.whole.scores["North"], each.whole.meta["South"]) for each in reports] == [
        ("valid", 620, "Red"),
        ("valid", 650, "Purple"),
        ("valid", -100, "Red"),
        ("valid", 0, "Purple"),
    ]
    assert (noted(reports[1], "the other room's"), noted(reports[2], "taken as claimed")) == (True, True)
    assert {"Event": "Cup", "Board": "5", "Room": "Closed"}.items() <= reports[1].whole.meta.items()


@pytest.mark.parametrize(
    ("result", "cause"), [("4SN+1", "gives declarer 10"), ("4SSx=", "ends in 4S by North")]
)
def test_a_false_result_of_a_match_is_a_finding_and_the_play_gives_the_score(result, cause):
    _, report = all_judged(broadcast(f"4SN=,{result},,", room("o5"), room("c5")))
    (finding,) = report.findings
    assert (finding.line, finding.rule, report.whole.scores["North"]) == (2, "core/result", 620)
    assert cause in finding.message


def test_a_room_with_no_auction_takes_its_contract_from_the_results():
    assert judged(broadcast("3NEx-2,,,", f"qx|o5|{DEAL}sv|n|")).whole.scores["North"] == 300


VIEWER = "https://example.org/handviewer.html?"
PARTS = "&".join(map("=".join, zip("swn", HANDS, strict=False)))


@pytest.mark.parametrize(
    "link",
    [
        f"{VIEWER}lin={lin()}",
        f"https://example.org/?bbo=y&lin={lin()}",
        f"{VIEWER}bbo=y&lin={quote(lin())}&tbt=y",
        f"As in https://example.org/watch?v=1\nlook at this one:\n<{VIEWER}lin={quote(lin())}>\n",
        f"{VIEWER}{PARTS.lower()}&d=n&v=-&b=1&a=1s(five%20cards)p4sppp&p=dad8d5d2&c=10",
    ],
)
def test_a_link_to_a_hand_viewer_holds_its_board(link):
    report = judged(link)
    assert (report.verdict, report.whole.state) == ("valid", judged(lin()).whole.state)


def test_a_link_in_a_comment_makes_no_lin_of_pbn():
    assert judged(f"{{{VIEWER}lin={lin(end='mc|9|')}}}\n{board()}").whole.scores["North"] == 420


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (lin().replace("md|3S", "md|3Z"), "is no deal"),
        (lin().replace("sv|o", "sv|x"), "is no vulnerability"),
        (lin().replace("4S", "8S"), "'8S' is no call"),
        (lin("DA D1"), "'D1' is no card"),
        (lin(end="mc|14|"), "is no claim"),
        (lin(end="mb|5S|"), "after the play has begun"),
        (lin(end="up|2|"), "takes moves back"),
        (lin(end="DK|"), "has no key"),
        (lin(end="nt|" + "x" * 500_000 + "|"), "past the limit"),
        (f"{VIEWER}linurl=https://example.org/1.lin", "never fetched"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_board_gets_its_line_and_cause_and_stops_no_other(bad, cause):
    first, report, last = all_judged("\n".join((lin(), bad, lin())))
    assert (first.verdict, last.verdict) == ("valid", "valid")
    assert [each.line for each in report.findings if cause in each.message] == [2]


def test_a_board_is_written_on_one_line():
    assert to_format(judged(lin()).whole, ".lin").decode() == (
        f"pn|Red,Blue,Green,Yellow|st||md|3{','.join(HANDS)}|rh||ah|Board 1|sv|o|"
        f"{CALLS}pg||{cards(FIRST_TRICK)}mc|10|pg||\n"
    )


@pytest.mark.parametrize("moves", [0, 2, 17, 30, 99])
def test_what_is_written_reads_back_as_the_same_moves(moves):
    match = play_on(
        Match.new("bridge", NAMES, seed="back", options={"dealer": "west", "vulnerable": "ew"}), moves
    )
    copy = Match.loads(to_format(match, ".lin"))
    assert (moves_of(copy), copy.state) == (moves_of(match), match.state)


def test_a_view_is_written_without_the_hands_that_it_has_not_seen():
    assert f"md|3{HANDS[0]},{HANDS[1]},,|".encode() in to_format(
        after(f"{FOUR_SPADES} DA").view("West"), ".lin"
    )


def test_names_and_remarks_cannot_break_out_of_their_values():
    match = Match.new("bridge", ["\u5317", "a|mb|7N", "c", "d"], seed="names", meta={"South": "Red, R."})
    copy = Match.loads(to_format(match, ".lin", remarks={0: [f"|mb|7N|\n{VIEWER}lin=x"]}))
    assert (copy.state, [copy.meta[seat] for seat in NAMES]) == (
        match.state,
        ["\u5317", "a/mb/7N", "Red R.", "d"],
    )


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["North 1S", "South 4S"], "a call out of turn"),
        ([*lines_for(FOUR_SPADES), "West H2"], "a lead out of turn"),
        ([*lines_for(FOUR_SPADES), "West H2", "North swap"], "a lead out of turn"),
        (["position South contract 3NT"], "without its auction"),
    ],
)
def test_what_lin_cannot_hold_is_refused(lines, cause):
    with pytest.raises(UsageError, match=cause):
        to_format(validate(record(*lines, hands=())).whole, ".lin")


def test_a_file_of_either_format_is_exported_as_the_other(tmp_path):
    (tmp_path / "a.lin").write_text(broadcast("4SN=,4SN+1,,", room("o5"), room("c5", "mc|11|")))
    for source, copy in (("a.lin", "b.pbn"), ("b.pbn", "c.lin")):
        assert run("export", tmp_path / source, "-o", tmp_path / copy).returncode == 0
    matches = [report.whole for report in validate_all(tmp_path / "c.lin")]
    assert [(each.scores["North"], each.meta["South"], each.meta["Room"]) for each in matches] == [
        (620, "Red", "Open"),
        (650, "Purple", "Closed"),
    ]
