import copy
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from eventcore import (
    AmbiguousMove,
    FileError,
    IllegalMove,
    InvalidLog,
    Match,
    SetupError,
    UnreadableMove,
    UsageError,
    find_game,
    open_store,
    validate,
)
from eventcore._base import limits
from eventcore.games.peng import Pop, Walk
from tests.support import COLOURS, GAMES, ROOT, endless_game, lines_of, play_on, random_game

RECORD = "game: peng\nplayers: Red, Blue\nRed draws 3 5 pop\n"


def test_play_leaves_the_match_as_it_was():
    match = random_game(moves=5)
    before = match.dumps(), match.standings(), match.legal_moves()
    after = match.play(match.turn, match.legal_moves()[0])
    assert (match.dumps(), match.standings(), match.legal_moves()) == before
    assert after.version == 6


def test_a_move_and_its_notation_give_the_same_log():
    match = random_game(moves=7)
    for move in match.legal_moves():
        assert match.play(match.turn, move) == match.play(match.turn, match.format_move(move))


def test_changing_the_list_of_legal_moves_makes_nothing_legal():
    match = Match.loads(RECORD)
    moves = match.legal_moves()
    moves.append(Walk("3", "29"))
    with pytest.raises(IllegalMove, match="peng/distance"):
        match.play("Red", moves[-1])


def test_a_move_that_was_legal_for_one_player_is_refused_to_another():
    match = Match.loads(RECORD)
    with pytest.raises(IllegalMove, match="core/turn-order"):
        match.play("Blue", match.legal_moves()[0])
    assert match.legal_moves("Blue") == []


def test_a_refusal_keeps_the_movers_alternatives_out_of_its_text():
    with pytest.raises(IllegalMove) as caught:
        Match.loads(RECORD).play("Red", "pop Blue")
    refusal = caught.value.refusal
    assert (refusal.rule, refusal.facts) == ("peng/safe-zone", {"target": "Blue", "space": "start"})
    assert refusal.allowed == ("3 to 3", "5 to 5", "pop")
    assert "3 to 3" not in f"{caught.value} {caught.value!r} {refusal} {refusal!r}"
    assert pickle.loads(pickle.dumps(caught.value)).refusal.rule.section == "Important hedgehog rules"


@pytest.mark.parametrize(
    "move", ["7", "pop Bleu", "", Walk("3", "moon"), Walk("pop", "3"), Walk(3, 3), Pop(9), Pop([]), 3, None]
)
def test_what_is_no_move_is_unreadable_and_not_illegal(move):
    with pytest.raises(UnreadableMove):
        Match.loads(RECORD).play("Red", move)


def test_an_ambiguous_move_lists_its_meanings():
    with pytest.raises(AmbiguousMove) as caught:
        Match.loads("game: peng\nplayers: Red, Blue\nRed 6\nBlue 1").play("Red", "4")
    assert caught.value.meanings == ("4 to 10", "4 to s2")


def test_true_for_a_seat_never_reaches_a_log():
    match = Match.loads("game: peng\nplayers: Red, Blue\nRed 6\nBlue 1")
    assert match.play("Red", Pop(1)).dumps() == match.play("Red", Pop(True)).dumps()


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        (["Red"], "2 to 4 players"),
        (["Red", "RED"], "same name"),
        (["Gr\u00fcn", "Gru\u0308n"], "same name"),
        (["Red", " "], "not blank"),
        (["Red", "B" * 65], "limit of 64"),
        (["Red", "\x1b[2J"], "cannot be printed"),
        ("Red", "list of strings"),
    ],
)
def test_players_that_make_no_sense_are_refused(players, cause):
    with pytest.raises(SetupError, match=cause):
        Match.new("peng", players)


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"options": {"refil": "moves"}}, "Did you mean 'refill'"),
        ({"options": {"refill": "move"}}, "Did you mean 'moves'"),
        ({"meta": {"rating": 1.5}}, "float"),
        ({"meta": {"gr\u00fcn": 1}}, "ASCII"),
        ({"meta": {"long": "x" * 2**20}}, "1 MiB"),
        ({"entropy": ["one"]}, "one string for each player"),
        ({"seed": 7}, "string"),
    ],
)
def test_a_set_up_that_no_log_could_hold_is_refused(setup, cause):
    with pytest.raises(SetupError, match=cause):
        Match.new("peng", ["Red", "Blue"], **setup)


def test_without_a_seed_each_match_takes_256_fresh_bits():
    first, second = (lines_of(Match.new("peng", COLOURS))[0]["seed"] for _ in range(2))
    assert first != second
    assert len(bytes.fromhex(first)) == 32


def test_the_callers_meta_and_components_are_copied():
    meta = {"tables": [1]}
    match = Match.new("peng", COLOURS, meta=meta)
    meta["tables"].append(2)
    match.meta["tables"].append(3)
    match.components["cards"]["pop"] = 0
    assert Match.loads(match.dumps()).meta == {"tables": [1]}
    assert Match.new("peng", COLOURS).components["cards"]["pop"] == 8


@pytest.mark.parametrize("outcomes", [["6"], {"Red": ["6"]}, "6", [6]])
def test_a_match_without_a_seed_takes_its_outcomes_from_the_caller(outcomes):
    assert Match.loads(RECORD).play("Red", "3", outcomes=outcomes).standings()["Red"]["hand"] == [
        "5",
        "6",
        "pop",
    ]


def test_outcomes_that_are_left_out_stay_unseen_and_wrong_ones_are_refused():
    match = Match.loads(RECORD + "Blue draws 6 6 6\nRed 3\nRed draws 6")
    assert match.play("Blue", "6").standings()["Blue"]["hand"] == ["6", "6", None]
    with pytest.raises(IllegalMove, match="core/draw"):
        match.play("Blue", "6", outcomes=["6"])
    with pytest.raises(UnreadableMove, match="do not call for"):
        match.play("Blue", "6", outcomes=["1", "2"])


def test_a_reveal_must_be_given():
    match = Match.loads("game: talent-show\nplayers: Red, Blue")
    with pytest.raises(UnreadableMove, match="outcomes"):
        match.play("Red", "5")
    assert (
        match.play("Red", "5", outcomes={"Olaf": ["1+", "6"]})
        .narrate()
        .endswith("performs 1+ and reveals 6.")
    )


def test_a_seeded_match_takes_no_outcomes_and_a_view_no_moves():
    match = random_game(moves=3)
    with pytest.raises(UsageError, match="no outcomes"):
        match.play(match.turn, match.legal_moves()[0], outcomes=["1"])
    with pytest.raises(UsageError, match="view"):
        match.view(match.turn).play(match.turn, match.legal_moves()[0])


def test_at_gives_every_earlier_match_and_playing_on_is_a_branch():
    rng, matches = random.Random(1), [endless_game(0)]
    for _ in range(300):
        matches.append(matches[-1].play(matches[-1].turn, rng.choice(matches[-1].legal_moves())))
    last = matches[-1]
    for n in (*range(0, 300, 7), 31, 32, 63, 64, 65, 127, 128, 300):
        assert (last.at(n).dumps(), last.at(n).state) == (matches[n].dumps(), matches[n].state)
        assert play_on(last.at(n), 70).dumps() == play_on(matches[n], 70).dumps()
    assert validate(last.dumps()).verdict == "valid"


@pytest.mark.parametrize("version", [-1, 6, True, "1"])
def test_there_is_no_match_at_a_version_that_the_log_lacks(version):
    with pytest.raises(UsageError, match="0 to 5"):
        random_game(moves=5).at(version)


def test_a_long_game_loads_pickles_and_goes_back():
    match = endless_game(25_000)
    loaded = Match.loads(match.dumps())
    assert loaded.dumps() == match.dumps()
    for n in (8_191, 8_192, 12_345, 16_384, 24_999):
        assert play_on(loaded.at(n), 3).dumps(after=n - 2) == play_on(match.at(n), 3).dumps(after=n - 2)
    assert pickle.loads(pickle.dumps(match)).state == match.state


def test_play_stops_at_the_limit_of_entries(monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 128)
    match = endless_game(127)
    with pytest.raises(UsageError, match="limit of 128 entries"):
        play_on(match, 1)
    assert validate(match.dumps()).verdict == "valid"


@pytest.mark.parametrize("game", GAMES)
def test_a_match_is_a_value(game):
    match = random_game(game, moves=40)
    for same in (copy.copy(match), copy.deepcopy(match), pickle.loads(pickle.dumps(match))):
        assert (same, hash(same), same.state) == (match, hash(match), match.state)
    assert match not in (match.at(39), match.view("Red"))


def test_threads_that_share_a_match_get_what_each_would_alone():
    def branch(match, seed):
        played = play_on(match, 40, seed)
        return played.dumps(), played.view("Blue").dumps()

    alone, shared = [branch(endless_game(20), seed) for seed in range(40)], endless_game(20)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(branch, [shared] * 40, range(40))) == alone
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("name", ["game.jsonl", "game.jsonl.gz"])
def test_save_and_load(tmp_path, name):
    match = random_game()
    match.save(tmp_path / name)
    assert Match.load(tmp_path / name).dumps() == match.dumps()
    assert [path.name for path in tmp_path.iterdir()] == [name]
    with pytest.raises(FileError, match="Cannot write"):
        match.save(tmp_path / "missing" / name)


def test_importing_the_library_loads_no_terminal_library_or_solver():
    code = (
        "import sys, eventcore; eventcore.validate(eventcore.Match.new('peng', ['Red', 'Blue']).dumps());"
        "print({'typer', 'rich', 'click', 'highspy', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


@pytest.mark.parametrize("entropy", [{"Red": "a", "Blue": "b"}, iter(["a", "b"]), {"a", "b"}, None])
def test_entropy_that_is_not_in_the_order_of_the_seats_is_refused_and_not_dropped(entropy):
    with pytest.raises(SetupError, match="list of strings"):
        Match.new("peng", ["Red", "Blue"]).with_entropy(entropy)


def test_a_log_that_is_passed_for_a_path_is_not_echoed_with_its_seed():
    text = Match.new("peng", ["Red", "Blue"], seed="a-secret").dumps().decode()
    with pytest.raises(FileError, match="not a path") as caught:
        Match.load(text)
    assert "a-secret" not in f"{caught.value!r} {caught.value.__cause__} {validate(text)!r}"


def test_loads_opens_no_file(tmp_path):
    random_game().save(tmp_path / "game.jsonl")
    with pytest.raises(UsageError, match="bytes or text"):
        Match.loads(tmp_path / "game.jsonl")


def test_a_view_takes_only_its_own_entries():
    match = random_game(moves=6)
    view = match.at(0).view("Blue")
    assert view.extend(match.view("Blue").entries(after=0)).dumps() == match.view("Blue").dumps()
    for other, cause in (
        (match, "may not see"),
        (match.view("Red"), "may not see"),
        (match.view(None), "lacks"),
    ):
        with pytest.raises(InvalidLog, match=cause):
            view.extend(other.entries(after=0))


def test_a_report_is_true_only_for_a_sound_game():
    assert validate(random_game())
    assert not validate(b"junk")


def test_a_match_is_not_pickled_or_stored_if_other_rules_would_read_it_back():
    match = Match.new(replace(find_game("peng"), winners=lambda table: ()), ["Red", "Blue"])
    with pytest.raises(UsageError, match="register"):
        pickle.dumps(match)
    with pytest.raises(UsageError, match="register"):
        open_store("memory://").create("table", match)


def test_a_database_is_not_mistaken_for_a_folder(tmp_path):
    with pytest.raises(UsageError, match="sqlite:///"):
        open_store(tmp_path / "games.db")
    assert list(tmp_path.iterdir()) == []


def test_a_view_that_cannot_see_why_play_stopped_blames_no_move():
    report = validate(validate(RECORD.encode() + b"Red 6").whole.view("Blue"))
    assert "this view cannot see" in report.findings[0].message


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("Olaf 1+", "one more card"),
        ("Olaf draws 9", "not with 'draws'"),
        ("Olaf 9\nOlaf score", "makes no moves"),
    ],
)
def test_a_slip_about_olaf_gets_advice_that_fits(lines, advice):
    assert (
        advice
        in validate(f"game: talent-show\nplayers: Red, Blue\nRed 3\n{lines}".encode()).findings[0].message
    )


@pytest.mark.parametrize("seat", ["numpy.int64(1)", "True", "1.0", "'1'", "1.5", "numpy.array([1, 1])"])
def test_what_was_played_before_changes_no_answer(seat):
    code = f"""
import numpy
from eventcore import Match, UnreadableMove
from eventcore.games.peng import Pop
match = Match.loads("game: peng\\nplayers: Red, Blue\\nRed 6\\nBlue 1")
for seat in ({seat}, 1, {seat}):
    try:
        print(match.play("Red", Pop(seat)).entry(3).move)
    except UnreadableMove:
        print("refused")
"""
    fresh, plain, later = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert fresh == later == (plain if seat in ("numpy.int64(1)", "True", "1.0") else "refused")


def test_a_note_stays_in_force_when_the_moves_around_it_are_taken_back():
    match = play_on(random_game(moves=3).with_ruling("note", 2, by="Judge"), 1)
    match = play_on(match.with_ruling("rewind", 2, by="Judge"), 1)
    assert [entry.n for entry in match.entries(in_force=True)] == [0, 1, 2, 4, 6, 7]
    assert [n for n in range(8) if not match.is_in_force(n)] == [3, 5]
    assert [entry.n for entry in match.entries(after=4, in_force=True)] == [6, 7]


@pytest.mark.parametrize("move", ["6 to 7", "5", "pop Blue"])
def test_check_gives_the_refusal_that_play_raises(move):
    match = Match.new("peng", ["Red", "Blue"], seed="demo")
    with pytest.raises(IllegalMove) as caught:
        match.play("Red", move)
    assert match.check("Red", move) == caught.value.refusal
    assert match.check("Red", move).allowed == ("3 to 3", "6 to 6", "pop")
