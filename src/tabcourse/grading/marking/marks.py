"""The marks sheet for written answers, and the ledger that keeps every mark ever entered in it.

A row is known by its key: the sheet and question, a digest of the student, and one of the answer.
So rows can be sorted or deleted, and a mark never passes to an answer that has since changed.
"""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tabcourse.data.cells import read_cells
from tabcourse.errors import CourseError
from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.entries import Entry, Written
from tabcourse.grading.intake.roster import words
from tabcourse.grading.marking import written
from tabcourse.grading.reporting import spreadsheets
from tabcourse.grading.store import FOLDER, Store, digest, write_bytes

SHEET = "marks.xlsx"
_COLUMNS = {"question": 18, "student": 18, "answer": 70, "mark": 7, "out of": 7, "comment": 35}
_COLUMNS |= {"rubric": 50, "note": 25, "key": 28}
_READ_BACK = ("key", "mark", "comment")
_KEY = re.compile(r"Q(\d\d)([A-Z])-[0-9A-F]{12}-[0-9A-F]{8}")
_MARK = re.compile(r"(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")


class Mark(NamedTuple):
    points: float | None
    comment: str


_UNMARKED = Mark(None, "")


def attach_answers(entry: Entry) -> None:
    """Find the entry's written answers. One that is certainly blank gets 0."""
    assert entry.exercise and entry.sender
    found = written.answers(entry.exercise, entry.notebook)
    for question in entry.exercise.questions:
        answer = found[question.letter]
        who, what = digest(entry.sender.key)[:12], digest(answer.text.split())[:8]
        key = f"Q{entry.exercise.number}{question.letter}-{who}-{what}".upper()
        entry.written.append(Written(question, answer.text, key, 0.0 if answer.blank else None))


def _points(text: str, key: str, catalogue: Catalogue) -> float | None:
    found = _KEY.fullmatch(key)
    exercise = catalogue.exercises.get(found[1]) if found else None
    most = {q.letter: q.points for q in exercise.questions} if exercise else {}
    if not found or found[2] not in most:
        raise ValueError(f"its key {key!r} is not one that grading wrote. Restore the key")
    if not text:
        return None
    text = unicodedata.normalize("NFKC", text)
    if not _MARK.fullmatch(text) or (points := float(text.replace(",", "."))) > most[found[2]]:
        raise ValueError(f"the mark {text!r} is not a number from 0 to {most[found[2]]}")
    return points


def read(path: Path, catalogue: Catalogue) -> dict[str, Mark]:
    """The rows of a marks sheet, by key. Raises an error that names every impossible row."""
    table = read_cells(path, sheet="marks").table
    table = table.set_axis([" ".join(words(heading)) for heading in table.columns], axis="columns")
    if lacking := [name for name in _READ_BACK if list(table.columns).count(name) != 1]:
        raise CourseError(f"{path.name} must have one column headed {lacking[0]!r}. Restore it.")
    marks: dict[str, Mark] = {}
    faults = []
    for row, cells in table.iterrows():
        key, comment = cells["key"].upper(), cells["comment"]
        if not (cells["mark"] or comment or _KEY.fullmatch(key)):
            continue
        try:
            mark = Mark(_points(cells["mark"], key, catalogue), comment)
        except ValueError as error:
            faults.append(f"{path.name}, row {row}: {error}.")
            continue
        earlier = marks.get(key, _UNMARKED)
        if _UNMARKED not in (earlier, mark) and earlier != mark:
            faults.append(f"{path.name}, row {row}: a row above marks this answer differently.")
        marks[key] = earlier if mark == _UNMARKED else mark
    if faults:
        raise CourseError(
            "\n".join([*faults[:20], "Correct this and grade again. No mark is lost."])
        )
    return marks


class Ledger:
    """Every mark so far, and what each file said when last read: only a change counts as new."""

    def __init__(self, store: Store, catalogue: Catalogue, others: Sequence[Path]) -> None:
        self._store, self._catalogue, self._others = store, catalogue, others
        stored = store.get("marks") or {"marks": {}, "files": {}}
        self._marks = {key: Mark(*mark) for key, mark in stored["marks"].items()}
        self._files = {
            name: {key: Mark(*mark) for key, mark in rows.items()}
            for name, rows in stored["files"].items()
        }

    def _save(self) -> None:
        self._store.put("marks", {"marks": self._marks, "files": self._files})

    def _name(self, path: Path) -> str:
        """Relative where possible, so that the output folder can be moved."""
        path, out = path.resolve(), self._store.out.resolve()
        return str(path.relative_to(out) if path.is_relative_to(out) else path)

    def merge(self) -> None:
        """Take in what has been typed since the last time. An emptied mark is kept."""
        own = [path for name in (SHEET, "marks.csv") if (path := self._store.out / name).exists()]
        files = {self._name(path): read(path, self._catalogue) for path in (*own, *self._others)}
        edits: dict[str, tuple[str, Mark]] = {}
        for name, rows in files.items():
            for key, mark in rows.items():
                seen = self._files.get(name, {}).get(key, _UNMARKED)
                now = edits[key][1] if key in edits else self._marks.get(key, _UNMARKED)
                points = mark.points if mark.points not in (None, seen.points) else None
                if key in edits and points not in (None, now.points) and edits[key][0]:
                    raise CourseError(
                        f"{edits[key][0]} and {name} give different marks to the row with key "
                        f"{key}. Make them agree, and grade again."
                    )
                comment = mark.comment if mark.comment != seen.comment else now.comment
                if points is not None:
                    edits[key] = name, Mark(points, comment)
                elif comment != now.comment:
                    edits[key] = edits.get(key, ("",))[0], Mark(now.points, comment)
        self._marks |= {key: mark for key, (_, mark) in edits.items()}
        self._files |= files
        self._save()

    def apply(self, entries: list[Entry]) -> int:
        """Give the answers their marks. Returns how many marks fit no current answer."""
        given = {key: mark for key, mark in self._marks.items() if mark.points is not None}
        earlier = {key.rpartition("-")[0]: mark.points for key, mark in given.items()}
        answers = [answer for entry in entries for answer in entry.written]
        for answer in answers:
            points, answer.comment = self._marks.get(answer.key, _UNMARKED)
            if points is not None:
                answer.mark = points
            elif (was := earlier.get(answer.key.rpartition("-")[0])) is not None:
                answer.mark = None
                answer.note = f"The answer has changed. An earlier version got {was:g}."
        return len(given.keys() - {answer.key for answer in answers})

    def write_sheet(self, entries: list[Entry]) -> None:
        """Write the marks sheet, unless it is up to date. The one it replaces is kept."""
        pairs = [(answer, entry) for entry in entries for answer in entry.written]
        pairs.sort(key=lambda pair: pair[0].key[:4])
        # A blank answer's 0 is shown in the note, so that a marker's own mark is never at odds.
        shown = {a.key: self._marks.get(a.key, _UNMARKED) for a, _ in pairs}
        path = self._store.out / SHEET
        if not pairs or (path.exists() and self._files.get(SHEET) == shown):
            return
        if path.exists():
            old = path.read_bytes()
            write_bytes(
                self._store.out / FOLDER / "replaced" / f"{digest(old.hex())[:8]}.xlsx", old
            )
        rows = [
            [
                f"{answer.key[1:4]}. {answer.question.title}",
                entry.student,
                answer.text,
                shown[answer.key].points,
                answer.question.points,
                answer.comment,
                answer.question.rubric,
                answer.note or ("" if answer.text else "Not answered: 0 unless you give a mark."),
                answer.key,
            ]
            for answer, entry in pairs
        ]
        write_bytes(path, spreadsheets.to_xlsx("marks", _COLUMNS, rows, ["mark", "comment"]))
        self._files[SHEET] = shown
        self._save()
