"""Groups and times are there for the splits, and whole groups move together."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import model_selection as sk
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import VotingRegressor
from sklearn.linear_model import LassoCV, LinearRegression, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import islcv

BY_PATIENT = islcv.kfold(5, groups="patient")


@pytest.fixture
def visits():
    rng = np.random.default_rng(0)
    patient = rng.permutation(np.repeat(np.arange(30) * 7, rng.integers(3, 9, 30)))
    x, z = rng.normal(size=(2, len(patient)))
    y = 2 * x + rng.normal(size=210)[patient] + 0.3 * rng.normal(size=len(x))
    return pd.DataFrame({"patient": patient, "x": x, "z": z, "y": y})


def assert_same_splits(ours, theirs):
    for pair, expected in zip(ours, theirs, strict=True):
        assert [part.tolist() for part in pair] == [part.tolist() for part in expected]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (BY_PATIENT, sk.GroupKFold(5, shuffle=True, random_state=0)),
        (islcv.loo(groups="patient"), sk.LeaveOneGroupOut()),
        (
            islcv.holdout(0.3, groups="patient", repeats=3, seed=4),
            sk.GroupShuffleSplit(3, test_size=0.3, random_state=4),
        ),
        (islcv.holdout(7, groups="patient"), sk.GroupShuffleSplit(1, test_size=7, random_state=0)),
    ],
)
def test_rows_and_errors_are_those_of_scikit_learn(visits, ours, theirs):
    x, model = visits[["x", "z"]], KNeighborsRegressor()
    assert_same_splits(ours.split(visits), theirs.split(x, groups=visits.patient))
    options = {"groups": visits.patient, "scoring": "neg_mean_squared_error"}
    expected = -sk.cross_val_score(model, x, visits.y, cv=theirs, **options)
    assert_allclose(-sk.cross_val_score(model, x, visits.y, cv=ours, **options), expected)
    cv = islcv.cross_validate(model, visits, ours, target="y")
    assert_allclose(cv.fold_errors.iloc[:, 0], expected)
    for splits in (cv.splits, list(cv.splits), ours.split(visits), list(ours.split(visits))):
        again = islcv.cross_validate(model, visits, splits, target="y")
        assert (again.error.item(), again.se.item()) == (cv.error.item(), cv.se.item())


def test_grouped_splits_of_another_table_are_refused(visits):
    with pytest.raises(ValueError, match="drawn for another table"):
        islcv.cross_validate("y ~ x", visits, list(BY_PATIENT.split(visits[:100])))


def test_a_dot_leaves_the_groups_out(visits):
    named = visits.assign(patient=visits.patient.map("P{}".format))
    cv = islcv.cross_validate(["y ~ .", "y ~ . - patient", "y ~ x + z"], named, BY_PATIENT)
    assert_allclose(cv.error, cv.error.iloc[-1])


@pytest.mark.parametrize(
    "outer", [BY_PATIENT, islcv.loo(groups="patient"), islcv.holdout(3, groups="patient")]
)
def test_tuning_never_sees_the_groups_names(visits, outer):
    visits = visits[visits.patient < 70]  # Leaving one out twice over takes their number squared.
    models = islcv.grid(KNeighborsRegressor(), n_neighbors=[12, 3])
    renamed = visits.assign(patient=visits.patient * 1e-6)
    one, other = (islcv.nested_cv(models, d, outer, target="y") for d in (visits, renamed))
    assert one.inner_errors.equals(other.inner_errors)
    assert one.error.equals(other.error)
    tuned, x = islcv.tune(models, visits, outer, target="y"), visits[["x", "z"]]
    expected = KNeighborsRegressor(**tuned.settings).fit(x, visits.y).predict(x)
    assert_allclose([tuned.predict(x), tuned.predict(visits)], [expected, expected])


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (make_column_transformer(("drop", ["patient"]), remainder="passthrough"), "Take out"),
        (FunctionTransformer(lambda rows: rows.drop(columns="patient")), "Take out"),
        (make_column_transformer(("drop", [0]), remainder="passthrough"), "by position"),
    ],
)
def test_a_step_that_drops_the_groups_is_refused(visits, step, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(make_pipeline(step, RidgeCV()), visits, BY_PATIENT, target="y")


@pytest.mark.parametrize(
    "splitter", [islcv.holdout(groups="patient"), BY_PATIENT, islcv.rolling(2, time="patient")]
)
def test_splits_serve_a_table_that_lacks_their_column(visits, splitter):
    first = islcv.cross_validate("y ~ x", visits, splitter)
    again = islcv.cross_validate("y ~ x", visits.drop(columns="patient"), first.splits)
    assert (again.error.item(), again.se.item()) == (first.error.item(), first.se.item())


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        (BY_PATIENT, islcv.kfold(3, groups="patient")),
        (islcv.rolling(2, time="patient", gap=1), islcv.rolling(3, time="patient", gap=1)),
        (islcv.kfold(2, seed=1), islcv.kfold(3)),
    ],
)
def test_a_number_of_inner_folds_keeps_the_groups_or_the_time_order(visits, outer, inner):
    one, other = (islcv.nested_cv(["y ~ x", "y ~ z"], visits, outer, inner=i) for i in (3, inner))
    assert one.inner_errors.equals(other.inner_errors)


@pytest.mark.parametrize("outer", [BY_PATIENT, islcv.rolling(2, time="patient")])
def test_so_it_does_for_splits_that_are_already_drawn(visits, outer):
    first = islcv.nested_cv(["y ~ x", "y ~ z"], visits, outer, inner=3)
    again = islcv.nested_cv(["y ~ x", "y ~ z"], visits, first.splits, inner=3)
    assert again.inner_errors.equals(first.inner_errors)


@pytest.mark.parametrize(
    "wrap", [TransformedTargetRegressor, lambda m: VotingRegressor([("m", m)])]
)
def test_a_wrapper_changes_nothing_about_dates_or_inner_groups(visits, wrap):
    dated = visits.assign(patient=pd.to_datetime(visits.patient, unit="D"))
    for model, data, splits in [
        (LinearRegression(), dated, islcv.rolling(2, time="patient")),
        (RidgeCV(cv=islcv.kfold(2, groups="patient")), visits, islcv.holdout(groups="patient")),
    ]:
        cv = islcv.cross_validate([model, wrap(model)], data, splits, target="y")
        assert_allclose(*cv.error)
    assert "groups='patient'" in repr(islcv.fit(model, visits, target="y"))


def test_a_copy_of_the_groups_is_a_predictor(visits):
    models = {"copy": LinearRegression(), "named": "y ~ x + z + patient"}
    cv = islcv.cross_validate(models, visits.assign(copy=visits.patient), BY_PATIENT, target="y")
    assert_allclose(*cv.error)


def test_a_time_is_a_predictor_if_it_is_a_number_and_not_if_it_is_a_date(visits):
    days, splits = visits.rename(columns={"patient": "day"}), islcv.rolling(time="day")
    dates = days.assign(day=pd.to_datetime(days.day, unit="D"))
    drop = make_column_transformer(("drop", ["day"]), remainder="passthrough")
    models = {"dot": "y ~ .", "estimator": LinearRegression()}
    cv = islcv.cross_validate(models | {"": "y ~ x + z + day"}, days, splits, target="y")
    assert_allclose(cv.error, cv.error.iloc[-1])
    models |= {"dropped": make_pipeline(drop, LinearRegression()), "": "y ~ x + z"}
    cv = islcv.cross_validate(models, dates, splits, target="y")
    assert_allclose(cv.error, cv.error.iloc[-1])


@pytest.mark.parametrize("kind", [RidgeCV, LassoCV])
@pytest.mark.parametrize("inner", [islcv.rolling(3, time="patient"), BY_PATIENT])
def test_a_model_may_have_one_of_our_splitters_inside(visits, kind, inner):
    def model(cv):
        return make_pipeline(StandardScaler(), kind(alphas=[0.01, 0.1, 30], cv=cv))

    cv = islcv.cross_validate(model(inner), visits, islcv.holdout(0.3), target="y")
    train, test = (visits.iloc[rows] for rows in cv.splits[0])
    x = ["x", "z"] if inner is BY_PATIENT else ["patient", "x", "z"]
    expected = model(list(inner.split(train))).fit(train[x], train.y).predict(test[x])
    assert_allclose(cv.predictions.predicted, expected)


@pytest.mark.parametrize("seed", range(5))
def test_stratified_groups_are_balanced(seed):
    family = np.repeat(np.arange(50), 5)
    data = pd.DataFrame({"family": family, "ill": family < 10})
    splits = islcv.kfold(5, groups="family", stratify="ill", seed=seed).split(data)
    assert [data.ill[test].sum() for _, test in splits] == [10] * 5
    ((_, test),) = islcv.holdout(0.2, groups="family", stratify="ill", seed=seed).split(data)
    assert (data.ill[test].sum(), data.family[test].nunique(), len(test)) == (10, 10, 50)


@pytest.mark.parametrize("loss", ["mse", "rmse"])
def test_copies_of_a_row_do_not_shrink_the_standard_error_of_a_holdout(auto, loss):
    cars = auto.assign(car=range(392))
    once = islcv.cross_validate("mpg ~ weight", cars, islcv.holdout(repeats=2), loss=loss)
    splits = islcv.holdout(repeats=2, groups="car")
    thrice = islcv.cross_validate("mpg ~ weight", pd.concat([cars] * 3), splits, loss=loss)
    assert_allclose([thrice.error, thrice.se], [once.error, once.se])


def test_three_parts_share_no_group(visits):
    parts = islcv.three_way(visits, groups="patient")
    assert [part.patient.nunique() for part in parts] == [18, 6, 6]
    assert sum(map(len, parts)) == len(visits)


def test_splitters_need_no_data_to_count_and_take_sparse_rows():
    splitters = [islcv.kfold(5, repeats=2), islcv.holdout(repeats=3), islcv.rolling(4)]
    assert [splitter.get_n_splits() for splitter in splitters] == [10, 3, 4]
    x = sparse.eye(20, format="csr")
    assert islcv.loo().get_n_splits(x) == 20
    assert_same_splits(islcv.kfold(4).split(x), sk.KFold(4, shuffle=True, random_state=0).split(x))


def test_a_splitter_is_not_judged_by_its_name(auto):
    class AgeGroupHoldout:
        def split(self, x, y=None, groups=None):
            yield np.flatnonzero(x.year < 80), np.flatnonzero(x.year >= 80)

    cv = islcv.cross_validate("mpg ~ weight", auto, AgeGroupHoldout())
    assert_array_equal(cv.predictions.row, np.flatnonzero(auto.year >= 80))


def test_a_number_is_so_many_folds(auto):
    models = islcv.polynomials("mpg", "weight", [1, 2])
    for call in (islcv.cross_validate, islcv.nested_cv, islcv.learning_curve):
        assert call(models, auto, 5).error.equals(call(models, auto, islcv.kfold(5)).error)
    by_number, by_splitter = (
        islcv.nested_cv(models, auto, 4, inner=k) for k in (3, islcv.kfold(3))
    )
    assert by_number.inner_errors.equals(by_splitter.inner_errors)


def by_hand(statistic, visits, repeats):
    """Each resample as the list of the patients' tables that were drawn."""
    tables, rng = [rows for _, rows in visits.groupby("patient")], np.random.default_rng(0)
    return [statistic([tables[i] for i in rng.integers(30, size=30)]) for _ in range(repeats)]


@pytest.mark.parametrize(
    ("statistic", "of_tables"),
    [
        (lambda rows: rows.y.mean(), lambda tables: pd.concat(tables).y.mean()),
        (
            lambda rows: rows.groupby("patient").y.mean().mean(),
            lambda tables: np.mean([rows.y.mean() for rows in tables]),
        ),
        (
            lambda rows: rows.y.corr(rows.patient),
            lambda tables: pd.concat(tables)[["y", "patient"]].corr().iloc[0, 1],
        ),
    ],
    ids=["mean", "a group drawn twice counts twice", "the groups' own values"],
)
def test_the_bootstrap_draws_whole_groups(visits, statistic, of_tables):
    result = islcv.bootstrap(statistic, visits, 20, groups="patient")
    expected = by_hand(of_tables, visits, 20)
    assert_allclose(result.replicates, expected)
    assert result.bias == pytest.approx(np.mean(expected) - statistic(visits))
