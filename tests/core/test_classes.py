"""Which class is the positive one, and what a result holds about it."""

from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import islcv

FOLDS = islcv.kfold(5)


@pytest.fixture
def cars(auto):
    """The positive class, "heavy", sorts first."""
    size = pd.Categorical(np.where(auto.weight > 3500, "heavy", "light"), ["light", "heavy"])
    return auto[["mpg", "acceleration"]].assign(size=size)


def test_a_cost_is_charged_for_the_second_level_as_in_r(reference):
    loans = islcv.load("Default")
    loans["default"] = pd.Categorical.from_codes(1 * (loans.default == "Yes"), ["paid", "default"])
    cost = islcv.on_probabilities(lambda y, p: np.mean(10 * y * (p < 0.1) + (1 - y) * (p >= 0.1)))
    model = islcv.glm("default ~ balance")
    deltas = islcv.r.cv_glm(loans, model, 5, loss=cost, rng=islcv.r.set_seed(1))
    assert_allclose(deltas, reference["default_cost_seed1"])


@pytest.mark.parametrize("shortcut", [True, False])
def test_every_kind_of_model_gives_the_probability_of_the_positive_class(cars, shortcut):
    models = {"lda": LinearDiscriminantAnalysis()}
    models |= {k: KNeighborsClassifier(k) for k in (21, 15, 9)}
    everything = models | {"glm": islcv.glm("size ~ .")}
    cv = islcv.cross_validate(
        everything, cars, FOLDS, target="size", loss="1-auc", shortcut=shortcut
    )
    assert cv.positive_class == "heavy"
    assert repr(cv).endswith("The positive class is 'heavy'.")
    assert (cv.error < 0.1).all()
    assert cv.predictions.predicted.equals(cv.predictions.probability)
    assert cv.predictions.probability.between(0, 1).all()
    x, y = cars.drop(columns="size"), cars["size"].astype(str)
    for label, model in models.items():
        expected = cross_val_predict(model, x, y, cv=FOLDS, method="predict_proba")[:, 0]
        rows = cv.predictions[cv.predictions.model == label].sort_values("row")
        assert_allclose(rows.probability, expected)


def test_three_classes_keep_their_own_order():
    iris, order = islcv.load("iris"), ["virginica", "setosa", "versicolor"]
    turned = iris.assign(species=pd.Categorical(iris.species, order))
    one, other = (islcv.fit(GaussianNB(), d, target="species") for d in (iris, turned))
    assert other.probabilities(iris).equals(one.probabilities(iris)[order])


def test_scores_never_share_a_column_with_probabilities(cars):
    models = {"ranks": RidgeClassifier(), "chances": GaussianNB()}
    cv = islcv.cross_validate(models, cars, FOLDS, target="size", loss="1-auc")
    ranks, chances = (cv.predictions[cv.predictions.model == label] for label in models)
    assert ranks[["predicted", "probability"]].isna().all(axis=None)
    assert chances.predicted.between(0, 1).all()
    by_fold = [
        metrics.roc_auc_score(f.actual == "heavy", f.score) for _, f in ranks.groupby("fold")
    ]
    assert cv.error["ranks"] == pytest.approx(1 - np.mean(by_fold))
    assert cv.error["ranks"] < 0.1


def test_nor_do_they_when_outer_splits_choose_different_models(cars):
    models = {"ranks": RidgeClassifier(), "chances": GaussianNB()}
    cv = islcv.nested_cv(models, cars[::4], 5, inner=2, target="size", loss="1-auc")
    assert set(cv.choices) == set(models)
    lines = cv.predictions
    assert (lines.predicted.isna() == (lines.fold.map(cv.choices) == "ranks")).all()


def test_a_link_that_decreases_has_the_same_auc(cars):
    class Backwards(sm.families.links.Logit):
        def __call__(self, p):
            return -super().__call__(p)

        def inverse(self, z):
            return super().inverse(-z)

        def deriv(self, p):
            return -super().deriv(p)

        def inverse_deriv(self, z):
            return -super().inverse_deriv(-z)

    families = {"forwards": "binomial", "backwards": sm.families.Binomial(Backwards())}
    models = {name: islcv.glm("size ~ mpg", family) for name, family in families.items()}
    assert_allclose(*islcv.cross_validate(models, cars, FOLDS, loss="1-auc").error)


class Counting(GaussianNB):
    fits: ClassVar = []

    def fit(self, x, y):
        self.fits.append(len(x))
        return super().fit(x, y)


def test_several_losses_share_one_set_of_fits(cars):
    losses = ["log_loss", "error_rate", "1-auc", lambda y, g: np.mean((y == "heavy") & (g != y))]
    models = {"bayes": Counting(), "glm": islcv.glm("size ~ .")}
    cv = islcv.cross_validate(models, cars, FOLDS, target="size", loss=losses)
    assert len(Counting.fits) == 5
    alone = [islcv.cross_validate(models, cars, FOLDS, target="size", loss=x) for x in losses]
    pd.testing.assert_frame_equal(cv.errors, pd.concat([one.error for one in alone], axis=1))
    assert cv.se.equals(alone[0].se)
    assert_allclose(cv.predictions.probability, alone[0].predictions.predicted)
    assert cv.predictions.label.equals(alone[1].predictions.predicted)
    assert "probability" not in alone[1].predictions
    assert "error rate" in repr(cv)
    nested = islcv.nested_cv(models, cars, 3, target="size", loss=losses[:2])
    assert nested.errors.columns.tolist() == ["log loss", "error rate"]


def test_leaving_one_out_of_very_many_classes_is_refused_before_any_fit():
    data = pd.DataFrame({"x": np.arange(200_000.0), "y": np.arange(200_000) % 5000})
    with pytest.raises(ValueError, match=r"fitted 200,000 times.*kfold\(10\)"):
        islcv.cross_validate(GaussianNB(), data, islcv.loo(), target="y")
