"""List the files in folders and zips. Nothing is unpacked to disk, and nothing is read early."""

import contextlib
import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NoReturn

from islcv.grading.submissions.names import CHECKPOINTS

FILE_LIMIT_MB = 100
ZIP_LIMIT_MB = 2000
ZIP_ENTRY_LIMIT = 50_000

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "submission_metadata.yml"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

Opener = Callable[[], contextlib.AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Upload:
    """A file that was handed in. `path` is its place within `origin`, a folder or zip."""

    origin: Path
    path: PurePosixPath
    size: int
    modified: tuple[int, ...]
    open: Opener

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.path.name.lower() or self.path.suffix.lower() == ".json"

    @property
    def is_document(self) -> bool:
        """Whether it is something that students hand in instead of a notebook."""
        return self.path.suffix.lower() in (".pdf", ".doc", ".docx", ".html", ".py", ".zip")

    @property
    def location(self) -> str:
        return str(_name(str(self.origin.resolve() / self.path)))

    def read(self) -> bytes:
        if self.size > FILE_LIMIT_MB << 20:
            raise ValueError(f"refused: larger than the limit of {FILE_LIMIT_MB} MB")
        try:
            with self.open() as file:
                return file.read(self.size + 1)
        except (OSError, *_ZIP_ERRORS) as error:
            raise ValueError(f"unreadable: {error}") from None


def find_uploads(
    given: Path, skip: Collection[Path], closing: contextlib.ExitStack
) -> list[Upload]:
    """The files that one argument stands for. Zips stay open until `closing` closes."""
    if given.is_dir():
        uploads = [_on_disk(given, file) for file in _walk(given, skip)]
    elif not given.exists():
        raise ValueError(f"There is no file or folder {given}.")
    elif given.suffix.lower() != ".zip":
        uploads = [_on_disk(given.parent, given.resolve() if given.is_symlink() else given, given)]
    else:
        try:
            archive = closing.enter_context(_open_zip(given))
            uploads = _entries(archive, given.with_suffix(""), archive.open)
        except (ValueError, *_ZIP_ERRORS) as error:
            uploads = [_refused(given.parent, _name(given.name), f"the zip is refused: {error}")]
    return [file for upload in uploads for file in _unwrapped(upload)]


def _name(text: str) -> PurePosixPath:
    # macOS stores an accent apart from its letter; a name that is not UTF-8 keeps a "?".
    text = unicodedata.normalize("NFC", text).encode("utf-8", "replace").decode("utf-8")
    return PurePosixPath(text.replace("\\", "/"))


def _is_litter(name: str) -> bool:
    hidden = (
        name.startswith(".")
        and name != ".."
        and (name.startswith("._") or ".ipynb" not in name[1:])
    )
    return (hidden and name != CHECKPOINTS) or name.lower() in _LITTER


def _walk(folder: Path, skip: Collection[Path]) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if _is_litter(entry.name) or entry.resolve() in skip:
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry, skip)
        else:
            yield entry


def _on_disk(origin: Path, file: Path, named: Path | None = None) -> Upload:
    path = _name((named or file).relative_to(origin).as_posix())
    if file.is_symlink() or not file.is_file():  # a link could point at the solutions
        return _refused(origin, path, "refused: a link or device, not a plain file")
    facts = os.stat(file)
    modified = datetime.fromtimestamp(facts.st_mtime).timetuple()[:6]
    return Upload(origin, path, facts.st_size, modified, lambda: file.open("rb"))


def _refused(origin: Path, path: PurePosixPath, why: str) -> Upload:
    return Upload(origin, path, 0, (), partial(_refuse, why))


def _refuse(why: str) -> NoReturn:
    raise ValueError(why)


def _open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    try:  # macOS and Linux write UTF-8 names without saying so
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _entries(
    archive: zipfile.ZipFile,
    origin: Path,
    opener: Callable[[zipfile.ZipInfo], contextlib.AbstractContextManager[IO[bytes]]],
    within: str = "",
    limit_mb: int = ZIP_LIMIT_MB,
) -> list[Upload]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    # Entries past the limit for one file are never read, and cost only their owner.
    total = sum(entry.file_size for entry in entries if entry.file_size <= FILE_LIMIT_MB << 20)
    if total > limit_mb << 20 or len(entries) > ZIP_ENTRY_LIMIT:
        raise ValueError(f"it holds more than {limit_mb} MB or {ZIP_ENTRY_LIMIT} files")
    uploads = []
    for entry in entries:
        name = _name(entry.filename)
        path = PurePosixPath(within, str(name).lstrip("/"))
        if any(map(_is_litter, name.parts)):
            continue
        if ".." in name.parts or name.is_absolute():
            alone = Path(f"{origin}-refused")  # so that it cannot pass for another's attempt
            flat = _name(str(path).replace("/", " "))
            uploads.append(_refused(alone, flat, "refused: its path leads out of the zip"))
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile cannot bound what the other methods expand to.
            uploads.append(_refused(origin, path, "refused: unusual compression; unzip it first"))
        else:
            uploads.append(
                Upload(origin, path, entry.file_size, entry.date_time, partial(opener, entry))
            )
    return uploads


def _unwrapped(upload: Upload) -> list[Upload]:
    """A student's own zip counts as a folder. Zips within that one are not opened."""
    if upload.path.suffix.lower() != ".zip" or not upload.size:
        return [upload]

    @contextlib.contextmanager
    def opener(entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with _open_zip(io.BytesIO(upload.read())) as archive, archive.open(entry) as file:
            yield file

    try:
        with _open_zip(io.BytesIO(upload.read())) as archive:
            within = str(upload.path.with_suffix(""))
            return _entries(archive, upload.origin, opener, within, FILE_LIMIT_MB) or [upload]
    except (ValueError, *_ZIP_ERRORS) as error:
        return [_refused(upload.origin, upload.path, f"the zip is refused: {error}")]
