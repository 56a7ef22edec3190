"""Each bad container is refused with its cause by the real command, within 1 GiB and 5 seconds of CPU."""

import bz2
import gzip
import json
import lzma
import tarfile
import zipfile

import pytest

from eventcore import validate_all
from tests.engine.files.containers import log, parts_of, record, tarred, workbook, zipped, zstd
from tests.engine.log.test_bad_files import MIB, RECORD, capped


def with_sheet(rows, doctype=b""):
    namespace = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = b'%b<worksheet xmlns="%b"><sheetData>%b</sheetData></worksheet>' % (doctype, namespace, rows)
    return zipped(parts_of(workbook({"One": "a\n"})) | {"xl/worksheets/sheet1.xml": sheet})


def ods(rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    sheet = f"<office:spreadsheet><table:table>{rows}</table:table></office:spreadsheet>"
    body = f"<office:body>{sheet}</office:body>"
    return zipped({"mimetype": "", "content.xml": f"<office:document {spaces}>{body}</office:document>"})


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
    "workbook with entities": (lambda: with_sheet(b"", b'<!DOCTYPE a [<!ENTITY b "c">]>'), "entities"),
    "damaged workbook": (lambda: with_sheet(b"<row><c>"), "damaged"),
    "workbook that repeats a cell": (lambda: ods(REPEATED), "1,000,000 cells"),
}


@pytest.mark.parametrize("kind", BAD)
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
