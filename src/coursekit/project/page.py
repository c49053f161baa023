"""Parses a `.qmd` file, or a notebook, into its header, its prose and its cells."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml

from coursekit.project import execution_options, ipynb
from coursekit.project.outline import without_ending
from coursekit.util import qmd
from coursekit.util.errors import CourseError
from coursekit.util.qmd import Fenced, Line
from coursekit.util.text import parse_yaml, read_settings, read_text

HEADER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
INLINE = re.compile(r"(?<!`)`\{python\}[ \t]([^`]+)`")
EMBED = re.compile(r"""([ \t]*)\{\{<\s*embed\s+(?:"(.+?)"|'(.+?)'|(\S+?))(\s.*?)?>\}\}\s*""")
RENDERED = (".html", ".slides.html")  # the endings of a page and of its deck
KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}

Settings = dict[str, Any]


@dataclass(frozen=True)
class Prose:
    text: str
    file: str
    line: int


@dataclass(frozen=True)
class Cell:
    language: str
    options: dict[str, Any]
    code: str  # without the option lines
    source: str  # with them
    indent: str
    file: str
    line: int  # where the code begins
    saved: list[dict[str, Any]] | None = None  # its outputs, in a notebook that is not executed

    @property
    def tags(self) -> list[str]:
        tags = self.options.get("tags") or []
        return tags if isinstance(tags, list) else [tags]


@dataclass(frozen=True)
class Embed:
    name: str  # of the page or notebook
    ids: list[str]
    options: list[str]
    indent: str
    line: int
    span: tuple[int, int]  # in the text of its prose


@dataclass(frozen=True)
class Step:
    """One thing for the kernel to run: a cell, or an inline expression."""

    code: str
    file: str
    line: int
    inline: bool = False
    may_fail: bool = False


@dataclass(frozen=True)
class Page:
    name: str  # the path from the site's folder, with forward slashes
    header: str
    meta: dict[str, Any]
    blocks: list[Prose | Cell]
    execute: dict[str, Any]  # the header's execution options, over its folders' and the site's

    @property
    def cells(self) -> list[Cell]:
        """The Python cells, whether or not they run."""
        return [b for b in self.blocks if isinstance(b, Cell) and b.language == "python"]

    @cached_property
    def prose(self) -> str:
        """The prose as it is written, without inline values."""
        return "".join(block.text for block in self.blocks if isinstance(block, Prose))

    def other_cells(self, *languages: str) -> list[Fenced]:
        """The cells in these languages, which are left in the prose for Quarto."""
        return [
            part
            for block in self.blocks
            if isinstance(block, Prose) and any(f"{{{name}" in block.text for name in languages)
            for part in qmd.scan(qmd.numbered(block.text, block.file, block.line))
            if isinstance(part, Fenced) and part.is_cell and part.language in languages
        ]

    @cached_property
    def uses_knitr(self) -> bool:
        """`quarto/engine.js` leaves such a page to knitr, with any Python cells that it has."""
        cells = self.other_cells("r") if self.name.endswith(".qmd") else []
        return any(cell.opening.file == self.name for cell in cells)

    @property
    def embedded(self) -> set[str]:
        """The pages and notebooks that it embeds cells of."""
        prose = (block for block in self.blocks if isinstance(block, Prose))
        return {embed.name for block in prose for embed in embeds_in(self.name, block)}

    @property
    def enabled(self) -> bool:
        return bool(self.execute.get("enabled", True)) and not self.uses_knitr

    def option(self, cell: Cell, key: str, default: bool) -> bool:
        """A cell's execution option, which falls back on the page's."""
        return bool(cell.options.get(key, self.execute.get(key, default)))

    def runs(self, cell: Cell) -> bool:
        wanted = self.option(cell, "eval", True) and "skip-execution" not in cell.tags
        return cell.language == "python" and self.enabled and wanted

    @cached_property
    def steps(self) -> list[Step]:
        """The cells and inline expressions that run, in order."""
        steps = []
        for block in self.blocks if self.enabled else []:
            if isinstance(block, Prose):
                for found in INLINE.finditer(block.text):
                    line = block.line + block.text.count("\n", 0, found.start())
                    steps.append(Step(expression(found), block.file, line, inline=True))
            elif self.runs(block):
                may_fail = self.option(block, "error", False)
                steps.append(Step(block.code, block.file, block.line, may_fail=may_fail))
        return steps


def html_of(name: str) -> str:
    """A page's path in the built site."""
    return f"{without_ending(name)}.html"


def embeds_in(page: str, prose: Prose) -> Iterator[Embed]:
    """Each `{{< embed >}}` that is on a line of its own, outside code."""
    for line in qmd.scan(qmd.numbered(prose.text, first=0)) if "embed" in prose.text else []:
        if isinstance(line, Line) and (found := EMBED.fullmatch(line.text)):
            path, _, ids = (found[2] or found[3] or found[4]).partition("#")
            name = posixpath.normpath(posixpath.join("/", posixpath.dirname(page), path))[1:]
            start = sum(len(text) + 1 for text in prose.text.split("\n")[: line.number])
            span, options = (start, start + len(line.text)), (found[5] or "").split()
            wanted = ids.split(",") if ids else []
            yield Embed(name, wanted, options, found[1], prose.line + line.number, span)


def expression(found: re.Match[str]) -> str:
    """The code of an inline expression, which an editor may have wrapped over several lines."""
    return re.sub(r"\s*\n\s*", " ", found[1]).strip()


def check_names(cell: Cell) -> list[str]:
    """The answers in a cell that have a check. `exercise: true` has none."""
    option = cell.options.get("exercise", True)
    names = [] if option is True else option if isinstance(option, list) else [option]
    if not all(isinstance(name, str) and name.isidentifier() for name in names):
        raise CourseError(
            f"{cell.file}:{cell.line}: `exercise` must be the Python name of the answer, "
            f"a list of such names, or true. It is {option!r}."
        )
    return names


def module_name(cell: Cell) -> str | None:
    """The module that a cell is saved as, in a notebook."""
    name = cell.options.get("module")
    if not (name is None or str(name).isidentifier()):
        raise CourseError(f"{cell.file}:{cell.line}: `module` must be a name, without the .py")
    return name


def split_header(text: str, name: str) -> tuple[str, dict[str, Any]]:
    """A page's header as it is written, and its settings."""
    found = HEADER.match(text)
    if not (found and found[1]):
        return found[0] if found else "", {}
    return found[0], parse_yaml(found[1], name, text.count("\n", 0, found.start(1)) + 1)


def read_header(root: Path, name: str) -> Settings:
    text = read_text(root / name, name)
    if name.endswith(".ipynb"):
        return _take_header(ipynb.cells(text, name), name)[1]
    return split_header(text, name)[1]


def read_page(root: Path, name: str) -> Page:
    text = read_text(root / name, name)
    if name.endswith(".ipynb"):
        return _read_notebook(root, name, ipynb.cells(text, name))
    header, meta = split_header(text, name)
    lines = _lines(root, text.removeprefix(header), (name,), header.count("\n") + 1)
    return _with_options(root, Page(name, header, meta, list(_parsed(tuple(lines))), {}))


@lru_cache(maxsize=512)  # a build reads each page several times
def _parsed(lines: tuple[Line, ...]) -> tuple[Prose | Cell, ...]:
    return tuple(_blocks(iter(lines)))


def _read_notebook(root: Path, name: str, cells: list[ipynb.NotebookCell]) -> Page:
    """A lecture executes, unless it is told not to. Any other notebook has its saved outputs."""
    header, meta = _take_header(cells, name)
    blocks: list[Prose | Cell] = []
    for cell in cells:
        if cell.is_code:
            body = list(qmd.numbered(cell.text, name, cell.line))
            code = _cell(Fenced(Line("", name, cell.line - 1), "", "```", "{python}", body))
            if code.source:
                blocks.append(
                    replace(code, options=cell.options | code.options, saved=cell.outputs)
                )
        else:
            blocks += _blocks(_lines(root, f"{cell.text}\n\n", (name,), cell.line))
    if posixpath.dirname(name) != "lectures":
        return Page(name, header, meta, blocks, {"enabled": False})
    page = _with_options(root, Page(name, header, meta, blocks, {}))
    if not page.enabled:
        return page
    unsaved = [replace(b, saved=None) if isinstance(b, Cell) else b for b in blocks]
    return replace(page, blocks=unsaved)


def _take_header(cells: list[ipynb.NotebookCell], name: str) -> tuple[str, Settings]:
    """Take a notebook's header, or else its title, out of its cells."""
    meta: Settings = {}
    if cell := next((cell for cell in cells if not cell.is_code and cell.text.strip()), None):
        header, meta = split_header("\n" * (cell.line - 1) + cell.text, name)
        cell.text = cell.text[max(0, len(header) - cell.line + 1) :]
        cell.line = max(cell.line, header.count("\n") + 1)
    if "title" not in meta and (title := ipynb.take_title(cells)):
        meta["title"] = title
    written = yaml.safe_dump(meta, allow_unicode=True, sort_keys=False)
    return f"---\n{written}---\n" if meta else "", meta


def metadata_files(name: str) -> list[Path]:
    """The files that a page inherits settings from. A later one overrides an earlier one."""
    folders = [folder for folder in reversed(Path(name).parents) if folder.name or "/" not in name]
    files = (folder / f"_metadata.{end}" for folder in folders for end in ("yaml", "yml"))
    return [Path("_quarto.yml"), *files]


def metadata_layers(root: Path, name: str, meta: Settings) -> list[tuple[Path, Settings]]:
    """The settings of those files and of the page's header, each with the folder that it is in."""
    layers = [(file.parent, read_settings(root, file.as_posix())) for file in metadata_files(name)]
    return [*layers, (Path(name).parent, meta)]


def _with_options(root: Path, page: Page) -> Page:
    layers = [(f.as_posix(), read_settings(root, f.as_posix())) for f in metadata_files(page.name)]
    is_python = bool(page.cells) and not page.uses_knitr
    options = execution_options.merged(root, [*layers, (page.name, page.meta)], is_python)
    if page.name.endswith(".ipynb") and "ipynb" in options:
        options["enabled"] = options["ipynb"]
    return replace(page, execute=options)


def _lines(root: Path, text: str, files: tuple[str, ...], first: int = 1) -> Iterator[Line]:
    """The lines of the last of `files`, each of which includes the next."""
    for line in qmd.numbered(text.removesuffix("\n"), files[-1], first):
        if not (include := qmd.INCLUDE.match(line.text)):
            yield line
            continue
        place = f"{line.file}:{line.number}"
        # As in Quarto, a path starts from the page itself, even inside another included file.
        folder = root if include[1].startswith("/") else (root / files[0]).parent
        path = (folder / include[1].lstrip("/")).resolve()
        if not (path.is_file() and path.is_relative_to(root)):
            raise CourseError(f"{place}: the site has no file {include[1]} to include")
        name = path.relative_to(root).as_posix()
        if name in files:
            raise CourseError(f"{place}: {name} includes itself")
        yield from _lines(root, read_text(path, name), (*files, name))
        yield line._replace(text="")


def _blocks(lines: Iterator[Line]) -> Iterator[Prose | Cell]:
    prose: list[Line] = []
    for part in qmd.scan(lines, exact=True):
        if isinstance(part, Line):
            prose.append(part)
        elif not part.closing:
            place = f"{part.opening.file}:{part.opening.number}"
            raise CourseError(
                f"{place}: this code block has no closing {part.fence} at its own indent"
            )
        elif part.is_cell and part.language in ("python", "mermaid"):
            yield from _prose(prose)
            prose = []
            yield _cell(part)
        else:
            prose += [part.opening, *part.body, part.closing]
    yield from _prose(prose)


def _prose(lines: list[Line]) -> Iterator[Prose]:
    for file, group in groupby(lines, lambda line: line.file):
        run = list(group)
        yield Prose("".join(f"{line.text}\n" for line in run), file, run[0].number)


def _cell(block: Fenced) -> Cell:
    lines, opening = block.lines, block.opening
    found = qmd.options(lines)
    options = parse_yaml(found.yaml, opening.file, opening.number + 1 + found.first)
    code, source = "\n".join(lines[found.code :]), "\n".join(lines[found.first :])
    at = block.body[found.code] if code else opening
    return Cell(str(block.language), options, code, source, block.indent, at.file, at.number)
