"""Quarto's post-render script: each site's `_quarto.yml` names this module."""

import os
import sys
from pathlib import Path

from coursekit.build.post_render import finish
from coursekit.execute import staleness
from coursekit.execute.page_queue import BUILD
from coursekit.project import copies
from coursekit.project.site import CHAPTERS, Site
from coursekit.util import scripts
from coursekit.util.errors import CourseError


def main() -> None:
    site = Site.holding(Path.cwd())
    output = (site.root / os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).resolve()
    if output == site.root / CHAPTERS or copies.is_copy():  # no website, or only part of one
        return
    written = {
        (site.root / f).resolve() for f in os.environ["QUARTO_PROJECT_OUTPUT_FILES"].split("\n")
    }
    rendered = [n for n in site.page_names if (output / n).with_suffix(".html") in written]
    # A later page may have written what an earlier one read.
    is_last_chance = os.environ.get("QUARTO_PROJECT_RENDER_ALL") and BUILD not in os.environ
    late = staleness.changed_since_execution(site, rendered) if is_last_chance else {}
    finish(site, output, rendered)
    if late:
        raise CourseError(
            "".join(f"{name}: {reason} after it was rendered\n" for name, reason in late.items())
            + "Render the site again, or use `course build`, which does so by itself."
        )


if __name__ == "__main__":
    sys.exit(scripts.run(main))
