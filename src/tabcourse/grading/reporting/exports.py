"""The gradebook, and the files that Canvas and Moodle import."""

import io
import zipfile
from typing import Any

from tabcourse.grading.entries import Entry
from tabcourse.grading.intake.roster import Person
from tabcourse.grading.reporting.rendering import as_notebook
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
    return to_csv(rows, for_excel=True)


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


def _zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file, zipfile.ZIP_DEFLATED)
    return content.getvalue() if files else b""


def _canvas_feedback(entries: list[Entry], pages: dict[str, bytes]) -> dict[str, bytes]:
    """Canvas gives feedback the name of the file that it answers, so it must be of that kind."""
    files = {}
    for entry in entries:
        if entry.sender and entry.sender.attachment:
            name = f"student_{entry.sender.id}_{entry.sender.attachment}_feedback"
            sent = entry.sender.title.lower()
            if sent.endswith(".ipynb"):
                files[f"{name}.ipynb"] = as_notebook(pages[entry.page])
            elif sent.endswith(".zip"):
                files[f"{name}.zip"] = _zip({"feedback.html": pages[entry.page]})
    return files


def uploads(entries: list[Entry], pages: dict[str, bytes]) -> dict[str, bytes]:
    """The files to import for one sheet's entries, by name. `pages` is their feedback.

    Only final grades go in: an empty one would erase a grade, and a partial one would be too low.
    """
    exercise, most = entries[0].exercise, entries[0].max_score
    assert exercise
    final = [entry for entry in entries if entry.status == "graded"]
    finished = [
        entry for entry in entries if entry.page and entry.status not in ("to mark", "to check")
    ]
    files = {
        "canvas-grades.csv": _canvas(exercise.title, most, final),
        "moodle-grades.csv": _moodle(most, final),
        "canvas-feedback.zip": _zip(_canvas_feedback(finished, pages)),
        "moodle-feedback.zip": _zip(
            {
                f"Participant_{number}_assignsubmission_file_/feedback.html": pages[entry.page]
                for entry in finished
                if (number := entry.lms_id("moodle"))
            }
        ),
    }
    return {f"{exercise.number}-{name}": content for name, content in files.items() if content}
