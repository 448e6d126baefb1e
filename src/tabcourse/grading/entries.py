"""One line of the gradebook: a student, a sheet, and what they have earned."""

from dataclasses import dataclass, field
from typing import Literal

from tabcourse.grading.catalogue import Exercise, Question
from tabcourse.grading.intake.roster import Person
from tabcourse.grading.intake.senders import Sender
from tabcourse.grading.marking.tasks import Outcome
from tabcourse.grading.notebooks import Cell

Problem = Literal["missing", "unreadable", "too large", "not a sheet", "wrong sheet", "not run"]


@dataclass
class ByHand:
    """A row of the marks sheet: a written answer, or a task that its check couldn't settle."""

    question: Question  # for a task, its letter is the task's number
    text: str
    keys: list[str]  # each names this answer by this student; the first is the row's
    note: str = ""  # for the marker alone
    mark: float | None = None
    comment: str = ""


@dataclass
class Entry:
    student: str
    exercise: Exercise | None
    sender: Sender | None = None
    person: Person | None = None
    file: str = ""
    notebook: list[Cell] = field(default_factory=list)
    problem: Problem | None = None
    notes: list[str] = field(default_factory=list)  # about the file, and safe to show its student
    queries: list[str] = field(default_factory=list)  # for the instructor alone
    doubts: list[str] = field(default_factory=list)  # queries that hold the grade back
    keys: list[str] = field(default_factory=list)  # that the student's marks may be stored under
    outcome: Outcome = field(default_factory=Outcome)
    carried_over: bool = False  # the outcome is an earlier release's, which kept no code to rerun
    by_hand: dict[str, ByHand] = field(default_factory=dict)  # by letter, or by a task's number
    page: str = ""  # the path of its feedback, within the output folder

    @property
    def to_mark(self) -> int:
        return sum(answer.mark is None for answer in self.by_hand.values())

    @property
    def status(self) -> str:
        if self.doubts:
            return "to check"
        return self.problem or ("to mark" if self.to_mark else "graded")

    @property
    def auto_score(self) -> int | None:
        if self.problem or not self.exercise:
            return None
        passed = {n for n in self.outcome.passed() if str(n) not in self.by_hand}
        return sum(task.points for task in self.exercise.tasks if task.number in passed)

    @property
    def auto_max(self) -> int | None:
        return sum(task.points for task in self.exercise.tasks) if self.exercise else None

    @property
    def score(self) -> float | None:
        """The points so far. None for what couldn't be graded."""
        marks = sum(answer.mark or 0 for answer in self.by_hand.values())
        return None if self.auto_score is None else self.auto_score + marks

    @property
    def max_score(self) -> int | None:
        if not self.exercise:
            return None
        return (self.auto_max or 0) + sum(question.points for question in self.exercise.questions)

    @property
    def needs_a_look(self) -> bool:
        return bool(self.problem or self.for_the_instructor)

    @property
    def for_the_instructor(self) -> list[str]:
        unsettled = [
            f"Task {label} is for you to mark. {answer.note}"
            for label, answer in self.by_hand.items()
            if label.isdecimal() and answer.mark is None
        ]
        return self.doubts + unsettled + self.queries + ["No task passed."] * (self.auto_score == 0)

    @property
    def remarks(self) -> list[str]:
        return self.for_the_instructor + self.notes + self.outcome.notes

    def lms_id(self, system: str) -> str:
        """The student's number in "canvas" or "moodle", or "" if it isn't known."""
        if self.sender and self.sender.system == system:
            return self.sender.id
        number = getattr(self.person, f"{system}_id", "")
        if system == "moodle" and self.person and self.exercise:
            return self.person.moodle_ids.get(self.exercise.number, number)
        return number


def by_sheet(entries: list[Entry]) -> dict[Exercise, list[Entry]]:
    sheets = dict.fromkeys(entry.exercise for entry in entries if entry.exercise)
    return {sheet: [entry for entry in entries if entry.exercise is sheet] for sheet in sheets}
