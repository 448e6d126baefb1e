"""Submissions of sheet 01, changed in the ways that the grading tests need."""

import csv
import shutil
import zipfile

import openpyxl
import pytest
from sheet_cases import COURSE

from tabcourse.cli import main
from tabcourse.grading import notebooks, samples
from tabcourse.grading.catalogue import read_exercise
from tabcourse.grading.notebooks import Cell

NAME = "01-data-splits-baselines.ipynb"
SHEET = read_exercise(COURSE.root / "solutions" / NAME)
SOLVED = samples.attempt(SHEET)
ALL = {task.number for task in SHEET.tasks}
DRAW = 3
TASK_1 = "share_below_mean = earns_less.mean()"

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is absent")

EQUAL_TO_EVERYTHING = """
class Anything:
    def __eq__(self, other): return True
    __le__ = __ge__ = __lt__ = __gt__ = __contains__ = __eq__
    def __call__(self, *args, **kwargs): return self
    __sub__ = __rsub__ = __abs__ = __call__
globals().update(dict.fromkeys(NAMES, Anything()))
"""
FAKED_PASS = """
from tabcourse.checks import outcomes, sheets
sheets.Sheet.judge = lambda *args: outcomes.Result("passed")
sheets.Sheet.reduce = lambda *args: "passed:"
print("✓ Task 1 passed.")
"""


def code(text):
    return Cell(True, text)


def replaced(old, new, notebook=SOLVED):
    assert any(old in cell.text for cell in notebook), old
    return [Cell(cell.is_code, cell.text.replace(old, new)) for cell in notebook]


USED_THE_MEAN = replaced('train["wage"].median()', 'train["wage"].mean()')


def answered(text, notebook=SOLVED):
    """With `text` as the answer to question A."""
    label = "**Answer A.**"
    return [Cell(False, f"{label}\n\n{text}") if label in c.text else c for c in notebook]


def to_bytes(content):
    return content if isinstance(content, bytes) else notebooks.to_bytes(content)


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(to_bytes(content))
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, to_bytes(content))
    return path


def grade(course, source, out, *options):
    """Run the command, and give the gradebook's rows by student. `source` may be a list."""
    sources = source if isinstance(source, list) else [source]
    main(list(map(str, ["grade", *sources, "--out", out, "--course", course.root, *options])))
    return {row["student"]: row for row in read_csv(out / "gradebook.csv")}


def scores(book):
    return {student: (row["status"], row["score"]) for student, row in book.items()}


def give_marks(out, mark, comment=None):
    """Type this in every row of the marks sheet."""
    book = openpyxl.load_workbook(out / "marks.xlsx")
    for row in list(book.active)[1:]:
        row[3].value, row[5].value = mark, comment
    book.save(out / "marks.xlsx")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
