"""Lesson 04's widget: step through the folds, with each one's rows, fit and error."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import islcv
from islcv import plots
from islcv.plots.cars import POWERS, split_cars
from islcv.plots.scale import mark_off_scale
from islcv.widgets import Explorer, reshuffle, slider, steps

MODEL = "mpg ~ poly(horsepower, 2)"
FOLDS = [2, 5, 10, 20]


class Fold(NamedTuple):
    number: int
    train: np.ndarray
    test: np.ndarray
    curve: np.ndarray
    fold_errors: np.ndarray
    error: float


class FoldExplorer(Explorer):
    """Choose K and a fold, and see which cars it holds out, its parabola and its error."""

    alt = "One fold's rows as a strip, its parabola over the cars, and a bar for each fold's MSE."
    size = (9, 3.6)

    def __init__(self) -> None:
        self.auto: pd.DataFrame = islcv.load("Auto")
        k, fold = steps("folds K", FOLDS, value=10), slider("fold", 1, 10, value=1)
        k.observe(lambda change: setattr(fold, "max", change.new), "value")
        super().__init__(k=k, fold=fold, seed=reshuffle())

    def compute(self, k: int, fold: int, seed: int) -> Fold:
        cv = islcv.cross_validate(MODEL, self.auto, islcv.kfold(k, seed=seed))
        fold = min(fold, k)
        train, test = cv.splits[fold - 1]
        curve = islcv.fit(MODEL, self.auto.iloc[train]).predict(POWERS)
        return Fold(fold, train, test, curve, cv.fold_errors[MODEL].to_numpy(), cv.error.item())

    def backdrop(self, figure: Figure) -> None:
        axes = figure.subplot_mosaic("ss;lr", height_ratios=[1, 11])
        self.strip, self.left, self.right = axes["s"], axes["l"], axes["r"]
        self.strip.set(xlim=(0, len(self.auto)), ylim=(0.6, 1.4), title="The 392 rows")
        self.strip.set(xticks=[], yticks=[], frame_on=False)
        plots.key(self.strip, {"training": plots.TRAINING, "held out": plots.VALIDATION})
        self.left.set(xlim=(40, 235), ylim=(5, 50), title="This fold's fit")
        self.left.set(xlabel="engine power (hp)", ylabel="fuel economy (mpg)")
        self.right.set(xlim=(0, 1), ylim=(0, 60), xticks=[], title="Each fold's error")
        self.right.set(xlabel="folds 1 to K (black line: CV error)", ylabel="MSE")

    def draw(self, result: Fold) -> None:
        plots.fold_strips([(result.train, result.test)], len(self.auto), ax=self.strip)
        split_cars(self.auto.iloc[result.train], self.auto.iloc[result.test], self.left)
        self.left.plot(POWERS.horsepower.to_numpy(), result.curve, color=plots.FIT)
        k = len(result.fold_errors)
        colors = np.where(np.arange(k) + 1 == result.number, plots.VALIDATION, plots.MUTED)
        centres = (np.arange(k) + 0.5) / k
        self.right.vlines(centres, 0, result.fold_errors, colors.tolist(), linewidth=210 / k)
        mark_off_scale(self.right, centres, result.fold_errors, color=plots.TRUTH)
        self.right.axhline(result.error, color=plots.TRUTH, linewidth=1.5)

    def readout(self, result: Fold) -> str:
        errors = result.fold_errors
        return (
            f"Fold {result.number} holds out {len(result.test)} cars: "
            f"MSE {errors[result.number - 1]:.1f}. The {len(errors)} folds run from "
            f"{errors.min():.1f} to {errors.max():.1f}. CV error {result.error:.2f}"
        )
