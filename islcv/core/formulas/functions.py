"""The functions that a formula may call, under their numpy, formulaic and R names."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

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

    if "knots" in named:
        named["knots"] = np.sort(np.atleast_1d(named["knots"]))
    result = formulaic.transforms.TRANSFORMS[name](*values, _state=memory, **named)
    return np.array(list(result.values())) if isinstance(result, dict) else np.asarray(result)


def _natural_spline(memory: Memory, x: np.ndarray, df: int = 1, knots: Any = None) -> np.ndarray:
    """R's ``ns``: knots at quantiles of the rows, where ``cr`` takes those of distinct values."""
    if knots is None and "inner" not in memory:
        quantiles = np.unique(np.quantile(x, np.arange(1, df) / df))
        memory["inner"] = quantiles[(x.min() < quantiles) & (quantiles < x.max())]
    inner = np.atleast_1d(memory.get("inner", knots))
    if not len(inner):
        return x - memory.setdefault("least", x.min())
    return _transform("cr", memory, x, knots=inner)[1:]


_SUMMARIES: dict[str, Callable[..., Any]] = {
    "sd": partial(np.std, ddof=1),
    "var": partial(np.var, ddof=1),
    **{name: getattr(np, name) for name in ("max", "mean", "median", "min", "quantile")},
    **{f"np{name}": getattr(np, name[1:]) for name in (*SUMMARY_METHODS, ".percentile")},
}

# Each takes a dictionary first: it fills it on the training rows, and reads it on any others.
LEARNERS: dict[str, Callable[..., Any]] = {
    **{name: partial(_summary, function) for name, function in _SUMMARIES.items()},
    **{name: partial(_transform, name) for name in ("cc", "center", "cr", "scale", "standardize")},
    "bs": partial(_transform, "bs", extrapolation="extend"),  # as R does beyond the training range
    "ns": _natural_spline,
}
