"""Which of a student's files for one sheet counts, and whether that is certain."""

import re
from dataclasses import dataclass

from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.entries import Entry
from tabcourse.grading.intake.inbox import Received
from tabcourse.grading.intake.roster import Person
from tabcourse.grading.intake.senders import Sender
from tabcourse.grading.marking.tasks import Outcome

_BLANK = re.compile(r"(?m)(=|return) \.\.\.$")
_SAME_MOMENT = 60  # seconds: downloading or unpacking gives a folder's files such dates


@dataclass
class Attempt:
    received: Received
    sender: Sender
    sheet: str | None
    is_stray: bool  # the rest of its folder or zip is another sheet
    person: Person | None = None


def _in_time_order(attempts: list[Attempt]) -> list[Attempt]:
    numbered = all(file.sender.attachment for file in attempts)
    return sorted(
        attempts, key=lambda f: (numbered * f.sender.attachment, f.sender.copy, f.received.modified)
    )


def _blanks(file: Received) -> int:
    return sum(len(_BLANK.findall(cell.text)) for cell in file.notebook if cell.is_code)


def _surely_before(earlier: Attempt, later: Attempt) -> bool:
    """Whether `later` is plainly meant to replace `earlier`."""
    one, other = earlier.received, later.received
    if one.notebook == other.notebook:
        return True
    if later.is_stray or (not one.problem and _blanks(other) > _blanks(one)):
        return False
    gap = other.modified - one.modified
    together = one.source == other.source and abs(gap) < _SAME_MOMENT
    if earlier.sender.attachment and later.sender.attachment:
        # Two differently named files in one download were handed in together.
        alike = earlier.sender.title == later.sender.title or later.sender.late
        return earlier.sender.attachment < later.sender.attachment and (alike or not together)
    if earlier.sender.copy < later.sender.copy and gap > -_SAME_MOMENT:
        return True
    return gap > 0 and not together and other.outcome is None


def choose(files: list[Attempt], catalogue: Catalogue) -> Entry:
    """One student's entry for one sheet. A file with a problem counts only if they all have one."""
    attempts = [file for file in files if not file.received.problem]
    attempts = attempts or [f for f in files if f.received.path.endswith(".ipynb")] or files
    *earlier, last = _in_time_order(attempts)
    got = last.received
    exercise = catalogue.exercises.get(last.sheet or "")
    entry = Entry(last.sender.name, exercise, last.sender, last.person, got.path, got.notebook)
    entry.problem, entry.notes = got.problem, list(got.notes)
    if got.outcome:
        entry.outcome, entry.carried_over = Outcome(**got.outcome), True
    if earlier:
        others = ", ".join(file.received.path for file in earlier)
        entry.queries.append(f"The latest of {len(attempts)} attempts counts, not {others}.")
    if last.sender.late:
        entry.notes.append("Canvas marks it as late. No points were taken off for that.")
    faulty = [file for file in files if file.received.problem and not got.problem]
    for other in (file.received for file in faulty[:5]):
        remarks = entry.queries if other.path.endswith((".ipynb", ".zip")) else entry.notes
        remarks.append(f"Also sent {other.path}. {other.notes[0]}")
    damaged = [f for f in faulty if f.received.problem in ("unreadable", "too large")]
    damaged = [f for f in damaged if f.received.path.endswith((".ipynb", ".zip"))]
    rivals = earlier + [f for f in faulty if f in damaged or f.received.source != got.source]
    if unsure := [file.received.path for file in rivals if not _surely_before(file, last)]:
        entry.doubts.append(
            f"Is {got.path} the one to grade, or {' or '.join(unsure)}? Name the other with "
            "--leave-out."
        )
    return entry
