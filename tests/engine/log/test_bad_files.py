"""Each kind of bad file is refused with its cause by the real command, within 1 GiB and a CPU limit."""

import gzip
import json
import math
import os
import subprocess
import sys
from functools import cache

import pytest

from eventcore import InvalidLog, Match, SetupError, read_components
from tests.stand_ins import validate
from tests.support import lines_of, random_game, rehashed, run

resource = pytest.importorskip("resource")

MIB = 1 << 20
RECORD = b"game: peng\nplayers: Red, Blue\n"
COMMAND = [sys.executable, "-m", "eventcore_tools"]


@cache
def log():
    return random_game(moves=6).dumps()


def respelt(old, new):
    assert old in log()
    return log().replace(old, new, 1)


def forged(line, game="peng", /, **members):
    lines = lines_of(random_game(game, moves=6))
    lines[line] |= members
    return rehashed(lines)


def with_draw(**members):
    *events, draw = lines_of(random_game(moves=6))[2]["events"]
    return forged(2, events=[*events, draw | members])


def board(*paths, cards=None):
    return {"cards": cards or {"1": 20}, "board": {"paths": list(paths), "stations": paths[0][:1]}}


def track(length):
    return [f"space {n}" for n in range(length)]


def nested(depth):
    return b"[" * depth + b"]" * depth


def bomb(start, filling, mebibytes):
    return gzip.compress(start) + gzip.compress(filling * (MIB // len(filling))) * mebibytes


def with_line(line, times=1):
    return RECORD + (line + b"\n") * times


BAD_LOGS = {
    "duplicate key": (lambda: respelt(b'{"n":1,', b'{"n":1,"n":1,'), "duplicate"),
    "duplicate key in the header": (lambda: respelt(b'"meta":{}', b'"meta":{"a":1,"a":1}'), "duplicate"),
    "float": (lambda: respelt(b'"n":1,', b'"n":1.0,'), "float"),
    "float in the components": (lambda: respelt(b'"pop":8', b'"pop":8.5'), "float"),
    "boolean for a number": (lambda: forged(2, seat=False), "got `bool`"),
    "integer past 2^53": (lambda: forged(0, meta={"a": 2**53 + 1}), "2^53"),
    "integer of many digits": (lambda: respelt(b'"n":1,', b'"n":%b,' % (b"9" * 900_000)), "2^53"),
    "key that is not ASCII": (lambda: forged(0, meta={"\u00e9": 1}), "not ASCII"),
    "two objects on a line": (lambda: respelt(b'\n{"n":2', b'{"n":2'), "only one"),
    "bad UTF-8": (lambda: respelt(b'"Red"', b'"R\xffd"'), "not UTF-8"),
    "half a surrogate pair": (lambda: respelt(b'"Red"', b'"\\ud800"'), "surrogate"),
    "cut UTF-16": (lambda: log().decode().encode("utf-16")[:-1], "broken or cut off"),
    "cut gzip": (lambda: gzip.compress(log())[:-40], "cut off"),
    "damaged gzip": (lambda: gzip.compress(log())[:-8] + b"12345678", "damaged"),
    "exploding gzip, one line": (lambda: bomb(log(), b"x", 2_000), "1 MiB"),
    "exploding gzip, blank lines": (lambda: bomb(log(), b"\n", 2_000), "512 MiB"),
    "exploding gzip, short junk": (lambda: bomb(log(), b"x\n", 400), "not whole JSON"),
    "exploding gzip, long junk": (
        lambda: bomb(log(), b"[" + b"1," * 30_000 + b"1]\n", 400),
        "not a JSON object",
    ),
    "exploding gzip, open braces": (lambda: bomb(log(), b"{\n", 400), "1 MiB"),
    "long line": (lambda: forged(2, time="x" * MIB), "1 MiB"),
    "too many entries": (
        lambda: bomb(log(), b" " * 40 + b"\n", 9) + bomb(b"", b'{"hash":1}\n', 11),
        "1,000,000",
    ),
    "nested 33 deep": (lambda: forged(0, meta={"a": json.loads(nested(31))}), "32"),
    "components nested 900 deep": (lambda: respelt(b'"pop":8', b'"pop":' + nested(900)), "32"),
    "nested 100,000 deep": (lambda: respelt(b'"n":1,', b'"n":%b,' % nested(100_000)), "32"),
    "long name": (lambda: forged(0, players=["Red", "Blue", "x" * 65]), "64"),
    "escape in a name": (lambda: forged(0, players=["Red", "Blue", "\x1b[2J"]), "cannot be printed"),
    "crowd": (lambda: forged(0, players=[str(n) for n in range(100_000)]), "2 to 4 players"),
    "too many spaces": (lambda: forged(0, components=board(track(1_001))), "1,000 spaces"),
    "too many cards": (lambda: forged(0, components=board(track(9), cards={"1": 2**53})), "limit of 1,000"),
    "card value 101": (lambda: forged(0, components=board(track(9), cards={"101": 20})), "1 to 100"),
    "card value 0": (lambda: forged(0, components=board(track(9), cards={"0": 20})), "1 to 100"),
    "looping board": (lambda: forged(0, components=board(["a", "b", "c"], ["b", "a"])), "loop"),
    "endless forks": (lambda: forged(0, components=board(*[["a", "b"]] * 50_000)), "1,000"),
    "event with no such seat": (lambda: with_draw(seat=7), "no seat 7"),
    "event with a negative seat": (lambda: with_draw(seat=-1), "no seat -1"),
    "event with no such card": (lambda: with_draw(card="joker"), "no card 'joker'"),
    "move with no such seat": (lambda: forged(2, seat=7), "seat 7"),
    "game that names a module": (lambda: forged(0, game="os:system"), "no installed game"),
}
FORKS = board(
    track(500), *([f"space {n}", f"by {n}", f"space {n + 2}"] for n in range(497)), cards={"100": 20}
)
WIDE = RECORD + b"components: %b\n" % json.dumps(FORKS).encode()
BAD_RECORDS = {
    "empty file": (lambda: b"", "neither"),
    "binary": (lambda: bytes(range(256)) * 10_000, "neither"),
    "exploding record": (lambda: bomb(RECORD, b"#\n", 2_000), "2,500,000 lines"),
    "long line in a record": (lambda: with_line(b"x" * (MIB + 1)), "1 MiB"),
    "endless slips": (lambda: with_line(b"Rde 3", 900_000), "1,000 slips"),
    "too many entries in a record": (
        lambda: with_line(b"Red pop\nruling rewind 0 by J", 510_000),
        "1,000,000",
    ),
    "endless surplus draws": (
        lambda: with_line(b"Red pop" + b",Red draws 1" * 3_000, 800),
        "do not call for",
    ),
    "endless slips on a wide board": (lambda: WIDE + b"Red 100 to spcae 7\n" * 50_000, "no space"),
    "endless cells": (lambda: with_line(b"Red draws 1," * 10_000, 200), "limit"),
    "endless wide moves": (lambda: with_line(b"Red " + "\ufdfa".encode() * 300_000, 30), "limit"),
    "endless long moves": (lambda: with_line(b"Red pop " + b"x" * 4_000, 8_000), "limit"),
    "endless draws": (lambda: with_line(b"Red draws 1", 900_000), "do not call for"),
    "endless quotes": (lambda: with_line(b',"' * 500_000 + b"x", 30), "limit"),
    "endless titles": (lambda: RECORD + b"a,b\n" * 900_000 + b"Rde 3", "no player"),
    "endless header": (lambda: (b"players: " + b"a," * 500_000 + b"\n") * 30 + b"game: peng", "second"),
    "long name in a record": (lambda: b"game: peng\nplayers: Red, " + b"x" * 65, "64"),
    "slip after 2^50 ways": (
        lambda: WIDE + b"Red 100 to space 100\nBlue 100 to nowhere",
        "no space",
    ),
}
BAD_COMPONENTS = {
    "large": (b"#" * (MIB + 1), "1 MiB"),
    "deep": (b"cards = " + nested(100_000), "32"),
    "dotted": (b"a." * 400_000 + b"a = 1", "32"),
    "dotted after a quoted #": (b'"#".' + b"a." * 400_000 + b"a = 1", "32"),
    "many digits": (b"a = " + b"9" * 900_000, "not valid TOML"),
    "float": (b"[cards]\n1 = 4.5", "float"),
    "date": (b"[cards]\n1 = 2020-01-01", "not a JSON value"),
    "boolean": (b"[cards]\n1 = true", "a whole number from 0, not true"),
    "duplicate": (b"[cards]\n1 = 4\n1 = 5", "line 3"),
    "misspelt key": (b"[crads]\n1 = 4", "Did you mean 'cards'?"),
    "cut UTF-16": ("[cards]".encode("utf-16")[:-1], "not valid TOML"),
}


@cache
def cpu_limit():
    """5 seconds, or on a machine that needs over a third of a second for a short log, 15 times that."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMMAND, "validate", "-"], input=log(), capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return max(5, math.ceil(15 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)))


def capped(*arguments):
    seconds = cpu_limit()

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return subprocess.run([*COMMAND, *arguments], preexec_fn=cap, capture_output=True, encoding="utf-8")


def assert_refused(path, cause):
    done = capped("validate", path, "--json")
    assert (done.returncode, done.stderr) == (3, "")
    assert any(cause in finding["message"] for finding in json.loads(done.stdout)["findings"]), done.stdout[
        :999
    ]


@pytest.mark.parametrize("kind", BAD_LOGS | BAD_RECORDS)
@pytest.mark.slow
def test_a_bad_file_is_refused_with_its_cause(kind, tmp_path):
    make, cause = (BAD_LOGS | BAD_RECORDS)[kind]
    (tmp_path / "bad").write_bytes(make())
    assert_refused(tmp_path / "bad", cause)


@pytest.mark.parametrize("kind", BAD_LOGS)
def test_a_bad_log_is_a_clear_error_without_verifying(kind):
    make, cause = BAD_LOGS[kind]
    with pytest.raises(InvalidLog) as raised:
        Match.loads(make(), verify=False)
    assert cause in str(raised.value)


@pytest.mark.parametrize("kind", BAD_COMPONENTS)
def test_bad_components_are_refused_with_their_cause(kind, tmp_path):
    data, cause = BAD_COMPONENTS[kind]
    (tmp_path / "own.toml").write_bytes(data)
    (tmp_path / "bad").write_bytes(with_line(b"components: own.toml"))
    assert_refused(tmp_path / "bad", cause)
    with pytest.raises(SetupError):
        Match.new("peng", ["Red", "Blue"], components=read_components(tmp_path / "own.toml"))


def test_what_is_just_within_the_limits_is_read(tmp_path):
    spaces = json.dumps([f"{n}.1" for n in range(1_000)])
    (tmp_path / "own.toml").write_text(
        f'cards = {{100 = 1000}}\nboard = {{paths = [{spaces}], stations = ["0.1"]}}'
    )
    setup = {
        "components": read_components(tmp_path / "own.toml"),
        "meta": {"a": json.loads(nested(30)), "b": 2**53 - 1},
    }
    assert validate(Match.new("peng", ["x" * 64, "Blue"], **setup).dumps()).verdict == "valid"


def test_endless_tampered_lines_are_read_only_so_far(tmp_path):
    line = json.dumps(lines_of(random_game(moves=6))[2] | {"time": "x" * 60_000}).encode()
    (tmp_path / "bad").write_bytes(bomb(log(), line + b"\n", 300))
    done = capped("validate", tmp_path / "bad")
    assert (done.returncode, done.stderr) == (1, "")
    assert "limit of 1 MiB" in done.stdout


def test_a_line_past_the_limit_is_refused_among_new_entries():
    lines = forged(-1, time="x" * MIB).splitlines(keepends=True)
    with pytest.raises(InvalidLog, match="1 MiB"):
        Match.loads(b"".join(lines[:-2])).extend(b"".join(lines[-2:]))


@pytest.mark.parametrize("path", ["no such file", ".", "a\0b"])
def test_a_path_that_cannot_be_read_gets_a_report(path):
    assert "Cannot read" in validate(path).findings[0].message


ESCAPES = "\x1b]0;x\x07\x9b2J\u202e"


@pytest.mark.parametrize(
    "command", [["validate"], ["replay"], ["replay", "--json"], ["explain", "--at", "1"]]
)
def test_terminal_escapes_are_shown_and_not_obeyed(command, tmp_path):
    path = tmp_path / f"{ESCAPES}.txt"
    body = f"ruling note 0 by [/bold]: {ESCAPES}\ncheck Red space 1\n{ESCAPES} 3\nRed pop {ESCAPES}"
    path.write_text(f"{ESCAPES}\n{RECORD.decode()}{body}", encoding="utf-8")
    done = run(*command, path, "--components", "stand-in")
    assert done.returncode in (0, 1)
    assert "x1b]0;x" in done.stdout or "u001b]0;x" in done.stdout
    assert set("\x1b\x07\x9b\u202e").isdisjoint(done.stdout + done.stderr)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_is_not_utf_8_is_no_crash(encoding, tmp_path):
    Match.new("peng", ["\u8d64", "Blue"], seed="s").save(tmp_path / "g")
    env = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*COMMAND, "replay", tmp_path / "g"], env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"\\u8d64" in done.stdout


@pytest.mark.parametrize(("stream", "file", "code"), [("stdout", "g", 141), ("stderr", "missing", 3)])
def test_a_closed_pipe_is_no_crash(stream, file, code, tmp_path):
    (tmp_path / "g").write_bytes(log())
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writing}
    done = subprocess.run([*COMMAND, "replay", tmp_path / file], **streams)
    os.close(writing)
    assert done.returncode == code
    assert not done.stderr
