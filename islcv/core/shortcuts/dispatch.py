"""Shortcuts make the numbers of refitting come sooner. This module decides where one applies.

For a formula, one does if the span of its columns is the same whichever rows train, and each split
trains on all the rows that it does not hold out. A split that it cannot vouch for is refitted.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from islcv.core.experiment import Experiment
from islcv.core.formulas.design import Design
from islcv.core.models.base import Problem
from islcv.core.models.estimators import Estimator
from islcv.core.models.generalised import Generalised
from islcv.core.models.linear import LeastSquares, Linear
from islcv.core.models.orthonormal import gram_matrices, orthonormalise
from islcv.core.predictions import Predictions
from islcv.core.shortcuts import estimators, least_squares, newton
from islcv.core.splits import Splits
from islcv.core.tables.table import ALL


class FoldModels(NamedTuple):
    """One model's fits to every split: ``coefficients @ columns + offset`` on all the rows."""

    columns: np.ndarray  # orthonormal
    coefficients: np.ndarray
    offset: float
    trusted: np.ndarray


def take_shortcuts(experiment: Experiment, found: Predictions, n_jobs: int | None) -> None:
    """Record all that can be found without refitting."""
    splits, linear, others = experiment.splits, {}, {}
    for position, problem in enumerate(experiment.problems):
        if isinstance(problem, Estimator):
            others[position] = problem
        elif isinstance(problem, LeastSquares) and _applies(problem, splits):
            linear[position] = problem
        elif isinstance(problem, Generalised) and (fits := fold_models(problem, splits)):
            coefficients, x = fits.coefficients[splits.owners], fits.columns[:, splits.held_out]
            values = np.einsum("ij,ji->i", coefficients, x)
            said = {output: problem.finish(values, output) for output in experiment.outputs}
            found.record(position, None, said, fits.trusted)
    for chain in _chains(linear):
        predicted, trusted = _nested_least_squares([linear[link] for link in chain], splits)
        found.record(chain, None, {"prediction": predicted}, trusted)
    estimators.take_shortcuts(others, found, n_jobs)


def fold_models(problem: Problem, splits: Splits) -> FoldModels | None:
    """One model's coefficients on every split, or None where no shortcut applies."""
    if not (isinstance(problem, LeastSquares | Generalised) and _applies(problem, splits)):
        return None
    design, widths = _shared_design([problem])
    basis = orthonormalise(design.matrix(problem.table, ALL), design.name_of)
    columns, y = basis.whitener @ basis.columns, problem.response.values
    if isinstance(problem, LeastSquares):
        offset = problem.offset(y)
        _, trusted, coefficients = least_squares.folds(
            basis, y - offset, basis.nested(widths), splits
        )
        return FoldModels(columns, coefficients[:, 0], offset, trusted[0])
    family = newton.FAMILIES.get((problem.kind, type(problem.family.link).__name__))
    if family is None or not len(columns):
        return None
    guess = columns @ problem.family.link(problem.family.starting_mu(y))
    if (start := newton.maximum(columns, y, guess, family)) is None:
        return None
    coefficients, converged = newton.folds(columns, y * 1.0, start, family, splits)
    return FoldModels(columns, coefficients, 0.0, converged)


def _applies(problem: Linear, splits: Splits) -> bool:
    return problem.formula.fixed_span and splits.trains_on_the_rest


def _chains(problems: dict[int, LeastSquares]) -> list[list[int]]:
    """Group models into chains, in which each has all the terms of the one before."""
    terms = {position: set(problem.formula.terms) for position, problem in problems.items()}
    chains: list[list[int]] = []
    for position in sorted(terms, key=lambda position: len(terms[position])):
        for chain in chains:
            same_intercept = (frozenset() in terms[chain[0]]) == (frozenset() in terms[position])
            if same_intercept and terms[chain[-1]] <= terms[position]:
                chain.append(position)
                break
        else:
            chains.append([position])
    return chains


def _shared_design(chain: Sequence[Linear]) -> tuple[Design, np.ndarray]:
    """The largest model's design, and how many of its first columns each model has."""
    terms = list(dict.fromkeys(term for problem in chain for term in problem.formula.terms))
    design = Design(terms, chain[0].table, ALL, span_only=True)
    return design, design.ends[[len(problem.formula.terms) - 1 for problem in chain]]


def _nested_least_squares(
    chain: list[LeastSquares], splits: Splits
) -> tuple[np.ndarray, np.ndarray]:
    design, widths = _shared_design(chain)
    table, y, rows = chain[0].table, chain[0].response.values, splits.held_out
    offset = chain[0].offset(y)
    is_large = table.n >= len(splits) * max(1000, design.width)
    if is_large and splits.repeats == 1 and (len(rows) == table.n or len(splits) == 1):
        spans = [splits.span(split) for split in range(len(splits))]
        if len(rows) < table.n:  # A holdout's training rows come last, as one more span.
            spans.append(slice(len(rows), None))
            rows = np.append(rows, np.delete(np.arange(table.n), rows))
        matrix = design.matrix(table, rows)
        grams = gram_matrices(matrix, spans)
        basis = orthonormalise(matrix, design.name_of, grams.sum(axis=0))
        if basis.columns is not matrix:
            grams = gram_matrices(basis.columns, spans)
        nested = basis.nested(widths)
        predicted, trusted = least_squares.large_folds(
            basis, y[rows] - offset, nested, spans, grams, len(splits)
        )
    else:
        basis = orthonormalise(design.matrix(table, ALL), design.name_of)
        arguments = basis, y - offset, basis.nested(widths)
        if len(splits) < len(rows):
            predicted, trusted, _ = least_squares.folds(*arguments, splits)
        else:
            predicted, trusted = map(splits.of_rows, least_squares.leave_one_out(*arguments))
    predicted += offset
    return predicted, trusted
