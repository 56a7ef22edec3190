import pickle
import sys
from random import Random

import pytest

from eventcore import IllegalMove, Match, UnreadableMove, UsageError, validate
from eventcore._match import log_of
from eventcore.bots import find_bot, play_out, random_bot, search_bot
from tests.games import sealed_bids
from tests.support import COLOURS, GAMES, random_game, reachable

SEED = "a seed that no bot may learn"


def new(game="peng"):
    return Match.new(game, COLOURS[:3], seed=SEED)


@pytest.mark.parametrize("game", GAMES)
def test_random_bots_finish_a_valid_game_that_the_seed_decides(game):
    first, again, other = (play_out(new(game), [random_bot] * 3, seed=s, max_moves=5_000) for s in "aab")
    assert first.over
    assert validate(first.dumps()).verdict == "valid"
    assert first == again != other


@pytest.mark.parametrize("game", [*GAMES, sealed_bids.GAME], ids=str)
def test_the_random_bot_plays_the_same_with_a_view_as_without(game):
    def with_view(view, rng):
        return random_bot(view, rng)

    direct, viewed = (play_out(new(game), [b] * 3, seed="s", max_moves=80) for b in (random_bot, with_view))
    assert direct == viewed


def test_a_bot_gets_the_movers_view_which_leads_to_no_seed_and_no_other_log():
    views = []

    def bot(view, rng):
        views.append(view)
        return random_bot(view, rng)

    match = play_out(new(), [bot] * 3, seed=SEED, max_moves=6)
    assert views == [match.at(n).view(COLOURS[n % 3]) for n in range(6)]
    secret_draw = match.entry(4).events[-1]
    assert {SEED, secret_draw} <= {v for v in reachable(match) if isinstance(v, str | type(secret_draw))}
    found = reachable(views[-1])
    assert not any(isinstance(value, str) and SEED in value for value in found)
    assert not any(isinstance(value, type(log_of(match).context.stream)) for value in found)
    assert all(value.context.is_view for value in found if isinstance(value, type(log_of(match))))
    assert not any(isinstance(value, type(match.entry(4))) and value == match.entry(4) for value in found)


def test_a_seats_generator_is_its_own_and_is_not_seeded_with_the_seed_itself():
    states = []

    def bot(view, rng):
        states.append(rng.getstate())
        return view.legal_moves()[0]

    play_out(new(), [bot] * 3, seed=SEED, max_moves=3)
    assert len({*states, Random(SEED).getstate()}) == 4
    alone = states[1]
    states.clear()
    play_out(new(), [random_bot, bot, bot], seed=SEED, max_moves=2)
    assert states == [alone]


def test_max_moves_counts_from_where_the_match_stands():
    bots = [random_bot] * 3
    assert play_out(play_out(new(), bots, seed="s", max_moves=2), bots, seed="s", max_moves=3).version == 5


def test_a_bot_may_answer_in_notation_and_a_bad_answer_raises():
    def answering(text):
        return play_out(new(), [lambda view, rng: text] * 3, seed="s", max_moves=1)

    move = new().legal_moves()[0]
    assert answering(new().format_move(move)).entry(1).move == move
    with pytest.raises(IllegalMove):
        answering("pop Red")
    with pytest.raises(UnreadableMove):
        answering(None)


def test_there_is_one_bot_for_each_player():
    with pytest.raises(UsageError, match="3 players need 3 bots, not 1"):
        play_out(new(), [random_bot], seed="s", max_moves=1)


def test_the_built_in_bots_are_found_by_name_and_pickle():
    bots = [find_bot(spec) for spec in ("random", "search", "search:7")]
    assert pickle.loads(pickle.dumps(bots)) == [random_bot, search_bot(), search_bot(playouts=7)]


def test_a_users_bot_is_found_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "first_move.py").write_text("def bot(view, rng):\n    return view.legal_moves()[0]\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    assert find_bot("first_move:bot")(new().view("Red"), Random(0)) == new().legal_moves()[0]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("clever", "There is no bot 'clever'"),
        ("", "There is no bot"),
        (".relative:bot", "There is no bot"),
        ("search:", "a number of playouts"),
        ("search:-1", "a number of playouts"),
        ("search:many", "a number of playouts"),
        ("search:0", "1 playout or more"),
        ("no_such_module:bot", "failed to import"),
        ("math:pi", "has no function 'pi'"),
    ],
)
def test_a_name_that_is_no_bot_is_refused(spec, message):
    with pytest.raises(UsageError, match=message):
        find_bot(spec)


def test_the_random_bot_says_why_it_has_no_move():
    with pytest.raises(UsageError, match="the turn is with Red"):
        random_bot(random_game(moves=0).view("Blue"), Random(0))
    with pytest.raises(UsageError, match="the game is over"):
        random_bot(random_game().view("Blue"), Random(0))
