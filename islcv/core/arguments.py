"""Checks on the counts, seeds, levels and keywords that public functions take."""

import functools
import inspect
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
_WEIGHTS = (
    "islcv has no sample weights. To weigh classes, give a scikit-learn classifier class_weight=. "
    "To weigh rows, use scikit-learn's own cross_validate(model, X, y, cv=islcv.kfold(10), "
    "params={'sample_weight': weights})."
)
# What people who know R or scikit-learn try, and what does work.
BORROWED = {
    "weights": _WEIGHTS,
    "sample_weight": _WEIGHTS,
    "offset": "islcv has no offsets. Use statsmodels' GLM(y, X, family, offset=...) in a loop "
    "over islcv.kfold(10).split(data).",
    "groups": "Cross-validation takes them in its splits: islcv.kfold(5, groups='column'). To fit "
    "a model without that column, drop it from the data.",
}


def explaining_keywords(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a public call say what to do in place of a borrowed keyword that it lacks."""
    lacking = BORROWED.keys() - inspect.signature(function).parameters

    @functools.wraps(function)
    def call(*values: Parameters.args, **named: Parameters.kwargs) -> Result:
        for name in lacking.intersection(named):
            raise ValueError(f"{name}= is not supported here. {BORROWED[name]}")
        return function(*values, **named)

    return call


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """Return ``value`` as an int, or say which values ``name`` can take."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be a whole number {span}, but {name}={value!r}.")
    return int(value)


def check_seed(seed: int | None) -> None:
    """A seed is a whole number that numpy accepts, or None for a new draw on every use."""
    if seed is not None:
        whole_number("seed", seed, 0, 2**32 - 1)


def tail_share(level: float) -> float:
    """The share of the time that an interval of this level may miss on each side."""
    if not (isinstance(level, Real) and 0 < level < 1):
        raise ValueError(f"level={level!r} must lie between 0 and 1. For 95%, use level=0.95.")
    return (1 - level) / 2
