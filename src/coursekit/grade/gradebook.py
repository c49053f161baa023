"""`course gradebook`: from the marked table to the files that Canvas or Moodle takes."""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path, PurePath

from coursekit.grade import exports, report, rosters, sheets, table
from coursekit.grade.assignment import Assignment, find
from coursekit.grade.sheets import Row
from coursekit.project.rubric import number, total
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

Roster = rosters.Canvas | rosters.Moodle


@dataclass
class Grade:
    row: Row
    student: Row  # in the roster
    marks: dict[str, Fraction]  # by their columns: the checks' total, questions and adjustment
    comment: str

    @property
    def points(self) -> Fraction:
        return sum(self.marks.values(), Fraction())


def write(
    site: Site, marks: Path, export: Path, column: str | None, out: Path, scale: bool
) -> None:
    """Nothing is written unless every row is sound."""
    if not (rows := table.read(marks)):
        raise CourseError(
            f"{marks.name} has no rows from `course grade`, or has lost one of these columns: "
            f"{', '.join(table.NEEDED)}. If an earlier version wrote it, grade again over it."
        )
    assignment = find(site, next((row["assignment"] for row in rows if row["assignment"]), ""))
    roster = rosters.read(export, column or assignment.title)
    factor = _factor(assignment, roster, scale)
    grades = _grades(assignment, rows, roster, marks.name)
    if out.exists() and (out.samefile(export) or out.samefile(marks) or table.read_any(out)):
        raise CourseError(f"--out would replace {out}. Give another name.")
    report.require_place(site, out, "--out")
    lines = list(_remarks(grades, roster, marks.parent))
    feedback = out.with_name(f"{out.stem}-feedback.zip")
    grades = [grade for grade in grades if not roster.why_closed(grade.student)]
    with zipfile.ZipFile(feedback, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade in grades:
            grade.student[roster.column] = f"{round(float(grade.points * factor), 2):g}"
            text = _feedback(assignment, grade, marks.parent)
            name, content, is_found = roster.give_feedback(grade.student, grade.row["file"], text)
            archive.writestr(name, content)
            if not is_found:
                lines.append(f"With no file handed in, {name} in the zip must be sent by hand.")
    out.write_bytes(sheets.written(roster.rows, roster.columns).encode())
    for path in (out, feedback):
        report.hide_from_git(path)
    lines.append(f"{out} has {len(grades)} grades. {roster.advice.format(zip=feedback.name)}")
    print(report.printable("\n".join(lines)))


def _factor(assignment: Assignment, roster: Roster, scale: bool) -> Fraction:
    ours, theirs = total(assignment.items), sheets.as_number(roster.maximum)
    if not theirs:
        raise CourseError(
            f"The export's maximum for `{roster.column}` is {roster.maximum!r}. Correct it."
        )
    if scale or abs(theirs - ours) < 0.005:
        return theirs / ours if scale else Fraction(1)
    raise CourseError(
        f"{assignment.title} is out of {number(ours)}, but `{roster.column}` is out of "
        f"{roster.maximum}. Change that and export again, or add "
        "--scale to convert each grade."
    )


def _grades(assignment: Assignment, rows: list[Row], roster: Roster, file: str) -> list[Grade]:
    students: dict[str, list[Row]] = {}
    for student in roster.students:
        students.setdefault(roster.id_of(student), []).append(student)
    limits = {"total": total(assignment.automatic)} | {
        q.name: q.points for q in assignment.questions
    }
    grades, faults, seen, groups = [], [], dict[str, int](), table.Groups(rows)
    for row in rows:
        marks, problems = _marks(row, groups, limits)
        problems = list(_on_grading(assignment, row)) or problems
        key, named = sheets.as_id(row["ID"]), exports.identify(PurePath(row["file"]))
        if not key:
            problems.append("it has no ID. Type the one that the export has")
        elif key not in students:
            problems.append(f"the ID {row['ID']} is not on the roster")
        elif len(students[key]) > 1:
            problems.append(f"the ID {key} is on the roster twice")
        elif seen.setdefault(key, row.number) != row.number:
            problems.append(f"row {seen[key]} has the ID {key} too")
        elif named and {named.student.system, type(roster).__name__} == {"Canvas", "Moodle"}:
            problems.append(f"it came from {named.student.system}, and the export did not")
        if problems:
            faults += [f"{file}, row {row.number}, {table.label(row)}: {p}." for p in problems]
        else:
            comment = "\n".join(groups.typed(row, "comment"))
            grades.append(Grade(row, students[key][0], marks, comment))
    if faults:
        raise CourseError(report.printable("\n".join([*faults, "Nothing was written."])))
    return grades


def _on_grading(assignment: Assignment, row: Row) -> Iterator[str]:
    """Why the row's automatic points cannot be used. A row that was added by hand has blanks."""
    worth = {"out of": total(assignment.automatic), "left to mark": total(assignment.questions)}
    cells = ((sheets.as_number(row[column]), points) for column, points in worth.items())
    if row["assignment"] not in ("", assignment.name) or any(
        cell is not None and abs(cell - points) > 0.01 for cell, points in cells
    ):
        yield f"it was graded by another rubric than {assignment.name} now has. Grade it again"
    if row["notes"].startswith(table.NOT_GRADED) and not row["adjustment"]:
        yield "its code was not graded. Grade it again, or type its points as the adjustment"


def _marks(
    row: Row, groups: table.Groups, limits: dict[str, Fraction]
) -> tuple[dict[str, Fraction], list[str]]:
    marks, problems = {}, []
    for column, limit in limits.items():
        cells = groups.typed(row, column)
        if not cells:
            problems.append(f"{column} is missing")
        elif cells[1:]:
            problems.append(f"{column} is missing, and its group has both {' and '.join(cells)}")
        elif (mark := sheets.as_number(cells[0])) is None:
            problems.append(f"{column} is {cells[0]!r}, which is not a number")
        elif not 0 <= mark <= max(limit, round(limit, 3)):  # the table has three decimals
            too = "low" if mark < 0 else "high"
            problems.append(
                f"{column} is {cells[0]}, which is too {too}: it is out of {number(limit)}"
            )
        else:
            marks[column] = mark
    if row["adjustment"] and not problems:
        adjustment, most = sheets.as_number(row["adjustment"]), sum(limits.values())
        if adjustment is None:
            problems.append(f"the adjustment is {row['adjustment']!r}, which is not a number")
        elif not 0 <= sum(marks.values()) + adjustment <= most:
            problems.append(f"the adjustment takes the grade outside 0 to {float(most):g}")
        else:
            marks["adjustment"] = adjustment
    return marks, problems


def _remarks(grades: list[Grade], roster: Roster, folder: Path) -> Iterator[str]:
    """What to look at before uploading."""
    graded = {roster.id_of(grade.student) for grade in grades}
    absent = [student for student in roster.students if roster.id_of(student) not in graded]

    def is_late(grade: Grade) -> bool:  # Moodle says so only in the worksheet
        return bool(grade.row["late"] or re.search(r"\blate\b", grade.student["Status"]))

    def students(test: Callable[[Grade], object]) -> list[Row]:
        return [grade.student for grade in grades if test(grade)]

    lists = {
        "Handed in nothing, so left as they were": [
            s for s in absent if not s["Status"].startswith("Submitted")
        ],
        "Handed in, but not in the table, so grade again": [
            s for s in absent if s["Status"].startswith("Submitted")
        ],
        "Late, with no adjustment": students(lambda g: is_late(g) and not g.row["adjustment"]),
        "Changed since it was marked": students(lambda g: g.row["changed"]),
        "Excused, not assigned or locked, so left as they were": students(
            lambda g: roster.why_closed(g.student)
        ),
        "Their feedback lacks the checks' messages, which are not beside the table": students(
            lambda g: not report.saved_feedback(folder, g.row)
        ),
    }
    for heading, listed in lists.items():
        if listed:
            names = (f"{roster.name_of(s)} ({roster.id_of(s)})" for s in listed)
            yield f"{heading}: {'; '.join(names)}."


def _feedback(assignment: Assignment, grade: Grade, folder: Path) -> str:
    """For the student. It leaves out the row's notes, which are for the instructor."""
    marks, possible = grade.marks, number(total(assignment.items))
    lines = [assignment.title, f"Grade: {number(grade.points)} of {possible}"]
    automatic = number(total(assignment.automatic))
    lines.append(f"Points from the checks: {number(marks['total'])} of {automatic}")
    if marks.get("adjustment"):
        lines.append(f"Adjustment: {float(marks['adjustment']):+g}")
    lines += ["", grade.comment] if grade.comment else []
    saved = re.search(
        r"(?ms)^Points from the checks.*?\n\n(.*)", report.saved_feedback(folder, grade.row)
    )
    blanks = "\n".join(map(report.blank_for, assignment.questions))
    details = saved[1] if saved else blanks
    for question in assignment.questions:
        details = details.replace(
            f"· {question.name}: __", f"· {question.name}: {number(marks[question.name])}"
        )
    return report.printable("\n".join([*lines, "", details.rstrip(), ""]))
