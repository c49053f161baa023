"""What a sketch is made of: marks, and the panels that hold them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Colour = int | str | None
Limits = tuple[float | None, float | None] | None

MAX_PANELS = 3


@dataclass(eq=False)
class Mark:
    kind: str
    label: str | None
    colour: Colour
    x: dict[str, Array]  # whatever is measured along the x axis
    y: dict[str, Array]
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.label = None if self.label is None else str(self.label)
        colour = plain(self.colour)
        if not (
            colour in (None, "grey", "ink") or (isinstance(colour, int) and colour >= 0)
        ):
            raise ValueError(
                f'{self.kind}: colour must be 0, 1, 2, …, "grey" or "ink", '
                f"not {colour!r}. For several colours, make one mark for each."
            )
        self.colour = colour


class Panel:
    """Marks on one pair of axes. A limit left as None fits the marks."""

    def __init__(
        self,
        *marks: Mark,
        title: str | None = None,
        xlabel: str | None = None,
        ylabel: str | None = None,
        xlim: Limits = None,
        ylim: Limits = None,
        xlog: bool = False,
        ylog: bool = False,
        equal: bool = False,
    ) -> None:
        for mark in marks:
            if not isinstance(mark, Mark):
                raise TypeError(
                    "A panel holds marks, such as line(x, y), but got a "
                    f"{type(mark).__name__}. Put * before a list of marks."
                )
        if (xlog or ylog) and (equal or any(mark.kind == "image" for mark in marks)):
            raise ValueError(
                "A log axis cannot be equal or hold an image. Plot the logarithms."
            )
        self.marks, self.title, self.equal = marks, title, bool(equal)
        self.labels = {"x": xlabel, "y": ylabel}
        self.log = {"x": bool(xlog), "y": bool(ylog)}
        self.limits = {
            "x": checked_limits("xlim", xlim, xlog),
            "y": checked_limits("ylim", ylim, ylog),
        }


def panels_of(drawing: Any) -> list[Panel]:
    """One panel or several, as a list."""
    panels = list(drawing) if isinstance(drawing, list | tuple) else [drawing]
    if not (
        0 < len(panels) <= MAX_PANELS and all(isinstance(p, Panel) for p in panels)
    ):
        got = ", ".join(type(panel).__name__ for panel in panels) or "nothing"
        raise TypeError(f"A figure is from 1 to {MAX_PANELS} Panels, but got: {got}.")
    return panels


def plain(values: Any) -> Any:
    """Arrays, tensors and series as Python's own lists and numbers."""
    if isinstance(values, list | tuple | range):
        return [plain(value) for value in values]
    return values.tolist() if hasattr(values, "tolist") else values


def checked_limits(
    name: str, limits: Any, log: bool = False
) -> tuple[float | None, float | None]:
    if limits is None:
        return None, None
    ends = plain(limits)
    if isinstance(ends, list) and len(ends) == 2:
        low, high = (None if end is None else float(end) for end in ends)
        given = [end for end in (low, high) if end is not None]
        if len(set(given)) == len(given) and all(np.isfinite(given)):
            if log and min(given, default=1) <= 0:
                raise ValueError(f"{name} must be above 0 on a log axis, not {limits}.")
            return low, high
    raise ValueError(
        f"{name} must be two different finite numbers, (low, high), not {limits}."
    )
