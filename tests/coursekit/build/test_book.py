"""`course book`, and one lecture as a PDF, on a site of three short lectures."""

import re
import shutil

import pytest
import tiny
from pypdf import PdfReader
from sites import ROOT, build, run

from coursekit.build import book_copy
from coursekit.project.site import Site

pytestmark = pytest.mark.long

ONE, TWO = "lectures/01-one.qmd", "lectures/02-two.qmd"
SETTINGS = """\
project:
  type: website
  render: [/lectures/*.qmd, /lectures/solutions/*.qmd, /revision/*.qmd, /index.qmd]
  pre-render: python -m coursekit.term.prepare
  post-render: python -m coursekit.finish
metadata-files: [.course/site.yml]
engines:
  - path: engine.js
website:
  site-url: https://example.edu/ml
bibliography: works.bib
include-in-header: head.html
format:
  html: {theme: none, minimal: true}
"""
FIRST = r"""---
title: "1 · Means"
subtitle: Where is the middle?^[Asked of old.]
---

::: {.slide title="For the room"}
Projected words, $\textcolor{red}{x}$.

::: {.notes}
Spoken words.
:::
:::

::: {#thm-sum}
Means add.
:::

## The mean

The [mean]{.term means="The sum over the count." also="average"} is old [@gauss1809].
See @eq-main, @fig-flow and [the spread](02-two.qmd#sec-spread), or go [home](../index.qmd).

::: {.key-equation title="Sample mean"}
$$
m = \operatorname*{arg\,min}_c \lVert x - c \rVert^2
$$ {#eq-main}
:::

```{mermaid}
%%| label: fig-flow
%%| fig-cap: From data to a mean.
flowchart LR
  A(observations) --> B(summary)
```

::: {.concept-question}
Does an outlier move it?

- [x] Certainly.

  Every value counts.
- [ ] Never.

  That is the median.
:::

::: {.callout-tip collapse="true" title="Going further: weights"}
A folded remark.
:::
"""
SECOND = """---
title: "2 · Variances"
---

An opening, long before the section.

{{< pagebreak >}}

## The spread {#sec-spread}

$$ a = b $$ {#eq-first}

$$ v = m^2 $$ {#eq-main}

Compare @eq-main with @gauss1809. ![](dot.svg)
[Aside from @eq-main, read [the first lecture](01-one.qmd) and [more](../index.qmd#more).]{.aside}

```{python}
#| code-fold: true
folded_code = 'printed ' + 'output'
print(folded_code)
```

```{python}
from IPython.display import HTML

HTML("<canvas></canvas>")
```

::: {#thm-sum}
Variances add.
:::

By @thm-sum, so says @web2017.
"""
FILES = {
    "_quarto.yml": SETTINGS,
    "course.yml": "title: 'Sums #1 & $more$'\nlectures: 1-2\n",
    "_outline.yml": "parts:\n  - title: I. Summaries\n    lectures: [01-one, 02-two, 03-three]\n",
    "head.html": "<script>#</script>",
    "works.bib": "@book{gauss1809, author={Gauss, Carl}, title={Theoria Motus}, year=1809}\n"
    "@misc{web2017, author={Doe, J. and Roe, R. and others}, title={Sums}, year=2017}",
    "index.qmd": "---\ntitle: Home\n---\n\n::: {#book-link}\n:::\n",
    ONE: FIRST,
    TWO: SECOND,
    "lectures/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "lectures/03-three.qmd": "---\ntitle: 3 · Untaught\n---\n",
    "lectures/solutions/01-one.qmd": "---\ntitle: Worked answers\n---\n\n$a \\over b$\n",
    "revision/part-1.qmd": "---\ntitle: Review\npart: 1\n---\n\n"
    "```{mermaid}\nmindmap\n  root\n    branchword\n```\n",
}


def text_of(page):
    return " ".join(page.extract_text().split())


def links(page):
    return [annotation.get_object() for annotation in page.get("/Annots", [])]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tiny.make(tmp_path_factory.mktemp("book"), FILES)
    shutil.copytree(ROOT / "src/coursekit/quarto/typst", root / "typst")
    build(root, "index.qmd")
    done = run(root, "course", "book")
    assert done.returncode == 0, done.stdout
    return root


@pytest.fixture
def root(made, tmp_path):
    return shutil.copytree(made, tmp_path / "site")


def test_the_book_has_what_is_taught_and_nothing_else(made):
    text = " ".join(map(text_of, PdfReader(made / "_site/book.pdf").pages))
    expected = [
        *["Sums #1 & $more$", "Contents", "I. Summaries", "Where is the middle?", "1.1 The mean"],
        *["See Equation (1.1), Figure 1.1", "Compare Equation (2.2) with Gauss (1809)"],
        *["Asked of old."],
        *["Sample mean", "observations", "branchword", "A folded remark.", "printed output"],
        *["This output is on the lecture", "Theorem 1.1. Means add."],
        *["Theorem 2.1. Variances add.", "By Theorem 2.1,", "Roe, R., et al. (2017). Sums"],
        *["Answer: (A). Every value counts.", "The sum over the count.", "average See mean"],
    ]
    assert [words for words in expected if words not in text] == []
    absent = ["Untaught", "Worked", "Projected", "Spoken", "folded_code", "flowchart", "lVert"]
    assert [words for words in absent if words in text] == []
    assert text.count("Theoria Motus") == text.count("That is the median") == 1


def test_links_lead_to_another_chapter_or_to_the_site(made):
    book = PdfReader(made / "_site/book.pdf")
    (first,) = (page for page in book.pages if "is old" in text_of(page))
    (section,) = (page for page in book.pages if "Compare" in text_of(page))
    assert "An opening" not in text_of(section)
    targets = [link["/Dest"].get_object() for link in links(first) if "/Dest" in link]
    targets = [book.named_destinations[t].page if isinstance(t, str) else t[0] for t in targets]
    assert section.indirect_reference in targets
    addresses = [link["/A"]["/URI"] for link in links(first) if "/A" in link]
    assert addresses == ["https://example.edu/ml/index.html"]


def test_a_footnote_refers_to_its_own_chapter_and_its_links_lead_somewhere(made):
    (page,) = (p for p in PdfReader(made / "_site/book.pdf").pages if "Aside from" in text_of(p))
    assert "Aside from Equation (2.2), read the first lecture" in text_of(page)
    addresses = [link["/A"]["/URI"] for link in links(page) if "/A" in link]
    assert addresses == ["https://example.edu/ml/index.html#more"]


def test_a_page_is_headed_by_its_chapter_or_section_unless_it_opens_one(made):
    texts = [text_of(page) for page in PdfReader(made / "_site/book.pdf").pages]
    (opening,) = (text for text in texts if "An opening" in text)
    (following,) = (text for text in texts if "Compare" in text)
    assert opening.count("Variances") == 1
    assert re.match(r"\d*[02468] 2 Variances|2\.1 The spread \d*[13579] ", following)


def test_a_build_keeps_the_book_only_while_it_is_up_to_date(root):
    def has_book():
        is_linked = 'href="book.pdf"' in (root / "_site/index.html").read_text("utf-8")
        assert is_linked == (root / "_site/book.pdf").exists()
        return is_linked

    assert has_book()
    tiny.edit(root / "index.qmd", ":::\n", ":::\n\nWelcome.\n")
    build(root, "index.qmd")
    assert has_book()
    tiny.edit(root / ONE, "is old", "is ancient")
    assert "book.pdf is out of date" in build(root, "index.qmd")
    assert not has_book()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("course.yml", "1-2", "1"),
        ("works.bib", "1809}", "1810}"),
        ("lectures/dot.svg", "9", "8"),
        ("revision/part-1.qmd", "branchword", "leaf"),
        (TWO, "'output'", "'words'"),
    ],
)
def test_what_makes_the_book_out_of_date(root, name, old, new):
    assert book_copy.is_current(Site(root))
    tiny.edit(root / name, old, new)
    assert not book_copy.is_current(Site(root))


def test_one_lecture_is_a_pdf_of_its_own(root):
    done = run(root, "quarto", "render", ONE, "--to", "typst")
    assert done.returncode == 0, done.stdout
    text = " ".join(map(text_of, PdfReader(root / "_site/lectures/01-one.pdf").pages))
    assert all(words in text for words in ["Equation (1.1)", "observations", "Theoria Motus"])


def test_tex_that_cannot_be_converted_is_named_with_its_lecture(root):
    tiny.edit(root / ONE, "is old", r"is $a \over b$")
    done = run(root, "course", "book")
    assert done.returncode == 1
    assert f"{ONE}: this TeX cannot be converted" in done.stdout and r"a \over b" in done.stdout
    assert not (root / "_site/book.pdf").exists()
