"""Along a grid, over random tables and splits, a shortcut gives the numbers of refitting."""

import tracemalloc
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import islcv

ALPHAS = [1e3, 10, 0.1, 1e-3]
TWO = islcv.kfold(2)


def table(n=40, p=3, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return pd.DataFrame(x).add_prefix("x").assign(y=x[:, 0] - x[:, 1] + rng.normal(size=n))


@st.composite
def tables(draw):
    """Tall or wide, with one awkward column."""
    n, p = draw(st.sampled_from([(30, 4), (30, 4), (18, 15), (18, 17), (18, 40)]))
    data, first = table(n, p, draw(st.integers(0, 999))), np.arange(n) == 0
    awkward = {
        "ordinary": data.x2,
        "far from zero": data.x2 + 1e6,
        "large units": data.x2 * 1e3,
        "huge units": data.x2 * 1e6,
        "small units": data.x2 * 1e-6,
        "constant": 0.1,
        "constant but for one row": first * 1.0,
        "zero but for one huge value": first * 1e7,
        "an outlier": data.x2 + 1e4 * first,
        "a copy": data.x0,
        "a copy but for one row": data.x0 + first,
    }
    return data.assign(x2=awkward[draw(st.sampled_from(list(awkward)))])


splitters = st.sampled_from(
    [
        islcv.kfold(3),
        islcv.holdout(5, repeats=2),
        islcv.rolling(2),
        [(np.delete(np.arange(18), row), [row]) for row in (7, 0, 3, 17)],  # LOOCV, on 18 rows
    ]
)
fronts = st.sampled_from([[], [], [StandardScaler()], [StandardScaler()], [MinMaxScaler()]])


def behind(front, model):
    return make_pipeline(*front, model) if front else model


def assert_as_refitted(models, data, splits, tolerance=1e-6, **options):
    quick, slow = (
        islcv.cross_validate(models, data, splits, target="y", shortcut=shortcut, **options)
        for shortcut in (True, False)
    )
    pd.testing.assert_frame_equal(
        quick.predictions, slow.predictions, rtol=tolerance, atol=tolerance
    )


@contextmanager
def counting(kind, method="fit"):
    with mock.patch.object(kind, method, autospec=True, side_effect=getattr(kind, method)) as spy:
        yield spy


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")
@settings(max_examples=60)
@given(tables(), splitters, fronts)
def test_ridge_equals_refitting(data, splits, front):
    assert_as_refitted(islcv.grid(behind(front, Ridge()), alpha=ALPHAS), data, splits)


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")
@settings(max_examples=20)
@given(tables())
def test_ridge_by_leverages_equals_refitting(data):
    assert_as_refitted(islcv.grid(Ridge(), alpha=[10, 1e-3]), data, islcv.loo())


@pytest.mark.filterwarnings("ignore:Objective did not converge")  # Rounding stalls its last step.
@settings(max_examples=50)
@given(tables(), splitters, fronts)
def test_the_lasso_equals_refitting_to_the_solvers_tolerance(data, splits, front):
    strict = Lasso(tol=1e-12, max_iter=10**6)
    models = islcv.grid(behind(front, strict), alpha=[1e5, 0.5, 0.1, 0.02])
    assert_as_refitted(models, data, splits, tolerance=1e-4)


@settings(max_examples=60)
@given(
    tables(),
    splitters,
    fronts,
    st.sampled_from([0, 8]),
    st.sampled_from([{}, {"p": 1}, {"algorithm": "brute"}, {"leaf_size": 2}]),
    st.sampled_from([None, [7, 5], [9, 5, 7]]),  # On text, scikit-learn 1.6 fails with p=1.
)
def test_neighbours_equal_refitting_even_where_they_tie(data, splits, front, digits, how, classes):
    data, model, loss = data.round(digits), KNeighborsRegressor(**how), None
    if classes:
        data["y"] = pd.Categorical.from_codes(np.arange(len(data)) % len(classes), classes)
        model, loss = KNeighborsClassifier(**how), "log_loss" if digits else "error_rate"
    models = islcv.grid(behind(front, model), n_neighbors=[6, 1, 2, 4])
    assert_as_refitted(models, data, splits, tolerance=1e-12, loss=loss)


@settings(max_examples=25)
@given(st.integers(0, 99), splitters, st.data(), st.sampled_from(["default", "pandas"]))
def test_pipelines_that_share_steps_equal_refitting(seed, splits, drawn, output):
    steps = [
        StandardScaler(copy=False),
        PCA(2),
        PolynomialFeatures(),
        SelectKBest(f_regression, k=2),
    ]
    ends = [LinearRegression(copy_X=False), DecisionTreeRegressor(max_features=1), Ridge()]
    models = {
        label: make_pipeline(
            SimpleImputer(copy=False),
            *drawn.draw(st.lists(st.sampled_from([*steps, "passthrough"]), max_size=2)),
            drawn.draw(st.sampled_from(ends)),
        )
        for label in range(4)
    }
    data = table(30, 3, seed)
    data.loc[5, "x1"] = np.nan
    with config_context(transform_output=output):
        assert_as_refitted(models, data, splits, tolerance=1e-12)


@pytest.mark.parametrize("shape", [(60, 5), (20, 50)])
@pytest.mark.parametrize("front", [[], [StandardScaler()], [MinMaxScaler()]])
@pytest.mark.parametrize("splits", [islcv.kfold(3), islcv.loo(), islcv.rolling(2)])
@pytest.mark.parametrize("kind", [Ridge, Lasso])
def test_an_ordinary_path_fits_no_more_than_the_winner(shape, front, splits, kind):
    models = islcv.grid(behind(front, kind()), alpha=[3, 1, 0.3, 0.1])
    with counting(kind) as fit:
        islcv.tune(models, table(*shape), splits, target="y")
    assert fit.call_count == (0 if kind is Ridge and not front else 1)


@pytest.mark.parametrize(("kind", "splits"), [(Ridge, TWO), (Ridge, islcv.loo()), (Lasso, TWO)])
def test_mixed_units_and_full_sets_of_dummies_need_no_refit(auto, kind, splits):
    cars = auto[["mpg", "weight", "origin"]].assign(late=auto.year > 75).iloc[::8]
    cars = pd.get_dummies(cars.rename(columns={"mpg": "y"}), columns=["origin", "late"])
    strict = {"tol": 1e-12, "max_iter": 10**5} if kind is Lasso else {}
    models = islcv.grid(kind(**strict), alpha=[10, 1, 0.1, 0.001])
    with counting(kind) as fit:
        islcv.cross_validate(models, cars, splits, target="y")
    assert fit.call_count == 0
    assert_as_refitted(models, cars, splits)


def test_shared_work_is_done_once_on_each_split_even_for_models_written_by_hand():
    models = {k: make_pipeline(PCA(2), KNeighborsRegressor(k)) for k in (9, 5, 1)}
    models |= {"tree": make_pipeline(PCA(2), DecisionTreeRegressor())}
    with counting(PCA, "fit_transform") as shared, counting(KNeighborsRegressor) as search:
        islcv.cross_validate(models, table().round(), TWO, target="y")
    assert shared.call_count == search.call_count == 2


class Shifted(Ridge):
    def predict(self, x):
        return super().predict(x) + 1


class Halving(StandardScaler):
    def transform(self, x):
        return super().transform(x) / 2


@pytest.mark.filterwarnings("ignore:Objective did not converge")
@pytest.mark.parametrize(
    "model",
    [
        Shifted(),
        Ridge(fit_intercept=False),
        Ridge(positive=True),
        Ridge(solver="sag", tol=0.1),
        Lasso(max_iter=1),
        Lasso(tol=0.5),
        Lasso(positive=True),
        make_pipeline(Halving(), Ridge()),
        make_pipeline(StandardScaler(with_std=False), Ridge()),
        KNeighborsRegressor(weights="distance"),
        KNeighborsRegressor(metric="cosine"),
    ],
    ids=repr,
)
def test_subclasses_and_unusual_settings_keep_their_own_numbers(model):
    values = {"n_neighbors": [9, 5, 2]} if hasattr(model, "metric") else {"alpha": ALPHAS}
    assert_as_refitted(islcv.grid(model, **values), table(), TWO, tolerance=1e-10)


def test_a_grid_of_two_settings_has_a_path_for_each_value_of_the_other():
    model = make_pipeline(PolynomialFeatures(), StandardScaler(), Ridge())
    models = islcv.grid(model, alpha=[*ALPHAS, 0], degree=[1, 2], fit_intercept=[True, False])
    assert_as_refitted(models, table(), TWO)


def test_sparse_steps_named_columns_and_processes_change_nothing():
    data = table(60).assign(kind=list("abcdefghij") * 6, y=lambda rows: rows.y > 0)
    encoder = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["kind"]))
    models = islcv.grid(make_pipeline(encoder, LogisticRegression()), C=[0.1, 10])
    models |= islcv.grid(make_pipeline(encoder, KNeighborsClassifier()), n_neighbors=[3, 5])
    assert_as_refitted(models, data, TWO, loss="1-auc", n_jobs=2)


@pytest.mark.parametrize(
    ("models", "gap", "message"),
    [
        (islcv.grid(Ridge(), alpha=[*ALPHAS, -1]), 0, "'alpha' parameter"),
        (islcv.grid(Ridge(), alpha=ALPHAS), np.nan, "'x0' is missing"),
        (islcv.grid(make_pipeline(PCA(), Lasso()), alpha=ALPHAS), np.inf, "'x0' is missing"),
        (islcv.grid(KNeighborsRegressor(), n_neighbors=[1, 21]), 0, "n_neighbors <= n_samples"),
    ],
)
def test_what_a_refit_refuses_is_still_refused(models, gap, message):
    data = table()
    data.loc[3, "x0"] = gap
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(models, data, TWO, target="y")


@pytest.mark.filterwarnings("error")
def test_a_warning_from_shared_steps_can_be_made_an_error():
    models = islcv.grid(make_pipeline(PCA(), Lasso(max_iter=1, tol=0)), alpha=[0.1, 0.01])
    with pytest.raises(UserWarning, match="did not converge"):
        islcv.cross_validate(models, table(), TWO, target="y")


def test_a_faulty_model_is_refused_on_the_first_split():
    models = islcv.grid(make_pipeline(StandardScaler(), PCA(), Ridge()), n_components=[1, 2, 99])
    with counting(StandardScaler) as fit, pytest.raises(ValueError, match="n_components=99"):
        islcv.cross_validate(models, table(), islcv.loo(), target="y")
    assert fit.call_count == 1 + len(models)


@pytest.mark.parametrize("model", [Ridge(), Lasso(), make_pipeline(StandardScaler(), Lasso())])
def test_the_winner_is_the_model_that_scikit_learn_fits(model):
    data, models = table(200, 8), islcv.grid(model, alpha=[3, 0.1, 0.01, 0.001])
    x, tuned = data.drop(columns="y"), islcv.tune(models, data, target="y")
    ours, theirs = tuned.model.estimator, models[tuned.choice].fit(x, data.y)
    assert ours.feature_names_in_.tolist() == theirs.feature_names_in_.tolist()
    assert "precompute" not in repr(ours)
    assert_allclose([ours.predict(x), tuned.predict(x)], [theirs.predict(x)] * 2, atol=1e-10)


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize("model", [Ridge(), make_pipeline(StandardScaler(), Ridge()), Lasso()])
def test_a_handful_of_rows_is_enough(n, model):
    assert_as_refitted(islcv.grid(model, alpha=[9, 3, 1, 0.3]), table(n, 5), TWO, tolerance=1e-2)


def test_nested_ridge_equals_scikit_learns_own_shortcut():
    data, alphas = table(60, 20), np.logspace(3, -2, 30)
    ours = islcv.nested_cv(islcv.grid(Ridge(), alpha=alphas), data, inner=islcv.loo(), target="y")
    assert_allclose(ours.error, islcv.cross_validate(RidgeCV(alphas), data, target="y").error)


@pytest.mark.parametrize(
    ("model", "splits"), [(Ridge(), islcv.loo()), (Ridge(), TWO), (Lasso(), TWO)]
)
@pytest.mark.parametrize("shapes", [[(1000, 5), (10_000, 5)], [(20, 300), (20, 3000)]])
def test_memory_grows_in_step_with_the_table(model, splits, shapes):
    def peak(shape):
        data, models = table(*shape), islcv.grid(model, alpha=[3, 1, 0.3, 0.1])
        tracemalloc.start()
        islcv.cross_validate(models, data, splits, target="y")
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    small, large = map(peak, shapes)
    assert large < 11 * small


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")
@settings(max_examples=40)
@given(tables(), st.sampled_from(ALPHAS), st.sampled_from(["auto", "svd"]))
def test_a_winning_ridge_has_every_attribute_of_scikit_learns_fit(data, alpha, solver):
    model = Ridge(alpha, solver=solver, random_state=0)
    ours = vars(islcv.tune([model], data, TWO, target="y").model.estimator)
    theirs = vars(model.fit(data.drop(columns="y"), data.y))
    assert ours.keys() == theirs.keys()
    for name, value in theirs.items():
        if name in {"coef_", "intercept_"}:
            assert_allclose(ours[name], value, atol=1e-6 * np.abs(value).max())
        else:
            assert np.array_equal(ours[name], value)
