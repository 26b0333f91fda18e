"""Hold an output folder for one run, and keep it to one assignment and one set of settings."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from islcv.grading.reporting.records import Store
from islcv.grading.running.rerun import Limits
from islcv.grading.source.assignment import Role
from islcv.grading.source.homework import Homework
from islcv.grading.source.notebooks import checksum


@dataclass(frozen=True)
class Settings:
    """What a run is told, and later runs into the same folder reuse."""

    seed: int
    limits: Limits
    due: str = ""
    each_file: bool = False


@contextmanager
def held(output: Path) -> Iterator[Store]:
    """Keep a second grader out. The system lets go of the lock however this process ends."""
    is_new, lock = not output.exists(), FileLock(output / ".grading.lock")
    output.mkdir(parents=True, exist_ok=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise ValueError(
            f"Another `islcv grade` is writing to {output}. Wait for it to finish."
        ) from None
    try:
        yield Store(output)
    finally:
        lock.release()
        if is_new and all(file.suffix == ".lock" for file in output.iterdir()):
            for file in output.iterdir():
                file.unlink()
            output.rmdir()


def settings_for(
    store: Store, homework: Homework, limits: dict[str, int], **asked: Any
) -> Settings:
    """The folder's settings, changed by those that are asked for."""
    last = store.last_run()
    if last and (difference := _difference(last, homework)):
        raise ValueError(
            f"That folder holds the grades for {last['assignment']}{difference}. Choose another "
            "with -o. If this is the same assignment, copy marks.csv there."
        )
    stored = {name: last[name] for name in ("seed", "due", "each_file") if name in last}
    settings = Settings(10**6 + secrets.randbelow(10**9), Limits(**last.get("limits", {}) | limits))
    return replace(settings, **stored | {k: v for k, v in asked.items() if v is not None})


def save_settings(store: Store, homework: Homework, settings: Settings) -> None:
    store.save_run(
        assignment=homework.path.name,
        titles=_titles(homework),
        given=sorted(_given(homework)),
        questions=[asdict(question) for question in homework.questions],
        **asdict(settings),
    )


def _difference(last: dict[str, Any], homework: Homework) -> str:
    """What tells another assignment from a mended one. Question names cannot: they are reused."""
    if last["assignment"] != homework.path.name:
        return f", not {homework.path.name}"
    if last.get("titles", _titles(homework)) != _titles(homework):
        return f" with the title {'; '.join(last['titles'].values())!r}"
    before = set(last.get("given", []))
    return ", in which most cells differ" * (2 * len(before & _given(homework)) < len(before))


def _titles(homework: Homework) -> dict[str, str]:
    return {name: assignment.title for name, assignment in homework.notebooks.items()}


def _given(homework: Homework) -> set[str]:
    parts = (part for assignment in homework.notebooks.values() for part in assignment.parts)
    return {checksum(part.released) for part in parts if part.role is not Role.ANSWER}
