"""Have each widget draw itself at every setting, so that a page only has to swap pictures."""

import json
import re
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image
from scipy.spatial import KDTree

from islcv import parallel
from islcv.datasets import shipped
from islcv.site.assets import ASSETS, Site, fingerprint
from islcv.site.recipes import Recipe
from islcv.widgets import Explorer
from islcv.widgets.controls import kind, settings

COMMON, BLENDS = 12, 32  # colours in a picture
LIBRARIES = ("matplotlib", "numpy", "pandas", "pillow", "scikit-learn", "scipy", "seaborn")
INDEX = "frames.json"
Frames = dict[str, Any]


def draw_all(recipes: list[Recipe], site: Site) -> dict[Recipe, Frames]:
    """Each widget's frames. Those that the same code drew for an earlier build are not redrawn."""
    addresses = {recipe: f"{ASSETS}/widgets/{_name(recipe)}" for recipe in recipes}
    folders = {recipe: site.folder / address for recipe, address in addresses.items()}
    tasks = [(recipe, folder) for recipe, folder in folders.items() if not _is_whole(folder)]
    jobs = -1 if len(tasks) > 1 else None
    list(parallel.run(draw, tasks, len(tasks), n_jobs=jobs, label="Drawing the widgets"))
    for folder in folders.values():
        site.keep(folder)
    return {recipe: _read(folders[recipe]) | {"folder": addresses[recipe]} for recipe in recipes}


def draw(recipe: Recipe, folder: Path) -> None:
    """Write a picture for every setting and, last of all, the index of them.

    The index's "tree" has a level for each control, in order, since one control may set the range
    of a later one. A branch is a [label, tree] pair, and a leaf is a picture's name and a caption.
    """
    folder.mkdir(parents=True, exist_ok=True)
    explorer = recipe.make()
    index = {
        "alt": explorer.alt,
        "size": explorer.redraw().size,
        "panels": _panels(explorer.figure),
        "controls": [_described(control) for control in explorer.controls.values()],
        "first": _leaf(explorer, folder),
        "tree": _tree(explorer, {}, folder),
    }
    index["pictures"] = sorted(file.name for file in folder.glob("*.webp"))
    unfinished = folder / "unfinished.json"
    unfinished.write_text(json.dumps(index), encoding="utf-8")
    unfinished.replace(folder / INDEX)


def _described(control: Any) -> dict[str, Any]:
    labels, values = zip(*settings(control), strict=True)
    start = values.index(control.value)
    return {"name": control.description, "kind": kind(control), "labels": labels, "start": start}


def _tree(explorer: Explorer, chosen: dict[str, Any], folder: Path) -> list[Any]:
    explorer.move(**chosen)
    if len(chosen) == len(explorer.controls):
        if explorer.values != chosen:
            raise ValueError(
                f"{type(explorer).__name__} cannot be set to {chosen}. A control may only move "
                "those that come after it, so pass it to Explorer.__init__ before them."
            )
        return _leaf(explorer, folder)
    name, control = list(explorer.controls.items())[len(chosen)]
    return [
        [label, _tree(explorer, chosen | {name: value}, folder)]
        for label, value in settings(control)
    ]


def _leaf(explorer: Explorer, folder: Path) -> list[str]:
    webp = BytesIO()
    _few_colours(explorer.redraw()).save(webp, "webp", lossless=True, method=2, quality=30)
    name = f"{fingerprint(webp.getvalue())}.webp"
    (folder / name).write_bytes(webp.getvalue())
    return [name, explorer.readout(explorer.result)]


def _few_colours(picture: Image.Image) -> Image.Image:
    """Keep the commonest colours exactly, and a spread of the others.

    Pillow's own palettes shift flat colours a little, and a drag would then flicker.
    """
    counted = sorted(picture.getcolors(picture.width * picture.height) or [], reverse=True)
    colours = np.array([colour for _, colour in counted], dtype=np.uint8)
    spread = Image.fromarray(colours[None]).quantize(BLENDS, Image.Quantize.MAXCOVERAGE)
    palette = np.vstack([colours[:COMMON], np.unique(np.array(spread.convert("RGB"))[0], axis=0)])
    as_number = np.array([1 << 16, 1 << 8, 1], dtype=np.int32)
    nearest = np.zeros(1 << 24, dtype=np.uint8)
    nearest[colours @ as_number] = KDTree(palette).query(colours)[1]
    reduced = Image.fromarray(nearest[np.asarray(picture) @ as_number])
    reduced.putpalette(palette.tobytes())
    return reduced


def _panels(figure: Figure) -> list[list[int]]:
    """The parts of a figure that a phone can stack, as (left, top, width, height) in pixels."""
    whole = figure.bbox
    borrows_ticks = any(len(ax.get_shared_y_axes().get_siblings(ax)) > 1 for ax in figure.axes)
    if borrows_ticks or figure.legends or figure.texts:
        return []
    boxes = [box for ax in figure.axes if (box := ax.get_tightbbox())]
    panels = []
    for bottom, top in reversed(_bands([box.intervaly for box in boxes], whole.height)):
        row = [box.intervalx for box in boxes if bottom <= box.intervaly.mean() < top]
        for left, right in _bands(row, whole.width):
            panel = Bbox.from_extents(left, whole.height - top, right, whole.height - bottom)
            panels.append([round(pixels) for pixels in panel.bounds])
    return panels if len(panels) > 1 else []


def _bands(intervals: list[Any], length: float) -> list[tuple[float, float]]:
    """Cut a length in the middle of each gap between the intervals."""
    cuts, reached = [], None
    for start, end in sorted(map(tuple, intervals)):
        if reached is not None and start > reached:
            cuts.append((reached + start) / 2)
        reached = end if reached is None else max(reached, end)
    return list(zip([0, *cuts], [*cuts, length], strict=True))


def _name(recipe: Recipe) -> str:
    """The widget's name, with a fingerprint of the code, data and libraries that draw it."""
    lesson = recipe.widget.__module__.rpartition(".")[2]
    package = Path(__file__).parents[1]
    code = [
        file
        for file in package.rglob("*.py")
        if file.relative_to(package).parts[0] not in ("grading", "notebooks", "site")
        and (file.stem == lesson or not re.fullmatch(r"lesson\d+", file.stem))
    ]
    files = sorted([*code, Path(__file__), *shipped("data").glob("*.*")])
    words = repr([recipe.code, *map(version, LIBRARIES)]).encode()
    drawn_by = fingerprint(b"\0".join([words, *map(Path.read_bytes, files)]))
    return f"{lesson}-{recipe.widget.__name__}-{drawn_by}"


def _read(folder: Path) -> Frames:
    return json.loads((folder / INDEX).read_text(encoding="utf-8"))


def _is_whole(folder: Path) -> bool:
    return (folder / INDEX).exists() and all(
        (folder / name).exists() for name in _read(folder)["pictures"]
    )
