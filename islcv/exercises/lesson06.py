"""Lesson 06's exercises: the effect of the seed, reading K off a learning curve, and repeats."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import RepeatedKFold, cross_val_score

import islcv
from islcv import simulation
from islcv.exercises import exercise

# A tweak


def _repeats() -> Iterator[tuple[Any, ...]]:
    for n, k in [(30, 3), (48, 4)]:
        rows = simulation.LinearWorld(n, 3, sets=2, seed=n).data_set(0)
        splits = RepeatedKFold(n_splits=k, n_repeats=15, random_state=k + 1)
        yield LinearRegression(), rows.drop(columns="y").to_numpy(), rows.y.to_numpy(), splits, k


@exercise(
    _repeats,
    hint="The first `k` scores belong to the first shuffle, the next `k` to the second, and so on. "
    "`scores.reshape(-1, k)` gives one row for each shuffle.",
    tolerance=0.04,  # Dividing by one fewer than the number of shuffles is right too.
)
def shuffle_sd(model: Any, X: np.ndarray, y: np.ndarray, splits: Any, k: int) -> float:
    scores = cross_val_score(model, X, y, cv=splits, scoring="neg_mean_squared_error")
    by_shuffle = -scores.reshape(-1, k).mean(axis=1)
    return np.std(by_shuffle)


def _fold_errors(model: Any, X: np.ndarray, y: np.ndarray, splits: Any, k: int) -> np.ndarray:
    """One row a shuffle. Every case's model is least squares, which a formula fits sooner."""
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    return islcv.cross_validate("y ~ .", table, splits).fold_errors.to_numpy().reshape(-1, k)


shuffle_sd.starter(lambda *case: _fold_errors(*case).std())
shuffle_sd.mistake(
    "You averaged over the shuffles. Average each shuffle's `k` folds, and compare the shuffles.",
    lambda *case: _fold_errors(*case).mean(axis=0).std(),
)
shuffle_sd.mistake(
    "That is still the spread between folds. Take each shuffle's mean first, and then the SD.",
    lambda *case: _fold_errors(*case).std(axis=1).mean(),
)
shuffle_sd.mistake(
    "The folds of one shuffle are not independent, so dividing by √k does not give this SD. "
    "Find each shuffle's mean.",
    lambda *case: _fold_errors(*case).std() / np.sqrt(case[-1]),
)
shuffle_sd.mistake(
    "`reshape(k, -1)` mixes the shuffles. Each row must hold the `k` folds of one shuffle.",
    lambda *case: _fold_errors(*case).reshape(case[-1], -1).mean(axis=0).std(),
)


# A function to write

Curve = Callable[[float], float]


def _learning_curves() -> Iterator[tuple[Any, ...]]:
    yield (lambda rows: 4 + 90 / rows), 60, 0.05
    yield (lambda rows: 0.1 + 3 / rows**0.5), 120, 0.04
    yield (lambda rows: 20 + 50 / rows), 240, 0.02


def _first_k(curve: Curve, n: int, most: float) -> int:
    return next(k for k in range(2, n + 1) if curve(n * (k - 1) / k) <= most)


@exercise(
    _learning_curves,
    hint="Loop over `k` from 2 to `n`. Each fit trains on `n * (k - 1) / k` rows. "
    "Return the first `k` at which the curve is at most `(1 + slack) * curve(n)`.",
)
def smallest_k(curve: Curve, n: int, slack: float) -> int:
    for k in range(2, n):
        if curve(n * (k - 1) / k) <= (1 + slack) * curve(n):
            return k
    return n


smallest_k.mistake(
    "`slack` is a share of the error at `n` rows, and not an amount to add to it.",
    lambda curve, n, slack: _first_k(curve, n, curve(n) + slack),
)
smallest_k.mistake(
    "That is one too few. Each fit trains on `k - 1` of the `k` folds.",
    lambda curve, n, slack: _first_k(curve, n, (1 + slack) * curve(n)) - 1,
)
smallest_k.mistake(
    "That is the number of training rows. Return the number of folds.",
    lambda curve, n, slack: n * (1 - 1 / _first_k(curve, n, (1 + slack) * curve(n))),
)
smallest_k.mistake(
    "You always end at LOOCV. Stop at the first `k` that is good enough, and check that you "
    "read the curve at the size of the training set, and not of the fold.",
    lambda curve, n, slack: n,
)
smallest_k.mistake(
    "You always accept two folds. Fewer rows give a higher error: check which way you compare.",
    lambda curve, n, slack: 2,
)


# A bug to find


def _tables() -> Iterator[tuple[Any, ...]]:
    # Four rows can be halved in only three ways, and each gives an error far from their mean. So
    # no single shuffle passes, whatever its seed, and the mean of any 250 shuffles does.
    yield "y ~ .", pd.DataFrame({"x": [0.0, 1, 3, 4], "y": [4.0, 1, 2, 3]}), 2, 250
    yield "y ~ .", simulation.LinearWorld(60, 4, sets=2, seed=10).data_set(0), 5, 10


def _shuffled(model: str, data: pd.DataFrame, k: int, repeats: int) -> pd.DataFrame:
    return islcv.cross_validate(model, data, islcv.kfold(k, repeats=repeats)).repeat_errors


@exercise(
    _tables,
    hint="Print `errors`. How many different numbers does it hold?",
    tolerance=0.3,  # Any seeds will do.
)
def repeated_cv(model: str, data: pd.DataFrame, k: int, repeats: int) -> float:
    errors = []
    for repeat in range(repeats):
        cv = islcv.cross_validate(model, data, islcv.kfold(k, seed=repeat))
        errors.append(cv.error.item())
    return np.mean(errors)


repeated_cv.starter(lambda model, data, k, repeats: _shuffled(model, data, k, 1).mean())
repeated_cv.mistake(
    "That is the error of one shuffle. Give each repeat its own seed, and average them all.",
    lambda *case: _shuffled(*case).min(),
)
repeated_cv.mistake("You added the repeats up. Average them.", lambda *case: _shuffled(*case).sum())
repeated_cv.mistake(
    "That is the spread between the shuffles. Return their mean.",
    lambda *case: _shuffled(*case).std(),
)
