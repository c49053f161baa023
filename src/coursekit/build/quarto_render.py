"""Has Quarto render the whole site, or some pages of it, into a given folder."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coursekit.execute.page_queue import BUILD
from coursekit.project.copies import ORIGINAL
from coursekit.project.page import RENDERED
from coursekit.project.site import Site
from coursekit.util import scripts
from coursekit.util.errors import CourseError
from coursekit.util.programs import end, program

NEARLY_FULL = 100_000_000  # bytes
QUIET = ("--log-level", "warning")
# Starting Quarto for one page takes about as long as this many pages of a whole render.
START_COST_IN_PAGES = 3


class Render:
    """A `quarto render` that runs in the background, in the site or in a `copy` of it."""

    def __init__(self, site: Site, output: Path, *arguments: str, copy: Path | None = None) -> None:
        self.root = copy or site.root
        folder = output.relative_to(self.root).as_posix()
        self.process = subprocess.Popen(
            [program("quarto"), "render", *arguments, "--output-dir", folder],
            cwd=self.root,
            env=os.environ | {BUILD: str(os.getpid()), ORIGINAL: str(site.root) if copy else ""},
        )

    def wait(self) -> None:
        if self.process.wait():
            message = "Quarto could not render the site. Its message is above."
            # Quarto's own message for a full disk can be as vague as "disk I/O error".
            if (free := shutil.disk_usage(self.root).free) < NEARLY_FULL:
                message += f"\nThe disk has only {free / 1e6:.0f} MB free. {scripts.FULL}"
            raise CourseError(message)

    def stop(self) -> None:
        end(self.process)


@contextmanager
def running(
    site: Site, output: Path, *arguments: str, copy: Path | None = None
) -> Iterator[Render]:
    render = Render(site, output, *arguments, copy=copy)
    try:
        yield render
    finally:
        render.stop()
        if render.process.returncode:
            tidy_sources(site)


def render_again(site: Site, output: Path, names: list[str]) -> None:
    """Replace these pages in a built site."""
    for done, name in enumerate(names, 1):
        print(f"Rendering {name} ({done} of {len(names)})", file=sys.stderr, flush=True)
        _remove_page(output, name)
        with running(site, output, name, *QUIET) as render:
            render.wait()


def tidy_sources(site: Site) -> None:
    """Remove the files that an unfinished render has left beside the sources."""
    for name in site.page_names:
        _remove_rendered(site.root / name)
    shutil.rmtree(site.root / "site_libs", ignore_errors=True)


def _remove_page(output: Path, name: str) -> None:
    """Remove a page's old figures, which Quarto would leave in place."""
    _remove_rendered(output / name)
    (output / name).with_suffix(".ipynb").unlink(missing_ok=True)


def _remove_rendered(page: Path) -> None:
    for ending in RENDERED:
        page.with_name(page.stem + ending).unlink(missing_ok=True)
    shutil.rmtree(page.with_name(f"{page.stem}_files"), ignore_errors=True)
