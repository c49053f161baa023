"""Runs in Pyodide, inside `worker.js`: executes one exercise and reports what happens."""

import io
import linecache
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from json import dumps, loads
from symtable import symtable
from textwrap import dedent
from traceback import TracebackException
from types import ModuleType
from typing import Any, NamedTuple

from pyodide.code import eval_code

MAX_CHARACTERS, MAX_LINES, MAX_DRAWINGS = 10_000, 200, 12
TAIL_LINES = 20  # of output that passes a limit, the end is shown too
PAGE_MODULE = "course_page"  # a library draws by importing this and calling `draw(panels)`
VERDICT = re.compile(r"([✓✗]) (\w+) is (right|not right yet)\.")  # how a check prints its result

Report = Callable[..., None]


class Exercise(NamedTuple):
    number: int
    code: str
    names: list[str]  # the answers that have a check
    skip: bool  # it had to be stopped, or crashed Python


class Output:
    """What one step of a run prints and draws. It is sent as it comes, up to the limits."""

    def __init__(self, report: Report, heading: str = "") -> None:
        self.report, self.heading = report, heading
        self.head, self.tail, self.written, self.drawings = "", "", 0, 0

    def send(self, kind: str, **details: Any) -> None:
        if self.heading:
            self.report("heading", text=self.heading)
            self.heading = ""
        self.report(kind, **details)

    def write(self, text: str) -> None:
        self.written += len(text)
        if text and not self.tail:
            head = (self.head + text[:MAX_CHARACTERS])[:MAX_CHARACTERS]
            head = "\n".join(head.split("\n")[:MAX_LINES])
            fits = len(head) - len(self.head)
            self.send("text", text=text[:fits])
            self.head, text = head, text[fits:]
        self.tail = (self.tail + text)[-MAX_CHARACTERS // 5 :]

    def draw(self, panels: list[Any]) -> None:
        self.drawings += 1
        if self.drawings <= MAX_DRAWINGS:
            self.send("drawing", panels=panels)
        elif self.drawings == MAX_DRAWINGS + 1:
            self.send("note", text=f"Drawings after the first {MAX_DRAWINGS} are left out.")

    def finish(self) -> None:
        tail = "".join(self.tail.splitlines(keepends=True)[-TAIL_LINES:])
        if missing := self.written - len(self.head) - len(tail):
            self.send("note", text=f"{missing:,} characters of output are left out, at the ⋮.")
            tail = f"\n⋮\n{tail}"
        if tail:
            self.send("text", text=tail)


class Stdout(io.TextIOBase):
    """Standard output and error. One serves the whole run, since a logger may hold on to it."""

    output: Output
    after_verdict = False

    def write(self, text: str) -> int:
        # A verdict is shown apart from the output, even if the reader's code called the check.
        verdict = VERDICT.match(text)
        if verdict:
            self.output.report("verdict", name=verdict[2], text=text, passed=verdict[1] == "✓")
        elif not (self.after_verdict and text == "\n"):
            self.output.write(text)
        self.after_verdict = bool(verdict)
        return len(text)


class Runner:
    """Runs the page's set-up cells when it is made, and then one job."""

    def __init__(self, setup: str, send: Callable[[str], None]) -> None:
        self.send, self.stdout = send, Stdout()
        sys.modules[PAGE_MODULE] = page = ModuleType(PAGE_MODULE)
        vars(page)["draw"] = lambda panels: self.stdout.output.draw(panels)
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        errors = (self.execute(code, "set-up") for code in loads(setup))
        self.setup_error = next((error for error in errors if error is not None), None)
        self.checker = self.namespace.get("check")  # the reader may use this name for a variable

    def report(self, kind: str, **details: Any) -> None:
        if "text" in details:
            details["text"] = details["text"][:MAX_CHARACTERS]
        self.send(dumps({"kind": kind, **details}))

    def run(self, request: str) -> None:
        if self.setup_error:
            self.report("error", text=f"The page's set-up failed.\n{describe(self.setup_error)}")
            return
        job = loads(request)
        *earlier, current = [Exercise(n, **fields) for n, fields in enumerate(job["exercises"], 1)]
        finished = [exercise for exercise in earlier if self.run_earlier(exercise)]

        self.report("running", number=current.number)
        error = self.execute(current.code, f"exercise {current.number}", Output(self.report))
        if error:
            self.report("error", text=describe(error))
        if isinstance(error, ModuleNotFoundError):
            self.report("note", text="The page has only NumPy. For more, use the notebook.")
        if isinstance(error, SyntaxError):  # none of the code has run
            return

        self.report("checking")
        # An answer may be there to check even if the lines that try it out have failed.
        passed = [self.check(name, self.report) for name in current.names if job["checking"]]
        if error or not all(passed):
            self.name_wrong_answers(current, finished)

    def run_earlier(self, exercise: Exercise) -> bool:
        """Run an earlier exercise without its output. If it does not finish, say so."""
        label = f"Exercise {exercise.number}"
        if exercise.skip:
            text = f"{label} was left out, because it did not finish. Edit or run it first."
            self.report("note", text=text)
            return False
        self.report("running", number=exercise.number)
        if error := self.execute(exercise.code, label.lower()):
            text = f"{label} did not run to its end, and this one may need it.\n{describe(error)}"
            self.report("earlier", text=text)
        return not error

    def name_wrong_answers(self, current: Exercise, earlier: list[Exercise]) -> None:
        """Name each earlier answer that `current` uses, directly or not, and that is wrong."""
        used, defined = global_names(current.code)
        for exercise in reversed(earlier):
            reads, defines = global_names(exercise.code)
            if used & (defines - defined):
                used |= reads
            for name in exercise.names:
                if name in used - defined and not self.check(name, ignore):
                    text = f"Exercise {exercise.number} fails its check of {name}"
                    self.report("earlier", text=f"{text}, which this exercise uses.")
            defined |= defines

    def check(self, name: str, report: Report) -> bool:
        def judge() -> Any:
            return (self.checker or self.namespace["check"])(name, self.namespace[name])

        if name not in self.namespace:
            text = f"✗ There is nothing to check, because {name} is not defined."
            report("verdict", name=name, text=text, passed=False)
            return False
        verdict, error = self.attempt(judge, Output(report, f"Output while checking {name}"))
        if error:
            text = f"✗ {name} could not be checked.\n{describe(error)}"
        else:
            text = f"{verdict}\n{where_raised(getattr(verdict, 'error', None))}".rstrip()
        report("verdict", name=name, text=text, passed=bool(verdict))
        return bool(verdict)

    def execute(self, code: str, label: str, output: Output | None = None) -> BaseException | None:
        """Run code as a notebook cell, which prints its last line's value. Return its error."""
        file = f"<{label}>"
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        step = partial(run_cell, code, file, self.namespace)
        return self.attempt(step, output or Output(ignore))[1]

    def attempt(self, step: Callable[[], Any], output: Output) -> tuple[Any, BaseException | None]:
        """Call `step`, with its prints going to `output`. Return its value and its error."""
        self.stdout.output = output
        with redirect_stdout(self.stdout), redirect_stderr(self.stdout):
            try:
                return step(), None
            except BaseException as error:  # even `exit()`
                return None, error
            finally:
                output.finish()


def ignore(kind: str, **details: Any) -> None:
    """A `Report` for steps whose output is not shown."""


def run_cell(code: str, file: str, namespace: dict[str, Any]) -> None:
    value = eval_code(code, namespace, filename=file)
    if value is not None and not hasattr(value, "_ipython_display_"):
        print(repr(value))


def global_names(code: str) -> tuple[set[str], set[str]]:
    """The global names that code reads, and those that it defines."""
    top = symtable(dedent(code), "exercise", "exec")  # `eval_code` dedents too
    tables = [top]
    for table in tables:
        tables += table.get_children()
    symbols = [symbol for table in tables for symbol in table.get_symbols()]
    read = {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    return read, {s.get_name() for s in top.get_symbols() if s.is_assigned()}


def describe(error: BaseException) -> str:
    """A traceback with only the reader's lines in it."""
    message = TracebackException.from_exception(error).format_exception_only()
    return f"{readers_frames(error)}{relabel(''.join(message))}".rstrip()


def where_raised(error: BaseException | None) -> str:
    """The reader's lines in the error that made a check fail, or in one that led to it."""
    while error and not readers_frames(error):
        error = error.__cause__ or error.__context__
    return readers_frames(error) if error else ""


def readers_frames(error: BaseException) -> str:
    stack = TracebackException.from_exception(error).stack
    stack[:] = [frame for frame in stack if frame.filename.startswith("<exercise")]
    return relabel("".join(stack.format()[-8:]))


def relabel(text: str) -> str:
    return re.sub(r'File "<exercise (\d+)>"(, line \d+)(, in <module>)?', r"Exercise \1\2", text)
