"""One student's hand-in, and the only way in which a post reads a file."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from coursekit.files import walk
from coursekit.posts import limits

DOCUMENTS = (".ipynb", ".qmd", ".rmd", ".md", ".markdown")  # of two with one name, the first wins
PICTURES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".avif", ".svg", ".bmp", ".tiff")
BIBLIOGRAPHIES = {".bib": "biblatex", ".bibtex": "bibtex", ".json": "csljson", ".ris": "ris"}
WEB_PAGES = (".html", ".htm")  # which may hold a Plotly chart
USED = {*DOCUMENTS, *PICTURES, *BIBLIOGRAPHIES, *WEB_PAGES, ".yml", ".yaml"}
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "_site", "_freeze"}


def is_clutter(folder: str) -> bool:
    return folder.startswith(".") or folder in CLUTTER


def folded(name: str) -> str:
    """Windows and macOS ignore letter case, and macOS takes accents apart."""
    return unicodedata.normalize("NFC", name).casefold()


def handed_in(folder: Path) -> Iterator[Path]:
    return walk(folder, lambda inner: is_clutter(inner.name))


def is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


@dataclass
class HandIn:
    label: str  # what to call it in a message
    document: Path
    root: Path  # nothing outside this is read
    owns_root: bool  # false for a loose file, whose neighbours may be anybody's
    unsafe: list[str] = field(default_factory=list)  # entries of its zip
    draft_in: str = ""  # the settings file of its blog that marks it as a draft
    used: set[Path] = field(default_factory=set)

    @cached_property
    def files(self) -> list[Path]:
        return list(handed_in(self.root)) if self.owns_root else []

    def find(self, typed: str, suffixes: tuple[str, ...]) -> Path | None:
        """The file that a post names, if it is of the right kind and was handed in."""
        plain = re.sub(r"[?#].*", "", typed)
        names = [name.replace("\\", "/") for name in (typed, unquote(typed), unquote(plain))]
        found = [self._follow(name) for name in names]
        # A path on the student's own computer, or folders that were flattened on the way.
        for name in names:
            last = name.rpartition("/")[2]
            namesakes = self._by_name.get(folded(last), [])
            found += namesakes if len(namesakes) == 1 and not name.startswith("../") else []
        return next((path for path in found if path and path.suffix.lower() in suffixes), None)

    def read(self, path: Path) -> bytes:
        limits.require_size(path.stat().st_size, limits.FILE, path.name)
        self.used.add(path)
        return path.read_bytes()

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        named: dict[str, list[Path]] = {}
        for path in self.files:
            if is_plain_file(path) and not path.name.startswith("."):
                named.setdefault(folded(path.name), []).append(path)
        return named

    def _follow(self, name: str) -> Path | None:
        path = self.root if name.startswith("/") else self.document.parent
        for part in (part for part in name.split("/") if part not in ("", ".")):
            if part == ".." and path != self.root:
                path = path.parent
                continue
            if part.startswith(".") or not path.is_dir():
                return None
            alike = [child for child in path.iterdir() if folded(child.name) == folded(part)]
            if not alike:
                return None
            path = next((child for child in alike if child.name == part), alike[0])
            if path.is_symlink():
                return None
        return path if path.is_file() else None
