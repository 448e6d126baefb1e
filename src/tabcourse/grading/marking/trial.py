"""Choose the draw of the rows that a class is graded on, by trying the solution on it."""

import math
import secrets
import time
from concurrent.futures import Executor
from dataclasses import dataclass

from tabcourse.errors import CourseError
from tabcourse.grading.marking import tasks
from tabcourse.grading.marking.tasks import Outcome
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.runner import NotRun, Runner

_CANDIDATES = 3
_LEAST_SECONDS = 60
_TIMES_THE_SOLUTION = 10  # a student may well train for longer, or in smaller batches


@dataclass(frozen=True)
class Trial:
    draw: int
    seconds: int  # the time limit for a statement


def _fewest_pasted_marks(runner: Runner, draws: list[int], limits: Limits) -> list[int]:
    """Best first. On some draws a statistic lands, by chance, on the value that students saw."""
    try:
        pasted = runner.rerun(runner.exercise.solution, None, limits)
        return sorted(
            draws, key=lambda draw: len(tasks.judge(runner, pasted, draw, limits).passed())
        )
    except NotRun:
        return draws  # the solution's other run will say why


def _failure(runner: Runner, outcome: Outcome) -> CourseError:
    lost = [
        f"Task {n}: {hint}" for n, (status, hint) in outcome.tasks.items() if status != "passed"
    ]
    details = "".join(f"\n  {line}" for line in outcome.notes[:3] + lost[:3])
    return CourseError(
        f"The solution of sheet {runner.exercise.number} doesn't get full marks here, so students "
        f"couldn't either, and none was graded on it.{details}\n"
        "Install the course with its `models` extra, and check any --draw or --memory."
    )


def run(runner: Runner, limits: Limits, pool: Executor, draw: int | None = None) -> Trial:
    """A draw on which the solution gets full marks: `draw` if given, or else a secret one."""

    def attempt(candidate: int) -> tuple[Outcome, float]:
        began = time.monotonic()
        outcome = tasks.mark(runner, runner.exercise.solution, candidate, limits)
        return outcome, time.monotonic() - began

    draws = [secrets.randbelow(10**9) for _ in range(_CANDIDATES)] if draw is None else [draw]
    started = {draws[0]: pool.submit(attempt, draws[0])}
    if draw is None:
        draws = pool.submit(_fewest_pasted_marks, runner, draws, limits).result()
    for candidate in draws:
        outcome, seconds = (started.get(candidate) or pool.submit(attempt, candidate)).result()
        if len(outcome.passed()) == len(runner.exercise.tasks):
            return Trial(candidate, max(_LEAST_SECONDS, math.ceil(_TIMES_THE_SOLUTION * seconds)))
    raise _failure(runner, outcome)
