"""Every mark that a person has ever entered, merged from the marks sheet and its copies."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.entries import Entry
from tabcourse.grading.marking import marks_sheet
from tabcourse.grading.marking.marks_sheet import UNMARKED, Mark
from tabcourse.grading.reporting.spreadsheets import stamp_of
from tabcourse.grading.store import FOLDER, Store, digest, write_bytes

_SHEETS_KEPT = 10  # replaced marks sheets, any of which may still be open somewhere


class Ledger:
    """The marks, and what each file said when last read: only a change counts as new."""

    def __init__(self, store: Store, catalogue: Catalogue, others: Sequence[Path]) -> None:
        self._store, self._catalogue, self._others = store, catalogue, others
        stored = store.get("marks") or {"marks": {}, "files": {}}
        self._marks = {key: Mark(*mark) for key, mark in stored["marks"].items()}
        self._files = {
            name: {key: Mark(*mark) for key, mark in rows.items()}
            for name, rows in stored["files"].items()
        }

    def _save(self) -> None:
        self._store.put("marks", {"marks": self._marks, "files": self._files})

    def _name(self, path: Path) -> str:
        """Relative where possible, so that the output folder can be moved."""
        path, out = path.resolve(), self._store.out.resolve()
        name = str(path.relative_to(out) if path.is_relative_to(out) else path)
        # A sheet that stayed open while a run replaced it is compared with its own earlier self.
        replaced = f"{name}@{stamp_of(path)}"
        return replaced if replaced in self._files else name

    def merge(self) -> None:
        """Take in what has been typed since the last time. An emptied mark is kept.

        A file may change only a mark or comment that it has seen. One that was given elsewhere
        may be the later of the two, so a person has to say which stands.
        """
        own = [self._store.out / name for name in (marks_sheet.NAME, "marks.csv")]
        conflicts = []
        for path in (*filter(Path.exists, own), *self._others):
            rows, places = marks_sheet.read(path, self._catalogue)
            before = self._files.get(name := self._name(path), {})
            for key, typed in rows.items():
                seen, now = before.get(key, UNMARKED), self._marks.get(key, UNMARKED)
                typed = typed if typed.points is not None else Mark(seen.points, typed.comment)
                merged = []
                for new, was, current, empty in zip(typed, seen, now, UNMARKED, strict=True):
                    if new != was and current not in (was, new, empty):
                        conflicts.append(
                            f"{places[key]} has {new!r}, but {current!r} was given in another "
                            f"copy of {marks_sheet.NAME}. Put the one that you mean in both files."
                        )
                    merged.append(current if new == was else new)
                if merged != list(now):
                    self._marks[key] = Mark(*merged)  # type: ignore[arg-type]
            self._files[name] = rows
        marks_sheet.refuse(conflicts)
        self._save()

    def apply(self, entries: list[Entry]) -> int:
        """Give the rows their marks, and drop those of settled tasks that no one has marked.

        Returns how many marks fit no current row.
        """
        given = {key: mark.points for key, mark in self._marks.items() if mark.points is not None}
        earlier = {key.rpartition("-")[0]: points for key, points in given.items()}
        listed = {key for rows in self._files.values() for key in rows}
        for entry in entries:
            for label, row in list(entry.by_hand.items()):
                # A row keeps the key that it has had, whatever its student's file is now called.
                row.keys.sort(key=lambda key: (key not in given, key not in listed))
                points, row.comment = self._marks.get(row.keys[0], UNMARKED)
                versions = [earlier[k] for key in row.keys if (k := key[:-9]) in earlier]
                if points is not None:
                    row.mark = points
                elif label.isdecimal() and int(label) not in entry.outcome.having("unsure"):
                    del entry.by_hand[label]
                elif versions:
                    row.mark = None
                    was = f"The answer has changed. An earlier version got {versions[0]:g}."
                    row.note = f"{was} {row.note}".strip()
        return len(given.keys() - {row.keys[0] for e in entries for row in e.by_hand.values()})

    def write_sheet(self, entries: list[Entry]) -> None:
        """Write the marks sheet, unless it is up to date. The one it replaces is kept."""
        rows = [
            (entry, row, self._marks.get(row.keys[0], UNMARKED))
            for entry in entries
            for row in entry.by_hand.values()
        ]
        rows.sort(key=lambda parts: parts[1].keys[0].partition("-")[0])
        shown = {row.keys[0]: mark for _, row, mark in rows}
        path = self._store.out / marks_sheet.NAME
        if not rows or (path.exists() and self._files.get(self._name(path)) == shown):
            return
        if path.exists():
            old = path.read_bytes()
            write_bytes(path.parent / FOLDER / "replaced" / f"{digest(old.hex())[:8]}.xlsx", old)
            if stamp := stamp_of(path):
                self._files[f"{path.name}@{stamp}"] = self._files[self._name(path)]
            for name in [n for n in self._files if n.startswith(f"{path.name}@")][:-_SHEETS_KEPT]:
                del self._files[name]
        write_bytes(path, marks_sheet.to_bytes(rows, stamp=secrets.token_hex(4)))
        self._files[path.name] = shown
        self._save()
