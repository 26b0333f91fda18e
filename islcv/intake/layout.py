"""Signs that a file's lines were not cut into the columns that its header names."""

from typing import NoReturn

import pandas as pd

from islcv.core.messages import listed
from islcv.core.tables.table import NAMELESS, Table

TITLE = "If lines of title stand above the header, give pd.read_csv their number, as skiprows=2."
QUOTES = "If a value contains the separator, as 3,504 may, put it in double quotes in the file."


def bad_line(cells: list[str]) -> NoReturn:
    """Explain a line with too many cells: ``pd.read_csv(..., on_bad_lines=bad_line)``.

    pandas takes a function there only with ``engine="python"``.

    Examples
    --------
    >>> bad_line(["18", "3", "504"])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: A line has more cells than the header: '18', '3', '504'. If lines of title...
    """
    raise ValueError(
        f"A line has more cells than the header: {listed(cells, 12)}. {TITLE} {QUOTES} "
        "Otherwise name the file's separator, as in sep=';'."
    )


def require_header(table: Table, names: list[str]) -> None:
    """Where none of the names is in the header, the header itself was misread."""
    known = {str(name).casefold() for name in [*table.names, *table.frame.index.names]}
    if not any(name.casefold() in known for name in names):
        raise ValueError(
            f"The data have no column {names[0]!r}. The columns are {listed(table.names, 12)}. "
            f"{TITLE} If the file has no header, give names=[...]. If several names are joined, "
            "give sep=None, engine='python', or name the separator, as in sep=';'."
        )


def refuse_shifted_columns(data: pd.DataFrame) -> None:
    """Given more cells than names, pandas makes an index of the first, and the names slide."""
    index, last = data.index, data.iloc[:, -1]
    # Sorting and filtering leave distinct whole numbers. So does a first column of row numbers,
    # but then the last column is left empty.
    numbers_rows = index.dtype.kind in "iu" and index.is_unique
    is_dated = isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)
    alone_is_empty = data.iloc[:, -2:].isna().all().tolist() == [False, True]
    if alone_is_empty and not NAMELESS.fullmatch(str(last.name)):
        innocent = f"{last.name!r} is simply empty, use data = data.drop(columns={last.name!r})"
    elif not (numbers_rows or is_dated or any(index.names)):
        innocent = "the index is your own, use data = data.reset_index(drop=True)"
    else:
        return
    raise ValueError(
        "The file's lines seem to have more cells than its header has names, which shifts every "
        f"column. If each line ends in a separator, give pd.read_csv index_col=False. {QUOTES} "
        f"{TITLE} If {innocent}."
    )
