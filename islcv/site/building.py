"""Build the lessons as pages and slides that need no kernel and no network."""

from pathlib import Path
from typing import Any, NamedTuple

from islcv.datasets import shipped
from islcv.site.assets import Site
from islcv.site.frames import draw_all
from islcv.site.lessons import Lesson
from islcv.site.links import Linker, download
from islcv.site.markup import TEMPLATES
from islcv.site.pages import passages
from islcv.site.plans import plans
from islcv.site.slides import slides


class Built(NamedTuple):
    """The front page, and what could not be built rightly, by lesson and cell."""

    front_page: Path
    problems: list[str]


def build(folder: Path, course: Path | None = None) -> Built:
    """Write a page and slides for each lesson, from its saved outputs.

    ``course`` is a folder of numbered notebooks; by default, the course's own.
    """
    course = course or shipped("notebooks")
    lessons = [Lesson(path) for path in sorted(course.glob("[0-9][0-9]-*.ipynb"))]
    if not lessons:
        raise ValueError(f"{course} has no lessons, which have names like 01-title.ipynb.")
    if course.resolve().is_relative_to((folder / "assets").resolve()):
        raise ValueError(f"The build would overwrite {course}. Move the lessons out of {folder}.")
    pages = [f"{place}{lesson.name}.html" for lesson in lessons for place in ("", "slides/")]
    site = Site(folder, [*pages, "index.html", "plans.html"])
    frames = draw_all([recipe for lesson in lessons for recipe in lesson.recipes()], site)
    for lesson in lessons:
        lesson.render(site, frames)
    linker = Linker(lessons, course, site)
    for lesson in lessons:
        linker.link(lesson)
    _write_pages(lessons, site)
    site.add_scripts_and_styles()
    site.tidy()
    return Built(folder / "index.html", [text for lesson in lessons for text in lesson.problems()])


def _write_pages(lessons: list[Lesson], site: Site) -> None:
    def write(address: str, template: str, **values: Any) -> None:
        text = TEMPLATES.get_template(template).render(values, lessons=lessons)
        site.write(address, text.encode())

    anchors = {}
    for lesson in lessons:
        deck = slides(lesson)
        on_slides = {block.get("data-slide") for slide in deck for block in slide}
        anchors[lesson.name] = on_slides
        write(f"slides/{lesson.name}.html", "slides.html", lesson=lesson, slides=deck)
        notebook = download(site, lesson.path.parent, lesson.path.name)
        body = {"passages": passages(lesson), "notebook": notebook, "on_slides": on_slides}
        write(f"{lesson.name}.html", "page.html", lesson=lesson, **body)
    write("plans.html", "plans.html", blocks=plans(anchors))
    write("index.html", "index.html")
