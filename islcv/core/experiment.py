"""What every call sets up: models tied to one checked table, with their losses and splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.losses import Loss, choose
from islcv.core.models.base import Output, Problem, Response
from islcv.core.models.binding import bind_all
from islcv.core.models.candidates import Candidates, candidates
from islcv.core.splits import Splits, draw, set_aside
from islcv.core.tables.table import Rows, Table


@dataclass(frozen=True)
class Experiment:
    """Everything that is settled before the first fit. ``problems`` are the models, bound."""

    models: Candidates
    problems: Sequence[Problem]
    losses: Sequence[Loss]
    splits: Splits

    @property
    def table(self) -> Table:
        """The rows, which all the models share."""
        return self.problems[0].table

    @property
    def response(self) -> Response:
        """What all the models predict."""
        return self.problems[0].response

    @property
    def loss(self) -> Loss:
        """The first loss, which ranks the models."""
        return self.losses[0]

    @property
    def outputs(self) -> tuple[Output, ...]:
        """What the losses need each fit to say."""
        return tuple(dict.fromkeys(loss.output for loss in self.losses))

    @cached_property
    def labels(self) -> pd.Index:
        """The models' labels, as the index of a result."""
        return pd.Index(list(self.models), name=self.models.axis, tupleize_cols=False)

    def require_one_loss(self) -> None:
        """Refuse a list of losses, for a call whose result has room for one."""
        if len(self.losses) > 1:
            raise ValueError("This call takes one loss. Call it once for each of them.")

    def check(self) -> None:
        """Refuse, before any fit, splits that could not be fitted."""
        for output in self.outputs:
            self.response.require_classes(self.splits, output)
            for problem in self.problems:
                problem.check(self.splits, output)

    def within(self, rows: Rows, splitter: Any) -> "Experiment":
        """The same models and losses, on some of the rows alone, split afresh."""
        table, response = self.table.take(rows), self.response.take(rows)
        problems = [problem.on(table, response) for problem in self.problems]
        return replace(self, problems=problems, splits=draw(splitter, table, response.values))


def set_up(
    models: Any, data: pd.DataFrame, splits: Any, target: str | None, loss: Any, inner: Any = None
) -> Experiment:
    """Check a public call's arguments against each other, and draw its splits."""
    labelled, table = candidates(models), Table(data)
    if not hasattr(splits, "split"):  # Pairs of positions may know of groups too.
        splits = draw(splits, table)
    table.set_aside = set_aside([splits, inner], table)
    problems = bind_all(labelled.values(), table, target)
    response = _one_response(problems)
    losses = choose(loss, response)
    ranks = any(loss.output == "score" for loss in losses)
    if ranks and all(problem.has_probabilities for problem in problems):
        losses = [replace(x, output="probability") if x.output == "score" else x for x in losses]
    return Experiment(labelled, problems, losses, draw(splits, table, response.values))


def _one_response(problems: Sequence[Problem]) -> Response:
    """Errors can be compared only if they are errors in the same thing."""
    first = problems[0].response
    for other in (problem.response for problem in problems[1:]):
        if (other.classes is None) != (first.classes is None):
            raise ValueError(
                f"Some of these models predict {first.name} as a number and others as a class, so "
                "their errors cannot be compared. Cross-validate them separately."
            )
        if other.name == first.name and other.positive_class != first.positive_class:
            raise ValueError(f"Give the classes of {first.name} in one order in all the models.")
        if other.name != first.name and not np.array_equal(other.values, first.values):
            raise ValueError(
                f"These models predict different responses, {first.name} and {other.name}, so "
                "their errors are in different units. Give them one response; scikit-learn's "
                "TransformedTargetRegressor fits on one scale and predicts on another."
            )
    return first
