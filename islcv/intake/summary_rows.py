"""Find a spreadsheet's totals and averages, which pandas reads as one more row of data."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

NAME = re.compile(
    r"\W*(?:(?:grand|sub)\W?)?(?:totals?|sum|mean|average|avg|median)\W*(?:\(.*\)\W*)?",
    re.IGNORECASE,
)
FEWEST = 5  # Fewer rows than this could add up to the next one by chance.
DWARFS = 2.05  # times its largest part. In a series that doubles, each is the sum of those before.

Found = Iterator[tuple[int, str]]  # a row, and what gives it away


def refuse(numbers: pd.DataFrame, data: pd.DataFrame) -> None:
    """Raise if a row sums up the others. The index of ``numbers`` holds positions in ``data``."""
    columns = [numbers[name].to_numpy(dtype=float, na_value=np.nan) for name in numbers]
    columns = [column for column in columns if not np.isinf(column).any()]
    if not columns:
        return
    found = [*_named(columns, data, numbers.index), *_totals(columns), *_averages(columns)]
    for row, sign in sorted(found):
        position = numbers.index[row]
        raise ValueError(
            f"Row {position + 1:,} of {len(data):,} looks like a row of totals or averages, not "
            f"data: {sign}. Delete it from the file, with any others like it, or use data = "
            f"data.reset_index(drop=True).drop({position}). If it is real, add {list(numbers)} "
            "to trusted=."
        )


def _named(columns: list[np.ndarray], data: pd.DataFrame, positions: pd.Index) -> Found:
    """Rows at either end with a label such as 'Total' that no other row has."""
    n = len(positions)
    for row in {0, *range(n - 3, n)} if n > 3 * FEWEST else {n - 1}:
        for column, cell in enumerate(data.iloc[positions[row]]):
            named = isinstance(cell, str) and NAME.fullmatch(cell)
            if named and (data.iloc[:, column] == cell).sum() == 1:
                # 'Average' may be a rating and 'Sum' a surname, so the numbers must bear it out.
                filled = [values for values in columns if not np.isnan(values[row])]
                if filled and all(_sums_up(values, row) for values in filled):
                    yield row, f"it is labelled {cell!r}"


def _sums_up(values: np.ndarray, row: int) -> bool:
    others = pd.Series(np.delete(values, row))
    gaps = others.agg(["sum", "mean", "median"]) - values[row]
    return bool(gaps.abs().min() < 0.05 * others.std()) or any(_parts(values, row))


def _totals(columns: list[np.ndarray]) -> Found:
    """Rows that, in most of their columns, are the sum of the rows above or of all the others."""
    n = len(columns[0])
    for row in {row for values in columns for row in _outstanding(values)}:
        filled = [values for values in columns if not np.isnan(values[row])]
        largest = [(abs(values[row]), _parts(values, row)) for values in filled]
        matches = sum(any(parts) for _, parts in largest)
        # Among small numbers of both signs a match may be chance, but a total dwarfs its parts.
        dwarfs = any(size > DWARFS * part for size, parts in largest for part in parts)
        # In a handful of whole numbers, one column may well add up to its outlier.
        needed = 1 if row in {0, n - 1} and n > 3 * FEWEST else 2
        if dwarfs and matches >= max(needed, len(filled) / 2):
            yield row, "its numbers are the sums of other rows"


def _outstanding(values: np.ndarray) -> list[int]:
    """The first row, and those that dwarf every row above them: only these can be totals."""
    sizes = np.abs(values)
    dwarfs = sizes[1:] > DWARFS * np.fmax.accumulate(sizes[:-1])
    return [0, *(np.flatnonzero(dwarfs) + 1).tolist()]


def _parts(values: np.ndarray, row: int) -> list[float]:
    """The largest part of each sum that a value equals: of the rows above, or of all the others."""
    above, total = np.nansum(values[:row]), np.nansum(values)
    largest = []
    for candidate, end in [(above, row), (total - values[row], len(values))]:
        if np.isclose(values[row], candidate, rtol=1e-3, atol=0):
            sizes = np.abs(np.delete(values, row)[:end])
            if (sizes > 0).sum() >= FEWEST:
                largest.append(np.nanmax(sizes))
    return largest


def _averages(columns: list[np.ndarray]) -> Found:
    """The last row, if every number in it is its column's mean, give or take rounding."""
    means = 0
    for values in columns:
        above, last = pd.Series(values[:-1]), values[-1]
        # A designed experiment has a few settings of each factor, and may end at their centre.
        if not np.isnan(last) and above.nunique() > FEWEST:
            if abs(last - above.mean()) >= 0.01 * above.std():
                return
            means += 1
    if means >= 3:
        yield len(columns[0]) - 1, "its numbers are the means of the other rows"
