"""Time cross-validation by NetworkRegressor, by Keras's fit and by MLPRegressor.

    python benchmarks/cross_validation.py [--keras-folds N] [--rounds N] [--tuned] [WORKLOAD ...]

Prints a Markdown table. docs/estimators.md describes the method.
"""

import argparse
import gc
import multiprocessing
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale

import tabcourse
from tabcourse.data import load

Timing = tuple[float, np.ndarray]  # seconds, and the RMSE of each fold


@dataclass(frozen=True)
class Workload:
    table: str
    hidden: tuple[int, ...]
    epochs: int
    batch_size: int
    folds: int
    deep: bool = False  # batch normalization and dropout after each hidden layer


WORKLOADS = {
    "1": Workload("swedish_motor", (10, 8), 200, 8, 10),
    "2": Workload("diabetes", (10, 16), 100, 10, 10),
    "3": Workload("diabetes", (10, 256, 128, 64), 100, 10, 10, deep=True),
    "4": Workload("households", (32, 16), 20, 32, 5),
    "5": Workload("simulated", (64, 32), 10, 2048, 1),
    "6": Workload("electricity", (5, 5, 5, 5), 120, 13, 7),
    "7": Workload("wages", (200,), 8, 250, 4),
    "8": Workload("stores", (24, 12), 150, 16, 5),
    "9": Workload("australian_motor", (48, 24), 10, 256, 5),
}


def read(table: str) -> tuple[np.ndarray, np.ndarray]:
    """Standardised inputs and target, as float32."""
    if table == "simulated":
        x = np.random.default_rng(0).standard_normal((600_000, 46), dtype="float32")
        return x, np.tanh(x[:, 0]) + x[:, 1] * x[:, 2]
    rows = load(table).dropna()
    if table == "swedish_motor":
        rows = rows.query("distance_band == 1 and zone == 1 and make <= 8")[["claims", "payment"]]
    rows = rows.drop(columns=["household_id", "food_share", "worker_id"], errors="ignore")
    x, y = pd.get_dummies(rows.iloc[:, :-1], dtype=float), rows.iloc[:, -1]
    return scale(x).astype("float32"), scale(y).astype("float32")


def build(n_features: int, workload: Workload, **compile_options: Any) -> Any:
    import keras

    stack = [keras.Input((n_features,))]
    for units in workload.hidden:
        stack.append(keras.layers.Dense(units, activation="relu"))
        if workload.deep:
            stack += [keras.layers.BatchNormalization(), keras.layers.Dropout(0.2)]
    model = keras.Sequential([*stack, keras.layers.Dense(1)])
    model.compile("adam", "mse", **compile_options)
    return model


def splits(workload: Workload, x: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    if workload.folds == 1:
        return [(np.arange(len(x)), np.arange(1000))]
    return list(KFold(workload.folds, shuffle=True, random_state=0).split(x))


def start_clock() -> float:
    gc.collect()  # of what the imports left behind
    return time.perf_counter()


def time_estimator(workload: Workload, method: str) -> Timing:
    """Seconds for cross_val_score, and each fold's RMSE. The first fit pays for all compiling."""
    if method == "mlp":
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = MLPRegressor(
            workload.hidden,
            alpha=0,
            batch_size=workload.batch_size,
            max_iter=workload.epochs,
            n_iter_no_change=workload.epochs,
            random_state=0,
        )
    else:
        from tabcourse.models import NetworkRegressor

        model = NetworkRegressor(
            partial(build, workload=workload),
            epochs=workload.epochs,
            batch_size=workload.batch_size,
            random_state=0,
        )
    x, y = read(workload.table)
    folds = splits(workload, x)
    start = start_clock()
    scores = cross_val_score(
        model, x, y, cv=folds, scoring="neg_root_mean_squared_error", error_score="raise"
    )
    return time.perf_counter() - start, -scores


def time_keras(workload: Workload, most_folds: int | None, tuned: bool) -> Timing:
    """Seconds for the usual loop, scaled up to all folds, and the RMSE of each fold that ran."""
    import keras

    x, y = read(workload.table)
    folds = splits(workload, x)[:most_folds]
    steps = -(-len(folds[0][0]) // workload.batch_size)
    options = {"jit_compile": True, "steps_per_execution": steps} if tuned else {}
    # One-off start-up costs are paid here, off the clock, so that scaling up can't multiply them.
    build(x.shape[1], workload, **options).fit(x[:2], y[:2], verbose=0)
    errors = []
    start = start_clock()
    for train, test in folds:
        keras.utils.set_random_seed(0)
        model = build(x.shape[1], workload, **options)
        model.fit(
            x[train], y[train], epochs=workload.epochs, batch_size=workload.batch_size, verbose=0
        )
        predicted = model.predict(x[test], batch_size=len(test), verbose=0)[:, 0]
        errors.append(np.sqrt(np.mean((predicted - y[test]) ** 2)))
    return (time.perf_counter() - start) * workload.folds / len(folds), np.array(errors)


def in_new_process(timing: Callable[[], Timing]) -> Timing:
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=tabcourse.setup) as pool:
        return pool.submit(timing).result()


def measure(name: str, keras_folds: int | None, rounds: int, tuned: bool) -> list[str]:
    """A row of the table. The methods take turns, so that a slow spell falls on all of them."""
    workload = WORKLOADS[name]
    methods = {
        "ours": partial(time_estimator, workload, "network"),
        "plain": partial(time_keras, workload, keras_folds, False),
    }
    if tuned:
        methods["tuned"] = partial(time_keras, workload, keras_folds, True)
    if not workload.deep:
        methods["mlp"] = partial(time_estimator, workload, "mlp")
    runs = [{key: in_new_process(timing) for key, timing in methods.items()} for _ in range(rounds)]
    seconds = pd.DataFrame([{key: timing[0] for key, timing in run.items()} for run in runs])
    ratios = seconds.div(seconds["ours"], axis=0)

    def against(method: str) -> str:
        if method not in methods:
            return ""
        return f"{seconds[method].median():.1f} s ({ratios[method].median():.1f}×)"

    our_errors, keras_errors = runs[0]["ours"][1], runs[0]["plain"][1]
    return [
        name,
        f"{seconds['ours'].median():.2f} s",
        against("plain"),
        f"{ratios['plain'].min():.1f}–{ratios['plain'].max():.1f}×",
        *([against("tuned")] if tuned else []),
        against("mlp"),
        f"{our_errors[: len(keras_errors)].mean():.3f}, {keras_errors.mean():.3f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="1 to 9 (default: all)")
    parser.add_argument(
        "--keras-folds", type=int, metavar="N", help="run Keras on N folds only, and scale its time"
    )
    parser.add_argument(
        "--rounds", type=int, default=3, metavar="N", help="report the median of N (default: 3)"
    )
    parser.add_argument("--tuned", action="store_true", help="also time Keras with jit_compile")
    options = parser.parse_args()
    if set(options.workloads) - set(WORKLOADS):
        parser.error(f"the workloads are {', '.join(WORKLOADS)}")
    if options.rounds < 1 or (options.keras_folds is not None and options.keras_folds < 1):
        parser.error("--keras-folds and --rounds must be at least 1")
    columns = ["Workload", "Estimator", "Keras", "Range", "MLPRegressor", "RMSE: estimator, Keras"]
    if options.tuned:
        columns.insert(4, "Keras, tuned")
    print("|", " | ".join(columns), "|")
    print("|---" * len(columns) + "|")
    for name in options.workloads or WORKLOADS:
        row = measure(name, options.keras_folds, options.rounds, options.tuned)
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
