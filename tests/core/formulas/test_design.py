import tracemalloc

import formulaic
import numpy as np
import pandas as pd
import pytest

import islcv


@pytest.mark.parametrize(
    "right",
    [
        "C(origin) * C(late) * weight",
        "C(origin):C(late) + C(origin):weight",
        "0 + C(origin):weight + C(late)",
        "late:weight",
        "0 + late + weight",
        "C(origin) + C(origin):C(late):poly(weight, 2)",
        "0 + scale(weight)",
        "cr(horsepower, df=5)",
        "cc(acceleration, df=4)",
        "bs(horsepower, df=5, extrapolation='extend')",
    ],
)
def test_predictions_are_those_of_formulaics_own_design(auto, right):
    auto["late"] = pd.Categorical(auto.year > 75)
    train, test = auto[auto.horsepower < 200], auto[auto.horsepower >= 200]
    design = formulaic.model_matrix(right, train)
    coefficients = np.linalg.lstsq(design.to_numpy(dtype=float), train.mpg)[0]
    expected = design.model_spec.get_model_matrix(test).to_numpy(dtype=float) @ coefficients
    np.testing.assert_allclose(
        islcv.fit(f"mpg ~ {right}", train).predict(test), expected, rtol=1e-8
    )


@pytest.mark.parametrize("shortcut", [True, False])
def test_a_level_that_only_test_rows_have_is_refused(auto, shortcut):
    with pytest.raises(ValueError, match=r"name is '\w+ .* in no training row"):
        islcv.cross_validate("mpg ~ .", auto, islcv.loo(), shortcut=shortcut)
    by_origin = islcv.kfold(3, groups="origin")
    with pytest.raises(ValueError, match=r"origin is [123] in rows to be predicted"):
        islcv.cross_validate("mpg ~ weight + C(origin)", auto, by_origin, shortcut=shortcut)


@pytest.mark.parametrize("n", [6_000, 100_000])
def test_a_design_from_an_identifier_is_refused_before_it_is_built(n):
    data = pd.DataFrame({"y": np.arange(n) % 7, "patient": [f"p{i}" for i in range(n)]})
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"the limit is.*patient makes"):
        islcv.cross_validate("y ~ patient", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
