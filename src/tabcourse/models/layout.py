"""The sizes that a loop is compiled for, and a table padded to fit them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from tabcourse.models.rows import Rows

MOST_EPOCHS_PER_CALL = 256
LEAST_CAPACITY = 1024
LEAST_ORDER_LENGTH = 2**16
TENSOR_ALIGNMENT = 64  # bytes
# Rows times weights. From here on, batches of one length save more than a step outside XLA costs.
LONG_EPOCH = 30_000_000


@dataclass(frozen=True)
class Layout:
    """Folds that differ by a few rows share a layout, and so a compiled loop."""

    capacity: int
    batch_size: int
    # If not, the loop takes full batches only, and an epoch's last rows are left to its caller.
    takes_short_batches: bool

    @classmethod
    def of(cls, rows: Rows, n_weights: int, *, batch_can_vary: bool) -> "Layout":
        n_rows = rows.n_train + rows.n_validation
        unit = max(LEAST_CAPACITY, 2 ** (n_rows.bit_length() - 4))
        return cls(
            capacity=-(-n_rows // unit) * unit,
            batch_size=min(rows.batch_size, 2 ** n_rows.bit_length()),
            takes_short_batches=batch_can_vary and n_rows * n_weights < LONG_EPOCH,
        )

    @property
    def order_length(self) -> int:
        """Room for the row positions of every epoch in one call, and one batch to spare."""
        return max(self.capacity, LEAST_ORDER_LENGTH) + self.batch_size

    def most_epochs(self, n_train: int) -> int:
        return min(MOST_EPOCHS_PER_CALL, (self.order_length - self.batch_size) // n_train)

    def padded(self, array: np.ndarray) -> Any:
        """A tensor of `capacity` rows in NumPy's memory, which is quicker to fill and to sample.

        tf.constant would copy a large table twice, into small pages.
        """
        shape = (self.capacity, *array.shape[1:])
        n_bytes = self.capacity * array[0].nbytes
        memory = np.zeros(n_bytes + TENSOR_ALIGNMENT, np.uint8)
        start = -memory.ctypes.data % TENSOR_ALIGNMENT
        padded = memory[start : start + n_bytes].view(array.dtype).reshape(shape)
        padded[: len(array)] = array
        return tf.experimental.dlpack.from_dlpack(padded.__dlpack__())
