"""Gather the files that were handed in into one submission a student.

Two students merged into one lose a grade unseen, while one student listed twice is plain to see.
So files are joined only on good evidence, and every file is in exactly one submission.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from islcv.grading.submissions.attempts import ANSWERED, Rate
from islcv.grading.submissions.names import CANVAS, CHECKPOINTS, Names, Sender, stem
from islcv.grading.submissions.uploads import Upload

NAMESAKE = "Another submission has the same name. They are graded apart."
NAMELESS = "The file's name does not say whose it is."
_LMS_LISTS = ("index.html", "grades.csv")

Folder = tuple[str, ...]


@dataclass
class Submission:
    """One student's files.

    `within` has the named folders above them, such as a section's. `place` is the whole way to
    them, which tells them from a namesake.
    """

    sender: Sender
    within: Folder
    place: Folder
    uploads: list[Upload]
    notes: list[str] = field(default_factory=list)
    student: str = ""


def roster(
    uploads: list[Upload], names: Names, rate: Rate, *, each_file: bool = False
) -> list[Submission]:
    """One submission a student, each under a name of its own."""
    if each_file:
        found = [_alone(each, []) for each in uploads if CHECKPOINTS not in each.path.parts]
    else:
        found = list(_named_by_lms([each for each in uploads if names.sender(each.path)], names))
        others = [each for each in uploads if not names.sender(each.path)]
        for origin, files in _grouped(others, lambda each: each.origin.resolve()).items():
            found += _Origin(origin, names, rate).submissions(files)
    _tell_apart(found)
    return sorted(found, key=lambda each: each.student)


def course_codes(uploads: list[Upload], names: Names, rate: Rate) -> set[str]:
    """The starts, such as bio_101 in bio_101_7_ann, that read as a Canvas account and are none.

    Canvas's download holds several accounts. One alone is believed unless its files look a class's.
    """
    codes = set()
    named = {each: sender for each in uploads if (sender := names.sender(each.path))}
    for files in _grouped(list(named), lambda each: (each.origin, each.path.parent)).values():
        code, *others = {named[each].label for each in files}
        if others or not all(named[each].may_be_a_course for each in files):
            continue
        for copies in _answered(files, rate):
            ends = [names.base(each.path).removeprefix(named[each].prefix) for each in copies]
            if len(ends) > 2 or len({end for end in ends if not names.names_nobody(end)}) > 1:
                codes.add(code)
    return codes


def _answered(files: list[Upload], rate: Rate) -> list[list[Upload]]:
    """The files with answers in them, for each of the assignment's notebooks."""
    current = [each for each in files if each.is_notebook and CHECKPOINTS not in each.path.parts]
    answered = [each for each in current if rate(each).worth == ANSWERED]
    return list(_grouped(answered, lambda each: rate(each).notebook).values())


def _grouped(uploads: list[Upload], key: Callable[[Upload], object]) -> dict:
    groups = defaultdict(list)
    for upload in uploads:
        groups[key(upload)].append(upload)
    return groups


def _named_by_lms(uploads: list[Upload], names: Names) -> Iterator[Submission]:
    found: dict[object, Submission] = {}
    for upload in sorted(uploads, key=lambda each: each.path):
        sender = names.sender(upload.path)
        within: Folder = ()
        assert sender is not None
        if sender.system == CANVAS:  # anyone may call a file my_1_2_work, so its folder counts too
            above = str(upload.path).partition(sender.prefix)[0].split("/")[:-1]
            within = _named_folders(upload, tuple(above), names)
        first = Submission(sender, within, (*within, sender.label), [])
        found.setdefault((sender.account, within), first).uploads.append(upload)
    return (each for each in found.values() if not _only_checkpoints(each.uploads, top=True))


def _named_folders(upload: Upload, folders: Folder, names: Names) -> Folder:
    return tuple(name for name in folders if names.is_personal(name) and name != upload.origin.name)


def _only_checkpoints(uploads: list[Upload], *, top: bool) -> bool:
    """Jupyter's copies of files that are gone, which an instructor's own look leaves behind."""
    return all(CHECKPOINTS in each.path.parts[: 1 if top else None] for each in uploads)


def _alone(upload: Upload, notes: list[str]) -> Submission:
    place = (*upload.origin.resolve().parts, *upload.path.parts)
    return Submission(Sender(stem(upload.path)), upload.path.parts[:-1], place, [upload], notes)


@dataclass(frozen=True)
class _Origin:
    """A folder or zip that was given, whose files no system has named."""

    path: Path
    names: Names
    rate: Rate

    def submissions(self, uploads: list[Upload]) -> list[Submission]:
        if (self.path.parent / "submission_metadata.json").exists():  # Gradescope's: one student
            return [Submission(Sender(self.path.name), (), self.path.parts, uploads)]
        homes = _grouped(uploads, self._home)
        own: dict[Folder, Submission] = {}
        found = []
        for home, files in sorted(homes.items()):
            owner = next((own[home[:n]] for n in range(len(home), 0, -1) if home[:n] in own), None)
            if all(each.path.name in _LMS_LISTS for each in files) and not owner:
                continue
            if owner and not any(".ipynb" in each.path.name for each in files):
                owner.uploads += files  # their data or figures
            elif not home:
                found += self._at_the_top(files)
            elif self._holds_several(files):
                note = f"One of several in {home[-1]}, each taken as its own student."
                is_whole_class = all(other[: len(home)] == home for other in homes)
                found += self._loose(files, home, [] if is_whole_class else [note])
            else:
                own[home] = self._submission(home[-1], home[:-1], files, [])
        return found + list(own.values())

    def _home(self, upload: Upload) -> Folder:
        """A file's folder, less the subfolders whose names cannot be a student's."""
        folder = upload.path.parts[:-1]
        while folder and not _named_folders(upload, folder[-1:], self.names):
            folder = folder[:-1]
        return folder

    def _submission(
        self, name: str, above: Folder, files: list[Upload], notes: list[str]
    ) -> Submission:
        within = _named_folders(files[0], above, self.names)
        return Submission(Sender(name), within, (*self.path.parts, *above, name), files, [*notes])

    def _name(self, upload: Upload) -> str:
        base = self.names.base(upload.path)
        return "" if self.names.names_nobody(base) else base

    def _holds_several(self, files: list[Upload]) -> bool:
        """A folder is one student's, unless it holds the assignment under several names."""
        return any(len(set(map(self._name, group))) > 1 for group in _answered(files, self.rate))

    def _at_the_top(self, files: list[Upload]) -> list[Submission]:
        """What was given is a class, unless it holds just one nameless attempt."""
        name = next(n for n in reversed(self.path.parts) if not self.names.is_subfolder(n))
        work = [each for each in files if each.is_notebook or each.is_document]
        is_one_attempt = (
            any(each.is_notebook for each in work)
            and not self.names.is_class(name)
            and not any(map(self._name, work))
            and all(len(group) == 1 for group in _answered(files, self.rate))
        )
        if is_one_attempt:
            return [Submission(Sender(name), (), self.path.parts, files)]
        return self._loose([each for each in files if each.path.name not in _LMS_LISTS], (), [])

    def _loose(self, files: list[Upload], home: Folder, notes: list[str]) -> list[Submission]:
        """Files side by side, where only a file's name can say whose it is."""
        by_name = _grouped(files, self._name)
        found = [_alone(each, [*notes, NAMELESS]) for each in by_name.pop("", [])]
        found += [self._submission(name, home, each, notes) for name, each in by_name.items()]
        return [each for each in found if not _only_checkpoints(each.uploads, top=False)]


def _tell_apart(submissions: list[Submission]) -> None:
    """Name each, and lengthen a name that two share by as much of its place as it takes."""
    for each in submissions:
        each.student = each.sender.label
    for depth in range(1, max((len(each.place) for each in submissions), default=0) + 1):
        counts = Counter(each.student for each in submissions)
        for each in submissions:
            if counts[each.student] > 1:
                each.student = "/".join(each.place[-depth:])
                each.notes += [NAMESAKE] * (NAMESAKE not in each.notes)
    seen: Counter[str] = Counter()
    for each in submissions:  # a zip can hold one path twice
        seen[each.student] += 1
        each.student += f" #{seen[each.student]}" * (seen[each.student] > 1)
