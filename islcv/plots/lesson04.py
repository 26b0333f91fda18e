"""Lesson 04's own figures."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from islcv import plots
from islcv.plots.cars import reshuffled_curves

__all__ = [
    "differences",
    "fold_diagram",
    "fold_sizes",
    "folds_in_file_order",
    "reshuffled_curves",
    "shared_misses",
]


def fold_diagram(splits: Any, data: pd.DataFrame) -> None:
    """The same splits twice: with the rows sorted into their folds, and in the table's order."""
    _, (dealt, scattered) = plt.subplots(1, 2, sharey=True)
    pairs = list(splits.split(data))
    place = np.argsort(np.concatenate([test for _, test in pairs]))
    plots.fold_map([(place[train], place[test]) for train, test in pairs], data, ax=dealt)
    plots.fold_map(pairs, data, ax=scattered)
    for number, (_, test) in enumerate(pairs, start=1):
        dealt.text(place[test].mean() + 0.5, number, f"fold {number}", ha="center", va="center")
    dealt.legend(handles=[])  # one key serves both panels
    dealt.set_xlabel("rows, after the shuffle")
    scattered.set(xlabel="the same rows, in the table's order", ylabel="")


def differences(panels: Mapping[str, pd.Series], label: str) -> None:
    """One titled histogram for each set of differences in error, on one scale."""
    _, axes = plt.subplots(1, len(panels), sharex=True, sharey=True)
    bins = np.histogram_bin_edges(pd.concat(panels), 60).tolist()
    for ax, (title, values) in zip(axes, panels.items(), strict=True):
        ax.hist(values, bins=bins, color=plots.VALIDATION)
        ax.axvline(0, color=plots.MUTED, linestyle=":")
        ax.set(title=f"{title}: SD {values.std():.2f}", xlabel=label, ylabel="shuffles")
        ax.label_outer()


def shared_misses(misses: pd.DataFrame) -> None:
    """Each car's held-out residual under degree 2, against that under degrees 1 and 3."""
    _, axes = plt.subplots(1, 2, sharex=True, sharey=True)
    for ax, other, color in zip(axes, [1, 3], plots.SERIES[::2], strict=False):
        ax.axline((0, 0), slope=1, color=plots.MUTED, linewidth=1)
        ax.plot(misses[2], misses[other], ".", color=color, alpha=0.6)
        ax.set(xlabel="degree 2's residual (mpg)", ylabel=f"degree {other}'s residual (mpg)")
        ax.set_title(f"Correlation {misses[2].corr(misses[other]):.3f}")


def fold_sizes(panels: Mapping[str, Any]) -> None:
    """One titled bar chart for each list of fold sizes."""
    _, axes = plt.subplots(1, len(panels), sharey=True)
    for ax, (title, sizes) in zip(axes, panels.items(), strict=True):
        ax.bar_label(ax.bar(np.arange(len(sizes)) + 1, sizes, color=plots.VALIDATION))
        ax.set(title=title, xlabel="fold", ylabel="rows", ymargin=0.12, yticks=[])
        ax.set_xticks(np.arange(len(sizes)) + 1)
        ax.label_outer()


def folds_in_file_order(cars: pd.DataFrame, errors: pd.DataFrame) -> None:
    """The cars' mpg by row with the edges of unshuffled folds, beside each column of errors."""
    _, (rows, folds) = plt.subplots(1, 2)
    plots.points(cars.assign(row=range(len(cars))), "row", "mpg", color=plots.MUTED, ax=rows)
    for block in np.array_split(np.arange(len(cars)), len(errors)):
        mean = cars.mpg.iloc[block].mean()
        rows.plot(block[[0, -1]], [mean, mean], color=plots.SERIES[0], linewidth=4)
    rows.set(title="Each block's mean mpg", xlabel="row of the file (1970 to 1982)")
    plots.error_curves(errors.set_axis(pd.RangeIndex(1, len(errors) + 1, name="fold")), ax=folds)
    folds.set(title="Each fold's error", ylim=(0, None))
