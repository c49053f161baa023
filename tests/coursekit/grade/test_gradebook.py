"""From a class's hand-ins, through marking and grading again, to the files to upload."""

import csv
import io
import json
import re
import shutil
import zipfile
from fractions import Fraction

import pytest
from classes import CANVAS, MOODLE, WITH_QUESTIONS, answered, read, type_in
from grading import grade, write
from hypothesis import given
from hypothesis import strategies as st
from sites import serve

from coursekit.grade import gradebook, regrading, sheets
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

SHARED = r"Since $x^2 < y$, it is <unk>. <script>document.title = 'ran'</script>"
CLASS = {
    "ada_101_9001_hw.ipynb": answered("Ada and Bo", SHARED, "It rises."),
    "bo_LATE_102_9002_hw.ipynb": answered("bo, Ada", SHARED, "It rises.", side=11),
    "cy_103_9003_hw.ipynb": answered("=Cy", SHARED, code=[]),
    "di_104_9004_report.pdf": "%PDF-1.4",
}
MARKS = {
    "101": {"Question 1": "0.5", "Question 2": "1.5", "comment": "Good: x < y, <b>truly</b>."},
    "102": {"Question 2": "1"},
    "103": {"Question 1": "0.25", "Question 2": "0"},
    "104": {"Question 1": "0", "Question 2": "1", "adjustment": "2"},
}
GRADES = {"101": "17", "102": "16.5", "103": "1.25", "104": "3", "105": ""}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    site = write(tmp_path_factory.mktemp("site"), WITH_QUESTIONS)
    write(site / "in", CLASS)
    done = grade(site, "in", "--csv", "grades.csv")
    assert done.returncode == 0, done.stdout
    return write(site, {"canvas.csv": CANVAS, "moodle.csv": MOODLE})


@pytest.fixture
def site(graded, tmp_path):
    type_in((site := shutil.copytree(graded, tmp_path / "site")) / "grades.csv", MARKS)
    return site


def upload(site, export="canvas.csv", column="small sums", scale=False):
    gradebook.write(Site(site), site / "grades.csv", site / export, column, site / "up.csv", scale)
    return read(site / "up.csv")


def grades(site):
    return {row["ID"]: row["Small sums (71)"] for row in upload(site) if row["ID"]}


def test_the_table_says_who_and_leaves_the_marks_empty(graded):
    columns = ["name", "ID", "late", "group", "Question 1", "Question 2", "comment"]
    assert [[row[column] for column in columns] for row in read(graded / "grades.csv")] == [
        ["ada", "101", "", "Ada and Bo", "", "", ""],
        ["bo", "102", "yes", "bo, Ada", "", "", ""],
        ["cy", "103", "", "'=Cy", "", "", ""],
        ["di", "104", "", "", "", "", ""],
    ]


def test_a_marker_reads_each_answer_once_with_its_maths_and_figures(graded, page):
    with serve(graded / "grades-marking") as address:
        page.goto(f"{address}question-1.html")
        assert page.title() == "Question 1, out of 0.5"
        assert page.locator("article > h2").all_inner_texts() == [
            "ada (101) · bo (102)",
            "cy (103)",
            "di (104)",
        ]
        first = page.locator("article").first
        assert first.locator(".katex").count() == 1 and "it is <unk>." in first.inner_text()
        assert not re.search("Powers|Why|def |rises", first.inner_text())
        assert page.request.get(address + page.get_by_text(".pdf").get_attribute("href")).ok
        page.get_by_role("link", name="Question 2").click()
        assert "0.5 for its axes" in page.locator(".scheme").inner_text()
        shown = page.locator("main").inner_text()
        assert "the end of the work" not in shown
        assert shown.count("my_picture") == shown.count("check(") == 3  # no cell that only checks
        page.wait_for_load_state()
        sides = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
        assert sides == [10, 7, 11, 7, 10, 7]


def test_canvas_gets_that_one_column_and_feedback_that_it_can_place(site, capsys):
    assert grades(site) == GRADES
    header, possible, ada, *_ = (site / "up.csv").read_text("utf-8").splitlines()
    assert header == "Student,ID,SIS User ID,SIS Login ID,Section,Small sums (71)"
    assert (possible, ada) == ("    Points Possible,,,,,17.00", '"Lovelace, Ada",101,007,ada,A,17')
    said = capsys.readouterr().out
    assert "nothing, so left as they were: Eve, Eve (105)." in said
    assert "Late, with no adjustment: Chen, Bo (102)." in said
    archive = zipfile.ZipFile(site / "up-feedback.zip")
    # Canvas takes the first two numbers of a name for the student and for a file of theirs.
    numbers = [[n for n in name.split("_") if n.isdecimal()][:2] for name in archive.namelist()]
    assert numbers == [[f"10{n}", f"900{n}"] for n in range(1, 5)]
    text = "".join(json.loads(archive.read("ada_101_9001_hw.ipynb"))["cells"][0]["source"])
    for line in ["Grade: 17 of 17", "Question 2: 1.5 of 1.5", "Good: x < y", "✓ cube: 4 of 4"]:
        assert line in text


def test_moodle_gets_its_worksheet_with_the_feedback_in_it(site, capsys):
    with pytest.raises(CourseError, match=r"row 2, ada .* came from Canvas"):
        upload(site, "moodle.csv")
    type_in(site / "grades.csv", {n: {"file": f"A_{n}_assignsubmission_file/a.py"} for n in MARKS})
    rows = upload(site, "moodle.csv", None)
    assert [row["Grade"] for row in rows] == list(GRADES.values())
    for before, after in zip(read(site / "moodle.csv"), rows, strict=True):
        for column in ["Identifier", "Status", "Last modified (grade)"]:
            assert after[column] == before[column].strip()
    assert "Good: x &lt; y, &lt;b&gt;truly" in rows[0]["Feedback comments"]
    assert rows[2]["Feedback comments"].startswith("Seen in person.<br>Assignment 1")
    assert "Late, with no adjustment: Bo Chen (102)." in capsys.readouterr().out
    parts = [
        name.split("_", 4)[1:] for name in zipfile.ZipFile(site / "up-feedback.zip").namelist()
    ]
    assert parts == [[n, "assignsubmission", "file", "/feedback.txt"] for n in MARKS]
    (site / "up.csv").rename(site / "again.csv")
    assert upload(site, "again.csv") == rows


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Question 1": ""}, "Question 1 is missing"),  # its answer is the same, but not its group
        ({"Question 1": "5"}, "Question 1 is 5, which is too high"),
        ({"Question 2": "-1"}, "too low"),
        ({"Question 2": "01-Feb"}, "not a number"),
        ({"Question 2": "nan"}, "not a number"),
        ({"total": "16"}, "total is 16, which is too high"),
        ({"adjustment": "-2"}, "outside 0 to 17"),
        ({"ID": "999"}, "999 is not on the roster"),
        ({"ID": "101"}, "row 2 has the ID 101 too"),
        ({"ID": ""}, "no ID"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_written(site, cells, message):
    type_in(site / "grades.csv", {"103": cells})
    with pytest.raises(CourseError, match=f"^grades.csv, row 4, cy.*{message}"):
        upload(site)
    assert not list(site.glob("up*"))


def test_another_maximum_or_an_unclear_column_is_refused(site):
    with pytest.raises(CourseError, match=r"one of these: Small sums \(71\); Small sums 2"):
        upload(site, column="small")
    with pytest.raises(CourseError, match=r"out of 17, but `Quiz \(70\)` is out of 5"):
        upload(site, column="Quiz")
    scaled = [row["Quiz (70)"] for row in upload(site, column="Quiz", scale=True)]
    assert scaled == ["5.00", "5", "EX", "0.37", "0.88", ""]


def test_a_column_with_the_pages_title_need_not_be_named(site):
    with pytest.raises(CourseError, match="--column must name one"):
        upload(site, column=None)
    write(site, {"canvas.csv": CANVAS.replace("Small sums (", "Assignment 1 · Small sums (")})
    assert upload(site, column=None)[1]["Assignment 1 · Small sums (71)"] == "17"


@pytest.mark.parametrize("delimiter", ";\t")
def test_both_files_as_a_spreadsheet_saves_them(site, delimiter):
    for name in ("grades.csv", "canvas.csv"):
        header, *rows = csv.reader(io.StringIO((site / name).read_text("utf-8-sig")))
        rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
        rows = [[re.sub(r"^10\d$", r"\g<0>,0", cell) for cell in row] + [""] for row in rows]
        header = [f"{cell.upper()} " if "(" not in cell else cell for cell in header]
        with (site / name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(
                [["A title"], header, *rows[::-1], [""] * 3]
            )
    assert grades(site) == GRADES


@given(st.decimals(0, 999, places=3), st.sampled_from(".,"))
def test_a_mark_is_read_with_either_decimal_sign(mark, sign):
    assert sheets.as_number(str(mark).replace(".", sign)) == Fraction(mark)


def test_grading_again_keeps_what_was_typed_and_says_what_changed(site):
    type_in(site / "grades.csv", {"103": {"marker": "Sam", "comment": "- Too short"}})
    write(
        site / "late", {"ada_LATE_101_9010_hw-1.ipynb": answered("Ada and Bo", "New.", "It rises.")}
    )
    write(site / "late", {"eve_LATE_105_9011_hw.ipynb": answered("", "Because.")})
    write(site / "late", {"di_104_9004_report.pdf": "%PDF-1.4"})
    said = grade(site, "late", "--csv", "grades.csv").stdout
    assert "ada (101) has changed the answer to Question 1.\n" in said
    rows = {row["ID"]: row for row in read(site / "grades.csv")}
    assert [row["changed"] for row in rows.values()] == ["Question 1", "", "", "", ""]
    assert (rows["103"]["marker"], rows["103"]["comment"]) == ("Sam", "- Too short")
    shown = (site / "grades-marking/question-1.html").read_text("utf-8")
    assert re.findall(r"<article><h2>(\w+)|(has changed)", shown) == [
        ("ada", ""),
        ("", "has changed"),
        ("eve", ""),
        ("di", ""),
    ]
    type_in(site / "grades.csv", {"101": {"Question 1": "0"}})
    type_in(site / "grades.csv", {"105": {"Question 1": "0", "Question 2": "0"}})
    assert grades(site) == GRADES | {"101": "16.5", "105": "15"}
    assert (
        "It was never defined"
        in zipfile.ZipFile(site / "up-feedback.zip").read("cy_103_9003_hw.ipynb").decode()
    )


def test_a_table_that_cannot_be_read_is_not_replaced(site):
    (site / "grades.csv").write_bytes((site / "grades.csv").read_bytes() + "é".encode("cp1252"))
    assert "save it as CSV UTF-8" in grade(site, "in", "--csv", "grades.csv").stdout
    assert not list(site.glob("*old*"))


@pytest.mark.parametrize("cells", [{"out of": "12"}, {"left to mark": "1"}, {"assignment": "2-b"}])
def test_a_row_that_was_graded_by_another_rubric_is_refused(site, cells):
    type_in(site / "grades.csv", {"103": cells})
    with pytest.raises(CourseError, match=r"row 4, cy.*another rubric"):
        upload(site)


def test_code_that_the_grader_failed_on_is_not_uploaded_as_a_zero(site):
    type_in(site / "grades.csv", {"103": {"total": "0", "notes": "NOT GRADED. Disk full."}})
    with pytest.raises(CourseError, match=r"row 4, cy.*was not graded"):
        upload(site)
    type_in(site / "grades.csv", {"103": {"adjustment": "1"}})
    assert grades(site) == GRADES


def test_an_export_may_have_a_very_long_cell(site):
    write(site, {"canvas.csv": CANVAS.replace("at the front", "x" * 200_000)})
    assert grades(site) == GRADES


def regraded(old, new):
    usual = {"file": "hw.ipynb", "total": "5", "ID": "", "answers": "q1=aa file=bb at=cc"}
    rows = [sheets.Row(usual | new)]
    said = "\n".join(regrading.carry_over([sheets.Row(usual | old)], rows))
    return rows, said


def test_an_id_that_was_corrected_is_kept():
    [row], _ = regraded({"ID": "101"}, {"ID": "anon_Ab3xZ"})
    assert row["ID"] == "101"


def test_points_added_by_hand_are_questioned_when_the_checks_give_more():
    [row], said = regraded({"adjustment": "2"}, {"total": "7"})
    assert row["changed"] == "total" and "7 from the checks, up from 5" in said
    assert regraded(row, {"total": "7"})[0][0]["changed"] == "total"
    assert not regraded({"adjustment": "-1"}, {"total": "7"})[0][0]["changed"]
