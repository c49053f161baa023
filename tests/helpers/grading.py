"""A tiny assignment, and submissions to it."""

import csv
import json

from sites import run

CHECKS = """
from types import SimpleNamespace

JUDGES = {
    "double": lambda f: f(3) == 6,
    "square": lambda f: f(3) == 9,
    "cube": lambda f: f(3) == 27,
    "total": lambda value: value == 10,
}


class Verdict(SimpleNamespace):
    def __bool__(self):
        return self.passed


def check(name, answer):
    try:
        verdict = Verdict(passed=JUDGES[name](answer), message="It is off.")
    except Exception as error:
        verdict = Verdict(passed=False, message=repr(error))
    print(f"✓ {name} is right." if verdict else f"✗ {name} is not right yet.")
    return verdict
"""

PAGE = """---
title: "Assignment 1 · Small sums"
checks: tiny_checks
time-limit: 1
---

{{< rubric >}}

```{python}
import os
from tiny_checks import check
data = [1, 2, 3, 4]
```

## Part A: Doubling

```{python}
#| exercise: double
#| points: 1
def double(x):
    return x
```

::: {.question points="0.5" for="Says why, with $x$"}
Why?
:::

## Part B: Powers {#powers}

```{python}
#| exercise: [square, cube]
#| points: [2, 4]
#| module: my_powers
def square(x):
    return x

def cube(x):
    return x
```

## Part C: Adding

```{python}
#| exercise: total
#| points: 8
total = ...
```

```{python}
#| exercise: true
#| experiment: true
open("experiment.txt", "w").close()
table = [double(n) for n in data]
```
"""

DATA = PAGE[PAGE.index("import os") : PAGE.index("```\n\n## Part A")]
EXPERIMENT = PAGE[PAGE.index('open("experiment') : PAGE.rindex("```")]
DOUBLE = "def double(x):\n    return 2 * x\n"
SQUARE = "def square(x):\n    return x * x\n"
CUBE = "def cube(x):\n    return x**3\n"
TOTAL = "total = sum(data)\n"
RIGHT = [DATA, DOUBLE, SQUARE, CUBE, TOTAL]
SITE = {
    "_quarto.yml": "project:\n  type: website\n",
    "src/tiny_checks.py": CHECKS,
    "assignments/1-small-sums.qmd": PAGE,
}


def notebook(*codes, shown=""):
    """`shown` is what its last cell printed when it was saved."""
    cells = [{"cell_type": "code", "source": code.splitlines(keepends=True)} for code in codes]
    if shown:
        cells[-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": [shown]}]
    prose = {"cell_type": "markdown", "source": "Zoë's total = 3"}
    return json.dumps({"cells": [prose, *cells], "nbformat": 4}, indent=1, ensure_ascii=False)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def grade(site, *arguments, **env):
    return run(site, "course", "grade", "1", *arguments, **env)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}
