"""Find a spreadsheet's totals and averages, which pandas reads as one more row of data."""

import re

import numpy as np
import pandas as pd

NAME = re.compile(
    r"\W*(?:(?:grand|sub)\W?)?(?:totals?|sum|(mean|average|avg|median))\W*(?:\(.*\)\W*)?",
    re.IGNORECASE,
)
FEWEST = 5  # Fewer rows than this could add up to the next one by chance.
DWARFS = 2.05  # times its largest part. In a series that doubles, each is the sum of those before.


def has_its_total_at_an_end(numbers: np.ndarray) -> bool:
    """A quick look at one column, to spare clean data the search of `refuse`."""
    if len(numbers) <= FEWEST:
        return False
    end = max(numbers[0], numbers[-1], key=abs)
    return bool(abs(end) > DWARFS * abs(numbers[1]) and abs(numbers.sum() / end - 2) < 1e-3)


def refuse(frame: pd.DataFrame) -> None:
    """Raise if a row sums up the others, judging by its label or its numbers."""
    numbers = frame.select_dtypes("number").to_numpy(dtype=float, na_value=np.nan)
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    found = {**_averages(numbers), **_totals(numbers), **_named(frame, numbers)}
    if found:
        row = min(found)
        raise ValueError(
            f"Row {row + 1:,} of {len(frame):,} looks like a row of totals or averages, not data: "
            f"{found[row]}. Delete it from the file, with any others like it, or use "
            f"data = data.drop(data.index[{row}]).reset_index(drop=True)."
        )


def _named(frame: pd.DataFrame, numbers: np.ndarray) -> dict[int, str]:
    """Rows at either end with a label such as 'Total' that no other row has."""
    found, n = {}, len(frame)
    for row in {0, *range(max(n - 3, 0), n)} if n > 3 * FEWEST else {n - 1}:
        for column, cell in enumerate(frame.iloc[row]):
            named = isinstance(cell, str) and NAME.fullmatch(cell)
            # 'Average' may be a rating, so the numbers must bear it out.
            alone = named and (frame.iloc[:, column] == cell).sum() == 1
            if named and alone and (not named[1] or _is_typical(numbers, row)):
                found[row] = f"it is labelled {cell!r}"
    return found


def _is_typical(numbers: np.ndarray, row: int) -> bool:
    others = pd.DataFrame(np.delete(numbers, row, axis=0))
    gaps = (others.agg(["mean", "median"]) - numbers[row]).abs().min() if others.size else 0
    return bool(2 * (gaps < 0.05 * others.std()).sum() >= max(np.isfinite(numbers[row]).sum(), 1))


def _totals(numbers: np.ndarray) -> dict[int, str]:
    """Rows that, in most of their columns, are the sum of the rows above or of all the others."""
    filled = np.isfinite(numbers)
    values = np.where(filled, numbers, 0)
    sizes, nonzero = np.abs(values), values != 0
    above, others = values.cumsum(axis=0) - values, values.sum(axis=0) - values
    of_above = np.isclose(values, above, rtol=1e-3, atol=0) & (nonzero.cumsum(axis=0) > FEWEST)
    of_others = np.isclose(values, others, rtol=1e-3, atol=0) & (nonzero.sum(axis=0) > FEWEST)
    # A total dwarfs its parts. Among small numbers of both signs, a match may be chance.
    largest_above = np.roll(np.maximum.accumulate(sizes), 1, axis=0)
    second_largest = np.sort(sizes, axis=0)[-2:][0]
    telling = of_above & (sizes > DWARFS * largest_above)
    telling |= of_others & (sizes > DWARFS * second_largest)
    matches = (of_above | of_others).sum(axis=1)
    # In a handful of whole numbers, one column may well add up to its outlier.
    at_an_end = np.isin(np.arange(len(values)), [0, len(values) - 1]) & (len(values) > 3 * FEWEST)
    enough = (2 * matches >= filled.sum(axis=1)) & (matches >= np.where(at_an_end, 1, 2))
    found = np.flatnonzero(enough & telling.any(axis=1))
    return dict.fromkeys(found.tolist(), "its numbers are the sums of other rows")


def _averages(numbers: np.ndarray) -> dict[int, str]:
    """The last row, if every number in it is its column's mean, give or take rounding."""
    above, last = pd.DataFrame(numbers[:-1]), numbers[-1]
    spread = above.std().to_numpy()
    # A designed experiment has a few settings of each factor, and may end at their centre.
    used = np.isfinite(last) & (above.nunique().to_numpy() > FEWEST)
    is_mean = np.abs(last - above.mean().to_numpy()) < 0.01 * spread
    if len(above) >= FEWEST and used.sum() >= 3 and is_mean[used].all():
        return {len(above): "its numbers are the means of the other rows"}
    return {}
