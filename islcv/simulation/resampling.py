"""The bootstrap of a portfolio's alpha, fast enough for a slider."""

import numpy as np


def resampled_alphas(returns: np.ndarray, repeats: int, seed: int) -> np.ndarray:
    """What `islcv.bootstrap` finds for alpha, with all the resamples computed at once."""
    x, y = returns.T
    rows = np.random.default_rng(seed).integers(len(x), size=(repeats, len(x)))
    # Alpha is the slope of Y on Y - X.
    lead = (y - x)[rows]
    lead -= lead.mean(axis=1, keepdims=True)
    return np.vecdot(lead, y[rows]) / np.vecdot(lead, lead)


def running_sd(values: np.ndarray) -> np.ndarray:
    """The SD of the first two values, of the first three, and so on."""
    count = np.arange(2, len(values) + 1)
    return np.sqrt((np.cumsum(values**2)[1:] - np.cumsum(values)[1:] ** 2 / count) / (count - 1))
