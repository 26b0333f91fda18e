"""Lesson 07's widget: where the rows of a rare class land, with and without stratifying."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.stats import hypergeom

import islcv
from islcv import plots
from islcv.plots.lesson07 import RARE
from islcv.widgets import Explorer, reshuffle, steps, switch

ROWS, FOLDS = 100, 5
FOLD_SIZE = ROWS // FOLDS
COUNTS = np.arange(FOLD_SIZE + 1)
# The order in which rows turn rare. Scattering them lets a stratified reshuffle be seen.
RANKS = np.random.default_rng(0).permutation(ROWS)


class Deal(NamedTuple):
    rare: np.ndarray  # of shape (folds, rows in a fold)
    counts: np.ndarray  # the rare rows in each fold
    chances: np.ndarray  # of each of COUNTS, for one fold over all possible shuffles


def deal(rare: int, stratify: bool, seed: int) -> Deal:
    """Divide the rows into folds, and count the rare ones in each."""
    is_rare = rare > RANKS
    folds = islcv.kfold(FOLDS, seed=seed, stratify="rare" if stratify else None)
    pairs = folds.split(pd.DataFrame({"rare": is_rare}))
    by_fold = np.array([is_rare[test] for _, test in pairs])
    counts = by_fold.sum(axis=1)
    if stratify:  # Every shuffle gives these counts.
        return Deal(by_fold, counts, np.bincount(counts, minlength=len(COUNTS)) / FOLDS)
    return Deal(by_fold, counts, hypergeom.pmf(COUNTS, ROWS, rare, FOLD_SIZE))


class BalanceExplorer(Explorer):
    """Make one class rarer, and see which folds are left without it."""

    alt = "Five folds of 20 rows with the rare class marked, beside the chance of each count."

    def __init__(self) -> None:
        super().__init__(
            rare=steps("rare rows in 100", [2, 3, 4, 5, 7, 10, 13, 20, 30, 40, 50], value=10),
            stratify=switch("stratify"),
            seed=reshuffle(),
        )

    def compute(self, rare: int, stratify: bool, seed: int) -> Deal:
        return deal(rare, stratify, seed)

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.place, self.fold = np.meshgrid(COUNTS[1:], np.arange(1, FOLDS + 1))
        self.left.plot(self.place.ravel(), self.fold.ravel(), "o", color=plots.MUTED, alpha=0.5)
        self.left.set(xlim=(0.3, 20.7), ylim=(5.6, 0.4), xticks=[1, 5, 10, 15, 20])
        self.left.set(xlabel="rows of the fold", ylabel="fold", title="This shuffle")
        plots.key(self.left, {"rare": RARE, "common": plots.MUTED})
        self.right.set(xlim=(-0.7, 20.7), ylim=(0, 1.02), xticks=range(0, 21, 5))
        self.right.set(xlabel="rare rows in one fold", ylabel="chance", title="All shuffles")
        self.right.yaxis.set_major_formatter(PercentFormatter(1))

    def draw(self, result: Deal) -> None:
        rare = result.rare
        self.left.plot(self.place[rare], self.fold[rare], "o", color=RARE, markersize=12)
        self.right.vlines(COUNTS, 0, result.chances, color=plots.VALIDATION, linewidth=9)

    def readout(self, result: Deal) -> str:
        return (
            f"Rare rows by fold: {', '.join(map(str, result.counts))}. "
            f"A fold has none {result.chances[0]:.1%} of the time. "
            f"Baseline accuracy: {1 - result.counts.sum() / ROWS:.0%}"
        )
