"""Lesson 09's widget: three steps of preparation, each done inside or outside the folds."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from islcv import plots
from islcv.simulation.leaks import GENES, KEPT, STUDIES, draw_studies, study_errors
from islcv.widgets import Explorer, steps, switch


class Errors(NamedTuple):
    outside: dict[str, bool]
    by_study: np.ndarray


class LeakExplorer(Explorer):
    """Move steps out of the folds, and watch the CV error of 20 hopeless studies."""

    alt = "Which steps come before the split, beside 20 studies' CV errors and the true 50%."

    def __init__(self) -> None:
        self.studies = draw_studies()
        super().__init__(
            copy=switch("copy first"),
            scale=switch("scale first"),
            screen=switch("screen first"),
            genes=steps("genes", GENES, value=1000),
        )

    def compute(self, genes: int, **outside: bool) -> Errors:
        return Errors(outside, study_errors(self.studies[:, :genes], **outside))

    def backdrop(self, figure: Figure) -> None:
        self.left, self.right = figure.subplots(1, 2)
        boxes = {"Before the split\n(all rows)": plots.MUTED}
        boxes["Inside each fold\n(training rows)"] = plots.TRAINING
        for x, (name, color) in enumerate(boxes.items()):
            self.left.add_patch(Rectangle((x - 0.47, -1.7), 0.94, 5.3, color=color, alpha=0.15))
            self.left.text(x, -1, name, ha="center", va="center", weight="bold")
        self.left.text(1, 3, "fit 1-NN", ha="center", va="center")
        self.left.set(xlim=(-0.5, 1.5), ylim=(3.6, -1.7))
        self.left.set_axis_off()
        self.right.axhline(0.5, color=plots.TRUTH, linestyle="--", linewidth=1.5, label="truth")
        self.right.set(xlim=(0, STUDIES + 1), ylim=(-0.03, 0.8), xticks=[1, 5, 10, 15, 20])
        self.right.set(xlabel="study", ylabel="CV error rate")
        self.right.yaxis.set_major_formatter(PercentFormatter(1))
        plots.label_lines(self.right)

    def draw(self, result: Errors) -> None:
        names = {"copy": "copy the ill", "scale": "scale", "screen": f"keep {KEPT} genes"}
        for y, (step, outside) in enumerate(result.outside.items()):
            self.left.text(0 if outside else 1, y, names[step], ha="center", va="center")
        study = np.arange(STUDIES) + 1
        self.right.vlines(study, 0.5, result.by_study, color=plots.VALIDATION, linewidth=1)
        self.right.plot(study, result.by_study, "o", color=plots.VALIDATION)

    def readout(self, result: Errors) -> str:
        return (
            f"Mean CV error of {STUDIES} studies: {result.by_study.mean():.0%}. The truth is 50%."
        )
