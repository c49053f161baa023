import math
from collections import namedtuple
from fractions import Fraction

import numpy as np
import torch
from sklearn.metrics import mean_squared_error
from torch.distributions import LowRankMultivariateNormal

Posterior = namedtuple("Posterior", "M C log_p")


@torch.inference_mode()
def weight_by_singular_values(X):
    R, (n, d) = X.clone(), X.shape
    R -= R.mean(dim=0)
    variances = torch.linalg.svdvals(R) ** 2 / n
    top = R.norm(dim=1).pow(4).sum() - n * variances.square().sum()
    return (top / n**2 / (variances.square().sum() - variances.sum() ** 2 / d)).clamp(max=1)


def weight_in_numpy(X):
    X = np.asarray(X)
    R, (n, d) = X - X.mean(axis=0), X.shape
    G = [[a @ b for b in R] for a in R]
    size = np.sum(np.square(G)) / n**2
    top, bottom = np.sum(np.diag(G) ** 2) - n * size, size - np.trace(G) ** 2 / (n**2 * d)
    print(f"top {top:.3g}, bottom {bottom:.3g}")
    return min(1, top / n**2 / bottom)


def infer_by_loop(X, seen, mean, W, noise):
    rows = []
    for x, known in zip(X, seen, strict=True):
        V = W[known]
        C = torch.linalg.inv(V.T @ V / noise + torch.eye(W.shape[1]))
        model = LowRankMultivariateNormal(mean[known], V, noise * torch.ones_like(V[:, 0]))
        rows.append((C @ V.T @ (x - mean)[known] / noise, C, model.log_prob(x[known])))
    return [list(part) for part in zip(*rows, strict=True)]


@torch.no_grad()
def infer_by_vmap(X, seen, mean, W, noise):
    def one(r, mask):
        P = (W.T * mask) @ W / noise + torch.eye(W.shape[1]).to(W)
        m = torch.linalg.solve(P, W.T @ r / noise)
        constant = mask.sum() * (torch.log(noise) + math.log(2 * math.pi))
        return m, P.inverse(), (m @ P @ m - r @ r / noise - P.logdet() - constant) / 2

    return Posterior(*torch.vmap(one)((X - mean).nan_to_num(), seen.to(X)))


def refit_in_numpy(X, seen, mean, M, C):
    X, seen, mean, M, C = map(np.asarray, (X, seen, mean, M, C))
    W, error = [], 0.0
    for r, known in zip((X - mean).T, seen.T, strict=True):
        r, m, c = r[known], M[known], C[known].sum(axis=0)
        W.append(np.linalg.solve(c + m.T @ m, r @ m))
        error += np.sum((r - m @ W[-1]) ** 2) + W[-1] @ c @ W[-1]
    return [np.array(W), error / seen.sum()]


@torch.inference_mode()
def refit_by_einsum(X, seen, mean, M, C):
    R, mask = (X - mean).masked_fill_(~seen, 0), seen.to(X)
    second = torch.einsum("ij,iab->jab", mask, C + torch.einsum("ia,ib->iab", M, M))
    W = torch.einsum("jab,jb->ja", second.inverse(), R.T @ M)
    print(mean_squared_error(R[seen], (M @ W.T)[seen]))
    spread = torch.einsum("ja,iab,jb->ij", W, C, W)
    return W, ((R - M @ W.T) ** 2 + spread)[seen].mean().item()


def condition_by_precision(X, seen, mean, Sigma):
    P, filled, spread = Sigma.inverse(), X.clone(), torch.zeros(len(mean)).to(X)
    V = P[~seen][:, ~seen].inverse()
    for row in filled:
        row[~seen] = mean[~seen] - V @ P[~seen][:, seen] @ (row - mean)[seen]
    return filled, spread.masked_scatter(~seen, V.diag().sqrt())


def condition_in_numpy(X, seen, mean, Sigma):
    X, seen, mean, Sigma = (a.numpy() for a in (X, seen, mean, Sigma))
    A = Sigma[:, seen] @ np.linalg.pinv(Sigma[np.ix_(seen, seen)])
    spread = np.sqrt(np.diag(Sigma - A @ Sigma[seen]))  # NaN where rounding goes below 0
    return [np.where(seen, X, mean + (X - mean)[:, seen] @ A.T), np.where(seen, 0, spread)]


def complete_by_conditioning(X, seen, Sigma, drawn):
    with torch.no_grad():
        zero = torch.zeros_like(X[0])
        return drawn + condition_by_precision(X - drawn, seen, mean=zero, Sigma=Sigma)[0]


def complete_in_float32(X, seen, Sigma, drawn):
    X, Sigma, drawn = X.float(), Sigma.float(), drawn.float()
    A = torch.linalg.lstsq(Sigma[seen][:, seen], Sigma[seen]).solution
    return torch.where(seen, X, drawn + (X - drawn)[:, seen] @ A)


RIGHT = {
    "new_weight": [0.0588, Fraction(1, 17), torch.tensor(0.059)],
    "shrinkage_weight": [weight_by_singular_values, weight_in_numpy],
    "infer": [infer_by_loop, infer_by_vmap],
    "refit": [refit_in_numpy, refit_by_einsum],
    "condition": [condition_by_precision, condition_in_numpy],
    "complete": [complete_by_conditioning, complete_in_float32],
}
