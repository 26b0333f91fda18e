"""Splitters that hold out one part of the rows after another."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core.arguments import check_seed, whole_number
from islcv.core.messages import listed, rows
from islcv.core.splits.drawn import Pair, Splits
from islcv.core.splits.splitter import Splitter, groups_of, require_room, strata_of
from islcv.core.tables.columns import is_text
from islcv.core.tables.table import Table


@dataclass(frozen=True)
class kfold(Splitter):
    """Shuffle the rows into ``k`` folds, and hold out each in turn.

    The folds are those of scikit-learn's ``KFold(k, shuffle=True, random_state=seed)``, or of its
    repeated, stratified or grouped relatives.

    Parameters
    ----------
    k : int
        The number of folds.
    seed : int or None
        The same seed gives the same folds.
    repeats : int
        How many times to reshuffle and start again.
    stratify : str, optional
        A column whose classes keep their shares in every fold.
    groups : str, optional
        A column whose equal values stay together in one fold.

    Examples
    --------
    >>> [test.tolist() for train, test in kfold(3).split(range(7))]
    [[1, 2, 6], [0, 3], [4, 5]]
    """

    k: int = 10
    _: KW_ONLY
    seed: int | None = 0
    repeats: int = 1
    stratify: str | None = None
    groups: str | None = None

    def __post_init__(self) -> None:
        whole_number("k", self.k, 2)
        whole_number("repeats", self.repeats, 1)
        check_seed(self.seed)

    def draw(self, table: Table) -> Splits:
        n, k = table.n, self.k
        if k > n:
            raise ValueError(f"k={k} is more folds than the {rows(n)}. Use a smaller k, or loo().")
        require_room(self.repeats, n)
        rng = np.random.RandomState(self.seed)
        folds = np.empty((self.repeats, n), dtype=np.min_scalar_type(k))
        classes, groups = strata_of(table, self.stratify), groups_of(table, self.groups)
        if classes is None and groups is None:
            in_order = np.repeat(np.arange(k, dtype=folds.dtype), n // k + (np.arange(k) < n % k))
            for labels in folds:
                order = np.arange(n, dtype=np.int32)  # Half the size of the default, so in cache.
                rng.shuffle(order)
                labels[order] = in_order
        else:
            self._constrained(folds, classes, groups, rng)
        return Splits.of_folds(folds, groups=self.groups, group_codes=groups)

    def _constrained(self, folds: np.ndarray, classes: Any, groups: Any, rng: Any) -> None:
        if groups is not None and groups.max() + 1 < self.k:
            raise ValueError(
                f"k={self.k} is more folds than the {groups.max() + 1} groups in {self.groups!r}. "
                f"Use a smaller k, or loo(groups={self.groups!r})."
            )
        if classes is not None and np.bincount(classes).max() < self.k:
            raise ValueError(
                f"Every class of {self.stratify!r} has fewer rows than k={self.k}. Use a smaller k."
            )
        # It warns of a class with fewer rows than folds, which is spread as evenly as it can be.
        with parallel.recording():
            for labels in folds:
                for fold, (_, test) in enumerate(self._one_repeat(labels, classes, groups, rng)):
                    if len(test) == 0:
                        raise ValueError(f"The groups do not fill k={self.k} folds. Use fewer.")
                    labels[test] = fold

    def _one_repeat(self, x: Any, classes: Any, groups: Any, rng: Any) -> Iterator[Pair]:
        from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

        if classes is None or groups is None:
            kind = GroupKFold if classes is None else StratifiedKFold
            return kind(self.k, shuffle=True, random_state=rng).split(x, classes, groups)
        # Before version 1.8, its own shuffle parts the groups from their counts of each class.
        shuffled = np.argsort(rng.permutation(groups.max() + 1))[groups]
        return StratifiedGroupKFold(self.k).split(x, classes, shuffled)


@dataclass(frozen=True)
class loo(Splitter):
    """Leave one out: hold out each row in turn.

    Parameters
    ----------
    groups : str, optional
        A column whose equal values are held out together, as by ``LeaveOneGroupOut``.

    Examples
    --------
    >>> [(train.tolist(), test.tolist()) for train, test in loo().split(range(3))]
    [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]
    """

    _: KW_ONLY
    groups: str | None = None

    def __repr__(self) -> str:
        return "loo()" if self.groups is None else f"loo(groups={self.groups!r})"

    def get_n_splits(self, data: Any = None, y: Any = None, groups: Any = None) -> int:
        if data is None:
            raise ValueError("The number of splits depends on the rows: get_n_splits(data).")
        return len(self.draw(self._table(data, y, groups)))

    def draw(self, table: Table) -> Splits:
        if (groups := groups_of(table, self.groups)) is not None:
            return Splits.of_folds(groups[None], groups=self.groups, group_codes=groups)
        if table.n < 2:
            raise ValueError("Leaving out the only row leaves none to train on. Use more rows.")
        positions = np.arange(table.n + 1)
        return Splits(table.n, positions[:-1], positions)


@dataclass(frozen=True)
class rolling(Splitter):
    """Train on the past and test on what comes next, moving the origin forward ``k`` times.

    This is scikit-learn's ``TimeSeriesSplit`` over the distinct times, so rows with the same time
    are never on both sides.

    Parameters
    ----------
    k : int
        The number of splits.
    time : str, optional
        A column of numbers or dates. Without it, the rows are taken to be in time order.
    gap : int
        How many distinct times to skip between the training rows and the test rows.

    Examples
    --------
    >>> [(train.tolist(), test.tolist()) for train, test in rolling(2, gap=1).split(range(6))]
    [([0], [2, 3]), ([0, 1, 2], [4, 5])]
    """

    k: int = 5
    _: KW_ONLY
    time: str | None = None
    gap: int = 0

    def __post_init__(self) -> None:
        whole_number("k", self.k, 2)
        whole_number("gap", self.gap, 0)

    def draw(self, table: Table) -> Splits:
        from sklearn.model_selection import TimeSeriesSplit

        ranks = np.arange(table.n) if self.time is None else self._ranks(table, self.time)
        times = np.arange(ranks.max() + 1)
        require_room(self.k, table.n)
        try:
            periods = list(TimeSeriesSplit(self.k, gap=self.gap).split(times))
        except ValueError:
            raise ValueError(
                f"{len(times)} distinct times are too few for k={self.k} with gap={self.gap}. "
                "Use a smaller k or gap."
            ) from None
        trains = [np.flatnonzero(ranks <= past[-1]) for past, _ in periods]
        tests = [np.flatnonzero(np.isin(ranks, future)) for _, future in periods]
        return Splits.of_tests(
            table.n, tests, trains=trains, trains_on_the_rest=False, time=self.time
        )

    @staticmethod
    def _ranks(table: Table, time: str) -> np.ndarray:
        column = table.series(time)
        codes, levels = table.labels(time).sorted()
        if getattr(column.dtype, "ordered", False):
            return np.unique(column.cat.codes, return_inverse=True)[1]
        if is_text(pd.Series(levels)):
            raise ValueError(
                f"time={time!r} holds text such as {listed(levels)}, which sorts by letter and not "
                f"by date. Convert it with pd.to_datetime(data[{time!r}], format=...)."
            )
        return codes
