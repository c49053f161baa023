"""`Checker`, its verdicts, and the three usual kinds of judge."""

import copy
import textwrap
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlcourse.checks._calling import Function, call
from mlcourse.checks._comparing import (
    ATOL,
    RTOL,
    Wrong,
    describe,
    expect,
    require,
    require_value,
    to_numpy,
)
from mlcourse.checks._settings import default_types, isolated

# A printed verdict starts with one of these. The site's tools look for them in outputs.
PASS_MARK, FAIL_MARK = "✓", "✗"

Cases = Iterable[dict[str, Any]]  # each names a function's arguments, in order
Judge = Callable[[Any], str | None]  # may return a remark on a right answer


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool
    message: str
    # Why it failed. The browser follows its causes to show the student's line.
    error: BaseException | None = field(default=None, compare=False, repr=False)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        if self.passed:
            return f"{PASS_MARK} {self.name} is right. {self.message}".rstrip()
        reason = textwrap.indent(self.message, "  ")
        return f"{FAIL_MARK} {self.name} is not right yet.\n{reason}"

    def _ipython_display_(self) -> None:
        """Show nothing in a notebook, since `check` has already printed the verdict."""


class Checker:
    """`check("name", answer)` prints a verdict and returns it, right or wrong."""

    def __init__(self, **judges: Judge) -> None:
        self.judges = judges
        self.passed: dict[str, bool] = {}  # at each answer's last check

    def __call__(self, name: str, answer: Any) -> Verdict:
        if name not in self.judges:
            known = ", ".join(self.judges)
            raise ValueError(f"There is no check called {name!r}. There are: {known}.")
        with isolated(), default_types() as customized:
            verdict = self._judge(name, answer)
        if customized and not verdict:  # the answer may rely on, say, a float64 default
            with isolated():
                verdict = self._judge(name, answer) or verdict
        self.passed[name] = verdict.passed
        print(verdict)
        return verdict

    def add_up(self, points: Mapping[str, float], namespace: Mapping[str, Any]) -> None:
        """Print the points earned. An assignment's notebook ends with this.

        As in the grader, an answer earns its points if it passed its last check. Any
        other is looked up in `namespace` and checked now, in case it has been fixed.
        """
        for name in points:
            if not self.passed.get(name) and name in namespace:
                self(name, namespace[name])
        earned = {n: worth if self.passed.get(n) else 0 for n, worth in points.items()}
        rows = [(name, earned[name], worth) for name, worth in points.items()]
        rows.append(("Total", sum(earned.values()), sum(points.values())))
        width = max(len(name) for name, _, _ in rows)
        for name, got, worth in rows:
            print(f"{name:<{width}}  {round(got, 3):g} of {round(worth, 3):g}")

    def _judge(self, name: str, answer: Any) -> Verdict:
        try:
            require(answer is not None and answer is not ..., "There is no answer yet.")
            return Verdict(name, True, self.judges[name](to_numpy(answer)) or "")
        except Wrong as fault:
            return Verdict(name, False, str(fault), fault)
        except Exception as error:  # an answer of a kind that the judge did not foresee
            reason = f"{type(error).__name__}: {error}"
            return Verdict(name, False, f"Checking it raised {reason}", error)


def satisfies(
    test: Function,
    cases: Callable[[np.random.Generator], Cases],
    *,
    through: Function | None = None,
    tensors: bool = False,
) -> Judge:
    """A judge that tests a property of a function's result.

    `test(result, *inputs)` raises `Wrong` if the property does not hold.
    `through(answer, *inputs)` replaces the plain call, as when the answer is a class.
    With `tensors`, the answer is tried on tensors before arrays.
    """

    def judge(answer: Any) -> str:
        tried = list(cases(np.random.default_rng(0)))
        if not tried:
            raise ValueError("this check has no cases")
        for inputs in tried:
            try:
                result = call(answer, inputs, through, tensors)
                require_value(result, "The result")
                test(result, *copy.deepcopy(inputs).values())
            except Wrong as fault:
                given = [
                    f"{name} = {describe(value)}" for name, value in inputs.items()
                ]
                lines = ["Given " + "\n      ".join(given)] if given else []
                raise Wrong("\n".join([*lines, str(fault)])) from None
        return f"It passed on {len(tried)} inputs." if len(tried) > 1 else ""

    return judge


def agrees(
    reference: Function,
    cases: Callable[[np.random.Generator], Cases],
    *,
    slips: Mapping[str, Function] | None = None,
    parts: tuple[str, ...] = (),
    through: Function | None = None,
    tensors: bool = False,
    rtol: float = RTOL,
    atol: float = ATOL,
) -> Judge:
    """A judge that compares a function's result with `reference(*inputs)`.

    `slips` maps a hint to a function that makes a common mistake. A wrong result gets
    the hint of the first one that it matches. `parts` names the entries of a tuple.
    """

    def compare(result: Any, want: Any) -> None:
        if not parts:
            return expect(result, want, rtol=rtol, atol=atol)
        sized = isinstance(result, tuple | list) or np.ndim(result) > 0
        require(sized and len(result) == len(parts), f"Return {' and '.join(parts)}.")
        for name, got, wanted in zip(parts, result, want, strict=True):
            expect(got, wanted, name[0].upper() + name[1:], rtol=rtol, atol=atol)

    def test(result: Any, *inputs: Any) -> None:
        def compare_with(function: Function) -> None:
            compare(result, function(*copy.deepcopy(inputs)))  # a generator has state

        try:
            compare_with(reference)
        except Wrong as fault:
            hint = _hint(slips, compare_with)
            raise Wrong(f"{fault}\n{hint}".rstrip()) from None

    return satisfies(test, cases, through=through, tensors=tensors)


def equals(
    value: Any,
    *,
    slips: Mapping[str, Any] | None = None,
    hint: str = "",
    rtol: float = RTOL,
    atol: float = ATOL,
) -> Judge:
    """A judge that compares a value with `value`, which its messages never show.

    `value` may be a function that computes it, or what `hide` returns. `slips` maps a
    hint to the value that a common mistake gives. Other wrong answers get `hint`.
    """

    def judge(answer: Any) -> None:
        def compare(want: Any) -> None:
            want = want() if callable(want) else want
            expect(answer, want, "The answer", rtol=rtol, atol=atol, reveal=False)

        try:
            compare(value)
        except Wrong as fault:
            raise Wrong(f"{fault}\n{_hint(slips, compare) or hint}".rstrip()) from None

    return judge


def _hint(slips: Mapping[str, Any] | None, compare: Callable[[Any], None]) -> str:
    """The hint of the first slip in which `compare` finds no difference."""
    for hint, slip in (slips or {}).items():
        with suppress(Wrong, ValueError, IndexError):  # it may not run on these shapes
            compare(slip)
            return hint
    return ""
