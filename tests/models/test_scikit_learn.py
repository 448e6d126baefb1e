"""The estimators behave as scikit-learn expects."""

import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

import keras
import numpy as np
import pytest
from keras import layers
from models.builds import Tweedie, X, Y, estimator, line, positive, stack
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tabcourse.models import NetworkClassifier, NetworkRegressor

REPEATED_ROWS = "Repeating a row changes the batches, so it isn't the same as doubling its weight."


def softmax(n_features, n_classes):
    model = keras.Sequential([keras.Input((n_features,)), layers.Dense(n_classes, "softmax")])
    model.compile(keras.optimizers.Adam(0.05), "categorical_crossentropy")
    return model


def name_of(value):
    # scikit-learn's own names hold a function's address, which differs between pytest's workers.
    return value.func.__name__ if isinstance(value, partial) else type(value).__name__


CHECKS = parametrize_with_checks(
    [NetworkRegressor(line, random_state=0), NetworkClassifier(softmax, random_state=0)],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": REPEATED_ROWS
        for kind in ("dense", "sparse")
    },
)


@pytest.mark.parametrize("estimator, check", list(CHECKS.args[1]), ids=name_of)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_prediction_does_not_depend_on_where_its_row_stands():
    model = estimator(softmax, NetworkClassifier).fit(X, X[:, 3] % 3)
    generator = np.random.default_rng(0)
    for order in (generator.permutation(len(X)) for _ in range(20)):
        assert (model.predict_proba(X[order]) == model.predict_proba(X)[order]).all()


def pipeline():
    network = NetworkRegressor(line, epochs=40, batch_size=8, random_state=0)
    return TransformedTargetRegressor(
        make_pipeline(StandardScaler(), network), transformer=StandardScaler()
    )


def test_grid_search_tunes_an_argument_of_build():
    name = "regressor__networkregressor__build__rate"
    search = GridSearchCV(pipeline(), {name: [1e-7, 0.02]}, cv=3, error_score="raise")
    search.fit(X, 1000 * Y)
    assert search.best_params_ == {name: 0.02}
    assert search.best_score_ > 0.5
    optimizer = search.best_estimator_.regressor_[-1].model_.optimizer
    assert float(optimizer.learning_rate) == pytest.approx(0.02)


def test_setting_a_build_argument_keeps_the_others_and_the_callers_dict():
    arguments = {"units": 4, "rate": 0.1}
    model = NetworkRegressor(line, build_args=arguments).set_params(build__units=8)
    assert model.build_args == {"units": 8, "rate": 0.1}
    assert arguments["units"] == 4


@pytest.mark.slow
def test_two_jobs_give_the_scores_of_one():
    np.testing.assert_allclose(
        cross_val_score(pipeline(), X, Y, cv=3, n_jobs=2, error_score="raise"),
        cross_val_score(pipeline(), X, Y, cv=3),
        rtol=1e-6,
    )


@pytest.mark.slow
def test_a_pickle_with_a_custom_loss_predicts_the_same_in_a_new_process(tmp_path):
    model = estimator(stack(loss=Tweedie(), output=positive)).fit(X, Y)
    model.build = None  # a closure, which only cloudpickle could store
    (tmp_path / "model.pkl").write_bytes(pickle.dumps((model, X, model.predict(X))))
    script = (
        "import pickle, sys; model, x, expected = pickle.load(open(sys.argv[1], 'rb')); "
        "assert abs(model.predict(x) - expected).max() < 1e-6"
    )
    tests = Path(__file__).parents[1]
    subprocess.run([sys.executable, "-c", script, tmp_path / "model.pkl"], check=True, cwd=tests)


def test_the_trained_model_is_an_ordinary_keras_model(tmp_path):
    fitted = estimator(stack()).fit(X, Y)
    fitted.model_.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_allclose(loaded.predict(X, verbose=0)[:, 0], fitted.predict(X), atol=1e-6)
    assert int(loaded.optimizer.iterations) == 4 * 6  # epochs × batches
