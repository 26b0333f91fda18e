"""Lesson 09's own figures."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from islcv import plots
from islcv.plots.dots import dot_rows, mark_truth

STATES = {"healthy": plots.MUTED, "ill": plots.SERIES[1]}


def two_crowds(panels: dict[str, tuple[Any, Any]]) -> None:
    """For each titled pair of genes and diagnoses, a dot a patient, placed by two gene means."""
    _, axes = plt.subplots(1, len(panels), sharex=True, sharey=True)
    for ax, (title, (genes, ill)) in zip(axes, panels.items(), strict=True):
        x, y = (np.asarray(genes)[:, start::2].mean(axis=1) for start in (0, 1))
        for state, color in enumerate(STATES.values()):
            ax.plot(x[ill == state], y[ill == state], "o", color=color, markeredgewidth=0)
        ax.set(title=title, xlabel="mean of 50 chosen genes", ylabel="mean of the other 50")
        ax.label_outer()
    plots.key(axes[-1], STATES)


def correlations(by_screen: pd.DataFrame) -> None:
    """One histogram for each column of correlations on held-out rows."""
    _, axes = plt.subplots(1, by_screen.shape[1], sharex=True, sharey=True)
    for ax, (title, values) in zip(axes, by_screen.items(), strict=True):
        ax.hist(values, np.linspace(-1, 1, 21), color=plots.VALIDATION)
        ax.axvline(0, color=plots.TRUTH, linestyle="--", linewidth=1.5)
        ax.set(title=title, xlabel="correlation with illness, held-out rows", ylabel="genes")
        ax.text(-1, 0.85, f"mean {values.mean():z.2f}", transform=ax.get_xaxis_transform())
        ax.set_xticks([-1, -0.5, 0, 0.5, 1])
        ax.label_outer()


def against_truth(table: pd.DataFrame, xlabel: str, truth: float, name: str) -> None:
    """`dot_rows` of shares, with a named dashed line at the value that they should have."""
    mark_truth(dot_rows(table, xlabel), truth, name)


def fold_accuracies(runs: dict[str, np.ndarray]) -> None:
    """For each titled array of data sets by folds, one faint line a data set, and their mean."""
    _, axes = plt.subplots(1, len(runs), sharey=True)
    for ax, (title, accuracies) in zip(axes, runs.items(), strict=True):
        folds = np.arange(accuracies.shape[1]) + 1
        ax.plot(folds, accuracies.T, color=plots.VALIDATION, alpha=0.15, linewidth=1)
        ax.plot(folds, accuracies.mean(axis=0), "o-", color=plots.VALIDATION, linewidth=4, ms=10)
        ax.axhline(0.5, color=plots.TRUTH, linestyle="--", linewidth=1.5, label="truth")
        ax.set(title=title, xlabel="fold", ylabel="held-out accuracy", xticks=folds)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.label_outer()
    plots.label_lines(axes[-1])
