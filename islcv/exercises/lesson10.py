"""Lesson 10's exercises: misspelt groups, a rolling origin, and a table out of order."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import neighbors
from sklearn.model_selection import GroupKFold, cross_val_score

import islcv
from islcv.exercises import exercise


def _cv_error(formula: str, data: pd.DataFrame, splits: Any) -> float:
    return islcv.cross_validate(formula, data, splits).error.item()


# A bug to find, in scikit-learn


def _typed_names() -> Iterator[tuple[Any, ...]]:
    # Prime counts: `GroupKFold` deals groups in turn, and could reunite two spellings by accident.
    for count in (151, 241):
        rng = np.random.default_rng(count)
        patient = np.repeat(np.arange(count), 4)
        abc = rng.normal(size=(count, 3))[patient] + rng.normal(0, 0.01, (len(patient), 3))
        y = rng.normal(0, count / 30, count)[patient] + rng.normal(0, 0.5, len(patient))
        forms = ["Name{}", "name{}", "Name{} ", "name{} "]
        names = [form.format(number) for number in range(count) for form in forms]
        visits = pd.DataFrame(abc, columns=[*"abc"]).assign(y=y, patient=names)
        yield (visits.sample(frac=1, random_state=0, ignore_index=True),)


def _share_of_the_truth(mse: Any, visits: pd.DataFrame) -> int:
    """The band that an MSE is in, on any folds. A new patient's is twice the variance of y."""
    return int(np.digitize(np.asarray(mse).item() / (2 * visits.y.var()), [0, 0.05, 0.65, 1.4]))


@exercise(
    _typed_names,
    hint='To `GroupKFold`, `"Bo"` and `"bo "` are two patients. See the `.str` methods of pandas.',
    essence=_share_of_the_truth,
)
def stranger_mse(visits: pd.DataFrame) -> float:
    X, model = visits[["a", "b", "c"]], neighbors.KNeighborsRegressor(1)
    folds, mse = GroupKFold(5), "neg_mean_squared_error"
    names = visits.patient.str.strip().str.lower()
    return -cross_val_score(model, X, visits.y, groups=names, cv=folds, scoring=mse).mean()


def _grouped_by(names: pd.Series, visits: pd.DataFrame) -> float:
    return stranger_mse.solution(visits.assign(patient=pd.factorize(names)[0].astype(str)))


stranger_mse.starter(lambda visits: _grouped_by(visits.patient, visits))
stranger_mse.mistake(
    "Some patients are still on both sides. The names differ in capitals, and also in spaces.",
    lambda visits: _grouped_by(visits.patient.str.lower(), visits),
)
stranger_mse.mistake(
    "That is the score, which is minus the MSE. Keep the minus sign.",
    lambda visits: -stranger_mse.solution(visits),
)


# A function to write


def _calendars() -> Iterator[tuple[Any, ...]]:
    for year, gap in [(2016, 0), (2015, 1), (2017, 3)]:
        yield np.random.default_rng(year).integers(2010, 2020, 60), year, gap


def _rows(split: Any, years: np.ndarray, *_: Any) -> list[list[int]]:
    """The rows on each side, whether they come as positions in any order or as a mask."""
    return [sorted(np.arange(len(years))[np.asarray(side)]) for side in split]


@exercise(
    _calendars,
    hint="With `gap=0` the training rows are those with `years < year`. "
    "`np.flatnonzero(condition)` gives the positions where a condition holds.",
    essence=_rows,
)
def one_origin(years: np.ndarray, year: int, gap: int) -> tuple[np.ndarray, np.ndarray]:
    train = np.flatnonzero(years < year - gap)
    test = np.flatnonzero(years == year)
    return train, test


one_origin.mistake(
    "You ignore the gap. Leave out the `gap` years just before `year`.",
    lambda years, year, gap: (years < year, years == year),
)
one_origin.mistake(
    "The gap is one year short, so with `gap=0` the test year itself is trained on.",
    lambda years, year, gap: (years <= year - gap, years == year),
)
one_origin.mistake(
    "The gap is one year too long. With `gap=0`, the year just before `year` is trained on.",
    lambda years, year, gap: (years < year - gap - 1, years == year),
)
one_origin.mistake(
    "Those are the right rows, the wrong way round. Return `train` first.",
    lambda years, year, gap: (years == year, years < year - gap),
)
one_origin.mistake(
    "Those positions are in the sorted years. Give positions in `years` as it is.",
    lambda years, year, gap: one_origin.solution(np.sort(years), year, gap),
)
one_origin.mistake(
    "You test on later years too. Test on `year` alone.",
    lambda years, year, gap: (years < year - gap, years >= year),
)
one_origin.mistake(
    "You train on years after the test year. A forecast has only the past.",
    lambda years, year, gap: (abs(years - year) > gap, years == year),
)


# Another bug to find


def _ledgers() -> Iterator[tuple[Any, ...]]:
    # With five shops, even the first split in the table's order trains on one shop's every month.
    # With fewer it would stop short, and be a real forecast by accident.
    shops = [*"ABCDE"]
    for months in (20, 30):
        month = np.tile(np.arange(months), len(shops))
        sales = 50 * 1.08**month + np.random.default_rng(months).normal(0, 3, len(month))
        yield (pd.DataFrame({"shop": np.repeat(shops, months), "month": month, "sales": sales}),)


@exercise(_ledgers, hint="How does `rolling` know which rows came first? See `time=`.")
def forecast_mse(ledger: pd.DataFrame) -> float:
    splits = islcv.rolling(4, time="month")
    return islcv.cross_validate("sales ~ month", ledger, splits).error.item()


forecast_mse.starter(lambda ledger: _cv_error("sales ~ month", ledger, islcv.rolling(4)))
forecast_mse.mistake(
    "Whole months are held out now, but later months still train the model. Keep `rolling`.",
    lambda ledger: _cv_error("sales ~ month", ledger, islcv.kfold(4, groups="month")),
)
forecast_mse.mistake(
    "Shuffled folds train on the future too. Keep `rolling`, and tell it about time.",
    lambda ledger: _cv_error("sales ~ month", ledger, islcv.kfold(4)),
)
