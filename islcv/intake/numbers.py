"""Signs in a column of numbers: codes for a missing value, and points between thousands."""

import numpy as np
import pandas as pd

from islcv.core.messages import rows

RUNS = [*(10**digits - 1 for digits in range(1, 8)), 99.9, 99.99, 999.9, 9999.9, 888, 8888, 7777]
MISSING_CODES = [-1, *RUNS, *(-run for run in RUNS)]


def refuse_missing_codes(column: pd.Series) -> None:
    """A code far from every other value, or a lone negative one, stands for a blank."""
    coded = np.isin(column.to_numpy(), MISSING_CODES)
    others = np.unique(column[~coded].dropna()) if coded.any() else np.empty(0)
    if len(others) < 2:
        return
    name = column.name
    low, high, step = others[0], others[-1], np.median(np.diff(others))
    for code in column[coded].unique():
        # On a scale of -1, 1, 2, 3 the negative value is as near as the steps lead one to expect.
        lone_negative = code < 0 < low and low - code > 2 * step
        if lone_negative or max(low - code, code - high) > max(high - low, 2 * step):
            raise ValueError(
                f"Column {name!r} is {code:.10g} in {rows((column == code).sum())}, and "
                f"otherwise from {low:g} to {high:g}. If that marks a missing value, use "
                f"data[{name!r}] = data[{name!r}].where(data[{name!r}] != {code:.10g}). "
                f"If it is real, add {name!r} to trusted=."
            )


def refuse_grouped_digits(amounts: pd.DataFrame, whole: pd.DataFrame) -> None:
    """3.504 is a decimal in London and a whole number in Berlin. Only its owner knows which."""
    doubts = {name: value for name in amounts if (value := _grouped(amounts[name]))}
    if doubts and any(_shows_decimals(column) for _, column in whole.items()):
        return
    for name, value in doubts.items():
        raise ValueError(
            f"Column {name!r} holds {value:.3f}, which may mean {value * 1000:.0f}. If the file "
            "separates thousands, tell pd.read_csv: thousands='.', decimal=',' for 1.234,5, or "
            "thousands=',' for 1,234.5. That applies to every column, so look at the others "
            f"afterwards. If these are decimals, add {list(doubts)} to trusted=."
        )


def _shows_decimals(column: pd.Series) -> bool:
    """Whether a column settles it for its file, with three or more places that are no thousands."""
    has_three_places = column.dtype.kind == "f" and len(_finer_than(2, _sizes(column))) > 0
    return has_three_places and not _grouped(column)


def _grouped(column: pd.Series) -> float | None:
    """A value whose point may separate thousands, if the whole column can be read that way."""
    sizes = _sizes(column)
    broken = sizes[sizes != np.floor(sizes)]
    if not len(broken) or broken.min() < 1 or sizes.max() >= 1000 or len(_finer_than(3, broken)):
        return None
    if len(third := _finer_than(2, broken)):
        return third[0]
    # Round weights such as 2.500 read as 2.5, but a whole 950 among them still gives them away.
    between = (broken.max() < sizes) & (sizes < 100)
    return broken[0] if sizes.max() > 30 * broken.max() and not between.any() else None


def _sizes(column: pd.Series) -> np.ndarray:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.abs(values[np.isfinite(values)])


def _finer_than(places: int, values: np.ndarray) -> np.ndarray:
    return values[~np.isclose(values, values.round(places), rtol=1e-12, atol=0)]
