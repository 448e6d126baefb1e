"""A process that imports a sheet's libraries once, then forks for each job.

It never reads a job itself, so no fork inherits anything of another submission's.
"""

import gc
import importlib
import json
import os
import site
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tabcourse.errors import CourseError

_INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "XDG_CACHE_HOME")  # no tokens or passwords
SETTINGS = {
    "LANG": "C.UTF-8",
    "USER": "student",
    "KERAS_BACKEND": "tensorflow",
    "MPLBACKEND": "agg",
    "CUDA_VISIBLE_DEVICES": "-1",
    "TQDM_DISABLE": "1",
    "MALLOC_ARENA_MAX": "2",
    # One core for each submission. A pool of threads would not survive the fork, either.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
}


class Starter:
    """The grader's handle on that process."""

    def __init__(self, modules: list[str], settings: dict[str, str], log: Path) -> None:
        self._log = log
        self._control, theirs = socket.socketpair()
        folders = [str(Path(__file__).parents[3]), site.getusersitepackages()]
        path = [f for f in folders if f in sys.path and f not in site.getsitepackages()]
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs, log.open("wb") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *modules],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=errors,
                cwd="/",
                env=inherited | SETTINGS | settings | {"PYTHONPATH": os.pathsep.join(path)},
                start_new_session=True,  # with no terminal for a submission to type into
            )

    def fork(self) -> tuple[socket.socket, int]:
        """A channel to a new fork, which waits for its job, and that fork's process id."""
        ours, theirs = socket.socketpair()
        with theirs, suppress(ConnectionError):
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
        if not (pid := ours.recv(4)):
            ours.close()
            reason = self._log.read_text(errors="replace").strip()[-500:]
            raise CourseError(f"The process that runs notebooks has stopped. {reason}")
        return ours, int.from_bytes(pid)

    def close(self) -> None:
        self._control.close()
        try:
            self._process.wait(timeout=2)
        except subprocess.TimeoutExpired:  # still importing
            self._process.kill()
            self._process.wait()


def _preload(modules: list[str]) -> None:
    import tabcourse
    from tabcourse.data import bundled

    tabcourse.setup()
    for module in modules:
        if module in bundled.manifest():
            bundled.read(module)
        else:
            with suppress(ImportError):  # a function's name, or a lack that the trial run reports
                importlib.import_module(module)
    if tensorflow := sys.modules.get("tensorflow"):
        # On networks this small, rewriting each graph takes longer than it saves.
        tensorflow.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    gc.set_threshold(100_000)  # tracing makes many objects, and little garbage
    gc.freeze()  # so that forks share these pages, and don't spend time collecting them


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _serve(modules: list[str]) -> None:
    from tabcourse.grading.rerun import jobs

    control = socket.socket(fileno=os.dup(0))
    _preload(modules)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            if os.fork() == 0:
                try:
                    control.close()
                    for stream in range(3):
                        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                    channel.sendall(os.getpid().to_bytes(4))
                    jobs.keep(channel, json.loads(channel.makefile("rb").readline()))
                finally:
                    os._exit(0)
        _reap(os.WNOHANG)
    _reap(0)
    os._exit(0)  # unloading TensorFlow takes a second


if __name__ == "__main__":
    _serve(sys.argv[1:])
