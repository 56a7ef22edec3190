"""The sheets of an .xlsx or .ods workbook, each as CSV with a row a line."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar
from xml.etree import ElementTree

from eventcore._base import limits
from eventcore._log.source import BadSource
from eventcore._sources.texts import Text

Rows = Iterable[Sequence[object]]
Run = TypeVar("Run", str, list[str])

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
# openpyxl takes this many times as long over a tag that is no part of a cell, such as a style.
_OTHER_TAG = 8
_OF_A_CELL = re.compile(rb"<(?:/|(?:\w+:)?(?:c|v|t|is|si|row)[ />]|table:|text:)")
_HEADER_ROW = re.compile(r"(?im)^\W*+(?:game|players)\s*+[:,;\uff1a]")


def is_workbook(archive: zipfile.ZipFile) -> bool:
    names = set(archive.namelist())
    return "xl/workbook.xml" in names or {"mimetype", "content.xml"} <= names


def sheets(parts: dict[str, bytes], member: str | None) -> Iterator[Text]:
    """The sheets of the workbook that has these files. One without a header is no game."""
    _check_size(parts)
    writer = _Writer()
    try:
        with warnings.catch_warnings():
            # They are about formatting that openpyxl would lose if it wrote the file.
            warnings.simplefilter("ignore")
            read = _xlsx if "xl/workbook.xml" in parts else _ods
            texts = [(name, writer.csv(rows)) for name, rows in read(parts)]
    except (BadSource, ImportError):
        raise
    except Exception:  # openpyxl lets every kind of error through.
        raise BadSource("The workbook is damaged.") from None
    if not texts and not member:
        raise BadSource("This is a document without sheets. Save it as plain text.")
    for name, text in texts:
        # A workbook's only sheet is judged whatever it holds, so that the report says what it lacks.
        is_game = bool(_HEADER_ROW.search(text)) or (len(texts) == 1 and not member)
        yield Text(iter((text.encode(),)), f"{member}/{name}" if member else name, True, is_game)
    if not texts:
        yield Text(iter(()), member, is_game=False)


def _check_size(parts: dict[str, bytes]) -> None:
    """Refuses XML that would take too long to parse. Zero bytes go first, so that UTF-16 hides nothing."""
    data = b"".join(parts.values()).replace(b"\0", b"")
    if b"<!ENTITY" in data:
        raise BadSource("The workbook defines XML entities, which could grow past any limit.")
    tags = data.count(b"<") - data.count(b"</")
    if tags <= limits.WORKBOOK_TAGS:
        tags += (_OTHER_TAG - 1) * (data.count(b"<") - _OF_A_CELL.subn(b"", data)[1])
    if tags > limits.WORKBOOK_TAGS:
        raise BadSource(f"The workbook is past the limit of {limits.WORKBOOK_TAGS:,} XML tags.")


class _Writer:
    """Counts over all sheets, as a few bytes can stand for a million rows, or repeat a long text."""

    def __init__(self) -> None:
        self._sheets = self._cells = self._size = 0

    def csv(self, rows: Rows) -> str:
        self._sheets += 1
        if self._sheets > limits.SHEETS:
            raise BadSource(f"The workbook is past the limit of {limits.SHEETS:,} sheets.")
        text = io.StringIO()
        lines = csv.writer(text, lineterminator="\n")
        for row in rows:
            self._cells += len(row) or 1
            _check_cells(self._cells)
            cells = [self._cell(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            lines.writerow(cells)
        return text.getvalue().rstrip("\n") + "\n"

    def _cell(self, value: object) -> str:
        if value is None:
            return ""
        text = _as_typed(value)
        self._size += len(text)
        if self._size > limits.WORKBOOK_BYTES:
            raise BadSource("The workbook is past the limit of 32 MiB, unpacked.")
        return "\t".join(filter(None, text.splitlines()))


def _check_cells(count: int) -> None:
    if count > limits.WORKBOOK_CELLS:
        raise BadSource(f"The workbook is past the limit of {limits.WORKBOOK_CELLS:,} cells, with the empty.")


def _as_typed(value: object) -> str:
    """A value that the spreadsheet has detected, as a record spells it."""
    match value:
        case bool():
            return "yes" if value else "no"
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.time():
            return value.isoformat("seconds" if value.second else "minutes")
    return str(value)


def _xlsx(parts: dict[str, bytes]) -> Iterator[tuple[str, Rows]]:
    from openpyxl import load_workbook

    # openpyxl gets only the files that were measured.
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    listed = len(re.findall(rb"<(?:\w+:)?sheet\s", parts["xl/workbook.xml"]))
    if listed > min(limits.SHEETS, len(parts)):
        raise BadSource(
            f"The workbook lists more sheets than it holds, or than the limit of {limits.SHEETS:,}."
        )
    for sheet in load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        # Some programs state a size that leaves rows out.
        sheet.reset_dimensions()
        yield sheet.title, sheet.iter_rows(values_only=True)


def _ods(parts: dict[str, bytes]) -> Iterator[tuple[str, Rows]]:
    """Read here, as the libraries for .ods lay out every repeated empty cell, and run out of memory."""
    for table in ElementTree.fromstring(parts["content.xml"]).iterfind(
        f"*/{_OFFICE}spreadsheet/{_TABLE}table"
    ):
        rows = ((_ods_cells(row), row.get(f"{_TABLE}number-rows-repeated")) for row in _ods_rows(table))
        yield table.get(f"{_TABLE}name", ""), _repeated(rows)


def _ods_rows(table: ElementTree.Element) -> Iterator[ElementTree.Element]:
    for child in table:
        yield from (child,) if child.tag == f"{_TABLE}table-row" else _ods_rows(child)


def _ods_cells(row: ElementTree.Element) -> list[str]:
    return list(_repeated((_ods_value(cell), cell.get(f"{_TABLE}number-columns-repeated")) for cell in row))


def _ods_value(cell: ElementTree.Element) -> str:
    if truth := cell.get(f"{_OFFICE}boolean-value"):
        return _as_typed(truth == "true")
    if cell.get(f"{_OFFICE}value-type") == "float":
        return _as_typed(float(cell.get(f"{_OFFICE}value", "")))
    return "\n".join(map(_ods_text, cell.iterfind(f"{_TEXT}p")))


def _ods_text(element: ElementTree.Element) -> str:
    own = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}.get(element.tag, element.text)
    return (own or "") + "".join(_ods_text(child) + (child.tail or "") for child in element)


def _repeated(runs: Iterable[tuple[Run, str | None]]) -> Iterator[Run]:
    """Each row or cell as often as it is said to stand.

    A sheet ends in one empty row that is repeated a million times. So empty ones wait until one follows that
    holds something, and those at the end are never laid out.
    """
    count, waiting = 0, []
    for item, repeats in runs:
        waiting.append((item, times := max(1, int(repeats or 1))))
        count += times
        if item:
            _check_cells(count)
            yield from (each for each, times in waiting for _ in range(times))
            waiting.clear()
