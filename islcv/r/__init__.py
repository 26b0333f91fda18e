"""R's random stream and resampling functions, for numbers that match R's digit for digit."""

from islcv.r.bootstrap import boot
from islcv.r.cv import cv_glm, folds
from islcv.r.stream import set_seed

__all__ = ["boot", "cv_glm", "folds", "set_seed"]
