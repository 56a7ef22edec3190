"""Validating PBN and LIN, against endplay reading the same boards and holding each card to its legal moves.

The boards are seeded, and are as long as those of championships: 11 calls and 30 cards on average. To time
other boards, name a folder of PBN or LIN files in the environment variable PBN_FOLDER.
"""

import os
import random
import re
from itertools import count
from pathlib import Path
from statistics import median
from time import process_time

import pytest

from eventcore import Match, to_format, validate_all
from eventcore.games.bridge import Bid, Pass
from tests.games.bridge.tables import NAMES
from tests.support import play_on

pbn = pytest.importorskip("endplay.parsers.pbn", reason="the peer is not installed")
lin = pytest.importorskip("endplay.parsers.lin")

BOARDS, ROUNDS = 32, 25
TAGS = ("Event", "Site", "Date", "Round", "Room", "Section", "Table", "HomeTeam", "VisitTeam", *NAMES)


def board(number, suffix):
    rng, vulnerable = random.Random(number), ("none", "ns", "ew", "all")[number // 4 % 4]
    options = {"dealer": NAMES[number % 4].lower(), "vulnerable": vulnerable}
    meta = {tag: f"{tag} {number}" for tag in TAGS}
    match = Match.new("bridge", NAMES, seed=f"board {number}", options=options, meta=meta)
    for call in count():
        bids = [move for move in match.legal_moves() if isinstance(move, Bid)][:4]
        if not match.state.to_pass:
            break
        match = match.play(match.turn, rng.choice(bids) if call < 10 and call % 3 != 1 and bids else Pass())
    match = play_on(match, min(rng.randrange(4, 58), 52), number)
    if not match.over:
        claimed = match.play(NAMES[match.state.contract.declarer], "claim rest")
        match = claimed.play(claimed.turn, "agree")
    return to_format(match, suffix)


def files(rounds, suffix):
    if folder := os.environ.get("PBN_FOLDER"):
        # endplay reads neither marks of irregularities nor a hand that is unseen.
        texts = [path.read_bytes() for path in sorted(Path(folder).glob(f"*{suffix}"))]
        seen = [text for text in texts if not re.search(rb"\[Deal .*- ", text)]
        return [text.replace(b"^R ", b"").replace(b'"^', b'"') for text in seen]
    gap = b"\r\n" if suffix == ".pbn" else b""
    return [gap.join(board(n * BOARDS + each, suffix) for each in range(BOARDS)) for n in range(rounds)]


def ours(data):
    return sum("rules" in report.checked for report in validate_all(data))


def theirs(data, parser):
    boards = parser.loads(data.decode("latin-1").replace("\r", ""))
    for each in boards:
        for card in each.play:
            if card not in each.deal.legal_moves():
                break
            each.deal.play(card)
    return len(boards)


def timed(work, *arguments):
    start = process_time()
    boards = work(*arguments)
    return process_time() - start, boards


@pytest.mark.parametrize(("suffix", "parser"), [(".pbn", pbn), (".lin", lin)], ids=["pbn", "lin"])
def test_validating_against_endplay(benchmark, suffix, parser):
    def rounds():
        return [
            (timed(ours, data), timed(theirs, data, parser))
            for data in files(ROUNDS if benchmark.enabled else 1, suffix)
        ]

    times = benchmark.pedantic(rounds, rounds=1)
    assert all(we[1] == they[1] for we, they in times)
    benchmark.extra_info["times endplay's speed"] = round(median(they[0] / we[0] for we, they in times), 2)
    for name, rounds in zip(("ours", "endplay"), zip(*times, strict=True), strict=True):
        benchmark.extra_info[f"{name}, ms a board"] = round(median(1e3 * time / n for time, n in rounds), 2)
