"""Checks on the counts, seeds and levels that public functions take."""

from numbers import Integral, Real
from typing import Any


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
