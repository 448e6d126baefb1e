"""The TensorFlow functions that train a model: its steps, and the loop over batches and epochs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from tabcourse.models.layout import MOST_EPOCHS_PER_CALL, Layout
from tabcourse.models.steps import batch_loss, captured_positions, trace_on_batch, train_step


class Lendable:
    """A function traced from one model, which runs on the variables of any model like it."""

    def __init__(self, traced: Any, model: keras.Model) -> None:
        self._traced, self._positions = traced, captured_positions(traced, model)

    def __call__(self, handles: list[Any], *tensors: Any) -> np.ndarray:
        """Run on the model whose `state_handles` these are."""
        captured = [
            constant if position is None else handles[position]
            for constant, position in zip(
                self._traced.captured_inputs, self._positions, strict=True
            )
        ]
        (result,) = tf.nest.flatten(self._traced._call_flat(list(tensors), captured))
        return result.numpy()


class Functions:
    """`train` and `validate` take one batch of any length. `epochs` is their loop, for XLA."""

    def __init__(self, model: keras.Model, layout: Layout, specs: tuple[Any, ...]) -> None:
        train = trace_on_batch(partial(train_step, model), specs)
        self.train = Lendable(train, model)
        validate = None
        if layout.validates:
            validate = trace_on_batch(partial(batch_loss, model, training=False), specs)
            self.validate = Lendable(validate, model)
        self.epochs = Lendable(_trace_epochs(train, validate, layout, specs), model)


def _trace_epochs(train: Any, validate: Any, layout: Layout, specs: tuple[Any, ...]) -> Any:
    size = layout.batch_size

    def run(order: Any, counts: Any, *table: Any) -> Any:
        """Each epoch's training and validation loss, summed over the rows."""
        epochs, n_train, first_validation, n_validation = tf.unstack(counts)

        def total_loss(step: Any, positions: Callable[[Any], Any], n: Any) -> Any:
            def add_batch(start: Any, total: Any) -> tuple[Any, Any]:
                rows, length = positions(start), size
                batch = [tf.gather(array, rows) for array in table]
                if layout.takes_short_batches:
                    length = tf.minimum(size, n - start)
                    batch = [_first_rows(array, length) for array in batch]
                loss = tf.cast(step(*batch), tf.float32)
                return start + size, total + loss * tf.cast(length, tf.float32)

            return tf.while_loop(lambda start, _: start < n, add_batch, (0, 0.0))[1]

        def one_epoch(epoch: Any, losses: Any) -> tuple[Any, Any]:
            training = total_loss(
                train,
                # Not tf.slice, whose start XLA would freeze, compiling anew for each n_train.
                lambda start: xla.dynamic_slice(order, [epoch * n_train + start], [size]),
                n_train,
            )
            validation = 0.0
            if layout.validates:
                validation = total_loss(
                    validate,
                    lambda start: (
                        first_validation + tf.minimum(start + tf.range(size), n_validation - 1)
                    ),
                    n_validation,
                )
            return epoch + 1, tf.tensor_scatter_nd_update(
                losses, [[epoch]], [[training, validation]]
            )

        no_losses = tf.zeros((MOST_EPOCHS_PER_CALL, 2))
        return tf.while_loop(lambda epoch, _: epoch < epochs, one_epoch, (0, no_losses))[1]

    return tf.function(run, jit_compile=True, autograph=False).get_concrete_function(
        tf.TensorSpec([layout.order_length], tf.int32),
        tf.TensorSpec([4], tf.int32),
        *(tf.TensorSpec([layout.capacity, *spec.shape[1:]], spec.dtype) for spec in specs),
    )


def _first_rows(array: Any, length: Any) -> Any:
    # XLA keeps the full-size buffer and leaves the spare rows out of every sum over the batch,
    # batch normalization's included. A weight of zero would only keep them out of the loss.
    rows = xla.set_dynamic_dimension_size(array, 0, length)
    return tf.ensure_shape(rows, (None, *array.shape[1:]))
