"""Run many notebooks side by side: to store their outputs, or to try other seeds."""

import os
import re
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from tqdm import tqdm

from tabcourse.authoring import exercises, fence, freshness, setup_cell
from tabcourse.authoring.course import Course, code_cells, label, read, write
from tabcourse.authoring.execution import execute
from tabcourse.errors import CourseError

_SEED_LINE = re.compile(r"^SEED = \d+", re.MULTILINE)


def _timed(job: Callable[[], None]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def run_all(jobs: Mapping[str, Callable[[], None]], workers: int | None) -> None:
    """Run named jobs with a progress bar. One failure doesn't stop the others."""
    failures = []
    # Each kernel holds its own TensorFlow, so memory sets the upper limit.
    pool = ThreadPoolExecutor(workers or min(max(os.cpu_count() or 2, 2), 4))
    try:
        names = {pool.submit(_timed, job): name for name, job in jobs.items()}
        hide = None if jobs else True  # None: only on a terminal
        for done in tqdm(as_completed(names), total=len(jobs), unit="notebook", disable=hide):
            try:
                tqdm.write(f"ran {names[done]} in {done.result():.0f} s")
            except CourseError as error:
                tqdm.write(f"FAILED {names[done]}")
                failures.append(str(error))
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise CourseError("\n".join(failures))


def _store(path: Path) -> None:
    before = path.read_bytes()
    notebook = read(path)
    execute(notebook, path, expect=None, fenced=True)
    freshness.record(path, notebook)
    if path.read_bytes() != before:
        raise CourseError(f"{label(path)} was edited while it ran. Run it again.")
    write(path, notebook)


def stale(paths: list[Path]) -> list[Path]:
    return [path for path in paths if freshness.changes(path, read(path))]


def run(course: Course, paths: list[Path], only_changed: bool, workers: int | None) -> None:
    """Rerun notebooks, store their outputs, and regenerate the sheets of the solutions."""
    solutions = [path for path in paths if path in course.solutions]
    for solution in solutions:
        exercises.generate(solution)  # a bad marker stops everything before anything is written
    for path in paths:
        fence.refuse_outside_paths(path, read(path))
    for path in paths:
        if setup_cell.refresh(notebook := read(path)):
            write(path, notebook)
    due = stale(paths) if only_changed else paths
    try:
        run_all({label(path): partial(_store, path) for path in due}, workers)
    except CourseError as error:
        raise CourseError(f"{error}\nTheir stored outputs are unchanged. {fence.ADVICE}") from error
    finally:
        for note in exercises.regenerate(course, solutions):
            print(note)


def _try_seed(path: Path, seed: int) -> None:
    notebook = read(path)
    seeded = [cell for cell in code_cells(notebook) if _SEED_LINE.search(cell.source)]
    if not seeded:
        raise CourseError(f"{label(path)} has no line such as `SEED = 0` to change.")
    for cell in seeded:
        cell.source = _SEED_LINE.sub(f"SEED = {seed}", cell.source)
    try:
        execute(notebook, path)
    except CourseError as error:
        raise CourseError(f"With seed {seed}, {error}") from error


def try_seeds(paths: list[Path], seeds: list[int], workers: int | None) -> None:
    """Fail unless every finding holds and every check passes under each seed. Stores nothing."""
    jobs = {
        f"{label(path)} with seed {seed}": partial(_try_seed, path, seed)
        for path in paths
        for seed in seeds
    }
    run_all(jobs, workers)
