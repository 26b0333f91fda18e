"""Lesson 01's exercises: choosing a degree, a baseline, and a test set that was trained on."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from islcv.exercises import exercise
from islcv.exercises.cars import made_up_cars, polynomial_mse

# A function to write


def _contests() -> Iterator[tuple[Any, ...]]:
    # One choice can be right by luck, so there are many.
    for seed, degrees in enumerate(4 * [range(1, 9), range(1, 7), [2, 3, 5, 8], [1, 4, 7]]):
        yield made_up_cars(25, seed=200 + seed), made_up_cars(80, seed=300 + seed), degrees


@exercise(
    _contests,
    hint="Fill a dictionary with each degree's MSE on `validation`. "
    "Then `pd.Series(errors).idxmin()` is the key with the lowest value.",
)
def best_degree(train: pd.DataFrame, validation: pd.DataFrame, degrees: Sequence[int]) -> int:
    errors = {}
    for degree in degrees:
        curve = Polynomial.fit(train.horsepower, train.mpg, degree)
        errors[degree] = np.mean((validation.mpg - curve(validation.horsepower)) ** 2)
    return pd.Series(errors).idxmin()


best_degree.mistake(
    "You always choose the highest degree, as training error does. "
    "Fit on `train`, and score on `validation`.",
    lambda train, validation, degrees: max(degrees),
)
best_degree.mistake(
    "You always choose the lowest degree. `min` of a dictionary is its lowest key, "
    "so use `pd.Series(errors).idxmin()`.",
    lambda train, validation, degrees: min(degrees),
)
best_degree.mistake(
    "You fit on `validation` and score on `train`. Swap them.",
    lambda train, validation, degrees: min(
        degrees, key=lambda d: polynomial_mse(validation, train, d)
    ),
)
best_degree.mistake(
    "That is the winner's position in the list, counted from 0. Return the degree itself.",
    lambda train, validation, degrees: np.argmin(
        [polynomial_mse(train, validation, d) for d in degrees]
    ),
)
best_degree.mistake(
    "That is the winner's position plus 1, but `degrees` need not be 1, 2, 3 and so on.",
    lambda train, validation, degrees: (
        1 + np.argmin([polynomial_mse(train, validation, d) for d in degrees])
    ),
)
best_degree.mistake(
    "That is the degree with the highest error. Lower is better.",
    lambda train, validation, degrees: max(
        degrees, key=lambda d: polynomial_mse(train, validation, d)
    ),
)
best_degree.mistake(
    "That is the lowest error. Return the degree that achieves it.",
    lambda train, validation, degrees: min(polynomial_mse(train, validation, d) for d in degrees),
)


# In scikit-learn


def _splits() -> Iterator[tuple[Any, ...]]:
    # Low degrees, at which a pipeline with no scaler is still right.
    for seed, degree in enumerate((1, 2, 2)):
        yield made_up_cars(40, seed=seed), made_up_cars(60, seed=10 + seed), degree


def _baseline(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return polynomial_mse(train, test, 0)


@exercise(_splits, hint="The baseline is a model too, so it may learn only from `train`.")
def baseline_ratio(train: pd.DataFrame, test: pd.DataFrame, degree: int) -> float:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
    model.fit(train[["horsepower"]], train.mpg)
    model_mse = np.mean((test.mpg - model.predict(test[["horsepower"]])) ** 2)
    baseline_mse = np.mean((test.mpg - train.mpg.mean()) ** 2)
    return model_mse / baseline_mse


baseline_ratio.mistake(
    "Your baseline predicts the mean of the test cars, which it cannot know in advance.",
    lambda train, test, d: polynomial_mse(train, test, d) / _baseline(test, test),
)
baseline_ratio.mistake(
    "Your baseline's mean includes the test cars, which it cannot know in advance.",
    lambda train, test, d: (
        polynomial_mse(train, test, d) / _baseline(pd.concat([train, test]), test)
    ),
)
baseline_ratio.mistake(
    "You score the baseline on the training cars. Score both models on `test`.",
    lambda train, test, d: polynomial_mse(train, test, d) / _baseline(train, train),
)
baseline_ratio.mistake(
    "Those are both training errors. Score both models on `test`.",
    lambda train, test, d: polynomial_mse(train, train, d) / _baseline(train, train),
)
baseline_ratio.mistake(
    "The ratio is upside down. Divide by the baseline's MSE.",
    lambda train, test, d: _baseline(train, test) / polynomial_mse(train, test, d),
)


# A bug to find


def _histories() -> Iterator[tuple[Any, ...]]:
    for degree, year in [(1, 78), (2, 80), (3, 76)]:
        yield made_up_cars(120, seed=40 + degree), year, degree


@exercise(_histories, hint="Which cars does the curve see while it is being fitted?")
def future_mse(cars: pd.DataFrame, year: int, degree: int) -> float:
    past, future = cars[cars.year < year], cars[cars.year >= year]
    curve = Polynomial.fit(past.horsepower, past.mpg, degree)
    return np.mean((future.mpg - curve(future.horsepower)) ** 2)


future_mse.starter(lambda cars, year, d: polynomial_mse(cars, cars[cars.year >= year], d))
future_mse.mistake(
    "Now the curve is fitted to the very cars that score it. Fit it to the earlier cars.",
    lambda cars, year, d: polynomial_mse(cars[cars.year >= year], cars[cars.year >= year], d),
)
future_mse.mistake(
    "That is the training error on the earlier cars. Score the curve on the later ones.",
    lambda cars, year, d: polynomial_mse(cars[cars.year < year], cars[cars.year < year], d),
)
future_mse.mistake(
    "The cars from `year` itself are still on both sides. Train on those strictly before it.",
    lambda cars, year, d: polynomial_mse(cars[cars.year <= year], cars[cars.year >= year], d),
)
