"""Who handed in a file, going by its path."""

import re
import unicodedata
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
_REVISION = re.compile(
    r"(?<![^\W_])(final|late|new|copy\d*|resub(mit(ted)?|mission)?|revised|updated|corrected|fixed"
    r"|(v|version|attempt|hw|homework|sheet|exercise|assignment|lab|week)[ _-]?\d+"
    r"|20\d\d([_.-]?\d\d){2})(?![^\W_])",
    re.IGNORECASE,
)
_TEAM = re.compile(
    r"(?i)team|group|gruppe|grupo|groep|[eé]quip[eo]|\d|&| and |^(?!Participant$)[a-z]+$"
)


def words(text: str) -> list[str]:
    """The words of a name or heading, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def squashed(text: str) -> str:
    return "".join(words(text))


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
        """What marks are stored under."""
        return "/".join(filter(None, (self.system, self.id, self.folder, self.name)))

    @property
    def bare_name(self) -> str:
        """The name without what students add to it: "lee" for "lee_final_v2"."""
        return _REVISION.sub("", self.name).strip(" _.-") or self.name

    @property
    def identity(self) -> str:
        """The same for all of one student's files."""
        if self.system:
            return f"{self.system}:{self.id}"
        return "/".join(filter(None, (self.folder, " ".join(words(self.bare_name)) or self.name)))

    @property
    def may_be_a_team(self) -> bool:
        """Moodle names a group's folder just as a person's, with the group's number."""
        return self.system == "moodle" and bool(_TEAM.search(self.name))


def _personal(part: str, sheet_names: list[str]) -> str:
    """A file's or folder's name without the sheet's. Empty if anyone might have chosen it."""
    name = _COPY.sub("", re.sub(r"(?i)(\.(ipynb|zip|pdf|py|html|docx|txt|json))+$", "", part))
    for sheet_name in sheet_names:
        name = re.sub(rf"(?i)[ _-]*(copy.of.)?{sheet_name.replace('-', '.')}[ _-]*", " ", name)
    generic = _GENERIC.fullmatch(re.sub("[_-]", " ", name))
    return "" if generic else name.strip()


def _are_canvas_numbers(user: str, upload: str | None) -> bool:
    """Canvas counts uploads in thousands. People put days, years, times and sheets in names."""
    if upload is None:
        return True
    is_day_and_time = re.fullmatch(r"20\d\d[01]\d[0-3]\d", user) and len(upload) <= 6
    return int(upload) >= 100 and not 2020 <= int(upload) < 2050 and not is_day_and_time


def identify(path: PurePosixPath, sheet_names: list[str]) -> Sender:
    """`sheet_names` are such as "01-data-splits-baselines", which anyone might use."""
    copy = int(found[1]) if (found := _COPY.search(path.stem)) else 0
    for part in path.parts:
        if found := _MOODLE.fullmatch(part):
            return Sender(found["name"], "moodle", found["id"], copy=copy)
        found = _CANVAS.fullmatch(part)
        named = found and PurePosixPath(part).suffix and _personal(found["name"], sheet_names)
        if found and named and _are_canvas_numbers(found["id"], found["attachment"]):
            attachment, late = int(found["attachment"] or 0), bool(found["late"])
            return Sender(found["name"], "canvas", found["id"], "", attachment, copy, late)
    names = [name for part in path.parts if (name := _personal(part, sheet_names))]
    *folders, name = names or [(path.parent / _COPY.sub("", path.stem)).as_posix()]
    return Sender(name, folder="/".join(folders), copy=copy)
