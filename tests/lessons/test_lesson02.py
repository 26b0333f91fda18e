"""Lesson 02: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.model_selection import train_test_split

from islcv import simulation
from islcv.datasets import shipped
from islcv.exercises import lesson02
from islcv.plots.cars import POWERS
from islcv.widgets.lesson02 import SplitExplorer


def test_few_held_out_rows_give_noise_and_few_training_rows_give_bias():
    def errors(seed):
        rows = simulation.draw("curved", 600, seed=seed).to_numpy()
        splits = [(rows[:100], rows[100:])] + [(rows[m:100], rows[:m]) for m in (5, 30, 70)]
        return [
            np.mean((test[:, 1] - np.polyval(np.polyfit(*train.T, 3), test[:, 0])) ** 2)
            for train, test in splits
        ]

    truth, few, usual, most = np.transpose([errors(seed) for seed in range(5000, 6500)])
    assert abs(few.mean() - truth.mean()) < 0.05 < 0.1 < most.mean() - truth.mean()
    assert few.std() > 2 * usual.std()


def test_holding_out_worsens_overfitting_unless_it_is_acted_on():
    def plans(seed):
        rows, degrees = simulation.draw("curved", 540, seed=seed), range(1, 13)
        on_all = simulation.polynomial_errors(rows[:40], rows[40:], degrees).test
        on_30 = simulation.polynomial_errors(rows[:30], rows[40:], [12]).test
        chosen = simulation.polynomial_errors(rows[:30], rows[30:40], degrees).test.idxmin()
        return on_all[chosen], on_all[12], on_30[12]

    acted, ignored, held_out = np.median([plans(seed) for seed in range(5000, 5200)], axis=0)
    assert 1.5 * acted < ignored < held_out / 1.5


def test_the_printed_digits_are_rs_and_islps(reference):
    lesson = (shipped("notebooks") / "02-validation-set.ipynb").read_text(encoding="utf-8")
    for name, decimals in [
        ("validation_seed1", 10),
        ("validation_seed2", 10),
        ("islp_validation_state0", 8),
        ("islp_validation_state3", 8),
    ]:
        assert "  ".join(f"{error:.{decimals}f}" for error in reference[name]) in lesson


@pytest.fixture(scope="module")
def widget():
    return SplitExplorer()


@pytest.mark.parametrize("share", [0.05, 0.5, 0.9])
def test_the_split_is_scikit_learns_and_the_errors_are_numpys(widget, auto, share):
    result = widget.set(share=share, seed=4)
    train, test = train_test_split(auto, test_size=share, random_state=4)
    fits = {d: Polynomial.fit(train.horsepower, train.mpg, d) for d in range(1, 11)}
    errors = [np.mean((test.mpg - fit(test.horsepower)) ** 2) for fit in fits.values()]
    assert set(result.test.index) == set(test.index)
    assert result.best == 1 + np.argmin(errors)
    np.testing.assert_allclose(result.errors, errors, rtol=1e-6)
    np.testing.assert_allclose(result.curve, fits[result.best](POWERS.horsepower), rtol=1e-6)


def test_what_the_lesson_says_you_should_see(widget):
    assert len({widget.compute(0.5, seed).best for seed in range(6)}) >= 4
    few = [widget.compute(0.05, seed).errors[2] for seed in range(20)]
    assert [round(min(few), -1), round(max(few), -1)] == [10, 30]
    starved = widget.others[0.9].median()
    assert starved[2] < 22 < 40 < starved[10]


def mse(train, test, degree):
    curve = np.polynomial.Polynomial.fit(train.horsepower, train.mpg, degree)
    return np.mean((test.mpg - curve(test.horsepower)) ** 2)


def test_split_rows_with_another_shuffle():
    def answer(n, share, seed):
        return train_test_split(list(range(n)), test_size=share, random_state=seed + 99)

    assert lesson02.split_rows.check(answer).status == "correct"


def test_win_rate_with_a_loop():
    def answer(cars, degree, rival, splits):
        pairs = [(cars.iloc[train], cars.iloc[test]) for train, test in splits.split(cars)]
        return sum(mse(*pair, degree) < mse(*pair, rival) for pair in pairs) / len(pairs)

    assert lesson02.win_rate.check(answer).status == "correct"


def test_validation_mse_with_a_mask():
    def answer(cars, degree, seed):
        train = cars.sample(frac=0.5, random_state=seed)
        return mse(train, cars[~cars.index.isin(train.index)], degree)

    assert lesson02.validation_mse.check(answer).status == "correct"


def test_the_bug_tends_to_flatter_flexible_models(auto):
    exercise = lesson02.validation_mse
    lower = [exercise.start(auto, 10, s) < exercise.solution(auto, 10, s) for s in range(100)]
    assert np.mean(lower) > 0.6
