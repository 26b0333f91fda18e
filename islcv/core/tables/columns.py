"""What one column holds, in any of pandas' containers."""

import re

import numpy as np
import pandas as pd

from islcv.core.messages import listed, rows

NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
# One number, with any signs and separators but no words: 12  -1,5  $3,504  1 200  12%  1e3
NUMBER = re.compile(r"[^\w<>]*\d[\d.,'’\s]*(?:[eE][-+]?\d+)?[^\w+]*")
AMOUNT = re.compile(rf"(?:[A-Z]{{3}} )?{NUMBER.pattern}(?:[^\W\d]\D{{0,9}}[23]?)?")  # USD 5  70 kg
FEW_AMOUNTS = 10  # So few make good labels: doses of 5 mg and 10 mg, or 1st and 2nd.
TEXT = pd.Series(["text"]).dtype  # object before pandas 3


def is_numeric(column: pd.Series) -> bool:
    """Whether a column holds numbers or booleans."""
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in NUMERIC
    return column.dtype.kind in "biuf" or pd.api.types.is_numeric_dtype(column)


def is_boolean(column: pd.Series) -> bool:
    """Whether a column holds True and False."""
    return (column.infer_objects() if column.dtype == object else column).dtype.kind == "b"


def is_text(column: pd.Series) -> bool:
    """Whether a column holds text that the user has not declared to be categories."""
    return pd.api.types.infer_dtype(column) in {"string", "mixed", "mixed-integer"}


def numbers_as_text(column: pd.Series) -> str:
    """If most of a column's distinct texts are numbers, those to show in a message; else ''."""
    if not is_text(column):
        return ""
    counts = column.dropna().astype(str).value_counts(sort=False).sort_index()
    number = AMOUNT if len(counts) > FEW_AMOUNTS else NUMBER
    words = counts[[not number.fullmatch(text) for text in counts.index]]
    if 2 * len(words) > len(counts):
        return ""
    return f"{listed(words.index)} in {rows(words.sum())}" if len(words) else listed(counts.index)


def plain(column: pd.Series) -> pd.Series:
    """The column in a type that pd.read_csv gives, and so one that any estimator can take."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return column
    if is_numeric(column):
        if column.dtype.kind in "biu" and not column.hasnans:
            return column.astype(bool if is_boolean(column) else int)
        return pd.Series(column.to_numpy(dtype=float, na_value=np.nan), column.index)
    if is_text(column):
        text = column.dtype if column.dtype == object else TEXT
        if pd.api.types.is_object_dtype(text) and not column.hasnans:
            return column  # A pipeline may select it by its type, and "string" is not object.
        return column.astype(object).where(column.notna(), np.nan).astype(text)
    return column


def read_like(column: pd.Series, training: pd.Series) -> pd.Series:
    """A column of new rows, holding numbers or labels as it did in training.

    pandas reads 1, 2 and 3+ as text. From a file that has only 1 and 2, it reads numbers.
    """
    if is_numeric(training) and not is_numeric(column):
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
        if len(words := column[numbers.isna() & column.notna()].unique()):
            raise ValueError(
                f"Column {column.name!r} held numbers in training, and holds {listed(words)} here. "
                f"islcv.check_table(data, numbers=[{column.name!r}]) says how to read it."
            )
        return numbers
    is_categorical = isinstance(training.dtype, pd.CategoricalDtype)
    known = pd.Series(training.cat.categories) if is_categorical else training
    if not (is_text(known) and is_numeric(column)):
        return column
    labels = pd.Series(known.dropna().unique(), dtype=object)
    numbers = pd.to_numeric(labels, errors="coerce")
    unambiguous = ~numbers.duplicated(keep=False)
    spelling = dict(zip(numbers[unambiguous], labels[unambiguous], strict=True))
    spelt = column.map(lambda value: spelling.get(value, str(value)), na_action="ignore")
    text = "string" if column.isna().all() else object  # Gaps alone would pass for numbers.
    return spelt.astype("category" if is_categorical else text)
