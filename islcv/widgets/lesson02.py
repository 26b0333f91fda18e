"""Lesson 02's widget: one split of the cars, and its error curve among those of other splits."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import islcv
from islcv import plots
from islcv.plots.cars import POWERS, split_cars
from islcv.plots.scale import mark_curve_off_scale, mark_off_scale
from islcv.widgets import Explorer, reshuffle, steps

MODELS = islcv.polynomials("mpg", "horsepower", degrees=range(1, 11))
SHARES = [0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9]


class Split(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame
    errors: pd.Series
    best: int
    curve: np.ndarray
    others: pd.DataFrame


class SplitExplorer(Explorer):
    """Choose how many cars to hold out, reshuffle them, and watch the winning degree change."""

    alt = "One split of the cars with its winning fit, beside its error curve and 20 others."

    def __init__(self) -> None:
        self.auto = islcv.load("Auto")
        self.others = {
            share: islcv.cross_validate(
                MODELS, self.auto, islcv.holdout(share, seed=1000, repeats=20)
            ).repeat_errors
            for share in SHARES
        }
        super().__init__(
            share=steps("share held out", [(f"{s:.0%}", s) for s in SHARES], value=0.5),
            seed=reshuffle(),
        )

    def compute(self, share: float, seed: int) -> Split:
        cv = islcv.cross_validate(MODELS, self.auto, islcv.holdout(share, seed=seed))
        train, test = (self.auto.iloc[rows] for rows in cv.splits[0])
        curve = islcv.fit(MODELS[cv.best], train).predict(POWERS)
        return Split(train, test, cv.error, cv.best, curve, self.others[share])

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        self.left.set(xlim=(40, 235), ylim=(5, 50), title="The winner")
        self.left.set(xlabel="engine power (hp)", ylabel="fuel economy (mpg)")
        plots.key(self.left, {"training": plots.TRAINING, "held out": plots.VALIDATION})
        self.right.set(xlim=(0.5, 10.5), ylim=(5, 40), ylabel="held-out MSE", title="Errors")
        self.right.set(xticks=list(MODELS), xlabel="degree (▲ is off the scale)")
        plots.key(self.right, {"this split": plots.VALIDATION, "20 others": plots.MUTED})

    def draw(self, result: Split) -> None:
        split_cars(result.train, result.test, self.left)
        self.left.plot(POWERS.horsepower.to_numpy(), result.curve, color=plots.FIT)
        mark_curve_off_scale(self.left, POWERS.horsepower, result.curve, color=plots.FIT)
        degrees, others = list(MODELS), result.others.to_numpy().T
        self.right.plot(degrees, others, color=plots.MUTED, linewidth=1, alpha=0.6)
        mark_off_scale(self.right, degrees, result.others, color=plots.MUTED, markersize=6)
        self.right.plot(degrees, result.errors.to_numpy(), "o-", color=plots.VALIDATION)
        mark_off_scale(self.right, degrees, result.errors, color=plots.VALIDATION)
        self.right.plot(result.best, result.errors[result.best], "o", color=plots.TRUTH)

    def readout(self, result: Split) -> str:
        return (
            f"{len(result.train)} cars train and {len(result.test)} are held out. "
            f"Degree 2 has MSE {result.errors[2]:.1f}. "
            f"The winner is degree {result.best}, with {result.errors[result.best]:.1f}."
        )
