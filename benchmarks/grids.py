"""`tune` on a grid against scikit-learn's own searches, from building the grid to the last fit.

A search that would take minutes is timed on every n-th candidate, and scaled up.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn import model_selection as sk
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import (
    Lasso,
    LassoCV,
    LinearRegression,
    LogisticRegression,
    Ridge,
    RidgeCV,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, SplineTransformer, StandardScaler

import islcv
from benchmarks.crossval import curve, wide
from benchmarks.race import Race, run

FOLDS = sk.KFold(10, shuffle=True, random_state=0)
SHAPES = [(300, 20), (20_000, 50), (100, 500)]
ALPHAS = np.logspace(4, -2, 100)
MSE = "neg_mean_squared_error"


def scaled(model: Any) -> Any:
    return make_pipeline(StandardScaler(), model)


def arrays(data: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.ascontiguousarray(data.drop(columns="y")), data.y.to_numpy()


def classes(data: pd.DataFrame) -> pd.DataFrame:
    return data.assign(y=(data.y > data.y.median()) * 1)


def size(data: pd.DataFrame) -> str:
    return f"{len(data):,} × {data.shape[1] - 1:,}"


def tuned(model: Any, data: pd.DataFrame, splits: Any, **settings: Any) -> np.ndarray:
    """The whole call, as a user makes it."""
    return islcv.tune(islcv.grid(model, **settings), data, splits, target="y").cv.error.to_numpy()


def against_search(
    work: str, model: Any, data: pd.DataFrame, target: float | None, every: int = 1, **one: Any
) -> Race:
    """A race with `GridSearchCV`, which tries every so-many-th value of the one setting."""
    ((name, values),) = one.items()
    some, (x, y) = slice(every // 2, None, every), arrays(data)
    key = next(key for key in model.get_params() if key.rpartition("__")[2] == name)
    are_classes = y.dtype.kind == "i"
    options = {"cv": FOLDS, "scoring": "accuracy" if are_classes else MSE, "refit": every == 1}
    search = sk.GridSearchCV(model, {key: list(values[some])}, **options)
    share = len(values[some]) / len(values)
    return Race(
        f"{work}, {size(data)}",
        lambda: tuned(model, data, islcv.kfold(), **one)[some],
        "`GridSearchCV`" + (f", {len(values[some])} of {len(values)}" if every > 1 else ""),
        lambda: are_classes - search.fit(x, y).cv_results_["mean_test_score"],
        target,
        share=share,
    )


def ridge() -> Iterator[Race]:
    tables = [wide(*shape) for shape in [*SHAPES, (300, 1000)]]
    for data in tables:
        ours = partial(tuned, Ridge(), data, islcv.loo(), alpha=ALPHAS)
        peer = partial(lambda x, y: -RidgeCV(ALPHAS).fit(x, y).best_score_, *arrays(data))
        yield Race(f"Ridge, LOOCV, {size(data)}", partial(_least, ours), "`RidgeCV`", peer, 2)
        alone = partial(_least, partial(_validated, data))
        yield Race(f"The same by `cross_validate`, {size(data)}", alone, "`RidgeCV`", peer, 2)
    for data in tables:
        yield against_search("Ridge", Ridge(), data, 100, 10, alpha=ALPHAS)
    for data in tables:
        yield against_search("Scaled ridge", scaled(Ridge()), data, 50, 10, alpha=ALPHAS)


def _validated(data: pd.DataFrame) -> np.ndarray:
    models = islcv.grid(Ridge(), alpha=ALPHAS)
    return islcv.cross_validate(models, data, islcv.loo(), target="y").error.to_numpy()


def _least(errors: Callable[[], np.ndarray]) -> float:
    return errors().min()


def lasso() -> Iterator[Race]:
    for is_scaled in (False, True):
        for shape in SHAPES:
            yield _lasso(wide(*shape), is_scaled)


def _lasso(data: pd.DataFrame, is_scaled: bool) -> Race:
    """On the penalties that `LassoCV` would choose. It scales once, which leaks, and is quicker."""
    x, y = arrays(data)
    prepare = StandardScaler().fit_transform if is_scaled else np.asarray
    largest = np.abs((y - y.mean()) @ prepare(x)).max() / len(y)
    alphas = largest * np.logspace(0, -2 if len(y) < x.shape[1] else -3, 100)
    model = scaled(Lasso()) if is_scaled else Lasso()
    return Race(
        f"{'Scaled lasso' if is_scaled else 'Lasso'}, {size(data)}",
        partial(tuned, model, data, islcv.kfold(), alpha=alphas),
        "`LassoCV`",
        lambda: LassoCV(alphas=alphas, cv=FOLDS).fit(prepare(x), y).mse_path_.mean(axis=1),
        2,
        tolerance=0.05,
    )


def neighbours() -> Iterator[Race]:
    ks = range(40, 0, -1)
    for data in (wide(300, 5), wide(20_000, 3), wide(100, 500)):
        for name, model, table in [
            ("numbers", KNeighborsRegressor(), data),
            ("classes", KNeighborsClassifier(), classes(data)),
        ]:
            yield against_search(f"kNN, {name}", model, table, 10, 10, n_neighbors=ks)
            yield against_search(
                f"Scaled kNN, {name}", scaled(model), table, 10, 10, n_neighbors=ks
            )
    cars = islcv.load("Auto")[["horsepower", "year", "mpg"]].rename(columns={"mpg": "y"}).head(390)
    for data in (cars, wide(2000, 5).round(), wide(300, 20).round()):
        yield against_search("kNN, many ties", KNeighborsRegressor(), data, 10, 10, n_neighbors=ks)


def pipelines() -> Iterator[Race]:
    model = make_pipeline(StandardScaler(), PCA(10, svd_solver="full"), LogisticRegression())
    for shape in SHAPES:
        work, data = "Scaler, PCA, 8 logistic fits", classes(wide(*shape))
        yield against_search(work, model, data, 2, 4, C=np.logspace(-3, 1, 8))


def others() -> Iterator[Race]:
    pcr = make_pipeline(StandardScaler(), PCA(random_state=0), LinearRegression())
    for shape in SHAPES:
        data = wide(*shape)
        yield against_search("PLS", PLSRegression(), data, 1, n_components=[1, 2, 4])
        yield against_search("PCR", pcr, data, 1, n_components=[2, 5, 10])
    steps = make_pipeline(KBinsDiscretizer(strategy="uniform"), LinearRegression())
    splines = make_pipeline(SplineTransformer(), LinearRegression())
    for data in (curve(300), curve(20_000)):
        yield against_search("Steps", steps, data, 1, n_bins=[2, 4, 6])
        yield against_search("Splines", splines, data, 1, n_knots=[3, 5, 8])


def losses() -> Iterator[Race]:
    for shape in SHAPES:
        yield _three_losses(classes(wide(*shape)))


def _three_losses(data: pd.DataFrame) -> Race:
    model, (x, y) = LogisticRegression(max_iter=1000), arrays(data)
    ours: dict[str, Any] = {"target": "y", "loss": ["error_rate", "log_loss", "1-auc"]}
    splits, scoring = (
        list(sk.StratifiedKFold(10).split(x, y)),
        ["accuracy", "neg_log_loss", "roc_auc"],
    )

    def peer() -> np.ndarray:
        scores = sk.cross_validate(model, x, y, cv=splits, scoring=scoring)
        return np.array([1, 0, 1]) - [scores[f"test_{name}"].mean() for name in scoring]

    return Race(
        f"Three losses, logistic, {size(data)}",
        lambda: islcv.cross_validate(model, data, splits, **ours).errors,
        "`cross_validate`",
        peer,
        1,
    )


def real() -> Iterator[Race]:
    """Tables that played no part in tuning the shortcuts."""
    cancer = datasets.load_breast_cancer(as_frame=True).frame.head(560)
    digits = datasets.load_digits(as_frame=True).frame.head(1000).rename(columns={"target": "y"})
    texture = cancer.drop(columns="target").rename(columns={"mean texture": "y"})
    pixel, ks = digits.drop(columns="y").rename(columns={"pixel_4_4": "y"}), range(40, 0, -1)
    for name, data in {"Breast cancer": texture, "Digits": pixel}.items():
        yield against_search(f"{name}: ridge", Ridge(), data, 100, 10, alpha=ALPHAS)
        yield against_search(f"{name}: scaled ridge", scaled(Ridge()), data, 50, 10, alpha=ALPHAS)
        race = _lasso(data, is_scaled=True)
        yield race._replace(work=f"{name}: {race.work.lower()}")
    for name, data in {
        "Breast cancer": cancer.rename(columns={"target": "y"}),
        "Digits": digits,
    }.items():
        model = scaled(KNeighborsClassifier())
        yield against_search(f"{name}: scaled kNN", model, data, 10, 10, n_neighbors=ks)


def nested() -> Iterator[Race]:
    for shape in SHAPES:
        yield _nested(wide(*shape))


def _nested(data: pd.DataFrame) -> Race:
    x, y = arrays(data)
    return Race(
        f"`nested_cv`, ridge, LOOCV inside, {size(data)}",
        lambda: (
            islcv.nested_cv(
                islcv.grid(Ridge(), alpha=ALPHAS), data, inner=islcv.loo(), target="y"
            ).error
        ),
        "`RidgeCV` in `cross_val_score`",
        lambda: -sk.cross_val_score(RidgeCV(ALPHAS), x, y, cv=FOLDS, scoring=MSE).mean(),
        2,
    )


PARTS = {
    part.__name__: part
    for part in (ridge, lasso, neighbours, pipelines, others, losses, real, nested)
}


def main(*parts: str) -> None:
    run(race for part in parts or PARTS for race in PARTS[part]())
