"""Lesson 06's own figures, and the piece that its widget shares with them."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from islcv import plots
from islcv.core.drawing.style import VARIANCE
from islcv.plots.scale import mark_off_scale

DOTS_SHOWN = 200
SUMMARY = "#5C3A00"


def swarms(ax: Axes, estimates: pd.DataFrame) -> None:
    """At 0, 1, 2 and so on: a column's first estimates as dots, and the mean ± SD of them all.

    Set the limits first: a dot beyond them becomes a triangle on the edge.
    """
    values, places = estimates.to_numpy(), np.arange(estimates.shape[1])
    shown = values[:DOTS_SHOWN]
    x = places + np.random.default_rng(0).uniform(-0.27, 0.27, shown.shape)
    ax.plot(x.ravel(), shown.ravel(), "o", color=plots.VALIDATION, alpha=0.45, ms=4, mew=0)
    mark_off_scale(ax, x, shown, color=plots.VALIDATION, markersize=6)
    mean, sd = values.mean(axis=0), values.std(axis=0, ddof=1)
    ax.vlines(places, mean - sd, mean + sd, color=SUMMARY, linewidth=3, zorder=3)
    ax.plot(places, mean, "D", color=SUMMARY, markeredgecolor="white", markersize=8, zorder=4)


def estimates(table: pd.DataFrame, truth: float | None = None, *, loss_name: str = "MSE") -> None:
    """`swarms`, each named by its column and headed by its mean and SD, against any truth."""
    _, ax = plt.subplots()
    ax.set(xlim=(-0.5, table.shape[1] - 0.5), ylim=(0, 1.1 * table.quantile(0.98).max()))
    swarms(ax, table)
    digits = 1 if table.mean().max() > 10 else 2
    for place, (_, column) in enumerate(table.items()):
        summary = f"mean {column.mean():.{digits}f}\nSD {column.std():.{digits}f}"
        ax.text(place, 1.02, summary, ha="center", va="bottom", transform=ax.get_xaxis_transform())
    if truth is not None:
        ax.axhline(truth, color=plots.TRUTH, linestyle="--", linewidth=1.5, label="truth")
        plots.label_lines(ax)
    ax.set_xticks(range(table.shape[1]), map(str, table))
    ax.set(xlabel=table.columns.name, ylabel=f"estimated {loss_name}")


def learning_curve(error: pd.Series, marks: Mapping[str, int]) -> None:
    """Held-out error against training rows, with some of the sizes named."""
    _, ax = plt.subplots()
    ax.plot(error, color=plots.VALIDATION)
    for order, (name, rows) in enumerate(marks.items()):
        ax.plot(rows, error[rows], "o", color=SUMMARY)
        ax.annotate(
            f"{name}: {rows} rows",
            (rows, error[rows]),
            xytext=(0.35, 0.9 - 0.15 * order),
            textcoords="axes fraction",
            va="center",
            arrowprops={"arrowstyle": "-", "color": plots.MUTED, "relpos": (0, 0.5), "shrinkB": 5},
        )
    ax.margins(y=0.1)
    ax.set(xlabel="training rows", ylabel="held-out MSE")


def variance_parts(parts: Mapping[str, pd.DataFrame]) -> None:
    """For each learner, the estimate's variance at each K, and the share due to correlation."""
    figure, axes = plt.subplots(1, len(parts))
    for ax, (title, table) in zip(axes, parts.items(), strict=True):
        ks, alone = list(map(str, table.index)), table["if independent"]
        ax.bar(ks, alone, color=plots.MUTED, label="if the folds were independent")
        extra = table["variance"] - alone
        bars = ax.bar(
            ks, extra, bottom=alone, color=VARIANCE, label="added: (K − 1)ρ times the grey"
        )
        ax.bar_label(bars, [f"{(k - 1) * rho:.1f} ×" for k, rho in table["ρ"].items()], padding=2)
        ax.set(title=title, xlabel="K", ylabel="variance of estimate")
        ax.set_ylim(0, 1.15 * table["variance"].max())
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)


def repeats(sds: pd.DataFrame) -> None:
    """The estimate's SD against the number of fits, and what new data would have achieved."""
    _, ax = plt.subplots()
    for (name, sd), color in zip(sds.items(), plots.SERIES[1:], strict=False):
        ax.plot(sd.dropna(), "o-", color=color, label=name)
    new_data = sds.iloc[0, 0] / np.sqrt(sds.index)
    ax.plot(sds.index, new_data, ":", color=plots.MUTED, label="new data each time")
    ax.set(xscale="log", xlabel="fits (log scale)", ylabel="SD of the estimate", ylim=(0, None))
    ax.set_xticks(sds.index, map(str, sds.index))
    ax.minorticks_off()
    plots.label_lines(ax)


def misses(table: pd.DataFrame) -> None:
    """Each learner's relative RMSE against K, with the usual choices shaded."""
    _, ax = plt.subplots()
    ax.axvspan(5, 10, color=plots.VALIDATION, alpha=0.15, linewidth=0)
    for name, miss in table.items():
        ax.plot(miss, "o-", label=name)
    ax.set(xscale="log", xlabel="K, the number of fits (log scale)", ylim=(0, None))
    ax.set_ylabel("RMSE of estimate / truth")
    ax.set_xticks(table.index, map(str, table.index))
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    plots.label_lines(ax)
