"""A post keeps what its author saw."""

import io
import json

import pytest
from handins import PLOTLY, Imported, code, display, encoded, notebook, page, picture, prose, stream
from PIL import Image

from coursekit.errors import CourseError
from coursekit.site import Site

RED, BLUE = picture("red"), picture("blue")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'
BIB = "@book{k1, author={{Reading Group}}, title={Risk Scores}, year={2024}}"


@pytest.fixture
def cells(tmp_path):
    return lambda *cells, **more: Imported(tmp_path, {"a.ipynb": notebook("# T", *cells, **more)})


@pytest.fixture
def text(tmp_path):
    return lambda text, files=(), **more: Imported(
        tmp_path, {"a.qmd": page(text, **more), **dict(files)}
    )


@pytest.mark.parametrize(
    "markup",
    [
        "![x](my figs/Loss (1).png)",
        '![x](<my figs/Loss (1).png> "title"){width=50%}',
        "![x](./my%20figs/Loss%20%281%29.png?raw=true)",
        r"![x](MY FIGS\loss (1).PNG)",
        r"![x](C:\Users\kim\Desktop\Loss (1).png)",
        "![x][r]\n\n[r]: my figs/Loss (1).png",
        "<table>\n    <tr>\n        <td><IMG SRC='my figs/Loss (1).png'></td>\n    </tr>\n</table>",
        r"![x](my\ figs/Loss\ \(1\).png)",
        "![[Loss (1).png]]",
        f"![x](data:image/png;base64,{encoded(RED)})",
        "See [this](https://example.org) (and) ![x](my figs/Loss (1).png)",
    ],
)
def test_ways_to_name_a_picture(text, markup):
    post = text(markup, {"my figs/Loss (1).png": RED})
    assert post.pictures == [RED]
    assert "kim" not in post.html


def test_attachments_belong_to_their_cells(cells):
    def pasted(markup, data):
        return prose(markup, attachments={"a b.png": {"image/png": encoded(data)}})

    post = cells(
        pasted("![a b.png](attachment:a%20b.png)", RED),
        pasted('<img src="attachment:a b.png" width="200px">', BLUE),
        "![](attachment:gone.png)",
    )
    assert post.pictures == [RED, BLUE]
    assert post.body.xpath("//img/@width") == ["200"]
    assert "gone.png" in post.notes
    assert not post.texts("//figcaption")


@pytest.mark.parametrize("files", [{}, {"p.png": b"not a picture"}, {"p.png": RED[:50]}])
def test_a_missing_or_damaged_picture_is_named_and_leaves_a_note(text, files):
    post = text("![x](p.png)", files, more="image: p.png")
    assert "p.png" in post.notes and "Not shown: the picture p.png" in post.text
    assert not post.pictures and post.details.image is None


def test_a_photograph_is_turned_upright_and_loses_its_camera_s_records(text):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Kim's phone"})
    [stored] = text("![](p.jpg)", {"p.jpg": picture(kind="JPEG", exif=exif)}).pictures
    assert b"Kim" not in stored
    assert Image.open(io.BytesIO(stored)).size == (30, 40)


def test_the_thumbnail_is_the_named_picture_or_else_the_first(text):
    for more, colour in (("", 0), ("image: b.png", 2)):
        post = text("![](a.png)", {"a.png": RED, "b.png": BLUE}, more=more)
        thumbnail = Image.open(io.BytesIO(post.post.files[post.details.image]))
        assert thumbnail.getpixel((5, 5))[colour] > 240


@pytest.mark.parametrize(
    ("typed", "formulas"),
    [
        ("$ a $, $ loss $ and $ P(A | B) $", ["a", "loss", "P(A | B)"]),
        (r"\(a_1\) and \\(b\\), \[ c = 1 \]", ["a_1", "b", "c = 1"]),
        ("$5 and $10, or $3-$4, then $x$", ["x"]),
        ("5 $ for one and 9 $ for two; $HOME and $PATH", []),
        ("$$\na\n\nb\n$$", ["a b"]),
        (r"$\begin{align}a\end{align}$", [r"\begin{align}a\end{align}"]),
        (r"\begin{eqnarray*}a &=& b\end{eqnarray*}", [r"\begin{align*}a &= b\end{align*}"]),
        (r"\begin{bmatrix}1\\2\end{bmatrix}", [r"\begin{bmatrix}1\\2\end{bmatrix}"]),
        (r"$$a\label{k}$$ by \eqref{k}", [r"a\tag{1}", "(1)"]),
        (r"$$\newcommand{\n}[1]{\|#1\|} \def\R{Q}$$ $\n{\R}$", [r"\|Q\|"]),
        ("\\DeclareMathOperator{\\tr}{tr}\n\n$\\tr$", [r"\mathop{\mathrm{tr}}"]),
    ],
)
def test_mathematics(cells, typed, formulas):
    assert cells(typed).formulas == formulas


def test_markdown_as_jupyter_reads_it(cells):
    post = cells(
        "Tokens <unk> and <style>, for @kim:\n- one\n- two\n## Next\n"
        "A table:\n| a | b |\n|--|--|\n| 1 | 2 |",
        "---\nbetween: rules\n\n---\n[up](#Next)",
        "```python\nnever closed",
        "After",
    )
    assert "Tokens <unk> and <style>, for @kim:" in post.text
    assert post.texts("//li") + post.texts("//td") == ["one", "two", "1", "2"]
    assert post.body.xpath("//a/@href") == [f"#{post.body.xpath('//h2/@id')[0]}"]
    assert post.texts("//p")[-3:] == ["between: rules", "up", "After"]


def test_brackets_that_are_never_closed(cells):
    post = cells("[0, 1) and " * 40 + "[a link](https://example.org)\n\n    code[0", "[" * 60)
    assert post.text == "[0, 1) and " * 40 + "a link code[0 " + "[" * 60


def test_colab_s_headings_need_no_space(tmp_path):
    post = Imported(tmp_path, {"a.ipynb": notebook("#Title\n##Part\n```\n#code\n```", colab={})})
    assert (post.details.title, post.texts("//h2 | //pre")) == ("Title", ["Part", "#code"])


def test_quarto_s_constructs(text):
    post = text(
        "@fig-a, @tbl-b, @eq-c, @thm-d, @sec-e and @fig-z.^[Aside.]\n\n![Red](a.png){#fig-a}\n\n"
        "| x |\n|---|\n| 1 |\n\n: Ones {#tbl-b}\n\n$$y$$ {#eq-c}\n\n"
        "::: {#thm-d}\n## Named\nClaim.\n:::\n\n## End {#sec-e}\n\n"
        "::: {.callout-tip collapse=true}\n## Hint\nInside.\n:::\n\n"
        "::: {.panel-tabset}\n## One\nFirst.\n\n## Two\nSecond.\n:::\n\n"
        "::: {.content-hidden}\nSecret.\n:::\n\n{{< include _part.qmd >}}",
        {"a.png": RED, "_part.qmd": "Included."},
    )
    assert post.text.startswith("Figure 1, Table 1, Equation 1, Theorem 1, End and @fig-z.")
    assert post.texts("//figcaption | //caption") == ["Figure 1: Red", "Table 1: Ones"]
    assert post.formulas == [r"y \tag{1}"]
    assert post.texts("//details/*") == ["Hint", "Inside."]
    assert "Theorem 1 (Named) Claim." in post.text.replace(")C", ") C")
    assert "One First. Two Second. Included." in post.text and "Aside." in post.text
    assert "Secret" not in post.text and "@fig-z refers to nothing" in post.notes


@pytest.mark.parametrize(
    ("more", "files"),
    [
        ("bibliography: [lib/r.bib]", {"lib/r.bib": BIB}),
        ("", {"r.bib": BIB}),
        ("bibliography: r.json", {"r.json": '[{"id": "k1", "title": "Risk Scores"}]'}),
        ("references:\n- id: k1\n  title: Risk Scores", {}),
    ],
)
def test_citations(text, more, files):
    post = text("So [@k1, p. 2], not [@k2].", files, more=more)
    assert "Risk Scores" in post.texts("//*[contains(@class, 'csl-entry')]")[0]
    assert "@k1" not in post.text and "[@k2]" in post.text and "@k2" in post.notes


def test_a_broken_bibliography_is_named(text):
    assert "r.bib" in text("[@k1]", {"r.bib": BIB[:30]}, more="bibliography: r.bib").notes


@pytest.mark.parametrize("fence", ["```mermaid", "```{mermaid}", "~~~ mermaid"])
def test_diagrams(cells, fence):
    source = "mindmap\n  root((A & B))\n    click through rate"
    [diagram] = cells(f"{fence}\n{source}\n{fence[:3]}").body.find_class("diagram")
    assert diagram.text == source


def test_cell_options(cells):
    figure = display({"image/png": encoded(RED)})
    post = cells(
        code(
            "#| label: fig-a\n#| fig-cap: 'A: $x$'\n#| fig-alt: Red\n#| code-fold: true\nf()",
            figure,
        ),
        code(
            "#| echo: false\n#| warning: false\nHIDDEN", stream("kept"), stream("HIDDEN", "stderr")
        ),
        code("#| include: false\nHIDDEN", stream("HIDDEN")),
        code("HIDDEN", stream("HIDDEN"), tags=["remove_cell"]),
    )
    assert post.texts("//details//pre") + post.texts("//figcaption") == ["f()", "Figure 1: A: x"]
    assert post.body.xpath("//img/@alt") == ["Red"]
    assert "kept" in post.text and "HIDDEN" not in post.html and "#|" not in post.text


def test_a_qmd_s_code_is_shown_with_advice(text):
    post = text("1. Step\n\n   ```{r setup, echo=FALSE}\n   x <- 1\n   ```\n\n2. `{python} x`")
    assert post.texts("//li//pre") == ["x <- 1"] and len(post.texts("//li")) == 2
    assert "hand in a notebook" in post.notes


@pytest.mark.parametrize("option", ["echo", "include"])
def test_a_qmd_s_hidden_code_is_not_kept(text, option):
    post = text(f"Words.\n\n```{{python}}\n#| {option}: false\nkey = 'HIDDEN'\n```")
    assert "Words." in post.text and "HIDDEN" not in post.html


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


def test_a_raw_cell_is_markdown_unless_it_names_a_format(cells):
    def raw(source, **metadata):
        return prose(source, "raw", metadata=metadata)

    post = cells(
        "One",
        "Two",
        raw("**bold**\n\n```bash\nls\n```"),
        raw("---\nauthor: Late\n---"),
        raw("    <i>indented</i>", raw_mimetype="text/html"),
        raw(r"\newpage", raw_mimetype="text/latex"),
    )
    assert post.texts("//strong | //pre | //i") == ["bold", "ls", "indented"]
    assert post.text == "One Two bold ls indented" and "text/latex" in post.notes
    assert post.details.authors == ["Late"]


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


def test_the_site_s_macros_hold_in_formulas_unless_the_post_defines_them(tmp_path):
    text = r"$\hat\vx \in \R$ in D:\R, $\newcommand{\E}{e} \E$ $\DeclareMathOperator{\tr}{Tr}\tr$"
    post = Imported(tmp_path, {"a.md": page(text, r"On $\norm{x}$")}, macros=Site(tmp_path).macros)
    assert post.formulas == [r"\hat{\mathbf{x}}\in {\mathbb{R}}", "e", r"\mathop{\mathrm{Tr}}"]
    assert r"D:\R," in post.text and post.details.title == r"On $\lVert x \rVert$"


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


@pytest.mark.parametrize(("language", "source"), [("R", "if (x) y"), ("julia", "function f() end")])
def test_other_languages_are_highlighted(cells, language, source):
    post = cells(code(source), kernelspec={"language": language})
    assert post.texts("//span[@class='cf' or @class='kw']")[0] == source.split()[0]


def test_a_notebook_of_format_3(tmp_path):
    output = {"output_type": "pyout", "prompt_number": 1, "text": ["42"], "png": encoded(RED)}
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Old"], "metadata": {}},
        {"cell_type": "code", "language": "python", "input": ["f()"], "outputs": [output]},
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    post = Imported(tmp_path, {"a.ipynb": json.dumps(old)})
    assert (post.details.title, post.text, post.pictures) == ("Old", "f()", [RED])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", notebook("Text")[:40], "cut off"),
        ("a.ipynb", '{\n<<<<<<< HEAD\n"cells": []', "merge conflict"),
        ("a.ipynb", "<!DOCTYPE html>", "web page"),
        ("a.ipynb", '{"cells": [3]}', "not a valid notebook"),
        ("a.ipynb", "[" * 100_000, "damaged"),
        ("a.ipynb", notebook(code(""), " "), "empty"),
        ("a.qmd", page(""), "empty"),
        ("a.md", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.md", RED, "not UTF-8 text"),
        ("a.qmd", "%PDF-1.7", "notebook"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(tmp_path, name, content, cause):
    with pytest.raises(CourseError, match=cause):
        Imported(tmp_path, {name: content})
