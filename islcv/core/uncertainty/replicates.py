"""Compute a user's statistic on each resample, and check what it returns."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits
from islcv.core.arguments import whole_number
from islcv.core.messages import listed
from islcv.core.tables.table import Table

Statistic = Callable[[pd.DataFrame], Any]
Take = Callable[[pd.DataFrame, np.ndarray], pd.DataFrame]
ORIGINAL = "the original rows"


def take_rows(frame: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    """Some rows, numbered from 0."""
    rows = frame.take(positions)
    # With repeated labels, a statistic that looks rows up or aligns columns would multiply them.
    rows.index = frame.index.view() if len(rows) == len(frame) else pd.RangeIndex(len(rows))
    return rows


def check(statistic: Statistic, data: pd.DataFrame, repeats: int) -> Table:
    """Refuse what cannot be bootstrapped, before any draw."""
    if not callable(statistic):
        raise ValueError(
            f"The statistic must be a function, not a {type(statistic).__name__}. Write "
            "bootstrap(lambda rows: rows.x.mean(), data), or r.boot(data, function, ...)."
        )
    whole_number("repeats", repeats, 2)
    table = Table(data)
    if table.n < 2:
        raise ValueError("Every resample of one row is the same. The bootstrap needs more rows.")
    return table


def replicate(
    statistic: Statistic,
    table: Table,
    draws: Iterable[np.ndarray],
    repeats: int,
    take: Take = take_rows,
) -> tuple[np.ndarray, np.ndarray, pd.Index | None]:
    """The statistic of the original rows, that of the rows taken by each draw, and its labels."""
    # A deep copy gathers columns of one type into one array, which is then resampled in one step.
    frame = table.frame.reset_index(drop=True).copy()
    first = _evaluate(statistic, take_rows, frame, np.arange(table.n), ORIGINAL)
    labels = first.index if isinstance(first, pd.Series) else None
    estimate = _numbers(first, labels, ORIGINAL)
    if labels is None and np.ndim(first):
        labels = pd.RangeIndex(len(estimate))
    limits.require_room(repeats * len(estimate), "The replicates", "Use fewer repeats.")
    values = np.empty((repeats, len(estimate)))
    tasks = ((statistic, take, frame, rows, f"resample {b}") for b, rows in enumerate(draws))
    for b, value in enumerate(parallel.run(_evaluate, tasks, repeats, label="Resampling")):
        numbers = _numbers(value, labels, f"resample {b}")
        if len(numbers) != len(estimate):
            raise ValueError(
                f"The statistic has length {len(estimate)} for {ORIGINAL}, and {len(numbers)} for "
                f"resample {b}. Make it return the same quantities every time."
            )
        values[b] = numbers
    return estimate, values, labels


def _evaluate(
    statistic: Statistic, take: Take, frame: pd.DataFrame, drawn: np.ndarray, where: str
) -> Any:
    rows = take(frame, drawn)
    try:
        value = statistic(rows)
    except Exception as error:
        raise ValueError(
            f"The statistic failed on {where}, with {type(error).__name__}: {error}. "
            f"{_advice(where)}"
        ) from error
    return pd.Series(value) if isinstance(value, Mapping) else value


def _numbers(value: Any, labels: pd.Index | None, where: str) -> np.ndarray:
    """A statistic's value as finite floats, in the order of the labels."""
    if isinstance(value, pd.Series) and labels is not None and not value.index.equals(labels):
        odd = labels.symmetric_difference(value.index, sort=False)
        if len(odd) or not (labels.is_unique and value.index.is_unique):
            raise ValueError(
                f"The statistic's labels for {where} differ from those for {ORIGINAL}: see "
                f"{listed(odd if len(odd) else labels)}. {_advice(where)}"
            )
        value = value.reindex(labels)
    try:
        numbers = np.array(value.to_numpy() if isinstance(value, pd.Series) else value, ndmin=1)
        usable = numbers.ndim == 1 and numbers.size and numbers.dtype.kind in "biufO"
        numbers = numbers.astype(float) if usable and value is not None else np.empty(0)
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if not numbers.size:
        raise ValueError(
            f"The statistic returned {type(value).__name__} for {where}. It must return one number "
            "or a Series or list of numbers: .params of a regression, say, or .stack() of a table."
        )
    if not np.isfinite(numbers).all():
        raise ValueError(f"The statistic is NaN or infinite for {where}. {_advice(where)}")
    return numbers


def _advice(where: str) -> str:
    if where == ORIGINAL:
        return "Make statistic(data) work first: it takes one DataFrame. Look for missing values."
    return (
        "A resample repeats some rows and lacks about a third of them, so a rare group may vanish "
        "or a column stop varying. Merge rare groups, or make the statistic cope with that."
    )
