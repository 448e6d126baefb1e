"""Who handed in a file, going by its path."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"((?P<attachment>[1-9]\d*)_.+|(link|text)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?")
_COPY = re.compile(r" ?\((\d+)\)$")
_GENERIC = re.compile(
    r"(\b(copy of|(untitled|sheet|exercise|homework|hw|assignment|submission|notebook|solution"
    r"|answer|attempt|week|lab|final|version|work|my|download|late|resubmission|old|new|first"
    r"|second|class|file)s? ?\d*|v\d+|\d{4} \d\d \d\d)\b| )+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sender:
    name: str
    system: Literal["canvas", "moodle", ""] = ""
    id: str = ""  # Canvas's number for the user, or Moodle's for the participant
    folder: str = ""  # with no system, the folders that might tell two students apart
    attachment: int = 0  # Canvas's number for the upload, which rises with time
    copy: int = 0  # the 2 of "name (2).ipynb"
    late: bool = False

    @property
    def key(self) -> str:
        """The same for all of one student's files, and from one run to the next."""
        return "/".join(filter(None, (self.system, self.id, self.folder, self.name)))


def _personal(part: str, sheet_names: list[str]) -> str:
    """A file's or folder's name without the sheet's. Empty if anyone might have chosen it."""
    name = _COPY.sub("", re.sub(r"(?i)(\.(ipynb|zip|pdf|py|html|docx|txt|json))+$", "", part))
    for sheet_name in sheet_names:
        name = re.sub(rf"(?i)[ _-]*(copy.of.)?{sheet_name.replace('-', '.')}[ _-]*", " ", name)
    generic = _GENERIC.fullmatch(re.sub("[_-]", " ", name))
    return "" if generic else name.strip()


def identify(path: PurePosixPath, sheet_names: list[str]) -> Sender:
    """`sheet_names` are such as "01-data-splits-baselines", which anyone might use."""
    copy = int(found[1]) if (found := _COPY.search(path.stem)) else 0
    for part in path.parts:
        if found := _MOODLE.fullmatch(part):
            return Sender(found["name"], "moodle", found["id"], copy=copy)
        found = _CANVAS.fullmatch(part)
        if found and PurePosixPath(part).suffix and _personal(found["name"], sheet_names):
            attachment, late = int(found["attachment"] or 0), bool(found["late"])
            return Sender(found["name"], "canvas", found["id"], "", attachment, copy, late)
    names = [name for part in path.parts if (name := _personal(part, sheet_names))]
    *folders, name = names or [(path.parent / _COPY.sub("", path.stem)).as_posix()]
    return Sender(name, folder="/".join(folders), copy=copy)
