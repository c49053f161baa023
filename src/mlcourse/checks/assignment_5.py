"""Checks for assignment 5, on optimizers and kernels."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.pipeline import make_pipeline
from torch import Tensor
from torch.autograd.functional import hessian, jacobian
from torch.nn.functional import binary_cross_entropy_with_logits

from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    agrees,
    equals,
    expect,
    numbers,
    require,
    satisfies,
)
from mlcourse.checks.own_work import AUTOGRAD, SKLEARN_MODELS, own_work
from mlcourse.stochastic import constant, linear_decay

Loss = Callable[[Tensor], Tensor]
OPTIMIZERS = (
    "mlcourse.descent",
    "mlcourse.stochastic.adam",
    "mlcourse.stochastic.sgd",
    "torch.optim",
    "scipy.optimize",
    *SKLEARN_MODELS,
)


def quadratic(theta: Tensor) -> Tensor:
    return 3 * (theta[0] - 1) ** 2 + (theta[0] + theta[1]) ** 2


def hyperbola(theta: Tensor) -> Tensor:
    return (1 + theta.square().sum()).sqrt()


def barrier(theta: Tensor) -> Tensor:
    return (theta - theta.log()).sum()  # NaN below 0


def newton_cases(rng: Generator) -> Cases:
    for loss, theta, tolerance, max_steps in [
        (quadratic, [4.0, 2.0], 1e-8, 20),
        (hyperbola, [0.8], 1e-8, 20),
        (hyperbola, [0.7], 1e-8, 20),
        (hyperbola, [1.0], 1e-8, 20),
        (hyperbola, [1.5], 1e-8, 20),  # half a move gains a little, but too little
        (hyperbola, [6.0, -3.0], 1e-8, 20),
        (barrier, [5.0, 0.2, 40.0], 1e-8, 30),
        (barrier, [0.01], 1e-8, 3),
        (barrier, [0.5], 0.2, 20),  # near enough already
        (barrier, [0.5], 0.1, 20),
    ]:
        start = np.array(theta)
        yield dict(loss=loss, theta=start, tolerance=tolerance, max_steps=max_steps)


def run_newton(method: Any, loss: Loss, theta: Tensor, *limits: float) -> Any:
    calls = iter(range(2000))

    def limited(theta: Tensor) -> Tensor:
        require(
            next(calls, None) is not None, "It goes on evaluating the loss for ever."
        )
        return loss(theta)

    # The answer may call these in inference mode, whose tensors autograd refuses.
    @torch.inference_mode(False)
    def gradient_at(theta: Tensor) -> Any:
        return jacobian(loss, theta.clone())

    @torch.inference_mode(False)
    def hessian_at(theta: Tensor) -> Any:
        return hessian(loss, theta.clone())

    return method(limited, gradient_at, hessian_at, theta, *limits)


def is_damped_newton_path(
    result: Any, loss: Loss, theta: Any, tolerance: float, max_steps: int
) -> None:
    require(np.ndim(result) == 2 and len(result), "Return one row for each point.")
    path = torch.tensor(numbers(result, (len(result), len(theta))))
    expect(path[0], theta, "The first row")
    require(len(path) <= max_steps + 1, f"It makes {len(path) - 1} moves: too many.")
    for k, here in enumerate(path):
        g, H = jacobian(loss, here), hessian(loss, here)
        near = g @ H.inverse() @ g <= 2 * tolerance
        if k == len(path) - 1:
            require(near or k == max_steps, f"It stops at row {k}, which is too soon.")
            return
        require(not near, f"It should have stopped at row {k}, which is near enough.")
        move = path[k + 1] - here
        t = float(-(H @ move) @ g / (g @ g))
        aligned = t > 0 and (H @ move + t * g).norm() <= 1e-4 * t * g.norm()
        require(aligned, f"The move from row {k} is not in Newton's direction.")
        halvings = round(-math.log2(t))
        share = f"From row {k} it takes {t:.3g} of Newton's move"
        power = halvings >= 0 and math.isclose(t, 0.5**halvings, rel_tol=1e-3)
        require(power, f"{share}, which is not one of 1, 1/2, 1/4, ...")
        gains = [
            (loss(here + 2**j * move) - loss(here)) / (2**j * g @ move)
            for j in range(halvings + 1)
        ]  # as fractions of the decrease that the gradient predicts
        require(gains[0] >= 0.25, f"{share}, which does not lower the loss enough.")
        longer = any(gain >= 0.25 for gain in gains[1:])
        require(not longer, f"{share}, but a longer move was good enough.")


def adamw_cases(rng: Generator) -> Cases:
    for theta, steps, step_size, decay, schedule in [
        ([1.0, -2.0], 2, 0.1, 0.0, constant),
        ([1.0, -2.0], 2, 0.1, 0.5, constant),
        ([3.0, 0.0, -1.0], 40, 0.3, 0.2, linear_decay),
        ([3.0, 2.0, -1.0], 10, 0.2, np.array([0.7, 0.1, 0.0]), linear_decay),
    ]:
        scales = 10.0 ** -np.arange(0, 4 * len(theta), 4)  # the last is near epsilon
        yield {
            "theta": np.array(theta),
            "batches": list(rng.normal(size=(steps, 2, len(theta))) * scales),
            "step_size": step_size,
            "decay": decay,
            "schedule": schedule,
        }


def noisy_gradient(theta: Tensor, rows: Tensor) -> Tensor:
    return rows[0].abs() * theta + rows[1]


def adamw_path(adamw: Any, theta: Tensor, batches: list[Tensor], *rest: Any) -> Any:
    path = adamw(noisy_gradient, theta, batches, *rest)
    require(isinstance(path, Iterator), "It should be a generator, which uses `yield`.")
    return torch.stack(list(islice(path, 2 * len(batches) + 2)))


def torch_path(
    theta: Any, batches: Any, step_size: float, decay: Any, schedule: Any
) -> Tensor:
    entries = [torch.tensor(value) for value in theta]
    decays = np.broadcast_to(decay, len(theta)).tolist()
    pairs = zip(entries, decays, strict=True)
    groups = [{"params": [entry], "weight_decay": d} for entry, d in pairs]
    optimizer, path = torch.optim.AdamW(groups), [torch.stack(entries)]
    for k, rows in enumerate(batches):
        gradient = noisy_gradient(path[-1], torch.tensor(rows))
        for group, g in zip(optimizer.param_groups, gradient, strict=True):
            group["params"][0].grad = g
            group["lr"] = step_size * schedule(k / len(batches))
        optimizer.step()
        path.append(torch.stack(entries))
    return torch.stack(path)


# Scores, patience, the index of the best point, and how many points are needed.
STOPS: list[tuple[list[float], int, int, int]] = [
    ([5, 3, 4, 6, 1], 2, 1, 4),
    ([5, 3, 4, 6, 1], 3, 4, 5),
    ([1, 2, 0], 1, 0, 2),
    ([7], 3, 0, 1),
    ([4, 2, 2, 2, 1], 2, 1, 4),
    ([9, 8, 9, 7, 9, 6, 8, 7, 5], 2, 5, 8),
    ([3, 2, math.nan, math.nan, 1], 2, 1, 4),
    ([-1, -3, -2, -2.5, -2.8, -9], 3, 1, 5),
]


def stop_cases(rng: Generator) -> Cases:
    for scores, patience, *_ in STOPS:
        yield {"scores": np.array(scores, float), "patience": patience}


def run_early_stopping(stop_early: Any, scores: Any, patience: int) -> Any:
    """Each score is a NumPy number or a tensor, whichever the answer can work with."""
    asked: list[int] = []

    def path() -> Iterator[Tensor]:
        for k, score in enumerate(scores.tolist()):
            asked.append(k)
            yield torch.tensor([score, 10.0 * k])

    def score(theta: Tensor) -> Any:
        return scores[int(theta[1]) // 10]

    return stop_early(path(), score, patience), len(asked)


def stops_in_time(result: Any, scores: Any, patience: int) -> None:
    row = next(
        row
        for row in STOPS
        if row[1] == patience and np.array_equal(row[0], scores, equal_nan=True)
    )
    (best, needed), (returned, asked) = row[2:], result
    expect(returned, (best, [scores[best], 10.0 * best]))
    require(asked == needed, f"It took {asked} points from the path, not {needed}.")


def risk_cases(rng: Generator) -> Cases:
    for n, penalty, size in [(2, 0.0, 1), (3, 0.3, 1), (7, 0.05, 1), (5, 0.01, 3000)]:
        K = pairwise_kernels(rng.normal(size=(n, 2)), metric="rbf")
        y, theta = np.arange(n) % 2.0, size * rng.normal(size=n + 1)
        yield {"K": K, "y": y, "penalty": penalty, "theta": theta}
    # The large scores again, with the other sign: a formula can overflow on one side.
    yield {"K": K, "y": y, "penalty": penalty, "theta": -theta}


def derivatives(Risk: Any, K: Tensor, y: Tensor, penalty: float, theta: Tensor) -> Any:
    risk = Risk(K, y, penalty)
    return {m: getattr(risk, m)(theta) for m in ("loss", "gradient", "hessian")}


def by_autograd(K: Any, y: Any, penalty: float, theta: Any) -> dict[str, Tensor]:
    K, y, theta = map(torch.tensor, (K, y, theta))

    def loss(theta: Tensor) -> Tensor:
        c, b = theta[:-1], theta[-1]
        return binary_cross_entropy_with_logits(K @ c + b, y) + penalty * c @ K @ c

    values = loss(theta), jacobian(loss, theta), hessian(loss, theta)
    return dict(zip(["loss", "gradient", "hessian"], values, strict=True))


def classifier_cases(rng: Generator) -> Cases:
    for kernel, penalty, n, repeats in [
        ("rbf", 0.01, 12, 0),
        ("rbf", 1e-4, 30, 0),
        ("rbf", 0.01, 12, 5),
        ("linear", 0.1, 20, 0),
        ("poly", 0.003, 25, 0),
    ]:
        X = rng.normal(size=(n, 3))
        y = 1.0 * (X[:, 0] ** 2 + X[:, 1] + rng.normal(size=n) > 0)
        rows = list(chain(range(n), repeat(0, repeats)))
        new = rng.normal(size=(4, 3))
        yield dict(kernel=kernel, penalty=penalty, X=X[rows], y=y[rows], X_new=new)


def classify(Model: Any, name: str, penalty: float, X: Any, y: Any, X_new: Any) -> Any:
    def kernel(A: Tensor, B: Tensor) -> Tensor:
        return torch.tensor(pairwise_kernels(A, B, metric=name))

    model = Model(kernel, penalty)
    require(model.fit(X, y) is model, "`fit` should return self.")
    return model.probability(X_new)


def by_scikit_learn(kernel: str, penalty: float, X: Any, y: Any, X_new: Any) -> Any:
    features = Nystroem(kernel, n_components=len(X), random_state=0)
    model = LogisticRegression(
        C=1 / (2 * len(y) * penalty), solver="newton-cg", tol=1e-9
    )
    return make_pipeline(features, model).fit(X, y).predict_proba(X_new)[:, 1]


check = Checker(
    one_step=equals(
        {
            "lecture": Hidden("f982c81e2187bfae", atol=0.001),
            "line search": Hidden("71f74e869dc14554", atol=0.001),
        },
        hint="Give the new θ. Try the whole move against each rule, and then half.",
    ),
    damped_newton=own_work(
        satisfies(
            is_damped_newton_path, newton_cases, through=run_newton, tensors=True
        ),
        *OPTIMIZERS,
    ),
    rests=equals(
        {
            "penalty": [
                Hidden("ff99c8f3e63c5398", atol=0.006),
                Hidden("ac92f1a4abff35b7", atol=0.006),
            ],
            "decay": [
                Hidden("9b0c6e160e4898d4", atol=0.006),
                Hidden("60f9c248a1022f12", atol=0.006),
            ],
        },
        hint="What is Adam's update for a constant gradient? The penalty adds γθ.",
    ),
    adamw=own_work(
        agrees(torch_path, adamw_cases, through=adamw_path, tensors=True), *OPTIMIZERS
    ),
    stop_early=satisfies(stops_in_time, stop_cases, through=run_early_stopping),
    KernelRisk=own_work(
        agrees(by_autograd, risk_cases, through=derivatives, tensors=True), *AUTOGRAD
    ),
    KernelClassifier=own_work(
        agrees(
            by_scikit_learn, classifier_cases, through=classify, tensors=True, atol=1e-3
        ),
        *OPTIMIZERS,
    ),
    costs=equals(
        {
            "factoring": Hidden("b7952cb90699cfdc", atol=1),
            "newton step": Hidden("692a7f9e7b22c9cb", atol=5),
        },
        hint="Take K outside a bracket in the gradient. A diagonal matrix is cheap.",
    ),
)
