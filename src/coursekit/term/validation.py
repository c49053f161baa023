"""Checks all of `course.yml` at once."""

from coursekit.project import addresses, site_settings
from coursekit.project.course_file import SITE_KEYS
from coursekit.project.site import Site

FAULTY = ".course/faulty"  # the pre-render script's sign that course.yml has an error


def validate(site: Site) -> None:
    """Raise any error in `course.yml`, including those that only building the schedule finds."""
    site_settings.settings(site)
    addresses.data_mirror(site)
    if site.course.keys() - set(SITE_KEYS):
        from coursekit.term.schedule import Schedule  # slow to import

        Schedule(site)
