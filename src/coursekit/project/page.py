"""Parses a `.qmd` file into its header, its prose and its cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from coursekit.util import qmd
from coursekit.util.errors import CourseError
from coursekit.util.qmd import Fenced, Line
from coursekit.util.text import parse_yaml, read_settings, read_text

HEADER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
INLINE = re.compile(r"(?<!`)`\{python\}[ \t]([^`]+)`")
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

    @property
    def prose(self) -> str:
        """The prose as it is written, without inline values."""
        return "".join(block.text for block in self.blocks if isinstance(block, Prose))

    @property
    def enabled(self) -> bool:
        return bool(self.execute.get("enabled", True))

    def option(self, cell: Cell, key: str, default: bool) -> bool:
        """A cell's execution option, which falls back on the page's."""
        return bool(cell.options.get(key, self.execute.get(key, default)))

    def runs(self, cell: Cell) -> bool:
        return cell.language == "python" and self.enabled and self.option(cell, "eval", True)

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
    return f"{name.removesuffix('.qmd')}.html"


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


def read_page(root: Path, name: str) -> Page:
    text = read_text(root / name, name)
    header, meta = split_header(text, name)
    lines = _lines(root, text.removeprefix(header), (name,), header.count("\n") + 1)
    return Page(name, header, meta, list(_blocks(lines)), _execution_options(root, name, meta))


def metadata_files(name: str) -> list[Path]:
    """The files that a page inherits settings from. A later one overrides an earlier one."""
    folders = [folder for folder in reversed(Path(name).parents) if folder.name or "/" not in name]
    files = (folder / f"_metadata.{end}" for folder in folders for end in ("yaml", "yml"))
    return [Path("_quarto.yml"), *files]


def metadata_layers(root: Path, name: str, meta: Settings) -> list[tuple[Path, Settings]]:
    """The settings of those files and of the page's header, each with the folder that it is in."""
    layers = [(file.parent, read_settings(root, file.as_posix())) for file in metadata_files(name)]
    return [*layers, (Path(name).parent, meta)]


def _execution_options(root: Path, name: str, meta: Settings) -> Settings:
    """Quarto takes these at the top level, under `execute:` and under the format."""
    options: Settings = {}
    for _, settings in metadata_layers(root, name, meta):
        formats = settings.get("format")
        for layer in (settings, formats.get("html") if isinstance(formats, dict) else None):
            if isinstance(layer, dict):
                options |= {
                    key: layer[key]
                    for key in ("eval", "error", "echo", "include", "output", "warning")
                    if key in layer
                }
                execute = layer.get("execute")
                if isinstance(execute, bool | dict):
                    options |= {"enabled": execute} if isinstance(execute, bool) else execute
    return options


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
