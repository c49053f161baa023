"""The order in which a student reads the course, which the sidebar and its links follow."""

import posixpath

from coursekit.project.relations import warmups, when
from coursekit.project.selection import REVIEWS
from coursekit.project.site import Site, once_per_site


@once_per_site
def parts(site: Site) -> dict[str, list[str]]:
    """Under each part's title: its lectures, each with its work around it, and then its reviews."""
    work = _work(site)
    found: dict[str, list[str]] = {}
    for title, lectures in site.selection.parts.items():
        names = found[title] = []
        for lecture in lectures:
            before = [name for name in work[lecture] if when(site, name) == "Before"]
            names += [*before, lecture, *(name for name in work[lecture] if name not in before)]
        names += reviews(site, lectures)
    return found


def reviews(site: Site, lectures: list[str]) -> list[str]:
    """The revision pages and then the exams whose last lecture is one of these."""
    selection = site.selection
    order = [name for part in selection.parts.values() for name in part]
    names = [n for folder in REVIEWS for n in site.page_names if posixpath.dirname(n) == folder]
    covered = {name: selection.covered_by(name) or order for name in names}
    return [n for n in names if max(covered[n], key=order.index, default=None) in lectures]


def _work(site: Site) -> dict[str, list[str]]:
    """Each lecture's warmups and assignments.

    Work that names several lectures goes before the first of them, or after the last.
    """
    selection = site.selection
    order = [name for part in selection.parts.values() for name in part]
    found: dict[str, list[str]] = {lecture: [] for lecture in order}
    tasks = [name for names in warmups(site).values() for name in names] + selection.assignments
    for name in dict.fromkeys(tasks):
        if lectures := sorted(selection.lectures_of(name), key=order.index):
            found[lectures[0 if when(site, name) == "Before" else -1]].append(name)
    return found
