"""Mark one notebook's tasks. A task is passed or failed only if nothing else could explain it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tabcourse.grading import notebooks
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.progress import task_step
from tabcourse.grading.rerun.runner import NotRun, NotStarted, Runner
from tabcourse.grading.rerun.watching import Record

_LONGEST_HINT = 1000
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+(?:e[-+]?\d+)?")
_PASTED = (
    "This number is typed in, so it is right only for the rows that you had. Have your code work "
    "it out."
)


@dataclass
class Outcome:
    """The automatic marking of one submission."""

    tasks: dict[str, Sequence[str]] = field(default_factory=dict)  # status and hint, by number
    notes: list[str] = field(default_factory=list)
    not_run: bool = False
    hindered: bool = False  # by a limit or the grader's machine, so that changing those might help
    retry: bool = False  # the fault may be gone next time

    def having(self, status: str) -> set[int]:
        return {int(number) for number, (found, _) in self.tasks.items() if found == status}

    def passed(self) -> set[int]:
        return self.having("passed")

    def put(self, number: int, status: str, hint: str) -> None:
        self.tasks[str(number)] = (status, hint[:_LONGEST_HINT])


def judge(runner: Runner, run: Record, draw: int | None, limits: Limits) -> Outcome:
    """Judge a run's answers against one draw of the rows."""
    judged = runner.judge(run.answers, draw, limits)
    stopped = run.stopped | judged.stopped
    stops = [f"{step} {reason}." for step, reason in stopped.items()]
    doubts = stops + run.doubts
    outcome = Outcome(notes=stops + run.notes, hindered=bool(doubts))
    for number in run.tasks:
        if number not in judged.answers:
            outcome.retry |= task_step(number) not in stopped
            reason = stopped.get(task_step(number), "gave no answer")
            outcome.put(number, "unsure", f"Checking this task {reason}.")
            continue
        status, _, hint = judged.answers[number].partition(":")
        if doubts and status == "failed":
            status, hint = "unsure", f"{hint} That may be the grader's doing: {doubts[0]}"
        outcome.put(number, status, hint)
    return outcome


def _numbers(text: str) -> set[float]:
    """Those with three digits or more that count: 0.01 or 200 is a choice, and not a result."""
    found = _NUMBER.findall(text)
    return {float(n) for n in found if len(n.partition("e")[0].replace(".", "").strip("0")) >= 3}


def _second_look(
    runner: Runner, notebook: list[Cell], drawn: Record, outcome: Outcome, limits: Limits
) -> None:
    """Try the failed tasks as the student did: on their rows, and also at each `sheet.check`."""
    own = runner.rerun(notebook, None, limits, at_checks=True)
    at_end = judge(runner, own, None, limits)
    changed = {n: answer for n, answer in own.interim.items() if answer != own.answers.get(n)}
    at_check = runner.judge(changed, None, limits).answers if changed else {}
    typed = _numbers("\n".join(notebooks.code(notebook).values()))
    outcome.hindered |= at_end.hindered
    outcome.retry |= at_end.retry
    for number in outcome.having("failed"):
        answer, hint = drawn.answers[number], outcome.tasks[str(number)][1]
        if number in at_end.having("unsure"):
            outcome.put(number, "unsure", at_end.tasks[str(number)][1])
        elif number not in at_end.passed():
            if at_check.get(number) == "passed:":
                why = "It passes at its own check, but a later cell changes the answer."
                outcome.put(number, "unsure", f"{why} {hint}")
        elif answer == own.answers[number] and typed & _numbers(answer):
            outcome.put(number, "failed", _PASTED)
        else:
            why = "It passes on the rows that the sheet hands out, and fails on the grader's."
            outcome.put(number, "unsure", f"{why} {hint}")


def mark(runner: Runner, notebook: list[Cell], draw: int | None, limits: Limits) -> Outcome:
    try:
        run = runner.rerun(notebook, draw, limits)
        outcome = judge(runner, run, draw, limits)
        if outcome.having("failed"):
            _second_look(runner, notebook, run, outcome, limits)
    except NotRun as reason:
        retry = isinstance(reason, NotStarted)
        return Outcome(notes=[str(reason)], not_run=True, hindered=True, retry=retry)
    return outcome
