"""Choose which of a student's files counts, for each of the assignment's notebooks."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from islcv.grading.source.assignment import Assignment
from islcv.grading.source.notebooks import cells_of, parse
from islcv.grading.submissions import alignment
from islcv.grading.submissions.names import CHECKPOINTS, Names, stem, versions
from islcv.grading.submissions.uploads import Upload

UNREADABLE, OTHER_NOTEBOOK, BLANK, ANSWERED = range(4)


class Rating(NamedTuple):
    """How good a file is as an attempt, and at which notebook. None if that cannot be told."""

    worth: int
    notebook: str | None


Rate = Callable[[Upload], Rating]


def rate(notebooks: dict[str, Assignment], upload: Upload) -> Rating:
    by_name = [name for name in notebooks if name.casefold() in upload.path.name.casefold()]
    named = max(by_name, key=len, default=None)
    try:
        cells = cells_of(parse(upload.read()))
    except ValueError:
        return Rating(UNREADABLE, named)
    name = max(notebooks, key=lambda n: (alignment.likeness(notebooks[n], cells), n == named))
    ours = notebooks[name]
    if alignment.is_foreign(ours, cells) or not alignment.resembles(ours, cells):
        return Rating(OTHER_NOTEBOOK, named)
    return Rating(BLANK if alignment.align(ours, cells).is_blank else ANSWERED, name)


def choose(
    uploads: list[Upload], notebooks: Collection[str], names: Names, rate: Rate
) -> dict[str, Upload]:
    """The latest of the files that look most like each notebook.

    A file that looks like none stands in for a notebook that is missing, which is then not graded.
    """

    def merit(upload: Upload) -> tuple[object, ...]:
        sender = names.sender(upload.path)
        is_checkpoint = CHECKPOINTS in upload.path.parts or "-checkpoint" in stem(upload.path)
        dated = rate(upload).worth, sender.moment if sender else 0
        undated = upload.is_notebook, not is_checkpoint, versions(upload.path), upload.modified
        return dated, undated, upload.path

    work = [each for each in uploads if each.is_notebook or each.is_document] or uploads
    chosen: dict[str, Upload] = {}
    ranked = sorted(work, key=merit, reverse=True)
    for upload in ranked:
        if (notebook := rate(upload).notebook) is not None:
            chosen.setdefault(notebook, upload)
    unplaced = [each for each in ranked if rate(each).notebook is None]
    chosen |= zip([name for name in notebooks if name not in chosen], unplaced, strict=False)
    return chosen


def rivals(uploads: list[Upload], chosen: Collection[Upload], names: Names) -> list[Upload]:
    """The files passed over that might have been the one: other attempts, or another's work."""
    twins = {each.path.with_name(names.base(each.path)) for each in chosen}
    return [
        each
        for each in uploads
        if each not in chosen
        and CHECKPOINTS not in each.path.parts
        and (
            each.is_notebook
            or (
                each.is_document
                and not names.sender(each.path)
                and each.path.with_name(names.base(each.path)) not in twins
            )
        )
    ]
