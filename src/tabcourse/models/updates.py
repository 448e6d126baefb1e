"""What an optimizer does with gradients, and a quicker way to do the same."""

from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tabcourse.errors import NeedsPlainFit
from tabcourse.models.isolation import in_new_thread

# Each updates every number on its own, by a rule that its config spells out.
_PLAIN_RULES = ("Adagrad", "Adam", "Adamax", "AdamW", "Lion", "Nadam", "RMSprop", "SGD")
# Numbers in a weight. Copying a larger one costs more than an update of its own.
LARGEST_JOINED = 4096


def plain_rule(optimizer: keras.Optimizer) -> str | None:
    """The optimizer's class and settings, or None if only a trace can tell what it does."""
    if type(optimizer) not in [getattr(keras.optimizers, name) for name in _PLAIN_RULES]:
        return None
    replaced = [name for name in vars(optimizer) if callable(getattr(type(optimizer), name, None))]
    if replaced or optimizer.built or optimizer.gradient_accumulation_steps:
        return None
    try:
        config = optimizer.get_config() | {"name": None, "learning_rate": None}
    except NotImplementedError:  # from a custom schedule
        return None
    is_plain = all(isinstance(value, Real | None) for value in config.values())
    return repr((type(optimizer), config)) if is_plain else None


def apply_with(rule: Callable[..., Any], model: keras.Model, gradients: Sequence[Any]) -> None:
    """Apply gradients with `rule` as `update_step`. Clipping, decay and constraints stay."""
    model.optimizer.update_step = rule
    try:
        model.optimizer.apply(gradients, model.trainable_weights)
    finally:
        del model.optimizer.update_step


class JoinedUpdate:
    """A plain rule, applied once to all the small weights laid end to end.

    That is far less to trace and compile than an update for each. A twin of the optimizer holds
    their joined state, such as Adam's averages, from `load` until `store`.
    """

    def __init__(self) -> None:
        self.variables: list[keras.Variable] = []
        self._chosen: list[int] = []

    def apply(self, model: keras.Model, gradients: Sequence[Any]) -> None:
        optimizer, weights = model.optimizer, model.trainable_weights
        small = {
            id(weight.value): i
            for i, (weight, gradient) in enumerate(zip(weights, gradients, strict=True))
            if isinstance(gradient, tf.Tensor)  # an embedding's lists only the rows looked up
            and weight.dtype == "float32"
            and np.prod(weight.shape) <= LARGEST_JOINED
        }
        sizes = [weights[i].shape.num_elements() for i in small.values()]
        # No variable can be made in the thread that is tracing.
        joined, twin = in_new_thread(lambda: _twin_of(optimizer, sum(sizes)))
        # Nadam keeps a third single number, beside the step count and the rate, for all weights.
        if len(small) < 2 or sum(not variable.shape.rank for variable in twin.variables) != 2:
            optimizer.apply(gradients, weights)
            return
        self.variables[:], self._chosen[:] = [joined, *twin.variables], small.values()
        alone, waiting = optimizer.update_step, []

        def update(gradient: Any, weight: Any, learning_rate: Any) -> None:
            if id(weight) not in small:
                return alone(gradient, weight, learning_rate)
            waiting.append((gradient, weight))
            if len(waiting) == len(small):
                slopes, parts = zip(*waiting, strict=True)
                twin.iterations.assign(optimizer.iterations)
                joined.assign(_end_to_end(parts))
                twin.update_step(_end_to_end(slopes), joined.value, learning_rate)
                for part, values in zip(parts, tf.split(joined, sizes), strict=True):
                    part.assign(tf.reshape(values, part.shape))

        apply_with(update, model, gradients)
        if [id(weight) for _, weight in waiting] != list(small):
            raise NeedsPlainFit("its optimizer doesn't update the weights in turn")

    def load(self, model: keras.Model) -> None:
        for whole, parts in self._slots(model):
            whole.assign(np.concatenate([part.numpy().ravel() for part in parts]))

    def store(self, model: keras.Model) -> None:
        for whole, parts in self._slots(model):
            ends = np.cumsum([part.shape.num_elements() for part in parts])
            for part, values in zip(parts, np.split(whole.numpy(), ends[:-1]), strict=True):
                part.value.assign(values.reshape(part.shape))

    def _slots(self, model: keras.Model) -> Iterator[tuple[keras.Variable, list[keras.Variable]]]:
        """Each of the twin's vectors, such as joined_momentum, with its parts in `model`."""
        for whole in (variable for variable in self.variables[1:] if variable.shape.rank):
            kind = whole.name.removeprefix("joined")
            slots = [slot for slot in model.optimizer.variables if slot.name.endswith(kind)]
            if [slot.shape for slot in slots] != [w.shape for w in model.trainable_weights]:
                raise NeedsPlainFit("its optimizer's variables can't be matched to the weights")
            yield whole, [slots[i] for i in self._chosen]


def _twin_of(optimizer: keras.Optimizer, size: int) -> tuple[keras.Variable, keras.Optimizer]:
    joined = keras.Variable(np.zeros(size), dtype="float32", name="joined")
    twin = type(optimizer).from_config(optimizer.get_config() | {"learning_rate": 1.0})
    twin.build([joined])
    return joined, twin


def _end_to_end(tensors: Sequence[Any]) -> Any:
    return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], 0)
