"""Time two ways to the same numbers, turn and turn about, and report the ratio."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

Work = Callable[[], Any]
SECONDS = 0.6  # spent on each race, and up to five rounds if a round takes less than this
SLOW = 3.0  # A peer that takes more seconds than this is run only once.
clock = time.perf_counter  # --cpu replaces it


class Race(NamedTuple):
    """One piece of work, done by islcv and by a peer."""

    work: str
    ours: Work
    peer_name: str = ""
    peer: Work | None = None
    target: float | None = None
    tolerance: float = 1e-7  # how far, relatively, the two sides' numbers may differ
    share: float = 1  # of the work that the peer is timed on


def seconds(work: Work) -> float:
    """The time of one call."""
    start = clock()
    work()
    return clock() - start


def median_seconds(*sides: Work) -> list[float]:
    """Alternate the sides, so that a busy moment of the machine slows them alike."""
    times: list[list[float]] = [[] for _ in sides]
    deadline = clock() + SECONDS
    while not times[0] or (clock() < deadline or len(times[0]) < 5 * _quick(times)):
        for side, taken in zip(sides, times, strict=True):
            taken.append(seconds(side))
            taken += [seconds(side) for _ in range(8 if taken[-1] < 0.02 else 0)]
    return [statistics.median(taken) for taken in times]


def _quick(times: list[list[float]]) -> bool:
    return sum(taken[-1] for taken in times) < SECONDS


def peak_megabytes(work: Work) -> float:
    """The most memory that one call holds at a time, numpy's arrays included."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def duration(taken: float) -> str:
    """Three significant digits, in milliseconds or seconds."""
    return f"{taken * 1000:.3g} ms" if taken < 0.9995 else f"{taken:.3g} s"


def ratio(value: float) -> str:
    """'4.2x', '310x'."""
    return f"{value:,.0f}x" if value >= 10 else f"{value:.1f}x"


def verdict(value: float, target: float | None) -> str:
    """The target, marked if it was missed."""
    return "" if target is None else f"{target:,g}x" + (" **missed**" if value < target else "")


def line(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    """Start a Markdown table."""
    print()
    line(*cells)
    print("|---" * len(cells) + "|")


def run(races: Iterable[Race]) -> None:
    """Check that both sides agree, which also warms them up, and then time them."""
    header("Work", "islcv", "Peak memory", "Peer", "Its time", "Speed-up", "Target")
    for race in races:
        numbers = race.ours()
        memory = f"{peak_megabytes(race.ours):,.1f} MB"
        if race.peer is None:
            line(race.work, duration(*median_seconds(race.ours)), memory, "", "", "", "")
            continue
        start, expected = clock(), race.peer()
        theirs = clock() - start
        np.testing.assert_allclose(
            np.ravel(numbers), np.ravel(expected), rtol=race.tolerance, err_msg=race.work
        )
        if theirs > SLOW:
            (ours,) = median_seconds(race.ours)
        else:
            ours, theirs = median_seconds(race.ours, race.peer)
        theirs /= race.share
        result = duration(theirs), ratio(theirs / ours), verdict(theirs / ours, race.target)
        line(race.work, duration(ours), memory, race.peer_name, *result)
