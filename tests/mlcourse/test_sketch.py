import base64
import io
import json
import subprocess
import sys
import zlib

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mlcourse import _drawing as drawing
from mlcourse._internal.layout import lay_out, ticks
from mlcourse._internal.site import FIGURE
from mlcourse.explore import Menu, Pick, Slider, explore
from mlcourse.sketch import Panel, area, bars, image, line, points, rule, show


def laid(*marks, **options):
    return lay_out([[Panel(*marks, **options)]])[0][0]


def levels(mark):
    raw = zlib.decompress(base64.b64decode(mark["bytes"]))
    return np.frombuffer(raw, np.uint8).reshape(mark["shape"])


def frames_of(figure):
    def restore(value):
        if isinstance(value, dict):
            if "part" in value:
                return restore(figure["parts"][value["part"]])
            return {key: restore(item) for key, item in value.items()}
        return list(map(restore, value)) if isinstance(value, list) else value

    return restore(figure["frames"])


@pytest.fixture
def outputs(monkeypatch):
    seen = []
    monkeypatch.setattr(drawing, "display", lambda data, **k: seen.append(data | k))
    return seen


def test_in_the_browser_show_needs_only_numpy():
    code = """
import json, sys, types
from mlcourse import sketch
sys.platform, shown = "emscripten", []
sys.modules["course_page"] = types.SimpleNamespace(draw=shown.append)
sketch.show(sketch.line([0, 1], [2, float("nan")]), title="Hi")
assert not {"matplotlib", "IPython", "torch", "pandas"} & sys.modules.keys()
print(json.dumps(shown, allow_nan=False))
"""
    [[panel]] = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert (panel["title"], panel["marks"][0]["y"]) == ("Hi", [2, None])


@pytest.mark.parametrize(
    "y",
    [
        np.array([[1], [2], [4]]),
        pd.Series([1, 2, 4], index=[9, 8, 7]),
        torch.tensor([1.0, 2, 4], requires_grad=True),
        list(torch.tensor([1.0, 2, 4], requires_grad=True)),
    ],
)
def test_any_kind_of_vector_draws_alike(y):
    assert laid(line(range(3), y)) == laid(line([0, 1, 2], [1, 2, 4]))


def test_a_mark_keeps_the_values_that_it_was_given():
    y = np.zeros(2)
    mark = line([0, 1], y)
    y += 1
    assert laid(mark)["marks"][0]["y"] == [0, 0]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: line([1, 2], [1, 2, 3]), r"y has shape \(3,\)"),
        (lambda: line([1, 2], [1]), "one length"),
        (lambda: points(np.eye(2), np.eye(2)), r"\(2, 2\)"),
        (lambda: line([1], None), "return"),
        (lambda: line(["a"], [1]), "numbers"),
        (lambda: points([1, 2], [1, 2], colour=np.array([0, 1])), "one mark for each"),
        (lambda: image(np.zeros((3, 8, 8))), "channels"),
        (lambda: image(np.eye(2), extent=(0, 0, 0, 1)), "extent"),
        (lambda: image(np.eye(2), colours="jet"), "diverging"),
        (lambda: rule(1, 2), "either"),
        (lambda: Panel([rule(1)]), r"Put \*"),
        (lambda: Panel(xlim=(0, 1), xlog=True), "above 0"),
        (lambda: Panel(ylim=(0, np.nan)), "finite"),
        (lambda: show(*[Panel()] * 4), "1 to 3"),
        (lambda: Slider("k", [1, 2], start=3), "not one of 1, 2"),
        (lambda: Menu("k", []), "at least one"),
        (lambda: explore(Panel, k=[1, 2]), "Slider"),
        (lambda: explore(Panel, at=Pick("p", range(25), range(25))), "625 frames"),
        (lambda: explore(lambda k: [Panel()] * k, k=Slider("k", [1, 2])), "same number"),
        (lambda: explore(lambda k: None, k=Slider("k", [7])), "frame for {'k': 7}"),
    ],
)
def test_bad_input_is_explained(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@given(st.lists(st.floats(-1e100, 1e100) | st.sampled_from([np.nan, np.inf])), st.booleans())
def test_every_drawable_value_is_inside_the_axes_and_within_a_pixel(values, log):
    values = [0.0 if abs(value) < 1e-100 else value for value in values]
    panel = laid(points(range(len(values)), values), ylog=log)
    json.dumps(panel, allow_nan=False)
    scale = np.log if log else float
    low, high = map(scale, panel["y"]["limits"])
    for value, drawn in zip(values, panel["marks"][0]["y"], strict=True):
        if not np.isfinite(value) or (log and value <= 0):
            assert drawn is None
        else:
            assert low <= scale(value) <= high
            assert abs(scale(drawn) - scale(value)) < (high - low) / 1000


@given(st.floats(-1e9, 1e9), st.floats(1e-4, 1e9))
def test_a_tick_says_where_it_is(low, length):
    found = ticks(low, low + length)
    assert 2 <= len(found) <= 7
    for at, text in found:
        read = float(text.replace("−", "-").replace(",", ""))
        assert read == pytest.approx(at, abs=length / 100, rel=0)


def test_counts_have_whole_ticks():
    assert [text for _, text in laid(line([1, 2, 3], 0))["x"]["ticks"]] == ["1", "2", "3"]


def test_bars_match_a_histogram_and_named_bars_stand_side_by_side():
    counts, edges = np.histogram([0, 1, 1, 4], bins=4)
    panel = laid(bars((edges[1:] + edges[:-1]) / 2, counts))
    assert panel["marks"][0]["left"] == list(edges[:-1])
    assert panel["y"]["limits"][0] == 0
    panel = laid(bars(["a", "b"], [1, 2]), bars(pd.Index(["b", "c"]), [3, 4]))
    assert panel["x"]["ticks"] == [[0, "a"], [1, "b"], [2, "c"]]
    assert [mark["left"] for mark in panel["marks"]] == [[-0.4, 0.6], [1, 1.6]]


def test_colour_is_never_the_only_cue():
    for make, cue in ((line, "dash"), (points, "symbol")):
        marks = laid(*[make([0, 1], [0, 1]) for _ in range(6)])["marks"]
        assert len({m["colour"] for m in marks}) == len({str(m[cue]) for m in marks}) == 6


def test_a_label_keeps_its_colour_and_a_changing_label_passes_it_on():
    labels = [["a", "b", "k=1"], ["b", "a", "k=2"], ["b"]]
    frames = lay_out([[Panel(*[line(0, 0, label) for label in row])] for row in labels])
    (a, b, k), second, third = ([m["colour"] for m in panel["marks"]] for [panel] in frames)
    assert (second, third) == ([b, a, k], [b])


def test_images_share_colour_limits_and_diverge_about_zero():
    frames = lay_out([[Panel(image([[k, 0, np.nan]], colours="diverging"))] for k in (-1, 4)])
    marks = [panel["marks"][0] for [panel] in frames]
    assert [mark["limits"] for mark in marks] == [[-4, 4]] * 2
    assert [levels(mark).tolist() for mark in marks] == [[[95, 127, 255]], [[254, 127, 255]]]


def test_a_picture_is_the_same_in_bytes_or_fractions():
    picture = np.random.default_rng(0).integers(256, size=(4, 5, 3), dtype=np.uint8)
    for given_as in (picture, picture / 255, torch.tensor(picture), picture.tolist()):
        assert (levels(laid(image(given_as))["marks"][0]) == picture).all()


@pytest.mark.parametrize(("extent", "top"), [(None, 0), ((0, 1, 0, 1), 255)])
def test_the_still_picture_has_row_zero_where_promised(outputs, extent, top):
    show(image([[0, 0], [1, 1]], extent))
    picture = Image.open(io.BytesIO(base64.b64decode(outputs[0]["image/png"]))).convert("L")
    down = [picture.getpixel((picture.width // 2, picture.height * k // 4)) for k in (1, 3)]
    assert down == [top, 255 - top]


def test_explore_gives_one_repeatable_output_with_every_frame(outputs):
    x = np.linspace(0, 1, 50)

    def frame(k, power):
        marks = points(x, np.sin(x)), line(x, k * x**power), area(x, 0, 1), rule(x=0.5)
        return Panel(*marks, title=f"${k}^^{power}$", ylim=(0, None))

    style = dict(mpl.rcParams)
    for _ in range(2):
        power = Menu("Power", {"square": 2, "cube": 3}, start="cube")
        explore(frame, k=Slider("k", np.array([1, 5, 9]), start=5), power=power)
    first, second = outputs
    assert first == second and dict(mpl.rcParams) == style
    size = Image.open(io.BytesIO(base64.b64decode(first["image/png"]))).size
    assert list(first["metadata"]["image/png"].values()) == [side // 2 for side in size]

    panels = [panel for [panel] in frames_of(first[FIGURE])]
    assert [p["title"] for p in panels] == [f"${k}^^{n}$" for k in (1, 5, 9) for n in (2, 3)]
    assert [control["start"] for control in first[FIGURE]["controls"]] == [1, 1]
    assert all(panel["y"]["limits"] == [0, pytest.approx(9.36)] for panel in panels)
    stored = json.dumps(first[FIGURE])
    assert stored.count('"points"') == stored.count(json.dumps(panels[0]["marks"][0]["x"])) == 1


def test_too_much_data_is_refused(outputs):
    noise = np.random.default_rng(0).random((2, 800, 800))
    with pytest.raises(ValueError, match=r"1\.7 MB"):
        explore(lambda k: Panel(image(noise[k])), k=Slider("k", range(2)))
    assert not outputs


def test_a_slider_reads_as_people_write():
    assert Slider("", torch.tensor([0.1, 0.3]), start=0.3).start == 1
    assert Slider("", [5000, -0.25, 1 / 3]).texts == ["5,000", "−0.25", "0.333"]
    assert Slider("", [0.9991, 0.9992]).texts == ["0.9991", "0.9992"]
    assert Slider("", [0.5], format=".0%").texts == ["50%"]
    assert Slider("", [0, 1e-20, 1e-18], start=1e-18).start == 2
    assert Slider("", [1e-20, 1e-18]).texts == ["1e-20", "1e-18"]
    assert Slider("", np.arange(-0.3, 0.2, 0.1), start=0).texts[3] == "0"
