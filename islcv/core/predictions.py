"""What each model says of each held-out row, gathered as shortcuts and refits find it."""

import math

import numpy as np

from islcv.core import limits
from islcv.core.experiment import Experiment
from islcv.core.models.base import Said


class Predictions:
    """``said`` has one row a model, in the order of ``splits.held_out``.

    ``known`` says for which models and splits it has been filled in.
    """

    def __init__(self, experiment: Experiment) -> None:
        self.splits, self.said = experiment.splits, Said()
        self.known = np.zeros((len(experiment.problems), len(self.splits)), dtype=bool)
        shape, rows = experiment.response.shape, len(self.splits.held_out)
        self.shapes = {o: (len(self.known), *shape(rows, o)) for o in experiment.outputs}
        size = sum(map(math.prod, self.shapes.values()))
        limits.require_room(size, "The held-out predictions", "Use fewer models or repeats.")

    def record(
        self, models: int | list[int], split: int | None, said: Said, trusted: bool | np.ndarray
    ) -> None:
        """Note what some models say on one split, or with None on all of them."""
        self.known[models, slice(None) if split is None else split] = trusted
        if split is None and models == list(range(len(self.known))):
            self.said = said  # A copy would double the memory that many rows take.
            return
        rows = slice(None) if split is None else self.splits.span(split)
        self.said = self.said or {output: np.empty(shape) for output, shape in self.shapes.items()}
        for output, values in said.items():
            self.said[output][models, rows] = values
