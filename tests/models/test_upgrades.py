"""An upgrade of Keras, TensorFlow or this package may cost speed, and never a wrong result."""

import gzip
import pickle
import warnings
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from models.builds import X, Y, assert_same, dense, estimator, plain_fit, stack
from sklearn.model_selection import cross_val_score

from tabcourse.models import graphs, loop, steps, training
from tabcourse.models.recent import Recent

PICKLES = sorted(Path(__file__).with_name("pickles").glob("*.pkl.gz"))


@pytest.fixture
def fresh_process(monkeypatch):
    monkeypatch.setattr(steps, "_traced", Recent())
    monkeypatch.setattr(loop, "_compiled", Recent())
    monkeypatch.setattr(training, "_warned_of", set())


def hide(monkeypatch, owner, name):
    """Turn an attribute into a property over a private one, as a new release might."""
    hidden = property(
        lambda self: getattr(self, f"_{name}"), lambda self, value: setattr(self, f"_{name}", value)
    )
    monkeypatch.setattr(owner, name, hidden, raising=False)


def test_a_dropout_rate_behind_a_property(monkeypatch):
    hide(monkeypatch, layers.Dropout, "rate")
    light = estimator(stack(dense, lambda: layers.Dropout(0.0001))).fit(X, Y)
    heavy = estimator(stack(dense, lambda: layers.Dropout(0.9))).fit(X, Y)
    assert "rate" not in vars(heavy.model_.layers[1])
    assert heavy.fallback_reason_ is None
    assert np.abs(light.predict(X) - heavy.predict(X)).max() > 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["momentum", "weight_decay", "clipnorm"])
def test_an_optimizers_setting_behind_a_property(monkeypatch, setting):
    hide(monkeypatch, keras.optimizers.SGD, setting)
    estimator(stack(optimizer=lambda: keras.optimizers.SGD(**{setting: 0.1}))).fit(X, Y)
    build = stack(optimizer=lambda: keras.optimizers.SGD(**{setting: 0.9}))
    fitted = estimator(build).fit(X, Y)
    assert fitted.fallback_reason_ is None
    assert_same(fitted, *plain_fit(build, X, Y[:, None]))


@pytest.mark.slow
def test_a_custom_gradient_on_another_operation(monkeypatch):
    for module in (graphs, steps):
        monkeypatch.setattr(module, "CUSTOM_GRADIENT", "Renamed")

    def steeper(factor):
        identity = tf.custom_gradient(lambda x: (tf.identity(x), lambda slope: slope * factor))
        return stack(dense, lambda: layers.Lambda(identity, output_shape=(6,)), optimizer="sgd")

    estimator(steeper(1)).fit(X, Y)
    assert_same(estimator(steeper(2)).fit(X, Y), *plain_fit(steeper(2), X, Y[:, None]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "name"),
    [(tf.raw_ops, "StatefulPartitionedCall"), (tf.experimental.dlpack, "from_dlpack")],
)
def test_a_missing_name_costs_speed_and_one_warning(monkeypatch, fresh_process, owner, name):
    monkeypatch.delattr(owner, name)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fitted = estimator(stack()).fit(X, Y)
        cross_val_score(estimator(stack(), epochs=1), X, Y, cv=2, error_score="raise")
    (message,) = [str(warning.message) for warning in caught if "slower" in str(warning.message)]
    assert fitted.fallback_reason_ in message
    assert_same(fitted, *plain_fit(stack(), X, Y[:, None]))


def test_plain_fit_that_was_asked_for_gives_no_warning(fresh_process, recwarn):
    estimator(stack(), epochs=1, callbacks=[keras.callbacks.Callback()]).fit(X, Y)
    assert not [warning for warning in recwarn if "slower" in str(warning.message)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", PICKLES, ids=lambda path: path.name)
def test_an_earlier_versions_pickle_predicts_the_same(path):
    x, models, answers = pickle.loads(gzip.decompress(path.read_bytes()))
    for model, expected in zip(models, answers, strict=True):
        predict = getattr(model, "predict_proba", model.predict)
        np.testing.assert_allclose(predict(x), expected, atol=1e-6)
    np.testing.assert_allclose(models[-1].fit(x, Y).predict(x), answers[-1], atol=1e-4)
