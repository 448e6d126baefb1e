"""One line of the gradebook: a student, a sheet, and what they have earned."""

from dataclasses import dataclass, field
from typing import Literal

from tabcourse.grading.catalogue import Exercise, Question
from tabcourse.grading.intake.roster import Person
from tabcourse.grading.intake.senders import Sender
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.rerun.runner import Outcome

Problem = Literal["missing", "unreadable", "too large", "not a sheet", "wrong sheet", "not run"]


@dataclass
class Written:
    question: Question
    text: str
    key: str  # names this answer, by this student, in the marks sheet
    mark: float | None = None
    comment: str = ""
    note: str = ""  # for the marker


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
    outcome: Outcome = field(default_factory=Outcome)
    written: list[Written] = field(default_factory=list)
    page: str = ""  # the path of its feedback, within the output folder

    @property
    def to_mark(self) -> int:
        return sum(answer.mark is None for answer in self.written)

    @property
    def status(self) -> str:
        return self.problem or ("to mark" if self.to_mark else "graded")

    @property
    def auto_score(self) -> int | None:
        if self.problem or not self.exercise:
            return None
        passed = self.outcome.passed()
        return sum(task.points for task in self.exercise.tasks if task.number in passed)

    @property
    def auto_max(self) -> int | None:
        return sum(task.points for task in self.exercise.tasks) if self.exercise else None

    @property
    def score(self) -> float | None:
        """The points so far. None for what couldn't be graded."""
        marks = sum(answer.mark or 0 for answer in self.written)
        return None if self.auto_score is None else self.auto_score + marks

    @property
    def max_score(self) -> int | None:
        if not self.exercise:
            return None
        return (self.auto_max or 0) + sum(question.points for question in self.exercise.questions)

    @property
    def needs_a_look(self) -> bool:
        return bool(self.problem or self.queries or self.outcome.needs_a_look)

    @property
    def remarks(self) -> list[str]:
        return self.queries + self.notes + self.outcome.notes

    def lms_id(self, system: str) -> str:
        """The student's number in "canvas" or "moodle", or "" if it isn't known."""
        if self.sender and self.sender.system == system:
            return self.sender.id
        return getattr(self.person, f"{system}_id", "")
