"""Small simulated rows and networks that the estimator tests share."""

import keras
import numpy as np
from keras import layers, ops

from tabcourse.models import NetworkRegressor

generator = np.random.default_rng(0)
X = generator.normal(size=(43, 4)).astype("float32")  # batches of 8 leave a last one of 3
X[:, 3] = generator.integers(0, 5, len(X))
Y = np.exp(0.5 * X[:, 0] + 0.2 * generator.normal(size=len(X))).astype("float32")
WEIGHTS = generator.uniform(0.1, 3, len(X)).astype("float32")
SEED, EPOCHS = 3, 4


def stack(*hidden, optimizer="adam", loss="mse", output=None):
    """A build function. Layers and optimizers come as functions, so each fit has its own."""

    def build(n_features):
        body = [make() for make in hidden or [dense]]
        last = output() if output else layers.Dense(1)
        model = keras.Sequential([keras.Input((n_features,)), *body, last])
        model.compile(optimizer() if callable(optimizer) else optimizer, loss)
        return model

    return build


def line(n_features, rate=0.05):
    model = keras.Sequential([keras.Input((n_features,)), layers.Dense(1)])
    model.compile(keras.optimizers.Adam(rate), "mse")
    return model


def dense(**options):
    return layers.Dense(6, activation="relu", **options)


def positive():
    return layers.Dense(1, activation="exponential")


class Tweedie(keras.losses.Loss):
    def call(self, y_true, y_pred):
        return ops.mean(2 * y_true * y_pred**-0.5 + 2 * ops.sqrt(y_pred), axis=-1)


def embedding_and_offset(n_features, optimizer="Adam", **options):
    table = keras.Input((n_features,))
    codes = layers.Flatten()(layers.Embedding(5, 2)(ops.cast(table[:, 3:], "int32")))
    hidden = dense()(layers.Concatenate()([table[:, :2], codes]))
    model = keras.Model(table, ops.exp(layers.Dense(1)(hidden) + table[:, 2:3]))
    model.compile(getattr(keras.optimizers, optimizer)(0.01, **options), "poisson")
    return model


def plain_fit(build, x, y, **options):
    keras.utils.set_random_seed(SEED)
    model = build(x.shape[1])
    options = {"epochs": EPOCHS, "batch_size": 8, **options}
    return model, model.fit(x, y, shuffle=False, verbose=0, **options).history


def estimator(build, kind=NetworkRegressor, **options):
    options = {"epochs": EPOCHS, "batch_size": 8, "shuffle": False, "random_state": SEED, **options}
    return kind(build, **options)


def assert_same(fitted, model, history):
    for ours, theirs in zip(fitted.model_.get_weights(), model.get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=0)
    assert fitted.history_.keys() == history.keys()
    for name, losses in history.items():
        np.testing.assert_allclose(fitted.history_[name], losses, rtol=1e-4)
