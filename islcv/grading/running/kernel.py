"""The kernel's side: a warm template process, and the fresh kernels that it forks.

Imports are most of a notebook's running time, so the template pays for them once. It is told only
module names and folders. No notebook, seed or secret has been in the memory that a kernel inherits.
"""

import builtins
import contextlib
import gc
import importlib
import json
import linecache
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil
from ipykernel.kernelapp import IPKernelApp

from islcv import seeds
from islcv.grading.running import sandbox

_LARGEST_FILE = 200 * 2**20
# What the tests compare with. A cell that replaces one of their functions has it put back.
_YARDSTICKS = ("math", "numpy", "numpy.testing", "pandas.testing", "islcv")


def serve() -> None:
    """Answer the grader's requests, a line of JSON each, until it goes away."""
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # an import that prints must not be taken for a reply
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        for line in sys.stdin:
            request = json.loads(line)
            if "import" in request:
                _preload(request["import"])
            else:
                print(os.fork() or _become_kernel(Path(request["fork"])), file=replies)
    finally:
        for child in psutil.Process().children():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
        shutil.rmtree(Path.cwd(), ignore_errors=True)
        os._exit(0)


def _preload(modules: list[str]) -> None:
    for module in modules:
        # The inline backend hooks itself into the shell when it is imported, and there is none yet.
        if not module.startswith("matplotlib_inline"):
            with contextlib.suppress(Exception):  # the notebook will meet the same error
                importlib.import_module(module)
    gc.freeze()  # or the collector in each kernel would touch, and so copy, all of these pages


def _become_kernel(folder: Path) -> NoReturn:
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(folder / "log", os.O_WRONLY | os.O_CREAT), 2)
        os.dup2(os.open(os.devnull, os.O_RDWR), 0)
        os.dup2(0, 1)
        os.closerange(3, 1024)
        run_kernel(folder)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def run_kernel(folder: Path) -> None:
    settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    _preload(settings["imports"])  # where nothing forks, each kernel imports for itself
    _move_into(folder)
    if sys.platform == "linux":
        sandbox.limit_resources(settings["memory"], _LARGEST_FILE)
    if settings["readable"] is not None:
        sandbox.confine(folder, settings["readable"])
        _run_joblib_in_process()
    _seed(settings["seed"])
    app = IPKernelApp.instance(connection_file=str(folder / "connection.json"))
    app.capture_fd_output = False
    app.config.HistoryManager.enabled = False
    app.config.InteractiveShell.xmode = "Plain"
    vars(app)["parse_command_line"] = lambda _: None  # its parser is slow to build
    app.initialize([])
    _adapt(app.shell, undrawn=settings["undrawn"])
    _spare_effort(app.kernel)
    sys.path.insert(0, "")  # for modules beside the notebook: under -P, IPython leaves this out
    app.start()


def _move_into(folder: Path) -> None:
    home = folder / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE", "TMPDIR", "XDG_CACHE_HOME", "IPYTHONDIR"):
        os.environ[name] = str(home)
    tempfile.tempdir = None
    os.chdir(folder / "work")


def _run_joblib_in_process() -> None:
    """Worker pools need shared memory, which is out of reach, and `n_jobs=2` is no mistake."""
    import joblib

    joblib.parallel_config(backend="sequential")


def _seed(seed: int | None) -> None:
    if seed is not None:
        os.environ[seeds.VARIABLE] = str(seed)
    random.seed(seed or 0)
    np.random.seed(seed or 0)


def _spare_effort(kernel: Any) -> None:
    """Half of a cell's messages are for a screen, and there is none. Each cell is parsed twice."""
    # These names are private. If ipykernel changes them, the effort is merely spent again.
    publish = getattr(kernel, "_publish_status", print)
    transformer = kernel.shell.input_transformer_manager
    kernel._publish_status = lambda status, *rest, **named: (
        None if status == "busy" else publish(status, *rest, **named)
    )
    kernel._publish_execute_input = lambda *_, **__: None
    kernel._execute_sleep = 0  # a pause for output to precede the reply, and we wait for both
    transformer.transform_cell = lru_cache(1)(transformer.transform_cell)


def _adapt(shell: Any, *, undrawn: int) -> None:
    def leave() -> NoReturn:
        raise SystemExit

    def system(command: str) -> None:
        # IPython's own needs a terminal device, which the sandbox withholds.
        done = subprocess.run(shell.var_expand(command, depth=1), shell=True, capture_output=True)
        print((done.stdout + done.stderr).decode(errors="replace"), end="")

    def restore_yardsticks(_: object) -> None:
        for module, functions in originals:
            vars(module).update(functions)

    originals = [
        (module, {name: value for name, value in vars(module).items() if callable(value)})
        for module in filter(None, map(sys.modules.get, _YARDSTICKS))
    ]
    shell.events.register("pre_run_cell", restore_yardsticks)
    _lend_builtins(shell)
    _report_failing_lines(shell)
    _draw_inline(shell)
    shell.ask_exit = leave  # so that exit() ends its cell and not the kernel
    shell.system = system
    shell.new_modules = partial(_new_modules, set(sys.modules), os.getcwd())
    if undrawn:
        _draw_nothing(shell, undrawn)


def _lend_builtins(shell: Any) -> None:
    """After `sum = 0`, a hidden test could not call `sum`, and the student would never know."""
    shelved: dict[str, Any] = {}

    def shelve(cell: Any) -> None:
        hidden = cell.raw_cell.partition("BEGIN HIDDEN TESTS")[2]
        for name in re.findall(r"(?<![\w.])(\w+)\(", hidden):
            if hasattr(builtins, name) and not callable(shell.user_ns.get(name, print)):
                shelved[name] = shell.user_ns.pop(name)

    def put_back(_: object) -> None:
        shell.user_ns.update(shelved)
        shelved.clear()

    shell.events.register("pre_run_cell", shelve)
    shell.events.register("post_run_cell", put_back)


def _report_failing_lines(shell: Any) -> None:
    """Send the notebook's own lines in a traceback with the reply, for the feedback to quote."""

    def report(result: Any) -> None:
        if error := getattr(result, "error_in_exec", None):
            lines = [
                linecache.getline(frame.f_code.co_filename, number).strip()
                for frame, number in traceback.walk_tb(error.__traceback__)
                if frame.f_globals is shell.user_global_ns
            ]
            shell.payload_manager.write_payload({"source": "islcv", "lines": lines[:-20:-1]})

    shell.events.register("post_run_cell", report)


def _draw_inline(shell: Any) -> None:
    """A figure meant for a window or a widget, whatever the backend asked for, is a picture."""
    enable = shell.enable_matplotlib
    shell.enable_matplotlib = lambda gui=None: enable("inline")
    if matplotlib := sys.modules.get("matplotlib"):
        vars(matplotlib)["use"] = lambda *_, **__: None


def _new_modules(known: set[str], folder: str) -> list[str]:
    """The public, installed modules that have been imported since the kernel started."""
    return [
        name
        for name, module in list(sys.modules.items())
        if name not in known
        and not re.search(r"(^|\.)_|\..*\..*\.", name)
        and not (getattr(module, "__file__", None) or folder).startswith(folder)
    ]


def _draw_nothing(shell: Any, cells: int) -> None:
    """In this many cells, figures are still made, for tests to inspect, but not into pictures."""
    formatter, plots = shell.display_formatter, sys.modules.get("islcv.plots")
    every_type, formatter.active_types = formatter.active_types, ["text/plain"]
    draw = getattr(plots, "show", print)

    def show(alt: str) -> None:
        draw(alt) if cells <= 0 else importlib.import_module("matplotlib.pyplot").close()

    def count(cell: Any) -> None:
        nonlocal cells
        cells -= cell.store_history  # a magic such as %%capture runs a cell within the cell
        if cells == 0:
            formatter.active_types = every_type

    cells += 1  # the count is taken before each cell
    shell.events.register("pre_run_cell", count)
    if plots:
        vars(plots)["show"] = show


if __name__ == "__main__":
    gc.set_threshold(20_000)
    run_kernel(Path(sys.argv[1])) if sys.argv[1:] else serve()
