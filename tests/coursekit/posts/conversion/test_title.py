"""The title and the author of a post with no header."""

import pytest
from handins import Imported, code, notebook, page, prose


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        ([code("# comment"), "## Set-up", "# Real\nText"], "Real"),
        (["Real\n====\nText"], "Real"),
        (["<h1 align=center>Real</h1>", "Text"], "Real"),
        (["## **Real**", "Text"], "Real"),
        ([code("import x"), prose(page(title="Real"), "raw")], "Real"),
        (["Text"], "my post"),
    ],
)
def test_a_notebook_s_title(tmp_path, cells, title):
    post = Imported(tmp_path, {"my_post.ipynb": notebook(*cells)})
    assert post.details.title == title
    assert "Real" not in post.text


@pytest.mark.parametrize(
    ("line", "authors"),
    [
        *((line, ["A Bo"]) for line in ("Author: A Bo", "**By:** A Bo", "Author: A Bo\nCS 451")),
        *((line, []) for line in ("By Gradient Descent", "## By Hand", "By now we know it")),
        ("```\nAuthor: A Library\n```", []),
    ],
)
def test_only_a_labelled_line_names_the_author(tmp_path, line, authors):
    assert Imported(tmp_path, {"a.md": f"# T\n{line}\n\nText"}).details.authors == authors


@pytest.mark.parametrize(
    "headings",
    [
        *("# 1. Frost|## 1.1 Data|# 2. Model", "## 1 Frost|## 2 Model", "# 0) Frost|# 1) Model"),
        *("# Part A: Frost|# Part B: Model", "# Step 1|# Step 2", "# I. Frost|# II. Model"),
        *("## Q1. Frost|## Q2. Model", "## 1.1 Frost|## 1.2 Model", "# 1. Introduction"),
        *("# Introduction|# Model", "## Imports|## Model", "## Loading the data"),
        "Frost harms our seedlings.|## The weather|## The model",
    ],
)
def test_a_section_is_not_a_title(tmp_path, headings):
    parts = headings.split("|")
    post = Imported(tmp_path, {"my_post.md": "".join(f"{part}\n\nWords.\n\n" for part in parts)})
    assert post.details.title == "my post" and "no title" in post.notes
    assert all(part.lstrip("# ") in post.text for part in parts)


@pytest.mark.parametrize(
    "title", ["5 Ways to Overfit", "Blog 1: Trees", "A Tree", "Introduction to Trees", "1984"]
)
def test_a_title_may_stand_above_numbered_sections(tmp_path, title):
    text = f"# {title}\n\n# 1. Data\nWords.\n\n# 2. Model\nWords."
    assert Imported(tmp_path, {"a.md": text}).details.title == title


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        (["## Mine\nWords.", "# Conclusion\nMore."], "Mine"),
        (["### ML 101", "# Mine\nWords."], "Mine"),
        ([page(title="Homework # 3: trees")], "Homework # 3: trees"),
        ([f"<!-- fill\nthis in -->\n{page(title='Mine')}"], "Mine"),
        ([f"\ufeff{page(title='Mine')}"], "Mine"),
        (["```yaml\n---\ntitle: Mine\n---\n```", "Words."], "Mine"),
    ],
)
def test_the_title_is_the_one_that_was_meant(tmp_path, cells, title):
    assert Imported(tmp_path, {"a.ipynb": notebook(*cells)}).details.title == title
