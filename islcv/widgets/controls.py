"""The controls that a widget may have. Each has a ``value``, and `settings` lists them all."""

from collections.abc import Iterable
from typing import Any

import ipywidgets
import traitlets

SEEDS = 4  # that a reshuffle button goes through where there is no kernel


def slider(name: str, low: int, high: int, value: int) -> ipywidgets.IntSlider:
    """A slider over whole numbers."""
    return ipywidgets.IntSlider(value, low, high, **_look(name, "330px"))


def steps(name: str, options: Iterable[Any], value: Any) -> ipywidgets.SelectionSlider:
    """A slider over listed values, or over (label, value) pairs."""
    return ipywidgets.SelectionSlider(options=list(options), value=value, **_look(name, "330px"))


def choice(name: str, options: Iterable[Any], value: Any) -> ipywidgets.Dropdown:
    """A menu of listed values, or of (label, value) pairs."""
    return ipywidgets.Dropdown(options=list(options), value=value, **_look(name, "auto"))


def switch(name: str, value: bool = False) -> ipywidgets.Checkbox:
    """A tick box."""
    return ipywidgets.Checkbox(value, indent=False, **_look(name, "auto"))


def reshuffle(name: str = "Reshuffle", seed: int = 0) -> ipywidgets.Button:
    """A button whose value is a seed, which each click moves on by one."""
    button = _SeedButton(value=seed, first=seed, description=name, layout={"width": "auto"})
    button.on_click(lambda _: setattr(button, "value", button.value + 1))
    return button


def kind(control: ipywidgets.Widget) -> str:
    """What a reader sees: a "slider", a "choice", a "switch" or a "reshuffle" button.

    Examples
    --------
    >>> kind(steps("rows", [30, 300], value=30))
    'slider'
    """
    return _KINDS[type(control)]


def settings(control: ipywidgets.Widget) -> list[tuple[str, Any]]:
    """Every (label, value) that a control now offers. A reshuffle button gives its first seeds.

    Examples
    --------
    >>> settings(slider("degree", 1, 3, value=2))
    [('1', 1), ('2', 2), ('3', 3)]
    """
    if isinstance(control, ipywidgets.IntSlider):
        return [(str(value), value) for value in range(control.min, control.max + 1, control.step)]
    if isinstance(control, ipywidgets.Checkbox):
        return [("off", False), ("on", True)]
    if isinstance(control, _SeedButton):
        return [(f"{turn + 1} of {SEEDS}", control.first + turn) for turn in range(SEEDS)]
    pairs = (item if isinstance(item, tuple) else (item, item) for item in control.options)
    return [(str(label), value) for label, value in pairs]


def extremes(control: ipywidgets.Widget) -> list[Any]:
    """The values worth sweeping: a slider's ends, every item of a menu, or two seeds.

    Examples
    --------
    >>> extremes(slider("degree", 1, 10, value=2))
    [1, 10]
    """
    if kind(control) == "reshuffle":
        return [control.value, control.value + 1]
    values = [value for _, value in settings(control)]
    return [values[0], values[-1]] if kind(control) == "slider" else values


class _SeedButton(ipywidgets.Button):
    value = traitlets.Int()
    first = traitlets.Int()


_KINDS = {
    ipywidgets.IntSlider: "slider",
    ipywidgets.SelectionSlider: "slider",
    ipywidgets.Dropdown: "choice",
    ipywidgets.Checkbox: "switch",
    _SeedButton: "reshuffle",
}


def _look(name: str, width: str) -> dict[str, Any]:
    return {
        "description": name,
        "style": {"description_width": "initial"},
        "layout": {"width": width, "margin": "2px 12px 2px 0"},
    }
