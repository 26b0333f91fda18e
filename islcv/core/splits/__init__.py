"""Ways to divide rows into training and held-out sets. They know nothing of models."""

from islcv.core.splits.conversion import as_splitter, draw, set_aside
from islcv.core.splits.drawn import Splits
from islcv.core.splits.folds import kfold, loo, rolling
from islcv.core.splits.holdouts import holdout, three_way
from islcv.core.splits.splitter import Splitter

__all__ = [
    "Splits",
    "Splitter",
    "as_splitter",
    "draw",
    "holdout",
    "kfold",
    "loo",
    "rolling",
    "set_aside",
    "three_way",
]
