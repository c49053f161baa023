"""An instructor's secret material, and the Gradescope autograder that carries it."""

import json
import os
import subprocess
import zipfile

import pytest
from grading import DATA, PAGE, RIGHT, SITE, grade, notebook, rows, write
from sites import run

from coursekit.grade.assignment import find
from coursekit.project.site import Site

SECRET = """
class Check:
    judges = {"double": lambda f: f(1234) == 2468}

    def __call__(self, name, answer):
        return self.judges[name](answer)

check = Check()
"""
LOADS = "data = [*map(int, open(os.environ['MLCOURSE_DATA'] + '/sums/n.txt').read())]"
FITTED = "def double(x):\n    assert x == 3, x\n    return 6"
WITH_SECRET = SITE | {"private/checks/tiny_checks.py": SECRET}


def test_secret_cases_count_and_stay_secret(tmp_path):
    fitted = notebook(*RIGHT, FITTED, 'check("double", double)', shown="✓ double is right.")
    site = write(tmp_path, WITH_SECRET | {"in/a.ipynb": notebook(*RIGHT), "in/b.ipynb": fitted})
    grade(site, "in", "--csv", "grades.csv")
    found = [(row["total"], row["notes"]) for row in rows(site / "grades.csv").values()]
    assert found == [("15", ""), ("14", "Fails only the secret cases: double.")]
    feedback = (site / "grades-feedback/b.ipynb.txt").read_text("utf-8")
    assert "further cases" in feedback and "1234" not in feedback
    write(site, {"private/checks/tiny_checks.py": SECRET.replace('"double"', '"dubble"')})
    assert "has a check for dubble" in grade(site, "in").stdout


def test_an_assignment_and_its_checks_may_be_private(tmp_path):
    files = {"_quarto.yml": "", "private/assignments/1-exam.qmd": PAGE, "a.py": "\n".join(RIGHT)}
    site = write(tmp_path, files | {"private/checks/tiny_checks.py": SITE["src/tiny_checks.py"]})
    assert "Points from the checks: 15 of 15" in grade(site, "a.py").stdout


def test_a_private_solution_that_cannot_be_read_is_named(tmp_path, capsys):
    write(tmp_path, SITE | {"private/1-small-sums.qmd": "{{< include ../_data.qmd >}}"})
    assert find(Site(tmp_path), "1").solution == []
    assert "private/1-small-sums.qmd:1" in capsys.readouterr().out


@pytest.fixture(scope="module")
def autograder(tmp_path_factory):
    """The zip, laid out as Gradescope's specification says."""
    folder = tmp_path_factory.mktemp("gradescope")
    files = {"assignments/1-small-sums.qmd": PAGE.replace("data = [1, 2, 3, 4]", LOADS)}
    files |= {"assignments/solutions/1-small-sums.qmd": "", "private/1-small-sums.qmd": ""}
    files |= {"private/checks/cases/n.txt": "1234"}
    site = write(folder / "site", WITH_SECRET | files)
    data = write(folder / "data", {"sums/n.txt": "1234", "unused/n.txt": ""})
    done = run(site, "course", "gradescope", "1", MLCOURSE_DATA=str(data))
    assert "with 15 points" in done.stdout
    zipfile.ZipFile(site / "autograder-1-small-sums.zip").extractall(folder / "autograder/source")
    data.rename(folder / "gone"), site.rename(folder / "also gone")
    return folder / "autograder"


def test_the_zip_has_the_data_that_is_needed_and_no_solution(autograder):
    source = autograder / "source"
    assert [path.name for path in (source / "data").iterdir()] == ["sums"]
    assert list(source.rglob("1-small-sums.qmd")) == [source / "site/assignments/1-small-sums.qmd"]
    assert (source / "site/private/checks/cases/n.txt").is_file()
    assert subprocess.run(["bash", "-n", source / "setup.sh"]).returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="runs a shell script")
def test_the_autograder_scores_a_submission(autograder):
    work = notebook(DATA.replace("data = [1, 2, 3, 4]", LOADS), FITTED, *RIGHT[2:])
    write(autograder / "submission", {"hw.ipynb": work, "scratch.ipynb": notebook("1")})
    script = autograder / "run_autograder"
    script.write_bytes((autograder / "source/run_autograder").read_bytes())
    script.chmod(0o755)
    subprocess.run([script, "--self-test"], cwd=autograder, check=True)
    subprocess.run([script], cwd=autograder, check=True)
    results = json.loads((autograder / "results/results.json").read_bytes())
    assert (results["score"], results["visibility"]) == (14, "after_published")
    *tests, notes = results.pop("tests")
    assert "secret cases" in notes["output"] and "secret" not in str(results)
    scores = [(test["score"], test["max_score"]) for test in tests]
    assert scores == [(0, 1), (2, 2), (4, 4), (8, 8)]
