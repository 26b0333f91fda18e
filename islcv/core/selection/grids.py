"""Candidates made from an estimator's settings."""

import difflib
import itertools
import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from islcv.core.messages import listed
from islcv.core.models.candidates import Candidates
from islcv.core.models.settings import ATOMS, same, varied

MOST_CANDIDATES = 10_000


def grid(estimator: Any, /, *unnamed: Any, **settings: Iterable[Any]) -> Candidates:
    """One copy of an estimator for each combination of settings, in the order given.

    Parameters
    ----------
    estimator : scikit-learn estimator or pipeline
    **settings : sequences of values
        The last setting varies fastest, and a repeated value counts once. In a pipeline, ``alpha``
        will do for ``ridge__alpha`` if only one step has it.

    Returns
    -------
    A mapping from label to model. With one setting, the labels are its values.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> grid(Ridge(), alpha=[100, 10])
    {100: Ridge(alpha=100), 10: Ridge(alpha=10)}
    >>> list(grid(Ridge(), alpha=[100, 10], positive=[True]))
    ['alpha=100, positive=True', 'alpha=10, positive=True']
    """
    from sklearn.base import clone

    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise ValueError(
            f"grid takes a scikit-learn estimator, such as Ridge(), not {estimator!r}. For "
            "formulas, use islcv.polynomials(...) or write {label: formula, ...}."
        )
    if unnamed or not settings:
        raise ValueError("Name a setting and the values to try: grid(Ridge(), alpha=[10, 1]).")
    keys = [_full_name(estimator, name) for name in settings]
    if len(set(keys)) < len(keys):
        raise ValueError(f"Two of {listed(list(settings), 9)} name one setting. Give it once.")
    values = [_values(name, given) for name, given in settings.items()]
    if (count := math.prod(map(len, values))) > MOST_CANDIDATES:
        raise ValueError(
            f"These settings make {count:,} candidates, and the limit is {MOST_CANDIDATES:,}. "
            "Try fewer values."
        )
    labels, axis = _labels(list(settings), values)
    if len(set(labels)) < len(labels):
        raise ValueError(
            "Some of these values differ but print alike, so they cannot label the models. "
            "Pass {label: model, ...} in place of a grid."
        )
    origin, models = clone(estimator), Candidates(axis=axis)
    for label, chosen in zip(labels, itertools.product(*values), strict=True):
        models[label] = varied(origin, dict(zip(keys, chosen, strict=True)))
        models.settings[label] = dict(zip(settings, chosen, strict=True))
    return models


def _full_name(estimator: Any, name: str) -> str:
    known = list(estimator.get_params())
    found = [name] if name in known else [key for key in known if key.endswith(f"__{name}")]
    if len(found) > 1:
        raise ValueError(f"Several steps have a setting {name!r}. Say which: {listed(found, 9)}.")
    if not found:
        short = [key.rpartition("__")[2] for key in known]
        near = difflib.get_close_matches(name, known + short, n=1)
        advice = f"Did you mean {near[0]!r}?" if near else f"It has {listed(known, 30)}."
        raise ValueError(f"{type(estimator).__name__} has no setting {name!r}. {advice}")
    return found[0]


def _values(name: str, given: Any) -> list[Any]:
    """The distinct values, in order. No more are read than a grid may have."""
    ordered = np.iterable(given) and not isinstance(given, str | set | Mapping)
    values = list(itertools.islice(given, MOST_CANDIDATES + 1)) if ordered else []
    if not values:
        raise ValueError(
            f"{name}={given!r} is not a list of values to try. Write {name}=[first, second, ...]."
        )
    if len(values) > MOST_CANDIDATES:
        raise ValueError(
            f"{name} has too many values: the limit is {MOST_CANDIDATES:,} candidates. Try fewer."
        )
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)
    distinct: list[Any] = []
    seen: dict[Any, list[Any]] = {}
    for value in plain:
        alike = seen.setdefault(value if type(value) in ATOMS else repr(value), [])
        if not (alike and any(same(value, other) for other in alike)):
            alike.append(value)
            distinct.append(value)
    return distinct


def _labels(names: list[str], values: list[list[Any]]) -> tuple[list[Any], str]:
    if len(names) == 1:
        (only,) = values
        plain = all(issubclass(kind, Real | str) for kind in set(map(type, only)))
        distinct = plain and len(set(only)) == len(only)  # As keys, 1 and 1.0 are the same.
        return only if distinct else list(map(repr, only)), names[0]
    shown = ([f"{name}={v!r}" for v in vs] for name, vs in zip(names, values, strict=True))
    return list(map(", ".join, itertools.product(*shown))), "settings"
