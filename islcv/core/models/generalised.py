"""Generalised linear models, fitted by statsmodels."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from islcv import parallel
from islcv.core.arguments import explaining_keywords
from islcv.core.messages import listed, rows
from islcv.core.models.base import Output, Response
from islcv.core.models.linear import Linear
from islcv.core.models.orthonormal import Basis
from islcv.core.tables.table import ALL, Labels, Table

FAMILIES = (
    "Binomial",
    "Gamma",
    "Gaussian",
    "InverseGaussian",
    "NegativeBinomial",
    "Poisson",
    "Tweedie",
)
SEPARATION = (
    "The predictors separate the classes perfectly, in some or all of the training rows, so "
    "logistic regression has no best coefficients: they grow until the fit stops. Error rates are "
    "still a guide, but probabilities and log loss are overconfident. Use fewer terms, or a "
    "penalty such as that of scikit-learn's LogisticRegression."
)


@dataclass(frozen=True)
class glm:
    """A generalised linear model, such as logistic or Poisson regression.

    Parameters
    ----------
    formula : str
        For the binomial family, the response is any column with two values.
    family : str or a statsmodels family
        "binomial", "poisson", "gamma", "gaussian", "inverse_gaussian", "negative_binomial" or
        "tweedie", with statsmodels' defaults. For another link or dispersion, pass its object.

    Examples
    --------
    >>> import islcv
    >>> model = glm("Direction ~ Lag1 + Lag2")
    >>> islcv.cross_validate(model, islcv.load("Weekly"), islcv.loo()).error.round(6).item()
    0.449954
    """

    formula: str
    family: Any = "binomial"

    def __post_init__(self) -> None:
        if not isinstance(self.formula, str):
            raise ValueError(f"glm takes one formula, such as 'y ~ x', not {self.formula!r}.")
        _family(self.family)


glm.__init__ = explaining_keywords(glm.__init__)  # type: ignore[method-assign]


def _family(family: Any) -> Any:
    from statsmodels.genmod import families

    if isinstance(family, families.Family):
        return family
    for name in FAMILIES:
        if name.lower() == str(family).lower().replace("_", "").replace(".", ""):
            return getattr(families, name)()
    raise ValueError(
        f"There is no family {family!r}. Use 'binomial', 'poisson', 'gamma', 'gaussian', "
        "'inverse_gaussian', 'negative_binomial', 'tweedie', or a family object of statsmodels'."
    )


class Generalised(Linear):
    """A `glm`, fitted by maximum likelihood."""

    def __init__(self, model: glm, table: Table) -> None:
        self.family = _family(model.family)
        self.kind = type(self.family).__name__
        self.method = f"{self.kind} GLM with the {type(self.family.link).__name__.lower()} link"
        super().__init__(model.formula, table)

    @property
    def has_probabilities(self) -> bool:
        return self.kind == "Binomial"

    def read_response(self) -> Response:
        if self.kind == "Binomial":
            return self._two_classes()
        response = super().read_response()
        zero_is_possible = self.kind not in {"Gamma", "InverseGaussian"}
        impossible = response.values < 0 if zero_is_possible else response.values <= 0
        if self.kind != "Gaussian" and impossible.any():
            raise ValueError(
                f"{response.name} is {'negative' if zero_is_possible else 'zero or negative'} in "
                f"{rows(impossible.sum())}, which the {self.kind} family rules out. Check those "
                "rows, or use a least-squares formula."
            )
        return response

    def _two_classes(self) -> Response:
        expression = self.formula.response
        labels = Labels(*expression.evaluate(self.table, ALL, {}, as_labels=True))
        if len(labels.levels) > 2:
            raise ValueError(
                f"Logistic regression needs two classes, but {expression.text} has "
                f"{len(labels.levels)} values ({listed(labels.levels)}). For more classes use "
                "scikit-learn's LogisticRegression; for counts, family='poisson'."
            )
        return Response.of_classes(expression.text, labels)

    def solve(self, basis: Basis, y: np.ndarray) -> tuple[np.ndarray, float]:
        coefficients, trouble = self.maximise((basis.whitener @ basis.columns), y)
        if trouble:
            warnings.warn(trouble, stacklevel=2)
        return coefficients, 0.0

    def maximise(self, columns: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, str]:
        """The coefficients of orthonormal columns, and what went wrong, if anything did."""
        from statsmodels.genmod.generalized_linear_model import GLM

        with parallel.recording():  # It warns at every step. The outcome is judged below.
            model = GLM(y, columns.T, self.family, hasconst=False)
            try:
                fit = model.fit(atol=1e-10, rtol=1e-12)
                means = fit.mu
            except ValueError as error:  # An impossible mean has made the weights undefined.
                raise self._impossible_means() from error
        # Unlike R, statsmodels steps past the edge of a family's range, and may settle there.
        highest = 1 if self.kind == "Binomial" else np.inf
        if self.kind != "Gaussian" and not ((means >= 0) & (means <= highest)).all():
            raise self._impossible_means()
        # At a maximum the last step is tiny. Under separation the likelihood levels off while
        # every step still moves the linear predictor by about 1.
        before, after = fit.fit_history["params"][-2:]
        if self.kind == "Binomial" and np.abs((after - before) @ columns).max() > 0.01:
            return fit.params, SEPARATION
        if not fit.converged:
            raise ValueError(
                f"The {self.kind} model of {self.response.name} did not converge. "
                "Use fewer terms, or another family or link."
            )
        return fit.params, ""

    def _impossible_means(self) -> ValueError:
        link = "Logit" if self.kind == "Binomial" else "Log"
        return ValueError(
            f"Fitting the {self.kind} model led to means of {self.response.name} that the family "
            f"rules out. Use a link that cannot: family=sm.families.{self.kind}(sm.families.links."
            f"{link}()), after import statsmodels.api as sm."
        )

    def finish(self, linear: np.ndarray, output: Output) -> np.ndarray:
        with np.errstate(over="ignore"):
            mean = self.family.link.inverse(linear)
        return (mean > 0.5) * 1.0 if self.kind == "Binomial" and output == "prediction" else mean

    def precision(self, y: np.ndarray, linear: np.ndarray, spare: int) -> tuple[np.ndarray, float]:
        mean = self.finish(linear, "probability")
        if self.kind in {"Binomial", "Poisson"}:
            return self.family.weights(mean), 1.0
        pearson = np.sum((y - mean) ** 2 / self.family.variance(mean))
        return self.family.weights(mean), pearson / (spare or np.nan)
