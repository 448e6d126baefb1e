"""A notebook as the text of its cells. Outputs, ids and metadata play no part in marking."""

import json
import re
from typing import Any, NamedTuple

from nbformat import v4

from tabcourse.authoring import course

MOST_TEXT = 1_000_000  # characters in all the cells together
_BULKY_OUTPUTS = 10_000_000
_ADDRESS = re.compile(r"(?<=\]\()[^\s()]+")  # in a Markdown link


class Cell(NamedTuple):
    is_code: bool
    text: str


class Unreadable(Exception):
    """A file is not a notebook. The message says what it is instead."""


def _cell(stored: Any) -> Cell:
    source = stored.get("source", stored.get("input", ""))
    text = "".join(source or "").encode(errors="replace").decode()  # JSON allows half a character
    return Cell(stored.get("cell_type") == "code", text.replace("\r\n", "\n"))


def parse(content: bytes) -> tuple[list[Cell], list[str]]:
    """The cells of a notebook file, and notes on anything odd about it."""
    if not content.strip():
        raise Unreadable("The file is empty.")
    if content.startswith(b"%PDF"):
        raise Unreadable("The file is a PDF, not a notebook.")
    try:
        notebook = json.loads(content, strict=False)
        cells = [_cell(stored) for stored in notebook["cells"]]
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The file is damaged, or is not a notebook ({error}).") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("The file is JSON, but holds no notebook cells.") from error
    if sum(len(cell.text) for cell in cells) > MOST_TEXT:
        raise Unreadable(f"Its cells hold over {MOST_TEXT:,} characters.")
    notes = []
    if not notebook.get("metadata"):
        notes.append("The notebook has no metadata, which does no harm.")
    if len(content) > _BULKY_OUTPUTS:
        notes.append(f"About {len(content) // 10**6} MB of stored outputs were ignored.")
    return cells, notes


def to_bytes(cells: list[Cell]) -> bytes:
    make = {True: v4.new_code_cell, False: v4.new_markdown_cell}
    made = [make[cell.is_code](cell.text, id=f"cell-{n}") for n, cell in enumerate(cells)]
    return course.to_bytes(v4.new_notebook(cells=made, metadata=course.METADATA))


def comparable(text: str) -> str:
    """Text without what editors and publishing change: its spacing, and the addresses in it."""
    return " ".join(_ADDRESS.sub("", text).split())


def lines(cells: list[Cell]) -> set[str]:
    """Every line that isn't blank, made comparable."""
    return {comparable(line) for cell in cells for line in cell.text.splitlines()} - {""}


def code(cells: list[Cell]) -> dict[int, str]:
    """The code cells, by their position in the notebook, counted from 1."""
    return {place: cell.text for place, cell in enumerate(cells, start=1) if cell.is_code}
