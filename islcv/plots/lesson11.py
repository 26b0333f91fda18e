"""Lesson 11's own figures."""

from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from islcv import plots
from islcv.core.uncertainty.intervals import Interval

MISS = plots.SERIES[1]
COVERAGE = {"covers": plots.VALIDATION, "does not cover": MISS}


def losses(values: ArrayLike, interval: Interval) -> None:
    """Each row's loss, and the interval for their mean."""
    _, ax = plt.subplots()
    ax.hist(values, bins=60, color=plots.VALIDATION)
    ax.axvspan(interval.low, interval.high, color=plots.TRUTH, alpha=0.35, linewidth=0)
    ax.annotate(
        f"90% interval for the mean: {interval.low:.4g} to {interval.high:.4g}",
        (interval.high, 0.75),
        (30, 0),
        xycoords=ax.get_xaxis_transform(),
        textcoords="offset points",
        va="center",
        arrowprops={"arrowstyle": "->"},
    )
    ax.set(xlabel="loss: the squared held-out residual", ylabel="rows", xlim=(0, None))


def cv_against_truth(runs: pd.DataFrame) -> None:
    """One dot for each data set, with the line on which CV would be exactly right."""
    ax = plots.points(runs, "truth", "cv", color=plots.VALIDATION)
    ends = np.array([runs.truth.min(), runs.truth.max()])
    ax.plot(ends, ends, "--", color=plots.TRUTH, label="if CV were exact")
    trend = np.polyval(np.polyfit(runs.truth, runs.cv, 1), ends)
    ax.plot(ends, trend, color=MISS, label="the dots' trend")
    plots.label_lines(ax)
    ax.set(xlabel="true MSE of this data set's fit", ylabel="its CV MSE")


def rungs(ax: Axes, low: np.ndarray, high: np.ndarray, truth: ArrayLike, width: float) -> None:
    """One upright bar for each interval, coloured by whether it covers the truth."""
    missed, place = (low > truth) | (high < truth), np.arange(1, len(low) + 1)
    for which, color in [(~missed, plots.VALIDATION), (missed, MISS)]:
        # One line with gaps is drawn faster than a collection of lines.
        y = np.column_stack([low, high, low * np.nan])[which].ravel()
        ax.plot(place[which].repeat(3), y, color=color, linewidth=width, solid_capstyle="butt")


def ladder(runs: pd.DataFrame, z: float) -> None:
    """Each data set's interval, with a dot at the true error of its fit."""
    _, ax = plt.subplots()
    cv, margin = runs.cv.to_numpy(), z * runs.se.to_numpy()
    rungs(ax, cv - margin, cv + margin, runs.truth.to_numpy(), width=5)
    ax.plot(np.arange(1, len(runs) + 1), runs.truth, "o", color=plots.TRUTH, markersize=4)
    ax.set(xlabel="data set", ylabel="MSE", xlim=(0, len(runs) + 1))
    plots.key(ax, {"true error": plots.TRUTH, **COVERAGE})


def rates(table: pd.DataFrame, promised: float, ylabel: str) -> None:
    """The shares for a faulty method and any repair, with the share that was promised."""
    ax = plots.error_curves(table, loss_name=ylabel, labels=False)
    for line, color in zip(ax.lines, [MISS, plots.FIT], strict=False):
        line.set_color(color)
    ax.set_xticks([x for x in table.index if len(table) <= 10 or x == 1 or x % 5 == 0])
    ax.plot(
        table.index[[0, -1]], [promised] * 2, ":", color=plots.MUTED, label="intended", zorder=3
    )
    plots.label_lines(ax)
    ax.set_ylim(0, 1.1 * table.to_numpy().max())
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def nesting(k: int) -> None:
    """One outer fold set aside, and CV on the other folds."""
    _, ax = plt.subplots(figsize=(9, 2.7))
    for strip in range(k):
        top = strip + 0.5 * (strip == k - 1)
        for fold in range(k):
            color = plots.VALIDATION if fold == strip else plots.TRAINING
            if fold == k - 1:
                color = plots.TEST if strip == fold else "#E4E4E4"
            ax.barh(top, 0.97, 0.8, left=fold + 0.515, color=color)
    ax.set_yticks(
        [(k - 2) / 2, k - 0.5], ["inner CV\nestimates the error", "outer fold\nchecks it"]
    )
    ax.set(xticks=range(1, k + 1), xlabel="fold", xlim=(0.5, k + 0.5), ylim=(k + 0.1, -0.6))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    colors = {"training": plots.TRAINING, "held out": plots.VALIDATION, "test": plots.TEST}
    plots.key(ax, colors | {"set aside": "#E4E4E4"})


def misses_in_ses(studies: pd.DataFrame) -> None:
    """How far each method's estimate is from the truth, in its own SEs, beside the normal curve."""
    _, axes = plt.subplots(1, 2, sharey=True)
    edges = np.arange(-8, 9) * NormalDist().inv_cdf(0.95) / 3
    grid = np.linspace(-4, 4, 200)
    normal = len(studies) * np.diff(edges)[0] * np.array([NormalDist().pdf(z) for z in grid])
    for ax, method in zip(axes, ["naive", "nested"], strict=True):
        z = (studies[method] - studies.truth) / studies[f"{method}_se"]
        counts, _ = np.histogram(z.clip(edges[0], edges[-1]), edges)
        centres = (edges[1:] + edges[:-1]) / 2
        colors = np.where(abs(centres) > edges[11], MISS, plots.VALIDATION)
        ax.bar(centres, counts, np.diff(edges), color=colors)
        ax.plot(grid, normal, ":", color=plots.TRUTH, linewidth=1.5)
        ax.set(title=method.capitalize(), xlabel="(estimate − truth) / SE", ylabel="data sets")
        ax.label_outer()
    plots.key(axes[1], COVERAGE)


def pairing(errors: pd.DataFrame) -> None:
    """Two models' errors on each split, and their differences."""
    _, (left, right) = plt.subplots(1, 2)
    first, second = errors.columns
    left.plot([0, 1], errors.T, "o-", color=plots.VALIDATION, alpha=0.3, linewidth=1, markersize=4)
    left.set_xticks([0, 1], [first, second])
    left.set(xlim=(-0.3, 1.3), xlabel="model", ylabel="fold MSE", title="One line for each fold")
    right.hist(errors[first] - errors[second], bins=20, color=plots.VALIDATION)
    right.axvline(0, color=plots.TRUTH, linewidth=1)
    right.set(xlabel=f"MSE of {first} minus MSE of {second}", ylabel="folds")
    right.set_title("The differences")
    right.locator_params(axis="y", integer=True)
