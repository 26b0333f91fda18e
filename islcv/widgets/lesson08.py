"""Lesson 08's widget: the more candidates compete, the more optimistic the winner's score."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from islcv import plots
from islcv.plots.scale import mark_off_scale
from islcv.simulation.contests import COUNTS, SCORES, Contests
from islcv.widgets import Explorer, reshuffle, steps, switch

SIZES = [30, 50, 100]
LOOKS = dict(zip(SCORES, [plots.VALIDATION, plots.SERIES[1], plots.TRUTH], strict=True))


class Contest(NamedTuple):
    cv: np.ndarray
    true: np.ndarray
    means: pd.DataFrame


@cache  # A widget that is made again need not wait again.
def _world(n: int, useful: bool) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    contests = Contests(n, useful)
    return contests.cv, contests.true, contests.means()


class OptimismExplorer(Explorer):
    """Add candidates, and watch the winner's CV error part from its true error."""

    alt = "Each candidate's CV error with the winner marked, beside the winner's mean errors."

    def __init__(self) -> None:
        self.worlds = {(n, useful): _world(n, useful) for n in SIZES for useful in (False, True)}
        super().__init__(
            count=steps("candidates", COUNTS, value=5),
            n=steps("rows n", SIZES, value=50),
            useful=switch("useful predictors", True),
            seed=reshuffle("New data set"),
        )

    def compute(self, count: int, n: int, useful: bool, seed: int) -> Contest:
        cv, true, means = self.worlds[n, useful]
        return Contest(cv[seed % len(cv), :count], true[seed % len(cv), :count], means)

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2, width_ratios=[2, 3])
        self.left.set(xlim=(-0.05, 1.25), ylim=(0, 2), xticks=[], title="One data set")
        self.left.set(xlabel="the candidates, side by side", ylabel="MSE")
        self.right.set(xscale="log", xlim=(0.85, 240), ylim=(0.4, 1.5), title="Mean of 400")
        self.right.set(xlabel="candidates tried", ylabel="MSE")
        self.right.set_xticks(COUNTS, map(str, COUNTS))
        self.right.minorticks_off()
        plots.key(self.right, dict(zip(["CV", "nested", "true"], LOOKS.values(), strict=True)))

    def draw(self, result: Contest) -> None:
        count, winner = len(result.cv), result.cv.argmin()
        x = (np.arange(count) + 0.5) / count
        self.left.plot(x, result.cv, "o", color=plots.MUTED, markersize=5, markeredgewidth=0)
        mark_off_scale(self.left, x, result.cv, color=plots.MUTED)
        score, true = result.cv[winner], result.true[winner]
        self.left.plot([x[winner], 1.15], [score, score], "o-", color=plots.VALIDATION, ms=8, lw=1)
        self.left.plot([1.15, 1.15], [score, true], ":D", color=plots.TRUTH, markevery=[1], ms=8)
        mark_off_scale(self.left, 1.15, [score, true], color=plots.TRUTH)
        self.right.axvline(count, color=plots.MUTED, linewidth=12, alpha=0.25)
        for name, color in LOOKS.items():
            line = "--" if name == "true" else "-"
            self.right.plot(COUNTS, result.means[name].to_numpy(), line, color=color)

    def readout(self, result: Contest) -> str:
        winner = result.cv.argmin()
        score, nested, true = result.means.loc[len(result.cv)]
        return (
            f"This winner: CV {result.cv[winner]:.2f}, true {result.true[winner]:.2f}."
            f" On average: CV {score:.2f}, nested CV {nested:.2f}, true {true:.2f}"
        )
