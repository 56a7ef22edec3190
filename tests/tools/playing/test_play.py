import re
import shlex
import signal

import pytest

from eventcore import Match, to_record, validate
from eventcore.bots import random_bot
from eventcore_tools.playing.saving import SaveFile
from eventcore_tools.playing.table import Table
from tests.games.small import pig
from tests.keys import signed_game
from tests.support import ROOT, random_game, run
from tests.tools.terminals import ending, on_a_terminal, until

WIPE = "\x1b[H\x1b[2J\x1b[3J"
QUICK = ("--bot", "Blue=search:4", "--seed", "table")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "game.jsonl"


def first_move(path):
    match = Match.load(path)
    return match.format_move(match.legal_moves()[0])


def play_turns(child, path, turns):
    """Answers Red's prompts with the first legal move, and stops at a prompt or at the game's end."""
    while child.expect_exact(["Red> ", "To see it all again"]) == 0 and turns:
        child.sendline(first_move(path))
        turns -= 1


def test_a_game_that_is_interrupted_and_resumed_ends_as_one_played_straight_through(path):
    with on_a_terminal("play", "peng", *QUICK, "-o", path) as child:
        play_turns(child, path, 2)
        child.send("half a mo")
        child.sendintr()
        code, farewell = ending(child)
    assert (code, Match.load(path).version) == (130, 4)

    with on_a_terminal(*shlex.split(farewell.partition("To resume: eventcore")[2])) as child:
        play_turns(child, path, 1)
        child.sendeof()
        assert (ending(child)[0], Match.load(path).version) == (0, 6)

    with on_a_terminal("play", "peng", *QUICK, "-o", path) as child:
        play_turns(child, path, 500)
        assert f"{Match.load(path).winners[0]} wins." in child.before
        assert ending(child)[0] == 0
    assert validate(path).verdict == "valid"

    with on_a_terminal("play", "peng", *QUICK) as child:
        play_turns(child, straight := path.with_name("peng-1.jsonl"), 500)
    assert straight.read_bytes() == path.read_bytes()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_every_move_that_bots_were_seen_to_make_is_in_the_file(path, how):
    bots = ("--bot", "Red=search:400", "--bot", "Blue=search:400")
    with on_a_terminal("play", "talent-show", *bots, "--seed", "table", "-o", path) as child:
        until(child, "   2  ")
        child.kill(how)
        told = [2, *map(int, re.findall(r"^ +(\d+)  ", ending(child)[1], re.MULTILINE))]
    match = Match.load(path)
    assert not match.over
    assert match.version >= max(told)


def test_ctrl_c_while_a_move_is_being_saved_does_not_lose_it(path):
    class Interrupted(SaveFile):
        def save(self, match):
            self.save = super().save
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Table(random_game(moves=0), [random_bot] * 3, Interrupted(str(path))).play()
    assert Match.load(path).version == 1


def test_between_people_the_screen_and_the_scrollback_are_wiped(path):
    def hands(text):
        rows = re.findall(r"^(Red|Blue) +\S+ +(?:yes|no) +(.*?)\r", text, re.MULTILINE)
        return {name for name, hand in rows if "?" not in hand}

    with on_a_terminal("play", "peng", "--players", "Red,Blue", "--seed", "table", "-o", path) as child:
        assert not hands(until(child, "Pass the keyboard to Red"))
        child.sendline()
        assert hands(until(child, "Red> ")) == {"Red"}
        # The Enter too many must not open Blue's hand.
        child.send(f"{first_move(path)}\n\n")
        between = until(child, "Pass the keyboard to Blue").rpartition(WIPE)
        match = Match.load(path)
        assert between[1] == WIPE
        assert between[2].strip().endswith(match.view(None).narrate(1))
        assert not hands(between[2])
        child.sendline("wait")
        assert child.expect_exact(["Blue> ", "Pass the keyboard to Blue"]) == 1
        child.sendline()
        shown = until(child, "Blue> ")
        assert hands(shown) == {"Blue"}
        assert match.narrate(1) not in shown
        child.sendline(first_move(path))
        until(child, "Pass the keyboard to Red")
        child.sendline()
        assert match.view("Red").narrate(1) in until(child, "Red> ")
        child.sendintr()
        farewell = ending(child)[1].rpartition(WIPE)
        assert farewell[1] == WIPE
        assert match.narrate(1) not in farewell[2]


def test_a_game_without_secrets_needs_no_handing_over(path):
    entry = path.with_name("pig-1.dist-info")
    entry.mkdir()
    (entry / "METADATA").write_text("Name: pig\nVersion: 1\n")
    (entry / "entry_points.txt").write_text("[eventcore.games]\npig = pig:GAME\n")
    env = {"PYTHONPATH": f"{path.parent}:{ROOT / 'docs/pig'}"}
    with on_a_terminal("play", pig.GAME.id, "--players", 2, "--seed", "table", env=env) as child:
        until(child, "Red> ")
        for move in ("roll", "hold"):
            child.sendline(move)
        assert WIPE not in until(child, "Blue> ")


def test_one_person_among_bots_sees_only_their_own_view(path):
    bots = ("--bot", "Red=random", "--bot", "@3=random")
    done = run("play", "peng", "--players", 3, *bots, "--seed", "table", "-o", path, input="log\nquit\n")
    match = Match.load(path)
    assert (done.returncode, match.turn, match.meta) == (0, "Blue", {"bots": ["random", "person", "random"]})
    for n in (0, 1):
        assert done.stdout.count(match.view("Blue").narrate(n)) == 2
        assert match.narrate(n) not in done.stdout
    assert "  |  ".join(map(match.format_move, match.legal_moves())) in done.stdout


def test_a_refused_or_unreadable_move_is_explained_and_asked_for_again(path):
    run("play", "peng", *QUICK, "-o", path, input="")
    done = run("play", path, input=f"pop Purple\n6 to 2\n\x1b[31m\n\nhelp\nrules\n{first_move(path)}\n")
    refusal = Match.load(path).at(0).check("Red", "6 to 2")
    assert "There is no player 'purple'" in done.stdout
    assert f"{refusal.message}\n  {refusal.rule.cite()}\nMoves: " in done.stdout
    assert "Every move is saved." in done.stdout
    assert "\x1b" not in done.stdout
    assert Match.load(path).version == 2


def test_options_components_and_names_go_into_the_log_as_they_are(path):
    path.with_name("short.toml").write_text(
        '[cards]\n1 = 20\n[board]\npaths = [["a", "b", "c"]]\nstations = ["a"]\n'
    )
    setup = ("--players", "[/bold], 赤=x", "--option", "refill=moves", "--components", "short.toml")
    done = run("play", "peng", *setup, "--bot", "赤=x", "-o", "short.jsonl.gz", input="1\n1\n")
    match = Match.load("short.jsonl.gz")
    assert (match.winners, match.options["refill"], match.version) == (("[/bold]",), "moves", 3)
    assert "[/bold] wins." in done.stdout


def test_each_new_game_gets_a_file_of_its_own(path):
    for _ in range(2):
        assert run("play", "peng", input="").returncode == 0
    first, second = Match.load("peng-1.jsonl"), Match.load("peng-2.jsonl")
    assert first != second
    assert first.meta == {"bots": ["person", "search"]}


@pytest.mark.parametrize(
    ("content", "arguments", "code", "message"),
    [
        (random_game("talent-show", moves=3).dumps(), (), 2, "holds a game of Peanuts"),
        (random_game(moves=3).dumps(), ("--players", "Red,Blue"), 2, "differs in its players"),
        (random_game(moves=3).dumps(), ("--seed", "x", "--option", "refill=moves"), 2, "seed and options"),
        (random_game().dumps(), (), 2, "a finished game"),
        (random_game(moves=3).view("Red").dumps(), (), 2, "holds no seed"),
        (to_record(random_game(moves=3)).encode(), (), 2, "holds no seed"),
        (signed_game(moves=2).dumps(), (), 2, "Red and Blue are signed"),
        (random_game(moves=3).dumps()[:-9], (), 3, "unreadable"),
        (b"a shopping list\n", (), 3, "unreadable"),
    ],
    ids=["game", "players", "seed", "finished", "view", "record", "signed", "torn", "no game"],
)
def test_a_file_that_holds_something_else_is_left_as_it_is(path, content, arguments, code, message):
    path.write_bytes(content)
    done = run("play", "peng", *arguments, "-o", path, input="")
    assert (done.returncode, path.read_bytes()) == (code, content)
    assert message in done.stderr


def test_if_the_file_changes_during_play_both_games_are_kept(path):
    with on_a_terminal("play", "peng", *QUICK, "-o", path) as child:
        until(child, "Red> ")
        move, other = first_move(path), random_game(moves=2)
        other.save(path)
        child.sendline(move)
        assert "goes on in" in until(child, "Red> ")
    assert (Match.load(path), Match.load("game-1.jsonl").version) == (other, 2)


def test_a_users_bot_plays_but_is_never_imported_on_a_files_word(path):
    path.with_name("mine.py").write_text(
        "print('imported')\ndef first(view, rng):\n    return view.legal_moves()[0]\n"
        "def bad(view, rng):\n    return 'pop Red'\n"
    )
    done = run("play", "peng", "--bot", "Red=mine:first", "-o", path, input="")
    assert done.stdout.rstrip().endswith("--bot Red=mine:first")
    assert Match.load(path).version == 1
    done = run("play", path, input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--bot Red=person" in done.stderr
    done = run("play", "peng", "--bot", "Red=mine:bad", input="")
    assert done.returncode == 2
    assert "Red's bot gave a bad move" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("chess",), 2, "no installed game"),
        (("peng", "--players", "7"), 2, "2 to 4 players"),
        (("peng", "--bot", "Green"), 2, "no player"),
        (("peng", "--bot", "Blue=clever"), 2, "no bot"),
        (("peng", "-o", "game.txt"), 2, "ends in .jsonl"),
        (("peng", "-o", "nowhere/game.jsonl"), 3, "Cannot write"),
        (("missing.jsonl",), 3, "Cannot read"),
    ],
)
def test_a_request_that_makes_no_sense_leaves_no_file(path, arguments, code, message):
    done = run("play", *arguments, input="")
    assert (done.returncode, list(path.parent.iterdir())) == (code, [])
    assert message in done.stderr


def test_a_game_starts_from_a_position_and_a_person_resigns_after_being_asked_again(path):
    with on_a_terminal("play", "peng", *QUICK, "--position", "Red space 14", "-o", path) as child:
        child.expect_exact("From a position: discard pile none; Red space 14")
        for answer in ("n", "y"):
            child.expect_exact("Red> ")
            child.sendline("resign")
            child.expect_exact("for good?")
            child.sendline(answer)
        code, farewell = ending(child)
    match = Match.load(path)
    assert (code, match.version, match.left, match.position["Red"]) == (0, 1, ("Red",), {"space": "14"})
    assert "Blue wins." in farewell
