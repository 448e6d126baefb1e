"""The class list: a Canvas gradebook export, a Moodle grading worksheet, or a list of names."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tabcourse.data.cells import read_cells
from tabcourse.errors import CourseError
from tabcourse.grading.intake.senders import Sender

_HEADINGS = {
    "name": ["student", "fullname", "studentname", "name"],
    "first": ["firstname", "givenname", "forename", "first"],
    "last": ["lastname", "surname", "familyname", "last"],
    "id": ["id", "studentid", "idnumber", "studentnumber"],
    "login": ["sisloginid", "username", "login"],
    "email": ["emailaddress", "email"],
    "sis_id": ["sisuserid"],
    "section": ["section"],
    "participant": ["identifier"],
}
_NOT_STUDENTS = {"", "pointspossible", "studenttest", "teststudent"}  # rows that Canvas adds


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    id: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    login: str = ""
    email: str = ""
    sis_id: str = ""
    section: str = ""


def words(text: str) -> list[str]:
    """The words of a name or heading, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _whole(number: str) -> str:
    """A number as it was before a spreadsheet made it 1.0, 1,234 or 1.2e3."""
    if re.fullmatch(r"\d{1,3}([,. ]\d{3})+", number):
        return re.sub(r"\D", "", number)
    if re.fullmatch(r"\d+([.,]0+|([.,]\d+)?[eE]\+?\d\d?)", number):
        return f"{float(number.replace(',', '.')):.0f}"
    return number


def _person(row: int, cells: dict[str, str]) -> Person:
    parts = [cells.get("first", ""), cells.get("last", "")]
    if "name" in cells and any(part in cells for part in ("first", "last")):
        whole = set(words(cells["name"]))  # "Name" beside "First name" holds only the surname
        parts = [part for part in parts if not set(words(part)) <= whole]
    name = " ".join(filter(None, [*parts[:1], cells.get("name"), *parts[1:]]))
    number = _whole(cells.get("id", ""))
    participant = re.search(r"\d+$", cells.get("participant", ""))
    return Person(
        row,
        name or cells.get("login") or cells.get("email") or number,
        id=number,
        canvas_id=number if "section" in cells and "sis_id" in cells else "",
        moodle_id=participant[0] if participant else "",
        **{field: cells.get(field, "") for field in ("login", "email", "sis_id", "section")},
    )


def read(path: Path) -> list[Person]:
    table = read_cells(path).table
    found = {"".join(words(heading)): heading for heading in table.columns}
    columns = {
        field: found[known[0]]
        for field, headings in _HEADINGS.items()
        if (known := [heading for heading in headings if heading in found])
    }
    if not columns.keys() & {"name", "last", "login", "email"}:
        raise CourseError(
            f"{path.name} has no column of students' names among: {', '.join(table.columns)}. "
            "Head one column 'Name', or two 'First name' and 'Last name'."
        )
    people = [
        _person(row, {field: cells[heading] for field, heading in columns.items()})
        for row, cells in table.iterrows()
    ]
    people = [person for person in people if "".join(words(person.name)) not in _NOT_STUDENTS]
    if not people:
        raise CourseError(f"{path.name} lists no students.")
    return people


def _spellings(person: Person) -> set[str]:
    """How a file might name someone. Canvas runs the surname into the given name."""
    parts = words(person.name)
    turned = {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}
    others = (person.id, person.login, person.sis_id, person.email, person.email.partition("@")[0])
    return (turned | {"".join(words(other)) for other in others}) - {""}


class Roster:
    def __init__(self, people: list[Person]) -> None:
        self.people = people
        self._known: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in people:
            numbers = {("canvas", person.canvas_id), ("moodle", person.moodle_id)}
            for label in numbers | {("", spelling) for spelling in _spellings(person)}:
                self._known[label].append(person)

    def find(self, sender: Sender) -> Person | None:
        """The one person whom a file could be from, or None if it could be no one or several."""
        labels = [(sender.system, sender.id)] * bool(sender.id)
        labels += [("", "".join(words(n))) for n in (sender.name, *sender.folder.split("/")[::-1])]
        for label in labels:
            fitting = self._known.get(label, [])
            if sender.system == "canvas":  # a namesake's grade must not go to another account
                fitting = [person for person in fitting if person.canvas_id in ("", sender.id)]
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        return None
