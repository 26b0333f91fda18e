"""Lesson 01's own figures."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from islcv import plots, simulation
from islcv.plots.scale import mark_curve_off_scale, mark_off_scale

Curve = Callable[[np.ndarray], np.ndarray]


def fits_to_cars(
    fits: Mapping[int, Curve], train: pd.DataFrame, test: pd.DataFrame | None = None
) -> None:
    """One panel for each degree's fit, over the training cars and any test cars."""
    _, axes = plt.subplots(1, len(fits), sharex=True, sharey=True)
    grid = np.linspace(40, 235, 400)
    for ax, (degree, curve) in zip(axes, fits.items(), strict=True):
        if test is not None:
            plots.points(test, "horsepower", "mpg", color=plots.TEST, ax=ax)
        plots.points(train, "horsepower", "mpg", ax=ax)
        ax.plot(grid, curve(grid), color=plots.FIT)
        ax.set(title=f"Degree {degree}", ylim=(0, 50))
        mark_curve_off_scale(ax, grid, curve(grid), color=plots.FIT)
        ax.label_outer()


def fits_and_truth(sample: pd.DataFrame, degrees: Sequence[int]) -> None:
    """Rows drawn from the curved truth, that truth, and the whole of each degree's fit."""
    grid = np.linspace(0, 1, 200)
    curves = simulation.polynomial_fits(sample, grid, degrees).add_prefix("degree ")
    curves["truth"] = simulation.true_curve("curved", grid)
    ax = plots.points(sample, "x", "y")
    ax.set_ylim(curves.min(axis=None) - 0.5, curves.max(axis=None) + 0.5)
    plots.fitted_curves(curves, ax=ax)


def two_decades(seventies: pd.DataFrame, eighties: pd.DataFrame, curve: Polynomial) -> None:
    """The earlier cars and the curve fitted to them, under the later cars."""
    ax = plots.points(seventies, "horsepower", "mpg")
    plots.points(eighties, "horsepower", "mpg", color=plots.TEST, ax=ax)
    ax.plot(*curve.linspace(), color=plots.FIT)
    plots.key(ax, {"1970 to 1979": plots.TRAINING, "1980 to 1982": plots.TEST})


def training_against_test(errors: pd.DataFrame) -> None:
    """One dot for each data set, with the line on which its two errors would be equal."""
    ax = plots.points(errors, "training", "test", color=plots.FIT)
    ax.axline((0, 0), slope=1, color=plots.MUTED, linewidth=1.5)
    ax.set(xlim=(0, 2.2), ylim=(0, 3), xlabel="training MSE", ylabel="test MSE")
    mark_off_scale(ax, errors.training, errors.test, color=plots.FIT)
    ax.text(0.03, 2.6, "test error is higher")
    ax.text(2.2, 0.15, "training error is higher", ha="right")


def outcomes(panels: Mapping[str, tuple[Curve, pd.DataFrame]], train: pd.DataFrame) -> None:
    """One panel for each titled pair of a fit and its test rows."""
    _, axes = plt.subplots(1, len(panels), sharey=True)
    grid = np.linspace(0, 1, 300)
    for ax, (title, (curve, test)) in zip(axes, panels.items(), strict=True):
        plots.points(train, "x", "y", ax=ax)
        plots.points(test, "x", "y", color=plots.TEST, marker="s", ax=ax)
        ax.plot(grid, curve(grid), color=plots.FIT)
        ax.set(title=title, ylim=(0, 11), xticks=[0, 0.5, 1])
        mark_curve_off_scale(ax, grid, curve(grid), color=plots.FIT)
        ax.label_outer()
