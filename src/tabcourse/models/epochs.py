"""The loop over epochs and batches, as one TensorFlow function for XLA to compile."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tabcourse.models.layout import MOST_EPOCHS_PER_CALL, Layout
from tabcourse.models.steps import Lendable, Step


def trace_epochs(step: Step, layout: Layout, specs: tuple[Any, ...], n_handles: int) -> Any:
    """A function that gives each epoch's training and validation loss, summed over the rows."""
    size = layout.batch_size

    def run(*arguments: Any) -> Any:
        state, (order, counts, *table) = list(arguments[:n_handles]), arguments[n_handles:]
        epochs, n_train, first_validation, n_validation = tf.unstack(counts)

        def total_loss(loss_of: Lendable, positions: Callable[[Any], Any], n: Any) -> Any:
            # `left` changes within the loop, and so XLA can't freeze the slice's end, which would
            # mean compiling anew for each number of rows.
            def add_batch(left: Any, total: Any) -> tuple[Any, Any]:
                rows, length = positions(n - left + tf.range(size)), size
                batch = [tf.gather(array, rows) for array in table]
                if layout.takes_short_batches:
                    # XLA leaves the spare rows out of every sum, batch normalization's included.
                    length = tf.minimum(size, left)
                    batch = [array[:length] for array in batch]
                loss = tf.cast(loss_of(state, *batch), tf.float32)
                return left - size, total + loss * tf.cast(length, tf.float32)

            return tf.while_loop(lambda left, _: left > 0, add_batch, (n, 0.0))[1]

        def one_epoch(epoch: Any, losses: Any) -> tuple[Any, Any]:
            start, last = epoch * n_train, n_validation - 1
            totals = [total_loss(step.train, lambda i: tf.gather(order, start + i), n_train), 0.0]
            if step.validate:
                totals[1] = total_loss(
                    step.validate, lambda i: first_validation + tf.minimum(i, last), n_validation
                )
            return epoch + 1, tf.where(epoch_numbers == epoch, tf.stack(totals), losses)

        epoch_numbers = tf.range(MOST_EPOCHS_PER_CALL)[:, None]
        no_losses = tf.zeros((MOST_EPOCHS_PER_CALL, 2))
        return tf.while_loop(lambda epoch, _: epoch < epochs, one_epoch, (0, no_losses))[1]

    return tf.function(run, jit_compile=True, autograph=False).get_concrete_function(
        *[tf.TensorSpec([], tf.resource)] * n_handles,
        tf.TensorSpec([layout.order_length], tf.int32),
        tf.TensorSpec([4], tf.int32),
        *(tf.TensorSpec([layout.capacity, *spec.shape[1:]], spec.dtype) for spec in specs),
    )
