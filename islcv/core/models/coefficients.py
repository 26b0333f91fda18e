"""A formula's coefficients and their standard errors, for its columns as they were written.

A fit works with whichever columns span the same space most accurately. R reports coefficients for
the columns as typed, so those are built here, under R's names, and the fit is expressed in them.
"""

import ast
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.formulas.design import Coding
from islcv.core.formulas.expressions import Expression, unalias
from islcv.core.formulas.factors import Factor, factors_of
from islcv.core.models.linear import LinearFit
from islcv.core.models.orthonormal import orthonormalise
from islcv.core.tables.table import ALL, Table

Column = tuple[str, np.ndarray]  # its name and its values


def summary(fit: LinearFit) -> pd.DataFrame:
    """The first two columns of R's ``summary()``. A term that the others determine has NaN."""
    problem = fit.problem
    table, y = problem.table, problem.response.values
    names, columns = zip(*_columns(problem.formula.written, table), strict=True)
    basis = orthonormalise(np.array(columns, dtype=float), names.__getitem__)
    vectors, linear = basis.whitener @ basis.columns, fit.linear_predictor(table, ALL)

    weights, dispersion = problem.precision(y, linear, spare=table.n - len(vectors))
    triangle: Any = np.linalg.qr((vectors * np.sqrt(weights)).T, mode="r")
    spread = np.linalg.norm(np.linalg.solve(triangle.T, basis.transform), axis=0)
    found = {"coefficient": vectors @ linear @ basis.transform, "SE": spread * np.sqrt(dispersion)}
    result = pd.DataFrame(found, pd.Index(names, name="term"))
    result.iloc[list(basis.relations)] = np.nan
    return result


def _columns(terms: tuple[tuple[str, ...], ...], table: Table) -> Iterator[Column]:
    """R's ``model.matrix``: labels lose their first level wherever the rest of the term came."""
    earlier: set[frozenset[str]] = set()
    for term in sorted(terms, key=len):
        parts = []
        for piece in term:
            columns, are_dummies = _piece(piece, table)
            rest = frozenset(term) - {piece}
            parts.append(columns[1:] if are_dummies and rest in earlier else columns)
            if are_dummies and not rest:
                earlier.add(rest)  # With no intercept, the first dummies add up to one.
        earlier.add(frozenset(term))
        for crossed in itertools.product(*reversed(parts)):  # The first piece varies fastest.
            name = ":".join(name for name, _ in reversed(crossed)) or "(Intercept)"
            yield name, math.prod((values for _, values in crossed), start=np.ones(table.n))


def _piece(code: str, table: Table) -> tuple[list[Column], bool]:
    """The columns of one piece of a term, and whether they are dummies."""
    name, factors = unalias(code, "`").replace(" ** ", "^"), factors_of(code)
    factor, is_polynomial = factors[-1], code.startswith("poly(")
    if not is_polynomial and (factor.kind == "orthogonal" or factor.degree > 1):
        factor = Factor(Expression.of(ast.parse(code, mode="eval").body))  # such as scale(x)
    coding = Coding(factor, table, ALL, span_only=False)
    values = coding(table, ALL)
    if coding.levels is not None:
        _require_a_baseline(code, factor)
        return list(zip((name + _as_in_r(x) for x in coding.levels), values, strict=True)), True
    if coding.polynomials:
        values = values[1:] / np.sqrt(table.n)  # R's have a sum of squares of 1, not a mean.
    elif is_polynomial:
        values = values ** np.arange(1, len(factors) + 1)[:, None]
    if len(values) == 1:
        return [(name, values[0])], False
    return [(f"{name}{number}", column) for number, column in enumerate(values, start=1)], False


def _require_a_baseline(code: str, factor: Factor) -> None:
    has_contrasts = code.startswith("C(") and code != f"C({ast.unparse(factor.expression.node)})"
    is_treatment = "treatment" in code.lower() or "levels" in code
    if code.startswith("ordered(") or (has_contrasts and not is_treatment):
        raise ValueError(
            f"Coefficients compare each level with a baseline, and {unalias(code, '`')} asks for "
            "other contrasts. Write C(column), or relevel(column, ref='level') to choose it."
        )


def _as_in_r(level: object) -> str:
    if isinstance(level, bool):
        return str(level).upper()
    return f"{level:.15g}" if isinstance(level, float) else str(level)
