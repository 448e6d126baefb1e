"""`tabcourse grade`, from start to finish."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabcourse.authoring.course import Course
from tabcourse.errors import CourseError
from tabcourse.grading import store
from tabcourse.grading.catalogue import Catalogue, Exercise
from tabcourse.grading.entries import Entry
from tabcourse.grading.intake import gathering, roster, uploads
from tabcourse.grading.marking import automatic, marks
from tabcourse.grading.marking.automatic import Settings
from tabcourse.grading.reporting import exports, rendering
from tabcourse.grading.reporting.summaries import summarize
from tabcourse.grading.rerun.sandbox import Unavailable


def _by_sheet(entries: list[Entry]) -> dict[Exercise, list[Entry]]:
    sheets = dict.fromkeys(entry.exercise for entry in entries if entry.exercise)
    return {sheet: [entry for entry in entries if entry.exercise is sheet] for sheet in sheets}


def _overview(entries: list[Entry], ignored: int, spare_marks: int, confined: bool) -> list[str]:
    statuses = Counter(entry.status for entry in entries).most_common()
    lines = [", ".join(f"{count} {status}" for status, count in statuses) + "."]
    if to_mark := sum(entry.to_mark for entry in entries):
        lines.append(
            f"Written answers to mark: {to_mark}. Fill in {marks.SHEET}, then run the same command "
            "again. Until then, those students are left out of the files in upload/."
        )
    if flagged := sum(entry.needs_a_look for entry in entries):
        lines.append(f"Entries that need a look: {flagged}. They come first in the report.")
    if ignored:
        lines.append(f"Files ignored: {ignored}. They come last in the report.")
    if spare_marks:
        lines.append(f"Marks kept for answers that have changed or are absent: {spare_marks}.")
    if not confined:
        lines.append("This run was unconfined: a submission could have altered these results.")
    return lines


def _write(
    out: Path, entries: list[Entry], overview: list[str], ignored: list[tuple[str, str]]
) -> None:
    before = set(out.glob("feedback/*/*.html")) | set(out.glob("upload/[0-9][0-9]-*-*.*"))

    def write(name: str, content: bytes) -> None:
        store.write_bytes(out / name, content)
        before.discard(out / name)

    rendering.name_feedback(entries)
    for entry in (entry for entry in entries if entry.page):
        write(entry.page, rendering.render("feedback", entry=entry))
    sheets = _by_sheet(entries)
    for group in sheets.values():
        for name, content in exports.uploads(group, out).items():
            write(f"upload/{name}", content)
    summaries = [summarize(sheet, group) for sheet, group in sheets.items()]
    write("answers.html", rendering.render("answers", summaries=summaries))
    report = {"entries": entries, "overview": overview, "ignored": ignored}
    write("report.html", rendering.render("report", summaries=summaries, **report))
    write("gradebook.csv", exports.gradebook(entries))
    for outdated in before:
        outdated.unlink()


def _mark(entries: list[Entry], memory: store.Store, settings: Settings) -> int:
    """Mark the tasks of every readable entry, and return the number of notebooks run."""
    sheets = _by_sheet([entry for entry in entries if not entry.problem])
    rerun = 0
    for exercise, group in sheets.items():
        try:
            rerun += automatic.mark(exercise, group, memory, settings)
        except CourseError as error:
            if len(sheets) == 1 or isinstance(error, Unavailable):
                raise
            print(error)  # one stray sheet, whose data is absent, say, mustn't hold up the rest
            for entry in group:
                entry.problem = "not run"
                entry.queries.append(str(error))
        for entry in group:
            marks.attach_answers(entry)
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
) -> list[Entry]:
    """Grade the notebooks in `sources`, write the results in `out`, and print an overview."""
    catalogue = Catalogue(course)
    people = roster.Roster(roster.read(roster_file) if roster_file else [])
    own_files = [out, *marks_files, *([roster_file] if roster_file else [])]
    files = (upload for source in sources for upload in uploads.find(source, own_files))
    entries, ignored = gathering.gather(
        files, catalogue, people, catalogue.find(sheet) if sheet else None
    )
    if not written:
        tasks_only = {found: replace(found, questions=[]) for found in _by_sheet(entries)}
        for entry in entries:
            entry.exercise = entry.exercise and tasks_only[entry.exercise]
    hidden = [course.root, Path.home(), Path.cwd(), *sources, *own_files]
    settings = replace(settings, hidden=hidden)

    with store.opened(out) as memory:
        ledger = marks.Ledger(memory, catalogue, marks_files)
        ledger.merge()  # now, so that a slip in the marks is reported before the long part
        rerun = _mark(entries, memory, settings)
        ledger.merge()  # and again, in case marking went on meanwhile
        spare_marks = ledger.apply(entries)
        ledger.write_sheet(entries)
        overview = _overview(entries, len(ignored), spare_marks, settings.confinement != "none")
        _write(out, entries, overview, ignored)
    print(f"Notebooks run: {rerun}.", *overview, f"Open {out / 'report.html'}", sep="\n")
    return entries
