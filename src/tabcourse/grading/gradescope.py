"""An autograder for Gradescope: making the bundle, and what the bundle runs."""

import io
import json
import resource
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tabcourse.authoring.course import Course
from tabcourse.checks.sheets import IN_WHEEL, Sheet
from tabcourse.data import bundled
from tabcourse.errors import CourseError
from tabcourse.grading import notebooks, store
from tabcourse.grading.catalogue import Catalogue, Exercise, recognise
from tabcourse.grading.intake import uploads
from tabcourse.grading.marking import tasks, trial
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.runner import Confinement, running, shelve_downloads, tables_used
from tabcourse.grading.rerun.sandbox import PACKAGE
from tabcourse.outline import Outline

_SCRIPTS = Path(__file__).parent / "scripts"
_SPARE_MB = 300  # beyond the solution's own, for the grader and for a less frugal answer
MOST_SECONDS = 540  # Gradescope stops an autograder after 10 minutes, and gives 0 with no reason
MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


def bundle(course: Course, number: str, out: Path) -> int:
    """Write the zip for one sheet, and give the megabytes of memory that it needs.

    It holds the checks and a secret draw, but no solution.
    """
    catalogue = Catalogue(course)
    exercise = catalogue.find(number)
    if out.exists():
        raise CourseError(f"{out} exists. Remove it, or choose another --out.")
    if not (course.root / "requirements.txt").is_file():
        raise CourseError(f"{course.root} has no requirements.txt, which the bundle installs.")
    # The only code that runs here is the course's own.
    with running(exercise, "none") as runner, ThreadPoolExecutor(2) as pool:
        tried = trial.run(runner, Limits(), pool)
    memory_mb = _SPARE_MB + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    files = {name: _SCRIPTS / name for name in ("setup.sh", "run_autograder")}
    files["requirements.txt"] = course.root / "requirements.txt"
    content = io.BytesIO()
    with TemporaryDirectory() as scratch, zipfile.ZipFile(content, "w") as archive:
        shelve_downloads(tables_used(exercise), shelf := Path(scratch))
        exercise.checks.outline.save(shelf)
        for name in ("manifest.json", *(f"{table}.csv" for table in bundled.manifest())):
            files[f"tabcourse/data/tables/{name}"] = bundled.FOLDER / name
        folders = {"tabcourse": PACKAGE, "checks": course.checks, "data": shelf}
        for name, folder in folders.items():
            for path in folder.rglob("*"):
                if path.is_file() and path.suffix != ".pyc" and IN_WHEEL not in path.parents:
                    files[f"{name}/{path.relative_to(folder).as_posix()}"] = path
        settings = {"version": store.VERSION, "sheet": exercise.name} | asdict(tried)
        settings |= {"cells": exercise.cells, "telling": catalogue.telling, "memory_mb": memory_mb}
        archive.writestr("settings.json", json.dumps(settings))
        for name, path in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if path.parent == _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    store.write_bytes(out, content.getvalue())
    return memory_mb


def memory_advice(memory_mb: int) -> str:
    return (
        f"This sheet needs {memory_mb:,} MB of memory, and Gradescope's default is 768 MB. "
        "The instructor sets it under the assignment's Autograder Settings."
    )


def _submitted(folder: Path, exercise: Exercise, telling: dict[str, list[str]]) -> list[Cell]:
    """The notebook that is this sheet. Raises `Unreadable` unless there is just one."""
    found, reason = [], f"No copy of sheet {exercise.number} was found."
    for upload in uploads.find(folder):
        try:
            found.append(notebooks.parse(upload.content)[0])
        except notebooks.Unreadable as error:
            if upload.path.suffix in (".ipynb", ".pdf") and not upload.ignored:
                reason = f"{upload.path}: {upload.problem or error}"
    fitting = [notebook for notebook in found if recognise(notebook, telling) == exercise.number]
    if len(fitting) != 1:
        raise notebooks.Unreadable("Hand in one copy of the sheet only." if fitting else reason)
    return fitting[0]


def _not_graded(reasons: list[str]) -> dict[str, Any]:
    # Gradescope's format requires a score.
    return {"score": 0, "output": "\n".join(["NOT GRADED. This 0 is not a mark.", *reasons])}


def results(root: Path, confinement: Confinement) -> dict[str, Any]:
    """The contents of results.json, for the bundle and the submission under `root`."""
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    checks = Sheet(
        Outline.load(root / "source/data", settings["sheet"][:2]), root / "source/checks"
    )
    exercise = Exercise(settings["sheet"], [Cell(*cell) for cell in settings["cells"]], checks)
    try:
        notebook = _submitted(root / "submission", exercise, settings["telling"])
    except notebooks.Unreadable as error:
        return _not_graded([str(error), "Put this right and resubmit."])
    allowed = [path.read_text().strip() for path in MEMORY_LIMITS if path.exists()]
    if any(size.isdecimal() and int(size) < settings["memory_mb"] * 2**20 for size in allowed):
        return _not_graded([memory_advice(settings["memory_mb"])])
    with running(exercise, confinement) as runner:
        timer = threading.Timer(MOST_SECONDS, runner.cancelled.set)
        timer.start()
        try:
            outcome = tasks.mark(runner, notebook, settings["draw"], Limits(settings["seconds"]))
        except CourseError as error:
            return _not_graded([f"{error} It may have run out of time. Tell your instructor."])
        finally:
            timer.cancel()
    if outcome.not_run:
        return _not_graded(outcome.notes)
    unsure = outcome.having("unsure")
    tests = [
        {
            "number": str(task.number),
            "name": task.title + " (for a person to mark)" * (task.number in unsure),
            "score": task.points * (task.number in outcome.passed()),
            "max_score": task.points,
            "output": outcome.tasks[str(task.number)][1],
        }
        for task in exercise.tasks
    ]
    notes = [f"NOT FINAL: a person has to mark task {n}." for n in sorted(unsure)] + outcome.notes
    # An error's text is the student's to choose, and could print the draw or its answers.
    return {"tests": tests, "output": "\n".join(notes), "visibility": "after_published"}


if __name__ == "__main__":
    autograder = Path(sys.argv[1])
    report = json.dumps(results(autograder, "nobody"))
    (autograder / "results" / "results.json").write_text(report, encoding="utf-8")
