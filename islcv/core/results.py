"""What cross-validation found: held-out predictions, and every summary of them."""

import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv.core.experiment import Experiment
from islcv.core.losses import refuse_scores
from islcv.core.models import order
from islcv.core.models.base import Said
from islcv.core.tables.table import ALL

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class CrossValidation:
    """The result of `cross_validate`. All but ``error`` is computed when first asked for.

    Attributes
    ----------
    error : Series
        By model: the loss over the pooled held-out rows, averaged over repeats.
    splits : sequence of (train, test) row positions
        The splits that were used. Pass them on to score other models on the same ones.
    """

    def __init__(self, experiment: Experiment, said: list[Said]) -> None:
        labels, problems = experiment.labels, experiment.problems
        splits, loss = experiment.splits, experiment.loss
        predicted = [found[loss.output] for found in said]
        self.splits, self.loss_name = splits, loss.name
        self._labels, self._problems = labels, problems
        self._loss, self._predicted = loss, predicted
        self._actual = problems[0].response.values[splits.held_out]
        refuse_scores(loss, self._actual, predicted)
        self.error = self._series(self._by_repeat.mean(axis=0))
        for label in labels[~np.isfinite(self._by_repeat).all(axis=0)]:
            raise ValueError(
                f"The {loss.name} of model {label!r} is not a finite number. Check for predictions "
                "that overflow, and that the loss is defined on every held-out row."
            )

    def _series(self, values: Any, name: str | None = None) -> pd.Series:
        return pd.Series(values, index=self._labels, name=name or self.loss_name)

    def _frame(self, values: np.ndarray, name: str) -> pd.DataFrame:
        return pd.DataFrame(values, pd.RangeIndex(len(values), name=name), self._labels, copy=True)

    def _losses(self, bounds: np.ndarray) -> np.ndarray:
        return np.transpose([self._loss.by_part(self._actual, p, bounds) for p in self._predicted])

    @cached_property
    def _by_fold(self) -> np.ndarray:
        """Of shape (repeats, folds, models)."""
        return self._losses(self.splits.bounds).reshape(self.splits.repeats, self.splits.folds, -1)

    @cached_property
    def _by_repeat(self) -> np.ndarray:
        if not self._loss.pooled:
            return self._by_fold.mean(axis=1)
        return self._losses(self.splits.bounds[:: self.splits.folds])

    @cached_property
    def fold_errors(self) -> pd.DataFrame:
        """One row a split, one column a model. Its mean is the figure that scikit-learn gives."""
        return self._frame(self._by_fold.reshape(len(self.splits), -1), "split")

    @cached_property
    def repeat_errors(self) -> pd.DataFrame:
        """One row a repeat, one column a model. Its mean is ``error``."""
        return self._frame(self._by_repeat, "repeat")

    @cached_property
    def training_error(self) -> pd.Series:
        """Each model's loss on all the rows, after fitting it to all the rows."""
        output, actual = self._loss.output, self._problems[0].response.values
        fitted = [problem.fit(ALL).output(problem.table, ALL, output) for problem in self._problems]
        return self._series([self._loss(actual, values) for values in fitted])

    @cached_property
    def se(self) -> pd.Series:
        """The SD of one repeat's fold errors over the root of their number, averaged over repeats.

        It is a heuristic, since folds share training rows. Repeats reuse the same data, so they do
        not shrink it. With one split to a repeat, the held-out rows stand in for the folds.
        """
        loss, splits = self._loss, self.splits
        if loss.per_row and (splits.folds == 1 or len(splits) == len(splits.held_out)):
            ends = splits.bounds[splits.folds : -1 : splits.folds]
            by_row = (np.split(loss.per_row(self._actual, p), ends) for p in self._predicted)
            se = np.transpose([[_standard_error(part) for part in parts] for parts in by_row])
            if loss.root:  # by the delta method
                se = np.divide(se, 2 * self._by_repeat, out=se, where=self._by_repeat > 0)
        else:
            try:
                with warnings.catch_warnings(action="ignore"):
                    se = np.array([_standard_error(repeat) for repeat in self._by_fold])
            except ValueError:  # The user's loss is defined on the pooled rows, but not on a fold.
                se = np.full((1, len(self._labels)), np.nan)
        return self._series(se.mean(axis=0), "SE")

    @property
    def best(self) -> Any:
        """The label of the model with the lowest error; of several, the first."""
        return self._labels.tolist()[self._lowest]

    @property
    def best_one_se(self) -> Any:
        """The label of the simplest model whose error is within one standard error of the lowest.

        Formulas are compared by their number of coefficients, and estimators by well-known
        settings. Otherwise the earlier model counts as simpler, and the printed table says so.
        """
        return self._labels.tolist()[self._one_se[0]]

    @property
    def _lowest(self) -> int:
        return self._within(0)[0]

    @cached_property
    def _one_se(self) -> tuple[int, bool]:
        """The position that the rule picks, and whether the models' order had no part in it."""
        margin = self.se.iloc[self.error.argmin()]
        if np.isnan(margin):
            raise ValueError(
                "These splits give no standard error for this loss, so the one-standard-error "
                "rule does not apply. Use kfold(), or .best."
            )
        good_enough = self._within(margin)
        pick, is_known = order.simplest([self._problems[position] for position in good_enough])
        return good_enough[pick], is_known

    def _within(self, margin: float) -> list[int]:
        errors = self.error.to_numpy()
        rounding = 1e-12 * abs(errors.min())  # Two spellings of one model are a tie.
        return np.flatnonzero(errors <= errors.min() + margin + rounding).tolist()

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One line for each model and held-out row: model, repeat, fold, row, actual, predicted.

        ``row`` is a position in the data. Under a loss on probabilities, ``predicted`` is what that
        loss was given: with more than two classes, one list of probabilities.
        """
        response, models = self._problems[0].response, len(self._labels)
        repeat, fold = np.divmod(self.splits.owners.astype(np.int32), np.int32(self.splits.folds))
        predicted = np.concatenate(self._predicted)
        if self._loss.output == "prediction":
            predicted = response.decode(predicted)
        shared = {"repeat": repeat, "fold": fold, "row": self.splits.held_out.astype(np.int32)}
        shared["actual"] = response.decode(self._actual)
        return pd.DataFrame(
            {
                "model": self._labels.repeat(len(fold)),
                **{name: np.tile(values, models) for name, values in shared.items()},
                "predicted": predicted if predicted.ndim == 1 else predicted.tolist(),
            },
            copy=False,
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each model's error with its standard error, and mark the choices."""
        from islcv.core.drawing import curves

        best, simplest = self._choices()
        return curves.cv_curve(
            self.error, self.se, best=best, best_one_se=simplest, loss_name=self.loss_name, ax=ax
        )

    def _choices(self) -> tuple[Any, Any]:
        return self.best, self.best if self.se.isna().any() else self.best_one_se

    def _summary(self) -> pd.DataFrame:
        """The table that stands for the result, with four significant digits in the least error."""
        least = self.error.abs().min()
        digits = int(np.clip(3 - np.floor(np.log10(least)), 0, 8)) if least else 3
        table = pd.concat([self.error, self.se], axis=1).map(f"{{:.{digits}f}}".format)
        if len(table) > 1:
            best, simplest = self._choices()
            notes = {simplest: "simplest within one SE", best: "lowest"}
            if not (self.se.isna().any() or self._one_se[1]):
                first = "first within one SE, in the order given"
                notes[simplest] = f"lowest, and {first}" if simplest == best else first
            table[""] = [notes.get(label, "") for label in self._labels]
        return table

    def __repr__(self) -> str:
        return self._summary().to_string(max_rows=40)

    def _repr_html_(self) -> str:
        return self._summary().to_html(max_rows=40, border=0)


def _standard_error(values: np.ndarray) -> np.ndarray:
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    return values.std(axis=0, ddof=1) / np.sqrt(len(values))
