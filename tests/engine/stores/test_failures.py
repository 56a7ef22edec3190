"""Full disks, locks, outages and schemas: a clear error of ours, and nothing lost."""

import shutil
import socket
import socketserver
import sqlite3
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from eventcore import Conflict, GameNotFound, StoreError, UsageError, open_store, validate
from eventcore._base.locks import locked
from eventcore.stores import StoreUnavailable, without_password
from tests.postgres import PASSWORD, cluster, execute
from tests.stores import DATABASES, new_address, new_match, patiently, play_next, run_sql
from tests.support import ROOT, endless_game, random_game


def told(raised):
    """All that a logged traceback would show."""
    return "".join(traceback.format_exception(raised.value))


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(("kind", "growing"), [("folder", "games/t.jsonl"), ("sqlite", "games.db-wal")])
def test_a_write_that_fails_halfway_leaves_no_trace_and_can_be_repeated(kind, growing, tmp_path):
    address, long = new_address(kind, tmp_path), endless_game(1_000)
    with open_store(address) as store:
        store.create("t", new_match())
        match = play_next(store, "t", new_match())
        with files_limited_to((tmp_path / growing).stat().st_size + 20):
            with pytest.raises(StoreError, match="Cannot write to the store"):
                play_next(store, "t", match, request_id="a")
            with pytest.raises(StoreError, match="Cannot write to the store"):
                store.create("long", long)
        assert (store.dumps("t"), store.list()) == (match.dumps(), ["t"])
        if kind == "folder":
            assert [path.read_bytes() for path in (tmp_path / "games").iterdir()] == [match.dumps()]
        assert play_next(store, "t", match, request_id="a").version == 2
        assert validate(store.dumps("t")).verdict == "valid"


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        (
            "RAISE disk_full USING MESSAGE = 'No space left', DETAIL = NEW.line",
            StoreError,
            r"No space left\.$",
        ),
        ("PERFORM pg_terminate_backend(pg_backend_pid())", StoreUnavailable, "may have been stored"),
    ],
)
def test_a_write_that_postgresql_fails_shows_no_row_and_can_be_repeated(fault, kind, message):
    address = cluster().new_store()
    with open_store(address) as store:
        store.create("t", match := new_match())
        execute(
            address,
            f"""CREATE FUNCTION fail() RETURNS trigger AS $$BEGIN {fault}; RETURN NEW; END$$ LANGUAGE plpgsql;
            CREATE TRIGGER fail BEFORE INSERT ON eventcore_lines FOR EACH ROW EXECUTE FUNCTION fail()""",
        )
        for write in (lambda: play_next(store, "t", match, request_id="a"), lambda: store.create("u", match)):
            with pytest.raises(StoreError, match=message) as raised:
                write()
            assert raised.type is kind
            assert PASSWORD not in told(raised)
            assert '"hash"' not in told(raised)
        execute(address, "DROP TRIGGER fail ON eventcore_lines")
        assert (play_next(store, "t", match, request_id="a").version, store.list()) == (1, ["t"])


@contextmanager
def held(address):
    if address.startswith("postgresql"):
        import psycopg

        with psycopg.connect(address) as connection:
            yield connection.execute("LOCK TABLE eventcore_lines")
    elif address.startswith("sqlite"):
        with closing(sqlite3.connect(address.removeprefix("sqlite:///"))) as connection:
            yield connection.execute("BEGIN IMMEDIATE")
    else:
        with locked(f"{address}/t.jsonl") as file:
            yield file


def test_a_locked_store_says_so_after_its_timeout(address):
    def refusal():
        with pytest.raises(StoreUnavailable) as raised:
            play_next(store, "t", match, request_id="a")
        return str(raised.value).rpartition(": ")[2]

    with open_store(address) as store:
        store.create("t", match := new_match())
    with patiently(open_store, address, timeout=0.3) as store:
        patiently(store.load, "t")
        with held(address):
            # On a busy machine, the time may be up before the server has got to the lock.
            assert any("lock" in refusal() for _ in range(20))
        assert patiently(play_next, store, "t", match, request_id="a").version == 1


def test_a_database_that_refuses_connections_is_unavailable():
    pytest.importorskip("psycopg")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"postgresql://host:{PASSWORD}@127.0.0.1:{unanswered.getsockname()[1]}/games"
        with pytest.raises(StoreUnavailable, match=r"host:\*\*\*@127.*refused") as raised:
            open_store(url)
    assert PASSWORD not in told(raised)


@pytest.mark.parametrize("password", ["sesame", "ses%zame", "ses@me", "ses/ame", "ses#ame", "ses ame"])
def test_a_wrong_or_misspelt_password_is_never_shown(password):
    with pytest.raises((StoreError, UsageError)) as raised:
        open_store(cluster().url("postgres").replace(PASSWORD, password))
    assert not any(part in told(raised).replace("raises", "") for part in (":ses", '"ses', "ame@", "me@"))


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("postgresql://red:a#b?c@db:5/games", "postgresql://red:***@db:5/games"),
        ("postgres://[::1]/games?password=a&user=red@x", "postgres://[::1]/games?password=***&user=red@x"),
        ("postgresql://db?p%61ssword=a&sslpassword=b", "postgresql://db?p%61ssword=***&sslpassword=***"),
        ("postgresql://red:a/b@db/games", "postgresql://***"),
        ("postgresql://db?password=a&b", "postgresql://***"),
        ("postgresql://db?password=se@cret", "postgresql://***"),
        ("postgresql://db:5?password=se@cret", "postgresql://***"),
        ("postgresql://db?user=red@x&password=secret", "postgresql://***"),
        ("postgresql://db/games?password=se@cret", "postgresql://db/games?password=***"),
        ("host=db password=secret", "***"),
        ("mysql://red:a@db", "mysql://red:***@db"),
        ("sqlite:///a:b@c.db", "sqlite:///a:b@c.db"),
    ],
)
def test_an_address_is_shown_without_its_password(address, shown):
    assert without_password(address) == shown


@pytest.mark.parametrize(
    "address",
    [
        "",
        None,
        "mysql://red:sesame@db",
        "sqlite://a.db",
        "sqlite:a.db",
        "sqlite:///:memory:",
        "password=sesame",
        "games.db?timeout=5",
    ],
)
def test_what_is_no_address_makes_no_folder(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="sqlite:///FILE") as raised:
        open_store(address)
    assert "sesame" not in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_settings_after_an_sqlite_file_are_refused_unless_a_file_has_that_name(tmp_path):
    address = f"sqlite:///{tmp_path}/games.db?timeout=5"
    with pytest.raises(UsageError, match="no settings"):
        open_store(address)
    assert not list(tmp_path.iterdir())
    shutil.copy(ROOT / "tests/released/1/games.db", tmp_path / "games.db?timeout=5")
    with open_store(address) as store:
        assert "peng" in store.list()


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        (PASSWORD, "sesame", "password"),
        ("/postgres?", "/none?", "does not exist"),
        ("//host:", "//red:", "red"),
    ],
)
def test_wrong_settings_are_not_told_as_an_outage(right, wrong, reason):
    with pytest.raises(StoreError, match=reason) as raised:
        open_store(cluster().url("postgres").replace(right, wrong))
    assert raised.type is StoreError


@pytest.mark.parametrize(("code", "kind"), [("28P01", StoreError), ("57P03", StoreUnavailable)])
def test_other_threads_run_while_a_refusing_server_is_asked_whether_it_is_up(code, kind):
    """The server is such a thread. It refuses a password, or is starting up."""
    pytest.importorskip("psycopg")
    fields = f"SFATAL\0C{code}\0Mgo away\0\0".encode()

    class Refusing(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(1024)
            self.request.sendall(b"E" + (4 + len(fields)).to_bytes(4) + fields)

    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server, ThreadPoolExecutor(1) as thread:
        thread.submit(server.serve_forever, 0.01)
        url = (
            f"postgresql://red@127.0.0.1:{server.server_address[1]}/games?sslmode=disable&gssencmode=disable"
        )
        try:
            with pytest.raises(StoreError, match="go away") as raised:
                open_store(url)
        finally:
            server.shutdown()
    assert raised.type is kind


def test_calls_share_the_connections_that_a_full_server_allows():
    address = cluster().new_store()
    with open_store(address) as store:
        store.create("t", new_match())
    limited = cluster().new_role(address, "SELECT", "CONNECTION LIMIT 2")
    with open_store(limited) as store, ThreadPoolExecutor(8) as threads:
        assert set(threads.map(store.dumps, "t" * 200)) == {new_match().dumps()}


def test_a_file_that_is_no_store_is_refused_and_left_alone(tmp_path):
    (file := tmp_path / "notes.db").write_text("Not a database. " * 100)
    for address, message in [(file, "not a folder"), (f"sqlite:///{file}", "not a database")]:
        with pytest.raises(StoreError, match=message):
            open_store(address)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Not a database. " * 100]


def test_a_store_is_not_set_up_when_that_is_not_wanted(address, tmp_path):
    for _ in range(2):
        with pytest.raises(StoreError, match="There is no store"):
            open_store(address, create=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", DATABASES)
def test_a_newer_schema_is_refused(kind, tmp_path):
    open_store(address := new_address(kind, tmp_path)).close()
    run_sql(address, "UPDATE eventcore_schema SET version = 3")
    with pytest.raises(StoreError, match=r"schema version 3.*Upgrade"):
        open_store(address)


@pytest.mark.parametrize("kind", DATABASES)
def test_a_cache_that_is_ahead_of_a_restored_backup_leaves_no_gap(kind, tmp_path):
    with open_store(address := new_address(kind, tmp_path)) as store:
        store.create("t", match := random_game(moves=5))
        store.create("u", match)
        run_sql(address, "DELETE FROM eventcore_lines WHERE n > 3 OR game = 'u'")
        with pytest.raises(Conflict, match="at version 3"):
            play_next(store, "t", match, expected_version=5)
        with pytest.raises(GameNotFound):
            play_next(store, "u", match)
        assert store.dumps("t") == match.at(3).dumps()


def test_postgresql_commits_synchronously_even_where_that_is_not_the_default():
    address = f"{cluster().new_store()}%20-csynchronous_commit%3Doff"
    assert execute(address, "SHOW synchronous_commit") == [("off",)]
    with open_store(address) as store:
        execute(
            address, "ALTER TABLE eventcore_lines ADD sync text DEFAULT current_setting('synchronous_commit')"
        )
        store.create("t", new_match())
    assert execute(address, "SELECT DISTINCT sync FROM eventcore_lines") == [("on",)]


def test_a_follower_is_woken_on_postgresql_even_after_losing_its_connection():
    address = cluster().new_store()
    drop = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'reader'"
    with (
        ThreadPoolExecutor(1) as thread,
        open_store(f"{address}&application_name=reader") as reader,
        open_store(address) as writer,
    ):
        writer.create("t", match := new_match())
        follower = reader.follow("t", after=0, with_secrets=True)
        for lose_it in (False, True, False):
            waiting = thread.submit(next, follower)
            with pytest.raises(TimeoutError):
                waiting.result(0.4)
            assert not lose_it or execute(address, drop)
            match = play_next(writer, "t", match)
            # Far less than the time after which it would read again unprompted.
            assert waiting.result(10).n == match.version


def test_postgresql_without_its_extra_says_how_to_install_it(tmp_path):
    script = "import sys, eventcore; sys.modules['psycopg'] = None; eventcore.open_store(sys.argv[1])"
    command = [sys.executable, "-c", script, f"postgresql:///games?host={tmp_path}"]
    assert "pip install '.[postgres]'" in subprocess.run(command, capture_output=True, text=True).stderr
