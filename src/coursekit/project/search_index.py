"""Keeps a built site's `pagefind/` folder in step with its pages. `browser/find.js` reads it.

Pagefind (https://pagefind.app) cannot update an index. So each kind of page has an index of its
own, and only one whose text has changed is made again.
"""

import gzip
import json
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from coursekit.project import search_text
from coursekit.project.page import html_of
from coursekit.project.search_text import Contents, Section
from coursekit.project.selection import PRIVATE
from coursekit.project.site import PREVIEW, Site
from coursekit.util.digests import digest
from coursekit.util.errors import CourseError
from coursekit.util.files import keep_only, walk, write

FOLDER, SUMMARY = "pagefind", "site.json"
KINDS = ("lessons", "exercises", "reference", "solutions", "posts")  # in the order of their results
EXERCISES = ("warmups/", "assignments/", "exams/", "revision/")
NOT_PAGES = {"assets", "site_libs", FOLDER}
UNUSED = ("*-ui.*", "pagefind-highlight.js", "pagefind-worker.js")
MOST_FRAGMENTS = (
    64  # files of text in an index. Each build copies them, and each result fetches one.
)


def update(site: Site, output: Path) -> None:
    """It can run at any time, and does little when nothing has changed."""
    (output / "search.json").unlink(missing_ok=True)  # Quarto's own, if its search is left on
    if not _has_search(site):
        shutil.rmtree(output / FOLDER, ignore_errors=True)
        return
    with site.lock("search"):
        pages, folder = _pages(site, output), output / FOLDER
        records: dict[str, list[str]] = {kind: [] for kind in KINDS}
        for name, page in pages.items():
            for section in page["sections"]:
                records[_kind(name, section)].append(_record(name, section))
        language = str(site.quarto.get("lang", "en")).split("-")[0]
        indexes = {
            f"{kind}-{digest(json.dumps([language, texts]).encode())}": texts
            for kind, texts in records.items()
            if texts
        }
        for index, texts in indexes.items():
            if not (folder / index).is_dir():
                _run_pagefind(texts, language, folder / index)
        summary = {
            "indexes": list(indexes),
            "titles": {name: page["title"] for name, page in pages.items()},
            "terms": [term | {"page": name} for name in pages for term in pages[name]["terms"]],
        }
        write(folder / SUMMARY, json.dumps(summary, ensure_ascii=False).encode())
        keep_only(folder, {*indexes, SUMMARY})


def fragment_text(data: bytes) -> bytes:
    """The JSON in a `.pf_fragment` file, which is where an index keeps the text of pages."""
    return gzip.decompress(data).removeprefix(b"pagefind_dcd")


def _has_search(site: Site) -> bool:
    """Whether Quarto gives the pages a place for the search button."""
    website = site.quarto.get("website", {})
    bars = [bar for key in ("navbar", "sidebar") if isinstance(bar := website.get(key), dict)]
    return website.get("search") is not False or any(bar.get("search") for bar in bars)


def _pages(site: Site, output: Path) -> dict[str, Contents]:
    """The contents of each page. Only a page that has changed since the last time is read."""
    kind = "previewed" if output == site.root / PREVIEW else "published"
    cache = site.root / ".course" / "search" / f"{kind}.json"
    known: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        known = json.loads(cache.read_bytes())
    reader = digest(Path(search_text.__file__).read_bytes())
    sources = {html_of(name): name for name in site.page_names}
    now: dict[str, Any] = {}
    for path in walk(output, lambda folder: folder.name in NOT_PAGES or folder.name[0] == "."):
        name = path.relative_to(output).as_posix()
        if not name.endswith(".html") or name.endswith(".slides.html") or name.startswith(PRIVATE):
            continue
        if name in sources or not site.selection.is_withheld(f"{name[:-5]}.qmd"):
            source = sources.get(name)
            if source and (site.setting(source, "search") is False or site.is_draft(source)):
                continue
            stamp = [reader, _stamp(site, path, source)]
            is_known = known.get(name, [None])[0] == stamp
            now[name] = known[name] if is_known else [stamp, _read(site, path, source)]
    write(cache, json.dumps(now).encode())
    return {name: contents for name, (_, contents) in now.items() if contents}


def _stamp(site: Site, path: Path, source: str | None) -> object:
    """A value that changes whenever what `_read` finds could have."""
    if (stat := path.stat()).st_size or not source:
        return [stat.st_size, stat.st_mtime_ns]
    text = (site.root / source).read_bytes()
    return time.time_ns() if re.search(rb"\{\{<\s*include", text) else digest(text)


def _read(site: Site, path: Path, source: str | None) -> Contents | None:
    with suppress(CourseError):  # rendering the page says what is wrong with it
        if html := path.read_bytes().strip():
            return search_text.of_html(html)
        if source:  # the file is a preview's stand-in
            return search_text.of_source(site.page(source))
    return None


def _kind(name: str, section: Section) -> str:
    if (folder := name.partition("/")[0]) in ("posts", "reference"):
        return folder
    if "/solutions/" in name:
        return "solutions"
    return (
        "exercises" if name.startswith(EXERCISES) or section["anchor"] == "exercises" else "lessons"
    )


def _record(name: str, section: Section) -> str:
    """A section as a page for Pagefind. It searches metadata, so the address is given as an id."""
    heading, text, code = map(escape, [section["heading"], section["text"], section["code"]])
    address = escape(f"{name}#{section['anchor']}")
    return (
        f'<html><head><meta data-pagefind-meta="code[content]" content="{code}"></head><body>'
        f'<h1 id="{address}">{heading}</h1><p>{text}</p></body></html>'
    )


def _run_pagefind(records: list[str], language: str, target: Path) -> None:
    """Through its command, since its Python interface waits 0.1 s for each record."""
    from pagefind.service import get_executable  # slow to import

    with tempfile.TemporaryDirectory() as temporary:
        for record in records:
            Path(temporary, f"{digest(record.encode())}.html").write_text(record, "utf-8")
        partial = target.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        options = ["--site", ".", "--output-path", str(partial.resolve()), "--silent"]
        options += ["--force-language", language, "--max-fragments", str(MOST_FRAGMENTS)]
        command = [str(get_executable()), *options]
        done = subprocess.run(command, cwd=temporary, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise CourseError(f"Pagefind could not make the search index:\n{done.stderr.strip()}")
    for path in [path for pattern in UNUSED for path in partial.glob(pattern)]:
        path.unlink()
    partial.rename(target)
