"""Each bad container is refused with its cause by the real command, within 1 GiB and 5 seconds of CPU."""

import bz2
import gzip
import json
import lzma
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest

from eventcore import validate_all
from tests.engine.files.containers import (
    PACKINGS,
    log,
    ods,
    parts_of,
    record,
    tarred,
    with_sheet,
    zipped,
    zipped_by,
    zstd,
)
from tests.engine.log.test_bad_files import MIB, RECORD, capped


def sharing_one_text(text, cells):
    parts = parts_of(with_sheet(b"<row>%b</row>" % (b'<c t="s"><v>0</v></c>' * cells)))
    strings = (
        b'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>%b</t></si></sst>'
    )
    shared = parts_of(Path(__file__).with_name("libreoffice.xlsx").read_bytes())
    return zipped(
        shared
        | {
            "xl/worksheets/sheet1.xml": parts["xl/worksheets/sheet1.xml"],
            "xl/sharedStrings.xml": strings % text,
        }
    )


def tar_header(name, size=0):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf()


REPEATED = (
    '<table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell table:number-columns-repeated="16000">'
    "<text:p>x</text:p></table:table-cell></table:table-row>"
)
BAD = {
    "bzip2 that explodes": (lambda: bz2.compress(bytes(MIB)) * 2_000, "limit of 1 MiB"),
    "xz that explodes": (lambda: lzma.compress(log(0)) + lzma.compress(b"\n" * 4 * MIB) * 500, "250 times"),
    "zstd of endless games": (lambda: zstd.compress(RECORD * 100_000) * 500, "250 times"),
    "zip that explodes": (lambda: zipped({"a.txt": bytes(40 * MIB)}), "250 times"),
    "tar that explodes": (
        lambda: gzip.compress(tar_header("a.jpg", 2_000 * MIB)) + gzip.compress(bytes(MIB)) * 2_000,
        "250 times",
    ),
    "zip member that hides its size": (
        lambda: zipped_by(12, bz2.compress(bytes(MIB)) * 2_000, b"x"),
        "damaged",
    ),
    "tar of endless links": (
        lambda: gzip.compress(
            tarred({".a": log(0) + b"\n" * MIB} | {f"{n}.txt": ".a" for n in range(9_000)})
        ),
        "250 times",
    ),
    "link to a large file": (lambda: tarred({".a": bytes(33 * MIB), "b.txt": ".a"}), "32 MiB"),
    "zip in a zip": (lambda: zipped({"a.zip": zipped({"a.txt": record(0)})}), "nesting"),
    "tar in a tar": (lambda: tarred({"a.tar": tarred({"a.txt": record(0)})}), "nesting"),
    "gzip in a gzip": (lambda: gzip.compress(gzip.compress(log(0))), "nesting"),
    "crowded zip": (
        lambda: zipped({f"{n}.txt": b"" for n in range(10_001)}, zipfile.ZIP_STORED),
        "10,000 members",
    ),
    "crowded tar": (lambda: gzip.compress(tar_header("a.txt") * 1_000) * 500, "10,000 members"),
    "cut zip": (lambda: zipped({"a.txt": record(0)})[:-30], "damaged or cut off"),
    "workbook of endless cells": (lambda: with_sheet(b"<row>%b</row>" % (b"<c/>" * 600_000)), "500,000"),
    "workbook with a far row": (
        lambda: with_sheet(b'<row r="999999999"><c><v>1</v></c></row>'),
        "1,000,000 cells",
    ),
    "workbook of endless merges": (
        lambda: with_sheet(
            b'<row r="900"><c r="ALL900"/></row>',
            after=b"<mergeCells>%b</mergeCells>" % (b'<mergeCell ref="A1:XFD1048576"/>' * 5_000),
        ),
        "1,000,000 cells",
    ),
    "workbook that repeats a text": (lambda: sharing_one_text(b"_x0041_" * 100_000, 10_000), "32 MiB"),
    "workbook with entities": (lambda: with_sheet(b"", b'<!DOCTYPE a [<!ENTITY b "c">]>'), "entities"),
    "damaged workbook": (lambda: with_sheet(b"<row><c>"), "damaged"),
    "workbook that repeats a cell": (lambda: ods(REPEATED), "1,000,000 cells"),
}


@pytest.mark.parametrize("kind", BAD)
@pytest.mark.slow
def test_a_bad_container_is_refused_with_its_cause(kind, tmp_path):
    make, cause = BAD[kind]
    (tmp_path / "bad").write_bytes(make())
    done = capped("validate", tmp_path / "bad", "--json")
    assert done.returncode == 3, done.stderr
    assert any(cause in each["message"] for each in json.loads(done.stdout.splitlines()[-1])["findings"])


def test_a_member_that_explodes_or_nests_hides_no_other():
    members = {"a.txt": bytes(40 * MIB), "b.zip": zipped({"b.txt": record(0)}), "c.txt": record(0)}
    assert [report.verdict for report in validate_all(zipped(members))] == [
        "unreadable",
        "unreadable",
        "valid",
    ]


def test_the_games_before_a_cut_are_judged():
    data = gzip.compress(log(0)) + gzip.compress(log(1)) + gzip.compress(log(2))[:-40]
    assert [report.verdict for report in validate_all(data)] == ["valid", "valid", "unreadable"]


@pytest.mark.parametrize("name", ["gzip", "bzip2", "xz", "zstd"])
def test_a_damaged_second_stream_is_not_taken_for_the_end(name):
    second = PACKINGS[name](b"Blue 4\n")
    [report] = validate_all(PACKINGS[name](RECORD + b"Red 3\n") + second[:4] + b"\xff" * 9 + second[13:])
    assert report.whole.version == 1
    assert report.findings[0].message.startswith(
        (f"The {name} file is damaged", f"The {name} file is cut off")
    )


def gzip_that_claims(content, data):
    return gzip.compress(data)[:-8] + zlib.crc32(content).to_bytes(4, "little") + gzip.compress(data)[-4:]


HONEST = RECORD + b"Red 3 to 3\n"
# It is read in several chunks.
LONG = HONEST + b"".join(b"# %d\n" % n for n in range(100_000)) + HONEST
FLIPPED = {
    "zstd in a zip": lambda right, wrong: zipped_by(93, zstd.compress(wrong), right),
    "bzip2 in a zip": lambda right, wrong: zipped_by(12, bz2.compress(wrong), right),
    "deflate in a zip": lambda right, wrong: zipped_by(8, zlib.compress(wrong, wbits=-15), right),
    "gzipped tar": lambda right, wrong: gzip_that_claims(tarred({"a.txt": right}), tarred({"a.txt": wrong})),
    "gzip": gzip_that_claims,
}


@pytest.mark.parametrize(
    ("kind", "content"),
    [pytest.param(kind, HONEST, id=kind) for kind in FLIPPED]
    + [pytest.param(kind, LONG, id=f"long {kind}") for kind in FLIPPED if kind != "gzip"],
)
@pytest.mark.slow
def test_a_flipped_byte_is_damage_and_no_illegal_move(kind, content):
    wrong = content.replace(b"Red 3", b"Red 2", 1)
    assert next(validate_all(wrong)).findings[0].rule == "peng/distance"
    assert all(report.ok for report in validate_all(FLIPPED[kind](content, content)))
    [report] = validate_all(FLIPPED[kind](content, wrong))
    assert [finding.message.endswith("is damaged.") for finding in report.findings] == [True]


def test_no_game_is_judged_from_a_long_stream_whose_checksum_is_wrong():
    def records(count):
        return b"".join(
            b"game: peng\nplayers: Red, Blue\ndate: %d\nRed 3 to 3\n\n" % hash(n / 7) for n in range(count)
        )

    damaged = bytearray(gzip.compress(records(6_000), 0))
    damaged[damaged.index(b"3 to 3") + 5] = ord("4")
    verdicts = [
        each.verdict for each in validate_all(gzip.compress(records(3)) + damaged, components="stand-in")
    ]
    assert verdicts == ["consistent", "consistent", "unreadable"]
