"""Every warmup's checks, on its solution, its starter and its wrong answers.

For one warmup: `pytest tests/mlcourse/checks/test_warmups.py -k sampling-a-gaussian`.
"""

import importlib
import inspect
import os
import re
import runpy
import subprocess
import sys

import pytest
from sites import ROOT
from slicing import code_for, evaluate

from coursekit.project.page import read_page
from coursekit.render.exercises import check_lines, check_names

DOWNLOADS = re.compile(r"mlcourse\.data(?!(\.| import )(penguins|photos)\b)")


def page(warmup, folder="warmups"):
    return read_page(ROOT, f"{folder}/{warmup}.qmd")


def names_on(warmup):
    return [name for cell in page(warmup).cells for name in check_names(cell)]


def checker(warmup):
    return importlib.import_module(f"mlcourse.checks.{warmup.replace('-', '_')}").check


def answer_in(sources, name):
    called = re.search(rf'check\(\s*"{name}"', "\n".join(sources))
    assert called, f'the page never calls check("{name}", …)'
    code = code_for(sources, name)
    if DOWNLOADS.search(code) and not os.environ.get("MLCOURSE_DATA"):
        pytest.skip("this answer is computed from real data: set MLCOURSE_DATA")
    return evaluate(code, name)


def solution(warmup, name):
    solved = page(warmup, "warmups/solutions")
    return answer_in([cell.code for cell in solved.cells if solved.runs(cell)], name)


def each(warmups):
    pairs = [(warmup, name) for warmup in warmups for name in names_on(warmup)]
    return pytest.mark.parametrize(("warmup", "name"), pairs)


WARMUPS = [p.stem for p in sorted(ROOT.glob("warmups/[!_]*.qmd")) if names_on(p.stem)]
each_check = each(WARMUPS)


@pytest.mark.parametrize("warmup", WARMUPS)
def test_the_page_and_the_module_have_the_same_checks(warmup):
    assert sorted(set(names_on(warmup))) == sorted(checker(warmup).judges)
    for folder in ("warmups", "warmups/solutions"):
        code = code_for([cell.code for cell in page(warmup, folder).cells], "check")
        assert evaluate(code, "check") is checker(warmup)


@each_check
def test_the_solution_passes(warmup, name):
    assert checker(warmup)(name, solution(warmup, name))


@each_check
def test_the_starter_does_not(warmup, name):
    task = page(warmup)
    sources = ["\n".join([c.code, *check_lines(c)]) for c in task.cells if task.runs(c)]
    verdict = checker(warmup)(name, answer_in(sources, name))
    assert not verdict
    assert "Checking it raised" not in verdict.message


@each_check
def test_plausible_wrong_answers_do_not(warmup, name):
    path = ROOT / "tests" / "wrong_answers" / f"{warmup.replace('-', '_')}.py"
    listed = runpy.run_path(str(path))
    answers = [("", answer) for answer in listed.get("WRONG", {}).get(name, [])]
    answers += listed.get("HINTED", {}).get(name, {}).items()
    assert answers, f"{path.name} needs wrong answers for {name}"
    for number, (hint, answer) in enumerate(answers, 1):
        verdict = checker(warmup)(name, answer)
        assert not verdict, f"wrong answer {number} passed"
        assert hint in verdict.message
        # One that is itself broken would prove nothing about the check.
        assert not re.search("Checking it raised|NameError", verdict.message)


@each_check
def test_a_constant_or_nan_does_not(warmup, name):
    right, results = solution(warmup, name), []

    def first_result(*inputs, **options):
        results.append(results[0] if results else right(*inputs, **options))
        return results[0]

    for answer in [float("nan"), lambda *_: float("nan"), lambda *_: None, ...]:
        assert not checker(warmup)(name, answer)
    if inspect.isfunction(right):
        assert not checker(warmup)(name, first_result), "one result suits all of the cases"


def test_checks_load_with_numpy_alone():
    """The browser has nothing else."""
    modules = [f"mlcourse.checks.{warmup.replace('-', '_')}" for warmup in WARMUPS]
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "pandas", "scipy", "sklearn", "matplotlib"} & set(loaded)
