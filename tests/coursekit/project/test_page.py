"""The page parser, by itself and against Quarto's."""

import json
import random
import textwrap

import pytest
import tiny
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from sites import run
from tiny import cell

from coursekit.project.page import read_page
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

# Pieces of a page, each with whether its `CODE` runs.
PIECES = [
    ("```{python}\nCODE\n```", True),
    ("``` {python}  \n#| echo: false\n\nCODE\n```  ", True),
    ("````{python}\n# | label: x-CODE\nCODE\n````", True),
    ("```{python}\n\n#| eval: false\nCODE\n```", False),
    ("::: {.callout-note}\n```{python}\nCODE\n```\n:::", True),
    ("::: {.panel-tabset}\n## Tab\n```{python}\nCODE\n```\n:::", True),
    ("1. An item.\n\n   ```{python}\n   CODE\n   ```\n\n2. Another.", True),
    ("Some `{python} CODE` prose.", True),
    ("| a |\n|---|\n| `{python} CODE` |", True),
    ("Not ``{python} CODE`` nor `{{python}} CODE` nor `python CODE`.", False),
    ("```python\nCODE\n```", False),
    ("```{.python}\nCODE\n```", False),
    ("```{{python}}\nCODE\n```", False),
    ("~~~{python}\nCODE\n~~~", False),
    ("> ```{python}\n> CODE\n> ```", False),
    ("- ```python\n  CODE\n  ```", False),
    ("```Three ticks``` around CODE.", False),
    ("````markdown\n```{python}\nCODE\n```\n````", False),
]


def page_of(pieces):
    """A page, and the code that it runs. Each piece's code is a different number."""
    parts = [text.replace("CODE", str(1000 + n)) for n, (text, _) in enumerate(pieces)]
    codes = [str(1000 + n) for n, (_, runs) in enumerate(pieces) if runs]
    return "\n\n".join(["---\ntitle: A page\n---", *parts]) + "\n", codes


def steps(folder, text, **files):
    for name, content in {"page.qmd": text, **files}.items():
        (folder / name).write_bytes(content.encode())
    return read_page(folder, "page.qmd").steps


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_steps_come_in_order_with_their_lines(tmp_path_factory, pieces, end, bom):
    text, codes = page_of(pieces)
    found = steps(tmp_path_factory.mktemp("page"), "\ufeff" * bom + text.replace("\n", end))
    assert [step.code for step in found] == codes
    assert all(step.code in text.split("\n")[step.line - 1] for step in found)


@given(st.lists(st.sampled_from([*"`~:-#| \n\0é", "```{python}\n", "```\n", "---\n", "#| a: "])))
def test_any_text_is_read_or_refused_with_a_line(tmp_path_factory, fragments):
    text = "".join(fragments)
    try:
        found = steps(tmp_path_factory.mktemp("page"), text)
    except CourseError as error:
        assert 1 <= int(str(error).split(":")[1]) <= text.count("\n") + 1
    else:
        assert all(step.code in text for step in found)


def test_cells_and_the_render_list_are_those_that_quarto_inspects(tmp_path):
    draw = random.Random(0)
    # Quarto's two parsers disagree on these: the test below has them.
    pieces = [p for p in PIECES if not p[0].startswith(("```Three", "```{python}\n\n"))]
    names = [
        "a",
        "draft-b",
        "_c",
        "README",
        "in/d",
        "in/draft-e",
        "in/_f/g",
        "out/h",
        "x/i",
        "x/j",
        "y/k",
    ]
    files = {f"{name}.qmd": page_of(draw.sample(pieces, len(pieces)))[0] for name in names}
    root = tiny.make(tmp_path, files)
    patterns = '["!draft-*", /*.qmd, in/*.qmd, x, "!j.qmd", "k*.qmd", ./out/h.qmd]'
    tiny.edit(root / "_quarto.yml", "type: website", f"type: website\n  render: {patterns}")
    inspected = json.loads(run(root, "quarto", "inspect", "--quiet").stdout)["fileInformation"]
    assert (
        Site(root).page_names
        == sorted(inspected)
        == ["a.qmd", "in/d.qmd", "out/h.qmd", "x/i.qmd", "x/j.qmd", "y/k.qmd"]
    )
    for name, quarto in inspected.items():
        cells = [c for c in quarto["codeCells"] if c["language"] == "python"]
        theirs = [(c["source"].strip(), c["metadata"]) for c in cells]
        assert [(c.code, c.options) for c in read_page(root, name).cells] == theirs


def test_a_page_renders_as_it_does_with_quartos_own_jupyter_engine(tmp_path):
    text, _ = page_of([p for p in PIECES if not p[0].startswith("````markdown")])
    text += cell("{{< include _code.py >}}") + "{{< include /_part.qmd >}}\n\n"
    text += cell("#| echo: true\nprint('''\n    ```\n''')") + cell("#| output: asis\nprint('*a*')")
    text += cell("#| warning: false\nimport warnings\nwarnings.warn('Unseen')")
    text += "```\n`{python} 6 * 7`\n```\n\nText stays text: `{python} '*a* _b_ #c'`.\n"
    files = {
        "in/page.qmd": text,
        "in/_code.py": "shared = 5\n",
        "_part.qmd": "Shared is `{python} shared`.",
        "in/_metadata.yml": "execute:\n  echo: false\n  eval: true\n",
        "_quarto.yml": tiny.SETTINGS + "execute:\n  eval: false\n",
    }
    plain = files["_quarto.yml"].replace("engines:\n  - path: engine.js\n", "")
    bodies = []
    for name, own in [("ours", {}), ("theirs", {"_quarto.yml": plain})]:
        root = tiny.make(tmp_path / name, files | own)
        done = run(root, "quarto", "render", JUPYTER_DATA_DIR=str(tmp_path / "jupyter"))
        assert done.returncode == 0, done.stdout
        body = BeautifulSoup((root / "_site/in/page.html").read_bytes(), "lxml").body
        texts = [text for text in body.strings if text.strip()]
        bodies.append([(" ".join(t.split()), [tag.name for tag in t.parents]) for t in texts])
    assert bodies[0] == bodies[1]
    assert "Shared is 5." in dict(bodies[0])


@pytest.mark.parametrize("place", ["header", "_quarto.yml", "_metadata.yml"])
@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("execute:\n  eval: false", ["2", "3"]),
        ("eval: false", ["2", "3"]),
        ("format:\n  html:\n    eval: false", ["2", "3"]),
        ("execute:\n  enabled: false", []),
        ("execute: false", []),
        ("execute: true", ["1", "2", "3"]),
    ],
)
def test_execution_options_are_inherited(tmp_path, place, setting, expected):
    text = cell("1") + cell("#| eval: true\n2") + "`{python} 3`"
    if place == "header":
        found = steps(tmp_path, f"---\n{setting}\n---\n{text}")
    else:
        found = steps(tmp_path, text, **{place: setting})
    assert [step.code for step in found] == expected


def test_an_included_step_keeps_its_own_file_and_line(tmp_path):
    found = steps(tmp_path, "{{< include _a.qmd >}}\n`{python} 2`", **{"_a.qmd": cell("1")})
    assert [(step.file, step.line) for step in found] == [("_a.qmd", 3), ("page.qmd", 2)]


def test_a_cell_in_a_list_keeps_its_own_indentation(tmp_path):
    code = "if x:\n    y = '''\n  \n'''"
    (step,) = steps(tmp_path, textwrap.indent(cell(code), "  ", lambda _: True))
    assert step.code == code


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Words.\n```{python}\n1\n", "page.qmd:2: this code block has no closing ```"),
        ("---\na: 1\ntitle: a: b\n---\n", "page.qmd:3: bad YAML"),
        (cell("#| echo: true\n#| fig-cap: a: b"), "page.qmd:4: bad YAML"),
        ("\n{{< include _a.qmd >}}", "page.qmd:2: the site has no file _a.qmd"),
        ("{{< include page.qmd >}}", "page.qmd:1: page.qmd includes itself"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        steps(tmp_path, text)
