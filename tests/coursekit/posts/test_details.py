"""Titles, authors, dates and categories, as people type them."""

from datetime import date

import pytest
from handins import Imported, code, display, notebook, page, prose, stream
from hypothesis import given
from hypothesis import strategies as st

from coursekit.errors import CourseError
from coursekit.posts.dates import read_date
from coursekit.posts.header import split_header
from coursekit.posts.privacy import anonymous
from coursekit.posts.summary import first_paragraph


def header(lines):
    return split_header(f"---\n{lines}\n---\nText")[0]


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-14", "2026/3/14", "2026.03.14", "20260314", "2026–03–14", "2026年3月14日"),
        *("3/14/2026", "14/3/2026", "14.03.2026", "03-14-2026", "3/14/26", "14. 3. 2026"),
        *("March 14th, 2026", "14 mar 2026", "Sat, 14th of March 2026", "14-Mar-26"),
        *("2026-03-14T23:30:00-08:00", "2026-03-14 09:15", "3/14/2026 9:15 PM"),
    ],
)
def test_spellings_of_one_day(typed):
    assert read_date(typed) == date(2026, 3, 14)


@pytest.mark.parametrize(
    "typed",
    ["3/4/2026", "03.04.26", "3-4-2026 10:00", "March 14", "Spring 2026", "2026-02-30", "7"],
)
def test_a_date_that_is_not_one_day_names_the_option_that_settles_it(typed):
    with pytest.raises(CourseError, match="--date"):
        read_date(typed)


@given(st.dates(date(2000, 1, 1), date(2099, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y"]))
def test_a_date_in_numbers_is_read_rightly_or_refused_as_ambiguous(day, form):
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(CourseError, match="ambiguous"):
            read_date(day.strftime(form))
    else:
        assert read_date(day.strftime(form)) == day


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
        *("categories: [“a b”, “c”, C]", "category: a b\ntags: [c]", "categories: #a b #c"),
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
    "line",
    [
        *("By Robin Example", "Author: Robin Example", "Robin Example", "by robin example"),
        "Written by Robin Example for the course on machine learning.",
        "Robin Example, Department of Computer Science, Example College.",
    ],
)
@pytest.mark.parametrize("opening", ["It works.", ""])
def test_an_author_is_never_the_summary(tmp_path, line, opening):
    table = code(
        "df", display({"text/html": "<p>Five rows of a table that was cut short here.</p>"})
    )
    post = Imported(tmp_path, {"a.ipynb": notebook("# T", line, table, opening)})
    assert first_paragraph(post.body) == opening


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


def test_options_override_the_file(tmp_path):
    given = {"title": "New", "authors": ("B", "C"), "day": date(2026, 4, 3)}
    details = Imported(tmp_path, {"a.md": page(date="3/4/2026")}, **given).details
    assert (details.title, details.authors, details.date) == ("New", ["B", "C"], given["day"])


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_byte_order_mark_and_line_ends_give_the_same_post(tmp_path, ending):
    text = page("Café – “so”\n\n- a\n- b", title="Été")
    other = Imported(tmp_path, {"a.qmd": text.replace("\n", ending).encode("utf-8-sig")})
    assert other.post == Imported(tmp_path, {"a.qmd": text}).post


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1251", "shift-jis"])
def test_another_encoding_is_refused_and_not_guessed(tmp_path, encoding):
    with pytest.raises(CourseError, match=r"a\.qmd is not UTF-8"):
        Imported(tmp_path, {"a.qmd": page(title="Регрессия").encode(encoding)})


def test_a_saved_web_page_is_not_markdown(tmp_path):
    with pytest.raises(CourseError, match="web page"):
        Imported(tmp_path, {"a.md": "<!DOCTYPE html><html><body>Sign in"})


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


def test_a_list_needs_no_space_after_its_dashes():
    assert header("categories:\n  -trees\n  -k-means").categories == ["trees", "k-means"]


@pytest.mark.parametrize(
    ("opens", "closes"), [("<!--", "a --> b"), ("<script>", "<script>x()</script>")]
)
def test_what_a_cell_leaves_open_swallows_no_other_cell(tmp_path, opens, closes):
    cells = f"# T\nA {opens} here", code("x", stream("printed")), "Kept.", closes
    text = Imported(tmp_path, {"a.ipynb": notebook(*cells)}).text
    assert all(words in text for words in ("here", "printed", "Kept.")) and "x()" not in text


def test_a_home_folder_that_ends_its_line_loses_the_whole_name():
    assert anonymous("In C:\\Users\\Kim Q Lee\nC:\\Users\\kim is full") == "In ~\n~ is full"


@pytest.mark.parametrize(
    "home",
    [
        *("/Users/kim_q", "/home/kim.q", "/nfs/home/kim", "/home2/kim", "file:///Users/kim"),
        *(r"C:\Users\kim", r"c:\\users\\kim", "D:/Users/Kim Q Lee", "/mnt/c/Users/kim"),
        *("../../home/kim", "cell:/c%3A/Users/kim", r"\\wsl$\Ubuntu\home\kim", r"C:\Users\O'Kim"),
    ],
)
def test_home_paths_lose_the_account(home):
    cleaned = anonymous(f'File "{home}/env/a.py", line 3')
    assert "kim" not in cleaned.lower()
    assert cleaned.endswith('~/env/a.py", line 3')


@pytest.mark.parametrize(
    "rest", ["/miniconda3/a.py", "/.local/a.py", "/env/lib/site-packages/a.py"]
)
def test_a_home_folder_in_an_unusual_place_is_known_by_what_it_holds(rest):
    assert anonymous(f"/scratch/home/kim{rest}") == f"~{rest}"


@pytest.mark.parametrize(
    "text",
    [
        *("https://example.org/home/news", "data/home/prices.csv", "/home", "/home/train.csv"),
        *("/kaggle/input/home/train.csv", "/content/drive/MyDrive/home/loans/a.csv"),
        *("../input/home/train.csv", "../home/loans/a.csv", r"data\home\prices", "/api/Users/42"),
        *(r"D:\\data\\home\\prices", "{base}/home/loans", "/Users/Shared/a.csv"),
    ],
)
def test_other_paths_are_kept(text):
    assert anonymous(text) == text
