"""Front matter as people type it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.posts.intake.header import split_header


def header(lines):
    return split_header(f"---\n{lines}\n---\nText")[0]


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        *((t, t) for t in ("Blog 2: Trees", "Post #3", "[Draft] Trees", "1984", "No", "@home")),
        *((t, t) for t in ('"Deep" and "wide"', "It's 100% {fine}", "A* search", "& more")),
        ("“Curly”", "Curly"),
        ('"Never closed', "Never closed"),
        ("'It''s'", "It's"),
        ("Trees # change this", "Trees"),
        (r'"On $\lambda$"', r"On $\lambda$"),
        (r'"On $\beta$ and $\nu$"', r"On $\beta$ and $\nu$"),
        ("A *real* `fit`", "A real fit"),
        (">\n  Two\n  lines", "Two lines"),
        ("Two\n  lines", "Two lines"),
    ],
)
def test_titles(typed, title):
    assert header(f"title: {typed}\nauthor: B").text("title") == title


@pytest.mark.parametrize(
    "lines",
    [
        *("categories: [a b, c]", "categories: a b, c", "categories: a b; c", "tags: [a b, c"),
        *("categories:\n- a b\n- c", "categories:\n\t- a b\n\t- c", "Categories: 'a b, c'"),
        *("categories: [“a b”, “c”, C]", "category: a b\ntags: [c]"),
    ],
)
def test_categories(lines):
    assert header(lines).categories == ["a b", "c"]


@pytest.mark.parametrize(
    "lines",
    [
        "author: [A B, C]",
        "authors:\n  - name: A B\n    email: a@example.org\n  - name: C",
        "author:\n  - name: {given: A, family: B}\n  - C",
    ],
)
def test_authors(lines):
    assert header(lines).items("author") == ["A B", "C"]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n--- \nTitle:Trees\n\tauthor: B\n----\nText",
        "---\ntitle: Trees\nauthor: B\n\nText",
        "title: Trees\nauthor: B\n---\nText",
        "---\ntitle: Trees\n  author: B\nformat: {html\n...\nText",
    ],
)
def test_a_faulty_header_is_repaired(text):
    found, rest = split_header(text)
    assert (found.text("title"), found.text("author"), rest.strip()) == ("Trees", "B", "Text")
    assert found.repaired


def test_an_unclosed_header_does_not_swallow_the_text_before_a_divider():
    assert "Kept" in split_header("---\ntitle: Trees\n\nKept.\n\n---\nMore")[1]


@pytest.mark.parametrize("text", ["---\nNote: a thought\n---\n", "---\nSummary: it works\n\n---"])
def test_dividers_are_not_a_header(text):
    assert split_header(text) == (None, text)


@given(st.text("-:\n\t #[]{}'\"&*!|>a", max_size=60))
def test_any_header_can_be_read(text):
    found = split_header(f"---\nauthor: B\ntitle: {text}\ncategories: {text}\n---\n")[0]
    assert not found or "\n" not in found.text("title") + "".join(found.categories)


def test_a_list_needs_no_space_after_its_dashes():
    assert header("categories:\n  -trees\n  -k-means").categories == ["trees", "k-means"]
