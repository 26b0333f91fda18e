"""The look of the course's figures: type that can be read from the back of a lecture hall."""

from typing import Any

from islcv.core.drawing.style import SERIES

STYLE: dict[Any, Any] = {
    "figure.figsize": (9, 3.4),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "font.size": 13,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": f"cycler('color', {list(SERIES)})",
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "lines.linewidth": 2.5,
    "legend.frameon": False,
    "legend.fontsize": 12,
    "legend.handletextpad": 0.4,
}


def use_style() -> None:
    """Give every matplotlib figure from now on the course's look.

    Examples
    --------
    >>> import matplotlib
    >>> with matplotlib.rc_context():
    ...     use_style()
    ...     matplotlib.rcParams["font.size"]
    13.0
    """
    import matplotlib

    matplotlib.rcParams.update(STYLE)
