"""A running `quarto preview` or `course preview`."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

PATIENCE = 90_000  # milliseconds


@contextmanager
def preview(root, program="quarto"):
    log = root.parent / "preview.log"
    command = [shutil.which(program), "preview", "--no-browser", "--host", "127.0.0.1"]
    env = os.environ | {"QUARTO_PYTHON": sys.executable}
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=root, env=env, stdout=output, stderr=subprocess.STDOUT)
    try:
        while not (address := re.search(r"Listening on .*?(http://[\d.:]+/)", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        yield address[1]
    finally:
        print(log.read_text())
        for running in (
            [*process.children(recursive=True), process] if process.poll() is None else []
        ):
            with suppress(psutil.NoSuchProcess):
                running.kill()
        process.wait()
