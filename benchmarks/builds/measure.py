"""Times a command, or a preview as a browser sees it, and samples its memory meanwhile."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple
from urllib.request import urlopen

import psutil
from playwright.sync_api import sync_playwright

from coursekit.execute import shared
from coursekit.project.page import html_of
from coursekit.util.programs import end

PATIENCE = 3600  # seconds


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, {self.gigabytes:.1f} GB"


class Running:
    """A command in a site, with its output in a file beside the site."""

    def __init__(self, site: Path, command: str) -> None:
        self.log, self.peak, self.ended = site.with_suffix(".log"), 0, Event()
        env = {"QUARTO_PYTHON": sys.executable, "PYTHONPATH": str(site / "src")}
        env |= shared.variables(site)  # stock too trains a model once
        self.started = time.perf_counter()
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command.split(), cwd=site, env=os.environ | env, stdout=log, stderr=log
            )
        Thread(target=self._sample, daemon=True).start()

    def _sample(self) -> None:
        """The sum over its processes, which counts shared memory more than once."""
        while not self.ended.is_set():
            with suppress(psutil.Error):
                top = psutil.Process(self.process.pid)
                tree = [top, *top.children(recursive=True)]
                self.peak = max(self.peak, sum(process.memory_info().rss for process in tree))
            self.ended.wait(0.25)

    def cost(self) -> Cost:
        return Cost(time.perf_counter() - self.started, self.peak / 2**30)

    def fail(self) -> None:
        sys.exit(f"{self.log.read_text()[-3000:]}\n{self.process.args} failed")


def command(site: Path, line: str) -> Cost:
    running = Running(site, line)
    if running.process.wait():
        running.fail()
    running.ended.set()
    print(f"{site.name}: {line}: {(cost := running.cost())}", file=sys.stderr, flush=True)
    return cost


@contextmanager
def _preview(site: Path, line: str, name: str) -> Iterator[tuple[Running, str]]:
    """Yields once the page has been served, with its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    running = Running(site, f"{line} --no-browser --host 127.0.0.1 --port {port}")
    address, page = f"http://127.0.0.1:{port}/{html_of(name)}", b""
    try:
        while b"</main>" not in page:
            if running.process.poll() is not None:
                running.fail()
            time.sleep(0.1)
            with suppress(OSError), urlopen(address, timeout=PATIENCE) as reply:
                page = reply.read()
        yield running, address
    finally:
        running.ended.set()
        end(running.process)


def previews(site: Path, line: str, name: str) -> tuple[Cost, Cost]:
    """Until a preview first serves the page, and from an edit of its prose until that is shown."""
    with _preview(site, line, name) as (running, address), sync_playwright() as playwright:
        first, edits = running.cost(), []
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address, timeout=1000 * PATIENCE)
        for _ in range(3):
            page.wait_for_timeout(2000)
            running.started, running.peak = time.perf_counter(), 0
            sentence = add_prose(site / name)
            shown = f"document.body?.textContent.includes('{sentence}')"
            page.wait_for_function(shown, polling=50, timeout=1000 * PATIENCE)
            edits.append(running.cost())
        return first, sorted(edits)[1]


def add_prose(page: Path) -> str:
    sentence = f"Edited at {time.time_ns()}."
    with page.open("a", encoding="utf-8") as file:
        file.write(f"\n{sentence}\n")
    return sentence
