"""The tests that every sheet's checks must pass. A module in tests/sheets/ supplies the answers."""

import contextlib
import copy
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

from tabcourse import data
from tabcourse.authoring.course import Course, code_cells, label, read
from tabcourse.authoring.setup_cell import is_setup
from tabcourse.checks import sheets
from tabcourse.checks.sheets import UNREADABLE

COURSE = Course(Path(__file__).parents[1])
matplotlib.use("agg")


@cache
def missing_downloads(notebook):
    """Why a notebook can't run here, or None."""
    code = [cell.source for cell in code_cells(read(notebook))]
    for name in set(data.named_in(code)) & set(data.DOWNLOADED):
        from tabcourse.data import downloads

        if not downloads.available(name):
            return f"{label(notebook)} needs the download {name!r}: run `tabcourse fetch`"
    return None


@dataclass
class Answers:
    """Code to run after the solution. It must rebind names, and change no model in place."""

    right: list[str]
    wrong: dict[str, str]  # code: words that its hint must contain


class EqualToEverything:
    def __eq__(self, other):
        return True


def raises(*args, **kwargs):
    raise ZeroDivisionError("oops")


NONSENSE = [None, "text", float("nan"), np.full((3, 2, 2), 7.0), raises, EqualToEverything()]


def is_fractional(value):
    """Whether an answer is made of fractional numbers alone, not a function, model or choice."""
    with contextlib.suppress(TypeError, ValueError):
        numbers = np.asarray(list(value.values()) if isinstance(value, dict) else value, float)
        return bool((numbers % 1).any())
    return False


def run(code, namespace):
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code, namespace)


@pytest.mark.slow
class SheetCases:
    """Subclass as TestSheet, setting `number` and `answers`, a dict of Answers by task."""

    number: str
    answers: dict[int, Answers]

    def pytest_generate_tests(self, metafunc):
        tasks = sorted(self.answers.items())
        cases = {
            "task": {str(n): n for n, _ in tasks},
            "right": {f"{n}-{i}": (n, c) for n, a in tasks for i, c in enumerate(a.right)},
            "wrong": {f"{n}-{i}": (n, *c) for n, a in tasks for i, c in enumerate(a.wrong.items())},
        }
        for name in set(cases) & set(metafunc.fixturenames):
            metafunc.parametrize(name, list(cases[name].values()), ids=list(cases[name]))

    @pytest.fixture(scope="class")
    @classmethod
    def solved(cls):
        """The solution's variables. It runs once."""
        (path,) = (p for p in COURSE.solutions if p.name.startswith(cls.number))
        if reason := missing_downloads(path):
            pytest.skip(reason)
        solved = {"__name__": "__main__"}
        for cell in code_cells(read(path)):
            if not is_setup(cell) and not cell.source.startswith("sheet."):
                run(cell.source, solved)
        return solved

    @pytest.fixture(scope="class")
    @classmethod
    def attempt(cls, solved):
        """A function that changes the solution's variables and checks a task."""
        sheet = sheets.find(cls.number)
        given = sheet.given(None)

        def check(number, code="", **variables):
            mutable = (pd.DataFrame, pd.Series, np.ndarray, list, dict)
            namespace = {
                k: copy.copy(v) if isinstance(v, mutable) else v for k, v in solved.items()
            }
            namespace |= {"np": np, "pd": pd} | variables
            run(code, namespace)
            return sheet.judge(number, sheet.reduce(number, namespace, given), given)

        return check

    def test_every_task_has_enough_cases(self):
        assert set(self.answers) == set(sheets.find(self.number).tasks)
        assert all(len(a.right) >= 1 and len(a.wrong) >= 2 for a in self.answers.values())

    def test_solution_passes(self, attempt, task):
        result = attempt(task)
        assert result.status == "passed", result.hint

    def test_a_pasted_answer_fails_on_other_rows(self, solved):
        """By chance a number can fit one draw, which is why the grader chooses among several."""
        sheet = sheets.find(self.number)
        own, draws = sheet.given(None), [sheet.given(draw) for draw in range(101, 106)]
        for number, task in sheet.tasks.items():
            values = [solved[name] for name in task.names]
            if all(map(is_fractional, values)):
                pasted = sheet.reduce(number, solved, own)
                assert any(sheet.judge(number, pasted, d).status == "failed" for d in draws), number

    def test_other_right_answer_passes(self, attempt, right):
        result = attempt(*right)
        assert result.status == "passed", result.hint

    def test_wrong_answer_gets_its_hint(self, attempt, wrong):
        number, code, words = wrong
        result = attempt(number, code)
        assert result.status == "failed"
        assert words in result.hint

    def test_nonsense_is_explained(self, attempt, task):
        for name in sheets.find(self.number).tasks[task].names:
            for value in NONSENSE:
                result = attempt(task, **{name: value})
                assert result.status == "failed", (name, value)
                assert UNREADABLE not in result.hint, (name, value)
