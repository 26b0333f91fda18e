"""What cross-validation found: held-out predictions, and every summary of them."""

import html
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits
from islcv.core.experiment import Experiment
from islcv.core.losses import Loss, require_per_row
from islcv.core.models import order
from islcv.core.models.base import Output, Said
from islcv.core.tables.table import ALL

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS: dict[Output, str] = {"prediction": "label", "probability": "probability", "score": "score"}


class CrossValidation:
    """The result of `cross_validate`. All but the errors is computed when first asked for.

    Attributes
    ----------
    error : Series
        By model: the loss over the pooled held-out rows, averaged over repeats.
    splits : sequence of (train, test) row positions
        The splits that were used. Pass them on to score other models on the same ones.
    loss_name : str
        The name of the loss. Of several, it is the first that all but ``errors`` use.
    positive_class
        Of two classes, the one whose probability is modelled. Otherwise None.
    """

    def __init__(self, experiment: Experiment, said: Said) -> None:
        self._experiment, self._said = experiment, said
        self._labels, self._loss = experiment.labels, experiment.loss
        self.splits, self.loss_name = experiment.splits, experiment.loss.name
        self.positive_class = experiment.response.positive_class
        self._actual = experiment.response.values[self.splits.held_out]
        self._by_repeat = [self._score_repeats(loss) for loss in experiment.losses]
        self.error = self._series(self._by_repeat[0].mean(axis=0))

    def _series(self, values: Any, name: str | None = None) -> pd.Series:
        return pd.Series(values, index=self._labels, name=name or self.loss_name)

    def _frame(self, values: np.ndarray, name: str) -> pd.DataFrame:
        return pd.DataFrame(values, pd.RangeIndex(len(values), name=name), self._labels, copy=True)

    def _score(self, loss: Loss, bounds: np.ndarray) -> np.ndarray:
        """The loss of each stretch of the held-out rows, of shape (stretches, models)."""
        actual, said = self._actual, self._said[loss.output]
        blocks = limits.blocks(len(said), len(actual))
        return np.vstack([loss.by_part(actual, said[models], bounds) for models in blocks]).T

    def _score_repeats(self, loss: Loss) -> np.ndarray:
        splits = self.splits
        if loss.pooled:
            errors = self._score(loss, splits.bounds[:: splits.folds])
        else:
            by_fold = self._score(loss, splits.bounds)
            errors = by_fold.reshape(splits.repeats, splits.folds, -1).mean(axis=1)
        if not (finite := np.isfinite(errors).all(axis=0)).all():
            label = self._labels.tolist()[finite.argmin()]
            raise ValueError(
                f"The {loss.name} of model {label!r} is not a finite number. Check for predictions "
                "that overflow, and that the loss is defined on every held-out row."
            )
        return errors

    @cached_property
    def _by_fold(self) -> np.ndarray:
        return self._score(self._loss, self.splits.bounds)

    @property
    def _comparable(self) -> np.ndarray:
        """The folds' errors on the scale of ``error``, of shape (repeats, folds, models).

        A sum over one fold is scaled up to the rows of a whole repeat.
        """
        sizes = self.splits.sizes.reshape(self.splits.repeats, -1, 1)
        scale = (sizes.sum(axis=1, keepdims=True) / sizes) ** self._loss.growth
        return self._by_fold.reshape(*sizes.shape[:2], -1) * scale

    @cached_property
    def errors(self) -> pd.DataFrame:
        """One row a model, and one column for each loss."""
        pairs = zip(self._experiment.losses, self._by_repeat, strict=True)
        return pd.DataFrame({loss.name: found.mean(axis=0) for loss, found in pairs}, self._labels)

    @cached_property
    def fold_errors(self) -> pd.DataFrame:
        """One row a split, one column a model. Its mean is the figure that scikit-learn gives."""
        return self._frame(self._by_fold, "split")

    @cached_property
    def repeat_errors(self) -> pd.DataFrame:
        """One row a repeat, one column a model. Its mean is ``error``."""
        return self._frame(self._by_repeat[0], "repeat")

    @cached_property
    def training_error(self) -> pd.Series:
        """Each model's loss on all the rows, after fitting it to all the rows."""
        output, actual = self._loss.output, self._experiment.response.values
        fitted = (p.fit(ALL).output(p.table, ALL, output) for p in self._experiment.problems)
        return self._series([self._loss(actual, values) for values in fitted])

    @cached_property
    def se(self) -> pd.Series:
        """The SD of one repeat's fold errors over the root of their number, averaged over repeats.

        It is a heuristic, since folds share training rows. Repeats reuse the same data, so they do
        not shrink it. With one split to a repeat, the held-out rows or groups stand in for the
        folds.
        """
        loss, splits, errors = self._loss, self.splits, self._by_repeat[0]
        if loss.per_row and (splits.folds == 1 or len(splits) == len(splits.held_out)):
            ends = splits.bounds[:: splits.folds]
            se = np.array([self._se_of_rows(repeat) for repeat in map(slice, ends, ends[1:])])
            if loss.root:
                se = np.divide(se, 2 * errors, out=se, where=errors > 0)  # by the delta method
        else:
            try:
                with parallel.recording():
                    se = np.array([_standard_error(repeat) for repeat in self._comparable])
            except ValueError:  # The user's loss is defined on the pooled rows, but not on a fold.
                se = np.full((1, len(self._labels)), np.nan)
        return self._series(se.mean(axis=0), "SE")

    def _se_of_rows(self, span: slice) -> list[np.ndarray]:
        """Each model's SE from some held-out rows. The rows of a group are not independent."""
        per_row, output = require_per_row(self._loss), self._loss.output
        losses = (per_row(self._actual[span], said[span]) for said in self._said[output])
        if (codes := self.splits.group_codes) is None:
            return list(map(_standard_error, losses))
        groups = np.unique(codes[self.splits.held_out[span]], return_inverse=True)[1]
        totals = (np.bincount(groups, by_row - by_row.mean()) for by_row in losses)
        return [_standard_error(total) * len(total) / len(groups) for total in totals]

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
        pick, is_known = order.simplest(
            [self._experiment.problems[position] for position in good_enough]
        )
        return good_enough[pick], is_known

    def _within(self, margin: float) -> list[int]:
        errors = self.error.to_numpy()
        rounding = 1e-12 * abs(errors.min())  # Two spellings of one model are a tie.
        return np.flatnonzero(errors <= errors.min() + margin + rounding).tolist()

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One line for each model and held-out row: model, repeat, fold, row, actual, predicted.

        ``row`` is a position in the data, and ``predicted`` is what the first loss was given.
        Classes also have ``label`` and ``probability``, each where a loss called for it: the
        positive class's, or with more classes a list in their order. If AUC had to rank a model's
        rows without probabilities, what it ranked is in ``score``.
        """
        response, models = self._experiment.response, len(self._labels)
        repeat, fold = np.divmod(self.splits.owners.astype(np.int32), np.int32(self.splits.folds))
        shared = {"repeat": repeat, "fold": fold, "row": self.splits.held_out.astype(np.int32)}
        shared["actual"] = response.decode(self._actual)
        columns = {name: np.tile(values, models) for name, values in shared.items()}
        return pd.DataFrame(
            {"model": self._labels.repeat(len(fold)), **columns, **self._predicted()}, copy=False
        )

    def _predicted(self) -> dict[str, Any]:
        """The columns of ``predictions`` that the models fill."""
        experiment, first = self._experiment, self._loss.output
        found: dict[Output, Any] = {o: np.concatenate(said) for o, said in self._said.items()}
        if experiment.response.classes is None:
            return {"predicted": found["prediction"]}
        if "prediction" in found:
            found["prediction"] = experiment.response.decode(found["prediction"])
        if "score" in found and (has := self._has_probabilities()).any():
            chances = np.where(has, found["score"], np.nan)  # One column must not mix two scales.
            found["probability"], first = chances, "probability" if first == "score" else first
        columns = {"predicted": found[first]}
        columns |= {
            name: found[output].copy() for output, name in COLUMNS.items() if output in found
        }
        return {name: v if v.ndim == 1 else v.tolist() for name, v in columns.items()}

    def _has_probabilities(self) -> np.ndarray:
        """For each line of ``predictions``, whether the model behind it has probabilities."""
        has = [problem.has_probabilities for problem in self._experiment.problems]
        return np.repeat(has, len(self._actual))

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
        """The table that stands for the result."""
        table = _rounded(pd.concat([self.error, self.se], axis=1))
        for name in self.errors.columns[1:]:
            table[name] = _rounded(self.errors[[name]])
        if len(table) > 1:
            best, simplest = self._choices()
            notes = {simplest: "simplest within one SE", best: "lowest"}
            if not (self.se.isna().any() or self._one_se[1]):
                first = "first within one SE, in the order given"
                notes[simplest] = f"lowest, and {first}" if simplest == best else first
            table[""] = [notes.get(label, "") for label in self._labels]
        return table

    def _footnote(self) -> str:
        if self.positive_class is None or self._experiment.outputs == ("prediction",):
            return ""
        return f"\nThe positive class is {self.positive_class!r}."

    def __repr__(self) -> str:
        return self._summary().to_string(max_rows=40) + self._footnote()

    def _repr_html_(self) -> str:
        return self._summary().to_html(max_rows=40, border=0) + html.escape(self._footnote())


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """As text, with four significant digits in the least value of the first column."""
    least = table.iloc[:, 0].abs().min()
    digits = int(np.clip(3 - np.floor(np.log10(least)), 0, 8)) if least else 3
    return table.map(f"{{:.{digits}f}}".format)


def _standard_error(values: np.ndarray) -> np.ndarray:
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    return values.std(axis=0, ddof=1) / np.sqrt(len(values))
