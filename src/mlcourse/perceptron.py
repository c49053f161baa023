"""The perceptron, and the margin that bounds its mistakes (lecture 6)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_labels, require_matrix


def signed_rows(X: Tensor, y: Tensor) -> Tensor:
    """Each row with a 1 appended, and negated if its label is 0."""
    require_matrix(X)
    require_labels(y, len(X))
    X = X.detach().double()
    padded = torch.cat([X, X.new_ones(len(X), 1)], dim=1)  # (n, d + 1)
    return (2 * y.to(X) - 1)[:, None] * padded


@dataclass(frozen=True)
class Run:
    path: Tensor  # (updates + 1, d + 1): zero, and then theta after each update
    mistakes: list[int]  # the row that caused each update
    converged: bool  # whether the last epoch was free of mistakes


def train(V: Tensor, epochs: int = 100) -> Run:
    """The perceptron algorithm: cycle through the signed rows, adding each mistake."""
    V = _checked(V, epochs)
    theta = V.new_zeros(V.shape[1])
    path, rows = [theta], V.unbind()
    mistakes: list[int] = []
    for _ in range(epochs):
        before = len(mistakes)
        for i, v in enumerate(rows):
            if theta.dot(v).item() <= 0:
                theta = theta + v
                path.append(theta)
                mistakes.append(i)
        if len(mistakes) == before:
            return Run(torch.stack(path), mistakes, converged=True)
    return Run(torch.stack(path), mistakes, converged=False)


def margin(V: Tensor, theta: Tensor) -> float:
    """The margin: the least signed score under theta / |theta|, positive if all are."""
    require_matrix(V, name="V")
    if theta.shape != V.shape[1:] or not 0 < theta.double().norm() < torch.inf:
        raise ValueError(f"theta must be {V.shape[1]} finite numbers, not all zero")
    theta = theta.double()
    return float((V.double() @ theta).min() / theta.norm())


def widest(V: Tensor) -> Tensor:
    """The maximum-margin separator, as a unit vector.

    It points at the weighted average of the rows that is nearest to the origin.
    """
    from scipy.optimize import nnls  # slow to import, and only needed here

    V = _checked(V)
    # Over weights a >= 0, minimize |Vᵀa|² + (sum(a) - 1)². Whatever their sum comes
    # to, the best weights are in the proportions of that nearest average.
    A = torch.cat([V.T / (V.abs().max() or 1), V.new_ones(1, len(V))])  # (d + 2, n)
    a, _ = nnls(A.numpy(force=True), [0.0] * V.shape[1] + [1.0])
    nearest = V.new_tensor(a) @ V  # (d + 1,)
    if (V @ nearest).min() <= 0:
        raise ValueError("no hyperplane separates these rows by a measurable margin")
    return nearest / nearest.square().sum().sqrt()


@dataclass(frozen=True)
class Perceptron:
    w: Tensor  # (d,)
    b: float

    @classmethod
    def fit(cls, X: Tensor, y: Tensor, epochs: int = 100) -> "Perceptron":
        """Find a separating hyperplane, or raise an error if `epochs` is not enough."""
        run = train(signed_rows(X, y), epochs)
        if not run.converged:
            raise RuntimeError(
                f"the perceptron was still making mistakes in epoch {epochs}, so the "
                "classes may overlap. Standardize the features or allow more epochs, "
                "or call train to see the unfinished run."
            )
        return cls(w=run.path[-1, :-1].clone(), b=run.path[-1, -1].item())

    def score(self, X: Tensor) -> Tensor:
        require_matrix(X, columns=len(self.w))
        return X.to(self.w) @ self.w + self.b  # (n,)

    def predict(self, X: Tensor) -> Tensor:
        return (self.score(X) >= 0).long()


def _checked(V: Tensor, epochs: int = 1) -> Tensor:
    require_matrix(V, name="V")
    if epochs < 1:
        raise ValueError(f"epochs must be at least 1, not {epochs}")
    V = V.detach().double()
    # An overflowing score could be NaN, which would pass for a right answer.
    if V.abs().max() > 1e100:
        raise ValueError("V has entries above 1e100: standardize the features first")
    return V


accept_arrays(__name__, floats=["w"])
