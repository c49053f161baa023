"""Runs in Pyodide, inside `worker.js`: executes one exercise and reports what happens."""

import io
import json
import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

from pyodide.code import eval_code

MOST_CHARACTERS, MOST_LINES, MOST_DRAWINGS = 10_000, 200, 12
PAGE_MODULE = "course_page"  # a library draws by importing this and calling `draw(panels)`

Report = Callable[..., None]


class Screen(io.TextIOBase):
    """Standard output, which passes text and drawings on in order until it is full."""

    def __init__(self, report: Report) -> None:
        self.report, self.text, self.drawings, self.full = report, "", 0, False

    def write(self, text: str) -> int:
        if text and not self.full:
            room = (self.text + text[:MOST_CHARACTERS])[:MOST_CHARACTERS]
            room = "\n".join(room.split("\n")[:MOST_LINES])
            self.full = len(room) < len(self.text) + len(text)
            self.report("text", text=room[len(self.text) :])
            self.text = room
            if self.full:
                self.report("note", text="The rest of the output is left out.")
        return len(text)

    def draw(self, panels: list[Any]) -> None:
        self.drawings += 1
        if self.drawings <= MOST_DRAWINGS:
            self.report("drawing", panels=panels)
        elif self.drawings == MOST_DRAWINGS + 1:
            self.report("note", text="The rest of the drawings are left out.")


def execute(code: str, name: str, namespace: dict[str, Any]) -> Any:
    """Run code as a notebook's cell, and give the value of its last line."""
    file = f"<{name}>"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    return eval_code(code, namespace, filename=file)


def describe(error: BaseException) -> str:
    """A traceback of the reader's own lines."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [f for f in summary.stack if f.filename.startswith("<exercise")]
    lines = [line.replace(", in <module>", "") for line in summary.stack.format()]
    text = "".join([*lines[-8:], *summary.format_exception_only()])
    return text.replace('File "<exercise', "Exercise").replace('>", line', ", line").rstrip()


def attempt(
    code: str, name: str, namespace: dict[str, Any], report: Report = lambda *_, **__: None
) -> tuple[Any, BaseException | None]:
    """The code's value, or else its error. Without `report`, its output is dropped."""
    screen = Screen(report)
    sys.modules[PAGE_MODULE] = page = ModuleType(PAGE_MODULE)
    vars(page).update(draw=screen.draw)
    with redirect_stdout(screen), redirect_stderr(screen):
        try:
            value = execute(code, name, namespace)
            if value is not None and not hasattr(value, "_ipython_display_"):
                print(repr(value))
            return value, None
        except BaseException as error:  # even `exit()`
            return None, error


def run(request: str, send: Callable[[str], None]) -> None:
    def report(kind: str, **details: Any) -> None:
        send(json.dumps({"kind": kind, **details}))

    job = json.loads(request)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for code in job["setup"]:
        if error := attempt(code, "set-up", namespace)[1]:
            report("error", text=f"The page's own set-up failed.\n{describe(error)}")
            return
    *earlier, own = job["codes"]
    broken = []
    for number, code in enumerate(earlier, 1):
        report("running", number=number)
        if code is None or attempt(code, f"exercise {number}", namespace)[1]:
            broken.append(number)
    report("running", number=len(earlier) + 1)
    _, error = attempt(own, f"exercise {len(earlier) + 1}", namespace, report)
    if error:
        report("error", text=describe(error)[:MOST_CHARACTERS])
        if isinstance(error, ModuleNotFoundError):
            report("note", text="The page has NumPy alone. For other packages, use the notebook.")
        for number in broken if isinstance(error, NameError) else []:
            text = f"Exercise {number} did not run to its end. Does this one need it?"
            report("note", text=text)
    # An answer may be there to check even if the lines that try it out have failed.
    for line in [] if isinstance(error, SyntaxError) else job["checks"]:
        verdict, fault = attempt(line, "check", namespace)
        text = f"✗ There is nothing to check. {describe(fault)}" if fault else str(verdict)
        report("verdict", text=text[:MOST_CHARACTERS], passed=bool(verdict))
