"""Which rows train and which are held out, split by split."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv.core.drawing.labels import key
from islcv.core.drawing.style import TRAINING, VALIDATION, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

UNUSED = "#E4E4E4"
MOST_SPLITS = 50
MOST_ROWS = 2000


def fold_map(
    splits: Any, data: pd.DataFrame, *, target: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw one strip for each split of any splitter, with the rows in the table's order.

    Only the first 50 splits are drawn. ``target`` is for scikit-learn's stratified splitters.

    Examples
    --------
    >>> import islcv
    >>> fold_map(islcv.kfold(5), islcv.load("Auto")).get_ylabel()
    'split'
    """
    from matplotlib.ticker import MaxNLocator

    from islcv.core.splits import draw

    drawn = draw(splits, data, target=target)
    pairs = list(islice(drawn, MOST_SPLITS))
    ax = fold_strips(pairs, len(data), ax=ax)
    ax.set(xlim=(0, len(data)), ylim=(len(pairs) + 0.5, 0.5), xlabel="row")
    ax.set_ylabel("split" if len(pairs) == len(drawn) else f"first {len(pairs)} of {len(drawn)}")
    ax.yaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    ax.spines[:].set_visible(False)
    roles = {"training": TRAINING, "held out": VALIDATION}
    if any(len(train) + len(test) < len(data) for train, test in pairs):
        roles["unused"] = UNUSED
    key(ax, roles)
    return ax


def fold_strips(pairs: Iterable[Sequence[Any]], n: int, *, ax: Axes | None = None) -> Axes:
    """Draw the bare strips of `fold_map`, quickly enough for a widget.

    Strip ``i``, counted from 1, is centred on ``y = i`` and runs from ``x = 0`` to ``n``.

    Examples
    --------
    >>> len(fold_strips([([0, 1], [2]), ([1, 2], [0])], n=3).collections)
    2
    """
    from matplotlib.collections import PolyCollection

    ax, pairs = axes_or_new(ax), list(pairs)
    half = 0.4 if len(pairs) <= 25 else 0.5  # gaps thinner than a pixel would look uneven
    # A screen has fewer pixels than a long table has rows, so draw evenly spaced ones.
    edges = np.linspace(0, n, min(n, MOST_ROWS) + 1)
    colors = np.array([UNUSED, TRAINING, VALIDATION])
    for y, (train, test) in enumerate(pairs, start=1):
        roles = np.zeros(n, dtype=np.int8)
        roles[train], roles[test] = 1, 2
        roles = roles[edges[:-1].astype(int)]
        starts = np.flatnonzero(np.diff(roles, prepend=-1))
        left, right = edges[starts], edges[np.append(starts[1:], len(roles))]
        corners = np.broadcast_arrays(
            np.c_[left, right, right, left], y + np.repeat([-half, half], 2)
        )
        boxes: Any = np.stack(corners, axis=-1)
        ax.add_collection(
            PolyCollection(boxes, facecolors=colors[roles[starts]], antialiased=False)
        )
    ax.autoscale_view()
    return ax
