"""Seed one fit, and keep it apart from the caller's random numbers and from other fits."""

import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

import keras
import numpy as np

from tabcourse.errors import ModelError

T = TypeVar("T")

# Keras seeds layers from process-wide generators, so fits in threads have to take turns.
_ONE_FIT_AT_A_TIME = threading.RLock()
_this_thread = threading.local()


def draw_seed(random_state: int | np.random.RandomState | None) -> int:
    """An integer seed. None draws on the system's entropy and not on NumPy's global generator."""
    if random_state is None:
        return random.SystemRandom().randrange(2**31)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if not isinstance(random_state, int | np.integer) or not 0 <= random_state < 2**32:
        raise ModelError(f"random_state must be a whole number, 0 or more, not {random_state!r}.")
    return int(random_state)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Give layers the weights that `keras.utils.set_random_seed(seed)` would, then undo it.

    That function itself can't be undone, and it empties TensorFlow's cache of compiled code.
    """
    with getattr(_this_thread, "turn", _ONE_FIT_AT_A_TIME):
        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002


def in_new_thread(work: Callable[[], T], stop: Callable[[], object] | None = None) -> T:
    """The result of `work`. If the caller is interrupted, any `stop` is called until `work` ends.

    Each thread has its own Keras seed generator, and numbers its layers from the start. Names that
    repeat keep memory flat, as TensorFlow caches a kernel for every variable name that it sees.
    """
    policy = keras.config.dtype_policy()

    def run() -> T:
        keras.config.set_dtype_policy(policy)
        _this_thread.turn = threading.RLock()  # so that a fit inside this one doesn't wait for it
        return work()

    pool = ThreadPoolExecutor(1)
    job = pool.submit(run)
    try:
        return job.result()
    finally:
        while stop and not job.done():
            stop()
            wait([job], timeout=0.05)
        pool.shutdown(wait=job.done())
