"""Keep private files out of the masters, whose code and outputs are published."""

import ast
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from tabcourse.authoring.course import name_cell
from tabcourse.data import bundled
from tabcourse.errors import CourseError

ADVICE = (
    "notebooks/ and solutions/ are what the course publishes. If you changed one for your own "
    "work, `tabcourse lab` copies it into work/, and `git restore` then puts the original back."
)
_TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet", ".feather", ".dta", ".sav"}


def refuse_outside_paths(path: Path, notebook: NotebookNode) -> None:
    """Raise if a master's code spells out the full path of a file."""
    for index, cell in enumerate(notebook.cells):
        with suppress(SyntaxError):  # IPython's own syntax
            for node in ast.walk(ast.parse(cell.source if cell.cell_type == "code" else "")):
                with suppress(TypeError, ValueError, OSError, RuntimeError):  # not a path at all
                    named = Path(getattr(node, "value", "")).expanduser()
                    if named.is_absolute() and named.is_file():
                        raise CourseError(
                            f"{name_cell(path, notebook, index)} points at {named}, a file "
                            f"outside the course. Nothing was built.\n{ADVICE}"
                        )


def guard_this_process() -> None:
    """From now on, refuse to open a table that is neither the course's nor the notebook's own.

    This catches a path that the notebook works out as it runs.
    """
    from tabcourse.data.remote import cache_folder

    tables = {(bundled.FOLDER / f"{name}.csv").resolve() for name in bundled.manifest()}
    folders = [Path.cwd(), cache_folder(), os.environ.get("TABCOURSE_DATA"), *sys.path]
    allowed = {Path(folder).expanduser().resolve() for folder in folders if folder}

    def on_event(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | os.PathLike):
            file = Path(details[0])
            is_table = file.suffix.lower() in _TABLES and (file := file.resolve()).exists()
            if is_table and file not in tables and not allowed.intersection(file.parents):
                raise PermissionError(0, "it is a file outside the course", str(file))

    sys.addaudithook(on_event)
