"""Time `tabcourse grade` against nbgrader, or on classes of two sizes.

    python benchmarks/grading.py versus PATH/TO/nbgrader [--sheet 04] [--count 30]
    python benchmarks/grading.py scaling [--sheet 01] [--count 30]

Prints a Markdown table. docs/grading.md describes the method. Install nbgrader in an environment
of its own: its notebooks still run on this one's Python.
"""

import argparse
import csv
import json
import os
import re
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from tabcourse.authoring.course import Course
from tabcourse.grading import samples
from tabcourse.grading.catalogue import Catalogue, Exercise
from tabcourse.grading.notebooks import Cell, to_bytes
from tabcourse.grading.rerun.starter import SETTINGS

COURSE = Course(Path(__file__).parents[1])
CORES = len(os.sched_getaffinity(0))

Measured = tuple[float, float, float, int]  # as `timed` gives, and how many got full marks


def submissions(exercise: Exercise, count: int) -> dict[str, list[Cell]]:
    """Complete answers, each with a seed of its own, so that no two share a run."""
    solved = samples.attempt(exercise)
    return {
        f"s{seed:03}": [
            Cell(c.is_code, c.text.replace("SEED = 0", f"SEED = {seed}")) for c in solved
        ]
        for seed in range(count)
    }


def memory_mb(process: psutil.Process) -> float:
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total / 2**20


def timed(
    commands: list[tuple[list[str | Path], Path]],
    environment: dict[str, str] | None = None,
    watch_memory: bool = False,
) -> tuple[float, float, float]:
    """Run the commands at once. Gives wall seconds, processor seconds and peak memory in MB."""
    began, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    running = []
    for command, folder in commands:
        with (folder / "log").open("w") as log:
            options = {"cwd": folder, "env": environment, "stdout": log, "stderr": log}
            running.append(psutil.Popen(command, **options))
    while watch_memory and running[0].poll() is None:
        peak = max(peak, memory_mb(running[0]))
        time.sleep(0.2)
    for process, (_, folder) in zip(running, commands, strict=True):
        if process.wait():
            sys.exit((folder / "log").read_text())
    return time.perf_counter() - began, sum(os.times()[2:4]) - used, peak


def tabcourse(exercise: Exercise, count: int, folder: Path, watch_memory: bool = False) -> Measured:
    (folder / "in").mkdir(parents=True)
    for student, notebook in submissions(exercise, count).items():
        (folder / "in" / f"{student}.ipynb").write_bytes(to_bytes(notebook))
    program = Path(sys.executable).with_name("tabcourse")
    command = [program, "grade", "in", "--out", "out", "--course", COURSE.root]
    measured = timed([(command, folder)], watch_memory=watch_memory)
    with (folder / "out" / "gradebook.csv").open() as file:
        full = sum(row["auto_score"] == row["auto_max"] for row in csv.DictReader(file))
    return *measured, full


def for_nbgrader(exercise: Exercise, cells: list[Cell]) -> nbformat.NotebookNode:
    """The same cells, with each check as a test that raises unless it passes."""
    cells = [cell for cell in cells if cell.text != "sheet.summary()"]
    notebook = nbformat.reads(to_bytes(cells).decode(), 4)
    points = {f"sheet.check({task.number})": task.points for task in exercise.tasks}
    for index, cell in enumerate(notebook.cells):
        cell.source = re.sub(r"(BEGIN|END) SOLUTION", "", cell.source)
        if cell.source in points:
            test = {"grade": True, "grade_id": f"c{index}", "points": points[cell.source]}
            cell.metadata.nbgrader = test | {"locked": True, "solution": False, "schema_version": 3}
    return notebook


def nbgrader(
    program: Path, exercise: Exercise, count: int, folder: Path, processes: int
) -> Measured:
    """nbgrader runs one notebook at a time, so each process gets a course and a share of them."""
    kernel = folder / "jupyter" / "kernels" / "course"
    kernel.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"display_name": "course", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec | {"argv": argv}))
    environment = os.environ | SETTINGS | {"JUPYTER_PATH": str(folder / "jupyter")}
    environment |= {"TABCOURSE_DRAW": "1", "TABCOURSE_EXPECT": "passed"}
    environment["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"  # it calls alembic

    def write(path: Path, cells: list[Cell]) -> None:
        notebook = for_nbgrader(exercise, cells)
        notebook.metadata.kernelspec = spec | {"name": "course"}
        path.mkdir(parents=True)
        nbformat.write(notebook, path / "sheet.ipynb")

    courses = [folder / f"course{n}" for n in range(processes)]
    for index, (student, cells) in enumerate(submissions(exercise, count).items()):
        write(courses[index % processes] / "submitted" / student / "sheet", cells)
    for course in courses:
        write(course / "source" / "sheet", samples.attempt(exercise))
    timed([([program, "generate_assignment", "sheet"], c) for c in courses], environment)
    measured = timed([([program, "autograde", "sheet"], c) for c in courses], environment)
    full = 0
    for course in courses:
        with closing(sqlite3.connect(course / "gradebook.db")) as book:
            totals = book.execute("select sum(auto_score) from grade group by notebook_id")
            full += [total for (total,) in totals].count(sum(t.points for t in exercise.tasks))
    return *measured, full


def versus(args: argparse.Namespace, exercise: Exercise, folder: Path) -> None:
    theirs = nbgrader(args.nbgrader.absolute(), exercise, args.count, folder / "a", args.processes)
    ours = tabcourse(exercise, args.count, folder / "b")
    print("| Grader | Wall time (s) | Processor time (s) | Full marks |\n|---|--:|--:|--:|")
    rows = {f"nbgrader, {args.processes} at once": theirs, "tabcourse grade": ours}
    for name, (wall, processor, _, full) in rows.items():
        print(f"| {name} | {wall:.1f} | {processor:.1f} | {full} of {args.count} |")
    print(f"| Ratio | {theirs[0] / ours[0]:.2f} | {theirs[1] / ours[1]:.2f} | |")


def scaling(args: argparse.Namespace, exercise: Exercise, folder: Path) -> None:
    print("| Submissions | Wall time (s) | Processor time (s) | Peak memory (MB) | Full marks |")
    print("|--:|--:|--:|--:|--:|")
    for count in (args.count, 10 * args.count):
        wall, processor, peak, full = tabcourse(exercise, count, folder / str(count), True)
        print(f"| {count} | {wall:.1f} | {processor:.1f} | {peak:.0f} | {full} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(required=True)
    for action, sheet in ((scaling, "01"), (versus, "04")):
        command = commands.add_parser(action.__name__)
        command.set_defaults(action=action)
        command.add_argument("--sheet", default=sheet)
        command.add_argument("--count", type=int, default=30)
    command.add_argument("nbgrader", type=Path, help="the nbgrader program")
    command.add_argument("--processes", type=int, default=CORES, help="of nbgrader, at once")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        args.action(args, Catalogue(COURSE).find(args.sheet), Path(folder))


if __name__ == "__main__":
    main()
