"""Work out a sketch's limits, ticks and colours, as data for matplotlib or Plot."""

import base64
import math
import zlib
from itertools import count
from typing import Any

import numpy as np

from mlcourse._internal.marks import Array, Mark, Panel
from mlcourse._internal.palette import COLOURS, GREY, INK, RAMPS

Data = dict[str, Any]
Span = tuple[float, float]

SYMBOLS = ["circle", "triangle", "square", "diamond", "cross", "wedge", "star"]
# Pixels on and off: for a panel's line colours in turn, and for `dash=True`.
DASHES = [[], [11, 4], [10, 3, 2, 3], [2, 3], [18, 4], [10, 3, 2, 3, 2, 3]]
SHORT_DASHES = [[5, 4], [2, 6], [5, 3, 2, 3], [5, 9]]
BLANK = 255  # the byte of a missing value in an (h, w) image
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def lay_out(frames: list[list[Panel]]) -> list[list[Data]]:
    """Lay out frames. Panels at the same position in each frame share their scales."""
    columns = [_lay_out_column(panels) for panels in zip(*frames, strict=True)]
    return [list(frame) for frame in zip(*columns, strict=True)]


def _lay_out_column(panels: tuple[Panel, ...]) -> list[Data]:
    marks = [mark for panel in panels for mark in panel.marks]
    images = [mark for mark in marks if mark.kind == "image"]
    pixels = any(mark.options["pixels"] for mark in images)
    scales = {(axis, panel.log[axis]) for panel in panels for axis in "xy"}
    spans = {(axis, log): _span(marks, axis, log) for axis, log in scales}
    whole = {axis: _whole(marks, axis) for axis in "xy"}
    ranges = {key: _range(images, key) for key in {_ramp_key(mark) for mark in images}}
    colours = _colours(panels)
    styles = _styles(marks, colours)

    laid_out = []
    for panel in panels:
        limits = {
            a: _fill(panel.limits[a], spans[a, panel.log[a]], panel.log[a])
            for a in "xy"
        }
        if panel.equal and not images:
            limits = _widen(limits, panel)
        if pixels:
            limits["y"] = max(limits["y"]), min(limits["y"])
        axes = {a: _axis(panel, a, limits[a], whole[a], pixels) for a in "xy"}
        named = [mark for mark in panel.marks if mark.options.get("names")]
        names = list(
            dict.fromkeys(name for mark in named for name in mark.options["names"])
        )
        if names:
            longest = max(
                len(name) for mark in marks for name in mark.options.get("names") or []
            )
            most = round(abs(limits["x"][1] - limits["x"][0]))
            axes["x"] |= {
                "ticks": list(map(list, enumerate(names))),
                "names": [most, longest],
            }
        drawn = []
        for mark in sorted(panel.marks, key=lambda mark: mark.kind != "image"):
            data: Data = {"kind": mark.kind, "label": mark.label}
            x = _grouped(mark, named, names) if mark in named else mark.x
            for axis, columns in (("x", x), ("y", mark.y)):
                for name, values in columns.items():
                    data[name] = _rounded(values, limits[axis], panel.log[axis])
            if mark.kind == "image":
                data |= _image(mark, ranges[_ramp_key(mark)])
            else:
                data |= styles[mark]
            drawn.append(data)
        title = "" if panel.title is None else str(panel.title)
        laid_out.append(
            {"title": title, **axes, "equal": panel.equal or pixels, "marks": drawn}
        )
    return laid_out


# Axes


def _visible(values: Array, log: bool) -> Array:
    return np.where(np.isfinite(values) & ((values > 0) | (not log)), values, np.nan)


def _span(marks: list[Mark], axis: str, log: bool) -> Span:
    """Room for every mark, with a margin except at an image's edge or a bar's foot."""
    loose, tight = [np.empty(0)], []
    for mark in marks:
        if mark.kind == "image":
            tight += getattr(mark, axis)[axis].tolist()
        else:
            loose += [_visible(values, log) for values in getattr(mark, axis).values()]
            if mark.kind == "bars" and axis == "y" and not log:
                tight.append(0)
    values = np.concatenate([*loose, tight])
    values = values[~np.isnan(values)]
    if not values.size:
        return (1, 10) if log else (0, 1)
    low, high = float(values.min()), float(values.max())
    if log:
        factor = (
            10 ** (0.04 * (math.log10(high) - math.log10(low)))
            if high > low * 1.0001
            else 2
        )
        return low / factor, high * factor
    if high - low <= 1e-12 * abs(high):
        return low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    margin = 0.04 * high - 0.04 * low
    return (
        low if low in tight else low - margin,
        high if high in tight else high + margin,
    )


def _fill(
    given: tuple[float | None, float | None], span: Span, log: bool = False
) -> Span:
    low, high = (
        auto if end is None else end for end, auto in zip(given, span, strict=True)
    )
    if low >= high and given[1] is None:
        high = low * 10 if log else low + (abs(low) or 1)
    elif low >= high and given[0] is None:
        low = high / 10 if log else high - (abs(high) or 1)
    return low, high


def _widen(limits: dict[str, Span], panel: Panel) -> dict[str, Span]:
    """Keep equal axes from making a sliver of the panel."""
    least = 0.6 * max(abs(high - low) for low, high in limits.values())
    widened = {}
    for axis, (low, high) in limits.items():
        extra = (
            max(least - (high - low), 0) / 2
            if panel.limits[axis] == (None, None)
            else 0
        )
        widened[axis] = low - extra, high + extra
    return widened


def _whole(marks: list[Mark], axis: str) -> bool:
    """Whether the axis holds only integers, so that it needs no tick at 2.5."""
    columns = [np.empty(0)]
    for mark in marks:
        if mark.kind == "bars" and axis == "x":
            columns.append(((mark.x["left"] + mark.x["right"]) / 2).round(9))
        elif mark.kind != "rule":
            columns += getattr(mark, axis).values()
    values = np.concatenate(columns)
    values = values[np.isfinite(values)]
    return bool(values.size and (values == values.round()).all() and np.ptp(values) > 1)


def _axis(panel: Panel, axis: str, limits: Span, whole: bool, pixels: bool) -> Data:
    bare = pixels and not any(panel.labels.values())
    return {
        "label": str(panel.labels[axis] or ""),
        "limits": list(limits),
        "log": panel.log[axis],
        "ticks": []
        if bare
        else ticks(min(limits), max(limits), panel.log[axis], whole or pixels),
    }


def ticks(
    low: float, high: float, log: bool = False, whole: bool = False
) -> list[list[Any]]:
    """Up to seven round numbers between the limits, each with its text."""
    if log and high / low >= 8:
        first, last = (
            math.ceil(math.log10(low) - 1e-9),
            math.floor(math.log10(high) + 1e-9),
        )
        powers = range(first, last + 1, max(math.ceil((last + 1 - first) / 7), 1))
        if len(powers) < 3:
            near = [m * 10.0**p for p in range(first - 1, last + 1) for m in (1, 3)]
            return [[v, f"{v:,g}"] for v in near if low <= v <= high]
        if first >= -3 and last <= 4:
            return [[10.0**p, f"{10.0**p:,g}"] for p in powers]
        return [[10.0**p, "10" + str(p).translate(SUPERSCRIPTS)] for p in powers]
    least = max(high / 6.5 - low / 6.5, 1 if whole and high - low > 2 else 0)
    power = math.floor(math.log10(least))
    multiple, power = next(
        (m, p) for p in (power, power + 1) for m in (1, 2, 5) if m * 10.0**p >= least
    )
    step, size = multiple * 10.0**power, max(abs(low), abs(high))
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    digits = max(math.floor(math.log10(size)) - power + 1, 1)
    style = f",.{max(-power, 0)}f" if 1e-4 < size < 1e7 else f".{digits}g"
    return [
        [round(k * step, -power), format(k * step, style).replace("-", "−")]
        for k in steps
    ]


def _rounded(values: Array, limits: Span, log: bool) -> list[float | None]:
    """Round to well under a pixel. None stands for what cannot be drawn."""
    low, high = np.log(limits) if log else limits
    digits = 3 - math.floor(math.log10(abs(high - low) / 2))
    seen = _visible(values, log).tolist()
    if log:
        return [
            None if math.isnan(v) else float(f"{v:.{max(digits, 2)}e}") for v in seen
        ]
    return [None if math.isnan(v) else round(v, digits) + 0.0 for v in seen]


def _grouped(mark: Mark, named: list[Mark], names: list[str]) -> dict[str, Array]:
    """Bars that share a name stand side by side."""
    labels = mark.options["names"]
    groups = [
        [other for other in named if name in other.options["names"]] for name in labels
    ]
    share = np.array([len(group) for group in groups])
    rank = np.array([group.index(mark) for group in groups])
    width = mark.x["right"] - mark.x["left"]
    centres = np.array([names.index(name) for name in labels])
    left = centres + width * (rank / share - 0.5)
    return {"left": left, "right": left + width / share}


# Colours


def _colours(panels: tuple[Panel, ...]) -> dict[Mark, int | str]:
    """A label keeps its colour, even if other marks come and go between frames."""
    taken = {mark.colour for panel in panels for mark in panel.marks}
    free = (index for index in count() if index not in taken)
    owners: dict[int, object] = {}
    colours: dict[Mark, int | str] = {}
    for panel in panels:
        automatic = [mark for mark in panel.marks if mark.colour is None]
        unnamed = count()
        keys = [next(unnamed) if m.label is None else m.label for m in automatic]
        for mark, key in zip(automatic, keys, strict=True):
            # A label that has gone, such as "degree 3", passes its colour on.
            held = [index for index, owner in owners.items() if owner == key]
            spare = [index for index, owner in owners.items() if owner not in keys]
            colours[mark] = index = (held or spare or [next(free)])[0]
            owners[index] = key
        colours |= {
            mark: mark.colour for mark in panel.marks if mark.colour is not None
        }
    return colours


def _styles(marks: list[Mark], colours: dict[Mark, int | str]) -> dict[Mark, Data]:
    """Marks of one kind that differ in colour also differ in shape, dash or fill."""
    used: dict[tuple[str, bool], set[int | str]] = {}
    for mark in marks:
        used.setdefault((mark.kind, mark.options.get("dash", False)), set()).add(
            colours[mark]
        )
    styles = {}
    for mark in marks:
        colour, dashed = colours[mark], mark.options.get("dash", False)
        # Grey and ink differ from the palette in lightness, so they stay plain.
        indices = sorted(c for c in used[mark.kind, dashed] if not isinstance(c, str))
        if isinstance(colour, str):
            style: Data = {"colour": {"grey": GREY, "ink": INK}[colour]}
            index = rank = 0
        else:
            style = {"colour": COLOURS[colour % len(COLOURS)]}
            index, rank = colour, indices.index(colour)
        if mark.kind in ("line", "rule"):
            dashes = SHORT_DASHES if dashed or mark.kind == "rule" else DASHES
            style |= {
                "dash": dashes[rank % len(dashes)],
                "width": 2 if mark.kind == "line" else 1.2,
            }
        elif mark.kind == "points":
            opacity = 0.85 if len(mark.x["x"]) <= 400 else 0.55
            style |= {
                "symbol": SYMBOLS[index % len(SYMBOLS)],
                "opacity": opacity,
                **mark.options,
            }
        elif mark.kind == "bars":
            style |= {"opacity": [0.7, 0.2, 0.45][rank % 3], "outline": rank > 0}
        else:
            style |= {"opacity": 0.2, "outline": rank % 2 == 1}
        styles[mark] = style
    return styles


# Images


def _ramp_key(mark: Mark) -> tuple[str, int]:
    return mark.options["colours"], mark.options["values"].ndim


def _range(images: list[Mark], key: tuple[str, int]) -> Span:
    values = np.concatenate(
        [m.options["values"].ravel() for m in images if _ramp_key(m) == key]
    )
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 0)
    if key[0] == "diverging":  # white means zero
        reach = max(-low, high) or 1
        return -reach, reach
    return (low, high) if low < high else (min(low, 0), max(high, 0) if high else 1)


def _image(mark: Mark, span: Span) -> Data:
    """One byte a value, compressed."""
    values = mark.options["values"]
    low, high = _fill(mark.options["limits"], span)
    share = np.clip((values - low) / (high - low), 0, 1)
    levels = np.nan_to_num(share * (BLANK - 1 if values.ndim == 2 else 255), nan=BLANK)
    packed = zlib.compress(levels.round().astype(np.uint8).tobytes())
    return {
        "label": mark.label if values.ndim == 2 else None,
        "shape": list(values.shape),
        "bytes": base64.b64encode(packed).decode(),
        "ramp": RAMPS[mark.options["colours"]],
        "limits": [low, high],
        "ticks": ticks(min(low, high), max(low, high)),
        "opacity": mark.options["opacity"],
    }
