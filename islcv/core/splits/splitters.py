"""The course's splitters. Each is a recipe: it prints its settings, and draws rows on demand."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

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
        if groups is not None:
            raise ValueError("Name the column of groups instead: kfold(groups='column').")
        return iter(self.draw(Table(data if isinstance(data, pd.DataFrame) else _blank(data))))

    def get_n_splits(self, data: Any, y: Any = None, groups: Any = None) -> int:
        """The number of splits."""
        return sum(1 for _ in self.split(data, y, groups))


def _blank(data: Any) -> pd.DataFrame:
    if isinstance(data, Integral):
        raise ValueError(f"split() takes the data, not a number of rows. Try range({data}).")
    return pd.DataFrame(index=range(len(data)))


def _require_room(repeats: int, n: int) -> None:
    limits.require_room(repeats * n, f"{repeats:,} repeats of {rows(n)}", "Use fewer repeats.")


def _strata(table: Table, column: str) -> np.ndarray:
    codes, levels = table.labels(column).sorted()
    if len(levels) > table.n / 2:
        raise ValueError(
            f"stratify={column!r} has {len(levels):,} different values in {rows(table.n)}. "
            f"Stratify on a column of classes, or make some with pd.qcut(data[{column!r}], 4)."
        )
    return codes


@dataclass(frozen=True)
class holdout(Splitter):
    """Hold out a random part of the rows: the validation set approach.

    The rows are those of scikit-learn's ``train_test_split(random_state=seed)``.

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
        n = table.n
        size = math.ceil(self.test_size * n) if self.test_size < 1 else int(self.test_size)
        if size >= n:
            raise ValueError(
                f"test_size={self.test_size} holds out all {rows(n)}, leaving none to train on. "
                "Use a smaller test_size."
            )
        _require_room(self.repeats, n)
        if self.stratify is None:
            rng = np.random.RandomState(self.seed)
            shuffled = np.array([rng.permutation(n) for _ in range(self.repeats)])
        else:
            shuffled = self._stratified(_strata(table, self.stratify), size)
        bounds = np.arange(self.repeats + 1) * size
        return Splits(n, shuffled[:, :size].ravel(), bounds, self.repeats, list(shuffled[:, size:]))

    def _stratified(self, classes: np.ndarray, size: int) -> np.ndarray:
        from sklearn.model_selection import StratifiedShuffleSplit

        counts = np.bincount(classes)
        if counts.min() < 2 or min(size, len(classes) - size) < len(counts):
            raise ValueError(
                f"stratify={self.stratify!r} cannot put each of its {len(counts)} classes on both "
                f"sides: the rarest has {rows(counts.min())}, and {size} of {len(classes)} rows "
                "are held out. Merge rare classes, or change test_size."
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
        return Splits.of_folds(folds)

    def _constrained(self, table: Table, rng: np.random.RandomState, folds: np.ndarray) -> None:
        from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

        classes = None if self.stratify is None else _strata(table, self.stratify)
        groups = None if self.groups is None else table.labels(self.groups).sorted().codes
        if groups is not None and groups.max() + 1 < self.k:
            raise ValueError(
                f"k={self.k} is more folds than the {groups.max() + 1} groups in {self.groups!r}. "
                "Use a smaller k."
            )
        if classes is not None and np.bincount(classes).max() < self.k:
            raise ValueError(
                f"Every class of {self.stratify!r} has fewer rows than k={self.k}. Use a smaller k."
            )
        grouped = GroupKFold if classes is None else StratifiedGroupKFold
        kind = StratifiedKFold if groups is None else grouped
        splitter = kind(self.k, shuffle=True, random_state=rng)
        with warnings.catch_warnings():
            # A class with fewer rows than folds is spread as evenly as it can be.
            warnings.filterwarnings("ignore", "The least populated class")
            for labels in folds:
                for fold, (_, test) in enumerate(splitter.split(labels, classes, groups)):
                    if len(test) == 0:
                        raise ValueError(f"The groups do not fill k={self.k} folds. Use fewer.")
                    labels[test] = fold


@dataclass(frozen=True)
class loo(Splitter):
    """Leave one out: hold out each row in turn.

    Examples
    --------
    >>> [(train.tolist(), test.tolist()) for train, test in loo().split(range(3))]
    [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]
    """

    def draw(self, table: Table) -> Splits:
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
        return Splits(table.n, np.concatenate(tests), bounds, 1, trains, trains_on_the_rest=False)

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
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Divide a table at random into training, validation and test rows.

    Parameters
    ----------
    data : DataFrame
    shares : three floats that add up to 1
    seed, stratify
        As for `holdout`.

    Examples
    --------
    >>> [len(part) for part in three_way(pd.DataFrame({"x": range(50)}))]
    [30, 10, 10]
    """
    if np.shape(shares) != (3,) or min(shares) <= 0 or not math.isclose(sum(shares), 1):
        raise ValueError(f"shares={shares!r} must be three positive shares that add up to 1.")
    n, parts = Table(data).n, []
    for share in (shares[2], shares[1]):
        splitter = holdout(max(1, round(share * n)), seed=seed, stratify=stratify)
        rest, part = next(splitter.split(data))
        parts.append(data.iloc[part])
        data = data.iloc[rest]
    return data, parts[1], parts[0]
