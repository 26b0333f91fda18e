"""Where data enter: a DataFrame's columns as plain arrays, checked once and read by position.

Only facts about the columns in use are refused here. Suspicions belong to `check_table`.
"""

import difflib
import re
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from islcv.core.messages import listed, rows
from islcv.core.tables import columns
from islcv.core.tables.columns import is_numeric, is_text

Rows = np.ndarray | slice  # positions
ALL = slice(None)
NAMELESS = re.compile(r"Unnamed: \d+")
# From pandas 3 a shallow copy is safe from later edits of the user's table. Before, it sees them.
SHALLOW_COPIES_SEE_EDITS = int(pd.__version__.partition(".")[0]) < 3


class Labels(NamedTuple):
    """A column of categories: each row's position in ``levels``."""

    codes: np.ndarray
    levels: np.ndarray

    @classmethod
    def of(cls, values: Any) -> "Labels":
        """Encode a sequence with no missing value: in a Categorical's own order, or else sorted."""
        is_categorical = isinstance(getattr(values, "dtype", None), pd.CategoricalDtype)
        codes, found = pd.factorize(values, sort=is_categorical)
        labels = cls(codes, np.asarray(found))
        return labels if is_categorical else labels.sorted()

    def sorted(self) -> "Labels":
        """The same labels with sorted levels, as scikit-learn numbers them."""
        order, levels = pd.factorize(self.levels, sort=True)
        return Labels(order[self.codes], levels)

    def at(self, rows: Rows) -> "Labels":
        """Some of the rows, with all the levels."""
        return Labels(self.codes[rows], self.levels)

    def led_by(self, first: tuple[str, ...]) -> "Labels":
        """The same labels with some levels moved to the front."""
        if not first:
            return self
        places = [(*first, text).index(text) for text in map(spelt, self.levels)]
        order = np.argsort(places, kind="stable")
        return Labels(np.argsort(order)[self.codes], self.levels[order])


def spelt(level: Any) -> str:
    """A level as R writes it, in which 2, 2.0 and '2' are the same."""
    return str(level).removesuffix(".0") if isinstance(level, float) else str(level)


Values = np.ndarray | Labels


class Table:
    """The user's DataFrame as it was at the call. It is never changed, nor its index used.

    Rows to be predicted are read ``like`` the table that the model was fitted on.
    """

    def __init__(self, data: pd.DataFrame, *, like: "Table | None" = None) -> None:
        _require_frame(data)
        self.frame = data.copy(deep=SHALLOW_COPIES_SEE_EDITS)
        self.n, self.like = len(data), like
        self.names = [str(name) for name in data.columns.tolist()]
        self.set_aside: dict[str, str] = {}  # columns that are for the splits: "groups" or "time"
        self._positions = {name: position for position, name in enumerate(self.names)}
        # A formula's expressions, by their text and whether they are read as labels.
        self.computed: dict[tuple[str, bool], Values] = {}
        self._series: dict[str, pd.Series] = {}
        self._values: dict[str, Values] = {}
        self._labels: dict[str, Labels] = {}
        self._predictors: dict[tuple[str, ...], pd.DataFrame] = {}
        self._numbers: dict[tuple[str, ...], np.ndarray | None] = {}

    def take(self, rows: Rows) -> "Table":
        """Some of the rows, as a table of their own."""
        return Table(self.frame.iloc[rows], like=self)

    def series(self, name: Hashable) -> pd.Series:
        """One column, unchecked."""
        if not np.isscalar(name) and not isinstance(name, tuple):
            raise ValueError(f"Give a column's name, such as 'year', not a {type(name).__name__}.")
        name = str(name)
        if name not in self._series:
            column = self.frame[self.frame.columns[self._position(name)]]
            if self.like is not None and name in self.like.names:
                column = columns.read_like(column, self.like.series(name))
            self._series[name] = column
        return self._series[name]

    def values(self, name: Hashable, *, as_labels: bool = False) -> Values:
        """One complete column: floats if it holds numbers or booleans, and otherwise labels.

        ``as_labels`` is the user's word that the column holds labels, whatever they look like.
        """
        if as_labels:
            return self.labels(name)
        if str(name) not in self._values:
            self._values[str(name)] = self._read(name)
        return self._values[str(name)]

    def labels(self, name: Hashable) -> Labels:
        """One complete column as categories, whatever it holds."""
        column = self.series(name)
        if str(name) not in self._labels:
            self.require_complete(column, column.isna().to_numpy())
            self._labels[str(name)] = Labels.of(column)
        return self._labels[str(name)]

    def count(self, name: Hashable | None) -> int:
        """The number of different values in a column, or with none named, the number of rows."""
        return self.n if name is None else len(self.labels(name).levels)

    def predictors(self, names: tuple[str, ...]) -> pd.DataFrame:
        """Some columns in the types that pd.read_csv gives. Gaps stay, to be imputed."""
        if names not in self._predictors:
            self._predictors[names] = self._gather(names)
        return self._predictors[names]

    def numbers(self, names: tuple[str, ...]) -> np.ndarray | None:
        """The same as an array of floats, if all of them are numbers."""
        if names not in self._numbers:
            array = None
            if _has_only_numbers(self.frame) and not self._were_labels(names):
                array = self.frame.to_numpy(float)[:, list(map(self._position, names))]
            elif _has_only_numbers(frame := self.predictors(names)):
                array = frame.to_numpy(float)
            self._numbers[names] = None if array is None else np.ascontiguousarray(array)
        return self._numbers[names]

    def others(self, used: Iterable[str]) -> list[str]:
        """The names of all columns but ``used``: what "every other column" stands for."""
        used = {*used, *self.set_aside}
        return [name for name in self.names if name not in used]

    def require_complete(self, column: pd.Series, missing: np.ndarray) -> None:
        """Refuse missing values: dropping rows silently would score models on different rows."""
        if not missing.any():
            return
        name = column.name
        if column.isna().any():
            fix = f"Drop them with data.dropna(subset=[{name!r}]), or impute inside a pipeline."
            if is_text(column.dropna()):
                fix += " If 'NA' or 'None' is a label, give pd.read_csv keep_default_na=False."
        else:
            fix = f"Keep the others with data[~data[{name!r}].isin([np.inf, -np.inf])]."
        raise ValueError(f"Column {name!r} is missing or infinite in {rows(missing.sum())}. {fix}")

    def _position(self, name: str) -> int:
        if name not in self._positions:
            raise ValueError(f"The data have no column {name!r}. {self._why_absent(name)}")
        if len(self._positions) < len(self.names) and self.names.count(name) > 1:
            raise ValueError(f"Several columns are called {name!r}. Rename all but one.")
        return self._positions[name]

    def _were_labels(self, names: tuple[str, ...]) -> bool:
        return self.like is not None and self.like.numbers(names) is None

    def _gather(self, names: tuple[str, ...]) -> pd.DataFrame:
        frame = self.frame.take(list(map(self._position, names)), axis=1)
        frame.index, frame.columns = pd.RangeIndex(self.n), pd.Index(names)
        may_be_labels = self._were_labels(names)
        for name, dtype in frame.dtypes.items():
            if may_be_labels or not isinstance(dtype, np.dtype) or dtype.kind == "O":
                self._refuse_numbers_as_text(self.series(name))
                frame[name] = columns.plain(self.series(name).reset_index(drop=True))
        return frame

    def _read(self, name: Hashable) -> Values:
        column = self.series(name)
        if is_numeric(column):
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
            self.require_complete(column, ~np.isfinite(numbers))
            return numbers
        labels = self.labels(name)
        if not is_text(column) and not isinstance(column.dtype, pd.CategoricalDtype):
            raise ValueError(
                f"Column {name!r} holds {column.dtype} values, not numbers or labels. Turn it "
                f"into numbers: for dates, (data[{name!r}] - data[{name!r}].min()).dt.days. If "
                f"the values are labels, write C({name})."
            )
        self._refuse_numbers_as_text(column)
        return labels

    def _refuse_numbers_as_text(self, column: pd.Series) -> None:
        """Each value would become a category. The training rows have settled it for new ones."""
        if self.like is None and (shown := columns.numbers_as_text(column)):
            name = column.name
            raise ValueError(
                f"Column {name!r} looks like numbers but is text: it holds {shown}. "
                f"islcv.check_table(data, numbers=[{name!r}]) reads it, or says how. If the "
                f"values are labels, use data.astype({{{name!r}: 'category'}})."
            )

    def _why_absent(self, name: str) -> str:
        if not self.names:
            return "A splitter that names a column must be given the DataFrame, not an array."
        if name in self.frame.index.names:
            return "It is the index. Make it a column again with data.reset_index()."
        folded = {known.strip().casefold(): known for known in self.names}
        for near in difflib.get_close_matches(name.casefold(), folded, n=1):
            return f"Did you mean {folded[near]!r}?"
        return (
            f"The columns are {listed(self.names, 12)}. If the file has others, "
            f"islcv.check_table(data, labels=[{name!r}]) says how to read it."
        )


def refuse_nameless(predictors: Iterable[str]) -> None:
    """Refuse what pandas calls 'Unnamed: 0' as one of "all the other columns"."""
    for name in sorted(filter(NAMELESS.fullmatch, predictors)):
        raise ValueError(
            f"Column {name!r} had no name in the file, as saved row numbers have none. Remove it "
            f"with data.drop(columns={name!r}), or give it a name if it is a predictor."
        )


def _has_only_numbers(frame: pd.DataFrame) -> bool:
    kinds = set(frame.dtypes.to_numpy())
    return all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in kinds)


def _require_frame(data: Any) -> None:
    if isinstance(data, pd.DataFrame):
        if len(data) == 0:
            raise ValueError("The data have no rows. Check the file or filter that made them.")
        return
    kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
    if isinstance(data, pd.Series):
        fix = "Double the brackets: data[['x']] keeps a column as a table, data.iloc[[0]] a row."
    elif hasattr(data, "to_pandas"):
        fix = "Convert it with data.to_pandas()."
    else:
        fix = (
            "For arrays X and y, pass pd.DataFrame(X).assign(y=y) and target='y'. "
            "For a file, pass pd.read_csv(path)."
        )
    raise ValueError(
        f"The data must be a pandas DataFrame, not a {kind.removeprefix('builtins.')}. {fix}"
    )
