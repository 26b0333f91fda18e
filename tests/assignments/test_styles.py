"""Right answers in other styles earn every mark, and each of a3's leaks costs its own."""

import pytest

LOOPS_1 = {
    "holdout": """
def holdout_error(learner, data, test_rows):
    train = data.iloc[[i for i in range(len(data)) if i not in test_rows]]
    test = data.iloc[list(test_rows)]
    return sum((a - b) ** 2 for a, b in zip(test.hires, learner(train, test))) / len(test)
""",
    "splits": "split_errors = tuple(holdout_error(polynomial(3), days, rows) for rows in halves)",
    "shortcut": """
def loo_residuals(X, y):
    H = X @ np.linalg.inv(X.T @ X) @ X.T
    return [(y[i] - H[i] @ y) / (1 - H[i, i]) for i in range(len(y))]
""",
    "folds": """
def make_folds(n, k, rng):
    folds = np.zeros(n)
    for turn, row in enumerate(rng.permutation(n)):
        folds[row] = turn % k
    return folds
""",
}
LIBRARIES_1 = {
    "splits": """
split_errors = pd.Series(index=range(1, 21), dtype=object)
for number, rows in enumerate(halves, 1):
    split_errors[number] = holdout_error(polynomial(3), days, rows)
""",
    "shortcut": """
import statsmodels.api as sm
def loo_residuals(X, y):
    return pd.Series(sm.OLS(y, X).fit().get_influence().resid_press, dtype=object)
""",
    "folds": """
def make_folds(n, k, rng):
    return (pd.Series(range(n)) % k).sample(frac=1, random_state=rng)
""",
    "choice": """
errors = {d: kfold_error(polynomial(d), days, shared_folds) for d in degrees}
cv_errors = pd.Series(errors, dtype=object)
best_degree = min(errors, key=errors.get)
""",
    "winners": """
errors = {d: [holdout_error(polynomial(d), days, rows) for rows in halves] for d in degrees}
winners = pd.DataFrame(errors).idxmin(axis=1)
""",
}
LIBRARIES_2 = {
    "neighbours": """
from sklearn.neighbors import KNeighborsRegressor
def neighbour_fits(sets, m, points):
    model = KNeighborsRegressor(m)
    return np.vstack([model.fit(x[:, None], y).predict(points[:, None]) for x, y in sets])
""",
    "decompose": """
def decompose(predictions, truth):
    fits = pd.DataFrame(predictions)
    return pd.Series({"bias": ((fits.mean() - truth) ** 2).mean(), "var": fits.var(ddof=0).mean()})
""",
    "by_size": """
parts = pd.DataFrame(index=sizes, columns=["variance", "squared_bias", "test_error"])
for m in sizes:
    bias, variance = decompose(neighbour_fits(training_sets, m, grid), true_values)
    parts.loc[m] = [variance, bias, bias + variance + noise**2]
""",
    "scoring": """
def score_estimates(table, aim):
    scores = pd.DataFrame(index=table.columns, columns=["bias", "sd", "rmse"])
    for k in table:
        scores.loc[k, "bias"] = table[k].mean() - aim
        scores.loc[k, "sd"] = table[k].std(ddof=0)
        scores.loc[k, "rmse"] = np.sqrt(((table[k] - aim) ** 2).mean())
    return scores
""",
}
AUDIT = """
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, StratifiedGroupKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
def audited_predictions(samples, relapsed, patients, day_known):
    X = samples.loc[:, day_known <= 7].to_numpy()
    model = make_pipeline(SelectKBest(k=min(15, X.shape[1])), KNeighborsClassifier(1))
    folds = StratifiedGroupKFold(5).split(X, relapsed, patients)
    return list(cross_val_predict(model, X, relapsed, cv=folds) == 1)
"""
LIBRARIES_3 = {
    "audit": AUDIT,
    "shuffle": """
import pandas as pd
def shuffle_outcomes(y, groups, rng):
    outcome = pd.Series(y).groupby(groups).first()
    return pd.Series(groups).map(dict(zip(rng.permutation(outcome.index), outcome)))
""",
    "chance": """
def p_value(error, null_errors):
    return np.mean([other <= error for other in [error, *null_errors]])
""",
}
LIBRARIES_4 = {
    "table": """
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
MSE = "neg_mean_squared_error"
def fold_table(candidates, X, y, k):
    model = LinearRegression()
    scores = [cross_val_score(model, X[:, c], y, cv=k, scoring=MSE) for c in candidates]
    return -pd.DataFrame(scores).T
""",
    "cheapest": """
def cheapest_good(table, candidates):
    table = pd.DataFrame(table)
    found = pd.DataFrame({"size": map(len, candidates), "error": table.mean()})
    limit = found.error.min() + table[found.error.idxmin()].sem()
    return found[found.error <= limit].sort_values(["size", "error"]).index[0]
""",
    "nested": """
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
def nested_error(candidates, X, y):
    picks = [FunctionTransformer(lambda X, c=c: X[:, c]) for c in candidates]
    model = Pipeline([("pick", picks[0]), ("fit", LinearRegression())])
    search = GridSearchCV(model, {"pick": picks}, cv=4, scoring=MSE)
    return -cross_val_score(search, X, y, cv=5, scoring=MSE).mean()
""",
    "resample": """
def resample_farms(data, rng):
    farms = data[["farm"]].drop_duplicates()
    drawn = farms.sample(frac=1, replace=True, random_state=rng).assign(draw=range(len(farms)))
    return drawn.merge(data).drop(columns="farm").rename(columns={"draw": "farm"})
""",
    "two_errors": """
import islcv
se_rows = islcv.bootstrap(lambda rows: rows.residual.mean(), trial).se
se_farms = islcv.bootstrap(lambda rows: rows.residual.mean(), trial, groups="farm").se
""",
}
RIGHT = {
    "a1-loops": LOOPS_1,
    "a1-libraries": LIBRARIES_1,
    "a2-libraries": LIBRARIES_2,
    "a3-libraries": LIBRARIES_3,
    "a4-libraries": LIBRARIES_4,
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_passes_in_any_style(failures, style):
    # The cells left out only repeat the student's function many times, and carry no marks.
    assert failures(style[:2], RIGHT[style], seed=7, skip=["null", "dairies"]) == {}


@pytest.mark.parametrize("seed", [11, 12])
@pytest.mark.parametrize(
    ("mended", "leaky", "lost"),
    [
        ("<= 7", "<= 999", ["audit_1"]),
        ("    model =", "    X = X[:, screen(X, relapsed)]\n    model =", ["audit_2"]),
        ("min(15, X.shape[1])", "X.shape[1]", ["audit_2"]),
        ("= StratifiedGroupKFold", "= KFold", ["audit_3"]),
        ("<= 7", "< 7", ["audit_form", "audit_1", "audit_2", "audit_3"]),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_each_leak_that_an_audit_leaves_costs_its_own_marks(failures, mended, leaky, lost, seed):
    answers = {"audit": AUDIT.replace(mended, leaky)}
    assert list(failures("a3", answers, seed, skip=["null"])) == lost
