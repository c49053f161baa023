"""Makes the notebook that a reader downloads, from a page and its stored inline values.

Pandoc never sees a cell's code. It gets the page with a numbered marker in each cell's place, and
`quarto/notebook.lua` gives back plain Markdown, cut at the markers.
"""

import json
import re
import subprocess
import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from itertools import chain
from pathlib import Path
from typing import Any

from coursekit.assets.library_wheel import Library
from coursekit.project import addresses, relations, rubric, site_settings
from coursekit.project.installed import PACKAGE
from coursekit.project.page import KERNELSPEC, Cell, Page, Prose, metadata_layers, module_name
from coursekit.project.site import Site
from coursekit.render import diagram_links, embeds, exercises
from coursekit.render.weave import weave
from coursekit.util import markup
from coursekit.util.errors import CourseError
from coursekit.util.files import write
from coursekit.util.notebooks import code_cell, markdown_cell, serialized
from coursekit.util.programs import most_processes, program

SCRIPT = PACKAGE / "quarto" / "notebook.lua"
BATCH = 10  # pages for each run of Pandoc
# With three braces, a shortcode is only being quoted.
SHORTCODE = re.compile(r"\{(\{\{<.*?>\}\})\}|\{\{<\s*(\S+)\s*(.*?)\s*>\}\}")
METADATA = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
OJS_DEFINE = 'def ojs_define(**values):\n    """Only the web page has Observable cells."""'

Json = dict[str, Any]


def publish(site: Site, output: Path, rendered: list[str]) -> None:
    """Write the library's wheel, and a notebook beside each rendered page that has one."""
    if library := Library.of(site):
        library.publish(output)
    pages = [page for page in map(site.page, rendered) if relations.has_notebook(page)]
    for page, pieces in zip(pages, _convert(site, pages), strict=True):
        cells = _import_cell(page)
        if any("ojs_define" in cell.code for cell in page.cells):
            cells.append(code_cell(OJS_DEFINE))
        for piece in pieces:
            if isinstance(piece, str):
                cells.append(markdown_cell(piece))
            else:
                cells += _code_cells(page, page.cells[int(piece)])
        if page.meta.get("checks") and (points := rubric.points_cell(page)):
            cells.append(code_cell(points))
        if library:
            extras = library.extras_for([c["source"] for c in cells if c["cell_type"] == "code"])
            cells.insert(0, code_cell(library.install_cell(extras)))
        write((output / page.name).with_suffix(".ipynb"), serialized(cells, METADATA))


def _import_cell(page: Page) -> list[Any]:
    """Imports the `check` that the header names, unless the page's own code does."""
    if not page.meta.get("checks"):
        return []
    line = rubric.check_import(page)
    imported = any(line in cell.code.splitlines() for cell in page.cells if page.runs(cell))
    return [] if imported else [code_cell(line)]


def _code_cells(page: Page, cell: Cell) -> list[Any]:
    cells = [code_cell(cell.code, may_fail=page.option(cell, "error", False))]
    if module := module_name(cell):  # unlike an import, %run reads the file afresh each time
        cells = [code_cell(f"%%writefile {module}.py\n{cell.code}"), code_cell(f"%run {module}.py")]
    if "exercise" in cell.options and (checks := exercises.check_lines(cell)):
        cells.append(code_cell("\n".join(checks)))
    return cells


def _convert(site: Site, pages: list[Page]) -> list[list[str | int]]:
    """For each page, its Markdown cells with the numbers of its code cells between them."""
    if not pages:
        return []
    has = {"course-has": site_settings.flags(site)}
    starts = range(0, len(pages), BATCH)
    batches = ([_job(site, page, has) for page in pages[n : n + BATCH]] for n in starts)
    with ThreadPoolExecutor(most_processes(gigabytes=0.5)) as pool:
        return list(chain.from_iterable(pool.map(partial(_run_pandoc, site), batches)))


def _run_pandoc(site: Site, jobs: list[Json]) -> list[list[str | int]]:
    command, text = [program("quarto"), "pandoc", "lua", str(SCRIPT)], json.dumps(jobs, default=str)
    done = subprocess.run(command, cwd=site.root, input=text, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise CourseError(f"Pandoc could not make the notebooks.\n{done.stderr}")
    return json.loads(done.stdout)


def _job(site: Site, page: Page, added: Json) -> Json:
    layers = [(Path(), added), *metadata_layers(site.root, page.name, page.meta)]
    meta = {key: value for _, layer in layers for key, value in layer.items()}

    def files(key: str) -> list[str]:
        """As in Quarto, each layer adds its own, and a path starts from the file that names it."""
        given = [(base, layer[key]) for base, layer in layers if layer.get(key)]
        names = [(base, n) for base, v in given for n in (v if isinstance(v, list) else [v])]
        return [n[1:] if n.startswith("/") else (base / n).as_posix() for base, n in names]

    text = [f"{site.macros}\n# {meta.get('title', Path(page.name).stem)} {{.unnumbered}}\n\n"]
    text.append(f"{meta.get('description') or ''}\n\n")
    for block, _ in embeds.expand(site, page, weave(site, page)):
        if isinstance(block, Cell) and block.language == "mermaid":
            block = diagram_links.for_notebook(site, page, block)
        text.append(block.text if isinstance(block, Prose) else _placeholder(page, block))
    whole = "".join(text).replace("```{ojs}", "```js")
    values = {"meta": meta, "var": site.settings("_variables.yml")}
    return {
        "name": page.name,
        "text": SHORTCODE.sub(lambda found: _shortcode(found, values), whole),
        "macros": site.macros,
        "address": addresses.published(site) or False,
        "bibliography": files("bibliography"),
        "csl": files("csl")[-1:],
        "flags": list(_flags(meta)),
        "lang": meta.get("lang", "en"),
    }


def _flags(settings: Json) -> Iterator[str]:
    """The settings that are true, by the dotted names that `when-meta` takes."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in _flags(value))
        elif value is True:
            yield str(key)


def _placeholder(page: Page, cell: Cell) -> str:
    """A marker for a cell that runs and a listing for any other, followed by its caption."""
    places = [(c.file, c.line) for c in page.cells]  # the cell itself may be an edited copy
    if cell.language == "python" and (cell.file, cell.line) not in places:
        text = ""  # it is embedded, and needs another page's code
    elif page.runs(cell) or cell.saved is not None:
        text = f"```cell\n{places.index((cell.file, cell.line))}\n```\n"
    elif cell.language == "mermaid" or page.option(cell, "echo", True):
        text = markup.code_block(cell.code, cell.language)
    else:
        return "\n"
    label = str(cell.options.get("label", ""))
    kind = "tbl" if label.startswith("tbl-") or "tbl-cap" in cell.options else "fig"
    caption, parts = cell.options.get(f"{kind}-cap") or "", cell.options.get(f"{kind}-subcap")
    numbered = label.startswith(f"{kind}-")
    if isinstance(caption, list):  # one figure for each
        for n, words in enumerate(caption, 1):
            text += f"\n::: {{#{label}-{n}}}\n{words}\n:::\n" if numbered else f"\n{words}\n"
    elif numbered:
        for n, words in enumerate(parts if isinstance(parts, list) else [], 1):
            text += f"\n::: {{#{label}-{n}}}\n{words}\n:::\n"
        text = f"::: {{#{label}}}\n{text}\n{caption}\n:::\n"
    else:
        text += f"\n{caption}\n"
    return textwrap.indent(f"\n{text}\n", cell.indent)


def _shortcode(found: re.Match[str], values: Json) -> str:
    """Expand one of Quarto's shortcodes. Those with no meaning in a notebook are removed."""
    quoted, name, argument = found[1], found[2], (found[3] or "").strip("\"'")
    if name in values:
        keys = argument.split(".")
        value = reduce(
            lambda v, key: v.get(key) if isinstance(v, dict) else None, keys, values[name]
        )
        return "" if value is None else str(value)
    if name == "video" and argument:
        return f"[Video]({argument.split()[0]})"
    return f"`{argument}`" if name == "kbd" else quoted or ""
