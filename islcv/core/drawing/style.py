"""Colours with fixed roles, and type that can be read from the back of a lecture hall."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# After Okabe and Ito's palette. The roles differ in lightness as well as in hue.
TRAINING = "#0072B2"
VALIDATION = "#DB8B00"
TEST = "#A8201A"
TRUTH = "#111111"
FIT = "#009E73"
MUTED = "#9A9A9A"
SERIES = (FIT, "#6A3D9A", "#CC79A7", "#56B4E9", "#8C6D31", "#555555")
BIAS, VARIANCE = SERIES[1:3]

ROLES: dict[str, dict[str, Any]] = {
    "training": {"color": TRAINING},
    "validation": {"color": VALIDATION},
    "cv": {"color": VALIDATION},
    "test": {"color": TEST},
    "truth": {"color": TRUTH, "linestyle": "--"},
    "true": {"color": TRUTH, "linestyle": "--"},
}

STYLE: dict[Any, Any] = {
    "figure.figsize": (9, 3.4),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "font.size": 13,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": f"cycler('color', {list(SERIES)})",
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "lines.linewidth": 2.5,
    "legend.frameon": False,
    "legend.fontsize": 12,
    "legend.handletextpad": 0.4,
}


def use_style() -> None:
    """Give every matplotlib figure from now on the course's look.

    Examples
    --------
    >>> import matplotlib
    >>> with matplotlib.rc_context():
    ...     use_style()
    ...     matplotlib.rcParams["font.size"]
    13.0
    """
    import matplotlib

    matplotlib.rcParams.update(STYLE)


def looks(labels: Iterable[Hashable]) -> list[dict[str, Any]]:
    """Line styles: a label that starts with a role's name gets its look, others take turns."""
    colors = cycle(SERIES)
    first_words = (str(label).lower().partition(" ")[0] for label in labels)
    return [ROLES.get(word) or {"color": next(colors)} for word in first_words]


def axes_or_new(ax: Axes | None) -> Axes:
    """The axes given, or those of a new figure."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]
