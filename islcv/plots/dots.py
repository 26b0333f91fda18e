"""Errors as rows of dots, to compare both their means and their spreads."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from islcv.core.drawing.style import TRUTH, VALIDATION

CROWD = 100  # More dots than this in a row are drawn small and faint.


def dot_rows(
    table: pd.DataFrame, xlabel: str, *, form: str = ".0%", colors: Sequence[str] | None = None
) -> Axes:
    """Draw one row of dots for each column, with a tick at its mean and the mean in the margin.

    ``form`` is the means' format, and a percentage there puts the axis in percentages too.
    ``colors`` has one colour for each column. The default is that of held-out errors.

    Examples
    --------
    >>> errors = pd.DataFrame({"tree": [0.2, 0.3], "forest": [0.1, 0.2]})
    >>> [text.get_text() for text in dot_rows(errors, "error rate").texts]
    ['25%', '15%', 'mean']
    """
    _, ax = plt.subplots()
    offsets = np.linspace(-0.2, 0.2, len(table))
    size, alpha = (4, 0.3) if len(table) > CROWD else (7, 0.7)
    margin = ("axes fraction", "data")
    for y, (_, errors) in enumerate(table.items()):
        color = colors[y] if colors else VALIDATION
        ax.plot(errors, y + offsets, "o", color=color, ms=size, alpha=alpha, markeredgewidth=0)
        ax.vlines(errors.mean(), y - 0.32, y + 0.32, color=TRUTH, zorder=3)
        ax.annotate(format(errors.mean(), form), (1.02, y), xycoords=margin, va="center")
    ax.text(1.02, 1.02, "mean", transform=ax.transAxes, weight="bold")
    ax.set_yticks(range(table.shape[1]), table.columns)
    ax.set(xlabel=xlabel, ylim=(table.shape[1] - 0.5, -0.5))
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    if form.endswith("%"):
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax


def mark_truth(ax: Axes, value: float, name: str) -> None:
    """Draw a dashed line through `dot_rows`, with its name above."""
    ax.axvline(value, color=TRUTH, linestyle="--", linewidth=1.5)
    ax.text(value, 1.02, name, ha="center", transform=ax.get_xaxis_transform())
