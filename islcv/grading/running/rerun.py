"""Run cells on a fresh kernel with nbclient, within limits, and survive whatever they do."""

import asyncio
import contextlib
import logging
import re
import time
from base64 import b64encode
from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any

import nbformat
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from nbclient import NotebookClient
from nbclient.client import CellExecutionComplete
from nbclient.exceptions import DeadKernelError

from islcv.grading.running.clock import TICK, Clock
from islcv.grading.running.launcher import Kernel, Launcher, Stopped
from islcv.grading.source.support import copy_files

TEXT_PER_CELL = 5_000
RICH_OUTPUT_PER_RUN = 3_000_000
_MARKUP = 100_000  # characters of HTML or Markdown in one output
_RICH = ("image/png", "image/jpeg", "image/svg+xml", "text/html", "text/markdown", "text/latex")
_NEVER = 10**6
_LARGEST_MESSAGE = 100 * 2**20
_START_UP_SECONDS = 600
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_SILENT = logging.Logger(__name__, logging.CRITICAL)  # what nbclient would log is in the outcomes


@dataclass(frozen=True)
class Limits:
    cell_seconds: int = 30
    notebook_seconds: int = 600
    memory_mb: int = 2048


@dataclass
class Outcome:
    """What one cell did. `stopped` says why it was cut short, if it was.

    `lines` are the notebook's own lines in the error's traceback, from the innermost.
    """

    error: str = ""
    message: str = ""
    stopped: str = ""
    value: str = ""
    text: str = ""
    images: list[str] = field(default_factory=list)
    markup: list[tuple[str, str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @property
    def problem(self) -> str:
        return self.stopped or ": ".join(filter(None, [self.error, self.message]))


@dataclass(frozen=True)
class Runner:
    """Where and how cells run. With `readable` as None, they are not confined.

    The first `undrawn` cells' figures are not made into pictures, which takes longer than the rest.
    """

    launcher: Launcher
    limits: Limits
    folder: Path
    files: Collection[Path]
    readable: list[tuple[str, bool]] | None = None
    undrawn: int = 0

    def run(self, cells: Mapping[int, str], seed: int | None) -> dict[int, Outcome]:
        """Run the cells in order. Those that the time limit left no room for have no outcome.

        A cell that hangs or kills the kernel is struck out, and the rest start again on a new
        kernel. An interrupt would be quicker, but a loop can ignore it, or leave memory full.
        """
        outcomes: dict[int, Outcome] = {}
        seconds_left: float = self.limits.notebook_seconds
        while len(outcomes) < len(cells) and seconds_left > 0:
            struck_out = {key for key, outcome in outcomes.items() if outcome.stopped}
            rest = {key: code for key, code in cells.items() if key not in struck_out}
            # ZeroMQ cannot use the loop that Windows has by default.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
                ran, seconds = loop.run(self._until_stopped(rest, seed, seconds_left))
            outcomes |= ran
            seconds_left -= seconds
            self.launcher.check_open()
        return outcomes

    async def _until_stopped(
        self, cells: Mapping[int, str], seed: int | None, seconds: float
    ) -> tuple[dict[int, Outcome], float]:
        outcomes = {}
        async with self._session(seed) as session:
            for key, code in cells.items():
                outcomes[key] = await session.run(code)
                if outcomes[key].stopped or session.clock.seconds >= seconds:
                    break
        return outcomes, session.clock.seconds

    @contextlib.asynccontextmanager
    async def _session(self, seed: int | None) -> AsyncIterator["_Session"]:
        settings = {"readable": self.readable, "undrawn": self.undrawn, "seed": seed}
        with self.launcher.folder() as folder:
            copy_files(self.files, self.folder, folder / "work")
            with self.launcher.kernel(
                folder, memory=self.limits.memory_mb << 20, **settings
            ) as kernel:
                client = _Client(kernel)
                try:
                    await client.connect()
                    yield _Session(client, Clock(kernel.process), self.limits)
                finally:
                    client.context.destroy(linger=0)


class _Client(AsyncKernelClient):
    """A client for a kernel that no KernelManager started."""

    def __init__(self, kernel: Kernel) -> None:
        context = zmq.asyncio.Context()
        context.setsockopt(zmq.RECONNECT_IVL, 5)
        context.setsockopt(zmq.MAXMSGSIZE, _LARGEST_MESSAGE)
        context.setsockopt(zmq.RCVHWM, 100_000)  # past it, the kernel drops messages
        super().__init__(context=context)
        self._kernel = kernel
        self.load_connection_info(kernel.connection)  # type: ignore[arg-type]

    async def is_alive(self) -> bool:  # type: ignore[override]
        return self._kernel.is_alive()

    async def connect(self) -> None:
        """Wait until output gets through. `wait_for_ready` would then idle for 0.2 s more."""
        self.start_channels(stdin=False, hb=False, control=False)
        deadline = time.monotonic() + _START_UP_SECONDS
        while self._kernel.is_alive() and time.monotonic() < deadline:
            self.kernel_info()
            with contextlib.suppress(Empty):
                await self.get_shell_msg(timeout=1)
                await self.get_iopub_msg(timeout=0.05)
                return
        log = (self._kernel.folder / "log").read_text(encoding="utf-8", errors="replace").strip()
        raise Stopped(f"A kernel did not start. {log.rpartition(chr(10))[2]}")


class _Session(NotebookClient):
    """nbclient, on a `Clock`, keeping only a bounded amount of text, HTML and pictures."""

    def __init__(self, client: _Client, clock: Clock, limits: Limits) -> None:
        super().__init__(
            nbformat.NotebookNode(cells=[None]),
            timeout=None,
            iopub_timeout=_NEVER,  # or a test's partial credit could go unread
            allow_errors=True,
            record_timing=False,
            on_cell_executed=self._read_reply,
            log=_SILENT,
        )
        self.kc = client
        self.clock = clock
        self._limits = limits
        self._room = RICH_OUTPUT_PER_RUN

    async def run(self, code: str) -> Outcome:
        self._outcome = outcome = Outcome()
        self._deadline = self.clock.seconds + self._limits.cell_seconds
        cell = nbformat.NotebookNode(cell_type="code", source=code, metadata={})
        task = asyncio.ensure_future(self.async_execute_cell(cell, 0))
        while not task.done() and not self._is_overdue:
            if not (await asyncio.wait([task], timeout=TICK))[0]:
                self.clock.count_work_or_sleep()
        self.clock.count_work()
        if self._is_overdue:
            task.cancel()
            outcome.stopped = f"It ran for more than {self._limits.cell_seconds} s and was stopped"
        try:
            await task
        except (DeadKernelError, asyncio.CancelledError):  # nbclient takes one for the other
            outcome.stopped = outcome.stopped or "It crashed the kernel"
        if outcome.error == "MemoryError":
            outcome.stopped = f"It needed more than {self._limits.memory_mb} MB of memory"
        return outcome

    @property
    def _is_overdue(self) -> bool:
        return self.clock.seconds > self._deadline

    def _read_reply(self, execute_reply: dict[str, Any], **_: Any) -> None:
        # The verdict is the kernel's reply: output can be silenced, and a warning is no failure.
        reply = execute_reply["content"]
        if reply["status"] != "ok":
            self._outcome.error = _clean(reply.get("ename") or "Error")[:100]
            self._outcome.message = _clean(reply.get("evalue", ""))[:1000]
            payloads = reply.get("payload", [])
            self._outcome.lines = [line for each in payloads for line in each.get("lines", [])]

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> None:
        content, kind = msg["content"], msg["msg_type"]
        if time.monotonic() > self.clock.looked + 4 * TICK:  # a flood keeps `run` from looking
            self.clock.count_work()
        if self._is_overdue or (kind == "status" and content["execution_state"] == "idle"):
            raise CellExecutionComplete
        if kind == "stream":
            self._write(content["text"])
        elif kind == "error":
            self._write("\n".join(content["traceback"]))
        elif kind in ("display_data", "execute_result"):
            self._show(content["data"])
            if kind == "execute_result":
                self._outcome.value = _clean(content["data"].get("text/plain", ""))[:TEXT_PER_CELL]

    def _show(self, data: dict[str, Any]) -> None:
        kind = next((kind for kind in _RICH if kind in data), None)
        content = _clean(data[kind]).strip() if kind else ""
        if kind is None:
            self._write(f"{data.get('text/plain', '')}\n")
        elif len(content) > (self._room if "image" in kind else min(self._room, _MARKUP)):
            self._write(f"{data.get('text/plain', '')}\n[left out, to keep this page small]\n")
        else:
            self._room -= max(len(content), RICH_OUTPUT_PER_RUN // 200)
            if "image" not in kind:
                self._outcome.markup.append((kind, content))
            else:
                encoded = b64encode(content.encode()).decode() if "svg" in kind else content
                self._outcome.images.append(f"data:{kind};base64,{encoded}")

    def _write(self, text: str) -> None:
        if len(self._outcome.text) <= TEXT_PER_CELL:
            self._outcome.text = shorten(self._outcome.text + _clean(text[: 4 * TEXT_PER_CELL]))


def shorten(text: str, limit: int = TEXT_PER_CELL) -> str:
    return text if len(text) <= limit else text[:limit] + "\n[the rest is left out]"


def _clean(text: object) -> str:
    return _COLOURS.sub("", str(text)).encode("utf-8", "replace").decode("utf-8")
