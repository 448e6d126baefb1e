"""How a forked process tells the grader what it is doing: one line of JSON at a time."""

import json
import os
import signal
import socket
from collections.abc import Callable
from typing import Any


class Interrupted(BaseException):
    """The grader stopped a step. Not an Exception, which a student's `except` might swallow."""


def _interrupt(*args: Any) -> None:
    raise Interrupted("it ran for too long")


def send(channel: socket.socket, **message: Any) -> None:
    channel.sendall(json.dumps(message).encode() + b"\n")


def task_step(number: int) -> str:
    return f"Checking task {number}"


class Progress:
    """Runs named steps, each announced first, so that the grader knows which one killed the run."""

    def __init__(self, channel: socket.socket, skipped: dict[str, str]) -> None:
        self._channel, self._skipped, self._pid = channel, skipped, os.getpid()
        signal.signal(signal.SIGALRM, signal.SIG_IGN)

    def send(self, **message: Any) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # the student's code forked, and this is the copy
        send(self._channel, **message)

    def run(self, name: str, action: Callable[[], Any]) -> Any:
        """Call `action`. Raises Interrupted if it sank an earlier run, or on the grader's alarm."""
        if name in self._skipped:
            raise Interrupted(f"it {self._skipped[name]}")
        self.send(step=name)
        try:
            signal.signal(signal.SIGALRM, _interrupt)
            return action()
        finally:
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
