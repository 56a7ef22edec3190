"""Peng! under another id, with a flaw in its three-player games. The file `mood` beside it says which."""

import os
import signal
import time
from multiprocessing.connection import Connection
from pathlib import Path

from msgspec.structs import replace

from eventcore.games.peng import GAME as PENG

HERE = Path(__file__).parent


def send_half_and_die(pipe, data):
    os.write(pipe.fileno(), data[: len(data) // 2])
    os.kill(os.getpid(), signal.SIGKILL)


def act_up():
    mood = (HERE / "mood").read_text() if (HERE / "mood").exists() else None
    if mood == "raises":
        raise ZeroDivisionError("the game's own bug")
    if mood == "prints":
        print("chatter")
    if mood == "hangs":
        (HERE / f"hanging-{os.getpid()}").touch()
        time.sleep(120)
    if mood in ("dies once", "dies while answering"):
        (HERE / "mood").write_text("died")
    if mood == "dies while answering":
        Connection._send = send_half_and_die
    if mood in ("dies", "dies once"):
        os.kill(os.getpid(), signal.SIGKILL)


def deal(table):
    if len(table.hedgehogs) == 3:
        act_up()
    return PENG.deal(table)


GAME = replace(PENG, id="moody", deal=deal)
