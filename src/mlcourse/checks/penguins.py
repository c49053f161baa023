"""Checks for the warmup that meets the penguins."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlcourse.checks import Checker, call, equals, require

BILL = ["bill_length_mm", "bill_depth_mm"]


def birds() -> Any:
    from mlcourse.data import penguins  # needs pandas

    return penguins.load()


def drawn_points(plot: Callable[..., Any], table: Any) -> list[tuple[Any, ...]]:
    """The x, y and colour of each point that plot(table, ax) draws."""
    import matplotlib.pyplot as plt
    from matplotlib.colors import to_hex

    figure, ax = plt.subplots()
    try:
        plot(table, ax)
        figure.canvas.draw()  # a colour map is applied only now
    finally:
        plt.close(figure)
    found = []
    for line in ax.lines:
        colour = to_hex(line.get_color())
        found += [(x, y, colour) for x, y in np.asarray(line.get_xydata())]
    for dots in ax.collections:
        faces: Any = dots.get_facecolor()
        colours: Any = faces if len(faces) else dots.get_edgecolor()
        for i, (x, y) in enumerate(np.ma.filled(dots.get_offsets(), np.nan)):
            found.append((x, y, to_hex(colours[i % len(colours)])))
    require(found, "It drew no points on `ax`.")
    require(ax.get_xlabel() and ax.get_ylabel(), "Label both axes.")
    return [point for point in found if np.isfinite(point[:2]).all()]


def plot_bills(answer: Any) -> None:
    require(callable(answer), "Give the function itself, not its result.")
    for table in [birds(), birds().iloc[::3]]:
        points = call(answer, {"birds": table}, through=drawn_points)
        measured = table.dropna(subset=BILL)
        require(
            coordinates(points) == coordinates(measured[BILL].to_numpy()),
            "Draw one point for each measured bird in the table that is given, with "
            "bill length across and bill depth up.",
        )
        colours = {colour for _, _, colour in points}
        ours = [
            coordinates([p for p in points if p[2] == colour]) for colour in colours
        ]
        species = [
            coordinates(g[BILL].to_numpy()) for _, g in measured.groupby("species")
        ]
        require(sorted(ours) == sorted(species), "Give each species its own colour.")


def coordinates(points: Any) -> list[tuple[float, float]]:
    return sorted((round(float(p[0]), 3), round(float(p[1]), 3)) for p in points)


def guess_species(answer: Any) -> str:
    measured = birds().dropna(subset=BILL)
    names, right = sorted(set(measured["species"])), 0
    for length, depth, species in measured[[*BILL, "species"]].to_numpy():
        guess = call(answer, {"length": length, "depth": depth})
        known = isinstance(guess, str) and guess in names
        require(
            known, f"For ({length}, {depth}) it gave {guess!r}, not one of {names}."
        )
        right += guess == species
    report = f"It names {right} of the {len(measured)} birds correctly."
    require(right >= 0.9 * len(measured), f"{report} Aim for nine in ten.")
    return report


UNWEIGHED_SLIPS = {
    "That is every bird. `count` counts False as well as True.": lambda: len(birds()),
    "Those are the birds whose mass is known.": lambda: birds()["body_mass_g"].count(),
}

check = Checker(
    species_counts=equals(
        lambda: birds()["species"].value_counts(),
        hint="Count every row, even if some of its entries are missing.",
    ),
    unweighed=equals(
        lambda: birds()["body_mass_g"].isna().sum(),
        slips=UNWEIGHED_SLIPS,
        hint="Look at the column body_mass_g alone.",
    ),
    mean_mass=equals(
        lambda: birds().groupby(["species", "sex"])["body_mass_g"].mean(),
        atol=0.51,
        hint="Group by both columns at once, and take the mean of body_mass_g.",
    ),
    plot_bills=plot_bills,
    guess_species=guess_species,
)
