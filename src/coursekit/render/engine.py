"""Answers `quarto/engine.js`: a line of JSON names a page, and one comes back with its notebook."""

import base64
import json
import os
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

from coursekit.execute import inputs, page_queue, results, staleness
from coursekit.execute.outputs import Output
from coursekit.project import copies, execution_options, post_folders
from coursekit.project.conventions import FIGURE
from coursekit.project.page import KERNELSPEC, Cell, Page, Prose
from coursekit.project.site import Site
from coursekit.render import (
    diagram_links,
    embeds,
    exercises,
    interactive,
    navigation,
    parameters,
    printed,
    published,
)
from coursekit.render.weave import diagram, weave
from coursekit.util import scripts
from coursekit.util.errors import CourseError

PICTURE = re.compile(r"!\[.*?\]\(<?([^\s<>()]+)", re.DOTALL)


def notebook(site: Site, page: Page, paper: str = "") -> dict[str, Any]:
    """The page with its outputs. It executes first if it is out of date."""
    stored = results.folder(site, page.name)
    top = printed.opening(site, page) if paper else navigation.links(site, page)
    cells = [_markdown(f"{site.macros}\n{top}")]
    blocks = list(embeds.expand(site, page, exercises.for_page(site, page, weave(site, page))))
    head = interactive.scripts(page, [output for _, outputs in blocks for output in outputs])
    for block, outputs in blocks:
        if isinstance(block, Prose):
            cells.append(_markdown(block.text))
        elif block.language == "mermaid" and paper:
            cells.append(_markdown(printed.figure(site, block)))
        elif block.language == "mermaid":
            figure = diagram(diagram_links.for_page(site, page, block))
            cells.append(_markdown(textwrap.indent(figure, block.indent)))
        else:
            shown = printed.outputs(outputs) if paper else outputs
            cells.append(_code(block, shown, stored, Path(page.name)))
    if onward := navigation.onward(site, page):
        cells.append(_markdown(onward))
    metadata = {"kernelspec": KERNELSPEC}
    return {"header": page.header, "cells": cells, "head": head, "metadata": metadata}


def _markdown(text: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}


def _code(cell: Cell, outputs: list[Output], stored: Path, page: Path) -> dict[str, Any]:
    """Quarto passes options and metadata that it does not know to the page, as data attributes."""
    metadata: dict[str, Any] = {"md-indent": cell.indent} if cell.indent else {}
    metadata |= {"tags": cell.tags} if cell.tags else {}
    for output in outputs:
        if "text" in output:
            output["text"] = output["text"].splitlines(keepends=True)
        data = output.get("data", {})
        if (name := data.pop(FIGURE, None)) and cell.saved is None:
            metadata["explorer"] = f"{page.stem}_files/{name}"
        for kind, value in data.items():
            if kind in results.IN_FILES and cell.saved is None:
                data[kind] = base64.b64encode((stored / value).read_bytes()).decode()
            elif isinstance(value, str):
                data[kind] = value.splitlines(keepends=True)
    source = cell.source.splitlines(keepends=True)
    made = {"cell_type": "code", "metadata": metadata, "source": source, "outputs": outputs}
    return made | ({"id": str(cell.options["id"])} if "id" in cell.options else {})


def _copy_figures(site: Site, page: Page, path: Path) -> None:
    """Copy the data of interactive figures to the folder of pictures beside `path`."""
    stored = results.load(site, page.name)
    for name in stored.attachments() if stored else []:
        if name.endswith(results.IN_FILES[FIGURE]):
            (folder := path.with_name(f"{path.stem}_files")).mkdir(exist_ok=True)
            shutil.copyfile(results.folder(site, page.name) / name, folder / name)


def to_watch(path: Path) -> dict[str, Any]:
    """What a preview watches for this page: the library, and what the page includes or uses.

    `sources` are files. `places` are folders and missing paths, each with the entries to ignore.
    `once` says that one reload is enough, since every render rewrites the list of posts.
    """
    site = Site.holding(path)
    names = {"_macros.tex", "course.yml", "_outline.yml"}
    once = False
    with suppress(CourseError):  # the page's own fault is reported already
        page = site.page(site.name_of(path))
        names |= {block.file for block in page.blocks} - {page.name}
        names |= {f"{Path(page.name).parent}/{name}" for name in PICTURE.findall(page.prose)}
        if re.search(r"\{\{<\s*(glossary|revision)", page.prose):
            names |= {b.file for n in site.selection.lectures for b in site.page(n).blocks}
        if post_folders.LIST in page.prose:
            names |= post_folders.watched(site)
            once = not page.steps
        names |= page.embedded
        for stored in filter(None, (results.load(site, n) for n in {page.name, *page.embedded})):
            names |= stored.inputs.modules.keys()
            if not stored.inputs.untracked:  # a page that writes its inputs would render for ever
                names |= stored.inputs.paths.keys()
    paths = {*site.root.glob("src/**/*.py"), *(inputs.path_of(site.root, name) for name in names)}
    files = {path for path in paths if path.is_file()}
    places = {str(path): sorted(inputs.by_products(path)) for path in paths - files}
    return {"sources": list(map(str, files)), "places": places, "once": once}


def _refuse_unsupported(site: Site, page: Page, request: dict[str, Any]) -> None:
    for cell in page.other_cells("r", "julia"):
        raise CourseError(
            f"{cell.opening.file}:{cell.opening.number}: this {{{cell.language}}} cell cannot run. "
            "Only Python cells do, and R cells if the page's own .qmd file has one."
        )
    if page.cells:
        execution_options.compare(page.name, page.execute, request.get("execute", {}))
        folder = (site.root / page.name).parent
        allowed = {folder, site.root} if "execute-dir" in page.execute else {folder}
        if copies.original(Path(request.get("cwd", folder))).resolve() not in allowed:
            raise CourseError(
                f"{page.name}: --execute-dir is not supported. Set `execute-dir: project` under "
                "`project` in _quarto.yml."
            )


def reply(request: dict[str, Any], again: bool = False) -> dict[str, Any]:
    """`again` says that this render has had the page already, for another format.

    The request's `paper` is "pdf" or "book" if the page goes to Typst, on its own or as a chapter.
    """
    path, paper = copies.original(Path(request["file"])), request.get("paper", "")
    site = Site.holding(path)
    name = site.name_of(path) if paper == "book" else ""
    if name and (name not in site.selection.lectures or site.is_draft(name)):
        return notebook(site, Page(name, "", {}, [], {}), paper)  # Quarto renders all of lectures/
    try:
        with scripts.explaining_disk_errors():
            page_queue.wait_for(site, site.name_of(path))
            page = published.page(site, site.name_of(path), request.get("alone", False))
            _refuse_unsupported(site, page, request)
            new_build = not (again or page_queue.BUILD in os.environ)
            for name in page.embedded and page.embedded.intersection(site.executed_names):
                page_queue.wait_for(site, name)
                staleness.refresh(site, site.page(name), new_build=new_build)
            site, page = parameters.apply(site, page, request.get("params") or {})
            staleness.refresh(site, page, new_build=new_build)
            answer = notebook(site, page, paper)
            _copy_figures(site, page, Path(request["file"]))
    except CourseError as error:
        answer = {"error": str(error)}
    if "coursekit.execute.kernel" in sys.modules:  # one page has executed, so more are likely to
        from coursekit.execute import launch

        launch.warm_up(site)
    return answer


def main() -> None:
    latest: dict[str, str] = {}  # the render that last asked for each page
    for line in sys.stdin.buffer:  # UTF-8, whatever the encoding of the system
        request = json.loads(line)
        again = latest.get(request["file"]) == request.get("render", "")
        latest[request["file"]] = request.get("render", "")
        answer = reply(request, again)
        watched = to_watch(Path(request["file"])) if request.get("watch") else {}
        print(json.dumps(answer | watched), flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):  # Quarto has ended
        sys.exit(scripts.run(main))
