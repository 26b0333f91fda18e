"""What every kind of model offers once it is tied to a table."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from islcv.core.messages import listed
from islcv.core.splits import Splits
from islcv.core.tables.table import ALL, Labels, Rows, Table

# For numbers there is only the prediction. For classes it is the class's position; a probability
# is the second class's, or with more classes one for each; a score need only rank the rows.
Output = Literal["prediction", "probability", "score"]
Said = dict[Output, np.ndarray]  # what one model says about some rows


def joined(parts: Sequence[Said]) -> Said:
    """What was said about several sets of rows, end to end."""
    return {output: np.concatenate([part[output] for part in parts]) for output in parts[0]}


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
        present = splits.training_counts(codes) > 0
        needed = 2 if output == "prediction" else len(classes)
        for split in np.flatnonzero(present.sum(axis=1) < needed):
            raise ValueError(
                f"The training rows of split {split} have no {name} of "
                f"{listed(classes[~present[split]])}. Use stratify={name!r}; if the class has "
                "only one row, merge it with another class or drop it."
            )


class Fit(ABC):
    """A fitted model."""

    problem: "Problem"
    response: Response

    @abstractmethod
    def output(self, table: Table, at: Rows, output: Output) -> np.ndarray:
        """What the model says about some rows."""

    def say(self, table: Table, at: Rows, outputs: Sequence[Output]) -> Said:
        """Several outputs for the same rows."""
        return {output: self.output(table, at, output) for output in outputs}

    def predict(self, data: pd.DataFrame) -> np.ndarray:
        """Predict a number or a class for each row of a table."""
        new = Table(data, like=self.problem.table)
        return self.response.decode(self.output(new, ALL, "prediction"))

    def probabilities(self, data: pd.DataFrame) -> pd.DataFrame:
        """The probability of each class, one column a class, for each row of a table."""
        if self.response.classes is None:
            raise ValueError("This model predicts numbers, not classes. Use .predict(data).")
        chance = self.output(Table(data, like=self.problem.table), ALL, "probability")
        chances = np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance
        return pd.DataFrame(chances, index=data.index, columns=self.response.classes)


class Problem(ABC):
    """A model and a table, checked against each other and ready to fit on any of the rows."""

    table: Table
    response: Response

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
