"""Signs in a column of text: unread numbers and dates, and labels spelt in two ways."""

import unicodedata
from typing import Any

import pandas as pd

from islcv.core.messages import listed, rows

# Digits in groups of three, as 3.504 or 1,200,000 or 950 are, for a given mark between the groups.
GROUPED = r"[-+]?(0|[1-9]\d{{0,2}}([{}]\d{{3}})*)"
PLAINLY = (
    "Write every number in the same plain way, as -1234.5, and remove any units. "
    "If these are dates, move the column to dates=."
)


def trimmed(column: pd.Series) -> pd.Series:
    """Text without the spaces around it. A cell with nothing else is a missing value."""
    changed = {
        cell: cell.strip() or None
        for cell in column.unique()
        if isinstance(cell, str) and (cell != cell.strip() or not cell)
    }
    return column.mask(column.isin(changed), column.map(changed)) if changed else column


def as_numbers(column: pd.Series) -> pd.Series:
    """Read text that is plain numbers. Otherwise say what kept pandas from it, and what to type."""
    counts = column.dropna().astype(str).value_counts(sort=False).sort_index()
    has_digit = counts.index.str.contains(r"\d") & ~counts.index.str.startswith("#")  # #DIV/0!
    if has_digit.all():
        fault = _odd_spelling(counts.index.to_series())
    elif has_digit.any():
        fault = _stray_words(column, counts[~has_digit])
    else:
        fault = f"it holds {listed(counts.index)}. If those are categories, move it to labels=."
    if fault:
        raise ValueError(f"Column {column.name!r} should be numbers but is text: {fault}")
    return pd.to_numeric(column.astype(object))


def _stray_words(column: pd.Series, words: pd.Series) -> str:
    """``words`` counts the rows that hold each."""
    if str(column.name) in words.index:
        fix = (
            "That is the header again, as when files are joined: delete the repeats from the file."
        )
    else:
        fix = (
            f"If that marks a missing value, give pd.read_csv na_values={words.index.tolist()[:10]}"
            ", with any marks that you already give it."
        )
        if str(column.iloc[0]) in words.index and words.sum() == 1:
            fix += " If it is a line of units under the header, use skiprows=[1]."
        if str(column.iloc[-1]) in words.index and words.sum() <= 3:
            fix += " If it is a note under the table, delete that line."
    return f"it holds {listed(words.index)} in {rows(words.sum())}. {fix}"


def _odd_spelling(values: pd.Series) -> str:
    """Name the options that fit every value: another would read other numbers."""
    fixes = []
    for group, point in [(",", "."), (".", ","), (" ", "."), (" ", ","), ("'", ".")]:
        fits = values.str.fullmatch(GROUPED.format(group) + rf"([{point}]\d+)?")
        if fits.all() and values.str.contains(group, regex=False).any():
            decimal = ", decimal=','" if values.str.contains(",").any() and point == "," else ""
            fixes.append(f"If {group!r} separates thousands, use thousands={group!r}{decimal}.")
            break
    if values.str.fullmatch(r"[-+]?\d*(,\d+)?").all() and values.str.contains(",").any():
        fixes.append("If ',' is a decimal comma, use decimal=','.")
    odd = values[pd.to_numeric(values, errors="coerce").isna()]
    if odd.empty and not fixes:
        return ""
    fix = f"Tell pd.read_csv what that means. {' '.join(fixes)}" if fixes else PLAINLY
    return f"it holds values such as {listed(odd if len(odd) else values)}. {fix}"


def as_dates(column: pd.Series, form: str) -> pd.Series:
    """Read every date in one stated format: 01/02/2024 cannot say which part is the month."""
    if column.dtype.kind == "M":
        return column
    texts = column.convert_dtypes().astype("string")  # A year with gaps was read as 1999.0.
    dates = pd.to_datetime(texts, format=form, errors="coerce")
    unread = texts[dates.isna() & texts.notna()]
    if len(unread):
        raise ValueError(
            f"Column {column.name!r} holds {listed(unread.unique())} in {rows(len(unread))}, which "
            f"the format {form!r} does not fit. In dates=, use '%d.%m.%Y' for 31.05.2022, "
            "'%m/%d/%y' for 05/31/22, or '%Y-%m-%d %H:%M' for 2022-05-31 14:30. If the file writes "
            f"them otherwise than shown here, give pd.read_csv dtype={{{column.name!r}: str}}."
        )
    return dates


def refuse_spelling_variants(column: pd.Series) -> None:
    """'USA' and 'usa' would count as two categories. So do the genotypes AA and Aa, rightly."""
    name, seen = column.name, dict[str, Any]()
    for label in column.value_counts().index:
        words = unicodedata.normalize("NFKC", str(label)).casefold().split()
        usual = seen.setdefault(" ".join(words).removesuffix("."), label)
        if usual != label:
            raise ValueError(
                f"Column {name!r} has the labels {usual!r} and {label!r}, which differ only in "
                f"how they were typed. If they mean different things, add {name!r} to trusted=. "
                f"If not, use data[{name!r}] = data[{name!r}].replace({label!r}, {usual!r})."
            )
