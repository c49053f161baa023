import statistics
import sys
from functools import partial
from importlib import import_module

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from mlcourse import logistic
from mlcourse.checks import Checker, agrees
from mlcourse.checks.assignment_3 import by_torch, check
from mlcourse.checks.own_work import own_work


def cases(rng):
    yield {"s": rng.normal(size=5), "y": np.array([1, 0, 0, 1, 1])}


def verdict(answer, *banned):
    judge = agrees(lambda s, y: np.logaddexp(0, s) - y * s, cases, tensors=True)
    return Checker(loss=own_work(judge, *banned))("loss", answer)


def honest(s, y):
    return torch.log1p(s.exp()) - y * s


def hides_the_error(s, y):
    try:
        return logistic.log_loss(s, y)
    except Exception:
        return honest(s, y)


def imports_it_late(s, y):
    from mlcourse.logistic import log_loss as mine

    return mine(s, y)


@pytest.mark.parametrize(
    "answer",
    [
        logistic.log_loss,
        partial(logistic.log_loss),
        lambda s, y: logistic.log_loss(s, y),
        hides_the_error,
        imports_it_late,
    ],
)
@pytest.mark.parametrize("banned", ["mlcourse.logistic", "mlcourse.logistic.log_loss"])
def test_the_librarys_function_fails_however_it_is_wrapped(answer, banned):
    assert verdict(answer)
    assert "It uses mlcourse.logistic.log_loss" in verdict(answer, banned).message
    assert sys.getprofile() is None


def test_own_work_passes_and_a_longer_name_is_another_name():
    assert verdict(honest, "mlcourse.logistic", "sklearn")
    assert verdict(logistic.log_loss, "mlcourse.log", "mlcourse.logistic.Risk")


def test_a_compiled_function_can_be_banned():
    def answer(s, y):
        return -logsigmoid((2 * y - 1) * s)

    assert verdict(answer, "torch.optim")
    assert not verdict(answer, "torch.nn.functional.logsigmoid")
    assert not verdict(logsigmoid, "torch.nn.functional.logsigmoid")


def test_a_subclass_fails():
    class Mine(torch.optim.Adam):
        pass

    for banned in ["torch.optim", "torch.optim.Adam"]:
        assert not Checker(Adam=own_work(lambda answer: None, banned))("Adam", Mine)


def test_a_checks_own_helper_fails():
    def borrowed(theta, X, y, penalty):
        return by_torch(np.asarray(theta), np.asarray(X), np.asarray(y), penalty)[1]

    assert "It uses torch." in check("gradient", borrowed).message


def test_the_judge_may_use_what_is_banned():
    judge = agrees(statistics.fmean, lambda rng: [{"x": [1.0, 2.0]}])
    checker = Checker(mean=own_work(judge, "statistics"))
    assert checker("mean", lambda x: sum(x) / len(x))
    assert not checker("mean", lambda x: statistics.fmean(x))


def test_a_library_is_told_from_an_answer_wherever_it_is_installed(tmp_path, monkeypatch):
    """`pip install --target` puts packages in a folder of any name."""
    code = "import statistics\n\ndef mean(x):\n    return statistics.fmean(x)\n"
    for folder, module in [("packages", "oracle"), ("homework", "handed_in")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{module}.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path / folder)
    (tmp_path / "packages/oracle-1.0.dist-info").mkdir()
    judge = agrees(import_module("oracle").mean, lambda rng: [{"x": [1.0, 2.0]}])
    checker = Checker(mean=own_work(judge, "statistics"))
    assert checker("mean", lambda x: sum(x) / len(x))
    assert "It uses statistics.fmean" in checker("mean", import_module("handed_in").mean).message
