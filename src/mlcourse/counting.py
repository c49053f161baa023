"""Count a function's arithmetic operations (warmups)."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np


def _costing_one(operation: Callable[..., float]) -> Callable[..., Any]:
    def method(self: "Counted", *others: Any) -> Any:
        if not all(isinstance(x, Counted | int | float) for x in others):
            return NotImplemented  # an array will call us once for each entry
        self.tally[0] += 1
        return Counted(operation(self.value, *map(_plain, others)), self.tally)

    return method


class Counted:
    """A number that adds 1 to a shared tally for each +, −, ×, ÷, square or np.exp."""

    def __init__(self, value: float, tally: list[int]) -> None:
        self.value, self.tally = value, tally

    __add__ = __radd__ = _costing_one(operator.add)
    __mul__ = __rmul__ = _costing_one(operator.mul)
    __sub__ = _costing_one(operator.sub)
    __rsub__ = _costing_one(lambda a, b: b - a)
    __truediv__ = _costing_one(operator.truediv)
    __rtruediv__ = _costing_one(lambda a, b: b / a)
    __neg__ = _costing_one(operator.neg)
    exp = _costing_one(math.exp)  # np.exp calls this

    def __pow__(self, power: Any) -> Any:
        if power != 2:
            raise TypeError("only the power 2 can be counted: write it as a product")
        return self * self

    def __float__(self) -> float:
        raise TypeError(
            "use only +, -, *, / and np.exp, so that the work is counted, and keep "
            "results in a list: an array of floats, like np.zeros(n), cannot hold them"
        )

    def __repr__(self) -> str:
        return repr(self.value)


def counted(function: Callable[..., Any], *inputs: Any) -> tuple[Any, int]:
    """function(*inputs), and its cost. Each input is a number or a list of numbers."""
    tally = [0]

    def wrap(x: Any) -> Any:
        return [wrap(v) for v in x] if np.ndim(x) else Counted(float(x), tally)

    return _plain(function(*map(wrap, inputs))), tally[0]


def _plain(x: Any) -> Any:
    if isinstance(x, list | tuple | np.ndarray):
        return [_plain(item) for item in x]
    return x.value if isinstance(x, Counted) else x
