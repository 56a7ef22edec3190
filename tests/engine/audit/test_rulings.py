import codecs
import gzip
import itertools
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from eventcore import FileError, InvalidLog, Match, RulingError, append_ruling, open_store, to_csv, validate
from tests.disputes import THREE_FAULTS, played, whole
from tests.support import ROOT, as_bytes, lines_of

REASON = 'Café, "twice"; #3: 日本語 🎈'
MATCH = played("peng", moves=6, meta={"title": "Café"})
LOG = MATCH.dumps().decode()
RECORD = f"Café # club night\n{THREE_FAULTS}# the end"
CSV = "Café\r\n" + to_csv(whole(THREE_FAULTS))
PRETTY = "\n".join(json.dumps(line, indent=2, ensure_ascii=False) for line in lines_of(MATCH))

TEXTS = {"log": LOG, "pretty": PRETTY, "record": RECORD, "csv": CSV.replace("\r\n", "\n")}
SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-bare": lambda text: text.encode("utf-16-le"),
    "cp1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game"


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", TEXTS)
def test_a_ruling_reads_back_and_the_old_bytes_stay(path, form, saved):
    path.write_bytes(before := SAVED[saved](TEXTS[form]))
    # Only a record's encoding is guessed.
    named = "cp1252" if saved == "cp1252" and form in ("log", "pretty") else None
    append_ruling(path, "note", 2, by="Judge", reason=REASON, encoding=named)
    ruled = append_ruling(path, "award", "Blue", by="Judge", reason="Time", encoding=named)
    assert path.read_bytes().startswith(before)
    found = validate(path, encoding=named).whole
    assert (found, found.winners) == (ruled, ("Blue",))
    assert found.entry(found.version - 1).ruling.reason == REASON
    assert os.listdir(path.parent) == ["game"]


@pytest.mark.parametrize(
    ("content", "ending"),
    [
        (THREE_FAULTS.encode(), "ruling stand 1 by Judge: Café\n".encode()),
        (RECORD.replace("\n", "\r\n").encode("cp1252"), b"\r\nruling stand 1 by Judge: Caf\xe9\r\n"),
        (CSV.encode(), "6,ruling,stand 1 by Judge: Café,\r\n".encode()),
        (CSV.replace(",", ";").encode(), "6;ruling;stand 1 by Judge: Café;\r\n".encode()),
        (
            CSV.replace(",", "\t").encode("utf-16"),
            "6\truling\tstand 1 by Judge: Café\t\r\n".encode("utf-16-le"),
        ),
    ],
    ids=["plain", "windows", "commas", "semicolons", "tabs"],
)
def test_the_line_is_written_as_the_rest_of_the_file_is(path, content, ending):
    path.write_bytes(content)
    append_ruling(path, "stand", 1, by="Judge", reason="Café")
    assert path.read_bytes() == content + ending


def test_a_character_that_the_encoding_lacks_is_written_as_its_code(path):
    path.write_bytes(RECORD.encode("cp1252"))
    append_ruling(path, "note", 1, by="\u0141ukasz", reason="Caf\u00e9")
    assert path.read_bytes().endswith(b"by \\u0141ukasz: Caf\xe9\n")


def test_a_reason_cannot_add_a_line_to_a_record(path):
    path.write_text(THREE_FAULTS)
    assert append_ruling(path, "note", 1, by="Judge: two", reason="Fine\nGreen 6 to 6").version == 6
    assert validate(path).whole.entry(6).ruling.by == "Judge: two"


def test_a_record_keeps_its_components_file(path):
    (path.parent / "board.toml").write_bytes((ROOT / "src/games/peng/components.toml").read_bytes())
    path.write_text(THREE_FAULTS.replace("Red 3", "components: board.toml\nRed 3"))
    assert append_ruling(path, "rewind", 0, by="Judge") == Match.load(path)


def test_a_deduced_fault_can_be_taken_back(path):
    path.write_bytes((ROOT / "tests/cases/peng/unseen-deduced-1.txt").read_bytes())
    append_ruling(path, "rewind", validate(path).findings[0].entry - 1, by="Judge")
    assert validate(path).verdict == "consistent"


@pytest.mark.parametrize(
    ("content", "ruling", "error"),
    [
        (MATCH.dumps(), ("note", 7), RulingError),
        (MATCH.dumps(), ("stand", 2), RulingError),
        (THREE_FAULTS.encode(), ("award", "Nobody"), RulingError),
        (MATCH.view("Red").dumps(), ("note", 1), RulingError),
        (as_bytes(lines_of(MATCH)[:3] + lines_of(MATCH)[4:]), ("note", 1), InvalidLog),
        (MATCH.dumps()[:-9], ("note", 1), InvalidLog),
        (THREE_FAULTS.encode() + b"Gren 3\n", ("note", 1), InvalidLog),
        (b"", ("abandon",), InvalidLog),
    ],
    ids=["no entry", "no fault", "no player", "view", "tampered", "torn", "misspelt", "empty"],
)
def test_a_refusal_leaves_the_file_unchanged(path, content, ruling, error):
    path.write_bytes(content)
    with pytest.raises(error):
        append_ruling(path, *ruling, by="Judge")
    assert path.read_bytes() == content


def test_a_missing_file_is_not_made(path):
    for name in (path, path.parent):
        with pytest.raises(FileError):
            append_ruling(name, "abandon", by="Judge")
    assert not path.exists()


def test_a_write_that_fails_leaves_the_old_file(path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    MATCH.save(path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match="No space"):
        append_ruling(path, "abandon", by="Judge")
    assert (path.read_bytes(), os.listdir(path.parent)) == (MATCH.dumps(), ["game"])


def test_a_link_and_the_permissions_are_kept(path):
    MATCH.save(path)
    path.chmod(0o600)
    (link := path.parent / "link").symlink_to(path)
    append_ruling(link, "abandon", by="Judge")
    assert (link.is_symlink(), path.stat().st_mode & 0o777, Match.load(path).over) == (True, 0o600, True)


@pytest.mark.parametrize("form", ["log", "record"])
def test_judges_in_several_processes_lose_no_ruling(path, form):
    path.write_text(TEXTS[form], encoding="utf-8")
    with ProcessPoolExecutor(4) as pool:
        for done in [
            pool.submit(append_ruling, path, "note", 1, by="Judge", reason=str(n)) for n in range(24)
        ]:
            done.result()
    reasons = [entry.ruling.reason for entry in validate(path).whole.entries() if entry.ruling]
    assert sorted(map(int, reasons)) == list(range(24))


def test_a_judge_and_a_folder_store_lose_nothing_of_each_other(tmp_path):
    def play(store):
        for _ in range(30):
            match = store.load("table")
            store.play("table", match.turn, match.legal_moves()[0])

    with open_store(str(tmp_path)) as store, ThreadPoolExecutor(1) as pool:
        store.create("table", Match.new("talent-show", ["Red", "Blue", "Green"], seed="race"))
        playing = pool.submit(play, store)
        for _ in range(15):
            append_ruling(tmp_path / "table.jsonl", "note", 0, by="Judge")
        playing.result()
        assert store.load("table") == Match.load(tmp_path / "table.jsonl")
        assert store.load("table").version == 45


TWO_MOVES = "game: peng\nplayers: Red, Blue\nRed 3\nBlue 3\n"
# The file, and the game to rule on. The first ruling goes at the file's end, and the second in its middle.
PLACES = {"last game": (TWO_MOVES, ""), "earlier game": (f"{TWO_MOVES}\n{TWO_MOVES}", "#1")}


@pytest.mark.parametrize("place", PLACES)
def test_a_line_that_another_program_appends_at_any_moment_is_kept(path, place):
    """It is appended before each of the ruling's calls to the system in turn, until there are no more."""
    content, number = PLACES[place]
    calls_left, outcomes = 0, set()

    def interfere(frame, event, function):
        nonlocal calls_left
        module = getattr(function, "__module__", None) or type(getattr(function, "__self__", None)).__module__
        is_listing = getattr(function, "__name__", "") in ("listdir", "readlink", "fspath")
        if event == "c_call" and module in ("posix", "io", "_io", "fcntl") and not is_listing:
            calls_left -= 1
            if calls_left == 0:
                with open(path, "a") as file:
                    file.write("Red 5\n")

    for moment in itertools.count(1):
        path.write_text(content)
        calls_left = moment
        sys.setprofile(interfere)
        try:
            ruled = bool(append_ruling(f"{path}{number}", "note", 1, by="Judge"))
        except FileError as error:
            assert "another program changed it" in str(error)  # noqa: PT017 (it may also succeed)
            ruled = False
        finally:
            sys.setprofile(None)
        if calls_left > 0:
            break
        outcomes.add(ruled)
        assert path.read_text().replace("ruling note 1 by Judge:\n", "", ruled) == f"{content}Red 5\n"
        assert ("ruling" in path.read_text()) == ruled
    assert outcomes == {True, False}


def test_a_program_that_holds_the_file_open_goes_on_writing_to_it(path):
    with open(path, "a", buffering=1) as logger:
        logger.write(TWO_MOVES)
        append_ruling(path, "note", 1, by="Judge")
        logger.write("Red 5\n")
    assert path.read_text() == f"{TWO_MOVES}ruling note 1 by Judge:\nRed 5\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shows who has a file open.")
def test_a_file_that_a_program_holds_open_is_not_replaced_under_it(path):
    with open(path, "a", buffering=1) as logger:
        logger.write(content := PLACES["earlier game"][0])
        with pytest.raises(FileError, match=f"process {os.getpid()} has it open"):
            append_ruling(f"{path}#1", "note", 1, by="Judge")
        logger.write("Red 5\n")
    assert (path.read_text(), os.listdir(path.parent)) == (f"{content}Red 5\n", ["game"])
