"""What one training step does, and a key that is equal only for steps that do the same."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import keras
import tensorflow as tf

from tabcourse.models import xla_support
from tabcourse.models.errors import NeedsPlainFit
from tabcourse.models.fingerprint import fingerprint, has_custom_gradient
from tabcourse.models.recent import Recent
from tabcourse.models.recipe import recipe
from tabcourse.models.rows import Rows

_FAMILIAR_OPTIMIZERS = (
    keras.optimizers.Adagrad,
    keras.optimizers.Adam,
    keras.optimizers.Adamax,
    keras.optimizers.AdamW,
    keras.optimizers.Lion,
    keras.optimizers.Nadam,
    keras.optimizers.RMSprop,
    keras.optimizers.SGD,
)


@dataclass(frozen=True)
class Step:
    """A key that is equal only if the whole step is, and what XLA needs to be told about it."""

    key: Hashable
    has_checks: bool
    batch_can_vary: bool


_by_recipe: Recent[Step] = Recent()


def batch_loss(model: keras.Model, batch: tuple[Any, ...], *, training: bool) -> Any:
    """The model's own loss on (x, y) or (x, y, weights), penalties included."""
    x, y, weights = keras.utils.unpack_x_y_sample_weight(batch)
    return model.compute_loss(x, y, model(x, training=training), weights, training=training)


def train_step(model: keras.Model, batch: tuple[Any, ...]) -> Any:
    """Keras's training step without its metrics. Returns the loss before the update."""
    with tf.GradientTape() as tape:
        loss = batch_loss(model, batch, training=True)
        scaled = model.optimizer.scale_loss(loss)
    weights = model.trainable_weights
    model.optimizer.apply_gradients(zip(tape.gradient(scaled, weights), weights, strict=True))
    return loss


def trace_on_batch(step: Callable[[tuple[Any, ...]], Any], specs: tuple[Any, ...]) -> Any:
    """The graph of `step` for a batch of any length, given as separate tensors."""
    return tf.function(lambda *batch: step(batch), autograph=False).get_concrete_function(*specs)


def state_handles(model: keras.Model) -> list[Any]:
    """TensorFlow's handle on every variable that training may read or write."""
    variables = [*model.variables, *model.optimizer.variables, *model.metrics_variables]
    return [variable.value.handle for variable in variables]


def captured_positions(function: Any, model: keras.Model) -> tuple[int | None, ...]:
    """Where each input that `function` captured is in `state_handles`; None for a constant."""
    position = {id(handle): i for i, handle in enumerate(state_handles(model))}
    captured = function.captured_inputs
    if any(tensor.dtype == tf.resource and id(tensor) not in position for tensor in captured):
        raise NeedsPlainFit("it uses a lookup table or a variable that the model doesn't own")
    return tuple(position.get(id(tensor)) for tensor in captured)


def describe_step(model: keras.Model, rows: Rows) -> Step:
    """Raises NeedsPlainFit if XLA would change what the step does."""
    settings = _optimizer_settings(model)
    known = settings and recipe(model)
    if not known:
        return _trace_step(model, rows, settings)
    return _by_recipe.recall(
        (known, settings, _variable_kinds(model), rows.batch_specs, rows.n_validation > 0),
        lambda: _trace_step(model, rows, settings),
    )


def _trace_step(model: keras.Model, rows: Rows, settings: str | None) -> Step:
    """Trace the model's arithmetic, which takes a small part of the time that compiling does."""

    def losses(batch: tuple[Any, ...]) -> list[Any]:
        results = [batch_loss(model, batch, training=True)]
        if settings is not None:
            results.append(tf.convert_to_tensor(model.optimizer.learning_rate))
        if rows.n_validation:
            results.append(batch_loss(model, batch, training=False))
        return results

    # Gradients follow from the loss, and a familiar update from its settings and its rate.
    # Leaving them untraced is about seven times quicker.
    parts = [trace_on_batch(losses, rows.batch_specs)]
    if settings is None or has_custom_gradient(parts[0]):
        parts.append(trace_on_batch(partial(train_step, model), rows.batch_specs))
    for part in parts:
        xla_support.require_same_meaning(part)
    has_checks = any(map(xla_support.has_checks, parts))
    # An update sees the batch only in the gradient of a lookup, which lists the rows looked up.
    update_can_vary = settings is not None or not has_checks
    graphs = tuple((fingerprint(part), captured_positions(part, model)) for part in parts)
    return Step(
        key=(graphs, _variable_kinds(model), settings),
        has_checks=has_checks,
        batch_can_vary=update_can_vary and xla_support.can_vary_batch(parts[0]),
    )


def _variable_kinds(model: keras.Model) -> Hashable:
    trained = {id(weight) for weight in model.trainable_weights}
    return tuple((tuple(v.shape), v.dtype, id(v) in trained) for v in model.variables)


def _optimizer_settings(model: keras.Model) -> str | None:
    """Everything but the learning rate that decides the update, or None if that isn't certain."""
    optimizer = model.optimizer
    if type(optimizer) not in _FAMILIAR_OPTIMIZERS:
        return None
    weights = model.trainable_weights
    if list(map(id, optimizer._trainable_variables)) != list(map(id, weights)):
        return None
    if any(weight.constraint or weight.overwrite_with_gradient for weight in weights):
        return None
    if any(getattr(optimizer, f"_exclude_from_weight_decay{by}", None) for by in ("", "_pattern")):
        return None
    settings = [
        (name, value)
        for name, value in sorted(vars(optimizer).items())
        if name != "name" and not name.startswith("_") and not isinstance(value, list)
    ]
    if not all(isinstance(value, Real | str | None) for _, value in settings):
        return None
    return repr((type(optimizer), settings))
