"""Where a refusal says what to type, typing it gives the right result."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import islcv


def advice(formula, data, pattern, splits=None):
    """The code that the refusal of a formula offers."""
    with pytest.raises(ValueError) as refusal:
        islcv.cross_validate(formula, data, splits or islcv.loo())
    return re.search(pattern, str(refusal.value))[0]


@pytest.mark.parametrize(
    ("spoil", "pattern"),
    [
        (lambda d: d.reindex(range(-2, 392)).fillna({"mpg": 1}), r"data\.dropna\(.*?\)"),
        (
            lambda d: d.reindex(range(-2, 392), fill_value=np.inf).replace({"mpg": {np.inf: 1}}),
            r"data\[~.*\]",
        ),
        (lambda d: d.set_index("weight"), r"data\.reset_index\(\)"),
        (pyarrow.Table.from_pandas, r"data\.to_pandas\(\)"),
    ],
    ids=["missing", "infinite", "index", "another library's table"],
)
def test_a_mended_table_gives_the_clean_error(auto, loocv, spoil, pattern):
    data = spoil(auto[["mpg", "weight"]].astype(float))
    mended = eval(advice("mpg ~ weight", data, pattern), {"data": data, "np": np})
    assert loocv("mpg ~ weight", mended) == pytest.approx(loocv("mpg ~ weight", auto))


def test_arrays_become_a_table(auto, loocv):
    X, y = auto[["weight", "year"]].to_numpy(), auto.mpg.to_numpy()
    with pytest.raises(ValueError, match=r"not a numpy\.ndarray.*target='y'") as refusal:
        islcv.cross_validate(LinearRegression(), X, y)
    data = eval(re.search(r"pd\.DataFrame\S+", str(refusal.value))[0], {"pd": pd, "X": X, "y": y})
    error = islcv.cross_validate(LinearRegression(), data, target="y").error.item()
    assert error == pytest.approx(islcv.cross_validate("mpg ~ weight + year", auto).error.item())


def test_dates_become_days_or_labels(auto, loocv):
    data = auto.assign(day=pd.Timestamp(2020, 1, 1) + pd.to_timedelta(auto.year, "D"))
    days = eval(advice("mpg ~ day", data, r"\(data.*days"), {"data": data})
    assert loocv("mpg ~ day", data.assign(day=days)) == pytest.approx(loocv("mpg ~ year", auto))
    labels = advice("mpg ~ day", data, r"C\(day\)")
    assert loocv(f"mpg ~ {labels}", data) == pytest.approx(loocv("mpg ~ C(year)", auto))


def test_numbers_as_text_become_labels_or_numbers(auto, loocv):
    data = auto.astype({"origin": str})
    labelled = eval(advice("mpg ~ origin", data, r"data\.astype.*\)"), {"data": data})
    assert loocv("mpg ~ origin", labelled) == pytest.approx(loocv("mpg ~ C(origin)", auto))
    check = advice("mpg ~ origin", data, r"islcv\.check_table.*?\)")
    assert eval(check, {"data": data, "islcv": islcv}).origin.equals(auto.origin)


def test_a_misread_file_is_sent_to_check_table(auto):
    data = pd.read_csv(io.StringIO(auto.to_csv(sep=";", index=False)))
    with pytest.raises(ValueError, match="sep=None"):
        eval(advice("mpg ~ year", data, r"islcv\.check_table.*?\)"), {"data": data, "islcv": islcv})


@pytest.mark.parametrize("splits", [islcv.loo(), islcv.kfold(5), islcv.holdout(repeats=9)])
@pytest.mark.parametrize("dtype", [object, "category"])
def test_a_level_with_a_single_row_may_be_merged_or_encoded(auto, splits, dtype):
    region = auto.origin.map({1: "USA", 2: "Europe", 3: "Japan"})
    clean = auto[["mpg"]].assign(region=region)
    data = clean.assign(region=region.mask(auto.index == 0, "Mars").astype(dtype))
    assert "stratif" not in advice("mpg ~ region", data, ".*", splits)

    encode = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["region"]))
    model = make_pipeline(encode, LinearRegression())
    encoded = islcv.cross_validate(model, data, islcv.kfold(3), target="mpg").error.item()
    assert encoded < auto.mpg.var()

    exec(advice("mpg ~ region", data, r"data\['region'\] = .*?(?=;)", splits), {"data": data})
    merged, expected = (islcv.cross_validate("mpg ~ region", d, splits) for d in (data, clean))
    assert merged.error.item() == pytest.approx(expected.error.item())
