"""How a class did on one sheet."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass

from tabcourse.grading.catalogue import Exercise
from tabcourse.grading.entries import Entry
from tabcourse.outline import Task

_NUMBER = re.compile(r"\d[\d,.]*")


@dataclass(frozen=True)
class TaskSummary:
    task: Task
    statuses: Counter[str]
    mistakes: list[tuple[str, int]]  # a hint, and how many students got it


@dataclass(frozen=True)
class Summary:
    exercise: Exercise
    entries: list[Entry]
    scored: int  # entries with a score
    final: bool  # whether `counts` and `median` include the written answers
    counts: list[int]  # students, by whole points from 0 to the most possible
    median: float
    tasks: list[TaskSummary]


def _task(task: Task, entries: list[Entry]) -> TaskSummary:
    results = [entry.outcome.tasks[str(task.number)] for entry in entries]
    hints = [hint for status, hint in results if status == "failed"]
    # Hints that differ only in the numbers they quote name the same mistake.
    examples = {_NUMBER.sub("0", hint): hint for hint in hints}
    commonest = Counter(_NUMBER.sub("0", hint) for hint in hints).most_common(3)
    mistakes = [(examples[kind], count) for kind, count in commonest]
    return TaskSummary(task, Counter(status for status, _ in results), mistakes)


def summarize(exercise: Exercise, entries: list[Entry]) -> Summary:
    scored = [entry for entry in entries if not entry.problem]
    final = not any(entry.to_mark for entry in scored)
    scores = [(entry.score if final else entry.auto_score) or 0 for entry in scored]
    most = (entries[0].max_score if final else entries[0].auto_max) or 0
    counts = [sum(int(score) == points for score in scores) for points in range(most + 1)]
    tasks = [_task(task, scored) for task in exercise.tasks]
    median = statistics.median(scores or [0])
    return Summary(exercise, entries, len(scored), final, counts, median, tasks)
