"""Lesson 01's widget: a polynomial's fit beside its training and test errors."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from islcv import plots, simulation
from islcv.plots.scale import mark_curve_off_scale, mark_off_scale
from islcv.widgets import Explorer, reshuffle, slider, steps

DEGREES = range(1, 13)
GRID = np.linspace(0, 1, 200)


class Fit(NamedTuple):
    degree: int
    train: pd.DataFrame
    curve: pd.DataFrame
    errors: pd.DataFrame


class DegreeExplorer(Explorer):
    """Slide a polynomial's degree, and watch the fit, its training error and its test error."""

    alt = "A polynomial fitted to noisy points, beside its training and test MSE at each degree."

    def __init__(self) -> None:
        self.test = simulation.draw("curved", 10_000, seed=1000)
        super().__init__(
            degree=slider("degree d", DEGREES[0], DEGREES[-1], value=1),
            n=steps("training rows n", [20, 30, 50, 100, 300], value=30),
            seed=reshuffle("New training set", seed=5),
        )

    def compute(self, degree: int, n: int, seed: int) -> Fit:
        train = simulation.draw("curved", n, seed=seed)
        curve = simulation.polynomial_fits(train, GRID, [degree])
        return Fit(degree, train, curve, simulation.polynomial_errors(train, self.test, DEGREES))

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        truth = pd.DataFrame({"truth": simulation.true_curve("curved", GRID)}, index=GRID)
        plots.fitted_curves(truth, ax=self.left)
        self.left.set(xlim=(0, 1), ylim=(-1, 11), xlabel="x", ylabel="y", title="The fit")
        self.right.set(xlim=(0.5, 12.5), ylim=(0, 5), ylabel="MSE", title="Errors")
        self.right.set(xticks=DEGREES, xlabel="degree (▲ is off the scale)")
        plots.key(self.right, {"training": plots.TRAINING, "test": plots.TEST})

    def draw(self, result: Fit) -> None:
        plots.points(result.train, "x", "y", ax=self.left)
        plots.fitted_curves(result.curve, labels=False, ax=self.left)
        mark_curve_off_scale(self.left, GRID, result.curve[result.degree], color=plots.FIT)
        self.right.axvline(result.degree, color=plots.FIT, linewidth=12, alpha=0.25)
        plots.error_curves(result.errors, labels=False, ax=self.right)
        mark_off_scale(self.right, DEGREES, result.errors.test, color=plots.TEST)

    def readout(self, result: Fit) -> str:
        training, test = result.errors.loc[result.degree]
        return f"Degree {result.degree}: training MSE {training:.2f}, test MSE {test:,.2f}"
