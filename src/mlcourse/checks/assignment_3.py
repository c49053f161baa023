"""Checks for assignment 3: the averaged perceptron and a logistic regressor."""

from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from scipy.special import expit
from sklearn.linear_model import SGDClassifier
from torch.nn.functional import binary_cross_entropy_with_logits

from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    Wrong,
    agrees,
    equals,
    expect,
    require,
    satisfies,
)
from mlcourse.checks.own_work import AUTOGRAD, SKLEARN_MODELS, own_work
from mlcourse.descent import gradient_descent
from mlcourse.logistic import Risk

LIBRARIES = [
    "mlcourse.perceptron",
    "mlcourse.logistic",
    "mlcourse.descent",
    "mlcourse.stochastic",
    "mlcourse.regressor",
    *SKLEARN_MODELS,
    "sklearn.metrics.log_loss",
    "scipy.optimize",
    "scipy.differentiate",
    *AUTOGRAD,
    "torch.optim",
    "torch.nn.functional.binary_cross_entropy_with_logits",
]
DEFAULTS = {"step_size": 0.5, "penalty": 0.0, "max_steps": 2000}
THETAS = ("the last theta", "the average theta")


def overlapping(rng: Generator, n: int, d: int) -> dict[str, Any]:
    """Two classes of unequal size, which no hyperplane is likely to separate."""
    y = (np.arange(n) % 3 == 0) * 1.0
    return {"X": rng.normal(size=(n, d)) + 0.8 * y[:, None], "y": y}


def perceptron_cases(rng: Generator) -> Cases:
    yield {"X": np.array([[1.0], [2.0]]), "y": np.array([1.0, 0.0]), "epochs": 1}
    # This one is separated early, and its remaining visits still count.
    X = np.array([[2.0, 0], [0, 1], [1, 2], [-1, 0]])
    yield {"X": X, "y": np.array([1.0, 0, 0, 0]), "epochs": 6}
    for n, d, epochs in [(5, 5, 1), (30, 2, 3), (60, 4, 2)]:
        yield overlapping(rng, n, d) | {"epochs": epochs}


def by_scikit_learn(X: Any, y: Any, epochs: int) -> tuple[Any, ...]:
    rule = {"loss": "perceptron", "penalty": None, "learning_rate": "constant"}
    run = {"eta0": 1.0, "shuffle": False, "tol": None, "max_iter": epochs}
    pair = (
        SGDClassifier(**rule, **run, average=a, random_state=0) for a in (False, True)
    )
    return tuple(np.append(model.fit(X, y).coef_, model.intercept_) for model in pair)


def cubic(theta: Any) -> Any:
    return (theta**3).sum() + theta.sum() ** 2


def sum_of_exp(theta: Any) -> Any:
    return (np.e**theta).sum()


def difference_cases(rng: Generator) -> Cases:
    yield {"f": cubic, "theta": np.array([1.0, -2.0]), "h": 0.5}
    for d, h in [(1, 0.3), (4, 0.1), (7, 0.2)]:
        yield {"f": cubic, "theta": rng.normal(size=d), "h": h}
    for shape, h in [((2, 3), 0.4), ((3, 3), 0.1), ((4,), 1e-5)]:
        yield {"f": sum_of_exp, "theta": rng.uniform(-1, 1, shape), "h": h}


def central_differences(f: Any, theta: Any, h: float) -> Any:
    """In closed form, and only for `cubic` and `sum_of_exp`."""
    if f is sum_of_exp:
        return np.exp(theta) * np.sinh(h) / h
    return 3 * theta**2 + 2 * theta.sum() + h**2


def is_precise(result: Any, f: Any, theta: Any, h: float) -> None:
    want = central_differences(f, theta, h)
    try:
        expect(result, want)
    except Wrong as fault:
        formula = (
            "exp(theta).sum()"
            if f is sum_of_exp
            else "(theta**3).sum() + theta.sum()**2"
        )
        raise Wrong(f"{fault}\nHere {f.__name__}(theta) is {formula}.") from None
    require(
        np.allclose(result, want, rtol=3e-9, atol=1e-9),
        "It is close, but some digits are lost. Is every tensor in the dtype of theta?",
    )


def loss_cases(rng: Generator) -> Cases:
    small = {"X": np.array([[1.0], [-2.0]]), "y": np.array([1.0, 0.0])}
    for penalty in (0.0, 0.1):
        yield {"theta": np.array([0.5, -1.0]), **small, "penalty": penalty}
    for n, d in [(1, 3), (4, 4), (30, 2)]:
        yield {"theta": rng.normal(size=d + 1), **overlapping(rng, n, d), "penalty": 1}
    extreme = {"X": np.array([[1.0], [-1], [1], [-1]]), "y": np.array([0.0, 0, 1, 1])}
    yield {"theta": np.array([1000.0, 5.0]), **extreme, "penalty": 0.0}


def by_torch(theta: Any, X: Any, y: Any, penalty: float) -> tuple[Any, Any]:
    """The loss of torch's own linear layer, and its gradient by autograd."""
    layer = torch.nn.Linear(X.shape[1], 1, dtype=torch.double)
    torch.nn.utils.vector_to_parameters(torch.tensor(theta), layer.parameters())
    value = binary_cross_entropy_with_logits(
        layer(torch.tensor(X))[:, 0], torch.tensor(y)
    )
    value = value + penalty * torch.linalg.vector_norm(layer.weight) ** 2
    gradients = torch.autograd.grad(value, list(layer.parameters()))
    return value, torch.nn.utils.parameters_to_vector(gradients)


def loss_at(*inputs: Any) -> Any:
    return by_torch(*inputs)[0].item()


def gradient_at(*inputs: Any) -> Any:
    return by_torch(*inputs)[1].numpy()


LOSS_SLIPS = {
    "Take the mean over the rows, not the sum.": (
        lambda theta, X, y, penalty: len(y) * loss_at(theta, X, y, penalty / len(y))
    ),
    "The intercept is not penalized.": (
        lambda theta, X, y, penalty: (
            loss_at(theta, X, y, penalty) + penalty * theta[-1] ** 2
        )
    ),
    "An exponential or a logarithm overflowed. Use your form from question 4.": (
        lambda *_: np.inf
    ),
    "Zero times the log of zero is NaN. Use your form from question 4.": (
        lambda *_: np.nan
    ),
}
GRADIENT_SLIPS = {
    "Take the mean over the rows, not the sum.": (
        lambda theta, X, y, penalty: len(y) * gradient_at(theta, X, y, penalty / len(y))
    ),
    "The penalty's part is half of what it should be.": (
        lambda theta, X, y, penalty: gradient_at(theta, X, y, penalty / 2)
    ),
    "The intercept is not penalized.": (
        lambda theta, X, y, penalty: gradient_at(theta, X, y, 0) + 2 * penalty * theta
    ),
}


def regressor_cases(rng: Generator) -> Cases:
    for n, d, settings in [
        (4, 2, {"max_steps": 1}),
        (20, 3, {"step_size": 0.2, "penalty": 0.3, "max_steps": 7}),
        (40, 2, {"penalty": 0.05}),
        (50, 1, {}),
    ]:
        data = overlapping(rng, n, d)
        yield data | {"settings": settings, "X_new": rng.normal(size=(9, d)) * 2}
    # The start is the minimum, so no step is taken and every probability is one half.
    X = np.ones((2, 1))
    yield {"X": X, "y": np.array([1.0, 0.0]), "settings": {}, "X_new": X}


def fit_and_predict(
    Answer: Any, X: Any, y: Any, settings: Any, X_new: Any
) -> dict[str, Any]:
    require(callable(Answer), "Give the class itself.")
    model = Answer(**settings)
    require(hasattr(model, "fit"), "It has no method called `fit`.")
    require(model.fit(X, y) is model, "`fit` should return self.")
    found = {name: getattr(model, name) for name in ("w", "b", "steps")}
    found |= {
        "predict_proba": model.predict_proba(X_new),
        "predict": model.predict(X_new),
    }
    # Arrays and whole-number labels must do as well, and a second fit starts afresh.
    again = Answer(**settings).fit(X, 1 - y).fit(np.asarray(X), np.asarray(y, int))
    return found | {"again": again.predict_proba(np.asarray(X_new))}


def matches_gradient_descent(
    found: Any, X: Any, y: Any, settings: Any, X_new: Any
) -> None:
    step_size, penalty, cap = (DEFAULTS | settings).values()
    risk = Risk(torch.tensor(X), torch.tensor(y), penalty)
    start = torch.zeros(X.shape[1] + 1, dtype=torch.double)
    path = gradient_descent(risk.gradient, start, step_size, min(int(cap), 400)).numpy()
    w, b = path[-1, :-1], path[-1, -1]
    p = expit(X_new @ w + b)
    for name, want in {
        "w": w,
        "b": b,
        "predict_proba": p,
        "predict": p >= 0.5,
    }.items():
        got = np.squeeze(found[name]) if name == "b" else found[name]  # or shape (1,)
        expect(got, want, f"`{name}`", rtol=1e-3, atol=1e-4)
    what = "After a fit to other labels and then one to these, `predict_proba`"
    expect(found["again"], p, what, rtol=1e-3, atol=1e-4)
    moves = (np.abs(np.diff(path, axis=0)).max(axis=1) >= 1e-6 * step_size).sum()
    expect(found["steps"], moves, "`steps`", rtol=0.05)  # rounding may cost a few


check = Checker(
    averaged_perceptron=own_work(
        agrees(by_scikit_learn, perceptron_cases, parts=THETAS, tensors=True),
        *LIBRARIES,
    ),
    shares=equals(
        [
            Hidden("bd4f0a143fb82d27", atol=0.0001),
            Hidden("3acb20ecdddab789", atol=0.0001),
            Hidden("ffd5422c20f7164f", atol=0.0001),
        ],
        hint="Of the ten vectors, how many contain each update?",
    ),
    numerical_gradient=own_work(
        satisfies(is_precise, difference_cases, tensors=True), *LIBRARIES
    ),
    best_power=equals(
        Hidden("5fcdc0e25c5c3994", atol=0.005),
        hint="Set the derivative of the sum of the errors to zero.",
    ),
    loss=own_work(
        agrees(loss_at, loss_cases, slips=LOSS_SLIPS, tensors=True), *LIBRARIES
    ),
    gradient=own_work(
        agrees(gradient_at, loss_cases, slips=GRADIENT_SLIPS, tensors=True),
        *LIBRARIES,
    ),
    LogisticRegressor=own_work(
        satisfies(
            matches_gradient_descent,
            regressor_cases,
            through=fit_and_predict,
            tensors=True,
        ),
        *LIBRARIES,
    ),
    critical_penalty=equals(
        Hidden("682c5c51ab6fc126", atol=0.005),
        hint="For which c does a large w stop shrinking?",
    ),
)
