"""cut, the order of levels, and what R's formulas have that ours do not."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.genmod.families import Binomial, Poisson

import islcv
from islcv.core.formulas.terms import parse
from islcv.core.tables.table import ALL, Table


def levels(right, data):
    table = Table(data)
    (factor,) = parse(f"mpg ~ {right}", table).terms[1]
    return factor.expression.evaluate(table, ALL, {}, as_labels=True).levels.tolist()


@pytest.mark.parametrize(
    ("right", "in_r"),  # mean(resid(lm(mpg ~ ..., Auto))^2)
    [
        ("cut(horsepower, 4)", 24.7551938926),
        ("0 + cut(horsepower, breaks=4)", 24.7551938926),
        ("cut(year, 4)", 36.1630063622),  # Whole years fall on the breaks.
        ("cut(year, 4, right=FALSE)", 39.7853325095),
        ("cut(weight, c(0, 2500, 3500, Inf))", 22.8089494085),
        ("weight * cut(year, 3)", 9.59301660654),
    ],
)
def test_steps_are_rs(auto, right, in_r):
    predicted = islcv.fit(f"mpg ~ {right}", auto).predict(auto)
    assert np.mean((auto.mpg - predicted) ** 2) == pytest.approx(in_r, rel=1e-10)


def test_steps_have_rs_names_and_order(auto):
    assert levels("cut(horsepower, 4)", auto) == ["(45.8,92]", "(92,138]", "(138,184]", "(184,230]"]


def test_steps_are_learned_from_the_training_rows_and_their_ends_are_open(auto):
    splits, expected = list(islcv.kfold(5).split(auto)), []
    for train, test in ((auto.iloc[a], auto.iloc[b]) for a, b in splits):
        inner = pd.cut(train.weight, 4, retbins=True)[1][1:-1]
        means = train.groupby(np.digitize(train.weight, inner, right=True)).mpg.mean().to_numpy()
        expected.append(np.mean((test.mpg - means[np.digitize(test.weight, inner, True)]) ** 2))
    cv = islcv.cross_validate("mpg ~ cut(weight, 4)", auto, splits)
    np.testing.assert_allclose(cv.fold_errors.squeeze(), expected)
    model = islcv.fit("mpg ~ cut(weight, 4)", auto)
    far, near = (pd.DataFrame({"weight": ends}) for ends in ([-1, 1e6], [1700, 5000]))
    np.testing.assert_array_equal(model.predict(far), model.predict(near))


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("cut(weight, 1)", "steps from 2 up"),
        ("cut(weight, 2.5)", "whole number"),
        ("cut(weight, c(2000, 3000))", "3504 is in no step.*-Inf and Inf"),
        ("cut(name, 3)", "cannot be computed"),
        ("relevel(factor(origin), ref='7')", "No row has origin equal to '7'"),
        ("weight + 2", "not a column"),
        ("(weight + year)**weight", "positive whole number"),
    ],
)
def test_refusals_name_the_cause(auto, right, message):
    with pytest.raises(ValueError, match=message):
        islcv.fit(f"mpg ~ {right}", auto)


@pytest.mark.parametrize(
    ("right", "order"),
    [
        ("C(origin)", [1, 2, 3]),
        ("relevel(factor(origin), ref='3')", [3, 1, 2]),
        ("C(origin, Treatment(reference=2))", [2, 1, 3]),
        ("factor(origin, levels=c(3, 9, 2, 1), ordered=TRUE)", [3, 2, 1]),
    ],
)
def test_a_formula_may_order_the_levels(auto, right, order):
    assert levels(right, auto) == order


def test_an_offset_is_refused_and_both_ways_out_work(auto):
    with pytest.raises(ValueError, match=r"not support offset\(log\(year\)\).*I\(y - z\).*GLM"):
        islcv.fit("mpg ~ weight + offset(log(year))", auto)
    predicted = islcv.fit("I(mpg - log(year)) ~ weight", auto).predict(auto)
    in_glm = smf.glm("mpg ~ weight", auto, offset=np.log(auto.year)).fit().fittedvalues
    np.testing.assert_allclose(predicted + np.log(auto.year), in_glm)

    rates = pd.Series(np.nan, auto.index)
    for train, test in islcv.kfold().split(auto):
        rows = auto.iloc[train]
        fit = smf.glm("cylinders ~ 1", rows, family=Poisson(), exposure=rows.year).fit()
        rates.iloc[test] = np.exp(fit.params.item())
        assert rates.iloc[test[0]] == pytest.approx(rows.cylinders.sum() / rows.year.sum())
    assert rates.notna().all()


def test_cbind_is_refused_and_a_row_for_each_trial_works():
    data = pd.DataFrame({"dose": range(6), "dead": [1, 4, 9, 13, 18, 19]}).eval("alive = 20 - dead")
    with pytest.raises(ValueError, match=r"not support cbind\(dead, alive\).*each trial a row"):
        islcv.fit(islcv.glm("cbind(dead, alive) ~ dose"), data)
    trials = data.loc[data.index.repeat(20)].reset_index(names="batch")
    trials["died"] = trials.groupby("batch").cumcount() < trials.dead
    cv = islcv.cross_validate(
        islcv.glm("died ~ dose"), trials, islcv.kfold(6, groups="batch"), loss="mse"
    )
    squares = []
    for batch, row in data.iterrows():
        fit = smf.glm("dead + alive ~ dose", data.drop(batch), family=Binomial()).fit()
        chance = fit.predict(data)[batch]
        squares.append((row.dead * (1 - chance) ** 2 + row.alive * chance**2) / 20)
    assert cv.error.item() == pytest.approx(np.mean(squares))


def test_weights_are_refused_by_name(auto):
    with pytest.raises(ValueError, match=r"not support weights\(year\).*statsmodels"):
        islcv.fit("mpg ~ weight + weights(year)", auto)


def test_a_formula_may_choose_the_positive_class_but_models_must_agree_on_it():
    weekly = islcv.load("Weekly")
    up, down = (islcv.glm(f"relevel(Direction, ref='{ref}') ~ Lag2") for ref in ("Down", "Up"))
    rising, falling = (islcv.fit(model, weekly).coefficients for model in (up, down))
    np.testing.assert_allclose(rising, -falling)
    with pytest.raises(ValueError, match="in one order"):
        islcv.cross_validate([up, down], weekly)
