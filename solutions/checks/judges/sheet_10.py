"""Judges for sheet 10: pipelines, depth and tuning."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_10 import SHOWN

RMSE = "neg_root_mean_squared_error"
NEIGHBOURS = "nearest__n_neighbors"
NEGATED = "scikit-learn's scorers negate errors. Flip the sign back."


def _scores(given: Given, model: BaseEstimator, **options: Any) -> np.ndarray:
    options = {"cv": given.folds, "scoring": RMSE} | options
    return cross_val_score(model, given.X, given.y, **options)


def _folds(given: Given) -> list[tuple[np.ndarray, np.ndarray]]:
    return list(given.folds.split(given.X))


def _search(given: Given) -> GridSearchCV:
    sizes = {NEIGHBOURS: [3, 10, 20, 40, 80]}
    return GridSearchCV(given.neighbours, sizes, cv=given.inner_folds, scoring=RMSE)


@cache
def _nested(given: Given) -> dict[str, Any]:
    return cross_validate(_search(given), given.X, given.y, cv=given.folds, return_estimator=True)


def task_1(given: Given, ols_rmse: Any) -> None:
    ols = given.ols
    scores = _scores(given, ols)
    r2 = 1 - np.mean(scores**2 / [given.y.iloc[b].var(ddof=0) for _, b in _folds(given)])
    no_scoring = "That comes from R², the default score. Pass `scoring`."
    expect.match(
        expect.number(ols_rmse, "ols_rmse"),
        -scores.mean(),
        "Call `cross_val_score` with `ols`, `X`, `y`, `cv` and `scoring`, and average the five.",
        (scores.mean(), NEGATED),
        (r2, no_scoring),
        (-r2, no_scoring),
        *((sign * np.mean(scores**2), "That is the MSE. Ask for its root.") for sign in (1, -1)),
        (np.sqrt(np.mean(scores**2)), "That pools the folds. Take each fold's RMSE, then average."),
        (
            lambda: -_scores(given, ols, cv=5).mean(),
            "Those are the default folds. Pass `cv=folds`.",
        ),
    )


def task_2(given: Given, model: Any, decay: Any) -> None:
    network = expect.network(model, "build(...)")
    expect.that(network.loss, "Compile the model before you return it.")
    expect.that(len(network.dense) == 2, "Use two Dense layers: one hidden, and the output.")
    (units, activation), output = network.dense
    expect.that(units == 7, "The hidden layer's size should come from the argument `units`.")
    expect.that(activation == "relu", "Give the hidden layer a ReLU, or the network is a line.")
    expect.that(output == (1, "linear"), "End with one unit that has no activation.")
    expect.that(
        network.trainable_parameters == (5 + 1) * 7 + (7 + 1),
        "Start with a `keras.Input` of `n_features` columns, and add no other layer with weights.",
    )
    kinds = [layer.kind for layer in network.layers if layer.kind in ("Dense", "Dropout")]
    expect.that(
        kinds == ["Dense", "Dropout", "Dense"],
        "Put one Dropout layer between the hidden layer and the output.",
    )
    expect.that(
        network.of_kind("Dropout")[0].config["rate"] == 0.3,
        "The Dropout layer's rate should come from the argument `dropout`.",
    )
    expect.that(network.loss == "mean_squared_error", "Use the MSE loss.")
    expect.that(network.optimizer in ("Adam", "AdamW"), "Use the Adam optimizer.")
    expect.that(decay == 0.25, "Pass `weight_decay` on to the optimizer.")


def _z(values: Any) -> np.ndarray:
    return (np.asarray(values) - np.mean(values)) / np.std(np.asarray(values))


def task_3(given: Given, predicted: Any, schedule: Any, inputs: Any, target: Any) -> None:
    rows = given.X[:SHOWN]
    columns = expect.numbers(inputs, "the network's input").reshape(SHOWN, -1)
    with_constant = np.column_stack([columns, np.ones(SHOWN)])

    def reaches(values: np.ndarray) -> bool:
        weights = np.linalg.lstsq(with_constant, values, rcond=None)[0]
        return expect.close(with_constant @ weights, values, atol=0.01)

    dropped = "A ColumnTransformer drops the columns it isn't given."
    for name in given.TEXT:
        expect.that(
            reaches(pd.get_dummies(rows[name]).to_numpy(dtype=float)),
            f"`{name}` doesn't reach the network as one-hot columns. Codes such as 0, 1 and 2 "
            f"won't do. {dropped}",
        )
    for name in given.NUMBERS:
        expect.that(
            any(expect.close(column, _z(rows[name]), atol=0.02) for column in columns.T),
            f"`{name}` doesn't reach the network with mean 0 and standard deviation 1. Standardize "
            f"it inside the model. {dropped}",
        )
    expect.that(
        expect.close(target, _z(given.y[:SHOWN]), rtol=2e-3, atol=2e-3),
        "The network's target isn't the standardized wage. Standardize it inside the model, so "
        "that each fit uses the statistics of its own rows.",
    )
    expect.that(schedule == [50, 32], "Give the `NetworkRegressor` 50 epochs and batches of 32.")
    found = expect.array(predicted, "wage_model.predict(X)", given.y.shape)
    expect.that(
        root_mean_squared_error(given.y, found) < 0.98 * given.y.std(),
        "The model does no better than the mean. Check your `build`.",
    )


def task_4(
    given: Given,
    tried: Any,
    n_splits: Any,
    held_out: Any,
    target_mean: Any,
    score_of_zero: Any,
    scores: Any,
    best_rmse: Any,
) -> None:
    expect.that(
        len(tried) == 6
        and set(map(tuple, tried)) == {(u, e) for u in (4, 64) for e in (10, 50, 150)},
        "Try the six combinations of `units` (4, 64) and `epochs` (10, 50, 150), and no others.",
    )
    wanted = [list(rows) for _, rows in _folds(given)]
    expect.that(
        n_splits == len(wanted) and list(map(list, held_out)) in ([], wanted),
        "Pass `cv=folds`, so that the scores can be set beside those of OLS.",
    )
    expect.that(
        target_mean is None or expect.close(target_mean, given.y.mean()),
        "Fit `search` on all of `X` and `y`, as they are. It holds out rows for itself.",
    )
    rmse_of_zero = np.sqrt(np.mean(given.y**2))
    expect.match(
        score_of_zero,
        -rmse_of_zero,
        "The search's scores aren't RMSEs. Pass it the `scoring` of task 1.",
        (rmse_of_zero, "A search keeps its highest score, so negate the RMSE."),
    )
    errors = -expect.array(scores, "the search's scores", (6,))
    expect.match(
        expect.number(best_rmse, "best_rmse"),
        errors.min(),
        "Take the winner's score on the held-out folds from `search.best_score_`.",
        (-errors.min(), NEGATED),
        (errors.max(), "That is the worst candidate's. The winner has the smallest RMSE."),
        (errors.mean(), "That is the mean over all six candidates. Give the winner's."),
    )


def task_5(given: Given, honest_r2: Any) -> None:
    noise = given.noise
    select, line = SelectKBest(f_regression, k=30), LinearRegression()
    honest = make_pipeline(select, line)
    found = expect.number(honest_r2, "honest_r2")

    def r2(model: BaseEstimator, x: np.ndarray, cv: Any = given.folds) -> float:
        return cross_val_score(model, x, given.y, cv=cv).mean()

    right = r2(honest, noise)
    expect.match(
        found,
        right,
        "Cross-validate a Pipeline of the same `SelectKBest` and OLS on `noise`, and average.",
        (
            lambda: r2(line, given.best_columns),
            "The 30 columns were still chosen with every man's wage. Start from `noise`.",
        ),
        (lambda: r2(honest, noise, cv=5), "Those are the default folds. Pass `cv=folds`."),
        (-right, "R² needs no change of sign. It can be negative."),
    )


def task_6(given: Given, nested_rmses: Any, chosen: Any, chosen_inner_rmses: Any) -> None:
    """Where every fold chooses alike, only the inner scores show which rows did the choosing."""
    task_6_earlier(given, nested_rmses, chosen)
    found = expect.array(chosen_inner_rmses, "chosen_inner_rmses", (5,))
    right = np.array([-search.best_score_ for search in _nested(given)["estimator"]])
    expect.that(np.ptp(found) > 0, "Those come from one search. Search within each outer fold.")
    expect.match(
        found,
        right,
        "Take `chosen_inner_rmses` from the `best_score_` of each outer fold's search, which sees "
        "only that fold's training rows and splits them by `inner_folds`.",
        (-right, NEGATED),
    )


def task_6_earlier(given: Given, nested_rmses: Any, chosen: Any) -> None:
    found = expect.array(nested_rmses, "nested_rmses", (5,))
    expect.that(
        not isinstance(chosen, list) or not any(isinstance(item, dict) for item in chosen),
        "`chosen` should hold five numbers. Take each out of its `best_params_` dictionary.",
    )
    sizes = expect.array(chosen, "chosen", (5,))
    searches, right = _nested(given)["estimator"], -_nested(given)["test_score"]
    expect.match(
        found,
        right,
        "For each outer fold, search on its training rows, by RMSE on `inner_folds`. Then take "
        "the winner's RMSE on the rest.",
        (-right, NEGATED),
        (right**2, "Those are MSEs. Take their roots."),
        (
            [-search.best_score_ for search in searches],
            "Those are the winners' scores on the inner folds, which chose them. Score each "
            "on its outer fold.",
        ),
        (
            lambda: -_scores(given, _search(given).fit(given.X, given.y).best_estimator_),
            "Those are the scores of one `n_neighbors`, the best on all the rows. Search within "
            "each outer fold, by RMSE on `inner_folds`.",
        ),
    )
    expect.match(
        sizes,
        [search.best_params_[NEIGHBOURS] for search in searches],
        "The RMSEs are right. Take `chosen` from the `best_params_` of each outer fold's search.",
    )
