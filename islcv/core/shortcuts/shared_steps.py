"""Run pipelines step by step, so that the steps that they share are fitted once on each split.

A step may overwrite what it is given, while others are still to see it. So each is given copies.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from islcv import parallel
from islcv.core.models.base import Output, Said
from islcv.core.models.estimators import Estimator, EstimatorFit
from islcv.core.models.full_rank import require_least_squares
from islcv.core.models.settings import ATOMS, same, varied
from islcv.core.predictions import Predictions
from islcv.core.shortcuts import neighbours, penalties
from islcv.core.shortcuts.paths import KINDS, Path


@dataclass
class Branch:
    """A step, and all that follows it: paths that end here, and further steps."""

    step: Any = None
    paths: list[Path] = field(default_factory=list)
    branches: dict[Any, list["Branch"]] = field(default_factory=dict)

    def then(self, step: Any) -> "Branch":
        """The branch for a next step, which is new unless an equal step is there already."""
        looks = tuple(v for v in getattr(step, "__dict__", {}).values() if type(v) in ATOMS)
        alike = self.branches.setdefault(repr(looks), [])
        for branch in alike:
            if same(branch.step, step):
                return branch
        alike.append(Branch(step))
        return alike[-1]


def run(paths: Sequence[Path], found: Predictions, n_jobs: int | None) -> None:
    """Record what the models on these paths say, with one task for each split."""
    roots: dict[Any, Branch] = {}  # The first step of each is the problem that reads the table.
    for path in paths:
        problem = path.problem
        branch = roots.setdefault((problem.name_blind, problem.columns), Branch(problem))
        for step in path.steps[:-1]:
            branch = branch.then(step)
        branch.paths.append(path)
    tasks = ((list(roots.values()), *split, list(found.shapes)) for split in found.splits)
    results = parallel.run(_one_split, tasks, len(found.splits), n_jobs=n_jobs)
    try:
        for split, said in enumerate(results):
            for position in said:
                found.record(position, split, said[position], trusted=True)
    except Warning:  # The user has asked for warnings to be errors.
        raise
    except Exception:  # Whatever a step raised, a refit raises it too, and explains it.
        pass


def _one_split(
    roots: list[Branch], train: np.ndarray, test: np.ndarray, outputs: Sequence[Output]
) -> dict[int, Said]:
    found: dict[int, Said] = {}
    for root in roots:
        reader: Estimator = root.step
        x, y = reader.training_set(train)
        for path, own_x, own_test in _walk(root, x, y, reader.predictors(reader.table, test)):
            found |= _along(path, train, own_x, own_test, outputs)
            for position, value in zip(path.positions, path.values, strict=True):
                if position not in found:
                    found[position] = _last_step(path, value, y, own_x, own_test, outputs)
    return found


def _walk(branch: Branch, x: Any, y: Any, test: Any) -> Iterator[tuple[Path, Any, Any]]:
    """Yield each path, with the training and held-out rows as its last step would get them."""
    from sklearn.base import clone

    for path in branch.paths:
        yield path, x, test
    for alike in branch.branches.values():
        for following in alike:
            step, own_x, own_y = clone(following.step), copy.deepcopy(x), copy.deepcopy(y)
            if hasattr(step, "fit_transform"):
                own_x = step.fit_transform(own_x, own_y)
            else:
                own_x = step.fit(own_x, own_y).transform(own_x)
            yield from _walk(following, own_x, y, step.transform(copy.deepcopy(test)))


def _along(
    path: Path, train: np.ndarray, x: Any, test: Any, outputs: Sequence[Output]
) -> dict[int, Said]:
    """What a shortcut can vouch for, of all the models on a path."""
    if len(path.values) == 1 or hasattr(x, "nnz") or np.asarray(x).dtype != float:
        return {}
    x, test, values = np.asarray(x), np.asarray(test), np.array(path.values)
    response = path.problem.response.take(train)
    if path.kind not in penalties.METHODS:
        said = neighbours.every_k(varied(path.steps[-1], {}), values, x, response, test, outputs)
        return {path.positions[place]: found for place, found in said}
    rows, held = penalties.side_by_side(x, response.values), penalties.side_by_side(test, 0)
    if len(values) < penalties.FEWEST or rows is None or held is None:
        return {}
    fold = penalties.Fold.of_rows(rows, held)
    predicted, trusted = penalties.METHODS[path.kind](fold, values * 1.0)
    return {path.positions[i]: {"prediction": predicted[i]} for i in np.flatnonzero(trusted)}


def _last_step(
    path: Path, value: Any, y: Any, x: Any, test: Any, outputs: Sequence[Output]
) -> Said:
    from sklearn.base import clone

    step = clone(path.steps[-1])
    if path.kind:
        setattr(step, KINDS[path.kind].setting, value)
    step.fit(copy.deepcopy(x), copy.deepcopy(y))
    require_least_squares(step, lambda: x, np.asarray(y))
    fit = EstimatorFit(path.problem, step)
    return {output: fit.read(copy.deepcopy(test), output) for output in outputs}
