"""Find the paths in a grid: models that differ only in a penalty, or in a number of neighbours."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from islcv.core.models.estimators import Estimator
from islcv.core.models.settings import NUMBERS, differences


class Kind(NamedTuple):
    """What varies along a path, and which other settings may leave their defaults, and how."""

    setting: str
    types: frozenset[type]
    harmless: dict[str, Any]


def _is_whole(value: Any, least: int) -> bool:
    return type(value) is int and value >= least


SEED = {"random_state": lambda seed: _is_whole(seed, 0)}
NEIGHBOURS = Kind(
    "n_neighbors",
    frozenset({int}),
    {
        "p": lambda p: p in (1, 2),
        "metric": lambda metric: metric in ("euclidean", "manhattan"),
        "algorithm": lambda _: True,  # The search is scikit-learn's own, so it checks these.
        "leaf_size": lambda _: True,
        "n_jobs": lambda _: True,
    },
)
KINDS = {
    "Ridge": Kind("alpha", NUMBERS, SEED | {"solver": lambda name: name in ("cholesky", "svd")}),
    # The shortcut finds the minimum itself. A solver that is told to stop sooner would not.
    "Lasso": Kind(
        "alpha",
        NUMBERS,
        SEED
        | {
            "max_iter": lambda steps: _is_whole(steps, 1000),
            "tol": lambda tol: type(tol) is float and 0 <= tol <= 1e-4,
        },
    ),
    "KNeighborsRegressor": NEIGHBOURS,
    "KNeighborsClassifier": NEIGHBOURS,
}


class Path(NamedTuple):
    """Models that are ``steps`` but for the ``values`` of one setting of the last step.

    ``kind`` is that step's name in `KINDS`. A model that no shortcut knows is a path by itself.
    """

    problem: Estimator  # the first
    steps: list[Any]
    kind: str | None
    positions: list[int]
    values: list[Any]


def paths(problems: Mapping[int, Estimator]) -> list[Path]:
    """Put every model on one path."""
    found: list[Path] = []
    keys: dict[int, tuple[str, Kind] | None] = {}
    started: dict[Any, Path] = {}
    for position, problem in problems.items():
        origin = id(problem.origin)
        if origin not in keys:
            keys[origin] = _varying(problem.origin)
        family = value = None
        if varying := keys[origin]:
            key, kind = varying
            others = problem.changes.copy()
            value = others.pop(key, problem.settings[key])
            if type(value) in kind.types and 0 < value < math.inf:
                family = origin, repr(others)
        if (path := started.get(family)) is None:
            steps = _steps(problem.template)
            path = Path(problem, steps, _known(steps[-1]) if family else None, [], [])
            found.append(path)
            if path.kind:
                started[family] = path
        path.positions.append(position)
        path.values.append(value)
    return found


def _steps(model: Any) -> list[Any]:
    """The steps that a plain pipeline runs. Anything else is one step."""
    if not _is_plain_pipeline(model):
        return [model]
    *earlier, last = (step for _, step in model.steps)
    return [*(step for step in earlier if step not in (None, "passthrough")), last]


def _is_plain_pipeline(model: Any) -> bool:
    from sklearn.pipeline import Pipeline

    if type(model) is not Pipeline or model.memory is not None or model.verbose:
        return False
    return len(dict(model.steps)) == len(model.steps)  # A refit refuses a name used twice.


def _varying(model: Any) -> tuple[str, Kind] | None:
    """The full name of the setting along which this model's paths would run."""
    name, last = model.steps[-1] if _is_plain_pipeline(model) else ("", model)
    kind = KINDS.get(type(last).__name__)
    if kind is None or not type(last).__module__.startswith("sklearn."):
        return None
    return f"{name}__{kind.setting}" if name else kind.setting, kind


def _known(step: Any) -> str | None:
    """The step's kind, if none of its other settings is unusual."""
    name = type(step).__name__
    if (changed := differences(type(step)(), step)) is None or name not in KINDS:
        return None
    changed.pop(KINDS[name].setting, None)
    harmless = KINDS[name].harmless
    return name if all(key in harmless and harmless[key](changed[key]) for key in changed) else None
