"""Checks for assignment 2, which shares out the places on a support programme."""

from typing import Any

import numpy as np
import scipy.stats  # noqa: F401 (`own_work` finds `bootstrap` only if it is loaded)
from scipy.optimize import linprog
from sklearn.metrics import recall_score
from sklearn.naive_bayes import BernoulliNB

from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    agrees,
    call,
    expect,
    numbers,
    require,
    satisfies,
)
from mlcourse.checks._examples import matches_examples
from mlcourse.checks.own_work import SKLEARN_MODELS, own_work


def score_cases(rng: np.random.Generator) -> Cases:
    yield {"score": np.array([1, 1, 1, 4, 10]), "y": np.array([0, 0, 1, 1, 1])}
    for n, highest in [(40, 7), (300, 10)]:
        score = rng.integers(1, highest + 1, n)
        yield {"score": score, "y": (rng.random(n) < score / 12).astype(int)}


def laplace_smoothed_risks(score: Any, y: Any) -> Any:
    # With the scores as its classes, it estimates the chance of y within each.
    model = BernoulliNB().partial_fit(y[:, None], score, classes=range(1, 11))
    return np.exp(model.feature_log_prob_[:, 0])


def allocation_cases(rng: np.random.Generator) -> Cases:
    yield {"gain": np.array([3.0, -1, 5, 1]), "places": 2}
    yield {"gain": np.array([2.0, 7, 2, 2, 1]), "places": 3}
    yield {"gain": np.array([4.0, 0, -2, 6]), "places": 3}
    yield {"gain": np.array([-4.0, -1]), "places": 1}
    yield {"gain": np.array([4.0, 1]), "places": 0}
    yield {"gain": np.array([4.0, 1, 1]), "places": 9}
    yield {"gain": np.array([5, 5, 5, 2]), "places": 1}
    for places in (7, 19, 33):
        yield {"gain": rng.integers(-3, 7, 60) / 4, "places": places}


def is_optimal(result: Any, gain: Any, places: int, who: str = "") -> None:
    chance = numbers(result, gain.shape)
    require(((chance > -1e-6) & (chance < 1 + 1e-6)).all(), "Chances lie from 0 to 1.")
    used = f"It gives out {chance.sum():g} places{who}, and there are {places}."
    require(chance.sum() < places + 1e-4, used)
    require(
        np.allclose(chance[gain <= 0], 0), "Offer nothing unless the gain is above 0."
    )
    for value in set(gain):
        message = f"Everyone{who} whose gain is {value:g} should have the same chance."
        require(np.ptp(chance[gain == value]) < 1e-6, message)
    best = -linprog(-gain, [np.ones(len(gain))], [places], bounds=(0, 1)).fun
    message = f"Its total gain{who} is {chance @ gain:g}, and {best:g} is possible."
    if np.asarray(result).dtype.kind in "biu":
        message += " Can your array hold fractions?"
    require(chance @ gain > best - 1e-4, message)


def quota_cases(rng: np.random.Generator) -> Cases:
    for places in [{"a": 1, "b": 2}, {"z": 6, "x": 0, "y": 3}, {"b": 30, "a": 4}]:
        groups = rng.permutation(np.resize(list(places), 4 * len(places) ** 2))
        gain = rng.integers(-1, 6, len(groups)) * 1.0
        yield {"gain": gain, "groups": groups, "places": places}


def is_optimal_in_each_group(result: Any, gain: Any, groups: Any, places: Any) -> None:
    chance = numbers(result, gain.shape)
    for name, quota in places.items():
        is_optimal(
            chance[groups == name], gain[groups == name], quota, f" in group {name}"
        )


def miss_rate_cases(rng: np.random.Generator) -> Cases:
    y, chance = np.array([1, 1, 0, 1, 0]), np.array([1, 0.5, 1, 0, 0])
    yield {"y": y, "chance": chance, "groups": np.array(list("aaabb"))}
    yield {"y": y, "chance": chance, "groups": np.array(list("abcbc"))}
    y, groups = rng.integers(2, size=80), rng.choice(list("wxyz"), 80)
    yield {"y": y, "chance": rng.integers(5, size=80) / 4, "groups": groups}


def weighted_fnr(y: Any, chance: Any, groups: Any) -> dict[str, float]:
    """Each person counts twice, offered and not, weighted by the chance of each."""

    def recall(name: str) -> float:
        weights = np.append(chance, 1 - chance) * np.tile(groups == name, 2)
        twice = np.tile(y, 2), np.repeat([1, 0], len(y))
        return recall_score(*twice, sample_weight=weights, zero_division=np.nan)

    return {name: 1 - recall(name) for name in sorted(set(groups.tolist()))}


def gap_interval(answer: Any) -> None:
    """Resampled means of 0s and 1s are binomial, so the exact ends are known."""

    def flags(ones: int, n: int) -> Any:
        return 1.0 * (np.arange(n) < ones)

    for a, b, ends, tolerance in [
        (flags(120, 400), flags(50, 100), (-0.3075, -0.0925), 0.012),
        (flags(45, 50), flags(100, 500), (0.604, 0.784), 0.012),
        (flags(30, 200) / 2, flags(30, 200) / 2, (-0.035, 0.035), 0.004),
        (flags(1, 40), flags(0, 30), (0, 0.075), 0.005),
    ]:
        got = call(answer, {"a": a, "b": b, "seed": 3})
        what = (
            f"For samples of {len(a)} and {len(b)}, with means {a.mean():g} and "
            f"{b.mean():g}, the interval"
        )
        if ends[0] == 0:  # its upper end is 3/40 or 4/40, as the draws fall
            ends = (0, float(np.clip(numbers(got, (2,), what)[1], 0.075, 0.1)))
        expect(got, np.array(ends), what, atol=tolerance)

    # Watching for banned calls slows a loop down, so only one small case is watched.
    inputs = {"a": np.sqrt(np.arange(9.0)), "b": np.log(np.arange(1.0, 8)), "seed": 3}
    first = call(answer, inputs)

    def is_repeatable(answer: Any) -> None:
        same = np.allclose(call(answer, inputs), first)
        require(same, "The same seed should give the same interval.")

    own_work(is_repeatable, "scipy.stats.bootstrap")(answer)


PEOPLE = np.array([1, 0, 1, 0]), np.array([24.0, 24, 16, 16])  # y and harm

check = Checker(
    expected_gain=matches_examples(
        "risk cost effect harm",
        (0.0, 300, 0.5, 1000, Hidden("a9fb5322b2221db2", atol=0.01)),
        (0.8, 300, 0.5, 1000, Hidden("10752bc284f9da52", atol=0.01)),
        (0.37, 215, 0.35, 4100, Hidden("0737092bc4bf14c9", atol=0.01)),
        (
            np.array([0.1, 0.6]),
            70,
            0.2,
            np.array([2500.0, 1000]),
            [
                Hidden("39ab96cc70cb2f3e", atol=0.01),
                Hidden("92e5d75f21b47389", atol=0.01),
            ],
        ),
        hint="A gain is the expected cost without a place, less the cost with one.",
    ),
    break_even=matches_examples(
        "cost effect harm",
        (1, 1.0, 4, Hidden("ad3c5fad1fa8d8f3", atol=5e-05)),
        (300, 0.5, 1000, Hidden("ef104fa756b51c69", atol=5e-05)),
        (70, 0.2, 2500, Hidden("8dbc3bd8ef854eb0", atol=5e-05)),
        (900, 0.1, 6000, Hidden("45b9a76436c5c12a", atol=5e-05)),
        (215, 0.35, 4100, Hidden("29a43a858ee9c18e", atol=5e-05)),
        hint="A place is paid for whatever happens, and it does not always work.",
    ),
    mistake_costs=matches_examples(
        "cost effect harm",
        (
            1,
            1.0,
            4,
            [
                Hidden("f014240e7dcaf952", atol=0.01),
                Hidden("6a9b8c9bcdef90d4", atol=0.01),
            ],
        ),
        (
            300,
            0.5,
            1000,
            [
                Hidden("338771f7b51927ef", atol=0.01),
                Hidden("cb3894d18761a8ce", atol=0.01),
            ],
        ),
        (
            70,
            0.2,
            2500,
            [
                Hidden("44de3e53fafea36d", atol=0.01),
                Hidden("fd0d5dc1a0b1817e", atol=0.01),
            ],
        ),
        (
            215,
            0.35,
            4100,
            [
                Hidden("da71bd4db72ebb37", atol=0.01),
                Hidden("9402906791ac6ea2", atol=0.01),
            ],
        ),
        hint="Compare each mistake with the right decision about the same person.",
    ),
    risk_table=own_work(agrees(laplace_smoothed_risks, score_cases), *SKLEARN_MODELS),
    saving=matches_examples(
        "chance y harm cost effect",
        (np.zeros(4), *PEOPLE, 2, 0.25, Hidden("46fb5eaa29764edc", atol=0.0001)),
        (
            np.array([1.0, 0, 0, 0]),
            *PEOPLE,
            2,
            0.25,
            Hidden("a35e2157d8e1d227", atol=0.0001),
        ),
        (
            np.array([0, 1.0, 0, 1]),
            *PEOPLE,
            2,
            0.25,
            Hidden("75a3b61e917fb40b", atol=0.0001),
        ),
        (
            np.array([1, 0.5, 0.25, 0]),
            *PEOPLE,
            3,
            0.5,
            Hidden("003e12c1811567f4", atol=0.0001),
        ),
        (
            np.ones(3),
            np.array([0, 1, 1]),
            np.array([9.0, 31, 17]),
            4,
            0.3,
            Hidden("7d18567a3310fba8", atol=0.0001),
        ),
        hint="Compare with having no programme, and average over all the defendants.",
    ),
    allocate=own_work(satisfies(is_optimal, allocation_cases), "scipy.optimize"),
    miss_rates=own_work(
        agrees(weighted_fnr, miss_rate_cases), "sklearn.metrics.recall_score"
    ),
    gap_interval=gap_interval,
    foreseen_miss_rate=matches_examples(
        "risk chance",
        (
            np.array([0.5, 0.5]),
            np.array([1.0, 0]),
            Hidden("8a69a2bf805fcaf2", atol=5e-05),
        ),
        (
            np.array([0.2, 0.6]),
            np.array([0, 1.0]),
            Hidden("b91657a039e3ec6b", atol=5e-05),
        ),
        (
            np.array([0.1, 0.3, 0.4, 0.8]),
            np.array([0, 0, 0.5, 1]),
            Hidden("e41276ab98c0555a", atol=5e-05),
        ),
        (
            np.array([0.9, 0.1, 0.25]),
            np.array([0.2, 1, 0.6]),
            Hidden("3f1e5fd0abd39707", atol=5e-05),
        ),
        (
            np.linspace(0.1, 0.9, 30),
            np.arange(30) % 5 / 4,
            Hidden("38366be30a4cd70c", atol=5e-05),
        ),
        hint="How many people do you expect in the numerator, and in the denominator?",
    ),
    allocate_by_group=own_work(
        satisfies(is_optimal_in_each_group, quota_cases), "scipy.optimize"
    ),
)
