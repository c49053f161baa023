"""Prepares a page's exercises at build time. `browser/exercises.js` runs them."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from coursekit.assets import browser_files, pyodide_packages
from coursekit.execute import results
from coursekit.execute.outputs import Output
from coursekit.project.conventions import FAIL_MARK
from coursekit.project.page import Cell, Page, Prose, check_names
from coursekit.project.site import Site
from coursekit.render import navigation
from coursekit.render.weave import Woven
from coursekit.util import imports
from coursekit.util.digests import digest
from coursekit.util.errors import CourseError
from coursekit.util.text import read_text

FAILED = re.compile(rf"^{FAIL_MARK} .*", re.MULTILINE | re.DOTALL)


def check_lines(cell: Cell) -> list[str]:
    """The lines of Python that check a cell's answers."""
    return [f'check("{name}", {name})' for name in check_names(cell)]


def in_browser(page: Page) -> bool:
    return any(cell.options.get("browser") for cell in page.cells)


def for_page(site: Site, page: Page, blocks: Iterable[Woven]) -> Iterator[Woven]:
    """The blocks as the web page shows them: a starter becomes an editor, or links the notebook."""
    number = 0
    for block, outputs in blocks:
        if isinstance(block, Prose):
            yield block, outputs
        elif "exercise" not in block.options:
            _refuse_failed_solution(page, block, outputs)
            yield block, outputs
        elif in_browser(page):
            yield replace(block, source=f"#| editor: {number}\n{block.source}"), []
            number += 1
        else:
            lines = "\n".join(check_lines(block))
            yield replace(block, source=f"{block.source.rstrip()}\n\n\n{lines}".rstrip()), []
            yield _notebook_link(page, block), []
    if number:
        # No "<" is left, so no code can end the script element.
        plan = json.dumps(_plan(site, page)).replace("<", "\\u003c")
        script = f'<script type="application/json" id="exercise-plan">{plan}</script>'
        yield Prose(f"```{{=html}}\n{script}\n```\n", page.name, 1), []


def publish(site: Site, output: Path, rendered: list[str]) -> None:
    """Copy the wheels and modules that these pages' exercises import into the built site."""
    pages = [page for page in map(site.page, rendered) if in_browser(page)]
    if pages:
        pyodide_packages.publish(site, output)
    modules = {module for page in pages for module in _plan(site, page)["modules"]}
    browser_files.copy(site.root, sorted(modules), output)


def _refuse_failed_solution(page: Page, cell: Cell, outputs: list[Output]) -> None:
    if "/solutions/" in page.name:
        for output in outputs:
            if failed := FAILED.search(output.get("text", "")):
                place = f"{cell.file}:{cell.line}"
                raise CourseError(f"{place}: this solution fails its check.\n{failed[0]}")


def _notebook_link(page: Page, cell: Cell) -> Prose:
    link = navigation.notebook_link(page, "notebook")
    text = f"{cell.indent}[Work on this in the {link}.]{{.small .d-print-none}}\n"
    return Prose(text, cell.file, cell.line)


def _plan(site: Site, page: Page) -> dict[str, Any]:
    """All that the browser needs to run the page's exercises."""
    setup = [c for c in page.cells if c.options.get("browser") and "exercise" not in c.options]
    cells = [c for c in page.cells if "exercise" in c.options]
    files: set[Path] = set()
    for cell in [*setup, *filter(page.runs, cells)]:
        _add_imports(site, cell.code, f"{cell.file}:{cell.line}", "", files)
    modules = {path.relative_to(site.root).as_posix() for path in files}
    # The stored results also know of modules that are imported inside a function.
    stored = results.load(site, page.name)
    modules |= {
        f for f in (stored.inputs.modules if stored else []) if re.fullmatch(r"src/.*\.py", f)
    }
    exercises, seen = [], Counter[str]()
    for cell in cells:
        # Readers' code is saved under this key, so it must not depend on the exercise's position.
        key = ",".join(check_names(cell)) or digest(cell.code.encode())
        seen[key] += 1
        code, names = cell.code.strip("\n"), check_names(cell)
        exercises.append({"key": f"{key}#{seen[key]}", "starter": code, "names": names})
    return {"setup": [c.code for c in setup], "modules": sorted(modules), "exercises": exercises}


def _packages(site: Site) -> set[str]:
    return {pin.split("==")[0] for pin in pyodide_packages.pins(site)}


def _add_imports(site: Site, code: str, place: str, package: str, found: set[Path]) -> None:
    """Add to `found` the site's modules that the code imports. Refuse what the browser lacks."""
    try:
        names = imports.at_top_level(code, package)
    except SyntaxError as error:
        raise CourseError(f"{place}: the browser runs plain Python only ({error.msg}).") from None
    for name in names:
        local, top = list(imports.module_files(name, site.root / "src")), name.partition(".")[0]
        if not (local or top in sys.stdlib_module_names or top in _packages(site)):
            raise CourseError(
                f"{place} imports {top}, which the browser does not have. Remove the import, "
                "or remove `browser: true` so that the exercises are done in the notebook."
            )
        for path, its_package in local:
            if path not in found:
                found.add(path)
                file = path.relative_to(site.root).as_posix()
                _add_imports(site, read_text(path, file), f"{place}: {file}", its_package, found)
