"""Makes the files that people bring."""

import bz2
import csv
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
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
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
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
