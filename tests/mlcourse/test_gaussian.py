import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mlcourse.data import cifar10
from mlcourse.density import bits_per_dimension, dequantize
from mlcourse.gaussian import Gaussian


def cloud(n, d, seed=0):
    rng = np.random.default_rng(seed)
    return torch.tensor(rng.normal(size=(n, d)) @ (rng.normal(size=(d, d)) + 3 * np.eye(d)) + 5)


@given(st.integers(1, 6), st.integers(0, 1000), st.sampled_from([0, 0.3]))
def test_fit_and_density_agree_with_scipy(d, seed, noise):
    X, new = cloud(40, d, seed), cloud(5, d, seed + 1)
    mean, covariance = stats.multivariate_normal.fit(X.numpy())
    expected = stats.multivariate_normal(mean, covariance + noise * np.eye(d)).logpdf(new)
    assert np.allclose(Gaussian.fit(X).smoothed(noise).log_density(new), expected)


@pytest.mark.parametrize(("n", "noise"), [(50, 0), (3, 0), (3, 4.0)])
def test_draws_have_the_fitted_moments_even_when_singular(n, noise):
    X = cloud(n, 5)
    draws = Gaussian.fit(X).smoothed(noise).sample(200_000, seed=1).numpy()
    assert np.allclose(draws.mean(0), X.mean(0), atol=0.05)
    expected = np.cov(X.T, bias=True) + noise * np.eye(5)
    assert np.allclose(np.cov(draws.T), expected, rtol=0.02, atol=0.15)


def test_singular_draws_stay_in_the_span_of_the_data():
    X = cloud(4, 10)
    draws = Gaussian.fit(X).sample(30, seed=0)
    assert np.linalg.matrix_rank(torch.cat([X, draws]) - X.mean(0), tol=1e-9) == 3


@given(st.integers(2, 30), st.integers(0, 1000), st.sampled_from([torch.float32, torch.float64]))
def test_as_many_points_as_dimensions_give_no_density(d, seed, dtype):
    X = cloud(d, d, seed).to(dtype)
    with pytest.raises(ValueError, match="singular"):
        Gaussian.fit(X).log_density(X)


def test_a_repeated_or_constant_column_gives_no_density():
    X = cloud(50, 3).float()
    for column in (3 * X[:, :1], torch.ones(50, 1)):
        with pytest.raises(ValueError, match="singular"):
            Gaussian.fit(wide := torch.cat([X, column], dim=1)).log_density(wide)


def test_the_seed_decides_the_draws():
    gaussian = Gaussian.fit(cloud(20, 3))
    assert gaussian.sample(4, seed=7).equal(gaussian.sample(4, seed=7))
    assert not gaussian.sample(4, seed=7).equal(gaussian.sample(4, seed=8))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (torch.zeros(4, 3, 2, 2), "shape"),
        (torch.zeros(0, 3), "shape"),
        (torch.tensor([[1.0, torch.nan]]), "NaN"),
    ],
)
def test_bad_data_is_refused(X, message):
    with pytest.raises(ValueError, match=message):
        Gaussian.fit(X)


@pytest.mark.data
def test_the_frogs_give_the_reference_values():
    train, test = dequantize(cifar10.frogs(), 0), dequantize(cifar10.frogs("test"), 1)
    gaussian = Gaussian.fit(train)
    cases = [(gaussian, train, 4.22), (gaussian, test, 6.19), (gaussian.smoothed(3e-5), test, 5.04)]
    for model, X, expected in cases:
        assert bits_per_dimension(model.log_density(X), 3072) == pytest.approx(expected, abs=0.01)
    explained = torch.linalg.eigvalsh(gaussian.covariance).flip(0).cumsum(0)
    needed = [int((explained < share * explained[-1]).sum()) + 1 for share in (0.9, 0.95, 0.99)]
    assert needed == pytest.approx([126, 267, 711], abs=1)
