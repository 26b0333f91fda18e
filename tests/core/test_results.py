import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import islcv

MODELS = islcv.polynomials("mpg", "horsepower", range(1, 4))


@pytest.mark.parametrize("loss", ["mse", "rmse"])
def test_every_summary_follows_from_the_predictions(auto, loss):
    cv = islcv.cross_validate(MODELS, auto, islcv.kfold(5, repeats=3), loss=loss)
    table = cv.predictions
    assert list(table) == ["model", "repeat", "fold", "row", "actual", "predicted"]
    assert (table.actual == auto.mpg.to_numpy()[table.row]).all()
    squares, power = (table.actual - table.predicted) ** 2, 0.5 if loss == "rmse" else 1
    by_repeat = squares.groupby([table.repeat, table.model]).mean().unstack() ** power
    by_fold = squares.groupby([table.repeat, table.fold, table.model]).mean().unstack() ** power
    assert_allclose(cv.repeat_errors, by_repeat)
    assert_allclose(cv.error, by_repeat.mean())
    assert_allclose(cv.fold_errors, by_fold)
    assert_allclose(cv.se, by_fold.groupby("repeat").sem().mean())


@pytest.mark.parametrize("loss", ["mse", "rmse"])
def test_the_standard_error_is_of_one_size_whatever_the_splits(auto, loss):
    def se(splits):
        return islcv.cross_validate(MODELS, auto, splits, loss=loss).se[2]

    assert se(islcv.kfold(repeats=100)) == pytest.approx(se(islcv.loo()), rel=0.1)
    assert se(islcv.holdout(repeats=100)) == pytest.approx(se(islcv.loo()) * 2**0.5, rel=0.1)


def test_one_split_and_a_loss_function_have_no_standard_error(auto):
    cv = islcv.cross_validate(MODELS, auto, islcv.holdout(), loss=lambda y, p: np.max(abs(y - p)))
    assert cv.se.isna().all()
    assert "lowest" in repr(cv)
    with pytest.raises(ValueError, match="no standard error"):
        _ = cv.best_one_se


def test_training_error_is_the_mean_squared_residual(auto):
    fit = smf.ols("mpg ~ horsepower", auto).fit()
    assert islcv.cross_validate(MODELS, auto).training_error[1] == pytest.approx(fit.ssr / 392)


def test_a_tie_goes_to_the_first_model(auto):
    twins = {(unit, "lb"): f"mpg ~ I(weight * {unit})" for unit in (7, 1, 0.3, 11)}
    assert islcv.cross_validate(twins, auto).best == (7, "lb")


def test_the_result_shows_as_a_short_table_with_labels_as_text(auto):
    cv = islcv.cross_validate({"<b>": MODELS[1], "curve": MODELS[2]}, auto, islcv.loo())
    assert repr(cv).split()[-4:] == ["curve", "19.25", "1.77", "lowest"]
    assert "&lt;b&gt;" in cv._repr_html_()


def test_plot_returns_the_axes_with_named_axes(auto):
    ax = islcv.cross_validate(MODELS, auto).plot()
    assert "degree" in ax.get_xlabel().lower()
    assert "MSE" in ax.get_ylabel()
