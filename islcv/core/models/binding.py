"""Tie any kind of model to a table, and fit it."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from islcv.core.arguments import explaining_keywords
from islcv.core.models.base import Problem
from islcv.core.models.candidates import describe
from islcv.core.models.estimators import Estimator
from islcv.core.models.fitted import FittedModel
from islcv.core.models.generalised import Generalised, glm
from islcv.core.models.linear import LeastSquares
from islcv.core.models.settings import differences
from islcv.core.tables.table import ALL, Table


def bind(model: Any, table: Table, target: str | None = None) -> Problem:
    """Check a model against a table."""
    if isinstance(model, str | glm):
        kind: Any = Generalised if isinstance(model, glm) else LeastSquares
        problem = kind(model, table)
        if target is not None and {str(target)} != problem.formula.response.columns:
            raise ValueError(
                f"target={target!r}, but {describe(model)!r} predicts {problem.response.name}. "
                "A formula names its own response: leave target out."
            )
        return problem
    if isinstance(model, Mapping) and model:
        raise ValueError(f"This takes one model. Pick one, as in models[{next(iter(model))!r}].")
    if isinstance(model, type):
        raise ValueError(f"{model.__name__} is a class. Make a model of it: {model.__name__}().")
    if hasattr(model, "get_params") and hasattr(type(model), "predict"):
        return Estimator(model, table, target)
    raise ValueError(
        f"A {type(model).__name__} is not a model. Give a formula such as 'mpg ~ weight', an "
        "islcv.glm(...), or a scikit-learn estimator that predicts; the data come second."
    )


def bind_all(models: Iterable[Any], table: Table, target: str | None) -> list[Problem]:
    """Check several models. Estimators that differ only in simple settings are checked once."""
    problems: list[Problem] = []
    checked: tuple[Any, Estimator] | None = None
    for model in models:
        problem: Problem | None = None
        if checked and (changes := differences(checked[0], model)):
            problem = checked[1].variant(changes)
        if problem is None:
            problem = bind(model, table, target)
            checked = (model, problem) if isinstance(problem, Estimator) else None
        problems.append(problem)
    return problems


@explaining_keywords
def fit(model: Any, data: pd.DataFrame, *, target: str | None = None) -> FittedModel:
    """Fit one model to all the rows of a table.

    Parameters
    ----------
    model : formula, `glm` or scikit-learn estimator
    data : DataFrame
    target : str, optional
        The column that an estimator predicts.

    Returns
    -------
    FittedModel
        It has ``.predict(new_rows)`` and, for classes, ``.probabilities(new_rows)``. A formula has
        ``.coefficients`` and ``.standard_errors``, and an estimator is there as ``.estimator``.

    Examples
    --------
    >>> import islcv
    >>> quadratic = fit("mpg ~ poly(horsepower, 2)", islcv.load("Auto"))
    >>> quadratic.predict(pd.DataFrame({"horsepower": [100, 200]})).round(1).tolist()
    [22.6, 12.9]
    >>> quadratic.coefficients.round(1).tolist()
    [23.4, -120.1, 44.1]
    """
    return FittedModel(bind(model, Table(data), target).fit(ALL))
