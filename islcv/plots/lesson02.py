"""Lesson 02's own figures."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from islcv import plots
from islcv.core.models.fitted import FittedModel
from islcv.plots.cars import POWERS, reshuffled_curves, split_cars
from islcv.plots.scale import mark_off_scale

__all__ = [
    "design_columns",
    "errors_by_plan",
    "estimates_by_share",
    "fits_over_held_out",
    "reshuffled_curves",
    "split_cars",
    "winning_degrees",
]


def fits_over_held_out(
    fits: Mapping[int, FittedModel], test: pd.DataFrame, rmse: pd.Series
) -> None:
    """One panel for each degree: its curve, the held-out cars, and a line for each residual."""
    _, axes = plt.subplots(1, len(fits), sharey=True)
    for ax, (degree, fit), color in zip(axes, fits.items(), plots.SERIES, strict=False):
        ax.vlines(test.horsepower, test.mpg, fit.predict(test), color=plots.MUTED, linewidth=0.5)
        plots.points(test, "horsepower", "mpg", color=plots.VALIDATION, alpha=0.8, ax=ax)
        ax.plot(POWERS.horsepower, fit.predict(POWERS), color=color)
        ax.set_title(f"Degree {degree}: RMSE {rmse[degree]:.2f}")
        ax.label_outer()


def winning_degrees(errors: pd.DataFrame) -> None:
    """How often each degree has the lowest error, in a table of repeats by degrees."""
    wins = errors.idxmin(axis=1).value_counts(normalize=True).reindex(errors.columns, fill_value=0)
    _, ax = plt.subplots()
    bars = ax.bar(wins.index, wins, color=plots.VALIDATION)
    ax.bar_label(bars, fmt="{:.0%}", padding=2)
    ax.set(xlabel="degree with the lowest held-out MSE", xticks=wins.index)
    ax.set(ylabel="share of the splits", ymargin=0.12)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def estimates_by_share(estimates: pd.DataFrame, truth: float) -> None:
    """Each column's middle 90%, and its mean ± 2 SE. Its name is the number of rows held out."""
    _, (spread, centre) = plt.subplots(1, 2)
    sizes = estimates.columns
    low, high = estimates.quantile([0.05, 0.95]).to_numpy()
    spread.fill_between(sizes, low, high, color=plots.VALIDATION, alpha=0.25, linewidth=0)
    spread.set(title="Noise: 90% of the estimates", ylim=(0, None))
    centre.errorbar(sizes, estimates.mean(), 2 * estimates.sem(), fmt="none", color=plots.MUTED)
    centre.set(title="Bias: their mean, magnified")
    for ax in (spread, centre):
        ax.plot(sizes, estimates.mean(), "o-", color=plots.VALIDATION, label="mean")
        ax.plot(sizes, np.full(len(sizes), truth), "--", color=plots.TRUTH, label="truth")
        ax.set(xlabel="rows held out, of 100", ylabel="MSE")
    plots.label_lines(centre)


def errors_by_plan(errors: pd.DataFrame) -> None:
    """One row of dots for each column of test errors, on a log scale, with its median."""
    _, ax = plt.subplots()
    ax.set(xscale="log", xlim=(0.7, 1e4), ylim=(errors.shape[1] - 0.6, -0.7))
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(errors))
    for row, plan in enumerate(errors):
        median = errors[plan].median()
        ax.plot(errors[plan], row + jitter, ".", color=plots.TEST, alpha=0.3, markeredgewidth=0)
        mark_off_scale(ax, errors[plan], row + jitter, color=plots.TEST, markersize=5)
        ax.vlines(median, row - 0.3, row + 0.3, color=plots.TRUTH, zorder=3)
        ax.text(median, row - 0.35, f"median {median:.1f}")
    ax.set_xlabel("test MSE of the final fit (log scale; ▶ is off the scale)")
    ax.set_yticks(range(errors.shape[1]), errors.columns)
    ax.xaxis.set_major_formatter("{x:,.0f}")


def design_columns(x: np.ndarray, designs: Mapping[str, np.ndarray], degrees: list[int]) -> None:
    """One titled panel for each design: some of its columns against x, scaled to end at 1."""
    _, axes = plt.subplots(1, len(designs), sharey=True)
    order = np.argsort(x)
    for ax, (title, design) in zip(axes, designs.items(), strict=True):
        columns = design[order][:, degrees]
        ax.plot(x[order], columns / columns[-1], label=[f"column {d}" for d in degrees])
        ax.set(title=title, xlabel="engine power (hp)", ylabel="value, scaled to end at 1")
        ax.label_outer()
    axes[0].legend(loc="upper left")
