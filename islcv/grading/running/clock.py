"""Time a kernel so that a busy machine costs a student nothing."""

import contextlib
import sys
import time

import psutil

TICK = 0.25  # seconds between looks at a cell that has not finished
_IDLE_SHARE = 0.02


class Clock:
    """Counts the seconds that a process computes or sleeps, and not those in a queue for a core."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._cpu = _cpu_seconds([process])
        self.looked = time.monotonic()
        self.seconds = 0.0

    def count_work(self) -> None:
        """Add the kernel's own computing since the last look."""
        self._add(_cpu_seconds([self._process]), waited=0)

    def count_work_or_sleep(self) -> None:
        """Add the computing of the kernel and its children, or the time that they all slept."""
        with contextlib.suppress(psutil.Error):
            family = [self._process, *self._process.children(recursive=True)]
            cpu, elapsed = _cpu_seconds(family), time.monotonic() - self.looked
            # Only Linux says who wants a core. Elsewhere, next to no work is taken for sleep.
            if sys.platform == "linux":
                is_busy = any(map(_wants_a_core, family))
            else:
                is_busy = cpu - self._cpu > _IDLE_SHARE * elapsed
            # If this look is late, the grader itself was held up, and the kernel is not to blame.
            self._add(cpu, waited=0 if is_busy else min(elapsed, 2 * TICK))

    def _add(self, cpu: float, waited: float) -> None:
        self.seconds += max(cpu - self._cpu, waited)
        self._cpu, self.looked = max(cpu, self._cpu), time.monotonic()


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])  # its own, and its finished children's
    return total


def _wants_a_core(process: psutil.Process) -> bool:
    try:
        threads = (psutil.Process(thread.id) for thread in process.threads())
        return any(thread.status() == psutil.STATUS_RUNNING for thread in threads)
    except psutil.Error:
        return False
