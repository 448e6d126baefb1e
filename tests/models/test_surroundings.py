"""A fit works in threads of its own, and the caller shouldn't be able to tell."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import pytest
from keras import layers
from models.builds import (
    X,
    Y,
    assert_same,
    dense,
    embedding_and_offset,
    estimator,
    line,
    plain_fit,
    stack,
)

from tabcourse.models import ModelError


def test_a_layer_made_outside_build_can_have_keras_first_name():
    def fit():
        frozen = dense(trainable=False)
        frozen.build(X.shape)
        before = frozen.get_weights()[0]
        fitted = estimator(stack(lambda: frozen)).fit(X, Y)
        assert fitted.model_.layers[0].name == "dense"
        estimator(stack(lambda: dense(trainable=False)), random_state=9).fit(X, Y)
        np.testing.assert_array_equal(frozen.get_weights()[0], before)

    with ThreadPoolExecutor(1) as pool:  # where no layer has been named yet
        pool.submit(fit).result()


@pytest.mark.parametrize("build", [line, embedding_and_offset])
def test_fitted_networks_can_be_joined_in_one_model_and_saved(build, tmp_path):
    members = [estimator(build, random_state=seed).fit(X, Y) for seed in range(3)]
    table = keras.Input(X.shape[1:])
    average = keras.Model(table, layers.Average()([member.model_(table) for member in members]))
    average.save(tmp_path / "average.keras")
    loaded = keras.saving.load_model(tmp_path / "average.keras")
    expected = np.mean([member.predict(X) for member in members], axis=0)
    np.testing.assert_allclose(loaded(X)[:, 0], expected, atol=1e-5)


def test_an_error_in_build_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        estimator(lambda n_features: 1 / 0).fit(X, Y)


def test_build_sees_the_callers_dtype_policy():
    keras.config.set_dtype_policy("float64")
    try:
        fitted = estimator(stack()).fit(X, Y)
    finally:
        keras.config.set_dtype_policy("float32")
    assert fitted.model_.layers[0].kernel.dtype == "float64"


def test_build_can_fit_another_estimator():
    def warm_start(n_features):
        model = line(n_features)
        model.set_weights(estimator(line).fit(X, Y).model_.get_weights())
        return model

    losses = [estimator(build).fit(X, Y).history_["loss"][0] for build in (warm_start, line)]
    assert losses[0] < losses[1]


@pytest.mark.slow
@pytest.mark.parametrize("callbacks", [None, [keras.callbacks.Callback()]])
def test_an_interrupt_stops_training(callbacks):
    threads = threading.active_count()
    timer = threading.Timer(2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        estimator(line, epochs=10**9, callbacks=callbacks).fit(X, Y)
    timer.join()
    assert threading.active_count() <= threads


@pytest.mark.slow
def test_an_optimizer_that_build_has_built_keeps_its_own_order():
    def build(n_features):
        model = stack(dense, dense, dense)(n_features)
        model.optimizer.build(model.trainable_weights[::-1])
        return model

    estimator(stack(dense, dense, dense)).fit(X, Y)
    fitted, (model, history) = estimator(build).fit(X, Y), plain_fit(build, X, Y[:, None])
    assert_same(fitted, model, history)
    for ours, theirs in zip(
        fitted.model_.optimizer.variables, model.optimizer.variables, strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_a_layer_is_found_inside_a_custom_layer():
    class Block(layers.Layer):
        def __init__(self):
            super().__init__()
            self.parts = {"scale": [layers.Normalization()]}

        def call(self, x):
            return self.parts["scale"][0](x)

    with pytest.raises(ModelError, match="never adapted"):
        estimator(stack(Block)).fit(X, Y)
