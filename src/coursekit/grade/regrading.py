"""Grading again: finds each student's earlier row, and keeps what was typed in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath

from coursekit.grade import exports, sheets, table
from coursekit.grade.sheets import Row
from coursekit.util.text import first_few


def carry_over(earlier: list[Row], rows: list[Row]) -> Iterator[str]:
    """Copy all that was typed in the earlier table into `rows`, and say what has changed.

    A student who was not graded this time keeps their whole row.
    """
    pairs = list(zip(earlier, _matches(earlier, rows), strict=True))
    questions = [name for name in table.QUESTIONS if any(name in row for row in rows)]
    computed = {column for row in rows for column, cell in row.items() if cell}
    computed = (computed | {"notes"}) - {"name", "ID", "late", "group"}  # which may have been typed
    kept, matched = [old for old, new in pairs if new is None], {id(new) for _, new in pairs}
    names = {_file(old) for old in kept}
    if unsure := [r["file"] for r in rows if id(r) not in matched and _file(r) in names]:
        yield (
            f"A file has a new row if only its name links it to an earlier one: {', '.join(unsure)}"
            ". If both are one student's, copy the marks and delete the earlier row."
        )
    for old, new in pairs:
        if new is not None:
            for column in (column for column in old if column not in computed):
                if (column, old[column]) != ("late", "yes") or not _is_canvas(new):
                    new[column] = new[column] or old[column]
            if "E+" not in old["ID"]:  # as a spreadsheet shortens a long number
                new["ID"] = old["ID"] or new["ID"]
            yield from _changes(old, new, questions)
    rows += kept
    before, after = table.Groups([Row(old) for old in earlier]), table.Groups(rows)
    for old, new in pairs:  # what a row had from its group, and would now lose, becomes its own
        for column in [*questions, "comment"]:
            cells = before.typed(old, column)
            if len(cells) == 1 and after.typed(new or old, column) != cells:
                (new or old)[column] = cells[0]
    yield "The marks and comments that were typed are kept." + (
        f" So are the rows that were not graded this time ({len(kept)})." if kept else ""
    )


def copy_beside(earlier: list[Row], rows: list[Row]) -> Iterator[str]:
    """Keep the cells of a table from the first release, which had no column to type in.

    What an instructor meant by `comment` or `Question 1` there is unknown, so none is read as ours.
    """
    ours = {sheets.plain(column) for column in [*rows[0], *table.KNOWN, *table.QUESTIONS]}
    copied, left = dict[str, None](), []
    files = [Row(file=old["file"]) for old in earlier]
    for old, new in zip(earlier, _matches(files, rows), strict=True):
        if new is None:
            left.append(old["file"])
            continue
        for column, cell in old.items():
            if cell and cell != new[column] and column != "file":
                while sheets.plain(column) in ours or new[column]:
                    column = f"earlier {column}"
                new[column], copied[column] = cell, None
    if copied:
        yield f"Copied from the earlier table, and not counted: {', '.join(copied)}."
    if left:
        yield f"These rows are only in the earlier table: {first_few(left)}."


def _changes(old: Row, new: Row, questions: list[str]) -> Iterator[str]:
    was, now = table.digests(old), table.digests(new)
    changed = [name for name in questions if was.get(name) != now.get(name)]
    if changed:
        yield f"{table.label(new)} has changed the answer to {', '.join(changed)}."
    if _number(old["adjustment"]) > 0 and _number(new["total"]) > _number(old["total"]):
        changed.append("total")
        yield (
            f"{table.label(new)} now has {new['total']} from the checks, up from {old['total']}. "
            f"Is the adjustment of {old['adjustment']} still due?"
        )
    changed += re.findall(r"total|Question \d+", old["changed"])
    new["changed"] = ", ".join(name for name in ["total", *questions] if name in changed)


def _matches(earlier: list[Row], rows: list[Row]) -> list[Row | None]:
    """For each earlier row, its student's new one, if there is no doubt which that is."""
    by_id, by_name, by_place = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in rows:
        by_id[_ids(row)[0] if row["ID"] or row["name"] else ""].append(row)
        by_name[_file(row)].append(row)
        by_place[_digest(row, "at")].append(row)  # its name depends on what it is graded with
    uses = Counter(key for old in earlier for key in _ids(old))
    unchanged = sum(any(_agree(old, new, "file") for new in by_name[_file(old)]) for old in earlier)
    is_same_class = unchanged > max(1, len(earlier) / 2)

    def with_id(old: Row) -> Iterator[Row]:
        for key in _ids(old):
            if key and uses[key] == len(by_id[key]) == 1 and not _is_mistaken(old, by_id[key][0]):
                yield by_id[key][0]

    def unchanged_in_place(old: Row) -> Iterator[Row]:
        return (new for new in by_place[_digest(old, "at")] if _agree(old, new, "file"))

    def with_name(old: Row) -> Iterator[Row]:
        named = [*by_place[_digest(old, "at")], *by_name[_file(old)]]
        return (new for new in named if _is_one_student(old, new, is_same_class))

    found, taken = list[Row | None]([None] * len(earlier)), set()
    for candidates in (with_id, unchanged_in_place, with_name):  # the surest first
        for place, old in enumerate(earlier):
            if found[place] is None:
                found[place] = next((r for r in candidates(old) if id(r) not in taken), None)
                taken.add(id(found[place]))
    return found


def _ids(row: Row) -> list[str]:
    """The ID that was typed, if any, and then the one in the file's name."""
    typed, named = sheets.as_id(row["ID"]), exports.identify(_file(row))
    if not named or named.student.system == "Gradescope":  # which numbers only the submission
        return [typed]
    return [named.key] if typed in ("", named.student.id) else [typed, named.key]


def _is_mistaken(old: Row, new: Row) -> bool:
    """Canvas gives each upload a new number, so two different hw_3_1_final.ipynb are not its."""
    was, now = exports.identify(_file(old)), exports.identify(_file(new))
    has_one_number = bool(was and now and was.order == now.order > 0 and _is_canvas(new))
    return has_one_number and not (_agree(old, new, "file") or _agree(old, new, "at"))


def _is_one_student(old: Row, new: Row, is_same_class: bool) -> bool:
    """For two files of one name. Many students leave the notebook's name as it is."""
    first, second = table.members(old), table.members(new)
    if is_same_class and _agree(old, new, "file"):
        return True
    if not (first and second):
        return is_same_class and len(_file(new).parts) > 1  # it is in the student's own folder
    is_in_place = is_same_class or _digest(old, "at") == _digest(new, "at")
    return first == second and (len(first) == 1 or is_in_place)  # each of a group has a copy


def _agree(old: Row, new: Row, kind: str) -> bool:
    """A table from the first release has no digests, and so none that differ."""
    return _digest(old, kind) in ("", _digest(new, kind))


def _digest(row: Row, kind: str) -> str:
    return found[1] if (found := re.search(rf"\b{kind}=(\w+)", row["answers"])) else ""


def _file(row: Row) -> PurePath:
    return PurePath(row["file"].lstrip("'"))


def _is_canvas(row: Row) -> bool:
    return bool((named := exports.identify(_file(row))) and named.student.system == "Canvas")


def _number(cell: str) -> Fraction:
    return sheets.as_number(cell) or Fraction()
