"""The grader's reading of names and code, in this process."""

import csv
import io
import re

import pytest
from grading import SITE, notebook, write
from hypothesis import given, settings
from hypothesis import strategies as st
from sites import ROOT

from coursekit.grade import scripts
from coursekit.grade.assignment import find
from coursekit.grade.experiments import without_experiments
from coursekit.grade.notes import on_copying
from coursekit.grade.reading import Source
from coursekit.grade.report import as_text
from coursekit.grade.submissions import collect
from coursekit.project.rubric import points_cell
from coursekit.project.site import Site
from coursekit.render.exercises import check_lines
from coursekit.util.errors import CourseError


@pytest.fixture
def site(tmp_path):
    page = SITE["assignments/1-small-sums.qmd"]
    others = {"assignments/11-big-sums.qmd": page, "assignments/project.qmd": "Prose."}
    return Site(write(tmp_path, SITE | others))


@pytest.mark.parametrize(
    "typed",
    [
        *["1", "01", "hw1", "Assignment 1", "assignment_1", "1-small-sums", "Small Sums"],
        *["1_Small_Sums.ipynb", "assignments/1-small-sums.qmd", r"assignments\1-small-sums.QMD"],
    ],
)
def test_an_assignment_is_named_as_people_type_it(site, typed):
    assert find(site, typed).page.name == "assignments/1-small-sums.qmd"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1-smal-sums", "Did you mean 1-small-sums?"),
        ("sums", "1-small-sums or 11-big-sums"),
        ("7", "There are: 1-small-sums"),
        ("project", "a person marks all of it"),
    ],
)
def test_any_other_name_gets_advice(site, typed, message):
    with pytest.raises(CourseError, match=message):
        find(site, typed)


@given(st.text(alphabet="=+-@ \t\r\n;,\"'a1＝", max_size=8))
@settings(max_examples=300)
def test_no_cell_starts_a_formula(name):
    text = io.StringIO()
    csv.writer(text).writerow([as_text(name), 1])
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(text.getvalue(), newline=""), delimiter=delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row)


def test_an_ordinary_name_is_left_alone():
    assert as_text("Zoë O'Neil-Li, hw (1).ipynb") == "Zoë O'Neil-Li, hw (1).ipynb"


@given(st.text(alphabet="()[]{}:=%!?@\\'#x1 \t\n\0", max_size=25))
@settings(max_examples=300)
def test_a_broken_function_in_a_script_spoils_neither_neighbour(junk):
    before = "def before():\n    return 1"
    after = '@staticmethod\ndef after():\n    """One\nline at the margin."""\n    return 2'
    text = f"{before}\ndef broken():\n    $ {junk}\n\n{after}"
    cells = list(scripts.cells(text))
    assert (cells[0], cells[-1]) == ((before, 1), (after, text.count("\n") - 3))


@pytest.mark.parametrize("number", "1234567")
def test_an_unchanged_notebook_skips_every_experiment_of_the_courses_own(number):
    assignment = find(Site(ROOT), number)

    def switched_on(cell):
        is_off = "experiment" in cell.options and cell.code.startswith("#")
        return re.sub("(?m)^# ", "", cell.code) if is_off else cell.code

    cells = [Source(switched_on(cell), "cell") for cell in assignment.page.cells]
    rest = [cell.code for cell in assignment.page.cells if "experiment" not in cell.options]
    checks = [line for cell in assignment.page.cells for line in check_lines(cell)]
    for code in [*checks, "%run logistic_regression.py", points_cell(assignment.page)]:
        cells.append(Source(code, "cell"))
        rest.append(code)
    assert len(rest) < len(cells)
    assert [cell.code for cell in without_experiments(cells, assignment)] == rest


def test_the_solution_is_recognized_under_other_names_and_the_starter_is_not(tmp_path):
    assignment = find(Site(ROOT), "3")
    disguised = [re.sub(r"\btheta\b", "weights", f"# mine\n{c}") for c in assignment.solution]
    starter = [cell.code for cell in assignment.page.cells]
    write(tmp_path, {"a.ipynb": notebook(*disguised), "b.ipynb": notebook(*starter)})
    copied, untouched = collect([tmp_path], assignment, tmp_path)[0]
    assert "LogisticRegressor" in next(on_copying(copied))
    assert not list(on_copying(untouched))
