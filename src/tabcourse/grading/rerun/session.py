"""Run a submission's cells in this process, a statement at a time, so that a fault costs little."""

import __future__

import ast
import linecache
import re
import sys
from dataclasses import dataclass, field
from types import ModuleType

from tabcourse.checks import statements
from tabcourse.checks.failures import Failures
from tabcourse.checks.probes import summarize
from tabcourse.grading.rerun import stand_ins
from tabcourse.grading.rerun.progress import Interrupted, Progress

# Errors that say more about the grader's machine than about the student's work.
_FOREIGN = (ImportError, OSError, MemoryError, EOFError, Interrupted)
# What Colab's Python and IPython accept, and the grader's may not.
_NEWER_SYNTAX = re.compile(r"""(?i:\b(rf|fr?)["'])|\bawait |^type |^(def|class) \w+\[""")
_F_STRING = re.compile(
    r"""\b([fF])(["'])((?:(?!\2)[^{\\\n]|\\.|\{\{|\{(?:[^{}]|\{[^{}]*\})*\})+)\2"""
)


@dataclass
class _Cell:
    name: str
    text: str
    statements: dict[str, ast.stmt] = field(default_factory=dict)  # by a name for messages
    defines: set[str] = field(default_factory=set)
    has_blank: bool = False
    fault: BaseException | None = None  # why it can't be compiled
    started: bool = False

    @property
    def meaning(self) -> tuple[str, ...]:
        """Equal for cells that differ only in comments and layout."""
        return tuple(map(ast.dump, self.statements.values()))


def _parse(python: str, file: str) -> tuple[str, list[ast.stmt]]:
    try:
        return python, ast.parse(python, file).body
    except SyntaxError:
        # Python 3.12 allows f"{row["wage"]}". In triple quotes, 3.11 does too.
        python = _F_STRING.sub(r"\1\2\2\2\3\2\2\2", python)
        return python, ast.parse(python, file).body


def _compile(name: str, text: str) -> _Cell:
    cell, file = _Cell(name, text), f"<{name}>"
    try:
        python, body = _parse(statements.to_python(text), file)
        stand_ins.require_known_cell_magic(text)
        lines = python.splitlines(keepends=True)
        # TensorFlow reads the source of the functions that it traces.
        linecache.cache[file] = (len(python), None, lines, file)
        for count, node in enumerate(body, start=1):
            start = lines[node.lineno - 1][node.col_offset :].strip()[:60]
            cell.statements[f"{name}, statement {count} (`{start}`)"] = node
            cell.defines |= statements.assigned(node)
            cell.has_blank |= any(getattr(part, "value", None) is ... for part in ast.walk(node))
    except (SyntaxError, ValueError, RecursionError, MemoryError, OSError) as error:
        return _Cell(name, text, fault=error)
    return cell


def _is_foreign(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        return "await" in error.msg or bool(_NEWER_SYNTAX.search(error.text or error.msg))
    if isinstance(error, NameError):
        return bool(re.fullmatch(r"_+\d*|In|Out", error.name or ""))  # IPython's history
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        return error.obj.__name__ in sys.stdlib_module_names  # Colab's Python may be newer
    return isinstance(error, _FOREIGN) or "OOM when allocating" in str(error)


class Session:
    """The variables of one notebook, and the cells that make them."""

    def __init__(
        self, code: dict[str, str], sheet_code: list[str], answers: set[str], progress: Progress
    ) -> None:
        """`code` is by cell number, and `answers` names the variables that the tasks ask for."""
        sys.modules["__main__"] = main = ModuleType("__main__")
        self.variables, self.failures = vars(main), Failures()
        self._progress, self._answers, self._hindrance = progress, answers, ""
        self._flags = 0  # a `from __future__` import holds for the rest of a notebook
        self._cells = [_compile(f"Cell {place}", text) for place, text in code.items()]
        sheet = [_compile(f"The sheet's code cell {n}", t) for n, t in enumerate(sheet_code, 1)]
        self._untouched = {cell.meaning for cell in sheet if cell.has_blank}
        self._spare = [c for c in sheet if not c.has_blank and c.text not in code.values()]

    def run(self) -> None:
        for cell in self._cells:
            if not cell.started:
                self._run_cell(cell)
        if self._hindrance:  # what couldn't be run may have been meant to define these
            missing = self._answers - {*self.variables, *self.failures}
            self.failures.record([(missing, self._hindrance)])

    def _report(self, what: str, error: BaseException) -> str:
        message = re.sub(r"<Cell \d+>, ", "", summarize(error))
        if not isinstance(error, Interrupted):  # the grader notes those itself
            self._progress.send(note=f"{what} {message}", doubt=_is_foreign(error))
        self._hindrance = message if _is_foreign(error) else self._hindrance
        return message

    def _run_cell(self, cell: _Cell) -> bool:
        """Run every statement, whatever happens to the ones before. True if none failed."""
        cell.started = True
        before = dict(self.variables) if cell.has_blank else {}
        ran: list[tuple[set[str], str]] = []
        unset: dict[str, str] = {}
        if cell.fault:
            message = self._report(f"{cell.name} couldn't be run.", cell.fault)
            ran.append((statements.seemingly_assigned(cell.text), message))
        for place, node in cell.statements.items():
            # What is worked out from a variable that an error left unset is no newer than it is.
            inherited = [unset.get(name, "") for name in statements.used(node)]
            error = self._run_statement(place, node, cell) or max(inherited, default="")
            ran.append((statements.assigned(node), error))
            unset |= dict.fromkeys(ran[-1][0], error)
        # A student who filled in a copy of a cell may have left the blank one further down.
        erased = {name for name in before if self.variables.get(name) is ...}
        if cell.meaning in self._untouched:
            erased |= self._answers & before.keys()
        self.variables.update({name: before[name] for name in erased})
        self.failures.record([(names - erased, error) for names, error in ran])
        return not any(error for _, error in ran)

    def _run_statement(self, place: str, node: ast.stmt, cell: _Cell) -> str:
        """Gives the error that stopped it, if any."""
        code = compile(ast.Module([node], []), f"<{cell.name}>", "exec", self._flags, True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        while True:
            try:
                self._progress.run(place, lambda: exec(code, self.variables))
            except BaseException as error:
                if isinstance(error, NameError) and self._define(error.name):
                    continue
                return self._report(f"{place} raised", error)
            return ""

    def _define(self, name: str | None) -> bool:
        """Run a cell that defines `name` and was moved down or deleted. False if there is none."""
        cells = sorted(self._cells + self._spare, key=lambda cell: cell.has_blank)
        cell = next((c for c in cells if name in c.defines and not c.started), None)
        if cell is None:
            return False
        self._progress.send(
            note=f"{cell.name} was run out of turn, to define `{name}`.", doubt=True
        )
        if not self._run_cell(cell) and name in self.variables:
            cell.started = False  # perhaps it was too early for the rest of it
        return True
