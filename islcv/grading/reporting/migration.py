"""Bring the records of an output folder from format 1, that of islcv 0.1.0, to today's."""

from pathlib import PurePosixPath
from typing import Any

from islcv.grading.reporting.records import (
    GRADED,
    Attempt,
    Record,
    Store,
    digest,
    read_json,
    result_from,
)
from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import Marker
from islcv.grading.submissions.attempts import ANSWERED, UNREADABLE
from islcv.grading.submissions.names import Names, Sender


def migrate(store: Store, marker: Marker, names: Names) -> None:
    """Rewrite each old record. Its score stands, and its file is re-run when it is given again."""
    last = store.last_run()
    if last.get("format") != 1:
        return
    still_hold = {_conditions(marker, last, unconfined) for unconfined in (False, True)}
    for path in store.paths():
        if (old := read_json(path))["format"] == 1:
            holds = old["conditions"] in still_hold
            store.save(_record(old, marker.conditions(last["seed"]) if holds else "", names))


def _conditions(marker: Marker, last: dict[str, Any], unconfined: bool) -> str:
    """Format 1's digest, which also took in the limits."""
    parts = [(p.cell.text, p.name, p.role.name, p.points) for p in marker.assignment.parts]
    settings = repr((parts, last["seed"], Limits(**last["limits"]), unconfined))
    return digest(settings.encode(), *(file.read_bytes() for file in sorted(marker.marking.files)))


def _record(old: dict[str, Any], conditions: str, names: Names) -> Record:
    path, result = PurePosixPath(old["file"]), result_from(old["result"])
    *above, name = old["student"].split("/")
    sender = names.sender(path) or Sender(name)
    if sender.may_be_a_course and name != sender.label:  # and it was taken for one
        sender = Sender(name)
    attempt = Attempt(
        file=old["file"],
        location=old.get("location", ""),
        sender=sender,
        worth=ANSWERED if result.status == GRADED else UNREADABLE,
        content=old["content"],
        conditions=conditions,
        limits={},
        result=result,
        marked_before_change=old["marked_before_change"],
        replaced=old.get("replaced", {}),
    )
    within = above or [each for each in path.parts[:-1] if names.is_personal(each) and each != name]
    within = [] if sender.system else within
    return Record(old["student"], {"": attempt}, within, [old["file"]], notes=old["notes"])
