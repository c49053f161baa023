"""A notebook's cells."""

import json

import pytest
from handins import (
    BLUE,
    RED,
    Imported,
    code,
    display,
    encoded,
    prose,
    stream,
)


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
