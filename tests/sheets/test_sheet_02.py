from sheet_cases import Answers, SheetCases

FAIR = "train.drop(columns=['worker_id', 'wage'])"
GAP = "northeast_gap = smf.ols('wage ~ {}', train).fit().params"


def lookup(mode="one_hot", rows="pilot"):
    return (
        f"education_lookup = keras.layers.IntegerLookup(output_mode='{mode}', "
        f"vocabulary=sorted({rows}.education.unique().tolist()))"
    )


def with_encoder(unseen="fit.wage.mean()", power=0.5):
    return f"""
def education_rmse(fit, score, one_hot):
    a, b = fit[['education']], score[['education']]
    if one_hot:
        encoder = OneHotEncoder(handle_unknown='ignore', sparse_output=False, drop='first')
        a, b = encoder.fit_transform(a), encoder.transform(b)
    predicted = LinearRegression().fit(a, fit.wage).predict(b)
    if one_hot:
        predicted = np.where(score.education.isin(fit.education), predicted, {unseen})
    return np.mean((score.wage - predicted) ** 2) ** {power}
"""


def with_means(fit="fit", score="score", unseen="fillna(fit.wage.mean())", hot="one_hot"):
    return f"""
def education_rmse(fit, score, one_hot):
    fit, score = {fit}, {score}
    predicted = smf.ols('wage ~ education', fit).fit().predict(score)
    if {hot}:
        predicted = score.education.map(fit.groupby('education').wage.mean()).{unseen}
    return ((score.wage - predicted) ** 2).mean() ** 0.5
"""


def gap(terms="education + region", rows="train"):
    return (
        f"p = smf.ols('wage ~ {terms}', {rows}).fit().params\n"
        "northeast_gap = p['region[T.northeast]'] - p['region[T.south]']"
    )


class TestSheet(SheetCases):
    number = "02"
    answers = {
        1: Answers(
            right=[
                "region_dummies = OneHotEncoder().fit_transform(train[['region']])",
                "region_dummies = pd.crosstab(train.index, train.region)",
                "region_dummies = pd.crosstab(train.worker_id, train.region)",
                "region_dummies = pd.get_dummies(train, columns=['region'])",
                "layer = keras.layers.StringLookup(output_mode='one_hot', "
                "vocabulary=list(set(regions)))\n"
                "region_dummies = layer(regions.to_numpy())",
            ],
            wrong={
                "region_dummies = pd.get_dummies(regions, drop_first=True)": "Keep all four",
                "region_dummies = regions.astype('category').cat.codes": "codes",
                "region_dummies = pd.get_dummies(wages.region)": "no others",
                "region_dummies = pd.get_dummies(validation.region)": "rows of `train`",
                "region_dummies = pd.get_dummies(np.sort(regions))": "in the order",
                "region_dummies = pd.get_dummies(wages.region.head(len(train)))": "region",
                "region_dummies = 1 - region_dummies": "1 for the men of one region",
            },
        ),
        2: Answers(
            right=[
                f"features = pd.get_dummies({FAIR}).drop(columns=['region_south', 'part_time_yes',"
                " 'metropolitan_no', 'ethnicity_caucasian']).to_numpy(float)[:, ::-1]",
                "features = features.filter(regex='^(?!ethnicity)')",
                "import patsy\n"
                "features = patsy.dmatrix('education + experience + ethnicity + region'"
                " ' + metropolitan + part_time', train)[:, 1:]",
                f"text = {FAIR}.drop(columns=['education', 'experience'])\n"
                "dummies = OneHotEncoder(drop='first').fit_transform(text).toarray()\n"
                "features = np.c_[dummies, train.experience, train.education]",
            ],
            wrong={
                f"features = pd.get_dummies({FAIR})": "reference level",
                "features['wage'] = train.wage": "leak",
                f"features = pd.get_dummies({FAIR}, columns=['region'])": "still hold text",
                "features = features.filter(regex='^(?!region)').assign("
                "region=train.region.factorize()[0])": "in codes",
                "features['const'] = 1": "column of ones",
                "features['log_wage'] = np.log(train.wage)": "extra",
                "features = features.filter(regex='^(?!ethnicity)')."
                "assign(pay=52 * train.wage)": "extra",
                "features = features.filter(regex='^(?!part_time)')": "`part_time` needs",
                "features = features.sort_index()": "row order",
                "features = np.c_[train[['education', 'experience']], "
                "features.drop(columns=['education', 'experience']).sort_index()]": "row order",
                "features = pd.get_dummies(wages.iloc[:, 1:-1], drop_first=True)": "`train`'s rows",
            },
        ),
        3: Answers(
            right=[
                "newcomer_regions = pd.get_dummies(newcomers.region)"
                ".reindex(columns=region_dummies.columns, fill_value=0)",
                "known = pd.Categorical(newcomers.region.where(newcomers.region != 'pacific'), "
                "sorted(set(regions)))\n"
                "newcomer_regions = pd.get_dummies(known)",
                "newcomer_regions = pd.crosstab(newcomers.index, newcomers.region)"
                ".reindex(columns=region_dummies.columns, fill_value=0)",
            ],
            wrong={
                "newcomer_regions = pd.get_dummies(newcomers.region)": "on their own",
                "newcomer_regions = pd.get_dummies(validation.region[:200])": "row of zeros",
                "newcomer_regions = newcomer_regions[:, ::-1]": "columns should be",
                "newcomer_regions = region_dummies.head(200)": "each man in `newcomers`",
                "newcomer_regions = "
                "pd.get_dummies(newcomers.region).drop(columns='pacific')": "shape",
            },
        ),
        4: Answers(
            right=[
                lookup()
                + "\nunknown_share = 1 - validation.education.isin(pilot.education).mean()",
                lookup(mode="multi_hot"),
                lookup().replace("(output", "(sparse=True, output"),
                lookup(mode="int") + "\nsize = education_lookup.vocabulary_size()\n"
                "one_hot = keras.layers.CategoryEncoding(size, output_mode='one_hot')\n"
                "education_lookup = "
                "keras.Sequential([keras.Input((1,), dtype='int64'), education_lookup, one_hot])",
            ],
            wrong={
                lookup(mode="int"): "output_mode",
                lookup(rows="train"): "pilot",
                "education_lookup = keras.layers.IntegerLookup(output_mode='one_hot')": "`adapt`",
                "unknown_share = 1 - unknown_share": "known levels",
                "unknown_share *= 100": "percentage",
                "unknown_share = 1 - train.education.isin(pilot.education).mean()": "other rows",
                "unknown_share = 1 - test.education.isin(pilot.education).mean()": "other rows",
                lookup(rows="validation"): "pilot",
                "education_lookup = "
                "keras.layers.CategoryEncoding(19, output_mode='one_hot')": "pilot",
                "education_lookup = None": "returns nothing",
            },
        ),
        5: Answers(
            right=[
                GAP.format("education + region") + "\nnortheast_gap = "
                "northeast_gap['region[T.northeast]'] - northeast_gap['region[T.south]']",
                "x = pd.get_dummies(train[['region', 'education']]).drop(columns='region_south')\n"
                "northeast_gap = LinearRegression().fit(x, train.wage).coef_[2]",
                "men = pd.DataFrame({'region': ['south', 'northeast'], 'education': 12})\n"
                "northeast_gap = np.diff(by_region.predict(men))",
            ],
            wrong={
                GAP.format("education + region") + "['region[T.northeast]']": "Midwest",
                "northeast_gap = -northeast_gap": "sign",
                gap(rows="wages"): "rows of `train`",
                gap(rows="learning"): "rows of `train`",
                gap("C(education) + region"): "as a number",
                gap("region"): "raw gap",
            },
        ),
        6: Answers(
            right=[with_encoder(), with_means(), with_encoder().replace(", drop='first'", "")],
            wrong={
                with_encoder(unseen="predicted"): "unseen",
                with_encoder(power=1): "square root",
                with_means(fit="pilot"): "two arguments",
                with_means(score="validation"): "two arguments",
                with_means(fit="train"): "two arguments",
                with_means(fit="score"): "you fit on `score_rows`",
                with_means(score="fit"): "you score on `fit_rows`",
                with_means(hot="False"): "only then",
                with_means(hot="not one_hot"): "only then",
                with_means(unseen="fillna(fit.wage.median())"): "unseen",
                with_means(unseen="fillna(score.wage.mean())"): "unseen",
                with_means(unseen="fillna(pilot.wage.mean())"): "unseen",
                with_means(unseen="dropna()"): "Keep those men",
            },
        ),
    }
