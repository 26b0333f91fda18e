"""Models that are linear in the columns of a formula, and the simplest: least squares."""

import warnings
from abc import abstractmethod

import numpy as np

from islcv.core.formulas.design import Coding, Design
from islcv.core.formulas.terms import Term, parse
from islcv.core.messages import rows
from islcv.core.models.base import Fit, Output, Problem, Response
from islcv.core.models.orthonormal import Basis, orthonormalise
from islcv.core.splits import Splits
from islcv.core.tables.table import ALL, Labels, Rows, Table


class Linear(Problem):
    """What least squares and generalised linear models share: a formula, and its columns."""

    method: str  # how it is fitted, in words

    def __init__(self, text: str, table: Table) -> None:
        self.text, self.table, self.formula = text, table, parse(text, table)
        self.response = self.read_response()

    def read_response(self) -> Response:
        """The left of the formula."""
        expression = self.formula.response
        values = expression.evaluate(self.table, ALL, {}, as_labels=self.formula.predicts_labels)
        return Response.of_numbers(expression.text, values)

    def check(self, splits: Splits, output: Output) -> None:
        # Any unseen level is refused when it is met. An identifier's is sure to be, so look for
        # one now, before a huge design is built.
        for factor in {f for term in self.formula.terms for f in term if f.kind != "orthogonal"}:
            if factor.expression.learns:
                continue
            as_labels = factor.kind == "labels"
            labels = factor.expression.evaluate(self.table, ALL, {}, as_labels=as_labels)
            if isinstance(labels, Labels):
                lonely = (np.bincount(labels.codes) == 1)[labels.codes[splits.held_out]]
                if lonely.any():
                    Design(self.formula.terms, self.table, ALL, span_only=True)  # may be too large
                    train, test = splits[splits.owners[lonely.argmax()]]
                    Coding(factor, self.table, train, span_only=True)(self.table, test)

    def fit(self, train: Rows) -> "LinearFit":
        return LinearFit(self, train)

    @abstractmethod
    def solve(self, basis: Basis, y: np.ndarray) -> tuple[np.ndarray, float]:
        """The coefficients of the orthonormal columns, and a constant to add."""

    @abstractmethod
    def finish(self, linear: np.ndarray, output: Output) -> np.ndarray:
        """From the linear predictor to what was asked for."""

    @abstractmethod
    def precision(self, y: np.ndarray, linear: np.ndarray, spare: int) -> tuple[np.ndarray, float]:
        """Each row's weight, and the dispersion, given the rows to ``spare`` for estimating it."""


class LeastSquares(Linear):
    """A formula, fitted by least squares."""

    method = "Least squares"

    def offset(self, y: np.ndarray) -> float:
        """What to take off the response before solving, so that a huge mean costs no digits."""
        return float(y.mean()) if Term() in self.formula.terms else 0.0

    def solve(self, basis: Basis, y: np.ndarray) -> tuple[np.ndarray, float]:
        offset = self.offset(y)
        return basis.whitener @ (basis.columns @ (y - offset)), offset

    def finish(self, linear: np.ndarray, output: Output) -> np.ndarray:
        return linear

    def precision(self, y: np.ndarray, linear: np.ndarray, spare: int) -> tuple[np.ndarray, float]:
        return np.ones(len(y)), np.square(y - linear).sum() / (spare or np.nan)


class LinearFit(Fit):
    """A formula's fit to some rows."""

    problem: Linear

    def __init__(self, problem: Linear, train: Rows) -> None:
        table, formula = problem.table, problem.formula
        self.problem = problem
        self.design = Design(formula.terms, table, train, formula.fixed_span)
        matrix = self.design.matrix(table, train)
        self.count = matrix.shape[1]
        low, high = matrix.min(axis=1), matrix.max(axis=1)
        self.sizes = np.maximum(high, -low)
        basis = orthonormalise(matrix, self.design.name_of)
        coefficients, self.offset = problem.solve(basis, problem.response.values[train])
        self.weights = coefficients @ basis.transform
        # A number that never varied has no effect, as in R. An absent level has an unknown one.
        self.relations = {
            column: relation
            for column, relation in basis.relations.items()
            if low[column] < high[column] or self.design.is_dummy(column) or self.count == 1
        }

    def output(self, table: Table, at: Rows, output: Output) -> np.ndarray:
        return self.problem.finish(self.linear_predictor(table, at), output)

    def linear_predictor(self, table: Table, at: Rows) -> np.ndarray:
        """The weighted sum of the design's columns, at some rows."""
        matrix = self.design.matrix(table, at)
        self._require_determined(matrix)
        return self.weights @ matrix + self.offset

    def _require_determined(self, matrix: np.ndarray) -> None:
        """A column was dropped as a mix of others. Object where it no longer is one."""
        if not self.relations:
            return
        relations = np.array(list(self.relations.values()))
        room = 1e-9 * np.abs(relations) @ (np.abs(matrix) + self.sizes[:, None])
        broken = (np.abs(relations @ matrix) > room).any(axis=1)
        if not broken.any():
            return
        if self.design.width > self.count:
            raise ValueError(
                f"The formula has {self.design.width:,} coefficients, but there are only "
                f"{rows(self.count)} to train on. Use fewer terms, or a penalty such as "
                "scikit-learn's Ridge."
            )
        columns = np.array(list(self.relations))[broken].tolist()
        for name in (self.design.name_of(c) for c in columns if self.design.is_dummy(c)):
            raise ValueError(
                f"The training rows cannot tell the effect of {name} from those of the other "
                "terms, and a row to be predicted depends on it: its combination of levels may "
                "never occur in training. Merge rare levels, or drop that term."
            )
        warnings.warn(
            f"In some training rows {self.design.name_of(columns[0])} is a mix of the other terms, "
            "so it is left out of that fit, as in R. It is no such mix in a row to be predicted, "
            "whose prediction therefore depends on the order of the terms.",
            stacklevel=2,
        )
