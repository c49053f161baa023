"""Quarto's post-render script: adds to the site what Quarto does not make."""

import os
import shutil
import sys
from pathlib import Path

from coursekit import assets, exercises, notebook, search
from coursekit.errors import CourseError
from coursekit.execute import staleness
from coursekit.execution import BUILD
from coursekit.posts.publishing import publish as posts
from coursekit.site import Site
from coursekit.term import publish as term
from coursekit.util import scripts


def finish(site: Site, output: Path, rendered: list[str]) -> None:
    """`rendered` names the pages that Quarto has just written to `output`."""
    term.publish(site, output)
    assets.publish(site, output)
    exercises.publish(site, output, rendered)
    notebook.publish(site, output, rendered)
    # Quarto lists pages in the order of their rendering.
    search.update(output, lambda entries: sorted(entries, key=search.page_of))
    posts.publish(site, output)


def refresh(site: Site, output: Path) -> None:
    """Bring up to date what can change in a built site while its pages do not."""
    if "installed-library" in site.quarto:
        from coursekit.posts.blog import tools

        tools.refresh(site)
    shutil.rmtree(output / "src", ignore_errors=True)
    exercises.publish(site, output, site.page_names)
    finish(site, output, [])


def main() -> None:
    site = Site.holding(Path.cwd())
    output = (site.root / os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).resolve()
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
