"""The exercises' checks, with one module for each warmup and assignment.

A module ends with `check = Checker(name=judge, ...)`. A judge is a function that takes
an answer and raises `Wrong` if it finds a mistake. `agrees`, `satisfies` and `equals`
make the usual ones, and `expect`, `numbers`, `require` and `call` help to write others.
`hide` stores a right answer as a hash. A warmup's checks need only NumPy to load.
"""

from mlcourse.checks._calling import call
from mlcourse.checks._comparing import Wrong, expect, numbers, require
from mlcourse.checks._hidden import Hidden, hide
from mlcourse.checks._judging import (
    FAIL_MARK,
    PASS_MARK,
    Cases,
    Checker,
    Verdict,
    agrees,
    equals,
    satisfies,
)

__all__ = [
    "FAIL_MARK",
    "PASS_MARK",
    "Cases",
    "Checker",
    "Hidden",
    "Verdict",
    "Wrong",
    "agrees",
    "call",
    "equals",
    "expect",
    "hide",
    "numbers",
    "require",
    "satisfies",
]
