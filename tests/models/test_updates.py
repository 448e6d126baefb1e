"""Small weights are updated together, and each ends with the state that Keras would give it."""

import keras
import numpy as np
import pytest
from keras import layers
from models.builds import (
    SEED,
    X,
    Y,
    assert_same,
    dense,
    embedding_and_offset,
    estimator,
    plain_fit,
    stack,
)

from tabcourse.models import steps, updates


class Idle(layers.Layer):
    def build(self, shape):
        self.unused = self.add_weight(shape=(2,), initializer="ones")

    def call(self, x):
        return x


BUILDS = {
    "amsgrad": stack(optimizer=lambda: keras.optimizers.Adam(0.02, amsgrad=True)),
    "centered": stack(optimizer=lambda: keras.optimizers.RMSprop(momentum=0.5, centered=True)),
    "one large weight": stack(
        lambda: layers.Dense(updates.LARGEST_JOINED // 3, "tanh"), optimizer="adagrad"
    ),
    "embedding": embedding_and_offset,
    "no gradient": stack(Idle, dense),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Gradients do not exist")
@pytest.mark.parametrize("name", BUILDS)
def test_the_optimizers_state_matches_keras_after_another_fit(name):
    estimator(BUILDS[name], random_state=SEED + 1).fit(X, 3 * Y)
    fitted = estimator(BUILDS[name]).fit(X, Y)
    model, history = plain_fit(BUILDS[name], X, Y[:, None])
    assert fitted.fallback_reason_ is None
    assert_same(fitted, model, history)
    states = (trained.optimizer.variables for trained in (fitted.model_, model))
    for ours, theirs in zip(*states, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-5)


def test_a_second_fit_does_not_trace_its_gradients(monkeypatch):
    options = {"build_args": {"optimizer": "AdamW", "weight_decay": 0.1}}
    estimator(embedding_and_offset, **options).fit(X, Y)
    monkeypatch.setattr(steps, "_train_step", None)
    assert estimator(embedding_and_offset, **options).fit(X, Y).fallback_reason_ is None
