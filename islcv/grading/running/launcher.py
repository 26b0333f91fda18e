"""Start and stop kernels, each in a folder of its own and with none of the grader's environment."""

import contextlib
import json
import os
import secrets
import signal
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil
from jupyter_client.connect import write_connection_file

import islcv

_COMMAND = [sys.executable, "-P", "-m", "islcv.grading.running.kernel"]
_PASSED_ON = ("LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC")
_ALWAYS = ["joblib", "landlockpy", "seccompy", "numpy.testing", "ipykernel.debugger"]
_ALWAYS += ["IPython.core.debugger", "IPython.core.completerlib", "IPython.extensions.storemagic"]
_ALWAYS += ["IPython.core.oinspect", "tornado.platform.asyncio", "importlib.readers"]
# Forking a process that has loaded the system's libraries is safe on Linux alone.
FORKS = sys.platform == "linux"


class Stopped(RuntimeError):
    """The launcher is closed or broken, which is no student's fault."""


@dataclass(frozen=True)
class Kernel:
    process: psutil.Process
    folder: Path
    connection: dict[str, Any]

    def is_alive(self) -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE
        return False

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, psutil.NoSuchProcess):
            if FORKS:
                os.killpg(self.process.pid, signal.SIGKILL)
            else:
                for process in [*self.process.children(recursive=True), self.process]:
                    process.kill()


class Launcher:
    """Hands out fresh kernels, to any thread. Closing it kills those that still run."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="islcv-", ignore_cleanup_errors=True)
        self._environment = _environment(self._folder.name)
        self._lock = threading.Lock()
        self._running: list[Kernel] = []
        self._closed = False
        self._imports: list[str] = []
        self._template = self._spawn([], subprocess.PIPE, subprocess.DEVNULL) if FORKS else None
        self.preload(_ALWAYS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for kernel in list(self._running):
            kernel.kill()
        if self._template:
            self._template.kill()
            with self._lock, contextlib.suppress(BrokenPipeError), self._template:
                pass
        self._folder.cleanup()

    def preload(self, modules: Iterable[str]) -> None:
        """Have these modules imported already in the kernels to come."""
        if self._template:
            self._ask({"import": list(modules)})
        else:
            self._imports += modules

    def check_open(self) -> None:
        if self._closed:
            raise Stopped("Grading was interrupted.")

    @contextlib.contextmanager
    def folder(self) -> Iterator[Path]:
        """A kernel's folder. The notebook runs in its subfolder `work`."""
        with tempfile.TemporaryDirectory(dir=self._folder.name, ignore_cleanup_errors=True) as name:
            (Path(name) / "work").mkdir()
            yield Path(name)

    @contextlib.contextmanager
    def kernel(self, folder: Path, **settings: Any) -> Iterator[Kernel]:
        self.check_open()
        settings["imports"] = self._imports
        (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        address = {"transport": "ipc", "ip": "../socket"} if FORKS else {"ip": "127.0.0.1"}
        _, connection = write_connection_file(
            str(folder / "connection.json"),
            key=secrets.token_hex().encode(),
            **address,  # type: ignore[arg-type]
        )
        if self._template:
            process = psutil.Process(int(self._ask({"fork": str(folder)})))
        else:
            with open(folder / "log", "w", encoding="utf-8") as log:
                process = self._spawn([str(folder)], subprocess.DEVNULL, log)
        kernel = Kernel(process, folder, dict(connection))
        with contextlib.ExitStack() as closing:
            if not self._template:  # It is our own child, and lingers until it is waited for.
                closing.callback(process.wait)
            closing.callback(kernel.kill)
            self._running.append(kernel)
            closing.callback(self._running.remove, kernel)
            if FORKS:  # a socket's path may have 107 bytes, and the folder's may be longer
                handle = os.open(folder, os.O_RDONLY)
                closing.callback(os.close, handle)
                kernel.connection["ip"] = f"/proc/self/fd/{handle}/socket"
            yield kernel

    def _spawn(self, arguments: list[str], pipe: int, log: Any) -> psutil.Popen:
        return psutil.Popen(
            [*_COMMAND, *arguments],
            stdin=pipe,
            stdout=pipe,
            stderr=log,
            text=True,
            cwd=self._folder.name,
            env=self._environment,
            start_new_session=True,  # Ctrl-C is for the grader, which then stops the kernels
        )

    def _ask(self, request: dict[str, Any]) -> str:
        assert self._template is not None
        with self._lock, contextlib.suppress(BrokenPipeError, ValueError):
            print(json.dumps(request), file=self._template.stdin, flush=True)
            if reply := (self._template.stdout.readline() if "fork" in request else "sent"):
                return reply
        raise Stopped("The process that starts the kernels has stopped. Run the command again.")


def _environment(home: str) -> dict[str, str]:
    # The working folder is left out unless islcv is in it: the kernel must find this very copy.
    ours = Path(islcv.__file__).resolve().parents[1]
    paths = [*(Path(path).resolve() for path in sys.path), ours]
    search = [str(path) for path in paths if path == ours or path != Path.cwd()]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), home),
        # One core each: the jobs run side by side, and threads do not survive a fork.
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        # Memory is limited by address space, of which the default allocators reserve gigabytes.
        "MALLOC_ARENA_MAX": "1",
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        # An install fails at once, instead of retrying until its cell runs out of time.
        **dict.fromkeys(("PIP_NO_INDEX", "PIP_DRY_RUN", "PIP_DISABLE_PIP_VERSION_CHECK"), "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(search),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "XDG_CACHE_HOME": str(cache / "islcv"),  # matplotlib's list of fonts is slow to make
        **({} if FORKS else {"MPLCONFIGDIR": str(cache / "islcv")}),  # macOS and Windows use this
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
    }
