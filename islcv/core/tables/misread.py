"""Signs that a file was misread or mistyped, and what to tell the person who read it."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.messages import listed, rows

MONEY = (
    r"(?:[A-Z]{0,2}[$¢£¥฿₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|HKD|SGD|KRW|BRL|MXN|ZAR"
    r"|SEK|NOK|DKK|PLN|CZK|HUF|RUB|TRY|(?:[Kk]r|Rs|Rp)\.?|zł|Kč)"
)
# What people type for a number: 12  1,5  3,504  1 200  1'200  USD 5  12%  1e3  ~5  '12  ="12"  5.-
NUMBER = re.compile(
    rf"""\s*(?:=?["'])?(?:[-+−(~≈]\s*)?(?:{MONEY}\s*[-−]?)?[.,]?\d[\d.,'’\s]*"""
    rf"""(?:[eE][-+]?\d+\s*)?(?:(?:{MONEY}|[-%‰)"']|°\s?[CF]?)\s*)?"""
)
# Digits in groups of three, as 3.504 or 1,200,000 or 950 are, for a given mark between the groups.
GROUPED = r"[-+]?(0|[1-9]\d{{0,2}}([{}]\d{{3}})*)"
HEADLESS = re.compile(r"Unnamed: \d+")
MEASURED = re.compile(r"\s*[-+]?\d[\d.,]*\s*([^\W\d]\D{0,9}[23]?)")  # 70 kg
FEW_AMOUNTS = 10  # So few may well be labels: doses of 5 mg and 10 mg, or 1st and 2nd.
PLAINLY = "Write every number in the same plain way, as -1234.5, and remove any units."


def why_absent(name: str, frame: pd.DataFrame) -> str:
    """Say why a column may be absent: a file that was misread, or a slip in its name."""
    names = [str(header) for header in frame.columns]
    if not names:
        return "A splitter that names a column must be given the DataFrame, not an array."
    for separator in (";", "\t", ",", "|"):
        joined = (header.split(separator) for header in names if separator in header)
        if any(name in map(str.strip, parts) for parts in joined):
            return (
                f"It is part of a longer name, joined by {separator!r}: if that separates the "
                f"file's columns, read it with pd.read_csv(path, sep={separator!r})."
            )
    if name in frame.index.names:
        return "It is the index. Make it a column again with data.reset_index()."
    top = frame.head(20).to_csv(header=False)
    if name in map(str.strip, re.split(r'[,;|\t\n"]', top)):
        return (
            "That name appears among the first rows, so the file probably has a title above "
            "its header. Skip those lines with pd.read_csv(path, skiprows=...). "
            f"If you meant a label in a formula, put it in quotes: {name!r}."
        )
    if len(names) == 1 and name in names[0].split():
        return r"If spaces separate the file's columns, use pd.read_csv(path, sep=r'\s+')."
    folded = {known.strip().casefold(): known for known in names}
    if f" {name}" in names:
        return f"Did you mean ' {name}'? To drop such spaces, use skipinitialspace=True."
    for near in difflib.get_close_matches(name.casefold(), folded, n=1):
        return f"Did you mean {folded[near]!r}?"
    if any(isinstance(header, str) and NUMBER.fullmatch(header) for header in frame.columns):
        return (
            f"The columns are {listed(names, 12)}. If those are a row of data, the file "
            "has no header: use pd.read_csv(path, names=[...])."
        )
    return f"The columns are {listed(names, 12)}."


def refuse_headless(predictors: Iterable[str]) -> None:
    """Refuse what pandas calls 'Unnamed: 0' as one of "all the other columns"."""
    for name in filter(HEADLESS.fullmatch, sorted(predictors)):
        raise ValueError(
            f"Column {name!r} had no name in the file, so it is probably saved row numbers or "
            f"an empty column, and not a predictor. Remove it with data.drop(columns={name!r})."
        )


def require_labels(name: str, levels: np.ndarray, typed: Iterable[Any]) -> None:
    """Refuse a label that was typed in a formula and is not in the column."""
    known = levels.tolist()
    for label in (label for label in typed if label not in known):
        raise ValueError(f"No row has {name} equal to {label!r}. It holds {listed(levels, 12)}.")


def look_like_numbers(levels: np.ndarray) -> bool:
    """Whether most of a column's distinct texts are numbers, or many amounts of one unit."""
    if 2 * sum(bool(NUMBER.fullmatch(str(level))) for level in levels) >= len(levels):
        return True
    units = Counter(found[1] for found in map(MEASURED.fullmatch, map(str, levels)) if found)
    return max(units.values(), default=0) > max(FEW_AMOUNTS, len(levels) / 2)


def refuse_numbers_as_text(column: pd.Series, levels: np.ndarray) -> None:
    """A column of numbers that pandas read as text would become one category for each value."""
    if look_like_numbers(levels):
        raise ValueError(
            f"Column {column.name!r} looks like numbers but is text: {why_text(column)} If the "
            f"values are labels, write C({column.name}) in a formula or call .astype('category') "
            "on the column."
        )


def why_text(column: pd.Series) -> str:
    """Say what kept pandas from reading a column as numbers, and what to type."""
    values = column.dropna().astype(str)
    stray = ~values.str.fullmatch(NUMBER.pattern).to_numpy(dtype=bool)
    if not stray.any():
        return _how_numbers_are_written(column.name, pd.Series(np.unique(values)))
    strays = np.unique(values[stray])
    if str(column.name) in strays:
        fix = "That is the header again, as when files are joined: delete the repeats."
    elif 2 * stray.sum() > len(stray) or all(re.search(r"\d.*\d", text) for text in strays):
        fix = f"{PLAINLY} If a line is a note and not data, delete it."
    else:
        fix = f"If that marks a missing value, use pd.read_csv(path, na_values={strays[0]!r})."
        if stray[0] and stray.sum() == 1:
            fix += " If it is a line of units under the header, use skiprows=[1]."
        if stray[-1] and stray.sum() <= 3:
            fix += " If it is a note under the table, delete that line."
    return f"it holds {listed(strays)} in {rows(stray.sum())}. {fix}"


def _how_numbers_are_written(name: Hashable, values: pd.Series) -> str:
    """Name the one option that fits every value: the wrong one would read other numbers."""
    bare, fixes = values.str.strip(), []
    odd = values[bare.str.contains(r"[^-+\d]")]
    for group, point in [(",", "."), (".", ","), (" ", "."), (" ", ","), ("'", ".")]:
        fits = bare.str.fullmatch(GROUPED.format(group) + rf"([{point}]\d+)?")
        if fits.all() and bare.str.contains(group, regex=False).any():
            decimal = ", decimal=','" if bare.str.contains(",").any() and point == "," else ""
            fixes.append(f"If {group!r} separates thousands, use thousands={group!r}{decimal}.")
            break
    if bare.str.fullmatch(r"[-+]?\d*(,\d+)?").all() and len(odd):
        fixes.append("If ',' is a decimal comma, use decimal=','.")
    if fixes:
        fix = f"Tell pd.read_csv what that means. {' '.join(fixes)}"
    elif pd.to_numeric(values, errors="coerce").notna().all():
        fix = f"Convert it with pd.to_numeric(data[{name!r}])."
    else:
        odd = values[pd.to_numeric(values, errors="coerce").isna()]
        fix = PLAINLY
    return f"it holds values such as {listed(odd if len(odd) else values)}. {fix}"


def refuse_spelling_variants(column: pd.Series, levels: np.ndarray) -> None:
    """'USA', 'usa' and 'USA ' would count as three categories, and a blank as one more."""
    name, seen = column.name, dict[str, Any]()
    for level in levels:
        words = unicodedata.normalize("NFKC", str(level)).casefold().split()
        folded = " ".join(words).removesuffix(".")
        if not words:
            raise ValueError(
                f"Column {name!r} is blank in {rows((column == level).sum())}. "
                "Fill in those labels or drop the rows."
            )
        if seen.setdefault(folded, level) != level:
            raise ValueError(
                f"Column {name!r} has the labels {seen[folded]!r} and {level!r}, which differ "
                "only in spaces, letter case or how they were typed. Merge them with "
                f"data[{name!r}] = data[{name!r}].str.strip().str.lower() or .replace(...), or "
                "call .astype('category') on the column if they really differ."
            )
