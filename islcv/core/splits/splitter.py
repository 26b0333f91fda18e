"""What our splitters share. Each is a recipe: it prints its settings, and draws rows on demand."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from islcv.core import limits
from islcv.core.messages import rows
from islcv.core.splits.drawn import Pair, Splits
from islcv.core.tables.table import Table


class Splitter(ABC):
    """A way to draw splits. It also serves as ``cv=`` in scikit-learn, given a DataFrame."""

    @abstractmethod
    def draw(self, table: Table) -> Splits:
        """Draw every split."""

    def split(self, data: Any, y: Any = None, groups: Any = None) -> Iterator[Pair]:
        """Yield the ``(train, test)`` row positions of each split."""
        return iter(self.draw(self._table(data, y, groups)))

    def get_n_splits(self, data: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits."""
        return getattr(self, "k", 1) * getattr(self, "repeats", 1)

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


def require_room(repeats: int, n: int) -> None:
    """Refuse more splits than could be stored."""
    limits.require_room(repeats * n, f"{repeats:,} repeats of {rows(n)}", "Use fewer repeats.")


def strata_of(table: Table, column: str | None) -> np.ndarray | None:
    """Each row's class, numbered from 0 in sorted order, if a column is named."""
    if column is None:
        return None
    codes, levels = table.labels(column).sorted()
    if len(levels) > table.n / 2:
        raise ValueError(
            f"stratify={column!r} has {len(levels):,} different values in {rows(table.n)}. "
            f"Stratify on a column of classes. {by_bands(column)}"
        )
    return codes


def by_bands(column: str | None) -> str:
    """How to stratify on measurements, without making the response's bands a predictor."""
    banded = f"data.assign(band=pd.qcut(data[{column!r}], 4))"
    return f"For measurements, pass splits=list(islcv.kfold(stratify='band').split({banded}))."


def groups_of(table: Table, column: str | None) -> np.ndarray | None:
    """Each row's group, numbered from 0 in sorted order, if a column is named."""
    if column is None:
        return None
    codes, levels = table.labels(column).sorted()
    if len(levels) < 2:
        raise ValueError(f"groups={column!r} has one value, and this takes several groups.")
    return codes
