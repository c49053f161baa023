"""What Canvas and Moodle export for entering grades, and the files that they take back."""

import re
from html import escape
from pathlib import Path, PurePath

from coursekit.grade import exports, sheets
from coursekit.grade.sheets import Row
from coursekit.project.page import KERNELSPEC
from coursekit.util import markup, notebooks
from coursekit.util.errors import CourseError


class Canvas:
    """The gradebook. See lib/gradebook_exporter.rb and lib/gradebook_importer.rb in canvas-lms."""

    NEEDED = ("ID", "Section")
    # The importer knows these by their order.
    IDENTITY = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID")
    IDENTITY_AFTER = ("Integration ID", "Root Account", "Section")
    ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)")

    def __init__(self, rows: list[Row], column: str) -> None:
        titles = {name: found[1] for name in rows[0] if (found := self.ASSIGNMENT.fullmatch(name))}
        wanted = sheets.plain(column)
        named = [n for n, title in titles.items() if wanted in map(sheets.plain, (n, title))]
        named = named or [n for n in titles if re.match(rf"{re.escape(wanted)}\b", sheets.plain(n))]
        if len(named) != 1 or not wanted:
            raise CourseError(
                f"--column must name one of these: {'; '.join(named or titles) or 'none is there'}."
            )
        self.column = named[0]
        # Canvas sets every mark that a file holds, so other assignments are left out.
        identity = (name for name in (*self.IDENTITY, *self.IDENTITY_AFTER) if name in rows[0])
        self.columns = [*identity, self.column]
        possible = [row for row in rows if sheets.plain(row[self.columns[0]]) == "points possible"]
        if not possible:
            raise CourseError("Canvas's export has lost its row Points Possible. Export it again.")
        possible[0][self.columns[0]], self.maximum = "    Points Possible", possible[0][self.column]
        self.students = [row for row in rows if row["ID"]]
        self.rows = possible[:1] + self.students
        for row in self.students:
            row["ID"] = sheets.as_id(row["ID"])
        self.advice = "Upload it with Grades > Import, and {zip} with Re-Upload Submissions."

    def id_of(self, student: Row) -> str:
        return student["ID"]

    def name_of(self, student: Row) -> str:
        return student["Student"] or f"{student['LastName']}, {student['FirstName']}"

    def why_closed(self, student: Row) -> str:
        return {"EX": "excused", "N/A": "not assigned"}.get(student[self.column].upper(), "")

    def give_feedback(self, student: Row, file: str, text: str) -> tuple[str, bytes, bool]:
        """A file for the zip, and whether the system will find its student.

        Canvas goes by the numbers of the student and of a file that they handed in, and shows the
        feedback under that file's name: `infer_comment_context_from_filename` in assignment.rb.
        """
        name = next(filter(exports.CANVAS.fullmatch, PurePath(file).parts), "")
        found = exports.CANVAS.fullmatch(name)
        if not (found and found["order"] and found["id"] == student["ID"]):
            return (
                f"{_letters(self.name_of(student))}_{student['ID']}_feedback.txt",
                text.encode(),
                False,
            )
        if name.lower().endswith(".ipynb"):
            cell = notebooks.markdown_cell(markup.code_block(text, "text"))
            return name, notebooks.serialized([cell], {"kernelspec": KERNELSPEC}), True
        return f"{name}.txt", text.encode(), True


class Moodle:
    """The offline grading worksheet. See mod/assign/feedback/offline/ and file/ in Moodle."""

    NEEDED = ("Identifier", "Grade", "Last modified (grade)")
    COMMENTS = "Feedback comments"
    IDENTITY = ("Full name", "Status", "Grade can be changed", "Scale", COMMENTS)

    def __init__(self, rows: list[Row], column: str) -> None:
        """A worksheet is for one assignment, so there is no column to choose."""
        if "Scale" in rows[0]:
            raise CourseError("Moodle grades this assignment on a scale. Set its type to Point.")
        self.column, self.columns = "Grade", list(rows[0])
        self.rows = self.students = [row for row in rows if self.id_of(row)]
        self.maximum = {sheets.plain(name): cell for name, cell in rows[0].items()}.get(
            "maximum grade", ""
        )
        self.advice = "Upload it with Upload grading worksheet" + (
            ". It has the feedback too, so you need {zip} only if you want that as files."
            if self.COMMENTS in self.columns
            else ", and {zip} with Upload multiple feedback files in a zip."
        )

    def id_of(self, student: Row) -> str:
        return re.sub(r"^\D*", "", student["Identifier"])

    def name_of(self, student: Row) -> str:
        return student["Full name"] or student["Identifier"]

    def why_closed(self, student: Row) -> str:
        return "locked" if student["Grade can be changed"].casefold() == "no" else ""

    def give_feedback(self, student: Row, file: str, text: str) -> tuple[str, bytes, bool]:
        """Fill in the worksheet too, which holds HTML. What was typed in Moodle stays above."""
        title, *rest = escape(text, quote=False).splitlines()
        typed = student[self.COMMENTS].partition(title)[0].removesuffix("<br>")
        student[self.COMMENTS] = "<br>".join([*filter(None, [typed]), title, *rest])
        folder = f"{_letters(self.name_of(student))}_{self.id_of(student)}_assignsubmission_file_"
        return f"{folder}/feedback.txt", text.encode(), True


def read(path: Path, column: str) -> Canvas | Moodle:
    if rows := sheets.read(path, Moodle.NEEDED, Moodle.IDENTITY):
        return Moodle(rows, column)
    if rows := sheets.read(path, Canvas.NEEDED, Canvas.IDENTITY + Canvas.IDENTITY_AFTER):
        return Canvas(rows, column)
    raise CourseError(
        f"{path.name} lists no students as Canvas or Moodle does. Canvas's gradebook (Grades > "
        f"Export) has the columns {' and '.join(Canvas.NEEDED)}. Moodle's grading worksheet, "
        f"downloaded in English, has {', '.join(Moodle.NEEDED)}."
    )


def _letters(name: str) -> str:
    """Both systems cut a file's name at underscores, and look for numbers."""
    return " ".join(re.findall(r"[^\W\d_]+", name)) or "student"
