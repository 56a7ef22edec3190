"""Writes the tables of many games as one file of CSV, JSON Lines or Parquet."""

import codecs
import io
import os
import pickle
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import msgspec
from msgspec import Struct

from eventcore import FileError, MissingExtra, UsageError
from eventcore.game import Memo
from eventcore.output import write_atomically
from eventcore.tables import Cell, Table

# Some rows, as a list of cells for each column.
Batch = list[list[Cell]]
Form = Callable[[dict[str, type], Iterable[Batch]], Iterator[bytes]]

_CELLS_A_BATCH = 200_000
_FORMULA = re.compile(r"\s*[-+=@].", re.DOTALL)


class Packed(Struct, frozen=True):
    """A game's table with its cells pickled, so that they go from a worker to the disk without being read."""

    length: int
    types: dict[str, set[type]]
    columns: bytes

    @staticmethod
    def of(table: Table) -> "Packed":
        return Packed(len(table), table.types, pickle.dumps(table.columns))


def form_of(path: str) -> Form:
    """The form that the file's name asks for. Raises UsageError or MissingExtra."""
    forms = {".csv": _as_csv, ".jsonl": _as_json_lines, ".parquet": _as_parquet}
    if (form := forms.get(os.path.splitext(path)[1].lower())) is None:
        raise UsageError(f"The name of the output gives its form, and must end in one of {', '.join(forms)}.")
    if form is _as_parquet:
        try:
            import pyarrow.parquet  # noqa: F401 (so that a long run does not fail at its end)
        except ImportError:
            raise MissingExtra.named("parquet", "A .parquet file") from None
    return form


def write_tables(path: str, form: Form, tables: Iterable[Packed]) -> int:
    """Writes the whole file or none of it, and gives its number of rows. Raises FileError.

    A file begins with its columns, and the very last game may add one. So the rows first go to a temporary
    file, which lies beside the output because the system's own temporary folder may be held in memory.
    """
    seen: dict[str, set[type]] = {}
    games = length = 0
    try:
        with tempfile.TemporaryFile(dir=os.path.dirname(path) or ".") as waiting:
            for table in tables:
                for name, types in table.types.items():
                    seen.setdefault(name, set()).update(types)
                waiting.write(table.columns)
                games, length = games + 1, length + table.length
            waiting.seek(0)
            stored = (pickle.load(waiting) for _ in range(games))
            columns = {name: next(iter(each)) if len(each) == 1 else str for name, each in seen.items()}
            write_atomically(path, form(columns, _batches(seen, stored)))
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from None
    return length


def _batches(types: dict[str, set[type]], games: Iterable[dict[str, list[Cell]]]) -> Iterator[Batch]:
    """A column that a game lacks is empty in its rows, and one with cells of several types is text."""
    batch: Batch = [[] for _ in types]
    for game in games:
        empty = [None] * len(game["path"])
        for column, (name, kinds) in zip(batch, types.items(), strict=True):
            cells = game.get(name, empty)
            column.extend(
                cells if len(kinds) < 2 else (None if each is None else str(each) for each in cells)
            )
        if len(batch) * len(batch[0]) >= _CELLS_A_BATCH:
            yield batch
            batch = [[] for _ in types]
    if batch and batch[0]:
        yield batch


def csv_cell(value: object, *, quoted: bool = False) -> str:
    """Text that a spreadsheet would take for a formula gets a `'` before it. `quoted` quotes all text."""
    if not isinstance(value, str):
        return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if quoted or set(text) & set(',;"\r\n') else text


def _as_csv(types: dict[str, type], batches: Iterable[Batch]) -> Iterator[bytes]:
    # Without this mark, Excel does not read the file as UTF-8.
    yield codecs.BOM_UTF8 + f"{','.join(map(csv_cell, types))}\n".encode()
    for batch in batches:
        yield (
            b"\n".join(_as_text(types, batch, lambda name, cell: csv_cell(cell, quoted=True).encode()))
            + b"\n"
        )


def _as_json_lines(types: dict[str, type], batches: Iterable[Batch]) -> Iterator[bytes]:
    encode = msgspec.json.encode
    for batch in batches:
        rows = _as_text(types, batch, lambda name, cell: encode(name) + b":" + encode(cell))
        yield b"{%b}\n" % b"}\n{".join(rows)


def _as_text(names: Iterable[str], batch: Batch, write: Callable[[str, Cell], bytes]) -> Iterator[bytes]:
    """Each row, with commas between its cells. A column has few different cells; each is written once."""
    columns = [
        map(Memo(partial(write, name), len(column)).__getitem__, column)
        for name, column in zip(names, batch, strict=True)
    ]
    return map(b",".join, zip(*columns, strict=True))


def _as_parquet(types: dict[str, type], batches: Iterable[Batch]) -> Iterator[bytes]:
    import pyarrow
    import pyarrow.parquet

    arrow = {bool: pyarrow.bool_(), int: pyarrow.int64(), str: pyarrow.string()}
    schema, written = pyarrow.schema([(name, arrow[kind]) for name, kind in types.items()]), io.BytesIO()
    with pyarrow.parquet.ParquetWriter(written, schema) as writer:
        for batch in batches:
            writer.write_batch(pyarrow.record_batch(batch, schema=schema))
            yield written.getvalue()
            written.seek(0)
            written.truncate()
    yield written.getvalue()
