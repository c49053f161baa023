"""The table that markers type in: its columns, and the marks that a group shares.

Its `answers` column holds digests: of each written answer, as in `q1=3fa2c1d0`, of the `file`, and
of the path that the file was `at`. So the table alone says which answers are identical, and which
have changed, however it has been sorted.
"""

import re
from collections import defaultdict
from pathlib import Path

from coursekit.grade import sheets
from coursekit.grade.sheets import Row
from coursekit.util.files import folded

AUTOMATIC = ("file", "total", "out of")
NEEDED = (*AUTOMATIC, "assignment", "answers")
TYPED = ("comment", "adjustment")
QUESTIONS = [f"Question {number}" for number in range(1, 100)]
FEEDBACK = "feedback file"
KNOWN = ("left to mark", "notes", "name", "ID", "late", "group", "changed", FEEDBACK)
NOT_GRADED = "NOT GRADED."  # starts the note of a row on which the grader itself failed
BETWEEN_NAMES = re.compile(r"[,;&/+\n]|\band\b")


def read(path: Path) -> list[Row] | None:
    """None if the file is not such a table."""
    return sheets.read(path, NEEDED, [*KNOWN, *TYPED, *QUESTIONS])


def read_any(path: Path) -> list[Row] | None:
    """Such a table, or one with automatic points only, as the first release wrote."""
    return read(path) or sheets.read(path, AUTOMATIC)


def digests(row: Row) -> dict[str, str]:
    return {f"Question {n}": digest for n, digest in re.findall(r"q(\d+)=(\w+)", row["answers"])}


def members(row: Row) -> frozenset[str]:
    """The names in its byline."""
    names = BETWEEN_NAMES.split(folded(row["group"]))
    return frozenset(" ".join(name.split()) for name in names) - {""}


def label(row: Row) -> str:
    return f"{row['name']} ({row['ID']})" if row["name"] and row["ID"] else row["file"]


class Groups:
    """The rows of a table that share a mark or a comment."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = defaultdict(list)
        for row in rows:
            for column in [*digests(row), "comment"]:
                self._rows[self._key(row, column)].append(row)

    @staticmethod
    def _key(row: Row, column: str) -> tuple[object, ...]:
        answers = digests(row)
        answer = tuple(answers.items()) if column == "comment" else answers.get(column)
        return members(row), column, answer

    def sharing(self, row: Row, column: str) -> list[Row]:
        """Those of its group with an identical answer, or for `comment` identical answers."""
        return self._rows[key] if all(key := self._key(row, column)) else [row]

    def typed(self, row: Row, column: str) -> list[str]:
        """The row's own mark or comment, or else the different ones that those sharing it have."""
        if row[column]:
            return [row[column]]
        cells = [other[column] for other in self.sharing(row, column) if other[column]]
        return list(
            {cell if (n := sheets.as_number(cell)) is None else n: cell for cell in cells}.values()
        )
