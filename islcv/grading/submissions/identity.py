"""Tell which students an output folder knows already, so that their marks stay with them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from islcv.grading.reporting.records import Record, content_of
from islcv.grading.submissions.names import Names, Sender
from islcv.grading.submissions.roster import NAMELESS, NAMESAKE, Folder, Submission


@dataclass(frozen=True)
class _Trace:
    """What a stored student, or a submission, can be recognised by."""

    student: str
    sender: Sender
    within: Folder
    locations: set[str]
    files: set[str]
    is_named: bool
    replaced: Collection[str] = ()


def keep_names(submissions: list[Submission], records: Iterable[Record]) -> list[Submission]:
    """Give each student the name that they were first graded under, and nobody else's."""
    known = {record.student: _stored(record) for record in records}
    if not known:
        return submissions
    used, waiting = set(known), dict(enumerate(map(_given, submissions)))
    superseded: set[tuple[str, str]] = set()
    for evidence in (_same_place, _same_file, _same_person):
        for number, student in _sure_pairs(waiting, known, evidence):
            submissions[number].student = student
            superseded |= {(student, file) for file in known[student].replaced}
            del waiting[number], known[student]
    for number, trace in waiting.items():
        each = submissions[number]
        if trace.files and {(trace.sender.label, file) for file in trace.files} <= superseded:
            each.student = ""  # a first attempt, given again beside its resubmission
        elif each.student in used:
            longer = ("/".join(each.place[-depth:]) for depth in range(2, len(each.place) + 1))
            numbered = (f"{each.student} #{n}" for n in count(2))
            taken = used | {other.student for other in submissions}
            each.student = next(n for names in (longer, numbered) for n in names if n not in taken)
            each.notes += [NAMESAKE] * (NAMESAKE not in each.notes)
    return [each for each in submissions if each.student]


def known_codes(records: Iterable[Record], names: Names) -> set[str]:
    """The course codes of earlier runs, which a late file cannot show by itself."""
    attempts = (each for record in records for each in record.attempts.values())
    senders = (names.sender(PurePosixPath(a.file)) for a in attempts if not a.sender.system)
    return {sender.label for sender in senders if sender and sender.may_be_a_course}


def _stored(record: Record) -> _Trace:
    attempts = record.attempts.values()
    replaced = {content for each in attempts for content in each.replaced}
    files = {each.content for each in attempts}
    locations = {each.location for each in attempts}
    within, is_named = tuple(record.within), NAMELESS not in record.notes
    return _Trace(record.student, record.sender, within, locations, files, is_named, replaced)


def _given(submission: Submission) -> _Trace:
    notebooks = [each for each in submission.uploads if each.is_notebook]
    locations = {each.location for each in submission.uploads}
    files = set(map(content_of, notebooks))
    within, is_named = submission.within, NAMELESS not in submission.notes
    return _Trace(submission.student, submission.sender, within, locations, files, is_named)


def _sure_pairs(
    given: dict[int, _Trace], known: dict[str, _Trace], evidence: Callable[[_Trace, _Trace], bool]
) -> list[tuple[int, str]]:
    """The matches in which neither side has a second candidate."""
    pairs = [(n, name) for n in given for name in known if evidence(given[n], known[name])]
    counts = Counter(side for pair in pairs for side in pair)
    return [(number, name) for number, name in pairs if counts[number] == counts[name] == 1]


def _same_place(new: _Trace, old: _Trace) -> bool:
    return not new.locations.isdisjoint(old.locations)


def _same_file(new: _Trace, old: _Trace) -> bool:
    # Two students may hand in the very same bytes, so the name must agree too.
    return new.sender.account == old.sender.account and not new.files.isdisjoint(old.files)


def _same_person(new: _Trace, old: _Trace) -> bool:
    """The same name or account, and not in the folders of two different sections."""
    if not (new.is_named and old.is_named):  # next week's Untitled.ipynb may be anyone's
        return False
    if new.sender.account != old.sender.account and new.student != old.student:
        return False
    return all(a == b for a, b in zip(new.within[::-1], old.within[::-1], strict=False))
