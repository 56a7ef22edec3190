"""The desk as a real process on loopback, and the requests that its page makes."""

import os
import subprocess
import sys

import httpx

PENG = "game: peng\nplayers: Red, Blue, Green\n"


class Desk:
    """`address` is the one that it printed, without any part after #."""

    def __init__(self, path, **env):
        command = [sys.executable, "-m", "eventcore_tools", "desk", str(path), "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env)
        self.printed = [self.process.stdout.readline().strip() for _ in range(2)][-1]
        self.address = self.printed.partition("#")[0]
        self.client = httpx.Client(base_url=self.address, timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.client.close()

    def post(self, action, **body):
        return self.client.post(action, json=body)

    def ask(self, action, **body):
        response = self.post(action, **body)
        assert response.status_code == 200, response.text
        return response.json()

    def open(self, file, number=None):
        """The game's screen, as the page first shows it."""
        return self.ask("show", place={"file": file, "number": number}, at_a_fault=True)
