"""Check a table that pandas has just read against what its owner says that it holds."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np
import pandas as pd

from islcv.core.messages import listed, rows
from islcv.core.tables import summary_rows
from islcv.core.tables.misread import HEADLESS, look_like_numbers, why_text
from islcv.core.tables.table import Table, is_numeric, is_text

RUNS = [*(10**digits - 1 for digits in range(1, 8)), 99.9, 99.99, 999.9, 9999.9, 888, 8888, 7777]
MISSING_CODES = [-1, *RUNS, *(-run for run in RUNS)]


def check_table(
    data: pd.DataFrame,
    *,
    numbers: Sequence[str] = (),
    labels: Sequence[str] = (),
    incomplete: Sequence[str] = (),
    trusted: Sequence[str] = (),
) -> pd.DataFrame:
    """Return some columns of a freshly read table, or say how the file was probably misread.

    It looks for a wrong separator, a title, shifted columns, rows of totals, numbers read as text,
    3.504 that may mean 3504, missing values, codes such as -999, and labels spelt in two ways.

    Parameters
    ----------
    data : DataFrame
        As ``pd.read_csv`` returns it.
    numbers, labels : lists of column names
        The columns that should hold numbers, and those that should hold categories.
    incomplete : list of column names
        Columns that may have missing values, because a pipeline will impute them.
    trusted : list of column names
        Columns whose odd-looking numbers you have checked against their source.

    Returns
    -------
    DataFrame
        Those columns, without the rows in which all of them are empty.

    Examples
    --------
    >>> table = pd.DataFrame({"weight": [3.504, 2.13, 4.341]})
    >>> check_table(table, numbers=["weight"])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: Column 'weight' holds 3.504, which may mean 3504...
    >>> check_table(table, numbers=["weight"], trusted=["weight"]).shape
    (3, 1)
    """
    names, table = _names(numbers, labels, incomplete, trusted), Table(data)
    chosen = pd.DataFrame({name: table.series(name).array for name in names})
    _refuse_shifted_columns(data)
    chosen = chosen.mask(chosen.astype(object).map(_is_blank))
    filled = chosen.notna().any(axis=1)
    summary_rows.refuse(data.iloc[: filled[::-1].idxmax() + 1])
    chosen = chosen[filled].reset_index(drop=True)
    for name in names:
        column = chosen[name].dropna()
        if column.empty:
            raise ValueError(f"Column {name!r} is empty. Check the file, or leave the column out.")
        if name in labels:
            levels = Table(column.to_frame()).labels(name).levels
            if is_text(column) and look_like_numbers(levels):  # "0", "1", "3+": labels, we are told
                chosen[name] = chosen[name].astype("category")
        elif not is_numeric(column):
            raise ValueError(f"Column {name!r} should be numbers but is text: {why_text(column)}")
        elif name not in trusted:
            _refuse_missing_codes(column.astype(float))
    _refuse_grouped_digits(chosen[[name for name in numbers if name not in trusted]].astype(float))
    for name in (name for name in names if name not in incomplete):
        _refuse_gaps(chosen[name], are_labels=name in labels)
    return chosen


def bad_line(cells: list[str]) -> NoReturn:
    """Explain a line with too many cells: ``pd.read_csv(..., on_bad_lines=bad_line)``.

    pandas takes a function there only with ``engine="python"``.

    Examples
    --------
    >>> bad_line(["18", "5;3504"])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: A line has more cells than the header: '18', '5;3504'. If ';' separates...
    """
    found = [mark for mark in ";\t|" if any(mark in cell for cell in cells)]
    causes = [
        f"If {mark!r} separates the columns, give pd.read_csv sep={mark!r}." for mark in found
    ]
    raise ValueError(
        " ".join([f"A line has more cells than the header: {listed(cells, 12)}.", *causes])
        + " If the file has a title above its header, use skiprows=.... If a value contains the "
        "separator, as 3,504 or a decimal comma may, put it in double quotes."
    )


def _is_blank(cell: object) -> bool:
    return isinstance(cell, str) and not cell.strip()


def _names(numbers: Sequence[str], labels: Sequence[str], *others: Sequence[str]) -> list[str]:
    for given in (numbers, labels, *others):
        if isinstance(given, str):
            raise ValueError(f"Give a list of column names, even for one: [{given!r}].")
    names = [*numbers, *labels]
    if not names:
        raise ValueError("Name the columns to check: numbers=[...], labels=[...].")
    for name in (name for name in names if names.count(name) > 1):
        raise ValueError(f"{name!r} is listed twice. Put it in numbers or in labels, once.")
    return names


def _refuse_shifted_columns(data: pd.DataFrame) -> None:
    """Given more cells than names, pandas makes an index of the first, and names slide right."""
    # A first column that counts from 0 looks like no index at all, but leaves the last one empty.
    last_is_empty = data.iloc[:, -1].isna().all() and not HEADLESS.fullmatch(str(data.columns[-1]))
    has_own_index = any(data.index.names) or data.index.equals(pd.RangeIndex(len(data)))
    if last_is_empty or not has_own_index:
        otherwise = (
            f"If {data.columns[-1]!r} is simply empty, drop that column."
            if last_is_empty
            else "If you have dropped or sorted rows, just use data.reset_index(drop=True)."
        )
        raise ValueError(
            f"This table is not as pd.read_csv leaves a clean file. {otherwise} Otherwise the rows "
            "have more cells than the header has names, which shifts every column. If each line "
            "ends in a separator, give pd.read_csv index_col=False. If a value contains the "
            "separator, as 3,504 or a decimal comma may, put it in double quotes."
        )


def _refuse_gaps(column: pd.Series, *, are_labels: bool) -> None:
    if count := column.isna().sum():
        name = column.name
        swallowed = " If 'NA' or 'None' is a label, give pd.read_csv keep_default_na=False."
        raise ValueError(
            f"Column {name!r} is missing in {rows(count)}.{swallowed if are_labels else ''} Drop "
            f"those rows with data = data.dropna(subset=[{name!r}], ignore_index=True), or pass "
            f"incomplete=[{name!r}] and impute inside a pipeline."
        )


def _refuse_grouped_digits(numbers: pd.DataFrame) -> None:
    """3.504 is a decimal in London and a whole number in Berlin. Only its owner knows which."""
    doubts = {name: value for name in numbers if (value := _grouped(numbers[name].dropna()))}
    for name, value in doubts.items():
        raise ValueError(
            f"Column {name!r} holds {value:.3f}, which may mean {value * 1000:.0f}. If the file "
            "separates thousands, tell pd.read_csv: thousands='.', decimal=',' for 1.234,5, or "
            "thousands=',' for 1,234.5. That applies to every column, so look at the others "
            f"afterwards. If these are decimals, add {list(doubts)} to trusted=."
        )


def _grouped(column: pd.Series) -> float | None:
    """A value whose point may separate thousands, if the whole column can be read that way."""
    size = column.abs()
    broken = size[size % 1 > 0]
    three_places = np.isclose(broken, broken.round(3), rtol=1e-12, atol=0).all()
    # Round weights such as 2.500 read as 2.5, but a whole 950 among them still gives them away.
    third = broken[~np.isclose(broken, broken.round(2), rtol=1e-12, atol=0)]
    gap = size.max() > 30 * broken.max() and not size.between(broken.max(), 100, "neither").any()
    if three_places and size.max() < 1000 and broken.min() > 1 and (len(third) or gap):
        return (third if len(third) else broken).iloc[0]
    return None


def _refuse_missing_codes(column: pd.Series) -> None:
    """A code far from every other value, or the one negative value, stands for a blank."""
    coded = column.isin(MISSING_CODES)
    low, high = column[~coded].min(), column[~coded].max()
    for code in column[coded].unique() if high > low else ():
        if code < 0 < low or max(low - code, code - high) > high - low:
            raise ValueError(
                f"Column {column.name!r} is {code:.10g} in {rows((column == code).sum())}, and "
                f"otherwise from {low:g} to {high:g}. If that marks a missing value, give "
                f"pd.read_csv na_values={{{column.name!r}: [{code:.10g}]}}. If it is real, pass "
                f"trusted=[{column.name!r}]."
            )
