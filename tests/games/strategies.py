"""What the property tests of both games share."""

from hypothesis import strategies as st

from eventcore import Match, to_record, validate
from tests.support import COLOURS, play_on


@st.composite
def matches(draw, game, components, moves):
    """A random game of that many moves at most, over player counts and options."""
    options = {option.name: draw(st.sampled_from(option.values)) for option in game.options}
    players, seed = COLOURS[: draw(st.integers(2, 4))], str(draw(st.integers(0, 10**6)))
    match = Match.new(game, players, seed=seed, options=options, components=draw(components))
    return play_on(match, moves, seed)


def positions(match):
    return map(match.at, range(match.version + 1))


def every_card(state):
    return sorted(card for pile in state.cards for card in state.cards[pile])


def accepted(match):
    """Those of all the game's moves that `check` accepts now."""
    game, state, seat = match.game, match.state, match.players.index(match.turn)
    return {move for move in game.all_moves(state) if game.check(state, seat, move) is None}


def assert_round_trips(match):
    assert Match.loads(match.dumps()).dumps() == match.dumps()
    report = validate(to_record(match).encode())
    assert report.verdict == "valid"
    assert [entry.events for entry in report.match.entries()] == [entry.events for entry in match.entries()]
    assert Match.loads(match.view(None).dumps()).to_move == match.to_move
