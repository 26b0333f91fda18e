"""Point a lesson's links and pictures at files in the site, and name those that lead nowhere."""

import posixpath
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import Tag

from islcv.site.assets import ASSETS, Site
from islcv.site.lessons import Cell, Lesson
from islcv.site.markup import HEADINGS, has_class, within
from islcv.site.outputs import SUFFIXES, decoded
from islcv.site.prose import plain_text
from islcv.workspace import course_files

ADDRESSES = {"a": "href", "img": "src", "video": "src", "audio": "src", "source": "src"}


def local_references(block: Tag) -> list[tuple[Tag, str]]:
    """The elements that name a file in the course or the site, each with its attribute's name."""
    named = ((tag, ADDRESSES[tag.name]) for tag in within(block, *ADDRESSES))
    return [(tag, name) for tag, name in named if tag.get(name) and _is_local(str(tag[name]))]


def _is_local(address: str) -> bool:
    return not address.startswith("//") and ":" not in address.split("/")[0].split("#")[0]


def download(site: Site, course: Path, file: str) -> str:
    """Copy one of the course's files into the site, and return its address."""
    return quote(site.write(f"{ASSETS}/course/{file}", (course / file).read_bytes()))


class Linker:
    """Rewrites every address as it is seen from the top of the site."""

    def __init__(self, lessons: list[Lesson], course: Path, site: Site) -> None:
        self.lessons = {lesson.path.name: lesson for lesson in lessons}
        self.course, self.site = course, site

    def link(self, lesson: Lesson) -> None:
        """Mend a lesson's addresses. One that leads nowhere is removed, and noted on its cell."""
        for cell in lesson.cells:
            for block in cell.blocks:
                if has_class(block, "figure") or has_class(block, "widget"):
                    continue  # The site made these.
                for tag, attribute in local_references(block):
                    try:
                        tag[attribute] = self._address(tag, str(tag[attribute]), lesson, cell)
                    except LookupError as error:
                        cell.problems.append(f"{tag[attribute]} leads nowhere: {error}.")
                        del tag[attribute]
                for picture in within(block, "img"):
                    if str(picture.get("src")).startswith("attachment:"):
                        self._paste(picture, cell)

    @cached_property
    def _shareable(self) -> set[str]:
        return {file.as_posix() for file in course_files(self.course)}

    def _address(self, tag: Tag, address: str, lesson: Lesson, cell: Cell) -> str:
        parts = urlsplit(address)
        file = posixpath.normpath(unquote(parts.path)) if parts.path else lesson.path.name
        if file in self.lessons:
            return self._section(tag, self.lessons[file], unquote(parts.fragment), cell)
        if not (self.course / file).is_file():
            raise LookupError("there is no such file")
        if file not in self._shareable:
            raise LookupError(
                "files that are hidden, under source/ or outside the lessons' folder are not "
                "published. To share it, copy it beside the lesson"
            )
        if file.endswith(".ipynb"):
            tag["download"] = ""
        return download(self.site, self.course, file) + (parts.fragment and f"#{parts.fragment}")

    def _section(self, link: Tag, target: Lesson, anchor: str, cell: Cell) -> str:
        page = quote(f"{target.name}.html")
        link["data-section"] = target.title
        if not anchor:
            return page
        for heading in target.headings(*HEADINGS):
            if heading["id"] == anchor:
                link["data-section"] = f"{target.name[:2]} · {plain_text(heading)}"
                return f"{page}#{quote(anchor)}"
        named = (tag for block in target.blocks() for tag in [block, *block.find_all()])
        if not any(anchor in (tag.get("id"), tag.get("name")) for tag in named):
            cell.problems.append(f"{target.path.name} has no heading #{anchor} to link to.")
            return page
        return f"{page}#{quote(anchor)}"

    def _paste(self, picture: Tag, cell: Cell) -> None:
        name = unquote(str(picture["src"]).removeprefix("attachment:"))
        stored = cell.node.get("attachments", {}).get(name, {})
        if kind := next((kind for kind in SUFFIXES if kind in stored), None):
            picture["src"] = self.site.picture(decoded(kind, stored[kind]), SUFFIXES[kind])
        else:
            cell.problems.append(f"the pasted picture {name} is missing. Paste it again.")
            del picture["src"]
