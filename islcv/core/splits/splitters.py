"""The course's splitters. Each is a recipe: it prints its settings, and draws rows on demand."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits
from islcv.core.arguments import check_seed, whole_number
from islcv.core.messages import listed, rows
from islcv.core.splits.drawn import Pair, Splits
from islcv.core.tables.columns import is_text
from islcv.core.tables.table import Table


class Splitter(ABC):
    """What the splitters share. They also serve as ``cv=`` in scikit-learn, given a DataFrame."""

    @abstractmethod
    def draw(self, table: Table) -> Splits:
        """Draw every split."""

    def split(self, data: Any, y: Any = None, groups: Any = None) -> Iterator[Pair]:
        """Yield the ``(train, test)`` row positions of each split."""
        return iter(self.draw(self._table(data, y, groups)))

    def get_n_splits(self, data: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits. Only `loo` needs to see the data."""
        if not isinstance(self, loo):
            return getattr(self, "k", 1) * getattr(self, "repeats", 1)
        if data is None:
            raise ValueError("The number of splits depends on the rows: get_n_splits(data).")
        return len(self.draw(self._table(data, y, groups)))

    def _table(self, data: Any, y: Any, groups: Any) -> Table:
        """scikit-learn's arguments as a table. It keeps the response and the groups apart."""
        if isinstance(data, Integral):
            raise ValueError(f"split() takes the data, not a number of rows. Try range({data}).")
        if not isinstance(data, pd.DataFrame):
            data = pd.DataFrame(index=range(data.shape[0] if hasattr(data, "shape") else len(data)))
        if groups is not None:
            if (name := getattr(self, "groups", None)) is None:
                raise ValueError("Name the column of groups instead: kfold(groups='column').")
            data = data.assign(**{str(name): np.asarray(groups)})
        if isinstance(y, pd.Series) and y.name not in data.columns:
            data = data.assign(**{str(y.name): y.array})
        return Table(data)


def _require_room(repeats: int, n: int) -> None:
    limits.require_room(repeats * n, f"{repeats:,} repeats of {rows(n)}", "Use fewer repeats.")


def _strata(table: Table, column: str) -> np.ndarray:
    codes, levels = table.labels(column).sorted()
    if len(levels) > table.n / 2:
        raise ValueError(
            f"stratify={column!r} has {len(levels):,} different values in {rows(table.n)}. "
            f"Stratify on a column of classes. {_by_bands(column)}"
        )
    return codes


def _by_bands(column: str | None) -> str:
    """How to stratify on measurements, without making the response's bands a predictor."""
    banded = f"data.assign(band=pd.qcut(data[{column!r}], 4))"
    return f"For measurements, pass splits=list(islcv.kfold(stratify='band').split({banded}))."


def _groups(table: Table, column: str) -> np.ndarray:
    """Each row's group, numbered from 0 in sorted order."""
    codes, levels = table.labels(column).sorted()
    if len(levels) < 2:
        raise ValueError(f"groups={column!r} has one value, so no group can be held out.")
    return codes


@dataclass(frozen=True)
class holdout(Splitter):
    """Hold out a random part of the rows: the validation set approach.

    The rows are those of scikit-learn's ``train_test_split(random_state=seed)``, or with groups
    those of its ``GroupShuffleSplit``.

    Parameters
    ----------
    test_size : float or int
        The share of the rows to hold out, or their number.
    seed : int or None
        The same seed gives the same split.
    repeats : int
        How many such splits to draw.
    stratify : str, optional
        A column whose classes keep their shares on both sides.
    groups : str, optional
        A column whose equal values stay on one side. ``test_size`` then counts groups, not rows.

    Examples
    --------
    >>> [(len(train), len(test)) for train, test in holdout(0.2).split(range(10))]
    [(8, 2)]
    """

    test_size: float = 0.5
    _: KW_ONLY
    seed: int | None = 0
    repeats: int = 1
    stratify: str | None = None
    groups: str | None = None

    def __post_init__(self) -> None:
        size = self.test_size
        is_share = isinstance(size, Real) and 0 < size < 1
        if not (is_share or (isinstance(size, Integral) and size >= 1)):
            raise ValueError(
                f"test_size={size!r} leaves the test set or the training set empty. Give a share "
                "between 0 and 1, such as 0.2, or a whole number of rows."
            )
        whole_number("repeats", self.repeats, 1)
        check_seed(self.seed)

    def draw(self, table: Table) -> Splits:
        _require_room(self.repeats, table.n)
        classes = None if self.stratify is None else _strata(table, self.stratify)
        if self.groups is not None:
            return self._whole_groups(_groups(table, self.groups), classes)
        shuffled, size = self._shuffled(table.n, classes)
        tests, bounds = shuffled[:, :size].astype(np.intp), np.arange(self.repeats + 1) * size
        return Splits(table.n, tests.ravel(), bounds, self.repeats, list(shuffled[:, size:]))

    def _shuffled(self, count: int, classes: np.ndarray | None) -> tuple[np.ndarray, int]:
        """An order of the rows or groups for each repeat, and how many of the first to hold out."""
        size = math.ceil(self.test_size * count) if self.test_size < 1 else int(self.test_size)
        if size >= count:
            raise ValueError(
                f"test_size={self.test_size} holds out all {count:,} {self._units}, leaving none "
                "to train on. Use a smaller test_size."
            )
        if classes is not None:
            return self._stratified(classes, size), size
        rng = np.random.RandomState(self.seed)
        orders = np.empty((self.repeats, count), dtype=np.int32)  # Half the default, so in cache.
        for order in orders:
            order[:] = np.arange(count, dtype=np.int32)
            rng.shuffle(order)
        return orders, size

    @property
    def _units(self) -> str:
        return "rows" if self.groups is None else "groups"

    def _whole_groups(self, groups: np.ndarray, classes: np.ndarray | None) -> Splits:
        _, first_rows = np.unique(groups, return_index=True)
        if classes is not None and (classes != classes[first_rows][groups]).any():
            raise ValueError(
                f"A holdout can stratify groups only if each has one {self.stratify}. Use "
                f"kfold(groups={self.groups!r}, stratify={self.stratify!r}), which balances rows."
            )
        orders, size = self._shuffled(
            len(first_rows), None if classes is None else classes[first_rows]
        )
        tests = [np.flatnonzero(np.isin(groups, order[:size])) for order in orders]
        bounds = np.cumsum([0, *map(len, tests)])
        return Splits(len(groups), np.concatenate(tests), bounds, self.repeats, groups=self.groups)

    def _stratified(self, classes: np.ndarray, size: int) -> np.ndarray:
        from sklearn.model_selection import StratifiedShuffleSplit

        counts = np.bincount(classes)
        if counts.min() < 2 or min(size, len(classes) - size) < len(counts):
            raise ValueError(
                f"stratify={self.stratify!r} cannot put each of its {len(counts)} classes on both "
                f"sides: the rarest has {counts.min()} of {len(classes)} {self._units}, and {size} "
                f"are held out. Merge rare classes, or change test_size. {_by_bands(self.stratify)}"
            )
        splitter = StratifiedShuffleSplit(self.repeats, test_size=size, random_state=self.seed)
        return np.array(
            [np.append(test, train) for train, test in splitter.split(classes, classes)]
        )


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
        _require_room(self.repeats, n)
        rng = np.random.RandomState(self.seed)
        folds = np.empty((self.repeats, n), dtype=np.min_scalar_type(k))
        if self.stratify is None and self.groups is None:
            in_order = np.repeat(np.arange(k, dtype=folds.dtype), n // k + (np.arange(k) < n % k))
            for labels in folds:
                order = np.arange(n, dtype=np.int32)  # Half the size of the default, so in cache.
                rng.shuffle(order)
                labels[order] = in_order
        else:
            self._constrained(table, rng, folds)
        return Splits.of_folds(folds, self.groups)

    def _constrained(self, table: Table, rng: np.random.RandomState, folds: np.ndarray) -> None:
        classes = None if self.stratify is None else _strata(table, self.stratify)
        groups = None if self.groups is None else _groups(table, self.groups)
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

    def draw(self, table: Table) -> Splits:
        if self.groups is not None:
            return Splits.of_folds(_groups(table, self.groups)[None], self.groups)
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
        _require_room(self.k, table.n)
        try:
            periods = list(TimeSeriesSplit(self.k, gap=self.gap).split(times))
        except ValueError:
            raise ValueError(
                f"{len(times)} distinct times are too few for k={self.k} with gap={self.gap}. "
                "Use a smaller k or gap."
            ) from None
        trains = [np.flatnonzero(ranks <= past[-1]) for past, _ in periods]
        tests = [np.flatnonzero(np.isin(ranks, future)) for _, future in periods]
        bounds = np.cumsum([0, *map(len, tests)])
        held_out = np.concatenate(tests)
        return Splits(
            table.n, held_out, bounds, 1, trains, trains_on_the_rest=False, time=self.time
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


def three_way(
    data: pd.DataFrame,
    shares: tuple[float, float, float] = (0.6, 0.2, 0.2),
    *,
    seed: int | None = 0,
    stratify: str | None = None,
    groups: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Divide a table at random into training, validation and test rows.

    Parameters
    ----------
    data : DataFrame
    shares : three floats that add up to 1
    seed, stratify, groups
        As for `holdout`.

    Examples
    --------
    >>> [len(part) for part in three_way(pd.DataFrame({"x": range(50)}))]
    [30, 10, 10]
    """
    if np.shape(shares) != (3,) or min(shares) <= 0 or not math.isclose(sum(shares), 1):
        raise ValueError(f"shares={shares!r} must be three positive shares that add up to 1.")
    table, parts = Table(data), []
    n = table.n if groups is None else len(table.labels(groups).levels)
    for share in (shares[2], shares[1]):
        splitter = holdout(max(1, round(share * n)), seed=seed, stratify=stratify, groups=groups)
        rest, part = next(splitter.split(data))
        parts.append(data.iloc[part])
        data = data.iloc[rest]
    return data, parts[1], parts[0]
