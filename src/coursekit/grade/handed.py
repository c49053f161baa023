"""One file that was handed in, and what its name and its code say about it."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePath

from coursekit.grade import code
from coursekit.grade.assignment import Assignment
from coursekit.grade.reading import KINDS, Source, cells_of
from coursekit.util.errors import CourseError
from coursekit.util.files import folded

# What Google Drive, a browser and Canvas add to a name that is taken.
COPY = re.compile(r"^(?:Copy of )+|(?: ?\(\d+\)|-\d+|-[0-9a-f]{8}(?:-[0-9a-f]+){4})+$")
QUOTED_FILE = re.compile(r"""['"]([\w(][-\w ()./]{0,200}\.\w{1,8})['"]""")
RUN = re.compile(r"""run_line_magic\('run', '(?:-\w+ +)*"?([-\w./]+?)(?:\.py)?["' ]""")


@cache
def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", folded(name)).rstrip("_")


@dataclass(eq=False)
class Handed:
    path: Path
    name: str  # its path within what was given
    whole: Path  # its path from the current folder, with each zip as a folder
    local: PurePath  # its path among its student's files, once those are known
    assignment: Assignment
    fault: str = ""  # why it could not be unpacked
    order: int = 0  # higher for a later upload

    @cached_property
    def is_code(self) -> bool:
        return self.path.suffix.lower() in KINDS

    @cached_property
    def is_script(self) -> bool:
        return self.path.suffix.lower() == ".py"

    @property
    def original(self) -> PurePath:
        """Its path without zips or the marks of a copy, which its other versions share."""
        return self.unzipped.with_name(COPY.sub("", self.local.stem) + self.local.suffix or "_")

    @property
    def unzipped(self) -> PurePath:
        folders = (part for part in self.local.parent.parts if not part.lower().endswith(".zip"))
        return PurePath(*folders, self.local.name)

    @property
    def age(self) -> tuple[int, list[int]]:
        """Higher for a later version."""
        marks = "".join(COPY.findall(self.local.stem))
        return self.order, [int(number) for number in re.findall(r"\d+", marks)]

    @cached_property
    def _read(self) -> tuple[list[Source], str]:
        if self.fault or not self.is_code:
            return [], self.fault
        try:
            return cells_of(self.path, self.assignment.folder), ""
        except CourseError as error:
            return [], str(error)

    @property
    def cells(self) -> list[Source]:
        return self._read[0]

    @property
    def problem(self) -> str:
        """Why it cannot be read, if it cannot."""
        return self._read[1]

    @cached_property
    def codes(self) -> list[str]:
        """Its cells, and the modules that they write."""
        written = (code.written_module(cell.code) for cell in self.cells)
        return [*(cell.code for cell in self.cells), *(each[1] for each in written if each)]

    @cached_property
    def answers(self) -> set[str]:
        """Those of the assignment that it defines or checks."""
        named = re.findall(r"""(?m)(?:\bcheck\(['"]|^def |^class )(\w+)""", "\n".join(self.codes))
        assigned = (name for cell in self.codes for name in code.names(cell).assigned)
        return {*named, *assigned} & self.assignment.answers.keys()

    @property
    def could_be_module(self) -> bool:
        return self.is_script and not any(map(code.written_module, self.codes))

    @cached_property
    def module(self) -> str | None:
        """The one of the course's modules that it is named after."""
        # A whole notebook, saved as a script, can have such a name too.
        if self.could_be_module and all(self.assignment.answers[name] for name in self.answers):
            stem = f"_{plain(self.local.stem)}_"
            return next((m for m in self.assignment.modules if f"_{plain(m)}_" in stem), None)
        return None

    @cached_property
    def prefix(self) -> str:
        """What has been put before a module's name to say whose it is."""
        return plain(self.original.stem).rpartition(plain(self.module or "_"))[0]

    @cached_property
    def wanted(self) -> set[str]:
        """The relative paths that its code names, and a file for each module that it imports."""
        text = "\n".join(statement for cell in self.codes for statement in code.statements(cell))
        modules = {name.partition(".")[0] for cell in self.codes for name in code.imports(cell)}
        names = {*QUOTED_FILE.findall(text), *(f"{m}.py" for m in [*modules, *RUN.findall(text)])}
        return {name for name in names if not name.startswith("/") and ".." not in name}

    def uses(self, name: str) -> bool:
        return folded(name) in self._wanted_names

    @cached_property
    def _wanted_names(self) -> set[str]:
        return {folded(PurePath(name).name) for name in self.wanted}
