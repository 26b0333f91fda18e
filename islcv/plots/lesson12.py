"""Lesson 12's own figures."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from islcv import plots

ALPHA = "α, the share in X"


def returns_and_risk(returns: pd.DataFrame, best: float) -> None:
    """The two investments' returns, and the variance of every mix of them."""
    _, (left, right) = plt.subplots(1, 2)
    plots.points(returns, "X", "Y", ax=left)
    left.set(xlabel="return on X", ylabel="return on Y", title="The returns")
    shares = np.append(np.linspace(0, 1, 101), best)
    risk = [(share * returns.X + (1 - share) * returns.Y).var() for share in shares]
    right.plot(shares[:-1], risk[:-1], color=plots.FIT)
    right.plot(best, risk[-1], "o", color=plots.FIT, markersize=10)
    right.annotate(
        f"{best:.3f}", (best, risk[-1]), (0, 12), textcoords="offset points", ha="center"
    )
    right.set(xlabel=ALPHA, ylabel="variance of the mix", title="The risk")


def resamples(draws: Sequence[np.ndarray]) -> None:
    """Each resample as piles of blocks: one block for each time that a row was drawn."""
    _, axes = plt.subplots(1, len(draws), sharey=True, figsize=(9, 2.3))
    for number, (ax, drawn) in enumerate(zip(axes, draws, strict=True), start=1):
        counts = np.bincount(drawn, minlength=len(drawn))
        for copy in range(counts.max()):
            ax.bar(np.flatnonzero(counts > copy), 0.9, bottom=copy + 0.1, color=plots.TRAINING)
        absent = np.flatnonzero(counts == 0)
        ax.plot(absent, 0 * absent + 0.5, "x", color=plots.VALIDATION, markersize=10, mew=3)
        ax.set(title=f"Resample {number}", xlabel="row", ylabel="times drawn")
        ax.set(xticks=range(len(drawn)), xlim=(-0.7, len(drawn) - 0.3))
        ax.locator_params(axis="y", integer=True)
        ax.label_outer()


def spreads(
    panels: Mapping[str, ArrayLike],
    truth: float,
    xlabel: str = ALPHA,
    bins: int = 28,
    *,
    estimate: float | None = None,
) -> None:
    """Histograms with the same bins: of estimates from new data sets, and from resamples of one."""
    _, axes = plt.subplots(1, 2, sharex=True)
    edges = np.histogram_bin_edges(np.concatenate(list(panels.values())), bins)
    colors = [plots.MUTED, plots.FIT]
    for ax, (title, values), color in zip(axes, panels.items(), colors, strict=True):
        ax.hist(values, edges, color=color, alpha=0.65)
        ax.axvline(truth, color=plots.TRUTH, linestyle="--", linewidth=1.5, label="truth")
        ax.set(title=title, xlabel=xlabel, ylabel="count")
    if estimate is not None:
        axes[1].axvline(estimate, color=plots.SERIES[1], linewidth=2, label="our\nestimate")
    for ax in axes:
        ax.legend(loc="upper left", handlelength=1.2, borderaxespad=0)


def lines_and_residuals(cars: pd.DataFrame, lines: pd.DataFrame, fitted: pd.Series) -> None:
    """Lines fitted to resamples, and the residuals of the line fitted to all the cars."""
    _, (left, right) = plt.subplots(1, 2)
    plots.points(cars, "horsepower", "mpg", ax=left, alpha=0.25)
    ends = np.array([cars.horsepower.min(), cars.horsepower.max()])
    heights = lines.intercept.to_numpy() + np.outer(ends, lines.slope)
    left.plot(ends, heights, color=plots.FIT, linewidth=1, alpha=0.25)
    left.set_title(f"{len(lines)} resamples' lines")
    residuals = cars.mpg - fitted.intercept - fitted.slope * cars.horsepower
    plots.points(cars.assign(residual=residuals), "horsepower", "residual", ax=right)
    right.axhline(0, color=plots.FIT)
    right.set(title="The line's residuals", ylabel="residual (mpg)")


def settling(by_resamples: pd.DataFrame, by_rows: pd.DataFrame) -> None:
    """Bootstrap SEs, one column a run, against the number of resamples and the number of rows."""
    _, axes = plt.subplots(1, 2, sharey=True)
    panels = {"More resamples": by_resamples, "More rows": by_rows}
    for ax, (title, table) in zip(axes, panels.items(), strict=True):
        ax.plot(table, "o-", color=plots.FIT, alpha=0.35, linewidth=1.2, markersize=4)
        ax.set(title=title, xscale="log", xlabel=table.index.name, ylabel="bootstrap SE of α")
        ax.set_xticks(table.index, [f"{value:,}" for value in table.index])
        ax.minorticks_off()
        ax.label_outer()
    axes[0].set_ylim(0)


def share_in_bag(shares: pd.DataFrame) -> None:
    """The share of the rows that a resample holds, by formula and as counted, against n."""
    _, ax = plt.subplots()
    ax.axhline(1 - np.exp(-1), color=plots.MUTED, linestyle=":", linewidth=1.5)
    ax.plot(shares.formula, color=plots.TRUTH, linewidth=1.5, linestyle="--", label="formula")
    ax.plot(shares.counted, "o", color=plots.TRAINING, markersize=8, label="counted")
    ax.text(1, 0.64, "63.2%", color="#555555")
    ax.set(xscale="log", xlabel="rows n", ylabel="rows in a resample", ylim=(0.55, 1.03))
    ax.set_xticks(shares.index, [f"{n:,}" for n in shares.index])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend()


def contest(worlds: Mapping[str, pd.DataFrame]) -> None:
    """Each method's estimates over many data sets, beside the mean of the column "truth"."""
    _, axes = plt.subplots(1, len(worlds), sharey=True)
    for ax, (title, runs) in zip(axes, worlds.items(), strict=True):
        methods = runs.drop(columns="truth")
        for place, (name, values) in enumerate(methods.items()):
            roles = dict.fromkeys(["training", "naive"], plots.TRAINING)
            color = (roles | dict.fromkeys([".632", ".632+"], plots.SERIES[1])).get(str(name))
            heights = place + np.linspace(-0.25, 0.25, len(values))
            ax.plot(values, heights, ".", color=color or plots.VALIDATION, alpha=0.5, mew=0, ms=8)
            ax.vlines(values.mean(), place - 0.4, place + 0.4, color=plots.TRUTH, zorder=3)
        ax.axvline(runs.truth.mean(), color=plots.TRUTH, linestyle="--", linewidth=1.2)
        ax.set_yticks(range(methods.shape[1]), methods.columns)
        ax.set(title=title, xlabel="estimated error", ylim=(methods.shape[1] - 0.4, -0.6))
