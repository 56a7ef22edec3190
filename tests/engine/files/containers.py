"""Makes the files that people bring."""

import bz2
import csv
import gzip
import io
import lzma
import struct
import sys
import tarfile
import zipfile
import zlib
from functools import cache
from importlib import import_module

import openpyxl

from eventcore import to_record
from tests.support import random_game

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

PACKINGS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd.compress,
}


@cache
def game(number, moves=8):
    return random_game(("peng", "talent-show")[number % 2], seed=f"evening {number}", moves=moves)


def log(number):
    return game(number).dumps()


def record(number):
    return to_record(game(number)).encode()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(members):
    """A member that is given as a name, and not as bytes, is a hard link to that name."""
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(data, str):
                entry.type, entry.linkname, data = tarfile.LNKTYPE, data, b""
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def workbook(sheets):
    """An .xlsx by openpyxl from the CSV of each sheet, with numbers stored as numbers."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for row in csv.reader(io.StringIO(text)):
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_sheet(rows, doctype=b"", after=b""):
    """An .xlsx whose one sheet has this XML."""
    namespace = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    data = b"<sheetData>%b</sheetData>%b" % (rows, after)
    sheet = b'%b<worksheet xmlns="%b">%b</worksheet>' % (doctype, namespace, data)
    return zipped(parts_of(workbook({"One": "a\n"})) | {"xl/worksheets/sheet1.xml": sheet})


def ods(rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    sheet = f"<office:spreadsheet><table:table>{rows}</table:table></office:spreadsheet>"
    body = f"<office:body>{sheet}</office:body>"
    return zipped({"mimetype": "", "content.xml": f"<office:document {spaces}>{body}</office:document>"})


def zipped_by(method, compressed, content):
    """A zip of `a.txt`, by a method that zipfile may not write. The member claims to hold `content`."""
    data = bytearray(zipped({"a.txt": compressed}, zipfile.ZIP_STORED))
    for at in (8, data.rindex(b"PK\x01\x02") + 10):
        struct.pack_into("<H", data, at, method)
        struct.pack_into("<III", data, at + 6, zlib.crc32(content), len(compressed), len(content))
    return bytes(data)
