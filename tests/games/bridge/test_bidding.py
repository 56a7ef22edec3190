from collections import Counter
from random import Random

import pytest

from eventcore import Match
from eventcore.bots import search_bot
from tests.games.bridge.tables import NAMES


def call_with(hand, calls=""):
    """What the bot calls with that hand, after those calls from North on."""
    name = NAMES[len(calls.split()) % 4]
    cards = [suit + rank for suit, ranks in zip("SHDC", hand.split("."), strict=True) for rank in ranks]
    header = f"game: bridge\nplayers: {', '.join(NAMES)}\ndealer: north\n{name} draws {' '.join(cards)}\n"
    match = Match.loads(header.encode())
    for call in calls.split():
        match = match.play(match.turn, call)
    return match.format_move(search_bot()(match.view(name), Random(0)))


@pytest.mark.parametrize(
    ("hand", "calls", "call"),
    [
        ("K432.Q32.Q32.J32", "", "pass"),
        ("AKJ32.K32.Q32.32", "", "1S"),
        ("AK32.KQ2.K32.J32", "", "1NT"),
        ("32.AKJ32.K32.Q32", "1S", "2H"),
        ("32.AKJ32.K32.Q32", "3S", "pass"),
        ("5432.432.432.J32", "1S pass", "pass"),
        ("K432.Q32.Q32.J32", "1S pass", "2S"),
        ("K432.A32.AQ2.J32", "1S pass", "4S"),
        ("K32.A32.Q432.Q32", "1NT pass", "3NT"),
        ("AKJ32.K32.Q32.32", "1S pass 2S pass", "pass"),
        ("AKJ32.AK2.KQ2.32", "1S pass 2S pass", "4S"),
        ("AKJ32.AK2.KQ2.A2", "1S pass 4S pass", "pass"),
    ],
)
def test_the_bot_bids_by_points_and_length(hand, calls, call):
    assert call_with(hand, calls) == call


def test_bots_mostly_pass_and_stop_at_game():
    bot, calls, levels = search_bot(), Counter(), Counter()
    for number in range(100):
        match = Match.new("bridge", NAMES, seed=f"auction {number}")
        while match.state.to_pass:
            match = match.play(match.turn, bot(match.view(match.turn), Random(0)))
        calls.update(call for _, call in match.state.calls)
        levels[match.state.contract.level if match.state.contract else 0] += 1
    assert calls["Pass"] > calls.total() * 0.6
    assert (max(levels), levels[0] < 15, levels[3] + levels[4] > 15) == (4, True, True)
