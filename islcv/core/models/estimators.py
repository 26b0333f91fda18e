"""scikit-learn estimators and pipelines, which predict one column from all the others."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.messages import listed
from islcv.core.models import parts
from islcv.core.models.base import Fit, Output, Problem, Response
from islcv.core.models.full_rank import require_least_squares
from islcv.core.models.settings import NUMBERS, varied
from islcv.core.splits import Splits, set_aside
from islcv.core.tables.columns import is_numeric
from islcv.core.tables.table import Rows, Table, refuse_nameless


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
        if kind == "classifier":
            self.response = Response.of_classes(str(target), table.labels(target))
        else:
            self.response = Response.of_numbers(str(target), table.values(target))
        inside = list(parts.parts_of(self.origin))
        parts.seed(inside)
        self.settings, self.splitters = self.origin.get_params(), parts.own_splitters(self.origin)
        self.name_blind = parts.are_name_blind(inside)
        self.set_aside = table.set_aside | set_aside(self.splitters.values(), table)
        self.columns = self._columns(inside)
        table.numbers(self.columns)  # It refuses a faulty column.

    def _columns(self, inside: list[Any]) -> tuple[str, ...]:
        """All but the response and the groups. Dates go only to a model that picks its columns."""
        roles = {"groups"} if parts.may_pick_columns(inside) else {"groups", "time"}
        others = [name for name in self.table.names if name != self.response.name]
        columns = [name for name in others if self.set_aside.get(name) not in roles]
        refuse_nameless(columns)
        if not columns:
            raise ValueError(
                f"The data have no column from which to predict {self.response.name!r}. Add some."
            )
        if columns != others[: len(columns)] and parts.selects_by_position(inside):
            left_out = next(name for name in others if name not in columns)
            raise ValueError(
                f"{left_out!r} holds the groups, so it is no predictor, and the columns after it "
                "move up. The pipeline picks columns by position: give it their names instead."
            )
        return tuple(columns)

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
        positions = np.arange(table.n)[at] if isinstance(at, slice) else at
        if self.name_blind and (array := table.numbers(self.columns)) is not None:
            return array[positions]
        rows = table.predictors(self.columns).take(positions)
        return rows.copy() if len(rows) == table.n else rows  # Of all the rows, it gives a view.

    @property
    def has_probabilities(self) -> bool:
        # A stack has none of its methods until it is fitted.
        return hasattr(self.template, "predict_proba") or not hasattr(self.template, "predict")

    def check(self, splits: Splits, output: Output) -> None:
        if output == "probability" and not self.has_probabilities:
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
        for setting, splitter in self.splitters.items():
            estimator.set_params(**{setting: list(splitter.draw(self.table.take(train)))})
        with self.explained(self.table):
            x, y = self.training_set(train)
            estimator.fit(x, y)
        require_least_squares(estimator, lambda: self.training_set(train)[0], np.asarray(y))
        return EstimatorFit(self, estimator)

    @contextmanager
    def explained(self, table: Table) -> Iterator[None]:
        """When an estimator rejects its input, name the column at fault."""
        try:
            yield
        except (ValueError, TypeError, KeyError) as error:
            message = str(error)
            for name in self.set_aside.keys() - set(self.columns):
                if repr(name) in f"{message} {error.__cause__}":
                    raise ValueError(
                        f"{name!r} holds the groups, so it is no predictor, and the pipeline is "
                        "not given it. Take out the step that drops or names it, or tune with "
                        "islcv.nested_cv in place of a splitter that names it. To use it as a "
                        f"predictor too, copy it: data.assign(copy=data[{name!r}])."
                    ) from error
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


class EstimatorFit(Fit):
    """A fitted clone."""

    problem: Estimator

    def __init__(self, problem: Estimator, estimator: Any) -> None:
        self.problem, self.estimator = problem, estimator

    def with_names(self) -> Any:
        """The estimator as if it had been given a DataFrame, though an array was quicker."""
        if not self.problem.name_blind:
            return self.estimator
        estimator = copy.deepcopy(self.estimator)
        steps = parts.steps_of(estimator)
        steps[0].feature_names_in_ = np.array(self.problem.columns, dtype=object)
        for before, step in pairwise(steps):
            if hasattr(step, "feature_names_in_"):  # The step before was set to put out pandas.
                step.feature_names_in_ = before.get_feature_names_out()
        return estimator

    def output(self, table: Table, at: Rows, output: Output) -> np.ndarray:
        predictors = self.problem.predictors(table, at)
        with self.problem.explained(table):
            return self.read(predictors, output)

    def read(self, predictors: Any, output: Output) -> np.ndarray:
        """What the estimator says about predictors in the form that it was fitted to."""
        estimator, classes = self.estimator, self.problem.response.classes
        if output == "prediction" or classes is None:
            predicted = np.ravel(estimator.predict(predictors))
            return predicted if classes is None else pd.Index(classes).get_indexer(predicted)
        # scikit-learn sorts the classes, and a Categorical may have them in another order.
        theirs = estimator.classes_ if hasattr(estimator, "classes_") else np.sort(classes)
        places = {label: place for place, label in enumerate(theirs)}
        order = [places[label] for label in classes]
        can_rank = output == "score" and hasattr(estimator, "decision_function")
        if can_rank and not hasattr(estimator, "predict_proba"):
            return estimator.decision_function(predictors) * (1 if order[1] else -1)
        _require_probabilities(estimator)
        chances = np.asarray(estimator.predict_proba(predictors))
        return chances[:, order[1] if len(order) == 2 else order]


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
