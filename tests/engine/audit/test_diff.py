import pytest

from eventcore import FileError, InvalidLog, Match, UsageError, diff, to_csv, to_record
from tests.disputes import ALL_GAMES, OPEN_HANDS, THREE_FAULTS, played, record, whole
from tests.support import COLOURS, as_bytes, lines_of, play_on, random_game, rehashed


def changed(changes):
    return {(each.player, each.what): (each.a, each.b) for each in changes}


@pytest.mark.parametrize("game", ALL_GAMES)
def test_a_log_is_the_same_as_its_own_records_and_views(game, tmp_path):
    match = played(game, moves=200)
    match.save(tmp_path / "game.jsonl")
    forms = [tmp_path / "game.jsonl", to_record(match).encode(), to_csv(match).encode()]
    for other in (*forms, match.view("Red"), match.view(None).dumps()):
        for difference in (
            diff(match, other, with_secrets=True),
            diff(other, match.view("Blue"), with_secrets=True),
        ):
            assert (difference.same, difference.parted_at, difference.shared) == (True, None, match.version)


def test_a_players_view_is_not_passed_off_as_the_public_one():
    match = Match.new("peng", COLOURS[:2])
    with pytest.raises(UsageError, match="only one of"):
        diff(match, match, viewer="Red", public=True)


def test_while_a_game_may_go_on_its_hidden_cards_are_compared_only_if_asked_for():
    ours, theirs = (Match.new("peng", COLOURS[:2], seed=seed) for seed in ("one", "other"))
    abandoned = [each.with_ruling("abandon", by="Judge") for each in (ours, theirs)]
    for a, b in ((ours, theirs), abandoned, (ours.view("Red"), to_record(theirs).encode())):
        difference = diff(a, b)
        assert (difference.same, difference.changes, len(difference.notes)) == (True, (), 1)
        assert [each.standings()["Red"]["hand"] for each in difference.matches] == [[None] * 3] * 2
        assert ("Red", "hand") in changed(diff(a, b, with_secrets=True).changes)


def test_finished_games_and_views_are_compared_in_full():
    matches = [Match.new("peng", COLOURS[:2], seed=seed) for seed in ("one", "other")]
    for pair in (
        [each.with_ruling("award", "Red", by="Judge") for each in matches],
        [each.view("Red") for each in matches],
    ):
        assert (diff(*pair).cause, diff(*pair).notes) == ("chance", ())


def test_games_part_at_the_first_move_that_differs():
    difference = diff(record("Red 3 to 3", "Blue 2 to 2", "Red 1 to 4"), record("Red 3 to 3", "Blue pop Red"))
    assert (difference.same, difference.parted_at, difference.cause) == (False, (2, 2), "move")
    assert changed(difference.changes) == {
        ("Red", "balloon"): (True, False),
        ("Blue", "space"): ("2", "start"),
    }
    assert changed(difference.changes_at_end)[None, "to move"] == (("Blue",), ("Red",))


def test_a_game_differs_from_its_own_beginning():
    match = played("peng", moves=9)
    assert diff(match, match.at(5)).parted_at == (6, None)
    assert diff(match.at(5), match).parted_at == (None, 6)


@pytest.mark.parametrize(
    ("deal", "same"),
    [("3 4 pop", True), ("pop 3 4", True), ("? 3 ?", True), ("3", True), ("3 3 ?", False), ("3 4 5", False)],
)
def test_an_unseen_card_matches_any_and_the_order_within_a_draw_is_nothing(deal, same):
    difference = diff(record("Red draws 3 4 pop"), record(f"Red draws {deal}"), with_secrets=True)
    assert (difference.same, difference.cause) == (same, None if same else "chance")


def test_rolls_and_sealed_moves_are_compared():
    pig = "game: pig\nplayers: Red, Blue\nRed roll\nRed reveals {}\n"
    assert diff(pig.format(3).encode(), pig.format(4).encode()).cause == "chance"
    start = Match.new("sealed-bids", COLOURS[:2], seed="bids")
    low, high = start.play("Red", "bid 1"), start.play("Red", "bid 2")
    assert diff(low, high, with_secrets=True).parted_at == (1, 1)
    assert diff(low, high.view("Blue"), with_secrets=True).same


def test_only_the_moves_in_force_are_aligned():
    ruled = (
        "Red 3 to 3",
        "Blue 1 to 1",
        "ruling rewind 1 by Judge: no",
        "ruling note 1 by Judge: hm",
        "Blue 2 to 2",
    )
    assert diff(record(*ruled), record("Red 3 to 3", "check Red space 3", "Blue 2 to 2")).same
    assert diff(record(*ruled), record("Red 3 to 3", "Blue 1 to 1")).parted_at == (5, 2)


def test_a_ruling_that_ends_a_game_is_a_difference():
    match = played("peng", moves=4)
    red, blue = (match.with_ruling("award", name, by="Judge") for name in ("Red", "Blue"))
    assert (diff(red, blue).cause, diff(red, match).parted_at) == ("ruling", (5, None))
    assert diff(red, match.with_ruling("award", "Red", by="Judge", reason="Other words")).same


def test_headers_are_compared_and_the_moves_still_aligned():
    difference = diff(
        record("Red 3 to 3"), record("Rose 3 to 3", players="Rose, blue", options="refill=moves")
    )
    assert (difference.same, difference.cause, difference.parted_at) == (False, "header", None)
    assert changed(difference.header) == {
        (None, "players"): (("Red", "Blue"), ("Rose", "blue")),
        (None, "options.refill"): ("stays", "moves"),
    }


def test_the_part_of_the_components_that_differs_is_named():
    match = Match.new("peng", COLOURS, seed="1")
    components = match.components
    components["cards"]["pop"] = 9
    other = Match.new("peng", COLOURS, seed="1", components=components)
    assert changed(diff(match, other).header) == {(None, "components.cards.pop"): (8, 9)}


def test_another_game_or_number_of_players_parts_at_the_set_up():
    for other in (played("talent-show"), played("peng", players=2)):
        difference = diff(played("peng"), other)
        assert (difference.cause, difference.parted_at) == ("header", (0, 0))


@pytest.mark.parametrize("text", [THREE_FAULTS, OPEN_HANDS + "Blue 6 to 11\nBlue draws 1\nRed 4 to 12\n"])
def test_faulty_games_are_compared_to_their_ends(text):
    match = whole(text)
    for other in (text.encode(), match.dumps(), match.view("Red"), to_record(match.view(None)).encode()):
        assert diff(match, other, with_secrets=True).same
    other = text.replace("1 to 3", "2 to 4").replace("4 to 12", "6 to 14")
    assert diff(match, other.encode()).parted_at == (5, 5)


def test_a_forged_consequence_is_a_difference():
    lines = lines_of(whole(OPEN_HANDS))
    lines[2]["events"][0]["to"] = "9"
    difference = diff(OPEN_HANDS.encode(), rehashed(lines))
    assert (difference.parted_at, difference.cause) == ((1, 1), "consequences")


def test_a_tampered_log_is_compared_up_to_its_break_and_never_called_the_same():
    match = play_on(Match.new("peng", COLOURS, seed="edit"), 8)
    lines = lines_of(match)
    lines[5]["seat"] = 0
    difference = diff(match, as_bytes(lines))
    assert difference.parted_at == (4, None)
    assert "tampered with at line 6" in difference.notes[0]
    with pytest.raises(InvalidLog, match="tampered"):
        diff(as_bytes(lines), as_bytes(lines))


def test_what_cannot_be_read_is_an_error(tmp_path):
    match = played("peng", moves=5)
    for content in (b"rubbish", match.dumps()[:-9]):
        with pytest.raises(InvalidLog, match="unreadable"):
            diff(match, content)
    with pytest.raises(FileError):
        diff(tmp_path / "missing.jsonl", match)


def differences(a, b):
    return [(each.cause, each.a, each.b) for each in diff(a, b, with_secrets=True).differences]


def noted(game, moves, **changes):
    """The moves without draws, each change a line in place of that move, or None to leave it out."""
    match = random_game(game, moves=moves)
    lines = {f"at{e.n}": f"{match.names[e.seat]} {match.format_move(e.move)}" for e in match.entries(after=0)}
    body = [line(lines[key]) if callable(line) else line for key, line in (lines | changes).items() if line]
    return "\n".join([f"game: {game}", "players: Red, Blue, Green", *body]).encode()


@pytest.mark.parametrize(("game", "other"), [("peng", "1 to 29"), ("talent-show", "recruit 20")])
def test_every_disagreement_is_listed(game, other):
    changes = dict.fromkeys(("at5", "at15", "at18"), lambda line: f"{line.split()[0]} {other}")
    assert differences(noted(game, 24), noted(game, 24, **changes)) == [("move", n, n) for n in (5, 15, 18)]


@pytest.mark.parametrize("game", ["peng", "talent-show"])
def test_a_move_that_one_record_lacks_is_missing(game):
    assert differences(noted(game, 24, at7=None), noted(game, 24, at16=None)) == [
        ("missing", None, 7),
        ("missing", 15, None),
    ]
    assert differences(noted(game, 24), noted(game, 22)) == [("missing", 23, None), ("missing", 24, None)]


def test_bare_cards_that_lead_elsewhere_after_a_disagreement_are_no_further_one():
    notes = b"game: peng\nplayers: Red, Blue\nRed %d\nBlue 1\nRed 2\nBlue 2\nRed 1\nBlue %d"
    assert differences(notes % (1, 1), notes % (2, 3)) == [("move", 1, 1), ("move", 6, 6)]


def test_a_gap_agrees_with_any_move_that_fits_it():
    notes = b"game: peng\nplayers: Red, Blue\nRed %b"
    assert diff(notes % b"?", notes % b"6").same
    assert differences(notes % b"? to 5", notes % b"6") == [("move", 1, 1)]


def test_a_position_a_correction_and_a_leaver_are_compared():
    notes = b"game: peng\nplayers: Red, Blue, Green\n%b\nRed 1"
    assert [each.what for each in diff(notes % b"position Blue space 3", notes % b"").header] == [
        "position.Blue"
    ]
    assert differences(notes % b"ruling set Blue space 3 by Judge", notes % b"") == [("missing", 1, None)]
    assert differences(notes % b"Blue leaves", notes % b"Green leaves") == [
        ("missing", 1, None),
        ("missing", None, 1),
    ]
