"""Find the table in a CSV or Excel file, and return its cells as text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import openpyxl
import pandas as pd

from tabcourse.errors import CourseError

MOST_BYTES = 200_000_000
# Left to choose among all code pages, the detector takes short Western text for others.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gbk", "cp949"]
_NOT_TEXT = (b"%PDF", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"PAR1", b"\x89PNG")  # the second is .xls
_SEPARATORS = "\t;,|"  # in a tie the earlier wins, since commas also mark decimals
_SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)*([eE][-+]?\d+)?")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt", re.IGNORECASE)
_REMARK = re.compile(r"# |\*|(source|notes?) ?:", re.IGNORECASE)
_ADVICE = "Save it as .xlsx or as CSV UTF-8."

Rows = dict[int, list[str]]  # by the row number that a spreadsheet shows


class TableError(CourseError, ValueError):
    """A file can't be read as a table without guessing."""


@dataclass(frozen=True)
class Cells:
    table: pd.DataFrame  # text, "" where empty, indexed by the row number in the file
    separator: str | None  # None for an Excel workbook
    notes: list[str]  # what was left out or assumed


def _tidy(value: Any) -> str:
    text = "" if value is None else str(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    return text.strip().strip("\0")


def _filled_rows(rows: Any) -> Rows:
    tidied = ([_tidy(value) for value in row] for row in rows)
    return {number: row for number, row in enumerate(tidied, start=1) if any(row)}


def _split(text: str, separator: str, strict: bool) -> Any:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """The separator that gives the most rows one width."""

    def agreement(separator: str) -> int:
        rows = islice(_split(text[:100_000], separator, strict=False), _SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreement)


def _csv_rows(content: bytes) -> tuple[Rows, str, list[str]]:
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    decoded = min(readings, key=lambda reading: reading.encoding[:3] != "utf", default=None)
    if decoded is None or content.startswith(_NOT_TEXT):
        raise TableError(f"it is neither text nor an .xlsx workbook. {_ADVICE}")
    text = str(decoded)
    if re.match(r"\s*([{<]|\[\s*[{\[])", text):
        raise TableError(f"it looks like JSON or a web page, not a table. {_ADVICE}")
    text = re.sub(r"\Asep=.(?=[\r\n])", "", text)  # Excel's own hint
    separator = _separator(text)
    reader = _split(text, separator, strict=separator != "\t")  # tabbed files rarely quote
    try:
        rows = _filled_rows(reader)
    except csv.Error as error:
        raise TableError(
            f"it can't be split into cells at line {reader.line_num} ({error}). "
            'Look for a " that is never closed, there or above.'
        ) from error
    guessed = f"Read as {decoded.encoding}. If letters look wrong, save the file as CSV UTF-8."
    return rows, separator, [guessed] * (not decoded.encoding.startswith("utf"))


def _excel_rows(content: bytes, preferred: str | None) -> Rows:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > 2 * MOST_BYTES:
            raise TableError(f"it unpacks to over {2 * MOST_BYTES // 10**6} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which don't matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                if sheet.sheet_state == "visible":
                    sheets[sheet.title] = _filled_rows(sheet.iter_rows(values_only=True))
    except TableError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise TableError(f"it is not a workbook that can be read ({error}). {_ADVICE}") from error
    if preferred in sheets:
        return sheets[preferred]
    tables = [n for n, rows in sheets.items() if sum(_count(r) > 1 for r in rows.values()) > 1]
    if len(tables) > 1:
        raise TableError(
            f"more than one of its sheets holds a table: {', '.join(tables)}. "
            "Save the one you want as a file of its own."
        )
    return sheets[tables[0]] if tables else max(sheets.values(), key=len, default={})


def _count(row: list[str]) -> int:
    return sum(map(bool, row))


def _has_number(row: list[str]) -> bool:
    return any(_NUMBER.fullmatch(cell) for cell in row)


def _header_row(rows: Rows) -> int:
    """The number of the row of column names, below any title, comments or group names."""
    top = [(n, row) for n, row in islice(rows.items(), _SAMPLE_ROWS) if row[0][:2] != "# "]
    if not top:
        return min(rows)
    widths = sorted(_count(row) for _, row in top)
    width = widths[len(widths) * 3 // 4]
    start = next(i for i, (_, row) in enumerate(top) if _count(row) > width / 2)
    for (_, above), (number, row) in zip(top[start:], top[start + 1 : start + 6], strict=False):
        later = [cells for n, cells in top if n > number]
        fuller = _count(row) >= width and _count(row) > _count(above) + (not above[0])
        if fuller and not _has_number(row) and later and all(map(_has_number, later[:5])):
            return number
    return top[start][0]


def _column_names(header: list[str], number: int) -> list[str]:
    numeric = [name for name in header if _NUMBER.fullmatch(name)]
    whole = [int(name) for name in numeric if name.isdecimal()]
    counting = len(whole) == len(numeric) > 1 and whole == [*range(whole[0], whole[0] + len(whole))]
    years = len(whole) == len(numeric) and all(1900 <= year <= 2100 for year in whole)
    if numeric and not counting and not years:
        raise TableError(
            f"row {number} should name the columns, but it holds the number {numeric[0]}. "
            "Put a row of column names above the data."
        )
    names = [" ".join(name.split()) or f"column_{i}" for i, name in enumerate(header, start=1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise TableError(f"row {number} names two columns {repeated[0]!r}. Rename one.")
    return names


def _is_footer(row: list[str]) -> bool:
    first = next(filter(None, row))
    return bool(_TOTAL.fullmatch(first) or (_count(row) == 1 and _REMARK.match(first)))


def _table(
    rows: Rows, separator: str | None, notes: list[str], is_heading: Callable[[str], bool] | None
) -> pd.DataFrame:
    if not rows:
        raise TableError("it is empty.")
    headed = [number for number, row in rows.items() if is_heading and any(map(is_heading, row))]
    start = next((n for n in headed if _count(rows[n]) > 1), min(headed or [_header_row(rows)]))
    header = rows[start]
    if start > min(rows):
        notes.append(f"Took row {start} for the column names, and left out what is above it.")
    body = {number: row for number, row in rows.items() if number > start and row != header}
    while body and not is_heading and _is_footer(next(reversed(body.values()))):
        notes.append(f"Left out row {body.popitem()[0]}, a total or a remark below the table.")
    for number, row in body.items() if separator else ():
        if any(row[len(header) :]) or len(row) == 1 < len(header) - 1:
            raise TableError(
                f"row {number} has {len(row)} cell(s), but row {start} names {len(header)} "
                f"columns. Complete or delete it, and quote any value that contains {separator!r}."
            )
    table = pd.DataFrame([header, *body.values()], index=[start, *body], dtype=object).fillna("")
    table = table.loc[:, (table != "").any()]
    return table.iloc[1:].set_axis(_column_names(list(table.iloc[0]), start), axis="columns")


def read_cells(
    path: Path, sheet: str | None = None, is_heading: Callable[[str], bool] | None = None
) -> Cells:
    """The table in a file. In a workbook, `sheet` is taken if there is one of that name.

    Given `is_heading`, the header is the row with such a cell, and every row below it is kept.
    """
    try:
        if path.stat().st_size > MOST_BYTES:
            raise TableError(f"it is over {MOST_BYTES // 10**6} MB. Save a sample of its rows.")
        content = path.read_bytes()
        rows, separator, notes = (
            (_excel_rows(content, sheet), None, [])
            if content.startswith(b"PK\x03\x04")
            else _csv_rows(content)
        )
        return Cells(_table(rows, separator, notes, is_heading), separator, notes)
    except OSError as error:
        raise TableError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    except TableError as error:
        raise TableError(f"Can't read {path.name}: {error}") from error
