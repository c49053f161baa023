"""Tells whose a file is from the name that a learning system's export gives it."""

import re
from pathlib import Path, PurePath
from typing import NamedTuple

from coursekit.util.errors import CourseError
from coursekit.util.text import parse_yaml, read_text

# lib/content_zipper.rb in canvas-lms. An anonymous export has no name.
CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>LATE_)?(?P<id>anon_[^\W_]+|[1-9]\d*)_"
    r"(?:(?P<order>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
# mod/assign/classes/downloader.php in Moodle: a folder's name, or the start of a file's.
MOODLE = re.compile(
    r"(?P<name>[^_]*)(?:_(?P<id>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?"
)
GRADESCOPE, GRADESCOPE_LIST = re.compile(r"submission_(?P<id>\d+)"), "submission_metadata.yml"
BLACKBOARD = re.compile(
    r".+_(?P<id>[^_]+)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))(?P<file>.+)"
)
SYSTEMS = {"Moodle": MOODLE, "Gradescope": GRADESCOPE, "Blackboard": BLACKBOARD, "Canvas": CANVAS}


class Student(NamedTuple):
    system: str = ""
    id: str = ""
    name: str = ""
    late: bool = False  # only Canvas says


class Identity(NamedTuple):
    student: Student
    file: PurePath  # as the student named it
    order: int  # higher for a later upload, or 0 if the system does not say

    @property
    def key(self) -> str:
        """The same for all of one student's files."""
        dated = 0 < self.order <= 31  # as in ada_2027_10_05.py, where the name is all that differs
        return (self.student.name if dated else "") + (self.student.id or self.student.name)


def identify(path: PurePath) -> Identity | None:
    """By the outermost part of the path that a system has named."""
    for depth, part in enumerate(path.parts, 1):
        for system, pattern in SYSTEMS.items():
            if not (found := pattern.fullmatch(part)):
                continue
            fields = {key: value or "" for key, value in found.groupdict().items()}
            file, inside = fields.get("file", ""), path.parts[depth:]
            if system in ("Canvas", "Blackboard") and inside and not file.lower().endswith(".zip"):
                continue  # they name files only, so this is a folder such as fall_2027_10_hw
            if file or inside:
                name, late = fields.get("name", ""), bool(fields.get("late"))
                order = int(fields.get("order", "").replace("-", "") or 0)
                student = Student(system, fields["id"], name, late)
                return Identity(student, PurePath(file, *inside), order)
    return None


def gradescope_students(path: Path) -> dict[str, Student]:
    """Those in an export's list, by the name of their folder or file. A group is one entry."""
    try:
        students = {}
        for key, entry in parse_yaml(read_text(path, path.name), path.name).items():
            ids, names = (
                "; ".join(str(person.get(field) or "") for person in entry[":submitters"])
                for field in (":sid", ":name")
            )
            students[key] = Student("Gradescope", ids, names)
        return students
    except (CourseError, LookupError, TypeError, AttributeError):
        return {}  # it is then a class with a folder each
