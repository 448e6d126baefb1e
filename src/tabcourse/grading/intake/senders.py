"""Who handed in a file, going by its path."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"((?P<attachment>[1-9]\d*)_(?P<title>.+)|(link|text)\.html)"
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
    r"(?<![^\W_])(final|late|new|copy( of|\d*)|resub(mit(ted)?|mission)?"
    r"|revised|updated|corrected|fixed"
    r"|(v|version|attempt|hw|homework|sheet|exercise|assignment|lab|week)[ _-]?\d+([_-]\d\b)?"
    r"|20\d\d([ _.-]\d\d){2})(?![^\W_])",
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
    title: str = ""  # the name that the student gave a file which Canvas then renamed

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
            return self.key
        return "/".join(filter(None, (self.folder, " ".join(words(self.bare_name)) or self.name)))

    @property
    def may_be_a_team(self) -> bool:
        """Moodle names a group's folder just as a person's, with the group's number."""
        return self.system == "moodle" and bool(_TEAM.search(self.name))


def _personal(part: str, sheet_names: list[str]) -> str:
    """A file's or folder's name without the sheet's. Empty if anyone might have chosen it."""
    name = _COPY.sub("", re.sub(r"(?i)(\.(ipynb|zip|pdf|py|html|docx|txt|json))+$", "", part))
    for sheet_name in sheet_names:
        name = re.sub(
            rf"(?i)[ _-]*(copy.of.)?{sheet_name.replace('-', '.')}([ _-]*(copy)?\d\d?$)?[ _-]*",
            " ",
            name,
        )
    generic = _GENERIC.fullmatch(re.sub("[_-]", " ", name))
    return "" if generic else name.strip()


def _is_from_canvas(name: str, user: str, upload: str | None) -> bool:
    """Canvas writes names in lower case, and counts uploads in thousands. People write dates."""
    numbers = f"{user}_{upload}"
    is_date = re.fullmatch(r"\d+_20[2-4]\d|20[2-4]\d(_[01]\d[0-3]\d|[01]\d[0-3]\d_\d{,6})", numbers)
    return name == name.lower() and int(upload or 100) >= 100 and not is_date


def identify(path: PurePosixPath, sheet_names: list[str], source: str = "") -> Sender:
    """`sheet_names` are such as "01-data-splits-baselines", which anyone might use.

    If the path names no one, the name of the folder or zip that it came from tells senders apart.
    """
    copy = int(found[1]) if (found := _COPY.search(path.stem)) else 0
    for part in path.parts:
        if found := _MOODLE.fullmatch(part):
            return Sender(found["name"], "moodle", found["id"], copy=copy)
        found = _CANVAS.fullmatch(part)
        named = found and PurePosixPath(part).suffix and _personal(found["name"], sheet_names)
        if found and named and _is_from_canvas(found["name"], found["id"], found["attachment"]):
            attachment, late = int(found["attachment"] or 0), bool(found["late"])
            title = re.sub(r"-\d+(?=\.)", "", found["title"] or "")  # Canvas numbers repeats
            return Sender(found["name"], "canvas", found["id"], "", attachment, copy, late, title)
    names = [name for part in path.parts if (name := _personal(part, sheet_names))]
    *folders, name = names or [
        _personal(source, sheet_names),
        (path.parent / _COPY.sub("", path.stem)).as_posix(),
    ]
    return Sender(name, folder="/".join(folders), copy=copy)
