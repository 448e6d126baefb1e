"""What a sheet asks and hands out, read from its master notebook and its checks.

An outline holds no answer, so it can travel where the master can't: in the wheel, and into the
grader's sandbox. The wheel's build uses this module, so it imports only the standard library.
"""

import ast
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

_HEADING = re.compile(r"^## Task (\d+)\. (.*) \((\d+) points?\)$", re.MULTILINE)


@dataclass(frozen=True)
class Task:
    number: int
    title: str
    points: int
    # The student's variables that each check reads, by the name of the check's function: task_5,
    # then any such as task_5_earlier, for the task as an earlier release of the sheet set it.
    variables: dict[str, list[str]]

    @property
    def names(self) -> list[str]:
        """The variables that today's sheet asks for."""
        return self.variables[f"task_{self.number}"]

    @property
    def all_names(self) -> set[str]:
        return {name for names in self.variables.values() for name in names}


@dataclass(frozen=True)
class Outline:
    number: str  # such as "04"
    tasks: list[Task]
    given_code: list[str]  # the code cells in which the student has nothing to fill in

    @classmethod
    def of(cls, master: Path) -> "Outline":
        number = master.name[:2]
        parameters: dict[str, list[str]] = {}
        for half in ("judges", "probes"):  # where there is a probe, it names the variables
            parameters |= _parameters(master.parent / "checks" / half / f"sheet_{number}.py")
        tasks, code = [], []
        for cell in json.loads(master.read_bytes())["cells"]:
            text = "".join(cell["source"])
            if cell["cell_type"] == "code":
                code += [text] * ("SOLUTION" not in text)
                continue
            for task, title, points in _HEADING.findall(text):
                own = sorted(name for name in parameters if name.split("_")[1] == task)
                tasks.append(Task(int(task), title, int(points), {n: parameters[n] for n in own}))
        return cls(number, tasks, code)

    @classmethod
    def load(cls, checks: Path, number: str) -> "Outline":
        stored = json.loads((checks / f"{number}.json").read_bytes())
        return cls(number, [Task(**task) for task in stored["tasks"]], stored["given_code"])

    def save(self, checks: Path) -> None:
        (checks / f"{self.number}.json").write_text(json.dumps(asdict(self)), encoding="utf-8")


def _parameters(module: Path) -> dict[str, list[str]]:
    """The parameters after `given` of each function named task_something."""
    return {
        node.name: [parameter.arg for parameter in node.args.args[1:]]
        for node in ast.parse(module.read_bytes() if module.is_file() else "").body
        if isinstance(node, ast.FunctionDef) and node.name.startswith("task_")
    }
