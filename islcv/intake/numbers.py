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
    low, high, step = others[0], others[-1], np.median(np.diff(others))
    for code in column[coded].unique():
        # On a scale of -1, 1, 2, 3 the negative value is as near as the steps lead one to expect.
        lone_negative = code < 0 < low and low - code > 2 * step
        if lone_negative or max(low - code, code - high) > max(high - low, 2 * step):
            raise ValueError(
                f"Column {column.name!r} is {code:.10g} in {rows((column == code).sum())}, and "
                f"otherwise from {low:g} to {high:g}. If that marks a missing value, use "
                f"data[{column.name!r}] = data[{column.name!r}].replace({code:.10g}, np.nan). "
                f"If it is real, add {column.name!r} to trusted=."
            )


def refuse_grouped_digits(data: pd.DataFrame, names: list[str]) -> None:
    """3.504 is a decimal in London and a whole number in Berlin. Only its owner knows which."""
    doubts = {name: value for name in names if (value := _grouped(data[name]))}
    for name, value in doubts.items():
        raise ValueError(
            f"Column {name!r} holds {value:.3f}, which may mean {value * 1000:.0f}. If the file "
            "separates thousands, tell pd.read_csv: thousands='.', decimal=',' for 1.234,5, or "
            "thousands=',' for 1,234.5. That applies to every column, so look at the others "
            f"afterwards. If these are decimals, add {list(doubts)} to trusted=."
        )


def _grouped(column: pd.Series) -> float | None:
    """A value whose point may separate thousands, if the whole column can be read that way."""
    size = column.dropna().astype(float).abs()
    broken = size[size % 1 > 0]
    three_places = np.isclose(broken, broken.round(3), rtol=1e-12, atol=0).all()
    # Round weights such as 2.500 read as 2.5, but a whole 950 among them still gives them away.
    third = broken[~np.isclose(broken, broken.round(2), rtol=1e-12, atol=0)]
    gap = size.max() > 30 * broken.max() and not size.between(broken.max(), 100, "neither").any()
    if three_places and size.max() < 1000 and broken.min() > 1 and (len(third) or gap):
        return (third if len(third) else broken).iloc[0]
    return None
