"""A mistake is refused with some words. Put in its place, those very words give the right result.

Each case is a call with a gap, the mistake, the words from its refusal, and another way to the
result. `test_typed_advice` has the advice that takes several steps.
"""

import numpy as np
import pandas as pd
import pytest
from sklearn import compose, linear_model, metrics, pipeline

import islcv

# The right of a formula, the words that its refusal offers, and the columns that they stand for.
FORMULAS = [
    ("I(a > 1 & b < 2)", "(a > 1) & (b < 2)", "(data.a > 1) & (data.b < 2)"),
    ("a**2", "I(a**2)", "data.a**2"),
    ("a * a", "poly(a, 2)", "data.a, data.a**2"),
    ("a:I(a)", "poly(a, 3)", "data.a, data.a**2, data.a**3"),
    ("weight / 1000", "I(weight / 1000)", "data.weight"),
    ("1 / weight", "I(1 / weight)", "1 / data.weight"),
    ("x - a", "I(x - a)", "data.x - data.a"),
    ("x %in% c(1, 2)", "I(x.isin([1, 2]))", "(data.x == 1) | (data.x == 2)"),
    ("a %in% b", "a:b", "data.a * data.b"),
    ("poly(x, d)", "poly(x, 3)", "data.x, data.x**2, data.x**3"),
]
CV = "cross_validate('y ~ a', data, {}).error"
LOSS = "cross_validate(glm('up ~ a'), data, {}).error"
CALLS = [
    ("fit('{} ~ x', data).coefficients", "a - b", "I(a - b)", "line(data.x, data.a - data.b)"),
    ("fit('y {}', data).coefficients", "~ 0", "~ 1", "data.y.mean()"),
    ("fit({}, cars).coefficients", "5", "'mpg ~ weight'", "line(cars.weight, cars.mpg)"),
    ("fit('y ~ x', data){}", ".probabilities(data)", ".predict(data)", "fitted(data.x)"),
    ("list(polynomials('y', 'x', {}))", "10", "range(1, 11)", "np.arange(10) + 1"),
    ("list({})", "grid(Ridge(), [10, 1])", "grid(Ridge(), alpha=[10, 1])", "[10, 1]"),
    (CV, "kfold(999)", "loo()", CV.format("kfold(60)")),
    (CV, "'loo'", "islcv.loo()", CV.format("kfold(60)")),
    (
        "cross_validate('y ~ a', data, [(train, {})]).error",
        "data[condition]",
        "np.flatnonzero(condition)",
        CV.format("[(train, test)]"),
    ),
    ("loo().{}", "get_n_splits()", "get_n_splits(data)", "60"),
    (
        "next({}.split(data, groups=data.column))[1]",
        "kfold()",
        "kfold(groups='column')",
        "next(kfold(groups='column').split(data))[1]",
    ),
    (
        "[data.up[test].sum() > 0 for _, test in {}.split(data)]",
        "holdout(groups='column', stratify='up')",
        "kfold(groups='column', stratify='up')",
        "[True] * 10",
    ),
    (
        "learning_curve('y ~ a', data, {}).error.index",
        "sizes=3",
        "sizes=[0.25, 0.5, 1.0]",
        "[13, 27, 54]",
    ),
    (
        "nested_cv(['y ~ a', 'y ~ b'], data, list(kfold().split(data)), {}).inner_errors",
        "inner=None",
        "inner=islcv.kfold(5)",
        "nested_cv(['y ~ a', 'y ~ b'], data, inner=5).inner_errors",
    ),
    (
        "naive_interval('y ~ a', data, {})",
        "level=95",
        "level=0.95",
        "naive_interval('y ~ a', data)",
    ),
    (
        LOSS,
        "loss=metrics.log_loss",
        "loss='log_loss'",
        LOSS.format("loss=on_probabilities(metrics.log_loss)"),
    ),
    (
        "cross_validate(RidgeClassifier(), data[['a', 'up']], target='up', {}).error",
        "loss='log_loss'",
        "loss='error_rate'",
        "cross_validate(RidgeClassifier(), data[['a', 'up']], target='up').error",
    ),
    (
        "fit(glm('x ~ 1', {}), data).predict(data[:1])",
        "family='binomial'",
        "family='poisson'",
        "data.x.mean()",
    ),
    (
        "r.cv_glm(data, 'y ~ a', {}).raw",
        "loss='rmse'",
        "loss='mse'",
        CV.format("loo()"),
    ),
    (
        "compare(cross_validate(['y ~ a', 'y ~ 1'], data, loo(), {}), 'y ~ a', 'y ~ 1')[0]",
        "loss='rmse'",
        "loss='mse'",
        "-np.diff(cross_validate(['y ~ a', 'y ~ 1'], data, loo()).error)",
    ),
    (
        "r.set_seed(1).sample(3, 9, {}).shape",
        "replace=False",
        "replace=True",
        "9",
    ),
    ("len(r.folds(60, 5, {}))", "1", "r.set_seed(1)", "5"),
    (
        "fit('y ~ .', {}).coefficients",
        "data[['Unnamed: 0', 'x', 'y']]",
        "data.drop(columns='Unnamed: 0')",
        "fit('y ~ a + b + x + weight + column + up', data).coefficients",
    ),
    (
        "fit(make_pipeline({}, LinearRegression()), named, target='mpg').predict(named)",
        "'passthrough'",
        "make_column_transformer(('drop', ['name']), remainder='passthrough')",
        "fit('mpg ~ weight', cars).predict(cars)",
    ),
]


@pytest.fixture
def run(auto):
    """Evaluate code among the names that the messages use."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(1, size=(60, 3)), columns=["a", "b", "y"])
    data = data.assign(x=np.arange(60) % 7, weight=auto.weight[:60], column=np.arange(60) // 3)
    data = data.assign(up=np.arange(60) % 2, **{"Unnamed: 0": np.arange(60)})

    def fitted(*columns):
        x = np.column_stack([np.ones(60), *columns])
        return x @ np.linalg.lstsq(x, data.y)[0]

    modules = islcv, compose, linear_model, pipeline
    names = {name: getattr(module, name) for module in modules for name in module.__all__}
    names |= {"islcv": islcv, "metrics": metrics, "np": np}
    names |= {"data": data, "cars": auto, "named": auto[["mpg", "weight", "name"]]}
    names |= {"train": np.arange(30), "test": np.arange(30, 60), "condition": data.index >= 30}
    names |= {"fitted": fitted, "line": lambda x, y: np.polyfit(x, y, 1)[::-1]}
    return lambda code: eval(code, names)


def refusal(run, code):
    with pytest.raises(ValueError) as error:
        run(code)
    return str(error.value)


@pytest.mark.parametrize(("mistake", "words", "columns"), FORMULAS)
def test_a_formula_is_written_again(run, mistake, words, columns):
    assert words in refusal(run, f"fit('y ~ {mistake}', data)")
    term = f"I({words})" if words.startswith("(") else words
    found = run(f"fit('y ~ {term}', data).predict(data)")
    np.testing.assert_allclose(found, run(f"fitted({columns})"))


@pytest.mark.parametrize(("call", "mistake", "words", "expected"), CALLS, ids=[c[2] for c in CALLS])
def test_a_call_is_written_again(run, call, mistake, words, expected):
    assert words in refusal(run, call.format(mistake))
    np.testing.assert_allclose(run(call.format(words)), run(expected), rtol=1e-6)


def test_a_copy_of_the_groups_is_a_predictor(run):
    model = "make_pipeline(make_column_transformer(('passthrough', [{!r}])), LinearRegression())"
    call = f"cross_validate({model}, {{}}, kfold(groups='column'), target='y').error"
    run("data.pop('Unnamed: 0')")
    words = "data.assign(copy=data['column'])"
    assert words in refusal(run, call.format("column", "data"))
    expected = run("cross_validate('y ~ column', data, kfold(groups='column')).error")
    np.testing.assert_allclose(run(call.format("copy", words)), expected)


def test_a_long_sum_becomes_a_column(run):
    words = "data.assign(total=data[names].sum(axis=1))"
    assert words in refusal(run, f"fit('y ~ I({' + '.join('ab' * 500)})', data)")
    found = run(f"(lambda names: fit('y ~ total', {words}))(['a', 'b']).coefficients")
    np.testing.assert_allclose(found, run("line(data.a + data.b, data.y)"))


def test_other_contrasts_become_a_baseline(run):
    words = "C(column)"
    assert words in refusal(run, "fit('y ~ C(column, Sum)', data).coefficients")
    means = run("data.groupby('column').y.mean().to_numpy()")
    found = run(f"fit('y ~ {words}', data).coefficients")
    np.testing.assert_allclose(found, [means[0], *(means[1:] - means[0])])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("cross_validate(glm('up ~ a'), rare, 3, loss='1-auc')", "kfold(k, stratify=...)"),
        ("bootstrap_error(glm('up ~ a'), rare)", "kfold(stratify='up')"),
    ],
)
def test_a_rare_class_is_stratified(run, call, words):
    rare = "data.assign(up=data.index.isin([0, 1, 2]))"
    assert words in refusal(run, call.replace("rare", rare))
    splits = words.replace("k, stratify=...", "3, stratify='up'")
    loss = "1-auc" if "auc" in call else "error_rate"
    cv = run(f"cross_validate(glm('up ~ a'), {rare}, {splits}, loss={loss!r})")
    assert all(np.isin([0, 1, 2], test).sum() <= 1 for _, test in cv.splits)
    assert 0 < cv.error.item() < 1
