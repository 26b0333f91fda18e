"""Find work that is nearly the same, as something for a person to look at.

Work is compared as sets of short runs of tokens. Code loses its comments, its layout and the names
that the student chose, since those are what a copier changes.
"""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from islcv.grading.reporting.records import Record
from islcv.grading.source import syntax
from islcv.grading.source.homework import Homework

ALIKE = 0.8
_RUN = {True: 8, False: 4}  # tokens of code, or words
_FEWEST_RUNS = 25  # anything shorter is alike by chance
_TOKEN = re.compile(r"\.?\w+|\S")


@dataclass(frozen=True)
class Likeness:
    """Students who are this much alike in their `work`: a written question, or "" for code."""

    work: str
    students: list[str]
    share: float


def near_identical(records: Iterable[Record], homework: Homework) -> list[Likeness]:
    parts = [part for assignment in homework.notebooks.values() for part in assignment.parts]
    vocabulary = {*keyword.kwlist, *dir(builtins)}
    vocabulary |= {name for part in parts if part.cell.is_code for name in _imported(part.released)}
    given = {run for p in parts for run in _runs(p.released, p.cell.is_code, vocabulary)}
    works: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for record in records:
        for cell in record.result.cells:
            if cell.is_code or cell.question:
                work = "" if cell.is_code else cell.question
                works[work][record.student] |= _runs(cell.source, cell.is_code, vocabulary) - given
    found = [group for work, runs in works.items() for group in _groups(work, runs)]
    return sorted(found, key=lambda each: (-each.share, each.students, each.work))


def _imported(code: str) -> list[str]:
    return [name for node in syntax.nodes(code) for name in syntax.imported_names(node)]


def _runs(text: str, is_code: bool, vocabulary: set[str]) -> set[int]:
    if is_code:
        tokens = _TOKEN.findall("\n".join(syntax.statements(text)) or text)
        tokens = [
            "_" if each.isidentifier() and each not in vocabulary else each for each in tokens
        ]
    else:
        tokens = re.findall(r"\w+", text.casefold())
    length = _RUN[is_code]
    return {hash(tuple(tokens[n : n + length])) for n in range(len(tokens) - length + 1)}


def _groups(work: str, runs: dict[str, set[int]]) -> Iterator[Likeness]:
    # What most of a class writes is the natural answer.
    counts = Counter(run for each in runs.values() for run in each)
    telling = [run for run, count in counts.items() if count <= max(5, len(runs) / 2)]
    columns = {run: number for number, run in enumerate(telling)}
    own = {name: [columns[run] for run in each if run in columns] for name, each in runs.items()}
    students = sorted(name for name, each in own.items() if len(each) >= _FEWEST_RUNS)
    if len(students) < 2:
        return
    sizes = np.array([len(own[name]) for name in students])
    places = np.repeat(np.arange(len(students)), sizes), np.concatenate([own[n] for n in students])
    holds = sparse.csr_array((np.ones(sizes.sum(), np.float32), places))
    shares = 2 * (holds @ holds.T).toarray() / np.add.outer(sizes, sizes)
    np.fill_diagonal(shares, 0)
    _, labels = connected_components(shares >= ALIKE, directed=False)
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = np.flatnonzero(labels == label)
        share = float(shares[members].max(axis=1).min())
        yield Likeness(work, [students[member] for member in members], share)
