"""The bootstrap: recompute a statistic on rows drawn with replacement, to see how it varies."""

import warnings
from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core.arguments import check_seed, explaining_keywords, tail_share
from islcv.core.messages import listed
from islcv.core.splits.splitter import groups_of
from islcv.core.tables.table import Table
from islcv.core.uncertainty.replicates import Statistic, check, replicate, take_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Bootstrap:
    """The result of `bootstrap`.

    Attributes
    ----------
    estimate : float, or a Series if the statistic is several numbers
        The statistic of the original rows.
    se : float or Series
        Its standard error: the SD of the replicates.
    bias : float or Series
        The mean of the replicates, less the estimate.
    replicates : Series or DataFrame
        The statistic of each resample, one row a resample.
    """

    def __init__(self, estimate: np.ndarray, values: np.ndarray, labels: pd.Index | None) -> None:
        self._single = labels is None
        self._estimates = pd.Series(estimate, ["statistic"] if labels is None else labels)
        resamples = pd.RangeIndex(len(values), name="resample")
        self._table = pd.DataFrame(values, resamples, self._estimates.index)
        self.replicates = self._table.iloc[:, 0] if self._single else self._table
        self.estimate = estimate.item() if self._single else self._estimates.rename("estimate")
        se, bias = self._table.std(), self._table.mean() - self._estimates
        self.se = se.item() if self._single else se.rename("SE")
        self.bias = bias.item() if self._single else bias.rename("bias")

    def interval(self, level: float = 0.95) -> Any:
        """The percentile interval: the range of the middle ``level`` of the replicates.

        Returns ``(low, high)``, or for several numbers a table with those two columns.
        """
        tail = tail_share(level)
        if len(self._table) + 1 < round(1 / tail):
            warnings.warn(
                f"{len(self._table):,} resamples are too few to find the ends of a "
                f"{100 * level:g}% interval, so it is too narrow. Use repeats={round(25 / tail)}.",
                stacklevel=2,
            )
        ends = self._table.quantile(self._shares(tail)).set_axis(["low", "high"]).T
        return tuple(ends.iloc[0].tolist()) if self._single else ends

    def _shares(self, tail: float) -> list[float]:
        """Which quantiles of the replicates are the ends of an interval."""
        return [tail, 1 - tail]

    def plot(self, ax: "Axes | None" = None, *, label: Any = None) -> Any:
        """Draw a histogram of the replicates, with the estimate and the 95% interval.

        Several numbers get a panel each, unless ``label`` picks one. Returns the Axes, or a list.
        """
        from islcv.core.drawing.resamples import histogram, panels

        labels = self._table.columns.tolist()
        if label not in labels and (label is not None or (ax is not None and len(labels) > 1)):
            raise ValueError(f"Say which number to draw, with label= one of {listed(labels, 12)}.")
        shown = range(len(labels)) if label is None else [labels.index(label)]
        axes = panels(len(shown)) if ax is None else [ax]
        ends = np.atleast_2d(self.interval())
        for at, panel in zip(shown, axes, strict=True):
            values, estimate = self._table.iloc[:, at], self._estimates.iloc[at]
            histogram(values, estimate, ends[at], ax=panel, legend=panel is axes[0])
        return axes[0] if len(axes) == 1 else axes

    def _summary(self) -> pd.DataFrame:
        columns = {"estimate": self._estimates, "bias": self.bias, "SE": self.se}
        return pd.DataFrame(columns).map("{:.4g}".format)

    def __repr__(self) -> str:
        return self._summary().to_string(max_rows=40)

    def _repr_html_(self) -> str:
        return self._summary().to_html(max_rows=40, border=0)


@explaining_keywords
def bootstrap(
    statistic: Statistic,
    data: pd.DataFrame,
    repeats: int = 1000,
    *,
    seed: int | None = 0,
    groups: str | None = None,
) -> Bootstrap:
    """Estimate how much a statistic would vary from one data set to the next.

    Parameters
    ----------
    statistic : function of a DataFrame
        Returns a number, or several as a Series, dictionary, list or array. The table that it is
        given has the index 0, 1, 2 and so on.
    data : DataFrame
        Its rows are drawn by position, whatever the index.
    repeats : int
        The number of resamples.
    seed : int or None
        The same seed gives the same resamples.
    groups : str, optional
        A column whose equal values are drawn together, for rows that are not independent. A group
        that is drawn twice counts as two: unless the statistic depends on the values in this
        column, it is given the groups numbered afresh.

    Examples
    --------
    >>> import islcv
    >>> result = bootstrap(lambda cars: cars.mpg.mean(), islcv.load("Auto"))
    >>> round(result.estimate, 1), round(result.se, 1)
    (23.4, 0.4)
    """
    table = check(statistic, data, repeats)
    if (codes := groups_of(table, groups)) is None:
        return Bootstrap(*replicate(statistic, table, resamples(table.n, repeats, seed), repeats))
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    name = table.series(groups).name
    numbered = name if _ignores_names(statistic, table, name, codes) else None
    take = partial(_take_groups, members=members, numbered=numbered)
    draws = resamples(len(members), repeats, seed)
    return Bootstrap(*replicate(statistic, table, draws, repeats, take))


def _take_groups(
    frame: pd.DataFrame, drawn: np.ndarray, members: list[np.ndarray], numbered: Hashable
) -> pd.DataFrame:
    parts = [members[group] for group in drawn]
    rows = take_rows(frame, np.concatenate(parts))
    if numbered is not None:
        rows[numbered] = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    return rows


def _ignores_names(statistic: Statistic, table: Table, name: Hashable, codes: np.ndarray) -> bool:
    """Whether a statistic uses the column of groups only to tell them apart, if at all.

    A mean of group means does, and would merge a group's copies. A trend over years does not.
    """
    original, renamed = (table.frame.reset_index(drop=True).copy() for _ in range(2))
    renamed[name] = (codes.max() + 1 - codes) ** 2  # another order, and other distances
    try:
        with parallel.recording():
            before, after = (
                pd.Series(statistic(rows), dtype=float) for rows in (original, renamed)
            )
        return before.index.equals(after.index) and np.allclose(before, after, rtol=1e-7, atol=0)
    except Exception:  # It looks for a name; or it fails anyway, and is about to say why.
        return False


def resamples(n: int, repeats: int, seed: int | None) -> Iterator[np.ndarray]:
    """The row positions of each resample, drawn only when it is needed."""
    check_seed(seed)
    rng = np.random.default_rng(seed)
    return (rng.integers(n, size=n) for _ in range(repeats))
