"""The search index of a built site, and the text that goes into it."""

import json

import pytest
import tiny
from searches import indexed

from coursekit.project import search_index, search_text
from coursekit.project.site import Site
from coursekit.project.withdraw import withdraw

SETTINGS = {"_quarto.yml": "project: {type: website}\n"}
PAGES = ["lectures/01-a", "warmups/b", "warmups/solutions/b"]


def html(body):
    return f'<main id="quarto-document-content"><h1 class="title">Top</h1>{body}</main>'.encode()


def sections(body):
    return [tuple(section.values()) for section in search_text.of_html(html(body))["sections"]]


@pytest.fixture
def root(tmp_path):
    root = tiny.make(tmp_path, SETTINGS | {f"{name}.qmd": "Text.\n" for name in PAGES})
    for name, animal in zip(PAGES, ["newts", "olms", "quaggas"], strict=True):
        (root / "_site" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / f"_site/{name}.html").write_bytes(html(f"<p>Some {animal}.</p>"))
    update(root)
    return root


def update(root):
    search_index.update(Site(root), root / "_site")
    return indexed(root / "_site")


def test_each_heading_starts_a_section():
    body = (
        '<p>O<em>n</em>e.</p><!-- no --><p>Two.</p><section id="a"><h2>A</h2><ul><li>x<li>y</ul>'
        '<h3 id="b">B</h3>z<h4>No id</h4></section>'
    )
    assert sections(body) == [
        ("", "Top", "One. Two.", ""),
        ("a", "A", "x y", ""),
        ("b", "B", "z No id", ""),
    ]


def test_a_footnotes_number_is_left_out():
    mark = '<a href="#fn2" class="footnote-ref"><sup>2</sup></a>'
    note = '<div id="fn2"><p><sup>2</sup>&nbsp;In m<sup>3</sup>.</p></div>'
    assert sections(f"<p>Big.{mark}</p>{note}") == [("", "Top", "Big. In m3.", "")]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        ("k", "k"),
        (r"\lambda = 0", "λ = 0"),
        (r"{\mathbf{x}}", "x"),
        (r"\Sigma", "Σ"),
        ("F_1", "F1"),
        ("R^2", "R²"),
        (r"\frac{a}{b}", "…"),
        ("x_{ij}", "…"),
    ],
)
def test_a_formula_is_plain_text_or_is_left_out(tex, text):
    body = f'<span class="math inline">{tex}</span><span class="math display">{tex}</span>'
    assert sections(body)[0][2] == text


def test_code_is_found_by_its_names_unless_it_plots_or_is_folded():
    body = (
        '<div class="cell"><pre>net = nn.Conv2d(3)</pre><div class="cell-output">out</div></div>'
        '<div class="cell"><details class="code-fold"><pre>folded()</pre></details></div>'
        '<div class="cell"><pre>axes.plot()</pre><div class="cell-output-display"><img src="a">'
        "<figcaption>A caption.</figcaption></div></div>"
    )
    assert sections(body) == [("", "Top", "A caption.", "Conv2d net")]


def test_an_edit_remakes_one_index_and_no_change_remakes_none(root):
    def times():
        return {path: path.stat().st_mtime_ns for path in root.glob("_site/pagefind/*")}

    before = times()
    update(root)
    assert times() == before
    (root / "_site/warmups/b.html").write_bytes(html("<p>Some toads.</p>"))
    text = update(root)
    assert "toads" in text and "olms" not in text and "newts" in text
    kept = {path.name.split("-")[0] for path, _ in times().items() & before.items()}
    assert kept == {"lessons", "solutions"}


@pytest.mark.parametrize("step", [withdraw, search_index.update])
def test_a_withheld_solution_leaves_the_index(root, step):
    assert "quaggas" in indexed(root / "_site")
    (root / "course.yml").write_text("solutions: none\n")
    step(Site(root), root / "_site")
    assert "quaggas" not in indexed(root / "_site") and "olms" in indexed(root / "_site")


def test_a_page_that_a_preview_has_not_rendered_is_read_from_its_source(root):
    (root / "_site/lectures/01-a.html").write_bytes(b"")
    (root / "lectures/01-a.qmd").write_text(
        'A [toad]{.term means="Warty."} has $\\alpha$ legs.\n\n::: {.slide}\nslidewords\n:::\n'
        "\n::: notes\nnotewords\n:::\n"
    )
    text = update(root)
    assert "A toad has legs." in text and "slidewords" not in text and "notewords" not in text
    [term] = json.loads((root / "_site/pagefind/site.json").read_bytes())["terms"]
    assert (term["page"], term["anchor"]) == ("lectures/01-a.html", "term-toad")


def test_a_source_is_read_again_only_if_it_may_have_changed(root, monkeypatch):
    (root / "_site/lectures/01-a.html").write_bytes(b"")
    source, part = root / "lectures/01-a.qmd", root / "lectures/_part.qmd"
    for animal in ("toads", "frogs"):
        source.write_text(f"Some {animal}.\n")
        assert animal in update(root)
    with monkeypatch.context() as patch:
        patch.delattr(search_text, "of_source")
        assert "frogs" in update(root)
    source.write_text("{{< include _part.qmd >}}\n")
    for animal in ("efts", "axolotls"):
        part.write_text(f"Some {animal}.\n")
        assert animal in update(root)
    (root / "lectures/_metadata.yml").write_text("search: false\n")
    assert "axolotls" not in update(root)


def test_a_damaged_cache_is_made_again(root):
    (root / ".course/search/published.json").write_text('{"lectures/01-a.html": [[')
    assert "newts" in update(root)


def test_a_site_with_no_search_has_no_index(root):
    (root / "_quarto.yml").write_text("website: {search: false}\n")
    update(root)
    assert not (root / "_site/pagefind").exists()


@pytest.mark.parametrize("setting", ["search: false", "draft: true"])
def test_a_folder_can_keep_its_pages_out(root, setting):
    (root / "lectures/_metadata.yml").write_text(setting)
    (root / "_site/lectures/01-a.html").write_bytes(html("<p>Rendered again, with newts.</p>"))
    found = str(update(root))
    assert "olms" in found and "newts" not in found
