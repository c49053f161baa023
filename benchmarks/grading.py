"""Times `course grade` on sixty submissions of assignment 3.

    ./course run python benchmarks/grading.py

They are whole notebooks, experiments included: 40 are right, of which 10 have edited every
experiment, so that all of them run. Ten have a wrong gradient, 4 are the starter, and the other 6
have the faults that cost a grader most.
"""

import csv
import json
import re
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from coursekit.project.page import check_names, module_name, read_page
from coursekit.project.rubric import points_cell
from coursekit.render.exercises import check_lines

ROOT = Path(__file__).parent.parent
NAME = "3-logistic-regression"
SOLUTION = read_page(ROOT, f"assignments/solutions/{NAME}.qmd")


def solved(name: str) -> str:
    """The solution's cell that defines an answer, less its checks."""
    defines = re.compile(rf"^(def |class )?{name}\b", re.MULTILINE)
    code = next(cell.code for cell in SOLUTION.cells if defines.search(cell.code))
    return re.sub(r"(?m)^check\(.*", "", code)


def notebook(
    function: str = "", body: str = "", starter: bool = False, edited: bool = False
) -> str:
    """The notebook that students download, filled in, with `body` in place of one function's."""
    page, codes = read_page(ROOT, f"assignments/{NAME}.qmd"), []
    for cell in page.cells:
        code = cell.code
        if not starter:
            code = "\n".join([code, *dict.fromkeys(map(solved, check_names(cell)))])
        if f"def {function}(" in code:
            code += f"\n\ndef {function}(*inputs):\n    {body}"
        if edited and cell.options.get("experiment"):
            code += "\nprint('done')"
        module = module_name(cell)
        codes += [f"%%writefile {module}.py\n{code}", f"%run {module}.py"] if module else [code]
        codes.append("\n".join(check_lines(cell)))
    codes.append(points_cell(page))
    return json.dumps({"cells": [{"cell_type": "code", "source": code} for code in codes]})


def submissions() -> list[str]:
    return [
        *[notebook()] * 30,
        *[notebook(edited=True)] * 10,
        *[notebook("gradient", "return inputs[0] * 0 + 0.1")] * 10,
        *[notebook(starter=True)] * 4,
        notebook("averaged_perceptron", "while True: pass"),
        notebook("numerical_gradient", "while True: print('more')"),
        notebook("gradient", "while True: pass"),
        notebook("loss", "return [b'x' * 10**8 for _ in range(1000)]"),
        notebook("loss", "return ("),
        notebook()[:500],
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, grades = Path(scratch, "submissions"), Path(scratch, "grades.csv")
        folder.mkdir()
        for number, text in enumerate(submissions()):
            (folder / f"{number}.ipynb").write_text(text, "utf-8")
        started, cpu = time.perf_counter(), {}
        grader = psutil.Popen(["course", "grade", NAME, folder, "--csv", grades], cwd=ROOT)
        while grader.poll() is None:  # a process's times include those of its finished children
            with suppress(psutil.Error):
                cpu |= {p.pid: sum(p.cpu_times()[:4]) for p in [grader, *grader.children()]}
            time.sleep(0.2)
        wall = time.perf_counter() - started
        if grader.returncode:
            raise subprocess.CalledProcessError(grader.returncode, "course grade")
        with grades.open(encoding="utf-8-sig") as file:
            totals = Counter(row["total"] for row in csv.DictReader(file))
    print(f"{totals.total()} submissions: {wall:.0f} s, and {sum(cpu.values()):.0f} s of CPU time")
    print("Totals:", ", ".join(f"{count} × {total}" for total, count in totals.most_common()))


if __name__ == "__main__":
    main()
