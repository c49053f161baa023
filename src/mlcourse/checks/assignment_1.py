"""Checks for assignment 1, which chooses three features of a penguin."""

import math
from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    KFold,
    PredefinedSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    Wrong,
    call,
    numbers,
    require,
    satisfies,
)
from mlcourse.checks._examples import matches_examples
from mlcourse.checks.own_work import own_work
from mlcourse.data import penguins
from mlcourse.splits import holdout

NUMERIC = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
LEVELS = {"island": ["Biscoe", "Dream", "Torgersen"], "sex": ["female", "male"]}
SPLITTERS = "mlcourse.splits", "sklearn.model_selection"


def complete_birds() -> Any:
    return penguins.load().dropna()


def encode_cases(rng: np.random.Generator) -> Cases:
    birds = complete_birds().sample(60, random_state=rng)
    yield {"birds": birds, "features": [*NUMERIC[:2], "island"]}
    yield {"birds": birds, "features": [NUMERIC[3], NUMERIC[0], "sex"]}
    yield {
        "birds": birds[birds.island == "Dream"],
        "features": [*NUMERIC[1:3], "island"],
    }
    yield {"birds": birds[birds.sex == "male"], "features": [*NUMERIC[2:], "sex"]}


def is_encoded(result: Any, birds: Any, features: list[str]) -> None:
    levels = LEVELS[features[2]]
    what = "With a column for every level, even one that no bird here has, the result"
    X = numbers(result, (len(birds), 2 + len(levels)), what)
    for j in (0, 1):
        same = np.allclose(X[:, j], birds[features[j]])
        require(same, f"Column {j} should be {features[j]}, as measured.")
    flags = X[:, 2:]
    one_hot = np.isin(flags, [0, 1]).all() and (flags.sum(axis=1) == 1).all()
    require(
        one_hot, "After the measurements, each row needs a single 1, and otherwise 0s."
    )
    named = [levels[j] for j in flags.argmax(axis=1)]
    require(
        named == list(birds[features[2]]), f"Keep the columns in the order {levels}."
    )


def stratified_folds(answer: Any) -> None:
    rng = np.random.default_rng(0)
    for sizes, k in [((11, 6, 16), 5), ((40, 3), 4), ((13, 13, 13, 13), 3)]:
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        given = f"For classes of sizes {sizes} and k = {k},"
        fold, again, other = (
            numbers(call(answer, {"y": y, "k": k, "seed": seed}), y.shape)
            for seed in (1, 1, 2)
        )
        require(set(fold) == set(range(k)), f"{given} number the folds 0 to {k - 1}.")
        counts = np.histogram2d(y, fold, [len(sizes), k])[0].astype(int)
        for label, row in enumerate(counts):
            message = f"{given} class {label} is spread as {row}, which is uneven."
            require(np.ptp(row) <= 1, message)
        totals = counts.sum(axis=0)
        message = (
            f"{given} the folds have sizes {totals}. These may differ by 1 at most."
        )
        require(np.ptp(totals) <= 1, message)
        require((fold == again).all(), "The same seed should give the same folds.")
        differ = ((fold[:, None] == fold) != (other[:, None] == other)).any()
        require(differ, "Another seed should put different birds together.")


def make_model() -> Any:
    return make_pipeline(StandardScaler(), LogisticRegression())


def random_label_cases(rng: np.random.Generator) -> Cases:
    """Random labels, so that the predictions depend on every training row."""
    for n, k in [(30, 3), (61, 4)]:
        yield {
            "make_model": make_model,
            "X": rng.normal(size=(n, 20)),
            "y": rng.permutation(np.arange(n) % 3),
            "fold": rng.permutation(np.arange(n) % k),
        }


def is_held_out(result: Any, make_model: Any, X: Any, y: Any, fold: Any) -> None:
    got = numbers(result, y.shape)
    want = cross_val_predict(make_model(), X, y, cv=PredefinedSplit(fold))
    if (got == want).all():
        return
    require(
        (got == y).mean() < 0.8,
        "These labels are random, yet it predicts them. Did a model see its test rows?",
    )
    require(
        sorted(got) == sorted(want),
        "Fit each model to all of the other folds, and to nothing else.",
    )
    raise Wrong("Entry i of the result should be the prediction for row i of X.")


def candidate_cases(_: np.random.Generator) -> Cases:
    for numeric, categorical in [("abc", "p"), ("abcd", "pq"), ("vwxyz", "klm")]:
        yield {"numeric": list(numeric), "categorical": list(categorical)}


def lists_each_once(result: Any, numeric: list[str], categorical: list[str]) -> None:
    found = [list(triple) for triple in result]
    for triple in found:
        message = f"{triple} is not two different measurements and then a category."
        require(is_candidate(triple, numeric, categorical), message)
    require(
        len({frozenset(triple) for triple in found}) == len(found),
        "Some choice is listed twice. The measurements' order makes no difference.",
    )
    every = math.comb(len(numeric), 2) * len(categorical)
    require(len(found) == every, f"It lists {len(found)} choices, and there are more.")


def is_candidate(triple: list[str], numeric: Any, categorical: Any) -> bool:
    measurements = set(triple[:2]) & set(numeric)
    return len(triple) == 3 and len(measurements) == 2 and triple[2] in categorical


def chosen(answer: Any) -> None:
    require(
        np.ndim(answer) == 1 and is_candidate(list(answer), NUMERIC, LEVELS),
        "Give a list of three column names: two measurements, and then island or sex.",
    )
    birds = complete_birds()
    birds = birds.iloc[holdout(len(birds), share=0.2, seed=0)[0]]  # no test birds
    columns = make_column_transformer((OneHotEncoder(), [2]), remainder="passthrough")
    model = make_pipeline(columns, StandardScaler(), LogisticRegression())
    folds = KFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(model, birds[list(answer)], birds.species, cv=folds)
    require(scores.mean() > 0.974, "Other choices do clearly better. See your ranking.")


def panel_cases(rng: np.random.Generator) -> Cases:
    for K, levels, level in [(3, 2, 0), (3, 3, 2), (4, 3, 1), (2, 2, 1)]:
        d = 2 + levels
        yield {
            "W": rng.normal(size=(K, d)),
            "b": rng.normal(size=K),
            "mean": rng.uniform(0.2, 3, d),
            "scale": rng.uniform(0.3, 2, d),
            "level": level,
        }


def gives_same_scores(
    result: Any, W: Any, b: Any, mean: Any, scale: Any, level: int
) -> None:
    require(isinstance(result, tuple | list) and len(result) == 2, "Return (V, c).")
    V, c = numbers(result[0], (len(W), 2), "V"), numbers(result[1], b.shape, "c")
    for u in np.array([[0.0, 0.0], [1.5, 0.0], [-2.0, 3.0]]):
        x = np.append(u, np.eye(len(mean) - 2)[level])
        what = f"V @ u + c at u = {u.tolist()}"
        hint = (
            "V must work on measurements that have not been standardized."
            if u.any()
            else "That is c alone. What does each column add, once it is standardized?"
        )
        same = np.allclose(V @ u + c, W @ ((x - mean) / scale) + b, atol=1e-4)
        require(same, f"{what} differs from the model's scores. {hint}")


def grid_cases(rng: np.random.Generator) -> Cases:
    for K, across, up in [(3, 4, 3), (3, 9, 9), (5, 7, 12)]:
        xs, ys = np.linspace(-3, 3, across), np.linspace(-2, 4, up)
        yield {
            "V": rng.normal(size=(K, 2)),
            "c": rng.normal(size=K),
            "xs": xs,
            "ys": ys,
        }


def is_argmax(result: Any, V: Any, c: Any, xs: Any, ys: Any) -> None:
    for (i, j), k in np.ndenumerate(numbers(result, (len(ys), len(xs)))):
        require(k in range(len(c)), f"Entry [{i}, {j}] is {k:g}, which is not a class.")
        lead = (V[int(k)] - V) @ [xs[j], ys[i]] + c[int(k)] - c
        message = (
            f"Entry [{i}, {j}] is for (xs[{j}], ys[{i}]), where {k:g} does not win."
        )
        require(lead.min() > -1e-6, message)


check = Checker(
    encode=satisfies(is_encoded, encode_cases),
    stratified_folds=own_work(stratified_folds, *SPLITTERS),
    cross_predict=own_work(satisfies(is_held_out, random_label_cases), *SPLITTERS),
    candidates=satisfies(lists_each_once, candidate_cases),
    chosen=chosen,
    chance_of_perfect=matches_examples(
        "p n m",
        (0.5, 2, 1, Hidden("37cbb7d44936a013", atol=5e-05)),
        (0.5, 2, 3, Hidden("e9c8399afdaed3c1", atol=5e-05)),
        (0.9, 10, 4, Hidden("4b22d54305cbb5f0", atol=5e-05)),
        (0.97, 100, 12, Hidden("e395ca1817d3069e", atol=5e-05)),
        (1.0, 30, 5, Hidden("05eb5e11438ff5dd", atol=5e-05)),
        (0.73, 6, 8, Hidden("934cea665d7635a4", atol=5e-05)),
        hint="Start with one model. What is the chance that it is not perfect?",
    ),
    panel_scores=satisfies(gives_same_scores, panel_cases),
    region_map=own_work(satisfies(is_argmax, grid_cases), "mlcourse.regions"),
)
