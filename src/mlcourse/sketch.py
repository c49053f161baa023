"""Simple plots that need only NumPy, so work in the browser too (used throughout).

    show(points(x, y, label="data"), line(x, y_hat, label="fit"), xlabel="x")

A `colour` is an index into the course's palette (0, 1, …), or "grey" or "ink". Marks
without one take the unused colours in turn. A mark with a `label` is in the legend.
Text is plain, not TeX.
"""

import sys
from typing import Any

import numpy as np

from mlcourse._internal.layout import lay_out
from mlcourse._internal.marks import (
    Array,
    Colour,
    Limits,
    Mark,
    Panel,
    checked_limits,
    panels_of,
    plain,
)
from mlcourse._internal.palette import RAMPS
from mlcourse._internal.site import draw_in_browser

__all__ = ["Panel", "area", "bars", "image", "line", "points", "rule", "show"]


def line(
    x: Any, y: Any, label: Any = None, colour: Colour = None, dash: bool = False
) -> Mark:
    """A line through the points. A NaN breaks it, so one mark can hold many pieces."""
    x, y = _columns("line", x=x, y=y)
    return Mark("line", label, colour, {"x": x}, {"y": y}, {"dash": bool(dash)})


def points(
    x: Any,
    y: Any,
    label: Any = None,
    colour: Colour = None,
    size: Any = 6,
    hollow: bool = False,
) -> Mark:
    """A scatter. `size` is the width in pixels, of all the points or of each."""
    x, y, size = _columns("points", x=x, y=y, size=size)
    if not (np.isfinite(size) & (size >= 0)).all():
        raise ValueError(
            "points: size is a width in pixels, so it must be a number from 0 up."
        )
    sizes = size.round(1).tolist()
    options = {
        "size": sizes[0] if len(set(sizes)) == 1 else sizes,
        "hollow": bool(hollow),
    }
    return Mark("points", label, colour, {"x": x}, {"y": y}, options)


def bars(
    x: Any, height: Any, label: Any = None, colour: Colour = None, width: Any = None
) -> Mark:
    """Bars centred on names, or on numbers, where by default they touch."""
    names = plain(x)
    if (
        isinstance(names, list)
        and names
        and all(isinstance(name, str) for name in names)
    ):
        x, width = np.arange(len(names)), 0.8 if width is None else width
    else:
        names, gaps = None, np.diff(np.unique(_numbers("bars", "x", x)))
        if width is None:
            width = min(gaps[gaps > 0], default=1)
    x, height, width = _columns("bars", x=x, height=height, width=width)
    sides = {"left": x - width / 2, "right": x + width / 2}
    return Mark("bars", label, colour, sides, {"height": height}, {"names": names})


def area(x: Any, low: Any, high: Any, label: Any = None, colour: Colour = None) -> Mark:
    """A pale band between two curves, either of which may be one number."""
    x, low, high = _columns("area", x=x, low=low, high=high)
    return Mark("area", label, colour, {"x": x}, {"low": low, "high": high})


def rule(
    x: Any = None, y: Any = None, label: Any = None, colour: Colour = "grey"
) -> Mark:
    """A thin dashed line across the panel: vertical at `x`, or horizontal at `y`."""
    if (x is None) == (y is None):
        raise ValueError("rule: give either x or y.")
    if y is None:
        return Mark("rule", label, colour, {"x": _columns("rule", x=x)[0]}, {})
    return Mark("rule", label, colour, {}, {"y": _columns("rule", y=y)[0]})


def image(
    array: Any,
    extent: Any = None,
    limits: Limits = None,
    colours: str = "grey",
    label: Any = None,
    opacity: float = 1,
) -> Mark:
    """An (h, w) array in a ramp of `colours`, or an (h, w, 3) picture, under the rest.

    Without `extent`, x is the column and y the row, with row 0 on top. With
    `extent`, which is (left, right, bottom, top), row 0 is at the bottom, as
    `np.meshgrid(xs, ys)` has it. `limits` are the values at the ends of the ramp. A
    `label` adds a colour bar. NaN is blank.
    """
    values = _numbers("image", "array", array)
    if not values.size or not (values.ndim == 2 or values.shape[2:] == (3,)):
        raise ValueError(
            f"image: expected shape (h, w) or (h, w, 3), but got {values.shape}. "
            "Reshape a flat image, and move colour channels to the end."
        )
    if colours not in RAMPS:
        raise ValueError(
            f"image: colours must be one of {', '.join(RAMPS)}, not {colours!r}."
        )
    if not 0 <= opacity <= 1:
        raise ValueError(f"image: opacity must be from 0 to 1, not {opacity}.")
    limits = checked_limits("image: limits", limits)
    if values.ndim == 3 and limits == (None, None):
        whole = np.asarray(
            plain(array[0][0] if isinstance(array, list) else array[0, 0])
        )
        limits = (0, 255 if whole.dtype.kind == "i" and values.max() > 1 else 1)
    h, w = values.shape[:2]
    edges = _numbers(
        "image", "extent", (-0.5, w - 0.5, -0.5, h - 0.5) if extent is None else extent
    )
    if (
        edges.shape != (4,)
        or not np.isfinite(edges).all()
        or (edges[::2] == edges[1::2]).any()
    ):
        raise ValueError(
            f"image: extent must be (left, right, bottom, top), not {extent}."
        )
    options = {
        "values": values,
        "limits": limits,
        "colours": colours,
        "opacity": float(opacity),
    }
    options["pixels"] = extent is None
    return Mark("image", label, "ink", {"x": edges[:2]}, {"y": edges[2:]}, options)


def show(*parts: Any, **options: Any) -> None:
    """Draw some marks, with any of Panel's options, or up to three panels."""
    if len(parts) == 1 and isinstance(parts[0], list | tuple):
        parts = tuple(parts[0])
    if not any(isinstance(part, Panel) for part in parts):
        parts = (Panel(*parts, **options),)
    elif options:
        raise TypeError(f"show: give {', '.join(options)} to each Panel.")
    [panels] = lay_out([panels_of(parts)])
    if sys.platform == "emscripten":
        draw_in_browser(panels)
    else:  # imported here because the browser has no matplotlib
        from mlcourse._drawing import display_picture

        display_picture(panels)


def _numbers(kind: str, name: str, values: Any) -> Array:
    if values is None:
        raise ValueError(f"{kind}: {name} is None. Is a `return` missing?")
    try:
        return np.array(
            values if isinstance(values, np.ndarray) else plain(values), dtype=float
        )
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{kind}: {name} must be an array of numbers ({error})."
        ) from None


def _columns(kind: str, **given: Any) -> list[Array]:
    """Vectors of one length. A single number is repeated, but not a vector of one."""
    arrays = {name: _numbers(kind, name, values) for name, values in given.items()}
    vectors = [array for array in arrays.values() if array.ndim]
    if any(
        v.size != len(v) or v.ndim > 2 or len(v) != len(vectors[0]) for v in vectors
    ):
        shapes = ", ".join(
            f"{name} has shape {a.shape}" for name, a in arrays.items() if a.ndim
        )
        raise ValueError(f"{kind}: expected vectors of one length, but {shapes}.")
    n = len(vectors[0]) if vectors else 1
    return [np.broadcast_to(array.ravel(), n) for array in arrays.values()]
