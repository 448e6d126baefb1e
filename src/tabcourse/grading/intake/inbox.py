"""Every file and roster that an output folder has been given, so that a run only adds to it."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from tabcourse.errors import CourseError
from tabcourse.grading import notebooks
from tabcourse.grading.catalogue import Catalogue, rearrangements
from tabcourse.grading.entries import Problem
from tabcourse.grading.intake import roster, senders, uploads
from tabcourse.grading.intake.roster import Person
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.store import Store, digest

_MEANT_AS_WORK = {".ipynb", ".pdf", ".py", ".html", ".docx", ".zip"}


@dataclass
class Received:
    """One file that was handed in."""

    path: str  # within its source
    source: str = ""  # the folder or zip
    modified: float = 0
    content: str = ""  # a digest
    sheet: str | None = None  # that it is or, if it has a problem, that it was meant to be
    notebook: list[Cell] = field(default_factory=list)
    problem: Problem | None = None
    notes: list[str] = field(default_factory=list)
    former_keys: list[str] = field(default_factory=list)  # under which its marks may be stored
    outcome: dict[str, Any] | None = None  # only if an earlier release graded it and kept no code

    @property
    def name(self) -> str:
        return digest(self.source, self.path, self.content)[:32]


def _open(upload: uploads.Upload, file: Received, catalogue: Catalogue) -> None:
    try:
        if upload.problem:
            raise notebooks.Unreadable(upload.problem)
        notebook, notes = notebooks.parse(upload.content)
    except notebooks.Unreadable as error:
        file.problem, file.notes = "too large" if upload.too_large else "unreadable", [str(error)]
        return
    if not (exercise := catalogue.recognise(notebook)):
        file.problem, file.notes = "not a sheet", ["It is not one of the course's sheets."]
    elif file.sheet not in (None, exercise.number):
        file.problem = "wrong sheet"
        file.notes = [f"It is sheet {exercise.number}, not sheet {file.sheet}."]
    else:
        file.sheet, file.notebook = exercise.number, notebook
        file.notes = notes + rearrangements(exercise, notebook)


def read(
    source: Path, catalogue: Catalogue, only: str | None, own_files: Sequence[Path]
) -> tuple[list[Received], list[tuple[str, str]]]:
    """The work in a folder or zip, and the path of each file that was ignored with the reason."""
    files, ignored = [], []
    for upload in uploads.find(source, own_files):
        content = hashlib.sha256(upload.content).hexdigest()
        file = Received(str(upload.path), str(source.resolve()), upload.modified, content, only)
        _open(upload, file, catalogue)
        is_work = not file.problem or upload.path.suffix.lower() in _MEANT_AS_WORK
        if not upload.ignored and (is_work or sender_of(file, catalogue).system):
            files.append(file)
        else:
            ignored.append((file.path, upload.problem or "Not a notebook."))
    return files, ignored


def sender_of(file: Received, catalogue: Catalogue) -> senders.Sender:
    sheet_names = [exercise.name for exercise in catalogue.exercises.values()]
    source = Path(file.source.removesuffix(f"/{file.path}")).name
    return senders.identify(PurePosixPath(file.path), sheet_names, source)


def _replaces(new: Received, old: Received, paths: set[str]) -> bool:
    """Whether `old` was since corrected in place, or renamed. `paths` are those of its source."""
    if old.outcome is not None:
        return new.path == old.path and (new.sheet == old.sheet or bool(old.problem))
    if new.source != old.source:
        return False
    if new.path != old.path:
        return (new.content, new.modified) == (old.content, old.modified) and old.path not in paths
    is_better = old.problem is not None or (new.sheet == old.sheet and not new.problem)
    return new.content == old.content or (is_better and new.modified >= old.modified)


class Inbox:
    """Nothing is stored until `save`, so a run that fails adds nothing."""

    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._store, self._catalogue = store, catalogue
        stored = store.get("inbox") or {"files": [], "people": [], "left_out": [], "no_written": []}
        self._saved = {name: store.get(f"received/{name}") for name in stored["files"]}
        self._files = [
            Received(**file | {"notebook": [Cell(*cell) for cell in file["notebook"]]})
            for file in self._saved.values()
        ]
        self._left_out = {(path, content) for path, content in stored["left_out"]}
        self.people = [Person(**person) for person in stored["people"]]
        self.no_written = set(stored["no_written"])  # sheets whose questions don't count

    @property
    def left_out(self) -> list[Received]:
        return [file for file in self._files if (file.path, file.content) in self._left_out]

    @property
    def files(self) -> list[Received]:
        """Each file that counts, once, in an order that doesn't depend on when it came."""
        left_out, once = self.left_out, {}
        for file in sorted(self._files, key=lambda f: (f.path, f.modified, f.source, f.content)):
            if file not in left_out:
                twins = [self._key(other) for other in left_out if other.content == file.content]
                counted = replace(file, former_keys=file.former_keys + twins)
                once[self._key(file), file.path, file.content, file.sheet] = counted
        return list(once.values())

    def _key(self, file: Received) -> str:
        return sender_of(file, self._catalogue).key

    def add(self, files: list[Received]) -> None:
        """Take in the files of one source."""
        paths = {file.path for file in files}
        for new in files:
            if new.source.endswith(f"/{new.path}"):  # a file named by itself is wanted after all
                self._left_out = {pair for pair in self._left_out if pair[1] != new.content}
            for old in [old for old in self._files if _replaces(new, old, paths)]:
                self._files.remove(old)
                keys = {*new.former_keys, *old.former_keys, self._key(old)}
                new.former_keys = sorted(keys)
        self._files += files

    def add_roster(self, path: Path, sheets: set[str]) -> None:
        self.people = roster.merged(self.people, roster.read(path), sheets)

    def count_written(self, wanted: bool, named: list[Received]) -> None:
        """Leave the questions out of these files' sheets. Only naming a whole class undoes that."""
        given = {(file.path, file.content) for file in named}
        partial = {file.sheet for file in self.files if (file.path, file.content) not in given}
        sheets = {file.sheet for file in named if file.sheet}
        self.no_written = self.no_written - (sheets - partial) | (set() if wanted else sheets)

    def leave_out(self, names: Iterable[str]) -> None:
        """Each name is a path as the gradebook gives it, or with its folder or zip in front."""
        for name in names:
            full = str(Path(name).resolve())
            found = {
                (file.path, file.content)
                for file in self._files
                if name == file.path or full == f"{file.source}/{file.path}"
            }
            if len(found) != 1:
                raise CourseError(
                    f"--leave-out {name} fits {len(found)} of the files handed in. Give the path "
                    "as the gradebook does, or with its folder or zip in front."
                )
            self._left_out |= found

    def save(self) -> None:
        for file in self._files:
            if digest(fields := asdict(file)) != digest(self._saved.get(file.name)):
                self._store.put(f"received/{file.name}", fields)
        state = {
            "files": [file.name for file in self._files],
            "people": list(map(asdict, self.people)),
            "left_out": sorted(self._left_out),
            "no_written": sorted(self.no_written),
        }
        self._store.put("inbox", state)
