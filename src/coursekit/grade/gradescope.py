"""`course gradescope`: an autograder zip, and the program that it runs on each submission.

See https://gradescope-autograders.readthedocs.io/en/latest/specs/.
"""

import json
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from coursekit.assets.library_wheel import Library
from coursekit.grade import batch, preparation, report, submissions
from coursekit.grade.assignment import PRIVATE_CHECKS, Assignment, find
from coursekit.grade.marking import NoSandboxError
from coursekit.grade.report import Result
from coursekit.project import installed
from coursekit.project.conventions import DATA_VARIABLE
from coursekit.project.rubric import number, total
from coursekit.project.selection import PRIVATE
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "${{AUTOGRADER:-/autograder}}"
apt-get update -qq
apt-get install -y -qq --no-install-recommends python3-pip libseccomp2
# The image's own Python is too old, so uv gets one.
python3 -m pip install --quiet --target tools uv
tools/bin/uv venv --python {python} environment
# Each submission has a new container, which would otherwise compile all that it imports.
tools/bin/uv pip install --python environment --no-cache --compile-bytecode \\
  --torch-backend cpu -r source/requirements.txt
# Fail now, and not on a student's work, if the assignment cannot run here.
bash source/run_autograder --self-test
"""
RUN = """\
#!/usr/bin/env bash
# Gradescope starts this in /autograder.
export PATH="$PWD/environment/bin:$PATH" PYTHONPATH="$PWD/source/tooling" {data}="$PWD/source/data"
exec python3 -m coursekit.grade.gradescope "$@"
"""
GIGABYTES = 2


def write(site: Site, name: str, out: Path | None) -> None:
    assignment = find(site, name)
    out = out or Path(f"autograder-{assignment.name}.zip")
    report.require_place(site, out, "--out", ".zip")
    data = preparation.data_used(site, assignment)
    texts = {
        "setup.sh": SETUP.format(python="{}.{}".format(*sys.version_info)),
        "run_autograder": RUN.format(data=DATA_VARIABLE),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(site, assignment)),
        "assignment.txt": assignment.name,
        "site/_quarto.yml": "",
        "data/": "",
    }
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file, text in texts.items():
            (entry := zipfile.ZipInfo(file)).external_attr = 0o755 << 16
            archive.writestr(entry, text)
        for file, content in installed.files_of(installed.PACKAGE).items():
            archive.writestr(f"tooling/{file}", content)
        for path in sorted(set(_site_files(site, assignment))):
            archive.write(path, f"site/{path.relative_to(site.root).as_posix()}")
        for file, path in data.items():
            archive.write(path, f"data/{file}")
    report.hide_from_git(out)
    size, points = out.stat().st_size / 1e6, number(total(assignment.automatic))
    print(f"Upload {out} ({size:.1f} MB) as the autograder of an assignment with {points} points.")


def _site_files(site: Site, assignment: Assignment) -> Iterator[Path]:
    """All that the grader reads, which includes no solution."""
    yield from site.root.glob("assignments/*.qmd")
    yield site.root / assignment.page.name
    yield from (site.root / block.file for block in assignment.page.blocks)
    yield from (site.root / PRIVATE / n for n in installed.files_of(site.root / PRIVATE_CHECKS))
    for name in installed.files_of(site.root / "src"):
        if not name.startswith(f"src/{installed.PACKAGE.name}/"):
            yield site.root / name


def _requirements(site: Site, assignment: Assignment) -> Iterator[str]:
    """What the library and the tooling need, at the versions that are installed here."""
    if not (library := Library.of(site)):
        return
    extras = ["site", *library.extras_for([cell.code for cell in assignment.page.cells])]
    optional = library.project.get("optional-dependencies", {})
    for needed in [*library.project["dependencies"], *(n for e in extras for n in optional[e])]:
        name = re.split(r"[^\w.-]", needed)[0]
        with suppress(PackageNotFoundError):  # it is needed on Linux alone
            needed = f"{name}=={version(name).partition('+')[0]}"
        yield needed


def results(site: Site, assignment: Assignment, handed_in: Path) -> dict[str, Any]:
    """Grade one submission. The container is a sandbox too, so ours is used only if it works."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        if not (submission := submissions.single(handed_in, assignment, Path(temporary))):
            return {"score": 0, "output": "Nothing was handed in."}
        result, limits = Result(submission), (assignment.time_limit, GIGABYTES)
        for sandboxed in (True, False):
            with suppress(NoSandboxError):
                given = site, assignment, [handed_in], Path(temporary), limits, sandboxed
                with preparation.prepared(*given) as setting:
                    batch.mark(result, setting)
                break
    tests = [
        {
            "name": f"{item.part}: {item.name}",
            "score": float(result.earned([item])),
            "max_score": float(item.points),
            "output": report.printable(result.marks[item.name].message if result.marks else ""),
        }
        for item in assignment.automatic
    ]
    # As a test, since `visibility` hides only tests, and a note may say that secret cases failed.
    if notes := [*result.notes, *result.errors[: report.MOST_ERRORS]]:
        tests.append({"name": "Notes", "output": report.printable("\n".join(notes))})
    return {
        "score": float(result.earned(assignment.automatic)),
        # Or students could find the secret cases by handing in again and again.
        "visibility": "after_published" if assignment.secret_checks else "visible",
        "tests": tests,
    }


def main() -> int:
    here = Path.cwd()
    site = Site(here / "source" / "site")
    try:
        assignment = find(site, (here / "source" / "assignment.txt").read_text("utf-8"))
        if "--self-test" in sys.argv:
            preparation.data_used(site, assignment)
            return 0
        found = results(site, assignment, here / "submission")
    except CourseError as error:  # with no results, Gradescope reports a fault and gives no zero
        print(error, file=sys.stderr)
        return 1
    (here / "results").mkdir(exist_ok=True)
    (here / "results" / "results.json").write_text(json.dumps(found, indent=1), "utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
