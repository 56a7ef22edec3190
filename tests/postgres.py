"""A throwaway PostgreSQL in a temporary folder, reached only through its own Unix socket."""

import atexit
import functools
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

PASSWORD = "never-show-this"


def find_programs():
    """The folder that holds the server's programs, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return Path(initdb).resolve().parent if initdb else None


class Cluster:
    # Tests kill the server and never the machine, so all that it wrote survives without a flush to the disk.
    # Flushing would make each restart take seconds. Benchmarks turn it on, as they measure durable commits.
    flushes = False

    def __init__(self, programs, primary=None):
        """A new server, or a replica of a running one."""
        self._programs = programs
        self._names = (f"games_{number}" for number in itertools.count())
        # A short path, as a socket's may have only about 100 bytes.
        self.folder = Path(tempfile.mkdtemp(prefix="pg-", dir="/tmp"))
        (self.folder / "password").write_text(PASSWORD)
        self._owner = {}
        if os.geteuid() == 0:
            import pwd

            nobody = pwd.getpwnam("nobody")
            self._owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        if primary:
            self._run("pg_basebackup", "-d", primary.url("postgres"), "-R", "-N", "-c", "fast")
        else:
            access = ("-U", "host", "--pwfile=password", "-A", "password")
            self._run("initdb", *access, "-E", "UTF8", "--locale=C", "-N")
        with open(self.folder / "data/postgresql.conf", "a") as settings:
            settings.write(f"listen_addresses = ''\nport = 5432\nunix_socket_directories = '{self.folder}'\n")
            settings.write(f"fsync = {self.flushes}\n")

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "server.log")

    def crash(self):
        """Stops the server with no checkpoint, so that the next start must recover."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    @contextmanager
    def down(self):
        self.crash()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def stalled(self):
        """Stops every process of the server where it is, with its sockets open."""
        server = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
        processes = [server.pid]
        try:
            # The server stops first, so that it starts no process for a new connection meanwhile.
            server.suspend()
            while server.status() != psutil.STATUS_STOPPED:
                time.sleep(0.001)
            processes += [child.pid for child in server.children()]
            _send(signal.SIGSTOP, processes)
            yield
        finally:
            _send(signal.SIGCONT, processes)

    @contextmanager
    def another(self, *, replica=False):
        """A second server that runs meanwhile: an empty one, or a replica of this."""
        other = Cluster(self._programs, self if replica else None)
        try:
            other.start()
            yield other
        finally:
            other.remove()

    def client(self, program, *arguments, input=None):
        """What `psql` or `pg_dump` prints."""
        command = [self._programs / program, *arguments]
        return subprocess.run(command, input=input, stdout=subprocess.PIPE, check=True).stdout

    def remove(self):
        if (self.folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://host:{PASSWORD}@/{database}?host={self.folder}&port=5432"

    def new_store(self):
        """The URL of an empty schema, which is much quicker to make than a database."""
        name = next(self._names)
        execute(self.url("postgres"), f"CREATE SCHEMA {name}")
        return f"{self.url('postgres')}&options=-csearch_path%3D{name}"

    def new_database(self):
        name = next(self._names)
        execute(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def new_role(self, address, rights, more=""):
        """The address for an account with just those rights on the tables that are there."""
        name, [(schema,)] = next(self._names), execute(address, "SELECT current_schema")
        execute(
            address,
            f"""CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}' {more};
            GRANT USAGE ON SCHEMA {schema} TO {name};
            GRANT {rights} ON ALL TABLES IN SCHEMA {schema} TO {name}""",
        )
        return address.replace("//host:", f"//{name}:")

    def load(self, address, dump):
        self.client("psql", "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", address, input=dump)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self._owner)
        assert done.returncode == 0, done.stdout + done.stderr


def _send(number, processes):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


def execute(url, statement):
    """Runs SQL, and gives its rows if it has any."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@functools.cache
def cluster():
    """The running cluster of this process, removed at exit. Skips the test if there can be none."""
    pytest.importorskip("psycopg", reason="The 'postgres' extra is not installed.")
    programs = find_programs()
    if programs is None or os.name != "posix":
        pytest.skip("PostgreSQL's initdb is not installed. On Debian: apt-get install postgresql")
    started = Cluster(programs)
    atexit.register(started.remove)
    started.start()
    return started
