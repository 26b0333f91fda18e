"""Which of some models is simplest, as the one-standard-error rule needs to know."""

import math
from collections.abc import Sequence
from typing import Any

from islcv.core.formulas.design import Design
from islcv.core.models.base import Problem
from islcv.core.models.estimators import Estimator
from islcv.core.models.linear import Linear
from islcv.core.models.settings import NUMBERS, differences
from islcv.core.tables.table import ALL

# scikit-learn's settings that make a model more flexible, or simpler, when they are raised.
MORE_FLEXIBLE = frozenset(
    """C degree k max_depth max_leaf_nodes n_bins n_components n_features_to_select n_knots
    n_nonzero_coefs""".split()  # noqa: SIM905
)
SIMPLER = frozenset(
    """alpha ccp_alpha min_impurity_decrease min_samples_leaf min_samples_split
    n_neighbors""".split()  # noqa: SIM905
)
# In these, an int is a count and a float is a share, and the two cannot be compared.
COUNT_OR_SHARE = {"min_samples_leaf", "min_samples_split", "n_components", "n_features_to_select"}


def simplest(problems: Sequence[Problem]) -> tuple[int, bool]:
    """The position of a model than which none is simpler, and whether all others are more complex.

    Of two models that cannot be compared, the earlier counts as the simpler.
    """
    measures = [_measure(problem) for problem in problems]
    pick = 0
    for position, measure in enumerate(measures):
        if _is_simpler(measure, measures[pick]):
            pick = position
    chosen = measures.pop(pick)
    return pick, all(_is_simpler(chosen, other) for other in measures)


def _measure(problem: Problem) -> Any:
    """What a model is judged by: a formula's number of coefficients, or an estimator itself."""
    if isinstance(problem, Linear):
        return Design(problem.formula.terms, problem.table, ALL, problem.formula.fixed_span).width
    return problem.template if isinstance(problem, Estimator) else None


def _is_simpler(model: Any, other: Any) -> bool:
    """For estimators, every setting in which they differ must say so."""
    if isinstance(model, int) and isinstance(other, int):
        return model < other
    ours, theirs = differences(other, model), differences(model, other)
    if not (ours and theirs):
        return False
    return all(_simplifies(key.rpartition("__")[2], ours[key], theirs[key]) for key in ours)


def _simplifies(name: str, value: Any, other: Any) -> bool:
    if name in COUNT_OR_SHARE and {type(value), type(other)} == {int, float}:
        return False
    value, other = (math.inf if v is None else v for v in (value, other))  # None is no limit.
    if not {type(value), type(other)} <= NUMBERS:
        return False
    return name in (MORE_FLEXIBLE if value < other else SIMPLER) and value != other
