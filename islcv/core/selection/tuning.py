"""Tuning chooses a model and refits it. Nested cross-validation assesses that whole procedure."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import losses
from islcv.core.arguments import explaining_keywords
from islcv.core.crossval import TEN_FOLDS, held_out
from islcv.core.experiment import Experiment, set_up
from islcv.core.models.base import Fit, Problem, Said
from islcv.core.models.candidates import Candidates
from islcv.core.models.fitted import FittedModel
from islcv.core.results import CrossValidation
from islcv.core.shortcuts import estimators
from islcv.core.splits import Splits, Splitter, as_splitter, holdout, kfold, rolling
from islcv.core.tables.table import ALL, Rows, Table

Rule = Literal["lowest", "one_se"]
RULES = {"lowest": "the lowest error", "one_se": "the one-standard-error rule"}


@dataclass(frozen=True, repr=False)
class Tuning:
    """The result of `tune`.

    Attributes
    ----------
    choice
        The label of the chosen candidate.
    settings : dict
        Its values of the settings that `grid` varied, or its degree from `polynomials`.
    model
        That candidate, refitted to all the rows, as `fit` returns it.
    cv : CrossValidation
        Every candidate's error. The winner's is optimistic: report `nested_cv`'s instead.
    """

    choice: Any
    settings: dict[str, Any]
    model: FittedModel
    cv: CrossValidation
    rule: Rule

    def predict(self, data: pd.DataFrame) -> np.ndarray:
        """Predict a number or a class for each row of a table."""
        return self.model.predict(data)

    def probabilities(self, data: pd.DataFrame) -> pd.DataFrame:
        """The probability of each class, one column a class, for each row of a table."""
        return self.model.probabilities(data)

    def __repr__(self) -> str:
        labels = self.cv.error.index
        choice = f"{self.choice:.4g}" if isinstance(self.choice, float) else self.choice
        listed = self.rule == "one_se" and not self.cv._one_se[1]
        rule = RULES[self.rule] + (" (the first in the order given)" if listed else "")
        return (
            f"{labels.name} {choice}: chosen from {len(labels):,} by {rule}, "
            f"and refitted to all {self.cv.splits.n:,} rows"
        )


@explaining_keywords
def tune(
    models: Any,
    data: pd.DataFrame,
    splits: Any = TEN_FOLDS,
    *,
    target: str | None = None,
    loss: str | losses.Function | None = None,
    rule: Rule = "lowest",
    n_jobs: int | None = None,
) -> Tuning:
    """Choose a model by cross-validation, and refit it to all the rows.

    Parameters
    ----------
    models : mapping from label to model
        See `grid` and `polynomials`.
    data, splits, target, loss, n_jobs
        As for `cross_validate`.
    rule : "lowest" or "one_se"
        Take the lowest error, or the simplest model within one standard error of it.

    Examples
    --------
    >>> import islcv
    >>> models = islcv.polynomials("mpg", "horsepower", degrees=range(1, 11))
    >>> tuned = tune(models, islcv.load("Auto"), rule="one_se")
    >>> tuned.settings, tuned.predict(pd.DataFrame({"horsepower": [100]})).round(1).tolist()
    ({'degree': 2}, [22.6])
    """
    _check_rule(rule)
    experiment = set_up(models, data, splits, target, loss)
    cv, position = _choose(experiment, rule, n_jobs)
    choice, winner = list(experiment.models)[position], experiment.problems[position]
    settings = dict(experiment.models.settings.get(choice, {}))
    return Tuning(choice, settings, FittedModel(estimators.fit(winner, ALL)), cv, rule)


def _check_rule(rule: Rule) -> None:
    if not isinstance(rule, str) or rule not in RULES:
        raise ValueError(f"There is no rule={rule!r}. Use 'lowest' or 'one_se'.")


def _choose(experiment: Experiment, rule: Rule, n_jobs: int | None) -> tuple[CrossValidation, int]:
    """Every candidate's error, and the position of the one that the rule picks."""
    cv = CrossValidation(experiment, held_out(experiment, n_jobs=n_jobs))
    return cv, cv._lowest if rule == "lowest" else cv._one_se[0]


class Search(Problem):
    """Tuning as a model in its own right: to fit it is to choose a candidate and fit that."""

    def __init__(self, experiment: Experiment, inner: Any, rule: Rule) -> None:
        self.table, self.response = experiment.table, experiment.response
        self.experiment, self.inner, self.rule = experiment, inner, rule

    def tune(self, train: Rows) -> tuple[int, np.ndarray, Fit]:
        """From these rows alone: the choice's position, every candidate's error, and the refit."""
        try:
            cv, position = _choose(self.experiment.within(train, self.inner), self.rule, n_jobs=1)
            fit = estimators.fit(self.experiment.problems[position], train)
        except ValueError as error:
            raise ValueError(
                f"While tuning (see inner=) on the training rows of an outer split: {error}"
            ) from error
        return position, cv.error.to_numpy(), fit

    def fit(self, train: Rows) -> Fit:
        return self.tune(train)[2]

    def assess(self, train: Rows, test: Rows) -> tuple[int, np.ndarray, Said]:
        """As `tune`, with what the choice says of the held-out rows in place of its fit."""
        position, errors, fit = self.tune(train)
        return position, errors, fit.say(self.table, test, self.experiment.outputs)


class NestedCrossValidation(CrossValidation):
    """The result of `nested_cv`: a `CrossValidation` of one model, labelled "tuned".

    Attributes
    ----------
    choices : Series
        The label that each outer split chose.
    inner_errors : DataFrame
        What it chose from: one row an outer split, one column a candidate.
    """

    def __init__(self, search: Search, found: Iterable[tuple[int, np.ndarray, Said]]) -> None:
        experiment, (positions, errors, said) = search.experiment, zip(*found, strict=True)
        whole = replace(experiment, models=Candidates({"tuned": search}), problems=[search])
        super().__init__(whole, {o: np.concatenate([s[o] for s in said])[None] for o in said[0]})
        index, labels = pd.RangeIndex(len(positions), name="split"), list(experiment.models)
        self.choices = pd.Series([labels[p] for p in positions], index, name=experiment.models.axis)
        self.inner_errors = pd.DataFrame(np.array(errors), index, experiment.labels)
        self._chosen = [experiment.problems[position] for position in positions]

    def _has_probabilities(self) -> np.ndarray:
        return np.repeat([problem.has_probabilities for problem in self._chosen], self.splits.sizes)

    def _summary(self) -> pd.DataFrame:
        counts = self.choices.value_counts()
        shown = [
            f"{f'{label:.4g}' if isinstance(label, float) else label} (×{count})"
            for label, count in counts.head(3).items()
        ]
        chosen = ", ".join(shown) + (", ..." if len(counts) > 3 else "")
        return super()._summary().assign(**{f"{self.choices.name} chosen": chosen})


@explaining_keywords
def nested_cv(
    models: Any,
    data: pd.DataFrame,
    splits: Any = TEN_FOLDS,
    *,
    inner: Any = None,
    target: str | None = None,
    loss: str | losses.Function | None = None,
    rule: Rule = "lowest",
    n_jobs: int | None = None,
) -> NestedCrossValidation:
    """Estimate the error of `tune`'s model, by tuning afresh inside every training set.

    Parameters
    ----------
    models, data, target, loss, rule, n_jobs
        As for `tune`.
    splits
        The outer splits, whose held-out rows take no part in any choice.
    inner : splitter or int, optional
        How each training set is split to tune. The default is the outer splitter again, with its
        groups, strata or time order, and if it is one of ours, without its repeats and with
        no more folds than the training set allows. A number keeps the groups or time order too.

    Examples
    --------
    >>> import islcv
    >>> models = islcv.polynomials("mpg", "horsepower", degrees=range(1, 11))
    >>> nested = nested_cv(models, islcv.load("Auto"), islcv.kfold(5), rule="one_se")
    >>> nested.error.round(1).item(), nested.choices.tolist()
    (19.2, [2, 2, 2, 2, 2])
    """
    experiment = set_up(models, data, splits, target, loss, inner)
    _check_rule(rule)
    drawn = experiment.splits
    search = Search(experiment, _inner_splitter(splits, inner, experiment), rule)
    experiment.check()
    found = parallel.run(search.assess, drawn, len(drawn), n_jobs=n_jobs, label="Tuning")
    return NestedCrossValidation(search, found)


@dataclass(frozen=True)
class _AsManyFolds(Splitter):
    """A splitter again, with fewer folds if a training set has too few groups or times."""

    outer: kfold | rolling

    def draw(self, table: Table) -> Splits:
        outer = self.outer
        column, spare = (
            (outer.groups, 0) if isinstance(outer, kfold) else (outer.time, outer.gap + 1)
        )
        return replace(outer, k=max(2, min(outer.k, table.count(column) - spare))).draw(table)


def _inner_splitter(outer: Any, inner: Any, experiment: Experiment) -> Any:
    if isinstance(inner, Integral):  # Plain folds would leak what the outer splits keep apart.
        if isinstance(outer, rolling):
            return replace(outer, k=int(inner))
        if experiment.splits.time is not None:
            return rolling(int(inner), time=experiment.splits.time)
        return kfold(int(inner), groups=experiment.splits.groups)
    outer, inner = as_splitter(outer), as_splitter(inner)
    if inner is None and isinstance(outer, holdout):
        n = experiment.table.count(outer.groups)
        share = outer.test_size if outer.test_size < 1 else outer.test_size / n
        return replace(outer, test_size=share, repeats=1)
    if inner is None and isinstance(outer, kfold | rolling):
        return _AsManyFolds(replace(outer, repeats=1) if isinstance(outer, kfold) else outer)
    splitter = outer if inner is None else inner
    if isinstance(splitter, str | type) or not hasattr(splitter, "split"):
        raise ValueError(
            "Each training set is split again to tune, and that takes a splitter: a "
            "list of row positions will not do. Pass one, such as inner=islcv.kfold(5)."
        )
    return splitter
