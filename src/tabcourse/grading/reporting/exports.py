"""The gradebook, and the files that Canvas and Moodle import."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tabcourse.grading.entries import Entry
from tabcourse.grading.intake.roster import Person
from tabcourse.grading.reporting.spreadsheets import to_csv

_GRADEBOOK = ("status", "score", "max_score", "auto_score", "auto_max", "to_mark", "file")
_UNKNOWN = Person(0, "")


def gradebook(entries: list[Entry]) -> bytes:
    rows: list[list[Any]] = [["student", "exercise", *_GRADEBOOK, "id", "feedback", "notes"]]
    for entry in entries:
        number = entry.lms_id("canvas") or entry.lms_id("moodle") or (entry.person or _UNKNOWN).id
        values = [getattr(entry, column) for column in _GRADEBOOK]
        sheet = entry.exercise.name if entry.exercise else ""
        rows.append([entry.student, sheet, *values, number, entry.page, " ".join(entry.remarks)])
    return to_csv(rows)


def _canvas(title: str, most: int | None, final: list[Entry]) -> bytes:
    rows: list[list[Any]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["Points Possible", "", "", "", "", most],
    ]
    for entry in final:
        person = entry.person or _UNKNOWN
        ids = [entry.lms_id("canvas"), person.sis_id, person.login]
        rows.append([entry.student, *ids, person.section, entry.score])
    return to_csv(rows)


def _moodle(most: int | None, final: list[Entry]) -> bytes:
    # Moodle refuses a worksheet without the last of these columns.
    grades = ["Grade", "Maximum grade", "Last modified (grade)"]
    rows: list[list[Any]] = [["Identifier", "Full name", "Email address", *grades]]
    for entry in final:
        identifier = f"Participant {number}" if (number := entry.lms_id("moodle")) else ""
        email = (entry.person or _UNKNOWN).email
        rows.append([identifier, entry.student, email, entry.score, most, ""])
    return to_csv(rows)


def _canvas_name(entry: Entry) -> str | None:
    if entry.sender and entry.sender.attachment:
        return f"student_{entry.sender.id}_{entry.sender.attachment}_feedback.html"
    return None


def _moodle_name(entry: Entry) -> str | None:
    number = entry.lms_id("moodle")
    return f"Participant_{number}_assignsubmission_file_/feedback.html" if number else None


def _feedback_zip(entries: list[Entry], out: Path, name: Callable[[Entry], str | None]) -> bytes:
    pages = {path: entry.page for entry in entries if entry.page and (path := name(entry))}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, page in pages.items():
            archive.write(out / page, path)
    return content.getvalue() if pages else b""


def uploads(entries: list[Entry], out: Path) -> dict[str, bytes]:
    """The files to import for one sheet's entries, by name. Their feedback pages must exist.

    Only final grades go in: an empty one would erase a grade, and a partial one would be too low.
    """
    exercise, most = entries[0].exercise, entries[0].max_score
    assert exercise
    final = [entry for entry in entries if entry.status == "graded"]
    finished = [entry for entry in entries if entry.status != "to mark"]
    files = {
        "canvas-grades.csv": _canvas(exercise.title, most, final),
        "moodle-grades.csv": _moodle(most, final),
        "canvas-feedback.zip": _feedback_zip(finished, out, _canvas_name),
        "moodle-feedback.zip": _feedback_zip(finished, out, _moodle_name),
    }
    return {f"{exercise.number}-{name}": content for name, content in files.items() if content}
