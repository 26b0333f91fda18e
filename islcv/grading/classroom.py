"""Grade a class: every submission once, side by side, picking up from an earlier run."""

import contextlib
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import joblib
from tqdm.auto import tqdm

from islcv.grading.reporting.grades import Grade, grade_of
from islcv.grading.reporting.marks import MarksFile
from islcv.grading.reporting.records import GRADED, Record, Result, Store, digest
from islcv.grading.reporting.reports import write_reports
from islcv.grading.running import sandbox
from islcv.grading.running.launcher import Launcher, Stopped
from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import Marker, prepare
from islcv.grading.source.assignment import Assignment, read_assignment
from islcv.grading.source.notebooks import cells_of, parse
from islcv.grading.submissions import alignment
from islcv.grading.submissions.roster import Submission, roster
from islcv.grading.submissions.uploads import Upload, find_uploads

_OUTDATED = "graded under an earlier source or other settings: give the file again"


def grade_class(
    source: Path,
    submissions: Sequence[Path],
    output: Path,
    *,
    seed: int | None = None,
    limits: dict[str, int] | None = None,
    jobs: int | None = None,
    confined: bool = True,
    fresh: bool = False,
) -> list[Grade]:
    """Grade the submissions into `output`. The seed and limits default to those recorded there."""
    if confined and (reason := sandbox.why_unavailable()):
        raise ValueError(
            f"Student code cannot be isolated here: {reason}. Grade on such a machine, or pass "
            "--no-sandbox to run it with access to all your files and the network."
        )
    assignment, store = read_assignment(source), Store(output)
    seed, within = _settings(store, assignment, seed, limits or {})
    with contextlib.ExitStack() as closing:
        launcher = closing.enter_context(Launcher())
        marker = prepare(
            assignment, launcher, within, confined=confined, private=[output, *submissions]
        )
        handed_in = _handed_in(marker, submissions, output, closing)
        students = {each.student for each in handed_in} | {record.student for record in store}
        read_marks = partial(MarksFile, output / "marks.csv", students, assignment.points)
        run = _Run(marker, store, read_marks(), seed, _conditions(marker, seed), fresh)
        if waiting := [each for each in handed_in if not run.is_finished(each)]:
            marker.prove_solution(seed)
            store.save_run(
                assignment=source.name,
                questions=[*assignment.points],
                seed=seed,
                limits=asdict(within),
            )
            pool = ThreadPoolExecutor(jobs or joblib.cpu_count())
            closing.callback(pool.shutdown, wait=False, cancel_futures=True)
            tasks = [pool.submit(run.grade, each) for each in waiting]
            for task in tqdm(
                as_completed(tasks), "Grading", len(tasks), unit="notebook", disable=None
            ):
                task.result()
    marks = read_marks()  # afresh: someone may have been marking meanwhile
    students = {each.student for each in handed_in}
    present = {record.student: record.content for record in store if record.student in students}
    grades = [grade_of(run.current(record, present), assignment, marks) for record in store]
    grades.sort(key=lambda grade: grade.student.casefold())
    by_hand = [question.name for question in assignment.questions if question.by_hand]
    marks.add_rows(
        (each.student, name) for name in by_hand for each in grades if each.status == GRADED
    )
    write_reports(output, assignment, grades, store, seed)
    return grades


@dataclass(frozen=True)
class _Run:
    marker: Marker
    store: Store
    marks: MarksFile
    seed: int
    conditions: str
    fresh: bool

    def is_finished(self, submission: Submission) -> bool:
        """Whether this very file has its result already. If so, bring its notes up to date."""
        record = self.store.get(submission.student)
        if self.fresh or not record:
            return False
        upload, content = submission.upload, _content(submission.upload)
        if content != record.content:
            # Grading the first download again must not undo a resubmission.
            return content in record.replaced and upload.location != record.location
        if record.conditions != self.conditions:
            return False
        self.store.save(replace(record, file=str(upload.path), notes=submission.notes))
        return True

    def grade(self, submission: Submission) -> None:
        student, upload = submission.student, submission.upload
        content = _content(upload)
        try:
            result = self._score(upload)
        except Stopped:
            raise
        except Exception as error:  # one submission never stops the class, and is tried again
            result, content = Result(f"the grader failed on it: {type(error).__name__}"), ""
        self.marker.marking.launcher.check_open()
        record = Record(
            student, str(upload.path), content, self.conditions, result, submission.notes
        )
        record.location = upload.location
        if earlier := self.store.get(student):
            files = earlier.replaced | {earlier.content: earlier.location}
            record.replaced = {
                key: location
                for key, location in files.items()
                if key not in (content, "") and location != record.location
            }
            record.marked_before_change = earlier.marked_before_change | self._changed(
                earlier, result
            )
        self.store.save(record)

    def current(self, record: Record, present: dict[str, str]) -> Record:
        """A student who is not in this run keeps their row, and their grade if it still holds."""
        if record.conditions != self.conditions:
            return replace(record, result=Result(_OUTDATED))
        twin = next((name for name, content in present.items() if content == record.content), None)
        if record.student in present or (record.result.status == GRADED and not twin):
            return record
        note = (
            f"From an earlier run{f', and the same file as {twin}' if twin else ''}. "
            f"To drop this row, delete records/{self.store.path(record.student).name}."
        )
        return replace(record, notes=[note])

    def _score(self, upload: Upload) -> Result:
        try:
            cells = cells_of(parse(upload.read()))
        except ValueError as error:
            return Result(str(error))
        return self.marker.score(cells, self.seed)

    def _changed(self, earlier: Record, result: Result) -> dict[str, float]:
        """The marks given by hand to answers that now read otherwise."""
        return {
            name: mark
            for name in self.marker.assignment.points
            if (mark := self.marks.get(earlier.student, name).points) is not None
            and _wording(earlier.result, name) != _wording(result, name)
        }


def _wording(result: Result, question: str) -> list[str]:
    """A written answer's text. For a mark that overrides a test, any of the code may matter."""
    return [cell.source for cell in result.answer(question) or result.cells]


def _settings(
    store: Store, assignment: Assignment, seed: int | None, limits: dict[str, int]
) -> tuple[int, Limits]:
    last = store.last_run()
    if (
        last
        and last["assignment"] != assignment.path.name
        and last["questions"] != [*assignment.points]
    ):
        raise ValueError(
            f"That folder holds the grades for {last['assignment']}. Choose another with -o."
        )
    if seed is None:
        seed = last["seed"] if last else 10**6 + secrets.randbelow(10**9)
    return seed, Limits(**last.get("limits", {}) | limits)


def _handed_in(
    marker: Marker, submissions: Sequence[Path], output: Path, closing: contextlib.ExitStack
) -> list[Submission]:
    assignment = marker.assignment
    if any(output.resolve() == path.resolve() for path in submissions):
        raise ValueError(
            f"{output} holds the submissions. Give the results another folder with -o."
        )
    skip = {assignment.path, output.resolve(), *marker.marking.files}
    given = {path.resolve(): path for path in submissions}.values()
    uploads = [upload for path in given for upload in find_uploads(path, skip, closing)]
    if not uploads:
        raise ValueError(f"There are no submissions in {', '.join(map(str, submissions))}.")
    return roster(uploads, assignment.path.stem, partial(_rate, assignment))


def _rate(assignment: Assignment, upload: Upload) -> int:
    try:
        cells = cells_of(parse(upload.read()))
    except ValueError:
        return 0
    ours = alignment.resembles(assignment, cells) and not alignment.is_foreign(assignment, cells)
    return 2 if ours and not alignment.align(assignment, cells).is_blank else 1


def _content(upload: Upload) -> str:
    try:
        return digest(upload.read())
    except ValueError as error:
        return str(error)


def _conditions(marker: Marker, seed: int) -> str:
    """A digest of everything, other than the submission, that a result depends on."""
    runner = marker.marking
    parts = [
        (part.cell.text, part.name, part.role.name, part.points) for part in marker.assignment.parts
    ]
    settings = repr((parts, seed, runner.limits, runner.readable is None))
    return digest(settings.encode(), *(file.read_bytes() for file in sorted(runner.files)))
