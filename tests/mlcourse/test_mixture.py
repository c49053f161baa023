"""k-means, mixtures, kernel densities and the quilt."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from sklearn import cluster, mixture, neighbors

from mlcourse.data import photos
from mlcourse.kernel_density import KernelDensity
from mlcourse.kmeans import kmeans, spread_out
from mlcourse.mixture import em
from mlcourse.quilt import Quilt, cut, join
from mlcourse.thumbnail import pavilion


def blobs(seed, n=300, d=3):
    rng = np.random.default_rng(seed)
    centres = 2 * rng.normal(size=(4, d))
    return torch.tensor(centres[rng.integers(4, size=n)] + rng.normal(size=(n, d)))


@pytest.mark.parametrize("seed", range(3))
def test_kmeans_agrees_with_scikit_learn(seed):
    X = blobs(seed)
    start = spread_out(X, 4, seed)
    theirs = cluster.KMeans(4, init=start.numpy(), tol=0).fit(X.numpy())
    centres, clusters = kmeans(X, start)
    assert np.allclose(centres, theirs.cluster_centers_)
    assert clusters.tolist() == theirs.labels_.tolist()


def test_an_empty_cluster_keeps_its_centre_and_too_many_are_refused():
    X = torch.tensor([[0.0], [2.0], [2.0], [0.0]])
    assert kmeans(X, torch.tensor([[0.5], [99.0]]))[0].tolist() == [[1], [99]]
    with pytest.raises(ValueError, match="only 2 different rows"):
        spread_out(X, 3, seed=0)


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize("seed", range(3))
def test_em_climbs_and_agrees_with_scikit_learn(seed):
    X = blobs(seed)
    path = list(em(X, 3, steps=12, seed=seed, floor=1e-6))
    assert all(b > a - 1e-9 for a, b in pairwise(m.log_density(X).mean() for m in path))
    theirs = mixture.GaussianMixture(
        3,
        weights_init=path[0].weights.numpy(),
        means_init=path[0].means.numpy(),
        precisions_init=path[0].covariances.inverse().numpy(),
        max_iter=12,
        tol=0,
    ).fit(X.numpy())
    assert np.allclose(path[-1].covariances, theirs.covariances_, atol=1e-5)
    assert np.allclose(path[-1].log_density(X), theirs.score_samples(X.numpy()), atol=1e-4)
    assert path[-1].log_density(X + 1e4).isfinite().all()


def test_a_mixture_s_draws_have_the_moments_of_its_data():
    X = blobs(0)
    *_, model = em(X, 3, steps=5, seed=0, floor=0)
    draws = model.sample(50_000, seed=0)
    assert torch.allclose(draws.mean(0), X.mean(0), atol=0.05)
    assert torch.allclose(draws.T.cov(), X.T.cov(), atol=0.12)


def test_a_collapse_is_reported_and_a_floor_prevents_it():
    X = torch.cat([blobs(0), torch.full((1, 3), 500.0)])
    with pytest.raises(ValueError, match="collapsed"):
        list(em(X, 2, steps=3, seed=0, floor=0))
    assert list(em(X, 2, steps=3, seed=0, floor=1e-3))[-1].log_density(X).isfinite().all()


def test_kernel_density_agrees_with_scikit_learn():
    X, new = blobs(0), blobs(0, n=20) + 0.1
    theirs = neighbors.KernelDensity(bandwidth=0.7).fit(X.numpy()).score_samples(new.numpy())
    assert np.allclose(KernelDensity(X, 0.7).log_density(new), theirs)
    draws = KernelDensity(X, 2.0).sample(50_000, seed=0)
    assert torch.allclose(draws.var(0), X.var(0) + 4, rtol=0.03)


def test_a_quilt_is_the_product_of_its_patches():
    X = torch.rand(30, 3072, generator=torch.Generator().manual_seed(0))
    assert torch.equal(join(cut(X)), X)
    assert torch.equal(cut(X)[17], X.view(-1, 3, 32, 32)[1, :, :8, 8:16].flatten())
    quilt = Quilt.fit(X, K=1)
    patch = torch.distributions.MultivariateNormal(cut(X).mean(0), cut(X).T.cov(correction=0))
    assert torch.allclose(quilt.log_density(X)[0], patch.log_prob(cut(X[:1])).sum(), atol=0.1)
    assert quilt.sample(2, seed=0).shape == (2, 3072)


def test_the_thumbnail_is_the_photograph_shrunk():
    blocks = photos.load("china")[:424].reshape(53, 8, 80, 8, 3)
    assert np.abs(pavilion() - blocks.mean(axis=(1, 3))).max() <= 1
