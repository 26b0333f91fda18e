"""What check_table lets through. The files that it refuses are in lessons/test_template.py."""

import importlib
import pkgutil
import re

import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
import statsmodels.datasets

import islcv


def shipped_tables():
    for name in ["Auto", "Default", "Weekly", "Portfolio", "iris"]:
        yield islcv.load(name)
    for name in ["breast_cancer", "diabetes", "digits", "iris", "linnerud", "wine"]:
        yield getattr(sklearn.datasets, f"load_{name}")(as_frame=True).frame
    yield sklearn.datasets.load_diabetes(as_frame=True, scaled=False).frame
    for module in pkgutil.iter_modules(statsmodels.datasets.__path__):
        if module.ispkg and module.name != "tests":
            yield importlib.import_module(f"statsmodels.datasets.{module.name}").load_pandas().data


def test_every_shipped_table_passes_unchanged_and_also_when_sorted_or_filtered():
    tables = list(shipped_tables())
    assert len(tables) > 35
    for whole in tables:
        numbers = list(whole.select_dtypes("number"))
        labels = list(whole.columns.drop(numbers))
        options = {"numbers": numbers, "labels": labels}
        options["incomplete"] = list(whole.columns[whole.isna().any()])
        for data in (whole, whole.sort_values(numbers[-1]), whole[np.arange(len(whole)) % 9 != 0]):
            expected = data[numbers + labels].dropna(how="all").reset_index(drop=True)
            checked = islcv.check_table(data, **options)
            assert checked[numbers].equals(expected[numbers])
            assert checked[labels].astype(str).equals(expected[labels].astype(str))


@pytest.mark.parametrize("scale", [[-1, 1, 2, 3], [-1, 0, 1], [1, 2, 3, 5, 9], [-1, 1]])
def test_a_scale_may_include_a_number_that_others_use_as_a_code(scale):
    data = pd.DataFrame({"answer": scale * 10})
    assert islcv.check_table(data, numbers=["answer"]).equals(data)


def test_only_the_named_columns_are_doubted(auto):
    untidy = auto.assign(year=-999, name=["usa", "USA"] * 196, tons=auto.weight / 1000)
    assert islcv.check_table(untidy, numbers=["mpg"]).equals(auto[["mpg"]])


def test_spaces_around_names_and_labels_go_and_a_space_alone_is_a_gap():
    data = pd.DataFrame({" kind ": ["a", " a", "b ", " "], "x": ["1", " ", "3.5", " 4"]})
    checked = islcv.check_table(data, numbers=["x"], labels=["kind"], incomplete=["kind", "x"])
    assert checked.x.fillna(0).tolist() == [1, 0, 3.5, 4]
    assert checked.kind.fillna("gap").tolist() == ["a", "a", "b", "gap"]
    assert data[" kind "].tolist() == ["a", " a", "b ", " "]


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (
            lambda d: d.assign(mpg=d.mpg.mask(d.index == 0, -999)),
            lambda d: d.mpg.mask(d.index == 0),
        ),
        (lambda d: d.assign(kind=d.kind.mask(d.index == 0, "usa")), lambda d: d.mpg),
        (lambda d: d.assign(notes=np.nan), lambda d: d.mpg),
        (lambda d: pd.concat([d[:200], d[200:].reset_index(drop=True)]), lambda d: d.mpg),
    ],
    ids=["a code", "two spellings", "an empty last column", "joined tables"],
)
def test_typing_the_mend_gives_the_clean_table(auto, change, kept):
    clean = auto[["mpg"]].assign(kind=auto.origin.map({1: "USA", 2: "EU", 3: "Japan"}))
    names = {"data": change(clean), "pd": pd}
    options = {"numbers": ["mpg"], "labels": ["kind"], "incomplete": ["mpg"]}
    with pytest.raises(ValueError) as refusal:
        islcv.check_table(names["data"], **options)
    exec(re.search(r"data\S* = .*?\)(?=\.( |$))", str(refusal.value))[0], names)
    assert islcv.check_table(names["data"], **options).equals(clean.assign(mpg=kept))


@pytest.mark.parametrize(
    ("values", "kind"),
    [(["AA", "Aa", "aa"], "labels"), ([-999, 4, 5], "numbers"), ([2.125, 3.5, 4.0], "numbers")],
)
def test_trust_overrules_a_suspicion(values, kind):
    data = pd.DataFrame({"x": values * 5})
    with pytest.raises(ValueError, match=r"add \[?'x'\]? to trusted="):
        islcv.check_table(data, **{kind: ["x"]})
    assert islcv.check_table(data, **{kind: ["x"]}, trusted=["x"]).equals(data)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.normal(size=shape).round(1),
        lambda rng, shape: rng.poisson(0.7, shape),
        lambda rng, shape: rng.integers(-5, 6, shape),
        lambda rng, shape: rng.lognormal(0, 2, shape).round(2),
    ],
)
def test_ordinary_numbers_are_not_taken_for_faults(draw):
    rng = np.random.default_rng(0)
    for _ in range(40):
        data = pd.DataFrame(draw(rng, (rng.integers(20, 100), 3)), columns=["a", "b", "c"])
        assert islcv.check_table(data, numbers=list(data)).shape == data.shape


def test_its_owner_may_vouch_for_a_column():
    data = pd.DataFrame({"tons": [2.62, 2.875, 3.215], "gaps": [1, np.nan, 2]})
    options = {"numbers": ["tons", "gaps"], "trusted": ["tons"], "incomplete": ["gaps"]}
    pd.testing.assert_frame_equal(islcv.check_table(data, **options), data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name the columns"),
        ({"numbers": "mpg"}, r"\['mpg'\]"),
        ({"numbers": ["origin"], "labels": ["origin"]}, "listed twice"),
        ({"numbers": ["name"]}, "'name' should be numbers"),
    ],
)
def test_bad_descriptions_are_refused(auto, options, message):
    with pytest.raises(ValueError, match=message):
        islcv.check_table(auto, **options)


def test_labels_that_look_like_numbers_are_labels_from_then_on(auto, loocv):
    data = auto.assign(children=auto.origin.map({1: "0", 2: "1", 3: "3+"})).set_index("name")
    checked = islcv.check_table(data, numbers=["mpg"], labels=["children"])
    assert loocv("mpg ~ children", checked) == pytest.approx(loocv("mpg ~ C(origin)", auto))


@pytest.mark.parametrize("code", [999.9, -99.9, -888])
def test_other_codes_for_a_missing_value_are_named(auto, code):
    with pytest.raises(ValueError, match=f"'mpg' is {code} in 1 row"):
        islcv.check_table(auto.assign(mpg=auto.mpg.mask(auto.index == 3, code)), numbers=["mpg"])


def test_every_doubtful_column_is_named_at_once():
    data = pd.DataFrame({"a": [2.62, 2.875], "b": [1, 2], "c": [6.575, 6.421]})
    with pytest.raises(ValueError, match=r"add \['a', 'c'\] to trusted"):
        islcv.check_table(data, numbers=list(data))


@pytest.mark.parametrize(
    ("text", "form"),
    [("31.05.2022", "%d.%m.%Y"), ("05/31/22", "%m/%d/%y"), ("2022-05-31 00:00", "%Y-%m-%d %H:%M")],
)
def test_dates_are_read_in_the_format_that_the_message_offers(text, form):
    data = pd.DataFrame({"day": [text, None], "x": [1, 2]})
    options = {"numbers": ["x"], "incomplete": ["day"]}
    with pytest.raises(ValueError, match=f"holds '{text}' in 1 row.*'{form}' for {text[:8]}"):
        islcv.check_table(data, dates={"day": "%Y-%m-%d"}, **options)
    days = islcv.check_table(data, dates={"day": form}, **options).day
    assert days.tolist() == [pd.Timestamp(2022, 5, 31), pd.NaT]
