"""The table of grades and each student's feedback, and where they are kept."""

import os
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from pathlib import Path

from coursekit.grade import pages, regrading, sheets, table
from coursekit.grade.answers import Work
from coursekit.grade.assignment import Assignment
from coursekit.grade.marking import Mark
from coursekit.grade.sheets import Row
from coursekit.grade.submissions import Submission
from coursekit.project.rubric import Item, number, total
from coursekit.project.site import Site
from coursekit.util import digests
from coursekit.util.errors import CourseError
from coursekit.util.programs import git

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# Some spreadsheets cut a line at semicolons and tabs, whatever the quotes say.
LATER_FORMULA = re.compile(r"""(?<=[;\t\n])(?=[\s"]*[=+\-@＝＋－＠])""")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
MOST_ERRORS = 10


@dataclass
class Result:
    submission: Submission
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # that its cells raised
    work: Work = field(default_factory=Work)

    def earned(self, items: list[Item]) -> Fraction:
        return total([i for i in items if i.name in self.marks and self.marks[i.name].passed])


def _row(assignment: Assignment, result: Result) -> Row:
    items, submission, work = assignment.automatic, result.submission, result.work
    parts = {item.part: [other for other in items if other.part == item.part] for item in items}
    points = {part: result.earned(its_items) for part, its_items in parts.items()}
    points |= {"total": result.earned(items), "out of": total(items)}
    points["left to mark"] = total(assignment.questions)
    # Where an answer was not found, any change to the file may be a change to the answer.
    whole = "none" if submission.main.fault else digests.of_file(submission.main.path)
    answers = (work.answers.get(question.name) for question in assignment.questions)
    place = digests.digest(os.fsencode(submission.main.whole.resolve()))
    known = {f"q{n}": answer.digest if answer else whole for n, answer in enumerate(answers, 1)}
    known |= {"file": whole, "at": place}
    student = submission.student
    cells = {
        "file": submission.name,
        **{column: number(value) for column, value in points.items()},
        "notes": " ".join(result.notes),
        "name": student.name,
        "ID": student.id,
        "late": "yes" if student.late else "",
        "group": work.byline,
        **dict.fromkeys([*(q.name for q in assignment.questions), *table.TYPED, "changed"], ""),
        "assignment": assignment.name,
        "answers": " ".join(f"{name}={digest[:8]}" for name, digest in known.items()),
    }
    return Row({column: as_text(cell) for column, cell in cells.items()})


def as_text(value: str) -> str:
    """Escape a value so that a spreadsheet does not run it as a formula."""
    value = LATER_FORMULA.sub("'", printable(value))
    return f"'{value}" if FORMULA.match(value) else value


def printable(text: str) -> str:
    """Replace the characters that a terminal would act on."""
    return UNPRINTABLE.sub("\ufffd", text)


def feedback(assignment: Assignment, result: Result) -> str:
    submission, automatic = result.submission, assignment.automatic
    files = [submission.name, *(file.path.name for file in submission.others)]
    lines = [assignment.title, " with ".join(files), "", *result.notes]
    earned, possible = number(result.earned(automatic)), number(total(automatic))
    lines.append(f"Points from the checks: {earned} of {possible}")
    if by_hand := total(assignment.items) - total(automatic):
        lines.append(f"Points for a person to mark: {number(by_hand)} more")
    for part, title in dict.fromkeys((item.part, item.title) for item in assignment.items):
        lines += ["", f"{part}: {title}".removesuffix(": ")]
        for item in (item for item in assignment.items if item.part == part):
            lines += (textwrap.indent(line, "  ") for line in _item(item, result))
    if result.errors:
        lines += ["", "Errors, when it was run from the top:"]
        lines += (textwrap.indent(error, "  ") for error in result.errors[:MOST_ERRORS])
    return printable("\n".join(lines) + "\n")


def _item(item: Item, result: Result) -> Iterator[str]:
    points, mark = number(item.points), result.marks.get(item.name)
    if not item.automatic:
        yield blank_for(item)
    elif mark and mark.passed:
        yield f"✓ {item.name}: {points} of {points}"
    else:
        yield f"✗ {item.name}: 0 of {points}"
        if mark:
            yield textwrap.indent(mark.message, "    ")


def blank_for(question: Item) -> str:
    return f"· {question.name}: __ of {number(question.points)}. {question.earned_by}"


def require_place(site: Site, path: Path, option: str, suffix: str = ".csv") -> None:
    """Refuse, before the work begins, a place where the grades cannot or must not go."""
    if path.is_dir() or path.suffix.lower() != suffix:
        raise CourseError(f"{option} takes the name of a {suffix} file to write, and not {path}.")
    for public in (site.output, site.root / "src", site.root / "_freeze"):
        if path.resolve().is_relative_to(public.resolve()):
            raise CourseError(f"What is in {public.name} is published. Keep grades elsewhere.")
    if git(path.parent, "ls-files", "--", path.name):
        raise CourseError(f"Git tracks {path}, so grades there would be shared. Use another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CourseError(f"Cannot make the folder {path.parent}: {error.strerror}.") from None
    if not os.access(path.parent, os.W_OK):
        raise CourseError(f"Cannot write in {path.parent}. Choose another folder for {option}.")


def save(site: Site, assignment: Assignment, results: list[Result], path: Path) -> Iterator[str]:
    """Write the table, feedback and marking pages, and say what was done. Nothing is lost."""
    rows = [_row(assignment, result) for result in results]
    if path.exists():
        yield from _keep_typed(assignment, path, rows)
    texts = [feedback(assignment, result) for result in results]
    texts += [saved_feedback(path.parent, row) for row in rows[len(results) :]]
    if _is_taken(path):
        spare = _free_name(path, "old")
        try:
            for old, new in zip(_outputs(path), _outputs(spare), strict=True):
                if old.exists():
                    old.rename(new)
                    hide_from_git(new)
                    yield f"The earlier {old.name} is kept as {new.name}."
        except OSError as error:  # as when Excel has it open
            yield f"The earlier grades could not be moved ({error.strerror}), and stay as they are."
            path = _free_name(path, "new")
    _, folder, marking = _outputs(path)
    folder.mkdir()
    for row, text in zip(rows, texts, strict=True):
        stem = re.sub(r"[^\w .()-]", "_", row["file"].removeprefix("'")).lstrip(". -")
        stem = stem.encode()[:200].decode(errors="ignore")
        names = (folder / (f"{stem} ({n}).txt" if n > 1 else f"{stem}.txt") for n in count(1))
        file = next(name for name in names if not name.exists())
        file.write_text(text, "utf-8")
        row[table.FEEDBACK] = f"./{folder.name}/{file.name}"
    columns = list(dict.fromkeys(column for row in rows for column in row))
    path.write_bytes(sheets.written(rows, columns).encode("utf-8-sig"))  # Excel needs the mark
    hidden = [hide_from_git(path), hide_from_git(folder)]
    aside = " Git is set to ignore them." if all(hidden) else ""
    if assignment.questions:
        entries = [(row, r.work, r.submission.main) for row, r in zip(rows, results, strict=False)]
        marking.mkdir()
        hide_from_git(marking)
        pages.write(site, assignment, entries, marking)
        yield f"To mark the written answers, open {marking / 'question-1.html'}."
    yield f"The grades are in {path}, and the feedback is in {folder}.{aside}"


def _keep_typed(assignment: Assignment, path: Path, rows: list[Row]) -> Iterator[str]:
    """From the table that is there, unless it is another assignment's."""
    if earlier := table.read(path):
        if any(row["assignment"] == assignment.name for row in earlier):
            yield from regrading.carry_over(earlier, rows)
    elif earlier := table.read_any(path):
        # Only its feedback names the assignment, as in "Assignment 3 · Logistic regression".
        texts = (file.read_text("utf-8-sig", "replace") for file in _outputs(path)[1].glob("*.txt"))
        title = next(texts, assignment.title).partition("\n")[0]
        if title.partition(" · ")[0] == assignment.title.partition(" · ")[0]:
            yield from regrading.copy_beside(earlier, rows)


def saved_feedback(folder: Path, row: Row) -> str:
    """The feedback that a row of the table in this folder names, or nothing if it is not there."""
    path = folder / row[table.FEEDBACK]
    is_ours = re.fullmatch(r"\./[^/\\]+-feedback/[^/\\]+\.txt", row[table.FEEDBACK])
    return path.read_text("utf-8-sig", "replace") if is_ours and path.is_file() else ""


def _outputs(path: Path) -> list[Path]:
    return [path, *(path.with_name(f"{path.stem}-{kind}") for kind in ("feedback", "marking"))]


def _is_taken(path: Path) -> bool:
    return any(output.exists() for output in _outputs(path))


def _free_name(path: Path, word: str) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{word}{n}") for n in count(1))
    return next(name for name in numbered if not _is_taken(name))


def hide_from_git(path: Path) -> bool:
    """Add a path to `.git/info/exclude`, which is never committed. False outside a repository."""
    places = git(path.parent, "rev-parse", "--git-path", "info/exclude", "--show-prefix")
    if not places:
        return False
    list_file, prefix, *_ = places.split("\n")
    if not git(path.parent, "check-ignore", "--", path.name):
        exclude = path.parent / list_file
        exclude.parent.mkdir(exist_ok=True)
        pattern = re.sub(r"[\\*?\[ ]", r"\\\g<0>", f"/{prefix}{path.name}")
        with exclude.open("a", encoding="utf-8") as file:
            file.write(f"\n{pattern}\n")
    return True
