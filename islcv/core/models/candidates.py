"""Several models under their labels."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from islcv.core.arguments import whole_number
from islcv.core.formulas.expressions import alias
from islcv.core.formulas.functions import row_function
from islcv.core.models.generalised import glm


class Candidates(dict[Any, Any]):
    """Models by label. ``axis`` names what the labels measure; ``settings`` has each one's."""

    def __init__(self, models: Any = (), axis: str = "model") -> None:
        super().__init__(models)
        self.axis: str = getattr(models, "axis", axis)
        self.settings: dict[Any, dict[str, Any]] = getattr(models, "settings", {})

    def __or__(self, other: Any) -> "Candidates":
        """Both sets of models, each keeping its settings."""
        same_axis = getattr(other, "axis", None) == self.axis
        both = Candidates({**self, **other}, self.axis if same_axis else "model")
        kept = {label: values for label, values in self.settings.items() if label not in other}
        both.settings = kept | getattr(other, "settings", {})
        return both

    def __ror__(self, other: Any) -> "Candidates":
        return Candidates(other) | self


def polynomials(response: str, predictor: str, degrees: Iterable[int]) -> Candidates:
    """Polynomial regressions of one column on another, as a mapping from degree to formula.

    Examples
    --------
    >>> polynomials("mpg", "horsepower", degrees=[1, 2])
    {1: 'mpg ~ poly(horsepower, 1)', 2: 'mpg ~ poly(horsepower, 2)'}
    """
    if not np.iterable(degrees):
        raise ValueError(f"degrees={degrees!r} is one value. Give several, such as range(1, 11).")
    y, x = _quoted(response), _quoted(predictor)
    ordered = sorted(whole_number("degree", degree, 0) for degree in degrees)
    models = Candidates(axis="degree")
    for degree in ordered:
        models[degree] = f"{y} ~ poly({x}, {degree})" if degree else f"{y} ~ 1"
        models.settings[degree] = {"degree": degree}
    return models


def _quoted(name: Hashable) -> str:
    """A column's name as a formula needs it. A call such as ``log(mpg)`` stays as it is."""
    name = str(name)
    call = re.fullmatch(r"([\w.]+)\(.+\)", name)
    return name if alias(name) == name or (call and row_function(call[1])) else f"`{name}`"


def candidates(models: Any) -> Candidates:
    """One model, or a list or mapping of them, as a mapping."""
    if isinstance(models, Mapping):
        labelled = Candidates(models)
    else:
        several = models if isinstance(models, list | tuple) else [models]
        labelled = Candidates({describe(model): model for model in several})
        if len(labelled) < len(several):
            raise ValueError("Some of these models have the same name. Pass {label: model, ...}.")
    if not labelled:
        raise ValueError("There are no models. Pass one, or a mapping from label to model.")
    return labelled


def describe(model: Any) -> str:
    if isinstance(model, glm):
        return model.formula
    return model if isinstance(model, str) else type(model).__name__
