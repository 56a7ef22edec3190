from itertools import combinations, pairwise
from xml.etree import ElementTree

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcore import Match
from eventcore.games.peng.components import Board
from eventcore.games.peng.layout import lay_out
from tests.support import COLOURS, GAMES, play_on, random_game

SVG = "{http://www.w3.org/2000/svg}"


def words(match, tag="text"):
    root = ElementTree.fromstring(match.drawing())
    assert root.tag == f"{SVG}svg"
    return [element.text for element in root.iter(SVG + tag)]


def peng_on(paths):
    components = Match.new("peng", COLOURS).components
    components["board"] = {"paths": paths, "stations": [paths[0][0]]}
    return Match.new("peng", COLOURS, seed="board", components=components)


@st.composite
def boards(draw):
    """Each further path joins two spaces that were there before, so forks nest and overlap."""
    order = [str(space) for space in range(draw(st.integers(2, 30)))]
    paths = [tuple(order)]
    for number in range(draw(st.integers(0, 6))):
        first, last = sorted(draw(st.sets(st.integers(0, len(order) - 1), min_size=2, max_size=2)))
        between = [f"{number}.{step}" for step in range(draw(st.integers(0, 12)))]
        paths.append((order[first], *between, order[last]))
        order[last:last] = between
    return Board(tuple(paths), ("0",))


@settings(max_examples=60)
@given(boards())
def test_no_two_spaces_of_any_board_overlap_and_each_road_passes_its_spaces(board):
    layout = lay_out(board, columns=8, margin=49)
    for a, b in combinations(layout.spaces.values(), 2):
        assert abs(a.x - b.x) >= 44 or abs(a.y - b.y) >= 70
    assert all(0 < spot.x < 420 and 0 < spot.y < layout.height for spot in layout.spaces.values())
    for path, road in zip(board.paths, layout.roads, strict=True):
        places = [road.index(layout.spaces[space]) for space in path]
        assert all(a < b for a, b in pairwise(places))


def test_a_board_of_a_thousand_spaces_and_paths_is_drawn_whole():
    main = [str(space) for space in range(1_000)]
    match = peng_on([main, *([main[start], main[start + 1 + (999 - start) // 2]] for start in range(998))])
    assert set(main) <= set(words(match))


def test_a_long_name_of_a_space_is_shortened_and_kept_as_its_title():
    name = "The far side of the <brook> & beyond"
    match = peng_on([["start", name, "finish"]])
    assert name in words(match, "title")
    assert name not in words(match)


@pytest.mark.parametrize("game", GAMES)
def test_every_position_is_well_formed_whatever_the_names(game):
    names = ["</svg><script>&", "\"'><b>" + "W" * 50]
    match = play_on(Match.new(game, names, seed="names"))
    for n in range(match.version + 1):
        assert set(names) <= set(words(match.at(n), "title"))


@pytest.mark.parametrize("game", GAMES)
def test_unseen_cards_lie_face_down(game):
    match = random_game(game, moves=0)
    assert [words(each).count("?") for each in (match, match.view("Red"), match.view(None))] == [0, 6, 9]


def test_a_popped_hedgehog_has_no_balloon():
    match = Match.loads("game: peng\nplayers: Red, Blue\nRed 3\nBlue pop Red\n")
    assert words(match, "title")[0] == "Red is on 3 without a balloon. Blue is on start with a balloon."
    assert "no balloon" in words(match)


def test_only_snoopys_side_has_icons():
    icon = "5: the leader gains 2 coins"
    assert icon in words(random_game("talent-show", moves=0, options={"board": "snoopy"}), "title")
    assert icon not in words(random_game("talent-show", moves=0), "title")


def test_the_market_counts_what_is_left_after_olaf_took_his():
    counts = [word[1:] for word in words(random_game("talent-show", 2, moves=0)) if word[0] == "\u00d7"]
    assert counts == ["4", "5", "5", "4", "4", "2"]


@pytest.mark.parametrize("game", GAMES)
def test_a_notebook_shows_the_drawing_and_no_seed(game):
    match = random_game(game, moves=5, seed="a-secret-seed")
    assert match.drawing() in match._repr_html_()
    assert "a-secret-seed" not in match._repr_html_()


def clicks(match):
    """The `data-` attributes of each part that may mean a move."""
    parts = ElementTree.fromstring(match.drawing()).iterfind(".//*[@data-move]")
    return [{name[5:]: value for name, value in part.items() if name.startswith("data-")} for part in parts]


def fits(click, move):
    members = msgspec.to_builtins(move)
    agreed = all(click[name] == str(value) for name, value in members.items() if name in click)
    return agreed and members["type"] in click["move"].split()


@pytest.mark.parametrize(
    ("game", "kinds"), [("peng", {"walk", "pop"}), ("talent-show", {"perform", "recruit"})]
)
def test_clicks_on_a_view_single_out_each_move_that_names_something(game, kinds):
    whole, seen = random_game(game, moves=60), set()
    for n in range(whole.version):
        view = whole.at(n).view(whole.at(n).turn)
        legal, parts = view.legal_moves(), clicks(view)
        for move in legal:
            members = msgspec.to_builtins(move)
            if members["type"] in kinds and None not in members.values():
                mine = [click for click in parts if fits(click, move)]
                assert [other for other in legal if all(fits(click, other) for click in mine)] == [move]
                assert mine
                seen.add(members["type"])
    assert seen == kinds


@pytest.mark.parametrize("game", GAMES)
def test_a_card_that_lies_face_down_has_no_attributes(game):
    hands = [click for click in clicks(random_game(game, moves=0).view("Red")) if click.get("pile") == "hand"]
    assert len(hands) == 3
