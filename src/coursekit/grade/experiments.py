"""Finds the experiment cells that need not be run."""

import re
from collections.abc import Iterator

from coursekit.grade import code
from coursekit.grade.assignment import Assignment
from coursekit.grade.reading import Source


def without_experiments(cells: list[Source], assignment: Assignment) -> list[Source]:
    """Remove each experiment cell that is unchanged and that no other cell needs."""
    experiments = list(_unchanged(cells, assignment))
    marked = {index for experiment in experiments for index in experiment}
    on_page = {line for cell in assignment.page.cells for line in code.statements(cell.code)}
    names = [code.names(cell.code) for cell in cells]
    # A student's function may leave something in a global variable when an experiment calls it.
    written = (s for cell in cells for s in code.statements(cell.code) if s not in on_page)
    shared = {name for statement in written for name in code.names(statement).in_functions}
    shared &= {name for each in names for name in each.assigned - each.defined}

    skipped: set[int] = set()
    for experiment in reversed(experiments):
        others = [i for i in range(len(cells)) if i not in skipped and i not in experiment]
        later = [i for i in others if i > experiment[-1]]
        wanted = set(assignment.answers)
        wanted |= {name for i in later for name in names[i].read}
        wanted |= {name for i in others for name in names[i].in_functions}
        by_student = (i for i in later if not on_page.issuperset(code.statements(cells[i].code)))
        if any(names[i].read & shared for i in by_student if i not in marked):
            break
        if not any(names[i].assigned & wanted for i in experiment):
            skipped.update(experiment)
    return [cell for index, cell in enumerate(cells) if index not in skipped]


def _unchanged(cells: list[Source], assignment: Assignment) -> Iterator[range]:
    """Where each experiment is. In a script, its statements are cells of their own."""
    codes = [cell.code for cell in assignment.page.cells if cell.options.get("experiment") is True]
    # A slow one is handed out as comments, for the student to switch on.
    codes += [re.sub(r"(?m)^# ?", "", each) for each in codes if not code.statements(each)]
    marked = set(map(code.statements, codes))
    longest = max(map(len, marked), default=0)
    for start in range(len(cells)):
        found: tuple[str, ...] = ()
        for end, cell in enumerate(cells[start : start + longest], start + 1):
            if not (statements := code.statements(cell.code)):
                break
            if (found := found + statements) in marked:
                yield range(start, end)
