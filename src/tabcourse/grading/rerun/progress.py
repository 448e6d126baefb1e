"""How a forked process tells the grader what it is doing: one line of JSON at a time."""

import json
import os
import signal
import socket
from collections.abc import Callable
from typing import Any


class _Late(BaseException):
    """Not an Exception, which a student's `except Exception` would swallow."""


def _raise_late(*args: Any) -> None:
    raise _Late


def send(channel: socket.socket, **message: Any) -> None:
    channel.sendall(json.dumps(message).encode() + b"\n")


def task_step(number: int) -> str:
    return f"Checking task {number}"


class Progress:
    """Runs named steps, each announced first, so that the grader knows which one killed the run."""

    def __init__(self, channel: socket.socket, seconds: float, skipped: list[str]) -> None:
        self._channel, self._seconds, self._skipped = channel, seconds, skipped
        self._pid = os.getpid()

    def send(self, **message: Any) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # the student's code forked, and this is the copy
        send(self._channel, **message)

    def run(self, name: str, action: Callable[[], object]) -> None:
        """Call `action`, unless it sank an earlier run. Interrupt it if it takes too long."""
        if name in self._skipped:
            return
        self.send(step=name)
        signal.signal(signal.SIGALRM, _raise_late)
        try:
            try:
                signal.setitimer(signal.ITIMER_REAL, self._seconds)
                action()
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _Late:
            self.send(late=name)
