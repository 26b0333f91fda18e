"""Turn terms into a design matrix, with everything that is learned taken from the training rows.

Throughout the package a design is stored one *column of the model* to a row of the array, so that
each column is contiguous in memory.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from islcv.core import limits
from islcv.core.formulas import polynomial
from islcv.core.formulas.expressions import Expression, dotted
from islcv.core.formulas.factors import Factor
from islcv.core.formulas.terms import Term
from islcv.core.messages import listed
from islcv.core.tables.columns import is_boolean
from islcv.core.tables.table import Labels, Rows, Table


class Coding:
    """How one expression becomes columns: as it is, as dummies, or as polynomials."""

    def __init__(self, factor: Factor, table: Table, train: Rows, span_only: bool) -> None:
        self.expression, self.state = factor.expression, dict[Any, Any]()
        self.as_labels = factor.kind == "labels" or _is_boolean(factor, table)
        self.levels: dict[Any, int] | None = None
        self.polynomials: polynomial.Polynomials | None = None
        self.width, self.centre = 1, 0.0
        values = self.values(table, train)
        is_power = factor.kind == "orthogonal" or factor.degree > 1
        if is_power and (isinstance(values, Labels) or values.ndim > 1):
            raise ValueError(
                f"{self.expression.text} is not one column of numbers, so it has no powers and no "
                "scale. Put it in the formula as it is."
            )
        if isinstance(values, Labels):
            counts = np.bincount(values.codes)
            present = values.levels[np.flatnonzero(counts)]
            self.commonest = values.levels.tolist()[counts.argmax()]
            self.levels = {level: code for code, level in enumerate(present.tolist())}
            self.width = len(present)
        elif values.ndim > 1:
            self.width = len(values)
        elif factor.kind == "orthogonal":
            name = self.expression.text
            self.polynomials = polynomial.learn(values, factor.degree, name, span_only=span_only)

    def values(self, table: Table, at: Rows) -> np.ndarray | Labels:
        """The expression's values, before coding."""
        as_labels = self.as_labels or (table.like is not None and self.levels is not None)
        return self.expression.evaluate(table, at, self.state, as_labels=as_labels)

    def __call__(self, table: Table, at: Rows) -> np.ndarray:
        values = self.values(table, at)
        if isinstance(values, Labels):
            return self.codes(values) == np.arange(self.width)[:, None]
        if self.polynomials:
            return self.polynomials(values)
        return np.atleast_2d(values - self.centre if self.centre else values)

    def centre_if_huge(self, table: Table, train: Rows) -> None:
        """Take off a constant that dwarfs the values' spread, and would swamp their products."""
        values = self.values(table, train)
        if not isinstance(values, Labels) and 0 < np.ptp(values) < 1e-3 * np.abs(values).min():
            self.centre = float(values.mean())

    def codes(self, labels: Labels) -> np.ndarray:
        """Each row's position among the training levels."""
        known = self.levels or {}
        codes = np.array([known.get(level, -1) for level in labels.levels.tolist()])[labels.codes]
        if codes.min() < 0:
            unseen = labels.levels[np.unique(labels.codes[codes < 0])]
            raise ValueError(
                f"{self.expression.text} is {listed(unseen)} in rows to be predicted but in no "
                f"training row, so the model has no coefficient for it. {self._way_out()}"
            )
        return codes

    def _way_out(self) -> str:
        """Not to stratify: that fails on a level with one row, and leaks if it is a group."""
        if not dotted(self.expression.node):
            return "Use fewer and wider levels, or leave the term out."
        (name,), levels = self.expression.columns, list(self.levels or ())
        column = f"data[{name!r}]"
        return (
            f"The training rows have {listed(levels)}. Leave the column out of the formula; or "
            f"merge rare levels with a common one, as in {column} = {column}.mask({column}.groupby("
            f"{column}).transform('size') < 10, {self.commonest!r}); or use a pipeline with "
            "OneHotEncoder(handle_unknown='ignore')."
        )


def _is_boolean(factor: Factor, table: Table) -> bool:
    """A column of True and False, standing by itself, is a pair of labels, as in R."""
    if factor != Factor(factor.expression) or not dotted(factor.expression.node):
        return False
    return any(is_boolean(table.series(name)) for name in factor.expression.columns)


def _source(factor: Factor) -> tuple[Expression, str, bool]:
    """Factors with the same source share one coding: all the degrees of a polynomial, say."""
    return factor.expression, factor.kind, factor.kind == "plain" and factor.degree > 1


class Design:
    """The columns of some terms. The columns of the first few terms are those terms' design."""

    def __init__(self, terms: Sequence[Term], table: Table, train: Rows, span_only: bool) -> None:
        # Sorted, so that the order of the arithmetic is the same in every process.
        self.terms = [sorted(term, key=lambda f: (f.degree, str(f), f.kind)) for term in terms]
        factors = sorted((f for term in self.terms for f in term), key=lambda f: f.degree)
        highest = {_source(factor): factor for factor in factors}
        self.codings = {key: Coding(f, table, train, span_only) for key, f in highest.items()}
        earlier: set[Term] = set()
        self.picks = []
        crossed = {f for term in terms if len(term) > 1 for f in term if f == Factor(f.expression)}
        for term, ordered in zip(terms, self.terms, strict=True):
            self.picks.append([self._pick(f, term - {f} in earlier) for f in ordered])
            crossed -= {f for f in term if term - {f} not in earlier}
            earlier.add(term)
        for factor in crossed:  # Each of its terms comes with its margin, which absorbs a shift.
            self.codings[_source(factor)].centre_if_huge(table, train)
        widths = [math.prod(pick.stop - pick.start for pick in picks) for picks in self.picks]
        self._require_room(widths, table.n)
        self.ends = np.cumsum(widths)
        self.width = int(self.ends[-1])

    def _pick(self, factor: Factor, has_margin: bool) -> slice:
        """Which of a coding's columns a factor takes. One dummy goes if it would be redundant."""
        coding = self.codings[_source(factor)]
        if coding.polynomials:
            return slice(factor.degree, factor.degree + 1)
        return slice(int(coding.levels is not None and has_margin), coding.width)

    def _require_room(self, widths: list[int], n: int) -> None:
        width, widest = sum(widths), widths.index(max(widths))
        if width <= limits.MOST_COLUMNS and width * n <= limits.MOST_NUMBERS:
            return
        advice = (
            f"{':'.join(map(str, self.terms[widest]))} makes {max(widths):,} of them. If it "
            "identifies rows, leave it out; otherwise merge its levels or use fewer rows."
            if max(widths) > 1
            else "Use fewer terms or fewer rows."
        )
        limits.require_room(width * n, f"A design of {n:,} rows and {width:,} columns", advice)
        raise ValueError(
            f"The design has {width:,} columns, and the limit is {limits.MOST_COLUMNS:,}. {advice}"
        )

    @np.errstate(over="ignore", invalid="ignore")  # The fit refuses it, naming the column.
    def matrix(self, table: Table, at: Rows) -> np.ndarray:
        """The design at some rows, of shape (columns, rows)."""
        count = table.n if isinstance(at, slice) else len(at)
        matrix = np.empty((self.width, count))
        for block in limits.blocks(count, self.width, least=8192):
            rows = block if isinstance(at, slice) else at[block]
            coded = {key: coding(table, rows) for key, coding in self.codings.items()}
            start = 0
            for term, picks, end in zip(self.terms, self.picks, self.ends.tolist(), strict=True):
                parts = [_part(coded, *choice) for choice in zip(term, picks, strict=True)]
                product = parts[0] if parts else np.ones(1)
                for part in parts[1:]:
                    product = (product[:, None] * part).reshape(-1, part.shape[1])
                matrix[start:end, block], start = product, end
        return matrix

    def term_of(self, column: int) -> list[Factor]:
        """The factors whose product made a column."""
        return self.terms[int(np.searchsorted(self.ends, column, side="right"))]

    def name_of(self, column: int) -> str:
        """What to call a column in a message."""
        return ":".join(map(str, self.term_of(column))) or "the intercept"

    def is_dummy(self, column: int) -> bool:
        """Whether a column stands for a level, alone or in a product."""
        return any(self.codings[_source(f)].levels is not None for f in self.term_of(column))


def _part(coded: dict[Any, np.ndarray], factor: Factor, pick: slice) -> np.ndarray:
    source = _source(factor)
    return coded[source][pick] ** factor.degree if source[2] else coded[source][pick]
