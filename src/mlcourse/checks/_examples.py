"""A judge that tries a function on examples whose results were worked out in advance.

An assignment's checks are public. `agrees` needs a reference function, which for a
short formula would be the solution itself, so such a check lists examples instead,
with their results hidden.
"""

from typing import Any

from mlcourse.checks._calling import call
from mlcourse.checks._comparing import Wrong, describe, expect
from mlcourse.checks._judging import Judge


def matches_examples(names: str, *rows: tuple[Any, ...], hint: str) -> Judge:
    """A judge for a function that must give the result in each of `rows`.

    `names` are its arguments, in order, with spaces between them. A row holds a value
    for each and then the right result: `matches_examples("a b", (2, 3, 5), hint="")`.
    A wrong answer is shown the arguments and `hint`, but never the right result.
    """

    def judge(answer: Any) -> str:
        for *values, want in rows:
            inputs = dict(zip(names.split(), values, strict=True))
            try:
                expect(call(answer, inputs), want, reveal=False)
            except Wrong as fault:
                given = ", ".join(
                    f"{name} = {describe(v)}" for name, v in inputs.items()
                )
                raise Wrong(f"Given {given}\n{fault}\n{hint}") from None
        return f"It passed on {len(rows)} inputs."

    return judge
