"""Quarto's pre-render script: writes the site-wide settings to one of its `metadata-files`.

Quarto reads its configuration again after this has run, so the file need not be there before.
"""

import json
import os
import sys
from pathlib import Path

from coursekit.project import copies, site_settings
from coursekit.project.site import Site
from coursekit.project.withdraw import withdraw
from coursekit.term.validation import FAULTY, validate
from coursekit.util import scripts
from coursekit.util.errors import CourseError
from coursekit.util.files import write

GENERATED = ".course/site.yml"


def prepare(site: Site) -> None:
    validate(site)
    (site.root / FAULTY).unlink(missing_ok=True)
    text = json.dumps(site_settings.settings(site), indent=1, ensure_ascii=False).encode()
    write(site.root / GENERATED, text)


def main() -> None:
    site = Site.holding(Path.cwd())
    if copies.is_copy():
        write(site.root / GENERATED, (copies.original(site.root) / GENERATED).read_bytes())
        return
    try:
        # Also done after the render, but a render that fails never gets that far.
        withdraw(site, site.root / os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
        prepare(site)
    except CourseError:
        # A preview renders one page at a time, and shows only the engine's errors in the browser.
        if len(os.environ.get("QUARTO_PROJECT_INPUT_FILES", "").splitlines()) != 1:
            raise
        (site.root / FAULTY).parent.mkdir(exist_ok=True)
        (site.root / FAULTY).touch()


if __name__ == "__main__":
    sys.exit(scripts.run(main))
