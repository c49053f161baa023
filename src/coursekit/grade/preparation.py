"""Sets up what every submission runs in, and proves it on the assignment's own code."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath

from platformdirs import user_cache_path

from coursekit.grade import code, process, sandbox
from coursekit.grade.assignment import Assignment
from coursekit.grade.experiments import without_experiments
from coursekit.grade.marking import NoSandboxError, Run
from coursekit.grade.reading import Source
from coursekit.grade.worker import Setting
from coursekit.project import addresses
from coursekit.project.conventions import CACHE_NAME, CACHE_VARIABLE, DATA_VARIABLE
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

NO_SANDBOX = """\
Nothing was run, because no sandbox works on this machine: {}
Without one, a submission can read and change your files, and use your network. To accept that,
as you might for your own work or in a throwaway virtual machine, add --no-sandbox."""


@contextmanager
def prepared(
    site: Site,
    assignment: Assignment,
    handed_in: list[Path],
    scratch: Path,
    limits: tuple[float, float],
    sandboxed: bool,
) -> Iterator[Setting]:
    # A copy of the library, so that nothing in the site's folder need be readable.
    library = scratch / "library"
    if (site.root / "src").is_dir():
        shutil.copytree(site.root / "src", library, ignore=shutil.ignore_patterns("coursekit"))
    data = _data_folders()
    private = [Path.home(), site.root, scratch, *handed_in]
    imports = _imports(assignment, library)
    environment = addresses.data_mirror(site) | dict(os.environ)

    def setting() -> Setting:
        needed = [library, *map(Path, data.values())]
        readable = sandbox.readable_paths(needed, private) if sandboxed else None
        return Setting(assignment.checks, assignment.answers, imports, readable, *limits)

    with process.prepared(library, imports, data):
        try:
            if _fault(assignment, setting()):
                # It may have data to download. This is the page's code, and no student's.
                free = replace(setting(), readable=None, environment=environment | data)
                if fault := _fault(assignment, free):
                    raise CourseError(
                        f"Nothing was graded, because the assignment's own code fails.\n{fault}"
                    )
                if fault := _fault(assignment, setting()):
                    raise NoSandboxError(f"the assignment's own code fails inside it.\n{fault}")
        except NoSandboxError as error:
            raise CourseError(NO_SANDBOX.format(error)) from None
        except (EOFError, OSError):  # the process that forks the others has died, and said why
            raise CourseError(f"Nothing was graded: {assignment.checks} did not load.") from None
        yield setting()


def _data_folders() -> dict[str, str]:
    """Where the library reads data, by the variable that tells it so."""
    defaults = {DATA_VARIABLE: None, CACHE_VARIABLE: user_cache_path(CACHE_NAME)}
    folders = {name: os.environ.get(name) or default for name, default in defaults.items()}
    return {name: str(Path(path).expanduser().resolve()) for name, path in folders.items() if path}


def _imports(assignment: Assignment, library: Path) -> list[str]:
    """The modules that the page and its checks import, which most submissions will need."""
    codes = [cell.code for cell in assignment.page.cells]
    checks = library.joinpath(*assignment.checks.split(".")).with_suffix(".py")
    if checks.is_file():
        codes.append(checks.read_text("utf-8"))
    names = [assignment.checks, *(name for each in codes for name in code.imports(each))]
    return [name for name in dict.fromkeys(names) if name.split(".")[0] not in assignment.modules]


def _fault(assignment: Assignment, setting: Setting) -> str | None:
    """Run the page with no limits, so that a fault of this machine is not a class's zero."""
    page = assignment.page
    sound = (c for c in page.cells if page.runs(c) and not page.option(c, "error", False))
    cells = without_experiments([Source(c.code, c.file, c.line) for c in sound], assignment)
    run = Run(cells, {}, PurePath("page.ipynb"), replace(setting, seconds=None)).finish()
    return next(iter([*run.errors, *run.stopped.values()]), None)
