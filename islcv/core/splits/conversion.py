"""Accept any kind of splits: ours, scikit-learn's, or plain pairs of row positions."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from islcv.core import limits
from islcv.core.messages import rows
from islcv.core.splits.drawn import Splits
from islcv.core.splits.folds import kfold, loo
from islcv.core.splits.splitter import Splitter
from islcv.core.tables.columns import is_numeric
from islcv.core.tables.table import Table


def as_splitter(splits: Any) -> Any:
    """One of our splitters in place of a number of folds, or of scikit-learn's leave-one-out."""
    if isinstance(splits, Integral):
        return kfold(splits)  # type: ignore[arg-type]
    kind = type(splits)
    # It would build n arrays of n positions.
    return loo() if kind.__name__ == "LeaveOneOut" and "sklearn" in kind.__module__ else splits


def set_aside(splitters: Iterable[Any], table: Table) -> dict[str, str]:
    """The columns that are there for the splits, and so are not among "all the other columns".

    A group's name says nothing about a new group. A time does say something about a later one, so
    a number stays a predictor; but a date is nothing that a model can compute with.
    """
    found = {}
    for splitter in splitters:
        if isinstance(splitter, Splitter | Splits):
            groups, time = getattr(splitter, "groups", None), getattr(splitter, "time", None)
            if groups is not None:
                found[str(groups)] = "groups"
            if time is not None and str(time) in table.names and not is_numeric(table.series(time)):
                found[str(time)] = "time"
    return found


def draw(splits: Any, data: pd.DataFrame | Table, target: Any = None) -> Splits:
    """Draw splits once, so that every model sees the same ones.

    ``target`` is the response, as a column's name or its values, for splitters that need it.
    """
    table = data if isinstance(data, Table) else Table(data)
    if isinstance(splits, Splits) and splits.n == table.n:
        return splits
    splits = as_splitter(splits)
    if isinstance(splits, Splitter):
        return splits.draw(table)
    if isinstance(splits, type | str) or not (hasattr(splits, "split") or np.iterable(splits)):
        raise ValueError(
            f"splits={splits!r} does not say how to split. Use a number of folds, islcv.loo(), "
            "islcv.holdout(), a scikit-learn splitter, or a list of (train, test) row positions."
        )
    if not hasattr(splits, "split"):
        return _of_pairs(splits, table.n)
    response = table.labels(target).sorted().codes if isinstance(target, str) else target
    try:
        return _of_pairs(splits.split(table.frame, response), table.n)
    except (TypeError, ValueError) as error:
        if "'groups'" not in str(error):
            raise
        raise ValueError(
            f"{type(splits).__name__} needs to be told the groups. Give groups='column' to "
            "islcv.kfold, islcv.loo or islcv.holdout; or pass splitter.split(data, "
            "groups=data['column']), and drop that column from the data."
        ) from error


def _of_pairs(pairs: Iterable[Any], n: int) -> Splits:
    tests, trains = [], list[np.ndarray | None]()
    the_rest, stored = True, 0
    for number, pair in enumerate(pairs):
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise ValueError("Each split is a pair of row positions: pass [(train, test), ...].")
        train = _positions(pair[0], n, f"The training set of split {number}")
        test = _positions(pair[1], n, f"The test set of split {number}")
        in_test = np.zeros(n, dtype=bool)
        in_test[test] = True
        if shared := in_test[train].sum():
            raise ValueError(
                f"The training and test sets of split {number} overlap in {rows(shared)}, so the "
                "model would be tested on rows that it has seen. Put each row on one side only."
            )
        rest = np.flatnonzero(~in_test)
        in_order = np.array_equal(train, rest)
        the_rest &= len(rest) + len(test) == n and (
            in_order or np.array_equal(np.sort(train), rest)
        )
        tests.append(test)
        trains.append(None if in_order else train)  # Some estimators mind the order of the rows.
        stored += len(test) + (0 if in_order else len(train))
        limits.require_room(stored, "These splits", "Use fewer of them.")
    if not tests:
        raise ValueError(
            "There are no splits. A generator can be used only once: keep it with list(...)."
        )
    about = getattr(pair, "about", {})
    if about.get("groups") is not None and len(about["group_codes"]) != n:
        raise ValueError("These splits were drawn for another table. Pass the splitter itself.")
    about = about | {"trains": trains, "trains_on_the_rest": the_rest}
    return Splits.of_tests(n, tests, repeats=_repeats(tests, n), **about)


def _positions(given: Any, n: int, name: str) -> np.ndarray:
    positions = np.array(given)
    if positions.dtype == bool and positions.shape == (n,):
        positions = np.flatnonzero(positions)
    if positions.size == 0:
        raise ValueError(f"{name} is empty. Each side of a split needs at least one row.")
    valid = positions.ndim == 1 and positions.dtype.kind in "iu"
    if not valid or positions.min() < 0 or positions.max() >= n:
        raise ValueError(
            f"{name} must list row positions from 0 to {n - 1}, not index labels or the rows "
            "themselves. np.flatnonzero(condition) gives positions."
        )
    return positions.astype(np.intp, copy=False)


def _repeats(tests: list[np.ndarray], n: int) -> int:
    """A repeat ends where a row is held out again. With no such pattern, each split is one."""
    starts, last_repeat = [0], np.zeros(n, dtype=int)
    for number, test in enumerate(tests):
        if (last_repeat[test] == len(starts)).any():
            starts.append(number)
        last_repeat[test] = len(starts)
    regular = len(set(np.diff([*starts, len(tests)]))) == 1
    return len(starts) if regular else len(tests)
