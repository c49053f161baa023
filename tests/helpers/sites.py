"""Small sites for tests, made with the project's own settings, library and tooling."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import yaml

ROOT = Path(__file__).parents[2]
SUB_PATH = "/some/course/"
SHARED = ["src", "bibliography", "_macros.tex", "404.html", "environment.yml"]


def make_site(folder, written=None, copied=()):
    """`written` maps file names to text. `copied` names real pages, which bring their results."""
    results = [f"_freeze/{name.removesuffix('.qmd')}" for name in copied]
    settings = [f"{name}/_metadata.yml" for name in ("lectures", "lectures/solutions", "exams")]
    for name in [*SHARED, "package.json", *settings, *copied, *results]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / name).is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, folder / name, ignore=ignore)
        elif (ROOT / name).is_file():
            shutil.copyfile(ROOT / name, folder / name)
    settings = yaml.safe_load((ROOT / "_quarto.yml").read_text("utf-8"))
    settings["website"] |= {"navbar": {"left": [], "search": True}, "sidebar": {"contents": "auto"}}
    del settings["website"]["page-footer"]
    # Not the real course.yml, in which an instructor may name pages that this site lacks.
    usual = {"_quarto.yml": yaml.safe_dump(settings), "course.yml": ""}
    for name, text in (usual | (written or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def run(site, *command, **env):
    """Run a command, such as `course build` or `quarto render`, in a site."""
    env = os.environ | {"QUARTO_PYTHON": sys.executable} | env
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run([shutil.which(command[0]), *command[1:]], cwd=site, env=env, **pipes)


def build(site, *arguments):
    done = run(site, "course", "build", *arguments)
    assert done.returncode == 0, done.stdout
    return done.stdout


def contents(site):
    """The files of a built site that has a listing, in a form to compare."""
    files = {path.relative_to(site).as_posix(): path for path in site.rglob("*") if path.is_file()}
    found = {name: path.read_bytes() for name, path in files.items()}
    listings = sorted(json.loads(found["listings.json"]), key=str)
    return found | {"listings.json": listings}


class Host(SimpleHTTPRequestHandler):
    """Serves a site as GitHub Pages does: under a sub-path, with its own 404 page."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/-/outside")

    def send_error(self, code, message=None, explain=None):
        page = Path(self.directory, "404.html")
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if page.is_file() and self.command == "GET":
            self.wfile.write(page.read_bytes())

    def log_message(self, *_):
        pass


@contextmanager
def serve(output):
    """Serve a built site on the loopback address, and give its address, ending in a slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=output)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
