"""Where a diagram's links lead. `test_every_reader.py` follows them in a browser."""

import pytest

from coursekit.project.page import Cell
from coursekit.project.site import Site
from coursekit.render import diagram_links

PAGE = "lectures/02-map.qmd"


def pointed(folder, rewrite, line, settings=""):
    files = {
        "_quarto.yml": f"project: {{render: ['*.qmd', '!lectures/03-*.qmd']}}\n{settings}",
        "course.yml": "",
        "index.qmd": "",
        "lectures/01-a b.qmd": "",
        "lectures/03-dropped.qmd": "",
        PAGE: f"```{{mermaid}}\nflowchart TB\n{line}\n  A --> B\n```\n",
    }
    (folder / "lectures").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    site = Site(folder)
    page = site.page(PAGE)
    [cell] = [block for block in page.blocks if isinstance(block, Cell)]
    first, *lines, last = rewrite(site, page, cell).code.splitlines()
    assert (first, last) == ("flowchart TB", "  A --> B")
    return lines


@pytest.mark.parametrize(
    ("typed", "built"),
    [
        ('  click A "01-a b.qmd"', '  click A "01-a%20b.html"'),
        ('click A href "./01-a%20b.qmd#top" "Tip"', 'click A href "01-a%20b.html#top" "Tip"'),
        ('click A "../index.qmd"', 'click A "../index.html"'),
        ('click A "/index.qmd"', 'click A "../index.html"'),
    ],
)
def test_a_link_to_a_page_leads_to_what_is_built(tmp_path, typed, built):
    assert pointed(tmp_path, diagram_links.for_page, typed) == [built]


@pytest.mark.parametrize("target", ["03-dropped.qmd", "04-deleted.qmd"])
def test_a_page_that_is_not_in_the_site_loses_its_link(tmp_path, target):
    assert pointed(tmp_path, diagram_links.for_page, f'click A "{target}"') == []


@pytest.mark.parametrize("rewrite", [diagram_links.for_page, diagram_links.for_notebook])
@pytest.mark.parametrize("line", ['click A "https://example.org/a.qmd"', 'A("index.qmd")'])
def test_other_lines_are_left_alone(tmp_path, rewrite, line):
    assert pointed(tmp_path, rewrite, line) == [line]


@pytest.mark.parametrize(
    ("settings", "lines"),
    [
        (
            "website: {site-url: https://example.org/c}",
            ['click A "https://example.org/c/index.html"'],
        ),
        ("", []),
    ],
)
def test_a_notebook_has_full_addresses_or_none(tmp_path, settings, lines):
    typed = 'click A "../index.qmd"'
    assert pointed(tmp_path, diagram_links.for_notebook, typed, settings) == lines
