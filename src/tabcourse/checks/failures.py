"""Which of a notebook's variables came from a cell that raised, so that a check can say so."""

import ast
import traceback
from collections.abc import Iterable
from typing import Any, NamedTuple

from tabcourse.checks import statements
from tabcourse.checks.probes import summarize

_CELL_FRAMES = ("<module>", "<cell line")  # how IPython and Colab name a cell in a traceback


class Failure(NamedTuple):
    unset: bool = False  # the error kept the variable from being set, so any value is an older one
    error: str = ""


class Failures(dict[str, Failure]):
    def record(self, cell: list[tuple[set[str], str]]) -> None:
        """Each statement of a cell is the names that it sets, and any error that stopped it."""
        first = next((error for _, error in cell if error), "")
        self.update({name: Failure(bool(error), first) for names, error in cell for name in names})

    def worst(self, names: Iterable[str]) -> Failure:
        return max([Failure(), *(self[name] for name in names if name in self)])

    def after_cell(self, result: Any) -> None:
        """What IPython calls when a cell has run."""
        text, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
        if text.lstrip().startswith("%%capture"):
            return  # it hides any error, and IPython has already reported the cell inside it
        message, line = "", float("inf")
        if error:
            frames = traceback.extract_tb(error.__traceback__)
            message = summarize(error)
            line = next((f.lineno or 0 for f in frames if f.name.startswith(_CELL_FRAMES)), 0)
        try:
            cell = [
                (statements.assigned(node), message * ((node.end_lineno or 0) >= line))
                for node in ast.parse(statements.to_python(text)).body
            ]
        except SyntaxError:
            cell = [(statements.seemingly_assigned(text), message)]
        self.record(cell)
