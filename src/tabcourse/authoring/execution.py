"""Run one notebook in a fresh kernel."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, from_dict, v4

from tabcourse import expectation
from tabcourse.authoring.course import METADATA, code_cells, name_cell
from tabcourse.data import draws
from tabcourse.errors import CourseError, without_colours

CELL_SECONDS = 1800
_LIST_HELPERS = """\
import json, sys
print(json.dumps([m.__file__ for n, m in sys.modules.items() if n.split(".")[0] == "tabcourse"]))"""


def _tidy(notebook: NotebookNode) -> None:
    """Keep only metadata that is the same on every machine, and hand alt text to the site."""
    notebook.metadata = from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = from_dict({"tags": cell.metadata.tags} if cell.metadata.get("tags") else {})
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}


def _explain(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return without_colours(f"{error.ename}: {error.evalue}")
    if isinstance(error, CellTimeoutError):
        return f"It was still running after {CELL_SECONDS // 60} minutes."
    return "The kernel died, perhaps for lack of memory."


def execute(
    notebook: NotebookNode, path: Path, expect: str | None = "passed", **settings: str
) -> list[str]:
    """Fill `notebook` with fresh outputs, and return the package's files that it imported.

    Checks must end as `expect` says and findings must hold, unless it is None. `path` only names
    the notebook in errors. `settings` are environment variables for its kernel.
    """
    started: list[int] = []
    settings |= {"TQDM_DISABLE": "1", expectation.VARIABLE: expect or "", draws.VARIABLE: ""}
    settings["OMP_WAIT_POLICY"] = "passive"  # or boosting's idle threads starve other notebooks
    notebook.cells.append(v4.new_code_cell(_LIST_HELPERS))
    with tempfile.TemporaryDirectory() as scratch:  # for any files that the notebook saves
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=CELL_SECONDS,
            startup_timeout=180,
            record_timing=False,
            coalesce_streams=True,
            on_cell_start=lambda cell, cell_index: started.append(cell_index),
        )
        try:
            client.execute(cwd=scratch, env=os.environ | settings, stderr=subprocess.DEVNULL)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            place = name_cell(path, notebook, started[-1])
            raise CourseError(f"{place} failed.\n  {_explain(error)}") from error
    imported = json.loads(notebook.cells.pop().outputs[-1].text)
    _tidy(notebook)
    return imported
