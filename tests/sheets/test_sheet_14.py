from sheet_cases import Answers, SheetCases


def importance(values="rows[column].values[order]", weights="rows.exposure", result="b - a"):
    return (
        "def importance(rows, column, order):\n"
        " rows = rows.copy()\n"
        f" loss = lambda: mean_poisson_deviance(rows.yearly_cost, price(rows), "
        f"sample_weight={weights})\n"
        f" a = loss()\n rows[column] = {values}\n b = loss()\n return {result}"
    )


def mix(rows):
    return f"{rows}.groupby('distance_band').exposure.sum()"


def blind(weights, on="train"):
    return (
        f"w, on = {weights}, {on}\n"
        "f = lambda r: np.average([price(r.assign(distance_band=b)) for b in range(1, 6)], 0, w)\n"
        "blind_prices = f(validation) * on.payment.sum() / (f(on) @ on.exposure)"
    )


def dependence(rows):
    return (
        f"r = {rows}\ndependence = [price(r.assign(distance_band=b)) @ r.exposure"
        " / r.exposure.sum() for b in range(1, 6)]"
    )


def fractions(rows):
    return f"brochure_fractions = price({rows}.assign(bonus=7)) / price({rows}.assign(bonus=1))"


def earlier(answer):
    """An answer to task 3 as it was first set, when it asked for the two extremes."""
    return f"f = brochure_fractions\ndel brochure_fractions\nfraction_range = {answer}"


def audit(rows):
    return (
        f"r = {rows}\nzone_ratios = r.payment.groupby(r.zone).sum()"
        " / (price(r) * r.exposure).groupby(r.zone).sum()"
    )


class TestSheet(SheetCases):
    number = "14"
    answers = {
        1: Answers(
            right=[
                "bonus_curve = pd.Series(bonus_curve, bonuses).sort_values()",
                "bonus_curve = price(pd.concat([customer] * 7).assign(bonus=bonuses))",
                "bonus_curve = {b: price(customer.assign(bonus=b)) for b in bonuses}",
            ],
            wrong={
                "bonus_curve = [price(train[:1].assign(bonus=b)) for b in bonuses]": "`customer`",
                "bonus_curve = [price(customer) for b in bonuses]": "never changed",
                "bonus_curve = bonus_curve[::-1]": "from bonus 1",
                "bonus_curve = bonus_curve[:6]": "shape",
            },
        ),
        2: Answers(
            right=[
                dependence("validation.sort_index()"),
                "dependence = {b: dependence[b - 1] for b in validation.distance_band.unique()}",
                "dependence = pd.Series(dependence, index=range(1, 6))",
            ],
            wrong={
                dependence("train"): "not over `train`",
                dependence("cells"): "not over all",
                "dependence = [price(validation.assign(distance_band=b)).mean()"
                " for b in range(1, 6)]": "Weight them",
                "dependence = [price(r).mean() for _, r in validation.groupby('distance_band')]": (
                    "already in each band"
                ),
            },
        ),
        3: Answers(
            right=[
                fractions("validation") + "\nfraction_range = None",
                "brochure_fractions = list(brochure_fractions)",
                "brochure_fractions = pd.Series(brochure_fractions, validation.index)[::-1]",
                earlier("f.min(), f.max()"),
                earlier("{'low': f.min(), 'high': f.max()}"),
                earlier("pd.Series(f).agg(['min', 'max'])"),
                earlier("np.quantile(f, [0, 1])"),
            ],
            wrong={
                fractions("train"): "shape",
                fractions("cells"): "shape",
                fractions("validation.sort_index()"): "order",
                "brochure_fractions = 1 / brochure_fractions": "upside down",
                "brochure_fractions = 100 * brochure_fractions": "percentages",
                earlier("f.max(), f.min()"): "smallest first",
                earlier("np.quantile(1 / f, [0, 1])"): "upside down",
                earlier("np.quantile(1 - f, [0, 1])"): "discount",
            },
        ),
        4: Answers(
            right=[
                importance(values="rows.iloc[order][column].tolist()"),
                importance(values="rows[column].take(order).set_axis(rows.index)"),
                importance(),
            ],
            wrong={
                importance().replace("rows.copy()", "validation.copy()"): "always scores",
                importance(
                    values="np.random.default_rng(SEED).permutation(rows[column])"
                ): "`order`",
                importance().replace("column]", "'bonus']"): "Two different columns",
                importance(values="rows[column].values[order.argsort()]"): "backwards",
                importance(result="b / a"): "ratio",
                importance().replace(
                    "rows = rows.", "rows['p'] = price(rows)\n rows = rows."
                ): "changes",
                importance(values="rows[column].iloc[order]"): "undid the shuffle",
                importance().replace(".copy()", ""): "Shuffle a copy",
                importance(weights="None"): "`sample_weight`",
                importance(result="a - b"): "sign",
                importance(result="b"): "Subtract the deviance before.",
            },
        ),
        5: Answers(
            right=[
                audit("validation"),
                "zone_ratios = zone_ratios.sort_values().to_dict()",
                "from tabcourse.metrics import actual_vs_expected as table\n"
                "v = validation\n"
                "zone_ratios = table(v.payment, price(v), v.exposure, by=v.zone).ratio",
            ],
            wrong={
                audit("train"): "`validation` alone",
                audit("cells"): "`validation` alone",
                "zone_ratios = 1 / zone_ratios": "on top",
                "zone_ratios = (earned.payment / earned.expected).groupby(earned.zone).mean()": (
                    "divide last"
                ),
            },
        ),
        6: Answers(
            right=[
                "blind_prices = pd.Series(blind_prices, validation.index).sort_index()",
                "blind_prices = blind_prices.astype('float32')",
                blind(mix("train")),
            ],
            wrong={
                blind(mix("validation")): "mix of distances",
                blind(mix("cells")): "mix of distances",
                blind(mix("train"), on="cells"): "Balance on `train`",
                blind(mix("train"), on="validation"): "Balance on `train`",
                blind("None"): "equally common",
                blind("train.groupby('distance_band').size()"): "count cells",
                "blind_prices = blind(validation)": "rescale",
            },
        ),
    }
