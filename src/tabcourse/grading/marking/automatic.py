"""Mark every submission of one sheet, rerunning only what no earlier run has settled."""

import os
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from hashlib import sha256
from pathlib import Path

import psutil
from tqdm import tqdm

from tabcourse.data import bundled
from tabcourse.grading import notebooks
from tabcourse.grading.catalogue import Exercise
from tabcourse.grading.entries import Entry
from tabcourse.grading.marking import tasks, trial
from tabcourse.grading.marking.tasks import Outcome
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.runner import Confinement, running
from tabcourse.grading.rerun.sandbox import PACKAGE
from tabcourse.grading.store import Store, digest


@dataclass(frozen=True)
class Settings:
    confinement: Confinement = "bubblewrap"
    hidden: list[Path] = field(default_factory=list)
    draw: int | None = None
    seconds: float | None = None  # None: from the time that the solution takes
    memory_mb: int = Limits.memory_mb
    jobs: int | None = None

    def limits(self, seconds: float = Limits.seconds) -> Limits:
        return Limits(self.seconds or seconds, self.memory_mb)

    def workers(self) -> int:
        """One for each core, as long as each could use half of its memory limit."""
        cores = len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count() or 1
        room = 2 * psutil.virtual_memory().available // (self.memory_mb * 2**20)
        return self.jobs or max(1, min(cores, room))


@cache
def _surroundings() -> str:
    """Changes with the package's code, the bundled tables, Python or any installed library."""
    files = sorted([*PACKAGE.rglob("*.py"), *bundled.FOLDER.glob("*.csv")])
    libraries = sorted(path.name for f in sys.path for path in Path(f).glob("*.dist-info"))
    return digest([sha256(f.read_bytes()).hexdigest() for f in files], libraries, sys.version)


def _fingerprint(exercise: Exercise) -> str:
    """Changes with anything but the submission that could change a result."""
    return digest(exercise.sources, notebooks.code(exercise.solution), _surroundings())


def _result_name(basis: list[object], entry: Entry) -> str:
    return f"results/{digest(basis, notebooks.code(entry.notebook))[:32]}"


def _settle(entry: Entry, outcome: Outcome) -> None:
    entry.outcome, entry.problem = outcome, "not run" if outcome.not_run else None


def _unsettled(
    entries: list[Entry], store: Store, basis: list[object], limits: Limits
) -> dict[str, list[Entry]]:
    """Give entries their stored outcomes. Returns the others, grouped where their code is equal."""
    waiting = defaultdict(list)
    for entry in entries:
        stored = store.get(name := _result_name(basis, entry))
        if stored and (not stored["outcome"]["hindered"] or stored["limits"] == asdict(limits)):
            _settle(entry, Outcome(**stored["outcome"]))
        else:
            waiting[name].append(entry)
    return waiting


def mark(exercise: Exercise, entries: list[Entry], store: Store, settings: Settings) -> int:
    """Fill in each entry's outcome, and return the number of submissions that had to be run."""
    fingerprint = _fingerprint(exercise)
    tried = store.get(f"trial-{exercise.number}") or {}
    draw = tried.get("draw") if settings.draw is None else settings.draw
    current = tried.get("fingerprint") == fingerprint and tried["draw"] == draw

    def plan() -> tuple[Limits, dict[str, list[Entry]]]:
        limits = settings.limits(tried["seconds"])
        return limits, _unsettled(entries, store, [fingerprint, tried["draw"]], limits)

    if current and not plan()[1]:
        return 0
    pool = ThreadPoolExecutor(settings.workers())
    with running(exercise, settings.confinement, settings.hidden) as runner:
        try:
            if not current:
                print(f"Sheet {exercise.number}: trying the solution first.", flush=True)
                found = trial.run(runner, replace(settings, seconds=None).limits(), pool, draw)
                tried = asdict(found) | {"fingerprint": fingerprint}
                store.put(f"trial-{exercise.number}", tried)
            limits, waiting = plan()

            def rerun(name: str) -> None:
                outcome = tasks.mark(runner, waiting[name][0].notebook, tried["draw"], limits)
                if not outcome.retry:
                    store.put(name, {"outcome": asdict(outcome), "limits": asdict(limits)})
                for entry in waiting[name]:
                    _settle(entry, outcome)

            jobs = [pool.submit(rerun, name) for name in waiting]
            title = f"Sheet {exercise.number}"
            for job in tqdm(as_completed(jobs), title, len(jobs), unit="notebook"):
                job.result()
        finally:
            runner.cancelled.set()
            pool.shutdown(cancel_futures=True)
    return len(waiting)
