import numpy as np
import pytest
from numpy.testing import assert_allclose

import islcv
from islcv import r
from islcv.core import limits


def alpha(returns):
    (xx, xy), (_, yy) = np.cov(returns.X, returns.Y)
    return (yy - xy) / (xx + yy - 2 * xy)


def line(cars):
    return np.polyfit(cars.horsepower, cars.mpg, 1)[::-1]


def test_the_books_portfolio_lab(reference):
    rng = r.set_seed(7)
    rng.sample(100, 100, replace=True)
    result = r.boot(islcv.load("Portfolio"), alpha, 1000, rng=rng)
    assert result.estimate == pytest.approx(reference["portfolio_alpha"], rel=1e-11)
    assert result.se == pytest.approx(reference["portfolio_boot_se_seed7"], rel=1e-11)


def test_the_books_auto_lab_whatever_the_index(auto, reference):
    rng = r.set_seed(1)
    rng.sample(392, 2 * 392, replace=True)
    result = r.boot(auto.set_index("name"), line, 1000, rng=rng)
    assert_allclose(result.se, reference["auto_boot_se_seed1"], rtol=1e-11)


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_drawing_in_blocks_uses_the_stream_as_one_draw_does(auto, monkeypatch, kind):
    ours, whole = r.set_seed(2, kind), r.set_seed(2, kind)
    monkeypatch.setattr(limits, "BLOCK", 100)
    result = r.boot(auto, lambda cars: cars.mpg.to_numpy(), 5, rng=ours)
    positions = whole.sample(392, 392 * 5, replace=True).reshape(5, 392, order="F")
    assert_allclose(result.replicates, auto.mpg.to_numpy()[positions])
    assert ours.runif(1) == whole.runif(1)


def test_refusals(auto):
    with pytest.raises(ValueError, match="R's random stream"):
        r.boot(auto, line, 10, rng=1)
    with pytest.raises(ValueError, match=r"Use islcv\.bootstrap"):
        r.boot(auto, line, 10**6, rng=r.set_seed(1))


def test_the_interval_is_that_of_boot_ci(auto, reference):
    for repeats, level, *ends in reference["boot_ci"]:
        result = r.boot(auto, lambda rows: rows.mpg.mean(), repeats, rng=r.set_seed(3))
        assert_allclose(result.interval(level), ends, rtol=1e-12)
