"""Rerun and judge submissions of one sheet. Safe to call from several threads at once."""

import ast
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import psutil

from tabcourse import data
from tabcourse.data import bundled
from tabcourse.grading import notebooks
from tabcourse.grading.catalogue import Exercise
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.rerun import sandbox, watching
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.progress import send
from tabcourse.grading.rerun.starter import Starter
from tabcourse.grading.rerun.watching import Record, Stopped

Confinement = Literal["bubblewrap", "nobody", "none"]  # "nobody": only a change of user
MOST_STARTS = 6


class NotRun(Exception):
    """A submission couldn't be run far enough to be given a score."""


class NotStarted(NotRun):
    """The fault came before any of the submission's code."""


def tables_used(exercise: Exercise) -> list[str]:
    return data.named_in(exercise.sources)


def shelve_downloads(tables: list[str], folder: Path) -> None:
    """Put these tables' files in `folder`, laid out as a cache, for a process with no network."""
    (folder / "parsed").mkdir(parents=True)
    for name in set(tables) & set(data.DOWNLOADED):
        from tabcourse.data import downloads, remote  # their libraries are slow to import

        downloads.load(name)
        for file in downloads.FILES[name]:
            remote.fetch(file, folder)
        for parsed in (remote.cache_folder() / "parsed").glob(f"{name}-*.parquet"):
            shutil.copyfile(parsed, folder / "parsed" / parsed.name)


def _libraries(exercise: Exercise) -> list[str]:
    """What the sheet and its checks import. A name taken from a module may be a module too."""
    found = []
    for text in exercise.sources:
        with suppress(SyntaxError):  # IPython's own syntax
            for node in ast.parse(text).body:
                if isinstance(node, ast.Import):
                    found += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    found += [node.module, *(f"{node.module}.{name.name}" for name in node.names)]
    return list(dict.fromkeys(found))


@dataclass
class Runner:
    exercise: Exercise
    confinement: Confinement
    _hidden: list[Path]
    _shelf: Path  # what the sandbox is given: the outline, the probes and downloaded data
    _starter: Starter
    cancelled: threading.Event = field(default_factory=threading.Event)

    def _start(self, job: dict[str, Any], record: Record, limits: Limits) -> None:
        with ExitStack() as stack:
            channel, pid = self._starter.fork()
            stack.enter_context(channel)
            roots = [psutil.Process(pid)]
            if "code" in job and self.confinement == "bubblewrap":
                arguments = sandbox.command([self._shelf], self._hidden)
                roots.append(stack.enter_context(sandbox.opened(arguments)))
                job = job | {"sandbox": roots[-1].pid}
            elif "code" in job:
                folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
                job = job | {"sandbox": None, "folder": folder}
            stack.callback(watching.kill, roots[0])
            send(channel, **job, limits=asdict(limits), skipped=record.stopped)
            watching.watch(channel, roots, record, limits, self.cancelled)

    def _complete(self, job: dict[str, Any], limits: Limits) -> Record:
        """Do a job. Whenever a step kills it, start again without that step."""
        record = Record([task.number for task in self.exercise.tasks])
        job = job | {"sheet": self.exercise.number, "shelf": str(self._shelf)}
        for _ in range(MOST_STARTS):
            record.step = ""
            try:
                self._start(job, record, limits)
            except Stopped as reason:
                if record.seconds > limits.total_seconds:
                    took = f"The notebook ran for over {limits.total_seconds:g} seconds."
                    raise NotRun(took) from reason
                if not record.step:
                    raise NotStarted(f"Getting ready to run the notebook {reason}.") from reason
                record.stopped[record.step] = str(reason)
            else:
                return record
        raise NotRun(f"The notebook crashed or had to be stopped {MOST_STARTS} times.")

    def rerun(
        self, notebook: list[Cell], draw: int | None, limits: Limits, at_checks: bool = False
    ) -> Record:
        """The notebook's answers, as JSON, on one draw of the rows."""
        job = {
            "code": notebooks.code(notebook),
            "sheet_code": list(notebooks.code(self.exercise.cells).values()),
            "checks": str(self._shelf),
            "as_nobody": self.confinement == "nobody",
            "at_checks": at_checks,
            "draw": draw,
        }
        return self._complete(job, limits)

    def judge(self, answers: dict[int, str], draw: int | None, limits: Limits) -> Record:
        """A record whose answers are verdicts on these, each written "status:hint"."""
        checks = str(self.exercise.checks.folder.resolve())
        return self._complete({"answers": answers, "draw": draw, "checks": checks}, limits)


@contextmanager
def running(
    exercise: Exercise, confinement: Confinement, hidden: Sequence[Path] = ()
) -> Iterator[Runner]:
    """A runner for one sheet. Submissions never see the paths in `hidden`."""
    tables, hidden = tables_used(exercise), [*hidden, exercise.checks.folder]
    with TemporaryDirectory(prefix="tabcourse-") as scratch:
        shelf = Path(scratch).resolve() / "shelf"
        shelve_downloads(tables, shelf)
        shutil.copytree(exercise.checks.folder / "probes", shelf / "probes")
        exercise.checks.outline.save(shelf)
        for path in (shelf.parent, shelf, *shelf.rglob("*")):
            path.chmod(0o755)  # a submission may run as another user
        if confinement == "bubblewrap":
            with sandbox.opened(sandbox.command([shelf], hidden)):
                pass  # or refuse now, before the wait for TensorFlow
        preload = _libraries(exercise) + [t for t in tables if t in bundled.manifest()]
        settings = {"TABCOURSE_CACHE": str(shelf), "KERAS_HOME": f"{scratch}/keras"}
        starter = Starter(preload, settings, Path(scratch) / "starter.log")
        try:
            yield Runner(exercise, confinement, list(hidden), shelf, starter)
        finally:
            starter.close()
