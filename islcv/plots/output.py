"""Put a figure in a notebook: small, and described for readers who cannot see it."""

from __future__ import annotations

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image


def show(alt: str) -> None:
    """Display the current figure, as ``plt.show()`` does, with a description for screen readers.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> _ = plt.plot([1, 2, 3])
    >>> show("A line that rises steadily.")  # doctest: +ELLIPSIS
    {...'text/plain': 'A line that rises steadily.'...}
    """
    import matplotlib.pyplot as plt
    from IPython.display import display
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    figure = plt.gcf()
    plt.close(figure)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # savefig would draw it twice.
    display(described(Image.frombytes("RGBA", size, pixels), alt), raw=True)


def described(picture: Image, alt: str) -> dict[str, str]:
    """A picture as notebook output.

    JupyterLab and nbconvert give a bare PNG no alt text, so the picture also goes in an HTML tag,
    which both prefer. A palette makes the two copies smaller than one in full colour.
    """
    from PIL.Image import Quantize

    png = BytesIO()
    picture.convert("RGB").quantize(96, Quantize.MAXCOVERAGE).save(png, "png")
    encoded = b64encode(png.getvalue()).decode("ascii")
    tag = f'<img src="data:image/png;base64,{encoded}" alt="{escape(alt)}" style="max-width:100%">'
    return {"text/plain": alt, "text/html": tag, "image/png": encoded}
