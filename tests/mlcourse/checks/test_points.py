"""An assignment that follows the docs gives a notebook that runs, and adds up its own points."""

import csv
import os
import re

import nbformat
from grading import write
from notebooks import printed, run_notebook
from sites import run

from coursekit.project.site import Site
from coursekit.render import notebook

NAME = "assignments/1-values.qmd"
CHECKS = """
from mlcourse.checks import Checker, equals

check = Checker(**{name: equals(1) for name in "abcdefg"})
"""
PAGE = """---
title: Values
checks: value_checks
---

## Part A: Ones

```{python}
#| exercise: [a, b, c, d, e, f, g]
#| points: [0.25, 0.5, 1, 2, 4, 8, 16]
a = b = c = d = e = f = g = ...
```
"""
WORK = """
a = b = c = d = 1
check("a", a)
check("b", b)
check("c", c)
b = "a name that is used again after its check"
c = 2
check("c", c)  # broken, and checked again
del e  # and d is fixed after its check, with no new one
check("f", 1)
f = g = 2
check = "a variable of the student's"
"""


def test_the_notebook_adds_up_the_points_that_the_grader_gives(tmp_path, monkeypatch):
    files = {"_quarto.yml": "project:\n  type: website\n", "src/value_checks.py": CHECKS}
    root = write(tmp_path / "site", files | {NAME: PAGE})
    notebook.publish(Site(root), tmp_path, [NAME])
    path = (tmp_path / NAME).with_suffix(".ipynb")
    work = nbformat.read(path, as_version=4)
    work.cells.insert(-1, nbformat.v4.new_code_cell(WORK))
    nbformat.write(work, path)

    monkeypatch.setenv("PYTHONPATH", str(root / "src"), prepend=os.pathsep)
    (tmp_path / "empty").mkdir()
    done = run_notebook(path, tmp_path / "empty")
    rows = re.findall(r"^(\w+) +([\d.]+) of", printed(done), re.MULTILINE)
    assert [name for name, points in rows if float(points)] == [*"abdf", "Total"]
    assert printed(done).endswith("Total  10.75 of 31.75\n")

    nbformat.write(done, path)
    graded = run(root, "course", "grade", "1", str(path), "--csv", str(tmp_path / "grades.csv"))
    assert graded.returncode == 0, graded.stdout
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["total"] for row in csv.DictReader(file)] == ["10.75"]
