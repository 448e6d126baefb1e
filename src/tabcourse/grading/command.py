"""`tabcourse grade`, from start to finish."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabcourse.authoring.course import Course
from tabcourse.errors import CourseError
from tabcourse.grading import store
from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.entries import Entry, by_sheet
from tabcourse.grading.intake import gathering, inbox, upgrade
from tabcourse.grading.intake.roster import Roster
from tabcourse.grading.marking import automatic, marks_sheet
from tabcourse.grading.marking.automatic import Settings
from tabcourse.grading.marking.ledger import Ledger
from tabcourse.grading.reporting import folder
from tabcourse.grading.rerun.sandbox import Unavailable


def _overview(entries: list[Entry], ignored: int, spare_marks: int, confined: bool) -> list[str]:
    statuses = Counter(entry.status for entry in entries)
    counts = {
        f"Answers to mark: {{}}. Fill in {marks_sheet.NAME}, then run the same command again. "
        "Until then, those students are left out of upload/.": sum(e.to_mark for e in entries),
        "Entries that need a look: {}. They come first in the report.": sum(
            entry.needs_a_look for entry in entries
        ),
        "Files ignored: {}. They come last in the report.": ignored,
        "Marks kept for answers that have changed or are absent: {}.": spare_marks,
        "Entries kept as release 0.1 graded them: {}. Name their files to regrade them.": sum(
            entry.carried_over for entry in entries
        ),
    }
    lines = [", ".join(f"{count} {status}" for status, count in statuses.most_common()) + "."]
    lines += [line.format(count) for line, count in counts.items() if count]
    if not confined:
        lines.append("This run was unconfined: a submission could have altered these results.")
    return lines


def _mark(entries: list[Entry], memory: store.Store, settings: Settings, named: set[str]) -> int:
    """Mark the tasks of every readable entry, and return the number of notebooks run."""
    sheets = by_sheet([entry for entry in entries if not entry.problem and not entry.carried_over])
    rerun = 0
    for exercise, group in sheets.items():
        own = settings if exercise.number in named else replace(settings, draw=None)
        try:
            rerun += automatic.mark(exercise, group, memory, own)
        except CourseError as error:
            has_grades = memory.get(f"trial-{exercise.number}")
            if len(sheets) == 1 or has_grades or isinstance(error, Unavailable):
                raise
            print(error)  # one stray sheet, whose data is absent, say, mustn't hold up the rest
            for entry in group:
                entry.problem = "not run"
                entry.queries.append(str(error))
    for entry in (entry for entry in entries if not entry.problem):
        marks_sheet.attach_rows(entry)
    return rerun


def grade(
    course: Course,
    sources: Sequence[Path],
    out: Path,
    settings: Settings,
    *,
    roster_file: Path | None = None,
    marks_files: Sequence[Path] = (),
    sheet: str | None = None,
    written: bool = True,
    leave_out: Sequence[str] = (),
) -> list[Entry]:
    """Add the notebooks in `sources` to those graded in `out`, and print an overview."""
    catalogue = Catalogue(course)
    only = catalogue.find(sheet).number if sheet else None
    own_files = [out, *marks_files, *([roster_file] if roster_file else [])]
    found = [inbox.read(source, catalogue, only, own_files) for source in sources]
    given = [file for files, _ in found for file in files]
    if not given:
        raise CourseError("No notebooks were found there. Name a folder or a zip that holds some.")
    ignored = [file for _, files in found for file in files]
    named = {file.sheet for file in given if file.sheet}

    with store.opened(out) as memory:
        folder.refuse_to_lose_edits(memory)
        received = inbox.Inbox(memory, catalogue)
        if roster_file:
            received.add_roster(roster_file, named)
        if not received.files and (out / "gradebook.csv").exists():
            upgrade.take_in(out, received)
        for files, _ in found:
            received.add(files)
        received.leave_out(leave_out)
        received.count_written(written, given)
        entries = gathering.gather(received.files, catalogue, Roster(received.people))
        for exercise, group in by_sheet(entries).items():
            if exercise.number in received.no_written:
                tasks_only = replace(exercise, questions=[])
                for entry in group:
                    entry.exercise = tasks_only

        private = {course.root, Path.home(), Path.cwd(), *sources, *own_files}
        private |= {Path(file.source) for file in received.files}
        settings = replace(settings, hidden=sorted(private))

        ledger = Ledger(memory, catalogue, marks_files)
        ledger.merge()  # now, so that a slip in the marks is reported before the long part
        rerun = _mark(entries, memory, settings, named)
        ledger.merge()  # and again, in case marking went on meanwhile
        spare_marks = ledger.apply(entries)
        received.save()
        ledger.write_sheet(entries)
        overview = _overview(entries, len(ignored), spare_marks, settings.confinement != "none")
        if left_out := sorted({file.path for file in received.left_out}):
            overview.append(
                f"Left out: {', '.join(left_out)}. Grade one by itself to take it back."
            )
        folder.write(memory, entries, overview, ignored)
    print(f"Notebooks run: {rerun}.", *overview, f"Open {out / 'report.html'}", sep="\n")
    return entries
