"""Where data enter: a DataFrame's columns as plain arrays, checked once and read by position."""

import copy
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from islcv.core.messages import rows
from islcv.core.tables import misread, summary_rows

Rows = np.ndarray | slice  # positions
ALL = slice(None)
NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


class Labels(NamedTuple):
    """A column of categories: each row's position in the sorted ``levels``."""

    codes: np.ndarray
    levels: np.ndarray

    @classmethod
    def of(cls, values: Any) -> "Labels":
        """Encode any sequence that has no missing value."""
        codes, found = pd.factorize(values)
        order, levels = pd.factorize(np.asarray(found), sort=True)
        return cls(order[codes], levels)


class Table:
    """The user's DataFrame, which is never changed and whose index is never used."""

    def __init__(self, data: pd.DataFrame, *, to_predict: bool = False) -> None:
        if isinstance(data, pd.Series):
            raise ValueError(
                "The data must be a pandas DataFrame, not a Series. Double the brackets: "
                "data[['x']] keeps one column as a table, and data.iloc[[0]] one row."
            )
        if not isinstance(data, pd.DataFrame):
            raise ValueError(
                f"The data must be a pandas DataFrame, not {type(data).__name__}. "
                "Build one with pd.DataFrame(X).assign(y=y), or read one with pd.read_csv."
            )
        if len(data) == 0:
            raise ValueError(
                "The data have no rows. Check the file, or the filter, that made them."
            )
        self.frame = data.copy(deep=False)
        self.n, self.to_predict = len(data), to_predict
        self.names = [str(name) for name in data.columns.tolist()]
        self.cache: dict[Hashable, Any] = {}

    def take(self, rows: Rows) -> "Table":
        """Some of the rows, as a table of their own."""
        part = copy.copy(self)
        part.frame, part.cache = self.frame.iloc[rows], {}
        part.n = len(part.frame)
        return part

    def series(self, name: Hashable) -> pd.Series:
        """One column, unchecked."""
        if not np.isscalar(name) and not isinstance(name, tuple):
            raise ValueError(f"Give a column's name, such as 'year', not a {type(name).__name__}.")
        name = str(name)
        if name not in self.cache:
            if name not in self.names:
                advice = misread.why_absent(name, self.frame)
                raise ValueError(f"The data have no column {name!r}. {advice}")
            if self.names.count(name) > 1:
                raise ValueError(f"Several columns are called {name!r}. Rename all but one.")
            self.cache[name] = self.frame[self.frame.columns[self.names.index(name)]]
        return self.cache[name]

    def values(self, name: Hashable, *, as_labels: bool = False) -> np.ndarray | Labels:
        """One complete column: floats if it holds numbers or booleans, and otherwise labels.

        ``as_labels`` is the user's word that text which looks like numbers is meant as labels.
        """
        key = (str(name), as_labels)
        if key not in self.cache:
            self.cache[key] = self._read(self.series(name), as_labels)
        return self.cache[key]

    def labels(self, name: Hashable) -> Labels:
        """One complete column as categories, whatever it holds."""
        column = self.series(name)
        self.require_complete(column, column.isna().to_numpy())
        labels = Labels.of(column)
        if summary_rows.NAME.fullmatch(str(labels.levels[labels.codes[-1]])):
            self.refuse_summary_rows()
        if is_text(column):
            misread.refuse_spelling_variants(column, labels.levels)
        return labels

    def others(self, used: Iterable[str]) -> list[str]:
        """The names of all columns but ``used``: what "every other column" stands for."""
        used = set(used)
        return [name for name in self.names if name not in used]

    def refuse_summary_rows(self) -> None:
        """A row of totals would spoil a fit. Among rows to be predicted it harms no other."""
        if not self.to_predict:
            summary_rows.refuse(self.frame)

    def require_complete(self, column: pd.Series, missing: np.ndarray) -> None:
        """Refuse missing values: dropping rows silently would score models on different rows."""
        if not missing.any():
            return
        name, empty = column.name, int(self.frame.isna().all(axis=1).sum())
        if empty:
            fix = f"The data have {rows(empty)} with nothing in them: use data.dropna(how='all')."
        elif column.isna().any():
            fix = f"Drop them with data.dropna(subset=[{name!r}]), or impute inside a pipeline."
            if is_text(column.dropna()):
                fix += " If 'NA' or 'None' is a label, give pd.read_csv keep_default_na=False."
        else:
            fix = f"Keep the others with data[np.isfinite(data[{name!r}])]."
        raise ValueError(f"Column {name!r} is missing or infinite in {rows(missing.sum())}. {fix}")

    def _read(self, column: pd.Series, as_labels: bool) -> np.ndarray | Labels:
        if is_numeric(column) and not as_labels:
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
            self.require_complete(column, ~np.isfinite(numbers))
            if summary_rows.has_its_total_at_an_end(numbers):
                self.refuse_summary_rows()
            return numbers
        self.require_complete(column, column.isna().to_numpy())
        labels = Labels.of(column)
        if not as_labels and not isinstance(column.dtype, pd.CategoricalDtype):
            refuse_dates(column)
            misread.refuse_numbers_as_text(column, labels.levels)
        if is_text(column):
            misread.refuse_spelling_variants(column, labels.levels)
        return labels


def is_numeric(column: pd.Series) -> bool:
    """Whether a column holds numbers or booleans, in any of pandas' containers."""
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in NUMERIC
    return column.dtype.kind in "biuf" or pd.api.types.is_numeric_dtype(column)


def is_boolean(column: pd.Series) -> bool:
    """Whether a column holds True and False."""
    return (column.infer_objects() if column.dtype == object else column).dtype.kind == "b"


def is_text(column: pd.Series) -> bool:
    """Whether a column holds text that the user has not declared to be categories."""
    return pd.api.types.infer_dtype(column) in {"string", "mixed", "mixed-integer"}


def refuse_dates(column: pd.Series) -> None:
    """Dates are neither numbers nor a handful of labels."""
    if not is_text(column):
        raise ValueError(
            f"Column {column.name!r} holds {column.dtype} values, not numbers or labels. Turn it "
            "into numbers (for dates, days since the first, say) or call .astype('category') on it."
        )
