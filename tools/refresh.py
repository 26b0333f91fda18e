"""Run lessons from the top and tidy them for a commit: ``python -m tools.refresh [01 04 ...]``."""

import argparse
import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from islcv.widgets.live import WIDGET_VIEW

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def lessons() -> list[Path]:
    """The lessons' notebooks, in order."""
    return sorted(NOTEBOOKS.glob("[0-9][0-9]-*.ipynb"))


def refresh(path: Path) -> None:
    """Replace a notebook's outputs with fresh ones. If a cell fails, the file is left as it was."""
    before = nbformat.read(path, as_version=4)
    notebook = deepcopy(before)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell, old in zip(notebook.cells, before.cells, strict=True):
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("slideshow", "tags")}
        if cell.cell_type == "code":
            _drop_widget_views(cell)
            _keep_timings(cell, old)
    nbformat.validate(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def _drop_widget_views(cell: NotebookNode) -> None:
    """A view refers to a kernel that has stopped, by a name that is new on every run."""
    cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]


def _keep_timings(cell: NotebookNode, old: NotebookNode) -> None:
    """Keep the stored text where only a timing changed, so that there is no diff."""
    for output, stored in zip(cell.outputs, old.outputs, strict=False):
        if "text" in output and _untimed(output.text) == _untimed(stored.get("text", "")):
            output.text = stored.get("text", "")


def _untimed(text: str) -> str:
    return re.sub("Timing: .*", "Timing:", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers or paths; by default, every lesson")
    numbered = {path.name[:2]: path for path in lessons()}
    names = parser.parse_args().lessons or list(numbered)
    paths = [numbered.get(name.zfill(2), Path(name)) for name in names]
    if missing := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"no such lesson: {', '.join(missing)}")
    for path in paths:
        print(path.name, flush=True)
        refresh(path)


if __name__ == "__main__":
    main()
