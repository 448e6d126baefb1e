"""What the grader remembers between runs, as JSON files in the output folder."""

import fcntl
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabcourse.errors import CourseError
from tabcourse.files import write_atomically

VERSION = 1
FOLDER = ".grading"
# What a run replaces. A folder that holds any of these, but no store, is someone else's.
_OUTPUTS = ("gradebook.csv", "report.html", "answers.html", "feedback", "upload")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def write_bytes(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise CourseError(
            f"Can't write {path}: {error.strerror}. Close it if it is open, and grade again."
        ) from error


@dataclass(frozen=True)
class Store:
    out: Path

    def get(self, name: str) -> Any:
        """What was put under `name`, or None."""
        path = self.out / FOLDER / f"{name}.json"
        if not path.exists():
            return None
        try:
            stored = json.loads(path.read_bytes())
            version, content = stored["version"], stored["content"]
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"{path} is damaged. Move it away, and grade again.") from error
        if version != VERSION:
            raise CourseError(f"{path} is from another version of tabcourse. Use a new --out.")
        return content

    def put(self, name: str, content: Any) -> None:
        text = json.dumps({"version": VERSION, "content": content}, indent=1)
        write_bytes(self.out / FOLDER / f"{name}.json", text.encode())


@contextmanager
def opened(out: Path) -> Iterator[Store]:
    """The store in `out`, which no other run may use meanwhile."""
    foreign = [name for name in _OUTPUTS if (out / name).exists()]
    if foreign and not (out / FOLDER).is_dir():
        raise CourseError(
            f"{out} already has a {foreign[0]} that grading would replace. Choose another --out."
        )
    try:
        (out / FOLDER).mkdir(parents=True, exist_ok=True)
        lock = (out / FOLDER / "lock").open("w")
    except OSError as error:
        raise CourseError(f"Can't write in {out}: {error.strerror}. Use another --out.") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise CourseError(f"Another run is grading into {out}. Wait for it.") from error
        yield Store(out)
