"""Lesson 05's own figures, and the fan that its widget shares with them."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from islcv import plots
from islcv.core.drawing.style import BIAS, VARIANCE
from islcv.plots.scale import mark_off_scale

NOISE = "#CFCFCF"
PARTS = {"noise": NOISE, "variance": VARIANCE, "bias²": BIAS}
FAN_KEY = {"fits": plots.FIT, "their mean": BIAS, "truth": plots.TRUTH}
PARTS_KEY = dict(reversed(PARTS.items())) | {"test": plots.TEST}
CURVES_SHOWN = 30


def thin_curves(ax: Axes, x: np.ndarray, fits: np.ndarray) -> None:
    """The first few rows of ``fits``, each as a faint curve."""
    lines = [np.column_stack([x, fit]) for fit in fits[:CURVES_SHOWN]]
    curves = LineCollection(lines, color=plots.FIT, linewidth=1, alpha=0.4, zorder=2.1)
    ax.add_collection(curves, autolim=False)


def fan(ax: Axes, x: np.ndarray, fits: np.ndarray, truth: np.ndarray) -> None:
    """A few of the fits, the mean of them all, and the truth."""
    thin_curves(ax, x, fits)
    ax.plot(x, fits.mean(axis=0), color=BIAS, linewidth=3.5, zorder=3)
    ax.plot(x, truth, color=plots.TRUTH, linestyle="--", linewidth=2, zorder=4)


def _stack(ax: Axes, errors: pd.DataFrame) -> None:
    """Each degree's three parts, one on another, under a dot for its measured test error."""
    bottom = np.zeros(len(errors))
    for part, color in PARTS.items():
        ax.bar(errors.index, errors[part], 0.75, bottom, color=color)
        bottom = bottom + errors[part].to_numpy()
    ax.plot(errors["test"], "o", color=plots.TEST, mec="white", markersize=8)


def training_sets(x: np.ndarray, responses: np.ndarray, truth: np.ndarray) -> None:
    """One panel for each row of ``responses``."""
    titles = [f"Training set {number + 1}" for number in range(len(responses))]
    for ax, y in zip(_panels(titles), responses, strict=True):
        plots.points(pd.DataFrame({"x": x, "y": y}), "x", "y", ax=ax)
        ax.plot(x, truth, color=plots.TRUTH, linestyle="--")
        ax.set(ylim=(0, 10), xticks=[0, 0.5, 1])
        ax.label_outer()


def fans(x: np.ndarray, fits: Mapping[int, np.ndarray], truth: np.ndarray) -> None:
    """One `fan` for each degree."""
    axes = _panels([f"Degree {degree}" for degree in fits])
    for ax, curves in zip(axes, fits.values(), strict=True):
        fan(ax, x, curves, truth)
        ax.set(xlabel="x", ylabel="y", ylim=(1, 9), xticks=[0, 0.5, 1])
        ax.label_outer()
    _key_beside(FAN_KEY)


def stacks(errors: Mapping[str, pd.DataFrame], top: float | None = None) -> None:
    """The three parts by degree, in one titled panel for each table, on a scale up to ``top``."""
    top = top or 1.08 * max(table["test"].max() for table in errors.values())
    for ax, table in zip(_panels(list(errors)), errors.values(), strict=True):
        _stack(ax, table)
        ax.set_ylim(0, top)
        mark_off_scale(ax, table.index, table["test"], color=plots.TEST)
        for degree, error in table["test"][table["test"] > top].items():
            ax.text(degree, 0.85 * top, f"up to\n{error:.0f}", ha="center", va="center")
        best = table["test"].idxmin()
        ax.annotate(
            f"best: {best}",
            (best, table["test"].min()),
            xytext=(0, 30),
            textcoords="offset points",
            arrowprops={"arrowstyle": "-", "relpos": (0, 0), "shrinkB": 6},
        )
        ticks = table.index if len(errors) == 1 else table.index[::2]
        ax.set(xlabel="degree", ylabel="MSE", xticks=ticks)
        ax.set_xlim(table.index[0] - 0.6, table.index[-1] + 0.6)
        ax.label_outer()
    _key_beside(PARTS_KEY)


def truths(x: np.ndarray, curves: Mapping[str, np.ndarray]) -> None:
    """One titled panel for each true curve."""
    for ax, curve in zip(_panels(list(curves)), curves.values(), strict=True):
        ax.plot(x, curve, color=plots.TRUTH, linestyle="--")
        ax.set(xlabel="x", ylabel="f(x)", xticks=[0, 0.5, 1])
        ax.label_outer()


def cv_against_test(errors: Mapping[str, Sequence[pd.DataFrame]]) -> None:
    """One titled panel for each list of tables: their CV curves, and their median test curve."""
    for ax, tables in zip(_panels(list(errors)), errors.values(), strict=True):
        for cv in (table["CV"] for table in tables):
            ax.plot(cv, color=plots.VALIDATION, linewidth=1, alpha=0.7)
            ax.plot(cv.idxmin(), cv.min(), "o", color=plots.VALIDATION, mec="black", zorder=4)
        test = pd.concat([table["test"] for table in tables], axis=1).median(axis=1)
        ax.plot(test, color=plots.TEST, linewidth=3, zorder=3)
        ax.set(yscale="log", ylim=(0.6, 5), ylabel="MSE (log scale)", xlabel="degree")
        for table in tables:
            mark_off_scale(ax, table.index, table["CV"], color=plots.VALIDATION)
        ax.set_xticks(test.index if len(errors) == 1 else test.index[::2])
        ax.set_yticks([1, 1.5, 2, 3, 4], ["1", "1.5", "2", "3", "4"])
        ax.minorticks_off()
        ax.label_outer()
    _key_beside({"10-fold CV": plots.VALIDATION, "median test": plots.TEST})


def fans_on_cars(cars: pd.DataFrame, power: np.ndarray, fits: Mapping[int, np.ndarray]) -> None:
    """For each degree, its fits over all the cars."""
    axes = _panels([f"Degree {degree}" for degree in fits])
    for ax, curves in zip(axes, fits.values(), strict=True):
        plots.points(cars, "horsepower", "mpg", color=plots.MUTED, ax=ax)
        thin_curves(ax, power, curves)
        ax.set_ylim(0, 50)
        ax.label_outer()


def claim_against_truth(errors: pd.DataFrame, folds: pd.DataFrame) -> None:
    """The fold errors' mean beside the squared bias, and their SD beside the variance."""
    axes = _panels(["Is the mean the bias?", "Is the SD the variance?"], sharey=False)
    for ax, summary, part in zip(axes, ["mean", "SD"], ["bias²", "variance"], strict=True):
        ax.plot(folds[summary], "o-", color=plots.VALIDATION, label=f"fold {summary}")
        ax.plot(errors[part], "o-", color=PARTS[part], label=part, clip_on=False)
        ax.set(xlabel="degree", ylabel="MSE", xticks=errors.index, ylim=(0, None))
        plots.label_lines(ax)


def _panels(titles: list[str], sharey: bool = True) -> list[Axes]:
    (axes,) = plt.subplots(1, len(titles), sharey=sharey, squeeze=False)[1]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title)
    return list(axes)


def _key_beside(colors: Mapping[str, str]) -> None:
    """A key for all the panels, since titles take the place of `plots.key`."""
    handles = [plt.Rectangle((0, 0), 1, 1, color=c, label=name) for name, c in colors.items()]
    plt.gcf().legend(handles=handles, loc="outside right center", handlelength=0.8)
