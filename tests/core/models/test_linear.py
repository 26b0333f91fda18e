import numpy as np
import pandas as pd
import pytest

import islcv

QUADRATIC = 19.248213124489677


@pytest.mark.parametrize("column", ["horsepower", "mpg"])
def test_a_huge_offset_cancels_nothing(auto, column):
    auto[column] += 1e9
    for shortcut in (True, False):
        cv = islcv.cross_validate("mpg ~ poly(horsepower, 2)", auto, islcv.loo(), shortcut=shortcut)
        assert cv.error.item() == pytest.approx(QUADRATIC, rel=1e-8)


def test_collinear_predictors_change_nothing(auto, loocv):
    auto = auto.assign(
        kg=auto.weight * 0.4536, total=auto.weight + auto.acceleration, one=1, none=0
    )
    auto["late"] = auto.acceleration + 1e9
    crowded = "mpg ~ one + kg + total + none + late + weight + acceleration"
    assert loocv(crowded, auto) == pytest.approx(loocv("mpg ~ weight + acceleration", auto))


def test_powers_made_beforehand_are_right_or_refused(auto, loocv):
    def with_powers(name):
        return auto[["mpg"]].assign(**{f"x{k}": (auto[name] * 1.0) ** k for k in range(1, 11)})

    assert loocv("mpg ~ .", with_powers("horsepower")) == pytest.approx(19.49093230, rel=1e-8)
    with pytest.raises(ValueError, match=r"rounding error would decide.*poly"):
        loocv("mpg ~ .", with_powers("year"))


def test_a_number_that_never_varies_in_training_has_no_effect(auto, loocv):
    auto["first"] = np.arange(len(auto)) == 0
    others = islcv.fit("mpg ~ weight", auto[1:]).predict(auto[:1]).item()
    cv = islcv.cross_validate("mpg ~ weight + I(first * 1)", auto, islcv.loo())
    assert cv.predictions.predicted[0] == pytest.approx(others)


@pytest.mark.parametrize("shortcut", [True, False])
def test_predictions_that_training_does_not_determine_are_refused(auto, shortcut):
    with pytest.raises(ValueError, match="combination of levels"):
        islcv.cross_validate("mpg ~ C(cylinders) * C(year)", auto, islcv.loo(), shortcut=shortcut)
    with pytest.raises(ValueError, match="8 coefficients, but there are only 5 rows"):
        islcv.cross_validate("mpg ~ . - name", auto[::70], islcv.loo(), shortcut=shortcut)


def test_numbers_that_are_collinear_by_accident_get_the_answer_of_r():
    """Two rare columns agree but in row 0, so without it the second is dropped."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=30), "a": 0.0, "b": 0.0, "y": rng.normal(size=30)})
    data.loc[:2, ["a", "b"]] = [[1, 1], [3, 1], [3, 1]]
    with pytest.warns(match="b is a mix of the other terms"):
        cv = islcv.cross_validate("y ~ .", data, islcv.loo())
    expected = islcv.fit("y ~ x + a", data[1:]).predict(data[:1])
    assert cv.predictions.predicted[0] == pytest.approx(expected.item())
