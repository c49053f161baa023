"""The pictures, charts and links in a post."""

import json

import pytest
from handins import (
    RED,
    Imported,
    code,
    display,
    encoded,
    notebook,
    page,
)

AWAY = "https://example.invalid/MARK"


@pytest.mark.parametrize(
    "markup",
    [
        "![x](my figs/Loss (1).png)",
        '![x](<my figs/Loss (1).png> "title"){width=50%}',
        "![x](./my%20figs/Loss%20%281%29.png?raw=true)",
        r"![x](MY FIGS\loss (1).PNG)",
        "![x][r]\n\n[r]: my figs/Loss (1).png",
        "<table>\n    <tr>\n        <td><IMG SRC='my figs/Loss (1).png'></td>\n    </tr>\n</table>",
        r"![x](my\ figs/Loss\ \(1\).png)",
        f"![x](data:image/png;base64,{encoded(RED)})",
        "See [this](https://example.org) (and) ![x](my figs/Loss (1).png)",
    ],
)
def test_ways_to_name_a_picture(text, markup):
    post = text(markup, {"my figs/Loss (1).png": RED})
    assert post.pictures == [RED]


def test_a_picture_on_the_student_s_own_computer_is_named_as_missing(text):
    post = text(r"![x](C:\Users\kim\Desktop\loss.png)")
    assert "loss.png" in post.notes and "kim" not in post.html + post.notes


@pytest.mark.parametrize("files", [{}, {"p.png": b"not a picture"}, {"p.png": RED[:50]}])
def test_a_missing_or_damaged_picture_is_named_and_leaves_a_note(text, files):
    post = text("![x](p.png)", files, more="image: p.png")
    assert "p.png" in post.notes and "Not shown: the picture p.png" in post.text
    assert not post.pictures and post.details.image is None


@pytest.mark.parametrize("as_output", [True, False])
def test_a_chart_in_an_iframe_is_drawn_from_its_file(tmp_path, as_output):
    frame = '<iframe src="iframe_figures/figure_1.html"></iframe>'
    cell = code("", display({"text/html": frame})) if as_output else frame
    files = {"a.ipynb": notebook("# T", cell, "After")}
    assert "figure_1.html was not handed in" in Imported(tmp_path, files).notes
    files["iframe_figures/figure_1.html"] = '<script>Plotly.newPlot("c", [{"y":[2]}], {})</script>'
    post = Imported(tmp_path, files)
    [chart] = post.body.xpath("//@data-chart")
    assert json.loads(post.post.files[chart])["data"] == [{"y": [2]}]
    assert post.text == "After" and "left out" not in post.notes


def test_an_address_in_plain_text_is_not_reported_as_lost(cells):
    post = cells("See doi:10.1000/182 and s3://bucket/a.csv, ftp://example.org/a or urn:isbn:1.")
    assert post.body.xpath("//a/@href") == ["https://doi.org/10.1000/182"]
    assert "s3://bucket/a.csv" in post.text and "left out" not in post.notes


@pytest.mark.parametrize(
    "hidden",
    [
        '<button class="colab-df-convert" onclick="f()"><svg height="1"viewBox="0"></svg></button>',
        '<div><button class="colab-df-quickchart"><svg a></svg></button><script>f()</script></div>',
        '<p style="display: none">Hidden <video></video></p>',
    ],
)
def test_what_the_author_never_saw_is_not_reported_as_lost(cells, hidden):
    post = cells(code("", display({"text/html": f"<table><tr><td>1</td></tr></table>{hidden}"})))
    assert post.text == "1" and "left out" not in post.notes


def test_a_picture_on_another_site_becomes_a_link(tmp_path):
    post = Imported(tmp_path, {"a.md": page(f"![A cat]({AWAY}.png) ![](//example.invalid/b.png)")})
    assert not post.pictures and post.texts("//a")[0] == "Picture: A cat"
