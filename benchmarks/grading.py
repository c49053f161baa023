"""Times `course grade` on 9, 90 and 900 students, and `course gradebook` on 90 and 900.

    ./course run python -m benchmarks.grading

The students hand in whole notebooks of assignment 3 through Canvas, in groups of three. Of each
nine, six are right, one has a wrong gradient, one a syntax error, and one is the starter. A last
class has only the hand-ins that cost a grader most.
"""

import json
import re
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from coursekit.grade import sheets, table
from coursekit.grade.sheets import Row
from coursekit.project import rubric
from coursekit.project.page import check_names, module_name, read_page
from coursekit.render.exercises import check_lines

ROOT = Path(__file__).parent.parent
NAME = "3-logistic-regression"
PAGE = read_page(ROOT, f"assignments/{NAME}.qmd")
SOLUTION = read_page(ROOT, f"assignments/solutions/{NAME}.qmd")
QUESTIONS = [item for item in rubric.items(PAGE) if not item.automatic]
ANSWER = r"The loss is convex, since its Hessian $X^\top D X$ has no negative eigenvalue. " * 8


def solved(name: str) -> str:
    """The solution's cell that defines an answer, less its checks."""
    defines = re.compile(rf"^(def |class )?{name}\b", re.MULTILINE)
    code = next(cell.code for cell in SOLUTION.cells if defines.search(cell.code))
    return re.sub(r"(?m)^check\(.*", "", code)


def cells(
    function: str = "", body: str = "", starter: bool = False, edited: bool = False
) -> list[str]:
    """The code that students download, filled in, with `body` in place of one function's."""
    codes = []
    for cell in PAGE.cells:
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
    return [*codes, rubric.points_cell(PAGE)]


def notebook(codes: list[str], student: int) -> str:
    first = student // 3 * 3
    prose = [f"**Names:** Student {first}, Student {first + 1}, Student {first + 2}"]
    prose += [f"**{q.name}** · {float(q.points):g} points\n\n{ANSWER}" for q in QUESTIONS]
    written = [{"cell_type": "markdown", "source": text} for text in prose]
    return json.dumps({"cells": [*written, *({"cell_type": "code", "source": c} for c in codes)]})


def usual() -> list[list[str]]:
    wrong = cells("gradient", "return inputs[0] * 0 + 0.1")
    return [*[cells()] * 6, wrong, cells("loss", "return ("), cells(starter=True)]


def costly() -> list[list[str]]:
    return [
        cells(edited=True),  # so that every experiment is run
        cells("averaged_perceptron", "while True: pass"),
        cells("numerical_gradient", "while True: print('more')"),
        cells("loss", "return [b'x' * 10**8 for _ in range(1000)]"),
    ]


def timed(*arguments: str | Path) -> str:
    started, cpu = time.perf_counter(), dict[int, float]()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as said:
        command = psutil.Popen(["course", *arguments], cwd=ROOT, stdout=said, stderr=said)
        while command.poll() is None:  # a process's times include those of its finished children
            with suppress(psutil.Error):
                cpu |= {p.pid: sum(p.cpu_times()[:4]) for p in [command, *command.children()]}
            time.sleep(0.05)
        if command.returncode:
            said.seek(0)
            raise subprocess.SubprocessError(said.read())
    return f"{time.perf_counter() - started:.1f} s, and {sum(cpu.values()):.1f} s of CPU time"


def grade(folder: Path, kind: str, works: list[list[str]]) -> list[Row]:
    (handed_in := folder / f"{kind}-{len(works)}").mkdir()
    for n, codes in enumerate(works):
        (handed_in / f"student_{1000 + n}_{9000 + n}_hw.ipynb").write_text(notebook(codes, n))
    took = timed("grade", NAME, handed_in, "--csv", marks := handed_in.with_suffix(".csv"))
    rows = table.read(marks) or []
    totals = (f"{n} × {total}" for total, n in Counter(r["total"] for r in rows).most_common())
    print(f"grade, {len(works)} {kind}: {took}. Totals: {', '.join(totals)}")
    return rows


def gradebook(folder: Path, graded: list[Row], size: int) -> None:
    """On the graded rows, repeated under new IDs. One of each group has the marks."""
    rows, roster = [], ["Student,ID,Section,Work (1)"]
    roster.append(f"Points Possible,,,{float(rubric.total(rubric.items(PAGE)))}")
    for n, row in enumerate(islice(cycle(graded), size)):
        who = {"file": f"student_{1000 + n}_{9000 + n}_hw.ipynb", "ID": str(1000 + n)}
        marks = {question.name: "" if n % 3 else "0.25" for question in QUESTIONS}
        rows.append(Row(row | who | marks | {"group": f"Group {n // 3}"}))
        roster.append(f"Student {n},{1000 + n},A,")
    files = folder / "marked.csv", folder / "export.csv"
    files[0].write_bytes(sheets.written(rows, list(rows[0])).encode())
    files[1].write_text("\n".join(roster))
    took = timed("gradebook", *files, "--column", "Work", "--out", folder / "upload.csv")
    print(f"gradebook, {size}: {took}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        graded = grade(folder, "usual", usual())
        for times in (10, 100):
            grade(folder, "usual", usual() * times)
        grade(folder, "costly", costly())
        for size in (90, 900):
            gradebook(folder, graded, size)


if __name__ == "__main__":
    main()
