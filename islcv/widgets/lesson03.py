"""Lesson 03's widget: how far a fit moves when one car is left out, and that car's leverage."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import islcv
from islcv import plots
from islcv.plots.cars import POWERS
from islcv.plots.lesson03 import left_out_car
from islcv.plots.scale import mark_curve_off_scale
from islcv.widgets import Explorer, slider

CARS = 30


def leverages(x: np.ndarray, degree: int) -> np.ndarray:
    """How strongly each row pulls a polynomial towards itself: the hat matrix's diagonal.

    Examples
    --------
    >>> leverages(np.array([1, 2, 3]), degree=1).round(2).tolist()
    [0.83, 0.33, 0.83]
    """
    orthogonal = np.linalg.qr(np.vander((x - x.mean()) / x.std(), degree + 1)).Q
    return np.square(orthogonal).sum(axis=1)


class LeftOut(NamedTuple):
    row: int
    full_curve: np.ndarray
    curve: np.ndarray
    leverages: np.ndarray
    residual: float
    miss: float


class LeverageExplorer(Explorer):
    """Leave out one of 30 cars, and see how far the fit moves."""

    alt = "A fit to 30 cars with and without one of them, beside the leverage of every car."

    def __init__(self) -> None:
        sample = islcv.load("Auto").sample(CARS, random_state=10)
        self.cars = sample.sort_values(["horsepower", "mpg"], ignore_index=True)
        super().__init__(
            car=slider("car left out", 1, CARS, value=1),
            degree=slider("degree d", 1, 6, value=2),
        )

    def compute(self, car: int, degree: int) -> LeftOut:
        row, model = car - 1, f"mpg ~ poly(horsepower, {degree})"
        full, without = islcv.fit(model, self.cars), islcv.fit(model, self.cars.drop(row))
        left_out: pd.DataFrame = self.cars.loc[[row]]
        residual, miss = ((left_out.mpg - fit.predict(left_out)).item() for fit in (full, without))
        pulls = leverages(self.cars.horsepower.to_numpy(), degree)
        return LeftOut(row, full.predict(POWERS), without.predict(POWERS), pulls, residual, miss)

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2, width_ratios=[3, 2], sharex=True)
        plots.points(self.cars, "horsepower", "mpg", ax=self.left)
        self.left.set(xlim=(40, 235), ylim=(0, 55), title="The fit")
        plots.key(self.left, {"with it": plots.MUTED, "without it": plots.FIT})
        self.right.set(ylim=(0, 1.05), xlabel="engine power (hp)", ylabel="leverage h")
        self.right.set(title="Each car's leverage", xticks=[50, 100, 150, 200])

    def draw(self, result: LeftOut) -> None:
        grid, car = POWERS.horsepower.to_numpy(), self.cars.loc[result.row]
        self.left.plot(grid, result.full_curve, color=plots.MUTED, linewidth=4, alpha=0.7)
        self.left.plot(grid, result.curve, color=plots.FIT)
        mark_curve_off_scale(self.left, grid, result.curve, color=plots.FIT)
        left_out_car(self.left, car, car.mpg - result.miss)
        self.right.plot(self.cars.horsepower.to_numpy(), result.leverages, "o", c=plots.TRAINING)
        own = result.leverages[result.row]
        self.right.plot(car.horsepower, own, "o", c=plots.VALIDATION, ms=10, mec=plots.TRUTH)

    def readout(self, result: LeftOut) -> str:
        name, leverage = self.cars.name[result.row], result.leverages[result.row]
        return (
            f"{name}: leverage {leverage:.2f}, ordinary residual {result.residual:.2f}, "
            f"held-out residual {result.miss:.2f} mpg"
        )
