import math

import numpy as np
import pytest

from mlcourse.counting import counted


@pytest.mark.parametrize(
    ("function", "cost"),
    [
        (lambda a, b: a, 0),
        (lambda a, b: 1 / (1 + np.exp(-a)), 4),
        (lambda a, b: (2 - a) * (b - 2) / b, 4),
        (lambda a, b: np.float64(3) * a**2 + b, 3),
        (lambda a, b: (np.array([1.0, 2.0, 3.0]) * a).sum(), 5),
    ],
)
def test_the_value_is_unchanged_and_the_cost_is_as_counted_by_hand(function, cost):
    assert counted(function, 0.3, -1.5) == (pytest.approx(function(0.3, -1.5)), cost)


def test_lists_go_in_and_come_out():
    assert counted(lambda xs, c: [c * x for x in xs], [1, 2], 3) == ([3, 6], 2)


@pytest.mark.parametrize("function", [math.exp, lambda a: a**3])
def test_work_that_has_no_price_is_refused(function):
    with pytest.raises(TypeError, match=r"counted"):
        counted(function, 1.0)
