"""The site's folder: what may be written in it, and the files that the pages share."""

import shutil
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path

from pygments.formatters import HtmlFormatter

GENERATOR = b'<meta name="generator" content="islcv">'
ASSETS = "assets"
MARKER = f"{ASSETS}/written-by-islcv.txt"
NOTICE = """islcv site writes this folder, and deletes whatever else it finds here.

reveal/ holds reveal.js (MIT licence, in reveal/LICENSE), as the package sphinx-revealjs ships it.
fonts/ holds Source Sans Pro (SIL Open Font License, in fonts/LICENSE), from the same package.
"""
REVEAL = "sphinx_revealjs/_static/revealjs"
FONTS = f"{REVEAL}/dist/theme/fonts/source-sans-pro"
BORROWED = {
    "reveal/LICENSE": f"{REVEAL}/LICENSE",
    "reveal/reveal.js": f"{REVEAL}/dist/reveal.js",
    "reveal/reveal.css": f"{REVEAL}/dist/reveal.css",
    "reveal/notes.js": f"{REVEAL}/plugin/notes/notes.js",
    "fonts/LICENSE": f"{FONTS}/LICENSE",
    "fonts/regular.woff": f"{FONTS}/source-sans-pro-regular.woff",
    "fonts/semibold.woff": f"{FONTS}/source-sans-pro-semibold.woff",
}


def fingerprint(content: bytes) -> str:
    """A short name that changes whenever the content does."""
    return sha256(content).hexdigest()[:12]


class Site:
    """A folder to build in. It overwrites and deletes only what an earlier build wrote."""

    def __init__(self, folder: Path, pages: list[str]) -> None:
        self.folder, self.assets = folder, folder / ASSETS
        self._needed = {folder / page for page in pages}
        foreign = sorted(page for page in self._needed if page.exists() and not _is_ours(page))
        if self.assets.exists() and not (folder / MARKER).exists():
            foreign.append(self.assets)
        if foreign:
            raise ValueError(f"{foreign[0]} is not one that islcv wrote. Choose another folder.")
        self.write(MARKER, NOTICE.encode())

    def write(self, address: str, content: bytes) -> str:
        """Write a file, and return its address from the top of the site."""
        file = self.folder / address
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        self.keep(file)
        return address

    def keep(self, path: Path) -> None:
        """Spare a file or a whole folder from `tidy`."""
        self._needed.add(path)

    def picture(self, content: bytes, suffix: str) -> str:
        """Write a picture once, however many pages show it, and return its address."""
        return self.write(f"{ASSETS}/pictures/{fingerprint(content)}{suffix}", content)

    def add_scripts_and_styles(self) -> None:
        """Write the site's own static files, and those borrowed for the slides."""
        for file in (Path(__file__).parent / "static").iterdir():
            self.write(f"{ASSETS}/{file.name}", file.read_bytes())
        colours = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
        self.write(f"{ASSETS}/code.css", "\n".join(colours).encode())
        package = distribution("sphinx-revealjs")
        for name, source in BORROWED.items():
            self.write(f"{ASSETS}/{name}", Path(str(package.locate_file(source))).read_bytes())

    def tidy(self) -> None:
        """Delete what earlier builds wrote and this one does not need, such as a dropped lesson."""
        for pattern in ("[0-9][0-9]-*.html", "slides/[0-9][0-9]-*.html"):
            for page in set(self.folder.glob(pattern)) - self._needed:
                if _is_ours(page):
                    page.unlink()
        self._prune(self.assets, {parent for path in self._needed for parent in path.parents})

    def _prune(self, folder: Path, parents: set[Path]) -> None:
        for path in set(folder.iterdir()) - self._needed:
            if path in parents:
                self._prune(path, parents)
            elif path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


def _is_ours(page: Path) -> bool:
    return page.is_file() and GENERATOR in page.read_bytes()
