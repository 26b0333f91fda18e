"""Lesson 13's own template cells, run on one table saved as people and spreadsheets save it.

Each file gives the clean result, or a message that names the cause. Doing as the message says then
gives the clean result.
"""

import csv
import re

import nbformat
import numpy as np
import pandas as pd
import pytest

import islcv
from tools.refresh import NOTEBOOKS

CELLS = nbformat.read(NOTEBOOKS / "13-your-own-data.ipynb", as_version=4).cells
START = next(n for n, cell in enumerate(CELLS) if cell.source.startswith("## A template"))
IMPORTS, DESCRIBE, READ, BUILD, CHOOSE = [
    cell.source for cell in CELLS[START:] if cell.cell_type == "code"
][:5]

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
    """Run the template on a file's text, with options added to its call of read_csv."""

    def run(text, options="", *, last=READ, **settings):
        path = tmp_path / "cars.csv"
        path.write_bytes(text.encode())
        names = {}
        exec(IMPORTS + "\n" + DESCRIBE, names)
        names.update(SETTINGS | settings, path=path)
        assert READ.count("pd.read_") == 1
        exec(
            READ.replace("pd.read_csv(path,", f"pd.read_csv(path, {options and options + ','}"),
            names,
        )
        if last == CHOOSE:
            exec(BUILD + "\n" + CHOOSE, names)
        return names

    return run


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
    "exponents": saved(weight=CARS.weight.map("{:.3E}".format)),
}

EUROPEAN = saved(sep=";", decimal=",", weight=grouped("."))
TOTAL, SEMICOLONS = summary("Total", "sum"), "sep=';'"
# The file; then each message in turn, with the option that it asks for.
MENDABLE = {
    "semicolons": (saved(sep=";"), [SEMICOLONS]),
    "tabs": (saved(sep="\t"), [r"sep='\t'"]),
    "bars": (saved(sep="|"), ["sep='|'"]),
    "decimal commas": (saved(sep=";", decimal=","), [SEMICOLONS, "decimal=','"]),
    "quoted decimal commas": (saved(decimal=","), ["decimal=','"]),
    "some decimal commas": (
        EUROPEAN.replace(",0;", ";"),
        [SEMICOLONS, "decimal=','", "thousands='.'"],
    ),
    "points for thousands": (EUROPEAN, [SEMICOLONS, "decimal=','", "thousands='.'"]),
    "commas for thousands": (saved(weight=grouped(",")), ["thousands=','"]),
    "spaces for thousands": (saved(weight=grouped(" ")), ["thousands=' '"]),
    "apostrophes for thousands": (saved(weight=grouped("'")), ['thousands="\'"']),
    "title": ("Cars\n" + PLAIN, [("title above", "skiprows=1")]),
    "padded title": ("Cars,,,,,\n,,,,,\n" + PLAIN, [("title above", "skiprows=2")]),
    "notes above": ("Cars\nMade,today\n" + PLAIN, [("title above", "skiprows=2")]),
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
    "spaces between columns": (saved(CARS.iloc[:, 1:], sep=" "), "spaces separate"),
    "spaces after commas": (PLAIN.replace(",", ", "), "Did you mean ' mpg'"),
    "capital header": (joined(HEADER.upper(), *LINES), "Did you mean 'MPG'"),
    "header again": (joined(HEADER, *LINES[:20], HEADER, *LINES[20:]), "header again"),
    "totals first": (joined(HEADER, summary("All", "sum"), *LINES), "Row 1 of 41 .* totals"),
    "totals, then a note": (joined(HEADER, *LINES, summary("", "sum"), "Source"), "Row 41"),
    "totals, then averages": (joined(HEADER, *LINES, TOTAL, summary("Mean", "mean")), "Row 41"),
    "subtotal": (
        joined(HEADER, *LINES[:20], summary("So far", "sum", CARS[:20]), *LINES[20:]),
        "Row 21 of 41 .* totals",
    ),
    "question mark": (one_cell("weight", "?"), r"na_values='\?'"),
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
    "padded label": (one_cell("region", "Japan "), "'Japan' and 'Japan '"),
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
        run(one_cell("weight", "inf"), last=CHOOSE)


def test_a_mended_file_gives_the_clean_numbers_to_the_end(run):
    splits = islcv.kfold(3)
    clean = run(PLAIN, last=CHOOSE, splits=splits)
    mended = run(EUROPEAN, "sep=';', decimal=',', thousands='.'", last=CHOOSE, splits=splits)
    assert mended["honest"].error.item() == clean["honest"].error.item()
    mean = islcv.cross_validate("mpg ~ 1", CARS, splits).error.item()
    assert clean["chosen"].cv.error["baseline"] == pytest.approx(mean)
    assert clean["honest"].error.item() < mean


def test_it_classifies_and_keeps_the_groups_out_of_the_predictors(run):
    splits = islcv.kfold(3, groups="year")
    names = run(PLAIN, last=CHOOSE, target="region", for_splitting=["year"], splits=splits)
    assert names["honest"].loss_name == "error rate"
    for model in names["models"].values():
        fitted = islcv.fit(model, names["data"], target="region")
        np.testing.assert_array_equal(fitted.predict(CARS.assign(year=0)), fitted.predict(CARS))
