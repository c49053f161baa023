"""Brings a built site's posts, blog page, feed and search index into line with `posts/`.

It can run at any time and any number of times, and does little when nothing has changed.
"""

import json
import shutil
import sys
from contextlib import suppress
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from coursekit import addresses, assets, preview, search
from coursekit.errors import CourseError
from coursekit.files import write
from coursekit.fingerprint import digest
from coursekit.posts import frame, own
from coursekit.posts.feed import feed
from coursekit.posts.folders import LIST, POSTS, candidates, own_entries
from coursekit.posts.listing import listing
from coursekit.posts.sanitize import Element, parse
from coursekit.posts.summary import Summary
from coursekit.site import Site
from coursekit.util.terminal import printable

BLOG_PAGES = ("blog.html", "index.html")


def publish(site: Site, output: Path) -> None:
    with site.lock("posts"):
        for name in BLOG_PAGES:
            data = (output / name).read_bytes() if (output / name).is_file() else b""
            if f'id="{LIST}"'.encode() in data:
                return _publish(site, output, name, frame.document(data))


def _publish(site: Site, output: Path, blog: str, page: Element) -> None:
    if output.resolve() == site.root.resolve():
        raise CourseError(
            f"_quarto.yml: the built posts would replace what is in {POSTS}/. "
            "Make `output-dir` a folder inside the site, such as _site."
        )
    title = str(page.xpath("normalize-space(//*[@class='navbar-title'])")) or "Blog"
    feed_name = blog.replace(".html", ".xml")
    if not page.xpath("//link[@type='application/atom+xml']"):
        link = {"rel": "alternate", "type": "application/atom+xml", "href": feed_name}
        style = {"rel": "stylesheet", "href": "assets/course/posts.css"}
        page.head.extend(page.makeelement("link", attributes) for attributes in (link, style))
    holder = page.get_element_by_id(LIST)
    holder.text, holder[:] = None, []

    # A course's footer states the course's licence, which does not cover a student's work.
    shell = frame.frame_of(page, keep_footer="installed-library" in site.quarto)
    imported = _pages(site, output, shell, blog, title)
    written = own.summaries(site, output)
    posts = sorted([*imported, *written], key=lambda post: post.href)
    posts.sort(key=lambda post: post.date, reverse=True)
    holder.extend(parse(listing(posts, blog, feed_name)))
    write(output / blog, frame.serialized(page).encode())
    write(output / feed_name, feed(posts, title, addresses.published(site) or "", blog, feed_name))
    search.update(output, lambda entries: _indexed(site, entries, imported))
    _link_categories(output / "listings.json", written, blog)


def _pages(site: Site, output: Path, shell: str, blog: str, title: str) -> list[Summary]:
    """Write the pages that are out of date, and delete those whose posts are gone or unsafe."""
    kind = "previewed" if output == site.root / preview.FOLDER else "published"
    record = site.root / ".course" / "posts" / f"{kind}.json"
    known: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        known = json.loads(record.read_bytes())
    common = digest(f"{shell}{title}{_stamp(Path(__file__).parent)}".encode())
    now: dict[str, Any] = {}
    for folder in candidates(site):
        target, source = output / POSTS / folder.name, common + _stamp(folder)
        entry = known.get(folder.name)
        if not entry or entry["stamps"] != [source, _stamp(target, built=True)]:
            from coursekit.posts.page import render  # slow to import

            try:
                summary, files = render(folder, shell, blog, title)
            except CourseError as error:
                print(printable(f"Left out {POSTS}/{folder.name}: {error}"), file=sys.stderr)
                continue
            for name, data in files.items():
                write(target / name, data)
            _keep_only(target, set(files))
            entry = {"stamps": [source, _stamp(target, built=True)], "summary": asdict(summary)}
            entry["charts"] = b" data-chart=" in files["index.html"]
        now[folder.name] = entry
    own_names = own_entries(site)
    _keep_only(output / POSTS, {*now, *own_names, *(n.replace(".qmd", ".html") for n in own_names)})
    if any(entry["charts"] for entry in now.values()):
        plotly = assets.node_modules(site) / "plotly.js-dist-min"
        assets.copy(plotly, ["plotly.min.js"], output / "assets" / "plotly")
    write(record, json.dumps(now).encode())
    return [Summary(**entry["summary"]) for entry in now.values()]


def _stamp(folder: Path, built: bool = False) -> str:
    """Changes with any file in a folder. Nobody can set a ctime, but a built site may be copied."""
    files = sorted(folder.iterdir()) if folder.is_dir() and not folder.is_symlink() else []
    stats = [(path.name, path.lstat()) for path in files if path.name != "__pycache__"]
    marks = [(name, s.st_size, s.st_mtime_ns, built or s.st_ctime_ns) for name, s in stats]
    return digest(ascii(marks).encode())


def _indexed(site: Site, old: list[search.Entry], posts: list[Summary]) -> list[search.Entry]:
    """Quarto's search box takes a title as text, and a text as HTML."""
    entries, own_names = [], {name.removesuffix(".qmd") for name in own_entries(site)}
    for entry in old:
        top, _, rest = search.page_of(entry).partition("/")
        if top != POSTS or rest.split("/")[0].removesuffix(".html") in own_names:
            entries.append(entry)
    for post in posts:
        text = " ".join([*post.authors, *post.categories, post.description, post.text])
        entry = {"title": post.title, "section": "", "text": escape(text, False)}
        entries.append({"objectID": post.href, "href": post.href} | entry)
    return entries


def _link_categories(path: Path, written: list[Summary], blog: str) -> None:
    """From a page with categories, Quarto's script looks here for the page that lists it."""
    ours = {"listing": f"/{blog}", "items": [f"/{unquote(post.href)}" for post in written]}
    listed = json.loads(path.read_bytes()) if path.is_file() else []
    others = [entry for entry in listed if entry["listing"] != ours["listing"]]
    write(path, json.dumps([*others, ours]).encode())


def _keep_only(folder: Path, names: set[str]) -> None:
    for path in list(folder.iterdir()) if folder.is_dir() else []:
        if path.name in names:
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
