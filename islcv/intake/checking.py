"""Check a table that pandas has read against what its owner says that it holds."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from islcv.core.messages import rows
from islcv.core.tables.columns import is_numeric, is_text, numbers_as_text
from islcv.core.tables.table import Table
from islcv.intake import layout, summary_rows, text
from islcv.intake.numbers import refuse_grouped_digits, refuse_missing_codes


def check_table(
    data: pd.DataFrame,
    *,
    numbers: Sequence[str] = (),
    labels: Sequence[str] = (),
    dates: Mapping[str, str] | None = None,
    incomplete: Sequence[str] = (),
    trusted: Sequence[str] = (),
) -> pd.DataFrame:
    """Return some columns of a table, or say how its file was probably misread.

    It looks for a misread header, shifted columns, rows of totals, numbers read as text, 3.504
    that may mean 3504, missing values, codes such as -999, and labels spelt in two ways.

    Parameters
    ----------
    data : DataFrame
    numbers, labels : lists of column names
        The columns that should hold numbers, and those that should hold categories.
    dates : dict
        The columns that should hold dates, each with its format: ``{"day": "%d.%m.%Y"}``.
    incomplete : list of column names
        Columns that may have missing values, because you will impute them or drop those rows.
    trusted : list of column names
        Columns whose odd-looking values you have checked against their source.

    Returns
    -------
    DataFrame
        Those columns, without the rows in which all of them are empty, numbered from 0. Names and
        labels lose the spaces around them.

    Examples
    --------
    >>> table = pd.DataFrame({"weight": [3.504, 2.13, 4.341]})
    >>> check_table(table, numbers=["weight"])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: Column 'weight' holds 3.504, which may mean 3504...
    >>> check_table(table, numbers=["weight"], trusted=["weight"]).shape
    (3, 1)
    """
    dates = dates or {}
    names = _names(numbers, labels, dates, incomplete, trusted)
    table = Table(data)
    table = Table(data.set_axis([n if n in names else n.strip() for n in table.names], axis=1))
    layout.require_header(table, names)
    chosen = pd.DataFrame({name: _column(table, name) for name in names}, copy=False)
    layout.refuse_shifted_columns(data)
    filled = chosen.notna().any(axis=1)
    if not filled.any():
        raise ValueError(f"Columns {names} are empty. Check the file, or name other columns.")
    chosen = chosen if filled.all() else chosen.take(np.flatnonzero(filled))
    doubted = [name for name in names if name not in trusted]
    amounts = [name for name in doubted if name in numbers]
    for name in (name for name in numbers if not is_numeric(chosen[name])):
        chosen[name] = text.as_numbers(chosen[name])
    summary_rows.refuse(chosen[amounts], data)
    for name, form in dates.items():
        chosen[name] = text.as_dates(chosen[name], form)
    for name in doubted:
        if name in numbers:
            refuse_missing_codes(chosen[name].astype(float))
        elif is_text(chosen[name]):
            text.refuse_spelling_variants(chosen[name])
    refuse_grouped_digits(chosen[amounts], data)
    _refuse_gaps(chosen.drop(columns=list(incomplete), errors="ignore"), labels)
    # "0", "1", "2" are labels, we are told. As categories, no later call will doubt it.
    declared = {name: "category" for name in labels if numbers_as_text(chosen[name])}
    return chosen.astype(declared).reset_index(drop=True)


def _names(
    numbers: Sequence[str], labels: Sequence[str], dates: Mapping[str, str], *others: Sequence[str]
) -> list[str]:
    if not isinstance(dates, Mapping):
        raise ValueError("Give each column of dates with its format: dates={'day': '%d.%m.%Y'}.")
    for given in (numbers, labels, *others):
        if isinstance(given, str):
            raise ValueError(f"Give a list of column names, even for one: [{given!r}].")
    names = [*numbers, *labels, *dates]
    if not names:
        raise ValueError("Name the columns to check: numbers=[...], labels=[...].")
    for name in (name for name in names if names.count(name) > 1):
        raise ValueError(f"{name!r} is listed twice. Put it in numbers, labels or dates, once.")
    return names


def _column(table: Table, name: str) -> pd.Series:
    column = table.series(name).reset_index(drop=True).rename(name)
    return text.trimmed(column) if is_text(column) else column


def _refuse_gaps(chosen: pd.DataFrame, labels: Sequence[str]) -> None:
    counts = chosen.isna().sum()
    names = counts.index[counts > 0].tolist()
    if names:
        gaps = ", and ".join(f"{name!r} is missing in {rows(counts[name])}" for name in names)
        swallowed = " If 'NA' or 'None' is a label, give pd.read_csv keep_default_na=False."
        raise ValueError(
            f"Column {gaps}.{swallowed if set(names) & set(labels) else ''} Add {names} to "
            "incomplete=. Then impute inside a pipeline, or drop those rows with .dropna()."
        )
