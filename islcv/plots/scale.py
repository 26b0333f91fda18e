"""Values that do not fit on fixed axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike


def mark_off_scale(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Draw a triangle on the edge for each point beyond the axes' limits, pointing towards it.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().add_subplot(xlim=(0, 3), ylim=(0, 5))
    >>> mark_off_scale(ax, [1, 2], [4, 90])
    >>> [(line.get_marker(), line.get_xydata().tolist()) for line in ax.lines]
    [('^', [[2.0, 5.0]])]
    """
    look = {"markersize": 9, "clip_on": False} | look
    x, y = np.broadcast_arrays(x, y)
    (left, right), (bottom, top) = ax.get_xbound(), ax.get_ybound()
    edge = np.column_stack([x.clip(left, right).ravel(), y.clip(bottom, top).ravel()])
    for marker, beyond in {"^": y > top, "v": y < bottom, ">": x > right, "<": x < left}.items():
        if beyond.any():
            ax.plot(*edge[beyond.ravel()].T, marker, **look)


def mark_curve_off_scale(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Draw one triangle for each stretch of a curve above or below the axes, where it is furthest.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().add_subplot(xlim=(0, 6), ylim=(0, 5))
    >>> mark_curve_off_scale(ax, range(7), [6, 9, 7, 2, 8, -3, -1])
    >>> [(line.get_marker(), line.get_xdata().tolist()) for line in ax.lines]
    [('^', [1.0, 4.0]), ('v', [5.0])]
    """
    x, y = np.asarray(x), np.asarray(y)
    beyond = y - y.clip(*ax.get_ybound())
    stretches = np.split(np.arange(len(y)), 1 + np.flatnonzero(np.diff(np.sign(beyond))))
    furthest = [stretch[np.abs(beyond[stretch]).argmax()] for stretch in stretches]
    mark_off_scale(ax, x[furthest], y[furthest], **look)
