"""Lesson 13's own template cells, run on real tables saved as people and spreadsheets save them.

Each file gives the clean result, or a message that names the cause. Doing as the message says then
gives the clean result.
"""

import csv
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
import statsmodels.api as sm
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_val_predict

import islcv
from tools.refresh import NOTEBOOKS

CELLS = nbformat.read(NOTEBOOKS / "13-your-own-data.ipynb", as_version=4).cells
START = next(n for n, cell in enumerate(CELLS) if cell.source.startswith("## A template"))
IMPORTS, DESCRIBE, READ, PREPARE, BUILD, CHOOSE, PREDICT = [
    cell.source for cell in CELLS[START:] if cell.cell_type == "code"
][:7]

AUTO = islcv.load("Auto").sample(40, random_state=0, ignore_index=True)
CARS = AUTO[["name", "mpg", "weight"]].assign(
    weight=AUTO.weight - 900,  # on both sides of 1,000
    change=(AUTO.acceleration - 15).round(1),
    region=AUTO.origin.map({1: "America", 2: "Europe", 3: "Japan"}),
    year=AUTO.year,
)
SETTINGS = {"numbers": ["mpg", "weight", "change"], "labels": ["region"], "target": "mpg"}
PLAIN = CARS.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = PLAIN.splitlines()


@pytest.fixture
def run(tmp_path):
    """Run steps 1 and 2 on a file's text, with step 1 edited and options added to read_csv's."""

    def run(text, options="", **settings):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode())
        describe = DESCRIBE
        for name, value in (SETTINGS | {"group": None, "path": str(path)} | settings).items():
            line = f"{name} = {value!r}".replace("\\", "\\\\")
            describe, edits = re.subn(f"(?m)^{name} = .*", line, describe)
            assert edits == 1
        names = {}
        exec(f"{IMPORTS}\n{describe}", names)
        exec(READ.replace("\nas_read =", f"\noptions.update({options})\nas_read ="), names)
        return names

    return run


def finish(names):
    """Steps 3 to 5, with one tree and three folds to save time."""
    exec(
        "\n".join([PREPARE, BUILD.replace("(30,", "(1,"), CHOOSE.replace("(5,", "(3,"), PREDICT]),
        names,
    )
    return names


def saved(table=CARS, *, sep=",", decimal=".", **columns):
    return table.assign(**columns).to_csv(index=False, sep=sep, decimal=decimal)


def grouped(mark, weights=CARS.weight):
    return weights.map("{:,}".format).str.replace(",", mark)


def one_cell(column, value, row=5):
    return saved(**{column: CARS[column].astype(object).mask(CARS.index == row, value)})


def summary(label, statistic, rows=CARS):
    mpg, weight, change = rows[SETTINGS["numbers"]].agg(statistic).round(2)
    return f"{label},{mpg},{weight},{change},,"


def joined(*lines):
    return "\n".join(lines) + "\n"


def assert_clean(names):
    """The later steps see only ``data``, so an equal table means equal results."""
    expected = CARS[["mpg", "weight", "change", "region"]]
    pd.testing.assert_frame_equal(names["data"], expected, check_dtype=False, check_exact=True)


HARMLESS = {
    "plain": PLAIN,
    "Windows line ends and byte-order mark": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "all quoted": CARS.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "row numbers saved": CARS.to_csv(),
    "other column order": saved(CARS.iloc[:, ::-1]),
    "blank lines": joined(HEADER, "", *LINES[:9], "  ", *LINES[9:], ""),
    "empty rows": joined(HEADER, *LINES[:9], ",,,,,", *LINES[9:], ",,,,,", ",,,,,"),
    "empty columns": PLAIN.replace("\n", ",,\n"),
    "footnote": joined(HEADER, *LINES, "", "Source: a survey"),
    "padded numbers": saved(weight=CARS.weight.map(" {} ".format)),
    "semicolons": saved(sep=";"),
    "tabs": saved(sep="\t"),
    "bars": saved(sep="|"),
    "spaces between columns": saved(sep=" "),
    "spaces after commas": PLAIN.replace(",", ", "),
    "spaces in the header": joined(HEADER.replace(",", " , "), *LINES),
    "padded label": one_cell("region", f"{CARS.region[5]} "),
    "byte-order mark before a used name": "\ufeff" + saved(CARS.iloc[:, 1:]),
    "exponents": saved(weight=CARS.weight.map("{:.3E}".format)),
}

EUROPEAN = saved(sep=";", decimal=",", weight=grouped("."))
TOTAL = summary("Total", "sum")
# The file; then each message in turn, with the option that it asks for.
MENDABLE = {
    "decimal commas": (saved(sep=";", decimal=","), ["decimal=','"]),
    "quoted decimal commas": (saved(decimal=","), ["decimal=','"]),
    "some decimal commas": (
        EUROPEAN.replace(",0;", ";"),
        ["decimal=','", "thousands='.'"],
    ),
    "points for thousands": (EUROPEAN, ["decimal=','", "thousands='.'"]),
    "commas for thousands": (saved(weight=grouped(",")), ["thousands=','"]),
    "spaces for thousands": (saved(weight=grouped(" ")), ["thousands=' '"]),
    "apostrophes for thousands": (saved(weight=grouped("'")), ['thousands="\'"']),
    "title": ("Cars\n" + PLAIN, [("title", "skiprows=1")]),
    "padded title": ("Cars,,,,,\n,,,,,\n" + PLAIN, [("title", "skiprows=2")]),
    "notes above": ("Cars\nMade,today\n" + PLAIN, [("title", "skiprows=2")]),
    "units": (joined(HEADER, "-,miles,lb,s,-,-", *LINES), ["skiprows=[1]"]),
    "no header": (joined(*LINES), [("no header", f"names={list(CARS)}")]),
    "lines end in commas": (joined(HEADER, *(f"{line}," for line in LINES)), ["index_col=False"]),
    "totals": (joined(HEADER, *LINES, TOTAL), [("totals", "skipfooter=1")]),
    "bare totals": (joined(HEADER, *LINES, summary("", "sum")), [("totals", "skipfooter=1")]),
    "averages": (
        joined(HEADER, *LINES, summary("Schnitt", "mean")),
        [("averages", "skipfooter=1")],
    ),
}

REFUSED = {
    "3.504 for 3504": (saved(weight=grouped(".")), r"'weight' holds 1\.225, which may mean 1225"),
    "all over a thousand": (saved(weight=grouped(".", AUTO.weight)), "may mean 2125"),
    "round thousands": (saved(weight=grouped(".", CARS.weight.round(-2))), "may mean 1200"),
    "unquoted thousands": (saved(weight=grouped(",")).replace('"', ""), "double quotes"),
    "an unquoted comma": (one_cell("name", "ford, red").replace('"', ""), "double quotes"),
    "numbered lines that end in commas": (
        joined(f"id,{HEADER}", *(f"{n},{line}," for n, line in enumerate(LINES))),
        "index_col=False",
    ),
    "capital header": (joined(HEADER.upper(), *LINES), "Did you mean 'MPG'"),
    "header again": (joined(HEADER, *LINES[:20], HEADER, *LINES[20:]), "header again"),
    "totals first": (joined(HEADER, summary("All", "sum"), *LINES), "Row 1 of 41 .* totals"),
    "totals, then a note": (joined(HEADER, *LINES, summary("", "sum"), "Source"), "Row 41"),
    "totals, then averages": (joined(HEADER, *LINES, TOTAL, summary("Mean", "mean")), "Row 41"),
    "subtotal": (
        joined(HEADER, *LINES[:20], summary("So far", "sum", CARS[:20]), *LINES[20:]),
        "Row 21 of 41 .* totals",
    ),
    "question mark": (one_cell("weight", "?"), r"na_values=\['\?'\]"),
    "spreadsheet error": (one_cell("mpg", "#DIV/0!"), "'#DIV/0!' in 1 row"),
    "-999": (one_cell("weight", -999), "-999 in 1 row"),
    "999": (one_cell("mpg", 999), "999 in 1 row"),
    "-1": (one_cell("weight", -1), "-1 in 1 row"),
    "empty number": (one_cell("weight", ""), "'weight' is missing in 1 row"),
    "empty label": (one_cell("region", " "), "'region' is missing in 1 row"),
    "NA for North America": (PLAIN.replace("America", "NA"), "keep_default_na=False"),
    "cut short": (PLAIN[:-14], "missing in 1 row"),
    "units in cells": (saved(weight=CARS.weight.map("{} lb".format)), "remove any units"),
    "per cent": (saved(change=CARS.change.map("{}%".format)), "remove any units"),
    "typeset minus": (PLAIN.replace(",-", ",−"), "plain way"),
    "small letters": (one_cell("region", "japan"), "'Japan' and 'japan'"),
    "full stop": (one_cell("region", "Japan."), r"'Japan' and 'Japan\.'"),
    "wide letters": (one_cell("region", "Ｊapan"), "'Japan' and 'Ｊapan'"),
    "header only": (HEADER, "no rows"),
}


@pytest.mark.parametrize("text", HARMLESS.values(), ids=HARMLESS)
def test_harmless_differences_give_the_clean_table(run, text):
    assert_clean(run(text))


@pytest.mark.parametrize(("text", "steps"), MENDABLE.values(), ids=MENDABLE)
def test_following_the_messages_leads_to_the_clean_table(run, text, steps):
    options = []
    for step in steps:
        message, option = (step, step) if isinstance(step, str) else step
        with pytest.raises(ValueError, match=re.escape(message)):
            run(text, ", ".join(options))
        options.append(option)
    assert_clean(run(text, ", ".join(options)))


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_other_faults_are_named(run, text, message):
    with pytest.raises(ValueError, match=message):
        run(text)


def test_an_infinite_number_is_named_before_any_score(run):
    with pytest.raises(ValueError, match="'weight' is missing or infinite in 1 row"):
        finish(run(one_cell("weight", "inf")))


def test_numbered_lines_that_are_all_too_long_are_not_taken_for_a_filtered_table(run):
    lines = [f"{n + 1},{mpg},3,{n + 500}" for n, mpg in enumerate(CARS.mpg)]  # 3,500 unquoted
    with pytest.raises(AssertionError, match="more cells than the header"):
        run(joined("id,mpg,weight", *lines), numbers=["mpg", "weight"], labels=[])


def test_a_group_that_is_not_listed_is_named(run):
    with pytest.raises(AssertionError, match=r"'year'.* in numbers, labels or dates"):
        run(PLAIN, group="year")


def test_the_advice_on_gaps_comes_to_an_end(run):
    gaps = {"weight": {1: "-", 2: "?"}, "change": {3: "k.A."}, "region": {4: " "}, "mpg": {5: ""}}
    text = saved(**{c: pd.Series(cells).combine_first(CARS[c]) for c, cells in gaps.items()})
    marks, incomplete = [], []
    for wanted, pattern in [(marks, r"na_values=(\[.*?\])")] * 2 + [(incomplete, r"Add (.*) to")]:
        with pytest.raises(ValueError, match=pattern) as refusal:
            run(text, f"na_values={marks}", incomplete=incomplete)
        wanted += eval(re.search(pattern, str(refusal.value))[1])
    data = run(text, f"na_values={marks}", incomplete=incomplete)["data"]
    assert data.isna().sum().tolist() == [0, 2, 1, 1]  # The row with no response has gone.
    assert len(data) == 39


def bundled(name):
    return getattr(sklearn.datasets, f"load_{name}")(as_frame=True).frame.rename(
        columns={"target": "y"}
    )


def diagnoses():
    data = bundled("breast_cancer")
    rare = pd.concat([data[data.y == 1][:150], data[data.y == 0][:10]])
    return rare.iloc[:, [0, 4, 7, -1]].replace({"y": {0: "malignant", 1: "benign"}})


def table_of(module, response, *others):
    return module.load_pandas().data[[*others, response]].rename(columns={response: "y"})


# The table; whether its response is a class; and what splits its rows.
REAL = {
    "a rare class, by clinic": (diagnoses, True, "clinic"),
    "three wines": (lambda: bundled("wine").iloc[:, [0, 6, 12, -1]], True, None),
    "diabetes, by clinic": (lambda: bundled("diabetes")[["bmi", "s5", "y"]][:160], False, "clinic"),
    "votes, by date": (lambda: table_of(sm.datasets.anes96, "vote", "PID")[:200], True, "day"),
    "investment": (lambda: table_of(sm.datasets.grunfeld, "invest", "value"), False, None),
}


def untidy(table):
    """With gaps, text, labels that look like numbers, a label of one row, groups and dates."""
    rng, n = np.random.default_rng(0), len(table)
    table = table.sample(frac=1, random_state=0, ignore_index=True)
    first = table.columns[0]
    return table.assign(
        **{first: table[first].mask(rng.random(n) < 0.1)},
        area=["Island", "Centre", "Edge", *rng.choice(["Centre", "Edge", ""], n - 3)],
        rooms=["1", "1", "2", *rng.choice(["1", "2", "3", "4+"], n - 3)],
        clinic=rng.integers(20, size=n),
        day=pd.date_range("2022-05-25", periods=n).strftime("%d.%m.%Y"),
    )


@pytest.mark.parametrize(("load", "classifies", "split"), REAL.values(), ids=REAL)
def test_real_tables_go_from_the_file_to_new_rows(run, tmp_path, load, classifies, split):
    table = untidy(load())
    amounts = [name for name in table.columns[:-4] if name != "y"]
    names = run(
        saved(table, sep=";"),
        numbers=amounts + ["y"] * (not classifies),
        labels=["area", "rooms"] + ["y"] * classifies + ["clinic"] * (split == "clinic"),
        dates={"day": "%d.%m.%Y"} if split == "day" else {},
        target="y",
        group="clinic" if split == "clinic" else None,
        time="day" if split == "day" else None,
        incomplete=[amounts[0], "area"],
    )
    chosen, data = finish(names)["chosen"], names["data"]
    assert len(data) == len(table)
    assert names["honest"].error.item() < 0.85 * chosen.cv.error["baseline"]
    for train, test in chosen.cv.splits:
        assert split != "clinic" or set(data.clinic[train]).isdisjoint(data.clinic[test])
        assert split != "day" or data.day[train].max() < data.day[test].min()

    table.loc[1:2, [*amounts, "area", "rooms", "day"]].to_csv(tmp_path / "new.csv", index=False)
    new = pd.read_csv(tmp_path / "new.csv", engine="python", **names["options"])
    assert new.rooms.tolist() == [1, 2]
    plain = clone(names["models"][chosen.choice])
    plain.set_params(**{key: 0 for key in plain.get_params() if key.endswith("random_state")})
    expected = plain.fit(data, data.y).predict(data[1:3])
    assert chosen.predict(new).tolist() == pytest.approx(expected.tolist())
    with pytest.raises(ValueError, match="centre"):
        chosen.predict(new.replace("Centre", "centre"))


def test_its_own_table_gives_scikit_learns_error():
    names = {}
    exec("\n".join([IMPORTS, DESCRIBE, READ, PREPARE, BUILD]), names)
    data, model = names["data"], names["models"]["linear"]
    folds = GroupKFold(5, shuffle=True, random_state=0)
    predicted = cross_val_predict(model, data, data.invc, groups=data.individual, cv=folds)
    names["models"] = {"linear": model}
    exec(CHOOSE.partition("honest")[0], names)
    assert names["chosen"].cv.error.item() == pytest.approx(
        np.sqrt(np.mean((data.invc - predicted) ** 2))
    )


def test_a_rare_class_never_leads_to_always_no(run):
    default, settings = islcv.load("Default"), {"numbers": ["balance", "income"]}
    for seed in range(3):
        text = default.sample(1000, random_state=seed).to_csv()
        names = run(text, labels=["default", "student"], target="default", **settings)
        exec(
            "\n".join([PREPARE, BUILD.replace("(30,", "(3,"), CHOOSE.partition("honest")[0]]), names
        )
        assert names["chosen"].choice != "baseline"
