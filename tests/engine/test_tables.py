"""The rows that `eventcore.tables` gives."""

import json

import pytest

from eventcore import Match, UsageError, open_store, to_record, validate
from eventcore.bots import play_out, random_bot
from eventcore.tables import rows
from eventcore.testing import registered
from tests.games.revised import second_revision
from tests.games.small import avalon, hanabi, pig, sealed_bids
from tests.support import COLOURS, REPLAYS, play_on, random_game

MATCH = random_game()
HEADER = "game: peng\nplayers: Red, Blue\ncomponents: stand-in\n"
GOLDEN = sorted(path for path in (REPLAYS / "golden").iterdir() if path.suffix != ".csv")


def record(*lines):
    return (HEADER + "\n".join(lines)).encode()


def flat(fact):
    return ", ".join(card or "?" for card in fact) if isinstance(fact, list) else fact


def test_a_games_row_has_its_set_up_meta_names_result_and_last_standings():
    meta = {"Event": "Final", "event": "Cup", "table": 4, "bots": ["random", "search"]}
    match = random_game(players=2, options={"refill": "moves"}, meta=meta)
    [row] = rows(match)
    expected = {
        "game": "peng",
        "verdict": "valid",
        "players": 2,
        "option_refill": "moves",
        "components": None,
    }
    expected |= {"moves": match.version, "finished": True, "winners": match.winners[0]}
    expected |= {"name_2": "Blue", "bot_2": "search", "won_2": match.winners == ("Blue",)}
    expected |= {"last_space_2": match.standings()["Blue"]["space"]}
    expected |= {
        "meta_event": "Final",
        "meta_event_": "Cup",
        "meta_table": 4,
        "meta_bots": '["random","search"]',
    }
    assert {name: row[name] for name in expected} == expected


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.name)
def test_a_moves_row_has_the_standings_that_the_match_has_after_it(path):
    match = validate(path).whole
    found = [*rows(path, "moves", with_secrets=True)]
    moves = [entry for entry in match.entries() if entry.seat is not None and not entry.leaves]
    assert [row["number"] for row in found] == [entry.n for entry in moves]
    for row, entry in zip(found, moves, strict=True):
        assert (row["player"], row["in_force"]) == (match.names[entry.seat], match.is_in_force(entry.n))
        if entry.move:
            facts = match.at(entry.n).standings()[row["player"]]
            assert {name: row[f"after_{name}"] for name in facts} == {
                name: flat(facts[name]) for name in facts
            }
            assert row["text"] == match.format_move(entry.move)


def test_a_moves_row_has_its_fields_and_the_rule_that_it_broke():
    lines = ("Red 3 to 4", "Blue pop Red", "check Blue space 9", "ruling rewind 1 by Judge", "Blue ?")
    columns = ("type", "card", "to", "target", "rule_broken", "in_force", "assumed")
    first, second, third = ([row[name] for name in columns] for row in rows(record(*lines), "moves"))
    assert first == ["walk", "3", "4", None, "peng/distance", True, False]
    assert second[:4] + second[5:] == ["pop", None, None, "Red", False, False]
    assert "core/claim" not in (second[4] or "")
    assert third[4:] == [None, True, True]


def test_an_open_question_blames_no_move():
    [row] = rows(b"game: peng\nplayers: Red, Blue\nRed 3 to 4", "moves")
    assert (row["verdict"], row["rule_broken"]) == ("undecided", None)


def test_a_move_that_could_not_be_played_has_its_text_and_no_standings():
    *_, row = rows(record("Red draws 1 2 3", "Red 4"), "moves", with_secrets=True)
    assert (row["text"], row["type"], row["rule_broken"], row.get("after_space")) == (
        "4",
        None,
        "peng/hand",
        None,
    )


def test_an_events_row_names_its_player_and_its_fields():
    popped = [row for row in rows(MATCH, "events") if row["type"] == "popped"]
    pops = [entry for entry in MATCH.entries(after=0) if getattr(entry.move, "target", None) is not None]
    assert pops
    assert [(row["number"], row["player"], row["target"]) for row in popped] == [
        (entry.n, MATCH.names[entry.seat], MATCH.names[entry.move.target]) for entry in pops
    ]


@pytest.mark.parametrize("of", ["games", "moves", "events"])
@pytest.mark.parametrize("game", ["peng", "talent-show", "bridge"])
def test_a_game_that_may_go_on_gives_only_what_a_spectator_sees(game, of):
    match = random_game(game, 4, moves=6)

    def cells(source, **how):
        return [row | {"verdict": None} for row in rows(source, of, **how)]

    for each in (match, match.with_ruling("abandon", by="Judge")):
        public = cells(each.view(None), with_secrets=True)
        assert cells(each) == cells(each.view("Red")) == public != cells(each, with_secrets=True)
    assert cells(finished := play_on(match)) == cells(finished, with_secrets=True)


@pytest.mark.parametrize("module", [avalon, hanabi, pig, sealed_bids])
@pytest.mark.parametrize("of", ["games", "moves", "events"])
def test_any_game_has_flat_rows_and_keeps_its_secrets(module, of):
    with registered(game := module.GAME):
        start = Match.new(game, [*COLOURS, "White"][: game.players[0]], seed="test")
        bots = [random_bot] * len(start.players)
        match, later = (play_out(start, bots, seed="test", max_moves=moves) for moves in (2, 200))
        found = [row | {"verdict": None} for row in rows(match, of)]
        assert found == [row | {"verdict": None} for row in rows(match.view(None), of, with_secrets=True)]
        cells = [cell for row in rows(later, of, with_secrets=True) for cell in row.values()]
    assert {str, int} <= set(map(type, cells)) <= {str, int, bool, type(None)}


def test_a_game_that_was_upgraded_has_each_move_as_its_own_revision_has_it():
    with registered(second_revision(sealed_bids, coins="purse", amount="price", bid="offer")):
        before = random_game(sealed_bids.GAME, moves=1)
        match = play_on(before.with_ruling("upgrade", 2, by="Host"), moves=1)
        first, second = rows(match, "moves", with_secrets=True)
    columns = ("amount", "after_coins", "price", "after_purse")
    assert (first["type"], [first[name] is None for name in columns]) == ("bid", [False, False, True, True])
    assert (second["type"], [second[name] is None for name in columns]) == (
        "offer",
        [True, True, False, False],
    )


def test_a_hand_in_a_records_position_stays_hidden():
    source = record("position Red hand refill4 6 6", "Red 6")
    assert "refill4" in json.dumps([*rows(source, with_secrets=True)])
    assert "refill4" not in json.dumps([[*rows(source, of)] for of in ("games", "moves", "events")])


@pytest.mark.parametrize("of", ["games", "moves", "events"])
def test_a_game_that_cannot_be_read_is_one_row_with_its_verdict(tmp_path, of):
    (tmp_path / "a.jsonl").write_text("rubbish")
    (tmp_path / "b.txt").write_text(to_record(MATCH))
    first, *others = rows(tmp_path, of)
    assert {name: cell for name, cell in first.items() if cell is not None} == {
        "path": str(tmp_path / "a.jsonl"),
        "verdict": "unreadable",
    }
    assert {row["verdict"] for row in others} == {"valid"}


def test_a_stores_games_have_their_ids_as_paths(tmp_path):
    with open_store(f"sqlite:///{tmp_path}/games.db") as store:
        store.create("final", MATCH)
        assert [*rows(store, "moves")] == [row | {"path": "final"} for row in rows(MATCH, "moves")]


def test_a_game_without_moves_has_no_row_of_them():
    assert [*rows(Match.new("peng", ["Red", "Blue"]), "moves")] == []


def test_an_unknown_kind_of_row_is_refused_at_once():
    with pytest.raises(UsageError, match="moves"):
        rows(MATCH, "move")
