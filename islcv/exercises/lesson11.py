"""Lesson 11's exercises: planning a study, unpaired folds, and repeats counted as rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import RepeatedKFold, cross_val_score

from islcv.exercises import exercise

# A function to write


def _first_studies() -> Iterator[tuple[Any, ...]]:
    for seed, (margin, level) in enumerate([(0.3, 0.8), (0.8, 0.95), (2.0, 0.99)]):
        yield np.random.default_rng(seed).normal(0, 2 + seed, 250) ** 2, margin, level


@exercise(
    _first_studies,
    hint="Solve `margin = z * s / sqrt(n)` for n. For 90%, z is `stats.norm.ppf(0.95)`.",
    tolerance=0.02,  # Rounding, a t quantile and either `ddof` are all right.
)
def rows_needed(losses: np.ndarray, margin: float, level: float) -> float:
    z = stats.norm.ppf((1 + level) / 2)
    return np.ceil((z * losses.std(ddof=1) / margin) ** 2)


rows_needed.mistake(
    "That z leaves out `1 - level` on each side. Share it between the two sides.",
    lambda losses, margin, level: rows_needed.solution(losses, margin, 2 * level - 1),
)
rows_needed.mistake(
    "Your z is always that of a 90% interval. Compute it from `level`.",
    lambda losses, margin, level: rows_needed.solution(losses, margin, 0.9),
)
rows_needed.mistake(
    "That makes the SE equal to `margin`. The margin is z times the SE.",
    lambda losses, margin, level: (losses.std(ddof=1) / margin) ** 2,
)
rows_needed.mistake(
    "That is the square root of the number of rows. Square it.",
    lambda *given: np.sqrt(rows_needed.solution(*given)),
)
rows_needed.mistake(
    "Those are the extra rows. Return the total.",
    lambda losses, margin, level: rows_needed.solution(losses, margin, level) - len(losses),
)
rows_needed.mistake(
    "The margin is half of the interval's width, and you used it as the whole width.",
    lambda losses, margin, level: rows_needed.solution(losses, margin / 2, level),
)


# A bug to find, in scikit-learn


def _similar_models() -> Iterator[tuple[Any, ...]]:
    """A small, steady lead for one model, beside noise that makes some folds much harder."""
    for n, order in [(600, 1), (900, -1)]:
        rng = np.random.default_rng(n)
        X = rng.choice([-1.0, 1.0], (n, 1))
        y = 20 + X[:, 0] + rng.normal(0, 0.01, n)
        noisy = rng.permutation(n)[:20]
        X[noisy], y[noisy] = 0, 20 + rng.normal(0, 30, 20)
        yield *(Ridge(alpha=10 * n), LinearRegression())[::order], X, y


def _pairing(differences: Any, *_: Any) -> list[float]:
    """Their number, their sign, and whether they are MSEs near 1 that vary little."""
    values = np.asarray(differences, dtype=float).ravel()
    is_steady = values.std() < 1
    sign = np.sign(values.mean()) if is_steady else 0
    return [len(values), sign, is_steady and 0.4 < abs(values.mean()) < 1.3]


@exercise(
    _similar_models,
    hint="Call `folds.split(X)` twice, and compare the first test rows of each.",
    essence=_pairing,
)
def fold_differences(first: Any, second: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    folds = RepeatedKFold(n_splits=5, n_repeats=4, random_state=0)
    one = -cross_val_score(first, X, y, cv=folds, scoring="neg_mean_squared_error")
    other = -cross_val_score(second, X, y, cv=folds, scoring="neg_mean_squared_error")
    return one - other


def _unpaired(first: Any, second: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    # A generator, like no seed at all, gives other folds at each use.
    folds = RepeatedKFold(n_splits=5, n_repeats=4, random_state=np.random.RandomState(0))
    options = {"cv": folds, "scoring": "neg_mean_squared_error"}
    return cross_val_score(second, X, y, **options) - cross_val_score(first, X, y, **options)


fold_differences.starter(_unpaired)
fold_differences.mistake(
    "The folds are paired now, but the sign is reversed. A score is minus the MSE.",
    lambda *given: -fold_differences.solution(*given),
)
fold_differences.mistake(
    "The folds are paired now, but there are only five. Keep the four repeats.",
    lambda *given: fold_differences.solution(*given)[:5],
)


# A bug to find


def _repeated_losses() -> Iterator[tuple[Any, ...]]:
    for repeats, n in [(10, 150), (30, 200), (5, 300)]:
        rng = np.random.default_rng(n)
        yield ((rng.normal(0, 4, n) + rng.normal(0, 0.2, (repeats, n))) ** 2,)


@exercise(
    _repeated_losses,
    hint="Would a million repeats tell you the error exactly? How many rows were measured?",
    tolerance=0.05,  # The SD may come from one repeat, from all, or from each row's mean.
)
def standard_error(losses: np.ndarray) -> float:
    rows = losses.shape[1]
    return losses.std(ddof=1) / np.sqrt(rows)


standard_error.starter(lambda losses: stats.sem(losses, axis=None))
standard_error.mistake(
    "You divided by the root of the number of repeats. It is the rows that carry information.",
    lambda losses: losses.std(ddof=1) / np.sqrt(len(losses)),
)
standard_error.mistake(
    "That is the SD of single losses. Their mean is steadier: divide by the root of the row count.",
    lambda losses: losses.std(ddof=1),
)
standard_error.mistake(
    "That is how much the CV error moves when the folds are reshuffled. New rows move it far more.",
    lambda losses: losses.mean(axis=1).std(ddof=1),
)
standard_error.mistake(
    "That is the noise left after averaging the repeats. It says nothing about new rows.",
    lambda losses: stats.sem(losses.mean(axis=1)),
)
