"""Probes for sheet 10: pipelines, depth and tuning."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, check_cv
from sklearn.pipeline import Pipeline

from tabcourse.checks import probes
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake

SHOWN = 400  # the rows on which a model's preparation is looked at


def task_2(given: Given, build: Any) -> dict[str, Any]:
    model = probes.call(build, "build", 5, units=7, dropout=0.3, weight_decay=0.25)
    optimizer = getattr(probes.keras_model(model, "build(...)"), "optimizer", None)
    return {"model": model, "decay": getattr(optimizer, "weight_decay", None)}


def _parts(model: Any, name: str) -> dict[str, Any]:
    """The estimators inside a scikit-learn estimator, by their paths."""
    if not isinstance(model, BaseEstimator):
        raise Mistake(f"`{name}` should be a scikit-learn estimator, such as a Pipeline.")
    return {
        path: part for path, part in model.get_params().items() if isinstance(part, BaseEstimator)
    }


def _network(model: Any, name: str) -> tuple[str, Any]:
    for path, part in _parts(model, name).items():
        if type(part).__name__ == "NetworkRegressor":
            return path, part
    raise Mistake(f"`{name}` should be a pipeline whose last step is a `NetworkRegressor`.")


def task_3(given: Given, wage_model: Any) -> dict[str, Any]:
    path, network = _network(wage_model, "wage_model")
    seen: dict[str, Any] = {}

    class Witness(RegressorMixin, BaseEstimator):
        def fit(self, x: Any, y: Any) -> "Witness":
            seen.update(inputs=x, target=y)
            return self

        def predict(self, x: Any) -> np.ndarray:
            return np.zeros(x.shape[0])

    try:
        model = clone(wage_model).set_params(**{f"{path}__random_state": 0})
        predicted = model.fit(given.X, given.y).predict(given.X)
        # On only some rows, so that statistics worked out beforehand from all of them show.
        clone(wage_model).set_params(**{path: Witness()}).fit(given.X[:SHOWN], given.y[:SHOWN])
    except Exception as error:
        raise Mistake(
            f"Fitting `wage_model` on X and y raised {probes.summarize(error)}"
        ) from error
    return {"predicted": predicted, "schedule": [network.epochs, network.batch_size], **seen}


def _target_mean(model: Any) -> Any:
    """The mean of the target that a fitted model has seen, if it keeps it."""
    while isinstance(model, Pipeline):
        model = model[-1]
    return getattr(getattr(model, "transformer_", None), "mean_", None)


def task_4(given: Given, wage_model: Any, search: Any, best_rmse: Any) -> dict[str, Any]:
    if not isinstance(search, GridSearchCV):
        raise Mistake("`search` should be a `GridSearchCV`.")
    if not hasattr(search, "cv_results_"):
        raise Mistake("`search` hasn't run yet. Call its `fit` on `X` and `y`.")
    wanted, searched = (
        {type(part) for part in [*_parts(model, "wage_model").values(), model]}
        for model in (wage_model, search.estimator)
    )
    if not wanted <= searched:
        raise Mistake("`search` should tune the whole of `wage_model`.")
    tried = []
    for settings in search.cv_results_["params"]:
        _, network = _network(clone(search.estimator).set_params(**settings), "wage_model")
        tried.append([(network.build_args or {}).get("units"), network.epochs])
    scorer, column = search.scorer_, "score"
    if isinstance(scorer, dict):
        column = search.refit if search.refit in scorer else next(iter(scorer))
        scorer = scorer[column]
    zero = DummyRegressor(strategy="constant", constant=0).fit(given.X, given.y)
    # Splits that came from a generator are used up, and only their number is left.
    splits = [] if isinstance(search.cv, Iterator) else check_cv(search.cv).split(given.X)
    return {
        "tried": tried,
        "n_splits": search.n_splits_,
        "held_out": [rows for _, rows in splits],
        "target_mean": _target_mean(getattr(search, "best_estimator_", None)),
        "score_of_zero": scorer(zero, given.X, np.asarray(given.y)),
        "scores": search.cv_results_[f"mean_test_{column}"],
        "best_rmse": best_rmse,
    }
