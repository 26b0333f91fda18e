"""Lesson 07's own figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from islcv import plots
from islcv.plots.dots import dot_rows

RARE = plots.SERIES[1]


def customers(default: pd.DataFrame) -> None:
    """Income against balance, with the defaulters on top."""
    defaulted = default.default == "Yes"
    ax = plots.points(default[~defaulted], "balance", "income", color=plots.MUTED, alpha=0.2)
    plots.points(default[defaulted], "balance", "income", color=RARE, alpha=0.8, ax=ax)
    ax.set(xlabel="card balance (dollars)", ylabel="income (dollars)")
    plots.key(ax, {"paid": plots.MUTED, "defaulted": RARE})


def two_losses() -> None:
    """What one row costs under each loss, against the probability given to its true class."""
    _, ax = plt.subplots()
    chance = np.linspace(0.005, 1, 400)
    ax.stairs([1, 0], [0, 0.5, 1], baseline=None, color=plots.SERIES[0], linewidth=2.5)
    ax.plot(chance, -np.log(chance), color=plots.SERIES[1])
    ax.text(0.08, 3, "log loss: a confident mistake costs a lot", color=plots.SERIES[1])
    ax.text(0.02, 0.5, "error rate: 1 or 0", color=plots.SERIES[0])
    ax.set(xlabel="probability given to the actual class", ylabel="loss on one row")
    ax.set(xlim=(0, 1), ylim=(-0.1, 5))


def roc(curve: pd.DataFrame, thresholds: Sequence[float]) -> None:
    """The second column against the first, with some thresholds of the falling index marked."""
    _, ax = plt.subplots(figsize=(5.5, 3.4))
    false_positives, recall = curve.to_numpy().T
    ax.fill_between(false_positives, recall, color=plots.VALIDATION, alpha=0.2, linewidth=0)
    ax.plot(false_positives, recall, color=plots.VALIDATION)
    ax.plot([0, 1], [0, 1], ":", color=plots.MUTED)
    ax.text(0.62, 0.5, "guessing")
    for threshold in thresholds:
        point = tuple(curve[curve.index <= threshold].iloc[0])
        ax.plot(*point, "o", color=plots.TRUTH)
        offset = (8, -12) if point[1] > 0.5 else (8, 14)  # clear of the diagonal
        ax.annotate(f"threshold {threshold}", point, offset, textcoords="offset points")
    ax.set(xlabel=curve.columns[0], ylabel=curve.columns[1])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def rare_counts(counts: pd.Series) -> None:
    """How often a test set held each number of defaulters, with "none" picked out."""
    _, ax = plt.subplots()
    shares = counts.value_counts(normalize=True).sort_index()
    bars = ax.bar(shares.index, shares, color=np.where(shares.index, plots.MUTED, plots.VALIDATION))
    ax.bar_label(bars, fmt="{:.1%}")
    ax.set(xlabel="defaulters among the 20 held-out rows", ylabel="share of splits")
    ax.set(xticks=shares.index, ylim=(0, 1.15 * shares.max()))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def regions(models: Mapping[str, Any], cars: pd.DataFrame) -> None:
    """Fit each classifier to weight and displacement, and colour the plane by its prediction."""
    from matplotlib.colors import ListedColormap

    import islcv

    _, axes = plt.subplots(1, len(models), sharey=True)
    colors = {"America": plots.SERIES[3], "Europe": plots.SERIES[4], "Japan": plots.SERIES[1]}
    x, y = np.meshgrid(np.linspace(1500, 4000, 90), np.linspace(60, 260, 90))
    grid = pd.DataFrame({"weight": x.ravel(), "displacement": y.ravel()})
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        predicted = islcv.fit(model, cars[[*grid, "origin"]], target="origin").predict(grid)
        codes = pd.Index(colors).get_indexer(predicted).reshape(x.shape)
        palette = ListedColormap(list(colors.values()))
        ax.pcolormesh(x, y, codes, cmap=palette, vmin=0, vmax=2, alpha=0.25)
        for origin, rows in cars.groupby("origin"):
            look: dict[str, Any] = {"color": colors[origin], "markersize": 4, "alpha": 1}
            plots.points(rows, "weight", "displacement", ax=ax, **look)
        ax.set(title=name, xlim=(1500, 4000), ylim=(60, 260), ylabel="engine size (cubic inches)")
        ax.set_xticks([2000, 3000])
        ax.label_outer()
    handles = [plt.Line2D([], [], color=color, marker="o", ls="") for color in colors.values()]
    plt.figlegend(handles, colors, loc="outside right center", handlelength=0.8)


def against_baseline(fold_errors: pd.DataFrame) -> None:
    """Each model's fold errors, with a dotted line at the mean of the column "Baseline"."""
    ax = dot_rows(fold_errors, "held-out error rate in each fold")
    ax.axvline(fold_errors["Baseline"].mean(), color=plots.MUTED, linestyle=":")
