from sheet_cases import Answers, SheetCases


def build(hidden="units, 'relu'", order="hidden, drop, out", optimizer="weight_decay=weight_decay"):
    return (
        "def build(n_features, units=16, dropout=0.0, weight_decay=None):\n"
        f"    hidden, out = layers.Dense({hidden}), layers.Dense(1)\n"
        "    drop = layers.Dropout(dropout)\n"
        "    x = inputs = keras.Input((n_features,))\n"
        f"    for layer in [{order}]: x = layer(x)\n"
        "    model = keras.Model(inputs, x)\n"
        f"    model.compile(keras.optimizers.Adam({optimizer}), keras.losses.MeanSquaredError())\n"
        "    return model"
    )


def wrapped(*steps):
    return (
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import MinMaxScaler, OrdinalEncoder\n"
        f"inner = make_pipeline({', '.join(steps)})\n"
        "wage_model = TransformedTargetRegressor(inner, transformer=StandardScaler())"
    )


def search(grid="grid", options="cv=folds, scoring=scoring"):
    return f"search = GridSearchCV(wage_model, {grid}, {options}).fit(X, y)"


NESTED = (
    "from sklearn.model_selection import cross_validate\n"
    "tuned = GridSearchCV(neighbours, sizes, cv=inner_folds, scoring=scoring)\n"
    "result = cross_validate(tuned, X, y, cv=folds, return_estimator=True)\n"
)


def prepared(numbers="StandardScaler()", text="OneHotEncoder()"):
    return f"ColumnTransformer([('n', {numbers}, NUMBERS), ('t', {text}, TEXT)])"


def selected(k=30, cv="folds"):
    steps = f"Pipeline([('s', SelectKBest(f_regression, k={k})), ('l', LinearRegression())])"
    return f"honest_r2 = cross_val_score({steps}, noise, y, cv={cv}).mean()"


BEST = "\nbest_rmse = -search.best_score_"
INSIDE_OUT = (
    "scaled = TransformedTargetRegressor(network, transformer=StandardScaler())\n"
    "wage_model = Pipeline([('prepare', prepare), ('scaled', scaled)])"
)
BY_ARGUMENTS = (
    "{'regressor__network__build_args': [{'units': 4}, {'units': 64}],"
    " 'regressor__network__epochs': [10, 50, 150]}"
)


class TestSheet(SheetCases):
    number = "10"
    answers = {
        1: Answers(
            right=[
                "mse = cross_val_score(ols, X, y, cv=folds, scoring='neg_mean_squared_error')\n"
                "ols_rmse = np.sqrt(-mse).mean()",
                "ols_rmse = np.abs([cross_val_score(ols, X, y, cv=folds, scoring=scoring).mean()])",
                "ols_rmse = np.mean([\n"
                "    np.mean((ols.fit(X.iloc[a], "
                "y.iloc[a]).predict(X.iloc[b]) - y.iloc[b]) ** 2) ** 0.5\n"
                "    for a, b in folds.split(X)])",
            ],
            wrong={
                "ols_rmse = -ols_rmse": "Flip the sign",
                "ols_rmse = cross_val_score(ols, X, y, cv=folds).mean()": "R²",
                "ols_rmse = -cross_val_score(ols, X, y, scoring=scoring).mean()": "cv=folds",
                "ols_rmse = cross_val_score(ols, X, y, cv=folds, "
                "scoring='neg_mean_squared_error').mean()": "MSE",
                "ols_rmse = np.mean((ols.fit(X, y).predict(X) - y) ** 2) ** 0.5": "cross_val_score",
            },
        ),
        2: Answers(
            right=[
                build(),
                build(hidden="units", order="hidden, layers.ReLU(), drop, out"),
                build(optimizer="0.01, weight_decay=weight_decay or 0"),
            ],
            wrong={
                build(hidden="16, 'relu'"): "`units`",
                build(hidden="units"): "ReLU",
                build(order="hidden, out, drop"): "between",
                build(optimizer=""): "`weight_decay`",
                build().replace("Dropout(dropout)", "Dropout(0.2)"): "`dropout`",
                build().replace("(n_features,)", "(12,)"): "`n_features`",
                build(optimizer="weight_decay or 0.001"): "`weight_decay`",
            },
        ),
        3: Answers(
            right=[
                wrapped("dummies", "StandardScaler()", "NetworkRegressor(build, epochs=50)"),
                INSIDE_OUT,
                wrapped(
                    prepared(text="OneHotEncoder(drop='first', sparse_output=False)"), "network"
                ),
                wrapped(
                    prepared(text="OneHotEncoder(sparse_output=False)")
                    + ".set_output(transform='pandas')",
                    "network",
                ),
            ],
            wrong={
                "wage_model = steps": "standardized wage",
                wrapped("dummies", "network"): "Standardize it",
                wrapped("StandardScaler()", "network"): "raised",
                wrapped("ColumnTransformer([('n', StandardScaler(), NUMBERS)])", "network"): (
                    "`ethnicity` doesn't reach"
                ),
                "wage_model = ols": "NetworkRegressor",
                wrapped(prepared(text="OrdinalEncoder()"), "network"): "`region` doesn't reach",
                wrapped(prepared("MinMaxScaler()"), "network"): "mean 0",
                wrapped("prepare", "NetworkRegressor(build)"): "50 epochs",
                "wage_model = TransformedTargetRegressor(steps, func=np.log, "
                "inverse_func=np.exp)": "standardized wage",
                "wage_model = TransformedTargetRegressor(steps, func=lambda v: "
                "(v - y.mean()) / y.std(),"
                " inverse_func=lambda z: z * y.std() + y.mean())": "its own rows",
            },
        ),
        4: Answers(
            right=[
                "best_rmse = np.abs(search.cv_results_['mean_test_score']).min()",
                search(BY_ARGUMENTS, "cv=list(folds.split(X)), scoring=scoring") + BEST,
                search(
                    options="cv=folds.split(X), scoring={'r2': 'r2', 'rmse': scoring}, refit='rmse'"
                )
                + BEST,
            ],
            wrong={
                "best_rmse = search.best_score_": "Flip the sign",
                "best_rmse = -search.score(X, y)": "held-out folds",
                "search = GridSearchCV(wage_model, grid)": "hasn't run",
                search(grid="{'regressor__network__epochs': [10]}"): "six combinations",
                search(options="cv=2, scoring=scoring"): "cv=folds",
                search(options="cv=folds"): "aren't RMSEs",
                search(options="cv=folds, scoring='neg_mean_absolute_error'")
                + BEST: "aren't RMSEs",
                search().replace("(X, y)", "(X[:480], y[:480])") + BEST: "all of `X`",
                "grid = {path.removeprefix('regressor__'): values for path, "
                "values in grid.items()}\n"
                + search().replace("wage_model", "steps")
                + BEST: "whole of `wage_model`",
            },
        ),
        5: Answers(
            right=[
                "honest_r2 = np.mean([\n"
                "    select_then_fit.fit(noise[a], y.iloc[a]).score(noise[b], y.iloc[b])\n"
                "    for a, b in folds.split(noise)])",
                selected(),
                "honest_r2 = np.float32([honest_r2])",
            ],
            wrong={
                "honest_r2 = cross_val_score(select_then_fit, best_columns, y, cv=folds).mean()": (
                    "every man's wage"
                ),
                "honest_r2 = -honest_r2": "can be negative",
                selected(k=10): "same `SelectKBest`",
                selected(cv=5): "cv=folds",
                "honest_r2 = leaky_r2": "every man's wage",
            },
        ),
        6: Answers(
            right=[
                NESTED + "nested_rmses = -result['test_score']\n"
                "chosen = [s.best_estimator_[-1].n_neighbors for s in result['estimator']]",
                "nested_rmses, chosen = pd.Series(nested_rmses), np.array(chosen, dtype=float)",
                "del chosen_inner_rmses",  # the task as first set
            ],
            wrong={
                NESTED + "nested_rmses = [-s.best_score_ for s in result['estimator']]": "inner",
                NESTED + "best = tuned.fit(X, y).best_estimator_\n"
                "nested_rmses = -cross_val_score(best, X, y, cv=folds, "
                "scoring=scoring)": "best on all",
                "chosen = [3, 10, 20, 40, 80]": "best_params_",
                "del chosen_inner_rmses; chosen = 5 * [10]": "best_params_",
                "chosen_inner_rmses = 5 * [-inner_search.best_score_]": "one search",
                "chosen_inner_rmses = nested_rmses": "`best_score_`",
                "nested_rmses = -np.array(nested_rmses)": "Flip the sign",
                "nested_rmses = np.square(nested_rmses)": "MSEs",
                "chosen = [{'nearest__n_neighbors': n} for n in chosen]": "out of its",
                NESTED.replace("cv=inner_folds", "cv=3")
                + "nested_rmses = -result['test_score']": "`inner_folds`",
            },
        ),
    }
