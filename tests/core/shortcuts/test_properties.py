"""Over random designs, splits and scales, a shortcut gives the numbers of refitting."""

import tracemalloc
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import islcv
from islcv.core import crossval

TERMS = [
    "a", "b", "near_a", "spike", "twice_a", "poly(a, 3)", "I(b**2)", "scale(b)", "kind", "kind:a",
    "a:b", "poly(b, 2):kind", "I(a > median(a))", "bs(b, df=4)",
]  # fmt: skip


@st.composite
def tables(draw):
    """With a near-duplicate column, a row of leverage near 1, and an unbalanced factor."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n = draw(st.integers(40, 70))
    a, b, noise, spike = rng.normal(size=(4, n))
    spike[0] = 10.0 ** draw(st.integers(0, 6))
    return pd.DataFrame(
        {
            "a": a,
            "b": b,
            "near_a": a + noise * 10.0 ** -draw(st.integers(0, 6)),
            "twice_a": 2 * a,
            "spike": spike,
            "kind": rng.permutation(["rare"] * 7 + ["few"] * 10 + ["many"] * (n - 17)),
            "y": a + rng.normal(size=n),
        }
    )


@st.composite
def formulas(draw, terms=TERMS):
    """Several formulas, each with one more term than the last."""
    chosen = draw(st.lists(st.sampled_from(terms), min_size=1, max_size=4, unique=True))
    start = draw(st.sampled_from("110"))
    return [f"y ~ {start} + {' + '.join(chosen[: k + 1])}" for k in range(len(chosen))]


splitters = st.one_of(
    st.just(islcv.loo()),
    st.builds(islcv.kfold, st.integers(3, 30), seed=st.integers(0, 99), repeats=st.integers(1, 2)),
    st.builds(
        islcv.holdout, st.integers(1, 12), seed=st.integers(0, 99), repeats=st.integers(1, 3)
    ),
)


def outcome(*arguments, **options):
    """The held-out predictions, or None for a split that cannot be fitted."""
    try:
        return islcv.cross_validate(*arguments, **options).predictions.predicted.to_numpy()
    except ValueError as error:
        assert "training row" in str(error)
        return None


def assert_same(first, second):
    assert (first is None) == (second is None)
    if first is not None:
        assert_allclose(first, second, rtol=1e-6, atol=1e-7)


def assert_as_refitted(*arguments, **options):
    """A split that the shortcut declines is the very same fit both times, so it is made once."""
    done, refit = {}, crossval.refit

    def remembered(problem, train, test, outputs):
        key = problem.text, train.tobytes(), test.tobytes()
        if key not in done:
            done[key] = refit(problem, train, test, outputs)
        return done[key]

    with mock.patch.object(crossval, "refit", remembered):
        assert_same(*(outcome(*arguments, shortcut=s, **options) for s in (True, False)))


@settings(max_examples=150)
@given(formulas(), tables(), splitters)
def test_least_squares_shortcuts_equal_refitting(models, data, splits):
    assert_as_refitted(models, data, splits)


@settings(max_examples=25)
@given(formulas(TERMS[:10]), tables(), splitters, st.sampled_from(["binomial", "poisson"]))
@pytest.mark.filterwarnings("ignore:The predictors separate")
def test_newton_shortcuts_equal_refitting(models, data, splits, family):
    data["spike"] = data.spike.clip(upper=10)
    data["y"] = data.y > 0 if family == "binomial" else np.exp(data.y / 2 + 1).round()
    assert_as_refitted(islcv.glm(models[-1], family), data, splits, loss="mse")


@given(formulas(), tables(), splitters, st.lists(st.integers(-30, 30), min_size=5, max_size=5))
def test_units_the_index_and_the_order_of_columns_do_not_matter(models, data, splits, exponents):
    changed = data.copy()
    changed.iloc[:, :5] *= 10.0 ** np.array(exponents)
    changed = changed.iloc[:, ::-1].set_axis(changed.kind)
    reordered = [
        "y ~ " + " + ".join([t[0], *t[:0:-1]]) for t in (m[4:].split(" + ") for m in models)
    ]
    assert_same(outcome(models, data, splits), outcome(reordered, changed, splits))


@given(formulas(), tables(), splitters, st.booleans(), st.integers(0, 99))
def test_no_row_influences_its_own_prediction(models, data, splits, shortcut, pick):
    rows = np.concatenate([test for _, test in splits.split(data)])
    row = rows[pick % len(rows)]
    if not shortcut:  # A refit sees one split, so the others have no bearing on this row.
        splits = [(train, test) for train, test in splits.split(data) if row in test]
        rows = np.concatenate([test for _, test in splits])
    before = outcome(models[-1], data, splits, shortcut=shortcut)
    data.loc[row, "y"] += 100
    after = outcome(models[-1], data, splits, shortcut=shortcut)
    assert_same(*(None if values is None else values[rows == row] for values in (before, after)))


@pytest.mark.parametrize("splits", [islcv.loo(), islcv.kfold(repeats=3), islcv.holdout()])
@pytest.mark.parametrize(
    "models",
    [
        islcv.polynomials("mpg", "horsepower", range(8)),
        ["mpg ~ weight + I(weight^2)", "mpg ~ C(origin) * scale(year)", "mpg ~ 0 + year"],
        islcv.glm("I(mpg > 25) ~ weight + C(origin)"),
        islcv.glm("cylinders ~ weight", "poisson"),
    ],
)
def test_ordinary_models_need_no_refit(auto, monkeypatch, models, splits):
    refitted = []
    monkeypatch.setattr(crossval, "refit", lambda *task: refitted.append(task) or 0)
    islcv.cross_validate(models, auto, splits)
    assert not refitted


@pytest.mark.parametrize("splits", [islcv.loo(), islcv.kfold()])
def test_memory_grows_in_step_with_the_rows(splits):
    def peak(n):
        data = pd.DataFrame(np.random.default_rng(0).normal(size=(n, 2)), columns=["x", "y"])
        tracemalloc.start()
        islcv.cross_validate(islcv.polynomials("y", "x", range(1, 4)), data, splits)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(300_000) < 11 * peak(30_000)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_the_taylor_series_for_many_rows_equals_refitting(family):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": rng.standard_t(5, 20_000), "b": rng.exponential(size=20_000)})
    rate = np.exp(data.a / 4 - data.b)
    data["y"] = (
        rng.random(len(data)) < rate / (1 + rate) if family == "binomial" else rng.poisson(rate)
    )
    rows = [*range(5), data.a.argmax(), data.b.argmax()]
    model, splits = islcv.glm("y ~ a + b", family), [(data.index.drop(row), [row]) for row in rows]
    refitted = outcome(model, data, splits, loss="mse", shortcut=False)
    assert_allclose(outcome(model, data, islcv.loo(), loss="mse")[rows], refitted, rtol=1e-9)


@pytest.mark.parametrize("splits", [islcv.holdout(0.3), islcv.holdout(1), islcv.kfold(2)])
def test_the_route_for_large_folds_equals_refitting(splits):
    x, noise = np.random.default_rng(0).normal(size=(2, 2500))
    arguments = (
        islcv.polynomials("y", "x", range(6)),
        pd.DataFrame({"x": x, "y": x + noise}),
        splits,
    )
    assert_same(outcome(*arguments), outcome(*arguments, shortcut=False))
