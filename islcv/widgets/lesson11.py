"""Lesson 11's widget: a ladder of naive and nested intervals, in a world with a known truth."""

from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure

from islcv import plots
from islcv.plots.lesson11 import COVERAGE, rungs
from islcv.simulation.coverage import METHODS, average_error, studies
from islcv.widgets import Explorer, choice, steps

RUNGS = 100
REACH = 1.3  # how far from the truth the axes go
PREDICTORS = (2, 10, 20)


class LadderExplorer(Explorer):
    """A hundred data sets' intervals, each drawn relative to the truth that it aims at."""

    alt = (
        "Two ladders of 100 intervals, naive and nested, coloured by whether they cover the truth."
    )

    def __init__(self) -> None:
        # A hundred nested intervals take seconds, so the controls only select and rescale them.
        self.studies = {p: studies(RUNGS, p) for p in PREDICTORS}
        levels = [(f"{level:.0%}", level) for level in (0.5, 0.8, 0.9, 0.95, 0.99)]
        super().__init__(
            p=steps("predictors p", PREDICTORS, value=20),
            level=steps("level", levels, value=0.9),
            target=choice("truth", ["this fit", "average fit"], value="this fit"),
        )

    def compute(self, p: int, level: float, target: str) -> dict[str, np.ndarray]:
        runs, z = self.studies[p], NormalDist().inv_cdf((1 + level) / 2)
        truth = runs.truth.to_numpy() if target == "this fit" else average_error(p)
        return {
            name: runs[name].to_numpy() - truth + np.outer([-z, z], runs[f"{name}_se"])
            for name in METHODS
        }

    def backdrop(self, figure: Figure) -> None:
        self.axes = figure.subplots(1, 2, sharey=True)
        for ax, name in zip(self.axes, METHODS, strict=True):
            ax.set(xlim=(0, RUNGS + 1), ylim=(-1.1 * REACH, 1.1 * REACH), title=name.capitalize())
            ax.set(xlabel="data set", ylabel="MSE − true MSE")
            ax.label_outer()
        plots.key(self.axes[1], COVERAGE)

    def draw(self, result: dict[str, np.ndarray]) -> None:
        for ax, (low, high) in zip(self.axes, result.values(), strict=True):
            rungs(ax, low.clip(min=-REACH), high.clip(max=REACH), 0, width=2)
            for beyond, end, arrow in [(low < -REACH, -REACH, "v"), (high > REACH, REACH, "^")]:
                places = np.flatnonzero(beyond) + 1
                ax.plot(places, np.full(len(places), end), arrow, color=plots.TRUTH, markersize=6)
            ax.plot([0, RUNGS + 1], [0, 0], "--", color=plots.TRUTH, linewidth=1.5)

    def readout(self, result: dict[str, np.ndarray]) -> str:
        naive, nested = (
            f"{np.sum((low <= 0) & (high >= 0))} cover, mean width {np.mean(high - low):.2f}"
            for low, high in result.values()
        )
        is_cut = any(abs(ends).max() > REACH for ends in result.values())
        note = " Arrows: off the scale." if is_cut else ""
        return f"Of {RUNGS} intervals. Naive: {naive}. Nested: {nested}.{note}"
