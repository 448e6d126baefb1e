"""Fits share compiled code and nothing else."""

import gc
import random
from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import psutil
import pytest
from keras import layers, ops
from models.builds import SEED, X, Y, assert_same, dense, estimator, line, plain_fit, stack
from sklearn.model_selection import cross_val_score

from tabcourse.models import ModelError, loop


def adapted(shift):
    layer = layers.Normalization()
    layer.adapt(X + shift)
    return layer


class Scaled(layers.Layer):
    """Holds a constant that its config knows nothing about."""

    def __init__(self, matrix):
        super().__init__()
        self.matrix = ops.convert_to_tensor(matrix, "float32")

    def call(self, x):
        return ops.matmul(x, self.matrix)


class Constant(keras.optimizers.schedules.LearningRateSchedule):
    def __init__(self, rate):
        self.rate = rate

    def __call__(self, step):
        return self.rate


class Damped(keras.optimizers.SGD):
    def __init__(self, factor):
        super().__init__()
        self._factor = factor

    def update_step(self, gradient, variable, learning_rate):
        super().update_step(gradient * self._factor, variable, learning_rate)


def steeper(factor):
    """Changes the gradient and leaves the forward pass alone."""

    @ops.custom_gradient
    def identity(x):
        return x, lambda upstream: upstream * factor

    return layers.Lambda(identity, output_shape=(6,))


def decay_except(name):
    optimizer = keras.optimizers.AdamW(0.05, weight_decay=2)
    optimizer.exclude_from_weight_decay(var_names=[name])
    return optimizer


def warmed_up(peak):
    return keras.optimizers.schedules.CosineDecay(0.0, 15, warmup_target=peak, warmup_steps=5)


def altered(change):
    """A plain stack that `change` alters once it is built."""

    def build(n_features):
        model = stack(optimizer="sgd")(n_features)
        change(model)
        return model

    return build


def taking(dtype):
    def build(n_features):
        model = keras.Sequential([keras.Input((n_features,), dtype=dtype), layers.Dense(1)])
        model.compile("sgd", "mse")
        return model

    return build


def scale_output(layer, factor):
    call = layer.call
    layer.call = lambda inputs, training=None: factor * call(inputs)


# Each gives two builds, for v = 1 and v = 2, that differ in one easily missed detail.
NEAR_TWINS = {
    "adapted mean": lambda v: stack(lambda: adapted(v)),
    "large constant": lambda v: stack(lambda: Scaled(np.full((4, 40), v / 40))),
    "loss closure": lambda v: stack(loss=lambda y, p: ops.abs(y - p) ** (v + 1)),
    "learning rate": lambda v: stack(optimizer=lambda: keras.optimizers.Adam(v / 100)),
    "momentum": lambda v: stack(optimizer=lambda: keras.optimizers.SGD(momentum=v / 3)),
    "Nadam's memory": lambda v: stack(optimizer=lambda: keras.optimizers.Nadam(0.05, v / 3)),
    "schedule": lambda v: stack(optimizer=lambda: keras.optimizers.SGD(Constant(v / 100))),
    "branch of a schedule": lambda v: stack(
        optimizer=lambda: keras.optimizers.SGD(warmed_up(v / 20))
    ),
    "custom optimizer": lambda v: stack(optimizer=lambda: Damped(v)),
    "spared from decay": lambda v: stack(optimizer=lambda: decay_except(["bias", "kernel"][v - 1])),
    "constraint": lambda v: stack(
        lambda: dense(kernel_constraint=keras.constraints.MaxNorm(v / 4))
    ),
    "frozen layer": lambda v: stack(lambda: dense(trainable=v == 1)),
    "custom gradient": lambda v: stack(dense, lambda: steeper(v), optimizer="sgd"),
    "activation": lambda v: stack(lambda: layers.Dense(6, ["relu", "tanh"][v - 1])),
    "activation with its own gradient": lambda v: stack(
        lambda: layers.Dense(6, lambda x: ops.silu(v * x))
    ),
    "activation closure": lambda v: stack(lambda: layers.Dense(6, lambda x: ops.tanh(v * x))),
    "input type": lambda v: taking(["float32", "int32"][v - 1]),
    "named loss": lambda v: stack(loss=["mse", "mae"][v - 1], optimizer="sgd"),
    "loss object": lambda v: stack(loss=keras.losses.Huber(v / 4), optimizer="sgd"),
    "loss weight": lambda v: altered(lambda model: model.compile("sgd", "mse", loss_weights=[v])),
    "penalty": lambda v: stack(
        lambda: dense(kernel_regularizer=keras.regularizers.L2(v / 4)), optimizer="sgd"
    ),
    "activity penalty": lambda v: stack(
        lambda: dense(activity_regularizer=keras.regularizers.L1(v / 40)), optimizer="sgd"
    ),
    "moving average": lambda v: stack(lambda: layers.BatchNormalization(momentum=1 - v / 20)),
    "frozen statistics": lambda v: stack(
        lambda: layers.BatchNormalization(center=False, scale=False, trainable=v == 1)
    ),
    "penalty set later": lambda v: altered(
        lambda model: setattr(model.layers[0].kernel, "regularizer", keras.regularizers.L2(v / 4))
    ),
    "weight frozen later": lambda v: altered(
        lambda model: setattr(model.layers[0].kernel, "trainable", v == 1)
    ),
    "call replaced": lambda v: altered(lambda model: scale_output(model.layers[0], v)),
}


@pytest.mark.parametrize("detail", NEAR_TWINS)
def test_a_near_twin_gets_its_own_result(detail):
    first, second = (estimator(NEAR_TWINS[detail](v)).fit(X[:40], Y[:40]) for v in (1, 2))
    assert second.fallback_reason_ is None
    assert np.abs(first.predict(X) - second.predict(X)).max() > 1e-3
    assert_same(second, *plain_fit(NEAR_TWINS[detail](2), X[:40], Y[:40, None]))

    loops = set(loop._compiled)
    estimator(NEAR_TWINS[detail](2), random_state=SEED + 1).fit(X[:39], Y[:39])
    assert set(loop._compiled) == loops, "a true twin was compiled anew"


def noisy(**options):
    build = stack(dense, layers.BatchNormalization, lambda: layers.Dropout(0.3))
    return estimator(build, shuffle=True, **options)


@pytest.mark.parametrize(("copies", "batch_size"), [(1, 8), (20_001, 50_000)])
def test_folds_of_different_sizes_share_one_compiled_loop(copies, batch_size):
    loop._compiled.clear()
    x, y = np.tile(X, (copies, 1)), np.tile(Y, copies)
    cross_val_score(noisy(batch_size=batch_size), x, y, cv=5, error_score="raise")
    assert len(loop._compiled) == 1


def test_a_seed_gives_one_model_whatever_was_fitted_before_or_after():
    loop._compiled.clear()
    first = noisy().fit(X, Y)
    expected = first.predict(X)
    other = noisy().set_params(random_state=9).fit(X[:30], 5 * Y[:30])
    assert (first.predict(X) == expected).all()
    assert (noisy().fit(X, Y).predict(X) == expected).all()
    assert (other.predict(X) != expected).all()


def test_fits_in_threads_do_not_mix():
    def predictions(seed):
        return noisy().set_params(random_state=seed).fit(X, Y).predict(X)

    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(predictions, range(3)))
    np.testing.assert_array_equal(together, [predictions(seed) for seed in range(3)])


def test_no_seed_gives_a_new_model_each_time():
    model = noisy().set_params(random_state=None)
    assert (model.fit(X, Y).predict(X) != model.fit(X, Y).predict(X)).all()


class Jitter(layers.Layer):
    def call(self, x, training=False):
        return x + keras.random.normal(ops.shape(x)) if training else x


def test_a_layer_that_draws_on_the_global_generator_is_seeded_too():
    first, second = (estimator(stack(Jitter, dense), epochs=1).fit(X, Y) for _ in range(2))
    assert "doesn't own" in first.fallback_reason_
    assert (first.predict(X) == second.predict(X)).all()


@pytest.mark.parametrize("seed", [0, None])
@pytest.mark.parametrize("callbacks", [None, [keras.callbacks.Callback()]])
def test_fitting_leaves_the_callers_random_numbers_alone(seed, callbacks):
    def draws(between):
        random.seed(1)
        np.random.seed(1)  # noqa: NPY002
        keras.src.backend.common.global_state.set_global_attribute("global_seed_generator", None)
        keras.random.normal(())
        between()
        return random.random(), np.random.rand(), float(keras.random.normal(()))  # noqa: NPY002

    model = noisy(epochs=1, callbacks=callbacks).set_params(random_state=seed)
    assert draws(lambda: model.fit(X, Y)) == draws(lambda: None)


@pytest.mark.parametrize("part", ["layer", "optimizer"])
def test_parts_kept_between_builds_are_refused(part):
    layer, optimizer = dense(), keras.optimizers.Adam()
    model = estimator(
        stack(lambda: layer) if part == "layer" else stack(optimizer=lambda: optimizer)
    )
    model.fit(X, Y)
    with pytest.raises(ModelError, match="earlier fit has trained.*inside `build`"):
        model.fit(X, Y)


def test_memory_is_flat_over_500_fits():
    def megabytes_after(fits):
        for i in range(fits):
            estimator(line, epochs=1).fit(X[: 20 + i % 23], Y[: 20 + i % 23])
        gc.collect()
        return psutil.Process().memory_info().rss / 1e6

    warmed = megabytes_after(100)
    growth = megabytes_after(400) - warmed
    print(f"grew by {growth:.1f} MB")
    assert growth < 10


def test_variables_have_the_names_that_keras_gives_them():
    def build(n_features):
        model = keras.Sequential(
            [keras.Input((n_features,)), layers.Dense(1, name="out")], name="m"
        )
        model.compile("adam", "mse")
        return model

    names = [weight.value.name for weight in estimator(build).fit(X, Y).model_.weights]
    assert names == [weight.value.name for weight in build(4).weights]
