"""Plotly charts, cut down to data that the site's own copy of Plotly can draw."""

import json
import math
import re
from typing import Any

from coursekit.posts.sanitizing.privacy import redact_home
from coursekit.util.terminal import printable

Json = dict[str, Any]

# Not maps, which fetch their tiles and coastlines from other hosts.
TRACES = re.compile(
    "scatter(?:gl|3d|polar|polargl|ternary|carpet|smith)?|bar|barpolar|box|violin|histogram"
    "|histogram2d|histogram2dcontour|heatmap|contour|contourcarpet|carpet|image|pie|sunburst|treemap"
    "|icicle|funnel|funnelarea|waterfall|indicator|table|sankey|parcoords|parcats|splom|surface"
    "|mesh3d|cone|streamtube|volume|isosurface|ohlc|candlestick"
)
# A button may set any of these by a path, such as `images[0].source`.
FETCHING = re.compile(r"(?:images|geo|geojson|map|mapbox|__proto__|constructor)\d*(?:$|[.\[])")
MARKUP = re.compile(r"<(?!/?(?:b|i|em|sub|sup|br|extra) ?/?>)/?[a-zA-Z][^<>]*>")
RASTER = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,")
CALL = re.compile(r"""Plotly\.(newPlot|addFrames)\(\s*["'][\w-]+["']\s*,\s*(?=\[)""")
COMMA = re.compile(r"\s*,\s*")


def clean_chart(figure: object) -> Json:
    """Raises ValueError, with the reason, for a chart that cannot be drawn here."""
    traces = figure.get("data") if isinstance(figure, dict) else None
    if not (isinstance(figure, dict) and isinstance(traces, list)):
        raise ValueError("its data is damaged")
    for trace in traces:
        kind = trace.get("type", "scatter") if isinstance(trace, dict) else None
        if not (isinstance(kind, str) and TRACES.fullmatch(kind)):
            raise ValueError("it is a map or the like, which needs files from another host")
    parts = {"data": list, "layout": dict, "frames": list}
    return {k: _clean(figure[k]) for k, kind in parts.items() if isinstance(figure.get(k), kind)}


def _clean(value: Any, depth: int = 0) -> Any:
    if depth > 40:
        raise ValueError("its data is damaged")
    if isinstance(value, dict):
        return {
            printable(key): item if key == "bdata" and _is_base64(item) else _clean(item, depth + 1)
            for key, item in value.items()
            if not FETCHING.match(key)
            if not (key == "source" and isinstance(item, str) and not RASTER.match(item))
        }
    if isinstance(value, list):
        return [_clean(item, depth + 1) for item in value]
    if isinstance(value, str):
        text = redact_home(printable(value))
        return MARKUP.sub(_as_text, text)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _is_base64(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[\w+/=]*", value, re.ASCII))


def _as_text(tag: re.Match[str]) -> str:
    """Drop <a> and <span>, which Plotly would act on. Escape other tags, such as <unk>."""
    return "" if re.match(r"</?(?:a|span)\b", tag[0], re.I) else f"&lt;{tag[0][1:-1]}&gt;"


def charts_in(html: str) -> list[Json]:
    """The figures that Plotly's HTML output would draw. Its arguments are JSON, and are not run."""
    figures: list[Json] = []
    decode = json.JSONDecoder().raw_decode
    for call in CALL.finditer(html):
        try:
            first, end = decode(html, call.end())
            if call[1] == "addFrames":
                figures[-1]["frames"] = first
            else:
                comma = COMMA.match(html, end)
                layout = decode(html, comma.end())[0] if comma else {}
                figures.append({"data": first, "layout": layout})
        except (ValueError, IndexError):
            continue
    return figures
