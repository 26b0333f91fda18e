"""Choose among models by cross-validation, assess the choice, and ask what more rows would buy."""

from islcv.core.selection.grids import grid
from islcv.core.selection.learning import LearningCurve, learning_curve
from islcv.core.selection.tuning import NestedCrossValidation, Tuning, nested_cv, tune

__all__ = [
    "LearningCurve",
    "NestedCrossValidation",
    "Tuning",
    "grid",
    "learning_curve",
    "nested_cv",
    "tune",
]
