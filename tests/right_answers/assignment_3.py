import functools
import logging
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd
import torch
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score
from torch.nn.functional import logsigmoid, pad, softplus


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        logging.debug("calling %s", function.__name__)
        return function(*args, **kwargs)

    return wrapper


@torch.inference_mode()
def perceptron_by_definition(X, y, epochs):
    theta, held = torch.zeros(X.shape[1] + 1), []  # in the default dtype
    for _ in range(epochs):
        for x, label in zip(X, y, strict=True):
            v = (2 * label - 1) * pad(x, (0, 1), value=1)
            if theta @ v <= 0:
                theta += v
            held.append(theta.clone())
    return theta, torch.stack(held).mean(dim=0)


@logged
def perceptron_in_numpy(X, y, epochs):
    X, y = np.c_[X, np.ones(len(X))], np.asarray(y)
    theta, total = np.zeros((2, X.shape[1]))
    for t in range(epochs * len(X)):
        v = X[t % len(X)] if y[t % len(X)] else -X[t % len(X)]
        if theta @ v <= 0:
            theta += v
        total += theta
    print("accuracy", accuracy_score(y, X @ theta > 0))
    return [torch.from_numpy(theta), torch.from_numpy(total / (t + 1))]


def differences_on_a_copy(f, theta, h):
    point, slopes = theta.detach().clone(), torch.empty_like(theta)
    with torch.no_grad():
        for index in np.ndindex(*theta.shape):
            point[index] = theta[index] + h
            above = f(point)
            point[index] = theta[index] - h
            slopes[index] = (above - f(point)) / (2 * h)
            point[index] = theta[index]
    return slopes


def differences_in_place(f, theta, h):
    """It puts each entry back by arithmetic, so only to within rounding."""
    flat, slopes = theta.view(-1), []
    for j in range(len(flat)):
        flat[j] += h
        above = f(theta).item()
        flat[j] -= 2 * h
        slopes.append((above - f(theta).item()) / (2 * h))
        flat[j] += h
    return torch.tensor(slopes, dtype=theta.dtype).view_as(theta)


def differences_by_vmap(f, theta, h):
    steps = h * torch.eye(theta.numel()).to(theta).view(-1, *theta.shape)
    return torch.vmap(lambda e: f(theta + e) - f(theta - e))(steps).view_as(theta) / (2 * h)


@torch.no_grad()
def loss_by_softplus(theta, X, y, penalty):
    s = X @ theta[:-1] + theta[-1]
    return (softplus(s) - y * s).mean() + penalty * theta[:-1].norm() ** 2


def loss_by_logsigmoid(theta, X, y, penalty):
    w, b = theta.float().split([X.shape[1], 1])
    margins = (2 * y.float() - 1) * (X.float() @ w + b)
    return (penalty * w.dot(w) - logsigmoid(margins).mean()).item()


def loss_in_numpy(theta, X, y, penalty):
    s = X.dot(theta[:-1]) + theta[-1]
    return np.mean(np.logaddexp(0, s) - y * s) + penalty * np.sum(theta[:-1] ** 2)


def gradient_in_torch(theta, X, y, penalty):
    with torch.set_grad_enabled(False):
        misses = 1 / (1 + torch.exp(-(X @ theta[:-1] + theta[-1]))) - y
        slope = torch.cat([X.T @ misses, misses.sum().view(1)]) / len(y)
        slope[:-1].add_(theta[:-1], alpha=2 * penalty)
    return slope


def gradient_in_numpy(theta, X, y, penalty):
    theta, X, y = map(np.asarray, (theta, X, y))
    misses = 1 / (1 + np.exp(-(X @ theta[:-1] + theta[-1]))) - y  # overflows, harmlessly
    return [*(misses @ X / len(y) + 2 * penalty * theta[:-1]), misses.mean()]


def as_tensor(values):
    return torch.tensor(np.asarray(values, dtype=np.float32))


@dataclass
class DataclassRegressor:
    step_size: float = 0.5
    penalty: float = 0.0
    max_steps: int = 2000

    @torch.inference_mode()
    def fit(self, X, y):
        X, y = as_tensor(X), as_tensor(y)
        theta, self.steps = torch.zeros(X.shape[1] + 1), 0
        while self.steps < self.max_steps:
            slope = gradient_in_torch(theta, X=X, y=y, penalty=self.penalty)
            if slope.abs().max() < 1e-6:
                break
            theta -= self.step_size * slope
            self.steps += 1
        self.w, self.b = theta[:-1], theta[-1:]
        return self

    def predict_proba(self, X):
        return (as_tensor(X) @ self.w + self.b).sigmoid()

    def predict(self, X):
        return self.predict_proba(X) >= 0.5


class NumpyRegressor(BaseEstimator):
    def __init__(self, step_size=0.5, penalty=0.0, max_steps=2000):
        self.step_size, self.penalty, self.max_steps = step_size, penalty, max_steps

    w = property(lambda self: self.path[-1][:-1])
    b = property(lambda self: float(self.path[-1][-1]))
    steps = property(lambda self: len(self.path) - 1)

    @logged
    def fit(self, X, y):
        self.path = [np.zeros(X.shape[1] + 1)]
        for _ in range(self.max_steps):
            slope = np.array(gradient_in_numpy(self.path[-1], X, y, self.penalty))
            if np.all(abs(slope) < 1e-6):
                break
            self.path.append(self.path[-1] - self.step_size * slope)
        print(self, accuracy_score(y, self.predict(X)))
        return self

    def predict_proba(self, X):
        return expit(np.asarray(X) @ self.w + self.b)

    def predict(self, X):
        return [int(p >= 0.5) for p in self.predict_proba(X)]


SHARES = [1, 0.7, 0.1]

RIGHT = {
    "shares": [
        tuple(SHARES),
        torch.tensor(SHARES),
        pd.Series(SHARES, index=[1, 4, 10]),
        [Fraction(11 - t, 10) for t in (1, 4, 10)],
    ],
    "averaged_perceptron": [perceptron_by_definition, perceptron_in_numpy],
    "numerical_gradient": [differences_on_a_copy, differences_in_place, differences_by_vmap],
    "best_power": [0.33, Fraction(1, 3), np.float32(1 / 3), torch.tensor(1 / 3)],
    "loss": [loss_by_softplus, loss_by_logsigmoid, loss_in_numpy],
    "gradient": [gradient_in_torch, gradient_in_numpy],
    "LogisticRegressor": [DataclassRegressor, NumpyRegressor],
    "critical_penalty": [2, np.int64(2), 2.0],
}
