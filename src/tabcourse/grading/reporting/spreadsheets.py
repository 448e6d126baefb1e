"""Write tables that a spreadsheet opens without running anything a student typed."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font, PatternFill

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _csv_cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:g}"
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def to_csv(rows: Iterable[Sequence[Any]], for_excel: bool = False) -> bytes:
    """UTF-8. Excel needs a byte-order mark for letters beyond ASCII; Canvas can fail on one."""
    text = io.StringIO()
    # Quoted, so that a spreadsheet which splits at semicolons can't find a formula mid-cell.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().encode(
        "utf-8-sig" if for_excel and not text.getvalue().isascii() else "utf-8"
    )


def to_xlsx(
    title: str,
    widths: dict[str, int],
    rows: Iterable[Sequence[Any]],
    to_fill: Sequence[str],
    stamp: str,
) -> bytes:
    """A workbook with the columns of `widths`. Those in `to_fill` are shaded."""
    book = Workbook()
    book.properties.keywords = stamp
    sheet = book.active
    sheet.title, sheet.freeze_panes = title, "A2"
    wrapped, shaded = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", "FFF8DC")
    for number, row in enumerate([list(widths), *rows], start=1):
        for place, (column, value) in enumerate(zip(widths, row, strict=True), start=1):
            cell = sheet.cell(number, place)
            cell.alignment = wrapped
            if isinstance(value, str) and value:
                cell.value = _NOT_IN_XML.sub("", value)
                cell.data_type, cell.quotePrefix = "s", value[0] in "=+-@"
            elif value != "":
                cell.value = value
            if column in to_fill:
                cell.fill = shaded
    for cell, width in zip(sheet[1], widths.values(), strict=True):
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def stamp_of(path: Path) -> str:
    """What `to_xlsx` stamped a workbook with, which its copies keep."""
    content = io.BytesIO(path.read_bytes())
    is_workbook = content.getvalue().startswith(b"PK")
    return is_workbook and load_workbook(content, read_only=True).properties.keywords or ""
