import bz2
import gzip
import io
import json
import lzma
import sys
import tarfile
import zipfile
import zlib

import pytest

from eventcore import FileError, InvalidLog, Match
from eventcore.stores import repair
from tests.support import lines_of, random_game

MATCH = random_game(moves=5).with_ruling("note", 1, by="J\u00fcdge", reason='"}')
LOG, BEFORE = MATCH.dumps(), MATCH.at(5).dumps()


def test_a_last_line_torn_anywhere_is_cut_and_kept(tmp_path):
    for length in {*range(len(BEFORE) + 1, len(LOG) - 1, 5), LOG.rindex(b"\xbc"), len(LOG) - 2}:
        (file := tmp_path / f"{length}.jsonl").write_bytes(LOG[:length])
        done = repair(file)
        assert (done.changed, done.version, done.kept, file.read_bytes()) == (True, 5, f"{file}.torn", BEFORE)
        assert (tmp_path / done.kept).read_bytes() == done.cut == LOG[len(BEFORE) : length]


def test_a_second_repair_keeps_the_first_cut_too_and_as_privately_as_the_log(tmp_path):
    file = tmp_path / "g.jsonl"
    file.touch(mode=0o600)
    for torn in (b'{"n":7,\n', b"\0" * 100):
        file.write_bytes(LOG + torn)
        repair(file)
    kept = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert kept == {"g.jsonl": LOG, "g.jsonl.torn": b'{"n":7,\n', "g.jsonl.torn.2": b"\0" * 100}
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}


def test_a_pretty_printed_log_loses_its_whole_torn_entry(tmp_path):
    text = "".join(json.dumps(line, indent=2) + "\n" for line in lines_of(MATCH))
    (file := tmp_path / "g.jsonl").write_text(text[:-40])
    repair(file)
    assert Match.load(file) == MATCH.at(5)


@pytest.mark.parametrize("lost", [1, 8, 30, 150])
def test_a_gzip_file_that_was_cut_off_keeps_its_whole_lines(tmp_path, lost):
    (file := tmp_path / "g.jsonl.gz").write_bytes(stored := gzip.compress(LOG)[:-lost])
    done = repair(file)
    assert (done.changed, Match.load(file)) == (True, MATCH.at(done.version))
    assert gzip.decompress(file.read_bytes()) + done.cut == zlib.decompressobj(wbits=31).decompress(stored)


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        LOG[:-1],
        gzip.compress(BEFORE) + gzip.compress(LOG[len(BEFORE) :]),
        gzip.compress(LOG) + bytes(512),
    ],
    ids=len,
)
def test_a_whole_log_is_left_alone(tmp_path, content):
    (file := tmp_path / "g.jsonl").write_bytes(content)
    done = repair(file)
    assert (done.changed, done.version, [path.read_bytes() for path in tmp_path.iterdir()]) == (
        False,
        6,
        [content],
    )


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("g.jsonl", content)
    return packed.getvalue()


def tarred(content):
    member = tarfile.TarInfo("g.jsonl")
    member.size = len(content)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


UNMENDABLE = {
    "empty": b"",
    "torn header": LOG[:40],
    "torn set-up": MATCH.at(0).dumps()[:-9],
    "torn in the middle": BEFORE[:-9] + b"\n" + LOG[len(BEFORE) :],
    "tampered as well": LOG.replace(b'"n":2,', b'"n":2,"time":"noon",')[:-9],
    "whole entry of a newer release": LOG + b'{"n":7,"vote":1,"events":[]}',
    "typed record": b"game: peng\nplayers: Red, Blue\nRed",
    "utf-16": LOG[:-9].decode().encode("utf-16"),
    "bzip2": bz2.compress(LOG[:-9]),
    "xz": lzma.compress(LOG[:-9]),
    "zip": zipped(LOG[:-9]),
    "tar": tarred(LOG[:-9]),
    "gzipped tar": gzip.compress(tarred(LOG[:-9])),
    "two games, the second torn": LOG + LOG[:-9],
    "two games, the first torn": LOG[:-9] + LOG,
    "damaged gzip": gzip.compress(LOG)[:-8] + b"\0" * 8,
}


@pytest.mark.parametrize("fault", UNMENDABLE)
def test_any_other_fault_is_refused_and_nothing_changes(tmp_path, fault):
    (file := tmp_path / "g.jsonl").write_bytes(UNMENDABLE[fault])
    with pytest.raises(InvalidLog, match=r"g\.jsonl:\d"):
        repair(file)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [UNMENDABLE[fault]]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shows who has a file open.")
def test_a_line_that_a_program_is_still_writing_is_not_cut(tmp_path):
    with open(file := tmp_path / "g.jsonl", "ab", buffering=0) as logger:
        logger.write(LOG[:-9])
        with pytest.raises(FileError, match="has it open"):
            repair(file)
        logger.write(LOG[-9:])
    assert (Match.load(file), [*tmp_path.iterdir()]) == (MATCH, [file])


def test_a_missing_file_is_an_error_of_ours(tmp_path):
    with pytest.raises(FileError, match=r"g\.jsonl"):
        repair(tmp_path / "g.jsonl")
