"""Splits once they are drawn: row positions, stored so that n folds do not take n arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

Pair = tuple[np.ndarray, np.ndarray]


class Split(Pair):
    """A pair that remembers its groups or times, so that a list of them is as good as `Splits`."""

    about: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Splits:
    """A sequence of ``(train, test)`` row positions, in repeats of equally many splits."""

    n: int
    held_out: np.ndarray  # every split's test rows, end to end
    bounds: np.ndarray  # where each split starts in held_out, then where the last one ends
    repeats: int = 1
    trains: Sequence[np.ndarray | None] | None = None  # None: all other rows, in order
    trains_on_the_rest: bool = True
    groups: str | None = None  # the column whose groups were kept whole
    group_codes: np.ndarray | None = None  # each row's group, since a table may lack that column
    time: str | None = None  # the column by which training rows precede test rows

    @classmethod
    def of_folds(cls, folds: np.ndarray, **about: Any) -> "Splits":
        """From each row's fold number, as an array of shape (repeats, rows)."""
        repeats, n = folds.shape
        sizes = np.concatenate([np.bincount(labels) for labels in folds])
        rows = np.argsort(folds, axis=1, kind="stable").ravel()
        return cls(n, rows, np.append(0, np.cumsum(sizes[sizes > 0])), repeats, **about)

    @classmethod
    def of_tests(cls, n: int, tests: Sequence[np.ndarray], **about: Any) -> "Splits":
        """From each split's held-out rows."""
        return cls(n, np.concatenate(tests), np.cumsum([0, *map(len, tests)]), **about)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, split: int) -> Pair:
        split = range(len(self))[split]
        test = self.held_out[self.span(split)]
        train = None if self.trains is None else self.trains[split]
        train = np.delete(np.arange(self.n), test) if train is None else train
        pair = Split((train.astype(np.intp, copy=False), test))
        pair.about = {"groups": self.groups, "group_codes": self.group_codes, "time": self.time}
        return pair

    def __iter__(self) -> Iterator[Pair]:
        return (self[split] for split in range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self):,} splits of {self.n:,} rows>"

    def __dir__(self) -> list[str]:
        return ["folds", "repeats", "sizes"]  # The rest is how they are stored.

    def span(self, split: int) -> slice:
        """Where one split's test rows lie in ``held_out``."""
        return slice(self.bounds[split], self.bounds[split + 1])

    def of_rows(self, values: np.ndarray) -> np.ndarray:
        """From a column for each row of the table, one for each entry of ``held_out``."""
        in_order = np.array_equal(self.held_out, np.arange(self.n))
        return values if in_order else values[:, self.held_out]

    @property
    def folds(self) -> int:
        """The number of splits in a repeat."""
        return len(self) // self.repeats

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of test rows in each split."""
        return np.diff(self.bounds)

    @cached_property
    def owners(self) -> np.ndarray:
        """The split to which each entry of ``held_out`` belongs."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def training_sizes(self) -> np.ndarray:
        """The number of training rows in each split."""
        if self.trains_on_the_rest:
            return self.n - self.sizes
        return np.array([len(train) for train, _ in self])

    def labels_lacking(self, codes: np.ndarray, count: int) -> np.ndarray:
        """How many of ``count`` labels each training set lacks."""
        if not self.trains_on_the_rest:
            return count - np.array([np.count_nonzero(np.bincount(codes[t])) for t, _ in self])
        total = np.bincount(codes, minlength=count)
        rare = total <= self.sizes.max()  # One test set could hold all of them.
        if not rare.any():
            return np.zeros(len(self), dtype=int)
        tested = codes[self.held_out]
        at_risk = rare[tested]
        cells, held = np.unique(self.owners[at_risk] * count + tested[at_risk], return_counts=True)
        split, label = np.divmod(cells, count)
        return np.bincount(split[held == total[label]], minlength=len(self)) + np.sum(total == 0)
