"""Lesson 12's widget: the bootstrap of Portfolio's alpha, as the resamples pile up."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

import islcv
from islcv import plots
from islcv.plots.lesson12 import ALPHA
from islcv.simulation.resampling import resampled_alphas, running_sd
from islcv.widgets import Explorer, reshuffle, steps

REPEATS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
EDGES = np.linspace(0, 1.2, 41)
HIGHEST_SE = 0.25


class Run(NamedTuple):
    alphas: np.ndarray
    running_se: np.ndarray  # from the first 2 resamples, the first 3, and so on


class ResampleExplorer(Explorer):
    """Slide the number of resamples, and watch the histogram fill in and the SE settle."""

    alt = "A histogram of resampled alphas, beside their SD as the resamples accumulate."

    def __init__(self) -> None:
        self.returns = islcv.load("Portfolio")[["X", "Y"]].to_numpy()
        super().__init__(
            repeats=steps("resamples B", REPEATS, value=50),
            n=steps("rows n", [25, 50, 100], value=100),
            seed=reshuffle("New resamples"),
        )

    def compute(self, repeats: int, n: int, seed: int) -> Run:
        alphas = resampled_alphas(self.returns[:n], repeats, seed)
        return Run(alphas, running_sd(alphas))

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        self.left.set(xlim=(-0.06, 1.26), ylim=(-0.08, 1.05), xlabel=ALPHA, yticks=[])
        self.left.set_ylabel("count, scaled to fit")
        self.left.set_title("The replicates")
        plots.key(self.left, {"middle 95%": plots.SERIES[1]})
        self.right.set(xscale="log", xlim=(1.7, 6500), title="Their SD so far")
        self.right.set(xlabel="resamples B", ylabel="bootstrap SE", ylim=(0, 1.06 * HIGHEST_SE))
        self.right.set_xticks([10, 100, 1000, 5000], ["10", "100", "1,000", "5,000"])
        self.right.set_yticks([0, 0.05, 0.1, 0.15, 0.2, 0.25])
        self.right.minorticks_off()

    def draw(self, result: Run) -> None:
        alphas, se = result
        counts, _ = np.histogram(alphas, EDGES)
        self.left.stairs(counts / counts.max(), EDGES, fill=True, color=plots.FIT, alpha=0.55)
        middle = np.quantile(alphas, [0.025, 0.975]).clip(EDGES[0], EDGES[-1])
        self.left.hlines(-0.04, *middle, plots.SERIES[1], linewidth=8)
        for beyond, x, arrow in [(alphas < EDGES[0], -0.03, "<"), (alphas > EDGES[-1], 1.23, ">")]:
            if beyond.any():
                self.left.plot(x, 0.04, arrow, color=plots.TRUTH)
        so_far, shown = np.arange(2, len(alphas) + 1), se.clip(max=HIGHEST_SE)
        self.right.plot(so_far, shown, "o-", color=plots.FIT, markevery=[-1])
        self.right.plot(so_far[se > shown], shown[se > shown], "^", color=plots.TRUTH)

    def readout(self, result: Run) -> str:
        low, high = np.quantile(result.alphas, [0.025, 0.975])
        is_cut = result.running_se.max() > HIGHEST_SE or not np.all(
            (result.alphas >= EDGES[0]) & (result.alphas <= EDGES[-1])
        )
        note = " Arrows: off the scale." if is_cut else ""
        return (
            f"{len(result.alphas):,} resamples: SE {result.running_se[-1]:.3f}, "
            f"middle 95% from {low:.2f} to {high:.2f}.{note}"
        )
