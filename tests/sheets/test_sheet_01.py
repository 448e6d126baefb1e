from sheet_cases import Answers, SheetCases


def metrics(mae="abs(a - p).mean()", rmse="((a - p)**2).mean()**0.5", r2="r2_score(a, p)"):
    return f"from sklearn.metrics import r2_score\ndef metrics(a, p): return [{mae}, {rmse}, {r2}]"


def lookup(rows="train", statistic="median", end=".fillna(train.wage.median())"):
    return (
        f"table = {rows}.groupby(keys, as_index=False).wage.{statistic}()\n"
        f"lookup_predictions = validation[keys].merge(table, how='left').wage{end}"
    )


def split(first, second):
    return (
        f"rest, my_test = train_test_split({first}, random_state=1)\n"
        f"my_train, my_validation = train_test_split({second}, random_state=1)"
    )


def cut(rows):
    return (
        f"rows = {rows}\na, b = int(0.6 * len(rows)), int(0.8 * len(rows))\n"
        "my_train, my_validation, my_test = rows[:a], rows[a:b], rows[b:]"
    )


def deal(fifths):
    return (
        f"fifth = {fifths}\n"
        "my_train, my_validation, my_test = wages[fifth > 1], wages[fifth == 1], wages[fifth == 0]"
    )


def constant(value, scored="v"):
    return f"constant_mae = lambda t, v: np.abs({scored}.wage - {value}).mean()"


def earlier(value, scored="validation"):
    """Task 5 on the sheet that asked for a number."""
    return f"del constant_mae\nbaseline_mae = np.abs({scored}.wage - {value}).mean()"


def boxed(box):
    return f"three = metrics\nmetrics = lambda a, p: {box}"


class TestSheet(SheetCases):
    number = "01"
    answers = {
        1: Answers(
            right=[
                "share_below_mean = len(wages.query('wage < @mean_wage')) / len(wages)",
                "share_below_mean = 1 - (wages.wage >= mean_wage).mean()",
                "share_below_mean = earns_less.value_counts(normalize=True)[True]",
            ],
            wrong={
                "share_below_mean = earns_less.sum()": "number of men",
                "share_below_mean *= 100": "percentage",
                "share_below_mean = (wages.wage > mean_wage).mean()": "earn more",
                "share_below_mean = earns_less.mean": "add `()`",
                "share_below_mean = round(share_below_mean, 1)": "rounded",
                "share_below_mean = (train.wage < train.wage.mean()).mean()": "in `wages`",
                "share_below_mean = (wages.wage < wages.wage.median()).mean()": "mean wage",
            },
        ),
        2: Answers(
            right=[
                "clean = wages.iloc[::-1, 1:].assign(age=extended.age)",
                "clean = clean.drop(columns='ethnicity')",
                "clean = clean.assign(experience_squared=clean.experience**2)",
                "clean = clean.assign(part_time=clean.part_time == 'yes')",
                "clean = extended.set_index('worker_id').drop(columns=['yearly_pay', "
                "'top_quarter'])",
            ],
            wrong={
                "clean = extended.drop(columns=['worker_id', 'yearly_pay'])": "`top_quarter`",
                "clean = extended.drop(columns=['top_quarter', 'yearly_pay'])": "identifier",
                "clean = clean.drop(columns='age')": "Keep `age`",
                "clean = clean.drop(columns='wage')": "target",
                "clean = clean.assign(annual=extended.yearly_pay)": "`annual` can't be worked out",
                "clean = clean.assign(log_pay=np.log(extended.yearly_pay))": "`log_pay` can't",
                "clean = clean.assign(rich=extended.top_quarter)": "`rich` can't",
                "clean = clean.reset_index()": "`index` can't",
                "clean = clean.assign(age=extended.yearly_pay)": "`age` differs",
                "clean = clean.drop_duplicates()": "every row",
                "clean = clean.drop(columns='region')": "Keep `region`",
            },
        ),
        3: Answers(
            right=[
                "mixed = wages.sample(frac=1, random_state=3).reset_index(drop=True)\n"
                "a, b = int(0.6 * len(mixed)), int(0.8 * len(mixed))\n"
                "my_train, my_validation, my_test = mixed[:a], mixed[a:b], mixed[b:]",
                deal("np.random.default_rng(2).integers(5, size=len(wages))"),
                split("wages, test_size=0.2, stratify=wages.region", "rest, train_size=0.75"),
                split("wages, test_size=0.2", "rest, test_size=0.25, shuffle=False"),
                "my_test = my_test.sort_values('wage')",
            ],
            wrong={
                split("wages, test_size=0.2", "rest, test_size=0.2"): "64%, 16% and 20%",
                split("wages, test_size=0.2", "wages, test_size=0.25"): "two parts",
                split("wages, test_size=0.2, shuffle=False", "rest, test_size=0.25"): "Shuffle",
                cut("wages.sort_values('wage')"): "in `wage`",
                cut(
                    "wages.sample(frac=1, random_state=0).sort_values('education')"
                ): "in `education`",
                cut("wages.sample(frac=1, replace=True, random_state=0)"): "twice",
                cut("wages"): "Shuffle",
                split(
                    "wages, test_size=0.2",
                    "rest.sort_values('wage'), test_size=0.25, shuffle=False",
                ): "don't sort",
                deal("np.arange(len(wages)) % 5"): "regular steps",
                cut("clean.sample(frac=1, random_state=0)"): "all the columns",
            },
        ),
        4: Answers(
            right=[
                metrics(),
                boxed("pd.Series(three(a, p), index=['MAE', 'RMSE', 'R2'])"),
                boxed("dict(zip(['MAE', 'RMSE', 'R2'], three(a, p)))"),
                boxed("pd.DataFrame([three(a, p)])"),
                boxed("np.array(three(a, p))"),
            ],
            wrong={
                metrics(mae="(a - p).mean()"): "cancel",
                metrics(rmse="((a - p)**2).mean()"): "square root",
                metrics(r2="r2_score(p, a)"): "swapped",
                "def metrics(a, p): print(a)": "`return`",
                boxed("[three(a, p)[i] for i in (1, 0, 2)]"): "in that order",
                boxed("three(a, p)[:2]"): "3 things",
                boxed(
                    "three(validation.wage.values, 40.0 * validation.education.values)"
                ): "two arguments",
                metrics(r2="1 - ((a - p)**2).sum() / ((a - mean_wage)**2).sum()"): "from its mean",
                metrics(r2="1 - (a - p).var() / a.var()"): "overlooks their mean",
            },
        ),
        5: Answers(
            right=[
                constant("np.median(t['wage'].to_numpy())"),
                constant("t.wage.quantile(0.5)"),
                constant("np.sort(t.wage)[len(t) // 2]"),
                constant("t.wage.quantile(0.5, 'lower')"),
                "from sklearn.dummy import DummyRegressor as Dummy\n"
                + constant("Dummy(strategy='median').fit(t, t.wage).predict(v)"),
                earlier("np.median(train.wage)"),
            ],
            wrong={
                constant("t.wage.mean()"): "the mean",
                constant("v.wage.median()"): "seen the validation",
                constant("pd.concat([t, v]).wage.median()"): "seen the validation",
                constant("train.wage.median()"): "first argument",
                constant("wages.wage.median()"): "first argument",
                constant("learning.wage.median()"): "first argument",
                constant("test.wage.median()"): "first argument",
                constant("t.wage.median()", "validation"): "second argument",
                constant("t.wage.median()", "t"): "MAE on `train`",
                constant("t.wage.median()", "test"): "MAE on `test`",
                constant("train.wage.median()", "validation"): "sheet's own split",
                "constant_mae = lambda t, v: t.wage.median()": "constant itself",
                earlier("train.wage.mean()"): "the mean",
                earlier("train.wage.median()", "train"): "MAE on `train`",
                earlier("train.wage.median()", "test"): "MAE on `test`",
            },
        ),
        6: Answers(
            right=[
                lookup(),
                lookup().replace("wage.median()", "wage.quantile(0.5, 'higher')"),
                lookup().replace("wage.median()", "wage.quantile(0.5, 'lower')"),
                lookup() + ".tolist()",
                lookup() + ".to_frame()",
                "d = train.groupby(keys).wage.median().to_dict()\nc = train.wage.median()\n"
                "lookup_predictions = "
                "[d.get(k, c) for k in zip(validation.education, validation.experience)]",
            ],
            wrong={
                lookup(end=""): "got NaN",
                lookup(end=".dropna()"): "were dropped",
                lookup(statistic="mean"): "suit RMSE",
                lookup(rows="wages"): "seen the validation",
                lookup(end=".fillna(0)"): "The others",
                "lookup_predictions = lookup_predictions.sort_index()": "order",
                lookup(rows="learning"): "seen the validation",
                lookup(rows="validation"): "seen the validation",
                lookup(rows="test"): "Group `train`",
                lookup(end=".fillna(train.wage.mean())"): "The others",
                lookup(end=".tolist()"): "got NaN",
                lookup(end=".dropna().tolist()"): "were dropped",
            },
        ),
    }
