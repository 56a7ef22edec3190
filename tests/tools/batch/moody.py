"""Peng! under another id, with a flaw in its three-player games. The file `mood` beside it says which."""

import os
import signal
import time
from pathlib import Path

from msgspec.structs import replace

from eventcore.games.peng import GAME as PENG

HERE = Path(__file__).parent


def act_up():
    mood = (HERE / "mood").read_text() if (HERE / "mood").exists() else None
    if mood == "raises":
        raise ZeroDivisionError("the game's own bug")
    if mood == "prints":
        print("chatter")
    if mood == "hangs":
        (HERE / f"hanging-{os.getpid()}").touch()
        time.sleep(120)
    if mood == "dies once":
        (HERE / "mood").write_text("died")
    if mood in ("dies", "dies once"):
        os.kill(os.getpid(), signal.SIGKILL)


def deal(table):
    if len(table.hedgehogs) == 3:
        act_up()
    return PENG.deal(table)


GAME = replace(PENG, id="moody", deal=deal)
