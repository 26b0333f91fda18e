"""Ways to divide rows into training and held-out sets. They know nothing of models."""

from islcv.core.splits.conversion import as_splitter, draw, set_aside
from islcv.core.splits.drawn import Splits
from islcv.core.splits.splitters import Splitter, holdout, kfold, loo, rolling, three_way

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
