import numpy as np
import pytest
from sklearn import model_selection as sk
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression

import islcv


@pytest.mark.parametrize("model", ["mpg ~ weight + year", LinearRegression()])
@pytest.mark.parametrize(("sizes", "n_jobs"), [([10, 50, 300], None), ([0.1, 0.55, 1.0], 2)])
def test_curves_match_scikit_learn(auto, model, sizes, n_jobs):
    cars = auto[["mpg", "weight", "year"]].head(390).set_axis(["car"] * 390)
    counts, training, held_out = sk.learning_curve(
        LinearRegression(),
        cars[["weight", "year"]],
        cars.mpg,
        train_sizes=sizes,
        cv=sk.KFold(5, shuffle=True, random_state=0),
        scoring="neg_mean_squared_error",
        shuffle=True,
        random_state=3,
    )
    options = {"sizes": sizes, "target": "mpg", "seed": 3, "n_jobs": n_jobs}
    ours = islcv.learning_curve(model, cars, islcv.kfold(5), **options)
    assert ours.error.index.tolist() == counts.tolist()
    np.testing.assert_allclose(ours.error.iloc[:, 0], -held_out.mean(axis=1))
    np.testing.assert_allclose(ours.training_error.iloc[:, 0], -training.mean(axis=1))


def test_the_full_size_is_ordinary_cross_validation():
    weekly = islcv.load("Weekly").head(200)
    models = [islcv.glm("Direction ~ Lag1"), islcv.glm("Direction ~ Lag1 + Lag2")]
    curve = islcv.learning_curve(models, weekly, islcv.kfold(4), loss="log_loss")
    cv = islcv.cross_validate(models, weekly, islcv.kfold(4), loss="log_loss")
    np.testing.assert_allclose(curve.error.loc[150], cv.error)
    np.testing.assert_allclose(curve.se.loc[150], cv.se, rtol=1e-5)


def test_strata_keep_their_shares_at_every_size(auto):
    data = auto[["weight"]].head(200).assign(rare=np.arange(200) < 20)
    splits = islcv.kfold(5, stratify="rare")
    curve = islcv.learning_curve(DummyClassifier(), data, splits, sizes=[10, 50], target="rare")
    np.testing.assert_allclose(curve.training_error, 0.1)


def test_groups_are_added_whole(auto):
    data = auto[["weight"]].head(200).assign(group=np.arange(200) // 10)
    splits = islcv.kfold(5, groups="group")
    curve = islcv.learning_curve(DummyRegressor(), data, splits, sizes=[10, 11], target="group")
    assert curve.training_error.iloc[0, 0] == 0 < curve.training_error.iloc[1, 0]


@pytest.mark.parametrize(
    ("degrees", "names"), [([2], {"CV", "training"}), ([1, 2], {"degree 1", "degree 2"})]
)
def test_the_plot_and_the_table_name_their_curves(auto, degrees, names):
    curve = islcv.learning_curve(islcv.polynomials("mpg", "horsepower", degrees), auto)
    ax = curve.plot()
    assert {text.get_text() for text in ax.texts} == names
    np.testing.assert_allclose(ax.lines[0].get_ydata(), curve.error.iloc[:, 0])
    assert all(name in repr(curve) for name in names)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        (5, "not a list"),
        ([], "not a list"),
        ([400], "has 352 rows"),
        ([0, 10], "holds 0"),
        ([0.5, 100], "not a mixture"),
        ([2], "With 2 rows to train on"),
    ],
)
def test_bad_sizes_are_refused(auto, sizes, message):
    with pytest.raises(ValueError, match=message):
        islcv.learning_curve("mpg ~ weight + horsepower + year", auto, sizes=sizes)
