"""Controls wired to one figure, of which only the moving parts are ever redrawn."""

from abc import ABC, abstractmethod
from html import escape
from importlib import import_module
from io import BytesIO
from pkgutil import iter_modules
from typing import Any

import ipywidgets
import traitlets
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from threadpoolctl import ThreadpoolController

from islcv.core.drawing.style import TEST
from islcv.plots.output import described
from islcv.plots.style import STYLE
from islcv.widgets.live import live_box, show_live, still_html


class Explorer(ABC):
    """A live figure. A subclass passes its controls by name and fills in four methods.

    Attributes
    ----------
    alt : str
        What the picture shows, for screen readers.
    size : tuple
        The figure's width and height, in hundreds of pixels.
    controls : dict
        The controls, under the names that `compute` takes.
    result : object
        What `compute` last returned.
    image, caption : ipywidgets.Image, ipywidgets.HTML
        The picture and the line of text above it.
    """

    alt: str
    size: tuple[float, float] = (9, 3.4)

    @abstractmethod
    def compute(self, *args: Any, **values: Any) -> Any:
        """Get the numbers for these control values from the package. No drawing."""

    @abstractmethod
    def backdrop(self, figure: Figure) -> None:
        """Make the axes, fix their limits, and draw whatever never moves. Runs once."""

    @abstractmethod
    def draw(self, result: Any) -> None:
        """Draw what moves, with ordinary plotting calls. It is wiped before the next call."""

    @abstractmethod
    def readout(self, result: Any) -> str:
        """Say the numbers in a line of plain text, which a browser sets faster than matplotlib."""

    def __init__(self, **controls: ipywidgets.Widget) -> None:
        self.controls = controls
        self.image = _Picture(format="png", layout={"max_width": "100%"})
        self.image.tooltip = self.alt  # ipywidgets 7 has no such argument
        self.caption = ipywidgets.HTML()
        row = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.box = live_box(row, self.caption, self.image)
        self._threads = ThreadpoolController()
        self._draw_backdrop()
        self._listening = True
        self.set()
        for control in controls.values():
            control.observe(self._on_change, "value")

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls stand."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> Any:
        """Move controls from code, redraw once, and return what was computed. Errors are raised."""
        self.move(**values)
        png = BytesIO()
        self.redraw().save(png, "png", compress_level=1)
        self.image.value = png.getvalue()
        self.caption.value = _paragraph(self.readout(self.result))
        return self.result

    def move(self, **values: Any) -> None:
        """Move controls, and leave the picture as it is."""
        self._listening = False
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._listening = True

    def redraw(self) -> Image.Image:
        """Compute `result` where the controls stand, and return its picture."""
        # The work is small, and idle BLAS threads spin on cores that the browser is about to need.
        with self._threads.limit(limits=1):
            self.result = self.compute(**self.values)
        self._blit()
        return self._picture()

    def _on_change(self, _: Any) -> None:
        if not self._listening:
            return
        try:
            self.set()
        except Exception as error:
            # JupyterLab hides a callback's traceback in its log, and the picture would just freeze.
            message = _paragraph(f"{type(error).__name__}: {error}")
            self.caption.value = f'<div class="islcv-error" style="color:{TEST}">{message}</div>'
            raise

    def _draw_backdrop(self) -> None:
        with rc_context(STYLE):
            self.figure = Figure(figsize=self.size)
            self._canvas = FigureCanvasAgg(self.figure)
            self.backdrop(self.figure)
            self._canvas.draw()
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        self._still = frozenset(self._artists())

    def _blit(self) -> None:
        for artist in self._moving():
            artist.remove()
        with rc_context(STYLE):
            for ax in self.figure.axes:
                ax.containers.clear()
                ax.set_prop_cycle(None)
            self.draw(self.result)
            self._canvas.restore_region(self._background)
            for artist in sorted(self._moving(), key=Artist.get_zorder):
                self.figure.draw_artist(artist)

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]

    def _moving(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._still]

    def _picture(self) -> Image.Image:
        size = self._canvas.get_width_height()
        return Image.frombytes("RGB", size, self._canvas.buffer_rgba(), "raw", "RGBX")

    def still(self) -> dict[str, str]:
        """The picture and its caption as notebook output, for wherever there is no kernel."""
        still = described(self._picture(), self.alt)
        still["text/html"] = still_html("A still picture.", self.caption.value + still["text/html"])
        return still

    def _ipython_display_(self) -> None:
        show_live(self.box, self.still())


def explorers() -> list[type[Explorer]]:
    """Every lesson's widgets, found by module name. Each can be made with no arguments."""
    package = import_module("islcv.widgets")
    names = [found.name for found in iter_modules(package.__path__)]
    modules = [import_module(f"islcv.widgets.{n}") for n in names if n.startswith("lesson")]
    return [
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Explorer)
        and member.__module__ == module.__name__
    ]


class _Picture(ipywidgets.Image):
    # A tooltip is the only text that an Image can give a screen reader, and ipywidgets' view
    # crashes on one unless the widget also has a description.
    description = traitlets.Unicode().tag(sync=True)


def _paragraph(text: str) -> str:
    return f'<div style="font-size:17px">{escape(text)}</div>'
