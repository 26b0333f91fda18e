"""Lesson 14's widget: the coefficients along a path of penalties, beside its errors."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from islcv import plots
from islcv.plots.lesson14 import FORMULA
from islcv.plots.scale import mark_off_scale
from islcv.simulation.penalties import ALPHAS, STEPS, PenaltyPath, penalty_path
from islcv.widgets import Explorer, choice, slider, steps

PLACES = np.arange(1, STEPS + 1)
COLORS = {"training": plots.TRAINING, "CV": plots.VALIDATION, "GCV": FORMULA}


class PenaltyExplorer(Explorer):
    """Move the penalty of ridge or the lasso, and take patients away."""

    alt = "The 64 coefficients against the penalty, beside the training error, GCV and CV."

    def __init__(self) -> None:
        super().__init__(
            penalty=slider("penalty", 1, STEPS, value=5),
            n=steps("patients", [50, 100, 200, 442], value=442),
            method=choice("method", ALPHAS, value="lasso"),
        )

    def compute(self, penalty: int, n: int, method: str) -> tuple[int, PenaltyPath]:
        return penalty - 1, penalty_path(method, n)

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        for ax in (self.left, self.right):
            ax.set(xlim=(0.5, STEPS + 0.5), xticks=PLACES[::5], xlabel="penalty, weak to strong")
        self.left.set(ylim=(-45, 55), ylabel="coefficient")
        self.right.set(ylim=(-200, 8000), ylabel="MSE (▲ above the scale)")
        plots.key(self.right, COLORS)

    def draw(self, result: tuple[int, PenaltyPath]) -> None:
        at, path = result
        lines = np.stack(np.broadcast_arrays(PLACES, path.coefficients.T), axis=-1)
        self.left.add_collection(
            LineCollection(list(lines), color=plots.MUTED, linewidth=0.8), autolim=False
        )
        in_use = path.coefficients[at][np.abs(path.coefficients[at]) > 1e-9]
        self.left.plot(np.full(len(in_use), at + 1), in_use, "o", color=plots.FIT, markersize=5)
        mark_off_scale(self.left, PLACES, path.coefficients.T, color=plots.MUTED)
        for name, color in COLORS.items():
            self.right.plot(PLACES, path.errors[name], ":" if name == "GCV" else "-", color=color)
            mark_off_scale(self.right, PLACES, path.errors[name], color=color)
        cv = path.errors["CV"]
        self.right.plot(cv.argmin() + 1, cv.min(), "o", color=plots.TRUTH, fillstyle="none", ms=11)
        for ax in (self.left, self.right):
            ax.axvline(at + 1, color=plots.FIT, linewidth=12, alpha=0.15, zorder=1)

    def readout(self, result: tuple[int, PenaltyPath]) -> str:
        at, path = result
        kept = np.sum(np.abs(path.coefficients[at]) > 1e-9)
        errors = ", ".join(f"{name} {values[at]:,.0f}" for name, values in path.errors.items())
        return (
            f"alpha {path.alphas[at]:,.1f} keeps {kept} predictors, df {path.df[at]:.0f}. "
            f"MSE: {errors}. CV is lowest at penalty {path.errors['CV'].argmin() + 1}"
        )
