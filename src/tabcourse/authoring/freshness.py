"""Tell whether a notebook's stored outputs came from today's code, data, pins and version."""

import ast
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

import tabcourse
from tabcourse import data
from tabcourse.authoring.course import code_cells
from tabcourse.authoring.setup_cell import is_setup
from tabcourse.data import bundled, downloads


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def _meaning(node: Any) -> Any:
    """A syntax tree, in a form that every supported Python agrees on."""
    if isinstance(node, list):
        return list(map(_meaning, node))
    if isinstance(node, ast.Constant):
        return ascii(node.value) if node.value != "" else "empty"
    if isinstance(node, ast.JoinedStr):
        return ["f", *(part for part in _meaning(node.values) if part != "empty")]
    if not isinstance(node, ast.AST):
        return node
    return [type(node).__name__, *([k, _meaning(v)] for k, v in ast.iter_fields(node) if v)]


def _without_comments_or_layout(source: str) -> Any:
    try:
        return _meaning(ast.parse(source))
    except SyntaxError:  # IPython's own syntax, such as %time
        return source


def _fingerprint(path: Path, notebook: NotebookNode) -> dict[str, str]:
    cells = [cell for cell in code_cells(notebook) if not is_setup(cell)]
    requirements = path.parents[1] / "requirements.txt"
    pins = requirements.read_text(encoding="utf-8") if requirements.is_file() else ""
    # Outputs count too: a run in JupyterLab may have stored ones that this code doesn't give.
    outputs = [o.get("text") or o.get("data") for c in code_cells(notebook) for o in c.outputs]
    parts = {
        "its code": _digest([_without_comments_or_layout(cell.source) for cell in cells]),
        "its outputs": _digest(outputs),
        "the pins": _digest(re.findall(r"^\S+==\S+", pins, re.MULTILINE)),
        "the version": tabcourse.__version__,
    }
    for name in data.named_in(cell.source for cell in cells):
        if name in data.DOWNLOADED:
            parts[name] = _digest([file.sha256 for file in downloads.FILES[name]])
        else:
            parts[name] = _digest((bundled.FOLDER / f"{name}.csv").read_text(encoding="utf-8"))
    return parts


def record(path: Path, notebook: NotebookNode) -> None:
    """Note what the outputs were made from, and the name by which a copy can be told."""
    notebook.metadata["tabcourse"] = {"name": path.name, "made_from": _fingerprint(path, notebook)}


def changes(path: Path, notebook: NotebookNode) -> list[str]:
    """What has changed since the outputs were stored. Empty if they are current."""
    then = notebook.metadata.get("tabcourse", {}).get("made_from", {})
    return [part for part, now in _fingerprint(path, notebook).items() if then.get(part) != now]
