"""After a render: removes unpublished pages from the site, and writes the calendar."""

import os
from pathlib import Path

from coursekit.project.site import Site
from coursekit.project.withdraw import withdraw

CALENDAR = "calendar.ics"


def publish(site: Site, output: Path) -> None:
    # A preview fails if a file that it has just rendered is gone.
    rendered = os.environ.get("QUARTO_PROJECT_OUTPUT_FILES", "").splitlines()
    withdraw(site, output, {(site.root / name).resolve() for name in rendered})
    if "first-day" in site.course:
        from coursekit.term.ics import calendar
        from coursekit.term.schedule import Schedule

        (output / CALENDAR).write_bytes(calendar(Schedule(site)))
    elif not (site.root / CALENDAR).exists():
        (output / CALENDAR).unlink(missing_ok=True)
