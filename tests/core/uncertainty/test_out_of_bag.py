import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import islcv
from islcv import bootstrap_error
from islcv.core.uncertainty import out_of_bag


@pytest.mark.parametrize(("loss", "power"), [("mse", 2), ("mae", 1)])
def test_every_estimate_follows_its_definition(auto, loss, power):
    cars, rng = auto[::6], np.random.default_rng(4)
    x, y, n = cars.weight.to_numpy(), cars.mpg.to_numpy(), len(cars)
    draws = [rng.integers(n, size=n) for _ in range(30)]
    losses = np.array([abs(y - np.polyval(np.polyfit(x[d], y[d], 2), x)) ** power for d in draws])
    out = np.mean([losses[[i not in d for d in draws], i].mean() for i in range(n)])
    pairs = abs(y[:, None] - np.polyval(np.polyfit(x, y, 2), x)) ** power
    training = pairs.diagonal().mean()
    weight = 0.632 / (1 - 0.368 * (out - training) / (pairs.mean() - training))
    blends = [(1 - w) * training + w * out for w in (0.632, weight)]
    found = bootstrap_error("mpg ~ poly(weight, 2)", cars, 30, seed=4, loss=loss)
    assert_allclose(found.iloc[0], [training, losses.mean(), out, *blends])


def test_a_model_that_memorises_coin_flips_gets_the_textbook_figures():
    rng = np.random.default_rng(0)
    flips = pd.DataFrame({"x": rng.random(10_000), "side": rng.choice(["heads", "tails"], 10_000)})
    found = bootstrap_error(KNeighborsClassifier(1), flips, 10, target="side")
    assert_allclose(found.iloc[0], [0, 0.184, 0.5, 0.316, 0.5], atol=0.03)


def test_some_pairings_stand_for_all_even_in_sorted_data():
    actual = np.sort(np.random.default_rng(0).exponential(size=5000))
    found = out_of_bag._no_information(lambda y, guess: (y - guess) ** 2, actual, actual)
    assert found == pytest.approx(2 * actual.var(), rel=0.005)


@pytest.mark.parametrize("seed", [0, None])
def test_models_share_their_resamples(auto, seed):
    errors = bootstrap_error({"a": "mpg ~ weight", "b": "mpg ~ I(2 * weight)"}, auto, 5, seed=seed)
    assert_allclose(errors.loc["a"], errors.loc["b"])


def test_rmse_is_the_root_of_mse(auto):
    mse, rmse = (bootstrap_error("mpg ~ weight", auto, 5, loss=loss) for loss in ("mse", "rmse"))
    assert_allclose(rmse**2, mse)


def test_refusals(auto):
    data = auto[["weight"]].assign(thrifty=auto.mpg > 46)
    for model, options, message in [
        (KNeighborsClassifier(), {}, "too rare to bootstrap"),
        (SVC(), {"loss": "log_loss"}, "needs probabilities"),
        (SVC(), {"loss": "1-auc"}, "a loss for each row"),
        (SVC(), {"repeats": 0}, "repeats=0"),
    ]:
        with pytest.raises(ValueError, match=message):
            bootstrap_error(model, data, target="thrifty", **options)
    with pytest.raises(ValueError, match="different responses"):
        bootstrap_error(["mpg ~ weight", "log(mpg) ~ weight"], islcv.load("Auto"))
