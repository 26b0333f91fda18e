"""Lesson 10's widget: a splitter's fold map beside the errors that it finds."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.datasets import grunfeld

import islcv
from islcv import plots
from islcv.plots.folds import UNUSED
from islcv.widgets import Explorer, choice

SPLITS = 5
SPLITTERS = {
    "shuffled": islcv.kfold(SPLITS),
    "grouped by firm": islcv.kfold(SPLITS, groups="firm"),
    "grouped by year": islcv.kfold(SPLITS, groups="year"),
    "rolling": islcv.rolling(SPLITS, time="year"),
    "rolling, gap of 3": islcv.rolling(SPLITS, time="year", gap=3),
}
MODELS = {"linear": LinearRegression(), "5-NN": KNeighborsRegressor(5)}
# For the lesson's makers of cars: misspellings, nicknames, and two badges of other makers.
SAME_MAKER = {
    "capri": "mercury",
    "chevroelt": "chevrolet",
    "chevy": "chevrolet",
    "maxda": "mazda",
    "mercedes-benz": "mercedes",
    "nissan": "datsun",
    "toyouta": "toyota",
    "vokswagen": "volkswagen",
    "vw": "volkswagen",
}


class Estimate(NamedTuple):
    strips: list[tuple[np.ndarray, np.ndarray]]  # where each split's rows are drawn
    fold_errors: pd.Series
    error: float


class SplitExplorer(Explorer):
    """Choose how to split the firms' rows, and see which are held out and what error that gives."""

    alt = "A map of five splits of the firms' rows, beside each split's MSE and their pooled MSE."

    def __init__(self) -> None:
        self.firms = grunfeld.load_pandas().data
        self.logs = np.log(self.firms[["invest", "value", "capital"]])
        super().__init__(
            splitter=choice("splitter", SPLITTERS, value="shuffled"),
            model=choice("model", MODELS, value="linear"),
            order=choice("draw the rows in order of", ["year", "firm"], value="year"),
        )

    def compute(self, splitter: str, model: str, order: str) -> Estimate:
        splits = SPLITTERS[splitter].split(self.firms)
        cv = islcv.cross_validate({model: MODELS[model]}, self.logs, splits, target="invest")
        place = np.argsort(np.argsort(self.firms[order].to_numpy(), kind="stable"))
        strips = [(place[train], place[test]) for train, test in cv.splits]
        return Estimate(strips, cv.fold_errors[model], cv.error.item())

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2, sharey=True, width_ratios=[5, 4])
        self.left.set(xlim=(0, len(self.firms)), ylim=(SPLITS + 0.5, 0.5), xticks=[])
        self.left.set(xlabel="rows, in the order chosen", ylabel="split")
        self.left.spines[:].set_visible(False)
        roles = {"training": plots.TRAINING, "held out": plots.VALIDATION, "unused": UNUSED}
        plots.key(self.left, roles)
        self.right.set(xlim=(0, 4), xlabel="held-out MSE")
        plots.key(self.right, {"each split": plots.VALIDATION, "pooled": plots.TRUTH})

    def draw(self, result: Estimate) -> None:
        plots.fold_strips(result.strips, len(self.firms), ax=self.left)
        split = np.arange(SPLITS) + 1
        self.right.hlines(split, 0, result.fold_errors, color=plots.VALIDATION, linewidth=16)
        self.right.axvline(result.error, color=plots.TRUTH, linewidth=2)

    def readout(self, result: Estimate) -> str:
        low, high = result.fold_errors.min(), result.fold_errors.max()
        return f"Pooled MSE {result.error:.2f}. The splits run from {low:.2f} to {high:.2f}."
