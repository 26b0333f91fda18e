"""Data as people really bring them."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import islcv
from islcv.core.tables.table import Table

ENCODE_TEXT = make_column_transformer((OneHotEncoder(), ["region"]), remainder="passthrough")
MODELS = ["mpg ~ .", make_pipeline(ENCODE_TEXT, Ridge())]


@pytest.fixture
def cars(auto):
    region = auto.origin.map({1: "USA", 2: "Europe", 3: "Japan"})
    return auto[["mpg", "weight"]].assign(region=region, late=auto.year > 75)


@pytest.fixture(params=MODELS, ids=["formula", "estimator"])
def error(request):
    splits = islcv.kfold(3, stratify="region")
    return lambda data: islcv.cross_validate(request.param, data, splits, target="mpg").error.item()


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.set_axis(data.region),
        lambda data: data.set_axis(np.arange(len(data))[::-1]),
        lambda data: data.set_index(["region", "late"], drop=False),
        lambda data: data.iloc[:, ::-1],
        lambda data: data.convert_dtypes(),
        lambda data: data.convert_dtypes(dtype_backend="pyarrow"),
        lambda data: data.astype(object),
        lambda data: data.astype({"weight": "uint16", "late": int}),
        lambda data: data.astype(
            {"region": pd.CategoricalDtype(["USA", "Mars", "Japan", "Europe"])}
        ),
    ],
)
def test_the_index_and_the_containers_do_not_matter(cars, error, change):
    assert error(change(cars)) == pytest.approx(error(cars))


def spoilt(column, value):
    return column.astype(object).mask(column.index < 2, value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weight": lambda d: d.weight.map("{:,}".format)}, r"'weight'.*'1,613'.*check_table"),
        ({"weight": lambda d: d.weight.map(" {} ".format)}, r"'weight'.*' 1613 '"),
        ({"weight": lambda d: d.weight.map("{} lb".format)}, r"'weight'.*'1613 lb'"),
        ({"weight": lambda d: d.weight.map("USD {}".format)}, r"'weight'.*'USD 1613'"),
        ({"weight": lambda d: d.weight.map("${}".format)}, r"'weight'.*'\$1613'"),
        ({"mpg": lambda d: d.mpg.astype(str).str.replace(".", ",")}, r"'mpg'.*'10,0'"),
        ({"weight": lambda d: spoilt(d.weight, "n/a")}, r"'weight'.*'n/a' in 2 rows"),
        ({"weight": lambda d: spoilt(d.weight, None)}, "'weight' is missing or infinite in 2 rows"),
        (
            {"weight": lambda d: spoilt(d.weight, np.inf)},
            "'weight' is missing or infinite in 2 rows",
        ),
        ({"mpg": lambda d: spoilt(d.mpg, np.nan)}, "'mpg' is missing or infinite in 2 rows"),
        ({"day": pd.Timestamp(2020, 1, 1)}, "'day' holds"),
    ],
)
def test_faulty_columns_are_named(cars, error, change, message):
    with pytest.raises(ValueError, match=message):
        error(cars.assign(**change))


def test_saved_row_numbers_are_no_predictor(cars, error):
    saved = pd.read_csv(io.StringIO(cars.to_csv()))
    with pytest.raises(ValueError, match="saved row numbers"):
        error(saved)
    assert error(saved.drop(columns="Unnamed: 0")) == pytest.approx(error(cars))


def test_the_raw_auto_file_is_refused_by_its_question_marks():
    raw = pd.read_csv(islcv.datasets.path("Auto.data"), sep=r"\s+")
    for formula in ("mpg ~ horsepower", "mpg ~ poly(horsepower, 2)", "mpg ~ log(horsepower)"):
        with pytest.raises(ValueError, match=r"'horsepower'.*'\?' in 5 rows"):
            islcv.cross_validate(formula, raw)


@pytest.mark.parametrize("form", ["{}%", "₩{}", "$  -{}", "{},5 €", "'{}", '="{}"'])
@pytest.mark.parametrize("dtype", [object, "string[pyarrow]"])
def test_dressed_up_numbers_are_not_taken_for_labels(auto, loocv, form, dtype):
    dressed = auto.assign(x=auto.cylinders.map(form.format).astype(dtype))
    with pytest.raises(ValueError, match=r"'x' looks like numbers"):
        loocv("mpg ~ x", dressed)
    assert loocv("mpg ~ C(x)", dressed) == pytest.approx(loocv("mpg ~ C(cylinders)", auto))


@pytest.mark.parametrize(
    ("column", "form"), [("year", "Q{}"), ("year", "Site {}"), ("cylinders", "{} cyl")]
)
def test_numbered_labels_stay_labels(auto, loocv, column, form):
    labelled = auto.assign(x=auto[column].map(form.format))
    assert loocv("mpg ~ x", labelled) == pytest.approx(loocv(f"mpg ~ C({column})", auto))


def test_numbers_as_text_may_be_declared_labels(auto, loocv):
    expected = loocv("mpg ~ C(origin)", auto)
    assert loocv("mpg ~ C(origin)", auto.astype({"origin": str})) == pytest.approx(expected)
    assert loocv("mpg ~ origin", auto.astype({"origin": "category"})) == pytest.approx(expected)


def test_faults_in_unused_columns_do_not_matter(auto, loocv):
    untidy = auto.assign(year=np.nan, name="1,5")
    assert loocv("mpg ~ weight", untidy) == loocv("mpg ~ weight", auto)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:0], "no rows"),
        (lambda data: data.mpg, "Double the brackets"),
        (lambda data: data.to_numpy(), "must be a pandas DataFrame"),
        (
            lambda data: data.rename(columns={"late": "weight"}),
            "Several columns are called 'weight'",
        ),
    ],
)
def test_faulty_tables_are_refused(cars, error, change, message):
    with pytest.raises(ValueError, match=message):
        error(change(cars))


def test_a_padded_name_is_not_blamed_on_a_separator(cars, error):
    with pytest.raises(ValueError, match="Did you mean 'mpg '"):
        error(cars.rename(columns={"mpg": "mpg "}))


def test_a_column_in_place_of_its_name_is_explained(cars):
    with pytest.raises(ValueError, match="Give a column's name"):
        islcv.cross_validate("mpg ~ weight", cars, islcv.kfold(3, groups=cars.region))


@pytest.mark.parametrize("term", ["gene", "C(gene)"])
def test_labels_that_differ_by_case_are_different(auto, loocv, term):
    data = auto.assign(gene=auto.origin.map({1: "AA", 2: "Aa", 3: "aa"}))
    assert loocv(f"mpg ~ {term}", data) == pytest.approx(loocv("mpg ~ C(origin)", auto))
    held_out = [
        data.gene[test].unique().tolist() for _, test in islcv.kfold(3, groups="gene").split(data)
    ]
    assert sorted(held_out) == [["AA"], ["Aa"], ["aa"]]


@pytest.mark.parametrize("model", ["mpg ~ weight", Ridge()], ids=["formula", "estimator"])
def test_editing_the_table_afterwards_changes_no_result(auto, model):
    data = auto[["mpg", "weight"]].astype(float)
    expected = islcv.cross_validate(model, data.copy(), target="mpg")
    cv = islcv.cross_validate(model, data, target="mpg")
    data.loc[:, "mpg"] *= 2
    data.iloc[:100, 1] = 0
    assert cv.training_error.equals(expected.training_error)
    assert cv.predictions.equals(expected.predictions)


def test_a_categorical_keeps_its_order_and_loses_levels_that_do_not_occur():
    column = pd.Categorical(["default", "paid", "paid"], ["paid", "late", "default"])
    labels = Table(pd.DataFrame({"y": column})).labels("y")
    assert (labels.levels.tolist(), labels.codes.tolist()) == (["paid", "default"], [1, 0, 0])
    assert labels.sorted().codes.tolist() == [0, 1, 1]


@pytest.mark.parametrize("options", [{"groups": "region"}, {"stratify": "region"}])
def test_the_order_of_levels_changes_no_split(cars, options):
    ordered = cars.astype({"region": pd.CategoricalDtype(["USA", "Europe", "Japan"])})
    splits = [islcv.kfold(3, **options).split(data) for data in (cars, ordered)]
    for (_, first), (_, second) in zip(*splits, strict=True):
        np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("model", MODELS, ids=["formula", "estimator"])
@pytest.mark.parametrize("dtype", [object, "category"])
def test_new_rows_are_read_as_the_training_rows_were(auto, model, dtype):
    region = auto.cylinders.map({3: "1", 4: "2", 5: "3+", 6: "4 or 5", 8: "many"}).astype(dtype)
    data = auto[["mpg", "weight"]].assign(region=region)
    fitted, few = islcv.fit(model, data, target="mpg"), data[auto.cylinders < 5]
    new = pd.read_csv(io.StringIO(few.to_csv(index=False)))
    assert new.region.dtype.kind == "i"
    np.testing.assert_array_equal(fitted.predict(new), fitted.predict(few))


def test_a_new_row_whose_label_is_a_gap_is_predicted_as_in_training(auto):
    data = auto[["mpg"]].assign(region=auto.origin.map({1: "America", 2: "Europe"}))
    fitted = islcv.fit(make_pipeline(OneHotEncoder(), Ridge()), data, target="mpg")
    new = pd.read_csv(io.StringIO("mpg,region\n30,\n"))
    assert fitted.predict(new)[0] == fitted.predict(data)[data.region.isna()][0]


@pytest.mark.parametrize("model", ["mpg ~ weight", Ridge()], ids=["formula", "estimator"])
def test_new_text_where_training_had_numbers_is_read_or_named(auto, model):
    data = auto[["mpg", "weight"]]
    fitted = islcv.fit(model, data, target="mpg")
    np.testing.assert_array_equal(fitted.predict(data.astype(str)), fitted.predict(data))
    with pytest.raises(ValueError, match=r"'weight' held numbers in training, and holds '\?'"):
        fitted.predict(data.assign(weight=spoilt(data.weight, "?")))
