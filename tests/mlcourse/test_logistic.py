import math

import numpy as np
import pytest
import torch
from sklearn import linear_model
from torch.nn.functional import binary_cross_entropy_with_logits

from mlcourse import income
from mlcourse.data import adult
from mlcourse.descent import DivergenceError, newton
from mlcourse.logistic import LogisticRegression, Risk, log_loss
from mlcourse.metrics import accuracy


def problem(seed, n=200, d=4):
    rng = torch.Generator().manual_seed(seed)
    X = torch.randn(n, d, generator=rng).double()
    return X, torch.bernoulli(torch.sigmoid(X.sum(dim=1) - 1), generator=rng)


def reference(X, y, penalty):
    return linear_model.LogisticRegression(
        C=1 / (2 * len(y) * penalty), solver="newton-cholesky", tol=1e-10
    ).fit(X.double().numpy(), y.numpy())


@pytest.mark.parametrize("seed", range(5))
def test_the_risk_and_its_derivatives_agree_with_autograd(seed):
    X, y = problem(seed, n=1 + 9 * seed, d=1 + seed)
    theta, risk = torch.linspace(-2, 1, seed + 2).double(), Risk(X, y, penalty=0.3)

    def loss(t):
        return binary_cross_entropy_with_logits(X @ t[:-1] + t[-1], y) + 0.3 * t[:-1] @ t[:-1]

    torch.testing.assert_close(risk.loss(theta), loss(theta))
    torch.testing.assert_close(
        risk.gradient(theta), torch.autograd.functional.jacobian(loss, theta)
    )
    torch.testing.assert_close(risk.hessian(theta), torch.autograd.functional.hessian(loss, theta))


@pytest.mark.parametrize("penalty", [0.001, 0.1, 1])
def test_descent_and_newton_agree_with_scikit_learn(penalty):
    X, y = problem(0)
    ours, theirs = LogisticRegression.fit(X, y, penalty), reference(X, y, penalty)
    answer = [*theirs.coef_[0], *theirs.intercept_]
    np.testing.assert_allclose([*ours.w, ours.b], answer, atol=1e-6)
    np.testing.assert_allclose(ours.probability(X), theirs.predict_proba(X)[:, 1], atol=1e-6)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    risk = Risk(X, y, penalty)
    path = newton(risk.loss, risk.gradient, risk.hessian, torch.zeros(5).double(), 10)
    np.testing.assert_allclose(path[-1], answer, atol=1e-6)


def test_extreme_scores_stay_finite():
    s, y = torch.tensor([1e4, -1e4, 1e4, -1e4]), torch.tensor([0, 1, 1, 0])
    assert log_loss(s, y).tolist() == [1e4, 1e4, 0, 0]
    risk, theta = Risk(s[:, None], y), torch.ones(2)
    assert risk.gradient(theta).isfinite().all() and risk.hessian(theta).isfinite().all()


def test_counts_and_booleans_give_the_same_fit_as_floats():
    X, y = problem(1)
    floats = LogisticRegression.fit((X > 0).float(), y, steps=30)
    for features, labels in [(X > 0, y.bool()), ((X > 0).long(), y.long())]:
        model = LogisticRegression.fit(features, labels, steps=30)
        torch.testing.assert_close(model.score(features), floats.score(features))


@pytest.mark.parametrize(("scale", "penalty", "step_size"), [(1, 0, 60), (50, 0, 0.5), (1, 5, 0.5)])
@pytest.mark.parametrize("steps", [300, 301])
def test_a_fit_that_bounces_or_overflows_says_so(scale, penalty, step_size, steps):
    X, y = problem(2)
    with pytest.raises(DivergenceError, match="smaller step_size"):
        LogisticRegression.fit(scale * X, y, penalty, step_size, steps)


def test_bad_input_is_named():
    X, y = problem(3)
    for arguments, message in [
        ((X, 2 * y - 1), "labels 0 and 1"),
        ((X, y[:, None]), "shape"),
        ((X, y[1:]), "shape"),
        ((X[:, 0], y), "shape"),
        ((X * math.nan, y), "NaN"),
        ((X, y, -1), "penalty"),
    ]:
        with pytest.raises(ValueError, match=message):
            LogisticRegression.fit(*arguments)
    with pytest.raises(ValueError, match="shape"):
        LogisticRegression.fit(X, y, steps=1).predict(X[:, :2])
    with pytest.raises(ValueError, match="shape"):
        log_loss(y[:, None], y)
    with pytest.raises(ValueError, match="NaN"):
        log_loss(y * math.nan, y)


@pytest.fixture(scope="module")
def data():
    return income.prepare(adult.load())


@pytest.mark.data
@pytest.mark.parametrize(
    ("penalty", "expected"),
    [(1e-5, 0.848), (1e-4, 0.848), (1e-3, 0.847), (1e-2, 0.837), (0.1, 0.786), (1, 0.758)],
)
def test_the_sweep_on_adult(data, penalty, expected):
    X, y = torch.cat([data.valid.X, data.test.X]), torch.cat([data.valid.y, data.test.y])
    ours = LogisticRegression.fit(data.train.X, data.train.y, penalty, step_size=0.5, steps=2000)
    theirs = reference(data.train.X, data.train.y, penalty)
    score = accuracy(y, ours.predict(X))
    # The expected values come from another shuffle: allow three standard errors.
    assert score == pytest.approx(expected, abs=3 * math.sqrt(expected * (1 - expected) / len(y)))
    assert score == pytest.approx(theirs.score(X.numpy(), y.numpy()), abs=0.001)
    assert (abs(ours.w.numpy() - theirs.coef_[0]).max() < 0.005) == (penalty >= 0.01)
