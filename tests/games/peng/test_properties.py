from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from eventcore.games.peng import GAME
from eventcore.games.peng.rules import ways
from eventcore.games.peng.state import HANDS, Hedgehog
from eventcore.testing import position
from tests.games.strategies import accepted, assert_round_trips, every_card, matches, positions

CARDS = ["1", "2", "3", "5", "7", "refill1", "refill3"]


@st.composite
def boards(draw):
    """Each further path leaves a space and rejoins a later one, of any path before it."""
    order = [f"m{i}" for i in range(draw(st.integers(2, 14)))]
    paths = [list(order)]
    for number in range(draw(st.integers(0, 4))):
        leave = draw(st.integers(0, len(order) - 2))
        rejoin = draw(st.integers(leave + 1, len(order) - 1))
        inner = [f"p{number}x{i}" for i in range(draw(st.integers(0, 3)))]
        paths.append([order[leave], *inner, order[rejoin]])
        order[leave + 1 : leave + 1] = inner
    stations = draw(st.lists(st.sampled_from(order[1:]), max_size=3, unique=True))
    return {"paths": paths, "stations": [order[0], *stations]}


decks = st.fixed_dictionaries({"pop": st.integers(6, 12), **dict.fromkeys(CARDS, st.integers(1, 3))})
components = st.fixed_dictionaries({"cards": decks, "board": boards()})
games = matches(GAME, st.none() | components, moves=60)


def every_way(board, space, has_balloon, card, refill, leftover):
    """Walks every way a step at a time, as a player would. Gives its spaces, and whether it has a balloon."""
    steps = {step for path in board["paths"] for step in pairwise(path)}

    def forward(way, points):
        if not points or way[-1] == board["paths"][0][-1]:
            return {(way, True)}
        return {each for a, b in steps if a == way[-1] for each in forward((*way, b), points - 1)}

    def back(way, points):
        if way[-1] in board["stations"]:
            uses = {"all": [points], "all_or_none": [0, points], "any": range(points + 1)}[leftover]
            return {each for used in uses for each in forward(way, used)}
        if not points:
            return {(way, False)}
        return {each for a, b in steps if b == way[-1] for each in back((*way, a), points - 1)}

    points = int(card.removeprefix("refill"))
    if has_balloon:
        return forward((space,), points)
    if card.startswith("refill"):
        return forward((space,), points if refill == "moves" else 0)
    return back((space,), points)


@settings(max_examples=150)
@given(
    boards(), st.sampled_from(["stays", "moves"]), st.sampled_from(["all_or_none", "any", "all"]), st.data()
)
def test_a_card_leads_where_walking_every_way_does(board, refill, leftover, data):
    space = data.draw(st.sampled_from([space for path in board["paths"] for space in path]))
    has_balloon = data.draw(st.sampled_from([False, False, True]))
    match = position(
        GAME,
        ["Red", "Blue"],
        options={"refill": refill, "leftover": leftover},
        components={"cards": dict.fromkeys(CARDS, 1), "board": board},
        cards={HANDS[0]: CARDS},
        state={"hedgehogs": (Hedgehog(space, has_balloon),) * 2},
    )
    found = {card: {} for card in CARDS}
    for move in match.legal_moves():
        facts = match.play("Red", move).standings()["Red"]
        found[move.card][facts["space"]] = facts["balloon"]
    for card in CARDS:
        walked = every_way(board, space, has_balloon, card, refill, leftover)
        # Sorted, so that of two ways to one space the one with a balloon is kept.
        assert found[card] == dict(sorted((way[-1], balloon) for way, balloon in walked))
        with_balloon, without = ways(match.state.race, Hedgehog(space, has_balloon), card)
        listed = [(way.spaces, True) for way in with_balloon] + [(way.spaces, False) for way in without]
        assert sorted(listed) == sorted(walked)


@settings(max_examples=60)
@given(games)
def test_what_is_always_true_holds(match):
    cards = sorted(card for card, copies in match.components["cards"].items() for _ in range(copies))
    stations = match.components["board"]["stations"]
    for now in positions(match):
        assert every_card(now.state) == cards
        assert now.over or now.legal_moves()
        for name, facts in now.standings().items():
            assert len(facts["hand"]) == (2 if name in now.winners else 3)
            assert facts["balloon"] or facts["space"] not in stations


@settings(max_examples=40)
@given(games)
def test_the_legal_moves_are_exactly_those_that_check_accepts(match):
    for now in positions(match):
        for seen in () if now.over else (now, now.view(None)):
            assert set(seen.legal_moves()) == accepted(seen)


@settings(max_examples=40)
@given(games)
def test_logs_and_records_round_trip(match):
    assert_round_trips(match)
