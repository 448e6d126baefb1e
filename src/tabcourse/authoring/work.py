"""A reader's copies of the course, in work/. Nothing that a reader has changed is overwritten."""

import hashlib
import json
from itertools import count
from pathlib import Path

from tabcourse.authoring import exercises
from tabcourse.authoring.course import Course, to_bytes
from tabcourse.files import write_atomically

_RECORD = ".copied.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _write_under_a_free_name(path: Path, content: bytes) -> Path:
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    free = next(name for name in names if not name.exists())
    write_atomically(free, content)
    return free


def prepare(course: Course) -> list[str]:
    """Fill work/, and say what was brought into it from the course's own folders."""
    record = course.work / _RECORD
    # Digests of the clean copies made so far, and of the reader's files that were brought along.
    known = json.loads(record.read_bytes()) if record.exists() else {"clean": [], "brought": []}
    clean = {path: path.read_bytes() for path in (*course.chapters, *course.root.glob("book/*.md"))}
    sheets = {course.sheet_of(path): exercises.generate(path) for path in course.solutions}
    theirs = [
        path
        for path in sorted(course.root.glob("notebooks/*"))
        + sorted(course.root.glob("exercises/*"))
        if path.is_file() and path not in clean and not path.name.startswith(".")
        if path not in sheets or exercises.worked_in(path, sheets[path])
    ]
    clean |= {path: to_bytes(sheet) for path, sheet in sheets.items()}

    def vacated(path: Path) -> Path:
        """Where a file goes in work/. A clean copy that is still as it was made gives way."""
        copy = course.work / path.relative_to(course.root)
        if copy.is_file() and _digest(copy.read_bytes()) in known["clean"]:
            copy.unlink()
        return copy

    notes = []
    for path in theirs:
        if (digest := _digest(path.name.encode() + path.read_bytes())) not in known["brought"]:
            copy = _write_under_a_free_name(vacated(path), path.read_bytes())
            known["brought"].append(digest)
            notes.append(f"Copied your {path.relative_to(course.root)} to {copy}")
    for path, content in clean.items():
        if not (copy := vacated(path)).exists():
            write_atomically(copy, content)
    known["clean"] = sorted({*known["clean"], *map(_digest, clean.values())})
    write_atomically(record, json.dumps(known).encode())
    return notes


def fresh(course: Course, master: Path) -> Path:
    """Put a clean copy of a chapter, or of a solution's sheet, beside any that work/ has."""
    if master in course.solutions:
        path, content = course.sheet_of(master), to_bytes(exercises.generate(master))
    else:
        path, content = master, master.read_bytes()
    return _write_under_a_free_name(course.work / path.relative_to(course.root), content)
