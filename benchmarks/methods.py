"""The calls built on cross-validation, and the rest of what a user waits for."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn import model_selection as sk
from sklearn.linear_model import LinearRegression, Ridge
from statsmodels.formula.api import ols

import islcv
from benchmarks import peers
from benchmarks.crossval import curve, error, ten_degrees, wide
from benchmarks.race import Race, run
from islcv import simulation

MSE = "neg_mean_squared_error"
FIVE_FOLDS = sk.KFold(5, shuffle=True, random_state=0)
PENALTIES = [100, 10, 1, 0.1]


def selection() -> Iterator[Race]:
    for n in (400, 20_000):
        yield from _selection(n)


def _selection(n: int) -> Iterator[Race]:
    data, folds = wide(n, 10), islcv.kfold(5)
    x, y = data.drop(columns="y"), data.y
    ridges = islcv.grid(Ridge(), alpha=PENALTIES)
    search = sk.GridSearchCV(Ridge(), {"alpha": PENALTIES}, cv=FIVE_FOLDS, scoring=MSE)
    yield Race(
        f"`tune`, 4 ridges, {n:,} rows",
        lambda: islcv.tune(ridges, data, folds, target="y").predict(data),
        "`GridSearchCV`",
        lambda: search.fit(x, y).predict(x),
    )
    yield Race(
        f"`nested_cv`, 4 ridges, {n:,} rows",
        lambda: islcv.nested_cv(ridges, data, folds, target="y").error,
        "scikit-learn",
        lambda: -sk.cross_val_score(search, x, y, cv=FIVE_FOLDS, scoring=MSE).mean(),
    )
    points, degrees = curve(n), islcv.polynomials("y", "x", peers.DEGREES)
    by_degree = {"polynomialfeatures__degree": list(peers.DEGREES)}
    degree_search = sk.GridSearchCV(peers.polynomial(1), by_degree, cv=FIVE_FOLDS, scoring=MSE)
    arrays = points[["x"]].to_numpy(), points.y.to_numpy()
    yield Race(
        f"`nested_cv`, degrees 1-10, {n:,} rows",
        lambda: islcv.nested_cv(degrees, points, folds).error,
        "scikit-learn",
        lambda: -sk.cross_val_score(degree_search, *arrays, cv=FIVE_FOLDS, scoring=MSE).mean(),
    )
    sizes = [n // 10, n // 4, n // 2]
    options = {"cv": FIVE_FOLDS, "scoring": MSE, "shuffle": True, "random_state": 0}
    yield Race(
        f"`learning_curve`, a formula, {n:,} rows",
        lambda: islcv.learning_curve("y ~ .", data, folds, sizes=sizes).error,
        "scikit-learn",
        lambda: (
            -sk.learning_curve(LinearRegression(), x, y, train_sizes=sizes, **options)[2].mean(1)
        ),
    )


def resampling() -> Iterator[Race]:
    for n in (400, 50_000):
        yield from _resampling(n)


def _resampling(n: int) -> Iterator[Race]:
    data, model = curve(n), "y ~ poly(x, 3)"
    arrays = data.x.to_numpy(), data.y.to_numpy()
    options = {"paired": True, "vectorized": False, "method": "percentile", "batch": 1}
    yield Race(
        f"`bootstrap`, 1,000 regressions, {n:,} rows",
        lambda: islcv.bootstrap(lambda d: _slope(d["x"].to_numpy(), d["y"].to_numpy()), data).se,
        "SciPy, on bare arrays",
        lambda: stats.bootstrap(arrays, _slope, n_resamples=1000, rng=0, **options).standard_error,
    )
    yield Race(f"`bootstrap_error`, {n:,} rows", partial(islcv.bootstrap_error, model, data))
    yield Race(f"`naive_interval`, {n:,} rows", partial(islcv.naive_interval, model, data))
    interval = partial(islcv.nested_interval, model, data, islcv.kfold(repeats=50))
    yield Race(f"`nested_interval`, 50 repeats, {n:,} rows", interval)
    yield Race(f"`r.cv_glm`, LOOCV, {n:,} rows", partial(islcv.r.cv_glm, data, model))
    splines = "y ~ bs(x, df=8)"
    yield Race(f"A spline, refitted on 10 folds, {n:,} rows", partial(error, splines, data))


def _slope(x: np.ndarray, y: np.ndarray) -> float:
    return np.polyfit(x, y, 1)[0]


def groups_and_tables() -> Iterator[Race]:
    for n in (400, 50_000):
        yield from _groups_and_tables(n)


def _groups_and_tables(n: int) -> Iterator[Race]:
    data = wide(n, 10).assign(firm=np.arange(n) // 8)
    formula, size = "y ~ " + " + ".join(data.columns[:10]), f"{n:,} rows"
    yield Race(
        f"`fit(...).standard_errors`, {size}",
        lambda: islcv.fit(formula, data).standard_errors,
        "statsmodels",
        lambda: ols(formula, data).fit().bse,
    )
    for splits in (islcv.loo(groups="firm"), islcv.holdout(groups="firm")):
        name = type(splits).__name__
        yield Race(f"`{name}(groups=)`, groups of 8, {size}", partial(error, formula, data, splits))
    means = partial(islcv.bootstrap, lambda rows: rows["y"].mean(), data[["y", "firm"]])
    yield Race(
        f"`bootstrap(groups=)`, 100 means, {size}", partial(means, repeats=100, groups="firm")
    )
    yield Race(f"`cut(x, 8)`, 10-fold, {size}", partial(error, "y ~ cut(x, 8)", _even(n)))
    check = partial(islcv.check_table, data, numbers=list(data.columns[:-1]), labels=["firm"])
    yield Race(f"`check_table`, 12 columns, {size}", check)


def _even(n: int) -> pd.DataFrame:
    return curve(n).assign(x=np.random.default_rng(0).random(n))


def large_tables() -> Iterator[Race]:
    long, broad = wide(10**6, 9), wide(20_000, 200)
    check = partial(islcv.check_table, long, numbers=list(long.columns))
    yield Race("`check_table`, 10 columns, 1,000,000 rows", check)
    start = partial(islcv.bootstrap, lambda rows: rows["y"].mean(), long, 2)
    yield Race("`bootstrap`, its first two resamples of the same table", start)
    yield Race(
        "`r.cv_glm`, LOOCV, 20,000 × 200",
        lambda: islcv.r.cv_glm(broad, "y ~ .").raw,
        "our `cross_validate`, with no adjustment",
        partial(error, "y ~ .", broad, islcv.loo()),
    )


def the_rest() -> Iterator[Race]:
    for n, sets in [(30, 1000), (500, 10_000)]:
        yield Race(
            f"`bias_variance`, {sets:,} sets of {n} rows",
            partial(_variances, n, sets),
            "`polyfit`, on all sets at once",
            partial(peers.variances, n, sets),
        )
    for n in (400, 10**6):
        yield Race(f"LOOCV and `.predictions`, {n:,} rows", partial(_predictions, curve(n)))
    yield Race("`.plot()`, saved as PNG", partial(_plot, ten_degrees(curve(400), islcv.kfold())))
    yield Race(
        "Start Python and `import islcv`",
        partial(_start, "islcv"),
        "`import sklearn.model_selection`",
        partial(_start, "sklearn.model_selection"),
    )


def _variances(n: int, sets: int) -> pd.Series:
    return simulation.bias_variance("curved", n, peers.DEGREES, sets=sets).errors.variance


def _predictions(data: pd.DataFrame) -> pd.DataFrame:
    return ten_degrees(data, islcv.loo()).predictions


def _plot(cv: Any) -> None:
    cv.plot().figure.savefig(BytesIO(), format="png")
    plt.close()


def _start(module: str) -> int:
    return subprocess.check_call([sys.executable, "-c", f"import {module}"])


def main() -> None:
    plt.switch_backend("Agg")
    run([*selection(), *resampling(), *groups_and_tables(), *large_tables(), *the_rest()])
