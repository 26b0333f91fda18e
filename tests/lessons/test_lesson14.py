"""Lesson 14: its claims on other seeds and against statsmodels, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.linear_model import Lasso, LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict

import islcv
from islcv.exercises import lesson14
from islcv.simulation.penalties import patients
from islcv.widgets.lesson14 import PenaltyExplorer

SEEDS = range(1000, 1100)  # not the lesson's


def hat(x):
    design = np.column_stack([np.ones(len(x)), x])
    return design @ np.linalg.pinv(design)


def test_every_coefficient_adds_the_same_optimism_useful_or_not():
    rng = np.random.default_rng(1)
    x, (first, second) = rng.normal(size=(60, 30)), 2 * rng.normal(size=(2, 60, 4000))
    for m in (1, 2, 10, 30):
        fitted = hat(x[:, :m]) @ (x[:, [1]] + first) - x[:, [1]]
        optimism = np.mean((second - fitted) ** 2 - (first - fitted) ** 2)
        assert optimism == pytest.approx(2 * (m + 1) * 4 / 60, abs=0.07)


def test_aic_and_bic_differ_from_those_of_statsmodels_by_a_constant(auto):
    z = (auto.horsepower - auto.horsepower.mean()) / auto.horsepower.std()
    fits = [sm.OLS(auto.mpg, np.vander(z, degree + 1)).fit() for degree in range(1, 11)]
    models = islcv.polynomials("mpg", "horsepower", range(1, 11))
    mse, m = islcv.cross_validate(models, auto).training_error, np.arange(2, 12)
    for name, price, best in [("aic", 2, 7), ("bic", np.log(392), 2)]:
        ours = 392 * np.log(mse) + price * m
        assert np.ptp(ours - [getattr(fit, name) for fit in fits]) < 1e-6
        assert ours.idxmin() == best
    assert fits[-1].get_influence().hat_matrix_diag.max() > 20 * 11 / 392


def test_after_a_search_cp_is_below_the_noise():
    cps = []
    for rng in map(np.random.default_rng, SEEDS):
        x, y = rng.normal(size=(50, 500)), rng.normal(size=50)
        best = np.argsort(np.abs((y - y.mean()) @ x) / x.std(axis=0))[-5:]
        cps.append(np.mean((y - hat(x[:, best]) @ y) ** 2) + 2 * 6 / 50)
    assert np.mean(cps) < 0.8


@pytest.mark.parametrize(("unequal", "low", "high"), [(False, 0.93, 1.03), (True, 0.4, 0.65)])
def test_unequal_noise_misleads_cp_and_not_loocv(unequal, low, high):
    size, found = np.where(np.arange(100) < 15, 10, 1), []
    sd = size if unequal else np.ones(100)
    for rng in map(np.random.default_rng, range(1000, 1400)):
        x, y = rng.normal(size=(100, 5)) * size[:, None], rng.normal(size=100) * sd
        design = np.column_stack([np.ones(100), x])
        slopes, leverages = np.linalg.lstsq(design, y)[0], np.diag(hat(x))
        residuals = y - design @ slopes
        true = np.mean(sd**2) + slopes[0] ** 2 + np.mean(size**2) * slopes[1:] @ slopes[1:]
        cp = np.mean(residuals**2) * (1 + 12 / 94)
        found.append([cp, np.mean((residuals / (1 - leverages)) ** 2), true])
    cp, loocv, true = np.mean(found, axis=0)
    assert low < cp / true < high
    assert loocv == pytest.approx(true, rel=0.12)


@pytest.mark.parametrize("seed", range(1, 4))
def test_penalties_beat_least_squares_but_the_products_add_little(seed):
    def lowest(models, data=patients()):  # noqa: B008
        return islcv.cross_validate(models, data, islcv.kfold(seed=seed), target="y").error.min()

    ridge = lowest(islcv.grid(Ridge(), alpha=np.geomspace(1, 1e4, 20)))
    lasso = lowest(islcv.grid(Lasso(), alpha=np.geomspace(1, 50, 20)))
    assert max(ridge, lasso) < 0.95 * lowest(LinearRegression())
    ten = lowest(LinearRegression(), patients().iloc[:, [*range(10), -1]])
    assert ten == pytest.approx(3000, rel=0.05)
    assert min(ridge, lasso) > 0.95 * ten


def test_the_questions_quote_nothing_loosely(check_quotes):
    check_quotes("14")


@pytest.fixture(scope="module")
def widget():
    return PenaltyExplorer()


@pytest.mark.parametrize("n", [50, 442])
@pytest.mark.parametrize(
    ("method", "model"), [("ridge", Ridge()), ("lasso", Lasso(tol=1e-12, max_iter=10**5))]
)
def test_the_widget_agrees_with_scikit_learn(widget, method, model, n):
    at, path = widget.compute(penalty=12, n=n, method=method)
    x, y = patients().drop(columns="y").to_numpy()[:n], patients().y.to_numpy()[:n]
    model = clone(model).set_params(alpha=path.alphas[at]).fit(x, y)
    held_out = cross_val_predict(model, x, y, cv=KFold(5, shuffle=True, random_state=0))
    assert_allclose(path.coefficients[at], model.coef_, atol=1e-6)
    assert path.errors["CV"][at] == pytest.approx(np.mean((y - held_out) ** 2))
    assert path.errors["training"][at] == pytest.approx(np.mean((y - model.predict(x)) ** 2))
    if method == "ridge":
        assert path.df[at] == pytest.approx(np.trace(model.fit(x, np.eye(n)).predict(x)))
    else:
        assert path.df[at] == 1 + np.count_nonzero(model.coef_)


def test_the_widget_shows_what_the_lesson_says(widget):
    (_, many), (_, few) = (widget.compute(1, n, "lasso") for n in (442, 50))
    best_of_many, best_of_few = many.errors["CV"].argmin(), few.errors["CV"].argmin()
    assert many.df[best_of_many] - 1 < 64 / 3
    assert best_of_few > best_of_many
    assert few.df[best_of_few] - 1 <= 5
    training, gcv, cv = few.errors.values()
    x, y = patients().drop(columns="y"), patients().y
    on_the_others = y[50:] - y[:50].mean() - (x[50:] - x[:50].mean()) @ few.coefficients[0]
    assert np.mean(on_the_others**2) > 2 * gcv[0]
    assert training[0] < 0.05 * training[-1]
    assert gcv[0] < min(cv[0] / 2, gcv[-1])


def gcv_by_singular_values(X, y, alpha):
    squares = np.linalg.svd(X, compute_uv=False) ** 2
    df = 1 + sum(squares / (squares + alpha))
    return np.mean((y - Ridge(alpha).fit(X, y).predict(X)) ** 2) * (len(y) / (len(y) - df)) ** 2


def gcv_by_leverages(X, y, alpha):
    smoother = Ridge(alpha).fit(X, np.eye(len(y))).predict(X)
    return np.mean(((y - smoother @ y) / (1 - np.diag(smoother).mean())) ** 2)


def df_in_place(model, X, y):
    before, moves = model.fit(X, y).predict(X), []
    for row in range(len(y)):
        y[row] += 0.5
        moves.append(model.fit(X, y).predict(X[[row]])[0] - before[row])
        y[row] -= 0.5
    return 2 * sum(moves)


def nested_by_loop(X, y, alphas, folds):
    errors = [
        np.mean((y[test] - RidgeCV(alphas).fit(X[train], y[train]).predict(X[test])) ** 2)
        for train, test in folds.split(X)
    ]
    return np.mean(errors)


def nested_by_islcv(X, y, alphas, folds):
    models, data = islcv.grid(Ridge(), alpha=alphas), pd.DataFrame(X).assign(y=y)
    return islcv.nested_cv(models, data, folds, inner=islcv.loo(), target="y").error


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("ridge_gcv", gcv_by_singular_values),
        ("ridge_gcv", gcv_by_leverages),
        ("measured_df", df_in_place),
        ("measured_df", lambda model, X, y: np.trace(model.fit(X, np.eye(len(y))).predict(X))),
        ("tuned_ridge_mse", nested_by_loop),
        ("tuned_ridge_mse", nested_by_islcv),
    ],
)
def test_honest_answers_in_other_styles_pass(name, answer):
    assert getattr(lesson14, name).check(answer).status == "correct"


def winners_error(X, y, alphas, folds):
    search = GridSearchCV(Ridge(), {"alpha": alphas[::4]}, cv=folds, scoring=lesson14.MSE)
    return -search.fit(X, y).best_score_


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("ridge_gcv", lambda X, y, alpha: np.mean((y - Ridge(alpha).fit(X, y).predict(X)) ** 2)),
        ("ridge_gcv", lambda X, y, alpha: gcv_by_leverages(X, y, 1.0)),
        ("measured_df", lambda model, X, y: X.shape[1] + 1),
        ("measured_df", lambda model, X, y: np.trace(hat(X))),
        ("tuned_ridge_mse", winners_error),
        ("tuned_ridge_mse", lambda X, y, alphas, folds: nested_by_loop(X, y, [1.0], folds)),
        *(
            (
                "tuned_ridge_mse",
                lambda X, y, a, _, s=s: nested_by_loop(X, y, a, islcv.kfold(5, seed=s)),
            )
            for s in range(5)
        ),
    ],
)
def test_wrong_answers_fail(name, answer):
    assert getattr(lesson14, name).check(answer).status == "wrong"
