"""Error against complexity."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv.core.drawing.labels import label_lines
from islcv.core.drawing.style import TRUTH, VALIDATION, axes_or_new, looks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def error_curves(
    errors: pd.DataFrame,
    *,
    loss_name: str = "MSE",
    labels: bool = True,
    ax: Axes | None = None,
    **look: Any,
) -> Axes:
    """Draw each column of errors against the models in the index, whose name labels the axis.

    Columns whose names start with "training", "validation", "CV", "test" or "true" get that
    role's colour.

    Examples
    --------
    >>> errors = pd.DataFrame({"training": [3, 2], "test": [4, 5]}, index=[1, 2])
    >>> error_curves(errors.rename_axis("degree")).get_xlabel()
    'degree'
    """
    ax = axes_or_new(ax)
    placed = errors.set_axis(_model_axis(ax, errors.index))
    draw_columns(ax, placed, labels, {"marker": "o" if len(errors) <= 25 else ""} | look)
    ax.set_ylabel(loss_name)
    return ax


def cv_curve(
    error: pd.Series,
    se: pd.Series,
    *,
    best: Hashable,
    best_one_se: Hashable,
    loss_name: str,
    ax: Axes | None = None,
) -> Axes:
    """Draw each model's held-out error ± one standard error, and mark the models chosen.

    Examples
    --------
    >>> error = pd.Series([24.2, 19.2, 19.1], index=pd.Index([1, 2, 3], name="degree"))
    >>> cv_curve(error, error / 10, best=3, best_one_se=2, loss_name="MSE").get_ylabel()
    'held-out MSE'
    """
    ax = axes_or_new(ax)
    x = _model_axis(ax, error.index)
    joined = "-" if _is_numeric(error.index) else ""
    ax.errorbar(x, error, se.fillna(0), fmt=f"o{joined}", color=VALIDATION, elinewidth=1.5)
    ax.set_ylabel(f"held-out {loss_name}")
    if len(error) == 1:
        return ax

    def mark(label: Hashable, marker: str, size: int, meaning: str) -> None:
        at = list(error.index).index(label)
        name = f"{label:.3g}" if isinstance(label, float) else label
        ring: dict[str, Any] = {"color": TRUTH, "fillstyle": "none", "markeredgewidth": 1.5}
        ax.plot(x[at], error.iloc[at], marker, markersize=size, label=f"{meaning}: {name}", **ring)

    mark(best, "o", 13, "lowest")
    lowest = list(error.index).index(best)
    if np.isfinite(se.iloc[lowest]):
        ax.axhline(error.iloc[lowest] + se.iloc[lowest], color=TRUTH, linestyle=":", linewidth=1)
        mark(best_one_se, "s", 16, "simplest within one SE")
    for text in ax.legend(markerscale=0.75).texts:
        text.set_parse_math(False)
    return ax


def draw_columns(ax: Axes, table: pd.DataFrame, labels: bool, look: dict[str, Any]) -> None:
    """One line for each column, in the look of the role that its name gives it."""
    x = table.index.to_numpy()
    for name, y, role in zip(table, table.to_numpy().T, looks(table), strict=True):
        ax.plot(x, y, label=str(name), **(role | look))
    if labels:
        label_lines(ax)


def _is_numeric(models: pd.Index) -> bool:
    return models.dtype.kind in "iuf"


def _model_axis(ax: Axes, models: pd.Index) -> np.ndarray:
    """Lay the models out along the x axis, and return their positions."""
    from matplotlib.ticker import MaxNLocator

    ax.set_xlabel(str(models.name or "model"))
    if not _is_numeric(models):
        names = [str(model) for model in models]
        crowded = len(names) * max(map(len, names)) > 70
        tilt: dict[str, Any] = {"rotation": 25, "ha": "right"} if crowded else {}
        ax.set_xticks(range(len(names)), names, parse_math=False, **tilt)
        ax.set_xlim(-0.5, len(names) - 0.5)
        return np.arange(len(names))
    x = models.to_numpy()
    if _is_log_grid(x):
        ax.set_xscale("log")
    elif models.dtype.kind != "f":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        if len(x) <= 12 and np.ptp(x) < 12:
            ax.set_xticks(x)
    return x


def _is_log_grid(x: np.ndarray) -> bool:
    """Whether the values span a wide range and are more evenly spaced in their logarithms."""
    if len(x) < 3 or x.min() <= 0 or x.max() < 30 * x.min():
        return False
    steps, log_steps = np.diff(np.sort(x)), np.diff(np.log(np.sort(x)))
    return bool(log_steps.std() / log_steps.mean() < steps.std() / steps.mean())
