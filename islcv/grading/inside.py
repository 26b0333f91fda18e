"""The grader's commands that are run from a notebook. They import the rest only when called."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Any

_NO_FILE = """\
This notebook's file was not found. Save it, and give its name: check_notebook("hw1.ipynb").
On Colab a notebook is not a file. Choose File > Download > Download .ipynb, drag that file into
the Files pane on the left, and give its name here."""


def check_notebook(path: str | Path | None = None) -> None:
    """Re-run your saved notebook from the top on other data, and print what goes wrong.

    It does what ``islcv check`` does, on a kernel of its own, so your variables stay as they are.
    Under a grader it does nothing, so the call can stay in a notebook that you hand in.

    Parameters
    ----------
    path : str or Path, optional
        The notebook's file. JupyterLab and VS Code know it, and there it can be left out.

    Examples
    --------
    >>> check_notebook("nowhere.ipynb")  # doctest: +ELLIPSIS
    This notebook's file was not found. Save it, and give its name: ...
    """
    if "NBGRADER_EXECUTION" in os.environ:  # the check's own kernel has it too
        return
    from islcv.grading.check import check, verdict
    from islcv.grading.running.rerun import Limits

    notebook = Path(path or _own_file())
    if not notebook.is_file():
        print(_NO_FILE)
        return
    saved = datetime.fromtimestamp(notebook.stat().st_mtime)
    print(f"Checking {notebook.name} as saved at {saved:%H:%M:%S}. Save first if you changed it.")
    # The re-run needs an event loop, and this thread's is the notebook's own.
    pool = ThreadPoolExecutor(1)
    task = pool.submit(check, notebook, Limits())
    pool.shutdown(wait=False)  # so that the stop button need not wait for it
    print(verdict(notebook, task.result()))


def mark(folder: str | Path = ".") -> Any:
    """Mark the written answers in a folder that ``islcv grade`` wrote.

    Parameters
    ----------
    folder : str or Path
        The output folder. Its own ``marking.ipynb`` needs none.

    Returns
    -------
    ipywidgets.Widget
        One question and one answer at a time. Each action is saved in ``marks.csv`` at once.

    Examples
    --------
    >>> mark("nowhere")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: ...nowhere holds no grades. Give the folder that `islcv grade -o` wrote.
    """
    from islcv.grading.marking.desk import Desk
    from islcv.grading.marking.pile import Pile

    return Desk(Pile(Path(folder).expanduser().resolve()))


def _own_file() -> str:
    from IPython import get_ipython

    names = shell.user_ns if (shell := get_ipython()) else {}
    session = os.environ.get("JPY_SESSION_NAME", "")
    # Some servers give the path from their own folder, and a kernel starts in the notebook's.
    beside = session if os.path.isabs(session) else os.path.basename(session)
    return names.get("__vsc_ipynb_file__") or beside
