"""numpy and SciPy each bring a BLAS. Called by turns, their threads wait for each other's cores."""

import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from islcv.core.models.base import Problem
from islcv.core.models.estimators import Estimator

SMALL = 10**9  # rows × columns²: one core decomposes such a table in less time than that wait


def only_one() -> AbstractContextManager[Any]:
    """Keep each BLAS to one thread."""
    if threading.current_thread() is not threading.main_thread():
        return nullcontext()  # The limit is the whole process's, and two threads could leave it on.
    return _pools().limit(limits=1, user_api="blas")


def sparing(problems: Iterable[Problem]) -> AbstractContextManager[Any]:
    """The same, if the models are well-known estimators of a small table."""
    are_small = (
        isinstance(p, Estimator) and p.name_blind and p.table.n * len(p.columns) ** 2 <= SMALL
        for p in problems
    )
    return only_one() if all(are_small) else nullcontext()


@cache
def _pools() -> Any:
    """Found once, as the search takes a millisecond. scikit-learn has loaded both by now."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
