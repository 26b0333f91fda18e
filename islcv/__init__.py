"""Cross-validation for the islcv course: load data, choose splits, call `cross_validate`."""

from importlib import import_module
from types import ModuleType

from islcv import r
from islcv.core.crossval import cross_validate
from islcv.core.losses import on_probabilities
from islcv.core.models.binding import fit
from islcv.core.models.candidates import polynomials
from islcv.core.models.generalised import glm
from islcv.core.selection.grids import grid
from islcv.core.selection.learning import learning_curve
from islcv.core.selection.tuning import nested_cv, tune
from islcv.core.splits import holdout, kfold, loo, rolling, three_way
from islcv.core.uncertainty.bootstrap import bootstrap
from islcv.core.uncertainty.intervals import compare, naive_interval, nested_interval
from islcv.core.uncertainty.out_of_bag import bootstrap_error
from islcv.datasets import load
from islcv.intake import check_table

__all__ = [
    "bootstrap",
    "bootstrap_error",
    "check_table",
    "compare",
    "cross_validate",
    "fit",
    "glm",
    "grid",
    "holdout",
    "kfold",
    "learning_curve",
    "load",
    "loo",
    "naive_interval",
    "nested_cv",
    "nested_interval",
    "on_probabilities",
    "polynomials",
    "r",
    "rolling",
    "three_way",
    "tune",
]


def __getattr__(name: str) -> ModuleType:
    """Load the lessons' modules when they are first asked for."""
    if name in {"exercises", "plots", "simulation", "widgets"}:
        return import_module(f"islcv.{name}")
    raise AttributeError(f"module 'islcv' has no attribute {name!r}")


def __dir__() -> list[str]:
    """Offer the public names for completion, and not every module behind them."""
    return __all__
