"""Lesson 03's own figures."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from islcv import plots
from islcv.core.models.fitted import FittedModel
from islcv.plots.cars import POWERS


def left_out_car(ax: Axes, car: pd.Series, predicted: float) -> None:
    """The car that was left out, with a line to the prediction for it."""
    ax.plot([car.horsepower] * 2, [car.mpg, predicted], color=plots.VALIDATION)
    ax.plot(car.horsepower, car.mpg, "o", color=plots.VALIDATION, markersize=10, mec=plots.TRUTH)


def one_car_out(cars: pd.DataFrame, fits: Mapping[int, FittedModel]) -> None:
    """One panel for each row number and the fit that was made without that row."""
    _, axes = plt.subplots(1, len(fits), sharey=True)
    for ax, (row, fit) in zip(axes, fits.items(), strict=True):
        car, predicted = cars.loc[row], fit.predict(cars.loc[[row]]).item()
        plots.points(cars.drop(row), "horsepower", "mpg", alpha=0.2, ax=ax)
        ax.plot(POWERS.horsepower, fit.predict(POWERS), color=plots.FIT)
        left_out_car(ax, car, predicted)
        ax.set_title(f"Squared error {(car.mpg - predicted) ** 2:.1f}")
        ax.label_outer()


def held_out_predictions(cars: pd.DataFrame, predictions: pd.DataFrame, rmse: pd.Series) -> None:
    """One panel for each degree: the cars, and the prediction for each by the fit without it."""
    _, axes = plt.subplots(1, len(rmse), sharey=True)
    for ax, degree, color in zip(axes, rmse.index, plots.SERIES, strict=False):
        own = predictions[predictions.model == degree]
        plots.points(cars, "horsepower", "mpg", color=plots.VALIDATION, alpha=0.3, ax=ax)
        ax.plot(cars.horsepower.iloc[own.row], own.predicted, "o", color=color, markersize=4)
        ax.set_title(f"Degree {degree}: RMSE {rmse[degree]:.2f}")
        ax.label_outer()


def growth_of_misses(cars: pd.DataFrame, growth: pd.Series) -> None:
    """Each car's held-out residual over its ordinary residual, against its power."""
    grown = cars.assign(growth=growth)
    ax = plots.points(grown, "horsepower", "growth", color=plots.VALIDATION, markersize=7, alpha=1)
    ax.axhline(1, color=plots.MUTED, linestyle=":")
    ax.set_ylabel("held-out / ordinary residual")


def pull_of_one_car(
    cars: pd.DataFrame, row: int, fits: Mapping[int, tuple[FittedModel, FittedModel]]
) -> None:
    """One panel for each degree: its fit to all the cars, and its fit without one of them."""
    _, axes = plt.subplots(1, len(fits), sharey=True)
    for ax, (degree, (full, without)) in zip(axes, fits.items(), strict=True):
        plots.points(cars.drop(row), "horsepower", "mpg", ax=ax)
        ax.plot(POWERS.horsepower, full.predict(POWERS), color=plots.MUTED, linewidth=5)
        ax.plot(POWERS.horsepower, without.predict(POWERS), color=plots.FIT)
        left_out_car(ax, cars.loc[row], without.predict(cars.loc[[row]]).item())
        ax.set(title=f"Degree {degree}", xlim=(140, 235), ylim=(0, 22))
        ax.label_outer()
    plots.key(axes[-1], {"with it": plots.MUTED, "without it": plots.FIT})


def deltas_against_truth(runs: pd.DataFrame) -> None:
    """Over many data sets, the raw delta against the adjusted one and against the test error."""
    _, axes = plt.subplots(1, 2, sharex=True, sharey=True)
    panels = [
        ("adjusted", "second delta", "The deltas agree...", plots.VALIDATION),
        ("test", "test MSE of the fit", "...with each other only", plots.TEST),
    ]
    for ax, (column, label, title, color) in zip(axes, panels, strict=True):
        ax.axline((1, 1), slope=1, color=plots.MUTED, linewidth=1, zorder=0)
        plots.points(runs, "raw", column, color=color, ax=ax)
        ax.set(xlabel="first delta", ylabel=label, title=title)
