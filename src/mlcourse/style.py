"""The matplotlib style and colours of the course's figures (used throughout)."""

import matplotlib as mpl
from cycler import cycler

from mlcourse._internal.palette import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    INK,
    OLIVE,
    ORANGE,
    PINK,
    PURPLE,
)

__all__ = [
    "BLUE",
    "COLOURS",
    "GREEN",
    "GREY",
    "INK",
    "OLIVE",
    "ORANGE",
    "PINK",
    "PURPLE",
    "use_style",
]


def use_style() -> None:
    """Draw every later figure in the course's style."""
    mpl.rcParams.update(
        {
            "figure.figsize": (7, 3.4),
            "figure.dpi": 96,
            "figure.constrained_layout.use": True,
            "figure.facecolor": "white",
            "font.family": "DejaVu Sans",  # comes with matplotlib, so is everywhere
            "font.size": 10.5,
            "text.color": INK,
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.edgecolor": GREY,
            "axes.labelcolor": INK,
            "axes.titlesize": 10.5,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "grid.color": "#e6e6e6",
            "xtick.color": GREY,
            "ytick.color": GREY,
            "xtick.labelcolor": INK,
            "ytick.labelcolor": INK,
            "xtick.labelsize": 9.5,
            "ytick.labelsize": 9.5,
            "legend.frameon": False,
            "legend.fontsize": 9.5,
            "lines.linewidth": 1.8,
            "lines.markersize": 5,
            "image.interpolation": "nearest",
        }
    )
