"""Hand-ins for tests, and the post commands run in this process."""

import base64
import io
import json
import zipfile
from pathlib import Path

from PIL import Image

from coursekit import cli
from coursekit.posts.conversion.convert import Settings, convert
from coursekit.posts.intake.handin import HandIn
from coursekit.posts.sanitizing.html import parse
from coursekit.project.site import Site

PLOTLY = "application/vnd.plotly.v1+json"


def picture(colour="red", kind="PNG", **options):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, kind, **options)
    return file.getvalue()


RED, BLUE = picture("red"), picture("blue")


def encoded(data):
    return base64.b64encode(data).decode()


def page(text="Some words.", title="A title", author="Student A", date="2026-03-14", more=""):
    return f"---\ntitle: {title}\nauthor: {author}\ndate: {date}\n{more}\n---\n\n{text}\n"


def prose(source, kind="markdown", **more):
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(True)} | more


def code(source, *outputs, **metadata):
    return {"cell_type": "code", "metadata": metadata, "source": source, "outputs": list(outputs)}


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def display(data):
    return {"output_type": "display_data", "metadata": {}, "data": data}


def notebook(*cells, **metadata):
    cells = [prose(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


class Imported:
    """A hand-in, converted in memory. The first of `files` is its document."""

    def __init__(self, folder, files, **given):
        document = write(folder, files) / next(iter(files))
        converted = convert(HandIn("it", document, folder, is_folder=True), Settings(**given))
        self.post, self.notes = converted.post, "\n".join(converted.notes)
        self.details, self.html = self.post.details, self.post.body
        self.body = parse(self.html)
        self.text = " ".join(self.body.text_content().split())

    def texts(self, path):
        return [" ".join(element.text_content().split()) for element in self.body.xpath(path)]

    @property
    def formulas(self):
        return self.texts("//*[contains(@class, 'math')]")

    @property
    def pictures(self):
        return [self.post.files[name] for name in self.body.xpath("//img/@src")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def post_command(root, *words):
    """Run `course post …` on a site, and return its exit status."""
    args = cli.parser().parse_args(["post", *map(str, words)])
    return args.run(Site(Path(root)), args)
