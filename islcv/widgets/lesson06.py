"""Lesson 06's widget: how CV estimates scatter at each K, for several learners."""

from collections.abc import Callable
from functools import cache, partial

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from islcv import kfold, plots
from islcv.core.drawing.style import BIAS, VARIANCE
from islcv.plots import lesson06 as figures
from islcv.simulation import CoinWorld, LinearWorld, World
from islcv.widgets import Explorer, choice, steps

LEARNERS: dict[str, Callable[..., World]] = {
    "least squares, 2 predictors": partial(LinearWorld, predictors=2),
    "least squares, 10 predictors": partial(LinearWorld, predictors=10),
    "best of 2 coin-flip rules": partial(CoinWorld, rules=2),
    "best of 50 coin-flip rules": partial(CoinWorld, rules=50),
}
SIZES = [40, 60, 100, 200]
KS = ["2", "5", "10", "n"]
SETS = 1000


@cache  # A widget that is made again need not wait again.
def relative_estimates(learner: str, n: int) -> pd.DataFrame:
    """CV estimates over the true error of a fit to all the rows: one column for each K."""
    world = LEARNERS[learner](n, sets=SETS)
    estimates = {k: world.estimates(kfold(n if k == "n" else int(k))) for k in KS}
    return pd.DataFrame(estimates) / world.true_error(n)


class FoldsExplorer(Explorer):
    """Choose a learner and a size of data set, and see which K estimates its error best."""

    alt = "CV estimates scattered about the true error at four values of K, with their bias and SD."

    def __init__(self) -> None:
        # Simulating every setting now takes a second or two, and keeps each move quick.
        self.simulated = {
            (name, n): relative_estimates(name, n) for name in LEARNERS for n in SIZES
        }
        super().__init__(
            learner=choice("learner", LEARNERS, value="least squares, 10 predictors"),
            n=steps("rows n", SIZES, value=40),
        )

    def compute(self, learner: str, n: int) -> pd.DataFrame:
        return self.simulated[learner, n]

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        for ax in figure.axes:
            ax.set(xlim=(-0.5, len(KS) - 0.5), xlabel="K")
            ax.set_xticks(range(len(KS)), KS)
        self.left.axhline(1, color=plots.TRUTH, linestyle="--", linewidth=1.5)
        self.left.set(ylim=(0, 3), ylabel="estimate / truth", title="The estimates")
        self.right.axhline(0, color=plots.MUTED, linewidth=1)
        self.right.set(ylim=(-0.05, 0.8), ylabel="share of the truth", title="Their errors")
        self.right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        plots.key(self.right, {"bias": BIAS, "SD": VARIANCE})

    def draw(self, result: pd.DataFrame) -> None:
        figures.swarms(self.left, result)
        self.right.plot(result.mean().to_numpy() - 1, "o-", color=BIAS)
        self.right.plot(result.std().to_numpy(), "o-", color=VARIANCE)

    def readout(self, result: pd.DataFrame) -> str:
        misses = ((result - 1) ** 2).mean() ** 0.5
        listed = ", ".join(f"{miss:.0%} at K = {k}" for k, miss in misses.items())
        return f"RMSE, as a share of the truth: {listed}"
