"""Try a user's loss on predictions that are known to be right and wrong, before any fit."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from islcv import parallel
from islcv.core.messages import listed
from islcv.core.models.base import Response

Function = Callable[[np.ndarray, np.ndarray], Any]
PROBABILITY_METRICS = {"average_precision_score", "brier_score_loss", "log_loss", "roc_auc_score"}
SURE = 1 - 1e-6  # a probability that leaves logarithms finite
MOST_SHIFTS = 100


class Trial:
    """A loss, asked about the response itself and about spoilt copies of it."""

    def __init__(self, function: Function, response: Response, on_probabilities: bool) -> None:
        self.function, self.response = function, response
        self.on_probabilities = on_probabilities

    def loss(self, actual: np.ndarray, guess: np.ndarray) -> float:
        """The loss, or NaN where it is undefined. That tells nothing against it."""
        if self.on_probabilities:
            count = len(self.response.classes)  # type: ignore[arg-type]
            sure = guess == 1 if count == 2 else guess[:, None] == np.arange(count)
            guess = np.where(sure, SURE, (1 - SURE) / (count - 1))
        try:
            with parallel.recording(), np.errstate(all="ignore"):
                return float(self.function(actual.copy(), guess.copy()))
        except Exception:  # If it fails on real predictions too, the user hears of it then.
            return math.nan

    def spoilt(self) -> Iterator[np.ndarray]:
        """Wrong values for the response, the most telling first."""
        y, classes = self.response.values, self.response.classes
        if classes is None:
            far = 10 * np.abs(y).max() or 1.0
            yield from (y + far, y - far, y.max() + y.min() - y)
            return
        yield from ((y + 1) % len(classes), np.zeros_like(y), np.ones_like(y))
        for shift in range(2, min(len(classes), MOST_SHIFTS)):
            yield (y + shift) % len(classes)

    def require_sense(self) -> None:
        """Refuse a loss that rewards mistakes, or that ignores one of its two arguments."""
        y = self.response.values
        ideal = self.loss(y, y)
        # Under some costs it is right to guess one class always, so only total failure counts.
        failures = itertools.islice(self.spoilt(), 3 if self.response.classes is None else 1)
        for found in (self.loss(y, wrong) for wrong in failures):
            if found < ideal - 1e-9 * abs(ideal) - 1e-12 and not self._ignores_actual(ideal):
                raise ValueError(
                    f"The loss gives {ideal:.3g} for perfect predictions and {found:.3g} for wrong "
                    "ones, so higher is better for it. Turn a score round: lambda y, guess: "
                    "1 - score(y, guess). Give an error no minus sign, and take its absolute value."
                )
        ignores_guess = all(self.loss(y, wrong) == ideal for wrong in self.spoilt())
        if ignores_guess or self._ignores_actual(ideal):
            ignored = "predictions" if ignores_guess else "actual values"
            raise ValueError(
                f"The loss cannot tell right from wrong: it gives {ideal:.3g} whatever the "
                f"{ignored} are. {self._what_it_is_given()}"
            )

    def growth(self) -> float:
        """The power of the number of rows with which it grows: 0 for a mean, and 1 for a sum."""
        y = self.response.values
        for wrong in itertools.islice(self.spoilt(), 3):
            once, twice = self.loss(y, wrong), self.loss(np.tile(y, 2), np.tile(wrong, 2))
            if once and 0 < twice / once < math.inf:
                return max(round(2 * math.log2(twice / once)) / 2, 0)
        return 0

    def _ignores_actual(self, ideal: float) -> bool:
        return all(self.loss(wrong, self.response.values) == ideal for wrong in self.spoilt())

    def _what_it_is_given(self) -> str:
        classes = self.response.classes
        if classes is None:
            return "Compare its two arguments, as in np.mean(np.abs(actual - predicted))."
        if not self.on_probabilities:
            return (
                f"It is given the labels {listed(classes, 5)}, so compare with those, as in "
                f"actual == {listed(classes[1:2])}."
            )
        return (
            f"Inside on_probabilities, actual holds the position of each row's class among "
            f"{listed(classes, 5)}: write actual == 1 for {listed(classes[1:2])}."
        )


def refuse_probability_metrics(function: Function) -> None:
    """These accept predicted classes in place of probabilities, and give a meaningless number."""
    function = getattr(function, "func", function)
    code = getattr(function, "__code__", None)
    mentioned = {getattr(function, "__name__", ""), *(code.co_names if code else ())}
    for name in sorted(mentioned & PROBABILITY_METRICS):
        raise ValueError(
            f"{name} scores probabilities, and a plain function is given predicted classes. Use "
            "loss='log_loss', '1-auc' or 'mse' (the Brier score), or islcv.on_probabilities(...)."
        )
