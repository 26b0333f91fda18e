import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import islcv


def test_another_link_is_statsmodels(auto):
    auto["american"] = (auto.origin == 1) * 1
    probit = sm.families.Binomial(sm.families.links.Probit())
    ours = islcv.fit(islcv.glm("american ~ weight", probit), auto).probabilities(auto)
    theirs = smf.glm("american ~ weight", auto, family=probit).fit().predict(auto)
    np.testing.assert_allclose(ours[1], theirs, rtol=1e-5)


@pytest.mark.parametrize("classes", [["no", "yes"], [False, True], [1, 2], [0.0, 1.0]])
def test_the_two_classes_may_be_anything(auto, classes):
    auto["y"] = np.take(classes, auto.origin == 1)
    cv = islcv.cross_validate(islcv.glm("y ~ weight"), auto)
    expected = islcv.cross_validate(islcv.glm("I(origin == 1) ~ weight"), auto)
    assert cv.error.item() == expected.error.item()
    assert set(cv.predictions.predicted) == set(classes)


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ group", "almost ~ x"])
@pytest.mark.parametrize("n_jobs", [None, 2])
def test_separation_gets_one_warning(formula, n_jobs):
    x = np.arange(30)
    data = pd.DataFrame({"x": x, "y": x > 14, "almost": (x > 14) | (x == 3), "group": x > 9})
    with pytest.warns(UserWarning, match="separate the classes") as heard:
        cv = islcv.cross_validate(islcv.glm(formula), data, islcv.loo(), n_jobs=n_jobs)
    assert len(heard) == 1
    assert cv.error.item() < 0.3


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_a_strong_predictor_is_not_separation():
    x = np.append(np.linspace(-100, 100, 60), np.linspace(-1, 1, 12))
    data = pd.DataFrame({"x": x, "y": np.append(x[:60] > 0, np.arange(12) % 2)})
    assert islcv.cross_validate(islcv.glm("y ~ x"), data, shortcut=False).error.item() < 0.2


@pytest.mark.parametrize(
    ("formula", "family", "message"),
    [
        ("origin ~ weight", "binomial", "two classes, but origin has 3"),
        ("I(mpg > 0) ~ weight", "binomial", "nothing to learn"),
        ("I(mpg > 46) ~ weight", "binomial", "training rows of split"),
        ("I(year - 71) ~ weight", "poisson", "negative in 29 rows"),
        ("mpg ~ weight", "logistic", "no family 'logistic'"),
    ],
)
def test_refusals_name_the_cause(auto, formula, family, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(islcv.glm(formula, family), auto)


@pytest.mark.parametrize("family", ["gamma", "inverse_gaussian"])
def test_a_fit_with_impossible_means_is_refused(family):
    x = np.linspace(0, 1, 40)
    data = pd.DataFrame({"x": x, "y": np.exp(9 * x) * np.random.default_rng(1).gamma(1, size=40)})
    with pytest.raises(ValueError, match=r"rules out.*links\.Log"):
        islcv.fit(islcv.glm("y ~ x", family), data)
    logged = islcv.glm("y ~ x", sm.families.Gamma(sm.families.links.Log()))
    assert islcv.fit(logged, data).predict(data).min() > 0
