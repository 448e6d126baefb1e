"""Run a submission's cells in this process, a statement at a time, so that a fault costs little."""

import ast
import linecache
import sys
from dataclasses import dataclass, field
from types import CodeType, ModuleType

from tabcourse.checks.probes import summarize
from tabcourse.checks.statements import assigned
from tabcourse.grading.rerun import stand_ins
from tabcourse.grading.rerun.progress import Progress

# Errors that say more about the grader's machine than about the student's work.
_FOREIGN = (ModuleNotFoundError, OSError, MemoryError)


@dataclass
class _Cell:
    name: str
    text: str
    statements: dict[str, CodeType] = field(default_factory=dict)  # by a name for messages
    defines: set[str] = field(default_factory=set)
    has_blank: bool = False
    fault: str = ""  # why it can't be compiled
    started: bool = False


def _compile(name: str, text: str) -> _Cell:
    cell, file = _Cell(name, text), f"<{name}>"
    try:
        python = stand_ins.to_python(text)
        lines = python.splitlines(keepends=True)
        # TensorFlow reads the source of the functions that it traces.
        linecache.cache[file] = (len(python), None, lines, file)
        for node in ast.parse(python, file).body:
            code = compile(ast.Module([node], []), file, "exec", dont_inherit=True)
            start = lines[node.lineno - 1][node.col_offset :].strip()[:60]
            place = f"{name}, statement {len(cell.statements) + 1} (`{start}`)"
            cell.statements[place] = code
            cell.defines |= assigned(node)
            cell.has_blank |= any(getattr(part, "value", None) is ... for part in ast.walk(node))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return _Cell(name, text, fault=summarize(error).replace(f"{file}, ", ""))
    return cell


class Session:
    """The variables of one notebook, and the cells that make them."""

    def __init__(
        self, code: dict[str, str], sheet_code: list[str], answers: set[str], progress: Progress
    ) -> None:
        """`code` is by cell number, and `answers` names the variables that the tasks ask for."""
        sys.modules["__main__"] = main = ModuleType("__main__")
        self.variables = vars(main)
        stand_ins.install(self.variables)
        self._progress, self._answers = progress, answers
        self._cells = [_compile(f"Cell {place}", text) for place, text in code.items()]
        sheet = [_compile(f"The sheet's code cell {n}", t) for n, t in enumerate(sheet_code, 1)]
        self._untouched = {cell.text for cell in sheet if cell.has_blank}
        self._spare = [c for c in sheet if not c.has_blank and c.text not in code.values()]

    def run(self) -> None:
        for cell in self._cells:
            if not cell.started:
                self._run_cell(cell)

    def _run_cell(self, cell: _Cell) -> bool:
        """Run every statement, whatever happens to the ones before. True if none failed."""
        cell.started = True
        if cell.fault:
            self._progress.send(note=f"{cell.name} couldn't be run. {cell.fault}")
        before = dict(self.variables) if cell.text in self._untouched else {}
        worked = [self._run_statement(place, code) for place, code in cell.statements.items()]
        # A student who filled in a copy of a cell may have left the blank one further down.
        for name, value in before.items():
            if name in self._answers or self.variables.get(name) is ...:
                self.variables[name] = value
        return all(worked)

    def _run_statement(self, place: str, code: CodeType) -> bool:
        while True:
            try:
                self._progress.run(place, lambda: exec(code, self.variables))
            except BaseException as error:
                if isinstance(error, NameError) and self._define(error.name):
                    continue
                note = f"{place} raised {summarize(error)}"
                self._progress.send(note=note, foreign=isinstance(error, _FOREIGN))
                return False
            return True

    def _define(self, name: str | None) -> bool:
        """Run a cell that defines `name` and was moved down or deleted. False if there is none."""
        cells = sorted(self._cells + self._spare, key=lambda cell: cell.has_blank)
        cell = next((c for c in cells if name in c.defines and not c.started), None)
        if cell is None:
            return False
        self._progress.send(note=f"{cell.name} was run out of turn, to define `{name}`.")
        if not self._run_cell(cell) and name in self.variables:
            cell.started = False  # perhaps it was too early for the rest of it
        return True
