"""Colours with fixed roles."""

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
