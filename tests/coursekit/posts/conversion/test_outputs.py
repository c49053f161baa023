"""A cell's saved outputs."""

import json

import pytest
from handins import (
    PLOTLY,
    RED,
    code,
    display,
    encoded,
    picture,
    stream,
)

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'


def result(text):
    return display({"text/plain": text}) | {"output_type": "execute_result"}


@pytest.mark.parametrize(
    "returned",
    [
        "[<matplotlib.lines.Line2D at 0x7fe3b04b0c50>]",
        "<Axes: xlabel='age', ylabel='Count'>",
        "array([[<Axes: title={'center': 'age'}>,\n        <Axes: >]], dtype=object)",
        "<seaborn.axisgrid.FacetGrid at 0x7f2a>",
        "<BarContainer object of 3 artists>",
        "Text(0.5, 1.0, 'Loss')",
    ],
)
def test_what_a_plotting_call_returns_is_dropped_beside_its_figure(cells, returned):
    post = cells(code("", result(returned), display({"image/png": encoded(RED)})))
    assert post.text == "" and post.pictures == [RED]
    assert cells(code("", result(returned))).text == " ".join(returned.split())


@pytest.mark.parametrize("output", [result("(0.85, 0.84)"), result("[1]"), stream("<Axes: >")])
def test_a_value_or_printed_text_beside_a_figure_stays(cells, output):
    assert cells(code("", output, display({"image/png": encoded(RED)}))).text


def test_a_log_is_one_block_however_it_was_cut(cells):
    outputs = [stream(f"line {n}\n", ["stdout", "stderr"][n % 2]) for n in range(200)]
    bar = [stream(f"\r{n}%", "stderr") for n in range(101)]
    post = cells(code("", *outputs), code("", *bar))
    assert post.texts("//pre") == [" ".join(f"line {n}" for n in range(200)), "100%"]


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"text/markdown": "**bold**", "text/plain": "<Markdown>"}, "bold"),
        ({"text/latex": r"\frac12", "text/plain": "1/2"}, r"\frac12"),
        ({"application/json": {"a": 1}}, '{ "a": 1 }'),
        ({"text/html": "<html><body><b>open</div></div></body></html>"}, "open"),
        ({"text/html": '<div class="sk-top-container">x y</div>', "text/plain": "SVC()"}, "SVC()"),
        ({"text/html": '<div class="colab-df-buttons"><script>x</script>y</div>z'}, "z"),
    ],
)
def test_rich_outputs(cells, data, shown):
    post = cells(code("", display(data)), "After")
    assert post.text == f"{shown} After" and not post.texts("//b//p")
    assert "left out" not in post.notes


@pytest.mark.parametrize(
    "data",
    [
        {"image/svg+xml": SVG.splitlines()},
        {"text/html": f"<div>{SVG}</div>"},
        {"image/jpeg": encoded(picture(kind="JPEG")) + "\n"},
        {"application/vnd.vegalite.v5+json": {}, "image/png": encoded(RED)},
    ],
)
def test_figures(cells, data):
    assert len(cells(code("", display(data))).pictures) == 1


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "0%"}, "widget"),
        ({"application/vnd.vegalite.v5+json": {}}, "Altair"),
        ({"application/javascript": "x()", "text/plain": "<Javascript>"}, "JavaScript"),
        ({"text/html": "<div id=a></div><script>draw()</script>"}, "interactive output"),
        ({"text/html": "<video><source src='data:video/mp4;base64,AA'></video>"}, "video"),
        ({"application/pdf": "AA"}, "application/pdf"),
        ({PLOTLY: {"data": [{"type": "choropleth"}]}}, "Plotly"),
    ],
)
def test_an_output_that_cannot_be_shown_is_named_twice(cells, data, name):
    post = cells(code("", display(data)))
    assert name in post.notes and name in post.texts("//*[@class='post-note']")[0]


def test_plotly_s_json_and_html_give_the_same_chart(cells):
    figure = {"data": [{"x": [1, 2], "y": {"dtype": "i1", "bdata": "AQI="}}], "layout": {"a": 1}}
    arguments = ", ".join(json.dumps(part) for part in ("id-1", *figure.values(), {}))
    post = cells(
        code("", display({"text/html": "<script>window.PlotlyConfig = {}</script>"})),
        code("", display({PLOTLY: figure | {"config": {"plotlyServerURL": "x"}}})),
        code("", display({"text/html": f"<script>Plotly.newPlot(  {arguments})</script>"})),
    )
    assert [json.loads(post.post.files[n]) for n in post.body.xpath("//@data-chart")] == [
        figure
    ] * 2
    assert "left out" not in post.notes
