"""Renders a whole site on several cores, from results that are all up to date.

Two runs of Quarto cannot share a project, so each works in a copy. A run takes one page or one
folder. To give it only part of a folder, the copy starts with the other pages off its render list.
Quarto chooses its files, and the pre-render script then restores the list, for the navigation.
"""

import itertools
import json
import math
import os
import re
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from coursekit.build import manifest, post_render
from coursekit.build.quarto_render import QUIET, START_COST_IN_PAGES, Render, render_again, running
from coursekit.project.page import metadata_files
from coursekit.project.site import Site
from coursekit.term.prepare import GENERATED
from coursekit.util.files import write
from coursekit.util.programs import most_processes

GIGABYTES = 1.5  # for each run of Quarto
SCRIPTS = ["python -m coursekit.term.prepare", "python -m coursekit.finish"]
CODE = re.compile(r"(`+).*?\1", re.DOTALL)
PATH = re.compile(r"(?<![\w./-])[\w-]*[./][\w./-]+")


class Share(NamedTuple):
    target: str  # the page or folder that Quarto is given
    names: list[str]


def is_quicker(site: Site, files: list[str]) -> bool:
    """Whether the site can be rendered in shares, and has enough pages to repay the extra runs."""
    pages, runs = len(site.page_names), len(shares(site, site.page_names))
    work = (pages + START_COST_IN_PAGES * runs) / most_processes(GIGABYTES)
    return work < pages and _can_be_split(site) and not _names_other_files(site, files)


def _can_be_split(site: Site) -> bool:
    """Not if anything but our own scripts runs, or has to see all the pages in one render."""
    project, website = site.quarto.get("project", {}), site.quarto.get("website", {})
    scripts = [project.get("pre-render"), project.get("post-render")]
    return (
        [s[0] if isinstance(s, list) and len(s) == 1 else s for s in scripts] == SCRIPTS
        and manifest.renders_only_pages(site)
        and not website.keys() & {"site-url", "llms-txt"}  # each makes one file of all the pages
        and not any(site.root.glob("_quarto-*.yml"))  # a profile could change any of these
        and not any(site.page(name).uses_knitr for name in site.page_names)
    )


def _names_other_files(site: Site, files: list[str]) -> bool:
    """Whether a page or a setting names a file that a copy would lack, such as a hidden one."""
    paths = map(Path, [*files, *site.page_names, GENERATED])
    copied = {part for path in paths for part in (path, *path.parents)}
    settings = {str(file) for name in site.page_names for file in metadata_files(name)}
    texts = {name: str(site.settings(name)) for name in settings}
    named = set()
    for page in map(site.page, site.page_names):
        texts[page.name] = page.header + CODE.sub("", page.prose)
        named |= {Path(block.file) for block in page.blocks}
    for name, text in texts.items():
        for word in set(PATH.findall(text)):
            path = Path(
                os.path.normpath(word.lstrip("/") if word[0] == "/" else Path(name).parent / word)
            )
            named |= {path, *path.parents}
    return any(os.path.lexists(site.root / path) for path in named - copied)


def shares(site: Site, names: list[str]) -> list[Share]:
    """The pages by folder, largest share first. A folder with more than a core's work is split."""
    sizes = {name: (site.root / name).stat().st_size for name in names}
    for_one_core = sum(sizes.values()) / most_processes(GIGABYTES)
    targets = defaultdict(list)
    for name in names:
        targets[name.partition("/")[0]].append(name)
    found = []
    for target, pages in targets.items():
        parts = min(len(pages), math.ceil(sum(map(sizes.__getitem__, pages)) / for_one_core) or 1)
        found += [Share(target, pages[start::parts]) for start in range(parts)]
    return sorted(found, key=lambda share: -sum(map(sizes.__getitem__, share.names)))


def render(site: Site, output: Path, files: list[str]) -> bool:
    """Render every page, and say whether that worked. `files` are the site's other files.

    A copy may still lack a file that a theme or a filter loads, and then Quarto fails in it.
    The home page is rendered in the site itself, which also publishes `.nojekyll`.
    """
    listings = [name for name in site.page_names if manifest.lists_pages(site, name)]
    others = (name for name in site.page_names if name not in listings)
    home, *rest = sorted(others, key=lambda name: name != "index.qmd")
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        runs = [stack.enter_context(running(site, output, home, *QUIET, copy=site.root))]
        for share in shares(site, rest):
            if not _wait(runs, most_running=most_processes(GIGABYTES) - 1):
                return False
            busy = {run.root for run in runs if run.process.returncode is None}
            copy = _idle_copy(site, files, Path(temporary), busy)
            _list_only(site, share, copy)
            count = "" if share.names == [share.target] else f"{len(share.names)} of the pages in "
            print(f"Rendering {count}{share.target}", file=sys.stderr, flush=True)
            run = running(site, copy / "_site", share.target, *QUIET, copy=copy)
            runs.append(stack.enter_context(run))
        if not _wait(runs, most_running=0):
            return False
        for folder in Path(temporary).glob("*/_site"):
            shutil.copytree(folder, output, copy_function=_add, dirs_exist_ok=True)
    render_again(site, output, listings)  # which read the other pages' output
    post_render.finish(site, output, site.page_names)
    return True


def _idle_copy(site: Site, files: list[str], folder: Path, busy: set[Path]) -> Path:
    """A used copy if there is one, since Quarto takes seconds to index a new one."""
    copy = next(path for n in itertools.count() if (path := folder / str(n)) not in busy)
    if not copy.exists():
        for name in [*files, *site.page_names]:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(site.root / name, copy / name)
    return copy


def _list_only(site: Site, share: Share, copy: Path) -> None:
    settings = json.loads((site.root / GENERATED).read_bytes())
    within = (name for name in site.page_names if name.startswith(share.target))
    others = [f"!/{name}" for name in within if name not in share.names]
    settings["project"]["render"] = settings["project"].get("render", []) + others
    write(copy / GENERATED, json.dumps(settings, ensure_ascii=False).encode())


def _wait(runs: list[Render], most_running: int) -> bool:
    """Wait until so few are running. False as soon as one has failed."""
    while not any(statuses := [run.process.poll() for run in runs]):
        if statuses.count(None) <= most_running:
            return True
        time.sleep(0.05)
    return False


def _add(source: str, target: str) -> None:
    """Each run writes Quarto's libraries, and an `index.html` that only redirects."""
    if not Path(target).exists():
        shutil.copy2(source, target)
