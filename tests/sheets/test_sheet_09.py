from sheet_cases import Answers, SheetCases

CROSS_VALIDATE = "from sklearn.model_selection import cross_val_score\n"


def splits(state="i", scored="b"):
    return (
        "split_errors = []\n"
        "for i in range(20):\n"
        f"    a, b = train_test_split(np.arange(len(y)), test_size=0.33, random_state={state})\n"
        "    fit = np.polyfit(X[a, 0], y[a], 1)\n"
        f"    split_errors.append(abs(np.polyval(fit, X[{scored}, 0]) - y[{scored}]).mean())"
    )


def line(sign="-", cv="folds", scoring="neg_mean_absolute_error"):
    call = f"cross_val_score(LinearRegression(), X, y, cv={cv}, scoring={scoring!r})"
    return f"{CROSS_VALIDATE}line_errors = {sign}{call}"


def loop(model="build(1)", rows="a", error="abs(model.predict(X[b])[:, 0] - y[b]).mean()", fit=""):
    return (
        "def network_errors(build, X, y, folds):\n"
        "    first, errors = build(1), []\n"
        "    for a, b in folds.split(X):\n"
        f"        model = {model}\n"
        f"        history = model.fit(X[{rows}], y[{rows}], epochs=5, {fit})\n"
        f"        errors.append({error})\n"
        "    return np.array(errors)"
    )


def bends(errors="polynomial_errors", k=5):
    return (
        f"one, two, three = map({errors}, (1, 2, 3))\n"
        f"parabola_interval, cubic_interval = interval(two, one, {k}), interval(three, two, {k})"
    )


def scored(cv="repeated", sign="-", scoring="neg_mean_absolute_error"):
    return (
        f"{CROSS_VALIDATE}from sklearn.preprocessing import PolynomialFeatures as Powers\n"
        f"def errors(d): return {sign}cross_val_score(\n"
        f"    LinearRegression(), Powers(d).fit_transform(X), y, cv={cv}, scoring={scoring!r})\n"
    ) + bends("errors")


EVALUATE = "model.evaluate(X[b], y[b], verbose=0)"
WATCH = "validation_data=(X[b], y[b])"


def costs(rows="a", new="tx.transform", error="cost[b] - ty.inverse_transform(p)"):
    return (
        "cost_errors = []\n"
        "for a, b in folds.split(output):\n"
        f"    tx, ty = (PowerTransformer().fit(v[{rows}]) for v in (output, cost))\n"
        "    fit = LinearRegression().fit(tx.transform(output[a]), ty.transform(cost[a]))\n"
        f"    p = fit.predict({new}(output[b]))\n"
        f"    cost_errors.append(abs({error}).mean())"
    )


def interval(difference="a - b", overlap="1 / (k - 1)", ddof=1):
    return (
        "def interval(a, b, k):\n"
        f"    d = {difference}\n"
        f"    error = np.sqrt(d.var(ddof={ddof}) * (1 / len(d) + {overlap}))\n"
        "    return stats.t.interval(0.95, len(d) - 1, d.mean(), error)"
    )


class TestSheet(SheetCases):
    number = "09"
    answers = {
        1: Answers(
            right=[
                splits(),
                "split_errors = pd.Series(split_errors)",
                "split_errors = tuple(np.float32(split_errors))",
            ],
            wrong={
                splits(state="0"): "All twenty are equal",
                splits(scored="a"): "training rows",
                splits(state="i + 1"): "0 to 19",
                splits(scored=":"): "errors on all the rows",
                "split_errors = sorted(split_errors)": "sorted",
            },
        ),
        2: Answers(
            right=[
                "def deal(n, k): return [b for _, b in KFold(k, shuffle=True).split(range(n))]",
                "def deal(n, k): p = "
                "np.random.permutation(n); return [set(p[i::k]) for i in range(k)]",
                "def deal(n, k):\n fold = np.random.permutation(n) % k\n"
                " return [np.where(fold == i) for i in range(k)]",
            ],
            wrong={
                "def deal(n, k): return np.array_split(np.arange(n), k)": "Shuffle",
                "def deal(n, k): return [np.arange(i, n, k) for i in range(k)]": "Shuffle",
                "def deal(n, k): return np.random.permutation(n)[: n // k * k].reshape(k, -1)": (
                    "spare rows"
                ),
                "def deal(n, k): return [np.random.permutation(n)[:20] for _ in range(k)]": "twice",
                "def deal(n, k): return np.array_split(np.random.permutation(n) + 1, "
                "k)": "only positions",
                "def deal(n, k): return np.array_split(np.random.permutation(len(X)), "
                "k)": "only positions",
                "def deal(n, k): return np.array_split(np.random.permutation(n), "
                "5)": "return 7 arrays",
                "def deal(n, k): "
                "return [np.random.permutation(n) % k == i for i in range(k)]": "positions",
            },
        ),
        3: Answers(
            right=[
                line(),
                "line_errors = np.array(line_errors)[:, None]",
                line(cv="list(folds.split(X))"),
            ],
            wrong={
                line(sign=""): "Flip the sign",
                line(cv="5"): "aren't shuffled",
                line(scoring="neg_root_mean_squared_error"): "RMSE",
                line(sign="", scoring=None): "R²",
                line(cv="KFold(5, shuffle=True, random_state=1)"): "`folds`",
            },
        ),
        4: Answers(
            right=[
                loop(),
                loop("keras.models.clone_model(first); model.compile('adam', first.loss)"),
                "import copy\n" + loop("copy.deepcopy(first)"),
                loop(error=f"{EVALUATE}[1]"),
                loop(error="model.evaluate(X[b], y[b], return_dict=True)['mae']"),
                loop("build(1); model.compile('adam', 'mae')", error=EVALUATE),
                loop(
                    "build(1); model.compile('adam', 'mse', "
                    "metrics=[keras.metrics.MeanAbsoluteError()])",
                    error=f"{EVALUATE}[1]",
                ),
                loop(error="history.history['val_mae'][-1]", fit=WATCH),
                loop(error="mean_absolute_error(y[b], model(X[b]).numpy())"),
                loop("first; model.set_weights(fresh)").replace(
                    "[]", "[]; fresh = first.get_weights()"
                ),
            ],
            wrong={
                loop(model="first"): "One model serves every fold",
                loop("keras.models.clone_model(first)", rows=":"): "all the rows",
                loop(rows=":"): "all the rows",
                loop(error="abs(model.predict(X[b]) - y[b]).mean()"): "every other",
                loop(error=EVALUATE): "squared errors",
                loop(error=f"{EVALUATE}[0]"): "squared errors",
                loop(rows="b"): "fitted on the held-out rows",
                loop(
                    fit=f"{WATCH}, callbacks=[keras.callbacks.EarlyStopping()]"
                ): "callback watches",
                loop().replace("y, folds)", "y, unused)"): "`folds` that is passed in",
                loop().replace("X, y, folds)", "X, unused, folds)"): "passed in",
                loop().replace("    return", "        return"): "after the loop",
            },
        ),
        5: Answers(
            right=[
                costs(),
                f"{CROSS_VALIDATE}from sklearn import compose, pipeline\n"
                "steps = pipeline.make_pipeline(PowerTransformer(), LinearRegression())\n"
                "both = compose.TransformedTargetRegressor(steps, transformer=PowerTransformer())\n"
                "cost_errors = -cross_val_score(\n"
                "    both, output, cost, cv=folds, scoring='neg_mean_absolute_error')",
                costs().replace("PowerTransformer()", "PowerTransformer('box-cox')"),
                costs().replace("PowerTransformer()", "PowerTransformer(standardize=False)"),
            ],
            wrong={
                costs(rows=":"): "seen the held-out rows",
                costs(new="tx.fit_transform"): "of their own",
                costs(error="ty.transform(cost[b]) - p"): "transformed units",
                costs(error="cost[b] - p"): "Undo the transform",
                costs(error="cost[b, 0] - ty.inverse_transform(p)"): "every other",
                costs().replace("[b]", "[a]"): "errors on the training rows",
            },
        ),
        6: Answers(
            right=[
                interval(),
                "from tabcourse.comparison import corrected_interval\n"
                "def interval(a, b, k): return pd.Series(corrected_interval(a - b, 1 / (k - 1)))",
                interval("pd.Series(a) - b", "(1 / k) / (1 - 1 / k)"),
            ],
            wrong={
                interval(overlap="0"): "uncorrected",
                interval(overlap="1 / k"): "not 1 / k",
                interval(difference="b - a"): "wrong way round",
                interval(ddof=0): "ddof=1",
                interval(overlap="1 / 4"): "Use `k`",
                interval(overlap="1 / (len(d) - 1)"): "one repeat",
                interval().replace("len(d)", "k"): "Take J",
            },
        ),
        7: Answers(
            right=[
                "cubic_interval = np.array(cubic_interval); degree = float(degree)",
                scored(),
                "degree = np.int64(degree); parabola_interval = list(parabola_interval)",
            ],
            wrong={
                "cubic_interval = interval(polynomial_errors(3), polynomial_errors(1), 5)": (
                    "with the parabola"
                ),
                "parabola_interval = interval(polynomial_errors(1), polynomial_errors(2), 5)": (
                    "wrong way round"
                ),
                "degree = 3": "whole interval",
                scored(cv="folds"): "Use `repeated`",
                scored(sign=""): "negated",
                scored(scoring="neg_mean_squared_error"): "MAEs",
                bends(k=20): "one repeat",
            },
        ),
    }
