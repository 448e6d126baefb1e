"""Train a built model: by the compiled loop if it can, and otherwise by Keras's own fit."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import keras
import numpy as np
import tensorflow as tf

from tabcourse.models.errors import ModelError, NeedsPlainFit
from tabcourse.models.loop import Loop
from tabcourse.models.network import explained_lookup_errors
from tabcourse.models.rows import Rows

History = dict[str, list[float]]

# A loss this many times the first epoch's is on its way to infinity.
DIVERGED_GROWTH = 1e6


@dataclass(frozen=True)
class Outcome:
    history: History
    fallback_reason: str | None


def train(
    model: keras.Model,
    rows: Rows,
    *,
    epochs: int,
    patience: int | None,
    callbacks: Sequence[keras.callbacks.Callback],
) -> Outcome:
    """Train `model` in place. Both routes visit the same batches in the same order."""
    stopper = None
    if patience is not None:
        stopper = keras.callbacks.EarlyStopping(
            patience=patience, mode="min", restore_best_weights=True
        )
    try:
        _require_standard_training(model, callbacks)
        loop = Loop(model, rows)
    except NeedsPlainFit as reason:
        # Callbacks remember things, so each fit gets its own.
        own = [*copy.deepcopy(callbacks), *([stopper] if stopper else [])]
        outcome = Outcome(_plain_fit(model, rows, epochs, own), str(reason))
    else:
        outcome = Outcome(_compiled_fit(model, loop, epochs, stopper), None)
    if not rows.n_validation:
        outcome.history.pop("val_loss", None)
    _require_convergence(model, outcome.history)
    return outcome


def _require_standard_training(model: keras.Model, callbacks: Sequence[object]) -> None:
    if callbacks:
        raise NeedsPlainFit("it has callbacks")
    for method in ("fit", "train_step", "test_step", "make_train_function"):
        if getattr(getattr(model, method), "__func__", None) is not getattr(keras.Model, method):
            raise NeedsPlainFit(f"it has its own {method}")
    if model.run_eagerly:
        raise NeedsPlainFit("it was compiled with run_eagerly")
    if model.optimizer.use_ema:
        raise NeedsPlainFit("its optimizer averages weights")


def _compiled_fit(
    model: keras.Model, loop: Loop, epochs: int, stopper: keras.callbacks.Callback | None
) -> History:
    losses: list[float] = []
    validation_losses: list[float] = []
    model.stop_training = False
    watchers = keras.callbacks.CallbackList([stopper] if stopper else [], model=model)
    watchers.on_train_begin()
    while len(losses) < epochs and not model.stop_training:
        latest = loop.run(1 if stopper else epochs - len(losses))
        losses += latest[:, 0].tolist()
        validation_losses += latest[:, 1].tolist()
        if not np.isfinite(losses[-1]):
            break
        watchers.on_epoch_end(len(losses) - 1, {"val_loss": validation_losses[-1]})
    watchers.on_train_end()
    return {"loss": losses, "val_loss": validation_losses}


def _plain_fit(
    model: keras.Model, rows: Rows, epochs: int, callbacks: list[keras.callbacks.Callback]
) -> History:
    starts = range(0, rows.n_train, rows.batch_size)

    def batches() -> Iterator[tuple[np.ndarray, ...]]:
        for order in rows.orders():
            for start in starts:
                yield rows.take(order[start : start + rows.batch_size])

    model.steps_per_execution = 1  # more would run over the end of an epoch, into the next one's
    with explained_lookup_errors():
        history = model.fit(
            tf.data.Dataset.from_generator(batches, output_signature=rows.batch_specs),
            epochs=epochs,
            steps_per_epoch=len(starts),
            shuffle=False,
            validation_data=rows.take(slice(rows.n_train, None)) if rows.n_validation else None,
            validation_batch_size=rows.batch_size,
            callbacks=callbacks,
            verbose=0,
        ).history
    return {name: history[name] for name in ("loss", "val_loss") if name in history}


def _require_convergence(model: keras.Model, history: History) -> None:
    losses = history["loss"]
    if not np.isfinite(losses).all():
        symptom = f"the loss was not finite in epoch {np.argmin(np.isfinite(losses)) + 1}"
    elif not all(np.isfinite(weight.numpy()).all() for weight in model.trainable_weights):
        symptom = "some weights are not finite"
    elif not np.isfinite(history.get("val_loss", losses)).any():
        symptom = "the validation loss was never finite"
    elif losses[-1] > DIVERGED_GROWTH * max(abs(losses[0]), 1):
        symptom = f"the loss grew from {losses[0]:.3g} to {losses[-1]:.3g}"
    else:
        return
    raise ModelError(
        f"Training diverged: {symptom}. Lower the learning rate, and scale the inputs and the "
        "target. If the loss takes a logarithm, check that the output can't be zero or negative."
    )
