"""Write a run's results into the output folder, overwriting nothing that a person has changed."""

import hashlib

from tabcourse.errors import CourseError
from tabcourse.grading.entries import Entry, by_sheet
from tabcourse.grading.reporting import exports, rendering
from tabcourse.grading.reporting.summaries import summarize
from tabcourse.grading.store import Store, write_bytes


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _written(store: Store) -> dict[str, list[str]]:
    """What runs have written, with the digests that each file may have."""
    if (record := store.get("written")) is not None:
        return record
    # Release 0.1 kept no record, and replaced these.
    found = [*store.out.glob("feedback/*/*.html"), *store.out.glob("upload/[0-9][0-9]-*-*.*")]
    return {path.relative_to(store.out).as_posix(): [_digest(path.read_bytes())] for path in found}


def refuse_to_lose_edits(store: Store) -> None:
    edited = [
        name
        for name, digests in _written(store).items()
        if (store.out / name).is_file() and _digest((store.out / name).read_bytes()) not in digests
    ]
    if edited:
        raise CourseError(
            f"Changed since grading wrote it in {store.out}: {', '.join(edited[:10])}. Grading "
            "again would overwrite that, so nothing was written. Rename the file to keep your "
            "changes, or delete it. Only the marks sheet is read back."
        )


def _files(
    entries: list[Entry], overview: list[str], ignored: list[tuple[str, str]]
) -> dict[str, bytes]:
    rendering.name_feedback(entries)
    files = {e.page: rendering.render("feedback", entry=e) for e in entries if e.page}
    sheets = by_sheet(entries)
    for group in sheets.values():
        files |= {f"upload/{name}": file for name, file in exports.uploads(group, files).items()}
    summaries = [summarize(sheet, group) for sheet, group in sheets.items()]
    report = {"entries": entries, "overview": overview, "ignored": ignored}
    return files | {
        "answers.html": rendering.render("answers", summaries=summaries),
        "report.html": rendering.render("report", summaries=summaries, **report),
        "gradebook.csv": exports.gradebook(entries),
    }


def write(
    store: Store, entries: list[Entry], overview: list[str], ignored: list[tuple[str, str]]
) -> None:
    files = _files(entries, overview, ignored)
    refuse_to_lose_edits(store)
    before, after = _written(store), {name: [_digest(file)] for name, file in files.items()}
    # If this is interrupted, a file may be in either state.
    store.put("written", {n: before.get(n, []) + after.get(n, []) for n in before | after})
    for name, content in files.items():
        if before.get(name) != after[name] or not (store.out / name).exists():
            write_bytes(store.out / name, content)
    for name in before.keys() - after.keys():
        (store.out / name).unlink(missing_ok=True)
    store.put("written", after)
