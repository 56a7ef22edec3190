"""The example server as a real process on loopback, and people who talk to it without a browser."""

import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from eventcore import Match
from tests.support import ROOT

httpx = pytest.importorskip("httpx")
pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")


class Server:
    """It works in a folder, and comes back on the port that the system first gave it."""

    def __init__(self, folder, address=None, **env):
        self.folder, self.port = folder, 0
        self.address = address or f"sqlite:///{folder / 'games.db'}"
        self.log = folder / f"server-{secrets.token_hex(4)}.log"
        self.env = {
            "EVENTCORE_STORE": self.address,
            "EVENTCORE_BOT": "random",
            "EVENTCORE_BOT_PAUSE": "0",
        } | env

    def start(self):
        command = [sys.executable, ROOT / "docs/server/server.py", "--port", str(self.port)]
        with open(self.log, "w") as output:
            self.process = subprocess.Popen(
                command, env=os.environ | self.env, cwd=self.folder, stdout=output, stderr=output
            )
        deadline = time.monotonic() + 60
        while not (found := re.search(r"running on (http://127\.0\.0\.1:(\d+)) ", self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)
        self.url, self.port = found[1], int(found[2])

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def serving(folder, address=None, **env):
    server = Server(folder, address, **env)
    try:
        server.start()
        with httpx.Client(base_url=server.url, timeout=30, trust_env=False) as server.client:
            yield server
    finally:
        server.kill()


class Person:
    """Does what the page's script does."""

    def __init__(self, server, name):
        self.client, self.private = server.client, Ed25519PrivateKey.generate()
        self.headers = {"Authorization": f"Bearer {secrets.token_hex(32)}"}
        self.me = {"name": name, "key": self.private.public_key().public_bytes_raw().hex()}

    def get(self, path, **query):
        return self.client.get(path, headers=self.headers, params=query)

    def post(self, path, **body):
        return self.client.post(path, headers=self.headers, json=body)

    def open_room(self, seats=2, game="peng", **more):
        return self.post("/rooms", **self.me | {"game": game, "seats": seats} | more)

    def join(self, room, seat, **more):
        guest = self.me | {"invitation": room["seats"][seat]["invitation"]} | more
        return self.post(f"/rooms/{room['id']}/guests", **guest)

    def view(self, table):
        return Match.loads(self.get(f"/tables/{table}/screen").json()["lines"])

    def signed(self, view, move):
        signature = self.private.sign(view.to_sign(view.viewer, move)).hex()
        body = {"expected_version": view.version, "request_id": secrets.token_hex(8), "signature": signature}
        return body if move is None else body | {"move": move}

    def move(self, table):
        view = self.view(table)
        return self.post(
            f"/tables/{table}/moves", **self.signed(view, view.to_json()["legal_moves"][0]["move"])
        )

    def resign(self, table):
        return self.post(f"/tables/{table}/resignations", **self.signed(self.view(table), None))

    def wait_for(self, table, done):
        """The first position that is `done`."""
        position, deadline = self.get(f"/tables/{table}/screen").json()["position"], time.monotonic() + 60
        while not done(position):
            assert time.monotonic() < deadline, position
            position = self.get(f"/tables/{table}/screen", since=position["version"], wait=True).json()[
                "position"
            ]
        return position


def seated(host, *others, **settings):
    """The id of a table that has begun. None among the others is a bot."""
    room = host.open_room(1 + len(others), **settings).json()
    for seat, guest in enumerate(others, 1):
        answer = guest.join(room, seat) if guest else host.post(f"/rooms/{room['id']}/bots", seat=seat)
    assert answer.json()["started"]
    return room["id"]
