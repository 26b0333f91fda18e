"""Expanding a formula's operators, and the limits on what they may make."""

import tracemalloc

import formulaic
import numpy as np
import pandas as pd
import pytest

import islcv
from islcv.core.formulas import operators


def random_formula(rng, depth):
    if depth == 0:
        return str(rng.choice(list("abcdef")))
    left, right = random_formula(rng, depth - 1), random_formula(rng, rng.integers(depth))
    symbol = rng.choice(["+", "+", "*", ":", "/", "**"])
    return f"({left})**{rng.integers(1, 4)}" if symbol == "**" else f"({left}) {symbol} ({right})"


@pytest.mark.parametrize("end", ["", " - a", " - b:a", " - 1", " + 0", " - 1 + 1"])
def test_the_terms_are_those_that_formulaic_expands(end):
    parser, rng = formulaic.parser.DefaultFormulaParser(), np.random.default_rng(0)
    for _ in range(40):
        text = random_formula(rng, 3) + end
        ours = operators.expand(parser.get_ast(text), [])
        theirs = [{f.expr for f in term.factors} - {"1"} for term in parser.get_terms(text).root]
        assert sorted(map(sorted, ours)) == sorted(map(sorted, theirs)), text


def table(n, width):
    values = np.random.default_rng(0).normal(size=(n, width + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(width))])


def total(width):
    return " + ".join(f"x{j}" for j in range(width))


@pytest.mark.parametrize(
    ("right", "shape", "message"),
    [
        ("bs(x0, df=20000)", (50_000, 1), "20,000 columns, and the limit is 5,000"),
        ("bs(x0, 20000)", (50_000, 1), "the limit is 5,000"),
        ("ns(x0, df=1000000000)", (50, 1), "the limit is 5,000"),
        ("cr(x0, df=4000)", (50_000, 1), "the limit is 2 GB"),
        ("bs(x0, degree=400)", (500, 1), "degree is 20"),
        ("cut(x0, 1000000000)", (50, 1), "the limit is 5,000"),
        (".**2", (50, 200), "too many terms"),
        (".**3", (50, 200), "too many terms"),
        (".**1000000000", (50, 200), "too many terms"),
        (" * ".join(f"x{j}" for j in range(40)), (50, 40), "too many terms"),
        ("poly(x0, 200) * poly(x1, 200) * poly(x2, 200)", (500, 3), "too many terms"),
        (f"I({total(400)})", (50, 400), "Make the column first"),
        (f"I({total(4000)})", (5, 4000), "Make the column first"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_formula_past_a_limit_is_refused_before_the_memory_is_taken(right, shape, message):
    data = table(*shape)
    tracemalloc.start()
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(f"y ~ {right}", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize("power", [8, 10**9])
def test_a_high_power_of_few_columns_is_all_their_products(power):
    data = table(400, 7)
    crossed = islcv.fit("y ~ " + total(7).replace("+", "*"), data).predict(data)
    np.testing.assert_allclose(islcv.fit(f"y ~ .**{power}", data).predict(data), crossed)


@pytest.mark.parametrize("width", [200, 400])
def test_a_long_sum_may_be_made_beforehand(width):
    data = table(30, width)
    names = data.columns.drop("y")
    data = data.assign(total=data[names].sum(axis=1))
    right = f"I({total(width)})" if width < 300 else "total"
    expected = np.polyval(np.polyfit(data.total, data.y, 1), data.total)
    np.testing.assert_allclose(islcv.fit(f"y ~ {right}", data).predict(data), expected)
