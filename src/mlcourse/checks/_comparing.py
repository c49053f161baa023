"""Compares a student's result with the expected one, and describes the difference."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcourse.checks._hidden import Hidden

RTOL, ATOL = 1e-4, 1e-5  # wide enough for float32


class Wrong(Exception):
    """A mistake in an answer. The message is for the student."""


def require(condition: Any, message: str) -> None:
    """Fail the check with this message, unless the condition holds."""
    if not condition:
        raise Wrong(message)


def to_numpy(value: Any) -> Any:
    """The value with each tensor in it turned into an array."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        return value.numpy(force=True)
    if isinstance(value, dict):
        return {key: to_numpy(item) for key, item in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(to_numpy, value))
    if isinstance(value, tuple | list):
        return (list if isinstance(value, list) else tuple)(map(to_numpy, value))
    return value


def describe(value: Any) -> str:
    """A short, one-line description of a value, for a message."""
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if callable(value):
        return getattr(value, "__name__", f"a {type(value).__name__}")
    if is_table(value) or (isinstance(value, np.ndarray) and value.size > 12):
        return f"{'a table' if is_table(value) else 'an array'} of shape {value.shape}"
    if isinstance(value, np.ndarray | np.generic):
        return describe(value.tolist())
    if isinstance(value, float):
        return f"{value:.6g}"
    text = (
        f"[{', '.join(map(describe, value))}]" if type(value) is list else repr(value)
    )
    return text if len(text) <= 160 else f"{text[:160]}…"


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series | pandas.DataFrame)


def require_value(got: Any, what: str) -> None:
    """Fail on a placeholder left from the starter code, or on a missing `return`."""
    require(got is not ..., f"{what} is still `...`.")
    require(got is not None, f"{what} is None. Is a `return` missing?")


def numbers(
    got: Any, shape: tuple[int, ...], what: str = "The result", finite: bool = True
) -> NDArray[np.float64]:
    """`got` as an array of floats, or `Wrong` if its shape is not `shape`."""
    require_value(got, what)
    try:
        array = np.asarray(to_numpy(got))
        real = not (array.dtype.kind in "cSU" or any(x is None for x in array.flat))
        array = array.astype(float) if real else array
    except (TypeError, ValueError):
        real = False
    if not real:
        raise Wrong(f"{what} should be made of real numbers, but is {describe(got)}.")
    wanted = f"have shape {shape}" if shape else "be a single number"
    actual = f"has shape {array.shape}" if array.shape else "is a single number"
    require(array.shape == shape, f"{what} should {wanted}, but {actual}.")
    require(not finite or np.isfinite(array).all(), f"{what} has NaN or infinity.")
    return array


def expect(
    got: Any,
    want: Any,
    what: str = "The result",
    *,
    rtol: float = RTOL,
    atol: float = ATOL,
    reveal: bool = True,
) -> None:
    """Raise `Wrong` unless `got` matches `want`, which is shown only if `reveal`."""
    got, want = to_numpy(got), to_numpy(want)
    if want is not None:
        require_value(got, what)
    if isinstance(want, Hidden):
        number = float(numbers(got, (), what))
        require(
            want.matches(number), f"{what} is {describe(number)}, which is not right."
        )
        return
    if isinstance(want, dict) or is_table(want):
        parts = _pair_by_label(got, want, what)
    elif isinstance(want, tuple) or _is_mixed_list(want):
        sized = isinstance(got, tuple | list) or np.ndim(got) > 0
        count = "1 part" if len(want) == 1 else f"{len(want)} parts"
        message = f"{what} should have {count}, but is {describe(got)}."
        require(sized and len(got) == len(want), message)
        pairs = enumerate(zip(got, want, strict=True), 1)
        parts = [(g, w, f"{what.rstrip(',')}, part {i},") for i, (g, w) in pairs]
    elif want is None or np.asarray(want).dtype.kind not in "biuf":
        instead = f"it should be {describe(want)}" if reveal else "that is not right"
        require(np.array_equal(got, want), f"{what} is {describe(got)}, but {instead}.")
        return
    else:
        _expect_numbers(got, np.asarray(want, float), what, rtol, atol, reveal)
        return
    for part in parts:
        expect(*part, rtol=rtol, atol=atol, reveal=reveal)


def _is_mixed_list(value: Any) -> bool:
    return isinstance(value, list) and not all(np.isscalar(item) for item in value)


def _expect_numbers(
    got: Any, want: Any, what: str, rtol: float, atol: float, reveal: bool
) -> None:
    got = numbers(got, want.shape, what, finite=False)
    off = ~np.isclose(got, want, rtol=rtol, atol=atol, equal_nan=True)
    if not off.any():
        return
    at = tuple(int(i) for i in np.argwhere(off)[0])
    if not reveal:
        way = "low" if got[at] < want[at] else "high" if got[at] > want[at] else ""
        fault = (
            f"is {describe(got[at])}, which is {f'too {way}' if way else 'not right'}"
        )
    elif 1 < want.size <= 12:
        raise Wrong(
            f"{what} is off.\nexpected {describe(want)}\ngot      {describe(got)}"
        )
    else:
        fault = f"should be {describe(want[at])}, but is {describe(got[at])}"
    where = f" is off in {off.sum()} of {off.size} entries. Entry {list(at)}"
    raise Wrong(f"{what}{where if at else ''} {fault}.")


def _pair_by_label(got: Any, want: Any, what: str) -> list[tuple[Any, Any, str]]:
    """Pair up entries by their labels, so a table may be long, wide or transposed."""
    got = got._asdict() if hasattr(got, "_asdict") else got
    kind = "a dictionary" if isinstance(want, dict) else "a table"
    labelled = isinstance(got, dict) or is_table(got)
    require(labelled, f"{what} should be {kind}, but is {describe(got)}.")
    have, wanted, parts = _entries(got), _entries(want), []
    for key, value in wanted.items():
        keys = [key] if key in have else [k for k in have if set(key) <= set(k)]
        label = ", ".join(map(describe, key))
        require(len(keys) == 1, f"{what} should have one entry for {label}.")
        parts.append((have[keys[0]], value, f"{what} for {label}"))
    message = f"{what} should have {len(wanted)} entries, but has {len(have)}."
    require(len(have) == len(wanted), message)
    return parts


def _entries(table: Any) -> dict[tuple[Any, ...], Any]:
    def labels(key: Any) -> tuple[Any, ...]:
        return key if isinstance(key, tuple) else (key,)

    if not hasattr(table, "columns"):
        return {labels(key): value for key, value in table.items()}
    words = list(table.select_dtypes(exclude=["number", "bool"]).columns)
    if words and table.index.names == [None] and len(words) < table.shape[1]:
        named = table.set_index(words)  # as it was before `reset_index`
        table = named if named.index.is_unique else table
    return {
        (*labels(row), *labels(column)): value
        for column in table
        for row, value in table[column].items()
    }
