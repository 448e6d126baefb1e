"""From the files handed in to one entry for each student and sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tabcourse.errors import CourseError
from tabcourse.grading import notebooks
from tabcourse.grading.catalogue import Catalogue, Exercise, rearrangements
from tabcourse.grading.entries import Entry
from tabcourse.grading.intake import senders
from tabcourse.grading.intake.roster import Roster
from tabcourse.grading.intake.senders import Sender
from tabcourse.grading.intake.uploads import Upload

_MEANT_AS_WORK = {".ipynb", ".pdf", ".py", ".html", ".docx", ".zip"}


@dataclass
class _File:
    sender: Sender
    modified: float
    entry: Entry


def _open(upload: Upload, sender: Sender, catalogue: Catalogue, only: Exercise | None) -> Entry:
    entry = Entry(sender.name, None, sender, file=str(upload.path))
    if upload.problem:
        entry.problem = "too large" if upload.too_large else "unreadable"
        entry.notes = [upload.problem]
        return entry
    try:
        notebook, notes = notebooks.parse(upload.content)
    except notebooks.Unreadable as error:
        entry.problem, entry.notes = "unreadable", [str(error)]
        return entry
    exercise = catalogue.recognise(notebook)
    if not exercise:
        entry.problem, entry.notes = "not a sheet", ["It is not one of the course's sheets."]
    elif only and exercise.number != only.number:
        entry.problem = "wrong sheet"
        entry.notes = [f"It is sheet {exercise.number}, not sheet {only.number}."]
    else:
        entry.exercise, entry.notebook = exercise, notebook
        entry.notes = notes + rearrangements(exercise, notebook)
    return entry


def _by_student(files: list[_File], roster: Roster) -> list[list[_File]]:
    """Files are one student's if their paths say so, or if the roster does and no id differs."""
    accounts = defaultdict(set)
    working = {file.sender.key: file.sender for file in files if file.entry.exercise}
    for file in files:
        if not file.entry.exercise:  # such as a report beside the sheet, in a student's own folder
            file.sender = working.get(file.sender.folder, file.sender)
        file.entry.person = roster.find(file.sender)
        if file.sender.system and file.entry.person:
            accounts[file.entry.person, file.entry.exercise].add(file.sender.key)
    shared = {person for (person, sheet), keys in accounts.items() if sheet and len(keys) > 1}
    groups = defaultdict(list)
    for file in files:
        if file.entry.person in shared:
            file.entry.person = None
        groups[file.entry.person or file.sender.key].append(file)
    return list(groups.values())


def _latest(attempts: list[_File]) -> Entry:
    numbered = all(file.sender.attachment for file in attempts)
    *earlier, last = sorted(
        attempts,
        key=lambda f: (numbered * f.sender.attachment, f.sender.copy, f.modified, f.entry.file),
    )
    if earlier:
        others = ", ".join(file.entry.file for file in earlier)
        last.entry.queries.append(f"The latest of {len(attempts)} attempts counts, not {others}.")
    if last.sender.late:
        last.entry.notes.append("Canvas marks it as late. No points were taken off for that.")
    return last.entry


def _entries(files: list[_File]) -> list[Entry]:
    """One student's entries. A file that can't be graded gets its own only if none can be."""
    by_sheet = defaultdict(list)
    for file in files:
        by_sheet[file.entry.exercise].append(file)
    faulty = by_sheet.pop(None, [])
    if not by_sheet:
        return [_latest([f for f in faulty if f.entry.file.endswith(".ipynb")] or faulty)]
    entries = [_latest(attempts) for attempts in by_sheet.values()]
    for entry in entries:
        for other in (file.entry for file in faulty[:5]):
            remarks = entry.queries if other.file.endswith((".ipynb", ".zip")) else entry.notes
            remarks.append(f"Also sent {other.file}. {other.notes[0]}")
    return entries


def _name(entries: list[Entry]) -> None:
    """Give each student the roster's name, or the file's, and tell namesakes apart."""
    uses = Counter((entry.student, entry.exercise) for entry in entries if entry.sender)
    for entry in entries:
        if entry.sender and uses[entry.student, entry.exercise] == 1:
            # So that marks follow a student from a zip to the same files in a folder.
            entry.sender = replace(entry.sender, folder="")
        elif entry.sender and not entry.sender.system and not entry.person:
            entry.student = entry.sender.key
            entry.queries.append("A file of this name in another folder counts as someone else's.")
        entry.student = entry.person.name if entry.person else entry.student
    uses = Counter((entry.student, entry.exercise) for entry in entries)
    for entry in (entry for entry in entries if uses[entry.student, entry.exercise] > 1):
        if entry.person:
            entry.student += f" ({entry.person.id or f'roster row {entry.person.row}'})"
        elif entry.sender and entry.sender.id:
            entry.student += f" ({entry.sender.id})"


def _sheets_set(entries: list[Entry]) -> list[Exercise]:
    """The sheets that the class was evidently asked for, unlike one sent by mistake."""
    counts = Counter(entry.exercise for entry in entries if entry.exercise)
    return [sheet for sheet, count in counts.items() if 4 * count > max(counts.values())]


def gather(
    uploads: Iterable[Upload], catalogue: Catalogue, roster: Roster, only: Exercise | None
) -> tuple[list[Entry], list[tuple[str, str]]]:
    """The entries, and the path of each file that was ignored with the reason."""
    sheet_names = [exercise.name for exercise in catalogue.exercises.values()]
    files, ignored = [], []
    for upload in uploads:
        sender = senders.identify(upload.path, sheet_names)
        entry = _open(upload, sender, catalogue, only)
        is_work = sender.system or entry.exercise or upload.path.suffix.lower() in _MEANT_AS_WORK
        if upload.ignored or not is_work:
            ignored.append((entry.file, upload.problem or "Not a notebook."))
        else:
            files.append(_File(sender, upload.modified, entry))
    if not files:
        raise CourseError("No notebooks were found there. Name a folder or a zip that holds some.")

    entries = [entry for group in _by_student(files, roster) for entry in _entries(group)]
    expected = [only] if only else _sheets_set(entries)
    for entry in entries:
        if not entry.exercise and len(expected) == 1:
            entry.exercise = expected[0]
        elif entry.exercise and entry.exercise not in expected:
            entry.queries.append("Few others sent this sheet. Is it the one that you asked for?")
        if roster.people and not entry.person:
            entry.queries.append("The file's name fits no one on the roster, or several people.")
    present = {(entry.person, entry.exercise) for entry in entries}
    entries += [
        Entry(person.name, sheet, person=person, problem="missing")
        for sheet in expected
        for person in roster.people
        if not {(person, sheet), (person, None)} & present
    ]
    _name(entries)
    entries.sort(key=lambda e: (e.exercise.name if e.exercise else "~", e.student.casefold()))
    return entries, ignored
