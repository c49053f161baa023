"""Interactive figures: Python draws every frame in advance (used throughout).

explore(frame, degree=Slider("Degree", range(1, 13), start=3))
"""

import copy
import json
import math
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

from mlcourse._drawing import display_picture
from mlcourse._internal.layout import Data, lay_out
from mlcourse._internal.marks import Panel, panels_of, plain
from mlcourse._internal.site import FIGURE
from mlcourse.sketch import points

MAX_FRAMES = 600
MAX_BYTES = 1_500_000


class Slider:
    """Steps through `values`. `format` is like ".0%" or "{} px", or is a function."""

    def __init__(
        self,
        label: str,
        values: Any,
        start: Any = None,
        format: str | Callable[[Any], str] | None = None,
    ) -> None:
        self.label, self.values = label, _values(label, values)
        self.start = _index(label, self.values, start)
        if isinstance(format, str):
            format = (format if "{" in format else f"{{:{format}}}").format
        self.texts = (
            [str(format(v)) for v in self.values] if format else _texts(self.values)
        )


class Menu:
    """One of `options`: a list, or a dictionary from text shown to value passed."""

    def __init__(self, label: str, options: Any, start: Any = None) -> None:
        self.label, names = label, _values(label, options)
        self.values = list(options.values()) if isinstance(options, Mapping) else names
        self.texts = _texts(names)
        by_name = any(_same(name, start) for name in names)
        self.start = _index(label, names if by_name else self.values, start)


class Pick:
    """A point (x, y) on the first panel, chosen by a click or with two sliders."""

    def __init__(self, label: str, xs: Any, ys: Any, start: Any = None) -> None:
        x, y = (None, None) if start is None else start
        self.x, self.y = Slider(label, xs, x), Slider(label, ys, y)


Control = Slider | Menu | Pick


def explore(frame: Callable[..., Any], /, **controls: Control) -> None:
    """Show `frame(**settings)`, one Panel or several, with a control for each."""
    inputs = _flattened(controls)
    sizes = [len(control.values) for control in inputs]
    if math.prod(sizes) > MAX_FRAMES:
        raise ValueError(
            f"explore: {' × '.join(map(str, sizes))} settings make "
            f"{math.prod(sizes):,} frames, and the limit is {MAX_FRAMES}. "
            "Offer fewer values."
        )
    frames = [
        _frame(frame, controls, values)
        for values in product(*(d.values for d in inputs))
    ]
    if len({len(panels) for panels in frames}) > 1:
        raise ValueError("explore: every frame must have the same number of panels.")
    laid_out = lay_out(frames)
    pixels = any(mark.options.get("pixels") for mark in frames[0][0].marks)
    figure = figure_data(laid_out, controls.values(), pixels)
    if (size := len(json.dumps(figure, separators=(",", ":")))) > MAX_BYTES:
        raise ValueError(
            f"explore: the frames come to {size / 1e6:.1f} MB, and the limit is "
            f"{MAX_BYTES / 1e6} MB. "
            "Offer fewer values, or draw fewer points or smaller images."
        )
    start = 0
    for control in inputs:
        start = start * len(control.values) + control.start
    described = figure["controls"]
    note = "  ·  ".join(f"{c['label']}: {c['texts'][c['start']]}" for c in described)
    display_picture(laid_out[start], note, {FIGURE: figure})


def figure_data(
    frames: list[list[Data]], controls: Iterable[Control], pixels: bool = False
) -> Data:
    """What the page needs to flip between frames that are already laid out.

    There is a frame for every setting, with the last control changing fastest. `pixels`
    says that a Pick is on a picture, and so chooses a column and a row.
    """
    described = [data for control in controls for data in _describe(control, pixels)]
    return {"controls": described, **_shared(frames)}


def _flattened(controls: dict[str, Control]) -> list[Slider | Menu]:
    """The controls, with a Pick as its two sliders."""
    if not controls or not all(
        isinstance(control, Control) for control in controls.values()
    ):
        raise TypeError(
            "explore: give each setting as name=Slider(…), Menu(…) or Pick(…)."
        )
    if sum(isinstance(control, Pick) for control in controls.values()) > 1:
        raise ValueError("explore: a click can set only one Pick.")
    return [
        d
        for c in controls.values()
        for d in ((c.x, c.y) if isinstance(c, Pick) else (c,))
    ]


def _frame(
    frame: Callable[..., Any], controls: dict[str, Control], values: Any
) -> list[Panel]:
    rest = iter(values)
    settings = {
        name: (next(rest), next(rest)) if isinstance(control, Pick) else next(rest)
        for name, control in controls.items()
    }
    try:
        first, *others = panels_of(frame(**settings))
    except Exception as error:
        error.add_note(f"This was the frame for {settings}.")
        raise
    for name, control in controls.items():
        if isinstance(control, Pick):
            x, y = settings[name]
            ring = points(x, y, colour="ink", size=13, hollow=True)
            halo = points(x, y, size=16, colour="ink", hollow=True)
            halo.options["colour"] = "#ffffff"  # so the ring shows on a dark image
            first = copy.copy(first)
            first.marks = (*first.marks, halo, ring)
    return [first, *others]


def _describe(control: Control, pixels: bool) -> list[Data]:
    def describe(kind: str, part: Slider | Menu) -> Data:
        return {
            "kind": kind,
            "label": part.label,
            "texts": part.texts,
            "start": part.start,
        }

    if not isinstance(control, Pick):
        return [describe("menu" if isinstance(control, Menu) else "slider", control)]
    names = {"x": "column", "y": "row"} if pixels else {"x": "across", "y": "up"}
    return [
        describe("slider", slider)
        | {
            "label": f"{slider.label}, {names[axis]}",
            "axis": axis,
            "places": slider.values,
        }
        for axis, slider in (("x", control.x), ("y", control.y))
    ]


def _shared(frames: list[list[Data]]) -> Data:
    """Store each mark, axis and array once, and leave {"part": index} in its place."""
    parts: dict[str, int] = {}

    def share(value: Any) -> Any:
        if isinstance(value, dict):
            value = {key: share(item) for key, item in value.items()}
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            value = [share(item) for item in value]
        text = json.dumps(value, allow_nan=False)
        return value if len(text) < 30 else {"part": parts.setdefault(text, len(parts))}

    return {
        "frames": [share(frame) for frame in frames],
        "parts": list(map(json.loads, parts)),
    }


def _values(label: str, values: Any) -> list[Any]:
    listed = [] if isinstance(values, str) else [_scalar(value) for value in values]
    if not listed:
        raise ValueError(f"{label}: give a list of at least one value, not {values!r}.")
    if all(isinstance(value, float) for value in listed) and min(listed) < 0:
        # Steps of 0.1 from below zero miss it by a rounding error.
        return [0.0 if abs(v) < -1e-13 * min(listed) else v for v in listed]
    return listed


def _scalar(value: Any) -> Any:
    return plain(value) if getattr(value, "ndim", None) == 0 else value


def _same(value: Any, start: Any) -> bool:
    if isinstance(value, float) and isinstance(start, int | float):
        return math.isclose(value, start, rel_tol=1e-6)
    return value is start or (value == start) is True


def _index(label: str, values: list[Any], start: Any) -> int:
    start = _scalar(start)
    matches = [
        i for i, value in enumerate(values) if start is None or _same(value, start)
    ]
    if not matches:
        raise ValueError(
            f"{label}: start={start!r} is not one of {', '.join(_texts(values))}."
        )
    return matches[0]


def _texts(values: list[Any]) -> list[str]:
    """Format values with as few digits as tell them apart, and at least three."""

    def text(value: Any, digits: int) -> str:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return str(value)
        whole = isinstance(value, int) or 1000 <= abs(value) < 1e9
        decimals = digits - 3 if isinstance(value, float) else 0
        shown = f"{value:,.{decimals}f}" if whole else f"{value + 0:.{digits}g}"
        return shown.replace("-", "−", 1) if value < 0 else shown

    tries = [[text(value, digits) for value in values] for digits in range(3, 8)]
    return max(tries, key=lambda texts: len(set(texts)))
