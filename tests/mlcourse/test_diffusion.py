import numpy as np
import pytest
import torch
from scipy.integrate import solve_ivp
from scipy.stats import norm
from torch.distributions import Normal

from mlcourse.diffusion import noise_levels, sample, step, walk
from mlcourse.exact_denoiser import MixtureDenoiser

PAIR = MixtureDenoiser(torch.tensor([[-1.0], [2.0]]).double(), 0.5)


def column(X, sigma):
    return X.new_full((len(X), 1), sigma)


@pytest.mark.parametrize("seed", range(5))
def test_the_mixture_denoiser_obeys_tweedie(seed):
    torch.manual_seed(seed)
    centres, X = torch.randn(2, 6, seed + 1).double()
    sigma, spread = torch.rand(6, 1).double() + 0.1, 0.2 * seed
    X.requires_grad_()
    each = Normal(centres, (spread**2 + sigma[:, None] ** 2).sqrt()).log_prob(X[:, None])
    (score,) = torch.autograd.grad(each.sum(dim=2).logsumexp(dim=1).sum(), X)
    assert torch.allclose(MixtureDenoiser(centres, spread)(X, sigma), X + sigma**2 * score)


def test_the_mixture_denoiser_is_the_posterior_mean_by_quadrature():
    x = np.linspace(-8, 8, 4001)
    weights = (norm.pdf(x, -1, 0.5) + norm.pdf(x, 2, 0.5)) * norm.pdf(0.3, x, 0.8)
    X = torch.tensor([[0.3]]).double()
    assert PAIR(X, column(X, 0.8)).item() == pytest.approx(np.average(x, weights=weights))


@pytest.mark.parametrize(("ahead", "order"), [(0.0, 1), (0.5, 2)])
def test_the_walk_approaches_scipys_solution_at_the_right_rate(ahead, order):
    def velocity(sigma, x):
        X = torch.tensor(x)[:, None]
        return ((X - PAIR(X, column(X, sigma))) / sigma)[:, 0].numpy()

    start = torch.tensor([[-20.0], [-5.0], [7.0], [30.0]]).double()
    exact = solve_ivp(velocity, (20, 0.01), start[:, 0].numpy(), rtol=1e-9, atol=1e-9).y[:, -1]

    def error(count):
        *_, (X, _) = walk(PAIR, start, noise_levels(count), fresh=False, ahead=ahead)
        return np.abs(X[:, 0].numpy() - exact).max()

    assert error(200) / error(400) == pytest.approx(2**order, rel=0.15)


@pytest.mark.parametrize("fresh", [False, True])
def test_samples_have_the_mixtures_distribution(fresh):
    torch.manual_seed(0)
    start = 0.5 + 20 * torch.randn(20_000, 1).double()
    x = sample(PAIR, start, noise_levels(64), fresh)[:, 0].sort().values.numpy()
    cdf = (norm.cdf(x, -1, 0.5) + norm.cdf(x, 2, 0.5)) / 2
    assert np.abs(cdf - np.linspace(0, 1, len(x))).max() < 0.015


@pytest.mark.parametrize("fresh", [False, True])
def test_a_step_with_the_true_row_leaves_noise_of_the_lower_level(fresh):
    torch.manual_seed(0)
    clean = torch.rand(50_000, 1)
    noise = step(clean + 2 * torch.randn_like(clean), clean, 2, 1.2, fresh) - clean
    assert noise.mean().item() == pytest.approx(0, abs=0.03)
    assert noise.std().item() == pytest.approx(1.2, rel=0.02)


def test_the_denoiser_of_a_set_of_points_only_copies_them():
    torch.manual_seed(0)
    points = torch.rand(10, 50)
    drawn = sample(MixtureDenoiser(points), 20 * torch.randn(40, 50), noise_levels(32), True)
    assert (drawn[:, None] - points).abs().amax(dim=2).amin(dim=1).max() < 1e-5


@pytest.mark.parametrize("levels", [[1.0, 2.0], [1.0, 1.0], [1.0, 0.0], [1.0, torch.nan], []])
def test_bad_levels_are_refused(levels):
    with pytest.raises(ValueError, match="levels"):
        sample(PAIR, torch.zeros(3, 1).double(), torch.tensor(levels), False)


def test_other_bad_input_is_refused():
    X = torch.zeros(3, 1).double()
    with pytest.raises(ValueError, match="at least 2"):
        noise_levels(1)
    with pytest.raises(ValueError, match="lowest < highest"):
        noise_levels(5, highest=0.001)
    with pytest.raises(ValueError, match="denoiser's output"):
        sample(lambda X, sigma: X * torch.nan, X, noise_levels(3), False)
    with pytest.raises(ValueError, match="column"):
        PAIR(X, torch.ones(3))
