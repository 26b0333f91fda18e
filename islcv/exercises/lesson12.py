"""Lesson 12's exercises: the SE of a prediction, rows torn apart, and patients drawn twice."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import utils
from sklearn.linear_model import LinearRegression, Ridge

from islcv.exercises import exercise

CHANCE = 0.15  # Right answers draw other resamples, which moves an SE by a few per cent.


def _resampled(values: np.ndarray, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).choice(values, (1000, len(values)))


# A function to write, in scikit-learn


def _regressions() -> Iterator[tuple[Any, ...]]:
    for n, model in [(80, LinearRegression()), (120, Ridge(alpha=100))]:
        rng = np.random.default_rng(n)
        X = rng.normal(size=(n, 2))
        y = X @ [6, 3] + 4 * X[:, 0] * rng.normal(size=n)
        yield model, X, y * (n / 80) ** 3, np.array([[2.0, -1.0]])


@exercise(
    _regressions,
    hint="The statistic is: fit the model, and predict `new`. Compute it on every resample.",
    tolerance=CHANCE,
)
def prediction_se(model: Any, X: np.ndarray, y: np.ndarray, new: np.ndarray) -> float:
    replicates = []
    for seed in range(500):
        X_drawn, y_drawn = utils.resample(X, y, random_state=seed)
        replicates.append(model.fit(X_drawn, y_drawn).predict(new)[0])
    return np.std(replicates, ddof=1)


prediction_se.mistake(
    "All your replicates are equal. Draw a new resample each time, and fit the model to it.",
    lambda model, X, y, new: 0.0,
)
prediction_se.mistake(
    "That is the prediction itself. Return how much it varies: the SD of the replicates.",
    lambda model, X, y, new: model.fit(X, y).predict(new),
)
prediction_se.mistake(
    "The SD of the replicates is already the SE. Do not divide it by the root of their number.",
    lambda *given: prediction_se.solution(*given) / np.sqrt(500),
)


# A bug to find


def _pairs() -> Iterator[tuple[Any, ...]]:
    for n, noise in [(60, 0.4), (150, 0.7)]:
        x, errors = np.random.default_rng(n).normal(size=(2, n))
        yield x, x + noise * errors


def _spread(draw: Callable[[int], tuple[np.ndarray, np.ndarray]]) -> float:
    return np.std([np.corrcoef(*draw(b))[0, 1] for b in range(1000)])


def _torn_apart(x: np.ndarray, y: np.ndarray) -> float:
    xs, ys = _resampled(x, seed=0), _resampled(y, seed=1)
    return _spread(lambda b: (xs[b], ys[b]))


def _half_sized(x: np.ndarray, y: np.ndarray) -> float:
    rows = _resampled(np.arange(len(x)))[:, : len(x) // 2]
    return _spread(lambda b: (x[rows[b]], y[rows[b]]))


@exercise(
    _pairs,
    hint="Does each `x` in a resample still sit beside its own `y`? Draw positions, once.",
    tolerance=CHANCE,
)
def correlation_se(x: np.ndarray, y: np.ndarray) -> float:
    rng = np.random.default_rng(0)
    replicates = []
    for _ in range(1000):
        rows = rng.integers(len(x), size=len(x))
        replicates.append(np.corrcoef(x[rows], y[rows])[0, 1])
    return np.std(replicates, ddof=1)


correlation_se.starter(_torn_apart)
correlation_se.mistake(
    "Every resample gives the same correlation. Draw with replacement, inside the loop.",
    lambda x, y: 0.0,
)
correlation_se.mistake(
    "That is the SE for fewer rows. A resample has as many rows as the data.", _half_sized
)


# Another bug to find


def _clinics() -> Iterator[tuple[Any, ...]]:
    for count, visits in [(30, 6), (50, 10)]:
        rng = np.random.default_rng(count)
        patient = rng.permutation(np.repeat(np.arange(count), visits))
        pressure = rng.normal(125, 15, count)[patient] + rng.normal(0, 5, len(patient))
        yield (pd.DataFrame({"patient": 101 + patient, "pressure": pressure}),)


@exercise(
    _clinics,
    hint="If a patient is drawn three times, how many times do their visits count?",
    tolerance=0.11,  # The bug costs 24%, and other resamples move the SE by about 2%.
)
def pressure_se(visits: pd.DataFrame) -> float:
    rng = np.random.default_rng(0)
    means = visits.groupby("patient").pressure.mean().to_numpy()
    replicates = [rng.choice(means, len(means)).mean() for _ in range(1000)]
    return np.std(replicates, ddof=1)


def _each_patient_once(visits: pd.DataFrame) -> float:
    means = visits.groupby("patient", sort=False).pressure.mean().to_numpy()
    return float(np.std([np.unique(drawn).mean() for drawn in _resampled(means)]))


pressure_se.starter(_each_patient_once)
pressure_se.mistake(
    "That resamples visits, as if they were independent. Resample whole patients.",
    lambda visits: visits.pressure.sem(),
)
pressure_se.mistake(
    "That is how much single patients differ. Their mean varies much less.",
    lambda visits: visits.groupby("patient").pressure.mean().std(),
)
