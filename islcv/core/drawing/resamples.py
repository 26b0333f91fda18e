"""The spread of a statistic over resamples."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from islcv.core.drawing.labels import key
from islcv.core.drawing.style import FIT, SERIES, TRUTH


def panels(count: int) -> list[Axes]:
    """A new figure's axes, three to a row."""
    rows, columns = -(-count // 3), min(count, 3)
    width, height = plt.rcParams["figure.figsize"]
    figure = plt.figure(figsize=(width, height * (0.3 + 0.7 * rows)), layout="constrained")
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def histogram(
    replicates: pd.Series, estimate: float, interval: Sequence[float], *, ax: Axes, legend: bool
) -> None:
    """Draw the replicates, a line at the estimate, and the 95% interval as a bar along the foot."""
    # Replicates that differ only by rounding error cannot be cut into bins.
    constant = np.ptp(replicates) <= 1e-12 * replicates.abs().max()
    ax.hist(replicates, bins=1 if constant else 30, color=FIT, alpha=0.55)
    ax.axvline(estimate, color=TRUTH, linewidth=1.5)
    ax.plot(interval, [0, 0], color=SERIES[1], linewidth=12, solid_capstyle="butt")
    ax.set_xlabel(str(replicates.name), parse_math=False)
    ax.set_ylabel("resamples")
    if legend:
        key(ax, {"estimate": TRUTH, "95% interval": SERIES[1]})
