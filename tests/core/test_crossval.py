import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.model_selection import ShuffleSplit

import islcv

MODELS = islcv.polynomials("mpg", "horsepower", range(1, 11))


def test_leave_one_out_matches_r(auto, reference):
    assert_allclose(
        islcv.cross_validate(MODELS, auto, islcv.loo()).error, reference["loocv"], rtol=1e-12
    )


def test_the_islp_labs_figures(auto, reference):
    for seed in (0, 3):
        cv = islcv.cross_validate(MODELS, auto, islcv.holdout(196, seed=seed))
        assert_allclose(cv.error.iloc[:3], reference[f"islp_validation_state{seed}"], rtol=1e-9)
    by_fold = islcv.cross_validate(MODELS, auto).fold_errors
    assert_allclose(
        by_fold.mean().iloc[:4], reference["islp_tenfold_state0_mean_of_folds"], rtol=1e-9
    )
    for splits in (ShuffleSplit(10, test_size=196, random_state=0), islcv.holdout(196, repeats=10)):
        errors = islcv.cross_validate(MODELS, auto, splits).fold_errors[1]
        assert_allclose(
            [errors.mean(), errors.std(ddof=0)], reference["islp_ten_shuffle_splits_mean_and_sd"]
        )


@pytest.mark.parametrize(
    ("models", "loss", "message"),
    [
        (["mpg ~ weight", "log(mpg) ~ weight"], None, r"mpg and log\(mpg\)"),
        (["I(mpg > 20) ~ weight", islcv.glm("I(mpg > 20) ~ year")], None, "as a number and others"),
        ({}, None, "no models"),
        ("mpg ~ weight", "r2", "'mse', 'rmse', 'mae'"),
        ("mpg ~ weight", "error_rate", "predicted as numbers"),
        ("mpg ~ weight", r2_score, "higher is better"),
        ("mpg ~ weight", lambda y, guess: np.nan, "not a finite number"),
        (islcv.glm("I(mpg > 20) ~ weight"), accuracy_score, "higher is better"),
        (
            islcv.glm("I(mpg > 20) ~ weight"),
            islcv.on_probabilities(roc_auc_score),
            "higher is better",
        ),
        (islcv.glm("I(mpg > 42) ~ weight"), "1-auc", "both classes in every test set"),
    ],
)
def test_comparisons_that_would_mislead_are_refused(auto, models, loss, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(models, auto, loss=loss)


def test_importing_the_package_imports_no_heavy_library():
    code = "import islcv, islcv.plots, sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "statsmodels", "matplotlib", "scipy", "ipywidgets"} & set(
        loaded.stdout.split()
    )
