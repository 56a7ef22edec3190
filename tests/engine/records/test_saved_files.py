"""Saved again as people, Windows and spreadsheets save them, files give the clean file's result."""

import codecs
import gzip
import json
import unicodedata
from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

from eventcore import Match, find_game, read_components, to_csv, to_record
from tests.stand_ins import validate
from tests.support import GAMES, lines_of, play_on

ENCODINGS = {
    **{name: lambda text, name=name: text.encode(name) for name in ("utf-8-sig", "cp1252", "utf-32")},
    **{name: lambda text, name=name: text.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be")},
    "utf-16-be with a mark": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Notepad's Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 5).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\t\n") + "\n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}
PACKINGS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip in two members": lambda text: gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()),
    "gzipped UTF-16": lambda text: gzip.compress(text.encode("utf-16")),
}
TYPINGS = {
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "no-break spaces in Windows-1252": lambda text: text.replace(" ", "\u00a0").encode("cp1252"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "trailing separators": lambda text: text.replace("\n", ",,\n").encode(),
    "empty rows": lambda text: text.replace("\n", "\n;;;\n").encode(),
    "two encodings": lambda text: text[: (at := text.index("\n", 250))].encode() + text[at:].encode("cp1252"),
    "end-of-file mark": lambda text: text.encode() + b"\x1a",
}
SPELLINGS = {
    "escapes and spaces": json.dumps,
    "sorted keys": lambda line: json.dumps(line, sort_keys=True, separators=(",", ":")),
    "reversed keys": lambda line: json.dumps(dict(reversed(line.items()))),
    "pretty": lambda line: json.dumps(line, indent=2, ensure_ascii=False),
    "pretty with tabs and CRLF": lambda line: json.dumps(line, indent="\t").replace("\n", "\r\n"),
    "pretty without indents": lambda line: json.dumps(line, indent=0),
}


def each(ways):
    return pytest.mark.parametrize("save", ways.values(), ids=ways)


@cache
def match_of(game):
    match = Match.new(game, ["Ros\u00e9", "Sky Blue"], seed="saved", meta={"title": "Club night"})
    return play_on(match, 10).with_ruling("note", 3, by="Judge", reason="d\u00e9j\u00e0 vu {, twice")


@each(ENCODINGS | PACKINGS | TYPINGS)
@pytest.mark.parametrize("write", [to_record, to_csv])
@pytest.mark.parametrize("game", GAMES)
def test_a_record_saved_again_reads_the_same(game, write, save):
    text = write(match_of(game)).replace("\r\n", "\n")
    report = validate(save(text))
    notes = tuple(note for note in report.notes if "--encoding" not in note)
    assert replace(report, notes=notes) == validate(text.encode())
    assert validate(text.encode()).verdict == "valid"


@each({name: save for name, save in (ENCODINGS | PACKINGS).items() if name != "cp1252"})
@pytest.mark.parametrize("game", GAMES)
def test_a_log_saved_again_reads_the_same(game, save):
    log = match_of(game).dumps()
    for verify in (True, False):
        assert Match.loads(save(log.decode()), verify=verify).dumps() == log


@pytest.mark.parametrize(
    ("encoding", "named", "text"),
    [
        ("cp1252", "cp1252", match_of("peng").dumps().decode()),
        ("utf-16-le", "utf-16", f"\u0412\u0435\u0447\u0435\u0440\n{to_record(match_of('peng'))}"),
        ("utf-16-be", "utf-16-be", f"\u4e00\u56de\n{to_record(match_of('peng'))}"),
    ],
    ids=["log", "record", "record that looks little-endian"],
)
def test_an_encoding_that_nothing_shows_is_asked_for(encoding, named, text):
    report = validate(text.encode(encoding))
    assert report.verdict == "unreadable"
    assert "--encoding" in " ".join((report.findings[0].message, *report.notes))
    assert Match.loads(text.encode(encoding), encoding=named) == Match.loads(text)


def test_a_log_in_utf_8_is_read_as_that_whatever_encoding_is_named():
    assert Match.loads(match_of("peng").dumps(), encoding="cp1251") == match_of("peng")


@each(SPELLINGS)
@pytest.mark.parametrize("game", GAMES)
def test_the_spelling_and_key_order_of_a_log_do_not_matter(game, save):
    for match in (match_of(game), match_of(game).view(None)):
        assert Match.loads("\n".join(map(save, lines_of(match)))).dumps() == match.dumps()


def test_a_long_pretty_printed_log_reads_across_chunks_and_keeps_its_line_numbers():
    match = match_of("peng")
    for _ in range(70):
        match = match.with_ruling("note", 1, by="Judge", reason="\u00e9" * 5_000)
    text = "\r\n".join(map(SPELLINGS["pretty with tabs and CRLF"], lines_of(match)))
    assert Match.loads(text) == match
    assert validate(f"{text}\r\n?".encode()).findings[0].line == text.count("\n") + 2


@each(
    ENCODINGS
    | {"no-break spaces": TYPINGS["no-break spaces"]}
    | {"curly quotes": lambda text: text.replace(' "', " \u201c").replace('"', "\u201d").encode("cp1252")}
)
@pytest.mark.parametrize("game", GAMES)
def test_components_saved_again_read_the_same(game, save, tmp_path):
    own = Path(find_game(game).components.path)
    (tmp_path / "own.toml").write_bytes(save("# Caf\u00e9\n" + own.read_text()))
    assert read_components(tmp_path / "own.toml") == read_components(own)


def test_the_content_decides_what_a_file_is(tmp_path):
    match = match_of("peng")
    (tmp_path / "log.csv").write_bytes(gzip.compress(match.dumps()))
    (tmp_path / "record.jsonl.gz").write_text(to_record(match), encoding="utf-8")
    assert Match.load(tmp_path / "log.csv") == match
    assert Match.load(tmp_path / "record.jsonl.gz").standings() == match.standings()


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda log: b"PK\x03\x04\x14\0" + log, "damaged or cut off"),
        (lambda log: b"\xd0\xcf\x11\xe0\xa1" + log, "Save it as CSV, .xlsx"),
        (lambda log: b"{\\rtf1\\ansi\ngame: peng\\\n}", "rich text"),
        (lambda log: b"SQLite format 3\0\x10\n" + log, "write sqlite:/// before its path"),
        (lambda log: b"```json\n" + log, "A log begins with its header"),
        (lambda log: b"[" + b",".join(log.split(b"\n")[:-1]) + b"]", "one JSON array"),
    ],
)
def test_a_file_in_another_form_is_told_how_to_save_it(save, cause):
    [finding] = validate(save(match_of("peng").dumps())).findings
    assert cause in finding.message
