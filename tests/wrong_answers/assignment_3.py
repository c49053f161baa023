import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from mlcourse import logistic, perceptron
from mlcourse.checks import assignment_3
from mlcourse.regressor import LibraryRegressor


def averager(is_mistake=lambda s: s <= 0, counts=lambda mistake: True, first=0, stops=False):
    def run(X, y, epochs):
        V = (2 * y - 1)[:, None] * torch.cat([X, X.new_ones(len(X), 1)], dim=1)
        theta = V[0] * 0
        held = [theta] * first
        for _ in range(epochs):
            before = theta
            for v in V:
                mistake = is_mistake(theta @ v)
                theta = theta + v if mistake else theta
                if counts(mistake):
                    held.append(theta)
            if stops and theta is before:
                break
        return theta, torch.stack(held).mean(dim=0)

    return run


def from_the_librarys_path(X, y, epochs):
    run = perceptron.train(perceptron.signed_rows(X, y), epochs)
    return run.path[-1], run.path.mean(dim=0)


def differences(quotient):
    def estimate(f, theta, h):
        units = torch.eye(theta.numel()).double().view(-1, *theta.shape)
        return torch.stack([quotient(f, theta, h * e, h) for e in units]).view(theta.shape)

    return estimate


def scores(theta, X):
    return X @ theta[:-1] + theta[-1]


def mean_loss(theta, X, y):
    s = scores(theta, X)
    return (torch.logaddexp(s, 0 * s) - y * s).mean()


def naive_loss(theta, X, y, penalty, floor=0.0):
    p = torch.sigmoid(scores(theta, X))
    each = -y * (p + floor).log() - (1 - y) * (1 - p + floor).log()
    return each.mean() + penalty * theta[:-1].square().sum()


def slope(factor=2, on_b=0, mean=True):
    def gradient(theta, X, y, penalty):
        padded = torch.cat([X, X.new_ones(len(X), 1)], dim=1)
        fit = (torch.sigmoid(padded @ theta) - y) @ padded / (len(X) if mean else 1)
        return fit + factor * penalty * torch.cat([theta[:-1], on_b * theta[-1:]])

    return gradient


RIGHT_SLOPE = slope()


def regressor(gradient=RIGHT_SLOPE, extra=0, tolerance=1e-6, fresh=True, cut=0.5):
    class Regressor:
        def __init__(self, step_size=0.5, penalty=0.0, max_steps=2000):
            self.settings, self.theta = (step_size, penalty, max_steps), None

        def fit(self, X, y):
            X, y = torch.as_tensor(X), torch.as_tensor(y)
            step_size, penalty, cap = self.settings
            if fresh or self.theta is None:
                self.theta = X.new_zeros(X.shape[1] + 1)
            self.steps = 0
            while self.steps < cap + extra:
                g = gradient(self.theta, X, y, penalty)
                if g.abs().max() < tolerance:
                    break
                self.theta, self.steps = self.theta - step_size * g, self.steps + 1
            self.w, self.b = self.theta[:-1], self.theta[-1]
            return self

        def predict_proba(self, X):
            return torch.sigmoid(scores(self.theta, torch.as_tensor(X)))

        def predict(self, X):
            return self.predict_proba(X) >= cut

    return Regressor


def librarys_gradient(theta, X, y, penalty):
    return logistic.Risk(X, y, penalty).gradient(theta)


def by_autograd(theta, X, y, penalty):
    theta = theta.clone().requires_grad_()
    (mean_loss(theta, X, y) + penalty * theta[:-1].square().sum()).backward()
    return theta.grad


WRONG = {
    "shares": [[0.9, 0.6, 0.0], [0.1, 0.4, 1.0], [10, 7, 1]],
    "averaged_perceptron": [
        averager(is_mistake=lambda s: s < 0),
        averager(counts=lambda mistake: mistake),
        averager(first=1),
        averager(stops=True),
        from_the_librarys_path,
        perceptron.Perceptron.fit,
        assignment_3.by_scikit_learn,
        lambda X, y, epochs: assignment_3.by_scikit_learn(np.asarray(X), np.asarray(y), epochs),
    ],
    "numerical_gradient": [
        differences(lambda f, t, e, h: (f(t + e) - f(t)) / h),
        differences(lambda f, t, e, h: (f(t + e) - f(t - e)) / h),
        differences(lambda f, t, e, h: (f(t + e / 2) - f(t - e / 2)) / h),
        lambda f, theta, h: torch.autograd.functional.jacobian(f, theta),
        assignment_3.central_differences,
        differences(lambda f, t, e, h: (f(t + e) - f(t - e)).float() / (2 * h)),
        lambda f, theta, h: 3 * theta**2 + 2 * theta.sum() + h**2,
        # The refresher's version, which knows only vectors.
        lambda f, w, h: [(f(w + h * e) - f(w - h * e)) / (2 * h) for e in np.eye(len(w))],
    ],
    "best_power": [1 / 2, 2 / 3, 3],
    "loss": [
        naive_loss,
        lambda *inputs: naive_loss(*inputs, floor=1e-12),
        lambda theta, X, y, penalty: mean_loss(theta, X, y) + penalty * theta.square().sum(),
        lambda theta, X, y, penalty: mean_loss(theta, X, y),
        lambda theta, X, y, penalty: logistic.Risk(X, y, penalty).loss(theta),
        logistic.log_loss,
    ],
    "gradient": [slope(factor=1), slope(on_b=1), slope(mean=False), librarys_gradient, by_autograd],
    "LogisticRegressor": [
        regressor(gradient=slope(on_b=1)),
        regressor(gradient=librarys_gradient),
        regressor(extra=1),
        regressor(tolerance=0),
        regressor(fresh=False),
        regressor(cut=0),
        regressor(cut=0.500001),  # a tie goes to 0
        logistic.LogisticRegression,
        LogisticRegression,
        LibraryRegressor,
    ],
    "critical_penalty": [1, 4, 0.5],
}
