"""Lesson 02's exercises: three sets, a contest over many splits, and sets that overlap."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import islcv
from islcv.exercises import exercise
from islcv.exercises.cars import made_up_cars, polynomial_mse

# In scikit-learn

Sets = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]


def _shares() -> Iterator[tuple[Any, ...]]:
    for n, validation_share, test_share in [(200, 0.2, 0.3), (400, 0.25, 0.15), (500, 0.1, 0.2)]:
        yield made_up_cars(n, seed=n), validation_share, test_share


def _fault(sets: Sets, cars: pd.DataFrame, validation_share: float, test_share: float) -> str:
    """The first thing wrong with three sets. Any shuffle is right, and either way of rounding."""
    if len(sets) != 3:
        return "not three sets"
    # Each made-up car has its own power, which finds it even after the labels were reset.
    train, validation, test = (pd.Index(cars.horsepower).get_indexer(s.horsepower) for s in sets)
    n = len(cars)
    faults = {
        "not each car once": sorted([*train, *validation, *test]) != list(range(n)),
        "test size": abs(len(test) - test_share * n) > 1.5,
        "validation size": abs(len(validation) - validation_share * n) > 1.5,
        "in order": any(len(rows) > 0 and np.ptp(rows) < n / 2 for rows in (validation, test)),
    }
    return next((fault for fault, found in faults.items() if found), "none")


def _cut_twice(cars: pd.DataFrame, second: float, first: float, shuffle: bool = True) -> Sets:
    rest, test = train_test_split(cars, test_size=first, shuffle=shuffle, random_state=0)
    train, validation = train_test_split(rest, test_size=second, shuffle=shuffle, random_state=0)
    return train, validation, test


@exercise(
    _shares,
    hint="Split twice. The second `test_size` is a share of the cars that are left. "
    "It may also be a whole number of cars.",
    essence=_fault,
)
def three_sets(cars: pd.DataFrame, validation_share: float, test_share: float) -> Sets:
    rest, test = train_test_split(cars, test_size=test_share, random_state=0)
    share_of_rest = validation_share / (1 - test_share)
    train, validation = train_test_split(rest, test_size=share_of_rest, random_state=0)
    return train, validation, test


three_sets.mistake(
    "Return three tables: `train, validation, test`. That takes two splits.",
    lambda cars, validation, test: _cut_twice(cars, validation, test)[:2],
)
three_sets.mistake(
    "The second table has the wrong size. It should hold `validation_share` of all the cars.",
    _cut_twice,
)
three_sets.mistake(
    "The third table has the wrong size. It should hold `test_share` of all the cars.",
    lambda cars, validation, test: _cut_twice(cars, test / (1 - validation), validation),
)
three_sets.mistake(
    "Each car must be in exactly one set. Make the second split from what the first one left.",
    lambda cars, validation, test: (cars, *_cut_twice(cars, validation, test)[1:]),
)
three_sets.mistake(
    "The sizes are right, but a held-out set is one block of the table. Shuffle the cars.",
    lambda cars, validation, test: _cut_twice(cars, validation / (1 - test), test, shuffle=False),
)


# A function to write


def _contests() -> Iterator[tuple[Any, ...]]:
    for seed, (degree, rival) in enumerate([(2, 1), (3, 2), (2, 5)]):
        yield (
            made_up_cars(60, seed=50 + seed),
            degree,
            rival,
            islcv.holdout(0.3, seed=seed, repeats=50),
        )


def _leads(cars: pd.DataFrame, degree: int, rival: int, splits: Any) -> pd.Series:
    models = islcv.polynomials("mpg", "horsepower", [degree, rival])
    errors = islcv.cross_validate(models, cars, splits).repeat_errors
    return errors[rival] - errors[degree]


@exercise(
    _contests,
    hint="`.repeat_errors` has one row for each split and one column for each degree. "
    "Compare two columns with `<`. The mean of True and False values is the share of True.",
)
def win_rate(cars: pd.DataFrame, degree: int, rival: int, splits: Any) -> float:
    models = islcv.polynomials("mpg", "horsepower", [degree, rival])
    errors = islcv.cross_validate(models, cars, splits).repeat_errors
    return (errors[degree] < errors[rival]).mean()


win_rate.mistake(
    "That is how often `rival` wins. The lower error is the better one.",
    lambda *contest: (_leads(*contest) < 0).mean(),
)
win_rate.mistake(
    "That is the number of wins. Divide it by the number of splits.",
    lambda *contest: (_leads(*contest) > 0).sum(),
)
win_rate.mistake(
    "That is a percentage. Return a share between 0 and 1.",
    lambda *contest: 100 * (_leads(*contest) > 0).mean(),
)
win_rate.mistake(
    "That says which wins on average. Compare them split by split, with `.repeat_errors`.",
    lambda *contest: _leads(*contest).mean() > 0,
)


# A bug to find


def _tables() -> Iterator[tuple[Any, ...]]:
    for degree in (1, 3, 5):
        yield made_up_cars(80, seed=60 + degree), degree, 10 * degree


def _half(cars: pd.DataFrame, seed: int) -> pd.DataFrame:
    return cars.sample(frac=0.5, random_state=seed)


def _rest(cars: pd.DataFrame, seed: int) -> pd.DataFrame:
    return cars.drop(_half(cars, seed).index)


@exercise(
    _tables, hint="Count the cars that are in both sets: `train.index.isin(test.index).sum()`."
)
def validation_mse(cars: pd.DataFrame, degree: int, seed: int) -> float:
    train = cars.sample(frac=0.5, random_state=seed)
    test = cars.drop(train.index)
    fit = islcv.fit(f"mpg ~ poly(horsepower, {degree})", train)
    return np.mean((test.mpg - fit.predict(test)) ** 2)


validation_mse.starter(
    lambda cars, d, seed: polynomial_mse(_half(cars, seed), _half(cars, seed + 1), d)
)
validation_mse.mistake(
    "The same seed draws the same cars, so that is the training error. Score the other cars.",
    lambda cars, d, seed: polynomial_mse(_half(cars, seed), _half(cars, seed), d),
)
validation_mse.mistake(
    "You score all the cars, and half of them trained the fit. Drop those.",
    lambda cars, d, seed: polynomial_mse(_half(cars, seed), cars, d),
)
validation_mse.mistake(
    "That is a fair split, but not the one asked for. Keep `train`, and change `test`.",
    lambda cars, d, seed: polynomial_mse(_rest(cars, seed + 1), _half(cars, seed + 1), d),
)
validation_mse.mistake(
    "That is a fair split, but its halves are swapped. Keep the line that makes `train`.",
    lambda cars, d, seed: polynomial_mse(_rest(cars, seed), _half(cars, seed), d),
)
validation_mse.mistake(
    "No car is on both sides now, but some are on neither. Score every car that did not train.",
    lambda cars, d, seed: polynomial_mse(
        _half(cars, seed), _half(cars, seed + 1).drop(_half(cars, seed).index, errors="ignore"), d
    ),
)
validation_mse.mistake(
    "The split is right, but that is the RMSE. Leave out the square root.",
    lambda cars, d, seed: np.sqrt(polynomial_mse(_half(cars, seed), _rest(cars, seed), d)),
)
