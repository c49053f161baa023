"""Which files are one student's, and which of them is run."""

from pathlib import PurePath

import pytest
from grading import CUBE, DOUBLE, RIGHT, SITE, SQUARE, notebook, write

from coursekit.grade.assignment import find
from coursekit.grade.exports import Student, identify
from coursekit.grade.folder import layout
from coursekit.grade.submissions import collect
from coursekit.project.site import Site

WORK = notebook(*RIGHT, "import helpers\nopen('best.csv')")


@pytest.fixture
def collected(tmp_path):
    def usual(name):
        if name.endswith(".py"):
            return SQUARE + CUBE if "powers" in name.lower() else "" if "helper" in name else DOUBLE
        return notebook("1") if "scratch" in name else WORK

    def collected(names, given="in"):
        files = names if isinstance(names, dict) else {name: usual(name) for name in names}
        write(tmp_path / "in", files)
        assignment = find(Site(write(tmp_path / "site", SITE)), "1")
        return collect([tmp_path / given], assignment, tmp_path)[0]

    return collected


# Each row is the file that is run, and then those that go with it.
CLASSES = {
    "Canvas": [
        ["ada_101_9001_hw.ipynb", "ada_101_9002_Copy of my_powers (1)-1.py", "ada_101_9003_a.pdf"],
        [
            "ada_LATE_102_9004_hw.ipynb",
            "ada_LATE_102_9005_scratch.ipynb",
            "ada_LATE_102_9006_hw.py",
        ],
        ["bo_LATE_103_9051_final.ipynb", "bo_103_9007_hw.ipynb"],
        ["married_104_9052_hw-1.ipynb", "maiden_104_9008_hw.ipynb"],
        ["cy_105_link.html"],
        ["di_LATE_106_text.html"],
        ["eve_107_9009_report.pdf"],
    ],
    "Canvas, anonymous": [
        ["anon_Ab3xZ_9001_hw.ipynb", "anon_Ab3xZ_9002_helpers.py"],
        ["LATE_anon_12345_9003_hw.ipynb", "LATE_anon_12345_9004_best.csv"],
        ["anon_qq7Rt_link.html"],
    ],
    "Moodle": [
        ["Ada L_1_assignsubmission_file/hw.ipynb", "Ada L_1_assignsubmission_onlinetext/t.html"],
        ["Ada L_2_assignsubmission_file_/hw (1).ipynb", "Ada L_2_assignsubmission_file_/hw.ipynb"],
        ["Bo B_3_assignsubmission_file_hw.ipynb", "Bo B_3_assignsubmission_file_my_powers.py"],
        ["Participant_4_assignsubmission_onlinetext/onlinetext.html"],
        ["Default group_assignsubmission_file/hw.ipynb"],
    ],
    "Gradescope": [
        ["export/submission_11/hw.ipynb", "export/submission_11/scratch.ipynb"],
        ["export/submission_12/report.pdf"],
    ],
    "Blackboard": [
        [
            "HW_ada_attempt_2027-01-06-09-00-00_a.ipynb",
            "HW_ada_attempt_2027-01-05-10-00-00_a.ipynb",
        ],
        ["HW_bo_attempt_2027-01-05-11-00-00_my_powers.py", "HW_bo_attempt_2027-01-05-11-00-00.txt"],
    ],
    "a folder each": [
        ["ada/hw.ipynb", "ada/scratch.ipynb", "ada/data/best.csv"],
        ["bo/report.pdf"],
        ["cy/my_powers.py", "cy/notes.txt"],
    ],
    "sections": [["a/ada.ipynb"], ["a/bo.ipynb"], ["b/cy/hw.ipynb"], ["b/di/hw.ipynb"]],
    "prefixes": [
        ["ada.ipynb", "ada-my-powers.py", "ada_helpers.py", "ada_best.csv", "ada.pdf"],
        ["adam.ipynb"],
        ["bo.pdf"],
        ["cy.py"],
    ],
    "one name begins another": [["wei_hw3.ipynb", "wei_my_powers.py"], ["wei_zhang_hw3.ipynb"]],
    "a module alone": [["wei_my_powers.py"], ["wei_zhang.ipynb", "wei_zhang_my_powers.py"]],
    "anybody's module": [["ada.ipynb"], ["bo.ipynb"], ["my_powers.py"]],
    "not Gradescope's": [["submission_3/ada.ipynb"], ["submission_3/bo.ipynb"]],
    "downloads": [["hw.ipynb"], ["hw (1).ipynb"]],
    "downloads in a folder": [["ada.ipynb"], ["late/hw.ipynb"], ["late/hw (1).ipynb"]],
    "one name, as Canvas might give": [["ada/hw_3_1_final.ipynb"], ["bo/hw_3_1_final.ipynb"]],
    "Canvas, in two folders": [
        ["late/ada_LATE_101_9010_hw.ipynb", "first/ada_101_9001_hw.ipynb"],
        ["first/bo_102_9002_hw.ipynb"],
    ],
    "numbers that are not Canvas's": [
        *[["hw_3_2027_ada.ipynb"], ["hw_3_2027_bo.ipynb"]],
        *[["cy_2027_10_15.ipynb"], ["di_2027_11_02.ipynb"]],
    ],
    "one reader": [["hw.ipynb", "helpers.py", "Copy of my_powers.py", "data/best.csv", "hw.pdf"]],
}


@pytest.mark.parametrize("kind", CLASSES)
def test_a_row_is_a_student(collected, kind):
    found = collected([name for row in CLASSES[kind] for name in row])
    assert {each.name: {file.name for file in each.others} for each in found} == {
        main: set(others) for main, *others in CLASSES[kind]
    }


@pytest.mark.parametrize(
    ("name", "student", "file"),
    [
        ("o_neil2_LATE_12_34_1_2_a.py", Student("Canvas", "12", "o_neil2", True), "1_2_a.py"),
        ("LATE_anon_aB3x9_34_a.py", Student("Canvas", "anon_aB3x9", "", True), "a.py"),
        ("LATE_anon_12345_34_a.py", Student("Canvas", "anon_12345", "", True), "a.py"),
        ("anon_12345_text.html", Student("Canvas", "anon_12345"), "text.html"),
        ("zoë_12_34_a.zip/b/c.py", Student("Canvas", "12", "zoë"), "a.zip/b/c.py"),
        ("Zoë L_7_assignsubmission_file/a_1_2_b.py", Student("Moodle", "7", "Zoë L"), "a_1_2_b.py"),
    ],
)
def test_a_name_gives_the_student_and_the_file(name, student, file):
    assert identify(PurePath(name))[:2] == (student, PurePath(file))


def test_gradescopes_list_names_the_students(collected):
    people = "  - :name: Ada L\n    :sid: '007'\n  - :name: Bo B\n    :sid:\n"
    listed = f"submission_5:\n  :submitters:\n{people}  :created_at: 2027-01-05 10:00:00.0 Z\n"
    [found] = collected({"submission_metadata.yml": listed, "submission_5/hw.ipynb": WORK})
    assert found.student == Student("Gradescope", "007; ", "Ada L; Bo B")


def test_a_numbered_file_that_the_code_names_is_not_taken_for_a_copy(collected):
    work = notebook(DOUBLE, "open('part.csv'), open('part-1.csv'), open('../up.csv')")
    names = ["a_1_901_part.csv", "a_1_902_part-1.csv", "a_1_903_up.csv"]
    [found] = collected({"a_1_900_hw.ipynb": work} | dict.fromkeys(names, ""))
    placed = {str(name): file.name for name, file in layout(found).items()}
    assert [placed.pop(name) for name in ["part.csv", "part-1.csv", "up.csv"]] == names
    assert list(placed) == ["hw.ipynb"]


def test_a_students_environment_is_not_work(collected):
    found = collected({"a/hw.py": "1", "a/venv/bin/activate_this.py": "1", "a/.hw.py": "1"})
    assert [(each.name, each.others) for each in found] == [("a/hw.py", [])]


def test_files_of_one_name_are_told_apart(collected, tmp_path):
    found = collected(["a/hw.py", "b/hw.py"], given="in/*/hw.py")
    assert [each.name for each in found] == [f"{tmp_path.as_posix()}/in/{n}/hw.py" for n in "ab"]
