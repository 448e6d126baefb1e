"""Judges for sheet 10: pipelines, depth and tuning."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline

from tabcourse.checks import expect
from tabcourse.checks.given import Given

RMSE = "neg_root_mean_squared_error"
NEIGHBOURS = "nearest__n_neighbors"
NEGATED = "scikit-learn's scorers negate errors. Flip the sign back."


def _scores(given: Given, model: BaseEstimator, **options: Any) -> np.ndarray:
    options = {"cv": given.folds, "scoring": RMSE} | options
    return cross_val_score(model, given.X, given.y, **options)


def _search(given: Given) -> GridSearchCV:
    sizes = {NEIGHBOURS: [3, 10, 20, 40, 80]}
    return GridSearchCV(given.neighbours, sizes, cv=given.inner_folds, scoring=RMSE)


@cache
def _nested(given: Given) -> dict[str, Any]:
    return cross_validate(_search(given), given.X, given.y, cv=given.folds, return_estimator=True)


def task_1(given: Given, ols_rmse: Any) -> None:
    ols = given.ols
    scores, r2 = _scores(given, ols), _scores(given, ols, scoring="r2").mean()
    no_scoring = "That comes from R², the default score. Pass `scoring`."
    expect.match(
        expect.number(ols_rmse, "ols_rmse"),
        -scores.mean(),
        "Call `cross_val_score` with `ols`, `X`, `y`, `cv` and `scoring`, and average the five.",
        (scores.mean(), NEGATED),
        (r2, no_scoring),
        (-r2, no_scoring),
        (np.mean(scores**2), "That is the MSE. Ask for its root."),
        (np.sqrt(np.mean(scores**2)), "Take each fold's root before you average."),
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


def task_3(
    given: Given,
    has_network: Any,
    predicted: Any,
    other_inputs: Any,
    other_target: Any,
    reversed_column: Any,
) -> None:
    expect.that(has_network, "The last step of the pipeline should be a `NetworkRegressor`.")
    found = expect.array(predicted, "wage_model.predict(X)", given.y.shape)
    for name in given.X:
        expect.that(
            not expect.close(reversed_column[name], found),
            f"The model ignores `{name}`. A ColumnTransformer drops the columns it isn't given.",
        )
    expect.that(
        expect.close(other_target, found, atol=1),
        "The model depends on the units of the wage. Standardize the target inside it.",
    )
    expect.that(
        expect.close(other_inputs, found, atol=1),
        "The model depends on the units of the number columns. Standardize them inside it.",
    )
    expect.that(
        root_mean_squared_error(given.y, found) < 0.98 * given.y.std(),
        "The model does no better than the mean. Check its `epochs` and your `build`.",
    )


def task_4(
    given: Given, tried: Any, held_out: Any, target_mean: Any, scores: Any, best_rmse: Any
) -> None:
    expect.that(
        set(map(tuple, tried)) == {(u, e) for u in (4, 64) for e in (10, 50, 150)},
        "Try all six combinations of `units` (4, 64) and `epochs` (10, 50, 150).",
    )
    expect.that(
        list(map(list, held_out)) == [list(rows) for _, rows in given.folds.split(given.X)],
        "Pass `cv=folds`, so that the scores can be set beside those of OLS.",
    )
    expect.that(
        target_mean is None or expect.close(target_mean, given.y.mean()),
        "Fit `search` on all of `X` and `y`. It holds out rows for itself.",
    )
    errors = np.abs(expect.array(scores, "the search's scores", (6,)))
    expect.that(
        0.7 < errors.min() / given.y.std() < 1.3,
        "The search's scores aren't RMSEs in dollars. Pass it the `scoring` of task 1.",
    )
    expect.that(np.max(scores) < 0, "A search keeps its highest score, so negate the RMSE.")
    expect.match(
        expect.number(best_rmse, "best_rmse"),
        errors.min(),
        "Take the winner's score on the held-out folds from `search.best_score_`.",
        (-errors.min(), NEGATED),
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


def task_6(given: Given, nested_rmses: Any, chosen: Any) -> None:
    found = expect.array(nested_rmses, "nested_rmses", (5,))
    sizes = expect.array(chosen, "chosen", (5,))
    searches, right = _nested(given)["estimator"], -_nested(given)["test_score"]
    expect.match(
        found,
        right,
        "For each outer fold, search on its training rows and score the winner on the rest.",
        (-right, NEGATED),
        (
            [-search.best_score_ for search in searches],
            "Those are the winners' scores on the inner folds, which chose them. Score each "
            "on its outer fold.",
        ),
        (
            lambda: -_scores(given, _search(given).fit(given.X, given.y).best_estimator_),
            "`n_neighbors` was chosen once, using all the rows. Search within each outer fold.",
        ),
    )
    expect.match(
        sizes,
        [search.best_params_[NEIGHBOURS] for search in searches],
        "The RMSEs are right. Take `chosen` from the `best_params_` of each outer fold's search.",
    )
