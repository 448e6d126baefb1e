"""Take in a folder that release 0.1 graded. It kept marks and pages, but not the notebooks."""

import csv
import html
import re
from pathlib import Path, PurePosixPath

from tabcourse.errors import CourseError
from tabcourse.grading.intake.inbox import Inbox, Received
from tabcourse.grading.intake.senders import words
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.store import FOLDER, write_bytes

_TASK = re.compile(r"<b>Task (\d+)\. .*?</b> ([a-z ]+)\n(?:<p>(.*?)</p>)?", re.DOTALL)
_ANSWER = re.compile(r'<b>Question ([A-Z])\. .*?<p class="text">(.*?)</p>', re.DOTALL)


def _text(markup: str) -> str:
    return html.unescape(re.sub("</?code>", "`", markup))


def _from_its_page(row: dict[str, str], out: Path, graded_at: float) -> Received:
    page = (out / row["feedback"]).read_text(encoding="utf-8")
    file = Received(row["file"].removeprefix("'"), modified=graded_at, outcome={})
    file.sheet = row["exercise"][:2] or None
    file.notes = list(map(_text, re.findall("<li>(.*?)</li>", page, re.DOTALL)))
    file.notes = [note for note in file.notes if not note.startswith("Canvas marks it as late")]
    # That release took the 2026 of lee_2026_10_15.ipynb for an id, and stored marks under it.
    name = PurePosixPath(file.path).name.partition(f"_{row['id']}_")[0]
    file.former_keys = [f"canvas/{row['id']}/{name}", row["student"]]
    if problem := re.search(r"be graded \(([a-z ]+)\)", page):
        file.problem, file.notes = problem[1], file.notes or [""]  # type: ignore[assignment]
        return file
    tasks = {
        number: (status.replace("not right yet", "failed"), _text(hint))
        for number, status, hint in _TASK.findall(page)
    }
    file.outcome = {"tasks": tasks}
    for letter, text in _ANSWER.findall(page):
        answer = "" if text == "Not answered." else html.unescape(text)
        file.notebook.append(Cell(False, f"**Answer {letter}.**\n\n{answer}"))
    return file


def _is_from_a_roster(row: dict[str, str]) -> bool:
    return not {*words(row["student"]), *words(row["id"])} <= set(words(row["file"]))


def take_in(out: Path, inbox: Inbox) -> None:
    """Add the students of the gradebook in `out`, as they were graded. Keeps a copy of it."""
    gradebook = out / "gradebook.csv"
    write_bytes(copy := out / FOLDER / "replaced" / "gradebook-0.1.csv", gradebook.read_bytes())
    print(f"Changes that you made in {gradebook.name} are not read back. It is kept as {copy}.")
    try:
        with gradebook.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        graded_at = gradebook.stat().st_mtime
        inbox.add([_from_its_page(row, out, graded_at) for row in rows if row["feedback"]])
        inbox.no_written |= {r["exercise"][:2] for r in rows if r["max_score"] == r["auto_max"]}
    except (OSError, KeyError, ValueError) as error:
        raise CourseError(
            f"{gradebook} or a feedback page has been changed or removed ({error}). Rename the "
            "gradebook, and grade again with all of the submissions. No mark is lost."
        ) from error
    if not inbox.people and any(map(_is_from_a_roster, rows)):
        raise CourseError(
            f"{out} was graded with a roster that it didn't keep. Give --roster once."
        )
