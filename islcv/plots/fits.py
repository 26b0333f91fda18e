"""Data, with fitted curves over them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from islcv.core.drawing.curves import draw_columns
from islcv.core.drawing.style import TRAINING, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

UNITS = {"mpg": "fuel economy (mpg)", "horsepower": "engine power (hp)", "weight": "weight (lb)"}


def points(
    data: pd.DataFrame,
    x: str,
    y: str,
    *,
    color: str = TRAINING,
    ax: Axes | None = None,
    **look: Any,
) -> Axes:
    """Draw two columns as dots, in the colour of the rows' role. ``look`` goes to ``ax.plot``.

    Examples
    --------
    >>> import islcv
    >>> points(islcv.load("Auto"), "horsepower", "mpg").get_xlabel()
    'engine power (hp)'
    """
    ax = axes_or_new(ax)
    size, alpha = (4.5, 0.45) if len(data) > 100 else (6.5, 0.8)
    dots: dict[str, Any] = {"markersize": size, "alpha": alpha, "markeredgewidth": 0, "marker": "o"}
    # Markers on a line are drawn several times faster than ax.scatter's, which widgets need.
    ax.plot(data[x].to_numpy(), data[y].to_numpy(), linestyle="", color=color, **(dots | look))
    ax.set_xlabel(UNITS.get(x, x))
    ax.set_ylabel(UNITS.get(y, y))
    return ax


def fitted_curves(
    curves: pd.DataFrame, *, labels: bool = True, ax: Axes | None = None, **look: Any
) -> Axes:
    """Draw each column against the index, over the data, without letting a wild fit set the scale.

    A column whose name starts with "truth" is dashed and black.

    Examples
    --------
    >>> curves = pd.DataFrame({"truth": [0, 1], "degree 1": [0.1, 0.8]}, index=[0, 1])
    >>> [text.get_text() for text in fitted_curves(curves).texts]
    ['truth', 'degree 1']
    """
    ax = axes_or_new(ax)
    if ax.has_data():
        ax.set_ylim(ax.get_ylim())
    draw_columns(ax, curves, labels, look)
    return ax
