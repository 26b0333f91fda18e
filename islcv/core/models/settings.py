"""Copy and compare estimators through their attributes, which are their settings.

scikit-learn's ``clone`` and ``get_params`` read a signature on every call. For a grid of a hundred
penalties, that takes longer than the whole of cross-validation.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

NUMBERS = frozenset({int, float, np.int32, np.int64, np.float32, np.float64})
ATOMS = NUMBERS | {bool, str, type(None)}


def varied(model: Any, changes: Mapping[str, Any]) -> Any:
    """What ``clone(model).set_params(**changes)`` gives, for a model that is not fitted."""
    other = _copy(model)
    for key, value in changes.items():
        *path, name = key.split("__")
        owner = other
        for part in path:
            owner = _parts(owner).get(part)
        if type(value) not in ATOMS or not _is_plain(owner.__class__) or name not in vars(owner):
            return other.set_params(**{key: _copy(value) for key, value in changes.items()})
        setattr(owner, name, value)
    return other


def differences(model: Any, other: Any, prefix: str = "") -> dict[str, Any] | None:
    """The simple values that ``other`` sets otherwise. None if it may differ in any other way."""
    if type(model) is not type(other) or not _is_plain(model.__class__):
        return None
    before, after = _parts(model), _parts(other)
    if list(before) != list(after):
        return None
    found = {}
    for name, new in after.items():
        if (old := before[name]) is new:
            continue
        if type(old) in ATOMS and type(new) in ATOMS:
            if old != new or type(old) is not type(new):  # max_features=1 is not 1.0.
                found[prefix + name] = new
        elif inner := differences(old, new, f"{prefix}{name}__"):
            found |= inner
        elif not same(old, new):
            return None
    return found


def same(value: Any, other: Any) -> bool:
    """Whether two settings, or two estimators, are surely the same."""
    if value is other or type(value) is not type(other):
        return value is other
    if isinstance(value, list | tuple):
        return len(value) == len(other) and all(map(same, value, other))
    if isinstance(value, dict):
        return same(list(value.items()), list(other.items()))
    if isinstance(value, np.ndarray):
        return np.array_equal(value, other)
    if type(value) in ATOMS:
        return value == other or (value != value and other != other)  # An imputer looks for NaN.
    is_known = type(value).__module__.startswith("sklearn.") or _is_plain(value.__class__)
    return is_known and hasattr(value, "__dict__") and same(vars(value), vars(other))


def _parts(model: Any) -> dict[str, Any]:
    """A model's attributes, with a pipeline's steps under their own names."""
    if not _is_plain(model.__class__):
        return {}
    parts = vars(model)
    if "steps" in parts and type(model).__name__ == "Pipeline":
        return parts | {"steps": None} | dict(parts["steps"])
    return parts


def _copy(value: Any) -> Any:
    kind: Any = type(value)
    if kind in ATOMS:
        return value
    if kind in {list, tuple}:
        return kind(map(_copy, value))
    if not _is_plain(kind):
        from sklearn.base import clone

        return clone(value, safe=False)
    other = object.__new__(kind)
    other.__dict__ = state = vars(value).copy()
    if not ATOMS.issuperset(map(type, state.values())):
        state |= {name: _copy(part) for name, part in state.items()}
    return other


@cache
def _is_plain(kind: type) -> bool:
    """Whether a class keeps, sets and clones its settings in scikit-learn's standard way."""
    from sklearn.base import BaseEstimator
    from sklearn.pipeline import Pipeline

    methods = "get_params", "set_params", "__sklearn_clone__", "__setattr__"
    return kind is Pipeline or all(
        getattr(kind, name, None) is getattr(BaseEstimator, name) for name in methods
    )
