"""The manifest of a built site: what it was made from, so that a build renders only changes."""

import json
import os
import re
import time
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from coursekit.project.installed import PACKAGE
from coursekit.project.page import Page, metadata_files
from coursekit.project.post_folders import candidates
from coursekit.project.site import Site
from coursekit.render import engine, published
from coursekit.util.digests import digest
from coursekit.util.files import walk
from coursekit.util.programs import program

FILE = ".course/built.json"
UNREAD = {"_freeze", "__pycache__", "node_modules", "private"}
# Quarto reads no file of these kinds unless it renders or copies it, or the engine hands it over.
INERT = {".csv", ".ipynb", ".log", ".md", ".py", ".pyc", ".qmd", ".txt", ".zip"}
# A page that uses one of these can change while no file does, so every build renders it.
VOLATILE = re.compile(r"\{\{<\s*env\b|^\W*date[\w-]*\W*:\W*(today|now|last-modified)", re.M)
HEADING = re.compile(r"^#.*|^.*\n[=-]+$", re.MULTILINE)


@dataclass
class Manifest:
    shared: str  # the digest of what every page shows or is made with
    files: dict[str, str]  # the digest of each file of the site, other than its pages
    pages: dict[str, str]  # the digest of each page, as the engine hands it to Quarto
    output: str = ""  # of the built files' sizes and times, which any other render changes

    @classmethod
    def now(cls, site: Site) -> "Manifest":
        """The manifest of the current sources, with no page rendered yet."""
        pages, skipped = set(site.page_names), {site.output, *candidates(site)}
        names = (path.relative_to(site.root).as_posix() for path in _walk(site.root, skipped))
        files = {n: digest((site.root / n).read_bytes()) for n in names if n not in pages}
        return cls(_shared_digest(site), files, {})

    @classmethod
    def stored(cls, site: Site) -> "Manifest | None":
        """The last build's manifest, or None if `_site/` has changed since."""
        try:
            manifest = cls(**json.loads((site.root / FILE).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return manifest if manifest.output == _stamp(site.output) else None

    def store(self, site: Site) -> None:
        self.output = _stamp(site.output)
        (site.root / FILE).write_text(json.dumps(asdict(self)), "utf-8")

    def changes_every_page(self, site: Site, old: "Manifest") -> bool:
        """Any change that is not known to be harmless counts as changing every page."""
        changed = {name for name, _ in self.files.items() ^ old.files.items()}
        return self.shared != old.shared or not all(_is_inert(site, name) for name in changed)


def digest_of_page(site: Site, page: Page) -> str:
    """A digest of the page's prose, results, included files, source listings and links.

    A solution that fails its checks is an error here, whether or not it is published.
    """
    shown = published.page(site, page.name) if page.name in site.page_names else page
    notebook = json.dumps(engine.notebook(site, shown), default=str)
    settings = [site.root / file for file in metadata_files(page.name)]
    texts = [page.header, page.prose]
    texts += [path.read_text("utf-8", "replace") for path in settings if path.is_file()]
    if page.uses_knitr or any(VOLATILE.search(text) for text in texts):
        notebook += str(time.time())
    return digest(notebook.encode())


def lists_pages(site: Site, name: str) -> bool:
    """Whether the page has one of Quarto's listings, which shows parts of other pages."""
    return bool(re.search(rb"^listing\s*:", (site.root / name).read_bytes(), re.MULTILINE))


def _shared_digest(site: Site) -> str:
    """A digest of what all pages share: the tooling, and the titles in their navigation."""
    headers = []
    for page in map(site.page, site.page_names):
        heading = None if "title" in page.meta else HEADING.findall(page.prose)[:1]
        headers.append([page.name, page.meta, heading])
    code = [digest(path.read_bytes()) for path in _walk(PACKAGE)]
    quarto = Path(program("quarto")).resolve()
    profile = os.environ.get("QUARTO_PROFILE", "")  # Quarto's scripts get "" if there is none
    tools = [str(quarto), quarto.stat().st_mtime, profile]
    return digest(repr([headers, code, tools, site.pins]).encode())


def renders_only_pages(site: Site) -> bool:
    """Whether the render list can match no Markdown file or notebook that is left to Quarto."""
    patterns = site.quarto.get("project", {}).get("render", ["."])
    return all(p[0] == "!" or p.endswith((".qmd", "lectures/*.ipynb")) for p in patterns)


def _is_inert(site: Site, name: str) -> bool:
    project, suffix = site.quarto.get("project", {}), Path(name).suffix
    rendered = suffix in (".md", ".ipynb") and not renders_only_pages(site)
    copied = "resources" in project or (site.output / name).exists()
    if name in str(site.quarto):  # such as a script that runs before each render
        return False
    # The library's modules are copied by `finish`, which always runs.
    return suffix in INERT and (name.startswith("src/") or not (rendered or copied))


def _walk(top: Path, skipped: Collection[Path] = ()) -> Iterator[Path]:
    def is_skipped(path: Path) -> bool:
        return path.name[0] == "." or path in skipped

    paths = walk(top, lambda folder: is_skipped(folder) or folder.name in UNREAD)
    return (path for path in paths if not is_skipped(path) and path.is_file())


def _stamp(output: Path) -> str:
    stats = [(str(path.relative_to(output)), path.stat()) for path in _walk(output)]
    return digest(repr([(n, s.st_size, s.st_mtime_ns) for n, s in stats]).encode())
