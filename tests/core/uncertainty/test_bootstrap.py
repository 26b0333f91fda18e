import tracemalloc
import warnings
from itertools import count

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from islcv import bootstrap


def mean_mpg(cars):
    return cars.mpg.mean()


def means(cars):
    return cars[["mpg", "weight"]].mean()


def test_the_se_of_a_mean_is_the_exact_one(auto):
    result = bootstrap(mean_mpg, auto, 2000)
    se = auto.mpg.std(ddof=0) / np.sqrt(len(auto))
    assert result.estimate == auto.mpg.mean()
    assert result.se == pytest.approx(se, rel=0.05)
    assert_allclose(
        result.interval(0.9), result.estimate + 1.645 * se * np.array([-1, 1]), atol=0.06
    )


def test_it_is_the_plain_loop(auto):
    rng = np.random.default_rng(3)
    values = [mean_mpg(auto.iloc[rng.integers(392, size=392)]) for _ in range(50)]
    result = bootstrap(mean_mpg, auto, 50, seed=3)
    assert_allclose(result.replicates, values)
    assert result.se == pytest.approx(np.std(values, ddof=1))
    assert_allclose(result.interval(0.8), np.percentile(values, [10, 90]))


def test_the_index_plays_no_part(auto):
    def by_label(cars):
        return cars.mpg.loc[cars.index].sum()

    clean, named = (bootstrap(by_label, data, 20) for data in (auto, auto.set_index("name")))
    assert named.estimate == auto.mpg.sum()
    assert named.replicates.equals(clean.replicates)


@pytest.mark.parametrize(
    ("container", "labels"),
    [(pd.Series, ["mpg", "weight"]), (dict, ["mpg", "weight"]), (list, [0, 1]), (np.array, [0, 1])],
)
def test_several_numbers_keep_their_labels(auto, container, labels):
    result = bootstrap(lambda cars: container(means(cars)), auto, 40)
    for part in (result.estimate, result.se, result.interval(), result.replicates.T):
        assert part.index.tolist() == labels
    alone = bootstrap(mean_mpg, auto, 40)
    assert result.se.iloc[0] == pytest.approx(alone.se)
    assert_allclose(result.interval().loc[labels[0], ["low", "high"]], alone.interval())


def test_labels_in_another_order_are_matched(auto):
    by_count = bootstrap(lambda cars: cars.origin.value_counts(), auto, 40)
    by_label = bootstrap(lambda cars: cars.origin.value_counts().sort_index(), auto, 40)
    assert by_count.se.index.tolist() == [1, 3, 2]
    assert_allclose(by_count.se.sort_index(), by_label.se)


def test_a_statistic_that_changes_its_table_harms_nothing(auto):
    def careless(cars):
        cars.loc[:, "mpg"] *= 2
        return cars.pop("mpg").mean() / 2

    before = auto.copy()
    assert_allclose(
        bootstrap(careless, auto, 9).replicates, bootstrap(mean_mpg, auto, 9).replicates
    )
    assert auto.equals(before)


def test_memory_does_not_grow_with_the_repeats():
    data = pd.DataFrame({"mpg": np.arange(50_000.0)})
    bootstrap(mean_mpg, data, 2)
    tracemalloc.start()
    bootstrap(mean_mpg, data, 100)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 15 * data.mpg.nbytes


def test_a_warning_from_the_resamples_is_given_once(auto):
    calls = count()

    def noisy(cars):
        if next(calls):
            warnings.warn("careful", stacklevel=1)
        return 1

    with pytest.warns(UserWarning, match="careful") as heard:
        bootstrap(noisy, auto, 20)
    assert len(heard) == 1


def test_too_few_resamples_for_an_interval(auto):
    with pytest.warns(UserWarning, match="repeats=1000"):
        bootstrap(mean_mpg, auto, 10).interval()


@pytest.mark.parametrize(
    ("statistic", "message"),
    [
        (3.0, "must be a function"),
        (lambda cars, index: 1, "takes one DataFrame"),
        (lambda cars: cars.mgp, "the original rows, with AttributeError"),
        (lambda cars: None, "returned NoneType"),
        (lambda cars: "12", "returned str"),
        (lambda cars: object(), "returned object"),
        (lambda cars: cars[["mpg", "weight"]].corr(), r"\.stack\(\)"),
        (lambda cars: np.nan, "NaN or infinite for the original rows"),
        (lambda cars: cars.mpg[cars.mpg > 46].mean(), r"NaN or infinite for resample \d+"),
        (lambda cars: cars.mpg[cars.mpg > 46].iloc[0], r"resample \d+, with IndexError"),
        (lambda cars: cars.groupby("cylinders").mpg.mean(), "labels for resample .* see [35]"),
        (lambda cars: cars.mpg.unique(), "the same quantities"),
    ],
)
def test_a_bad_statistic_is_explained(auto, statistic, message):
    with pytest.raises(ValueError, match=message):
        bootstrap(statistic, auto, 200)


def test_bad_arguments_are_explained(auto):
    for data, options, message in [
        (auto.mpg, {}, "must be a pandas DataFrame"),
        (auto[:1], {}, "more rows"),
        (auto, {"repeats": 1}, "repeats=1"),
        (auto, {"repeats": 10**9}, "fewer repeats"),
        (auto, {"seed": -1}, "seed=-1"),
    ]:
        with pytest.raises(ValueError, match=message):
            bootstrap(mean_mpg, data, **options)


def test_the_plot_shows_every_replicate_the_estimate_and_the_interval(auto):
    result = bootstrap(mean_mpg, auto, 50)
    ax = result.plot()
    assert sum(bar.get_height() for bar in ax.patches) == 50
    assert ax.lines[0].get_xdata()[0] == result.estimate
    assert tuple(ax.lines[1].get_xdata()) == result.interval()


def test_several_numbers_get_a_panel_each_or_one_by_label(auto):
    result, ax = bootstrap(means, auto, 50), Figure().subplots()
    assert [panel.get_xlabel() for panel in result.plot()] == ["mpg", "weight"]
    assert result.plot(ax, label="weight").get_xlabel() == "weight"
    with pytest.raises(ValueError, match="label="):
        result.plot(ax)
    assert "weight" in repr(result)
    assert "weight" in result._repr_html_()


def test_a_statistic_that_never_varies_can_be_drawn(auto):
    assert bootstrap(lambda cars: (cars.mpg / cars.mpg.sum()).sum(), auto, 50).plot().patches
