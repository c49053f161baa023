"""`course grade` on what a course site hands over."""

import pytest
from grading import CUBE, DATA, DOUBLE, RIGHT, SITE, SQUARE, grade, notebook, rows, write
from handins import zipped

from coursekit.grade.assignment import find
from coursekit.grade.submissions import collect
from coursekit.project.site import Site
from coursekit.util import limits

WORK = notebook(*RIGHT)


def found(folder, files):
    """Each row's name and fault, and the files that were left out."""
    write(folder / "in", files)
    (folder / "scratch").mkdir()
    assignment = find(Site(write(folder / "site", SITE)), "1")
    submissions, others = collect([folder / "in"], assignment, folder / "scratch")
    return {s.name: s.main.fault for s in submissions}, [path.name for path in others]


def test_a_zip_is_graded_as_its_folder_is(tmp_path):
    own = {"hw\\work.ipynb": notebook(DATA, "%run my_powers.py"), "hw\\my_powers.py": SQUARE + CUBE}
    files = {
        "Zoë_11_assignsubmission_file_/work.ipynb": WORK,
        "Zoë_11_assignsubmission_file_/work.pdf": b"%PDF",
        "Bo_12_assignsubmission_file_/work.ZIP": zipped(own),
        "Cy_13_assignsubmission_file_/work.py": DOUBLE,
        "Di_14_assignsubmission_file_/work.zip": zipped(own)[:-30],
        "__MACOSX/._work.ipynb": b"\0",
    }
    site = write(tmp_path / "site", SITE | {"class.zip": zipped(files)})
    write(site / "class", files)
    (temporary := tmp_path / "tmp").mkdir()
    said = grade(site, "class.zip", "--csv", "zip.csv", TMPDIR=str(temporary)).stdout
    grade(site, "class", "--csv", "folder.csv")
    table = rows(site / "zip.csv")
    for name, row in rows(site / "folder.csv").items():
        same = {column: cell.partition(" at=")[0] for column, cell in table.pop(name).items()}
        same["feedback file"] = same["feedback file"].replace("zip", "folder", 1)
        assert same == row | {"answers": row["answers"].partition(" at=")[0]}
    assert not table
    table = rows(site / "zip.csv")
    assert {name: row["total"] for name, row in table.items()} == {
        "Bo_12_assignsubmission_file_/work.ZIP/hw/work.ipynb": "6",
        "Cy_13_assignsubmission_file_/work.py": "1",
        "Di_14_assignsubmission_file_/work.zip": "0",
        "Zoë_11_assignsubmission_file_/work.ipynb": "15",
    }
    assert "work.zip: the zip is damaged or incomplete" in said
    assert not list(temporary.rglob("work.*"))


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"a/w.py": "", "a\\w.py": ""}, "a/w.py is in it twice"),
        ({"w.py": "#" * 2000}, "the zip's unpacked size is too large"),
    ],
)
def test_a_zip_that_cannot_be_used_gets_a_row_that_says_why(tmp_path, monkeypatch, files, fault):
    monkeypatch.setattr(limits, "UNPACKED", 1000)
    table, _ = found(tmp_path, {"ada.zip": zipped(files), "bo.zip": zipped({"w.py": DOUBLE})})
    assert table.pop("ada.zip").startswith(f"ada.zip: {fault}")
    assert table == {"bo.zip/w.py": ""}


def test_nothing_is_unpacked_outside_the_scratch_folder(tmp_path):
    table, _ = found(tmp_path, {"ada.zip": zipped({"../../w.py": DOUBLE})})
    assert table == {"ada.zip": "ada.zip: ../../w.py is in it twice, or points outside it."}
    assert not list(tmp_path.rglob("w.py"))


def test_a_student_with_no_code_gets_a_row_that_says_so(tmp_path):
    names = ["bo_LATE_102_9003_w.pdf", "cy_103_link.html", "anon_x7Bq2_text.html"]
    site = write(tmp_path, SITE | {"class.zip": zipped(dict.fromkeys(names, "words"))})
    grade(site, "class.zip", "--csv", "grades.csv")
    assert {name: row["notes"] for name, row in rows(site / "grades.csv").items()} == {
        name: f"{name} came with no .ipynb, .qmd, .py file." for name in names
    }


def test_two_students_zips_in_a_folder_may_hold_files_of_one_name(tmp_path):
    names = ["a/ada.zip", "a/bo.zip", "b/cy.zip"]
    faults, _ = found(tmp_path, dict.fromkeys(names, zipped({"hw.ipynb": WORK})))
    assert list(faults) == [f"{name}/hw.ipynb" for name in names]
