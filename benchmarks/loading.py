"""Time a first visit to a lecture on a slow line, side by side with stock Quarto.

python -m benchmarks.loading

The baseline is the same page and stored results in a Quarto website with the default theme and the
same menus. What Quarto would fetch from other hosts is served beside it, which saves it the time to
connect to them. The server speaks HTTP/1.1. The lectures are built into `_site/` from their stored
results. Leave the machine otherwise idle.
"""

import gzip
import html
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import yaml
from playwright.sync_api import Browser, sync_playwright

from benchmarks.builds import measure
from coursekit.assets.browser_files import node_modules
from coursekit.project import site_settings
from coursekit.project.relations import title
from coursekit.project.site import Site
from coursekit.render.engine import notebook

# Much mathematics; many pictures; tables and several diagrams.
LECTURES = ["07-logistic-regression", "13-generative-intro", "21-transformers"]
# 1.6 Mbit/s down, in bytes a second, with the latency in milliseconds.
LINE = {"offline": False, "latency": 150, "downloadThroughput": 200e3, "uploadThroughput": 94e3}
# The versions that Quarto asks another host for.
STOCK_LIBRARIES = ["mathjax@3", "jquery@3.5.1", "requirejs@2.3.6"]
DIAGRAM = re.compile(r'```\{=html\}\n<pre class="diagram"[^>]*>(.*?)</pre>\n', re.DOTALL)

# A browser draws no frame while a style sheet blocks it, so the frame after the one that finds the
# formula ready comes when it has been painted.
WATCH = """window.readable = (async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const isReady = (formula) => {
    const drawn = formula.querySelector(".katex-html, mjx-math");
    const fonts = [...document.fonts].filter(({ family }) => /KaTeX|MJX/.test(family));
    formula.getBoundingClientRect(); // laying it out asks for its fonts
    return drawn && fonts.some(({ status }) => status === "loaded") &&
      [...drawn.querySelectorAll(":not(:has(*))")].every((part) => {
        const { fontStyle, fontWeight, fontFamily } = getComputedStyle(part);
        const family = fontFamily.replace("MJXZERO, ", "").split(",")[0];
        return !(part.textContent.match(/[^\\s\\u200b]/) || part.matches("mjx-c")) ||
          document.fonts.check(`${fontStyle} ${fontWeight} 1em ${family}`);
      });
  };
  let formula;
  do await frame();
  while (!((formula = document.querySelector("main .math")) && isReady(formula)));
  await frame();
  return performance.now() / 1000;
})()"""


def plain_notebook(site: Site, name: str) -> str:
    """The page with its stored results, and with its diagrams as Quarto's own Mermaid cells."""
    made = notebook(site, site.page(name))
    cells = [{"cell_type": "raw", "metadata": {}, "source": made["header"]}, *made["cells"]]
    for cell in cells:
        text = "".join(cell["source"])
        text = DIAGRAM.sub(lambda found: f"```{{mermaid}}\n{html.unescape(found[1])}\n", text)
        cell["source"] = text.splitlines(keepends=True)
    return json.dumps({"cells": cells, "metadata": made["metadata"], "nbformat": 4})


def stock(folder: Path, site: Site, maths: object) -> Path:
    """Only the timed lectures are rendered. The other pages are there for the menus."""
    shutil.copytree(site.root / "bibliography", folder / "bibliography")
    for name in site.page_names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"---\n{yaml.safe_dump({'title': title(site, name)})}---\n")
    website = site.quarto["website"] | site_settings.settings(site)["website"] | {"search": True}
    settings = {"project": {"type": "website"}, "website": website, "html-math-method": maths}
    text = yaml.safe_dump(settings | {"bibliography": site.quarto["bibliography"], "toc": True})
    for name in LECTURES:
        (folder / f"lectures/{name}.ipynb").write_text(plain_notebook(site, f"lectures/{name}.qmd"))
        (folder / f"lectures/{name}.qmd").unlink()
        text = text.replace(f"{name}.qmd", f"{name}.ipynb")
    (folder / "_quarto.yml").write_text(text)
    for name in LECTURES:
        measure.command(folder, f"quarto render lectures/{name}.ipynb")
        page = folder / f"_site/lectures/{name}.html"
        text = re.sub(r"<script src=[^>]*/polyfill/[^>]*></script>", "", page.read_text())
        page.write_text(re.sub(r"https://cdn.jsdelivr.net/npm/(\w+)@[\d.]+", r"/npm/\1", text))
    (folder / "_site/npm").symlink_to(folder.parent / "node_modules")
    (folder / "_site/katex").symlink_to(node_modules(site) / "katex/dist")
    return folder / "_site"


def without_diagrams(built: Path) -> Path:
    """Quarto loads Mermaid before it draws anything, which hides the rest of the comparison."""
    folder = shutil.copytree(built, built.with_name("_spared"), symlinks=True)
    for page in folder.glob("lectures/*.html"):
        page.write_text(re.sub(r".*site_libs/quarto-diagram/.*", "", page.read_text()))
    return folder


class Host(SimpleHTTPRequestHandler):
    """Compresses text, and lets the browser keep a file for ten minutes, as GitHub Pages does."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            return self.send_error(404)
        is_text = path.suffix in (".html", ".css", ".js", ".json", ".svg")
        body = compressed(path) if is_text else path.read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip" if is_text else "identity")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


@cache
def compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Visit(NamedTuple):
    seconds: float
    kilobytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.kilobytes:,.0f} kB"


def visit(browser: Browser, address: str, slow: bool) -> Visit:
    """With an empty cache: the time until the first formula can be read, and the bytes by then."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page, sizes = context.new_page(), []
        page.add_init_script(WATCH)
        session = context.new_cdp_session(page)
        session.on("Network.dataReceived", lambda part: sizes.append(part["encodedDataLength"]))
        session.send("Network.enable")
        if slow:
            session.send("Network.emulateNetworkConditions", LINE)
        page.goto(address, wait_until="commit")
        return Visit(page.evaluate("readable"), sum(sizes) / 1000)


def main(folder: Path) -> None:
    course = Site.holding(Path.cwd())
    subprocess.run(["course", "build", *(f"lectures/{name}.qmd" for name in LECTURES)], check=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, *STOCK_LIBRARIES], check=True)
    katex = stock(folder / "katex", course, {"method": "katex", "url": "/katex/"})
    sites = {
        "This course": course.output,
        "Stock, MathJax": stock(folder / "mathjax", course, "mathjax"),
        "Stock, KaTeX": katex,
        "Stock, KaTeX, no diagrams": without_diagrams(katex),
    }
    print(f"| Lecture | {' | '.join(sites)} |\n|---|{'--:|' * len(sites)}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in LECTURES:
            visits = []
            for built in sites.values():
                with serve(built) as root:
                    visit(browser, f"{root}lectures/{name}.html", slow=False)  # warms the server
                    visits.append(visit(browser, f"{root}lectures/{name}.html", slow=True))
            ours, *others = visits
            cells = [f"{other}: {other.seconds / ours.seconds:.1f} times" for other in others]
            print(f"| {name} | {ours} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
