"""A user's loss is tried on right and wrong predictions."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

import islcv
from islcv import on_probabilities

UP = islcv.glm("Direction ~ Lag1")
DEGREES = islcv.polynomials("mpg", "horsepower", range(1, 8))


@pytest.mark.parametrize(
    ("spelt", "wrap", "wrong", "right"),
    [
        (lambda up: lambda y, g: np.mean((y == up) & (g != up)), lambda f: f, 1, "Up"),
        (lambda up: lambda y, g: np.mean((y == up) != (g == "Up")), lambda f: f, 1, "Up"),
        (lambda up: lambda y, p: np.mean((y == up) & (p < 0.5)), on_probabilities, "Up", 1),
        (lambda up: lambda y, p: np.mean((y == up) != (p > 0.5)), on_probabilities, "Up", 1),
    ],
)
def test_a_loss_that_looks_for_the_wrong_label_is_told_the_right_one(spelt, wrap, wrong, right):
    weekly = islcv.load("Weekly")
    with pytest.raises(ValueError, match=f"cannot tell right from wrong.*actual == {right!r}"):
        islcv.cross_validate(UP, weekly, loss=wrap(spelt(wrong)))
    cv = islcv.cross_validate(UP, weekly, loss=[wrap(spelt(right)), "error_rate"])
    rows = cv.predictions
    mistakes = rows.actual != rows.label
    assert cv.error.item() in (mistakes.mean(), (mistakes & (rows.actual == "Up")).mean())


@pytest.mark.parametrize("loss", [lambda y, g: np.mean(y - g), lambda y, g: np.var(y)])
def test_a_signed_or_blind_error_is_refused(auto, loss):
    with pytest.raises(ValueError, match="abs"):
        islcv.cross_validate(DEGREES, auto, loss=loss)


@pytest.mark.parametrize(
    "loss",
    [
        lambda y, g: abs(np.mean(y - g)),
        lambda y, g: np.mean(np.maximum(y - g, 0)),
        lambda y, g: 1 - np.corrcoef(y, g)[0, 1],
        lambda y, g: np.mean(np.abs(y - g) > 5),
        lambda y, g: -metrics.r2_score(y, g),
        metrics.mean_squared_log_error,
        metrics.mean_gamma_deviance,
        metrics.max_error,
    ],
)
def test_an_unusual_loss_for_numbers_is_accepted(auto, loss):
    cv = islcv.cross_validate("mpg ~ weight", auto, loss=loss)
    rows = cv.predictions
    assert cv.error.item() == pytest.approx(loss(rows.actual, rows.predicted))


@pytest.mark.parametrize(
    "loss",
    [
        lambda y, g: np.mean((y == "virginica") & (g == "versicolor")),
        lambda y, g: 1 - metrics.precision_score(y, g, average="macro"),
        lambda y, g: abs(np.mean(y == "virginica") - np.mean(g == "virginica")),
    ],
)
def test_an_unusual_loss_for_classes_is_accepted(loss):
    cv = islcv.cross_validate(GaussianNB(), islcv.load("iris"), target="species", loss=loss)
    assert cv.error.item() == pytest.approx(loss(cv.predictions.actual, cv.predictions.label))


def test_a_sum_has_its_standard_error_on_its_own_scale(auto):
    mean, total = (
        islcv.cross_validate(DEGREES, auto, islcv.kfold(repeats=2), loss=loss)
        for loss in ("mse", lambda y, guess: np.sum((y - guess) ** 2))
    )
    assert_allclose([total.error, total.se], [392 * mean.error, 392 * mean.se])
    assert total.best_one_se == mean.best_one_se
    assert_allclose(islcv.compare(total, 1, 2), islcv.compare(mean, 1, 2) * np.r_[[392] * 3, 1, 1])


def test_a_loss_may_overwrite_its_arguments(auto):
    def careless(actual, predicted):
        actual -= predicted
        return np.mean(actual**2)

    cv = islcv.cross_validate("mpg ~ weight", auto, loss=[careless, "mse"])
    assert_allclose(*cv.errors.iloc[0])


def test_a_result_can_be_pickled_with_a_metric_as_its_loss(auto):
    cv = islcv.cross_validate(DEGREES, auto, loss=metrics.mean_absolute_error)
    again = pickle.loads(pickle.dumps(cv))
    assert again.training_error.equals(cv.training_error)
    assert repr(again) == repr(cv)
