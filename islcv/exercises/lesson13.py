"""Lesson 13's exercises: a foreign file, a baseline, and a fold label among the predictors."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import islcv
from islcv.exercises import exercise


def _rows(n: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, n))
    return pd.DataFrame({"a": a, "b": b, "y": 5 + a + b / 2 + rng.normal(size=n)})


# A tweak


def _files() -> Iterator[tuple[Any, ...]]:
    for seed in range(2):
        rng = np.random.default_rng(seed)
        weights, litres = rng.integers(800, 2200, 12), rng.uniform(4, 15, 12)
        lines = [f"{w:,};{x:.1f}" for w, x in zip(weights, litres, strict=True)]
        lines[3 + seed] = "1,250;k.A."
        text = "\n".join(lines).translate(str.maketrans(",.", ".,")).replace("k,A,", "k.A.")
        yield (io.StringIO(f"weight;litres\n{text}\n"),)


@exercise(
    _files,
    hint="`pd.read_csv` has the options `decimal`, `thousands` and `na_values`.",
    essence=lambda table, file: table.astype(object).where(table.notna(), np.nan),
)
def read_cars(file: io.StringIO) -> pd.DataFrame:
    return pd.read_csv(file, sep=";", decimal=",", thousands=".", na_values="k.A.")


read_cars.starter(lambda file: pd.read_csv(file, sep=";"))
read_cars.mistake(
    "The weights are text. In this file the point in 1.250 separates thousands.",
    lambda file: pd.read_csv(file, sep=";", decimal=",", na_values="k.A."),
)
read_cars.mistake(
    "The litres are still text, because of one cell. Tell pandas what marks a missing value.",
    lambda file: pd.read_csv(file, sep=";", decimal=",", thousands="."),
)
read_cars.mistake(
    "The decimal mark is right. Now tell pandas about the point in 1.250, and about `k.A.`.",
    lambda file: pd.read_csv(file, sep=";", decimal=","),
)
read_cars.mistake(
    "The numbers are right, but a car has gone. Keep its row, with the missing value.",
    lambda file: pd.read_csv(file, sep=";", decimal=",", thousands=".", na_values="k.A.").dropna(),
)
read_cars.mistake(
    "Now 7,5 litres has become 75, and 1.250 kg is 1.25. The comma is the decimal mark.",
    lambda file: pd.read_csv(file, sep=";", thousands=",", na_values="k.A."),
)
read_cars.mistake(
    "The missing value is right, but the litres are text and 1.250 kg has become 1.25.",
    lambda file: pd.read_csv(file, sep=";", na_values="k.A."),
)


# A function to write


def _problems() -> Iterator[tuple[Any, ...]]:
    for seed, formula in enumerate(["y ~ a", "y ~ a + b", "y ~ b"]):
        yield formula, _rows(40, seed), islcv.kfold(4, seed=seed + 1)


@exercise(
    _problems,
    hint="The baseline's formula is `y ~ 1`. One model's CV MSE, as a number, is `.error.item()`.",
)
def skill(formula: str, data: pd.DataFrame, splits: Any) -> float:
    cv = islcv.cross_validate({"baseline": "y ~ 1", "model": formula}, data, splits)
    return 1 - cv.error["model"] / cv.error["baseline"]


def _ratio(formula: str, data: pd.DataFrame, splits: Any, kind: str = "error") -> float:
    baseline, model = getattr(islcv.cross_validate(["y ~ 1", formula], data, splits), kind)
    return model / baseline


skill.mistake("That is the share of the error that remains. Take it from 1.", _ratio)
skill.mistake(
    "That is a percentage. Return a share, on which 1 is perfect.",
    lambda formula, data, splits: 100 * (1 - _ratio(formula, data, splits)),
)
skill.mistake(
    "That is the error removed. Divide it by the baseline's error to make it a share.",
    lambda f, data, splits: np.diff(islcv.cross_validate([f, "y ~ 1"], data, splits).error),
)
skill.mistake(
    "That is the training R². Both errors should be held-out errors.",
    lambda formula, data, splits: 1 - _ratio(formula, data, splits, "training_error"),
)
skill.mistake(
    "Your baseline is the variance of y, whose mean has seen every row. Cross-validate `y ~ 1`.",
    lambda f, data, splits: 1 - islcv.cross_validate(f, data, splits).error / data.y.var(),
)
skill.mistake(
    "Your baseline is the training error of the mean. Cross-validate `y ~ 1`.",
    lambda f, data, splits: 1 - islcv.cross_validate(f, data, splits).error / np.var(data.y),
)
skill.mistake(
    "That is the share of the RMSE. The task asks for the MSE.",
    lambda formula, data, splits: 1 - np.sqrt(_ratio(formula, data, splits)),
)
skill.mistake(
    "The fraction is upside down. Divide by the baseline's error.",
    lambda formula, data, splits: 1 - 1 / _ratio(formula, data, splits),
)
skill.mistake(
    "Those are the default folds. Pass `splits` on.",
    lambda formula, data, splits: 1 - _ratio(formula, data, islcv.kfold()),
)


# A bug to find


def _labelled() -> Iterator[tuple[Any, ...]]:
    for seed in (3, 4):
        yield (_rows(30, seed).assign(fold=np.arange(30) % 5),)


@exercise(_labelled, hint="Print `predictors`. Would a new row have every one of them?")
def held_out_mae(data: pd.DataFrame) -> np.floating:
    predictors = data.columns.drop(["y", "fold"])
    residuals = []
    for fold in data.fold.unique():
        train, test = data[data.fold != fold], data[data.fold == fold]
        model = LinearRegression().fit(train[predictors], train.y)
        residuals.extend(test.y - model.predict(test[predictors]))
    return np.mean(np.abs(residuals))


def _mae(formula: str, data: pd.DataFrame, kind: str = "error") -> pd.Series:
    splits = [(data.fold != fold, data.fold == fold) for fold in data.fold.unique()]
    return getattr(islcv.cross_validate(formula, data, splits, loss="mae"), kind)


held_out_mae.starter(lambda data: _mae("y ~ a + b + fold", data))
held_out_mae.mistake(
    "No error at all: the response is now among the predictors. Drop both `y` and `fold`.",
    lambda data: 0.0,
)
held_out_mae.mistake(
    "The predictors are right, but the model is fitted to every row. Fit it to `train`.",
    lambda data: _mae("y ~ a + b", data, "training_error"),
)
