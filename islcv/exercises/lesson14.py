"""Lesson 14's exercises: GCV for ridge, degrees of freedom by experiment, and a nested RidgeCV."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import neighbors
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, cross_val_score

from islcv.exercises import exercise

MSE = "neg_mean_squared_error"


def _rows(n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(n)
    X = rng.standard_normal((n, p)) + rng.standard_normal((n, 1))
    return X - X.mean(axis=0), 5 + X[:, 0] - X[:, 1] + rng.standard_normal(n)


# A bug to find


def _ridges() -> Iterator[tuple[Any, ...]]:
    yield *_rows(30, 8), 10.0
    yield *_rows(45, 20), 3.0


@exercise(_ridges, hint="No ridge coefficient is ever zero. What should `m` measure?")
def ridge_gcv(X: np.ndarray, y: np.ndarray, alpha: float) -> float:
    model = Ridge(alpha=alpha).fit(X, y)
    mse = np.mean((y - model.predict(X)) ** 2)
    hat = X @ np.linalg.inv(X.T @ X + alpha * np.eye(X.shape[1])) @ X.T
    df = 1 + np.trace(hat)
    return mse / (1 - df / len(y)) ** 2


def _gcv(X: np.ndarray, y: np.ndarray, alpha: float, df: float) -> float:
    return np.mean((y - Ridge(alpha=alpha).fit(X, y).predict(X)) ** 2) / (1 - df / len(y)) ** 2


def _shrunken_count(X: np.ndarray, alpha: float) -> float:
    values = np.linalg.eigvalsh(X.T @ X)
    return np.sum(values / (values + alpha))


ridge_gcv.starter(lambda X, y, alpha: _gcv(X, y, alpha, 1 + X.shape[1]))
ridge_gcv.mistake(
    "Nearly. The intercept has no penalty, so it adds 1 to the degrees of freedom.",
    lambda X, y, alpha: _gcv(X, y, alpha, _shrunken_count(X, alpha)),
)
ridge_gcv.mistake(
    "The intercept is counted twice. The lesson's `degrees_of_freedom` already adds its 1.",
    lambda X, y, alpha: _gcv(X, y, alpha, 2 + _shrunken_count(X, alpha)),
)
ridge_gcv.mistake(
    "The number of columns does not depend on `alpha`, but the freedom of the fit does.",
    lambda X, y, alpha: _gcv(X, y, alpha, X.shape[1]),
)
ridge_gcv.mistake(
    "That is LOOCV, which uses each row's own leverage. GCV uses their mean.",
    lambda X, y, alpha: -RidgeCV(alphas=[alpha]).fit(X, y).best_score_,
)


# A function to write


def _smoothers() -> Iterator[tuple[Any, ...]]:
    yield LinearRegression(), *_rows(12, 3)
    yield Ridge(alpha=8), *_rows(15, 5)
    yield neighbors.KNeighborsRegressor(4), *_rows(18, 2)


@exercise(
    _smoothers,
    hint="Keep the fitted values of the first fit. For each row, change a copy of `y` at that row "
    "alone, fit again, and add the change in that row's fitted value to a total.",
    tolerance=1e-4,
)
def measured_df(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    before = model.fit(X, y).predict(X)
    total = 0
    for row in range(len(y)):
        nudged = y.copy()
        nudged[row] += 1
        total += model.fit(X, nudged).predict(X)[row] - before[row]
    return total


def _never_undone(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    before, rows = model.fit(X, y).predict(X), np.arange(len(y))
    return sum(model.fit(X, y + (rows <= row)).predict(X)[row] - before[row] for row in rows)


measured_df.mistake(
    "That is the mean leverage. The degrees of freedom are the sum of the leverages.",
    lambda model, X, y: measured_df.solution(model, X, y) / len(y),
)
measured_df.mistake(
    "That is the number of rows. Change one response at a time, and look at that row alone.",
    lambda model, X, y: len(y),
)
measured_df.mistake(
    "No fitted value moved. Fit the model again, to the changed responses.",
    lambda model, X, y: 0.0,
)
measured_df.mistake(
    "Each change is still there in the next fit. Start from a new `y.copy()` for every row.",
    _never_undone,
)


# A tweak


def _searches() -> Iterator[tuple[Any, ...]]:
    for n, p in [(30, 20), (40, 12)]:
        yield *_rows(n, p), np.geomspace(0.1, 100, 12), KFold(5, shuffle=True, random_state=n)


@exercise(
    _searches,
    hint="`RidgeCV` is a model whose `fit` includes the choice. Give it to `cross_val_score`, with "
    '`scoring="neg_mean_squared_error"`.',
)
def tuned_ridge_mse(X: np.ndarray, y: np.ndarray, alphas: np.ndarray, folds: KFold) -> float:
    model = RidgeCV(alphas=alphas)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error").mean()


def _mse(model: Any, X: np.ndarray, y: np.ndarray, folds: KFold) -> float:
    return -cross_val_score(model, X, y, cv=folds, scoring=MSE).mean()


tuned_ridge_mse.starter(lambda X, y, alphas, folds: -RidgeCV(alphas=alphas).fit(X, y).best_score_)
tuned_ridge_mse.mistake(
    "All the rows helped to choose that penalty. Choose it again inside every training set.",
    lambda X, y, alphas, folds: _mse(Ridge(RidgeCV(alphas=alphas).fit(X, y).alpha_), X, y, folds),
)
tuned_ridge_mse.mistake(
    "That is still a winner's error: the same folds chose the penalty and scored it.",
    lambda X, y, alphas, folds: min(_mse(Ridge(alpha), X, y, folds) for alpha in alphas),
)
tuned_ridge_mse.mistake(
    "That is honest, but it scores another procedure. Give `folds` to the outer loop only.",
    lambda X, y, alphas, folds: _mse(RidgeCV(alphas=alphas, cv=folds), X, y, folds),
)
tuned_ridge_mse.mistake(
    'That is R² with its sign changed. Pass `scoring="neg_mean_squared_error"`.',
    lambda X, y, alphas, folds: -cross_val_score(RidgeCV(alphas=alphas), X, y, cv=folds).mean(),
)
tuned_ridge_mse.mistake(
    "scikit-learn's scores are negative errors. Change the sign.",
    lambda *case: -tuned_ridge_mse.solution(*case),
)
tuned_ridge_mse.mistake(
    'That is R², the default score. Pass `scoring="neg_mean_squared_error"`.',
    lambda X, y, alphas, folds: cross_val_score(RidgeCV(alphas=alphas), X, y, cv=folds).mean(),
)
