"""Where a site lives on the web: its repository, its pages, its data and its links to Colab."""

import re
from urllib.parse import quote

from coursekit.project.conventions import MIRROR_VARIABLE
from coursekit.project.course_file import fault, one_text
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

GITHUB = "https://github.com/"
BRANCH = "gh-pages"  # where the workflow puts the built site: Colab opens only files in a branch
ADDRESS = re.compile(
    r"(?:(?:https?://|ssh://git@|git@)?(?:www\.)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?:/|:(?!\d+/)))?"
    r"(?P<path>[\w-]+(?:/\.?\w[\w.-]*?)+)(?:\.git)?/*",
    re.ASCII | re.IGNORECASE,
)
MIRROR = re.compile(
    r"(?:(?P<scheme>https?)://|(?=[\w-]+\.\w))(?P<rest>[\w.-]+(?::\d{1,5})?(?:/[^?#\\]*)?)",
    re.IGNORECASE,
)


def repository(site: Site) -> str | None:
    """The `repository` of `course.yml` as an https address, however it was typed."""
    typed = site.course.get("repository")
    if typed is None or not str(typed).strip():
        return None
    if found := ADDRESS.fullmatch(str(typed).strip()):
        host, path = (found["host"] or "github.com").lower(), found["path"]
        if host != "github.com" or path.count("/") == 1:
            return f"https://{host}/{path}"
    # The value is not repeated, since it may hold a password and a build's log may be public.
    raise CourseError(
        "course.yml: `repository` must be the address of a repository's front page, such as "
        f"{GITHUB}NAME/REPOSITORY, with no branch, file, port or password. Or leave it empty."
    )


def published(site: Site) -> str | None:
    """The address of the published site, ending in a slash."""
    if typed := str(site.quarto.get("website", {}).get("site-url") or "").strip():
        return f"{'' if '://' in typed else 'https://'}{typed.rstrip('/')}/"
    if path := _on_github(site):
        owner, name = path.split("/")
        host = f"{owner.lower()}.github.io"
        return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"
    return None


def data_mirror(site: Site) -> dict[str, str]:
    """The environment variable that passes `data-mirror` of `course.yml` on. Empty if unset."""
    if "data-mirror" not in site.course:
        return {}
    typed = one_text(site.course["data-mirror"], "data-mirror")
    if not (found := MIRROR.fullmatch(typed)):
        raise fault(
            typed,
            "`data-mirror` must be the web address of a folder, such as "
            "https://example.edu/ml/data. Every notebook shows it, so it can have no password, "
            "and no ? or #. docs/teaching.md says how to fill the folder.",
        )
    return {
        MIRROR_VARIABLE: f"{(found['scheme'] or 'https').lower()}://{found['rest'].rstrip('/')}"
    }


def colab(site: Site, notebook: str) -> str | None:
    """The address that opens one of the built site's notebooks in Colab."""
    if path := _on_github(site):
        return f"https://colab.research.google.com/github/{path}/blob/{BRANCH}/{quote(notebook)}"
    return None


def _on_github(site: Site) -> str | None:
    address = repository(site) or ""
    return address.removeprefix(GITHUB) if address.startswith(GITHUB) else None
