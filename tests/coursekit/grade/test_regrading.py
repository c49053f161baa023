"""Grading over an earlier table: whose row is whose, and what becomes of all that was typed."""

import csv
import json

import pytest
from classes import CANVAS, WITH_QUESTIONS, answered, read
from grading import write

from coursekit.grade import gradebook, report, submissions
from coursekit.grade.answers import Reader, Work
from coursekit.grade.assignment import find
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

# As the release before marking pages wrote it, with columns that an instructor has added.
RELEASED = """\
file,Part A,Part B,Part C,total,out of,left to mark,notes,feedback,Comment,Question 1,id
bo_102_9002_hw.ipynb,0,0,0,4,15,2,Regraded by hand,Well argued,Did Bo copy?,5,B7
ada_101_9001_hw.ipynb,0,0,0,0,15,2,,"Good, but late",,4,A3
cy_103_9003_hw.ipynb,0,0,0,0,15,2,,See me,,1,C1
"""


@pytest.fixture
def site(tmp_path):
    return write(tmp_path, WITH_QUESTIONS)


def graded(site, files, given="in", **typed):
    """Write the table, with no code run, and then type in its first row.

    A file's text is its byline, then a colon and anything else.
    """
    assignment = find(Site(site), "1")
    write(site / given, {name: json.dumps({"cells": [], "": text}) for name, text in files.items()})
    found, _ = submissions.collect([site / given], assignment, site)
    results = [report.Result(s, work=Work(byline=files[s.name].partition(":")[0])) for s in found]
    said = "\n".join(report.save(Site(site), assignment, results, site / "grades.csv"))
    rows = read(site / "grades.csv")
    rows[0] |= typed
    with (site / "grades.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return rows, said


@pytest.fixture(autouse=True)
def no_marking_pages(monkeypatch):
    monkeypatch.setattr(report.pages, "write", lambda *_: None)


CLASS = {"y.ipynb": ":y", "z.ipynb": ":z"}
# The first hand-ins, the second, and the folder that the second are in.
STRANGERS = {
    "no bylines": ({"hw.ipynb": ":a"}, {"hw.ipynb": ":b"}, "late"),
    "downloaded over the first": ({"hw.ipynb": ":a"} | CLASS, {"hw.ipynb": ":b"} | CLASS, "in"),
    "both untouched": ({"hw.ipynb": ""}, {"hw.ipynb": ""}, "late"),
    "one byline": ({"hw.ipynb": "Ada:a"}, {"hw.ipynb": ":b"}, "in"),
    "one first name": ({"hw.ipynb": "Wei Li"}, {"hw.ipynb": "Wei Zhang"}, "in"),
    "one group": ({"hw.ipynb": "Ada and Bo"}, {"hw.ipynb": "Ada and Bo"}, "late"),
    "in the same kind of folder": ({"hw3/hw.ipynb": ":a"}, {"hw3/hw.ipynb": ":b"}, "late"),
    "named as Canvas would": ({"hw_3_1_a.ipynb": ":a"}, {"hw_3_1_a.ipynb": ":b"}, "late"),
}
ONE_STUDENT = {
    "unchanged": ({"hw.ipynb": ""}, {"hw.ipynb": ""}, "in"),
    "the class has moved": ({"hw.ipynb": ""} | CLASS, {"hw.ipynb": ""} | CLASS, "moved"),
    "one author": ({"hw.ipynb": "Ada:a"}, {"hw.ipynb": "ada:b"}, "late"),
    "a group's, replaced": ({"hw.ipynb": "Ada, Bo:a"}, {"hw.ipynb": "Bo & Ada:b"}, "in"),
    "in their own folder": ({"a/hw.ipynb": ":a"} | CLASS, {"a/hw.ipynb": ":b"} | CLASS, "in"),
    "anonymous": ({"anon_Ab3_901_hw.ipynb": ":a"}, {"anon_Ab3_950_new.ipynb": ":b"}, "late"),
}


@pytest.mark.parametrize("kind", STRANGERS)
def test_a_file_of_the_same_name_does_not_get_another_students_marks(site, kind):
    first, second, folder = STRANGERS[kind]
    graded(site, first, ID="101", comment="For Ada")
    rows, said = graded(site, second, folder)
    assert len(rows) == len(first) + 1 and "has a new row" in said
    assert (rows[0]["ID"], rows[0]["comment"]) in [("", ""), ("3", "")]
    assert (rows[-1]["ID"], rows[-1]["comment"]) == ("101", "For Ada")
    again, said = graded(site, second, folder)
    assert [row["comment"] for row in again] == [row["comment"] for row in rows]
    assert "has a new row" not in said


@pytest.mark.parametrize("kind", ONE_STUDENT)
def test_a_student_keeps_their_row(site, kind):
    first, second, folder = ONE_STUDENT[kind]
    graded(site, first, ID="101", comment="For Ada")
    rows, _ = graded(site, second, folder)
    assert (len(rows), rows[0]["ID"], rows[0]["comment"]) == (len(first), "101", "For Ada")


def test_a_late_students_own_folder_raises_no_doubt(site):
    graded(site, {"Ada_101_assignsubmission_file/hw.ipynb": ""})
    rows, said = graded(site, {"Bo_102_assignsubmission_file/hw.ipynb": ""}, "late")
    assert [row["ID"] for row in rows] == ["102", "101"] and "has a new row" not in said


def test_the_text_below_a_blank_byline_is_not_a_group(site):
    text = answered("", "Because.").replace(
        r"**Who did what:** All of us.", "That is the end of the work."
    )
    assignment = find(Site(write(site, {"in/hw.ipynb": text})), "1")
    [found], _ = submissions.collect([site / "in"], assignment, site)
    assert Reader(assignment, "").read(found).byline == ""


def test_an_instructors_own_feedback_and_lateness_are_kept(site):
    files = {"Ada_101_assignsubmission_file/hw.ipynb": ""}
    graded(site, files, feedback="Well argued", late="2 days")
    [row], _ = graded(site, files)
    assert (row["feedback"], row["late"]) == ("Well argued", "2 days")


def test_what_was_typed_in_a_released_table_is_kept_and_not_taken_for_marks(site):
    write(site, {"grades.csv": RELEASED, "grades-feedback/a.txt": "Assignment 1 · Sums\n"})
    (ada, bo), said = graded(site, {"ada_LATE_101_9010_hw.ipynb": "", "bo_102_9002_hw.ipynb": ""})
    assert (ada["feedback"], ada["earlier Question 1"]) == ("Good, but late", "4")
    assert {column: cell for column, cell in bo.items() if column.startswith("earlier")} == {
        "earlier total": "4",
        "earlier notes": "Regraded by hand",
        "earlier Comment": "Did Bo copy?",
        "earlier Question 1": "5",
        "earlier id": "B7",
    }
    assert (bo["ID"], bo["total"], bo["Question 1"], bo["comment"]) == ("102", "0", "", "")
    assert "only in the earlier table: cy_103_9003_hw.ipynb" in said
    assert (site / "grades-old1.csv").read_text("utf-8") == RELEASED
    (_, again), _ = graded(site, {"ada_LATE_101_9010_hw.ipynb": "", "bo_102_9002_hw.ipynb": ""})
    assert again == bo


def test_a_released_table_of_another_assignment_is_only_put_aside(site):
    write(site, {"grades.csv": RELEASED, "grades-feedback/a.txt": "Assignment 12 · Sums\n"})
    [row], _ = graded(site, {"bo_102_9002_hw.ipynb": ""})
    assert "Well argued" not in row.values()


def test_the_gradebook_neither_reads_nor_replaces_a_released_table(site):
    write(site, {"old.csv": RELEASED, "canvas.csv": CANVAS})
    marks = {"Question 1": "0", "Question 2": "0"}
    graded(site, {"ada_101_9001_hw.ipynb": ""}, **marks)
    for name, out, message in [("old", "up", "grade again"), ("grades", "old", "would replace")]:
        files = site / f"{name}.csv", site / "canvas.csv", "Small sums", site / f"{out}.csv"
        with pytest.raises(CourseError, match=message):
            gradebook.write(Site(site), *files, scale=False)
