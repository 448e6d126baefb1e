from textwrap import indent

from sheet_cases import Answers, SheetCases


def join(amounts="c.ClaimAmount.clip(upper=cap)", how="left", end=".fillna(0)"):
    return (
        "def capped_cost(rows, c, cap):\n"
        f"    sums = c.assign(cost={amounts}).groupby('IDpol', as_index=False).cost.sum()\n"
        f"    return rows.merge(sums, how='{how}').cost{end}"
    )


def kept(rows):
    return f"k = {rows}\nflat_loss_ratio = k.cost.sum() / k.Exposure.sum() / flat_price"


def tariff(rows):
    return (
        f"sums = {rows}.groupby(band({rows}))[['cost', 'Exposure']].sum()\n"
        "my_price = (sums.cost / sums.Exposure)[band(test)].to_numpy()"
    )


def glm(columns="features(r)"):
    return (
        "from sklearn.linear_model import PoissonRegressor\n"
        f"x = lambda r: ({columns}).astype(float)\n"
        "fitted = PoissonRegressor(solver='newton-cholesky')\n"
        "fitted.fit(x(train), train.cost / train.Exposure, train.Exposure)\n"
        "my_price = fitted.predict(x(test))"
    )


def boosting(rows):
    return (
        "from sklearn.ensemble import HistGradientBoostingRegressor as Boosting\n"
        f"r, factors = {rows}, policies.columns.drop(['IDpol', 'ClaimNb', 'Exposure'])\n"
        "fitted = Boosting(loss='poisson', max_iter=60, min_samples_leaf=200, random_state=0)\n"
        "fitted.fit(r[factors], (r.cost > 0) / r.Exposure, r.Exposure)\n"
        "my_price = fitted.predict(test[factors]) * train.cost[train.cost > 0].mean()"
    )


def learner(code):
    """Code that sets `my_price` from `train` and `test`, as the function that the task asks for."""
    return f"def learn_prices(train, test):\n{indent(code, '    ')}\n    return my_price"


def earlier(code):
    return f"del learn_prices\nmy_price = rival_price.copy()\n{code}"


class TestSheet(SheetCases):
    number = "17"
    answers = {
        1: Answers(
            right=[
                "def capped_cost(rows, c, cap):\n"
                " return [c.ClaimAmount[c.IDpol == i].clip(upper=cap).sum() for i in rows.IDpol]",
                join(end=".fillna(0).set_axis(rows.IDpol)"),
                join(),
                join(end=".fillna(0).tolist()"),
            ],
            wrong={
                join().replace("c, cap):", "_, cap, c=claims):"): "`claims` that it is given",
                join("c.ClaimAmount.clip(upper=10_000)"): "the `cap`",
                join(how="outer"): "one for each",
                join().replace("rows.merge", "rows.sort_values('IDpol').merge"): "order",
                join(end=""): "NaN",
                join(how="inner"): "keep the policies",
                join("c.ClaimAmount", end=".fillna(0).clip(upper=cap)"): "each policy's sum",
                join("c.ClaimAmount.where(c.ClaimAmount <= cap)"): "deleted",
            },
        ),
        2: Answers(
            right=[
                "loss_ratio = sum(test.cost) / np.dot(colleague_price, test.Exposure)",
                "loss_ratio = test[['cost']].sum() / (colleague_price @ test.Exposure)",
                "loss_ratio = test.cost.mean() / np.mean(test.Exposure * colleague_price)",
            ],
            wrong={
                "loss_ratio = train.cost.sum() / (colleague_price @ test.Exposure)": "of `test`",
                "loss_ratio = (test.cost / test.Exposure / colleague_price).mean()": "of ratios",
                "loss_ratio = test.cost.sum() / colleague_price.sum()": "whole year",
                "loss_ratio = 1 / loss_ratio": "upside down",
            },
        ),
        3: Answers(
            right=[
                learner(glm()),
                learner(boosting("train")),
                learner(tariff("train") + "\nmy_price = pd.Series(my_price, test.index)"),
                learner(tariff("train") + "\nmy_price = list(1.05 * my_price)"),
                earlier(glm()),
                earlier("my_price = my_price * flat_price / my_price.mean()"),
            ],
            wrong={
                learner(
                    boosting("portfolio").replace("train.", "r.").replace("60", "20")
                ): "follow",
                learner(tariff("portfolio")): "didn't follow",
                learner(tariff("test")): "KeyError",
                learner(glm("features(r).assign(n=r.ClaimNb > 0)")): "ClaimNb",
                learner(tariff("train") + "\nmy_price = np.sort(my_price)"): "order",
                learner(tariff("train") + "\nmy_price *= test.Exposure"): "price of a whole year",
                learner(tariff("train") + "\nmy_price *= 2"): "balances",
                learner(tariff("train") + "\nmy_price -= 200"): "negative",
                learner("my_price = np.full(len(test), 1.5 * flat_price)"): "Your Gini",
                earlier(tariff("test")): "alone",
                earlier(boosting("test")): "too good",
                earlier(boosting("portfolio")): "too good",
                earlier("my_price *= sum(test.cost) / (my_price @ test.Exposure)"): "earn exactly",
                earlier("my_price = colleague_price"): "balances",
                earlier("my_price = 0.9 * flat_price + 0.1 * test.cost"): "too good",
            },
        ),
        4: Answers(
            right=[
                kept("test.loc[~(rival_price < flat_price)]"),
                "flat_loss_ratio = np.average(stays.cost / stays.Exposure, None, stays.Exposure)"
                " / flat_price",
                kept("test[test.BonusMalus.values > 50]"),
            ],
            wrong={
                kept("train[band(train) > 0]"): "rows of `test`",
                "flat_loss_ratio = 1 / flat_loss_ratio": "upside down",
                "flat_loss_ratio = stays.cost.mean() / flat_price": "whole years",
                kept("test[rival_price < flat_price]"): "who leave",
                kept("test"): "before",
            },
        ),
    }
