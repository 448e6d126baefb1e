"""Where a course keeps its notebooks, and how they are read and written."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tabcourse import masters
from tabcourse.errors import CourseError
from tabcourse.files import write_atomically

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, start: Path) -> "Course":
        """The course that `start` lies in."""
        start = start.resolve()
        for folder in (start, *start.parents):
            if (folder / "_toc.yml").is_file():
                return cls(folder)
        raise CourseError(
            f"{start} is not in a course: no _toc.yml is there or above it. "
            "Change to the course's folder, or name it with --course."
        )

    @property
    def chapters(self) -> list[Path]:
        return masters.in_folder(self.root / "notebooks")

    @property
    def solutions(self) -> list[Path]:
        return masters.in_folder(self.root / "solutions")

    @property
    def checks(self) -> Path:
        return self.root / "solutions" / "checks"

    @property
    def work(self) -> Path:
        return self.root / "work"

    def sheet_of(self, solution: Path) -> Path:
        return self.root / "exercises" / solution.name

    def select(self, wanted: list[str]) -> list[Path]:
        """Chapters and solutions by path, or both by number ("04"). Nothing means all."""
        known = self.chapters + self.solutions
        chosen = []
        for name in wanted:
            number = f"{name.zfill(2)}-"
            matches = [p for p in known if p == Path(name).resolve() or p.name.startswith(number)]
            if not matches:
                raise CourseError(
                    f"{name} is not one of the course's notebooks. Give a number such as 04, or "
                    "a path in notebooks/ or solutions/."
                )
            chosen += matches
        return list(dict.fromkeys(chosen)) or known


def label(path: Path) -> str:
    """A notebook's short name for messages, such as notebooks/04-one-neuron.ipynb."""
    return f"{path.parent.name}/{path.name}"


def name_cell(path: Path, notebook: NotebookNode, index: int) -> str:
    """Say where a cell is, in a way that a person can find."""
    first_line = notebook.cells[index].source.strip().partition("\n")[0][:60]
    return f"{label(path)}, cell {index + 1} (it starts {first_line!r})"


def code_cells(notebook: NotebookNode) -> Iterator[NotebookNode]:
    return (cell for cell in notebook.cells if cell.cell_type == "code")


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{label(path)} can't be read as a notebook: {error}") from error


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write(path: Path, notebook: NotebookNode) -> None:
    write_atomically(path, to_bytes(notebook))
