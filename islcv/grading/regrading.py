"""Bring one student's record up to date, re-running only what a stored result does not settle."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

from islcv.grading.reporting.marks import MarksFile
from islcv.grading.reporting.records import GRADED, Attempt, Record, Result, Store, content_of
from islcv.grading.running.launcher import Stopped
from islcv.grading.running.scoring import Marker
from islcv.grading.source.homework import qualified
from islcv.grading.source.notebooks import cells_of, parse
from islcv.grading.submissions import attempts
from islcv.grading.submissions.names import Names
from islcv.grading.submissions.roster import Submission
from islcv.grading.submissions.uploads import Upload

_OUTDATED = "graded under an earlier source or seed: give the file again"


@dataclass(frozen=True)
class Regrader:
    markers: dict[str, Marker]
    store: Store
    marks: MarksFile
    names: Names
    rate: attempts.Rate
    seed: int
    fresh: bool
    handed_in: set[str]  # every path in this run: a student's earlier file may now be another's

    @cached_property
    def _conditions(self) -> dict[str, str]:
        return {name: marker.conditions(self.seed) for name, marker in self.markers.items()}

    @cached_property
    def _limits(self) -> dict[str, int]:
        runner = next(iter(self.markers.values())).marking
        return asdict(runner.limits) | {"unconfined": runner.readable is None}

    def has_work(self, submission: Submission) -> bool:
        record = self.store.get(submission.student) or Record(submission.student)
        return not all(
            self._stands(record.attempts.get(notebook), notebook, upload)
            for notebook, upload in self._chosen(submission).items()
        )

    def update(self, submission: Submission) -> None:
        record = self.store.get(submission.student) or Record(submission.student)
        chosen = self._chosen(submission)
        for notebook, upload in chosen.items():
            earlier = record.attempts.get(notebook)
            if not self._stands(earlier, notebook, upload):
                record.attempts[notebook] = self._attempt(submission, notebook, upload, earlier)
            elif earlier and earlier.content == content_of(upload):
                sender = self.names.sender(upload.path) or earlier.sender
                earlier.file, earlier.location = str(upload.path), upload.location
                earlier.sender = sender
        passed_over = attempts.rivals(submission.uploads, chosen.values(), self.names)
        record.rivals = self._joined(record.rivals, [*chosen.values(), *passed_over])
        record.files = self._joined(record.files, submission.uploads)
        record.within, record.notes = list(submission.within or record.within), submission.notes
        self.store.save(record)

    def current(self, record: Record, present: dict[str, str]) -> Record:
        """A student who is not in this run keeps their row, and their grade if it still holds.

        `present` has the digests of the files of those who are in it.
        """
        for notebook, attempt in record.attempts.items():
            if attempt.conditions != self._conditions[notebook]:
                attempt.result = Result(_OUTDATED)
        twin = next((name for name, each in present.items() if each == digests(record)), None)
        if record.student in present or (record.result.status in (GRADED, _OUTDATED) and not twin):
            return record
        note = (
            f"From an earlier run{f', and the same file as {twin}' if twin else ''}. "
            f"To drop this row, delete records/{self.store.path(record.student).name}."
        )
        return replace(record, notes=[note])

    def _joined(self, earlier: list[str], uploads: list[Upload]) -> list[str]:
        return sorted((set(earlier) - self.handed_in) | {str(upload.path) for upload in uploads})

    def _chosen(self, submission: Submission) -> dict[str, Upload]:
        return attempts.choose(submission.uploads, self.markers, self.names, self.rate)

    def _stands(self, earlier: Attempt | None, notebook: str, upload: Upload) -> bool:
        """Whether the stored attempt is this very file's, or one that comes before it."""
        if self.fresh or not earlier:
            return False
        if (content := content_of(upload)) == earlier.content:
            return earlier.conditions == self._conditions[notebook] and self._within_limits(earlier)
        if upload.location == earlier.location:
            return False
        sender = self.names.sender(upload.path)
        if sender and sender.moment and earlier.sender.moment:  # whichever was graded first
            return (earlier.worth, earlier.sender.moment) > (self.rate(upload).worth, sender.moment)
        return content in earlier.replaced  # the first download does not undo a resubmission

    def _within_limits(self, earlier: Attempt) -> bool:
        """Higher limits change nothing for a notebook that met none."""
        return earlier.limits == self._limits or (
            not earlier.result.met_a_limit
            and earlier.limits.get("unconfined") == self._limits["unconfined"]
            and all(self._limits[name] >= limit for name, limit in earlier.limits.items())
        )

    def _attempt(
        self, submission: Submission, notebook: str, upload: Upload, earlier: Attempt | None
    ) -> Attempt:
        marker, content = self.markers[notebook], content_of(upload)
        try:
            result = self._score(marker, upload)
        except Stopped:
            raise
        except Exception as error:  # one submission never stops the class, and is tried again
            result, content = Result(f"the grader failed on it: {type(error).__name__}"), ""
        marker.marking.launcher.check_open()
        # A resubmission by e-mail is still that account's, but at a time that is not known.
        known = replace(earlier.sender, when="") if earlier and earlier.sender.system else None
        attempt = Attempt(
            file=str(upload.path),
            location=upload.location,
            sender=self.names.sender(upload.path) or known or submission.sender,
            worth=self.rate(upload).worth,
            content=content,
            conditions=self._conditions[notebook],
            limits=self._limits,
            result=result,
        )
        if earlier:
            self._inherit(attempt, earlier, submission.student, notebook)
        return attempt

    def _score(self, marker: Marker, upload: Upload) -> Result:
        try:
            cells = cells_of(parse(upload.read()))
        except ValueError as error:
            return Result(str(error))
        return marker.score(cells, self.seed)

    def _inherit(self, attempt: Attempt, earlier: Attempt, student: str, notebook: str) -> None:
        """Remember the files that this one replaces, and the marks given to other words."""
        attempt.replaced = {
            content: location
            for content, location in (
                earlier.replaced | {earlier.content: earlier.location}
            ).items()
            if content not in (attempt.content, "") and location != attempt.location
        }
        attempt.marked_before_change = earlier.marked_before_change | {
            name: mark
            for name in self.markers[notebook].assignment.points
            if (mark := self.marks.get(student, qualified(notebook, name)).points) is not None
            and attempt.content != earlier.content
            and _wording(earlier.result, name) != _wording(attempt.result, name)
        }


def digests(record: Record) -> str:
    return " ".join(sorted(attempt.content for attempt in record.attempts.values()))


def _wording(result: Result, question: str) -> list[str]:
    """A written answer's text. For a mark that overrides a test, any of the code may matter."""
    return [cell.source for cell in result.answer(question) or result.cells]
