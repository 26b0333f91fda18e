"""scikit-learn estimators and pipelines, which predict one column from all the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.messages import listed
from islcv.core.models.base import Fit, Output, Problem, Response
from islcv.core.models.full_rank import require_least_squares
from islcv.core.models.settings import NUMBERS, varied
from islcv.core.splits import Splits
from islcv.core.tables.columns import is_numeric
from islcv.core.tables.table import Rows, Table, refuse_nameless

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


def _is_name_blind(kind: type) -> bool:
    library, package, *_ = *kind.__module__.split("."), ""
    return library == "sklearn" and not NAME_BLIND.isdisjoint([package, kind.__name__])


class Estimator(Problem):
    """An estimator and the column that it predicts. Every fit starts from a clone.

    The models of a grid share an ``origin``, and each has its own ``changes`` to its settings.
    """

    def __init__(self, estimator: Any, table: Table, target: str | None) -> None:
        from sklearn.base import clone
        from sklearn.utils import get_tags

        self.name = type(estimator).__name__
        if target is None or not np.isscalar(target):
            raise ValueError(f"Tell {self.name} which column to predict: target='column name'.")
        if not hasattr(estimator, "__sklearn_tags__"):
            raise ValueError(f"{self.name} must inherit from scikit-learn's BaseEstimator.")
        kind = get_tags(estimator).estimator_type
        # A stack has no predict until it is fitted, and a student's own class may have no kind.
        if not (
            kind in {"classifier", "regressor"} or (not kind and hasattr(estimator, "predict"))
        ):
            raise ValueError(f"{self.name} does not learn to predict a column. Use one that does.")
        self.table, self.origin, self.changes = table, clone(estimator), dict[str, Any]()
        self.response, self.columns = _task(table, str(target), kind == "classifier")
        self.settings = settings = self.origin.get_params()
        # Unseeded, a forest would give other numbers on each run and in each process.
        seeds = [key for key in settings if key.rpartition("__")[2] == "random_state"]
        self.origin.set_params(**{key: 0 for key in seeds if settings[key] is None})
        parts = [estimator, *(value for value in settings.values() if hasattr(value, "fit"))]
        self.name_blind = all(_is_name_blind(type(part)) for part in parts)
        self.predictors(table, slice(0))

    @cached_property
    def template(self) -> Any:
        """The estimator, never fitted."""
        return varied(self.origin, self.changes) if self.changes else self.origin

    def variant(self, changes: dict[str, Any]) -> "Estimator | None":
        """The same with other settings, unless they could alter what was checked and seeded."""
        for key, value in changes.items():
            harmless = type(value) in NUMBERS or (self.name_blind and "random_state" not in key)
            if not harmless or key not in self.settings:
                return None
        other = object.__new__(Estimator)
        other.__dict__ = vars(self) | {"changes": changes}
        vars(other).pop("template", None)
        return other

    def predictors(self, table: Table, at: Rows) -> Any:
        """Some rows of the predictors, as a copy: an estimator may scale its input in place."""
        frame, array = table.predictors(self.columns)
        positions = np.arange(table.n)[at] if isinstance(at, slice) else at
        return array[positions] if self.name_blind and array is not None else frame.take(positions)

    def check(self, splits: Splits, output: Output) -> None:
        # A stack has none of its methods until it is fitted.
        if output == "probability" and hasattr(self.template, "predict"):
            _require_probabilities(self.template)

    def training_set(self, train: Rows) -> tuple[Any, Any]:
        """The predictors and the response, as the estimator is given them."""
        # Labels go in as they are, since settings such as class_weight refer to them.
        y = self.response.decode(self.response.values[train]).copy()
        if self.response.classes is not None and y.dtype == object:
            y = np.array(y.tolist())
        x = self.predictors(self.table, train)
        named = isinstance(x, pd.DataFrame)
        return x, pd.Series(y, x.index, name=self.response.name) if named else y

    def fit(self, train: Rows) -> "EstimatorFit":
        from sklearn.base import clone

        estimator = clone(self.template)
        with self.explained(self.table):
            x, y = self.training_set(train)
            estimator.fit(x, y)
        require_least_squares(estimator, lambda: self.predictors(self.table, train), np.asarray(y))
        return EstimatorFit(self, estimator)

    @contextmanager
    def explained(self, table: Table) -> Iterator[None]:
        """When an estimator rejects its input, name the column at fault."""
        try:
            yield
        except (ValueError, TypeError) as error:
            message = str(error)
            for name in self.columns:
                column = table.series(name)
                if "NaN" in message or "infinity" in message:
                    missing = column.isna() | column.isin([np.inf, -np.inf])
                    table.require_complete(column, missing.to_numpy())
                if not is_numeric(column) and _is_blamed(column, message):
                    raise ValueError(
                        f"{self.name} needs numbers, but column {name!r} holds "
                        f"{listed(column.dropna().unique())}. Drop it with data.drop(columns="
                        f"{name!r}), or encode it in a pipeline with OneHotEncoder. If only the "
                        "splits need it, start the pipeline with make_column_transformer("
                        f"('drop', [{name!r}]), remainder='passthrough')."
                    ) from error
            raise


def _task(table: Table, target: str, has_classes: bool) -> tuple[Response, list[str]]:
    """The response, and the names of the columns that predict it."""
    if has_classes:
        response = Response.of_classes(target, table.labels(target))
    else:
        response = Response.of_numbers(target, table.values(target))
    columns = table.others([target])
    refuse_nameless(columns)
    if not columns:
        raise ValueError(f"The data have no column but {target!r}. Add some predictors.")
    return response, columns


class EstimatorFit(Fit):
    """A fitted clone, which is there to inspect as ``estimator``."""

    problem: Estimator

    def __init__(self, problem: Estimator, estimator: Any) -> None:
        self.problem, self.response, self.estimator = problem, problem.response, estimator

    def output(self, table: Table, at: Rows, output: Output) -> np.ndarray:
        predictors = self.problem.predictors(table, at)
        with self.problem.explained(table):
            return self.read(predictors, output)

    def read(self, predictors: Any, output: Output) -> np.ndarray:
        """What the estimator says about predictors in the form that it was fitted to."""
        if output == "score" and hasattr(self.estimator, "decision_function"):
            return self.estimator.decision_function(predictors)
        if output != "prediction":
            _require_probabilities(self.estimator)
            chances = self.estimator.predict_proba(predictors)
            return chances[:, 1] if chances.shape[1] == 2 else chances
        predicted, classes = np.ravel(self.estimator.predict(predictors)), self.response.classes
        return predicted if classes is None else pd.Index(classes).get_indexer(predicted)


def _require_probabilities(estimator: Any) -> None:
    if not hasattr(estimator, "predict_proba"):
        raise ValueError(
            f"This needs probabilities, and {type(estimator).__name__} gives none. Wrap it in "
            "scikit-learn's CalibratedClassifierCV, or use loss='error_rate'."
        )


def _is_blamed(column: pd.Series, message: str) -> bool:
    """Whether an error is about this column: a pipeline may be encoding the others properly."""
    if column.dtype.kind in "mM":
        return "Time" in message
    return any(f"float: {value!r}" in message for value in column.unique())
