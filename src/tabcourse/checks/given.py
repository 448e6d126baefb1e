"""What a sheet hands out, made by the sheet's own code and untouched by the student's."""

import ast
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from tabcourse import data
from tabcourse.checks.statements import assigned, used
from tabcourse.data.draws import draw_rows


class Given:
    """`given.train` is the sheet's `train` on one draw of the rows. Checks must not change it.

    A statement runs only when something that it sets is asked for, so no check waits for a figure
    or for TensorFlow.
    """

    def __init__(self, code: list[str], draw: int | None) -> None:
        tables = SimpleNamespace(load=lambda name: draw_rows(data.load_whole(name), draw))
        self._variables: dict[str, Any] = {"data": tables}
        self._waiting: dict[int, tuple[ast.stmt, set[str]]] = {}
        for text in code:
            with suppress(SyntaxError):  # IPython's own syntax, in the set-up cell
                for statement in ast.parse(text).body:
                    if "data" not in (names := assigned(statement)):
                        self._waiting[len(self._waiting)] = statement, names
        self._count = len(self._waiting)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            self._make({name}, before=self._count)
            if name in self._variables:
                return self._variables[name]
        raise AttributeError(f"The sheet hands out nothing called {name!r}.")

    def _make(self, names: set[str], before: int) -> None:
        for place in range(before):
            if place in self._waiting and names & self._waiting[place][1]:
                statement = self._waiting[place][0]
                self._make(used(statement), before=place)
                exec(compile(ast.Module([statement], []), "<the sheet>", "exec"), self._variables)
                del self._waiting[place]
