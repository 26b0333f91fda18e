"""What every kind of model offers once it is tied to a table."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from islcv.core.messages import listed
from islcv.core.splits import Splits
from islcv.core.tables.table import Labels, Rows, Table

# For numbers there is only the prediction. For classes it is the class's position; a probability
# is the second class's, or with more classes one for each; a score need only rank the rows, and is
# the probability wherever the model has one.
Output = Literal["prediction", "probability", "score"]
Said = dict[Output, np.ndarray]  # what is said about some rows


class Response(NamedTuple):
    """What is predicted: numbers, or positions in ``classes``."""

    name: str
    values: np.ndarray
    classes: np.ndarray | None = None

    @classmethod
    def of_numbers(cls, name: str, values: np.ndarray | Labels) -> "Response":
        """The response of a regression."""
        if isinstance(values, Labels):
            raise ValueError(
                f"The response {name} holds labels ({listed(values.levels)}), but this model "
                f"predicts numbers. Use islcv.glm('{name} ~ ...') for two classes, or a "
                "scikit-learn classifier."
            )
        return cls(name, values)

    @classmethod
    def of_classes(cls, name: str, labels: Labels) -> "Response":
        """The response of a classifier."""
        if len(labels.levels) < 2:
            raise ValueError(
                f"{name} is always {listed(labels.levels)}: there is nothing to learn."
            )
        if labels.levels.dtype.kind == "f" and (labels.levels % 1).any():
            raise ValueError(
                f"The response {name} holds measurements ({listed(labels.levels)}), but this model "
                "predicts classes. Use a least-squares formula, or a scikit-learn regressor."
            )
        return cls(name, labels.codes, labels.levels)

    @property
    def positive_class(self) -> Any:
        """The second of two classes, or else None."""
        return None if self.classes is None or len(self.classes) != 2 else self.classes.tolist()[1]

    def decode(self, values: np.ndarray) -> np.ndarray:
        """Predictions as the user knows them: class positions become labels."""
        return values if self.classes is None else self.classes[values.astype(int)]

    def take(self, rows: Rows) -> "Response":
        """The response in some of the rows."""
        return self._replace(values=self.values[rows])

    def shape(self, count: int, output: Output) -> tuple[int, ...]:
        """The shape of what a model says about so many rows."""
        if self.classes is None or len(self.classes) == 2 or output == "prediction":
            return (count,)
        return count, len(self.classes)

    def require_classes(self, splits: Splits, output: Output) -> None:
        """Refuse splits whose training rows lack a class that the output needs."""
        name, codes, classes = self
        if classes is None:
            return
        spare = len(classes) - 2 if output == "prediction" else 0
        for split in np.flatnonzero(splits.labels_lacking(codes, len(classes)) > spare).tolist():
            absent = np.delete(classes, codes[splits[split][0]])
            raise ValueError(
                f"The training rows of split {split} have no {name} of {listed(absent)}. "
                + _way_to_train_on(absent, self, splits)
            )


def _way_to_train_on(absent: np.ndarray, response: Response, splits: Splits) -> str:
    """What would bring a missing class into every training set."""
    if (response.decode(response.values) == absent[0]).sum() == 1:
        return "That class has only one row: merge it with another class, or drop it."
    if not splits.trains_on_the_rest:
        return "Train on more rows, or merge that class with another."
    if splits.groups is not None:
        return (
            f"Use kfold(groups={splits.groups!r}, stratify={response.name!r}). If one group holds "
            "the whole class, merge it with another class."
        )
    return f"Use kfold(stratify={response.name!r})."


class Fit(ABC):
    """A fitted model."""

    problem: "Problem"

    @abstractmethod
    def output(self, table: Table, at: Rows, output: Output) -> np.ndarray:
        """What the model says about some rows."""

    def say(self, table: Table, at: Rows, outputs: Sequence[Output]) -> Said:
        """Several outputs for the same rows."""
        return {output: self.output(table, at, output) for output in outputs}


class Problem(ABC):
    """A model and a table, checked against each other and ready to fit on any of the rows."""

    table: Table
    response: Response

    @property
    def has_probabilities(self) -> bool:
        """Whether its fits give the probabilities of classes."""
        return False

    @abstractmethod
    def fit(self, train: Rows) -> Fit:
        """Fit afresh, learning from these rows alone."""

    def check(self, splits: Splits, output: Output) -> None:  # noqa: B027
        """Refuse, before any fit, what this model could not do on these splits."""

    def on(self, table: Table, response: Response) -> Self:
        """The same model, tied to some of its table's rows. Nothing needs checking again."""
        other = copy.copy(self)
        other.table, other.response = table, response
        return other
