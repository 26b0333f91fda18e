"""The bootstrap: recompute a statistic on rows drawn with replacement, to see how it varies."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits
from islcv.core.arguments import check_seed, explaining_keywords, tail_share, whole_number
from islcv.core.messages import listed
from islcv.core.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Statistic = Callable[[pd.DataFrame], Any]
Take = Callable[[pd.DataFrame, np.ndarray], pd.DataFrame]
ORIGINAL = "the original rows"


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

    Returns
    -------
    Bootstrap

    Examples
    --------
    >>> import islcv
    >>> result = bootstrap(lambda cars: cars.mpg.mean(), islcv.load("Auto"))
    >>> round(result.estimate, 1), round(result.se, 1)
    (23.4, 0.4)
    """
    table = check(statistic, data, repeats)
    if groups is None:
        return Bootstrap(*replicate(statistic, table, resamples(table.n, repeats, seed), repeats))
    codes, levels = table.labels(groups).sorted()
    if len(levels) < 2:
        raise ValueError(f"groups={groups!r} has one value, so every resample is the same.")
    name, members = table.series(groups).name, _members(codes)
    rename = _ignores_names(statistic, table, name, codes)
    draws = resamples(len(levels), repeats, seed)
    take = partial(_take_groups, members=members, numbered=name if rename else None)
    return Bootstrap(*replicate(statistic, table, draws, repeats, take))


def _members(codes: np.ndarray) -> list[np.ndarray]:
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _take_groups(
    frame: pd.DataFrame, drawn: np.ndarray, members: list[np.ndarray], numbered: Hashable
) -> pd.DataFrame:
    parts = [members[group] for group in drawn]
    rows = _take_rows(frame, np.concatenate(parts))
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


def _take_rows(frame: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    rows = frame.take(positions)
    # With repeated labels, a statistic that looks rows up or aligns columns would multiply them.
    rows.index = frame.index.view() if len(rows) == len(frame) else pd.RangeIndex(len(rows))
    return rows


def resamples(n: int, repeats: int, seed: int | None) -> Iterator[np.ndarray]:
    """The row positions of each resample, drawn only when it is needed."""
    check_seed(seed)
    rng = np.random.default_rng(seed)
    return (rng.integers(n, size=n) for _ in range(repeats))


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
    take: Take = _take_rows,
) -> tuple[np.ndarray, np.ndarray, pd.Index | None]:
    """The statistic of the original rows, that of the rows taken by each draw, and its labels."""
    # A deep copy gathers columns of one type into one array, which is then resampled in one step.
    frame = table.frame.reset_index(drop=True).copy()
    first = _evaluate(statistic, _take_rows, frame, np.arange(table.n), ORIGINAL)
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
