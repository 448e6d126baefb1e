"""What a fork of the starter does: rerun a submission, or judge the answers that came of one."""

import os
import random
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tabcourse.checks import fits
from tabcourse.checks.probes import summarize
from tabcourse.checks.sheets import Sheet
from tabcourse.data import draws
from tabcourse.grading.rerun import sandbox, stand_ins
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.progress import Interrupted, Progress, send, task_step
from tabcourse.grading.rerun.session import Session
from tabcourse.outline import Outline


def _settle(job: dict[str, Any], was_root: bool) -> None:
    """Give up whatever a submission shouldn't have, and move to an empty folder."""
    if job["sandbox"]:
        sandbox.give_up_privileges(was_root)
        folder, temporary = sandbox.WORKING_FOLDER, "/tmp"
    else:
        folder = temporary = job["folder"]
        if job["as_nobody"]:
            os.chown(folder, sandbox.NOBODY, sandbox.NOBODY)
            sandbox.become_nobody()
    Limits(**job["limits"]).impose(count_processes=bool(job["sandbox"] or job["as_nobody"]))
    os.chdir(folder)
    sys.path.append(folder)
    tempfile.tempdir = temporary
    os.environ.update(HOME=folder, TMPDIR=temporary, PIP_TARGET=folder, PIP_NO_INDEX="1")
    os.environ[draws.VARIABLE] = "" if job["draw"] is None else str(job["draw"])


def _sheet(job: dict[str, Any]) -> Sheet:
    return Sheet(Outline.load(Path(job["shelf"]), job["sheet"]), Path(job["checks"]))


def _rerun(job: dict[str, Any], progress: Progress) -> None:
    sheet = _sheet(job)
    given = sheet.given(job["draw"])
    wanted = {name for task in sheet.tasks.values() for name in task.all_names}
    session = Session(job["code"], job["sheet_code"], wanted, progress)
    interim: dict[int, str] = {}

    def reduce(number: int) -> str:
        return sheet.reduce(number, session.variables, given, session.failures)

    def check(number: int) -> None:
        if job["at_checks"] and number in sheet.tasks:
            interim[number] = reduce(number)

    fits.watch()
    stand_ins.install(session.variables, check)
    # So that a notebook which sets no seed is marked alike each time.
    random.seed(job["draw"] or 0)
    np.random.seed((job["draw"] or 0) % 2**32)  # noqa: NPY002
    session.run()
    for number in sheet.tasks:
        with suppress(Interrupted):
            answer = progress.run(task_step(number), partial(reduce, number))
            progress.send(task=number, answer=answer, interim=interim.get(number))


def _judge(job: dict[str, Any], progress: Progress) -> None:
    # Even as JSON, an answer can describe a table too large for the machine.
    Limits(**job["limits"]).impose(count_processes=False)
    sheet = _sheet(job)
    given = sheet.given(job["draw"])
    for key, answer in job["answers"].items():
        with suppress(Interrupted):
            result = progress.run(
                task_step(int(key)), partial(sheet.judge, int(key), answer, given)
            )
            progress.send(task=int(key), answer=f"{result.status}:{result.hint}")


def keep(channel: socket.socket, job: dict[str, Any]) -> None:
    """Do the job in a child, and report how that child ended."""
    was_root = os.getuid() == 0
    try:
        if job.get("sandbox"):
            sandbox.join(job["sandbox"], Limits(**job["limits"]))
    except OSError as error:
        send(channel, unconfinable=str(error))
        return
    if child := os.fork():
        send(channel, ended=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        return
    os.setpgid(0, 0)  # a signal to one's own group would otherwise reach outside the sandbox
    progress = Progress(channel, job["skipped"])
    try:
        if "code" in job:
            _settle(job, was_root)
        (_rerun if "code" in job else _judge)(job, progress)
        progress.send(done=True)
    except Exception as error:
        progress.send(fault=summarize(error))
