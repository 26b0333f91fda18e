"""Show a widget so that the notebook still reads once it is saved and its kernel has stopped.

A saved widget is only a reference to its kernel, so a still is saved beside it. The live widget
hides the still, and the still hides the error that JupyterLab shows for a dead widget.
"""

import ipywidgets
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WAKE = "To get the controls, run all the cells: Run ▸ Run All Cells."
HIDE_THE_STILL = (
    ".jp-OutputArea:has(.islcv-live) .islcv-still, .islcv-still:not(.jp-OutputArea *){display:none}"
)
HIDE_THE_DEAD = (
    ".jp-OutputArea:has(.islcv-still) .jp-OutputArea-output.jupyter-widgets:not(:has(*))"
    "{display:none}"
)


def live_box(*parts: ipywidgets.Widget) -> ipywidgets.VBox:
    """The parts, one under another."""
    rule = ipywidgets.HTML(f"<style>{HIDE_THE_STILL}</style>", layout={"display": "none"})
    box = ipywidgets.VBox([*parts, rule], layout={"align_items": "flex-start"})
    box.add_class("islcv-live")
    return box


def still_html(what: str, html: str = "") -> str:
    """What stands in for a widget: a sentence on what it is, how to wake it, and ``html``."""
    note = f"<p><em>{what} {WAKE}</em></p>"
    return f'<div class="islcv-still">{note}{html}<style>{HIDE_THE_DEAD}</style></div>'


def show_live(box: ipywidgets.VBox, still: dict[str, str]) -> None:
    """Display a `live_box`, and its still as an output of its own."""
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    display({WIDGET_VIEW: view}, still, raw=True)
