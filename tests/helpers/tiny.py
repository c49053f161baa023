"""A site with the engine alone and a library that imports nothing heavy, so it builds quickly."""

from sites import ROOT

from coursekit.project.site import Site

SETTINGS = """\
project:
  type: website
engines:
  - path: engine.js
results-depend-on: [widgets]
website:
  search: false
format:
  html:
    theme: none
    minimal: true
"""
PAINT = '''\
import struct
import zlib

from IPython.display import Image


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def square(side):
    """A black picture."""
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes(side * (side + 1))))
    return Image(b"\\x89PNG\\r\\n\\x1a\\n" + header + pixels + chunk(b"IEND", b""))
'''
SIZE = 'def side():\n    """In pixels."""\n    return {}\n'


def cell(code):
    return f"\n```{{python}}\n{code}\n```\n\n"


def logged(name, body):
    """A page that notes each of its executions, for `executed`."""
    note = f"#| include: false\nwith open('../ran', 'a') as log:\n    print({name!r}, file=log)"
    return f"---\ntitle: {name}\n---\n{cell(note)}{body}"


def drawing(name, module):
    options = "#| label: fig-square\n#| fig-cap: A square.\n"
    code = f"from toy import {module}, paint\npaint.square({module}.side())"
    return logged(name, f"{cell(options + code)}Its side is `{{python}} {module}.side()` pixels.\n")


LIBRARY_SITE = {
    "environment.yml": "dependencies:\n  - widgets=1.0\n  - linter=1.0\n",
    "src/toy/__init__.py": "",
    "src/toy/paint.py": PAINT,
    "src/toy/size.py": SIZE.format(10),
    "src/toy/double.py": "def side():\n    from . import size\n\n    return 2 * size.side()\n",
    "src/toy/fixed.py": SIZE.format(7),
    "index.qmd": drawing("index", "size") + "\n{{< source toy.size.side >}}\n",
    "indirect.qmd": drawing("indirect", "double"),
    "other.qmd": drawing("other", "fixed"),
}


def make(folder, files):
    root = folder / "site"
    engine = {js.name: js.read_text("utf-8") for js in ROOT.glob("src/coursekit/quarto/*.js")}
    for name, text in ({"_quarto.yml": SETTINGS} | engine | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return Site.holding(root).root


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def executed(root):
    """The pages that have executed since the last call, by their own account."""
    log = root.parent / "ran"
    names = log.read_text().split() if log.exists() else []
    log.unlink(missing_ok=True)
    return sorted(names)


def snapshot(*folders):
    return {path: path.read_bytes() for f in folders for path in f.rglob("*") if path.is_file()}
