"""Probes for sheet 10: pipelines, depth and tuning."""

from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV

from tabcourse.checks import probes
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake


def task_2(given: Given, build: Any) -> dict[str, Any]:
    model = probes.call(build, "build", 5, units=7, dropout=0.3, weight_decay=0.25)
    optimizer = getattr(probes.keras_model(model, "build(...)"), "optimizer", None)
    return {"model": model, "decay": getattr(optimizer, "weight_decay", None)}


def task_3(given: Given, wage_model: Any) -> dict[str, Any]:
    """Refit in other units, which only a model that scales for itself won't notice."""
    if not isinstance(wage_model, BaseEstimator):
        raise Mistake("`wage_model` should be a scikit-learn estimator, such as a Pipeline.")
    settings = wage_model.get_params()
    seeds = {name: 0 for name in settings if name.endswith("random_state")}

    def fitted(x: pd.DataFrame, y: pd.Series) -> Any:
        return clone(wage_model).set_params(**seeds).fit(x, y)

    x, y = given.X, given.y
    # Multiplying by a power of 2 loses no digits.
    wider = x.assign(**{name: 64 * x[name] for name in given.NUMBERS})
    try:
        model = fitted(x, y)
        return {
            "has_network": any(
                type(part).__name__ == "NetworkRegressor" for part in settings.values()
            ),
            "predicted": model.predict(x),
            "other_inputs": fitted(wider, y).predict(wider),
            "other_target": fitted(x, 64 * y).predict(x) / 64,
            "reversed_column": {
                name: model.predict(x.assign(**{name: x[name].to_numpy()[::-1]})) for name in x
            },
        }
    except Exception as error:
        raise Mistake(
            f"Fitting `wage_model` on X and y raised {probes.summarize(error)}"
        ) from error


def task_4(given: Given, search: Any, best_rmse: Any) -> dict[str, Any]:
    if not isinstance(search, GridSearchCV):
        raise Mistake("`search` should be a `GridSearchCV`.")
    if not hasattr(search, "cv_results_"):
        raise Mistake("`search` hasn't run yet. Call its `fit` on `X` and `y`.")
    tried = [
        {path.split("__")[-1]: value for path, value in settings.items()}
        for settings in search.cv_results_["params"]
    ]
    is_splitter = hasattr(search.cv, "split")
    target_scaler = getattr(getattr(search, "best_estimator_", None), "transformer_", None)
    return {
        "tried": [[settings.get("units"), settings.get("epochs")] for settings in tried],
        "held_out": [rows for _, rows in search.cv.split(given.X)] if is_splitter else [],
        "target_mean": getattr(target_scaler, "mean_", None),
        "scores": search.cv_results_["mean_test_score"],
        "best_rmse": best_rmse,
    }
