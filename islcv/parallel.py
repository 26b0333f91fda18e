"""Run many pieces of work through joblib, with a progress bar and each warning given once."""

import sys
import threading
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")
PATIENCE = 1.5  # seconds before a progress bar appears
Heard = list[tuple[type[Warning], str]]


def run(
    function: Callable[..., Result],
    tasks: Iterable[tuple[Any, ...]],
    total: int,
    *,
    n_jobs: int | None = None,
    label: str = "Fitting",
) -> Iterator[Result]:
    """Yield ``function(*task)`` for each task, in order, wherever it was computed."""
    from joblib import Parallel, delayed, effective_n_jobs

    if effective_n_jobs(n_jobs) == 1:
        results = (_recorded(function, task) for task in tasks)
    else:
        # scikit-learn's settings belong to a thread, and transform_output can change the numbers.
        settings = sys.modules["sklearn"].get_config() if "sklearn.base" in sys.modules else None
        calls = (delayed(_as_at_home)(function, task, settings) for task in tasks)
        results = Parallel(n_jobs, return_as="generator")(calls)
    heard: dict[tuple[type[Warning], str], None] = {}
    for result, said in progress(results, total, label):
        heard |= dict.fromkeys(said)
        yield result
    for category, message in heard:
        warnings.warn(message, category, stacklevel=2)


def _recorded(function: Callable[..., Result], task: tuple[Any, ...]) -> tuple[Result, Heard]:
    with recording() as said:
        return function(*task), said


def _as_at_home(
    function: Callable[..., Result], task: tuple[Any, ...], settings: dict[str, Any] | None
) -> tuple[Result, Heard]:
    """Do a task elsewhere, under the caller's settings of scikit-learn."""
    if settings is None:
        return _recorded(function, task)
    from sklearn import config_context

    with config_context(**settings):
        return _recorded(function, task)


class _Recorder:
    """``warnings.catch_warnings`` for threads, which share the state that it saves and restores.

    The first thread to arrive changes that state, and the last to leave puts it back.
    """

    def __init__(self) -> None:
        self.lock, self.restore = threading.Lock(), ExitStack()
        self.lists: dict[int, list[Heard]] = {}  # by thread, innermost last

    def start(self, heard: Heard) -> None:
        with self.lock:
            if not self.lists:
                self.restore.enter_context(warnings.catch_warnings(action="always"))
                warnings.showwarning = partial(self.show, warnings.showwarning)
            self.lists.setdefault(threading.get_ident(), []).append(heard)

    def stop(self) -> None:
        thread = threading.get_ident()
        with self.lock:
            self.lists[thread].pop()
            if not self.lists[thread]:
                del self.lists[thread]
            if not self.lists:
                self.restore.close()

    def show(self, usual: Callable[..., None], message: Any, category: Any, *where: Any) -> None:
        if mine := self.lists.get(threading.get_ident()):
            mine[-1].append((category, str(message)))
        else:
            usual(message, category, *where)


_RECORDER = _Recorder()


@contextmanager
def recording() -> Iterator[Heard]:
    """Collect this thread's warnings in a list, and show none of them."""
    heard: Heard = []
    _RECORDER.start(heard)
    try:
        yield heard
    finally:
        _RECORDER.stop()


def progress(items: Iterable[Result], total: int, label: str) -> Iterator[Result]:
    """Yield the items, with a bar if that takes long and someone is watching. It then vanishes."""
    from tqdm import tqdm

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    # A front end that accepts typed input has a person at it; nbconvert and nbval do not.
    watched = kernel is not None and kernel.get_parent().get("content", {}).get("allow_stdin")
    place = {"file": _NotebookLine(), "ncols": 80, "ascii": False} if watched else {"disable": None}
    with tqdm(items, label, total, leave=False, delay=PATIENCE, unit="", **place) as bar:
        yield from bar


class _NotebookLine:
    """A line of a cell's output that can be rewritten and, unlike tqdm's widget, emptied."""

    def __init__(self) -> None:
        self.name, self.shown = uuid.uuid4().hex, False

    def write(self, text: str) -> None:
        from IPython.display import publish_display_data

        line = {"text/plain": text.strip()} if text.strip() else {}
        publish_display_data(line, transient={"display_id": self.name}, update=self.shown)
        self.shown = True

    def flush(self) -> None:
        """Nothing is buffered."""
