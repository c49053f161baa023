"""Draw a laid-out sketch with matplotlib, for pages, notebooks and print."""

import base64
import io
import textwrap
import zlib
from typing import Any

import matplotlib as mpl
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from PIL import Image

from mlcourse._internal.layout import BLANK, SYMBOLS, Data
from mlcourse._internal.palette import GREY
from mlcourse.style import use_style

MARKERS = dict(zip(SYMBOLS, "o^sDPv*", strict=True))
# Every symbol gets about the ink of a circle of its size, as in the browser.
AREAS = dict(zip(SYMBOLS, [1, 1.5, 0.8, 0.8, 1.4, 1.5, 2.6], strict=True))
POINT = 0.75  # a pixel, in points


def display_picture(
    panels: list[Data], note: str = "", also: Data | None = None
) -> None:
    """One output: a PNG of twice the size at which it is shown, along with `also`."""
    png = io.BytesIO()
    with mpl.rc_context({"text.parse_math": False}):
        use_style()
        draw(panels, note).savefig(
            png, dpi=192, bbox_inches="tight", metadata={"Software": None}
        )
    width, height = Image.open(png).size
    bundle = {
        "image/png": base64.b64encode(png.getvalue()).decode(),
        "text/plain": "<Figure>",
    }
    metadata = {"image/png": {"width": width // 2, "height": height // 2}}
    display(bundle | (also or {}), metadata=metadata, raw=True)


def draw(panels: list[Data], note: str = "") -> Figure:
    n, rows = len(panels), 0
    figure = Figure(
        figsize=(7 if n == 1 else 7.6, 3.2 if n == 3 else 3.8), layout="constrained"
    )
    for ax, panel in zip(figure.subplots(1, n, squeeze=False)[0], panels, strict=True):
        _axes(ax, panel)
        keys: dict[str, Any] = {}
        for order, mark in enumerate(panel["marks"]):
            artist = _mark(ax, mark, panel, 1 + order / len(panel["marks"]))
            if mark["label"] is not None and mark["kind"] != "image":
                keys.setdefault(mark["label"], artist)
        if keys:  # above the axes, where it can hide nothing
            room = (44 if panel["equal"] and n == 1 else 84 // n) // (
                max(map(len, keys)) + 6
            )
            columns = min(max(room, 1), len(keys))
            rows = max(rows, -(-len(keys) // columns))
            place: Data = {
                "loc": "lower center",
                "bbox_to_anchor": (0.5, 1),
                "borderaxespad": 0.1,
            }
            ax.legend(keys.values(), keys, ncols=columns, columnspacing=1.2, **place)
    for ax, panel in zip(figure.axes, panels, strict=True):
        ax.set_title(textwrap.fill(panel["title"], 80 // n), pad=7 + 15 * rows)
    if note:
        figure.supxlabel(textwrap.fill(note, 90), fontsize=9.5, style="italic")
    return figure


def _axes(ax: Axes, panel: Data) -> None:
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        scale = panel[name]
        ax.set(**{f"{name}scale": "log" if scale["log"] else "linear"})
        axis.set_ticks(
            [at for at, _ in scale["ticks"]], [text for _, text in scale["ticks"]]
        )
        ax.set(**{f"{name}lim": scale["limits"], f"{name}label": scale["label"]})
    ax.minorticks_off()
    most, longest = panel["x"].get("names", (0, 0))
    if most * (longest + 1) > 80 * ax.get_position().width:
        for text in ax.get_xticklabels():
            text.set(rotation=45, ha="right", rotation_mode="anchor")
    texts = ax.get_xticklabels()
    letters = len(texts) * max((len(text.get_text()) for text in texts), default=0)
    if not most and letters > 90 * ax.get_position().width:
        for text in texts[1::2]:
            text.set_visible(False)
    if panel["equal"]:
        ax.set_aspect("equal")
    if not panel["x"]["ticks"] and not panel["y"]["ticks"]:
        ax.spines[:].set(visible=True, color=GREY, linewidth=0.4)


def _mark(ax: Axes, mark: Data, panel: Data, order: float) -> Any:
    def column(name: str) -> Any:
        return np.array(mark[name], dtype=float)

    kind = mark["kind"]
    if kind == "image":
        return _image(ax, mark)
    style: Data = {"zorder": order}
    if kind in ("line", "rule"):
        # matplotlib multiplies dash lengths by the line's width.
        dashes = [length / mark["width"] for length in mark["dash"]]
        style |= {"color": mark["colour"], "linewidth": mark["width"] * POINT}
        style["linestyle"] = (0, dashes) if dashes else "solid"
        if kind == "line":
            return ax.plot(column("x"), column("y"), **style)[0]
        if "x" in mark:
            return ax.vlines(column("x"), *panel["y"]["limits"], **style)
        return ax.hlines(column("y"), *panel["x"]["limits"], **style)
    colour = to_rgba(mark["colour"], mark["opacity"])
    if kind == "points":
        style |= {
            "marker": MARKERS[mark["symbol"]],
            "s": AREAS[mark["symbol"]] * (column("size") * POINT) ** 2,
        }
        style |= {
            "facecolor": "none" if mark["hollow"] else colour,
            "edgecolor": mark["colour"],
        }
        return ax.scatter(
            column("x"), column("y"), linewidth=1.1 if mark["hollow"] else 0, **style
        )
    style |= {
        "facecolor": colour,
        "edgecolor": mark["colour"],
        "linewidth": 0.8 if mark["outline"] else 0,
    }
    if kind == "area":
        return ax.fill_between(column("x"), column("low"), column("high"), **style)
    foot = min(panel["y"]["limits"]) if panel["y"]["log"] else 0
    left, width = column("left"), column("right") - column("left")
    return ax.bar(left, column("height") - foot, width, foot, align="edge", **style)


def _image(ax: Axes, mark: Data) -> Any:
    levels = np.frombuffer(zlib.decompress(base64.b64decode(mark["bytes"])), np.uint8)
    values: Any = levels.reshape(mark["shape"])
    style: Data = {
        "extent": (*mark["x"], *mark["y"]),
        "origin": "lower",
        "alpha": mark["opacity"],
    }
    if values.ndim == 2:
        low, high = mark["limits"]
        values = np.where(
            values == BLANK, np.nan, low + values / (BLANK - 1) * (high - low)
        )
        ramp = LinearSegmentedColormap.from_list(
            "", mark["ramp"][:: 1 if low < high else -1]
        )
        style |= {"cmap": ramp, "vmin": min(low, high), "vmax": max(low, high)}
    drawn = ax.imshow(values, aspect=ax.get_aspect(), **style)
    if mark["label"] is not None:
        bar = ax.figure.colorbar(
            drawn, cax=ax.inset_axes((1.04, 0, 0.04, 1)), label=mark["label"]
        )
        bar.set_ticks(
            [at for at, _ in mark["ticks"]], labels=[text for _, text in mark["ticks"]]
        )
        bar.ax.spines[:].set_linewidth(0.4)
    return drawn
