from hypothesis import given, settings
from hypothesis import strategies as st

from eventcore.games.talent_show import GAME
from eventcore.games.talent_show.events import RoundEnded
from tests.games.strategies import accepted, assert_round_trips, every_card, matches, positions

kinds = st.fixed_dictionaries(
    {
        "value": st.integers(1, 25),
        "ability": st.sampled_from([None, None, "reveal", "trash"]),
        "copies": st.integers(1, 3),
        "cost": st.integers(0, 35),
    }
)
names = st.sampled_from("abcd")
icons = st.just({"remove": True}) | st.fixed_dictionaries({"coins": st.integers(1, 30)})
components = st.fixed_dictionaries(
    {
        "cards": st.fixed_dictionaries(dict.fromkeys("abcd", kinds)),
        "starting": st.lists(names, min_size=1, max_size=5),
        "olaf": st.lists(names, unique=True),
        "bonuses": st.dictionaries(st.integers(1, 49).map(str), icons, max_size=10),
    }
)


def games(moves):
    return matches(GAME, st.none() | components, moves)


@settings(max_examples=40)
@given(games(moves=5_000))
def test_what_is_always_true_holds(match):
    parts = match.components
    performers = [card for card, kind in parts["cards"].items() for _ in range(kind["copies"] or 0)]
    cards = sorted(parts["starting"] * len(match.names) + performers)
    assert match.over
    for now in positions(match):
        assert every_card(now.state) == cards
        assert now.over or now.legal_moves()
        if not now.over and RoundEnded() in now.entry(now.version).events and now.state.phase == "perform":
            assert all(0 <= facts["coins"] <= 30 for facts in now.standings().values())
    reached = [name for name, facts in match.standings().items() if facts["points"] >= 50]
    assert list(match.winners) == reached


@settings(max_examples=30)
@given(games(moves=100))
def test_the_legal_moves_are_exactly_those_that_check_accepts(match):
    for now in positions(match):
        for seen in () if now.over else (now, now.view(None)):
            assert set(seen.legal_moves()) == accepted(seen)


@settings(max_examples=30)
@given(games(moves=100))
def test_logs_and_records_round_trip(match):
    assert_round_trips(match)
