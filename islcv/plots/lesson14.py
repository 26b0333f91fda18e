"""Lesson 14's figures: formulas beside CV, and the paths of ridge and the lasso."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from islcv import plots
from islcv.plots import dots

FORMULA, OTHER_FORMULA = plots.SERIES[1], plots.SERIES[2]


def criteria(scores: pd.DataFrame) -> None:
    """The estimates of the MSE on the left, and on the right the criteria that only rank."""
    _, (left, right) = plt.subplots(1, 2)
    estimates, ranks = scores.iloc[:, :3], scores[["AIC", "BIC"]]
    for ax, table, colors in [
        (left, estimates, [plots.VALIDATION, FORMULA, plots.FIT]),
        (right, ranks - ranks.min(), [FORMULA, OTHER_FORMULA]),
    ]:
        for (_, values), color, line in zip(table.items(), colors, ["-", "-", ":"], strict=False):
            ax.plot(values, line, color=color)
            _ring_lowest(ax, values)
        ax.set(xlabel="degree (a ring marks the lowest)", xticks=table.index)
        plots.key(ax, dict(zip(table, colors, strict=True)))
    left.set_ylabel("estimated test MSE")
    right.set_ylabel("above its own lowest")


def paths(by_method: Mapping[str, Mapping[float, np.ndarray]], names: Sequence[str]) -> None:
    """Every coefficient against the penalty. The three that last longest have colours."""
    _, axes = plt.subplots(1, len(by_method), sharey=True)
    tables = [pd.DataFrame(path, index=names).T for path in by_method.values()]
    colors = dict(zip(tables[-1].ne(0).sum().nlargest(3).index, plots.SERIES, strict=False))
    for ax, method, table in zip(axes, by_method, tables, strict=True):
        ax.plot(table.index, table.to_numpy(), color=plots.MUTED, linewidth=0.8)
        for name, color in colors.items():
            ax.plot(table[name], color=color)
        ax.set_title(method)
        _penalty_axis(ax)
    axes[0].set_ylabel("coefficient")
    axes[-1].legend(axes[-1].lines[-3:], colors, loc="lower right", ncols=3, columnspacing=0.8)


def tuned(errors: Mapping[str, pd.Series], least_squares: float) -> None:
    """Each method's CV error against its penalty, and the error with no penalty."""
    _, axes = plt.subplots(1, len(errors), sharey=True)
    for ax, (method, error) in zip(axes, errors.items(), strict=True):
        ax.axhline(least_squares, color=plots.MUTED)
        ax.plot(error, color=plots.VALIDATION)
        _ring_lowest(ax, error)
        ax.annotate("least squares", (error.index.min(), least_squares + 80))
        ax.set_title(f"{method}: lowest {error.min():,.0f}")
        _penalty_axis(ax)
    axes[0].set_ylabel("CV MSE")


def corrections(curves: pd.DataFrame) -> None:
    """LOOCV, the training error and two corrections of it, against the penalty."""
    _, ax = plt.subplots()
    colors = dict(
        zip(curves, [plots.VALIDATION, plots.TRAINING, FORMULA, OTHER_FORMULA], strict=True)
    )
    for name, color in colors.items():
        ax.plot(curves[name], ":" if color == FORMULA else "-", color=color)
        if name != "training":
            _ring_lowest(ax, curves[name])
    ax.set_ylabel("MSE")
    _penalty_axis(ax)
    plots.key(ax, colors)


def estimates(table: pd.DataFrame, xlabel: str, floor: float, floor_name: str) -> None:
    """A formula's estimates, CV's and the test errors, as rows of dots."""
    ax = dots.dot_rows(table, xlabel, form=".2f", colors=[FORMULA, plots.VALIDATION, plots.TEST])
    dots.mark_truth(ax, floor, floor_name)


def _ring_lowest(ax: Axes, values: pd.Series) -> None:
    ax.plot(values.idxmin(), values.min(), "o", color=plots.TRUTH, fillstyle="none", markersize=11)


def _penalty_axis(ax: Axes) -> None:
    ax.set(xscale="log", xlabel="penalty alpha (log scale)")
    ax.xaxis.set_major_formatter("{x:,g}")
