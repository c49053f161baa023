"""Time the search on the built site, and on one with ten copies of each page.

./course build && ./course run python -m benchmarks.search
"""

import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.using import ROOT, seconds  # which also puts the tests' helpers on the path
from coursekit.project import search_index
from coursekit.project.page import html_of
from coursekit.project.site import Site

QUERIES = ["gradient", "learning rate", "cross-attention", "kernel trick", "DDPM", "bias variance"]


def grown(folder: Path, copies: int) -> Site:
    site, built = Site(folder), Site(ROOT)
    shutil.copytree(built.output, folder / "_site", ignore=shutil.ignore_patterns("pagefind"))
    (folder / "_quarto.yml").write_text("project: {type: website}")
    for name in map(Path, map(html_of, built.page_names)):
        for number in range(1, copies):
            shutil.copyfile(
                site.output / name, site.output / name.with_stem(f"{name.stem}-{number}")
            )
    return site


def edit(site: Site) -> None:
    page = site.output / "lectures/10-kernels.html"
    page.write_text(page.read_text("utf-8").replace("kernel", "colonel"), "utf-8")


def queries(site: Site) -> list[float]:
    """From typing each query until its results show. The first also loads the index."""
    from readers import visit
    from searches import search
    from sites import serve

    with serve(site.output) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        visit(page, url)
        return [seconds(partial(search, page, query)) for query in QUERIES]


if __name__ == "__main__":
    print("| Pages | Index | Index after an edit | First query | Later queries |")
    print("|--:|--:|--:|--:|--:|")
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            site = grown(Path(folder), copies)
            times = [seconds(update := partial(search_index.update, site, site.output))]
            edit(site)
            times.append(seconds(update))
            first, *later = queries(site)
            cells = " | ".join(f"{t:.2f} s" for t in [*times, first, statistics.median(later)])
            print(f"| {copies * len(Site(ROOT).page_names):,} | {cells} |", flush=True)
