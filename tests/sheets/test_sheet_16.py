from sheet_cases import Answers, SheetCases


def folds(cost="table.payment.iloc[a].sum() / table.claims.iloc[a].sum()", scored="b"):
    return (
        f"fold_maes = np.array([abs(table.payment - ({cost}) * table.claims).iloc[{scored}].mean()"
        " for a, b in KFold(10).split(table)])"
    )


def interval(margin="1.96 * s * n**0.5", centre="cost_per_claim * n"):
    return (
        "s = ((table.payment - cost_per_claim * table.claims) / table.claims**0.5).std()\n"
        f"def interval(n): return np.array([{centre} - {margin}, {centre} + {margin}])"
    )


def far(x="x", y="y", seed="s"):
    return (
        f"far_models = [recipe_d({seed}).fit({x}, {y}) for s in range(5)]\n"
        "far_predictions = np.ravel([model.predict([[1000]]) for model in far_models])"
    )


def spread(s):
    """An interval whose `s` comes from the residuals `r` of the rows with `k` claims."""
    return (
        "k = table.claims[table.claims > 0]\nr = table.payment[k.index] - cost_per_claim * k\n"
        + interval(margin=f"1.96 * ({s}) * n**0.5")
    )


def shares(rows):
    return (
        f"r = {rows}\nlow, high = interval(r.claims.values)\n"
        "share_above, share_below = (r.payment > 1e3 * high).mean(), (r.payment < 1e3 * low).mean()"
    )


class TestSheet(SheetCases):
    number = "16"
    answers = {
        1: Answers(
            right=[
                "cost_per_claim = y[table.claims > 0].sum() / table.claims.sum()",
                "cost_per_claim = y.sum() / x.sum(axis=0)",
                "cost_per_claim = y.mean() / x.mean()",
            ],
            wrong={
                "cost_per_claim *= 1000": "thousands",
                "cost_per_claim = np.polyfit(table.claims, y, 1)[0]": "total of all",
                "cost_per_claim = (table.payment / table.claims).mean()": "mean of ratios",
                "cost_per_claim = 1 / cost_per_claim": "upside down",
            },
        ),
        2: Answers(
            right=["fold_maes = pd.Series(fold_maes)", "fold_maes = tuple(fold_maes)", folds()],
            wrong={
                "fold_maes = sorted(fold_maes)": "order of the folds",
                folds().replace(
                    "KFold(10)", "KFold(10, shuffle=True, random_state=0)"
                ): "unshuffled",
                folds(cost="cost_per_claim"): "seen the held-out",
                folds(scored="a"): "training errors",
                "fold_maes = np.mean(fold_maes)": "shape (10,)",
            },
        ),
        3: Answers(
            right=[
                far("x[::-1].tolist()", "table.payment[::-1]"),
                "far_predictions = pd.Series(far_predictions).sort_values()",
                "far_models = [*far_models[:4], recipe_d(42).fit(x, table[['payment']])]\n"
                "far_predictions = [model.predict([[1000]]).item() for model in far_models]",
                "far_models = [recipe_d(s).fit(x, y) for s in range(7, 12)]\n"
                "far_predictions = [model.predict([[1e3]]) for model in far_models]",
            ],
            wrong={
                far("x[:45]", "y[:45]"): "all of `x`",
                far("y[:, None]", "x"): "in that order",
                far().replace(
                    ".fit(", ".set_params(regressor__networkregressor__epochs=3).fit("
                ): "epochs or batch size",
                far(seed="SEED"): "own seed",
                "far_models = [recipe_d(s) for s in range(5)]": "fitted",
                "far_predictions = far_predictions[:1] * 5": "five models",
                "far_predictions = [3000.5, 3100.5, 3200.5, 3300.5, 3400.5]": "aren't what the",
                "far_predictions = np.array(far_predictions) / y.max()": "unscaled",
            },
        ),
        4: Answers(
            right=[
                spread("np.sqrt(np.mean(r**2 / k))"),
                spread("np.sqrt(sum(r**2 / k) / (len(k) - 1))"),
                spread("np.std(r / k**0.5)"),
                "from scipy.stats import norm\n" + interval(margin="norm.ppf(0.975) * s * n**0.5"),
                interval(),
            ],
            wrong={
                spread("np.sqrt(sum(r**2) / sum(k))"): "the width isn't",
                spread("np.sqrt(sum(r**2 / k) / len(table))"): "no claims",
                spread("np.mean(abs(r) / k**0.5)"): "the width isn't",
                interval(margin="2 * s * n**0.5"): "1.96",
                interval(margin="1.96 * s"): "same for every group",
                interval(margin="1.96 * s * n"): "square root of the number",
                interval(margin="s * n**0.5"): "1.96",
                interval(centre="20 + 3.4 * n"): "middle",
            },
        ),
        5: Answers(
            right=[
                shares("others"),
                shares("others.sort_values('claims')"),
                "share_above = np.mean(others.payment.values > 1000 * high)\n"
                "share_below = sum(others.payment.values < 1000 * low) / len(others)",
            ],
            wrong={
                shares("motor"): "`others`",
                "share_above *= 100": "percentages",
                "share_above *= len(others)": "counts",
                "share_below = 1 - share_above": "its own limits",
                "share_above, share_below = (others.payment > high).mean(), 0.0": "in kronor",
                "share_above, share_below = share_below, share_above": "swapped",
            },
        ),
    }
