import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from notebooks import printed, run_notebook
from sites import ROOT, make_site, run

from coursekit.execute import staleness
from coursekit.project.site import Site
from coursekit.render import notebook

PAGE = "lectures/01-every construct.qmd"
FILES = {
    PAGE: (Path(__file__).parent / "every-construct.txt").read_text("utf-8"),
    "lectures/own.bib": "@book{knuth84, author={Knuth, Donald}, title={The Book}, year={1984}}",
    "lectures/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "notes.qmd": "---\ntitle: Notes\n---\n\n{{< library >}}\n",
    "pyproject.toml": (ROOT / "pyproject.toml").read_text("utf-8"),
    "course.yml": "repository: git@github.com:Some-One/My_Course.git\n",
}


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = make_site(tmp_path_factory.mktemp("site"), FILES)
    done = run(folder, "quarto", "render")
    assert done.returncode == 0, done.stdout
    return folder, done.stdout


@pytest.fixture(scope="module")
def path(rendered):
    return (rendered[0] / "_site" / PAGE).with_suffix(".ipynb")


@pytest.fixture(scope="module")
def cells(path):
    return nbformat.read(path, as_version=4).cells


@pytest.fixture(scope="module")
def prose(cells):
    return markdown_of(cells)


@pytest.fixture(scope="module")
def html(path):
    return BeautifulSoup(path.with_suffix(".html").read_text("utf-8"), "lxml")


def markdown_of(cells):
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return text.replace("\xa0", " ")


def after(cells, code):
    return next(cells[n + 1] for n, cell in enumerate(cells) if code in cell.source)


def test_the_page_links_its_notebook_and_colab_with_no_warning(rendered, path, html):
    assert "Unable to resolve" not in rendered[1]
    assert rendered[1].count("Executing lectures/") == 1
    links = {a.text: a for a in html.select(".page-links a")}
    assert (path.parent / links["Notebook"]["href"].replace("%20", " ")).resolve() == path
    assert links["Notebook"].has_attr("download")
    assert links["Open in Colab"]["href"] == (
        "https://colab.research.google.com/github/Some-One/My_Course"
        "/blob/gh-pages/lectures/01-every%20construct.ipynb"
    )
    assert list((rendered[0] / "_site").rglob("*.ipynb")) == [path]


def test_the_library_shortcode_links_the_wheel(rendered):
    output = rendered[0] / "_site"
    [link] = BeautifulSoup((output / "notes.html").read_text("utf-8"), "lxml").select("main a")
    assert link["href"].endswith(".whl") and not link["href"].startswith("/")
    assert (output / link["href"]).is_file()


def test_it_runs_past_an_expected_error_with_nested_cells_in_order(path, cells, tmp_path):
    assert not any(cell.get("outputs") for cell in cells)
    done = run_notebook(path, tmp_path)
    assert done.cells[0].outputs == []
    assert printed(done) == (
        "checked double\nchecked half\n['hidden', 'callout', 'tab', 'list', 'slide']\n"
    )


def test_nothing_of_quarto_is_left(cells):
    text = "\n".join(cell.source for cell in cells[1:])
    marks = r":::|\{#|\{\{<|#\||%%\||\{python\}|@\w+\d|@(fig|tbl|eq|sec)|\\v[xw]|newcommand|<div"
    assert not re.findall(marks, text)


def test_references_have_the_numbers_that_quarto_gave_them(prose, html):
    on_page = next(p.text for p in html.select("p") if p.text.startswith("References:"))
    assert "Figure 4 (b); Table 1" in " ".join(on_page.split())
    assert " ".join(on_page.split()) in prose


@pytest.mark.parametrize(
    "expected",
    [
        "# 1 · Every construct\n\nA page about ${\\mathbf{x}}$.",
        "There are 42 of them in spring",
        "<span>\\$5</span>",
        "> <sup>1</sup> A note on ${\\mathbf{w}}$.",
        "So say Knuth (1984) and others (Knuth 1984, 3).",
        "## References\n\nKnuth, Donald. 1984. *The Book*.",
        "[the notes](https://some-one.github.io/My_Course/notes.html#top)",
        "[the same](https://some-one.github.io/My_Course/notes.html)",
        "$$\\lVert {\\mathbf{x}} \\rVert = 1 \\tag{1}$$",
        "> **Theorem 1 (Pythagoras).** It holds that",
        "$${\\mathbf{x}}^{\\top}{\\mathbf{x}} \\in {\\mathbb{R}} \\tag{2}$$",
        "> **Theorem 2 (Another).** It is so.",
        "*Proof.* Look at $\\hat{\\boldsymbol{\\mu}}$ and $x_{\\mathbf{w}}$.",
        "> **Mind the ${\\mathbf{w}}$**\n>\n> Before the cell.",
        "> <details><summary><b>Hint</b></summary>\n>\n> Try **harder**",
        "> **Note**\n>\n> No title.",
        "> **Takeaway.** One line.",
        "**Second tab**\n\nOnly words.",
        "Still two.\n\n3.  Three.",
        "**(b)** Beta.",
        "- **Term**: Its meaning.",
        "1.  One.\n\n2.  Two.",
        "$\\vert {\\mathbf{x}}\\vert$",
        "```mermaid\nflowchart LR\n  A --> B\n```\n\n**Figure 2.** A map.",
        "![One dot](data:image/svg+xml;base64,",
        "**(b)** Right.\n\n**Figure 4.** A pair.",
        "**Table 1.** Typed.",
        "**Listing 1.** Only shown.",
        '```python\norder.append("never")\n```',
        "From `mlcourse/style.py`:\n\n```python\ndef use_style()",
        "Edit the cell.",
    ],
)
def test_prose_reads_properly(prose, expected):
    assert expected in prose


def test_what_is_for_the_page_alone_is_left_out(prose):
    assert "Drag the slider" not in prose


def test_text_that_depends_on_the_term_is_as_on_the_page(prose, html):
    texts = ["Come to class", "Go at your own pace", "Work alone"]
    assert [text in prose for text in texts] == [False, True, False]
    assert [text in html.get_text() for text in texts] == [False, True, False]


def test_captions_and_checks_follow_their_cells(cells):
    caption = "**Figure 1.** The weights ${\\mathbf{w}}$ (Knuth 1984)."
    assert after(cells, '"slide"').source.startswith(caption)
    assert after(cells, "Markdown(").source == "**Table 2.** Computed."
    assert after(cells, '"callout"').source.startswith("> After the cell.")
    assert after(cells, "def double").source == 'check("double", double)\ncheck("half", half)'
    assert after(cells, "print(order)").cell_type == "markdown"


def test_it_is_the_same_each_time_and_executes_nothing(rendered, path, tmp_path, monkeypatch):
    monkeypatch.delattr(staleness, "_execute")
    notebook.publish(Site(rendered[0]), tmp_path, [PAGE])
    [wheel] = tmp_path.glob("assets/*.whl")
    for made in (wheel, tmp_path / "lectures" / path.name):
        assert made.read_bytes() == (path.parent.parent / made.relative_to(tmp_path)).read_bytes()


def test_with_no_address_links_to_the_site_are_plain_text(rendered, path, tmp_path, monkeypatch):
    monkeypatch.setattr(Site, "course", {})
    notebook.publish(Site(rendered[0]), tmp_path, [PAGE])
    cells = nbformat.read(tmp_path / "lectures" / path.name, as_version=4).cells
    assert "See the notes, the same and [elsewhere](https://example.org/a)." in markdown_of(cells)


def browser_warmups():
    """Those that run in the page need only NumPy, so they are quick and need no data."""
    site = Site(ROOT)
    pages = [site.page(name) for name in site.page_names if Path(name).parent.name == "warmups"]
    return [page.name for page in pages if any(c.options.get("browser") for c in page.cells)]


@pytest.fixture(scope="module")
def real_notebooks(tmp_path_factory):
    names = browser_warmups()[:3]
    folder = make_site(tmp_path_factory.mktemp("real"), FILES, copied=names)
    notebook.publish(Site(folder), folder / "_site", names)
    return [(folder / "_site" / name).with_suffix(".ipynb") for name in names]


@pytest.mark.parametrize("n", range(3))
def test_a_real_warmup_runs_with_its_starters_untouched(real_notebooks, n, tmp_path, monkeypatch):
    monkeypatch.delenv("MLCOURSE_DATA", raising=False)
    done = run_notebook(real_notebooks[n], tmp_path)
    checks = [cell for cell in done.cells if cell.source.startswith("check(")]
    assert checks and all(cell.outputs for cell in checks)
