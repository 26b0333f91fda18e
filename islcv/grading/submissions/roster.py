"""Decide whose each file is, and which attempt counts.

Two students merged into one lose a grade unseen, while one student listed twice is plain to see.
So files are joined only on good evidence, and every choice leaves a note.
"""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from islcv.grading.submissions.uploads import Upload

# How each learning management system names a student's file or folder.
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r".*_(?P<name>[^_]+)_attempt_(?P<when>\d{4}(-\d\d){5})")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>[\w ,]+ \d{4} \d+( [AP]M)?)")
_BRIGHTSPACE_DATES = ("%b %d %Y %I%M %p", "%d %B %Y %I%M %p", "%d %B %Y %H%M")
_CANVAS = re.compile(r"(?P<name>.+?)_(?i:late_)?(?!20\d\d_\d\d?_)(?P<id>\d+)_(?P<when>\d+)_.")
_COPY = r"\s*\((\d+)\)|[-_ ]+(?:copy|attempt|version|v)[-_ ]?(\d+)|[-_ ]+(copy|final)"
_ATTEMPT_FOLDER = re.compile(r"(?i)(attempt|version|v)[-_ ]?(\d+)")
_ANONYMOUS = r"(untitled|assignment|homework|hw)[-_ ]?\d{0,2}|notebook|submission|student"
_SUBFOLDER = re.compile(r"(?i)notebooks|work|code|src|old|backup|submission attachment\(s\)")
_LMS_LISTS = ("index.html", "grades.csv")


@dataclass
class Submission:
    student: str
    upload: Upload
    notes: list[str] = field(default_factory=list)


@dataclass
class _Pile:
    """One student's files. `place` tells the pile from another of the same name."""

    name: str
    place: tuple[str, ...]
    uploads: list[Upload]
    notes: list[str] = field(default_factory=list)


def roster(uploads: list[Upload], title: str, rate: Callable[[Upload], int]) -> list[Submission]:
    """One submission a student.

    `title` is the assignment's file name, without its ending. `rate` gives 2 to a notebook that
    looks like the assignment, 1 to another notebook, and 0 to anything else.
    """
    origins: dict[Path, list[Upload]] = defaultdict(list)
    for upload in uploads:
        origins[upload.origin.resolve()].append(upload)
    named: dict[str, list[Upload]] = defaultdict(list)
    piles = []
    for files in origins.values():
        names = _lms_names(files, title)
        for upload, name in names.items():
            named[name].append(upload)
        if others := [upload for upload in files if upload not in names]:
            piles += _by_folder(others, title, rate)
    piles += [_Pile(name, (), files) for name, files in named.items()]
    _tell_apart(piles)
    return sorted((_choose(pile, rate) for pile in piles), key=lambda each: each.student)


def _lms_match(upload: Upload) -> re.Match[str] | None:
    systems = (_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _CANVAS)
    matches = (lms.match(part) for lms in systems for part in reversed(upload.path.parts))
    return next(filter(None, matches), None)


def _lms_names(uploads: list[Upload], title: str) -> dict[Upload, str]:
    """The students that an LMS has named, with its number for them, as namesakes differ in it."""
    matches = {upload: match for upload in uploads if (match := _lms_match(upload))}
    names = {
        upload: "_".join(filter(None, [match["name"], match.groupdict().get("id")]))
        for upload, match in matches.items()
    }
    # Anyone may call a file lab_1_2_final. It is Canvas's at the top of a download, or among peers.
    folders = {u: u.path.parts[: u.path.parts.index(match.string)] for u, match in matches.items()}
    peers = Counter(folder for folder, _ in {(folders[u], name) for u, name in names.items()})
    top = _common_start([upload.path.parts[:-1] for upload in uploads])
    canvas = {upload: match for upload, match in matches.items() if match.re is _CANVAS}
    prefixes = _shared_prefixes({u: (names[u], match) for u, match in canvas.items()})
    for upload, match in canvas.items():
        placed = peers[folders[upload]] > 1 or folders[upload] == top
        nameless = _is_anonymous(_base(upload), title) or _is_anonymous(match["name"], title)
        if not placed or nameless or names[upload] in prefixes:
            del names[upload]
    return names


def _shared_prefixes(found: dict[Upload, tuple[str, re.Match[str]]]) -> set[str]:
    """A "student" who has nearly all the notebooks is a course code: stat_101_2024001_ann."""
    endings = defaultdict(list)
    for upload, (name, match) in found.items():
        if upload.is_notebook:
            endings[name].append(_base(upload)[match.end("when") :])
    total = sum(map(len, endings.values()))
    return {
        name
        for name, files in endings.items()
        if len(files) >= 0.8 * total and (len(files) > 2 or len(set(files)) > 1)
    }


def _stem(upload: Upload) -> str:
    name = upload.path.name
    return re.split(r"(?i)\.ipynb", name)[0] if ".ipynb" in name.lower() else upload.path.stem


def _base(upload: Upload) -> str:
    """The file's name without the marks that copying and downloading add."""
    return re.sub(rf"(?i)({_COPY})+$", "", _stem(upload)) or _stem(upload)


def _is_anonymous(name: str, title: str) -> bool:
    return bool(
        re.fullmatch(rf"(?i)(copy[ _]of[ _])?({_ANONYMOUS}|{re.escape(title)}(-\d)?)", name)
    )


def _by_folder(uploads: list[Upload], title: str, rate: Callable[[Upload], int]) -> list[_Pile]:
    homes = {upload: _home(upload, title) for upload in uploads}
    top = _common_start(list(homes.values()))
    below = {home[len(top) :] for upload, home in homes.items() if upload.is_notebook} - {()}
    shared = _common_end(list(below))
    folders: dict[tuple[str, ...], list[Upload]] = defaultdict(list)
    for upload, home in homes.items():
        if home != top or upload.path.name not in _LMS_LISTS:
            nested = shared and home[len(top) + 1 :][-len(shared) :] == shared
            folders[home[: -len(shared)] if nested else home].append(upload)
    with_notebook = {f for f, files in folders.items() if any(each.is_notebook for each in files)}
    piles = []
    for folder, files in folders.items():
        if folder not in with_notebook and any(
            folder[:depth] in with_notebook for depth in range(len(top) + 1, len(folder))
        ):
            continue  # a student's data or figures
        place = uploads[0].origin.resolve().parts + folder
        if folder == top:
            piles += _loose(files, place, title)
        else:
            piles += _in_own_folder(files, place, title, rate)
    return piles


def _home(upload: Upload, title: str) -> tuple[str, ...]:
    """A file's folder, less the subfolders whose names cannot be a student's."""
    folder = upload.path.parts[:-1]
    while folder and (
        _ATTEMPT_FOLDER.fullmatch(folder[-1])
        or _SUBFOLDER.fullmatch(folder[-1])
        or _is_anonymous(folder[-1], title)
    ):
        folder = folder[:-1]
    return folder


def _common_start(paths: list[tuple[str, ...]]) -> tuple[str, ...]:
    depth = 0
    while all(len(path) > depth and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return paths[0][:depth]


def _common_end(paths: list[tuple[str, ...]]) -> tuple[str, ...]:
    """The folders that every student has within their own, such as nbgrader's `ann/ps1/`."""
    return _common_start([path[:0:-1] for path in paths])[::-1] if len(paths) > 1 else ()


def _loose(uploads: list[Upload], place: tuple[str, ...], title: str) -> list[_Pile]:
    """Files side by side, where only a file's name can say whose it is."""
    notebooks = [upload for upload in uploads if upload.is_notebook]
    others = [u for u in uploads if u.is_document and not _is_anonymous(_base(u), title)]
    if len(notebooks) == 1 and _is_anonymous(_base(notebooks[0]), title) and not others:
        return [_Pile(next(name for name in reversed(place) if name != title), place, uploads)]
    piles, by_name = [], defaultdict(list)
    bases = {_base(upload) for upload in notebooks}
    everyones = bases if len(bases) == 1 and len(notebooks) > 2 else set()
    for upload in uploads:
        if _is_anonymous(_base(upload), title) or _base(upload) in everyones:
            note = "The file's name does not say whose it is."
            piles.append(_Pile(_stem(upload), (*place, upload.path.name), [upload], [note]))
        else:
            by_name[_base(upload)].append(upload)
    return piles + [_Pile(name, (*place, name), files) for name, files in by_name.items()]


def _in_own_folder(
    uploads: list[Upload], place: tuple[str, ...], title: str, rate: Callable[[Upload], int]
) -> list[_Pile]:
    """A folder is one student's, unless it holds the assignment under several people's names."""
    notebooks = [upload for upload in uploads if upload.is_notebook]
    if len(notebooks) > 1:
        bases = {_base(upload) for upload in notebooks if rate(upload) == 2}
        if len({"" if _is_anonymous(base, title) else base for base in bases}) > 1:
            piles = _loose(uploads, place, title)
            for pile in piles:
                pile.notes.append(f"One of several in {place[-1]}, each taken as its own student.")
            return piles
    return [_Pile(place[-1], place, uploads)]


def _tell_apart(piles: list[_Pile]) -> None:
    """Lengthen each name that two piles share, by as much of its place as it takes."""
    for depth in range(1, max((len(pile.place) for pile in piles), default=0) + 1):
        counts = Counter(pile.name for pile in piles)
        for pile in piles:
            if counts[pile.name] > 1 and pile.place:
                pile.name = str(PurePosixPath(*pile.place[-depth:]))
                note = "Another submission has the same name. They are graded apart."
                pile.notes += [note] * (note not in pile.notes)
    seen: Counter[str] = Counter()
    for pile in piles:  # a zip can hold one path twice
        seen[pile.name] += 1
        pile.name += f" #{seen[pile.name]}" * (seen[pile.name] > 1)


def _choose(pile: _Pile, rate: Callable[[Upload], int]) -> Submission:
    documents = [upload for upload in pile.uploads if upload.is_document]
    attempts = (
        [upload for upload in pile.uploads if upload.is_notebook] or documents or pile.uploads
    )
    best, notes = attempts[0], list(pile.notes)
    if len(attempts) > 1:
        best = max(attempts, key=lambda upload: (rate(upload), _recency(upload)))
    # A document under another name may be all that another student handed in.
    strangers = [upload for upload in documents if pile.place and _base(upload) != _base(best)]
    if unused := [
        str(each.path) for each in dict.fromkeys(attempts + strangers) if each is not best
    ]:
        notes.append(f"Used {best.path}. Not used: {', '.join(unused)}.")
    return Submission(pile.name, best, notes)


def _recency(upload: Upload) -> tuple[int, list[int], tuple[int, ...]]:
    match = _lms_match(upload)
    when = (match.groupdict().get("when") if match else None) or "0"
    for form in _BRIGHTSPACE_DATES:
        with contextlib.suppress(ValueError):
            when = datetime.strptime(when.replace(",", ""), form).isoformat()
    folders = [int(m[2]) for part in upload.path.parts if (m := _ATTEMPT_FOLDER.fullmatch(part))]
    copies = [int(a or b or 1) for a, b, _ in re.findall(f"(?i){_COPY}", _stem(upload))]
    return int(re.sub(r"\D", "", when)), folders + copies, upload.modified
