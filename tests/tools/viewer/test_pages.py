"""What a page's source holds, and what it does not."""

import pytest

from eventcore import Match, pages, validate
from tests.support import GAMES, random_game
from tests.tools.pages import diff_of


def page_of(source, *viewer):
    report = validate(source.encode() if isinstance(source, str) else source.dumps())
    return pages.replay(report.view(*viewer) if viewer else report, with_secrets=True)


@pytest.mark.parametrize(("game", "usual"), [("peng", 60), ("talent-show", 350)])
def test_a_page_of_usual_length_with_every_viewpoint_is_under_500_kb(game, usual):
    games = (random_game(game, 4, seed=str(seed)) for seed in range(100))
    match = next(each for each in games if each.version >= usual)
    assert len(page_of(match).encode()) < 500_000


@pytest.mark.parametrize("viewer", ["Blue", None])
@pytest.mark.parametrize(
    "record",
    [
        "game: peng\nplayers: Red, Blue\nRed draws 3 {} 5\nBlue draws 1 2 3\nRed 3\nRed draws {}\nBlue 2\n",
        "game: talent-show\nplayers: Red, Blue, Green\nRed draws 3 {} 5\nBlue draws 1 2 3\nRed 3\nBlue 2\n",
        "game: peng\nplayers: Red, Blue\nRed 3 # holds a {}\nRed draws {}\n",
        # A fault, whose finding lists what Red could have played.
        "game: peng\nplayers: Red, Blue\nRed draws 3 {} 5\nBlue draws 1 2 3\nRed 3 to 4\n",
        # A fault in one game and none in the other, which only Red can know.
        "game: peng\nplayers: Red, Blue\nRed draws 3 {} 5\nBlue draws 1 2 3\ncheck Red hand 1 3 5\n",
    ],
)
def test_games_that_differ_only_in_secrets_give_a_viewer_the_same_page(record, viewer):
    one, other = record.format(1, 1), record.format(4, 4)
    assert page_of(one, viewer) == page_of(other, viewer)
    assert page_of(one, "Red") != page_of(other, "Red")


@pytest.mark.parametrize("game", GAMES)
def test_no_page_holds_the_seed(game):
    match = random_game(game, moves=8, seed="a-secret-seed")
    earlier = match.at(4)
    for page in (page_of(match), diff_of(match, earlier, ("a", "b"))):
        assert "a-secret-seed" not in page


def test_a_view_is_never_called_valid():
    match = random_game(moves=4)
    assert "tag good" in page_of(match)
    assert "tag good" not in page_of(match, "Red")


def test_there_is_no_switch_where_the_file_holds_one_viewpoint():
    match = random_game(moves=4)
    assert "<select" in page_of(match)
    assert "<select" not in page_of(match.view("Red"))
    assert "<select" not in page_of(Match.loads("game: peng\nplayers: Red, Blue\nRed 3\n"))


def test_a_page_does_not_depend_on_when_it_is_written(monkeypatch):
    match = random_game(moves=4)
    now = page_of(match)
    monkeypatch.setattr("time.time", lambda: 86_400.0)
    assert page_of(match) == now
