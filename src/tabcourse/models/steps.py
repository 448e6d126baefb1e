"""A model's training step as a graph, traced once for all the models that take the same step."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import keras
import tensorflow as tf

from tabcourse.errors import NeedsPlainFit
from tabcourse.models import xla_support
from tabcourse.models.graphs import CUSTOM_GRADIENT, fingerprint, operation_types
from tabcourse.models.recent import Recent
from tabcourse.models.rows import Rows
from tabcourse.models.updates import JoinedUpdate, apply_with, plain_rule

Batch = tuple[Any, ...]


class Lendable:
    """A function of a batch, traced on one model, that runs on the variables of any like it."""

    def __init__(
        self, function: Callable[..., Any], model: keras.Model, rows: Rows, own: Sequence[Any] = ()
    ) -> None:
        """`own` lists variables that stay with the function, whichever model borrows it."""
        traceable = tf.function(lambda *batch: function(model, batch), autograph=False)
        self.traced = traceable.get_concrete_function(*rows.batch_specs)
        position = {id(handle): i for i, handle in enumerate(state_handles(model))}
        known = {*position, *(id(variable.value.handle) for variable in own)}
        captured = self.traced.captured_inputs
        if any(tensor.dtype == tf.resource and id(tensor) not in known for tensor in captured):
            raise NeedsPlainFit("it uses a lookup table or a variable that the model doesn't own")
        self._positions = tuple(position.get(id(tensor)) for tensor in captured)

    def key(self) -> Hashable:
        return fingerprint(self.traced), self._positions

    def __call__(self, handles: list[Any], *batch: Any) -> Any:
        """Run on the model whose `state_handles` these are."""
        pairs = zip(self.traced.captured_inputs, self._positions, strict=True)
        captured = [constant if i is None else handles[i] for constant, i in pairs]
        types = [output.dtype for output in self.traced.outputs]
        call = tf.raw_ops.StatefulPartitionedCall
        return tf.ensure_shape(call(args=[*batch, *captured], Tout=types, f=self.traced)[0], [])


@dataclass(frozen=True, eq=False)
class Step:
    """`train` and `validate` give the loss of a batch of any length."""

    train: Lendable
    validate: Any  # None without validation rows
    joined: JoinedUpdate
    has_checks: bool
    batch_can_vary: bool


_traced: Recent[Step] = Recent()


def state_handles(model: keras.Model) -> list[Any]:
    """TensorFlow's handle on every variable that training may read or write."""
    variables = [*model.variables, *model.optimizer.variables, *model.metrics_variables]
    return [variable.value.handle for variable in variables]


def batch_loss(model: keras.Model, batch: Batch, *, training: bool = False) -> Any:
    """The model's own loss on (x, y) or (x, y, weights), penalties included."""
    x, y, weights = keras.utils.unpack_x_y_sample_weight(batch)
    return model.compute_loss(x, y, model(x, training=training), weights, training=training)


def step_of(model: keras.Model, rows: Rows) -> Step:
    """The step of an earlier model like this one, or a new one. Raises NeedsPlainFit if need be.

    Gradients and updates take most of the time to trace. If the gradients follow from the loss and
    the updates from the optimizer's config, then the other parts are enough to identify a step.
    """
    optimizer, weights = model.optimizer, model.trainable_weights
    if optimizer.use_ema:
        raise NeedsPlainFit("its optimizer averages weights")
    rule = plain_rule(optimizer)
    if not optimizer.built:
        optimizer.build(weights)
    parts = [Lendable(_loss_and_rate, model, rows)]
    validate = Lendable(batch_loss, model, rows) if rows.n_validation else None
    parts += [validate] if validate else []
    whole = []
    if rule is None or CUSTOM_GRADIENT in operation_types(parts[0].traced):
        whole.append(Lendable(_train_step, model, rows))
    elif optimizer.weight_decay or any(w.constraint or w.overwrite_with_gradient for w in weights):
        parts.append(Lendable(_decay_and_constraints, model, rows))
    trained = set(map(id, weights))
    kinds = tuple((tuple(v.shape), v.dtype, id(v) in trained) for v in model.variables)
    key = (rule, kinds, validate is None, *(part.key() for part in parts + whole))

    def traced() -> Step:
        joined = JoinedUpdate()
        quicker = partial(_train_step, joined=joined)
        train = whole[0] if whole else Lendable(quicker, model, rows, joined.variables)
        operations = set().union(*(operation_types(part.traced) for part in parts + whole))
        xla_support.require_same_meaning(operations)
        has_checks = xla_support.has_checks(operations)
        # An update sees the batch only in the gradient of a lookup, which lists the rows looked up.
        can_vary = rule is not None or not has_checks
        can_vary = can_vary and all(xla_support.can_vary_batch(part.traced) for part in parts)
        return Step(train, validate, joined, has_checks, can_vary)

    return _traced.recall(key, traced)


def _train_step(model: keras.Model, batch: Batch, joined: JoinedUpdate | None = None) -> Any:
    """Keras's training step without its metrics. Returns the loss before the update."""
    with tf.GradientTape() as tape:
        loss = batch_loss(model, batch, training=True)
        scaled = model.optimizer.scale_loss(loss)
    gradients = tape.gradient(scaled, model.trainable_weights)
    if joined:
        joined.apply(model, gradients)
    else:
        model.optimizer.apply(gradients, model.trainable_weights)
    return loss


def _loss_and_rate(model: keras.Model, batch: Batch) -> Any:
    rate = tf.convert_to_tensor(model.optimizer.learning_rate)  # a schedule's arithmetic counts too
    return batch_loss(model, batch, training=True), rate


def _decay_and_constraints(model: keras.Model, batch: Batch) -> None:
    """An update with no rule shows which weights are spared from decay, as no config does."""
    apply_with(lambda *_: None, model, list(map(tf.convert_to_tensor, model.trainable_weights)))
