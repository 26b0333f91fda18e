"""Pictures of the Auto data that several lessons share."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from islcv import plots
from islcv.plots.scale import mark_off_scale

POWERS = pd.DataFrame({"horsepower": np.linspace(46, 230, 200)})


def split_cars(train: pd.DataFrame, test: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The training cars and the held-out cars, each in their colour."""
    ax = plots.points(train, "horsepower", "mpg", markersize=5, alpha=0.55, ax=ax)
    return plots.points(
        test, "horsepower", "mpg", color=plots.VALIDATION, markersize=5, alpha=0.8, ax=ax
    )


def reshuffled_curves(panels: Mapping[str, pd.DataFrame]) -> None:
    """One titled panel for each table of repeats by degrees, with each curve's lowest point."""
    _, axes = plt.subplots(1, len(panels), sharey=True, squeeze=False)
    for ax, (title, errors) in zip(axes[0], panels.items(), strict=True):
        plots.error_curves(
            errors.T,
            loss_name="held-out MSE",
            labels=False,
            ax=ax,
            color=plots.VALIDATION,
            linewidth=1.5,
            alpha=0.8,
            marker="",
        )
        ax.plot(errors.idxmin(axis=1), errors.min(axis=1), "o", color=plots.TRUTH, markersize=5)
        ax.set(title=title, ylim=(14, 30))
        mark_off_scale(ax, errors.columns, errors, color=plots.VALIDATION)
        ax.label_outer()
