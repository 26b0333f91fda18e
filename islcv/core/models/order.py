"""Whether candidates stand simplest first, as the one-standard-error rule needs them to."""

import itertools
import math
from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np

# scikit-learn's settings whose effect is the same in every estimator: raising one makes the model
# more flexible (+1) or simpler (-1).
FLEXIBILITY = {
    **dict.fromkeys(["C", "degree", "max_depth", "max_leaf_nodes", "n_components", "n_knots"], 1),
    **dict.fromkeys(["alpha", "ccp_alpha", "min_samples_leaf", "min_samples_split"], -1),
    "n_neighbors": -1,
}


def disorder(models: Mapping[Any, Any], axis: Hashable) -> str:
    """Say why the one-standard-error rule would favour the more flexible model, if it would.

    Only estimators that differ in well-known settings can be judged. Others are taken on trust.
    """
    settings = {label: _settings(model) for label, model in models.items()}
    first, *others = settings
    for earlier, later in [*itertools.pairwise(settings), *((first, other) for other in others)]:
        if _is_simpler(settings[later], settings[earlier]):
            return (
                "The one-standard-error rule takes the first candidate that is good enough, so the "
                f"simplest must come first. Here {axis} {later!r} is simpler than "
                f"{earlier!r} but comes after it. List the values the other way round."
            )
    return ""


def _settings(model: Any) -> dict[str, Any]:
    """A model's own settings and those of its steps, each step standing as its class."""
    found = {"": model, **(model.get_params() if hasattr(model, "get_params") else {})}
    return {
        key: type(value) if hasattr(value, "get_params") else value
        for key, value in found.items()
        if not isinstance(value, list | np.ndarray)
    }


def _is_simpler(model: dict[str, Any], other: dict[str, Any]) -> bool:
    if model.keys() != other.keys():
        return False
    changes = [
        _added_flexibility(key, other[key], value)
        for key, value in model.items()
        if repr(value) != repr(other[key])
    ]
    return bool(changes) and all(change < 0 for change in changes)


def _added_flexibility(key: str, before: Any, after: Any) -> float:
    """Positive if the change makes a model more flexible, negative if simpler, 0 if unknown."""
    before, after = (math.inf if value is None else value for value in (before, after))  # no limit
    if not (isinstance(before, Real) and isinstance(after, Real)):
        return 0
    return FLEXIBILITY.get(key.rpartition("__")[2], 0) * np.sign(float(after) - float(before))
