"""What one path says about whose file it is. Nothing here looks at any other file."""

import contextlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
CHECKPOINTS = ".ipynb_checkpoints"

_SYSTEMS = {
    MOODLE: r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(file_?)?",
    BLACKBOARD: r"(?P<name>.+?_.+?)_attempt_(?P<when>\d{4}(-\d\d){5})",
    BRIGHTSPACE: r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>[\w ,]+ \d{4} \d+( [AP]M)?)",
    # The number is a code under anonymous grading, and a link has no attachment. A date is neither.
    CANVAS: r"(?P<name>.+?)_(?P<late>(?i:late)_)?(?!20\d\d_\d\d?_)(?P<id>\d+|(?<=^anon_)[^\W_]+"
    r"|(?<=^anon_LATE_)[^\W_]+)_((?P<when>\d+)_(?=.)|(?=(link|text)\.html$))",
}
_DATES = ("%Y-%m-%d-%H-%M-%S", "%b %d %Y %I%M %p", "%d %B %Y %I%M %p", "%d %B %Y %H%M")
# A number of three digits or more may be a student's, so it is never a version or a week.
_VERSION = r"(?:copy|attempt|version|v)[-_ ]?(\d{1,2})"
_COPY = rf"\s*\((\d{{1,2}})\)|[-_ ]+{_VERSION}|[-_ ]+(?:(copy|final)|checkpoint)"
_WORK = (
    r"(untitled|assignment|homework|hw|lab|ps|pset|problem[-_ ]?set|exercise|project|week)"
    r"[-_ ]?\d{0,2}|notebook|submission|student|scratch|draft"
)
_STAGES = r"answers?|solutions?|solved|completed?|done|final|fixed|revised|submitted"
_COURSES = r"stats?|maths?|cs|ds|ml|data|econ"
_CLASSES = r"(.*[-_ ])?submissions([-_ ].*)?|submitted|downloads?|uploads|class|students|late"
_SUBFOLDERS = rf"{_VERSION}|notebooks|work|code|src|old|backup|submission attachment\(s\)"


@dataclass(frozen=True)
class Sender:
    """Who handed a file in. The rest is known where a learning management system named it.

    `prefix` is the part of the name that the system wrote. `when` is a time in ISO form, or for
    Canvas the attachment's number, which grows with time.
    """

    name: str
    system: str = ""
    id: str = ""
    prefix: str = ""
    when: str = ""
    late: bool = False

    @property
    def label(self) -> str:
        return "_".join(filter(None, [self.name, self.id]))

    @property
    def account(self) -> tuple[str, str]:
        """What stays the same when a student changes their name."""
        return self.system, self.id or self.name

    @property
    def may_be_a_course(self) -> bool:
        return self.system == CANVAS and not self.late and bool(re.fullmatch(r"\d{1,4}", self.id))

    @property
    def moment(self) -> int:
        return int(re.sub(r"\D", "", self.when) or 0)


class Names:
    """Reads paths, given the `titles` that the assignment's own files and folder have.

    `codes` are the starts of names, such as bio_101, that are a course's and no Canvas account.
    """

    def __init__(
        self, titles: Sequence[str], *, several: bool = False, codes: Collection[str] = ()
    ) -> None:
        self._titles = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))
        self._several, self._codes = several, codes

    def sender(self, path: PurePosixPath) -> Sender | None:
        for system, pattern in _SYSTEMS.items():
            for part in reversed(path.parts):
                if (match := re.match(pattern, part)) and (sender := self._read(system, match)):
                    return sender
        return None

    def _read(self, system: str, match: re.Match[str]) -> Sender | None:
        found = {key: value or "" for key, value in match.groupdict().items()}
        name, when = found["name"], found.get("when", "")
        is_course = _is(_COURSES, name) or f"{name}_{found.get('id')}" in self._codes
        if system == CANVAS and (is_course or self.names_nobody(name)):
            return None  # lab_1_2_final, or stat_101_2024001_ann
        if system == BLACKBOARD:  # the assignment's title comes first, and may have a _ of its own
            name = re.sub(rf"(?i)^({self._titles}|{_WORK}|[^_]*)_(?=.)", "", name, count=1)
        for form in _DATES:
            with contextlib.suppress(ValueError):
                when = datetime.strptime(when.replace(",", ""), form).isoformat(" ")
        return Sender(name, system, found.get("id", ""), match[0], when, bool(found.get("late")))

    def base(self, path: PurePosixPath) -> str:
        """The file's name without the marks that copying adds, or the notebook's own name."""
        base = _uncopied(stem(path))
        if self._several:  # ann_part1 and ann_part2 are one student's
            return re.sub(rf"(?i)[-_ ]+({self._titles})$|^({self._titles})[-_ ]+", "", base)
        return base

    def names_nobody(self, name: str) -> bool:
        """Whether it is made only of words that anyone's work may be called."""
        words = rf"({self._titles})(-\d)?|{_WORK}|{_STAGES}"
        rest = re.sub(r"(?i)^(copy[ _]of[ _])?(my[-_ ])?", "", name)
        return not re.sub(rf"(?i)({words})([-_ ]+|$)", "", rest)

    def is_class(self, folder: str) -> bool:
        return _is(_CLASSES, _uncopied(folder))

    def is_personal(self, folder: str) -> bool:
        """Whether a folder's name may be a student's."""
        return not (self.is_subfolder(folder) or self.is_class(folder) or self.names_nobody(folder))

    def is_subfolder(self, folder: str) -> bool:
        return _is(f"{_SUBFOLDERS}|{self._titles}", folder) or folder == CHECKPOINTS


def stem(path: PurePosixPath) -> str:
    return re.split(r"(?i)\.ipynb", path.name)[0] if ".ipynb" in path.name.lower() else path.stem


def versions(path: PurePosixPath) -> list[int]:
    """The numbers of attempts and copies in a path, which grow with time."""
    folders = [int(m[1]) for part in path.parts if (m := re.fullmatch(f"(?i){_VERSION}", part))]
    marks = [mark for mark in re.findall(f"(?i){_COPY}", stem(path)) if any(mark)]
    return folders + [int(copy or version or 1) for copy, version, _ in marks]


def _uncopied(name: str) -> str:
    return re.sub(rf"(?i)({_COPY})+$", "", name) or name


def _is(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, name, re.IGNORECASE))
