"""Lesson 08's own figures."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from islcv import plots

KNOBS = {"n_neighbors": "neighbours k", "alpha": "penalty α"}


def _simple_to_flexible(ax: Axes) -> None:
    ax.invert_xaxis()
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_xlabel(f"{KNOBS[ax.get_xlabel()]} (more flexible →)")


def knob_curves(panels: Mapping[str, pd.DataFrame]) -> None:
    """One panel for each model's errors against its setting, with each lowest error ringed."""
    _, axes = plt.subplots(1, len(panels), sharey=True)
    for ax, (title, errors) in zip(axes, panels.items(), strict=True):
        plots.error_curves(errors, labels=False, ax=ax)
        ax.plot(errors.idxmin(), errors.min(), "o", color=plots.TRUTH, fillstyle="none", ms=13)
        _simple_to_flexible(ax)
        ax.set_title(title)
        ax.label_outer()
    plots.key(ax, {line.get_label(): line.get_color() for line in ax.lines[:-1]})


def cv_curves(panels: Mapping[str, Any]) -> None:
    """One panel for each cross-validation of a grid."""
    _, axes = plt.subplots(1, len(panels), sharey=True)
    for ax, (title, cv) in zip(axes, panels.items(), strict=True):
        cv.plot(ax)
        _simple_to_flexible(ax)
        ax.set_title(title)
        ax.get_legend().set_loc("upper left")
        ax.label_outer()
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.2 * (high - low))  # room for the keys


def _box(ax: Axes, y: float, left: float, width: float, color: str, text: str = "") -> None:
    ax.barh(y, width, 0.8, left, color=color, edgecolor="white", linewidth=2)
    ink = plots.TRUTH if color == plots.VALIDATION else "white"
    ax.text(left + width / 2, y, text, color=ink, ha="center", va="center")


def three_parts(train: pd.DataFrame, validation: pd.DataFrame, test: pd.DataFrame) -> None:
    """The three parts of a table, and which of them each step of tuning uses."""
    a, b, c = len(train), len(validation), len(test)
    _, ax = plt.subplots(figsize=(9, 2.6))
    _box(ax, 0, 0, a, plots.TRAINING, f"training: {a} rows\nfit every candidate")
    _box(ax, 0, a, b, plots.VALIDATION, f"validation: {b}\ncompare them")
    _box(ax, 1, 0, a + b, plots.TRAINING, "fit the winner to both parts")
    _box(ax, 2, a + b, c, plots.TEST, f"test: {c}\nscore it, once")
    _box(ax, 2, 0, a + b, "#E4E4E4")
    for step in (0, 1):
        _box(ax, step, a + b, c, plots.MUTED, "locked away")
    ax.set_yticks(range(3), ["1. Choose", "2. Refit", "3. Assess"])
    ax.set(xticks=[], xlim=(0, a + b + c), ylim=(2.45, -0.45))
    ax.tick_params(left=False)
    ax.spines[:].set_visible(False)


def nested_folds(k: int = 5) -> None:
    """The outer splits, and the inner splits of the first one's training rows."""
    _, (outer, inner) = plt.subplots(1, 2)
    for split in range(k):
        for fold in range(k):
            held = fold == k - 1 - split
            _box(outer, split, fold, 1, plots.TEST if held else plots.TRAINING, "test" * held)
            color = plots.VALIDATION if held else plots.TRAINING
            _box(inner, split, fold * (k - 1) / k, (k - 1) / k, color)
        _box(inner, split, k - 1, 1, plots.MUTED, "locked")
    outer.annotate("", (k + 0.55, 0), (k + 0.05, 0), arrowprops={"arrowstyle": "->", "lw": 2})
    for ax, name in ((outer, "outer"), (inner, "inner")):
        ax.set_yticks(range(k), map(str, range(1, k + 1)))
        ax.set(xticks=[], ylim=(k - 0.5, -0.5), ylabel=f"{name} split", xlabel="rows")
        ax.tick_params(left=False)
        ax.spines[:].set_visible(False)
    outer.set(title="Outer loop: assess", xlim=(0, k + 0.6))
    inner.set(title="Inside outer split 1: choose", xlim=(0, k))


def candidates(errors: pd.Series, true: np.ndarray) -> None:
    """Each candidate's CV error and true error, in order of CV error."""
    order = np.argsort(errors.to_numpy())
    ax, ranks = plt.subplots()[1], np.arange(1, len(errors) + 1)
    ax.plot(ranks, errors.iloc[order], "o", color=plots.VALIDATION, markersize=5)
    ax.plot(ranks, true[order], "D", color=plots.TRUTH, markersize=4)
    ax.vlines(1, errors.min(), true[order[0]], color=plots.TRUTH, linestyle=":", linewidth=1.5)
    ax.annotate("the winner", (1, errors.min()), (-6, -19), textcoords="offset points")
    ax.margins(y=0.14)
    ax.set(xlabel="candidates, from the lowest CV error to the highest", ylabel="MSE")
    plots.key(ax, {"CV error": plots.VALIDATION, "true error": plots.TRUTH})
