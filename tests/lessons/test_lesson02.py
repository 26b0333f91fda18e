"""Lesson 02: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score, train_test_split

import islcv
from islcv import simulation
from islcv.datasets import shipped
from islcv.exercises import lesson02
from islcv.plots.cars import POWERS
from islcv.widgets.lesson02 import SplitExplorer


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("02")


def test_the_best_of_20_seeds_is_too_low(auto):
    splits = islcv.holdout(0.5, seed=77, repeats=400)
    scores = islcv.cross_validate("mpg ~ poly(horsepower, 2)", auto, splits).repeat_errors
    assert (scores.to_numpy().reshape(20, 20).min(axis=1) < scores.mean().item() - 1).all()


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
    assert len({widget.compute(0.5, seed).best for seed in range(4)}) == 4
    few = [widget.compute(0.05, seed).errors[2] for seed in range(4)]
    assert [round(min(few)), round(max(few))] == [13, 28]
    starved = widget.others[0.9].median()
    assert starved[2] < 22 < 40 < starved[10]


def test_errors_above_the_axes_are_marked(widget):
    result = widget.set(share=0.9, seed=2)
    others, own = [line.get_xdata() for line in widget.right.lines if line.get_marker() == "^"]
    assert list(own) == list(result.errors.index[result.errors > 40])
    assert len(others) == (result.others > 40).sum().sum()


def mse(train, test, degree):
    curve = Polynomial.fit(train.horsepower, train.mpg, degree)
    return np.mean((test.mpg - curve(test.horsepower)) ** 2)


def three_set_answers(seed):
    """Honest answers, then wrong ones, all with this shuffle."""

    def split(cars, size, **options):
        return train_test_split(cars, test_size=size, random_state=seed, **options)

    def by_count(cars, v, t):
        rest, test = split(cars, t)
        return *split(rest, round(v * len(cars))), test

    def held_out_first(cars, v, t):
        train, rest = split(cars, v + t)
        return train, *split(rest, t / (v + t))

    def by_slices(cars, v, t):
        rows = cars.sample(frac=1, random_state=seed, ignore_index=True)
        a, b = int(v * len(cars)), int((v + t) * len(cars))
        return rows[b:], rows[:a], rows[a:b]

    def share_of_the_rest(cars, v, t):
        rest, test = split(cars, t)
        return *split(rest, v), test

    def both_from_the_whole(cars, v, t):
        return *split(cars, v), split(cars, t)[1]

    def unshuffled_test_set(cars, v, t):
        rest, test = split(cars, t, shuffle=False)
        return *split(rest, v / (1 - t)), test

    return (
        [by_count, held_out_first, by_slices],
        [share_of_the_rest, both_from_the_whole, unshuffled_test_set],
    )


@pytest.mark.parametrize("seed", range(12))
def test_three_sets_is_judged_alike_on_every_seed(seed):
    honest, wrong = three_set_answers(seed)
    assert {lesson02.three_sets.check(answer).status for answer in honest} == {"correct"}
    assert {lesson02.three_sets.check(answer).status for answer in wrong} == {"wrong"}


def wins_in_a_loop(cars, degree, rival, splits):
    pairs = [(cars.iloc[train], cars.iloc[test]) for train, test in splits.split(cars)]
    return sum(mse(*pair, degree) < mse(*pair, rival) for pair in pairs) / len(pairs)


def wins_in_scikit_learn(cars, degree, rival, splits):
    own, other = (
        cross_val_score(
            LinearRegression(), np.vander(cars.horsepower / 100, d + 1), cars.mpg, cv=splits
        )
        for d in (degree, rival)
    )
    return np.mean(own > other)


def with_a_mask(cars, degree, seed):
    train = cars.sample(frac=0.5, random_state=seed)
    return mse(train, cars[~cars.index.isin(train.index)], degree)


def with_one_shuffle(cars, degree, seed):
    rows = cars.sample(frac=1, random_state=seed)
    return mse(rows[: len(rows) // 2], rows[len(rows) // 2 :], degree)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("win_rate", wins_in_a_loop),
        ("win_rate", wins_in_scikit_learn),
        ("validation_mse", with_a_mask),
        ("validation_mse", with_one_shuffle),
    ],
)
def test_honest_answers_pass(name, answer):
    assert getattr(lesson02, name).check(answer).status == "correct"


@pytest.mark.parametrize("other", range(2, 10))
def test_wrong_answers_fail_on_every_seed(other):
    def ignores_the_splits(cars, degree, rival, splits):
        own = islcv.holdout(0.3, seed=other, repeats=50)
        return lesson02.win_rate.solution(cars, degree, rival, own)

    def only_another_seed(cars, degree, seed):
        train, test = (cars.sample(frac=0.5, random_state=s) for s in (seed, seed + other))
        return mse(train, test, degree)

    assert lesson02.win_rate.check(ignores_the_splits).status == "wrong"
    assert lesson02.validation_mse.check(only_another_seed).status == "wrong"


def test_the_win_rate_that_the_exercise_quotes(auto):
    assert wins_in_a_loop(auto, 3, 2, islcv.holdout(0.3, repeats=50)) == 0.44


def test_the_bug_tends_to_flatter_flexible_models(auto):
    exercise = lesson02.validation_mse
    lower = [exercise.start(auto, 10, s) < exercise.solution(auto, 10, s) for s in range(60)]
    assert np.mean(lower) > 0.6
