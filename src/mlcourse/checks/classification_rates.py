"""Checks for the warmup on classification rates."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mlcourse.checks import Cases, Checker, agrees, equals
from mlcourse.metrics import Confusion, confusion

TESTS = {"current": (0.8, 0.05), "cautious": (0.75, 0.0), "eager": (0.85, 0.1)}


def expected_counts(
    sensitivity: float, false_alarm: float, prevalence: float
) -> Confusion:
    """The expected counts among 10,000 people."""
    ill, well = 10_000 * prevalence, 10_000 * (1 - prevalence)
    tp, fp = ill * sensitivity, well * false_alarm
    return Confusion(tn=well - fp, fp=fp, fn=ill - tp, tp=tp)


def four_rates(counts: Confusion) -> dict[str, float]:
    return {"TPR": counts.tpr, "FNR": counts.fnr, "FPR": counts.fpr, "TNR": counts.tnr}


def rapid_tests(_: Generator) -> Cases:
    for s, f, p in [(0.9, 0.2, 0.25), (0.6, 0.0, 0.5), (1.0, 0.35, 0.01)]:
        yield {"sensitivity": s, "false_alarm": f, "prevalence": p}


def mistakes() -> dict[str, Any]:
    counts = {
        name: expected_counts(*test, prevalence=0.04) for name, test in TESTS.items()
    }
    return {name: (c.fp, c.fn) for name, c in counts.items()}


def break_even() -> tuple[float, ...]:
    (fp, fn), *others = mistakes().values()
    return tuple((fp - new_fp) / (new_fn - fn) for new_fp, new_fn in others)


def label_cases(rng: Generator) -> Cases:
    yield {  # FP and FN differ, so that rows and columns give different rates
        "y": np.array([1, 1, 1, 0, 0, 0, 0, 0]),
        "y_hat": np.array([1, 1, 0, 1, 1, 0, 0, 0]),
    }
    for n, flagged in [(40, 0.6), (200, 0.2), (9, 0.0)]:
        y = rng.permutation(np.arange(n) % 3 == 0).astype(int)
        yield {"y": y, "y_hat": (rng.random(n) < flagged).astype(int)}


def shares_of_total(counts: Confusion) -> dict[str, float]:
    cells = {"TPR": counts.tp, "FNR": counts.fn, "FPR": counts.fp, "TNR": counts.tn}
    return {name: count / counts.n for name, count in cells.items()}


def negatives_swapped(counts: Confusion) -> dict[str, float]:
    return four_rates(counts) | {"FNR": counts.tnr, "TNR": counts.fnr}


EVERYONE = "Those are shares of everyone. A rate is a share of its own row."
SWAPPED = "The FNR and TNR are swapped. Is a false negative infected, or not?"
SUMMARY_SLIPS = {
    EVERYONE: lambda *test: shares_of_total(expected_counts(*test)),
    SWAPPED: lambda *test: negatives_swapped(expected_counts(*test)),
}
CHANCE_SLIPS = {
    "That is the chance of a positive if you are infected. Reverse the condition.": 0.8,
    "That is a share of the whole town. You know that you tested positive.": 0.032,
    "Only the uninfected can get a false alarm, and not the whole town.": 320 / 820,
}
MISTAKES_SLIPS = {
    "Each pair is the wrong way round. The false positives come first.": (
        lambda: {name: pair[::-1] for name, pair in mistakes().items()}
    ),
}
OBSERVED_SLIPS = {
    EVERYONE: lambda y, y_hat: shares_of_total(confusion(y, y_hat)),
    SWAPPED: lambda y, y_hat: negatives_swapped(confusion(y, y_hat)),
    "That groups people by their result. A rate groups them by the truth.": (
        lambda y, y_hat: four_rates(confusion(y_hat, y))
    ),
}

check = Checker(
    rate_summary=agrees(
        lambda *test: four_rates(expected_counts(*test)),
        rapid_tests,
        slips=SUMMARY_SLIPS,
    ),
    chance_infected=equals(
        expected_counts(*TESTS["current"], prevalence=0.04).ppv,
        slips=CHANCE_SLIPS,
        atol=0.005,
        hint="Divide the true positives by all the positives, true and false.",
    ),
    mistakes=equals(
        mistakes,
        slips=MISTAKES_SLIPS,
        hint="Count people. False positives come from the uninfected, and false "
        "negatives from the infected.",
    ),
    break_even=equals(break_even, hint="Set FP + k × FN equal for the two tests."),
    observed_rates=agrees(
        lambda y, y_hat: four_rates(confusion(y, y_hat)),
        label_cases,
        slips=OBSERVED_SLIPS,
    ),
)
