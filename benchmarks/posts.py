"""Time and memory of importing and publishing posts, as the input grows.

python -m benchmarks.posts
"""

import base64
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from coursekit.posts.blog.new import make_blog

PUBLISH = (
    "from pathlib import Path; from coursekit.project.site import Site; "
    "from coursekit.posts.publishing.publish import publish; "
    "publish(Site(Path.cwd()), Path.cwd() / 'built')"
)
PROSE = "We fit $f(x) = w^T x$ to the *training* rows, and then score it on the rest. " * 6
TABLE = f"<table class='dataframe'>{('<tr>' + '<td>0.123</td>' * 6 + '</tr>') * 5}</table>"
rng = random.Random(0)


def figure(side):
    file = io.BytesIO()
    Image.frombytes("L", (side, side), rng.randbytes(side * side)).save(file, "PNG")
    return shown("image/png", base64.b64encode(file.getvalue()).decode())


def shown(kind, content):
    return {"output_type": "display_data", "metadata": {}, "data": {kind: content}}


def line(n):
    return {"output_type": "stream", "name": "stdout", "text": f"epoch {n} loss 0.1\n"}


def notebook(n, groups):
    """One code cell and one paragraph for each group of outputs."""
    cells = [{"cell_type": "raw", "source": f"---\ntitle: Post {n}\nauthor: Student {n}\n---"}]
    for outputs in groups:
        cells.append({"cell_type": "markdown", "source": f"## Step\n{PROSE}"})
        cells.append({"cell_type": "code", "source": "model.fit(X, y)\n" * 8, "outputs": outputs})
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def ordinary(n):
    groups = [[figure(180)], [shown("text/html", TABLE)], [line(k) for k in range(20)]]
    return notebook(n, groups * 3)


def many_outputs(count):
    kinds = [line, lambda _: shown("text/html", TABLE), line, lambda _: figure(20)]
    outputs = [kinds[n % 4](n) for n in range(count)]
    return notebook(0, [outputs[n : n + 100] for n in range(0, count, 100)])


def measure(site, *command):
    """Seconds by the clock and of processor time, and the largest process's memory."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=site, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, command
    memory = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    processor = used.ru_utime + used.ru_stime
    return f"{time.perf_counter() - start:.1f} s ({processor:.1f} s), {memory:.0f} MB"


CASES = {
    "100 posts": lambda: map(ordinary, range(100)),
    "1,000 posts": lambda: map(ordinary, range(1000)),
    "1,000 outputs": lambda: [many_outputs(1000)],
    "10,000 outputs": lambda: [many_outputs(10_000)],
    "A 30 MB notebook": lambda: [notebook(0, [[figure(750)] for _ in range(40)])],
}

with tempfile.TemporaryDirectory() as scratch:
    empty = Path(scratch, "empty")
    make_blog(empty, "Blog", "")
    subprocess.run(["course", "build", "index.qmd"], cwd=empty, check=True, capture_output=True)
    print("| Input | Size | Import | Publish | Publish again |\n|---|---|---|---|---|")
    for number, (name, texts) in enumerate(CASES.items()):
        site, inbox = Path(scratch, f"site-{number}"), Path(scratch, f"inbox-{number}")
        make_blog(site, "Blog", "")
        for folder in (inbox, site / "built"):
            folder.mkdir()
        shutil.copy(empty / "_site" / "index.html", site / "built")
        size = sum((inbox / f"{n}.ipynb").write_text(text) for n, text in enumerate(texts()))
        steps = [("course", "post", "add", inbox), *[(sys.executable, "-c", PUBLISH)] * 2]
        figures = " | ".join(measure(site, *step) for step in steps)
        print(f"| {name} | {size / 1e6:.1f} MB | {figures} |", flush=True)
