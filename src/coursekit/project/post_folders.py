"""Tells the imported posts in `posts/` from the pages that Quarto renders there."""

import re
from pathlib import Path
from urllib.parse import unquote

from coursekit.project.site import Site

POSTS, DETAILS, BODY = "posts", "post.json", "body.html"
LIST = "post-list"  # the id of the div that makes a page the blog page
SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
IGNORED = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


def rendered_pages(site: Site) -> list[str]:
    """The posts that are on the render list, as on a student's own blog. These execute."""
    return [name for name in site.page_names if name.startswith(f"{POSTS}/")]


def rendered_entries(site: Site) -> set[str]:
    """The names in `posts/` that belong to those pages, such as a picture that one shows."""
    pages = rendered_pages(site)
    names = {name.split("/")[1] for name in pages}
    text = unquote("".join((site.root / name).read_text("utf-8", "replace") for name in pages))
    beside = {
        path.name
        for path in (site.root.glob(f"{POSTS}/*") if pages else [])
        if not (path / DETAILS).exists() and (path.name[0] == "_" or path.name in text)
    }
    return names | beside | {f"{name.removesuffix('.qmd')}_files" for name in names}


def watched(site: Site) -> set[str]:
    """The files and folders that the blog page's list is made from, for a preview to follow."""
    names = {POSTS}
    for path in site.root.glob(f"{POSTS}/*/"):
        name = f"{POSTS}/{path.name}"
        if (path / DETAILS).exists():
            names |= {f"{name}/{DETAILS}", f"{name}/{BODY}"}
        elif not name.endswith("_files"):  # which Quarto makes and removes as it renders
            names.add(name)
    return names


def candidates(site: Site) -> list[Path]:
    """The rest of `posts/`: imported posts, and anything that was put there by hand."""
    folder, skipped = site.root / POSTS, rendered_entries(site) | IGNORED
    paths = folder.iterdir() if folder.is_dir() else []
    return sorted(path for path in paths if path.name not in skipped)
