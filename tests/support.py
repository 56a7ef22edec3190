"""What many tests need: seeded games, the real command, and logs edited as a forger would."""

import gc
import hashlib
import json
import os
import random
import subprocess
import sys
import threading
import types
from pathlib import Path

from eventcore import Match
from tests.forking import run_forked

ROOT = Path(__file__).parent.parent
REPLAYS = ROOT / "replays"
COLOURS = ["Red", "Blue", "Green", "Yellow"]
GAMES = ["peng", "talent-show"]


def play_on(match, moves=2_000, seed=0):
    """The match after that many random moves, or at its end."""
    rng = random.Random(seed)
    for _ in range(moves):
        if match.over:
            break
        match = match.play(match.turn, rng.choice(match.legal_moves()))
    return match


def random_game(game="peng", players=3, seed="test", moves=2_000, **setup):
    return play_on(Match.new(game, COLOURS[:players], seed=seed, **setup), moves, seed)


def run(*arguments, input=None, env=None, cwd=None, new_python=False, preload=()):
    """Runs the `eventcore` command, and gives the finished process with its output as text.

    The process is a fork of one that has started already, which is much quicker. A test about start-up,
    imports, hash order or inherited limits asks for a `new_python`. One that sets variables with `env` gets
    one anyway, and so does a thread, so that commands which are meant to race do.

    `preload` names large libraries that the fork is to have imported already.
    """
    arguments = [*map(str, arguments)]
    if not (new_python or env) and threading.current_thread() is threading.main_thread():
        return run_forked(arguments, input=input, cwd=cwd, timeout=300, preload=preload)
    return subprocess.run(
        [sys.executable, "-m", "eventcore_tools", *arguments],
        input=input,
        env=os.environ | (env or {}),
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def reachable(root):
    """Every value that attributes and items lead to, short of code. It also opens untracked Structs."""
    seen, waiting = {}, [root]
    while waiting:
        value = waiting.pop()
        if id(value) not in seen and not isinstance(value, type | types.ModuleType | types.FunctionType):
            seen[id(value)] = value
            waiting += gc.get_referents(value)
            waiting += [getattr(value, name) for name in getattr(value, "__struct_fields__", ())]
    return list(seen.values())


def lines_of(match):
    """A log as a list of plain JSON objects."""
    return [json.loads(line) for line in match.dumps().split(b"\n") if line]


def as_bytes(lines):
    return "".join(
        json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines
    ).encode()


def rehashed(lines):
    """The lines as bytes, with the commitment and every hash computed afresh by the standard library."""

    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    def canonical(value):
        return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))

    lines = [dict(line) for line in lines]
    header, key, previous = lines[0], "", ""
    if header["seed"] is not None:
        bound = {
            name: header[name] for name in ("game", "revision", "players", "options", "components", "seed")
        } | {name: header[name] for name in header if name == "position"}
        header["commitment"] = digest("eventcore/1 commitment " + canonical(bound))
        key = digest("eventcore/1 key " + header["seed"])
    for line in lines:
        line.pop("hash", None)
        line["hash"] = previous = digest(key + previous + canonical(line))
        key = digest("eventcore/1 key " + line["seed"]) if line.get("seed") else key
    return as_bytes(lines)


def endless_game(moves):
    """A Peng! of any length: the track is long, and pop cards keep sending the hedgehogs back."""
    board = {"paths": [["start", *map(str, range(1, 999)), "finish"]], "stations": ["start"]}
    components = {"cards": {"pop": 30, "1": 6, "refill1": 4}, "board": board}
    return random_game("peng", 4, seed="endless", moves=moves, components=components)
