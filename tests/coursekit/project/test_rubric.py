import json

import pytest
from grading import PAGE, SITE, write

from coursekit.project import rubric
from coursekit.project.page import read_page
from coursekit.project.site import Site
from coursekit.render import notebook
from coursekit.util.errors import CourseError

NAME = "assignments/1-small-sums.qmd"


def page(tmp_path, text):
    return read_page(write(tmp_path, {NAME: text}), NAME)


def test_the_rubric_adds_up_the_page(tmp_path):
    assert rubric.table(page(tmp_path, PAGE)).split("\n")[3:-1] == [
        "| **Part A** | **Doubling** | **1.5** |",
        "| By its check | `double` | 1 |",
        "| Question 1 | Says why, with $x$ | 0.5 |",
        "| **Part B** | **Powers** | **6** |",
        "| By its check | `square` | 2 |",
        "| By its check | `cube` | 4 |",
        "| **Part C** | **Adding** | **8** |",
        "| By its check | `total` | 8 |",
        "| **Total** | 15 by checks, 0.5 by a person | **15.5** |",
    ]


def test_names_share_one_number_and_tenths_add_exactly(tmp_path):
    text = PAGE.replace("[2, 4]", "0.2").replace("points: 1", "points: 0.1")
    automatic = [item for item in rubric.items(page(tmp_path, text)) if item.automatic]
    assert rubric.total(automatic[:3]) * 10 == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points: 8", "points: eight", r"qmd:\d+: `points` must be a number"),
        ("points: 8", "points: -1", "must be a number"),
        ("[2, 4]", "[2]", "a number for each"),
        ("exercise: total", "exercise: true", "needs an `exercise` with a name"),
        ("exercise: total", "exercise: double", "two cells give points for double"),
        ('points="0.5" ', "", "qmd:24: `points` must be a number"),
        ("for=", "why=", "needs for="),
        ("## Part A", "## A", "double needs a `## Part A: Title`"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(CourseError, match=message):
        rubric.items(page(tmp_path, PAGE.replace(old, new)))


def test_the_notebook_has_places_to_answer_and_saves_the_module(tmp_path):
    form = "Before.\n\n::: {.to-fill-in}\nNames:\n:::\n\nAfter.\n"
    site = Site(write(tmp_path, SITE | {NAME: PAGE + form}))
    notebook.publish(site, tmp_path / "_site", [NAME])
    cells = json.loads((tmp_path / "_site" / NAME).with_suffix(".ipynb").read_bytes())["cells"]
    texts = ["".join(cell["source"]) for cell in cells]
    assert "15 by checks" in texts[0]
    assert texts[-1].endswith('"cube": 4,\n    "total": 8,\n}, globals())')
    at = texts.index("**Question 1** · 0.5 points\n\nWhy?")
    assert texts[at + 1].startswith("*Your answer")
    assert texts[at + 3].startswith("%%writefile my_powers.py\ndef square")
    assert texts[at + 4 : at + 6] == [
        "%run my_powers.py",
        'check("square", square)\ncheck("cube", cube)',
    ]
    assert texts[-4:-1] == ["Before.", "Names:", "After."]
    assert not list(tmp_path.rglob("my_powers.py"))
