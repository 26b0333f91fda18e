"""Lesson 13's widget: where a model's held-out predictions go wrong, on any table."""

import textwrap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import islcv
from islcv import plots
from islcv.core.results import CrossValidation
from islcv.core.tables.columns import is_numeric, is_text
from islcv.core.tables.table import Table
from islcv.widgets import Explorer, choice

BANDS = 5
MOST_DOTS = 1500
LETTERS = 78  # that fit across the axes


def held_out_misses(cv: CrossValidation, data: pd.DataFrame) -> pd.DataFrame:
    """Actual minus predicted in the first repeat: one row a held-out row, one column a model."""
    if cv.splits.n != len(data):
        raise ValueError(
            f"cv was computed on {cv.splits.n:,} rows, but this table has {len(data):,}. Pass the "
            "table that you cross-validated."
        )
    first = cv.predictions.query("repeat == 0")
    if first.actual.dtype.kind != "f":
        raise ValueError(
            "A residual is a difference, so the response must be a number. For classes, take one "
            "model's rows of cv.predictions and use pd.crosstab(rows.actual, rows.predicted)."
        )
    misses = first.assign(miss=first.actual - first.predicted)
    return misses.pivot(index="row", columns="model", values="miss")[cv.error.index]


def amount(value: float, digits: int = 9) -> str:
    """A number to so many digits, as people write it: 26,000 and not 2.6e+04, but the year 1982."""
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.15g}" if abs(rounded) >= 10_000 else f"{rounded:.15g}"


def fifths(column: pd.Series) -> pd.Series:
    """Each row's fifth of the numbers or dates, named by its ends."""
    order = column.astype(float) if is_numeric(column) else column.rank()
    fifth = pd.qcut(order, BANDS, labels=False, duplicates="drop")
    ends = column.groupby(fifth).agg(["min", "max"])
    if is_numeric(column):
        # Round to three digits of the column's range, so that neighbouring bands read differently.
        ends = ends.round(3 - int(np.log10(np.ptp(ends.to_numpy(dtype=float))))).map(amount)
    elif column.dtype.kind == "M":
        is_brief = (column.max() - column.min()).days < 2 * BANDS
        ends = ends.map(lambda end: end.strftime("%d %b %H:%M" if is_brief else "%Y-%m-%d"))
    ends = ends.astype(str)
    names = ends["min"] + " to " + ends["max"]
    return fifth.map(names).astype(pd.CategoricalDtype(names.unique()))


def worst_labels(column: pd.Series, miss: np.ndarray) -> pd.Series:
    """Each row's label, if its rows' mean residual is among the largest in size."""
    labels = column.astype(str).where(column.notna())
    worst = sorted(pd.Series(miss).groupby(labels).mean().abs().nlargest(BANDS).index)
    named = labels.where(labels.isin(worst) | labels.isna(), "(others)")
    return named.astype(pd.CategoricalDtype(list(dict.fromkeys([*worst, "(others)"]))))


def bands(column: pd.Series, miss: np.ndarray, *, are_groups: bool = False) -> pd.Categorical:
    """Cut numbers or dates into fifths, or keep the worst labels. Gaps get their own band."""
    has_order = not (are_groups or is_text(column) or column.dtype == "category")
    named = fifths(column) if has_order and column.nunique() > BANDS else worst_labels(column, miss)
    named = named.cat.set_categories(named.cat.categories.union(["(missing)"], sort=False))
    return pd.Categorical(named.fillna("(missing)")).remove_unused_categories()


class Misses(NamedTuple):
    column: str
    miss: np.ndarray
    band: pd.Categorical
    means: pd.Series


class MissExplorer(Explorer):
    """Sort a regression's held-out residuals by any column, to see where the model goes wrong.

    Parameters
    ----------
    cv : the result of `cross_validate`, optional
    data : DataFrame, optional
        The same rows in the same order. It may have columns that no model used.
    """

    alt = "Held-out residuals in bands of one column, with each band's mean marked."

    def __init__(self, cv: CrossValidation | None = None, data: Any = None) -> None:
        if cv is None:
            data = islcv.load("Auto")[["weight", "year", "origin", "mpg"]]
            cv = islcv.cross_validate(["mpg ~ weight", "mpg ~ poly(weight, 2) + year"], data)
        table = Table(data)
        self.misses = held_out_misses(cv, data)
        rows = self.misses.index.to_numpy()
        self.columns = {n: table.series(n).iloc[rows].reset_index(drop=True) for n in table.names}
        self.groups = cv.splits.groups
        self.jitter = np.random.default_rng(0).uniform(0.2, 0.8, len(rows))
        models = [(str(label), position) for position, label in enumerate(self.misses)]
        super().__init__(
            model=choice("model", models, value=int(cv.error.argmin())),
            column=choice("sort the rows by", table.names, value=table.names[0]),
        )

    def compute(self, model: int, column: str) -> Misses:
        miss = self.misses.iloc[:, model]
        band = bands(self.columns[column], miss.to_numpy(), are_groups=column == self.groups)
        return Misses(column, miss.to_numpy(), band, miss.groupby(band, observed=True).mean())

    def backdrop(self, figure: Figure) -> None:
        self.ax = figure.subplots()
        reach = 1.05 * self.misses.abs().to_numpy().max() or 1
        self.ax.axhline(0, color=plots.MUTED, linewidth=1.5)
        self.ax.set(xlim=(0, 1), ylim=(-reach, reach), ylabel="actual − predicted")
        self.ax.set_xticks([0.5], ["\n"])  # room for the bands' names, which move
        self.ax.tick_params(bottom=False)
        self.ax.yaxis.set_major_formatter(lambda value, _: amount(value).replace("-", "−"))
        plots.key(self.ax, {"a held-out row": plots.VALIDATION, "the mean": plots.TRUTH})

    def draw(self, result: Misses) -> None:
        count, some = len(result.means), slice(None, None, 1 + len(result.miss) // MOST_DOTS)
        x = (result.band.codes + self.jitter) / count
        dots: dict[str, Any] = {"markersize": 4.5, "alpha": 0.6, "markeredgewidth": 0}
        self.ax.plot(x[some], result.miss[some], "o", color=plots.VALIDATION, **dots)
        left = np.arange(count) / count
        self.ax.hlines(result.means, left + 0.1 / count, left + 0.9 / count, plots.TRUTH, lw=3)
        heading = textwrap.shorten(f"By {result.column}", LETTERS // 2, placeholder="…")
        self.ax.text(0, 1.03, heading, parse_math=False, transform=self.ax.transAxes)
        below: dict[str, Any] = {"ha": "center", "va": "top", "transform": self.ax.transAxes}
        for middle, name in zip(left + 0.5 / count, result.means.index, strict=True):
            lines = textwrap.fill(
                name, LETTERS // count, max_lines=2, placeholder="…", break_on_hyphens=False
            )
            self.ax.text(middle, -0.03, lines, fontsize=12, parse_math=False, **below)

    def readout(self, result: Misses) -> str:
        worst = result.means.abs().idxmax()
        side = "low" if result.means[worst] > 0 else "high"
        return (
            f"RMSE {amount(np.sqrt(np.mean(result.miss**2)), 3)}. Where {result.column} is "
            f"{worst}, predictions are too {side} by "
            f"{amount(abs(result.means[worst]), 2)} on average"
        )
