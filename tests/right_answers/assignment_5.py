import itertools
import math
from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import accuracy_score
from torch.nn.functional import pad, softplus

from mlcourse.logistic import Risk, log_loss
from mlcourse.stochastic import constant

Best = namedtuple("Best", "k theta")


@torch.inference_mode()
def newton_by_cholesky(loss, gradient, hessian, theta, tolerance, max_steps):
    path = [theta.clone()]
    for step in range(max_steps):
        theta = path[-1]
        g = gradient(theta=theta)
        move = -torch.cholesky_solve(g[:, None], torch.linalg.cholesky(hessian(theta)))[:, 0]
        fall = -g.dot(move).item()
        print(f"step {step}: loss {loss(theta):.4f}")
        if fall <= 2 * tolerance:
            break
        shares = (0.5**j for j in itertools.count())
        t = next(t for t in shares if loss(theta + t * move) <= loss(theta) - t * fall / 4)
        path.append(theta + t * move)
    return torch.vstack(path)


def newton_in_place(loss, gradient, hessian, theta, tolerance, max_steps):
    theta = theta.clone()
    path = [theta.tolist()]
    with torch.no_grad():
        while len(path) <= max_steps:
            g = gradient(theta)
            move = torch.from_numpy(np.linalg.solve(hessian(theta).numpy(), -g.numpy()))
            if -g @ move / 2 <= tolerance:
                break
            while math.isnan(new := loss(theta + move)) or new > loss(theta) + g @ move / 4:
                move /= 2
            theta += move
            path.append(theta.tolist())
    return path


@torch.no_grad()
def adamw_in_place(gradient, theta, batches, step_size, decay=0.0, schedule=constant):
    theta, m, v = theta.clone(), torch.zeros_like(theta), torch.zeros_like(theta)
    yield theta.clone()
    for k in range(1, len(batches) + 1):
        g, alpha = (
            gradient(theta, rows=batches[k - 1]),
            step_size * schedule((k - 1) / len(batches)),
        )
        m.lerp_(g, 0.1)
        v.mul_(0.999).addcmul_(g, g, value=0.001)
        theta.mul_(1 - alpha * decay)
        theta.addcdiv_(m, (v / (1 - 0.999**k)).sqrt() + 1e-8, value=-alpha / (1 - 0.9**k))
        yield theta.clone()


@dataclass
class Average:
    beta: float
    total: float = 0.0
    count: int = 0

    def update(self, value):
        self.total, self.count = self.beta * self.total + (1 - self.beta) * value, self.count + 1
        return self.total / (1 - self.beta**self.count)


def adamw_by_accumulating(gradient, theta, batches, step_size, decay=0.0, schedule=constant):
    m, v = Average(0.9), Average(0.999)

    def step(theta, rows):
        alpha, g = step_size * schedule(m.count / len(batches)), gradient(theta, rows)
        return theta - alpha * (m.update(g) / (v.update(g * g) ** 0.5 + 1e-8) + decay * theta)

    yield from itertools.accumulate(batches, step, initial=theta)


def stop_by_counting(path, score, patience):
    best, lowest, waited = None, math.inf, 0
    for k, theta in enumerate(path):
        value = score(theta).item()
        waited += 1
        if value < lowest:
            best, lowest, waited = Best(k, theta.clone()), value, 0
        if waited == patience:
            break
    return best


def stop_on_tensors(path, score, patience):
    seen, values = [], []
    while (theta := next(path, None)) is not None:
        seen.append(theta)
        values.append(torch.nan_to_num(score(theta=theta), nan=math.inf))
        k = torch.stack(values).argmin()
        if len(seen) - 1 - k >= patience:
            break
    return [k, seen[k]]


@dataclass(frozen=True)
class RiskByBlocks:
    K: torch.Tensor
    y: torch.Tensor
    penalty: float

    def scores(self, theta):
        return self.K @ theta[:-1] + theta[-1]

    @torch.no_grad()
    def loss(self, theta):
        s, c = self.scores(theta), theta[:-1]
        return float((softplus(s) - self.y * s).mean() + self.penalty * c @ self.K @ c)

    @torch.inference_mode()
    def gradient(self, theta):
        misses = self.scores(theta).sigmoid() - self.y
        in_c = self.K @ misses / len(misses) + 2 * self.penalty * self.K @ theta[:-1]
        return torch.hstack([in_c, misses.mean()])

    def hessian(self, theta):
        p = self.scores(theta).sigmoid()
        D = torch.diag(p * (1 - p)) / len(p)
        side = (self.K @ D).sum(dim=1, keepdim=True)
        top = torch.hstack([self.K @ D @ self.K + 2 * self.penalty * self.K, side])
        return torch.vstack([top, torch.hstack([side.T, D.sum().view(1, 1)])])


class RiskByInheritance(Risk):
    def __init__(self, K, y, penalty):
        super().__init__(K, y)
        self.P = 2 * penalty * pad(K, (0, 1, 0, 1))

    def loss(self, theta):
        return log_loss(self.X @ theta, self.y).mean() + theta @ self.P @ theta / 2

    def gradient(self, theta):
        return super().gradient(theta) + self.P @ theta

    def hessian(self, theta):
        return super().hessian(theta) + self.P


@dataclass
class ClassifierByEigenvectors:
    kernel: object
    penalty: float

    @torch.no_grad()
    def fit(self, X, y):
        values, U = torch.linalg.eigh(self.kernel(A=X, B=X))
        values, U = values[values > 1e-9], U[:, values > 1e-9]
        risk, zero = Risk(U * values.sqrt(), y, self.penalty), X.new_zeros(len(values) + 1)
        theta = newton_by_cholesky(risk.loss, risk.gradient, risk.hessian, zero, 1e-12, 50)[-1]
        self.X, self.c, self.b = X.clone(), U / values.sqrt() @ theta[:-1], theta[-1].item()
        print("training accuracy", accuracy_score(y, self.probability(X) > 0.5))
        return self

    def probability(self, X_new):
        return (self.kernel(X_new, self.X) @ self.c + self.b).sigmoid().numpy()


class ClassifierByJitter:
    def __init__(self, kernel, penalty):
        self.kernel, self.penalty = kernel, penalty

    def fit(self, X, y):
        K = self.kernel(X, X)
        K.diagonal().add_(1e-8)
        risk, zero = RiskByBlocks(K, y, self.penalty), K.new_zeros(len(K) + 1)
        path = newton_in_place(risk.loss, risk.gradient, risk.hessian, zero, 1e-12, 50)
        self.X, self.theta = X, K.new_tensor(path[-1])
        return self

    def probability(self, X_new):
        return (pad(self.kernel(X_new, self.X), (0, 1), value=1) @ self.theta).sigmoid().float()


RIGHT = {
    "one_step": [
        {"line search": 0.0855, "lecture": -0.729},
        {"lecture": torch.tensor(-(0.9**3)), "line search": np.float32(0.086)},
    ],
    "damped_newton": [newton_by_cholesky, newton_in_place],
    "rests": [
        {"penalty": (3.33, 4.98), "decay": (2, 2)},
        {"penalty": np.array([3.33, 4.97]), "decay": torch.full((2,), 2)},
    ],
    "adamw": [adamw_in_place, adamw_by_accumulating],
    "stop_early": [stop_by_counting, stop_on_tensors],
    "KernelRisk": [RiskByBlocks, RiskByInheritance],
    "KernelClassifier": [ClassifierByEigenvectors, ClassifierByJitter],
    "costs": [
        {"factoring": 41.7, "newton step": 292},
        {"factoring": 42, "newton step": 294},  # with the gradient and lower terms counted
        pd.Series({"factoring": 500 / 12, "newton step": 3500 / 12 + 1}),
    ],
}
