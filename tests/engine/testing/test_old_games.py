"""Stored games survive changes to their game, and `check_old_games` says which changes they would not."""

import pytest
from msgspec.structs import replace

from eventcore import GameError, IllegalMove, open_store, validate
from eventcore.game import Event, Reducers, Roll, Seat
from eventcore.testing import CheckFailed, check_old_games, registered
from tests.games.small import pig
from tests.stores import DATABASES, all_changes, new_address
from tests.support import random_game


class Banked(Event, frozen=True, tag="banked"):
    """Revision 1's event, with a field that it gained after the games were stored."""

    rule = pig.HOLD
    seat: Seat
    points: int
    total: int = 0


class Saved(Event, frozen=True, tag="saved"):
    rule = pig.HOLD
    formerly = {Banked: lambda old: Saved(old.seat, old.points, old.total)}  # noqa: RUF012
    seat: Seat
    points: int
    total: int


def with_event(kind):
    def decide(table, seat, move):
        if move == pig.Throw():
            table = yield Roll(pig.Rolled, seat, sides=6)
        if move == pig.Hold() or not table.pot:
            yield kind(seat, table.pot, table.score[seat] + table.pot)

    return replace(pig.GAME, decide=decide, evolve=Reducers({pig.Rolled: pig.rolled, kind: pig.banked}))


def check(table, seat, move):
    return pig.HOLD.refuse("{player} needs 10 to hold.") if move == pig.Hold() and table.pot < 10 else None


FIRST = with_event(Banked)
SECOND = replace(
    with_event(Saved),
    revision=2,
    earlier=(FIRST,),
    upgrade=lambda table: table,
    check=check,
    legal_moves=lambda table, seat: [pig.Hold() if table.pot >= 10 else pig.Throw()],
)


def fill(address, games=3):
    """Every other game is finished. The rest lack their last few moves."""
    with registered(pig.GAME), open_store(address) as store:
        for number in range(games):
            match = random_game(pig.GAME, 2, seed=f"old-{number}")
            store.create(f"game-{number:02}", match.at(match.version - 15 * (number % 2)))
        return {id: store.dumps(id) for id in store.list()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    fill(path := tmp_path_factory.mktemp("old"))
    random_game("peng", moves=2).save(path / "another-game.jsonl")
    return path


@pytest.mark.parametrize("kind", DATABASES)
def test_twenty_stored_games_survive_a_new_field_a_renamed_event_and_a_fixed_rule(kind, tmp_path):
    before = fill(address := new_address(kind, tmp_path), 20)
    assert check_old_games(SECOND, address) == 20
    with registered(SECOND), open_store(address) as store:
        unfinished = [summary.id for summary in store.find(over=False)]
        refused = 0
        for id in unfinished:
            match = store.append_ruling(id, "upgrade", 2, by="Host", reason="Holding needs 10")
            while not match.over:
                if 0 < match.state.pot < 10:
                    with pytest.raises(IllegalMove, match="needs 10"):
                        store.play(id, match.turn, "hold")
                    refused += 1
                match = store.play(id, match.turn, match.legal_moves()[0])
        assert len(unfinished) == 10 <= refused

    with registered(SECOND), open_store(address) as store:
        points, tags = dict.fromkeys(before, 0), set()
        for change in all_changes(store):
            tags |= set(map(type, change.entry.events))
            for event in map(SECOND.upgrade_event, change.entry.events):
                points[change.id] += event.points if isinstance(event, Saved) else 0
        assert tags == {pig.Rolled, Banked, Saved}
        for id, old in before.items():
            report = validate(data := store.dumps(id))
            assert (report.verdict, report.match.over, report.match.dumps()) == ("valid", True, data)
            assert (report.match.game.revision, data[: len(old)]) == (1 + (id in unfinished), old)
            assert points[id] == sum(report.match.state.score)


def test_a_process_with_older_rules_gets_plain_values_for_what_it_cannot_know(tmp_path):
    fill(address := new_address("sqlite", tmp_path), 2)
    with registered(SECOND), open_store(address) as store:
        match = store.append_ruling("game-01", "upgrade", 2, by="Host")
        while not isinstance((match.entry(match.version).events or [None])[-1], Saved):
            match = store.play("game-01", match.turn, match.legal_moves()[0])
        with registered(FIRST):
            assert all_changes(store)[-1].entry.events[-1]["type"] == "saved"


def test_a_folder_or_a_file_passes_if_the_change_has_a_revision_of_its_own(folder):
    assert check_old_games(SECOND, folder) == 3
    assert check_old_games(SECOND, str(folder / "game-01.jsonl")) == 1


def test_a_fix_without_a_revision_fails_at_the_first_entry_that_it_changes(folder):
    match = random_game(pig.GAME, 2, seed="old-0")
    n = next(e.n for e in match.entries() if e.move == pig.Hold() and match.at(e.n - 1).state.pot < 10)
    with pytest.raises(
        CheckFailed, match=rf"game-00.jsonl differs at entry {n} \(line {n + 2}\)\. .* needs 10"
    ):
        check_old_games(replace(pig.GAME, check=check), folder)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (with_event(Saved), r"differs at entry \d+ .*Invalid value 'banked'"),
        (replace(SECOND, earlier=()), "differs at line 1. Revision 1 of pig is not known"),
        (replace(pig.GAME, check=lambda table, seat, move: table.stake), "raise AttributeError"),
        (replace(pig.GAME, id="hog"), "no log of hog"),
    ],
)
def test_what_else_fails(folder, game, message):
    with pytest.raises(CheckFailed, match=message):
        check_old_games(game, folder)


def test_a_database_also_knows_who_had_won(tmp_path):
    fill(address := new_address("sqlite", tmp_path), 1)
    with (
        open_store(address) as store,
        pytest.raises(CheckFailed, match=r"had \w+ winning, and now has nobody"),
    ):
        check_old_games(replace(pig.GAME, winners=lambda table: ()), store)


def test_an_event_is_read_through_each_revision_by_formerly_or_by_its_tag():
    class Copied(Event, frozen=True, tag="saved"):
        seat: Seat
        points: int
        total: int
        late: bool = False

    class Reshaped(Event, frozen=True, tag="saved"):
        coins: int

    def third(kind):
        return replace(with_event(kind), revision=3, earlier=(SECOND, FIRST))

    assert third(Copied).upgrade_event(Banked(1, 5, 20)) == Copied(1, 5, 20)
    assert third(Copied).upgrade_event(pig.Rolled(0, 3)) == pig.Rolled(0, 3)
    with pytest.raises(GameError, match="Reshaped must list the earlier Saved in `formerly`"):
        third(Reshaped).upgrade_event(Banked(1, 5, 20))
