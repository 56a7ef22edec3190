"""The sheets of an .xlsx or .ods workbook, each as CSV with a row a line.

The .ods reader is our own. python-calamine lays out repeated cells before they can be counted, so a few
kilobytes can abort the process for lack of memory, and it cannot tell which cells are merged.
"""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TypeVar
from xml.etree import ElementTree

from eventcore._base import limits
from eventcore._log.source import BadSource
from eventcore._sources.decoding import Text

Rows = Iterable[Sequence[object]]
Run = TypeVar("Run", str, list[str])

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
# openpyxl takes this many times as long over a tag that is no part of a cell, such as a style.
_OTHER_TAG = 8
_OF_A_CELL = re.compile(rb"<(?:/|(?:\w+:)?(?:c|v|t|is|si|row)[ />]|table:|text:)")
_MERGED_RANGE = re.compile(rb"""<(?:\w+:)?mergeCell\s++ref=["']([A-Z]++\d++:[A-Z]++\d++)""")
# openpyxl gives a formula without a saved value as an empty cell, which would hide a move.
_UNSAVED = re.compile(
    rb"""<(\w+:|)c((?: (?!t=)[\w:]++=(?:"[^"<]*+"|'[^'<]*+'))*+)(?: t=["']n["'])?>"""
    rb"""<\1f\b[^<>]*+>(?:[^<]*+</\1f>)?(?:<\1v ?/>|<\1v></\1v>)?</\1c>"""
)
_AS_AN_ERROR = rb'<\1c\2 t="e"><\1v>#N/A</\1v></\1c>'
_HEADER_ROW = re.compile(r"(?im)^\W*+(?:game|players)\s*+[:,;\uff1a]")


def is_workbook(names: list[str]) -> bool:
    """Whether a zip file with these members is one."""
    return "xl/workbook.xml" in names or {"mimetype", "content.xml"} <= {*names}


def sheets(members: Mapping[str, Iterator[bytes]], member: str | None) -> Iterator[Text]:
    """The sheets of the workbook that has these members. One without a header is no game."""
    parts = _xml_parts(members)
    _check_tags(parts)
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


def _xml_parts(members: Mapping[str, Iterator[bytes]]) -> dict[str, bytes]:
    """The members that the cells are read from."""
    parts, size = {}, 0
    for name, chunks in members.items():
        if name.endswith((".xml", ".rels")):
            data = bytearray()
            for chunk in chunks:
                data += chunk
                _check_bytes(size := size + len(chunk))
            parts[name] = bytes(data)
    return parts


def _check_tags(parts: dict[str, bytes]) -> None:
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
        _check_bytes(self._size)
        return "\t".join(filter(None, text.splitlines()))


def _check_bytes(count: int) -> None:
    if count > limits.WORKBOOK_BYTES:
        raise BadSource("The workbook is past the limit of 32 MiB, unpacked.")


def _check_cells(count: int) -> None:
    if count > limits.WORKBOOK_CELLS:
        limit = f"{limits.WORKBOOK_CELLS:,} cells, counting empty ones"
        raise BadSource(f"The workbook is past the limit of {limit}.")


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
    from openpyxl.utils import range_boundaries

    # openpyxl gets only the files that were measured.
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            # openpyxl half undoes the escape for `_`, unless it is spelt in lower case.
            archive.writestr(name, _UNSAVED.sub(_AS_AN_ERROR, data.replace(b"_x005F_", b"_x005f_")))
    listed = len(re.findall(rb"<(?:\w+:)?sheet\s", parts["xl/workbook.xml"]))
    if listed > min(limits.SHEETS, len(parts)):
        raise BadSource(
            f"The workbook lists more sheets than it holds, or than the limit of {limits.SHEETS:,}."
        )
    # Every cell may share one long text.
    unescaped, merged_cells = cache(_unescaped), 0
    for sheet in load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        # Some programs state a size that leaves rows out.
        sheet.reset_dimensions()
        rows, cells = [], 0
        for row in sheet.iter_rows(values_only=True):
            _check_cells(cells := cells + (len(row) or 1))
            rows.append([unescaped(value) if isinstance(value, str) else value for value in row])
        # Only the first cell of a merged range is shown. openpyxl's streaming mode does not list the ranges.
        for merged in _MERGED_RANGE.findall(parts[sheet._worksheet_path]):
            left, top, right, bottom = range_boundaries(merged.decode())
            for n, row in enumerate(rows[top - 1 : bottom]):
                hidden = range(left - 1 if n else left, min(right, len(row)))
                _check_cells(merged_cells := merged_cells + (len(hidden) or 1))
                row[hidden.start : hidden.stop] = [None] * len(hidden)
        yield sheet.title, rows


def _unescaped(text: str) -> str:
    """Excel writes a control character by its UTF-16 code, as `_x000D_` for a carriage return."""
    from openpyxl.utils.escape import unescape

    return str(unescape(text)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _ods(parts: dict[str, bytes]) -> Iterator[tuple[str, Rows]]:
    """Read here, as the libraries for .ods lay out every repeated cell before it can be counted."""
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
    if cell.tag == f"{_TABLE}covered-table-cell":
        return ""  # It is hidden under a merged cell.
    if cell.get(f"{_TABLE}formula") and not (len(cell) or cell.get(f"{_OFFICE}value-type")):
        return "#N/A"  # No value was saved.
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
