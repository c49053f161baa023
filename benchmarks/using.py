"""Time the quick commands, and the built site as a first-time visitor's browser meets it.

./course build && ./course run python -m benchmarks.using
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from coursekit.project.site import Site
from coursekit.render.exercises import in_browser

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests" / "helpers"))

from editors import Editor  # noqa: E402
from readers import visit  # noqa: E402
from sites import serve  # noqa: E402

COMMANDS = ["--help", "status", "post check", "check lectures/06-perceptron.qmd", "check", "build"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*arguments: str) -> float:
    line = [ROOT / "course", *arguments]
    return seconds(partial(subprocess.run, line, cwd=ROOT, check=True, capture_output=True))


def new_blog() -> float:
    with tempfile.TemporaryDirectory() as folder:
        return command("new", f"{folder}/blog")


def load(browser: Browser, address: str) -> float:
    """With an empty cache, until the mathematics, diagrams and sliders are drawn."""
    with browser.new_context() as context:
        return seconds(partial(visit, context.new_page(), address))


def runs(browser: Browser, address: str) -> tuple[float, float]:
    """The first press of Run, which starts Python, and the second."""
    with browser.new_context() as context:
        visit(page := context.new_page(), address)
        editor = Editor(page, 1)
        return seconds(editor.run), seconds(editor.run)


def row(work: str, times: dict[str, float]) -> None:
    slowest = max(times, key=times.__getitem__)
    median = statistics.median(times.values())
    print(f"| {work} | {median:.2f} | {times[slowest]:.2f} {slowest} |", flush=True)


def main() -> None:
    print("| Work | Median (s) | Slowest (s) |\n|---|--:|--:|")
    works = {line: partial(command, *line.split()) for line in COMMANDS} | {"new DIR": new_blog}
    for line, work in works.items():
        row(f"`./course {line}`", {f"(run {n})": work() for n in range(1, 6)})

    site = Site(ROOT)
    pages = {name: name.replace(".qmd", ".html") for name in site.page_names}
    lectures = {name: page for name, page in pages.items() if name.startswith("lectures/")}
    warmups = {
        n: page for n, page in pages.items() if n.startswith("warmups/") and n.count("/") == 1
    }
    with serve(site.output) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for work, chosen in [("Loading a lecture", lectures), ("Loading a warmup", warmups)]:
            row(work, {name: load(browser, url + page) for name, page in chosen.items()})
        both = {n: runs(browser, url + p) for n, p in warmups.items() if in_browser(site.page(n))}
        for number, work in enumerate(["The first Run in a page", "The second Run"]):
            row(work, {name: pair[number] for name, pair in both.items()})


if __name__ == "__main__":
    main()
