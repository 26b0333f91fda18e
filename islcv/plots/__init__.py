"""The course's visual language, and the drawing that lessons and widgets share.

Nothing here computes a statistic. Drawing that only one lesson needs lives in that lesson's
module, such as ``islcv.plots.lesson01``.
"""

from islcv.core.drawing.curves import cv_curve, error_curves
from islcv.core.drawing.labels import key, label_lines
from islcv.core.drawing.style import FIT, MUTED, SERIES, TEST, TRAINING, TRUTH, VALIDATION
from islcv.plots.fits import fitted_curves, points
from islcv.plots.folds import fold_map, fold_strips
from islcv.plots.output import show
from islcv.plots.style import use_style

__all__ = [
    "FIT",
    "MUTED",
    "SERIES",
    "TEST",
    "TRAINING",
    "TRUTH",
    "VALIDATION",
    "cv_curve",
    "error_curves",
    "fitted_curves",
    "fold_map",
    "fold_strips",
    "key",
    "label_lines",
    "points",
    "show",
    "use_style",
]
