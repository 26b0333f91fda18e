"""The functions that a formula may call, under their numpy, formulaic and R names."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from islcv.core import limits

Memory = dict[str, Any]

ROW_METHODS = {".abs", ".between", ".clip", ".isin", ".pow", ".round"}
SUMMARY_METHODS = {".max", ".mean", ".median", ".min", ".quantile", ".std", ".sum", ".var"}
_R_NAMES = {"pmax": "maximum", "pmin": "minimum", "ifelse": "where", "ceiling": "ceil"}
_NOT_UFUNCS = {"clip", "isin", "round", "sinc", "where"}
_OWN: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "c": lambda *values: list(values),
    "log": lambda x, base=np.e: _elementwise(np.log, x) / np.log(base),
    "numeric": lambda x: np.asarray(x, dtype=float),
}
MOST_SPLINE_DEGREE = 20
_BY_HAND = "fit statsmodels' GLM in a loop: for train, test in islcv.kfold().split(data)."
# What people ask of R's formulas, and what does work.
UNSUPPORTED = {
    "offset": "For least squares, subtract it from the response: I(y - z) ~ x. For counts with an "
    f"exposure, {_BY_HAND}",
    "weights": f"For weighted rows, {_BY_HAND}",
    "cbind": "For counts of successes and failures, give each trial a row, with a response of 0 or "
    "1 and the number of the row that it came from, and split with groups= on that number. "
    "For several responses, make one call each.",
}


def row_function(name: str) -> Callable[..., Any] | None:
    """The function of that name, if each row's result depends on that row alone."""
    if name in _OWN:
        return _OWN[name]
    name = _R_NAMES.get(name, name.removeprefix("np."))
    function = getattr(np, name, None)
    if isinstance(function, np.ufunc) and function.signature is None:
        return partial(_elementwise, function)
    return function if name in _NOT_UFUNCS else None


def _elementwise(function: np.ufunc, *values: Any) -> Any:
    # numpy would write its result into a further argument, which is the user's column.
    if len(values) != function.nin:
        raise ValueError(f"{function.__name__} takes {function.nin} argument(s)")
    return function(*(np.asarray(value, dtype=float) for value in values))


def _summary(function: Callable[..., Any], memory: Memory, *values: Any, **named: Any) -> Any:
    return memory.setdefault("summary", function(*values, **named))


def _transform(name: str, memory: Memory, *values: Any, **named: Any) -> np.ndarray:
    """One of formulaic's stateful transforms, with a spline's columns as rows."""
    # Not its submodule: threads that import that first can deadlock, as on a Dask worker.
    import formulaic

    result = formulaic.transforms.TRANSFORMS[name](*values, _state=memory, **named)
    return np.array(list(result.values())) if isinstance(result, dict) else np.asarray(result)


def _spline(name: str, memory: Memory, x: np.ndarray, *values: Any, **named: Any) -> np.ndarray:
    given = dict(zip(["df", "knots", "degree" if name == "bs" else ""], values, strict=False))
    given |= named
    knots, degree = given.get("knots", ()), given.get("degree", 3)
    if degree > MOST_SPLINE_DEGREE:
        raise ValueError(f"the limit on a spline's degree is {MOST_SPLINE_DEGREE}")
    _require_few(given.get("df") or np.size(knots) + degree, x)
    if "knots" in named:
        named["knots"] = np.sort(np.atleast_1d(knots))
    return _transform(name, memory, x, *values, **named)


def _require_few(columns: int, x: np.ndarray) -> None:
    if columns > limits.MOST_COLUMNS:
        raise ValueError(f"it makes {columns:,} columns, and the limit is {limits.MOST_COLUMNS:,}")
    copies = 4  # that formulaic holds while it builds a spline
    limits.require_room(copies * columns * np.size(x), f"its {columns:,} columns", "Ask for fewer.")


def _cut(memory: Memory, x: np.ndarray, breaks: Any, right: bool = True) -> pd.Categorical:
    """R's ``cut``: a number of equal-width steps, whose ends are left open, or given breaks."""
    if "edges" not in memory:
        memory["edges"], memory["names"] = _steps(x, breaks, right)
    codes = np.searchsorted(memory["edges"], x, side="left" if right else "right") - 1
    outside = (codes < 0) | (codes >= len(memory["names"]))
    if outside.any():
        raise ValueError(f"{x[outside][0]:g} is in no step, so make the outer breaks -Inf and Inf")
    return pd.Categorical.from_codes(codes, memory["names"])


def _steps(x: np.ndarray, breaks: Any, right: bool) -> tuple[np.ndarray, list[str]]:
    if np.ndim(breaks):
        edges = shown = np.unique(np.asarray(breaks, dtype=float))
    elif breaks < 2 or breaks % 1 or not np.ptp(x):
        raise ValueError("it needs values that vary, and a whole number of steps from 2 up")
    else:
        _require_few(int(breaks), x[:1])
        shown = np.linspace(x.min(), x.max(), int(breaks) + 1)
        edges = np.array([-np.inf, *shown[1:-1], np.inf])
        shown[[0, -1]] += np.array([-1, 1]) * np.ptp(x) / 1000  # R's names for the ends
    for digits in range(3, 18):
        texts = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in shown]
        if len(set(texts)) == len(texts):
            break
    form = "({},{}]" if right else "[{},{})"
    return edges, [form.format(*ends) for ends in pairwise(texts)]


def _natural_spline(memory: Memory, x: np.ndarray, df: int = 1, knots: Any = None) -> np.ndarray:
    """R's ``ns``: the mixtures of cubic B-splines that are straight beyond the training rows."""
    from scipy.interpolate import BSpline

    if "basis" not in memory:
        _require_few(df if knots is None else np.size(knots) + 1, x)
        low, high = x.min(), x.max()
        inner = np.unique(np.quantile(x, np.arange(1, df) / df) if knots is None else knots)
        if knots is not None and (inner.min() < low or high < inner.max()):
            raise ValueError(f"the knots must lie within the training rows, {low:g} to {high:g}")
        every = np.r_[[low] * 4, inner[(low < inner) & (inner < high)], [high] * 4]
        splines = np.eye(len(every) - 4)[:, 1:]  # The intercept stands in for the first.
        bends = BSpline(every, splines, 3)([low, high], 2)
        straight = np.linalg.qr(bends.T, mode="complete")[0][:, 2:]
        memory["basis"] = BSpline(every, splines @ straight, 3)
    basis = memory["basis"]
    inside = np.clip(x, basis.t[0], basis.t[-1])
    return basis(inside).T + (x - inside) * basis(inside, 1).T


_SUMMARIES: dict[str, Callable[..., Any]] = {
    "sd": partial(np.std, ddof=1),
    "var": partial(np.var, ddof=1),
    **{name: getattr(np, name) for name in ("max", "mean", "median", "min", "quantile")},
    **{f"np{name}": getattr(np, name[1:]) for name in (*SUMMARY_METHODS, ".percentile")},
}

# Each takes a dictionary first: it fills it on the training rows, and reads it on any others.
LEARNERS: dict[str, Callable[..., Any]] = {
    **{name: partial(_summary, function) for name, function in _SUMMARIES.items()},
    **{name: partial(_transform, name) for name in ("center", "scale", "standardize")},
    **{name: partial(_spline, name) for name in ("cc", "cr")},
    "cut": _cut,
    "bs": partial(_spline, "bs", extrapolation="extend"),  # as R does beyond the training range
    "ns": _natural_spline,
}
