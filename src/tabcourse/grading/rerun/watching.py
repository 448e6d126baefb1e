"""Follow one forked process from outside, trusting nothing that it sends."""

import json
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psutil

from tabcourse.errors import CourseError
from tabcourse.grading.rerun import sandbox
from tabcourse.grading.rerun.limits import MEGABYTE, Limits

_GRACE_SECONDS = 3  # for a process to notice the alarm
_LONGEST_MESSAGE = 100 * MEGABYTE
_MOST_NOTES = 20
_PAUSE = 0.25
_LONGEST_GAP = 2  # a longer one means that the grader was suspended, which costs a student nothing


class Stopped(Exception):
    """The process had to be ended. The message completes the sentence "This step ..."."""


@dataclass
class Record:
    """What a job has produced, over all of its starts."""

    tasks: list[int]
    answers: dict[int, str] = field(default_factory=dict)
    stopped: dict[str, str] = field(default_factory=dict)  # why, by step
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes that may be the grader's own fault
    interim: dict[int, str] = field(default_factory=dict)  # answers, at each `sheet.check`
    seconds: float = 0
    step: str = ""  # the latest, which is empty until the submission's code starts


def _family(roots: list[psutil.Process]) -> set[psutil.Process]:
    found = set(roots)
    for root in roots:
        with suppress(psutil.Error):
            found.update(root.children(recursive=True))
    return found


def _memory_mb(roots: list[psutil.Process], most: int) -> float:
    """What the processes hold together. Shared pages are apportioned only if that could matter."""
    family = _family(roots)
    total = 0.0
    for exact in (False, True):
        total = 0.0
        for process in family:
            with suppress(psutil.Error):
                info = process.memory_full_info() if exact else process.memory_info()
                total += getattr(info, "pss", info.rss) / MEGABYTE
        if total <= most:
            break
    return total


def kill(root: psutil.Process) -> None:
    """End the descendants of `root`, which then ends by itself."""
    for process in _family([root]) - {root}:
        with suppress(psutil.Error):
            process.kill()


def _messages(channel: socket.socket) -> Iterator[dict[str, Any]]:
    """Each message as it arrives, and an empty one whenever there is a pause."""
    channel.settimeout(_PAUSE)
    pending = bytearray()
    while True:
        yield {}
        try:
            chunk = channel.recv(MEGABYTE)
        except TimeoutError:
            continue
        except ConnectionError:
            chunk = b""
        pending += chunk
        if not chunk or len(pending) > _LONGEST_MESSAGE:
            raise Stopped("gave too large an answer" if chunk else "crashed Python")
        if b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for line in lines:
                with suppress(ValueError, TypeError, RecursionError):
                    yield dict(json.loads(line))


def _clip(text: str) -> str:
    return text[:500].encode(errors="replace").decode()


def watch(
    channel: socket.socket,
    roots: list[psutil.Process],
    record: Record,
    limits: Limits,
    cancelled: threading.Event,
) -> None:
    """Fill in `record` until the process is done, or raise `Stopped`."""
    too_long = f"was stopped after {limits.seconds:g} seconds"
    last = time.monotonic()
    step_began = measured = record.seconds
    for message in _messages(channel):
        before, last = last, time.monotonic()
        record.seconds = now = record.seconds + min(last - before, _LONGEST_GAP)
        match message:
            case {"done": True}:
                return
            case {"unconfinable": str(reason)} if not record.step:
                raise sandbox.Unavailable(reason)
            case {"fault": str(reason)} if not record.step:
                raise Stopped(f"raised {reason}")
            case {"ended": int(code)}:
                name = {-number: f" ({number.name})" for number in signal.Signals}.get(code, "")
                raise Stopped(f"crashed Python{name}")
            case {"step": str(name)} if name:
                record.step, step_began = _clip(name), now
            case {"task": int(number), "answer": str(answer)} if number in record.tasks:
                record.answers[number] = answer
                if isinstance(interim := message.get("interim"), str):
                    record.interim[number] = interim
            case {"note": str(note)}:
                if message.get("doubt") and not record.doubts:
                    record.doubts.append(_clip(note))
                if len(record.notes) < _MOST_NOTES and _clip(note) not in record.notes:
                    record.notes.append(_clip(note))
        if cancelled.is_set():
            raise CourseError("Grading was interrupted.")
        overtime = now - step_began - limits.seconds if record.step else 0
        if now > limits.total_seconds or overtime > _GRACE_SECONDS:
            raise Stopped(too_long)
        if overtime > 0 and record.step not in record.stopped:
            record.stopped[record.step] = too_long
            with suppress(psutil.Error, IndexError):
                roots[0].children()[0].send_signal(signal.SIGALRM)
        if now > measured + _PAUSE:
            measured = now
            if _memory_mb(roots, limits.memory_mb) > limits.memory_mb:
                raise Stopped(f"used over {limits.memory_mb} MB of memory")
