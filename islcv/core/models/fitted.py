"""A fitted model as its user sees it."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.messages import listed, rows
from islcv.core.models import coefficients
from islcv.core.models.base import Fit, Output
from islcv.core.models.estimators import EstimatorFit
from islcv.core.models.linear import LinearFit
from islcv.core.tables.table import ALL, Table


class FittedModel:
    """The result of `fit`, and the winner of `tune`: one model, fitted to all the rows."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._response = fit, fit.problem.response

    def predict(self, data: pd.DataFrame) -> np.ndarray:
        """Predict a number or a class for each row of a table."""
        return self._response.decode(self._output(data, "prediction"))

    def probabilities(self, data: pd.DataFrame) -> pd.DataFrame:
        """The probability of each class, one column a class, for each row of a table."""
        if self._response.classes is None:
            raise ValueError("This model predicts numbers, not classes. Use .predict(data).")
        chance = self._output(data, "probability")
        chances = np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance
        return pd.DataFrame(chances, index=data.index, columns=self._response.classes)

    @property
    def positive_class(self) -> Any:
        """Of two classes, the second, whose probability is modelled. Otherwise None."""
        return self._response.positive_class

    @property
    def coefficients(self) -> pd.Series:
        """A formula's coefficients, by term, with the values and names of R's ``summary()``."""
        return self._summary["coefficient"].copy()

    @property
    def standard_errors(self) -> pd.Series:
        """The coefficients' standard errors by the usual formulas, which trust the model."""
        return self._summary["SE"].copy()

    @cached_property
    def estimator(self) -> Any:
        """The fitted scikit-learn estimator or pipeline."""
        if not isinstance(self._fit, EstimatorFit):
            raise AttributeError("A formula has no scikit-learn estimator. See .coefficients.")
        return self._fit.with_names()

    def _output(self, data: pd.DataFrame, output: Output) -> np.ndarray:
        return self._fit.output(Table(data, like=self._fit.problem.table), ALL, output)

    @cached_property
    def _summary(self) -> pd.DataFrame:
        if not isinstance(self._fit, LinearFit):
            raise AttributeError(
                "Only a formula has named coefficients. See .estimator, the fitted scikit-learn "
                "object: .estimator.coef_, or .estimator[-1].coef_ in a pipeline."
            )
        return coefficients.summary(self._fit)

    def __dir__(self) -> list[str]:
        """Offer only what this kind of model has."""
        is_formula = isinstance(self._fit, LinearFit)
        names = ["coefficients", "standard_errors"] if is_formula else ["estimator"]
        if self._response.classes is not None:
            names.append("probabilities")
        return [*names, "predict", *(() if self.positive_class is None else ["positive_class"])]

    def __repr__(self) -> str:
        fit = self._fit
        fitted = f"fitted to {rows(fit.problem.table.n)}"
        if self.positive_class is not None:
            fitted += f"; the positive class is {self.positive_class!r}"
        if isinstance(fit, EstimatorFit):
            task = f"Predicts {self._response.name} from {listed(fit.problem.columns, 8)}"
            return f"{fit.problem.template!r}\n{task}; {fitted}"
        assert isinstance(fit, LinearFit)
        try:
            table = self._summary.to_string(float_format="{:#.5g}".format, max_rows=40)
        except ValueError as error:  # The model still predicts.
            table = str(error)
        return f"{fit.problem.text}\n{fit.problem.method}, {fitted}\n{table}"
