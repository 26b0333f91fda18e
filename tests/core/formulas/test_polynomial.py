import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import islcv


@pytest.mark.parametrize("shortcut", [True, False])
def test_degrees_up_to_25_match_exact_arithmetic(auto, reference, shortcut):
    degrees = np.arange(1, 26) if shortcut else np.array([10, 20, 25])
    models = islcv.polynomials("mpg", "horsepower", degrees)
    error = islcv.cross_validate(models, auto, islcv.loo(), shortcut=shortcut).error
    assert_allclose(
        error, np.take(reference["auto_loocv_degrees_1_to_25_exact"], degrees - 1), rtol=1e-9
    )


@pytest.mark.parametrize("outliers", [[5e3], [99_999.0] * 3])
def test_outliers_do_not_cost_digits(loocv, outliers):
    rng = np.random.default_rng(0)
    x = np.append(rng.uniform(0, 100, 25), outliers)
    y = rng.normal(size=len(x))
    with mpmath.workdps(150):
        design = mpmath.matrix([[mpmath.mpf(value) ** k for k in range(7)] for value in x])
        hat = design * (design.T * design) ** -1 * design.T
        residuals = mpmath.matrix(y) - hat * mpmath.matrix(y)
        exact = float(sum((residuals[i] / (1 - hat[i, i])) ** 2 for i in range(len(x))) / len(x))
    assert loocv("y ~ poly(x, 6)", pd.DataFrame({"x": x, "y": y})) == pytest.approx(exact, rel=1e-8)


@pytest.mark.parametrize("shape", ["uniform", "lognormal", "poisson", "standard_cauchy"])
def test_the_basis_for_many_rows_predicts_as_the_exact_one(monkeypatch, shape):
    rng = np.random.default_rng(1)
    x = rng.poisson(20, 70_000) if shape == "poisson" else getattr(rng, shape)(size=70_000)
    data = pd.DataFrame({"x": x, "y": np.sin(x) + rng.normal(size=len(x))})
    models = islcv.polynomials("y", "x", [1, 4, 8])
    quick = islcv.cross_validate(models, data, islcv.kfold(3)).error
    monkeypatch.setattr("islcv.core.formulas.polynomial.MANY_ROWS", np.inf)
    assert_allclose(
        quick, islcv.cross_validate(models, data, islcv.kfold(3), shortcut=False).error, rtol=1e-8
    )
