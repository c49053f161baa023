"""Copies of the course to build: one as it is, and one that stock Quarto can render."""

import json
import shutil
import subprocess
import textwrap
from dataclasses import replace
from pathlib import Path

import yaml

from coursekit.project import relations, site_settings
from coursekit.project.page import Cell, Page, Prose
from coursekit.project.site import Site
from coursekit.render import navigation
from coursekit.render.weave import diagram, weave

ROOT = Path(__file__).parents[2]
FROGS = "lectures/13-generative-intro.qmd"
HOME = "---\ntitle: Home\n---\n\n{{< outline >}}\n"


def ours(folder: Path, last_lecture: int | None = None) -> Path:
    """With `last_lecture`, only the lectures up to that one, their solutions and their warmups."""
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    for name in filter(None, listed):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    if last_lecture is not None:
        lectures = sorted(path.stem for path in folder.glob("lectures/[0-9A-Z]*.qmd"))
        dropped = [*lectures[last_lecture:], "exams", "revision"]
        (folder / "course.yml").write_text(json.dumps({"drop": dropped}))
        (folder / "index.qmd").write_text(HOME)  # the real one draws on the second course
        shutil.rmtree(folder / "assignments")
    return folder


def stock(folder: Path, source: Path) -> Path:
    """The same pages, slides and notebooks, by the Jupyter engine with `freeze: auto`.

    Our shortcodes are expanded beforehand, and nothing is added to the site afterwards, so stock
    Quarto has a little less to do than we have.
    """
    site = Site(source)
    unused = shutil.ignore_patterns(".*", "_freeze", "_site", "[!_]*.qmd")
    shutil.copytree(source, folder, ignore=unused)
    for name in site.page_names:
        (folder / name).write_text(_plain(site, site.page(name)), "utf-8")
    settings, added = site.quarto, site_settings.settings(site)
    settings["project"] = {"type": "website", "render": [f"/{name}" for name in site.page_names]}
    settings["website"] |= added["website"]
    settings["execute"] = {"freeze": "auto"}
    del settings["engines"], settings["metadata-files"]
    (folder / "_quarto.yml").write_text(yaml.safe_dump(added | settings, sort_keys=False))
    return folder


def _plain(site: Site, page: Page) -> str:
    formats: dict[str, object] = {"html": "default"}
    if relations.is_lecture(page.name):
        formats["revealjs"] = {"output-file": f"{Path(page.name).stem}.slides.html"}
    if relations.has_notebook(page):
        formats["ipynb"] = "default"
    text = [f"---\n{yaml.safe_dump(page.meta | {'format': formats}, sort_keys=False)}---\n"]
    text += [site.macros, "\n", navigation.links(site, page), "\n"]
    for block, _ in weave(site, replace(page, execute={"enabled": False})):
        text.append(block.text if isinstance(block, Prose) else _fenced(block))
    return "".join(text)


def _fenced(cell: Cell) -> str:
    """A diagram stays source, since for a notebook Quarto would need a browser to draw it."""
    text = f"```{{python}}\n{cell.source}\n```\n" if cell.language == "python" else diagram(cell)
    return textwrap.indent(text, cell.indent)


def as_if_rendered(folder: Path, source: Path) -> Path:
    """Give a copy an empty output for each page, so that `quarto preview` starts at once."""
    for name in Site(source).page_names:
        (folder / "_site" / name).parent.mkdir(parents=True, exist_ok=True)
        for ending in (".html", ".slides.html", ".ipynb"):
            (folder / "_site" / name).with_suffix(ending).touch()
    return folder


def generated(folder: Path, count: int) -> Path:
    """The course's settings and theme, with small pages that each compute one number."""
    ours(folder, last_lecture=1)
    for name in ("lectures", "warmups", "_freeze"):
        shutil.rmtree(folder / name)
    (folder / "course.yml").write_text("")
    (folder / "index.qmd").write_text("---\ntitle: Home\n---\n")
    for n in range(count):
        code = f"```{{python}}\nimport numpy as np\nnp.arange({n}).sum()\n```"
        (folder / f"page-{n}.qmd").write_text(f"---\ntitle: Page {n}\n---\n\nA sum.\n\n{code}\n")
    return folder


def repeat_lectures(folder: Path, times: int) -> None:
    """Copy each lecture with its results, so that lecture 13 is also 113, 213 and so on."""
    for lecture in list(folder.glob("lectures/[0-9]*.qmd")):
        results = folder / "_freeze/lectures" / lecture.stem
        for hundreds in range(1, times):
            shutil.copyfile(lecture, lecture.with_name(f"{hundreds}{lecture.name}"))
            shutil.copytree(results, results.with_name(f"{hundreds}{results.name}"))
