"""Splitters that set aside a random part of the rows."""

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd

from islcv.core.arguments import check_seed, whole_number
from islcv.core.splits.drawn import Splits
from islcv.core.splits.splitter import Splitter, by_bands, groups_of, require_room, strata_of
from islcv.core.tables.table import Table


@dataclass(frozen=True)
class holdout(Splitter):
    """Hold out a random part of the rows: the validation set approach.

    The rows are those of scikit-learn's ``train_test_split(random_state=seed)``, or with groups
    those of its ``GroupShuffleSplit``.

    Parameters
    ----------
    test_size : float or int
        The share of the rows to hold out, or their number.
    seed, repeats, stratify
        As for `kfold`. Each repeat is one split.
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
        require_room(self.repeats, table.n)
        classes = strata_of(table, self.stratify)
        if (groups := groups_of(table, self.groups)) is not None:
            return self._whole_groups(groups, classes)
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
        of_groups = None if classes is None else classes[first_rows]
        orders, size = self._shuffled(len(first_rows), of_groups)
        tests = [np.flatnonzero(np.isin(groups, order[:size])) for order in orders]
        return Splits.of_tests(
            len(groups), tests, repeats=self.repeats, groups=self.groups, group_codes=groups
        )

    def _stratified(self, classes: np.ndarray, size: int) -> np.ndarray:
        from sklearn.model_selection import StratifiedShuffleSplit

        counts = np.bincount(classes)
        if counts.min() < 2 or min(size, len(classes) - size) < len(counts):
            raise ValueError(
                f"stratify={self.stratify!r} cannot put each of its {len(counts)} classes on both "
                f"sides: the rarest has {counts.min()} of {len(classes)} {self._units}, and {size} "
                f"are held out. Merge rare classes, or change test_size. {by_bands(self.stratify)}"
            )
        splitter = StratifiedShuffleSplit(self.repeats, test_size=size, random_state=self.seed)
        return np.array(
            [np.append(test, train) for train, test in splitter.split(classes, classes)]
        )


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
    n, parts = Table(data).count(groups), []
    for share in (shares[2], shares[1]):
        splitter = holdout(max(1, round(share * n)), seed=seed, stratify=stratify, groups=groups)
        rest, part = next(splitter.split(data))
        parts.append(data.iloc[part])
        data = data.iloc[rest]
    return data, parts[1], parts[0]
