"""Grade a class: every submission once, side by side, picking up from an earlier run."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache, partial
from pathlib import Path

import joblib
from tqdm.auto import tqdm

from islcv.grading import folder
from islcv.grading.lms.delivery import Delivery, plan_delivery
from islcv.grading.lms.sheets import Sheet, read_sheet
from islcv.grading.regrading import Regrader, digests
from islcv.grading.reporting.grades import Grade, grade_of
from islcv.grading.reporting.marks import open_marks
from islcv.grading.reporting.migration import migrate
from islcv.grading.reporting.records import GRADED
from islcv.grading.reporting.reports import write_reports
from islcv.grading.running import sandbox
from islcv.grading.running.launcher import Launcher
from islcv.grading.running.scoring import Marker, prepare
from islcv.grading.source.homework import Homework, read_homework
from islcv.grading.submissions import attempts
from islcv.grading.submissions.identity import keep_names, known_codes
from islcv.grading.submissions.names import Names
from islcv.grading.submissions.roster import Submission, course_codes, roster
from islcv.grading.submissions.uploads import Upload, find_uploads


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
    due: str | None = None,
    each_file: bool | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
) -> tuple[list[Grade], Delivery | None]:
    """Grade the submissions into `output`. Settings that are None stay as recorded there."""
    _check(submissions, output, confined)
    homework = read_homework(source)
    sheet = _sheet(gradebook, column, homework, output)
    naming = partial(Names, homework.names, several=len(homework.notebooks) > 1)
    rate = cache(partial(attempts.rate, homework.notebooks))
    with folder.held(output) as store, contextlib.ExitStack() as closing:
        settings = folder.settings_for(
            store, homework, limits or {}, seed=seed, due=due, each_file=each_file
        )
        launcher = closing.enter_context(Launcher())
        private = [output, *submissions, *filter(None, [gradebook])]
        markers = [
            prepare(each, launcher, settings.limits, confined=confined, private=private)
            for each in homework.notebooks.values()
        ]
        migrate(store, markers[0], naming())
        uploads = _uploads(submissions, markers, [output, *filter(None, [gradebook])], closing)
        names = naming(codes=known_codes(store, naming()) | course_codes(uploads, naming(), rate))
        handed_in = keep_names(roster(uploads, names, rate, each_file=settings.each_file), store)
        students = {each.student for each in handed_in} | {record.student for record in store}
        with open_marks(output, students, homework.points) as marks:
            by_notebook = dict(zip(homework.notebooks, markers, strict=True))
            paths = {str(upload.path) for upload in uploads}
            run = Regrader(by_notebook, store, marks, names, rate, settings.seed, fresh, paths)
        if any(map(run.has_work, handed_in)):
            for marker in markers:
                marker.prove_solution(settings.seed)
        folder.save_settings(store, homework, settings)
        _update_all(run, handed_in, jobs, closing)
        closing.close()
        grades = _grades(run, homework, {each.student for each in handed_in})
        delivery = plan_delivery(sheet, grades, homework.max_score) if sheet else None
        write_reports(store, homework, grades, settings, delivery)
    return grades, delivery


def _check(submissions: Sequence[Path], output: Path, confined: bool) -> None:
    if confined and (reason := sandbox.why_unavailable()):
        raise ValueError(
            f"Student code cannot be isolated here: {reason}. Grade on such a machine, or pass "
            "--no-sandbox to run it with access to all your files and the network."
        )
    if any(output.resolve() == path.resolve() for path in submissions):
        raise ValueError(
            f"{output} holds the submissions. Give the results another folder with -o."
        )


def _sheet(
    gradebook: Path | None, column: str | None, homework: Homework, output: Path
) -> Sheet | None:
    if gradebook is None:
        if column:
            raise ValueError("--column names a column of the sheet. Give that with --gradebook.")
        return None
    if gradebook.resolve().is_relative_to(output.resolve() / "upload"):
        raise ValueError(f"{gradebook} would be overwritten. Give the sheet as it was exported.")
    titles = [homework.path.stem, *(each.title for each in homework.notebooks.values())]
    return read_sheet(gradebook, column, titles)


def _uploads(
    submissions: Sequence[Path],
    markers: list[Marker],
    ours: list[Path],
    closing: contextlib.ExitStack,
) -> list[Upload]:
    skip = {path.resolve() for path in ours}
    skip |= {file for each in markers for file in (each.assignment.path, *each.marking.files)}
    given = {path.resolve(): path for path in submissions}.values()
    found = (upload for path in given for upload in find_uploads(path, skip, closing))
    if uploads := list(found):
        return uploads
    raise ValueError(f"There are no submissions in {', '.join(map(str, submissions))}.")


def _update_all(
    run: Regrader, handed_in: list[Submission], jobs: int | None, closing: contextlib.ExitStack
) -> None:
    pool = ThreadPoolExecutor(jobs or joblib.cpu_count())
    closing.callback(pool.shutdown, wait=False, cancel_futures=True)
    tasks = [pool.submit(run.update, each) for each in handed_in]
    for task in tqdm(as_completed(tasks), "Grading", len(tasks), unit="student", disable=None):
        task.result()


def _grades(run: Regrader, homework: Homework, in_this_run: set[str]) -> list[Grade]:
    """Join the records with the marks, which are read afresh: someone may be marking meanwhile."""
    stored = {record.student: digests(record) for record in run.store}
    present = {student: stored[student] for student in sorted(in_this_run)}
    with open_marks(run.store.output, stored, homework.points) as marks:
        grades = [grade_of(run.current(each, present), homework, marks) for each in run.store]
        grades.sort(key=lambda grade: grade.student.casefold())
        marks.add_rows(
            (grade.student, question.name)
            for question in homework.questions
            for grade in grades
            if question.by_hand and grade.status == GRADED
        )
    return grades
