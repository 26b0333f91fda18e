"""Lesson 05's widget: the fan of fits, beside the parts of each degree's test error."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from islcv import plots, simulation
from islcv.plots import lesson05 as figures
from islcv.plots.scale import mark_off_scale
from islcv.widgets import Explorer, choice, slider, steps

DEGREES = range(1, 13)
GRID = np.linspace(0, 1, 80)
SETS = 500


class Fan(NamedTuple):
    degree: int
    fits: np.ndarray
    truth: np.ndarray
    errors: pd.DataFrame


class BiasVarianceExplorer(Explorer):
    """Change the model or the world, and watch bias and variance trade places."""

    alt = "A fan of fits around the truth, beside each degree's squared bias, variance and noise."

    def __init__(self) -> None:
        super().__init__(
            degree=slider("degree d", DEGREES[0], DEGREES[-1], value=1),
            n=steps("training rows n", [20, 30, 60, 120, 300], value=30),
            noise=steps("noise SD", [0.25, 0.5, 1.0, 1.5], value=1.0),
            truth=choice("truth", simulation.TRUTHS, value="curved"),
        )

    def compute(self, degree: int, n: int, noise: float, truth: str) -> Fan:
        study = simulation.bias_variance(truth, n, DEGREES, noise=noise, sets=SETS)
        curve = simulation.true_curve(truth, GRID)
        return Fan(degree, study.fits(degree, GRID), curve, study.errors)

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        self.left.set(xlim=(0, 1), ylim=(-4.5, 13.5), yticks=[0, 5, 10], xlabel="x", ylabel="y")
        # The parts differ 10,000 times between settings, so only a log scale shows them all.
        self.right.set(xlim=(0.4, 12.6), yscale="log", ylim=(1e-4, 10), xticks=DEGREES)
        self.right.set(xlabel="degree (▼ below the scale)", ylabel="MSE (log scale)")
        self.right.set_yticks([0.001, 0.01, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
        self.right.minorticks_off()
        plots.key(self.left, figures.FAN_KEY)
        plots.key(self.right, figures.PARTS_KEY)

    def draw(self, result: Fan) -> None:
        figures.fan(self.left, GRID, result.fits, result.truth)
        self.right.axvline(result.degree, color=plots.FIT, linewidth=23, alpha=0.15, zorder=1)
        for part, color in figures.PARTS_KEY.items():
            line = "o" if part == "test" else "-"
            self.right.plot(DEGREES, result.errors[part].to_numpy(), line, color=color)
        mark_off_scale(self.right, DEGREES, result.errors["bias²"], color=figures.PARTS["bias²"])

    def readout(self, result: Fan) -> str:
        bias, variance, noise, test = result.errors.loc[result.degree]
        return (
            f"Degree {result.degree}: bias² {bias:.4f}, variance {variance:.4f}, "
            f"noise {noise:.2f}; test MSE {test:.2f}. Best degree: {result.errors.test.idxmin()}"
        )
