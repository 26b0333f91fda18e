"""What lies inside an estimator: its steps, the models in its grid, and its own splitters."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from islcv.core.splits import Splitter

# These never look at column names, and check an array several times faster than a DataFrame.
# They are scikit-learn's public packages, and single classes from those where not all qualify.
NAME_BLIND = frozenset(
    """cross_decomposition decomposition discriminant_analysis dummy impute linear_model naive_bayes
    neighbors pipeline svm tree KBinsDiscretizer
    AdaBoostClassifier AdaBoostRegressor ExtraTreesClassifier ExtraTreesRegressor
    GradientBoostingClassifier GradientBoostingRegressor RandomForestClassifier
    RandomForestRegressor SelectKBest SelectPercentile MaxAbsScaler MinMaxScaler Normalizer
    PolynomialFeatures PowerTransformer QuantileTransformer RobustScaler SplineTransformer
    StandardScaler""".split()  # noqa: SIM905
)


def parts_of(value: Any) -> Iterator[Any]:
    """An estimator, and every estimator and splitter among its settings, however deep."""
    if isinstance(value, str | type):
        return
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_of(item)
    elif hasattr(value, "get_params"):
        yield value
        yield from parts_of(value.get_params(deep=False))
    elif hasattr(value, "fit") or hasattr(value, "get_n_splits"):
        yield value


def are_name_blind(parts: list[Any]) -> bool:
    """Whether an array will do as well as a DataFrame."""
    for kind in (type(part) for part in parts if hasattr(part, "fit")):
        library, package, *_ = *kind.__module__.split("."), ""
        if library != "sklearn" or NAME_BLIND.isdisjoint([package, kind.__name__]):
            return False
    return True


def seed(parts: list[Any]) -> None:
    """Unseeded, a forest or a shuffle would give other numbers on each run and in each process."""
    for part in parts:
        if getattr(part, "random_state", 0) is None:
            if hasattr(part, "set_params") and "random_state" in part.get_params(deep=False):
                part.set_params(random_state=0)
            else:
                part.random_state = 0
        score = getattr(part, "score_func", None)  # Mutual information adds noise to break ties.
        if inspect.isfunction(score) and "random_state" in inspect.signature(score).parameters:
            part.score_func = partial(score, random_state=0)


def own_splitters(estimator: Any, prefix: str = "") -> dict[str, Splitter]:
    """Our splitters that name a column and are given all the training rows, by their setting.

    scikit-learn may hand them an array, so their splits must be drawn before the fit.
    """
    if hasattr(estimator, "named_steps"):
        found = (own_splitters(step, f"{prefix}{name}__") for name, step in estimator.steps)
        return {key: splitter for some in found for key, splitter in some.items()}
    cv = getattr(estimator, "cv", None)
    names = (getattr(cv, name, None) for name in ("groups", "stratify", "time"))
    if isinstance(cv, Splitter) and any(name is not None for name in names):
        return {f"{prefix}cv": cv}
    return {}


def selects_by_position(parts: list[Any]) -> bool:
    """Whether a ColumnTransformer among them counts columns, in place of naming them."""
    for part in parts:
        for *_, columns in getattr(part, "transformers", ()):
            first = columns.stop or columns.start if isinstance(columns, slice) else columns
            if not callable(first) and np.asarray(first).dtype.kind in "biu":
                return True
    return False
