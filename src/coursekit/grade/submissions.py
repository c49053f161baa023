"""Sorts the files that were handed in into submissions, one for each student."""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from coursekit.grade import exports
from coursekit.grade.assignment import Assignment
from coursekit.grade.exports import Identity, Student
from coursekit.grade.handed import Handed, plain
from coursekit.grade.reading import KINDS
from coursekit.grade.unpacking import files_of
from coursekit.util.errors import CourseError
from coursekit.util.files import is_plain_file, matching

# What a student might hand in instead of code. Such a file is never shared among rows.
INSTEAD = re.compile(
    r"\.(pdf|html?|docx?|url|webloc|zip|7z|rar|tar|gz|tgz|ipynb\.(json|txt))$", re.IGNORECASE
)


@dataclass
class Submission:
    name: str  # of its row
    main: Handed  # the file to run
    others: list[Handed] = field(default_factory=list)
    student: Student = field(default_factory=Student)


def collect(
    paths: list[Path], assignment: Assignment, scratch: Path
) -> tuple[list[Submission], list[Path]]:
    """The submissions, and the files that belong to none."""
    files = _handed_in(paths, assignment, scratch)
    students, rest = _by_system(files)
    groups = [*students, *((Student(), group) for group in _by_folder(rest, top=True))]
    found = []
    for student, group in groups:
        main = max(group, key=lambda file: _rank(file, group))
        found.append(Submission(main.name, main, [f for f in group if f is not main], student))
    if not found:
        raise CourseError(f"There is no {', '.join(KINDS)} file to grade there.")
    uses = Counter(submission.name for submission in found)
    for submission in found:
        if uses[submission.name] > 1:
            submission.name = submission.main.whole.as_posix()
        if submission.main.path in paths:
            submission.others += _modules_beside(submission, assignment)
    placed = {file for _, group in groups for file in group}
    left = [file.whole for file in rest if file not in placed]
    return sorted(found, key=lambda submission: submission.name.casefold()), left


def single(folder: Path, assignment: Assignment, scratch: Path) -> Submission | None:
    """All that is in a folder, as one student's."""
    files = _handed_in([folder], assignment, scratch)
    for file in files:
        file.local = PurePath(file.name)
    if not files:
        return None
    main = max(files, key=lambda file: _rank(file, files))
    return Submission(main.name, main, [file for file in files if file is not main])


def _handed_in(paths: list[Path], assignment: Assignment, scratch: Path) -> list[Handed]:
    files: dict[Path, Handed] = {}  # by absolute path, so that none counts twice
    if missing := next((pattern for pattern in paths if not matching(pattern)), None):
        raise CourseError(f"There is no file or folder called {missing}.")
    paths = [path for pattern in paths for path in matching(pattern)]
    for given in paths:
        # With `submissions/*`, a folder's name may be all that says whose work it holds.
        owner = Path(given.name if len(paths) > 1 else "")
        for path, inner, fault in files_of(given, scratch):
            name = (owner / inner).as_posix() if inner.parts else given.name
            absolute = Path(os.path.abspath(given / inner))  # noqa: PTH100
            file = Handed(path, name, given / inner, absolute, assignment, fault)
            files.setdefault(absolute, file)
    return list(files.values())


def _by_system(files: list[Handed]) -> tuple[list[tuple[Student, list[Handed]]], list[Handed]]:
    """The files whose names say whose they are, by student, and the rest."""
    named = {file: found for file in files if (found := exports.identify(PurePath(file.name)))}
    lists = [f for f in files if f.path.name == exports.GRADESCOPE_LIST and f not in named]
    listed = {key: s for file in lists for key, s in exports.gradescope_students(file.path).items()}
    # Canvas gives no two files one number, so hw_3_2027_ada.py and hw_3_2027_bo.py are not its.
    numbered = defaultdict(set)
    for student, name, order in named.values():
        if student.system == "Canvas" and order:
            numbered[student.id, order].add((student.name, name.parts[0]))
    named = _without_lookalikes(named)
    students: dict[tuple[str, str], tuple[Student, list[Handed]]] = {}
    for file, found in sorted(named.items(), key=lambda each: each[1].order):
        (student, name, order), key = found, (found.student.system, found.key)
        known = listed.get(f"submission_{student.id}") if key[0] == "Gradescope" else student
        if known and len(numbered[student.id, order]) <= 1:
            file.local, file.order = name, order
            students[key] = known, [*students.get(key, (known, []))[1], file]
    placed = {*lists, *(file for _, group in students.values() for file in group)}
    return list(students.values()), [file for file in files if file not in placed]


def _without_lookalikes(named: dict[Handed, Identity]) -> dict[Handed, Identity]:
    """Canvas puts a class in one folder, so ada/hw_3_1_a.py and bo/hw_3_1_a.py are not its."""
    keys, folders = defaultdict(set), defaultdict(set)
    for file, found in named.items():
        if found.student.system == "Canvas":
            folder = file.whole.parents[len(found.file.parts) - 1]
            keys[folder].add(found.key)
            folders[found.key].add(folder)
    alone = {k for k, its in folders.items() if len(its) > 1 and all(keys[f] == {k} for f in its)}
    return {file: found for file, found in named.items() if found.key not in alone}


def _by_folder(files: list[Handed], top: bool) -> Iterator[list[Handed]]:
    """A folder with one piece of work is one student's. Any other is a class's.

    So hw.ipynb and hw (1).ipynb are a row each, since they may be two students' downloads.
    """
    depth = len(os.path.commonprefix([file.local.parts[:-1] for file in files]))
    folders = defaultdict(list)
    for file in files:
        file.local = PurePath(*file.local.parts[depth:])
        folders[file.local.parts[0] if file.local.parent.parts else ""].append(file)
    in_use = [name for name, folder in folders.items() if any(map(_could_be_work, folder))]
    code = defaultdict(list)
    for file in (file for file in files if file.is_code):
        code[file.local.parent].append(file)
    works = [file for file in files if _is_work(file, code[file.local.parent], files, top)]
    if top:
        one_student = len(works) == 1 and (len(in_use) == 1 or works[0] in folders[""])
    else:
        candidates = works or [file for file in files if file.is_code]
        one_student = sum(bool(file.problem or file.answers) for file in candidates) <= 1
    if one_student:
        yield files
        return
    loose = []
    for name, folder in folders.items():
        if name and name in in_use:
            yield from _by_folder(folder, top=False)
        else:
            loose += folder
    yield from _by_prefix(loose, [file for file in works if file in loose])


def _could_be_work(file: Handed) -> bool:
    return file.is_code or bool(INSTEAD.search(file.name))


def _is_work(file: Handed, beside: list[Handed], files: list[Handed], top: bool) -> bool:
    """Whether it is a file to run, and not a module or a helper of one."""
    if not file.is_script:
        return file.is_code
    mains = [f for f in beside if not f.module]
    if file.module:
        others = (f for f in beside if f.module == file.module and f.prefix != file.prefix)
        closer = (other for other in others if other.prefix.startswith(file.prefix))
        taken = {work for other in closer for work in _named_by(other.prefix, mains)}
        return top and taken.issuperset(_named_by(file.prefix, mains))
    if any(other.uses(file.local.name) for other in files if other is not file):
        # A script with answers is not handed to a classmate who imports it.
        return len(mains) > 2 and top and bool(file.answers)
    return not _users_of(file, [other for other in mains if other is not file])


def _by_prefix(files: list[Handed], works: list[Handed]) -> Iterator[list[Handed]]:
    """Several students' files side by side, where ada_helpers.py goes with ada_hw.ipynb."""
    groups = {work: [work] for work in works}
    documents = [work for work in works if not work.module]
    for file in (file for file in files if file not in groups):
        if file.module:
            owners = _named_by(file.prefix, documents)
        elif INSTEAD.search(file.name):
            stem = f"{plain(file.local.stem)}_"
            owners = [w for w in works if stem.startswith(f"{plain(w.local.stem)}_")]
            owners = (owners or _named_by(stem, works))[:1]
        else:
            owners = _users_of(file, works) or [w for w in works if w.uses(file.local.name)]
        for owner in owners:
            groups[owner].append(file)
        if not owners and _could_be_work(file):
            yield [file]  # so that its student is not overlooked
    yield from groups.values()


def _users_of(file: Handed, works: list[Handed]) -> list[Handed]:
    """The works that use this file, as ada_hw.ipynb may import ada_helpers.py as `helpers`."""
    name = file.local.name
    for cut in reversed([found.end() for found in re.finditer(r"[-_ ]", name)]):
        owners = _named_by(f"{plain(name[:cut])}_", works)
        if owners := [work for work in owners if work.uses(name[cut:])]:
            return owners
    return []


def _named_by(prefix: str, works: list[Handed]) -> list[Handed]:
    stems = {work: f"{plain(work.local.stem)}_" for work in works}
    if not prefix:  # a module among many students' files could be anybody's
        documents = {stem for work, stem in stems.items() if not work.is_script}
        only = documents or set(stems.values())
        return [work for work in works if only == {stems[work]}]
    # What is Wei's goes with wei_hw, and not with wei_zhang_hw.
    words = {w: len(re.findall(r"_\D", s)) for w, s in stems.items() if s.startswith(prefix)}
    return [work for work, count in words.items() if count == min(words.values())]


def _rank(file: Handed, files: list[Handed]) -> tuple[Any, ...]:
    """Of a student's files, the one to run ranks highest."""
    others = [other for other in files if other is not file]
    replaced = any(f.original == file.original and f.age > file.age for f in others)
    answers = file.answers
    is_module = file.is_script and (
        file.module is not None
        or any(other.uses(file.original.name) for other in others)
        or all(file.assignment.answers[name] for name in answers)
    )
    readable = file.is_code and not file.problem
    kind = not file.is_script, file.is_code
    return not replaced, readable, not is_module, len(answers), kind, file.age


def _modules_beside(submission: Submission, assignment: Assignment) -> Iterator[Handed]:
    """A notebook that is alone in its folder has the course's modules there, as in Jupyter."""
    path = submission.main.path
    if path.suffix != ".py" and [*path.parent.glob(f"*{glob.escape(path.suffix)}")] == [path]:
        taken = {file.module for file in submission.others}
        for module in assignment.modules.keys() - taken:
            if is_plain_file(file := path.with_name(f"{module}.py")):
                yield Handed(file, file.name, file, PurePath(file.name), assignment)
