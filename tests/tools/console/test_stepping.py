import pytest

from tests.support import random_game, run
from tests.tools.terminals import ending, on_a_terminal, until


@pytest.fixture
def saved(tmp_path):
    match = random_game(moves=12)
    match.save(tmp_path / "game.jsonl")
    return match, tmp_path / "game.jsonl"


def test_single_keys_go_forward_and_back_and_stop_at_the_ends(saved):
    match, path = saved
    right, left, end, home = "\x1b[C", "\x1b[D", "\x1b[F", "\x1b[H"
    with on_a_terminal("replay", path, "--step") as child:
        until(child, "Entry 0 of 12> ")
        keys = [
            (left, 0),
            (right, 1),
            (" ", 2),
            ("n", 3),
            ("p", 2),
            (left, 1),
            (end, 12),
            ("n", 12),
            (home, 0),
        ]
        for key, n in [*keys, ("\x1b[15~", 0)]:
            child.send(key)
            shown = until(child, f"Entry {n} of 12> ")
            assert match.narrate(n) in shown
            assert match.at(n).picture() in shown.replace("\r", "")
        child.send("19\x7f0\r" + right * 2 + left)
        until(child, "Entry 10 of 12> ")
        until(child, "Entry 12 of 12> ")
        until(child, "Entry 11 of 12> ")
        child.send("q")
        assert ending(child)[0] == 0


def test_ctrl_c_puts_the_terminal_back(saved):
    with on_a_terminal("replay", saved[1], "--step", "--at", 5) as child:
        until(child, "Entry 5 of 12> ")
        assert not child.getecho()
        child.sendintr()
        until(child, "\x1b[?1049l")
        assert child.getecho()
        assert ending(child)[0] == 130


def test_lines_from_a_pipe_step_too_and_show_only_the_view_asked_for(saved):
    match, path = saved
    done = run("replay", path, "--step", "--as", "Blue", input="\nnext\nback\nsideways\n99\n3\n")
    prompts = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("Entry ")]
    assert (done.returncode, prompts) == (0, ["0", "1", "2", "1", "1", "12", "3"])
    assert "Type next" in done.stdout
    assert match.view("Blue").narrate(1) in done.stdout
    assert match.narrate(1) not in done.stdout


def test_a_move_that_was_taken_back_is_marked(saved):
    match, path = saved
    match.with_ruling("rewind", 11, by="Judge").save(path)
    shown = run("replay", path, "--step", "--at", 11, input="n\nq\nn\n").stdout
    assert shown.count("(taken back)") == 1
    assert "Judge" not in shown


def test_a_damaged_line_is_told_of_at_once_and_is_no_fault_of_the_entry_before_it(saved):
    match, path = saved
    lines = path.read_bytes().splitlines(keepends=True)
    lines[6] = lines[6][:40] + b"\n"
    path.write_bytes(b"".join(lines))
    done = run("replay", path.name, "--step", input="last\n", cwd=path.parent)
    first, last = done.stdout.split("> last")
    assert done.returncode == 3
    assert "game.jsonl is unreadable at line 7, and nothing after that is shown." in first
    assert "game.jsonl:7" not in first
    assert f"{match.narrate(4)}\n\ngame.jsonl:7  unreadable" in last
    beyond = run("replay", path, "--step", "--at", 9)
    assert beyond.returncode == 2
    assert "is unreadable at line 7" in beyond.stderr
