"""The web pages: feedback for each student, answers by question, and the class report."""

import re
from typing import Any

import jinja2
from markupsafe import Markup, escape

from tabcourse.grading import notebooks
from tabcourse.grading.entries import Entry
from tabcourse.grading.notebooks import Cell


def _with_code(text: str) -> Markup:
    """Text, with its `backticks` as code and nothing else as markup."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tabcourse.grading.reporting"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"code": _with_code, "points": "{:g}".format}


def render(name: str, **values: Any) -> bytes:
    return _TEMPLATES.get_template(f"{name}.html").render(values).encode()


def as_notebook(page: bytes) -> bytes:
    """A page as a notebook. On one line, its HTML is not read as Markdown or as mathematics."""
    body = page.decode().partition("<main>")[2].partition("</main>")[0]
    body = re.sub(r'(?s)<p class="text.*?</p>', lambda found: found[0].replace("\n", "<br>"), body)
    line = re.sub(r"[$\\]", r"<span>\g<0></span>", " ".join(body.split()))
    return notebooks.to_bytes([Cell(False, f"<div>{line}</div>")])


def name_feedback(entries: list[Entry]) -> None:
    """Give each entry that had a file a path for its page, distinct on any file system."""
    taken: set[str] = set()
    for entry in (entry for entry in entries if entry.sender):
        folder = entry.exercise.number if entry.exercise else "unknown"
        name = re.sub(r"[^\w-]+", "_", entry.student).strip("_-")[:50] or "student"
        entry.page, copy = f"feedback/{folder}/{name}.html", 1
        while entry.page.casefold() in taken:
            copy += 1
            entry.page = f"feedback/{folder}/{name}-{copy}.html"
        taken.add(entry.page.casefold())
