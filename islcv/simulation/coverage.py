"""Naive and nested intervals on many data sets, where each fit's true error is known."""

from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

import islcv

ROWS = 100
METHODS = {"naive": (islcv.naive_interval, 1), "nested": (islcv.nested_interval, 10)}


class Study(NamedTuple):
    """The true error of one data set's fit, and each method's estimate and standard error."""

    truth: float
    naive: float
    naive_se: float
    nested: float
    nested_se: float


@cache  # A widget that is made again need not wait again.
def _study(seed: int, p: int) -> Study:
    rng = np.random.default_rng(seed)
    x = np.column_stack([np.ones(ROWS), rng.normal(size=(ROWS, p))])
    y = x.sum(axis=1) + rng.normal(size=ROWS)
    data = pd.DataFrame(np.column_stack([y, x[:, 1:]]), columns=["y", *(f"x{j}" for j in range(p))])
    numbers = [1 + np.sum((np.linalg.lstsq(x, y)[0] - 1) ** 2)]
    for interval, repeats in METHODS.values():
        estimate, _, high = interval("y ~ .", data, islcv.kfold(10, repeats=repeats), level=0.9)
        numbers += [estimate, (high - estimate) / NormalDist().inv_cdf(0.95)]
    return Study(*numbers)


def studies(count: int, p: int) -> pd.DataFrame:
    """Both intervals on ``count`` data sets of 100 rows and ``p`` predictors, one row for each."""
    return pd.DataFrame([_study(seed, p) for seed in range(count)])


def average_error(p: int) -> float:
    """The true error of least squares on normal predictors, averaged over all training sets."""
    return (1 + 1 / ROWS) * (ROWS - 2) / (ROWS - p - 2)
