"""Say which colour is which: at the ends of the curves, or else in a key."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D
    from matplotlib.transforms import Transform


def label_lines(ax: Axes) -> None:
    """Write each labelled line's name in the right margin, level with its end and in its colour.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> _ = ax.plot([1, 2], [3, 4], label="degree 1")
    >>> label_lines(ax)
    >>> ax.texts[0].get_text()
    'degree 1'
    """
    for old in [text for text in ax.texts if text.get_gid() == "line label"]:
        old.remove()
    lines = [
        line
        for line in ax.lines
        if not str(line.get_label()).startswith("_") and line.get_linestyle() != "None"
    ]
    for which, line in enumerate(lines):
        ax.annotate(
            str(line.get_label()),
            (6, 0),
            # Placed when drawn, so that the labels follow later changes to the limits.
            xycoords=partial(_anchor, ax, lines, which),
            color=line.get_color(),
            va="center",
            gid="line label",
        )


def key(ax: Axes, colors: Mapping[str, str]) -> None:
    """Name colours in a row above the axes' right corner, where the key can hide no data.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> key(ax, {"training": "blue", "test": "red"})
    >>> len(ax.get_legend().texts)
    2
    """
    from matplotlib.patches import Patch

    ax.legend(
        handles=[Patch(color=color, label=name) for name, color in colors.items()],
        ncols=len(colors),
        loc="lower right",
        bbox_to_anchor=(1, 1),
        borderaxespad=0,
        borderpad=0.2,
        handlelength=0.8,
        columnspacing=1,
        frameon=False,
    )


def _anchor(ax: Axes, lines: list[Line2D], which: int, renderer: Any) -> Transform:
    from matplotlib import rcParams
    from matplotlib.transforms import Affine2D

    box = ax.bbox
    gap = renderer.points_to_pixels(1.15 * rcParams["font.size"])
    ends = np.clip([_end_height(line) for line in lines], box.y0 + gap / 2, box.y1)
    return Affine2D().translate(box.x1, spread(ends, gap, box.y1)[which])


def _end_height(line: Line2D) -> float:
    heights = line.get_transform().transform(np.asarray(line.get_xydata()))[:, 1]
    drawn = heights[np.isfinite(heights)]
    return float(drawn[-1]) if len(drawn) else 0.0


def spread(heights: np.ndarray, gap: float, top: float) -> np.ndarray:
    """Push heights at least ``gap`` apart, keeping their order and staying under ``top``."""
    order = np.argsort(heights, kind="stable")
    steps = gap * np.arange(len(heights))
    floors = np.minimum(np.maximum.accumulate(heights[order] - steps), top - steps[-1])
    return (floors + steps)[np.argsort(order)]
