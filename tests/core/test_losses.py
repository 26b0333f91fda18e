"""Functions that people pass as a loss, and that are not one."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import islcv

LINE, LOGISTIC = "mpg ~ weight", islcv.glm("I(mpg > 20) ~ weight")


@pytest.mark.parametrize(
    ("model", "loss", "message"),
    [
        (LINE, lambda y, guess: -metrics.mean_squared_error(y, guess), "higher is better"),
        (LINE, lambda y, guess: (y - guess) ** 2, "must return one number"),
        (LINE, lambda y, guess: (y - guess).abs().mean(), "two numpy arrays"),
        (LINE, metrics.make_scorer(metrics.mean_squared_error), "two numpy arrays"),
        (LOGISTIC, metrics.log_loss, "scores probabilities"),
        (LOGISTIC, lambda y, guess: 1 - metrics.roc_auc_score(y, guess), "scores probabilities"),
    ],
)
def test_they_are_refused(auto, model, loss, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(model, auto, loss=loss)


def test_a_perfect_first_model_does_not_disguise_a_score():
    models, data = [KNeighborsClassifier(1), DummyClassifier()], islcv.load("iris")[:100]
    with pytest.raises(ValueError, match="higher is better"):
        islcv.tune(models, data, target="species", loss=metrics.accuracy_score)


def test_a_loss_that_is_undefined_on_a_fold_still_has_a_pooled_error():
    model, iris = GaussianNB(), islcv.load("iris")
    given, named = (
        islcv.cross_validate(model, iris, islcv.kfold(30), target="species", loss=loss)
        for loss in (islcv.on_probabilities(metrics.log_loss), "log_loss")
    )
    assert given.error.item() == pytest.approx(named.error.item())
    assert np.isnan(given.se.item())
    assert "log loss" in repr(given)


def test_cv_glm_does_not_pass_off_absolute_errors_as_rmse(auto):
    with pytest.raises(ValueError, match="absolute error"):
        islcv.r.cv_glm(auto, LINE, loss="rmse")


def test_a_least_squares_fit_may_be_scored_by_its_ranking(auto):
    def auc(y, guess):
        return 1 - metrics.roc_auc_score(y, guess)

    cv = islcv.cross_validate("I(mpg > 20) ~ weight", auto, loss=auc)
    assert cv.error.item() == auc(cv.predictions.actual, cv.predictions.predicted) < 0.1
