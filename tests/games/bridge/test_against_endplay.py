"""Our scores and our files, held to those of an independent library."""

from itertools import product

import pytest

from eventcore import Match, to_format, validate
from eventcore.games.bridge.components import CONTRACTS, Contract
from eventcore.games.bridge.scoring import LARGEST_SCORE, declarers_score
from tests.games.bridge.tables import NAMES, after
from tests.slow import slow_after
from tests.support import play_on

types = pytest.importorskip("endplay.types", reason="endplay has no build for this Python")
lin = pytest.importorskip("endplay.parsers.lin")
pbn = pytest.importorskip("endplay.parsers.pbn")


def test_every_contract_result_and_vulnerability_scores_the_same():
    scores = []
    for (name, (bid, risk)), tricks, vulnerable in product(CONTRACTS.items(), range(14), (False, True)):
        theirs = types.Contract(f"{name.rstrip('X')}N{risk}")
        theirs.result = tricks - 6 - theirs.level
        scores.append(declarers_score(Contract(bid, 0, risk), tricks, vulnerable))
        assert scores[-1] == theirs.score(types.Vul.ns if vulnerable else types.Vul.ew), (name, tricks)
    assert (len(scores), max(map(abs, scores))) == (2_940, LARGEST_SCORE)


def name_of(card):
    return "SHDC"[card.suit] + card.rank.abbr


@pytest.mark.parametrize(("suffix", "parser", "encoding"), [(".pbn", pbn, "latin-1"), (".lin", lin, "utf-8")])
@pytest.mark.parametrize("number", slow_after(2, range(16)))
def test_endplay_reads_the_boards_that_we_write_and_we_read_its_copies(number, suffix, parser, encoding):
    options = {"dealer": NAMES[number % 4].lower(), "vulnerable": ("none", "ns", "ew", "all")[number // 4]}
    match = Match.new("bridge", ["Red", "Zo\xeb", 'a "b"', "Blue"], seed=str(number), options=options)
    match = play_on(match, 30 + 3 * number, number)
    if not match.over:
        declarer = match.players[match.state.contract.declarer]
        claimed = match.play(declarer, "claim rest")
        match = claimed.play(claimed.turn, "agree")
    table, remarks = match.state, {0: ["on the deal"], 1: ["a {call}"], 25: ["a card"]}
    (board,) = parser.loads(to_format(match, suffix, remarks=remarks).decode(encoding))
    assert (board.dealer, board.vul) == (table.dealer, types.Vul.find(options["vulnerable"]))
    assert [set(map(name_of, hand)) for _, hand in board.deal] == [
        set(table.dealt_to(seat)) for seat in range(4)
    ]
    assert (len(board.auction), board.auction[0].announcement) == (len(table.calls), "a {call}")
    assert [*map(name_of, board.play)] == [card for trick in table.every_trick for _, card in trick]
    assert types.Contract.from_auction(board.dealer, board.auction).declarer == table.contract.declarer
    assert board.contract.score(board.vul) == table.score(board.contract.declarer)
    assert (board.info.East, types.Vul.from_board(board.board_num)) == ("Zo\xeb", board.vul)
    report = validate(parser.dumps([board]).encode())
    assert (report.verdict, report.whole.scores["North"]) == ("valid", table.score(0))
    copy = report.whole.state
    assert (copy.calls, copy.every_trick) == (table.calls, table.every_trick)
    assert [*map(copy.dealt_to, range(4))] == [*map(table.dealt_to, range(4))]


UNFINISHED = ["", "1S pass", "pass pass pass pass", "1S pass pass pass DA D8 D5 D2"]


# endplay cannot read LIN that stops within a trick and has no claim.
@pytest.mark.parametrize(
    ("moves", "suffix", "parser"),
    [
        *((moves, ".pbn", pbn) for moves in (*UNFINISHED, "1S pass pass pass DA D8")),
        *((moves, ".lin", lin) for moves in UNFINISHED),
    ],
)
def test_endplay_reads_a_board_that_is_unfinished_or_passed_out(moves, suffix, parser):
    (board,) = parser.loads(to_format(after(moves), suffix).decode())
    assert len(board.auction) + len(board.play) == len(moves.split())
