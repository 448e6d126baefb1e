"""The checks as a student meets them in a notebook."""

import sys
from collections.abc import Mapping
from typing import Any

from IPython import get_ipython

from tabcourse import verdicts
from tabcourse.checks import fits, sheets
from tabcourse.checks.failures import Failures
from tabcourse.checks.outcomes import Result
from tabcourse.data import draws
from tabcourse.expectation import expected_status
from tabcourse.outline import Task
from tabcourse.verdicts import Verdict

_FAILURES = Failures()


def _verdict(task: Task, result: Result) -> Verdict:
    if result.status == "passed":
        points = f"{task.points} point{'s' * (task.points != 1)}."
        return Verdict("good", f"Task {task.number} passed.", points)
    if result.status != "not attempted":
        return Verdict("bad", f"Task {task.number} isn't right yet.", result.hint)
    return Verdict("open", f"Task {task.number} not attempted.", result.hint)


def _callers_variables() -> dict[str, Any]:
    """Those of the notebook that called the method that calls this. `_getframe` is documented."""
    return sys._getframe(2).f_globals  # noqa: SLF001


class Checker:
    """Checks the variables of the notebook that calls it."""

    def __init__(self, sheet: sheets.Sheet) -> None:
        self._sheet, self._tasks = sheet, sheet.tasks
        self._given = sheet.given(draws.current())

    def _result(self, task: Task, namespace: Mapping[str, Any]) -> Result:
        reduced = self._sheet.reduce(task.number, namespace, self._given, _FAILURES)
        result = self._sheet.judge(task.number, reduced, self._given)
        if expected_status() not in (None, result.status):
            raise AssertionError(f"Expected {expected_status()!r}: {_verdict(task, result)}")
        return result

    def check(self, number: int) -> None:
        """Say whether one task is right and, if it isn't, what the likely mistake is."""
        task = self._tasks.get(number) if isinstance(number, int) else None
        if task is None:
            usage = f"Give `check` a task's number, from 1 to {len(self._tasks)}."
            verdicts.show([Verdict("open", "No such task.", usage)])
            return
        verdicts.show([_verdict(task, self._result(task, _callers_variables()))])

    def summary(self) -> None:
        """Check every task, and add up the points."""
        namespace = _callers_variables()
        results = [(task, self._result(task, namespace)) for task in self._tasks.values()]
        earned = sum(task.points for task, result in results if result.status == "passed")
        possible = sum(task.points for task, _ in results)
        total = Verdict(
            "good" if earned == possible else "open",
            f"{earned} of {possible} points",
            "on the checked tasks. Written answers are marked by a person.",
        )
        verdicts.show([*(_verdict(task, result) for task, result in results), total])


def start(number: str | int) -> Checker:
    """The checker for one sheet, such as `start("01")`."""
    fits.watch()
    shell = get_ipython()
    if shell and _FAILURES.after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _FAILURES.after_cell)
    return Checker(sheets.find(number))
