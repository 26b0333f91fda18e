"""Losses: how far predictions are from the truth. Lower is better."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from islcv.core.models.base import Output, Response
from islcv.core.own_losses import Function, Trial, refuse_probability_metrics


@dataclass(frozen=True)
class Loss:
    """A mean of losses row by row (``per_row``), or one function of many rows (``whole``)."""

    name: str
    per_row: Function | None = None
    whole: Function | None = None
    output: Output = "prediction"
    root: bool = False
    pooled: bool = True  # whether predictions from different fits may be scored together
    growth: float = 0  # the power of the number of rows with which it grows: 1 for a sum

    def __call__(self, actual: np.ndarray, predicted: np.ndarray) -> float:
        return self.by_part(actual, predicted[None], np.array([0, len(actual)])).item()

    def by_part(self, actual: np.ndarray, predicted: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """For each model's row of predictions, the loss between each two consecutive ``bounds``."""
        if self.per_row:
            sums = np.add.reduceat(self.per_row(actual, predicted), bounds[:-1], axis=1)
            means = sums / (bounds[1:] - bounds[:-1])
            return np.sqrt(means) if self.root else means
        assert self.whole
        pairs = ((actual[a:b], model[a:b]) for model in predicted for a, b in pairwise(bounds))
        try:
            # Copies, since a user's function may change its arguments.
            found = [float(self.whole(y.copy(), guess.copy())) for y, guess in pairs]
            return np.reshape(found, (len(predicted), -1))
        except (TypeError, AttributeError) as error:
            raise ValueError(
                f"The loss failed ({error}). It is given two numpy arrays, and must return one "
                "number: lambda actual, predicted: np.mean(np.abs(actual - predicted))."
            ) from error


def _squared_error(actual: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    errors = actual - predicted
    return np.square(errors, out=errors)


def _absolute_error(actual: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.abs(actual - predicted)


def _mistakes(actual: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return (actual != predicted).astype(float)


def _surprise(chance: np.ndarray) -> np.ndarray:
    tiny = np.finfo(float).eps  # scikit-learn's floor, so that one sure mistake is not infinite
    return -np.log(np.clip(chance, tiny, 1 - tiny))


def _log_loss(actual: np.ndarray, chances: np.ndarray) -> np.ndarray:
    return _surprise(chances[..., np.arange(len(actual)), actual])


def _log_loss_of_two(actual: np.ndarray, chance: np.ndarray) -> np.ndarray:
    return _surprise(np.where(actual == 1, chance, 1 - chance))


def _one_minus_auc(actual: np.ndarray, scores: np.ndarray) -> float:
    """The share of pairs, one row from each class, that the scores put in the wrong order."""
    negatives, positives = np.sort(scores[actual == 0]), scores[actual == 1]
    if not (len(negatives) and len(positives)):
        raise ValueError(
            "AUC needs both classes in every test set. Use kfold(k, stratify=...), with no more "
            "folds than the rarer class has rows."
        )
    beaten = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    return float(1 - beaten.mean() / (2 * len(negatives)))


FOR_NUMBERS = {
    "mse": Loss("MSE", _squared_error),
    "rmse": Loss("RMSE", _squared_error, root=True),
    "mae": Loss("MAE", _absolute_error),
}
FOR_CLASSES = {
    "error_rate": Loss("error rate", _mistakes),
    "log_loss": Loss("log loss", _log_loss, output="probability"),
}
FOR_TWO_CLASSES = {
    "log_loss": Loss("log loss", _log_loss_of_two, output="probability"),
    # Each fit has its own scale of scores, so ranking rows across folds would bias the AUC.
    "1-auc": Loss("1 − AUC", whole=_one_minus_auc, output="score", pooled=False),
    **{name: replace(loss, output="probability") for name, loss in FOR_NUMBERS.items()},
}


def on_probabilities(function: Function) -> Loss:
    """Make a loss that is given probabilities in place of predicted classes.

    Parameters
    ----------
    function : (actual, probabilities) -> float
        ``actual`` holds each row's position among the classes, which are sorted or in a
        Categorical's own order. With two classes, ``probabilities`` is that of the second, the
        positive class; with more, it has one column for each class.

    Examples
    --------
    >>> import islcv
    >>> brier = on_probabilities(lambda actual, chance: np.mean((actual - chance) ** 2))
    >>> model = islcv.glm("default ~ balance")
    >>> islcv.cross_validate(model, islcv.load("Default"), loss=brier).error.round(3).item()
    0.022
    """
    return Loss(_name(function), whole=function, output="probability")


def _name(function: Function) -> str:
    name = getattr(function, "__name__", "")
    return name.replace("_", " ") if name.isidentifier() else "loss"


def choose(given: Any, response: Response) -> list[Loss]:
    """The loss or losses that the user asked for, checked against the response."""
    several = given if isinstance(given, list | tuple) and given else [given]
    losses, names = [_one(loss, response) for loss in several], list[str]()
    for number, loss in enumerate(losses):
        names.append(loss.name)
        if (count := names.count(loss.name)) > 1:  # Two lambdas have one name.
            losses[number] = replace(loss, name=f"{loss.name} {count}")
    return losses


def _one(loss: Any, response: Response) -> Loss:
    classes = response.classes
    known = FOR_NUMBERS if classes is None else FOR_CLASSES
    if classes is not None and len(classes) == 2:
        known = known | FOR_TWO_CLASSES
    if loss is None:
        return next(iter(known.values()))
    if isinstance(loss, str) and loss.lower() in known:
        return known[loss.lower()]
    if isinstance(loss, Loss) and (classes is not None or loss.output == "prediction"):
        return _tried(loss, response)
    if callable(loss) and not isinstance(loss, Loss):
        if classes is not None:
            refuse_probability_metrics(loss)
        return _tried(Loss(_name(loss), whole=partial(_on_labels, loss, response)), response)
    holds = "numbers" if classes is None else f"{len(classes)} classes"
    raise ValueError(
        f"loss={getattr(loss, 'name', loss)!r} is not a loss for {response.name}, which is "
        f"predicted as {holds}. Use {', '.join(map(repr, known))}, or a function "
        "(actual, predicted) -> float for which lower is better."
    )


def _on_labels(function: Function, response: Response, *positions: np.ndarray) -> Any:
    return function(*map(response.decode, positions))


def _tried(loss: Loss, response: Response) -> Loss:
    """A user's own loss, once it has shown that it makes sense."""
    assert loss.whole
    trial = Trial(loss.whole, response, on_probabilities=loss.output == "probability")
    trial.require_sense()
    return replace(loss, growth=trial.growth())


def require_per_row(chosen: Loss) -> Function:
    """The loss of each row by itself, for methods that need one."""
    if chosen.per_row is None:
        raise ValueError(
            f"This method needs a loss for each row, and {chosen.name!r} scores many rows at once. "
            "Use 'mse', 'rmse' or 'mae' for numbers, and 'error_rate' or 'log_loss' for classes."
        )
    return chosen.per_row
