"""Lesson 04's exercises: pooling folds, two traps in scikit-learn, and a misplaced shuffle."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import islcv
from islcv.exercises import exercise
from islcv.exercises.cars import made_up_cars, polynomial_residuals

# A function to write


def _fold_scores() -> Iterator[tuple[Any, ...]]:
    rng = np.random.default_rng(4)
    for k in (3, 5, 10):
        yield rng.uniform(2, 7, k), rng.integers(3, 30, k)


@exercise(
    _fold_scores,
    hint="A fold's sum of squared residuals is its size times its RMSE squared. "
    "Add those up, divide by the number of rows, and take the root last.",
)
def pooled_rmse(rmses: np.ndarray, sizes: np.ndarray) -> float:
    return np.sqrt(np.sum(sizes * rmses**2) / np.sum(sizes))


pooled_rmse.starter(lambda rmses, sizes: np.mean(rmses))
pooled_rmse.mistake(
    "The weights are right, but you still average roots. Square first, and take the root last.",
    lambda rmses, sizes: np.average(rmses, weights=sizes),
)
pooled_rmse.mistake(
    "That would be right for equal folds. Weight each fold by its size.",
    lambda rmses, sizes: np.sqrt(np.mean(rmses**2)),
)
pooled_rmse.mistake(
    "That is the pooled MSE. Take its square root.",
    lambda rmses, sizes: np.average(rmses**2, weights=sizes),
)


# In scikit-learn


def _contests() -> Iterator[tuple[Any, ...]]:
    """Contests with a winner so clear that every shuffle finds it."""
    mean, line, tree = DummyRegressor(), LinearRegression(), DecisionTreeRegressor(random_state=0)
    curve = make_pipeline(StandardScaler(), PolynomialFeatures(9), LinearRegression())
    cars = made_up_cars(250, seed=111)
    noise = np.random.default_rng(112).normal(0, 3, len(cars))
    stepped = cars.assign(mpg=30 * (cars.horsepower // 30 % 2) + noise)
    straight = cars.assign(mpg=50 - cars.horsepower / 5 + noise)
    # In order, the last ten cars share a fold for any usual K, so the tree cannot learn their jump.
    jump = cars.assign(mpg=cars.horsepower / 2 + 50 * (cars.horsepower.rank() > 240) + noise)
    contests = [
        (cars, {"mean": mean, "curve": curve, "tree": tree}),
        (stepped, {"line": line, "tree": tree}),
        (straight, {"line": line, "tree": tree, "mean": mean}),
        (cars.assign(mpg=25 + noise), {"tree": tree, "mean": mean}),
        (jump.sort_values("horsepower"), {"tree": tree, "line": line}),
        (straight.sort_values("mpg"), {"mean": mean, "tree": tree, "line": line}),
    ]
    for table, models in contests:
        yield models, table[["horsepower"]], table.mpg


def _scores(models: Mapping[str, Any], X: pd.DataFrame, y: pd.Series, cv: Any) -> pd.Series:
    score = partial(cross_val_score, X=X, y=y, cv=cv, scoring="neg_mean_squared_error")
    return pd.Series({name: score(model).mean() for name, model in models.items()})


@exercise(_contests, hint="Print `errors`, and look at the signs. Then ask what `cv=5` does.")
def best_model(models: Mapping[str, Any], X: pd.DataFrame, y: pd.Series) -> Any:
    kfold = KFold(5, shuffle=True, random_state=0)
    errors = {}
    for name, model in models.items():
        scores = cross_val_score(model, X, y, cv=kfold, scoring="neg_mean_squared_error")
        errors[name] = -scores.mean()
    return pd.Series(errors).idxmin()


best_model.starter(lambda models, X, y: _scores(models, X, y, 5).idxmin())
best_model.mistake(
    "That is the winner on folds that were not shuffled. Some of these tables are sorted.",
    lambda models, X, y: _scores(models, X, y, 5).idxmax(),
)
best_model.mistake(
    "That is the worst model. Each score is minus the MSE, so the highest score is the best.",
    lambda models, X, y: _scores(models, X, y, KFold(5, shuffle=True, random_state=0)).idxmin(),
)


# A bug to find


def _tables() -> Iterator[tuple[Any, ...]]:
    for degree, k in [(1, 5), (3, 4)]:
        yield made_up_cars(43, seed=100 + degree), degree, k, 10 + k


def _squares(cars: pd.DataFrame, degree: int, folds: Sequence[np.ndarray]) -> list[pd.Series]:
    return [
        polynomial_residuals(cars.drop(cars.index[fold]), cars.iloc[fold], degree) ** 2
        for fold in folds
    ]


def _pooled(cars: pd.DataFrame, degree: int, folds: Sequence[np.ndarray]) -> float:
    return pd.concat(_squares(cars, degree, folds)).mean()


def _reshuffled(cars: pd.DataFrame, degree: int, k: int, seed: int) -> float:
    rng = np.random.RandomState(seed)
    folds = [np.array_split(rng.permutation(len(cars)), k)[j] for j in range(k)]
    return _pooled(cars, degree, folds)


def _averaged(cars: pd.DataFrame, degree: int, k: int, seed: int) -> float:
    folds = np.array_split(np.random.RandomState(seed).permutation(len(cars)), k)
    return float(np.mean([fold.mean() for fold in _squares(cars, degree, folds)]))


@exercise(
    _tables, hint="Is every car held out exactly once? Count how often the rows are shuffled."
)
def kfold_mse(cars: pd.DataFrame, degree: int, k: int, seed: int) -> float:
    rng, squares = np.random.RandomState(seed), []
    folds = np.array_split(rng.permutation(len(cars)), k)
    for j in range(k):
        test = cars.iloc[folds[j]]
        fit = islcv.fit(f"mpg ~ poly(horsepower, {degree})", cars.drop(test.index))
        squares.extend((test.mpg - fit.predict(test)) ** 2)
    return np.mean(squares)


kfold_mse.starter(_reshuffled)
kfold_mse.mistake(
    "Now the rows are never shuffled. Shuffle them once, before the loop.",
    lambda cars, d, k, seed: _pooled(cars, d, np.array_split(np.arange(len(cars)), k)),
)
kfold_mse.mistake(
    "The folds are right, but that is the mean of the fold errors. Pool the squared residuals.",
    _averaged,
)
kfold_mse.mistake(
    "Those folds are fair, but `default_rng` shuffles differently. Keep `RandomState`.",
    lambda cars, d, k, seed: _pooled(
        cars, d, np.array_split(np.random.default_rng(seed).permutation(len(cars)), k)
    ),
)
kfold_mse.mistake(
    "That is the training error. Fit without the fold that you score.",
    lambda cars, d, k, seed: np.mean(polynomial_residuals(cars, cars, d) ** 2),
)
