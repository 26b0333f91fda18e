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
    neighbors svm tree Pipeline KBinsDiscretizer
    AdaBoostClassifier AdaBoostRegressor ExtraTreesClassifier ExtraTreesRegressor
    GradientBoostingClassifier GradientBoostingRegressor RandomForestClassifier
    RandomForestRegressor SelectKBest SelectPercentile MaxAbsScaler MinMaxScaler Normalizer
    PolynomialFeatures PowerTransformer QuantileTransformer RobustScaler SplineTransformer
    StandardScaler""".split()  # noqa: SIM905
)
PICKERS = {"ColumnTransformer", "FunctionTransformer"}
# These hand all their rows, in order, to the models inside them, as a pipeline does.
WRAPPERS = {"TransformedTargetRegressor", "VotingClassifier", "VotingRegressor"}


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


def may_pick_columns(parts: list[Any]) -> bool:
    """Whether one of them could leave out a column, or make numbers of it, by its name."""
    return any(
        kind.__name__ in PICKERS or not kind.__module__.startswith("sklearn.")
        for kind in (type(part) for part in parts if hasattr(part, "fit"))
    )


def seed(parts: list[Any]) -> None:
    """Unseeded, a forest or a shuffle would give other numbers on each run and in each process."""
    for part in parts:
        if getattr(part, "random_state", 0) is None:
            part.random_state = 0
        score = getattr(part, "score_func", None)  # Mutual information adds noise to break ties.
        if inspect.isfunction(score) and "random_state" in inspect.signature(score).parameters:
            part.score_func = partial(score, random_state=0)


def own_splitters(estimator: Any, prefix: str = "") -> dict[str, Splitter]:
    """Our splitters that name a column and are given all the training rows, by their setting.

    scikit-learn may hand them an array, so their splits must be drawn before the fit.
    """
    if hasattr(estimator, "named_steps") or type(estimator).__name__ in WRAPPERS:
        inside = estimator.get_params().items()
        found = (own_splitters(part, f"{prefix}{key}__") for key, part in inside if "__" not in key)
        return {key: splitter for some in found for key, splitter in some.items()}
    cv = getattr(estimator, "cv", None)
    names = (getattr(cv, name, None) for name in ("groups", "stratify", "time"))
    if isinstance(cv, Splitter) and any(name is not None for name in names):
        return {f"{prefix}cv": cv}
    return {}


def steps_of(estimator: Any) -> list[Any]:
    """The fitted steps that data pass through, however pipelines and wrappers are nested."""
    if hasattr(estimator, "best_estimator_"):
        return steps_of(estimator.best_estimator_)
    if hasattr(estimator, "regressor_"):
        return [estimator, *steps_of(estimator.regressor_)]
    if not hasattr(estimator, "steps"):
        return [] if estimator is None or isinstance(estimator, str) else [estimator]
    return [inner for _, step in estimator.steps for inner in steps_of(step)]


def selects_by_position(parts: list[Any]) -> bool:
    """Whether a ColumnTransformer among them counts columns, in place of naming them."""
    for part in parts:
        for *_, columns in getattr(part, "transformers", ()):
            first = columns.stop or columns.start if isinstance(columns, slice) else columns
            if not callable(first) and np.asarray(first).dtype.kind in "biu":
                return True
    return False
