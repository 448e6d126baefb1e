"""From the files handed in to one entry for each student and sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.entries import Entry
from tabcourse.grading.intake.attempts import Attempt, choose
from tabcourse.grading.intake.inbox import Received, sender_of
from tabcourse.grading.intake.roster import Roster


def _sheets_set(sheets: Iterable[str | None]) -> list[str]:
    """The sheets that the class was evidently asked for, unlike one sent by mistake."""
    counts = Counter(sheet for sheet in sheets if sheet)
    return [sheet for sheet, count in counts.items() if 4 * count > max(counts.values())]


def _with_sheets(received: list[Received], catalogue: Catalogue) -> list[Attempt]:
    """A file that can't be read is taken to be meant as the sheet that the others are."""
    overall = _sheets_set(file.sheet for file in received)
    usual = {
        source: _sheets_set(file.sheet for file in received if file.source == source) or overall
        for source in {file.source for file in received}
    }
    files = []
    for file in received:
        others = usual[file.source]
        sheet = file.sheet or (others[0] if len(others) == 1 else None)
        files.append(Attempt(file, sender_of(file, catalogue), sheet, sheet not in others))
    return files


def _identities(files: list[Attempt]) -> list[str]:
    """Late work named lee is by the one statistics/lee, if a zip's top folder made that name."""
    filed = defaultdict(set)
    for file in (file for file in files if file.sender.folder):
        filed[replace(file.sender, folder="").identity].add(
            (file.sender.identity, file.received.source)
        )
    found = []
    for file in files:
        others = {
            who for who, source in filed[file.sender.identity] if source != file.received.source
        }
        found.append(others.pop() if len(others) == 1 else file.sender.identity)
    return found


def _by_student(files: list[Attempt], roster: Roster) -> list[list[Attempt]]:
    """Files are one student's if their paths say so, or if the roster does and no id differs."""
    accounts = defaultdict(set)
    working = {file.sender.key: file.sender for file in files if not file.received.problem}
    for file in files:
        if file.received.problem:  # such as a report beside the sheet, in a student's own folder
            file.sender = working.get(file.sender.folder, file.sender)
        fitting = roster.find(file.sender)
        file.person = fitting[0] if len(fitting) == 1 else None
        if file.sender.system and file.person:
            accounts[file.person, file.sheet].add(file.sender.id)
    groups, identities = defaultdict(list), _identities(files)
    for file, identity in zip(files, identities, strict=True):
        if file.person and len(accounts[file.person, file.sheet]) > 1:
            file.person = None
        groups[file.person or identity].append(file)
    return list(groups.values())


def _entries(files: list[Attempt], catalogue: Catalogue, roster: Roster) -> list[Entry]:
    """One student's entries."""
    sheets = {file.sheet for file in files if file.sheet} or {""}
    groups = ([file for file in files if file.sheet in (sheet, None)] for sheet in sheets)
    entries = [choose(group, catalogue) for group in groups]
    keys = [
        key
        for file in files
        for key in (
            file.sender.key,
            replace(file.sender, folder="").key,
            *file.received.former_keys,
        )
    ]
    for entry in entries:
        assert entry.sender
        entry.student = min((file.sender.name for file in files), key=lambda n: (len(n), n))
        entry.keys = list(dict.fromkeys([entry.sender.key, *keys]))
        if doubt := roster.doubt(entry.sender):
            entry.doubts.append(doubt)
            entry.sender = replace(entry.sender, id="")
        elif roster.people and not entry.person:
            entry.queries.append("The file's name fits no one on the roster, or several people.")
    return entries


def _name(entries: list[Entry]) -> None:
    """Give each student the roster's name, or the file's, and tell namesakes apart."""
    uses = Counter((entry.student, entry.exercise) for entry in entries if entry.sender)
    for entry in entries:
        if entry.person:
            entry.student = entry.person.name
        elif entry.sender and not entry.sender.system and uses[entry.student, entry.exercise] > 1:
            entry.student = entry.sender.key
            entry.queries.append("A file of this name in another folder counts as someone else's.")
    uses = Counter((entry.student, entry.exercise) for entry in entries)
    for entry in (entry for entry in entries if uses[entry.student, entry.exercise] > 1):
        if entry.person:
            entry.student += f" ({entry.person.id or f'roster row {entry.person.row}'})"
        elif entry.sender and entry.sender.id:
            entry.student += f" ({entry.sender.id})"


def _keep_apart(entries: list[Entry]) -> None:
    """No two students share a number in Canvas or Moodle, or a key that marks are stored under."""
    numbers = Counter((e.sender.system, e.sender.id, e.exercise) for e in entries if e.sender)
    for entry in entries:
        sender = entry.sender
        if sender and sender.id and numbers[sender.system, sender.id, entry.exercise] > 1:
            entry.doubts.append(
                f"A file under another name also has the number {sender.id}. Give a --roster that "
                "says whose it is, or rename the files."
            )
    claims = Counter((key, entry.exercise) for entry in entries for key in entry.keys)
    for entry in entries:
        entry.keys[1:] = [key for key in entry.keys[1:] if claims[key, entry.exercise] == 1]


def _missing(entries: list[Entry], sheet: str, catalogue: Catalogue, roster: Roster) -> list[Entry]:
    exercise = catalogue.find(sheet)
    sent = [entry for entry in entries if entry.exercise in (exercise, None)]
    present = {entry.person for entry in sent}
    absent = {p: Entry(p.name, exercise, person=p, problem="missing") for p in roster.people}
    for entry in (entry for entry in sent if not entry.person):
        for person in roster.find(entry.sender) if entry.sender else []:
            absent[person].doubts.append(f"{entry.file} may be theirs.")
    return [entry for person, entry in absent.items() if person not in present]


def gather(received: list[Received], catalogue: Catalogue, roster: Roster) -> list[Entry]:
    students = _by_student(_with_sheets(received, catalogue), roster)
    entries = [entry for files in students for entry in _entries(files, catalogue, roster)]
    expected = _sheets_set(entry.exercise.number for entry in entries if entry.exercise)
    for entry in entries:
        if entry.exercise and entry.exercise.number not in expected:
            entry.queries.append("Few others sent this sheet. Is it the one that you asked for?")
    entries += [e for sheet in expected for e in _missing(entries, sheet, catalogue, roster)]
    _name(entries)
    _keep_apart(entries)
    entries.sort(key=lambda e: (e.exercise.name if e.exercise else "~", e.student.casefold()))
    return entries
